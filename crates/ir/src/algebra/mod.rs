//! Reasons about expressions over unbounded integers: what follows from what, and one spelling for each.
//!
//! A simplified expression has the value of the original wherever that has one. That it doesn't
//! overflow or fail there is for the caller to show.

mod allowance;
mod arithmetic;
mod collections;
mod comparisons;
mod inequalities;
mod known;
mod simplify;
pub mod spell;

pub use allowance::Allowance;
pub use collections::listed_members;
pub use known::{Known, Ranges, within_range};
pub use simplify::is_cheap;
