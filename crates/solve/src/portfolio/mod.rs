//! The one place where an engine is chosen.
//!
//! The first [entrant](entrants) that takes a position leads, and one that declines hands over to the
//! next. While the leader goes on for long, its [rivals] get a share of the work, in doubling laps.

mod engine;
mod entrants;
mod list_sum;
mod loopy;
mod loopy_items;
mod misere;
mod moves;
mod near_miss;
mod rivals;
mod rows;
mod seat;
mod sorted_key;
mod sources;
mod stand_in;
mod sums;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use engine::Engine;
use entrants::{FEWEST_MOVES, LEADERS, Leader, Role};
pub(crate) use loopy::{Reduced, unless_cyclic};
use rivals::Rivals;
pub(crate) use rows::Found;
use seat::Seat;
pub(crate) use sums::SumPlans;

use crate::refusal::Refusal;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Error, ErrorCode, ErrorKind, Result, Work};
use caniwin_core::values::{Code, Measure, Measured};
use caniwin_engines::demand::{Circumstances, Demand, Lessons, MANY_STARTS, Sweeping};
use caniwin_engines::oracle::{Description, Job, Oracle, Outlook, Turn};
use caniwin_engines::race::{Step, race};
use caniwin_engines::search::Reference;
use caniwin_ir::Lattice;
use caniwin_lang::{Extent, Instance, Machine, State};

/// A family that search could outrun works this long before search gets a turn.
const FIRST_LAP: Work = 16 * MILLISECOND;
const WORK_TO_RECOGNISE: Work = 1300;
/// Before a sweep of wide positions, rivals look as they would after this much search for each cell.
const LOOK_PER_CELL: Work = 8;

/// Gives the value of any position of one game, in one measure.
pub struct Portfolio {
    job: Job,
    engine: Engine,
    machine: Machine,
    demand: Demand,
    /// The families come first.
    places: Vec<Place>,
    families: usize,
    /// How many of the first need not be looked at again. The next is the game's family, if any is.
    passed: usize,
    /// There is a checkpoint, and no engine is yet known to keep it.
    lacks_keeper: bool,
    rivals: Rivals,
    /// For families that have yet to enter.
    announced: Vec<Extent>,
    /// A start has been found from which play may end.
    may_end: bool,
    /// Who has answered so far, the latest last.
    answered: Vec<Answerer>,
    /// Of the latest engine for any rules, which may since have been dropped.
    latest_search: Option<Description>,
    lease: Lease,
}

struct Place {
    leader: &'static Leader,
    seat: Seat,
    /// Why it last declined a single position, which leaves it in its seat.
    objection: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answerer {
    Family(usize),
    /// An engine for any rules, as leader or as rival.
    Search,
}

/// Who leads for one position.
#[derive(Clone, Copy)]
enum Lead {
    Ready(usize),
    Preparing,
    NoFamily,
}

#[derive(Clone, Copy)]
enum Entrant {
    Leader,
    Rivals,
}

/// An engine that delivers another kind of value has not answered.
#[inline]
fn in_measure(step: Step<Measured>, measure: Measure) -> Step<Code> {
    match step.map(|value| value.code_in(measure)) {
        Step::Done(None) => Step::Declined("what it measures doesn't answer the question"),
        step => step.map(Option::unwrap_or_default),
    }
}

impl Portfolio {
    pub(crate) fn new(job: Job, engine: Engine, circumstances: Circumstances) -> Self {
        let is_modest = caniwin_ir::is_modest(&job.instance.program);
        let admitted = LEADERS.iter().filter(|it| it.role.is_admitted(&job, engine, is_modest));
        let places: Vec<_> =
            admitted.map(|leader| Place { leader, seat: Seat::Unasked, objection: None }).collect();
        Self {
            engine,
            machine: Machine::new(&job.instance, &job.budget),
            demand: Demand::new(&job.instance, circumstances),
            families: places.iter().filter(|place| place.leader.role.is_family()).count(),
            places,
            passed: 0,
            lacks_keeper: job.checkpoint.is_some(),
            rivals: Rivals::new(&job, is_modest),
            announced: Vec::new(),
            may_end: false,
            answered: Vec::new(),
            latest_search: None,
            lease: job.budget.lease(),
            job,
        }
    }

