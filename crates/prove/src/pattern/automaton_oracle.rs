//! Proved automata as an engine. Its region is all that their tracks hold.

use std::sync::Arc;

use crate::proof::{Solved, WinningMoves};
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result};
use caniwin_core::values::Measured;
use caniwin_engines::oracle::{Description, Goal, Oracle, Turn, Wanted};
use caniwin_engines::race::Step;
use caniwin_lang::{Instance, Narrowing, State};

pub const PROVED_AUTOMATON: &str = "proved automaton";

/// Short loops are spelt out in the automata, so those must be tried whole.
const ENDS: u64 = 8;
const MOST_MOVES: usize = 1 << 12;

pub(super) struct ByAutomaton {
    solved: Arc<Solved>,
    /// Made when a move is first asked for.
    moves: Option<WinningMoves>,
    description: Description,
    instance: Arc<Instance>,
    budget: Budget,
}

impl ByAutomaton {
    pub fn new(
        solved: Arc<Solved>,
        description: Description,
        instance: &Arc<Instance>,
        budget: &Budget,
    ) -> Self {
        Self {
            solved,
            moves: None,
            description,
            instance: instance.clone(),
            budget: budget.clone(),
        }
    }
}

impl Oracle for ByAutomaton {
    fn description(&self) -> Description {
        self.description.clone()
    }

    fn covers(&self, state: &State) -> bool {
        self.solved.covers(&self.instance, state)
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        self.solved.value(&self.instance, state, &self.budget).map(Step::Done)
    }

    fn narrowing(
        &mut self,
        state: &State,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        let Some(target) = goal.grundy() else { return Ok(None) };
        let moves = match &mut self.moves {
            Some(moves) => moves,
            none => none.insert(self.solved.winning_moves(&self.budget)?),
        };
        let most = if wanted == Wanted::One { 1 } else { MOST_MOVES };
        let chosen =
            self.solved.loop_values(moves, (&self.instance, state), target, most, &self.budget)?;
        if wanted == Wanted::All && chosen.len() >= MOST_MOVES {
            return Err(Error::new(
                ErrorKind::Time,
                "the first player wins by a proof, but has too many winning moves to list",
            ));
        }
        Ok(Some(Narrowing::keeping(ENDS, chosen)))
    }
}
