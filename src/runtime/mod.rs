//! The vocabulary that every other module shares: games, outcomes, budgets and errors.

mod budget;
pub(crate) mod cells;
mod error;
pub(crate) mod memory;
pub(crate) mod numbers;
#[cfg(feature = "jit")]
pub(crate) mod sieve;
pub(crate) mod simd;
pub(crate) mod system;

pub(crate) use budget::Ticker;
pub use budget::{Budget, Cancel, Progress};
pub use error::{Error, ErrorKind, Result};
pub use simd::Simd;

/// Why a fast engine gave up, so that the next can take over.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The budget is spent, or the rules failed.
    Failed(Error),
    /// The game is not what this engine assumed.
    Unfit,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
