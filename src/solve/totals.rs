//! Each player's own total in a scoring game, along one line of best play.

use super::{Position, Solver};
use crate::language::{Machine, Output};
use crate::runtime::{Error, ErrorKind, Result};
use crate::values::Measure;

/// The line is followed in the interpreter, and must not cost far more than the answer did.
const MOST_MOVES_VALUED: u64 = 1 << 18;

/// How much the line of play may cost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    Modest,
    Any,
}

impl Solver {
    /// [`Self::totals`], for an answer that didn't ask for them unless its rules say `output total`.
    pub(crate) fn affordable_totals(&mut self, position: &Position) -> Result<Option<[i64; 2]>> {
        let Some(program) = position.programs().next().filter(|it| it.scores()) else {
            return Ok(None);
        };
        if program.format.output == Some(Output::Total) {
            return self.totals(position, Effort::Any);
        }
        match self.totals(position, Effort::Modest) {
            // The margin stands, even if a player's own total overflows or needs too much memory.
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Rules) => Ok(None),
            totals => totals,
        }
    }

    /// Of the player to move, and then of the other. `None` if they cost more than `effort` allows.
    pub(crate) fn totals(&mut self, start: &Position, effort: Effort) -> Result<Option<[i64; 2]>> {
        let instance = start.parts[0].instance.clone();
        let is_modest = effort == Effort::Modest;
        if is_modest && !self.oracle(&instance, Measure::Score).can_retrace() {
            return Ok(None);
        }
        let last_move = self.context.moves_valued + MOST_MOVES_VALUED;
        let (mut position, mut totals, mut mover) = (start.clone(), [0i128; 2], 0);
        while let Some(choice) = self.best_by_engines(&position)? {
            self.context.moves_valued += 1;
            if is_modest && self.context.moves_valued > last_move {
                return Ok(None);
            }
            let sign = instance.program.score_sign(position.parts[0].state.turn);
            totals[mover] += i128::from(choice.score) * i128::from(sign);
            (position, mover) = (position.after(&choice), 1 - mover);
        }
        // The payoff is the first player's, and the machine gives it as the mover's margin.
        let end = &position.parts[0].state;
        let margin = i128::from(Machine::new(&instance, self.budget()).stuck(end)?);
        let payoff = if end.turn == 0 { margin } else { -margin };
        totals[usize::from(start.parts[0].state.turn)] +=
            payoff * i128::from(instance.program.score_sign(0));
        let narrow = |total: i128| {
            i64::try_from(total)
                .map_err(|_| Error::new(ErrorKind::Rules, "a player's total overflows 64 bits"))
        };
        Ok(Some([narrow(totals[0])?, narrow(totals[1])?]))
    }
}
