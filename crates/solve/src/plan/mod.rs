//! The one place where an engine is chosen.
//!
//! A game gets the first specialised engine that recognises its rules. That engine answers inside
//! the region where it says it is valid, and the general solver answers everywhere else. Rules that
//! amount to simpler rules are first reduced to those, which get a plan of their own.

mod general;
mod list_sum;
mod scouts;
mod sorted_key;
mod sources;
mod sums;
mod tactic;

use general::General;
pub(super) use sums::SumPlans;

use super::Engine;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::{MICROSECOND, MILLISECOND};
use caniwin_core::runtime::{Error, ErrorKind, Result, Work};
use caniwin_core::values::Code;
use caniwin_engines::heap::{self, Survey};
use caniwin_engines::oracle::{
    Description, Goal, Job, Oracle, Readiness, Recogniser, Run, Tally, Wanted,
};
use caniwin_engines::sweep::RareLosses;
use caniwin_engines::{board, divisor, pool};
use caniwin_lang::{Extent, Interval, Narrowing, Origin, State};

struct Specialist {
    recognise: Recogniser,
    /// Whether recognising is quick even for rules too large to analyse.
    takes_any_size: bool,
    keeps_checkpoint: bool,
}

const SPECIALISTS: [Specialist; 4] = [
    Specialist { recognise: heap::oracle::recognise, takes_any_size: true, keeps_checkpoint: true },
    Specialist {
        recognise: divisor::oracle::recognise,
        takes_any_size: false,
        keeps_checkpoint: false,
    },
    Specialist {
        recognise: pool::oracle::recognise,
        takes_any_size: false,
        keeps_checkpoint: false,
    },
    Specialist {
        recognise: board::oracle::recognise,
        takes_any_size: false,
        keeps_checkpoint: false,
    },
];

/// Gives an oracle that answers from a plan for derived rules, if the job's rules have such.
type Reduction = fn(&Job, Circumstances) -> Result<Option<Box<dyn Oracle>>>;

const REDUCTIONS: [Reduction; 2] = [list_sum::reduce, sorted_key::reduce];

pub(super) const NO_CHECKPOINT: &str = "only the heap engine keeps a checkpoint: it finds outcomes and \
    Grundy values of subtraction games, and in normal play of octal games and Grundy's game";

/// A specialist that search could outrun works this long before search gets a turn.
const FIRST_LAP: Work = 16 * MILLISECOND;
const WORK_TO_STUDY_A_LIST: Work = 120 * MICROSECOND;
/// Search gets this part of the specialist's work.
const RIVAL_SHARE: Work = 4;
/// How many copies of a position the interpreter may hold while it makes a move.
const WORKING_COPIES: u64 = 5;

/// What the planner is told besides the job.
#[derive(Clone, Copy)]
pub struct Circumstances {
    pub engine: Engine,
    /// How many games the planner has taken on, this one included.
    pub games: usize,
    /// Whether answers are shown as they are found.
    pub streams: bool,
}

/// Gives the value of any position of one game, in one measure.
pub struct Plan {
    job: Job,
    circumstances: Circumstances,
    is_made: bool,
    specialist: Option<Box<dyn Oracle>>,
    general: General,
    /// Search on a counted share of work, while the specialist is unfinished.
    rival: Option<Box<General>>,
    announced: Vec<Extent>,
    /// Who has answered so far, the latest last.
    answered: Vec<Answerer>,
    lease: Lease,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answerer {
    Specialist,
    General,
    Rival,
}

impl Plan {
    pub fn new(job: Job, circumstances: Circumstances) -> Self {
        Self {
            general: General::new(&job, circumstances),
            lease: job.budget.lease(),
            is_made: false,
            specialist: None,
            rival: None,
            announced: Vec::new(),
            answered: Vec::new(),
            job,
            circumstances,
        }
    }

    /// Makes `oracle` the specialist, whatever the rules are.
    pub fn adopt(&mut self, oracle: Box<dyn Oracle>) {
        (self.specialist, self.is_made) = (Some(oracle), true);
    }

