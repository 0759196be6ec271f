//! Remoteness by breadth-first search, for games with cycles or with no bound on play.
//!
//! The positions within some radius of the start are solved backwards from those that are over,
//! with all that lie at the radius taken as undecided. What those could change is at least that
//! many moves away. So the remoteness r of a position at depth d is exact if d + r is at most the
//! radius, and the radius grows until that holds for the start, or until nothing is left beyond it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::cycles::Edge;
use super::{Graph, Step};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Ticker, Work};
use caniwin_core::values::{Code, Outcome, Remoteness};

const WORK_PER_MOVE: Work = 150;

pub(crate) struct Horizon<G: Graph> {
    pub graph: G,
    exact: HashMap<G::Node, Remoteness>,
    exact_bytes: u64,
    lease: Lease,
    ticker: Ticker,
    budget: Budget,
}

/// The positions around one start, nearest first.
struct Ball<Node> {
    positions: IndexMap<Node, Visited, foldhash::fast::RandomState>,
    edges: Vec<Edge>,
    /// The positions before this one have all their moves.
    frontier: usize,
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
        let (exact, ticker) = Default::default();
        Self { graph, exact, exact_bytes: 0, lease: budget.lease(), ticker, budget: budget.clone() }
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
        let (positions, edges) = Default::default();
        let mut ball = Ball { positions, edges, frontier: 0, bytes: 0, lease: self.budget.lease() };
        self.visit(&mut ball, start.clone(), 0)?;
        let mut size_when_solved = 0;
        loop {
            let widened = self.widen(&mut ball);
            let size = ball.positions.len() + ball.edges.len();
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
            self.budget.spend(30 * size as Work)?;
            self.keep_exact(&mut ball)?;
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
    fn visit(&mut self, ball: &mut Ball<G::Node>, node: G::Node, depth: u64) -> Result<usize> {
        if let Some(place) = ball.positions.get_index_of(&node) {
            return Ok(place);
        }
        let best = match self.leaf_value(&node) {
            // The fault comes up again if the position's moves are needed.
            Err(error) if error.kind() == ErrorKind::Rules => None,
            other => other?,
        };
        ball.grow(self.bytes_of(&node))?;
        Ok(ball.positions.insert_full(node, Visited { depth, best, is_leaf: best.is_some() }).0)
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
        for parent in ball.frontier..ball.positions.len() {
            let (node, &visited) = ball.positions.get_index(parent).expect("it is in the ball");
            if !visited.is_leaf {
                for step in self.steps(&node.clone())? {
                    match step {
                        Step::To(node, _) => {
                            let child = self.visit(ball, node, visited.depth + 1)?;
                            ball.grow(2 * size_of::<Edge>() as u64)?;
                            ball.edges.push(Edge { child, parent });
                        }
                        Step::Ends(outcome) => {
                            let best = &mut ball.positions[parent].best;
                            improve(best, Remoteness(outcome as Code).one_move_earlier());
                        }
                        Step::Into(_) => unreachable!("a sum is searched as one position"),
                    }
                    if let Some(work) = self.ticker.due(2 * WORK_PER_MOVE) {
                        self.budget.report(ball.positions.len() as u64, None, "positions");
                        self.budget.spend(work)?;
                    }
                }
            }
            ball.frontier += 1;
        }
        Ok(())
    }

    fn steps(&mut self, node: &G::Node) -> Result<Vec<Step<G::Node>>> {
        self.graph.ending(node)?;
        let (own_bytes, mut lease) = (self.graph.heap_bytes(node), self.budget.lease());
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
                affordable = self.ticker.tick(WORK_PER_MOVE + own_bytes as Work, &self.budget);
            }
            if affordable.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        affordable.map(|()| steps)
    }

    fn keep_exact(&mut self, ball: &mut Ball<G::Node>) -> Result<()> {
        let (values, radius) = (ball.solve_backwards(), ball.radius());
        for ((node, visited), value) in ball.positions.iter().zip(values) {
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
                self.lease.cover(self.exact_bytes.next_multiple_of(1 << 12), what)?;
                self.exact.insert(node.clone(), value);
            }
        }
        Ok(())
    }
}

fn improve(best: &mut Option<Remoteness>, worth: Remoteness) {
    *best = Some(best.map_or(worth, |best| best.better(worth)));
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
        self.positions.get_index(self.frontier).map(|(_, visited)| visited.depth)
    }

    /// The value of each position that is decided. They are decided in order of remoteness, so the
    /// first win that is found for a position is its fastest.
    fn solve_backwards(&mut self) -> Vec<Option<Remoteness>> {
        self.edges.sort_unstable();
        let mut best: Vec<_> = self.positions.values().map(|visited| visited.best).collect();
        let mut undecided_moves = vec![0usize; best.len()];
        self.edges.iter().for_each(|edge| undecided_moves[edge.parent] += 1);
        let is_decided = |place: usize, best: Remoteness, undecided_moves: usize| {
            let has_all_moves = place < self.frontier || self.positions[place].is_leaf;
            best.is_win() || has_all_moves && undecided_moves == 0
        };
        let turn_of =
            |place, value: Remoteness| Reverse((value.moves().unwrap_or(u64::MAX), place));

        let mut queue = BinaryHeap::new();
        for (place, value) in best.iter().enumerate() {
            let decided = value.filter(|&value| is_decided(place, value, undecided_moves[place]));
            queue.extend(decided.map(|value| turn_of(place, value)));
        }
        let mut values = vec![None; best.len()];
        while let Some(Reverse((_, child))) = queue.pop() {
            let (None, Some(value)) = (values[child], best[child]) else { continue };
            values[child] = Some(value);
            let first = self.edges.partition_point(|edge| edge.child < child);
            for &Edge { parent, .. } in
                self.edges[first..].iter().take_while(|edge| edge.child == child)
            {
                let before = best[parent];
                improve(&mut best[parent], value.one_move_earlier());
                undecided_moves[parent] -= 1;
                let is_news = best[parent] != before || undecided_moves[parent] == 0;
                let decided = best[parent]
                    .filter(|&best| is_news && is_decided(parent, best, undecided_moves[parent]));
                queue.extend(decided.map(|value| turn_of(parent, value)));
            }
        }
        values
    }
}