    pub(crate) fn game(&self) -> &Arc<Instance> {
        &self.job.instance
    }

    /// The value where play starts at `state`, so that no `mover` ending applies to it.
    pub fn value(&mut self, state: &State) -> Result<Code> {
        self.lease.cover(state.working_bytes(), || "a position of this size".into())?;
        let family = self.first_family()?;
        if let Some(value) = self.rivals.encore(state)? {
            return Ok(value);
        } else if let Some(outcome) = self.machine.ending(state)? {
            let covering =
                family.filter(|&place| self.places[place].seat.covering(state).is_some());
            self.credit(covering.map_or(Answerer::Search, Answerer::Family));
            return Ok(outcome as Code);
        }
        let raced =
            race([Entrant::Leader, Entrant::Rivals], FIRST_LAP, |entrant, lap| match entrant {
                Entrant::Leader => self.lead(state, lap),
                Entrant::Rivals => {
                    let found = self.rivals.look(lap, Outlook::Preparing, state, &self.demand)?;
                    Ok(Step::of(found.inspect(|_| self.credit(Answerer::Search))))
                }
            });
        Ok(raced?.expect("the last leader never declines"))
    }

    /// Gives the leader a lap. Only a family pauses, as a search lets its rivals in by itself.
    fn lead(&mut self, state: &State, lap: Work) -> Result<Step<Code>> {
        let place = match self.family_for(state, lap) {
            Ok(Lead::Ready(place)) => place,
            Ok(Lead::Preparing) => return Ok(Step::Paused),
            Ok(Lead::NoFamily) => return self.search(state).map(Step::Done),
            // Search may yet fit where the family doesn't.
            Err(error) if error.kind() == ErrorKind::Memory && self.rivals.has_stand_in() => {
                self.rivals.forget();
                let asked = self.places[self.passed..self.families].iter_mut();
                for place in asked.filter(|place| place.seat.oracle().is_some()) {
                    place.seat = Seat::Declined("it ran out of memory");
                }
                self.passed = self.families;
                let first_of_its_kind =
                    |second: Error| if second.kind() == error.kind() { error } else { second };
                return self.search(state).map(Step::Done).map_err(first_of_its_kind);
            }
            Err(error) => return Err(error),
        };
        self.credit(Answerer::Family(place));
        Ok(Step::of(self.step(place, state)?))
    }

    /// The engine at a family's place, which is asked to enter the first time.
    fn family(&mut self, place: usize) -> Result<Option<&mut (dyn Oracle + 'static)>> {
        let Place { leader, seat, .. } = &mut self.places[place];
        if let Seat::Unasked = seat {
            self.job.budget.spend(WORK_TO_RECOGNISE)?;
            *seat = Seat::ask(leader.enter, &self.job, &mut self.demand)?;
            if let Some(oracle) = seat.oracle_mut().filter(|_| !self.announced.is_empty()) {
                oracle.expect(&self.announced);
            }
        }
        Ok(seat.oracle_mut())
    }

    /// The place of the first family that recognises the rules.
    #[inline]
    fn first_family(&mut self) -> Result<Option<usize>> {
        if self.lacks_keeper {
            self.require_keeper()?;
            self.lacks_keeper = false;
        }
        while self.passed < self.families {
            let place = self.passed;
            if self.places[place].seat.oracle().is_some() || self.family(place)?.is_some() {
                return Ok(Some(place));
            }
            self.passed += 1;
        }
        Ok(None)
    }

    /// Lets the game's family prepare for `state`, for about `allowance`.
    fn family_for(&mut self, state: &State, allowance: Work) -> Result<Lead> {
        let Some(first) = self.first_family()? else { return Ok(Lead::NoFamily) };
        for place in first..self.families {
            match self.prepare(place, state, allowance)? {
                Lead::NoFamily if self.places[place].leader.role == Role::FamilyByTrial => {}
                lead => return Ok(lead),
            }
        }
        Ok(Lead::NoFamily)
    }

