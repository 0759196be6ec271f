//! A formula that is proved for lists of every length, as an engine.

use std::sync::Arc;

use super::PROVED_FORMULA;
use crate::proof::ListFormula;
use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::{Measured, Outcome};
use caniwin_engines::oracle::{Description, Goal, Oracle, Turn};
use caniwin_engines::race::Step;
use caniwin_lang::{Instance, Origin, State};

pub(super) struct ListTheorem {
    pub formula: Arc<ListFormula>,
    pub statement: String,
}

pub(super) struct ByListFormula {
    pub theorem: ListTheorem,
    pub instance: Arc<Instance>,
    pub budget: Budget,
}

impl ListTheorem {
    pub fn value(&self, instance: &Instance, state: &State, budget: &Budget) -> Result<Measured> {
        Ok(Measured::Outcome(Outcome::win_if(self.formula.is_win(instance, state, budget)?)))
    }
}

impl Oracle for ByListFormula {
    fn description(&self) -> Description {
        Description::new(PROVED_FORMULA, &self.theorem.statement)
    }

    fn covers(&self, state: &State) -> bool {
        self.theorem.formula.covers(&self.instance, state, &self.budget)
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        self.theorem.value(&self.instance, state, &self.budget).map(Step::Done)
    }

    fn best_move(&mut self, state: &State, _: Goal) -> Result<Option<Origin>> {
        let found = self.theorem.formula.winning_move(&self.instance, state, &self.budget);
        self.budget.check().map(|()| found)
    }
}
