//! One engine's place in a portfolio.

use caniwin_core::runtime::Result;
use caniwin_engines::demand::Demand;
use caniwin_engines::oracle::{Enter, Entry, Job, Oracle};
use caniwin_lang::State;

#[derive(Default)]
pub(super) enum Seat {
    #[default]
    Unasked,
    Taken(Box<dyn Oracle>),
    Declined(&'static str),
}

impl Seat {
    pub fn ask(enter: Enter, job: &Job, demand: &mut Demand) -> Result<Self> {
        Ok(match enter(job, demand)? {
            Entry::Entered(oracle) => Self::Taken(oracle),
            // An analysis also gives up when the budget is spent, which says nothing of the rules.
            Entry::Declined(reason) => job.budget.check().map(|()| Self::Declined(reason))?,
        })
    }

    pub fn oracle(&self) -> Option<&dyn Oracle> {
        if let Self::Taken(oracle) = self { Some(&**oracle) } else { None }
    }

    pub fn oracle_mut(&mut self) -> Option<&mut (dyn Oracle + 'static)> {
        if let Self::Taken(oracle) = self { Some(&mut **oracle) } else { None }
    }

    pub fn covering(&mut self, state: &State) -> Option<&mut (dyn Oracle + 'static)> {
        self.oracle_mut().filter(|oracle| oracle.covers(state))
    }

    pub fn is_at_hand(&mut self, state: &State) -> bool {
        self.covering(state).is_some_and(|oracle| oracle.is_at_hand(state))
    }
}
