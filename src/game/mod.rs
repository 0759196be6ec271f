//! The vocabulary that every other module shares: games, outcomes, budgets and errors.

mod budget;
pub(crate) mod cells;
mod error;
pub(crate) mod files;
pub(crate) mod memory;
pub(crate) mod numbers;
#[cfg(feature = "jit")]
pub(crate) mod sieve;
pub(crate) mod simd;

use std::fmt;
use std::hash::Hash;
use std::ops::ControlFlow;

pub(crate) use budget::Ticker;
pub use budget::{Budget, Cancel, Progress};
pub use error::{Error, ErrorKind, Result};
pub use simd::Simd;

/// The result of best play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The opponent can force a win.
    Loss = -1,
    /// Neither player can force a win.
    Draw = 0,
    /// The player to move can force a win.
    Win = 1,
}

impl Outcome {
    /// The same result as the other player sees it.
    pub fn opposite(self) -> Self {
        Self::from_sign(-(self as i64))
    }

    /// `"win"`, `"loss"` or `"draw"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }

    pub(crate) fn from_sign(value: i64) -> Self {
        match value {
            ..0 => Self::Loss,
            0 => Self::Draw,
            _ => Self::Win,
        }
    }

    pub(crate) fn win_if(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A two-player game of alternating moves, for [`Search`](crate::Search) to solve.
///
/// The implementing value holds the rules, and positions are plain data.
pub trait Game {
    /// Everything that can change during play.
    type Position: Clone + Eq + Hash;
    /// What a player chooses.
    type Move;

    /// Calls `visit` with each legal move and the position it leaves, until `visit` breaks.
    ///
    /// The order must be the same on every call.
    fn moves(
        &self,
        position: &Self::Position,
        visit: impl FnMut(Self::Move, Self::Position) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// The result for the player to move, if the game is over even though moves may remain.
    fn ending(&self, _position: &Self::Position) -> Option<Outcome> {
        None
    }

    /// The result for a player who has no move.
    fn without_a_move(&self) -> Outcome {
        Outcome::Loss
    }

    /// Bytes that a position owns on the heap, so that the memory budget can count them.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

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

/// Why a fast engine gave up, so that the next can take over.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The budget is spent, or the rules failed.
    Failed(Error),
    /// The game is not what this engine assumed.
    Unfit,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
