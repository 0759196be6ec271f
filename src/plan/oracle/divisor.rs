//! Rules that are the Divisor Game.

use super::Oracle;
use crate::engine::divisor;
use crate::game::{Measure, Result};
use crate::rules::{Instance, State};

struct Divisor {
    measure: Measure,
    misere: bool,
}

pub(super) fn recognise(instance: &Instance, measure: Measure) -> Option<Box<dyn Oracle>> {
    let program = &instance.program;
    (program.source == include_str!("../../../games/divisor.game"))
        .then(|| Box::new(Divisor { measure, misere: program.misere }) as _)
}

impl Oracle for Divisor {
    fn name(&self) -> String {
        "divisor".into()
    }

    fn reason(&self) -> String {
        "a move subtracts any divisor below the number, and that game has a closed form".into()
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        let n = state.fields[0].int();
        Ok(match self.measure {
            Measure::Grundy => divisor::grundy(n),
            _ => divisor::outcome(n, self.misere) as i64,
        })
    }
}
