//! Retrograde analysis as an engine: by inverted moves where the rules allow, or else by listed ones.

use std::sync::Arc;

use crate::demand::Demand;
use crate::oracle::{Description, Entry, Job, Oracle, Outlook, Turn};
#[cfg(feature = "jit")]
use crate::packed::explored::Explored;
use crate::race::Step;
use crate::retrograde::{Inverted, Unsettled};
use caniwin_core::runtime::{ErrorKind, Result};
use caniwin_core::values::{Measure, Measured};
use caniwin_ir::Facts;
use caniwin_lang::State;

enum Analysis {
    Inverted(Box<Inverted>),
    #[cfg(feature = "jit")]
    Explored(Box<Explored>),
    /// One that stops is of no more use.
    Stopped,
}

struct Backwards {
    analysis: Analysis,
    facts: Arc<Facts>,
    description: Description,
}

pub fn enter(job: &Job, demand: &mut Demand) -> Result<Entry> {
    // Without compiled code, no search comes first to find the cycle.
    if !cfg!(feature = "jit") && job.measure == Measure::Outcome {
        demand.lessons.has_cycle |= !demand.facts().has_no_cycle();
    }
    if !demand.lessons.has_cycle {
        return Ok(Entry::Declined("it takes only outcomes, once search has met a cycle"));
    }
    let facts = demand.facts();
    let entry = |analysis, description| {
        Ok(Entry::Entered(Box::new(Backwards { analysis, facts: facts.clone(), description })))
    };
    if let Some(inverted) = Inverted::new(facts, &job.budget) {
        return entry(Analysis::Inverted(Box::new(inverted)), Inverted::description());
    }
    #[cfg(feature = "jit")]
    if facts.is_finite()
        && let Some(explored) = Explored::new(facts, &job.budget)?
    {
        return entry(Analysis::Explored(Box::new(explored)), Explored::description());
    }
    Ok(Entry::Declined("moves can be neither inverted nor all listed"))
}

impl Oracle for Backwards {
    fn description(&self) -> Description {
        self.description.clone()
    }

    fn covers(&self, state: &State) -> bool {
        !matches!(self.analysis, Analysis::Stopped) && self.facts.covers(state)
    }

    fn value(&mut self, state: &State, turn: &mut Turn) -> Result<Step<Measured>> {
        let watch = &mut |work, _| turn.hear(work, Outlook::Exhaustive);
        let settled = match &mut self.analysis {
            Analysis::Inverted(inverted) => inverted.value(state, watch),
            #[cfg(feature = "jit")]
            Analysis::Explored(explored) => explored.value(state, watch),
            Analysis::Stopped => unreachable!("it covers nothing"),
        };
        if settled.is_err() {
            self.analysis = Analysis::Stopped;
        }
        match settled {
            Ok(outcome) => Ok(Step::Done(Measured::Outcome(outcome))),
            Err(Unsettled::Paused) => Ok(Step::Paused),
            Err(Unsettled::Failed(error))
                if matches!(error.kind(), ErrorKind::Time | ErrorKind::Cancelled) =>
            {
                Err(error)
            }
            // It goes through more than the interpreter does, so only the clock ends the job.
            Err(_) => Ok(Step::Declined("it met a fault, or ran out of memory")),
        }
    }

    fn is_at_hand(&mut self, _state: &State) -> bool {
        match &self.analysis {
            Analysis::Inverted(inverted) => inverted.is_solved(),
            #[cfg(feature = "jit")]
            Analysis::Explored(explored) => explored.knows(_state),
            Analysis::Stopped => false,
        }
    }

    fn solved_at(&mut self, state: &State) -> Result<u64> {
        match &mut self.analysis {
            Analysis::Inverted(inverted) => inverted.solved_at(state),
            #[cfg(feature = "jit")]
            Analysis::Explored(explored) => Ok(explored.solved_at(state)),
            Analysis::Stopped => Ok(0),
        }
    }
}
