//! What is asked of each start.

use crate::Method;
use caniwin_core::values::Measure;
use caniwin_lang::Type;

/// What a table, a formula or a claim gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Whether the player to move wins, as 1 or 0.
    Wins,
    Grundy,
    /// The margin of the player to move, or a shared total.
    Score,
}

impl Quantity {
    pub fn grundy_if(grundy: bool) -> Self {
        if grundy { Self::Grundy } else { Self::Wins }
    }

    /// What a theorem must be about, to answer in place of the engines that `method` asks.
    pub fn standing_in_for(method: Method) -> Option<Self> {
        match method {
            Method::Whole(Measure::Outcome) => Some(Self::Wins),
            Method::ByParts(Measure::Grundy) => Some(Self::Grundy),
            Method::Whole(_) | Method::ByParts(_) | Method::Jointly { .. } => None,
        }
    }

    /// The measure that a theorem about it gives values in.
    pub fn measure(self) -> Measure {
        match self {
            Self::Wins => Measure::Outcome,
            Self::Grundy => Measure::Grundy,
            Self::Score => Measure::Score,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Wins => Type::Bool,
            Self::Grundy | Self::Score => Type::Int,
        }
    }

    /// What a formula over all positions says, in words.
    pub fn statement(self, formula: &str) -> String {
        match self {
            Self::Wins => format!("the player to move wins exactly when {formula}"),
            Self::Grundy => format!("the Grundy value is {formula}"),
            Self::Score => format!("the score is {formula}"),
        }
    }
}