    #[inline]
    fn prepare(&mut self, place: usize, state: &State, allowance: Work) -> Result<Lead> {
        let Some(oracle) = self.family(place)?.filter(|oracle| oracle.covers(state)) else {
            return Ok(Lead::NoFamily);
        };
        match oracle.prepare(state, allowance) {
            Ok(Step::Done(())) => Ok(Lead::Ready(place)),
            Ok(Step::Paused) => Ok(Lead::Preparing),
            Ok(Step::Declined(reason)) => {
                self.places[place].objection = Some(reason);
                Ok(Lead::NoFamily)
            }
            Err(error) => {
                self.credit(Answerer::Family(place));
                Err(error)
            }
        }
    }

    /// Fails unless an engine keeps the checkpoint.
    fn require_keeper(&mut self) -> Result<()> {
        if self.demand.circumstances.games > 1 {
            return Err(Refusal::CheckpointOfSeveral.into());
        }
        let is_kept = self.families > 0 && self.family(0)?.is_some();
        if is_kept { Ok(()) } else { Err(Refusal::NoCheckpoint.into()) }
    }

    /// The value by the engines for any rules. Only a rival may settle a long search without meeting
    /// a fault that the interpreter would come to.
    fn search(&mut self, state: &State) -> Result<Code> {
        self.credit(Answerer::Search);
        if let Some(value) = self.rivals.at_once(state)? {
            return Ok(value);
        }
        let error = loop {
            match self.searcher_for(state).and_then(|place| self.step(place, state)) {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => {}
                Err(error) => break error,
            }
        };
        if error.kind() != ErrorKind::Memory && error.code() != Some(ErrorCode::Overflow) {
            return Err(error);
        }
        self.rivals.last_look(state, &self.demand).ok().flatten().ok_or(error)
    }

    /// The place of the engine for any rules that has entered. There is at most one.
    #[inline]
    fn searcher(&self) -> Option<usize> {
        (self.families..self.places.len()).find(|&place| self.places[place].seat.oracle().is_some())
    }

    /// The place of the first engine for any rules that takes `state`.
    fn searcher_for(&mut self, state: &State) -> Result<usize> {
        match self.searcher() {
            Some(place) if self.places[place].seat.covering(state).is_some() => return Ok(place),
            Some(_) => self.reopen(),
            None => {}
        }
        self.job.budget.check()?;
        for (place, Place { leader, seat, .. }) in
            self.places.iter_mut().enumerate().skip(self.families)
        {
            let Seat::Unasked = seat else { continue };
            // A first try is too short to be worth any analysis.
            if leader.role != Role::FirstTry && !self.may_end {
                caniwin_ir::require_some_end(&self.job.instance, state)?;
                self.may_end = true;
            }
            if leader.role == Role::InBox {
                self.demand.ask_for(state);
            }
            *seat = Seat::ask(leader.enter, &self.job, &mut self.demand)?;
            if let Some(oracle) = seat.oracle() {
                self.latest_search = Some(oracle.description());
                return Ok(place);
            }
        }
        unreachable!("the last leader never declines")
    }

    /// Drops the engine of a box, so that all such are asked again. The interpreter needs no box.
    fn reopen(&mut self) {
        if self.searcher().is_some_and(|place| self.places[place].leader.role != Role::InBox) {
            return;
        }
        for place in self.places.iter_mut().filter(|place| place.leader.role == Role::InBox) {
            place.seat = Seat::Unasked;
        }
    }

