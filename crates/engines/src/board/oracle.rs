//! Values and best moves for rules that ground.

use std::sync::Arc;

use super::by_values::ByValues;
use super::grounded::{Grounding, MOST_LAYOUTS, may_ground, need_many_layouts};
use super::model::Fact;
use super::numbered;
use super::search::{self, BoardSearch, Technique};
use crate::demand::Demand;
use crate::oracle::{Description, Entry, Goal, Job, Oracle, Turn};
use crate::race::Step;
use caniwin_core::runtime::{ErrorKind, Result, Work};
use caniwin_core::values::{Measure, Measured, Outcome};
use caniwin_lang::{Extent, Origin, State};

/// The search of the positions of one layout.
struct Grounded {
    grounding: Arc<Grounding>,
    way: Way,
    description: Description,
}

enum Way {
    Bitboards(Box<dyn BoardSearch>),
    Values(Box<ByValues>),
}

struct Boards {
    job: Job,
    /// The one used last is last.
    grounded: Vec<Grounded>,
    /// The rules have failed to ground, so no further layout is tried.
    has_given_up: bool,
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    let fits = may_ground(&job.instance.program)
        && !job.instance.program.misere
        && job.measure != Measure::Remoteness;
    let boards =
        fits.then(|| Boards { job: job.clone(), grounded: Vec::new(), has_given_up: false });
    Ok(Entry::of(
        boards,
        "it takes only sets, boards and lists that don't split, where the last move wins, and no remoteness",
    ))
}

impl Grounded {
    fn new(grounding: Arc<Grounding>, state: &State, job: &Job) -> Result<Option<Self>> {
        let model = &grounding.model;
        let Some(technique) = Technique::choose(model, job.measure) else {
            return Ok(None);
        };
        let parts = |budget: &_| numbered::new(grounding.clone(), budget);
        if let Technique::Partisan = technique
            && let Some(by_values) = ByValues::new(state, &job.budget, parts)?
        {
            let reason = grounding.describe()
                + "; positions soon fall into parts, and small ones get their values";
            let description = Description::new("board (values of parts)", reason);
            return Ok(Some(Self {
                grounding,
                way: Way::Values(Box::new(by_values)),
                description,
            }));
        }
        Self::on_bitboards(grounding, technique, job)
    }

    fn on_bitboards(
        grounding: Arc<Grounding>,
        technique: Technique,
        job: &Job,
    ) -> Result<Option<Self>> {
        let splitting = match technique {
            Technique::Partisan if grounding.model.only_uses_up() => {
                "; each player's remaining moves are counted"
            }
            Technique::Nimbers | Technique::Partisan => "; positions fall into independent parts",
        };
        let description = Description::new(technique.name(), grounding.describe() + splitting);
        let search = search::for_grounding(&grounding, technique, job)?;
        Ok(search.map(|search| Self { grounding, way: Way::Bitboards(search), description }))
    }

    fn holds(&self, state: &State) -> bool {
        self.grounding.layout.encode(state).is_some()
    }
}

fn facts(grounding: &Grounding, state: &State) -> Vec<Fact> {
    grounding.facts(state).expect("the layout was prepared for this position")
}

impl Boards {
    fn give_up(&mut self, reason: &'static str) -> Step<()> {
        self.has_given_up = true;
        Step::Declined(reason)
    }

    fn current(&mut self) -> &mut Grounded {
        self.grounded.last_mut().expect("a layout was prepared")
    }
}

impl Oracle for Boards {
    fn description(&self) -> Description {
        let unready = || Description::new("board", "the position is made of cells");
        self.grounded.last().map_or_else(unready, |grounded| grounded.description.clone())
    }

    /// The region is that of the layouts that ground, which `prepare` finds.
    fn covers(&self, state: &State) -> bool {
        !self.has_given_up || self.grounded.iter().any(|grounded| grounded.holds(state))
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Step<()>> {
        if let Some(place) = self.grounded.iter().rposition(|grounded| grounded.holds(state)) {
            self.grounded[place..].rotate_left(1);
            return Ok(Step::Done(()));
        }
        let grounding =
            match Grounding::new(&self.job.instance, state, &self.job.budget, allowance)? {
                Step::Done(grounding) => Arc::new(grounding),
                Step::Paused => return Ok(Step::Paused),
                Step::Declined(reason) => return Ok(self.give_up(reason)),
            };
        let Some(grounded) = Grounded::new(grounding, state, &self.job)? else {
            return Ok(self.give_up("none of its searches fits these cells and values"));
        };
        if self.grounded.len() == MOST_LAYOUTS {
            self.grounded.remove(0);
        }
        self.grounded.push(grounded);
        Ok(Step::Done(()))
    }

    fn expect(&mut self, starts: &[Extent]) {
        if need_many_layouts(&self.job.instance.program, starts) {
            (self.has_given_up, self.grounded) = (true, Vec::new());
        }
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let grounded = self.grounded.last_mut().expect("a layout was prepared");
        if let Way::Values(by_values) = &mut grounded.way {
            match by_values.wins(state) {
                // The table on bitboards replaces its entries, so it fits any memory.
                Err(error) if error.kind() == ErrorKind::Memory => {
                    let Grounded { grounding, .. } = self.grounded.pop().expect("it is there");
                    let plain = Grounded::on_bitboards(grounding, Technique::Partisan, &self.job)?;
                    self.grounded.push(plain.ok_or(error)?);
                }
                wins => return Ok(Step::Done(Measured::Outcome(Outcome::win_if(wins?)))),
            }
        }
        let Grounded { grounding, way: Way::Bitboards(search), .. } = self.current() else {
            unreachable!("values have answered or given way")
        };
        let value = search.value(&facts(grounding, state), state.turn.into())?;
        Ok(Step::Done(Measured::new(self.job.measure, value)))
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        match &mut self.current().way {
            Way::Bitboards(_) => true,
            // Any error comes up again when the value is asked for.
            Way::Values(by_values) => by_values.is_at_hand(state).unwrap_or(true),
        }
    }

    fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        let Grounded { grounding, way: Way::Bitboards(search), .. } = self.current() else {
            return Ok(None);
        };
        let turn = usize::from(state.turn);
        let place = search.best_action(&facts(grounding, state), turn, goal)?;
        Ok(place.map(|place| grounding.model.origins[turn][place].clone()))
    }
}
