//! When a sweep beats search, and what becomes of one that stops.

use std::sync::Arc;

use super::leaps::Leaps;
use super::swept::Swept;
use crate::demand::{CELLS_PER_POSITION, Demand, MANY_STARTS, Sweeping};
use crate::oracle::{Description, Entry, Job, Oracle, Run, Turn};
use crate::race::Step;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Stop};
use caniwin_core::values::{Measure, Measured};
use caniwin_ir::{Facts, Lattice, without_restated_floors};
use caniwin_lang::{Narrowing, State};

/// A sweep keeps only its last rows, and to go back through it is to sweep again and keep them all.
const MOST_CELLS_RETRACED: u64 = 1 << 25;

struct WholeBox {
    swept: Swept,
    measure: Measure,
    /// Until its first answer, any value is a large job.
    has_answered: bool,
    budget: Budget,
}

struct ByLeaps {
    leaps: Leaps,
    facts: Arc<Facts>,
    budget: Budget,
}

pub fn enter(job: &Job, demand: &mut Demand) -> Result<Entry> {
    if let Some(objection) = demand.objection_to_depth(job.measure) {
        return Ok(Entry::Declined(objection));
    }
    let facts = demand.facts().clone();
    let Some(lattice) = Lattice::new(&facts) else {
        return Ok(Entry::Declined("the positions are no box whose moves lead to earlier cells"));
    };
    let asked_enough = u128::from(lattice.len / CELLS_PER_POSITION) <= demand.asked;
    let all_needed = job.measure != Measure::Outcome && facts.reaches_neighbours();
    match demand.lessons.sweeping {
        Sweeping::Unfit => return Ok(Entry::Declined("a sweep of these rules has failed")),
        Sweeping::Undecided if !asked_enough && !all_needed && cfg!(feature = "jit") => {
            return Ok(Entry::Declined("search may need little of the box"));
        }
        Sweeping::Undecided | Sweeping::Better => {}
    }
    let why_not = match Swept::new(&facts, &lattice, job.measure, &job.budget) {
        Ok(Some(swept)) => return Ok(Entry::Entered(Box::new(WholeBox::new(swept, job)))),
        Ok(None) => "no sweep fits these moves",
        Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
        Err(_) if demand.asked <= MANY_STARTS => "the box doesn't fit in memory",
        Err(_) if demand.circumstances.streams => {
            demand.begin_small();
            return enter(job, demand);
        }
        Err(error) => return Err(error),
    };
    demand.lessons.sweeping = Sweeping::Unfit;
    Ok(Entry::Declined(why_not))
}

/// A sweep for outcomes that takes far less than a step for each cell.
pub fn enter_light(job: &Job, demand: &mut Demand) -> Result<Entry> {
    let facts = Arc::new(without_restated_floors(demand.facts()));
    if let Some(leaps) = Leaps::new(&facts, &job.budget) {
        return Ok(Entry::Entered(Box::new(ByLeaps { leaps, facts, budget: job.budget.clone() })));
    }
    let rays = Swept::by_rays(&facts, &job.budget)?.map(|swept| WholeBox::new(swept, job));
    Ok(Entry::of(rays, "moves are neither intervals nor whole lines"))
}

/// A sweep that ran out of time can go on later. Faults are left for search to meet or to avoid.
fn settle<T>(swept: Result<T, Stop>, budget: &Budget, turn: &mut Turn) -> Result<Step<T>> {
    let stop = match swept {
        Ok(found) => return Ok(Step::Done(found)),
        Err(stop) => stop,
    };
    budget.check()?;
    match stop {
        Stop::Failed(error) if error.kind() != ErrorKind::Rules => Err(error),
        Stop::Failed(_) | Stop::Unfit => {
            turn.demand.lessons.sweeping = Sweeping::Unfit;
            Ok(Step::Declined("the box holds a position that it can't solve"))
        }
    }
}

impl WholeBox {
    fn new(swept: Swept, job: &Job) -> Self {
        Self { swept, measure: job.measure, has_answered: false, budget: job.budget.clone() }
    }
}

impl Oracle for WholeBox {
    fn description(&self) -> Description {
        self.swept.description()
    }

    fn covers(&self, state: &State) -> bool {
        self.swept.facts.covers(state)
    }

    fn value(&mut self, state: &State, turn: &mut Turn) -> Result<Step<Measured>> {
        let mut value = [0];
        let step = self.run(Run { first: state, field: 0, values: &mut value }, turn)?;
        Ok(step.map(|()| Measured::new(self.measure, value[0])))
    }

    fn run(&mut self, run: Run, turn: &mut Turn) -> Result<Step<()>> {
        let read = self.swept.read(run.first, run.field, run.values);
        self.has_answered = read.is_ok();
        settle(read, &self.budget, turn)
    }

    fn is_at_hand(&mut self, _: &State) -> bool {
        self.has_answered
    }

    fn can_retrace(&self) -> bool {
        self.swept.cells() <= MOST_CELLS_RETRACED
    }
}

impl Oracle for ByLeaps {
    fn description(&self) -> Description {
        Leaps::description()
    }

    fn covers(&self, state: &State) -> bool {
        self.facts.covers(state)
    }

    fn value(&mut self, state: &State, turn: &mut Turn) -> Result<Step<Measured>> {
        settle(self.leaps.value(state).map(Measured::Outcome), &self.budget, turn)
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.leaps.knows(state)
    }

    fn hint(&mut self, state: &State) -> Option<Narrowing> {
        Some(Narrowing::keeping(0, self.leaps.winning_values(state).ok()?))
    }
}
