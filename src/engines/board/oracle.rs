//! Values and best moves for rules that ground.

use super::ground::{Ground, Layout};
use super::model::{Fact, Model};
use super::search::{self, BoardSearch, Technique};
use super::symmetry::Symmetry;
use crate::engines::oracle::{Description, Goal, Job, Oracle, Readiness};
use crate::language::{Extent, Machine, Origin, State, Type};
use crate::runtime::work::SECOND;
use crate::runtime::{ErrorKind, Result, Work};
use crate::values::{Code, Measure};

/// Rules that take longer to ground are left to the general solver.
const MOST_GROUNDING: Work = 4 * SECOND;
/// The searches recurse, once for each move.
const LONGEST_GAME: u64 = 2000;
/// A sum may hold boards of several sizes.
const MOST_LAYOUTS: usize = 16;
const MOST_PLANES: usize = 8;

/// The rules on the positions of one layout.
struct Grounded {
    layout: Layout,
    model: Model,
    search: Box<dyn BoardSearch>,
    description: Description,
}

struct Boards {
    job: Job,
    machine: Machine,
    /// The one used last is last.
    grounded: Vec<Grounded>,
    /// The rules have failed to ground, so no further layout is tried.
    has_given_up: bool,
}

pub(crate) fn recognise(job: &Job) -> Result<Option<Box<dyn Oracle>>> {
    let program = &job.instance.program;
    let has_cells = program.fields().any(|field| matches!(field.ty, Type::Set | Type::List(_)));
    let fits = has_cells && !program.splits() && job.measure != Measure::Remoteness;
    Ok(fits.then(|| {
        let machine = Machine::new(&job.instance, &job.budget);
        Box::new(Boards { job: job.clone(), machine, grounded: Vec::new(), has_given_up: false })
            as _
    }))
}

impl Grounded {
    fn new(ground: &Ground, job: &Job) -> Result<Option<Self>> {
        let mut model = Model::new(ground);
        let sites = model.sites();

        let longest = (model.planes <= MOST_PLANES).then(|| model.longest_game()).flatten();
        let longest = longest.filter(|&longest| longest <= LONGEST_GAME);
        let Some(technique) = longest.and_then(|longest| Technique::choose(&model, job, longest))
        else {
            return Ok(None);
        };
        let symmetry = Symmetry::find(&mut model);
        let splitting = match technique {
            Technique::Partisan if model.only_uses_up() => {
                "; each player's remaining moves are counted"
            }
            Technique::Nimbers | Technique::Partisan => "; positions fall into independent parts",
            Technique::AlphaBeta(_) => "",
        };
        let counted = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let reason = format!(
            "the rules are {} on {}; {}{splitting}",
            counted(model.actions().count(), "fixed move"),
            counted(sites.len(), "cell"),
            symmetry.describe()
        );
        let description = Description::new(technique.name(), reason);
        let search = search::for_model(&model, &symmetry, technique, job)?;
        Ok(search.map(|search| Self { layout: ground.layout.clone(), model, search, description }))
    }

    fn facts(&self, state: &State) -> Vec<Fact> {
        self.model.facts_of(
            &self.layout.encode(state).expect("the layout was prepared for this position"),
        )
    }
}

impl Boards {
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
        !self.has_given_up
            || self.grounded.iter().any(|grounded| grounded.layout.encode(state).is_some())
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Readiness> {
        if let Some(place) =
            self.grounded.iter().rposition(|grounded| grounded.layout.encode(state).is_some())
        {
            self.grounded[place..].rotate_left(1);
            return Ok(Readiness::Ready);
        } else if self.has_given_up {
            return Ok(Readiness::Declined);
        }
        let ground =
            match Ground::new(&self.job.instance, state, &self.job.budget.within(allowance)) {
                Err(error) if error.kind() == ErrorKind::Time && allowance < MOST_GROUNDING => {
                    return self.job.budget.check().map(|()| Readiness::Unfinished);
                }
                Err(_) => self.job.budget.check().map(|()| None)?,
                Ok(ground) => ground,
            };
        let Some(grounded) = ground.map_or(Ok(None), |ground| Grounded::new(&ground, &self.job))?
        else {
            self.has_given_up = true;
            return Ok(Readiness::Declined);
        };
        if self.grounded.len() == MOST_LAYOUTS {
            self.grounded.remove(0);
        }
        self.grounded.push(grounded);
        Ok(Readiness::Ready)
    }

    /// A table over a number in the position would need a layout for each row.
    fn expect(&mut self, starts: &[Extent]) {
        let mut fields = self.job.instance.program.fields().zip(starts);
        if fields.any(|(field, start)| field.ty == Type::Int && start.items.count() > 1) {
            (self.has_given_up, self.grounded) = (true, Vec::new());
        }
    }

    fn value(&mut self, state: &State) -> Result<Code> {
        if let Some(outcome) = self.machine.ending(state)? {
            return Ok(outcome as Code);
        }
        let grounded = self.current();
        let facts = grounded.facts(state);
        grounded.search.value(&facts, state.turn.into())
    }

    fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        if self.machine.ending(state)?.is_some() {
            return Ok(None);
        }
        let (grounded, turn) = (self.current(), usize::from(state.turn));
        let facts = grounded.facts(state);
        let place = grounded.search.best_action(&facts, turn, goal)?;
        Ok(place.map(|place| grounded.model.origins[turn][place].clone()))
    }
}
