//! What is built on solutions.

mod beyond;
mod check;
mod domain;
mod explain;
mod formula;
mod pattern;
mod period;
#[cfg(feature = "plot")]
mod plot;
mod process;
mod proof;

pub use check::{Candidate, Counterexample, Report, SelfPlay, Strategy};
pub use domain::Coverage;
pub use explain::{Explanation, Verdict};
pub use formula::Language;
pub use pattern::Pattern;
pub use period::{Period, Periodicity};
#[cfg(feature = "plot")]
pub use plot::{Canvas, Picture};
pub use proof::Evidence;

/// How far a statement about all inputs is known to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// For every input, by an argument or by trying them all.
    Proved,
    /// Only on a stated range.
    Checked,
    /// It fails for some input.
    Refuted,
    /// Nothing was found.
    None,
}

impl Standing {
    /// `"proved"`, `"checked"`, `"refuted"` or `"none"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Checked => "checked",
            Self::Refuted => "refuted",
            Self::None => "none",
        }
    }
}
