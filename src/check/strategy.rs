//! A user's strategy, to watch or to play against.

use crate::language::Choice;
use crate::proof::{named_move, only_part};
use crate::runtime::Result;
use crate::solve::explain::play_out;
use crate::solve::{Move, Position, Solver};
use crate::values::Outcome;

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
        solver: &mut Solver,
        position: &Position,
    ) -> Result<Result<Move, String>> {
        named_move(&self.0, solver, position)
    }

    /// Plays both sides, and marks each move that throws a win away.
    pub fn play_itself(&mut self, solver: &mut Solver, start: &Position) -> Result<SelfPlay> {
        let (mut better, mut illegal) = (Vec::new(), None);
        let (line, ended) = play_out(start, &solver.budget().clone(), |position| {
            if solver.legal_moves(position, 1)?.is_empty() {
                return Ok(None);
            }
            let choice = match self.choose(solver, position)? {
                Ok(choice) => choice,
                Err(problem) => {
                    illegal = Some(problem);
                    return Ok(None);
                }
            };
            let valued = solver.evaluate(position, false)?;
            let is_mistake =
                valued.outcome() == Outcome::Win && solver.worth(&valued, &choice)? <= 0;
            better.push(if is_mistake { solver.best(&valued)? } else { None });
            Ok(Some(choice))
        })?;
        better.truncate(line.len());
        Ok(SelfPlay { line, better, whole_line: ended && illegal.is_none(), illegal })
    }
}