    fn specialist(&mut self) -> Result<Option<&mut (dyn Oracle + 'static)>> {
        if !self.is_made {
            self.specialist = self.choose_specialist()?;
            self.is_made = true;
            if let Some(specialist) =
                self.specialist.as_mut().filter(|_| !self.announced.is_empty())
            {
                specialist.expect(&self.announced);
            }
        }
        Ok(self.specialist.as_deref_mut())
    }

    fn choose_specialist(&self) -> Result<Option<Box<dyn Oracle>>> {
        let has_checkpoint = self.job.checkpoint.is_some();
        if has_checkpoint && self.circumstances.games > 1 {
            return Err(Error::input(
                "a checkpoint holds one game, with one value for each parameter",
            ));
        }
        let is_modest = caniwin_ir::is_modest(&self.job.instance.program);
        let may_reduce = self.circumstances.engine == Engine::Auto && is_modest && !has_checkpoint;
        if may_reduce && self.job.instance.program.fields().any(|field| field.ty.is_sequence()) {
            self.job.budget.spend(WORK_TO_STUDY_A_LIST)?;
        }
        for reduce in REDUCTIONS.iter().filter(|_| may_reduce) {
            if let Some(oracle) = reduce(&self.job, self.circumstances)? {
                return Ok(Some(oracle));
            }
        }
        let is_eligible = |specialist: &&Specialist| {
            self.circumstances.engine == Engine::Auto
                && (is_modest || specialist.takes_any_size)
                && (specialist.keeps_checkpoint || !has_checkpoint)
        };
        for specialist in SPECIALISTS.iter().filter(is_eligible) {
            if let Some(oracle) = (specialist.recognise)(&self.job)? {
                return Ok(Some(oracle));
            }
            // A recogniser that ran out of time hasn't said that the rules are of another family.
            self.job.budget.spend(2 * MICROSECOND)?;
        }
        if has_checkpoint { Err(Error::input(NO_CHECKPOINT)) } else { Ok(None) }
    }

