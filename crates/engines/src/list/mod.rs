//! Rules over a list, turned into simpler rules that the planner solves with its other engines.
//!
//! [`HeapGame`] is for moves that each touch one item, and [`SortedGame`] for rules that ignore the
//! order of the items. `docs/shortcuts.md` says why both are sound.

mod blind;
mod effects;
mod exhaustion;
mod faults;
mod heaps;
mod inline;
mod picks;
mod pieces;
mod sorted;
mod symmetry;
mod written_order;

pub use heaps::HeapGame;
pub use sorted::{SafeRegion, SortedGame};
pub use written_order::sort_as_written;
