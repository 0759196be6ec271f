//! Finds the move that a person means.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::{Move, Position, Solver};
use crate::language::number::parse_integer;
use crate::language::{Machine, MoveRule, Narrowing, Value};
use crate::runtime::{Error, Result};

impl Solver {
    /// The legal moves that `text` could mean, or an error that says why there is none.
    ///
    /// The text holds a move's name, the values of its loop variables, or `name=value` for a loop
    /// variable, for a field after the move, or for `part` (counted from 1).
    pub fn read_move(&mut self, position: &Position, text: &str) -> Result<Vec<Move>> {
        let typed = Typed::parse(text)?;
        let mut found = IndexSet::new();
        let chosen =
            typed.plain.iter().chain(typed.named.iter().map(|it| &it.1)).copied().collect();
        let narrowing = Narrowing::keeping(1 << 10, chosen);
        for part in (0..position.parts.len()).filter(|&part| typed.allows_part(part)) {
            let _ =
                self.each_move_in(position, part, Some(narrowing.clone()), &mut |_, choice| {
                    found.extend(typed.matches(&choice).then_some(choice));
                    Ok(if found.len() < 100 {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    })
                })?;
        }
        if found.is_empty() {
            let reason =
                self.objection(position, &typed)?.map_or(String::new(), |it| format!(": {it}"));
            return Err(Error::input(format!(
                "`{}` is not a legal move at {position}{reason}",
                text.trim()
            )));
        }
        Ok(found.into_iter().collect())
    }

    /// Why the first family of moves that `typed` describes in full doesn't allow it.
    fn objection(&self, position: &Position, typed: &Typed) -> Result<Option<String>> {
        let Some((_, part)) = position.parts.iter().enumerate().find(|it| typed.allows_part(it.0))
        else {
            return Ok(Some("there is no such part".into()));
        };
        let mut rules = part.instance.program.moves.iter();
        let objection = |(rule, values): (_, Vec<i64>)| {
            let values: Vec<Value> = values.into_iter().map(Value::Int).collect();
            Machine::new(&part.instance, self.budget()).objection(&part.state, rule, &values)
        };
        rules.find_map(|rule| Some((rule, typed.values_for(rule)?))).map(objection).transpose()
    }
}

/// A move as a person typed it.
#[derive(Default)]
struct Typed {
    name: Option<String>,
    plain: Vec<i64>,
    named: Vec<(String, i64)>,
}

impl Typed {
    fn parse(text: &str) -> Result<Self> {
        let joined = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let mut typed = Self::default();
        for word in joined.split([' ', '\t', ',', ':']).filter(|word| !word.is_empty()) {
            match word.split_once('=') {
                Some((name, value)) => typed.named.push((name.into(), parse_integer(value)?)),
                None if word.starts_with(char::is_alphabetic) && typed.name.is_none() => {
                    typed.name = Some(word.into());
                }
                None => typed.plain.push(parse_integer(word)?),
            }
        }
        Ok(typed)
    }

    fn allows_part(&self, part: usize) -> bool {
        self.named.iter().all(|(name, value)| name != "part" || *value == part as i64 + 1)
    }

    /// A value for each loop variable of `rule`, if that is what was typed.
    fn values_for(&self, rule: &MoveRule) -> Option<Vec<i64>> {
        let named = || self.named.iter().filter(|it| it.0 != "part");
        let mut plain = self.plain.iter().copied();
        let value = |(name, _): &(std::sync::Arc<str>, _)| {
            named().find(|it| it.0 == **name).map(|it| it.1).or_else(|| plain.next())
        };
        let whole = self.plain.len() + named().count() == rule.variables.len();
        let same_name = self.name.is_none() || self.name.as_deref() == rule.name.as_deref();
        rule.variables.iter().map(value).collect::<Option<_>>().filter(|_| whole && same_name)
    }

    fn matches(&self, choice: &Move) -> bool {
        let values = || choice.with.iter().map(|(_, value)| value.clone());
        let plain = match (&choice.with[..], &choice.to[..]) {
            _ if self.plain.is_empty() => true,
            ([], [only]) => only.fields().map(|it| it.1).eq(self.plain.iter().map(|&it| it.into())),
            _ => values().eq(self.plain.iter().map(|&it| it.into())),
        };
        let holds =
            |(name, value): &(String, i64)| match choice.with.iter().find(|it| *it.0 == **name) {
                Some((_, actual)) => *actual == Value::Int(*value),
                None if name == "part" => choice.part as i64 + 1 == *value,
                None => choice
                    .to
                    .iter()
                    .flat_map(|part| part.fields())
                    .any(|it| it == (name, Value::Int(*value))),
            };
        let name = self.name.as_ref().is_none_or(|name| choice.name.as_deref() == Some(name));
        name && plain && self.named.iter().all(holds)
    }
}
