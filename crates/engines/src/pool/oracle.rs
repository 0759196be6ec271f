//! Outcomes for rules that are a pool game.

use super::recognise::PoolRules;
use super::{Pile, PoolEngine};
use crate::demand::Demand;
use crate::oracle::{Description, Entry, Job, Oracle, Scratch, Turn};
use crate::race::Step;
use caniwin_core::runtime::Result;
use caniwin_core::values::{Measure, Measured, Outcome};
use caniwin_ir::linear::Constants;
use caniwin_lang::{Machine, State};

struct Pool {
    rules: PoolRules,
    machine: Machine,
    engine: PoolEngine,
    scratch: Scratch,
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    let Job { instance, measure, budget, scratch, .. } = job;
    let rules = PoolRules::recognise(instance, &Constants::new(instance, budget));
    let pool = rules.filter(|_| *measure == Measure::Outcome).map(|rules| Pool {
        engine: PoolEngine::new(rules.misere, budget),
        machine: Machine::new(instance, budget),
        scratch: scratch.clone(),
        rules,
    });
    Ok(Entry::of(pool, "it takes only outcomes where unused numbers count towards a total"))
}

impl Pool {
    /// Where the total is out of reach, every line takes all the numbers.
    fn falling_short(&mut self, state: &State, pile: Pile) -> Result<Outcome> {
        let last = self.rules.exhausted(state, pile.free);
        let result = match self.machine.ending(&last)? {
            Some(outcome) => outcome,
            None => Outcome::from_sign(self.machine.stuck(&last)?),
        };
        Ok(if pile.free.count_ones().is_multiple_of(2) { result } else { result.opposite() })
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

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let pile = self.rules.pile(state);
        let outcome = match self.scratch.lend(|workspace| self.engine.outcome(pile, workspace))? {
            Outcome::Draw => self.falling_short(state, pile)?,
            decided => decided,
        };
        Ok(Step::Done(Measured::Outcome(outcome)))
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.engine.known(self.rules.pile(state)).is_some()
    }
}
