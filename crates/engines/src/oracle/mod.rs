//! The face that every engine shows to the portfolio.

pub mod theorem;

use std::any::Any;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use theorem::Theorems;

use crate::demand::Demand;
use crate::race::Step;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Error, Result, Work};
use caniwin_core::values::{Code, Measure, Measured, Outcome};
use caniwin_ir::SHORTEST_SUSPECT_LINE;
use caniwin_lang::{BYTES_PER_MOVE, Extent, Instance, Interval, Narrowing, Origin, State};

/// What an engine is asked to take on: one game, in one measure.
#[derive(Clone)]
pub struct Job {
    pub instance: Arc<Instance>,
    pub measure: Measure,
    pub budget: Budget,
    pub checkpoint: Option<PathBuf>,
    pub scratch: Scratch,
    pub theorems: Theorems,
}

/// Memory that an engine reuses from one game to the next.
#[derive(Clone, Default)]
pub struct Scratch(Arc<Mutex<Option<Box<dyn Any + Send>>>>);

impl Scratch {
    pub(crate) fn lend<T: Any + Default + Send, R>(&self, job: impl FnOnce(&mut T) -> R) -> R {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|kept| !kept.is::<T>());
        let kept = kept.get_or_insert_with(|| Box::new(T::default()));
        job(kept.downcast_mut().expect("any other type was dropped"))
    }
}

/// Asks an engine to take on a job.
pub type Enter = fn(&Job, &mut Demand) -> Result<Entry>;

pub enum Entry {
    Entered(Box<dyn Oracle>),
    Declined(&'static str),
}

impl Entry {
    pub fn of(oracle: Option<impl Oracle + 'static>, why_not: &'static str) -> Self {
        oracle.map_or(Self::Declined(why_not), |oracle| Self::Entered(Box::new(oracle)))
    }
}

/// How an engine's work is going, which decides what its rivals get.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// It is not ready for the position yet.
    Preparing,
    ShortLines,
    LongLines,
    /// It goes through all that play can reach.
    Exhaustive,
}

impl Outlook {
    pub(crate) fn at_depth(depth: usize) -> Self {
        if depth < SHORTEST_SUSPECT_LINE { Self::ShortLines } else { Self::LongLines }
    }
}

/// Hears of an engine's work, and breaks if a rival has the answer.
pub type Listener<'a> = dyn FnMut(Work, Outlook, &Demand) -> Result<ControlFlow<()>> + 'a;

/// An engine's hold on the portfolio while it works.
pub struct Turn<'a> {
    pub demand: &'a mut Demand,
    pub listener: Option<&'a mut Listener<'a>>,
}

impl Turn<'_> {
    /// Lets rivals take their turns inside a search, which thus needn't unwind for them.
    pub(crate) fn hear(&mut self, work: Work, outlook: Outlook) -> Result<ControlFlow<()>> {
        let Some(listener) = &mut self.listener else { return Ok(ControlFlow::Continue(())) };
        listener(work, outlook, self.demand)
    }
}

/// Hears of a search's work as it goes, and of the length of its line of play. It may pause the search.
pub(crate) type Watch<'a> = dyn FnMut(Work, usize) -> Result<ControlFlow<()>> + 'a;

/// A [`Watch`] that lets the search run.
pub(crate) fn unwatched(_: Work, _: usize) -> Result<ControlFlow<()>> {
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

/// What is known of the sequence of a heap game.
pub struct Survey<'a> {
    /// The field's value for the empty heap, from which `values` and the period count.
    pub base: i64,
    /// Empty where a closed form needs none.
    pub values: &'a [u16],
    pub period: Option<ProvedPeriod>,
    /// False for Grundy's game, to which no theorem on periods applies.
    pub can_repeat: bool,
    /// The spent budget that cut the values short.
    pub interruption: Option<Error>,
}

/// From `preperiod` on, G(n + period) = G(n) + saltus.
#[derive(Clone, Copy)]
pub struct ProvedPeriod {
    pub preperiod: u64,
    pub period: u64,
    pub saltus: i64,
    pub argument: &'static str,
}

