//! How many moves a game lasts when the winner hurries and the loser delays.

use super::{Code, Valuation};

/// The code of a win in r moves is r + 1, of a loss in r moves -(r + 1), and of a draw 0. So a game
/// that is over has the code of its outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remoteness(pub Code);

impl Remoteness {
    pub const DRAW: Self = Self(0);
    const WIN_IN_ONE: Self = Self(2);

    /// `None` in a draw.
    pub fn moves(self) -> Option<u64> {
        self.0.unsigned_abs().checked_sub(1)
    }

    pub fn is_win(self) -> bool {
        self.0 > 0
    }

    /// For the player who moves to this position.
    pub fn one_move_earlier(self) -> Self {
        Self(-self.0 - self.0.signum())
    }

    /// Wins come before draws and losses, and then both fast wins and slow losses have low codes.
    pub fn better(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |value| (value.0.signum(), -value.0))
    }
}

pub(super) struct ByRemoteness;

impl Valuation for ByRemoteness {
    fn of_move(&self, _gain: i64, left: Code) -> Option<Code> {
        Some(Remoteness(left).one_move_earlier().0)
    }

    fn merge(&self, first: Code, second: Code) -> Option<Code> {
        Some(Remoteness(first).better(Remoteness(second)).0)
    }

    fn is_unbeatable(&self, worth: Code) -> bool {
        Remoteness(worth) == Remoteness::WIN_IN_ONE
    }
}
