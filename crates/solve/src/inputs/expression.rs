//! Expressions about the rows of a table: a filter, a column, or something to add up.

use std::fmt;
use std::sync::Arc;

use crate::refusal::Refusal;
use crate::{Inputs, Move, Position};
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::{Claim, Evaluator, Instance, Interval, Program, State, Type, Value, Winning};

/// It is read in the scope of the rules, or in a sum, of the names of the integer columns.
pub struct RowExpression {
    pub claim: Claim,
    sum: Option<SumScope>,
    winning: Vec<Winning>,
}

/// Rules whose only purpose is to have the integer columns of a sum as their fields.
struct SumScope {
    instance: Instance,
    /// The part and the declaration behind each field.
    sources: Vec<(usize, usize)>,
}

impl SumScope {
    fn of(inputs: &Inputs) -> Result<Option<Self>> {
        if inputs.parts.len() == 1 {
            return Ok(None);
        }
        let is_integer = |&(_, (part, slot)): &(String, (usize, usize))| {
            inputs.parts[part].program.declarations[slot].ty == Type::Int
        };
        let (names, sources): (Vec<_>, Vec<_>) =
            inputs.columns().into_iter().zip(inputs.column_slots()).filter(is_integer).unzip();
        let first = names.first().ok_or(Refusal::NoIntegerInSum)?;
        let source = format!("state {}\nmove {first} = {first}", names.join(", "));
        let program = Arc::new(caniwin_lang::compile("the columns", &source)?);
        let instance =
            Instance { program, params: Vec::new(), ranges: vec![Interval::ALL; names.len()] };
        Ok(Some(Self { instance, sources }))
    }

    fn state(&self, position: &Position) -> State {
        let value = |&(part, slot): &(usize, usize)| position.parts[part].declared(slot).clone();
        State { fields: self.sources.iter().map(value).collect(), turn: 0 }
    }
}

impl RowExpression {
    fn new(
        inputs: &Inputs,
        read: impl FnOnce(&Program) -> Result<(Claim, Vec<Winning>)>,
    ) -> Result<Self> {
        let sum = SumScope::of(inputs)?;
        let (claim, winning) =
            read(sum.as_ref().map_or(&inputs.parts[0].program, |sum| &sum.instance.program))?;
        Ok(Self { claim, sum, winning })
    }

    /// `name` is what messages call `text`.
    pub fn read(inputs: &Inputs, name: &'static str, text: &str, ty: &Type) -> Result<Self> {
        Self::new(inputs, |scope| Ok((Claim::read(scope, name, text, ty)?, Vec::new())))
    }

    /// An integer, which may use `winning(x)`.
    pub fn read_summand(inputs: &Inputs, text: &str) -> Result<Self> {
        Self::with_moves(inputs, "the summand", text, Some(&Type::Int))
    }

    pub fn read_column(inputs: &Inputs, text: &str) -> Result<Self> {
        Self::with_moves(inputs, "the column", text, None)
    }

    fn with_moves(
        inputs: &Inputs,
        name: &'static str,
        text: &str,
        ty: Option<&Type>,
    ) -> Result<Self> {
        let has = |program: &Program, name: &str| {
            let variables =
                program.moves.iter().flat_map(|rule| &rule.variables).map(|(own, _)| own);
            variables.chain(program.fields().map(|field| &field.name)).any(|own| **own == *name)
        };
        let is_of_move = |name: &str| inputs.parts.iter().any(|part| has(&part.program, name));
        Self::new(inputs, |scope| Claim::read_column(scope, name, text, ty, is_of_move))
    }

    pub fn needs_winning_moves(&self) -> bool {
        !self.winning.is_empty()
    }

    pub fn evaluator(&self, budget: &Budget) -> RowEvaluator<'_> {
        RowEvaluator { expression: self, evaluator: self.claim.evaluator(budget) }
    }
}

impl fmt::Debug for RowExpression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.claim.program.quote(&self.claim.content))
    }
}

pub struct RowEvaluator<'a> {
    expression: &'a RowExpression,
    evaluator: Evaluator<'a>,
}

impl RowEvaluator<'_> {
    /// An integer, or a condition as 1 or 0.
    pub fn int(&mut self, position: &Position) -> Result<i64> {
        self.value(position, &[]).map(|value| value.int())
    }

    pub fn value(&mut self, position: &Position, winning_moves: &[Move]) -> Result<Value> {
        let list = |it: &Winning| Ok((it.slot, listed(&it.name, winning_moves)?));
        let lists: Vec<_> = self.expression.winning.iter().map(list).collect::<Result<_>>()?;
        match &self.expression.sum {
            Some(sum) => self.evaluator.value_with(&sum.instance, &sum.state(position), lists),
            None => self.evaluator.value_with(
                &position.parts[0].instance,
                &position.parts[0].state,
                lists,
            ),
        }
    }
}

/// A loop variable in each move that has it, or a field in each part that a move leaves.
fn listed(name: &str, moves: &[Move]) -> Result<Value> {
    let mut items = Vec::new();
    for choice in moves {
        items.extend(
            choice.with.iter().filter(|(own, _)| **own == *name).map(|(_, value)| value.clone()),
        );
        for part in choice.parts_left()?.iter() {
            items.extend(part.fields().filter(|(own, _)| *own == name).map(|(_, value)| value));
        }
    }
    match items.iter().find(|item| item.as_int().is_none()) {
        Some(other) => Err(Refusal::WinningOfOther(name.to_string(), other.clone()).into()),
        None => Ok(items.into_iter().collect()),
    }
}
