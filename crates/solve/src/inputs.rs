//! A game, or a sum of games, with a value or a range for each input.

use std::sync::Arc;

use indexmap::IndexSet;

use super::cases::Bound;
use super::table::RowExpression;
use super::{Part, Position};
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_lang::{Declaration, Interval, Program, Start, Value};

/// What the user said about one declaration.
#[derive(Clone, Debug)]
pub enum Given {
    Nothing,
    One(Value),
    Range(Interval),
    /// The same parameter as in the previous part of a sum.
    Inherited,
}

#[derive(Clone, Debug)]
pub struct PartInputs {
    pub program: Arc<Program>,
    pub given: Vec<Given>,
    /// Of collections that are left free.
    pub bounds: Vec<Bound>,
}

/// A game, or a sum of games, with values or ranges for its inputs.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub parts: Vec<PartInputs>,
    /// Who is to move, as `turn` gives it.
    pub turn: u8,
    /// A table has only the rows where this holds.
    pub filter: Option<Arc<RowExpression>>,
}

impl Inputs {
    pub fn of(program: Arc<Program>, given: Vec<Given>) -> Self {
        Self {
            parts: vec![PartInputs { program, given, bounds: Vec::new() }],
            turn: 0,
            filter: None,
        }
    }

    /// With no input given.
    pub fn left_out(program: Arc<Program>) -> Self {
        let given = vec![Given::Nothing; program.declarations.len()];
        Self::of(program, given)
    }

    /// Adds the parts of `other` to this sum.
    pub fn plus(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }

    /// The names of a table's input columns. In a sum, later parts add `_2`, `_3` and so on, and
    /// then as many `_` as make the names differ.
    pub fn columns(&self) -> Vec<String> {
        let mut names = IndexSet::new();
        for (part, slot) in super::table::columns(self) {
            let mut name = self.parts[part].program.declarations[slot].name.to_string();
            if part > 0 {
                name += &format!("_{}", part + 1);
            }
            while names.contains(&name) {
                name.push('_');
            }
            names.insert(name);
        }
        names.into_iter().collect()
    }

    /// The one position that these inputs describe. Each must be a single value.
    pub fn position(&self, budget: &Budget) -> Result<Position> {
        self.position_or_refusal(budget)?.map_err(Error::input)
    }

    pub fn position_or_refusal(&self, budget: &Budget) -> Result<Result<Position, String>> {
        let mut parts = Vec::with_capacity(self.parts.len());
        let mut values: Vec<Option<Value>> = Vec::new();
        for PartInputs { program, given, .. } in &self.parts {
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
                Start::Ready(instance, mut state) => {
                    state.turn = if program.uses_turn { self.turn } else { 0 };
                    let same = parts.last().filter(|last: &&Part| last.instance == instance);
                    let instance = same.map_or(instance, |last| last.instance.clone());
                    parts.push(Part { instance, state });
                }
            }
        }
        Ok(Ok(Position::of(parts)))
    }

    /// What a statement about the first part takes for granted, as words to follow "every input":
    /// ` with k = 3 in misère play`. It is empty where nothing is fixed.
    pub fn setting(&self) -> String {
        let PartInputs { program, given, .. } = &self.parts[0];
        let fixed = |(declaration, given): (&Declaration, &Given)| match given {
            Given::One(value) => {
                Some(format!("{} = {}", declaration.name, declaration.show(value)))
            }
            Given::Nothing | Given::Range(_) | Given::Inherited => None,
        };
        let values: Vec<String> =
            program.declarations.iter().zip(given).filter_map(fixed).collect();
        let mut setting = String::new();
        if !values.is_empty() {
            setting += &format!(" with {}", values.join(" and "));
        }
        if program.misere {
            setting += " in misère play";
        }
        if program.uses_turn && self.turn == 1 {
            setting += " when the second player starts";
        }
        setting
    }

    /// Fails unless every input has a value or a range.
    pub(crate) fn require_all(&self) -> Result<()> {
        for PartInputs { program, given, .. } in &self.parts {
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

pub fn usage(program: &Program) -> String {
    match program.input_names().collect::<Vec<_>>()[..] {
        [] => format!("{} takes no inputs", program.name),
        ref names => format!("{} takes {}", program.name, names.join(", ")),
    }
}