/// What a move in one part must leave, to win the whole position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    AnyLoss,
    Grundy(Code),
    /// A Nim heap of 0 or 1, which decides the end of misère Nim.
    AtMostOne,
}

impl Goal {
    /// In normal play, the Grundy value that must be left.
    pub fn grundy(self) -> Option<Code> {
        match self {
            Self::AnyLoss => Some(0),
            Self::Grundy(value) => Some(value),
            Self::AtMostOne => None,
        }
    }
}

/// The Grundy value, or else the outcome that it stands for.
pub(crate) fn of_grundy(grundy: Code, measure: Measure) -> Step<Measured> {
    Step::Done(match measure {
        Measure::Grundy => Measured::Grundy(grundy),
        _ => Measured::Outcome(Outcome::win_if(grundy != 0)),
    })
}

/// How many winning moves are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    One,
    All,
}

/// Refuses early a list that is too long to show.
pub fn cover_winning_moves(lease: &mut Lease, count: impl TryInto<u64>) -> Result<()> {
    let count = count.try_into().unwrap_or(u64::MAX);
    let bytes = count.saturating_mul(BYTES_PER_MOVE);
    lease.cover(bytes, || format!("a list of {count} or more winning moves"))
}

/// Takes the values of a table without their rows.
pub trait Tally {
    /// Counts `times` rows for each of `values`.
    fn add(&mut self, values: &[Code], measure: Measure, times: u128);

    /// Counts heaps whose Grundy value is their size modulo `modulus`, and that lose at `losing`.
    fn add_residues(&mut self, heaps: std::ops::Range<u128>, modulus: u128, losing: u128);
}

/// `first` and the states that follow as one field counts up, with room for their values.
pub struct Run<'a> {
    pub first: &'a State,
    pub field: usize,
    pub values: &'a mut [Code],
}

impl Run<'_> {
    /// For a game whose value follows from that field alone.
    #[inline]
    pub(crate) fn fill(self, value_at: impl Fn(i64) -> Code) -> Step<()> {
        let low = self.first.fields[self.field].int();
        for (offset, value) in self.values.iter_mut().enumerate() {
            *value = value_at(low + offset as i64);
        }
        Step::Done(())
    }
}

pub trait Counter {
    /// Counts the values over a range of the only field.
    fn count(&self, range: Interval, tally: &mut dyn Tally) -> Result<()>;
}

/// Gives the values of one job's positions, inside the region where its method is valid.
///
/// A method that takes a position is only called on one that it covers. For all but `solved_at` and
/// `nim_heap`, it has also been prepared for it.
pub trait Oracle: Send {
    fn description(&self) -> Description;

    /// The region where it is valid. It must hold every position between two that it holds, as one
    /// integer field counts up.
    fn covers(&self, state: &State) -> bool;

    /// Does the work for `state`, and for those that differ only in a smaller integer. An engine
    /// that search could outrun pauses after about `allowance`. To decline is only for this position.
    fn prepare(&mut self, _state: &State, _allowance: Work) -> Result<Step<()>> {
        Ok(Step::Done(()))
    }

    /// The value where play starts at `state`, and is not over. An engine that declines is dropped.
    fn value(&mut self, state: &State, turn: &mut Turn) -> Result<Step<Measured>>;

    /// Says that starts will follow whose fields lie in `starts`.
    fn expect(&mut self, _starts: &[Extent]) {}

    /// Fills in a run, in the job's measure. To pause leaves its states to be asked one by one.
    fn run(&mut self, _run: Run, _turn: &mut Turn) -> Result<Step<()>> {
        Ok(Step::Paused)
    }

    /// For an engine that counts values quicker than by going through the rows.
    fn counter(&self) -> Option<&dyn Counter> {
        None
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

    /// Where to look first for a winning move, if it has solved `state` without going through its moves in order.
    fn hint(&mut self, _state: &State) -> Option<Narrowing> {
        None
    }

    /// False where following a line of play from the last start would be a large job of its own.
    fn can_retrace(&self) -> bool {
        true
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
