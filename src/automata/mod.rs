//! Sets of tuples of natural numbers, as automata that read all their digits together.
//!
//! Such sets are closed under `and`, `or`, `not` and `exists`, and include linear comparisons. So
//! every statement that is made of those can be decided.

mod arithmetic;
mod automaton;
mod boxes;
mod digits;
mod linear;
mod logic;
mod numeration;
#[cfg(test)]
mod tests;

pub(crate) use automaton::{Automaton, Var};
pub(crate) use boxes::{Side, Total};
pub(crate) use digits::{Bitwise, Classes, Counter};
pub(crate) use linear::Linear;
pub(crate) use logic::{Built, Logic};
pub(crate) use numeration::{Alphabet, Numeration, Padded};
