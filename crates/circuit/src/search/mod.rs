//! The values and best moves of the positions of one layout.

mod child;
mod lessons;
mod order;
mod probe;
mod recent;
mod samples;
mod worker;
mod zones;

use child::Node;
use lessons::Tutor;
use order::{Order, Style};
use probe::LARGEST_SCORE;
use samples::Samples;
use worker::{Cut, Worker};

use std::sync::{Mutex, PoisonError};

use crate::code::Code;
use crate::layout::{LANES, Layout, MOST_WORDS};
use crate::lift::{Circuit, Lifted, Stop};
use crate::study::Study;
use caniwin_core::runtime::team::Team;
use caniwin_core::runtime::{Budget, Threshold};
use caniwin_lang::{Interval, Origin, State};

/// After so many positions the order of moves is learnt, and again each time there are so many times more.
const FIRST_LESSON: Threshold<u64> = Threshold { tuned: 1 << 20, low: 1 << 10 };
const BETWEEN_LESSONS: u64 = 8;
/// The samples of a lesson take this many times fewer positions than the search so far.
const LESSON_SHARE: u64 = 128;

/// Gives outcomes, or in a scoring game the margin of the player to move.
pub struct Solver {
    layout: Layout,
    search: Box<dyn AnyWidth>,
    reason: String,
    always_ends: bool,
}

/// A search on as many words as its game needs.
trait AnyWidth: Send {
    fn value(&mut self, position: &[u64], turn: usize) -> Lifted<i32>;
    fn best_move(&mut self, position: &[u64], turn: usize) -> Lifted<Option<Origin>>;
}

struct Search<const W: usize> {
    code: Code,
    team: Team<[u64; W]>,
    budget: Budget,
    experience: Mutex<Experience<W>>,
    next_lesson: u64,
}

/// What each thread starts from, and adds to when it stops.
#[derive(Clone)]
struct Experience<const W: usize> {
    order: Order,
    samples: Samples<W>,
    nodes: u64,
}

impl Solver {
    /// The work of getting ready is charged to `preparing`, and that of searching to `budget`.
    pub fn new(
        mut circuit: Circuit,
        start: &State,
        preparing: &Budget,
        budget: &Budget,
    ) -> Lifted<Self> {
        let fits_lanes = circuit.logic.graphs().all(|graph| graph.len() <= LANES);
        fits_lanes.then_some(()).ok_or(Stop::OTHER_GRAPH)?;
        let gains = circuit.actions().map(|it| &it.gain);
        let scores = gains.chain(circuit.sides.iter().map(|it| &it.stuck));
        let allowed = Interval::new((1 - LARGEST_SCORE).into(), (LARGEST_SCORE - 1).into());
        let widest =
            scores.map(|score| circuit.logic.range(score)).fold(Interval::EMPTY, Interval::join);
        allowed.covers(widest).then_some(()).ok_or(Stop::TOO_LARGE)?;
        let study = Study::new(&mut circuit, preparing)?;
        circuit.layout.encode(start).ok_or(Stop::TOO_LARGE)?;
        let code = Code::new(&mut circuit, &study, preparing)?;
        let reason = describe(&circuit, &study);
        let search = match code.words {
            1 => Search::<1>::boxed(code, budget)?,
            2 => Search::<2>::boxed(code, budget)?,
            3 | 4 => Search::<4>::boxed(code, budget)?,
            _ => Search::<MOST_WORDS>::boxed(code, budget)?,
        };
        Ok(Self { layout: circuit.layout, search, reason, always_ends: study.always_ends })
    }

    /// What has been made of the rules.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// False if play is not shown to end. A value still rests on finite lines alone.
    pub fn always_ends(&self) -> bool {
        self.always_ends
    }

    pub fn holds(&self, state: &State) -> bool {
        self.layout.encode(state).is_some()
    }

