//! The cases of a space: listed from the smallest, drawn at random, shrunk, solved and written down.

mod draw;
mod nearby;
mod probes;
mod sampler;
mod shrink;
mod smallest;
mod solving;
mod write;

use std::hash::BuildHasher;

pub use draw::Characters;
pub use nearby::Lengthening;
pub use probes::probes;
pub use sampler::Sampler;
pub use smallest::Smallest;
pub use solving::{Asked, CaseSolver, Known, Reached, Truth};
pub use write::Header;

use crate::space::Case;

/// How many of the smallest cases to list for each that is wanted, as the rules and a contest's layout
/// may refuse most.
pub const CANDIDATES_PER_CASE: usize = 20;

/// Stands for a case in a set of those that have been met, since a case may be large.
fn fingerprint(case: &Case) -> u64 {
    foldhash::quality::FixedState::default().hash_one(case)
}
