//! Values and best moves for rules that lift to operations on words.

pub mod numbered;

use crate::demand::Demand;
use crate::oracle::{Description, Entry, Goal, Job, Oracle, Turn};
use crate::race::Step;
use crate::shared::layouts::{Layouts, Splitting};
use crate::shared::lifting::{step, within};
use crate::sums::by_values::ByValues;
use caniwin_circuit::{Circuit, Solver};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_core::values::{Measure, Measured};
use caniwin_lang::{Declaration, Machine, Notation, Origin, Output, State, Type};

const NAME: &str = "words";
/// Rules that take longer to lift are left to search.
const MOST_LIFTING: Work = 2 * SECOND;

/// The search of the positions of one layout.
struct OnWords {
    solver: Solver,
    machine: Machine,
    measure: Measure,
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
    let has_measure = matches!(job.measure, Measure::Outcome | Measure::Score) || may_split(job);
    let fits = program.fields().any(is_of_cells) && !program.splits() && has_measure;
    Ok(Entry::of(
        fits.then(|| Layouts::new(NAME, job, prepare)),
        "it takes only sets, boards and lists that don't split, and no remoteness",
    ))
}

fn may_split(job: &Job) -> bool {
    let program = &job.instance.program;
    let has_values = program.obstacle_to_sums().is_none() && !program.misere;
    has_values
        && (job.measure == Measure::Outcome || job.measure == Measure::Grundy && !program.uses_turn)
}

fn prepare(
    job: &Job,
    state: &State,
    allowance: Work,
    splitting: Splitting,
) -> Result<Step<Box<dyn Oracle>>> {
    let Job { instance, budget, measure, .. } = job;
    let prepare_lifted = |circuit: Circuit, preparing: &Budget| {
        let engine = Description::new(NAME, numbered::REASON);
        let parts = |budget: &_| numbered::new(&circuit, state, budget);
        if splitting == Splitting::WhereItPays
            && may_split(job)
            && let Some(by_values) = ByValues::new(job, state, engine, parts)?
        {
            return Ok(Step::Done(Box::new(by_values) as _));
        } else if *measure == Measure::Grundy {
            return Ok(Step::Declined(
                "it finds Grundy values only where positions soon fall apart",
            ));
        }
        step(Solver::new(circuit, state, preparing, budget))?.and_then(|solver| {
            if instance.program.format.output == Some(Output::Total) && !solver.always_ends() {
                return Ok(Step::Declined("totals need play that is shown to end"));
            }
            let machine = Machine::new(instance, budget);
            Ok(Step::Done(Box::new(OnWords { solver, machine, measure: *measure }) as _))
        })
    };
    within(budget, allowance, MOST_LIFTING, |preparing| {
        step(Circuit::new(instance, state, preparing))?.and_then(|it| prepare_lifted(it, preparing))
    })
}

impl Oracle for OnWords {
    fn description(&self) -> Description {
        Description::new(NAME, self.solver.reason())
    }

    fn covers(&self, state: &State) -> bool {
        self.solver.holds(state)
    }

    /// A pause gives plain search a turn, in which it reports any cycle near the start.
    fn prepare(&mut self, _: &State, _: Work) -> Result<Step<()>> {
        Ok(Step::of(self.solver.always_ends().then_some(())))
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        Ok(step(self.solver.value(state))?.map(|value| Measured::new(self.measure, value)))
    }

    fn best_move(&mut self, state: &State, _: Goal) -> Result<Option<Origin>> {
        if self.machine.ending(state)?.is_some() {
            return Ok(None);
        }
        Ok(if let Step::Done(best) = step(self.solver.best_move(state))? { best } else { None })
    }
}
