//! The face that every specialised engine shows to the planner.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::heap::Survey;
use super::pool::Workspace;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_core::values::{Code, Measure};
use caniwin_lang::{Extent, Instance, Interval, Narrowing, Origin, State, Value};

/// What an engine is asked to take on: one game, in one measure.
#[derive(Clone)]
pub struct Job {
    pub instance: Arc<Instance>,
    pub measure: Measure,
    pub budget: Budget,
    pub checkpoint: Option<PathBuf>,
    /// Memory that the pool engine reuses from one game to the next.
    pub workspace: Arc<Mutex<Workspace>>,
}

/// Gives an engine for the job if the rules are of its family and it computes that measure.
pub type Recogniser = fn(&Job) -> Result<Option<Box<dyn Oracle>>>;

/// Hears of a search's work as it goes, and of the length of its line of play. It may pause the search.
pub(crate) type Watch<'a> = dyn FnMut(Work, usize) -> Result<ControlFlow<()>> + 'a;

/// A [`Watch`] that lets the search run.
pub fn unwatched(_: Work, _: usize) -> Result<ControlFlow<()>> {
    Ok(ControlFlow::Continue(()))
}

/// Which engine does the work, and why it was chosen.
#[derive(Clone)]
pub struct Description {
    pub name: String,
    pub reason: String,
}

impl Description {
    pub fn new(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { name: name.into(), reason: reason.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    /// It needs more work than it was allowed, and will go on from where it stopped.
    Unfinished,
    /// The general solver should answer.
    Declined,
}

/// What a move in one part must leave, to win the whole position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    AnyLoss,
    Grundy(Code),
    /// A Nim heap of 0 or 1, which decides the end of misère Nim.
    AtMostOne,
}

/// How many winning moves are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    One,
    All,
}

/// Takes the values of a table without their rows.
pub trait Tally {
    /// Counts `times` rows for each of `values`.
    fn add(&mut self, values: &[Code], measure: Measure, times: u128);

    /// Counts heaps whose Grundy value is their size modulo `modulus`, and that lose at `losing`.
    fn add_residues(&mut self, heaps: std::ops::Range<u128>, modulus: u128, losing: u128);
}

/// Gives the values of one job's positions, inside the region where its method is valid.
///
/// Every method that takes a position is only called on one that it covers and is ready for.
pub trait Oracle: Send {
    fn description(&self) -> Description;

    /// The region where it is valid. It must hold every position between two that it holds, as one
    /// integer field counts up.
    fn covers(&self, state: &State) -> bool;

    /// Does the work for `state`, and for those that differ only in a smaller integer. An engine
    /// that search could outrun stops after about `allowance`.
    fn prepare(&mut self, _state: &State, _allowance: Work) -> Result<Readiness> {
        Ok(Readiness::Ready)
    }

    /// The value where play starts at `state`, so that no `mover` ending applies to it.
    fn value(&mut self, state: &State) -> Result<Code>;

    /// Says that starts will follow whose fields lie in `starts`.
    fn expect(&mut self, _starts: &[Extent]) {}

    /// The values at `first` and at the states that follow as one field counts up.
    fn run(&mut self, first: &State, field: usize, values: &mut [Code]) -> Run {
        Run::one_by_one(first, field, values, |state| self.value(state))
    }

    /// Whether [`Self::count`] is quicker than going through the rows.
    fn can_count(&self) -> bool {
        false
    }

    /// Counts the values over a range of the only field.
    fn count(&mut self, range: Interval, measure: Measure, tally: &mut dyn Tally) -> Result<()> {
        for n in range.low..=range.high {
            tally.add(&[self.value(&State::heap(n))?], measure, 1);
        }
        Ok(())
    }

    /// False where finding this value would be a large job of its own.
    fn is_at_hand(&mut self, _state: &State) -> bool {
        true
    }

    /// For an engine that names moves itself: one that reaches `goal`, or with [`Goal::AnyLoss`] one of
    /// best play. It is the same move whatever was solved before, and on any number of threads.
    fn best_move(&mut self, _state: &State, _goal: Goal) -> Result<Option<Origin>> {
        Ok(None)
    }

    /// For an engine that names moves itself: all that reach `goal`, in written order.
    fn winning_moves(&mut self, _state: &State, _goal: Goal) -> Result<Option<Vec<Origin>>> {
        Ok(None)
    }

    /// When `state` was solved, for an engine that takes games with cycles. Moving to an earlier
    /// lost position always makes progress.
    fn solved_at(&mut self, _state: &State) -> Result<u64> {
        Ok(0)
    }

    /// Cuts the loops at `state` down to where the `wanted` moves to `goal` are.
    fn narrowing(
        &mut self,
        _state: &State,
        _goal: Goal,
        _wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        Ok(None)
    }

    /// The size of the Nim heap that has exactly the moves of `state`, if there is one.
    fn nim_heap(&self, _state: &State) -> Option<i64> {
        None
    }

    /// For a heap game: up to `heaps` values, and their period if they prove one.
    fn survey(&mut self, _heaps: u64) -> Option<Survey<'_>> {
        None
    }

    /// Writes the job's checkpoint, if it has one.
    fn save(&mut self) -> Result<()> {
        Ok(())
    }
}

/// How many values of a run were found, and the error that stopped it short.
pub struct Run {
    pub found: usize,
    pub result: Result<()>,
}

impl Run {
    pub fn whole(values: &[Code]) -> Self {
        Self { found: values.len(), result: Ok(()) }
    }

    pub fn one_by_one(
        first: &State,
        field: usize,
        values: &mut [Code],
        mut value_of: impl FnMut(&State) -> Result<Code>,
    ) -> Self {
        let mut state = first.clone();
        for (offset, value) in values.iter_mut().enumerate() {
            state.fields[field] = Value::Int(first.fields[field].int() + offset as i64);
            match value_of(&state) {
                Ok(found) => *value = found,
                Err(error) => return Self { found: offset, result: Err(error) },
            }
        }
        Self::whole(values)
    }

    /// The state of the last value.
    pub fn last(first: &State, field: usize, values: &[Code]) -> State {
        let mut last = first.clone();
        last.fields[field] = Value::Int(first.fields[field].int() + (values.len() as i64 - 1));
        last
    }
}
