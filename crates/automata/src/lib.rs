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

pub use automaton::{Automaton, Var};
pub use boxes::{Side, Total};
pub use digits::{Bitwise, Classes, Counter};
pub use linear::Linear;
pub use logic::{Built, Logic};
pub use numeration::{Alphabet, Numeration, Padded};