    /// The specialist, if `state` is in its region.
    fn covering(&mut self, state: &State) -> Result<Option<&mut (dyn Oracle + 'static)>> {
        Ok(self.specialist()?.filter(|specialist| specialist.covers(state)))
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Readiness> {
        let specialist = self.covering(state)?;
        specialist
            .map_or(Ok(Readiness::Declined), |specialist| specialist.prepare(state, allowance))
    }

    /// The specialist, if it covers `state` and can be ready for it within `allowance`.
    fn ready(
        &mut self,
        state: &State,
        allowance: Work,
    ) -> Result<Option<&mut (dyn Oracle + 'static)>> {
        let is_ready = self.prepare(state, allowance)? == Readiness::Ready;
        if is_ready {
            self.credit(Answerer::Specialist);
        }
        Ok(self.specialist.as_deref_mut().filter(|_| is_ready))
    }

    fn credit(&mut self, answerer: Answerer) {
        if self.answered.last() != Some(&answerer) {
            self.answered.retain(|&earlier| earlier != answerer);
            self.answered.push(answerer);
        }
    }

    pub fn descriptions(&self) -> impl Iterator<Item = Description> {
        self.answered.iter().filter_map(|answerer| match answerer {
            Answerer::Specialist => self.specialist.as_ref().map(|oracle| oracle.description()),
            Answerer::General => Some(self.general.description()),
            Answerer::Rival => self.rival.as_ref().map(|rival| rival.description()),
        })
    }

    /// The value where play starts at `state`, so that no `mover` ending applies to it.
    pub fn value(&mut self, state: &State) -> Result<Code> {
        self.lease
            .cover(WORKING_COPIES * state.heap_bytes(), || "a position of this size".into())?;
        let mut lap = FIRST_LAP;
        loop {
            if self.answered.last() == Some(&Answerer::Rival)
                && let Some(value) = self.race(state, lap)?
            {
                return Ok(value);
            }
            match self.prepare(state, lap) {
                Ok(Readiness::Ready) => {
                    self.credit(Answerer::Specialist);
                    return self.specialist.as_mut().expect("it is ready").value(state);
                }
                Ok(Readiness::Unfinished) => self.credit(Answerer::Rival),
                Ok(Readiness::Declined) => break,
                // Search may yet fit where the specialist doesn't.
                Err(error) if error.kind() == ErrorKind::Memory && self.rival.is_some() => {
                    (self.specialist, self.rival) = (None, None);
                    return self.value(state).map_err(|second| {
                        if second.kind() == error.kind() { error } else { second }
                    });
                }
                Err(error) => {
                    self.credit(Answerer::Specialist);
                    return Err(error);
                }
            }
            lap = lap.saturating_mul(2);
        }
        self.credit(Answerer::General);
        self.general.value(state)
    }

    /// Gives search its share of one lap.
    fn race(&mut self, state: &State, lap: Work) -> Result<Option<Code>> {
        let rival = self.rival.get_or_insert_with(|| {
            let job = Job { budget: self.job.budget.within(0), ..self.job.clone() };
            Box::new(General::new(&job, self.circumstances))
        });
        rival.budget().renew(lap / RIVAL_SHARE);
        match rival.value(state) {
            Err(error) if error.is_over_budget() => {
                // It starts afresh, so that it holds no memory that the specialist needs.
                rival.forget();
                self.answered.retain(|&answerer| answerer != Answerer::Rival);
                self.job.budget.check().map(|()| None)
            }
            answer => answer.map(Some),
        }
    }

    /// Says that `count` starts will follow, whose fields lie in `starts`.
    pub fn expect(&mut self, starts: &[Extent], count: u128) {
        self.announced = starts.to_vec();
        self.specialist.iter_mut().for_each(|specialist| specialist.expect(starts));
        self.general.expect(starts, count);
    }

    /// The values at `first` and at the states that follow as one field counts up.
    pub fn run(&mut self, first: &State, field: usize, values: &mut [Code]) -> Run {
        let last = Run::last(first, field, values);
        let lap = if self.answered.last() == Some(&Answerer::Rival) { 0 } else { FIRST_LAP };
        let mut ends = || Ok([self.prepare(first, 0)?, self.prepare(&last, lap)?]);
        match ends() {
            Ok([Readiness::Ready | Readiness::Unfinished, Readiness::Ready]) => {
                self.credit(Answerer::Specialist);
                let run = self.specialist.as_mut().expect("it is ready").run(first, field, values);
                match &run.result {
                    // Between the ends, derived rules may fail. The error must be the reference's.
                    Err(error) if error.kind() == ErrorKind::Rules => {
                        Run::one_by_one(first, field, values, |state| self.value(state))
                    }
                    _ => run,
                }
            }
            Ok([Readiness::Declined, Readiness::Declined]) => {
                self.credit(Answerer::General);
                self.general.run(first, field, values)
            }
            Ok(_) => Run::one_by_one(first, field, values, |state| self.value(state)),
            Err(error) => Run { found: 0, result: Err(error) },
        }
    }

    /// An engine that lists the losses among `starts`, if the rules have one.
    pub fn rare_losses(&mut self, starts: &[Extent]) -> Result<Option<RareLosses>> {
        let Job { instance, budget, .. } = &self.job;
        if self.circumstances.engine != Engine::Auto
            || self.job.checkpoint.is_some()
            || !caniwin_ir::is_modest(&instance.program)
        {
            return Ok(None);
        }
        RareLosses::find(instance, starts, budget)
    }

    pub fn can_count(&mut self) -> Result<bool> {
        Ok(self.specialist()?.is_some_and(|specialist| specialist.can_count()))
    }

    /// Counts as much of a range of the only field as needs no walk through its rows, and gives the rest.
    pub fn count(&mut self, range: Interval, tally: &mut dyn Tally) -> Result<Interval> {
        let Some(specialist) = self.specialist()?.filter(|specialist| specialist.can_count())
        else {
            return Ok(range);
        };
        if !specialist.covers(&State::heap(range.high)) {
            return Ok(range);
        }
        let (mut low, mut covered) = (range.low, range.high);
        while low < covered {
            let middle = (i128::from(low) + i128::from(covered)).div_euclid(2) as i64;
            if specialist.covers(&State::heap(middle)) {
                covered = middle
            } else {
                low = middle + 1
            }
        }
        let (measure, rows) =
            (self.job.measure, Work::try_from(range.count()).unwrap_or(Work::MAX));
        let allowance = FIRST_LAP.max(rows.saturating_mul(MICROSECOND));
        let Some(specialist) = self.ready(&State::heap(range.high), allowance)? else {
            return Ok(range);
        };
        specialist.count(Interval::new(covered, range.high), measure, tally)?;
        Ok(if covered > range.low {
            Interval::new(range.low, covered - 1)
        } else {
            Interval::EMPTY
        })
    }

    /// False where finding this value would be a large job of its own.
    pub fn is_at_hand(&mut self, state: &State) -> Result<bool> {
        Ok(match (self.prepare(state, 0)?, &mut self.specialist, &mut self.rival) {
            (Readiness::Ready, Some(specialist), _) => specialist.is_at_hand(state),
            (Readiness::Unfinished, _, rival) => {
                rival.as_mut().is_some_and(|rival| rival.is_at_hand(state))
            }
            _ => self.general.is_at_hand(state),
        })
    }

    /// Cuts the loops at `state` down to where a winning move is likely to be at hand.
    pub fn hint(&mut self, state: &State) -> Option<Narrowing> {
        self.general.hint(state)
    }

    /// False where following a line of play from the last start would be a large job of its own.
    pub fn can_retrace(&self) -> bool {
        self.general.can_retrace()
    }

    /// When `state` was solved, in games where a winning move may go round in a circle.
    pub fn solved_at(&mut self, state: &State) -> Result<u64> {
        if let (Some(Answerer::Rival), Some(rival)) = (self.answered.last(), &mut self.rival) {
            return if rival.is_at_hand(state) { rival.solved_at(state) } else { Ok(u64::MAX) };
        }
        match self.covering(state)? {
            Some(specialist) => specialist.solved_at(state),
            None => self.general.solved_at(state),
        }
    }

    /// A move that reaches `goal`, if the engine names its own.
    pub fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        self.ready(state, 0)?.map_or(Ok(None), |specialist| specialist.best_move(state, goal))
    }

