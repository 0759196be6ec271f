//! One face for all engines, and the choice among them.

mod divisor;
mod general;
mod heap;
mod misere;
#[cfg(feature = "jit")]
mod packed;
mod pool;
mod reference;
mod swept;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use general::General;
pub(crate) use heap::Heap;
pub(crate) use misere::MisereSums;

use super::Engine;
use crate::analysis::linear::Constants;
use crate::analysis::{self};
use crate::engines::divisor::recognise::is_divisor_game;
use crate::engines::heap::recognise::HeapRules;
use crate::engines::pool::Workspace;
use crate::engines::pool::recognise::PoolRules;
use crate::language::{Extent, Instance, Narrowing, State, Value};
use crate::runtime::{Budget, Error, Host, Result};
use crate::values::Measure;

/// Gives the value of any position of one game, in one measure.
pub(crate) trait Oracle: Send {
    /// Which engine does the work, and why it was chosen.
    fn description(&self) -> (String, String);

    /// The value where play starts at `state`, so that no `mover` ending applies to it.
    fn value(&mut self, state: &State) -> Result<i64>;

    /// Says that `count` starts will follow, whose fields lie in `starts`.
    fn expect(&mut self, _starts: &[Extent], _count: u128) {}

    /// The values at `first` and at the states that follow as one field counts up.
    fn run(&mut self, first: &State, field: usize, values: &mut [i64]) -> Run {
        one_by_one(self, first, field, values)
    }

    /// False where finding this value would be a large job of its own.
    fn is_at_hand(&mut self, _state: &State) -> bool {
        true
    }

    /// When `state` was solved, in games where a winning move may go round in a circle.
    fn solved_at(&mut self, _state: &State) -> Result<u64> {
        Ok(0)
    }

    /// Cuts the loops at `state` down to where a move to one of the `goals` is, or with `all`, every such move.
    fn narrowing(
        &mut self,
        _state: &State,
        _goals: &[i64],
        _all: bool,
    ) -> Result<Option<Narrowing>> {
        Ok(None)
    }

    /// Heap games can answer more than values.
    fn as_heap(&mut self) -> Option<&mut Heap> {
        None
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
    pub host: Host,
    pub engine: Engine,
    pub workspace: Arc<Mutex<Workspace>>,
    /// How many oracles have been made.
    pub games: usize,
    /// Whether answers are shown as they are found.
    pub streams: bool,
    pub checkpoint: Option<PathBuf>,
}

pub(crate) fn choose(
    instance: &Arc<Instance>,
    measure: Measure,
    context: &Context,
) -> Box<dyn Oracle> {
    let reference = || Box::new(reference::Reference::new(instance, measure, &context.budget));
    let general = || Box::new(General::new(instance, measure, context));
    let heap =
        (context.engine == Engine::Auto).then(|| HeapRules::recognise(instance, &context.budget));
    match (heap.flatten(), context.checkpoint.is_some()) {
        (_, true) if context.games > 1 => {
            return Box::new(Refused(
                "a checkpoint holds one game, with one value for each parameter",
            ));
        }
        (Some(rules), _) => {
            return Box::new(Heap::new(rules, instance, measure, general(), context));
        }
        (None, true) => return Box::new(Refused(NO_CHECKPOINT)),
        (None, false) => {}
    }
    if context.engine == Engine::Reference || !analysis::is_modest(&instance.program) {
        return reference();
    }
    if context.engine == Engine::Auto {
        let constants = Constants::new(instance, &context.budget);
        if is_divisor_game(instance, &constants) {
            return Box::new(divisor::Divisor {
                measure,
                misere: instance.program.misere,
                otherwise: reference(),
            });
        } else if let Some(rules) = PoolRules::recognise(instance, &constants) {
            return Box::new(pool::Pool::new(rules, instance, context));
        }
    }
    general()
}

pub(crate) const NO_CHECKPOINT: &str = "only the heap engine keeps a checkpoint: it solves subtraction games, and in normal play octal games and Grundy's game";

/// A game that can't be solved as asked, for this reason.
struct Refused(&'static str);

impl Oracle for Refused {
    fn description(&self) -> (String, String) {
        ("none".into(), self.0.into())
    }

    fn value(&mut self, _state: &State) -> Result<i64> {
        Err(Error::input(self.0))
    }
}
