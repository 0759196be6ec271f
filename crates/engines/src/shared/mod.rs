//! What several engines do alike.

pub mod induction;
