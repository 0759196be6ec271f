//! Rules that are the Divisor Game.

use super::Oracle;
use crate::engines::divisor;
use crate::language::State;
use crate::runtime::Result;
use crate::values::Measure;

pub(super) struct Divisor {
    pub measure: Measure,
    pub misere: bool,
    /// For numbers below 1, which some spellings of the rules allow.
    pub otherwise: Box<dyn Oracle>,
}

impl Oracle for Divisor {
    fn description(&self) -> (String, String) {
        (
            "divisor".into(),
            "a move subtracts any divisor below the number, and that game has a closed form".into(),
        )
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        Ok(match (state.fields[0].int(), self.measure) {
            (..1, _) => return self.otherwise.value(state),
            (n, Measure::Grundy) => divisor::grundy(n),
            (n, _) => divisor::outcome(n, self.misere) as i64,
        })
    }
}
