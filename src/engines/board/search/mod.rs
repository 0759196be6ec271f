//! The searches on bitboards, and the choice among them.

mod alphabeta;
mod nimbers;
mod partisan;
mod splitting;
mod team;

use alphabeta::{LARGEST_SCORE, Stakes, Window};
use team::{Child, Halt, Team, Worker};

use super::bitboards::Board;
use super::bits::{Planes, Sites, Wide};
use super::model::{Fact, Model};
use super::symmetry::Symmetry;
use crate::engines::oracle::{Goal, Job};
use crate::runtime::{Budget, Result};
use crate::values::{Code, Measure, Outcome};

#[derive(Clone, Copy)]
pub(super) enum Technique {
    /// The players are alike, and whoever can't move loses.
    Nimbers,
    /// Whoever can't move loses.
    Partisan,
    AlphaBeta(Stakes),
}

impl Technique {
    /// `None` if no search gives this measure. No game lasts more than `longest` moves.
    pub fn choose(model: &Model, job: &Job, longest: u64) -> Option<Self> {
        let misere = job.instance.program.misere;
        let splits = model.is_decided_by_moves() && !misere;
        match job.measure {
            Measure::Outcome | Measure::Grundy if splits && model.turns.len() == 1 => {
                Some(Self::Nimbers)
            }
            Measure::Outcome if splits => Some(Self::Partisan),
            Measure::Outcome => {
                Some(Self::AlphaBeta(Stakes { most: 1, stuck: Outcome::win_if(misere) as i32 }))
            }
            Measure::Score => {
                let size = |gain: i64| u128::from(gain.unsigned_abs());
                let gains = model.actions().map(|action| size(action.gain)).max().unwrap_or(0);
                let payoff: u128 = model
                    .turns
                    .iter()
                    .flat_map(|turn| &turn.payoff)
                    .map(|term| size(term.gain))
                    .sum();
                let most = i32::try_from(gains * u128::from(longest) + payoff)
                    .ok()
                    .filter(|&most| most < LARGEST_SCORE)?;
                Some(Self::AlphaBeta(Stakes { most, stuck: 0 }))
            }
            Measure::Grundy | Measure::Remoteness => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nimbers => "board (nimbers of parts)",
            Self::Partisan => "board (partisan)",
            Self::AlphaBeta(_) => "board (alpha-beta)",
        }
    }
}

/// A search on bitboards of whichever size the game needs. A position is its true facts.
pub(super) trait BoardSearch: Send {
    fn value(&mut self, facts: &[Fact], turn: usize) -> Result<Code>;

    /// The place among the turn's actions of the first best one, in an order that depends only on the position.
    fn best_action(&mut self, facts: &[Fact], turn: usize, goal: Goal) -> Result<Option<usize>>;
}

struct Searcher<S, const P: usize> {
    team: Team<S, P>,
    technique: Technique,
    measure: Measure,
}

/// `None` if no size of bitboard holds the game.
pub(super) fn for_model(
    model: &Model,
    symmetry: &Symmetry,
    technique: Technique,
    job: &Job,
) -> Result<Option<Box<dyn BoardSearch>>> {
    let new = match (symmetry.sites(), model.planes) {
        (..=64, ..=1) => Searcher::<u64, 1>::boxed,
        (..=64, 2) => Searcher::<u64, 2>::boxed,
        (..=64, ..=4) => Searcher::<u64, 4>::boxed,
        (..=64, ..=8) => Searcher::<u64, 8>::boxed,
        (..=128, ..=1) => Searcher::<u128, 1>::boxed,
        (..=128, ..=4) => Searcher::<u128, 4>::boxed,
        (..=256, ..=1) => Searcher::<Wide<4>, 1>::boxed,
        (..=256, ..=4) => Searcher::<Wide<4>, 4>::boxed,
        (..=1024, ..=1) => Searcher::<Wide<16>, 1>::boxed,
        _ => return Ok(None),
    };
    new(model, symmetry, technique, job.measure, &job.budget).map(Some)
}

impl<S: Sites, const P: usize> Searcher<S, P> {
    fn boxed(
        model: &Model,
        symmetry: &Symmetry,
        technique: Technique,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Box<dyn BoardSearch>> {
        Ok(Box::new(Self {
            team: Team::new(Board::new(model, symmetry), budget)?,
            technique,
            measure,
        }))
    }
}

impl<S: Sites, const P: usize> BoardSearch for Searcher<S, P> {
    fn value(&mut self, facts: &[Fact], turn: usize) -> Result<Code> {
        let (position, technique, measure) = (Planes::of(facts), self.technique, self.measure);
        self.team.run(|worker| match technique {
            Technique::Nimbers if measure == Measure::Grundy => {
                worker.nimber(position).map(Code::from)
            }
            Technique::Nimbers => {
                let reduced = worker.reduce(position)?;
                Ok(Outcome::win_if(!worker.has_nimber(reduced, 0)?) as Code)
            }
            Technique::Partisan => Ok(Outcome::win_if(worker.wins(position, turn)?) as Code),
            Technique::AlphaBeta(stakes) => {
                let window = Window { low: -stakes.most, high: stakes.most };
                worker.value(position, turn, window, stakes).map(Code::from)
            }
        })
    }

    fn best_action(&mut self, facts: &[Fact], turn: usize, goal: Goal) -> Result<Option<usize>> {
        let wanted = match (self.technique, goal) {
            (Technique::AlphaBeta(_), _) => self.value(facts, turn)? as i32,
            (_, Goal::Grundy(value)) => value as i32,
            (_, Goal::AnyLoss | Goal::AtMostOne) => 0,
        };
        let (position, technique) = (Planes::of(facts), self.technique);
        self.team.run(|worker| {
            for (child, place) in worker.written_options(position, turn, technique)? {
                let is_best = match technique {
                    Technique::Nimbers => worker.has_nimber(child, wanted as u32)?,
                    Technique::Partisan => !worker.wins(child.position, 1 - turn)?,
                    Technique::AlphaBeta(stakes) => {
                        worker.worth(
                            child,
                            turn,
                            Window { low: wanted - 1, high: wanted },
                            stakes,
                        )? >= wanted
                    }
                };
                if is_best {
                    return Ok(Some(place));
                }
            }
            Ok(None)
        })
    }
}

impl<S: Sites, const P: usize> Worker<'_, S, P> {
    /// The options by the rules' own moves, each with the place of its move, in the search's order.
    fn written_options(
        &mut self,
        position: Planes<S, P>,
        turn: usize,
        technique: Technique,
    ) -> Result<Vec<(Child<S, P>, usize)>, Halt> {
        let (board, mut options) = (self.board, Vec::new());
        for (place, choice) in board.players[turn]
            .written
            .iter()
            .enumerate()
            .filter(|(_, choice)| position.includes(choice.need))
        {
            let mut child = match technique {
                Technique::Nimbers => self.reduce(choice.apply(position))?,
                Technique::Partisan => self.partisan_child(choice.apply(position), 1 - turn),
                Technique::AlphaBeta(_) => self.scored_child(position, turn, choice),
            };
            if board.players[board.next(turn)].ending(child.position) == Some(Outcome::Loss) {
                child.rank = i32::MIN;
            } else if !matches!(technique, Technique::Nimbers) {
                child.position = board.key(board.alive(child.position));
            }
            options.push((child, place));
        }
        options.sort_unstable();
        Ok(options)
    }
}
