//! The kinds of value that a position has.

mod outcome;

pub use outcome::Outcome;

/// Which number an engine computes for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    /// 1, 0 or -1, as in [`Outcome`].
    Outcome,
    Grundy,
    /// The final margin of the player to move.
    Score,
}

impl Measure {
    pub(crate) fn outcome(self, value: i64) -> Outcome {
        match self {
            Self::Grundy => Outcome::win_if(value != 0),
            Self::Outcome | Self::Score => Outcome::from_sign(value),
        }
    }
}
