//! One face for all engines, and the choice among them.

mod divisor;
mod misere;
mod pool;
mod reference;

use std::sync::{Arc, Mutex};

pub(crate) use misere::MisereSums;

use super::Engine;
use crate::engine::pool::Workspace;
use crate::game::{Budget, Measure, Result};
use crate::rules::{Instance, Interval, State, Value};

/// Gives the value of any position of one game, in one measure.
pub(crate) trait Oracle: Send {
    /// Which engine does the work.
    fn name(&self) -> String;

    /// Why it was chosen.
    fn reason(&self) -> String;

    /// The value where play starts at `state`, so that no `mover` ending applies to it.
    fn value(&mut self, state: &State) -> Result<i64>;

    /// Says that many starts will follow: `first`, with each field that has a range varied over it.
    fn expect(&mut self, _first: &State, _ranges: &[Option<Interval>]) {}

    /// The values at `first` and at the states that follow as one field counts up.
    fn run(&mut self, first: &State, field: usize, values: &mut [i64]) -> Run {
        one_by_one(self, first, field, values)
    }

    /// False where finding this value would be a large job of its own.
    fn is_at_hand(&mut self, _state: &State) -> bool {
        true
    }

    /// When `state` was solved, in games where a winning move may go round in a circle.
    fn solved_at(&self, _state: &State) -> u64 {
        0
    }
}

/// How many values of a run were found, and the error that stopped it short.
pub(crate) type Run = (usize, Result<()>);

pub(crate) fn one_by_one<O: Oracle + ?Sized>(
    oracle: &mut O,
    first: &State,
    field: usize,
    values: &mut [i64],
) -> Run {
    let mut state = first.clone();
    for (offset, value) in values.iter_mut().enumerate() {
        state.fields[field] = Value::Int(first.fields[field].int() + offset as i64);
        match oracle.value(&state) {
            Ok(found) => *value = found,
            Err(error) => return (offset, Err(error)),
        }
    }
    (values.len(), Ok(()))
}

/// What every oracle of one solver shares.
pub(crate) struct Context {
    pub budget: Budget,
    pub engine: Engine,
    pub workspace: Arc<Mutex<Workspace>>,
}

pub(crate) fn choose(
    instance: &Arc<Instance>,
    measure: Measure,
    context: &Context,
) -> Box<dyn Oracle> {
    let family =
        || divisor::recognise(instance, measure).or_else(|| pool::recognise(instance, context));
    match (context.engine == Engine::Auto).then(family).flatten() {
        Some(oracle) => oracle,
        None => Box::new(reference::Reference::new(instance, measure, &context.budget)),
    }
}
