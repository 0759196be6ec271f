//! What every job runs on, and the values that it finds. Nothing here knows of rules.

pub mod runtime;
pub mod values;
