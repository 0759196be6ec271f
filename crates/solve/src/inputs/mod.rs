//! A game, or a sum of games, with a value or a range for each input.

mod declared;
mod expression;

use std::sync::Arc;

use indexmap::IndexSet;

pub(crate) use expression::RowEvaluator;
pub use expression::RowExpression;

use super::{Part, Position};
use crate::refusal::Refusal;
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

impl Given {
    pub fn value(&self) -> Option<&Value> {
        if let Self::One(value) = self { Some(value) } else { None }
    }
}

/// `len(a)=1..8` and `a[]=1..100`
#[derive(Clone, Copy, Debug, Default)]
pub struct Bound {
    pub slot: usize,
    pub len: Option<Interval>,
    pub items: Option<Interval>,
}

#[derive(Clone, Debug)]
pub struct PartInputs {
    pub program: Arc<Program>,
    pub given: Vec<Given>,
    /// Of collections that are left free.
    pub bounds: Vec<Bound>,
}

impl PartInputs {
    /// A range that is given counts as a bound.
    pub(crate) fn bound(&self, slot: usize) -> Bound {
        let bound = self.bounds.iter().find(|it| it.slot == slot).copied().unwrap_or_default();
        match self.given[slot] {
            Given::Range(range) => Bound { items: Some(range), ..bound },
            _ => bound,
        }
    }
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

    /// The part and the slot of each declaration.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (usize, usize)> {
        let parts = self.parts.iter().enumerate();
        parts.flat_map(|(part, own)| (0..own.given.len()).map(move |slot| (part, slot)))
    }

    /// Those that have a column in a table.
    fn column_slots(&self) -> impl Iterator<Item = (usize, usize)> {
        self.slots().filter(|&(part, slot)| match self.parts[part].given[slot] {
            Given::Range(_) => true,
            Given::One(_) => self.parts[part].program.declarations[slot].is_input(),
            Given::Nothing | Given::Inherited => false,
        })
    }

    /// The names of a table's input columns. In a sum, later parts add `_2`, `_3` and so on, and
    /// then as many `_` as make the names differ.
    pub fn columns(&self) -> Vec<String> {
        let mut names = IndexSet::new();
        for (part, slot) in self.column_slots() {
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

    /// The columns that run over a range, by their places in [`Inputs::columns`].
    pub fn varying_columns(&self) -> Vec<usize> {
        let given = self.column_slots().map(|(part, slot)| &self.parts[part].given[slot]);
        given
            .enumerate()
            .filter(|(_, given)| given.value().is_none())
            .map(|(column, _)| column)
            .collect()
    }

    /// The input columns, with 0 in those that vary.
    pub fn first_row(&self) -> Vec<Value> {
        let shown = |(part, slot): (usize, usize)| {
            let PartInputs { program, given, .. } = &self.parts[part];
            given[slot]
                .value()
                .map_or(Value::Int(0), |value| program.declarations[slot].present(value))
        };
        self.column_slots().map(shown).collect()
    }

    /// The ranges that were given, each cut to the declared one where that is constant.
    pub fn ranges(&self) -> Vec<Interval> {
        let range = |(part, slot): (usize, usize)| {
            let Given::Range(range) = self.parts[part].given[slot] else { return None };
            let declared = self.parts[part].program.declarations[slot].constant_range();
            Some(range.meet(declared.unwrap_or(Interval::ALL)))
        };
        self.slots().filter_map(range).collect()
    }

    /// With one of `others` in place of each range.
    pub fn replacing_ranges(&self, others: impl Iterator<Item = Given>) -> Self {
        let mut inputs = self.clone();
        let given = inputs.parts.iter_mut().flat_map(|part| &mut part.given);
        for (range, other) in given.filter(|given| matches!(given, Given::Range(_))).zip(others) {
            *range = other;
        }
        inputs
    }

    /// Whether answers for these inputs carry a score.
    pub fn is_scored(&self) -> bool {
        self.parts.iter().any(|part| part.program.scores())
    }

    /// The one position that these inputs describe. Each must be a single value.
    pub fn position(&self, budget: &Budget) -> Result<Position> {
        self.position_or_refusal(budget)?.map_err(Error::input)
    }

    pub fn position_or_refusal(&self, budget: &Budget) -> Result<Result<Position, String>> {
        self.position_with(budget, |_, _| None)
    }

    /// `assign` may give a number to each part and slot in turn, in place of what was given.
    pub(crate) fn position_with(
        &self,
        budget: &Budget,
        mut assign: impl FnMut(usize, usize) -> Option<i64>,
    ) -> Result<Result<Position, String>> {
        let mut parts: Vec<Part> = Vec::with_capacity(self.parts.len());
        let mut values: Vec<Option<Value>> = Vec::new();
        for PartInputs { program, given, .. } in &self.parts {
            values.resize(given.len(), None);
            for (slot, (declaration, value)) in
                program.declarations.iter().zip(&mut values).enumerate()
            {
                if let Some(number) = assign(parts.len(), slot) {
                    *value = Some(Value::Int(number));
                    continue;
                }
                match &given[slot] {
                    Given::Nothing if declaration.is_input() => {
                        return Err(missing(program, declaration));
                    }
                    Given::Nothing => *value = None,
                    Given::One(one) => *value = Some(one.clone()),
                    Given::Inherited => {}
                    Given::Range(range) => {
                        return Err(
                            Refusal::RangeForOne(declaration.name.to_string(), *range).into()
                        );
                    }
                }
            }
            let mut part = match start(program, &values, self.turn, budget)? {
                Ok(part) => part,
                Err(refusal) => return Ok(Err(refusal)),
            };
            if let Some(same) = parts.last().filter(|last| last.instance == part.instance) {
                part.instance = same.instance.clone();
            }
            parts.push(part);
        }
        Ok(Ok(Position::of(parts)))
    }

    /// What a statement about the first part takes for granted, as words to follow "every input":
    /// ` with k = 3 in misère play`. It is empty where nothing is fixed.
    pub fn setting(&self) -> String {
        let PartInputs { program, given, .. } = &self.parts[0];
        let fixed = |(declaration, given): (&Declaration, &Given)| {
            Some(format!("{} = {}", declaration.name, declaration.show(given.value()?)))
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

/// The start of one game from a value for each input, or why the rules refuse those.
pub(crate) fn start(
    program: &Arc<Program>,
    values: &[Option<Value>],
    turn: u8,
    budget: &Budget,
) -> Result<Result<Part, String>> {
    Ok(match program.start(values, budget)? {
        Start::Refused(refusal) => Err(refusal),
        Start::Ready(instance, mut state) => {
            state.turn = if program.uses_turn { turn } else { 0 };
            Ok(Part { instance, state })
        }
    })
}

/// `n = 50, k = 3`
pub fn show_inputs(inputs: &[(String, Value)]) -> String {
    let shown: Vec<_> = inputs.iter().map(|(name, value)| format!("{name} = {value:#}")).collect();
    shown.join(", ")
}

pub(crate) fn missing(program: &Program, declaration: &Declaration) -> Error {
    Refusal::Missing(declaration.name.to_string(), usage(program)).into()
}

pub fn usage(program: &Program) -> String {
    match program.input_names().collect::<Vec<_>>()[..] {
        [] => format!("{} takes no inputs", program.name),
        ref names => format!("{} takes {}", program.name, names.join(", ")),
    }
}
