//! Sums in misère play, where Grundy values don't apply: search over all the parts together.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexMap;

use super::reference::Interpreted;
use crate::engines::search::{Graph, Memo, Step};
use crate::language::{Instance, Machine, Words};
use crate::runtime::{Budget, Error, Result};
use crate::solve::Part;
use crate::values::{Measure, Outcome};

pub(crate) struct MisereSums {
    memo: Memo<Sums>,
    budget: Budget,
}

impl MisereSums {
    pub const ENGINE: (&str, &str) =
        ("search (misère sum)", "sums in misère play need search over all their parts");

    pub fn new(budget: &Budget) -> Self {
        Self {
            memo: Memo::new(Sums(IndexMap::new()), Measure::Outcome, budget),
            budget: budget.clone(),
        }
    }

    pub fn value(&mut self, parts: &[Part]) -> Result<i64> {
        let sums = &mut self.memo.graph;
        let mut node = Vec::new();
        for Part { instance, state } in parts {
            let entry = sums.0.entry(instance.clone());
            let game = entry.index();
            let words = entry
                .or_insert_with(|| Interpreted(Machine::new(instance, &self.budget)))
                .encode(state);
            if can_move(&mut sums.0[game], &words)? {
                node.push((game, words));
            }
        }
        node.sort_unstable();
        self.memo.value(&node)
    }
}

struct Sums(IndexMap<Arc<Instance>, Interpreted>);

/// Parts with no move are dropped from sums, so that equal sums meet in the memo.
fn can_move(game: &mut Interpreted, part: &Words) -> Result<bool> {
    let mut found = false;
    game.steps(part, &mut |_| {
        found = true;
        ControlFlow::Break(())
    })?;
    Ok(found)
}

impl Graph for Sums {
    /// The game and state of each part, sorted.
    type Node = Vec<(usize, Words)>;

    fn ending(&mut self, _: &Self::Node) -> Result<Option<Outcome>> {
        Ok(None)
    }

    fn steps(
        &mut self,
        node: &Self::Node,
        visit: &mut dyn FnMut(Step<Self::Node>) -> ControlFlow<()>,
    ) -> Result<()> {
        for (at, (game, part)) in
            node.iter().enumerate().filter(|&(at, part)| at == 0 || node[at - 1] != *part)
        {
            let mut probe = Interpreted(self.0[*game].0.clone());
            let mut flow = Ok(ControlFlow::Continue(()));
            self.0[*game].steps(part, &mut |step| {
                let left = match step {
                    Step::To(part, _) => vec![part],
                    Step::Into(parts) => parts,
                    Step::Ends(_) => unreachable!("games in sums have no endings"),
                };
                let mut next = [&node[..at], &node[at + 1..]].concat();
                let keep = |part| {
                    can_move(&mut probe, &part)
                        .map(|alive| next.extend(alive.then_some((*game, part))))
                };
                flow = left.into_iter().try_for_each(keep).map(|()| {
                    next.sort_unstable();
                    visit(Step::To(next, 0))
                });
                flow.clone().unwrap_or(ControlFlow::Break(()))
            })?;
            if flow?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn stuck(&mut self, _: &Self::Node) -> Result<i64> {
        Ok(Outcome::Win as i64)
    }

    fn heap_bytes(&self, node: &Self::Node) -> usize {
        let parts = node.iter().map(|(game, part)| self.0[*game].heap_bytes(part));
        16 + node.capacity() * size_of::<(usize, Words)>() + parts.sum::<usize>()
    }

    fn allows_cycles(&self) -> bool {
        false
    }

    fn fault(&self, node: &Self::Node, problem: &str) -> Error {
        match &node[..] {
            [(game, part)] => self.0[*game].fault(part, problem),
            _ => Error::new(crate::runtime::ErrorKind::Rules, problem),
        }
    }

    fn runaway(&self, line: [&Self::Node; 3]) -> Option<String> {
        let [first, middle, last] = line.map(|node| node.last());
        let (first, middle, last) = (first?, middle?, last?);
        (first.0 == last.0 && middle.0 == last.0)
            .then(|| self.0[last.0].runaway([&first.1, &middle.1, &last.1]))?
    }
}
