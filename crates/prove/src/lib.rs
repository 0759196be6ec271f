//! Formulas, and what gives them a standing: proofs, and checks against the truth.

pub mod check;
pub mod count;
pub mod formula;
pub mod pattern;
pub mod proof;
mod refusal;
