//! The reference interpreter: plain, and the definition of what rules mean.

mod calls;
mod evaluate;
mod play;
mod start;

pub(crate) use play::{Machine, Narrowing, Played, Successor};
pub(crate) use start::Start;
