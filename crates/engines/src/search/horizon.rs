//! Remoteness by breadth-first search, for games with cycles or with no bound on play.
//!
//! The positions within some radius of the start are solved backwards from those that are over,
//! with all that lie at the radius taken as undecided. What those could change is at least that
//! many moves away. So the remoteness r of a position at depth d is exact if d + r is at most the
//! radius, and the radius grows until that holds for the start, or until nothing is left beyond it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Graph, Step};
use crate::shared::costs::Costs;
use crate::shared::induction::{Id, Induction, Links};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::slices::next_number;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Work};
use caniwin_core::values::{Code, Outcome, Remoteness};

const WORK_PER_MOVE: Work = 150;
/// It is listed both ways, in vectors that may be half empty.
const BYTES_PER_MOVE: u64 = 32;

pub(crate) struct Horizon<G: Graph> {
    pub graph: G,
    exact: HashMap<G::Node, Remoteness>,
    exact_bytes: u64,
    costs: Costs,
}

/// The positions around one start, nearest first.
struct Ball<Node> {
    positions: IndexMap<Node, Visited, foldhash::fast::RandomState>,
    /// Of the positions before the radius.
    children: Links,
    /// Their moves after which the mover moves again, which are not among those.
    again: Links,
    bytes: u64,
    lease: Lease,
}

#[derive(Clone, Copy)]
struct Visited {
    depth: u64,
    /// Its value if it is a leaf, and else the best of its moves that end the game.
    best: Option<Remoteness>,
    /// It is over, or was solved before.
    is_leaf: bool,
}

impl<G: Graph> Horizon<G> {
    pub fn new(graph: G, budget: &Budget) -> Self {
        Self { graph, exact: HashMap::default(), exact_bytes: 0, costs: Costs::new(budget) }
    }

    pub fn knows(&self, node: &G::Node) -> bool {
        self.exact.contains_key(node)
    }

    /// The remoteness, if it is known and the game is no draw.
    pub fn moves_left(&self, node: &G::Node) -> Option<u64> {
        self.exact.get(node)?.moves()
    }

    pub fn value(&mut self, start: &G::Node) -> Result<Code> {
        if let Some(known) = self.exact.get(start) {
            return Ok(known.0);
        }
        let (positions, children, again) = (IndexMap::default(), Links::new(), Links::new());
        let mut ball =
            Ball { positions, children, again, bytes: 0, lease: self.costs.budget.lease() };
        self.visit(&mut ball, start.clone(), 0)?;
        let mut size_when_solved = 0;
        loop {
            let widened = self.widen(&mut ball);
            let size = ball.positions.len() + ball.children.total() + ball.again.total();
            if widened.is_ok() && ball.radius().is_some() && size < 2 * size_when_solved {
                continue;
            }
            // A fault beyond the positions that decide the start is never reported.
            if let Err(error) = &widened
                && error.kind() != ErrorKind::Rules
            {
                return Err(error.clone());
            }
            size_when_solved = size;
            self.costs.budget.spend(30 * size as Work)?;
            self.keep_exact(&ball)?;
            match self.exact.get(start) {
                Some(known) => return Ok(known.0),
                None => widened?,
            }
        }
    }

    fn bytes_of(&self, node: &G::Node) -> u64 {
        // Tables may be half empty, and solving needs a few words for each position.
        (3 * size_of::<(u64, G::Node, Visited)>() + 64 + self.graph.heap_bytes(node)) as u64
    }

    /// The place of `node` in the ball.
    fn visit(&mut self, ball: &mut Ball<G::Node>, node: G::Node, depth: u64) -> Result<Id> {
        if let Some(place) = ball.positions.get_index_of(&node) {
            return Ok(place as Id);
        }
        let best = match self.leaf_value(&node) {
            // The fault comes up again if the position's moves are needed.
            Err(error) if error.kind() == ErrorKind::Rules => None,
            other => other?,
        };
        ball.grow(self.bytes_of(&node))?;
        next_number(
            ball.positions.insert_full(node, Visited { depth, best, is_leaf: best.is_some() }).0,
        )
    }

    fn leaf_value(&mut self, node: &G::Node) -> Result<Option<Remoteness>> {
        if let Some(&known) = self.exact.get(node) {
            return Ok(Some(known));
        } else if let Some(outcome) = self.graph.ending(node)? {
            return Ok(Some(Remoteness(outcome as Code)));
        } else if self.graph.has_move(node)? {
            return Ok(None);
        }
        Ok(Some(Remoteness(self.graph.stuck(node)?)))
    }

