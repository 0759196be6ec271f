//! The engines for any rules, as one rival of a family that is slow to get ready.

use super::Portfolio;
use crate::Engine;
use caniwin_core::runtime::Result;
use caniwin_core::values::Measured;
use caniwin_engines::demand::Demand;
use caniwin_engines::oracle::{Description, Entry, Job, Oracle, Turn};
use caniwin_engines::race::Step;
use caniwin_lang::State;

struct StandIn(Portfolio);

pub(super) fn enter(job: &Job, demand: &mut Demand) -> Result<Entry> {
    let portfolio = Portfolio::new(job.clone(), Engine::Search, demand.circumstances);
    Ok(Entry::Entered(Box::new(StandIn(portfolio))))
}

impl Oracle for StandIn {
    fn description(&self) -> Description {
        self.0.description_of_search()
    }

    fn covers(&self, _: &State) -> bool {
        true
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        match self.0.value(state) {
            Err(error) if error.is_over_budget() => {
                // It starts afresh, so that it holds no memory that the family needs.
                self.0.forget_search();
                Ok(Step::Paused)
            }
            value => Ok(Step::Done(Measured::new(self.0.job.measure, value?))),
        }
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.0.search_knows(state)
    }

    fn solved_at(&mut self, state: &State) -> Result<u64> {
        self.0.solved_at(state)
    }
}
