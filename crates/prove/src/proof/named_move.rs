//! What a strategy means: the one legal move that its assignments name. Checks and proofs share it.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::refusal::Refusal;
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::{Choice, MoveRule, Narrowing, Op, Program, State, Value};
use caniwin_solve::{Move, Part, Planner, Position};

pub(crate) fn only_part(position: &Position) -> Result<&Part> {
    match &position.parts[..] {
        [part] => Ok(part),
        _ => Err(Refusal::StrategyOnSum(position.to_string()).into()),
    }
}

/// The move that `strategy` names in a game that is not over, or else why that is no legal move.
pub(crate) fn named_move(
    strategy: &Choice,
    planner: &mut Planner,
    position: &Position,
) -> Result<Result<Move, String>> {
    let part = only_part(position)?;
    let wish = match Wish::at(strategy, part, planner.budget())? {
        Ok(wish) => wish,
        Err(problem) => return Ok(Err(problem)),
    };
    let program = &part.instance.program;
    let mut matching: Vec<Move> = Vec::new();
    let _ = planner.each_move_in(position, 0, wish.narrowing(program), &mut |_, choice| {
        if !wish.is_met_by(&choice) {
            return Ok(ControlFlow::Continue(()));
        }
        // A move that changes nothing else is the one meant.
        if !wish.assigned.is_empty() && choice.to[0].state.fields == wish.after.fields {
            matching = vec![choice];
            return Ok(ControlFlow::Break(()));
        }
        if matching.len() < 2 && matching.iter().all(|other| other.to != choice.to) {
            matching.push(choice);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if let [first, second] = &matching[..] {
        return Err(Refusal::AmbiguousStrategy(
            position.to_string(),
            first.to_string(),
            second.to_string(),
        )
        .into());
    }
    let illegal = || format!("{} is not a legal move at {position}", wish.show(program));
    Ok(matching.pop().ok_or_else(illegal))
}

/// A strategy's assignments, evaluated at one position.
struct Wish {
    variables: Vec<(Arc<str>, Value)>,
    /// The fields that it sets, and the position with only those changed.
    assigned: IndexSet<usize>,
    after: State,
}

impl Wish {
    fn at(strategy: &Choice, part: &Part, budget: &Budget) -> Result<Result<Self, String>> {
        let mut machine = strategy.machine(&part.instance, budget);
        let mut evaluate = |expr| machine.evaluate(&part.state, expr);
        let mut wish =
            Self { variables: Vec::new(), assigned: IndexSet::new(), after: part.state.clone() };
        for (name, expr) in &strategy.content.variables {
            wish.variables.push((name.clone(), evaluate(expr)?));
        }
        for assignment in &strategy.content.fields {
            let mut target = &mut wish.after.fields[assignment.field];
            for cell in &assignment.cells {
                let (cell, Value::List(items)) = (evaluate(cell)?, target) else {
                    unreachable!("typed as a list")
                };
                let index = usize::try_from(cell.int()).unwrap_or(usize::MAX);
                let Some(item) = Arc::make_mut(items).get_mut(index) else {
                    return Ok(Err(format!("index {cell} is out of range at {part}")));
                };
                target = item;
            }
            *target = evaluate(&assignment.value)?;
            wish.assigned.insert(assignment.field);
        }
        Ok(Ok(wish))
    }

    /// If it sets the variable of every loop over a range, no other value needs a look.
    fn narrowing(&self, program: &Program) -> Option<Narrowing> {
        let sets = |name: &Arc<str>| self.variables.iter().any(|(own, _)| own == name);
        let sets_every_range = |rule: &MoveRule| {
            let mut ranges = rule.loops().filter(|(_, source)| source.op == Op::Range);
            ranges.all(|(slots, _)| {
                rule.variables.iter().any(|(name, slot)| *slot == slots[0] && sets(name))
            })
        };
        let chosen = self.variables.iter().filter_map(|(_, value)| value.as_int()).collect();
        program.moves.iter().all(sets_every_range).then_some(Narrowing::keeping(0, chosen))
    }

    fn is_met_by(&self, choice: &Move) -> bool {
        let is_left = |&field: &usize| match &choice.to[..] {
            [only] => only.state.fields[field] == self.after.fields[field],
            _ => false,
        };
        self.assigned.iter().all(is_left)
            && self.variables.iter().all(|binding| choice.with.contains(binding))
    }

    fn show(&self, program: &Program) -> String {
        let names: Vec<_> = program.fields().map(|field| &field.name).collect();
        let variables = self.variables.iter().map(|(name, value)| (name, value));
        let fields = self.assigned.iter().map(|&field| (names[field], &self.after.fields[field]));
        let shown = variables.chain(fields).map(|(name, value)| format!("{name} = {value:#}"));
        shown.collect::<Vec<_>>().join(", ")
    }
}
