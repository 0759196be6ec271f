//! One folder for each way of solving, with its recogniser, its valid region and its algorithm.

pub mod backwards;
pub mod board;
pub mod branches;
pub mod capped;
pub mod demand;
pub mod divisor;
pub mod heap;
pub mod list;
pub mod oracle;
#[cfg(feature = "jit")]
pub mod packed;
pub mod pool;
pub mod quotient;
pub mod race;
mod retrograde;
pub mod search;
mod shared;
pub mod sums;
pub mod sweep;
pub mod words;

pub use shared::layouts::MOST_LAYOUTS;
