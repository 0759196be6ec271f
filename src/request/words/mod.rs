//! Binds the words that users type to a game's declarations.

mod file;
mod values;

use std::path::Path;

pub(crate) use file::read_text;

use super::Rules;
use crate::language::{Declaration, MOST_ITEMS, Program, State, Type, Value};
use crate::runtime::{Budget, Error, Result};
use crate::solve::inputs::{Given, PartInputs, usage};
use crate::solve::{Inputs, Part, Position};

/// Reads a list of integers from a word or an `@FILE`. The error is the cause.
pub(super) fn parse_list(word: &str) -> Result<Vec<i64>, String> {
    Ok(values::parse(word, &Type::ints())?.items().iter().map(Value::int).collect())
}

impl Inputs {
    pub(super) fn bind(rules: &Rules, words: &[impl AsRef<str>], inherit: bool) -> Result<Self> {
        let program = rules.program.clone();
        let declarations = &program.declarations;
        let mut given = vec![Given::Nothing; declarations.len()];
        let mut plain = Vec::new();
        for word in words.iter().map(AsRef::as_ref) {
            match named(&program, word)? {
                Some((slot, _)) if !matches!(given[slot], Given::Nothing) => {
                    return Err(Error::input(format!(
                        "{} is given twice",
                        declarations[slot].name
                    )));
                }
                Some((slot, value)) => given[slot] = read(&declarations[slot], value)?,
                None => plain.push(word),
            }
        }
        let mut plain = plain.into_iter();
        for (declaration, given) in declarations.iter().zip(&mut given) {
            if matches!(given, Given::Nothing) && inherit && declaration.is_param {
                *given = Given::Inherited;
            } else if matches!(given, Given::Nothing) && declaration.is_input() {
                *given = plain.next().map_or(Ok(Given::Nothing), |word| read(declaration, word))?;
            }
        }
        if let Some(extra) = plain.next() {
            return Err(Error::input(format!(
                "`{extra}` is one input too many: {}. A list is written 1,2,3 and a sum 1 + 2 + 3",
                usage(&program)
            )));
        }
        Ok(Self::of(program, given))
    }

    /// Adds a part with the game and parameters of the last one. Plain words fill its state inputs.
    pub fn plus_another(self, words: &[impl AsRef<str>]) -> Result<Self> {
        let program = self.parts[self.parts.len() - 1].program.clone();
        Ok(self.plus(Self::bind(&Rules { program }, words, true)?))
    }

    /// A sum with one part for each number in a file (`-` is standard input).
    ///
    /// The last game of these inputs must have one integer field, with no value given.
    pub fn heaps(&self, file: &Path, budget: &Budget) -> Result<Position> {
        let mut inputs = self.clone();
        let last = inputs.parts.len() - 1;
        let PartInputs { program, given } = inputs.parts[last].clone();
        let Some(slot) = program.heap_slot() else {
            let name = &program.name;
            return Err(Error::input(format!(
                "heaps need a game with one integer field, unlike {name}"
            )));
        };
        if !matches!(given[slot], Given::Nothing) {
            let name = &program.declarations[slot].name;
            return Err(Error::input(format!("{name} is given both as an input and by the heaps")));
        }
        let sizes = values::parse(&format!("@{}", file.display()), &Type::ints());
        let sizes = sizes.map_err(Error::input)?;
        let sizes = sizes.items();
        if sizes.is_empty() || last + sizes.len() > MOST_ITEMS {
            return Err(Error::input("the heaps must be between 1 and 10 million numbers"));
        }
        let bytes = sizes.len() * (size_of::<Part>() + size_of::<Value>());
        budget.lease().cover(bytes as u64, || format!("a sum of {} heaps", sizes.len()))?;

        let mut parts: Vec<Part> = Vec::with_capacity(last + sizes.len());
        let plain =
            program.is_plain_input(slot).then(|| program.declarations[slot].constant_range());
        for (index, size) in sizes.iter().enumerate() {
            if let Some(previous) = parts.last()
                && plain.flatten().is_some_and(|range| range.contains(size.int()))
            {
                let state = State::heap(size.int());
                parts.push(Part { instance: previous.instance.clone(), state });
                continue;
            }
            inputs.parts[last].given[slot] = Given::One(size.clone());
            let refused = |reason| Error::input(format!("heap {}: {reason}", index + 1));
            let position = inputs.position_or_refusal(budget)?.map_err(refused)?;
            parts.extend(position.parts.into_iter().skip(if index == 0 { 0 } else { last }));
        }
        Ok(Position::of(parts))
    }
}

/// Splits `name=value`. In a game that takes text, a word with an unknown name is that text.
fn named<'a>(program: &Program, word: &'a str) -> Result<Option<(usize, &'a str)>> {
    let is_name = |name: &str| {
        name.starts_with(|it: char| it.is_alphabetic() || it == '_')
            && name.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    let Some((name, value)) = word.split_once('=').filter(|(name, _)| is_name(name)) else {
        return Ok(None);
    };
    match program.declarations.iter().position(|it| &*it.name == name) {
        Some(slot) => Ok(Some((slot, value))),
        None if program.declarations.iter().any(|it| it.is_text && it.is_input()) => Ok(None),
        None => {
            let names: Vec<&str> = program.declarations.iter().map(|it| &*it.name).collect();
            let (game, names) = (&program.name, names.join(", "));
            Err(Error::input(format!("{game} has no input or field `{name}`; it has {names}")))
        }
    }
}

fn read(declaration: &Declaration, word: &str) -> Result<Given> {
    let given = match values::range(word) {
        _ if declaration.is_text => Ok(Given::One(Value::codes(word))),
        Some(Ok(range)) if declaration.ty == Type::Int && range.count() == 0 => {
            Err(format!("the range `{word}` is empty: put the smaller end first"))
        }
        Some(range) if declaration.ty == Type::Int => range.map(Given::Range),
        _ => values::parse(word, &declaration.ty).map(Given::One),
    };
    given.map_err(|cause| Error::input(format!("input {}: {cause}", declaration.name)))
}
