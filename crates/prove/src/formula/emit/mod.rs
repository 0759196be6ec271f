//! Formulas and automata as code in C++, Python and Rust.

mod automaton;
mod contest;
mod expressions;
mod folds;
mod language;
mod names;
#[cfg(test)]
mod tests;

pub(crate) use automaton::emit_automaton;
pub(crate) use contest::{Printing, emit_main};
pub use language::Language;
pub(crate) use language::{Helpers, function_name};
