//! One module for each way of solving. None knows of another, of text or of a terminal.

pub(crate) mod divisor;
pub(crate) mod heap;
#[cfg(feature = "jit")]
pub(crate) mod packed;
pub(crate) mod pool;
pub(crate) mod search;
pub(crate) mod sweep;
