//! An engine for rules over cells, which prepares a search for each shape of position that it meets.

use crate::oracle::{Description, Goal, Job, Oracle, Turn};
use crate::race::Step;
use caniwin_core::runtime::{ErrorCode, ErrorKind, Result, Work};
use caniwin_core::values::Measured;
use caniwin_lang::{Extent, Origin, State, Type};

/// A sum may hold boards of several sizes.
pub const MOST_LAYOUTS: usize = 16;

/// Whether a position may be solved by the values of its parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Splitting {
    WhereItPays,
    Never,
}

/// Prepares for the positions of the same layout as this one, in about so much work.
pub type Prepare = fn(&Job, &State, Work, Splitting) -> Result<Step<Box<dyn Oracle>>>;

pub struct Layouts {
    name: &'static str,
    job: Job,
    prepare: Prepare,
    /// The one used last is last.
    oracles: Vec<Box<dyn Oracle>>,
    splitting: Splitting,
    /// The rules have not fitted one layout, so no further one is tried.
    has_given_up: bool,
    free_memory_at_entry: u64,
}

impl Layouts {
    pub fn new(name: &'static str, job: &Job, prepare: Prepare) -> Self {
        Self {
            name,
            job: job.clone(),
            prepare,
            oracles: Vec::new(),
            splitting: Splitting::WhereItPays,
            has_given_up: false,
            free_memory_at_entry: job.budget.free_memory(),
        }
    }

    fn current(&mut self) -> &mut dyn Oracle {
        &mut **self.oracles.last_mut().expect("a layout was prepared")
    }
}

impl Oracle for Layouts {
    fn description(&self) -> Description {
        let unready = || Description::new(self.name, "the position is made of cells");
        self.oracles.last().map_or_else(unready, |oracle| oracle.description())
    }

    /// The region is that of the layouts that fit, which `prepare` finds.
    fn covers(&self, state: &State) -> bool {
        !self.has_given_up || self.oracles.iter().any(|oracle| oracle.covers(state))
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Step<()>> {
        if let Some(place) = self.oracles.iter().rposition(|oracle| oracle.covers(state)) {
            self.oracles[place..].rotate_left(1);
            return Ok(Step::Done(()));
        }
        // Old tables must not leave the new one without room.
        if self.job.budget.free_memory() < self.free_memory_at_entry / 2 {
            self.oracles.clear();
        }
        let prepared = (self.prepare)(&self.job, state, allowance, self.splitting)?;
        self.has_given_up = matches!(prepared, Step::Declined(_));
        let Step::Done(oracle) = prepared else { return Ok(prepared.map(drop)) };
        self.oracles.drain(..self.oracles.len().saturating_sub(MOST_LAYOUTS - 1));
        self.oracles.push(oracle);
        self.current().prepare(state, allowance)
    }

    /// Starts that differ in an integer field would each need a layout of their own.
    fn expect(&mut self, starts: &[Extent]) {
        let mut fields = self.job.instance.program.fields().zip(starts);
        if fields.any(|(field, start)| field.ty == Type::Int && start.items.count() > 1) {
            (self.has_given_up, self.oracles) = (true, Vec::new());
        }
    }

    fn value(&mut self, state: &State, turn: &mut Turn) -> Result<Step<Measured>> {
        let error = match self.current().value(state, turn) {
            Err(error) if self.splitting == Splitting::WhereItPays => error,
            found => return found,
        };
        if error.kind() != ErrorKind::Memory && error.code() != Some(ErrorCode::Uncuttable) {
            return Err(error);
        }
        // A search of the whole replaces its entries, so it fits any memory.
        self.splitting = Splitting::Never;
        self.oracles.clear();
        Ok(Step::Paused)
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.current().is_at_hand(state)
    }

    fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        self.current().best_move(state, goal)
    }
}
