//! Any rules over a board, a set or a short list, as operations on machine words, and their search.
//!
//! The rules are evaluated once with the position left open, which `lift`s them to `logic`.
//! What can be proved of that is in `study`, it becomes `code` in which each word holds a
//! condition for all cells, and one `search` runs on that. Positions that fall apart are cut into `parts`
//! instead, and where each move only tests and writes a few cells, the logic gives `ground` moves.
//! `docs/shortcuts.md` has the proofs.

mod code;
pub mod ground;
mod layout;
mod lift;
mod logic;
mod parts;
mod search;
mod study;

pub use lift::{Circuit, Stop};
pub use parts::{Cutter, Part, Uncuttable};
pub use search::Solver;
