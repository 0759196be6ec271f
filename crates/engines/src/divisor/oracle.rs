//! The closed forms, for rules that are the Divisor Game.

use super::recognise::is_divisor_game;
use crate::oracle::{Description, Job, Oracle, Tally};
use caniwin_core::runtime::Result;
use caniwin_core::values::{Code, Measure};
use caniwin_ir::linear::Constants;
use caniwin_lang::{Interval, State};

struct Divisor {
    measure: Measure,
    misere: bool,
}

pub fn recognise(job: &Job) -> Result<Option<Box<dyn Oracle>>> {
    let Job { instance, measure, budget, .. } = job;
    let fits = matches!(measure, Measure::Outcome | Measure::Grundy)
        && is_divisor_game(instance, &Constants::new(instance, budget));
    Ok(fits.then(|| Box::new(Divisor { measure: *measure, misere: instance.program.misere }) as _))
}

impl Oracle for Divisor {
    fn description(&self) -> Description {
        let reason =
            "a move subtracts any divisor below the number, and that game has a closed form";
        Description::new("divisor", reason)
    }

    /// Some spellings of the rules allow numbers below 1.
    fn covers(&self, state: &State) -> bool {
        state.fields[0].int() >= 1
    }

    fn can_count(&self) -> bool {
        true
    }

    /// From 4 on, the value depends only on how many factors 2 there are.
    fn count(&mut self, range: Interval, measure: Measure, tally: &mut dyn Tally) -> Result<()> {
        for n in range.low..=range.high.min(3) {
            tally.add(&[self.value(&State::heap(n))?], measure, 1);
        }
        let (before, last) = (range.low.max(4) - 1, range.high.max(3));
        for twos in 0..i64::BITS - 1 {
            let up_to = |end: i64| (end >> twos) - (end >> twos >> 1);
            let example = if twos < 2 { 5 << twos } else { 1 << twos };
            tally.add(
                &[self.value(&State::heap(example))?],
                measure,
                (up_to(last) - up_to(before)) as u128,
            );
        }
        Ok(())
    }

    fn value(&mut self, state: &State) -> Result<Code> {
        let n = state.fields[0].int();
        Ok(match self.measure {
            Measure::Grundy => super::grundy(n),
            _ => super::outcome(n, self.misere) as Code,
        })
    }
}
