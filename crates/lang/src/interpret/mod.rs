//! The reference interpreter: plain, and the definition of what rules mean.

mod assign;
mod calls;
mod evaluate;
mod narrowing;
mod play;
mod running_sums;
mod start;

pub use narrowing::Narrowing;
pub use play::{BYTES_PER_MOVE, Machine, Origin, Played, Successor};
pub use start::Start;
