//! The size of the Nim heap that an impartial position equals in normal play.

use super::{Code, Outcome, Valuation};
use crate::runtime::numbers;

pub(super) struct ByGrundyValue;

impl Valuation for ByGrundyValue {
    fn outcome(&self, value: Code) -> Outcome {
        Outcome::win_if(value != 0)
    }

    fn of_ending(&self, _result: Outcome) -> Option<Code> {
        None
    }

    fn of_move(&self, _gain: i64, left: Code) -> Option<Code> {
        Some(left)
    }

    fn merge(&self, first: Code, second: Code) -> Option<Code> {
        (first == second).then_some(first)
    }

    fn combine(&self, worths: &[Code]) -> Option<Code> {
        Some(numbers::mex(worths))
    }

    fn add(&self, first: Code, second: Code) -> Option<Code> {
        Some(first ^ second)
    }
}
