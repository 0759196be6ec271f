//! Who wins.

use std::fmt;

use super::{Code, Valuation};

/// The result of best play, for the player to move.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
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
}

#[doc(hidden)]
impl Outcome {
    pub fn from_sign(value: i64) -> Self {
        match value {
            ..0 => Self::Loss,
            0 => Self::Draw,
            _ => Self::Win,
        }
    }

    pub fn win_if(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The code is 1 for a win, 0 for a draw and -1 for a loss.
pub(super) struct ByOutcome;

impl Valuation for ByOutcome {
    fn of_move(&self, _gain: i64, left: Code) -> Option<Code> {
        Some(-left)
    }

    fn is_unbeatable(&self, worth: Code) -> bool {
        worth == Outcome::Win as Code
    }
}
