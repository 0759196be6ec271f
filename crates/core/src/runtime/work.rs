//! Work is counted, not timed, so that a busy machine makes the same choices as a quiet one.

pub use super::meter::Work;
use super::{Budget, Result};

/// What a current processor does in about this long.
pub const MICROSECOND: Work = 1_000;
pub const MILLISECOND: Work = 1_000 * MICROSECOND;
pub const SECOND: Work = 1_000 * MILLISECOND;

/// Gathers the work of cheap steps, so that the budget hears of them only now and then.
#[derive(Clone, Default)]
pub struct Ticker {
    unreported: Work,
}

impl Ticker {
    const BATCH: Work = 64 * MICROSECOND;

    /// Adds `work`, and gives all that has gathered once that is worth reporting.
    #[inline]
    pub fn due(&mut self, work: Work) -> Option<Work> {
        self.unreported += work;
        (self.unreported >= Self::BATCH).then(|| std::mem::take(&mut self.unreported))
    }

    #[inline]
    pub fn tick(&mut self, work: Work, budget: &Budget) -> Result<()> {
        self.due(work).map_or(Ok(()), |work| budget.spend(work))
    }
}

/// Ever larger jobs on one allowance, of which one that can't be finished is better not begun.
pub struct Series {
    allowance: Work,
    spent: Work,
    /// The work of the last two jobs.
    before: Work,
    last: Work,
}

impl Series {
    /// Below this, fixed costs hide how the work grows.
    const TELLING: Work = 10 * MILLISECOND;
    const MOST_GROWTH: Work = 64;

    pub fn new(allowance: Work) -> Self {
        Self { allowance, spent: 0, before: 0, last: 0 }
    }

    /// To be asked before each job. `budget` has counted those so far, and nothing else.
    pub fn is_next_in_reach(&mut self, budget: &Budget) -> bool {
        let spent = budget.effort();
        (self.before, self.last, self.spent) = (self.last, spent - self.spent, spent);
        let growth = self.last.checked_div(self.before).unwrap_or(1).min(Self::MOST_GROWTH);
        self.last < Self::TELLING || self.last * growth <= self.allowance.saturating_sub(spent)
    }
}

/// The size of the next piece of a long job: large enough to be efficient, small enough to stay
/// responsive. It never changes an answer.
pub struct Pace {
    size: u64,
    largest: u64,
    began: Work,
}

impl Pace {
    const PIECE: Work = 20 * MILLISECOND;

    pub fn new(first: u64, largest: u64) -> Self {
        Self { size: first, largest, began: 0 }
    }

    /// Starts a piece, and gives its size.
    pub fn begin(&mut self, budget: &Budget) -> u64 {
        self.began = budget.effort();
        self.size
    }

    /// Ends a piece that turned out to be of `size`.
    pub fn end(&mut self, size: u64, budget: &Budget) {
        let was_quick = budget.effort().saturating_sub(self.began) < Self::PIECE;
        self.size = match was_quick {
            true => (2 * size).clamp(self.size, self.largest),
            false => size.div_ceil(2).max(1),
        };
    }
}
