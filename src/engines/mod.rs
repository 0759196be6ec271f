//! One folder for each way of solving, with its recogniser, its valid region and its algorithm.

pub(crate) mod board;
pub(crate) mod divisor;
pub(crate) mod heap;
pub(crate) mod list;
pub(crate) mod oracle;
#[cfg(feature = "jit")]
pub(crate) mod packed;
pub(crate) mod pool;
pub(crate) mod retrograde;
pub(crate) mod search;
pub(crate) mod sums;
pub(crate) mod sweep;
