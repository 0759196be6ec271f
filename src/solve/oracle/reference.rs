//! The general search on the interpreter: the meaning that every other engine must match.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Oracle;
use crate::engines::search::{Graph, Memo, Step};
use crate::language::{Instance, Machine, State, Successor, Words};
use crate::runtime::{Budget, Error, Result};
use crate::values::{Measure, Outcome};

pub(super) struct Reference(Memo<Interpreted>);

impl Reference {
    pub fn new(instance: &Arc<Instance>, measure: Measure, budget: &Budget) -> Self {
        Self(Memo::new(Interpreted(Machine::new(instance, budget)), measure, budget))
    }

    pub fn description() -> (String, String) {
        ("search (interpreted)".into(), "memoised search fits any rules".into())
    }
}

impl Oracle for Reference {
    fn description(&self) -> (String, String) {
        Self::description()
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        self.0.value(&self.0.graph.encode(state))
    }

    fn solved_at(&mut self, state: &State) -> Result<u64> {
        self.value(state)?;
        Ok(self.0.solved_at(&self.0.graph.encode(state)))
    }
}

pub(crate) struct Interpreted(pub Machine);

impl Interpreted {
    pub fn encode(&self, state: &State) -> Words {
        self.0.instance.program.encode(state)
    }

    fn decode(&self, node: &Words) -> State {
        self.0.instance.program.decode(node)
    }
}

impl Graph for Interpreted {
    type Node = Words;

    fn ending(&mut self, node: &Words) -> Result<Option<Outcome>> {
        self.0.ending(&self.decode(node))
    }

    fn steps(
        &mut self,
        node: &Words,
        visit: &mut dyn FnMut(Step<Words>) -> ControlFlow<()>,
    ) -> Result<()> {
        let program = self.0.instance.program.clone();
        self.0.moves(&program.decode(node), &mut |played| {
            Ok(visit(match (played.ends, &played.successor) {
                (Some(outcome), _) => Step::Ends(outcome),
                (_, Successor::To(state)) => Step::To(program.encode(state), played.gain),
                (_, Successor::Into(parts)) => {
                    Step::Into(parts.iter().map(|it| program.encode(it)).collect())
                }
            }))
        })
    }

    fn stuck(&mut self, node: &Words) -> Result<i64> {
        self.0.stuck(&self.decode(node))
    }

    fn fault(&self, node: &Words, problem: &str) -> Error {
        self.0.fault(&self.decode(node), problem)
    }

    fn runaway(&self, line: [&Words; 3]) -> Option<String> {
        self.0.instance.runaway(&line.map(|node| self.decode(node)))
    }

    fn heap_bytes(&self, node: &Words) -> usize {
        if node.spilled() { node.capacity() * 8 + 16 } else { 0 }
    }
}
