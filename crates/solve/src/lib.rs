//! Positions, sums and tables, and the planner that chooses an engine for each.

mod advice;
mod best;
pub mod cases;
mod evaluate;
pub mod explain;
pub mod inputs;
mod json;
mod method;
mod misere;
mod moves;
mod normal;
mod part;
mod partisan;
mod planner;
mod portfolio;
mod position;
pub(crate) mod replay;
mod solution;
pub mod space;
pub mod table;
pub(crate) mod totals;
mod translators;
mod typed_move;

pub use explain::{Explanation, Verdict};
pub use inputs::{Given, Inputs};
pub use json::Bindings;
pub use method::Method;
pub use normal::NormalSpace;
pub use part::Part;
pub use partisan::PartisanValue;
pub use planner::{Patience, Planner};
pub use portfolio::Engine;
pub use position::{Move, Position};
pub use solution::{Question, Solution};
pub use space::Coverage;
pub use table::{Row, Summary};
