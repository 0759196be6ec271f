//! What users type: the names of games, and the words of their inputs.

mod catalogue;
mod family;
mod rules;
mod words;

pub use catalogue::{Entry, catalogue};
pub use rules::Rules;