    /// All the moves that reach `goal`, if the engine names its own.
    pub fn winning_moves(&mut self, state: &State, goal: Goal) -> Result<Option<Vec<Origin>>> {
        self.ready(state, 0)?.map_or(Ok(None), |specialist| specialist.winning_moves(state, goal))
    }

    /// Cuts the loops at `state` down to where the `wanted` moves to `goal` are.
    pub fn narrowing(
        &mut self,
        state: &State,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        self.ready(state, 0)?
            .map_or(Ok(None), |specialist| specialist.narrowing(state, goal, wanted))
    }

    /// The size of the Nim heap that has exactly the moves of `state`, if there is one.
    pub fn nim_heap(&mut self, state: &State) -> Result<Option<i64>> {
        let size = self.covering(state)?.and_then(|specialist| specialist.nim_heap(state));
        if size.is_some() {
            self.credit(Answerer::Specialist);
        }
        Ok(size)
    }

    /// For a heap game: up to `heaps` values, and their period if they prove one.
    pub fn survey(&mut self, heaps: u64) -> Result<Option<Survey<'_>>> {
        if self.specialist()?.is_some() {
            self.credit(Answerer::Specialist);
        }
        Ok(self.specialist.as_mut().and_then(|specialist| specialist.survey(heaps)))
    }

    pub fn save(&mut self) -> Result<()> {
        self.specialist.as_mut().map_or(Ok(()), |specialist| specialist.save())
    }
}