    /// Of a position that it holds, and that is not over.
    pub fn value(&mut self, state: &State) -> Lifted<i64> {
        let position = self.layout.encode(state).ok_or(Stop::TOO_LARGE)?;
        self.search.value(&position, state.turn.into()).map(i64::from)
    }

    /// The first best move, in an order that depends only on the position.
    pub fn best_move(&mut self, state: &State) -> Lifted<Option<Origin>> {
        let position = self.layout.encode(state).ok_or(Stop::TOO_LARGE)?;
        self.search.best_move(&position, state.turn.into())
    }
}

fn describe(circuit: &Circuit, study: &Study) -> String {
    let moves: usize = circuit.sides.iter().map(|side| side.actions.len()).sum();
    let mut reason = format!(
        "the rules are {moves} moves on a position of up to {} bits",
        64 * circuit.layout.words()
    );
    match 1 << (study.symmetries.generators.len() + usize::from(study.symmetries.turning.is_some()))
    {
        _ if study.placement.is_some() => reason += "; a cell of one's own never hurts",
        1 => {}
        images => reason += &format!("; each position stands for up to {images}"),
    }
    reason
}

impl<const W: usize> Search<W> {
    fn boxed(code: Code, budget: &Budget) -> Lifted<Box<dyn AnyWidth>> {
        let next_lesson =
            if code.players[0].zones.is_some() { u64::MAX } else { FIRST_LESSON.under(budget) };
        let (order, samples) =
            (Order::new(&code, Style::first(&code)), Samples::new(next_lesson / LESSON_SHARE));
        let experience = Mutex::new(Experience { order, samples, nodes: 0 });
        let team = Team::new(code.work_per_node, budget)?.frugal();
        Ok(Box::new(Self { code, team, budget: budget.clone(), experience, next_lesson }))
    }

    fn run<T: Send>(
        &mut self,
        position: &[u64],
        turn: usize,
        search: impl Fn(&mut Worker<W>, Node<W>) -> Result<T, Cut> + Sync,
    ) -> Lifted<T> {
        let root = Node { position: std::array::from_fn(|word| position[word]), turn };
        let experience = || self.experience.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let found = self.team.run(|member| {
                let (Experience { order, samples, nodes }, since) =
                    (experience().clone(), member.nodes);
                let most_nodes = self.next_lesson.saturating_sub(nodes).saturating_add(since);
                let mut worker = Worker::new(&self.code, member, order, samples, most_nodes);
                let found = search(&mut worker, root);
                let mut experience = experience();
                *experience = Experience {
                    order: worker.order,
                    samples: worker.samples,
                    nodes: experience.nodes + worker.member.nodes - since,
                };
                match found {
                    Err(Cut::Halted(halt)) => Err(*halt),
                    found => Ok(found),
                }
            });
            match found? {
                Ok(found) => return Ok(found),
                Err(Cut::Unfit(reason)) => return Err(Stop::Unfit(reason)),
                Err(Cut::Spent | Cut::Halted(_)) => {}
            }
            let Experience { order, samples, .. } = &mut *experience();
            let most_nodes = 4 * self.next_lesson / LESSON_SHARE;
            let style = Tutor { code: &self.code, budget: &self.budget, samples, most_nodes }
                .improved(order.style)?;
            if style != order.style {
                *order = Order::new(&self.code, style);
            }
            order.from_depth = samples.median_depth().unwrap_or(0);
            self.next_lesson = self.next_lesson.saturating_mul(BETWEEN_LESSONS);
            *samples = Samples::new(self.next_lesson / LESSON_SHARE);
        }
    }
}

impl<const W: usize> AnyWidth for Search<W> {
    fn value(&mut self, position: &[u64], turn: usize) -> Lifted<i32> {
        self.run(position, turn, |worker, root| worker.value(root))
    }

    fn best_move(&mut self, position: &[u64], turn: usize) -> Lifted<Option<Origin>> {
        let best = self.run(position, turn, |worker, root| worker.best_move(root))?;
        Ok(best.map(|place| self.code.players[turn].moves[place].origin.clone()))
    }
}
