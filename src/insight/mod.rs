//! What is built on solutions.

mod explain;

pub use explain::{Explanation, Verdict};
