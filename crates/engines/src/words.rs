//! Values and best moves for rules that lift to operations on words.

use crate::board::grounded::{MOST_LAYOUTS, need_many_layouts};
use crate::demand::Demand;
use crate::oracle::{Description, Entry, Goal, Job, Oracle, Turn};
use crate::race::Step;
use caniwin_circuit::{Solver, Stop};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{ErrorKind, Result, Work};
use caniwin_core::values::{Measure, Measured};
use caniwin_lang::{Declaration, Extent, Machine, Notation, Origin, Output, State, Type};

/// Rules that take longer to lift are left to search.
const MOST_LIFTING: Work = 2 * SECOND;

struct Lifting {
    job: Job,
    machine: Machine,
    /// The one used last is last.
    solvers: Vec<Solver>,
    /// The rules have failed to lift, so no further layout is tried.
    has_given_up: bool,
    free_memory_at_entry: u64,
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    let program = &job.instance.program;
    // Where the last move wins on a plain list, compiled search does as well.
    let is_of_cells = |field: &Declaration| match field.ty {
        Type::List(_) if field.ty == Type::ints() => {
            field.notation == Notation::Text || program.obstacle_to_sums().is_some()
        }
        Type::List(_) | Type::Set => true,
        _ => false,
    };
    let fits = program.fields().any(is_of_cells)
        && !program.splits()
        && matches!(job.measure, Measure::Outcome | Measure::Score);
    let lifting = fits.then(|| {
        let machine = Machine::new(&job.instance, &job.budget);
        Lifting {
            job: job.clone(),
            machine,
            solvers: Vec::new(),
            has_given_up: false,
            free_memory_at_entry: job.budget.free_memory(),
        }
    });
    Ok(Entry::of(
        lifting,
        "it takes only outcomes and scores, of sets, boards and lists that don't split",
    ))
}

fn step<T>(result: Result<T, Stop>) -> Result<Step<T>> {
    match result {
        Ok(found) => Ok(Step::Done(found)),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Unfit(reason)) => Ok(Step::Declined(reason)),
        Err(Stop::Split(_)) => unreachable!("it never leaves the lifting"),
    }
}

impl Lifting {
    fn current(&mut self) -> &mut Solver {
        self.solvers.last_mut().expect("a layout was prepared")
    }

    fn lift(&self, state: &State, allowance: Work) -> Result<Step<Solver>> {
        let Job { instance, budget, .. } = &self.job;
        let needs_lines = instance.program.format.output == Some(Output::Total);
        match step(Solver::new(instance, state, &budget.within(allowance), budget)) {
            Err(error) if error.kind() == ErrorKind::Time => {
                budget.check().map(|()| match allowance < MOST_LIFTING {
                    true => Step::Paused,
                    false => Step::Declined("the rules take too long to lift"),
                })
            }
            Ok(Step::Done(solver)) if needs_lines && !solver.always_ends() => {
                Ok(Step::Declined("totals need play that is shown to end"))
            }
            other => other,
        }
    }
}

impl Oracle for Lifting {
    fn description(&self) -> Description {
        Description::new(
            "words",
            self.solvers.last().map_or("the position is made of cells", Solver::reason),
        )
    }

    /// The region is that of the layouts that lift, which `prepare` finds.
    fn covers(&self, state: &State) -> bool {
        !self.has_given_up || self.solvers.iter().any(|solver| solver.holds(state))
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Step<()>> {
        if let Some(place) = self.solvers.iter().rposition(|solver| solver.holds(state)) {
            self.solvers[place..].rotate_left(1);
            return Ok(Step::Done(()));
        }
        // Old tables must not leave the new one without room.
        if self.job.budget.free_memory() < self.free_memory_at_entry / 2 {
            self.solvers.clear();
        }
        let lifted = self.lift(state, allowance)?;
        self.has_given_up = matches!(lifted, Step::Declined(_));
        let Step::Done(solver) = lifted else { return Ok(lifted.map(drop)) };
        self.solvers.drain(..self.solvers.len().saturating_sub(MOST_LAYOUTS - 1));
        self.solvers.push(solver);
        // Plain search gets a turn, in which it reports any cycle near the start.
        Ok(if self.current().always_ends() { Step::Done(()) } else { Step::Paused })
    }

    fn expect(&mut self, starts: &[Extent]) {
        if need_many_layouts(&self.job.instance.program, starts) {
            (self.has_given_up, self.solvers) = (true, Vec::new());
        }
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let measure = self.job.measure;
        Ok(step(self.current().value(state))?.map(|value| Measured::new(measure, value)))
    }

    fn best_move(&mut self, state: &State, _: Goal) -> Result<Option<Origin>> {
        if self.machine.ending(state)?.is_some() {
            return Ok(None);
        }
        Ok(if let Step::Done(best) = step(self.current().best_move(state))? { best } else { None })
    }
}
