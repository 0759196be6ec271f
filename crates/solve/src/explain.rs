//! Why a position has its value: every move's result, and a line of best play.

use super::part::bytes_of;
use caniwin_core::runtime::{Budget, ErrorKind, Result};
use caniwin_lang::Value;

use crate::{Move, Planner, Position};
use caniwin_core::values::Outcome;

const MOST_MOVES: usize = 1000;
const LONGEST_LINE: u64 = 100;
const MOST_LINE_BYTES: u64 = 128 << 20;

/// What one move leads to.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The move.
    pub choice: Move,
    /// The result for the player who makes it.
    pub outcome: Outcome,
    /// That player's final margin, in a scoring game.
    pub score: Option<i64>,
    /// The opponent's best reply to a move that doesn't win, unless the game is over or the mover moves again.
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
    /// That player's own total and the opponent's, where those are cheap to find.
    pub totals: Option<[i64; 2]>,
    /// The legal moves in written order, up to a thousand.
    pub moves: Vec<Verdict>,
    /// Whether `moves` holds every move.
    pub all_moves: bool,
    /// One line of best play: each move with the position it leaves, up to a hundred.
    pub line: Vec<(Move, Position)>,
    /// Whether `line` goes to the end of the game.
    pub whole_line: bool,
    /// False if the winner might win sooner than in `line`, or the loser hold out longer.
    pub shortest_line: bool,
}

impl Planner {
    /// `starter` is the `turn` of the player to move, which a position has only if its rules use it.
    pub fn explain_by_engines(&mut self, position: &Position, starter: u8) -> Result<Explanation> {
        // Time that runs out on remoteness must not cost the explanation.
        let mut unhurried = None;
        if self.budget().has_timeout() {
            self.adviser = None;
            unhurried = Some(self.explanation(position, starter)?);
        }
        self.renew_advice();
        match (self.explanation(position, starter), unhurried) {
            (Err(error), Some(unhurried)) if error.kind() == ErrorKind::Time => Ok(unhurried),
            (result, _) => result,
        }
    }

    fn explanation(&mut self, position: &Position, starter: u8) -> Result<Explanation> {
        let valued = self.evaluate(position, false)?;
        let budget = self.budget().clone();
        let mut lease = budget.lease();
        lease
            .cover(2 * bytes_of(&position.parts), || "explaining a position of this size".into())?;

        // The line has the first claim on the allowance for remoteness.
        let mut shortest_line = true;
        let (line, whole_line) = play_out(position, &budget, |position| {
            let advice = self.advise_within_allowance(position)?;
            shortest_line &= advice.as_ref().is_none_or(|advice| advice.is_fastest);
            Ok(advice.map(|advice| advice.choice))
        })?;
        let mut kept = budget.lease();
        let mut kept_bytes = line.iter().map(|(_, left)| bytes_of(&left.parts)).sum();
        kept.cover(kept_bytes, || "the line of play".into())?;

        // Each move and reply may keep a copy of a part, and takes time with the size of the position, so
        // large sums and long lists get fewer.
        let largest_part = position.parts.chunks(1).map(bytes_of).max().unwrap_or(1);
        let affordable =
            (budget.free_memory() / 4 / largest_part).clamp(1, MOST_MOVES as u64) as usize;
        let list_bytes: u64 = position.parts.iter().map(|part| part.state.heap_bytes()).sum();
        let size = position.parts.len() + list_bytes as usize / size_of::<Value>();
        let most = affordable.min(10 + 5_000_000 / size.max(1));
        let mut choices =
            self.first_moves(position, most + 1, |choice| choice.abridged(position))?;
        let all_moves = choices.len() <= most;
        choices.truncate(most);
        let mut moves = Vec::new();
        for abridged in choices {
            let choice = abridged.whole()?;
            let worth = self.worth(&valued, &choice)?;
            let reply = if worth > 0 || choice.again {
                None
            } else {
                self.advise_within_allowance(&position.after(&choice))?.map(|advice| advice.choice)
            };
            let (choice, reply) = match self.context.only_prints_moves {
                true => {
                    let reply = reply.map(|reply| reply.abridged_as_reply(position, &choice));
                    (abridged, reply)
                }
                false => (choice, reply),
            };
            let copies = [&choice].into_iter().chain(&reply).map(|it| bytes_of(&it.to));
            kept_bytes += copies.sum::<u64>();
            kept.cover(kept_bytes, || format!("a list of {} moves and replies", moves.len() + 1))?;
            let (outcome, score) =
                (Outcome::from_sign(worth), valued.score().map(|_| position.score_sign() * worth));
            moves.push(Verdict { choice, outcome, score, reply });
        }
        let (outcome, score) = (valued.outcome(), valued.score());
        let totals = self.affordable_totals(position, starter)?;
        Ok(Explanation {
            outcome,
            score,
            totals,
            moves,
            all_moves,
            line,
            whole_line,
            shortest_line,
        })
    }
}

/// Follows `choose` until the game ends (`true`), repeats itself or has gone on for long.
pub fn play_out(
    start: &Position,
    budget: &Budget,
    mut choose: impl FnMut(&Position) -> Result<Option<Move>>,
) -> Result<(Vec<(Move, Position)>, bool)> {
    // Each step keeps a copy of the position, so the lines of large ones are shorter.
    let room = budget.free_memory().min(MOST_LINE_BYTES) / 2;
    let longest = (room / bytes_of(&start.parts).max(1)).min(LONGEST_LINE) as usize;
    // Where the players needn't alternate, a position says who is to move.
    let moves_per_round = if start.programs().any(|program| program.moves_again()) { 1 } else { 2 };
    let mut line: Vec<(Move, Position)> = Vec::new();
    loop {
        let position = line.last().map_or(start, |(_, left)| left);
        let Some(choice) = choose(position)? else { return Ok((line, true)) };
        let so_far = [start].into_iter().chain(line.iter().map(|(_, left)| left));
        let is_repeated =
            so_far.rev().step_by(moves_per_round).skip(1).any(|earlier| earlier == position);
        if line.len() == longest || is_repeated {
            return Ok((line, false));
        }
        let next = position.after(&choice);
        line.push((choice, next));
    }
}
