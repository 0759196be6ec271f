//! The general search on the interpreter: the meaning that every other engine must match.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Graph, Step, Traversal};
use crate::oracle::{Description, Watch};
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_core::values::{Code, Measure, Outcome};
use caniwin_lang::{Instance, Machine, Program, State, Successor, Words};

/// Valid for any rules, position and measure.
pub struct Reference {
    traversal: Traversal<Interpreted>,
    program: Arc<Program>,
}

impl Reference {
    pub fn new(instance: &Arc<Instance>, measure: Measure, budget: &Budget) -> Self {
        let traversal =
            Traversal::new(Interpreted(Machine::new(instance, budget)), measure, budget);
        Self { traversal, program: instance.program.clone() }
    }

    /// Without running sums, so that the other engines can be held against it.
    pub fn as_written(instance: &Arc<Instance>, measure: Measure, budget: &Budget) -> Self {
        let mut reference = Self::new(instance, measure, budget);
        reference.traversal.graph().0.as_written = true;
        reference
    }

    pub fn description(measure: Measure) -> Description {
        let search = if measure.is_breadth_first() { "breadth-first" } else { "memoised" };
        Description::new("search (interpreted)", format!("{search} search fits any rules"))
    }

    /// Only depth-first search reports to `watch`. `None` if that has paused it.
    pub fn value(&mut self, state: &State, watch: &mut Watch) -> Result<Option<Code>> {
        match &mut self.traversal {
            Traversal::DepthFirst(memo) => memo.watched_value(&self.program.encode(state), watch),
            Traversal::BreadthFirst(horizon) => {
                horizon.value(&self.program.encode(state)).map(Some)
            }
        }
    }

    pub fn knows(&self, state: &State) -> bool {
        self.traversal.knows(&self.program.encode(state))
    }

    /// When `state` was solved. Moving to an earlier lost position always makes progress.
    pub fn solved_at(&self, state: &State) -> u64 {
        match &self.traversal {
            Traversal::DepthFirst(memo) => memo.solved_at(&self.program.encode(state)),
            Traversal::BreadthFirst(horizon) => {
                horizon.moves_left(&self.program.encode(state)).unwrap_or(0)
            }
        }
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
                (Some(outcome), _) if played.again => Step::Ends(outcome.opposite()),
                (Some(outcome), _) => Step::Ends(outcome),
                (_, Successor::To(state)) if played.again => {
                    Step::Again(program.encode(state), played.gain)
                }
                (_, Successor::To(state)) => Step::To(program.encode(state), played.gain),
                (_, Successor::Into(parts)) => {
                    Step::Into(parts.iter().map(|part| program.encode(part)).collect())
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

    fn runaway(&self, depth: usize, line: [&Words; 3]) -> Option<String> {
        caniwin_ir::runaway(&self.0.instance, depth, &line.map(|node| self.decode(node)))
    }

    fn heap_bytes(&self, node: &Words) -> usize {
        if node.spilled() { node.capacity() * 8 + 16 } else { 0 }
    }
}
