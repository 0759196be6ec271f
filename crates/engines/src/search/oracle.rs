//! Search on the interpreter, which fits any rules and says what their faults are.

use super::Reference;
use crate::demand::Demand;
use crate::oracle::{Description, Entry, Job, Oracle, Outlook, Turn};
use crate::race::Step;
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::{Measure, Measured};
use caniwin_lang::State;

/// About what compiling costs. Where games are many, each gets this much on the interpreter first.
const FIRST_TRY: Work = MILLISECOND;
const FEW_GAMES: usize = 4;
/// A short game may be found near the start of a box that is too large for anything else.
const FIRST_TRY_NEARBY: Work = 20 * MILLISECOND;

struct Interpreter {
    reference: Reference,
    measure: Measure,
    /// It has a small allowance of its own, and declines once that is spent.
    is_first_try: bool,
}

impl Interpreter {
    fn entry(reference: Reference, measure: Measure) -> Result<Entry> {
        Ok(Entry::Entered(Box::new(Self { reference, measure, is_first_try: false })))
    }
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    Interpreter::entry(Reference::new(&job.instance, job.measure, &job.budget), job.measure)
}

pub fn enter_as_written(job: &Job, _: &mut Demand) -> Result<Entry> {
    Interpreter::entry(Reference::as_written(&job.instance, job.measure, &job.budget), job.measure)
}

/// It finds any win or loss that can be forced.
pub fn enter_breadth_first(job: &Job, demand: &mut Demand) -> Result<Entry> {
    enter(&Job { measure: Measure::Remoteness, ..job.clone() }, demand)
}

pub fn enter_briefly(job: &Job, demand: &mut Demand) -> Result<Entry> {
    let allowance = match job.measure {
        _ if demand.circumstances.games > FEW_GAMES => FIRST_TRY,
        measure if measure.is_breadth_first() => FIRST_TRY_NEARBY,
        _ => return Ok(Entry::Declined("so few games are worth compiling")),
    };
    let reference = Reference::new(&job.instance, job.measure, &job.budget.within(allowance));
    let interpreter = Interpreter { reference, measure: job.measure, is_first_try: true };
    Ok(Entry::Entered(Box::new(interpreter)))
}

impl Oracle for Interpreter {
    fn description(&self) -> Description {
        Reference::description(self.measure)
    }

    fn covers(&self, _: &State) -> bool {
        true
    }

    fn value(&mut self, state: &State, turn: &mut Turn) -> Result<Step<Measured>> {
        let watch = &mut |work, depth| turn.hear(work, Outlook::at_depth(depth));
        match self.reference.value(state, watch) {
            Err(error) if self.is_first_try && error.is_over_budget() => {
                Ok(Step::Declined("the game is too large for a first try"))
            }
            found => Ok(Step::of(found?).map(|code| Measured::new(self.measure, code))),
        }
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.reference.knows(state)
    }

    fn solved_at(&mut self, state: &State) -> Result<u64> {
        Ok(self.reference.solved_at(state))
    }
}
