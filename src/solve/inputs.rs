//! A game, or a sum of games, with a value or a range for each input.

use std::sync::Arc;

use super::{Part, Position};
use crate::language::{Declaration, Interval, Program, Start, Value};
use crate::runtime::{Budget, Error, Result};

/// What the user said about one declaration.
#[derive(Clone, Debug)]
pub(crate) enum Given {
    Nothing,
    One(Value),
    Range(Interval),
    /// The same parameter as in the previous part of a sum.
    Inherited,
}

#[derive(Clone, Debug)]
pub(crate) struct PartInputs {
    pub program: Arc<Program>,
    pub given: Vec<Given>,
}

/// A game, or a sum of games, with values or ranges for its inputs.
///
/// Words have the forms of the command line: `10`, `total=40`, `1..100`, `3,9,1`, `@FILE`.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub(crate) parts: Vec<PartInputs>,
}

impl Inputs {
    pub(crate) fn of(program: Arc<Program>, given: Vec<Given>) -> Self {
        Self { parts: vec![PartInputs { program, given }] }
    }

    /// Adds the parts of `other` to this sum.
    pub fn plus(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }

    /// The one position that these inputs describe. Each must be a single value.
    pub fn position(&self, budget: &Budget) -> Result<Position> {
        self.position_or_refusal(budget)?.map_err(Error::input)
    }

    pub(crate) fn position_or_refusal(&self, budget: &Budget) -> Result<Result<Position, String>> {
        let mut parts = Vec::with_capacity(self.parts.len());
        let mut values: Vec<Option<Value>> = Vec::new();
        for PartInputs { program, given } in &self.parts {
            values.resize(given.len(), None);
            for ((declaration, given), value) in
                program.declarations.iter().zip(given).zip(&mut values)
            {
                match given {
                    Given::Nothing if declaration.is_input() => {
                        return Err(missing(program, declaration));
                    }
                    Given::Nothing => *value = None,
                    Given::One(one) => *value = Some(one.clone()),
                    Given::Inherited => {}
                    Given::Range(range) => {
                        let name = &declaration.name;
                        let advice = "give one value, or use `table`";
                        return Err(Error::input(format!("{name} is the range {range}: {advice}")));
                    }
                }
            }
            match program.start(&values, budget)? {
                Start::Refused(reason) => return Ok(Err(reason)),
                Start::Ready(instance, state) => {
                    let same = parts.last().filter(|last: &&Part| last.instance == instance);
                    let instance = same.map_or(instance, |last| last.instance.clone());
                    parts.push(Part { instance, state });
                }
            }
        }
        Ok(Ok(Position::of(parts)))
    }

    /// Fails unless every input has a value or a range.
    pub(crate) fn require_all(&self) -> Result<()> {
        for PartInputs { program, given } in &self.parts {
            for (declaration, given) in program.declarations.iter().zip(given) {
                if matches!(given, Given::Nothing) && declaration.is_input() {
                    return Err(missing(program, declaration));
                }
            }
        }
        Ok(())
    }
}

fn missing(program: &Program, declaration: &Declaration) -> Error {
    Error::input(format!("the input {} is missing: {}", declaration.name, usage(program)))
}

pub(crate) fn usage(program: &Program) -> String {
    let inputs = program.declarations.iter().filter(|it| it.is_input());
    match inputs.map(|it| &*it.name).collect::<Vec<_>>()[..] {
        [] => format!("{} takes no inputs", program.name),
        ref names => format!("{} takes {}", program.name, names.join(", ")),
    }
}
