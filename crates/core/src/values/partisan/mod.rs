//! The values of partisan games in normal play, as canonical forms.
//!
//! Nothing here recurses on a form, so forms may be as deep as the memory budget allows.

mod arithmetic;
mod atom;
mod cooling;
mod dyadic;
mod flaw;
mod forms;
pub mod graph;
mod infinitesimals;
mod order;
mod player;
mod print;
mod read;
mod simplify;
#[cfg(test)]
mod tests;
mod thermograph;
mod tokens;
mod weight;
mod written;

pub use atom::Atom;
pub use dyadic::Dyadic;
pub use flaw::Flaw;
pub use forms::loopy::{FoundSide, Sides, Stopper};
pub use forms::{Form, Forms, Options};
pub use player::{OutcomeClass, Pair, Player};
pub use read::Unread;
pub use thermograph::{Corner, Thermograph};
pub use weight::AtomicWeight;
pub use written::{is_written_with_cycles, written_options};
