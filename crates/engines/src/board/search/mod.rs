//! The searches on bitboards, and the choice among them.

mod nimbers;
mod partisan;
mod splitting;
mod worker;

use worker::Worker;

use super::bitboards::{Board, OnBitboards, on_bitboards};
use super::bits::{Planes, Sites};
use super::grounded::Grounding;
use super::model::{Fact, Model};
use crate::oracle::{Goal, Job};
use caniwin_core::runtime::team::{Halt, Team};
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::{Code, Measure, Outcome};

const WORK_PER_NODE: Work = 1000;

#[derive(Clone, Copy)]
pub(super) enum Technique {
    /// The players are alike, and whoever can't move loses.
    Nimbers,
    /// Whoever can't move loses.
    Partisan,
}

impl Technique {
    /// `None` if no search gives this measure.
    pub fn choose(model: &Model, measure: Measure) -> Option<Self> {
        match measure {
            Measure::Outcome | Measure::Grundy if model.turns.len() == 1 => Some(Self::Nimbers),
            Measure::Outcome => Some(Self::Partisan),
            Measure::Grundy | Measure::Score | Measure::Remoteness => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nimbers => "board (nimbers of parts)",
            Self::Partisan => "board (partisan)",
        }
    }
}

/// A search on bitboards of whichever size the game needs. A position is its true facts.
pub(super) trait BoardSearch: Send {
    fn value(&mut self, facts: &[Fact], turn: usize) -> Result<Code>;

    /// The place among the turn's actions of the first best one, in an order that depends only on the position.
    fn best_action(&mut self, facts: &[Fact], turn: usize, goal: Goal) -> Result<Option<usize>>;
}

/// An option that waits to be searched. The lowest rank goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child<S, const P: usize> {
    rank: i32,
    position: Planes<S, P>,
    /// What the search adds to the value of `position`: a Nim heap.
    extra: i32,
}

struct Searcher<S, const P: usize> {
    board: Board<S, P>,
    team: Team<Planes<S, P>>,
    technique: Technique,
    measure: Measure,
}

/// `None` if no size of bitboard holds the game.
pub(super) fn for_grounding(
    grounding: &Grounding,
    technique: Technique,
    job: &Job,
) -> Result<Option<Box<dyn BoardSearch>>> {
    struct Searching<'a>(&'a Grounding, Technique, &'a Job);

    impl OnBitboards for Searching<'_> {
        type Output = Result<Box<dyn BoardSearch>>;

        fn run<S: Sites, const P: usize>(self) -> Self::Output {
            let Self(Grounding { model, symmetry, .. }, technique, job) = self;
            let board = Board::<S, P>::new(model, symmetry);
            let team = Team::new(WORK_PER_NODE, &job.budget)?;
            Ok(Box::new(Searcher { board, team, technique, measure: job.measure }))
        }
    }

    let (sites, planes) = (grounding.symmetry.sites(), grounding.model.planes);
    on_bitboards(sites, planes, Searching(grounding, technique, job)).transpose()
}

impl<S: Sites, const P: usize> Searcher<S, P> {
    fn run<T: Send>(
        &mut self,
        search: impl Fn(&mut Worker<S, P>) -> Result<T, Halt> + Sync,
    ) -> Result<T> {
        self.team.run(|member| search(&mut Worker::new(&self.board, member)))
    }
}

impl<S: Sites, const P: usize> BoardSearch for Searcher<S, P> {
    fn value(&mut self, facts: &[Fact], turn: usize) -> Result<Code> {
        let (position, technique, measure) = (Planes::of(facts), self.technique, self.measure);
        self.run(|worker| match technique {
            Technique::Nimbers if measure == Measure::Grundy => {
                worker.nimber(position).map(Code::from)
            }
            Technique::Nimbers => {
                let reduced = worker.reduce(position)?;
                Ok(Outcome::win_if(!worker.has_nimber(reduced, 0)?) as Code)
            }
            Technique::Partisan => Ok(Outcome::win_if(worker.wins(position, turn)?) as Code),
        })
    }

    fn best_action(&mut self, facts: &[Fact], turn: usize, goal: Goal) -> Result<Option<usize>> {
        let wanted = match goal {
            Goal::Grundy(value) => value as u32,
            Goal::AnyLoss | Goal::AtMostOne => 0,
        };
        let (position, technique) = (Planes::of(facts), self.technique);
        self.run(|worker| {
            for (child, place) in worker.written_options(position, turn, technique)? {
                let is_best = match technique {
                    Technique::Nimbers => worker.has_nimber(child, wanted)?,
                    Technique::Partisan => !worker.wins(child.position, 1 - turn)?,
                };
                if is_best {
                    return Ok(Some(place));
                }
            }
            Ok(None)
        })
    }
}

impl<S: Sites, const P: usize> Worker<'_, '_, S, P> {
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
            };
            match technique {
                Technique::Nimbers => child.rank = splitting::rank_at_root(board, child),
                Technique::Partisan => child.position = board.key(board.alive(child.position)),
            }
            options.push((child, place));
        }
        options.sort_unstable();
        Ok(options)
    }
}
