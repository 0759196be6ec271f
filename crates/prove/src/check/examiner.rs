//! Plays a strategy against every defence, remembering the positions that it has won from.

use foldhash::HashMap;

use super::blunder::Blunder;
use crate::proof::named_move;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::MICROSECOND;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_lang::{BYTES_PER_MOVE, Choice};
use caniwin_solve::{Move, Part, Planner, Position};

const BYTES_PER_SITUATION: u64 = 400;
const WORK_PER_SITUATION: Work = 3 * MICROSECOND;
const WORK_PER_REPLY: Work = MICROSECOND;

/// A position with the strategy to move, or with its opponent to move again.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Situation {
    position: Position,
    /// How far the strategy is ahead, in a scoring game.
    margin: i128,
    is_opponents: bool,
}

impl Situation {
    fn after(&self, choice: &Move) -> Self {
        let sign = if self.is_opponents { -1 } else { 1 };
        Self {
            position: self.position.after(choice),
            margin: self.margin + sign * i128::from(choice.score),
            is_opponents: self.is_opponents == choice.again,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// It is on the line being followed.
    Open,
    Won,
}

/// One move of the strategy on that line.
struct Turn {
    situation: Situation,
    /// `None` where the opponent moves again.
    choice: Option<Move>,
    /// The replies still to try, last first, and the one being tried.
    replies: Vec<Move>,
    trying: Option<Move>,
}

enum Decision {
    GameOver,
    Plays { choice: Option<Move>, replies: Vec<Move> },
    Fails(String),
}

pub(super) struct Examiner {
    pub strategy: Choice,
    seen: HashMap<Situation, Status>,
    lease: Lease,
}

impl Examiner {
    pub fn new(strategy: Choice, budget: &Budget) -> Self {
        Self { strategy, seen: HashMap::default(), lease: budget.lease() }
    }

    /// `start` is a win for the player to move.
    pub fn examine(&mut self, planner: &mut Planner, start: Part) -> Result<Option<Blunder>> {
        let known = self.seen.keys().next().and_then(|seen| seen.position.parts.first());
        if known.is_some_and(|part| part.instance != start.instance) {
            self.seen = HashMap::default();
            planner.forget();
        }
        let start =
            Situation { position: Position::of(vec![start]), margin: 0, is_opponents: false };
        let result = self.follow(planner, start);
        if !matches!(result, Ok(None)) {
            // A line left open would later look like a circle.
            self.seen.clear();
        }
        result
    }

    fn follow(&mut self, planner: &mut Planner, start: Situation) -> Result<Option<Blunder>> {
        let mut line: Vec<Turn> = Vec::new();
        let mut next = Some(start);
        while let Some(situation) = next.take() {
            if self.seen.get(&situation) != Some(&Status::Won) {
                match self.decide(planner, &situation)? {
                    Decision::GameOver => {}
                    Decision::Plays { choice, replies } => {
                        self.open(&situation)?;
                        next = choice.as_ref().filter(|it| it.again).map(|it| situation.after(it));
                        line.push(Turn { situation, choice, replies, trying: None });
                    }
                    Decision::Fails(problem) => {
                        let winning_move = planner.best_by_engines(&situation.position)?;
                        let line = replay(&line);
                        return Ok(Some(Blunder { line, winning_move, ..Blunder::plain(problem) }));
                    }
                }
            }
            next = next.or_else(|| self.next_reply(&mut line));
        }
        Ok(None)
    }

    fn open(&mut self, situation: &Situation) -> Result<()> {
        self.seen.insert(situation.clone(), Status::Open);
        let count = self.seen.len() as u64;
        let what = || format!("following the strategy through {count} positions");
        self.lease.cover(BYTES_PER_SITUATION * count, what)
    }

    /// Where the next untried reply leads. Turns with none left are won.
    fn next_reply(&mut self, line: &mut Vec<Turn>) -> Option<Situation> {
        loop {
            let turn = line.last_mut()?;
            turn.trying = turn.replies.pop();
            if let Turn { situation, choice, trying: Some(reply), .. } = turn {
                let left = choice.as_ref().map(|choice| situation.after(choice));
                return Some(left.as_ref().unwrap_or(situation).after(reply));
            }
            self.seen.insert(line.pop()?.situation, Status::Won);
        }
    }

    fn decide(&self, planner: &mut Planner, situation: &Situation) -> Result<Decision> {
        let Situation { position, margin, is_opponents } = situation;
        planner.budget().spend(WORK_PER_SITUATION)?;
        if self.seen.contains_key(situation) {
            let problem =
                format!("play comes back to {position}, so the strategy never finishes the game");
            return Ok(Decision::Fails(problem));
        } else if planner.legal_moves(position, 1)?.is_empty() {
            return Ok(Decision::GameOver);
        } else if *is_opponents {
            return Ok(Decision::Plays { choice: None, replies: self.replies(planner, position)? });
        }
        let choice = match named_move(&self.strategy, planner, position)? {
            Ok(choice) => choice,
            Err(problem) => return Ok(Decision::Fails(problem)),
        };
        let valued = planner.evaluate(position, false)?;
        if margin + i128::from(planner.worth(&valued, &choice)?) <= 0 {
            let problem =
                format!("at {position} the strategy plays {choice}, which throws the win away");
            return Ok(Decision::Fails(problem));
        }
        let replies = match choice.again {
            true => Vec::new(),
            false => self.replies(planner, &position.after(&choice))?,
        };
        Ok(Decision::Plays { choice: Some(choice), replies })
    }

    /// Last first.
    fn replies(&self, planner: &mut Planner, position: &Position) -> Result<Vec<Move>> {
        let most = (planner.budget().free_memory() / BYTES_PER_MOVE) as usize;
        let mut replies = planner.legal_moves(position, most.max(1))?;
        if replies.len() >= most {
            let bytes = replies.len() as u64 * BYTES_PER_MOVE;
            return Err(self.lease.refusal(bytes as f64, "the list of replies"));
        }
        planner.budget().spend(WORK_PER_REPLY * replies.len() as Work)?;
        replies.reverse();
        Ok(replies)
    }
}

/// Each move of the line, with the position that it leaves.
fn replay(line: &[Turn]) -> Vec<(Move, Position)> {
    let mut moves = Vec::new();
    for turn in line {
        let mut position = turn.situation.position.clone();
        for choice in turn.choice.iter().chain(&turn.trying) {
            position = position.after(choice);
            moves.push((choice.clone(), position.clone()));
        }
    }
    moves
}
