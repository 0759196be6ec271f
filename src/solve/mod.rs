//! Positions, sums and tables, and the planner that chooses an engine for each.
//!
//! `Solver::solve`, `best_move` and `explain` are in `pattern/beyond.rs`, as they may use a proved formula.

mod advice;
mod best;
pub(crate) mod cases;
pub(crate) mod domain;
mod evaluate;
pub(crate) mod explain;
pub(crate) mod inputs;
mod method;
mod moves;
mod partisan;
mod planner;
mod position;
pub(crate) mod replay;
mod solver;
pub(crate) mod table;
pub(crate) mod totals;
mod typed_move;

pub use domain::Coverage;
pub use explain::{Explanation, Verdict};
pub(crate) use inputs::Given;
pub use inputs::Inputs;
pub(crate) use method::Method;
pub use partisan::PartisanValue;
pub use position::{Move, Part, Position};
pub(crate) use solver::Patience;
pub use solver::{Engine, Question, Solution, Solver};
pub use table::{Row, Summary};
