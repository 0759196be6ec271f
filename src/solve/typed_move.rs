//! Finds the move that a person means.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::{Move, Part, Position, Solver};
use crate::language::number::parse_integer;
use crate::language::{Machine, MoveRule, Narrowing, Value};
use crate::runtime::{Error, Result};

/// Text that fits more moves than this needs more words, not a longer list.
const MOST_MEANINGS: usize = 100;

impl Solver {
    /// The legal moves that `text` could mean, or an error that says why there is none.
    ///
    /// The text holds a move's name, the values of its loop variables, or `name=value` for a loop
    /// variable, for a field after the move, or for `part` (counted from 1).
    pub fn read_move(&mut self, position: &Position, text: &str) -> Result<Vec<Move>> {
        let typed = Typed::parse(text)?;
        let mut found = IndexSet::new();
        let narrowing = Narrowing::keeping(1 << 10, typed.numbers().collect());
        let mut collect = |_: &mut Self, choice| {
            found.extend(typed.matches(&choice).then_some(choice));
            let has_enough = found.len() >= MOST_MEANINGS;
            Ok(if has_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        for part in (0..position.parts.len()).filter(|&part| typed.allows_part(part)) {
            if self.each_move_in(position, part, Some(narrowing.clone()), &mut collect)?.is_break()
            {
                break;
            }
        }
        if found.is_empty() {
            let objection = self.objection(position, &typed)?;
            let reason = objection.map_or(String::new(), |objection| format!(": {objection}"));
            return Err(Error::input(format!(
                "`{}` is not a legal move at {position}{reason}",
                text.trim()
            )));
        }
        Ok(found.into_iter().collect())
    }

    /// Why the first family of moves that `typed` describes in full doesn't allow it.
    fn objection(&self, position: &Position, typed: &Typed) -> Result<Option<String>> {
        let Some(index) = (0..position.parts.len()).find(|&index| typed.allows_part(index)) else {
            return Ok(Some("there is no such part".into()));
        };
        let part = &position.parts[index];
        for rule in &part.instance.program.moves {
            if let Some(values) = typed.values_for(rule) {
                let mut machine = Machine::new(&part.instance, self.budget());
                return machine.objection(&part.state, rule, &values).map(Some);
            }
        }
        Ok(None)
    }
}

/// A move as a person typed it.
#[derive(Default)]
struct Typed {
    name: Option<String>,
    plain: Vec<i64>,
    named: Vec<Setting>,
}

/// A `name=value` for a loop variable, for a field after the move, or for `part`.
struct Setting {
    name: String,
    value: i64,
}

impl Typed {
    fn parse(text: &str) -> Result<Self> {
        let joined = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let mut typed = Self::default();
        for word in joined.split([' ', '\t', ',', ':']).filter(|word| !word.is_empty()) {
            match word.split_once('=') {
                Some((name, value)) => {
                    typed.named.push(Setting { name: name.into(), value: parse_integer(value)? });
                }
                None if word.starts_with(char::is_alphabetic) && typed.name.is_none() => {
                    typed.name = Some(word.into());
                }
                None => typed.plain.push(parse_integer(word)?),
            }
        }
        Ok(typed)
    }

    fn numbers(&self) -> impl Iterator<Item = i64> {
        self.plain.iter().copied().chain(self.named.iter().map(|setting| setting.value))
    }

    fn allows_name(&self, name: Option<&str>) -> bool {
        self.name.is_none() || self.name.as_deref() == name
    }

    fn allows_part(&self, part: usize) -> bool {
        self.named.iter().all(|setting| setting.name != "part" || setting.value == part as i64 + 1)
    }

    /// A value for each loop variable of `rule`, if that is what was typed.
    fn values_for(&self, rule: &MoveRule) -> Option<Vec<Value>> {
        let named = || self.named.iter().filter(|setting| setting.name != "part");
        let is_whole = self.plain.len() + named().count() == rule.variables.len();
        if !is_whole || !self.allows_name(rule.name.as_deref()) {
            return None;
        }
        let mut plain = self.plain.iter().copied();
        let values = rule.variables.iter().map(|(name, _)| {
            let setting = named().find(|setting| setting.name == **name);
            setting.map(|setting| setting.value).or_else(|| plain.next()).map(Value::Int)
        });
        values.collect()
    }

    fn matches(&self, choice: &Move) -> bool {
        self.allows_name(choice.name.as_deref())
            && self.matches_plain_values(choice)
            && self.named.iter().all(|setting| setting.holds_for(choice))
    }

    /// Plain values are the loop variables, or in a move that has none, the fields after it.
    fn matches_plain_values(&self, choice: &Move) -> bool {
        let typed = self.plain.iter().copied().map(Value::Int);
        match (&choice.with[..], &choice.to[..]) {
            _ if self.plain.is_empty() => true,
            ([], [only]) => only.fields().map(|(_, value)| value).eq(typed),
            (with, _) => with.iter().map(|(_, value)| value.clone()).eq(typed),
        }
    }
}

impl Setting {
    fn holds_for(&self, choice: &Move) -> bool {
        let wanted = Value::Int(self.value);
        match choice.with.iter().find(|(name, _)| **name == *self.name) {
            Some((_, value)) => *value == wanted,
            None if self.name == "part" => choice.part as i64 + 1 == self.value,
            None => {
                let mut fields = choice.to.iter().flat_map(Part::fields);
                fields.any(|(name, value)| name == self.name && value == wanted)
            }
        }
    }
}
