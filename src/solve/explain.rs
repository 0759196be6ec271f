//! Why a position has its value: every move's result, and a line of best play.

use foldhash::HashSet;

use crate::runtime::Result;
use crate::solve::{Move, Position, Solver};
use crate::values::Outcome;

const MOST_MOVES: usize = 1000;
const LONGEST_LINE: usize = 100;

/// What one move leads to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The move.
    pub choice: Move,
    /// The result for the player who makes it.
    pub outcome: Outcome,
    /// That player's final margin, in a scoring game.
    pub score: Option<i64>,
    /// The opponent's best reply to a move that doesn't win, unless the game is over.
    pub reply: Option<Move>,
}

/// A position's result, with the reasons.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The result for the player to move.
    pub outcome: Outcome,
    /// That player's margin, in a scoring game.
    pub score: Option<i64>,
    /// The legal moves in written order, up to a thousand.
    pub moves: Vec<Verdict>,
    /// Whether `moves` holds every move.
    pub all_moves: bool,
    /// One line of best play: each move with the position it leaves, up to a hundred.
    pub line: Vec<(Move, Position)>,
    /// Whether `line` goes to the end of the game.
    pub whole_line: bool,
}

impl Solver {
    /// Gives each move's result with the reply that refutes it, and a line of best play.
    pub fn explain(&mut self, position: &Position) -> Result<Explanation> {
        let valued = self.evaluate(position, false)?;
        // Each reply is found on a copy of the position, so large sums get fewer.
        let most = MOST_MOVES.min(10 + 5_000_000 / position.parts.len().max(1));
        let mut choices = self.legal_moves(position, most + 1)?;
        let all_moves = choices.len() <= most;
        choices.truncate(most);
        let mut moves = Vec::new();
        for choice in choices {
            let worth = self.worth(&valued, &choice)?;
            let reply = if worth > 0 { None } else { self.best_move(&position.after(&choice))? };
            let (outcome, score) = (Outcome::from_sign(worth), valued.score().map(|_| worth));
            moves.push(Verdict { choice, outcome, score, reply });
        }
        let (line, whole_line) = play_out(position, |position| self.best_move(position))?;
        Ok(Explanation {
            outcome: valued.outcome(),
            score: valued.score(),
            moves,
            all_moves,
            line,
            whole_line,
        })
    }
}

/// Follows `choose` until the game ends (`true`), repeats itself or has gone on for long.
pub(crate) fn play_out(
    start: &Position,
    mut choose: impl FnMut(&Position) -> Result<Option<Move>>,
) -> Result<(Vec<(Move, Position)>, bool)> {
    // Each step keeps a copy of the position, so lines of large sums are shorter.
    let longest = LONGEST_LINE.min(2 + 1_000_000 / start.parts.len().max(1));
    let mut line = Vec::new();
    let mut seen = HashSet::default();
    let mut position = start.clone();
    while let Some(choice) = choose(&position)? {
        let next = position.after(&choice);
        if line.len() == longest || !seen.insert((position, line.len() % 2)) {
            return Ok((line, false));
        }
        line.push((choice, next.clone()));
        position = next;
    }
    Ok((line, true))
}
