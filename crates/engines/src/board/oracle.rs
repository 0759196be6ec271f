//! Values and best moves for rules that ground.

use std::sync::Arc;

use super::grounded::{Grounding, may_ground};
use super::model::Fact;
use super::numbered;
use super::search::{self, BoardSearch, Technique};
use crate::demand::Demand;
use crate::oracle::{Description, Entry, Goal, Job, Oracle, Turn};
use crate::race::Step;
use crate::shared::layouts::{Layouts, Splitting};
use crate::sums::by_values::ByValues;
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::{Measure, Measured};
use caniwin_lang::{Origin, State};

const NAME: &str = "board";
const NO_SEARCH: &str = "none of its searches fits these cells and values";

/// The search of the positions of one layout.
struct OnBitboards {
    grounding: Arc<Grounding>,
    search: Box<dyn BoardSearch>,
    technique: Technique,
    measure: Measure,
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    let fits = may_ground(&job.instance.program)
        && !job.instance.program.misere
        && job.measure != Measure::Remoteness;
    Ok(Entry::of(
        fits.then(|| Layouts::new(NAME, job, prepare)),
        "it takes only sets, boards and lists that don't split, where the last move wins, and no remoteness",
    ))
}

fn prepare(
    job: &Job,
    state: &State,
    allowance: Work,
    splitting: Splitting,
) -> Result<Step<Box<dyn Oracle>>> {
    Grounding::new(&job.instance, state, &job.budget, allowance)?.and_then(|grounding| {
        let grounding = Arc::new(grounding);
        let Some(technique) = Technique::choose(&grounding.model, job.measure) else {
            return Ok(Step::Declined(NO_SEARCH));
        };
        let engine = Description::new(NAME, grounding.describe());
        let parts = |budget: &_| numbered::new(grounding.clone(), budget);
        if let (Technique::Partisan, Splitting::WhereItPays) = (technique, splitting)
            && let Some(by_values) = ByValues::new(job, state, engine, parts)?
        {
            return Ok(Step::Done(Box::new(by_values) as _));
        }
        Ok(match search::for_grounding(&grounding, technique, job)? {
            Some(search) => Step::Done(Box::new(OnBitboards {
                grounding,
                search,
                technique,
                measure: job.measure,
            }) as _),
            None => Step::Declined(NO_SEARCH),
        })
    })
}

impl OnBitboards {
    fn facts(&self, state: &State) -> Vec<Fact> {
        self.grounding.facts(state).expect("the layout was prepared for this position")
    }
}

impl Oracle for OnBitboards {
    fn description(&self) -> Description {
        let splitting = match self.technique {
            Technique::Partisan if self.grounding.model.only_uses_up() => {
                "; each player's remaining moves are counted"
            }
            Technique::Nimbers | Technique::Partisan => "; positions fall into independent parts",
        };
        Description::new(self.technique.name(), self.grounding.describe() + splitting)
    }

    fn covers(&self, state: &State) -> bool {
        self.grounding.board.encode(state).is_some()
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let value = self.search.value(&self.facts(state), state.turn.into())?;
        Ok(Step::Done(Measured::new(self.measure, value)))
    }

    fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        let turn = usize::from(state.turn);
        let place = self.search.best_action(&self.facts(state), turn, goal)?;
        Ok(place.map(|place| self.grounding.model.origins[turn][place].clone()))
    }
}
