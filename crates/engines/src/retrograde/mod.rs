//! Outcomes of games with cycles, worked backwards from where play is over.

mod inverted;
mod translations;

pub use inverted::Inverted;

use crate::oracle::Watch;
use caniwin_core::runtime::{Budget, Error, Result, Ticker, Work};

pub(crate) const MOST_POSITIONS: u64 = 1 << 31;
/// Of passing a position on, beside one for each move to it.
pub(crate) const WORK_TO_PASS_ON: Work = 10;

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
