//! The values of partisan games in normal play, as canonical forms.
//!
//! Nothing here recurses on a form, so forms may be as deep as the memory budget allows.

mod arithmetic;
mod atom;
mod dyadic;
mod forms;
mod order;
mod player;
mod print;
mod read;
mod simplify;
#[cfg(test)]
mod tests;
mod thermograph;
mod tokens;

pub(crate) use atom::Atom;
pub(crate) use dyadic::Dyadic;
pub(crate) use forms::{Form, Forms};
pub use player::OutcomeClass;
pub(crate) use player::{Pair, Player};
pub(crate) use read::{Unread, written_options};
pub(crate) use simplify::Options;
pub(crate) use thermograph::{Corner, Thermograph};
