//! Outcomes for rules that are a pool game.

use std::sync::{Arc, Mutex, PoisonError};

use super::recognise::PoolRules;
use super::{Pile, PoolEngine, Workspace};
use crate::oracle::{Description, Job, Oracle};
use caniwin_core::runtime::Result;
use caniwin_core::values::{Code, Measure, Outcome};
use caniwin_ir::linear::Constants;
use caniwin_lang::{Machine, State};

struct Pool {
    rules: PoolRules,
    machine: Machine,
    engine: PoolEngine,
    workspace: Arc<Mutex<Workspace>>,
}

pub fn recognise(job: &Job) -> Result<Option<Box<dyn Oracle>>> {
    let Job { instance, measure, budget, workspace, .. } = job;
    let rules = PoolRules::recognise(instance, &Constants::new(instance, budget));
    Ok(rules.filter(|_| *measure == Measure::Outcome).map(|rules| {
        Box::new(Pool {
            engine: PoolEngine::new(rules.misere, budget),
            machine: Machine::new(instance, budget),
            workspace: workspace.clone(),
            rules,
        }) as _
    }))
}

impl Pool {
    /// Where the total is out of reach, every line takes all the numbers.
    fn falling_short(&mut self, state: &State, pile: Pile) -> Result<Code> {
        let last = self.rules.exhausted(state, pile.free);
        let result = match self.machine.ending(&last)? {
            Some(outcome) => outcome as Code,
            None => self.machine.stuck(&last)?,
        };
        Ok(if pile.free.count_ones().is_multiple_of(2) { result } else { -result })
    }
}

impl Oracle for Pool {
    fn description(&self) -> Description {
        let reason = "a move takes a number from a pool and counts it towards a total";
        Description::new(self.engine.name(), reason)
    }

    fn covers(&self, state: &State) -> bool {
        self.rules.covers(state)
    }

    fn value(&mut self, state: &State) -> Result<Code> {
        if let Some(outcome) = self.machine.ending(state)? {
            return Ok(outcome as Code);
        }
        let pile = self.rules.pile(state);
        let mut workspace = self.workspace.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = self.engine.outcome(pile, &mut workspace)?;
        drop(workspace);
        if outcome == Outcome::Draw { self.falling_short(state, pile) } else { Ok(outcome as Code) }
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.engine.known(self.rules.pile(state)).is_some()
    }
}
