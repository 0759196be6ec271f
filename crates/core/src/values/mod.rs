//! The kinds of value that a position has. Each says how options combine and how parts add.

mod grundy;
mod measured;
mod outcome;
pub mod partisan;
mod remoteness;
mod score;
mod smith;

pub use measured::Measured;
pub use outcome::Outcome;
pub use partisan::OutcomeClass;
pub use remoteness::Remoteness;
pub use smith::{Infinity, Smith};

/// A value as engines store it. Its [`Measure`] says what it means.
pub type Code = i64;

/// A kind of value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Outcome,
    Grundy,
    Score,
    Remoteness,
}

impl Measure {
    #[inline]
    pub fn valuation(self) -> &'static dyn Valuation {
        match self {
            Self::Outcome => &outcome::ByOutcome,
            Self::Grundy => &grundy::ByGrundyValue,
            Self::Score => &score::ByScore,
            Self::Remoteness => &remoteness::ByRemoteness,
        }
    }

    /// Who wins a position of this value.
    #[inline]
    pub fn outcome(self, value: Code) -> Outcome {
        self.valuation().outcome(value)
    }

    /// Whether the value depends only on positions near the start, so that search should go wide first.
    #[inline]
    pub fn is_breadth_first(self) -> bool {
        self == Self::Remoteness
    }
}

/// How the value of a position follows from those of its options. That is all that search needs.
///
/// The defaults suit a value whose sign is the outcome, and of which the mover picks the best.
pub trait Valuation: Sync {
    fn outcome(&self, value: Code) -> Outcome {
        Outcome::from_sign(value)
    }

    /// The value where an ending gives the player to move `result`, if such rules have this value.
    fn of_ending(&self, result: Outcome) -> Option<Code> {
        Some(result as Code)
    }

    /// What a move is worth to the mover, if it scores `gain` and leaves the opponent `left`.
    /// `None` if that overflows.
    fn of_move(&self, gain: i64, left: Code) -> Option<Code>;

    /// The same for a move after which the mover moves again, and has `left`.
    fn of_move_again(&self, gain: i64, left: Code) -> Option<Code> {
        self.of_move(gain, left.checked_neg()?)
    }

    /// The worth that stands for both of two moves, if one does.
    fn merge(&self, first: Code, second: Code) -> Option<Code> {
        Some(first.max(second))
    }

    /// The value of a position, from the worths that [`Self::merge`] has left. `None` where there
    /// is no move and the rules decide.
    fn combine(&self, worths: &[Code]) -> Option<Code> {
        worths.first().copied()
    }

    /// Whether a move of this worth makes it needless to try the others.
    fn is_unbeatable(&self, _worth: Code) -> bool {
        false
    }

    /// The value of a sum of two parts, if their values decide it.
    fn add(&self, _first: Code, _second: Code) -> Option<Code> {
        None
    }
}
