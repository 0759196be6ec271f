//! Rules that are a pool game.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Context, General, Oracle};
use crate::engines::pool::recognise::PoolRules;
use crate::engines::pool::{Pile, PoolEngine, Workspace};
use crate::language::{Instance, Machine, State};
use crate::runtime::Result;
use crate::values::{Measure, Outcome};

pub(super) struct Pool {
    rules: PoolRules,
    machine: Machine,
    engine: PoolEngine,
    workspace: Arc<Mutex<Workspace>>,
    /// For positions that play from a full pool can't reach.
    otherwise: General,
}

impl Pool {
    pub fn new(rules: PoolRules, instance: &Arc<Instance>, context: &Context) -> Self {
        Self {
            engine: PoolEngine::new(rules.misere, &context.budget),
            machine: Machine::new(instance, &context.budget),
            workspace: context.workspace.clone(),
            otherwise: General::new(instance, Measure::Outcome, context),
            rules,
        }
    }

    fn pile(&self, state: &State) -> Option<Pile> {
        self.rules.pile(state).map(|(free, need)| Pile { free, need })
    }
}

impl Oracle for Pool {
    fn description(&self) -> (String, String) {
        (
            self.engine.name().into(),
            "a move takes a number from a pool and counts it towards a total".into(),
        )
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        if let Some(outcome) = self.machine.ending(state)? {
            return Ok(outcome as i64);
        }
        let Some(pile) = self.pile(state) else { return self.otherwise.value(state) };
        let mut workspace = self.workspace.lock().unwrap_or_else(PoisonError::into_inner);
        match self.engine.outcome(pile, &mut workspace)? {
            // The total is out of reach, so every line takes all the numbers.
            Outcome::Draw => {
                let last = self.rules.exhausted(state, pile.free);
                let result = match self.machine.ending(&last)? {
                    Some(outcome) => outcome as i64,
                    None => self.machine.stuck(&last)?,
                };
                Ok(if pile.free.count_ones() % 2 == 0 { result } else { -result })
            }
            outcome => Ok(outcome as i64),
        }
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.pile(state).is_none_or(|pile| self.engine.known(pile).is_some())
    }
}
