//! The final total of the player to move, less the opponent's.

use super::{Code, Outcome, Valuation};

pub(super) struct ByScore;

impl Valuation for ByScore {
    fn of_ending(&self, _result: Outcome) -> Option<Code> {
        None
    }

    fn of_move(&self, gain: i64, left: Code) -> Option<Code> {
        gain.checked_sub(left)
    }
}