    /// Lets the engine at `place` work until it or a rival has the value. `None` if it declines.
    #[inline]
    fn step(&mut self, place: usize, state: &State) -> Result<Option<Code>> {
        let (lessons, mut outrun) = (self.demand.lessons, None);
        let listener = &mut |work, outlook, demand: &Demand| {
            outrun = self.rivals.hear(work, outlook, state, demand)?;
            Ok(if outrun.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let listener = (self.engine != Engine::Reference).then_some(listener as _);
        let oracle = self.places[place].seat.oracle_mut().expect("it has entered");
        let step = oracle.value(state, &mut Turn { demand: &mut self.demand, listener });
        let step = step.map(|step| in_measure(step, self.job.measure));
        match self.settle(place, lessons, step)?.or(outrun) {
            None if self.demand.lessons.sweeping == Sweeping::Better
                && self.demand.lessons != lessons =>
            {
                self.look_before_sweep(state)
            }
            found => Ok(found),
        }
    }

    /// Unseats an engine that has declined or failed. `known` is what had been learnt before its turn.
    #[inline]
    fn settle<T>(
        &mut self,
        place: usize,
        known: Lessons,
        step: Result<Step<T>>,
    ) -> Result<Option<T>> {
        match step {
            Ok(Step::Done(found)) => return Ok(Some(found)),
            Ok(Step::Paused) => {}
            Ok(Step::Declined(reason)) => {
                self.places[place].seat = Seat::Declined(reason);
                if self.demand.lessons != known {
                    self.reopen();
                }
            }
            Err(error) => {
                // One that only ran out of time can go on later.
                if self.places[place].leader.role == Role::InBox && self.job.budget.check().is_ok()
                {
                    self.reopen();
                }
                return Err(error);
            }
        }
        Ok(None)
    }

    /// A sweep tries every move of a loss, and may be misled in each win as search was.
    fn look_before_sweep(&mut self, state: &State) -> Result<Option<Code>> {
        let facts = self.demand.facts();
        let cells = Lattice::new(facts).map_or(0, |lattice| lattice.len);
        if self.demand.asked > 1
            || facts.most_moves < FEWEST_MOVES
            || u128::from(cells) <= MANY_STARTS
        {
            return Ok(None);
        }
        self.rivals.look(LOOK_PER_CELL * cells, Outlook::LongLines, state, &self.demand)
    }

    /// Drops all that the engines for any rules have solved, but not what they have learnt.
    fn forget_search(&mut self) {
        for Place { leader, seat, .. } in &mut self.places[self.families..] {
            let is_spent = leader.role == Role::FirstTry;
            *seat = if is_spent { Seat::Declined("it has had its turn") } else { Seat::Unasked };
        }
        self.rivals.forget();
    }

    #[inline]
    fn credit(&mut self, answerer: Answerer) {
        if self.answered.last() != Some(&answerer) {
            if answerer != Answerer::Search {
                self.rivals.end_encores();
            }
            self.answered.retain(|&earlier| earlier != answerer);
            self.answered.push(answerer);
        }
    }

    pub(crate) fn descriptions(&self) -> impl Iterator<Item = Description> {
        self.answered.iter().filter_map(|&answerer| match answerer {
            Answerer::Family(place) => Some(self.places[place].seat.oracle()?.description()),
            Answerer::Search => Some(self.description_of_search()),
        })
    }

    fn description_of_search(&self) -> Description {
        let searcher = || Some(self.places[self.searcher()?].seat.oracle()?.description());
        let known =
            self.rivals.description().or_else(searcher).or_else(|| self.latest_search.clone());
        known.unwrap_or_else(|| Reference::description(self.job.measure))
    }

    /// The engines that have declined the game or one of its positions, each with its latest reason.
    pub(crate) fn refusals(&self) -> impl Iterator<Item = Description> {
        self.places.iter().filter_map(|Place { leader, seat, objection }| match seat {
            _ if leader.role == Role::FirstTry => None,
            Seat::Declined(reason) => Some(Description::new(leader.name, *reason)),
            _ => objection.map(|reason| Description::new(leader.name, reason)),
        })
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        let mut oracles = self.places.iter_mut().filter_map(|place| place.seat.oracle_mut());
        oracles.try_for_each(|oracle| oracle.save())
    }
}
