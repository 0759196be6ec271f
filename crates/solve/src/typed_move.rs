//! Finds the move that a person means.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::{Move, Part, Planner, Position};
use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_lang::number::parse_integer;
use caniwin_lang::{Machine, MoveRule, Narrowing, Value};

/// Text that fits more moves than this needs more words, not a longer list.
const MOST_MEANINGS: usize = 100;

impl Planner {
    /// The legal moves that `text` could mean, or an error that says why there is none.
    ///
    /// The text holds a move's name, the values of its loop variables, or `name=value` for a loop
    /// variable, for a field after the move, or for `part` (counted from 1). A character may be
    /// typed with or without its quotes.
    pub fn read_move(&mut self, position: &Position, text: &str) -> Result<Vec<Move>> {
        let typed = Typed::parse(text, position)?;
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
            let (text, at) = (text.trim().to_owned(), position.to_string());
            return Err(match self.objection(position, &typed)? {
                Some(objection) => Refusal::IllegalMoveBecause(text, at, objection).into(),
                None => Refusal::IllegalMove(text, at).into(),
            });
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
    plain: Vec<Word>,
    named: Vec<Setting>,
}

/// A `name=value` for a loop variable, for a field after the move, or for `part`.
struct Setting {
    name: String,
    value: Word,
}

/// A typed value. `1` may be either, and is a character only where the variable holds one.
#[derive(Clone, Copy)]
struct Word {
    /// A character that is no digit has its code here.
    number: i64,
    character: Option<i64>,
}

impl Word {
    fn parse(text: &str) -> Result<Self> {
        let code = |character| i64::from(u32::from(character));
        Ok(match text.chars().collect::<Vec<_>>()[..] {
            [digit] if digit.is_numeric() => {
                Self { number: parse_integer(text)?, character: Some(code(digit)) }
            }
            [only] | ['\'', only, '\''] | ['"', only, '"'] => {
                Self { number: code(only), character: Some(code(only)) }
            }
            _ => Self { number: parse_integer(text)?, character: None },
        })
    }

    fn value(self, is_character: bool) -> i64 {
        self.character.filter(|_| is_character).unwrap_or(self.number)
    }
}

/// Cuts text at spaces, commas, colons and brackets, except for those in quotes.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let is_gap = move |character: char| {
        match quote {
            None if "'\"".contains(character) => quote = Some(character),
            Some(open) if open == character => quote = None,
            _ => {}
        }
        quote.is_none() && " \t,:()[]{}".contains(character)
    };
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// The integers in a value, such as the two of a cell.
fn integers(value: &Value) -> Vec<i64> {
    match value {
        Value::Int(_) | Value::Bool(_) => vec![value.int()],
        Value::List(items) => items.iter().flat_map(integers).collect(),
        Value::Text(text) => integers(&Value::codes(text)),
        Value::Set(_) | Value::LargeSet(_) | Value::Graph(_) => value.members().collect(),
    }
}

impl Typed {
    fn parse(text: &str, position: &Position) -> Result<Self> {
        let rules = || position.parts.iter().flat_map(|part| &part.instance.program.moves);
        let takes_characters = rules().any(|rule| !rule.characters.is_empty());
        let is_name = |word: &str| {
            let is_character = takes_characters
                && word.chars().count() == 1
                && rules().all(|rule| rule.name.as_deref() != Some(word));
            word.starts_with(char::is_alphabetic) && !is_character
        };
        let value = |word: &str| match takes_characters {
            true => Word::parse(word),
            false => parse_integer(word).map(|number| Word { number, character: None }),
        };
        let joined = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let mut typed = Self::default();
        for word in words(&joined) {
            match word
                .split_once('=')
                .filter(|(name, _)| !name.is_empty() && !name.starts_with(['\'', '"']))
            {
                Some((name, word)) => {
                    typed.named.push(Setting { name: name.into(), value: value(word)? })
                }
                None if is_name(word) && typed.name.is_none() => typed.name = Some(word.into()),
                None => typed.plain.push(value(word)?),
            }
        }
        Ok(typed)
    }

    fn numbers(&self) -> impl Iterator<Item = i64> {
        let words = self.plain.iter().chain(self.named.iter().map(|setting| &setting.value));
        words.map(|word| word.number)
    }

    fn allows_name(&self, name: Option<&str>) -> bool {
        self.name.is_none() || self.name.as_deref() == name
    }

    fn allows_part(&self, part: usize) -> bool {
        self.named
            .iter()
            .all(|setting| setting.name != "part" || setting.value.number == part as i64 + 1)
    }

    /// A value for each loop variable of `rule`, if that is what was typed.
    fn values_for(&self, rule: &MoveRule) -> Option<Vec<Value>> {
        let named = || self.named.iter().filter(|setting| setting.name != "part");
        let is_whole = self.plain.len() + named().count() == rule.variables.len();
        if !is_whole || !self.allows_name(rule.name.as_deref()) {
            return None;
        }
        let mut plain = self.plain.iter().copied();
        let values = rule.variables.iter().map(|(name, slot)| {
            let setting = named().find(|setting| setting.name == **name);
            let word = setting.map(|setting| setting.value).or_else(|| plain.next())?;
            Some(Value::Int(word.value(rule.characters.contains(slot))))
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
        let typed = self.plain.iter().map(|word| Value::Int(word.number));
        match (&choice.with[..], &choice.to[..]) {
            _ if self.plain.is_empty() => true,
            ([], [only]) => only.fields().map(|(_, value)| value).eq(typed),
            (with, _) => {
                let mut words = self.plain.iter();
                let all_typed = with.iter().enumerate().all(|(index, (_, value))| {
                    let mut next =
                        || words.next().map(|word| word.value(choice.has_characters_at(index)));
                    integers(value).into_iter().all(|integer| next() == Some(integer))
                });
                all_typed && words.next().is_none()
            }
        }
    }
}

impl Setting {
    fn holds_for(&self, choice: &Move) -> bool {
        let wanted = Value::Int(self.value.number);
        match choice.with.iter().position(|(name, _)| **name == *self.name) {
            Some(index) => {
                choice.with[index].1
                    == Value::Int(self.value.value(choice.has_characters_at(index)))
            }
            None if self.name == "part" => choice.part as i64 + 1 == self.value.number,
            None => {
                let mut fields = choice.to.iter().flat_map(Part::fields);
                fields.any(|(name, value)| name == self.name && value == wanted)
            }
        }
    }
}
