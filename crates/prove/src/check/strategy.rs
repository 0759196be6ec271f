//! A user's strategy, to watch or to play against.

use crate::proof::{named_move, only_part};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::Choice;
use caniwin_solve::explain::play_out;
use caniwin_solve::{Move, Planner, Position};

/// A rule for choosing a move, such as `x = max(pool)`. It sets loop variables or fields.
pub struct Strategy(pub(crate) Choice);

/// The game that a strategy plays against itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfPlay {
    /// Each move, with the position that it leaves, up to a hundred.
    pub line: Vec<(Move, Position)>,
    /// For each of those moves that throws a win away, a move that would have won.
    pub better: Vec<Option<Move>>,
    /// Whether the line goes to the end of the game.
    pub whole_line: bool,
    /// Why the line stops, if the strategy named no legal move.
    pub illegal: Option<String>,
}

impl Strategy {
    /// Reads assignments in the scope of the game that `position` belongs to.
    pub fn new(position: &Position, text: &str) -> Result<Self> {
        Choice::read(&only_part(position)?.instance.program, text).map(Self)
    }

    /// The move that it names in a game that is not over, or else why that is no legal move.
    pub fn choose(
        &mut self,
        planner: &mut Planner,
        position: &Position,
    ) -> Result<Result<Move, String>> {
        named_move(&self.0, planner, position)
    }

    /// Plays both sides, and marks each move that throws a win away.
    pub fn play_itself(&mut self, planner: &mut Planner, start: &Position) -> Result<SelfPlay> {
        let (mut better, mut illegal) = (Vec::new(), None);
        let (line, ended) = play_out(start, &planner.budget().clone(), |position| {
            if planner.legal_moves(position, 1)?.is_empty() {
                return Ok(None);
            }
            let choice = match self.choose(planner, position)? {
                Ok(choice) => choice,
                Err(problem) => {
                    illegal = Some(problem);
                    return Ok(None);
                }
            };
            let valued = planner.evaluate(position, false)?;
            let is_mistake =
                valued.outcome() == Outcome::Win && planner.worth(&valued, &choice)? <= 0;
            better.push(if is_mistake { planner.best(&valued)? } else { None });
            Ok(Some(choice))
        })?;
        better.truncate(line.len());
        Ok(SelfPlay { line, better, whole_line: ended && illegal.is_none(), illegal })
    }
}
