//! Outcomes of games with cycles, worked backwards from where play is over.
//!
//! A position wins once one move leads to a loss, and loses once all its moves lead to wins. What is
//! never decided is a draw.

mod inverted;
mod translations;

pub use inverted::Inverted;

use crate::oracle::Watch;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Error, Result, Ticker, Work};
use caniwin_core::values::Outcome;

/// The number of a position.
pub(crate) type Id = u32;

pub(crate) const MOST_POSITIONS: u64 = 1 << 31;
/// When a position is solved that is never decided, or never looked at.
pub(crate) const NEVER: u32 = u32::MAX;
/// Its count, its outcome, and its place in the order both ways, in vectors that may be half empty.
pub(crate) const BYTES_PER_POSITION: u64 = 26;

/// Why an analysis ends with nothing decided. It is then of no more use.
pub enum Unsettled {
    Failed(Error),
    /// The game is not what compiled code assumed.
    #[cfg(feature = "jit")]
    Unfit,
    /// By its watch.
    Paused,
}

impl From<Error> for Unsettled {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Hears of work, and now and then tells the budget and `watch` of it.
pub(crate) fn reporter(
    budget: &Budget,
    watch: &mut Watch,
) -> impl FnMut(Work) -> Result<(), Unsettled> {
    let mut ticker = Ticker::default();
    move |work| {
        let Some(work) = ticker.due(work) else { return Ok(()) };
        budget.spend(work)?;
        if watch(work, 0)?.is_break() { Err(Unsettled::Paused) } else { Ok(()) }
    }
}

pub(crate) struct Retrograde {
    /// How many moves are not known to lose. It is 0 where that no longer matters.
    hopes: Vec<u32>,
    outcomes: Vec<Outcome>,
    /// The wins and losses in the order that they were found, and each position's place in that.
    decided: Vec<Id>,
    places: Vec<u32>,
    /// How many of them their parents have heard of.
    passed_on: usize,
    lease: Lease,
}

impl Retrograde {
    pub fn new(budget: &Budget) -> Self {
        let (hopes, outcomes, decided, places) = Default::default();
        Self { hopes, outcomes, decided, places, passed_on: 0, lease: budget.lease() }
    }

    pub fn len(&self) -> usize {
        self.hopes.len()
    }

    /// Adds the next position, which has so many moves that may not lose.
    pub fn add_open(&mut self, hopes: u32) -> Result<()> {
        let count = self.len() as u64;
        let bytes = (count * BYTES_PER_POSITION).next_multiple_of(1 << 14);
        self.lease.cover(bytes, || format!("the search, unfinished after {count} positions,"))?;
        self.hopes.push(hopes);
        self.outcomes.push(Outcome::Draw);
        self.places.push(NEVER);
        Ok(())
    }

    /// Adds the next position, whose outcome is known.
    pub fn add_known(&mut self, outcome: Outcome) -> Result<()> {
        self.add_open(0)?;
        if outcome != Outcome::Draw {
            self.decide(self.len() as Id - 1, outcome);
        }
        Ok(())
    }

    fn decide(&mut self, position: Id, outcome: Outcome) {
        let index = position as usize;
        (self.hopes[index], self.outcomes[index]) = (0, outcome);
        self.places[index] = self.decided.len() as u32;
        self.decided.push(position);
    }

    /// Decides all that can be decided. `parents` lists where the moves to a position come from, once
    /// for each move, and `report` hears of the work.
    #[inline(always)]
    pub fn settle(
        &mut self,
        mut parents: impl FnMut(Id, &mut Vec<Id>),
        mut report: impl FnMut(Work) -> Result<(), Unsettled>,
    ) -> Result<(), Unsettled> {
        let mut listed = Vec::new();
        while let Some(&child) = self.decided.get(self.passed_on) {
            listed.clear();
            parents(child, &mut listed);
            let is_lost = self.outcomes[child as usize] == Outcome::Loss;
            for &parent in &listed {
                let hopes = &mut self.hopes[parent as usize];
                if is_lost && *hopes > 0 || *hopes == 1 {
                    self.decide(parent, Outcome::win_if(is_lost));
                } else {
                    *hopes = hopes.saturating_sub(1);
                }
            }
            self.passed_on += 1;
            report(10 + listed.len() as Work)?;
        }
        Ok(())
    }

    /// Once it is settled.
    pub fn outcome(&self, position: Id) -> Outcome {
        self.outcomes[position as usize]
    }

    /// Moving to an earlier lost position always makes progress.
    pub fn solved_at(&self, position: Id) -> u64 {
        self.places[position as usize].into()
    }
}
