//! From a game and a question to an answer: the catalogue, inputs, and the choice of engine.

mod catalogue;
mod family;
pub(crate) mod input;
mod moves;
pub(crate) mod oracle;
mod position;
mod rules;
pub(crate) mod solver;
pub(crate) mod table;

pub use catalogue::{Entry, catalogue};
pub use input::{Inputs, parse_integer};
pub(crate) use position::Method;
pub use position::{Move, Part, Position};
pub use rules::Rules;
pub use solver::{Engine, Question, Solution, Solver};
pub use table::{Row, Summary};
