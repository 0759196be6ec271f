//! Positions, sums and tables, and the planner that chooses an engine for each.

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
mod plan;
mod planner;
mod position;
pub(crate) mod replay;
pub(crate) mod table;
pub(crate) mod totals;
mod typed_move;

pub use domain::Coverage;
pub use explain::{Explanation, Verdict};
pub(crate) use inputs::{Given, Inputs};
pub(crate) use method::Method;
pub use partisan::PartisanValue;
pub use planner::{Engine, Question, Solution};
pub(crate) use planner::{Patience, Planner};
pub use position::{Move, Part, Position};
pub use table::{Row, Summary};
