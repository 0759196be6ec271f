//! Finds again what a move leaves. To keep a long list for each of its moves would be quadratic.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

use super::Part;
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::{Machine, Origin, State};

/// Moves that follow one another, from a part whose lists it shares with the position.
#[derive(Clone, Debug)]
pub(super) struct Replay {
    start: Part,
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    /// Which it is made in, of the parts that the step before has left.
    part: usize,
    origin: Origin,
}

impl Replay {
    pub fn of(origin: Origin, start: Part) -> Self {
        Self { start, steps: Vec::new() }.then(0, origin)
    }

    /// Adds a move in one of the parts that it leaves so far.
    pub fn then(mut self, part: usize, origin: Origin) -> Self {
        self.steps.push(Step { part, origin });
        self
    }

    /// What the last move leaves.
    pub fn parts(&self) -> Result<Vec<Part>> {
        let instance = &self.start.instance;
        // The moves were made within the job's budget, and may be printed once its time is up.
        let mut machine = Machine::new(instance, &Budget::default().with_memory(u64::MAX));
        let mut left = vec![self.start.state.clone()];
        for step in &self.steps {
            let state = left.swap_remove(step.part);
            machine.play(&state, &step.origin, &mut |played| {
                left = played.successor.parts().to_vec();
                Ok(ControlFlow::Break(()))
            })?;
        }
        let part = |state: State| Part { instance: instance.clone(), state };
        Ok(left.into_iter().map(part).collect())
    }
}

/// By what they leave, since two statements may give one move.
impl PartialEq for Replay {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Replay {}

impl Hash for Replay {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