    /// Adds the moves of every position at the radius.
    fn widen(&mut self, ball: &mut Ball<G::Node>) -> Result<()> {
        let (mut children, mut again) = (Vec::new(), Vec::new());
        for parent in ball.children.len()..ball.positions.len() {
            let (node, &visited) = ball.positions.get_index(parent).expect("it is in the ball");
            if !visited.is_leaf {
                for step in self.steps(&node.clone())? {
                    match step {
                        Step::To(node, _) => {
                            children.push(self.visit(ball, node, visited.depth + 1)?);
                            ball.grow(BYTES_PER_MOVE)?;
                        }
                        Step::Again(node, _) => {
                            again.push(self.visit(ball, node, visited.depth + 1)?);
                            ball.grow(BYTES_PER_MOVE)?;
                        }
                        Step::Ends(outcome) => {
                            let best = &mut ball.positions[parent].best;
                            let worth = Remoteness(outcome as Code).one_move_earlier();
                            *best = Some(best.map_or(worth, |best| best.better(worth)));
                        }
                        Step::Into(_) => unreachable!("a sum is searched as one position"),
                    }
                    self.costs.tick_at(2 * WORK_PER_MOVE, ball.positions.len())?;
                }
            }
            ball.children.push(children.drain(..));
            ball.again.push(again.drain(..));
        }
        Ok(())
    }

    fn steps(&mut self, node: &G::Node) -> Result<Vec<Step<G::Node>>> {
        self.graph.ending(node)?;
        let (own_bytes, mut lease) = (self.graph.heap_bytes(node), self.costs.budget.lease());
        let bytes_each = 2 * size_of::<Step<G::Node>>() + own_bytes;
        let (mut steps, mut affordable) = (Vec::new(), Ok(()));
        self.graph.steps(node, &mut |step| {
            // No other move can be better than one that wins at once.
            if matches!(step, Step::Ends(Outcome::Loss)) {
                steps = vec![step];
                return ControlFlow::Break(());
            }
            steps.push(step);
            let bytes = (steps.len() * bytes_each).next_multiple_of(1 << 12) as u64;
            affordable = lease.cover(bytes, || "the list of a position's moves".into());
            if affordable.is_ok() {
                affordable = self.costs.tick(WORK_PER_MOVE + own_bytes as Work);
            }
            if affordable.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        affordable.map(|()| steps)
    }

    fn keep_exact(&mut self, ball: &Ball<G::Node>) -> Result<()> {
        let radius = ball.radius();
        for ((node, visited), value) in ball.positions.iter().zip(ball.solve_backwards()) {
            let is_near = |value: &Remoteness, radius| {
                visited.is_leaf || value.moves().is_none_or(|moves| visited.depth + moves <= radius)
            };
            let exact = match radius {
                Some(radius) => value.filter(|value| is_near(value, radius)),
                None => Some(value.unwrap_or(Remoteness::DRAW)),
            };
            if let Some(value) = exact.filter(|_| !self.exact.contains_key(node)) {
                self.exact_bytes += self.bytes_of(node);
                let count = self.exact.len();
                let what = || format!("the remoteness of {count} positions");
                self.costs.lease.cover(self.exact_bytes.next_multiple_of(1 << 12), what)?;
                self.exact.insert(node.clone(), value);
            }
        }
        Ok(())
    }
}

impl<Node> Ball<Node> {
    fn grow(&mut self, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        let count = self.positions.len();
        let what = || format!("the search for remoteness, unfinished after {count} positions,");
        self.lease.cover(self.bytes.next_multiple_of(1 << 12), what)
    }

    /// The depth of the nearest position whose moves are missing, if there is one.
    fn radius(&self) -> Option<u64> {
        self.positions.get_index(self.children.len()).map(|(_, visited)| visited.depth)
    }

    /// The value of each position that is decided. Moves are valued in order of remoteness.
    fn solve_backwards(&self) -> impl Iterator<Item = Option<Remoteness>> {
        // What is known of a position counts as one more move of it.
        let (mut induction, mut known) = (Induction::default(), Vec::new());
        for (id, visited) in (0..).zip(self.positions.values()) {
            let is_listed = (id as usize) < self.children.len();
            // A position at the radius has a move that is never valued.
            let moves = match is_listed {
                true => self.children.of(id).len() + self.again.of(id).len(),
                false => (!visited.is_leaf).into(),
            };
            induction.add_open(moves as u32 + u32::from(visited.best.is_some()));
            known.extend(visited.best.map(|worth| (id, worth)));
        }
        let turn = |value: Remoteness| value.moves().unwrap_or(u64::MAX);
        known.sort_unstable_by_key(|&(_, worth)| Reverse(turn(worth)));
        let [parents, parents_again] =
            [&self.children, &self.again].map(|links| links.reversed(self.positions.len()));
        // In the order in which their positions are decided.
        let mut values: Vec<Remoteness> = Vec::new();
        loop {
            let next =
                induction.next().map(|child| (child, values[induction.solved_at(child) as usize]));
            let now = next.map_or(u64::MAX, |(_, value)| turn(value));
            let worth = if let Some((id, worth)) = known.pop_if(|(_, worth)| turn(*worth) <= now) {
                induction.hear(id, Outcome::from_sign(worth.0));
                worth
            } else if let Some((child, value)) = next {
                induction.pass_on_again(parents_again.of(child));
                values.resize(induction.count_decided(), Remoteness(-value.0).one_move_earlier());
                induction.pass_on(parents.of(child));
                value.one_move_earlier()
            } else {
                let ids = 0..induction.len() as Id;
                return ids.map(move |id| values.get(induction.solved_at(id) as usize).copied());
            };
            values.resize(induction.count_decided(), worth);
        }
    }
}
