//! Smith's values, by one backward induction for each finite value. `docs/cycles.md` has the proof.
//!
//! In the pass for m, a "loss" is a position of the value m, and a "win" is one with a move to such.

use super::loopy::LoopyFold;
use crate::shared::induction::{Id, Induction, Links};
use caniwin_core::runtime::{Budget, Result, Ticker, Work, numbers};
use caniwin_core::values::partisan::Player;
use caniwin_core::values::partisan::graph::{Link, Moves};
use caniwin_core::values::{Outcome, Smith};

const WORK_PER_MOVE: Work = 10;

#[derive(Clone)]
pub struct Stamped {
    pub smith: Smith,
    /// When a finite value was found. Among moves to one value, the earliest makes progress.
    pub solved_at: u64,
}

pub struct SmithValues {
    clock: u64,
    ticker: Ticker,
    budget: Budget,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// It has a move to every value so far.
    Open,
    Finite {
        value: u64,
        solved_at: u64,
    },
    Infinite,
}

impl Label {
    fn finite(self) -> Option<u64> {
        if let Self::Finite { value, .. } = self { Some(value) } else { None }
    }
}

fn outside(moves: &Moves<Stamped>) -> impl Iterator<Item = &Smith> + Clone {
    moves
        .left
        .iter()
        .filter_map(|link| if let Link::Known(it) = link { Some(&it.smith) } else { None })
}

impl SmithValues {
    pub fn new(budget: &Budget) -> Self {
        Self { clock: 0, ticker: Ticker::default(), budget: budget.clone() }
    }

    fn stamp(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Labels the nodes that have `value`, and those that turn out to have no finite one.
    fn pass(
        &mut self,
        value: u64,
        graph: &[Moves<Stamped>],
        parents: &Links,
        labels: &mut [Label],
    ) -> Result<()> {
        let mut induction = Induction::default();
        for (moves, &label) in graph.iter().zip(&*labels) {
            if label.finite().is_some() {
                induction.add_known(Outcome::Draw);
                continue;
            }
            self.ticker.tick(WORK_PER_MOVE * (1 + moves.left.len() as Work), &self.budget)?;
            // A move that is not to a finite value must have a reply to this one.
            let is_hopeless = label == Label::Infinite
                || outside(moves).any(|it| it.finite().is_none() && !it.can_reach(value));
            let inside = moves.left.iter().filter_map(Link::node);
            let unanswered = inside.filter(|&node| labels[node].finite().is_none()).count();
            match unanswered as u32 + u32::from(is_hopeless) {
                _ if outside(moves).any(|it| it.finite() == Some(value)) => {
                    induction.add_known(Outcome::Win)
                }
                0 => induction.add_known(Outcome::Loss),
                hopes => induction.add_open(hopes),
            }
        }
        while let Some(node) = induction.next() {
            if induction.outcome(node) == Outcome::Loss {
                labels[node as usize] = Label::Finite { value, solved_at: self.stamp() };
            }
            induction.pass_on(parents.of(node));
        }
        for (node, label) in (0..).zip(labels) {
            if *label == Label::Open && induction.outcome(node) == Outcome::Draw {
                *label = Label::Infinite;
            }
        }
        Ok(())
    }
}

impl LoopyFold for SmithValues {
    type Value = Stamped;
    const PLAYERS: &[Player] = &[Player::Left];

    fn nothing(&self) -> Stamped {
        Stamped { smith: Smith::ZERO, solved_at: 0 }
    }

    fn add(&mut self, first: &Stamped, second: &Stamped) -> Result<Stamped> {
        Ok(Stamped {
            smith: first.smith.plus(&second.smith),
            solved_at: first.solved_at.max(second.solved_at),
        })
    }

    fn solve(&mut self, graph: &[Moves<Stamped>]) -> Result<Vec<Stamped>> {
        let finite = |moves| outside(moves).filter_map(Smith::finite);
        if let [only] = graph
            && finite(only).count() == only.left.len()
        {
            let mex = numbers::mex(&Vec::from_iter(finite(only).map(|value| value as i64)));
            return Ok(vec![Stamped { smith: Smith::Finite(mex as u64), solved_at: self.stamp() }]);
        }
        let mut children = Links::new();
        for moves in graph {
            children.push(moves.left.iter().filter_map(Link::node).map(|node| node as Id));
        }
        let (parents, mut labels) =
            (children.reversed(graph.len()), vec![Label::Open; graph.len()]);
        let mut value = 0;
        while labels.contains(&Label::Open) {
            self.pass(value, graph, &parents, &mut labels)?;
            value += 1;
        }
        let stamped = |(moves, label): (&'_ Moves<Stamped>, &Label)| match *label {
            Label::Finite { value, solved_at } => {
                Stamped { smith: Smith::Finite(value), solved_at }
            }
            Label::Open | Label::Infinite => {
                let inside = moves.left.iter().filter_map(|link| labels[link.node()?].finite());
                let values = inside.chain(outside(moves).filter_map(Smith::finite));
                Stamped { smith: Smith::infinite(values), solved_at: 0 }
            }
        };
        Ok(graph.iter().zip(&labels).map(stamped).collect())
    }
}
