//! Games on sets, boards, texts and short lists where the last move wins, solved by their parts on bitboards.
//!
//! The rules are lifted to ground moves, and all that follows reads only
//! those, so it serves any spelling of any game. `docs/shortcuts.md` proves why parts and symmetries
//! are sound.

mod bitboards;
mod bits;
pub mod grounded;
mod model;
pub mod numbered;
pub mod oracle;
mod parts;
mod patterns;
mod reach;
mod reserve;
mod search;
mod symmetry;
mod termination;
