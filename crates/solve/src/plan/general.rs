//! The general solver: it studies the rules over the positions asked about, and picks a tactic.
//!
//! A tactic that turns out not to fit is struck off, and the next takes over. The last is the
//! reference, so every error is the reference's. Only a [scout](super::scouts) may settle a long search
//! without meeting a fault that the reference would come to.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Circumstances;
use super::scouts::{Outlook, Scouts};
use super::tactic::Tactic;
use crate::Engine;
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Budget, ErrorCode, ErrorKind, Result, Stop, Threshold, Work};
use caniwin_core::values::{Code, Measure};
use caniwin_engines::oracle::{Description, Job, Run, unwatched};
#[cfg(feature = "jit")]
use caniwin_engines::packed::{
    compiled::{Hints, Packed, Setback},
    explored::Explored,
};
use caniwin_engines::retrograde::{Inverted, Unsettled};
use caniwin_engines::search::Reference;
use caniwin_engines::sweep::Swept;
use caniwin_ir::{Facts, Lattice};
use caniwin_lang::{Extent, Interval, Machine, Narrowing, State};

/// A position costs search about as much as this many cells cost a sweep.
const CELLS_PER_POSITION: u64 = 32;
/// Search gives way to a sweep after this part of the sweep's work.
#[cfg(feature = "jit")]
const PATIENCE: u64 = 8;
/// About what compiling costs. Where games are many, each gets this much on the interpreter first.
const FIRST_TRY: Work = MILLISECOND;
const FEW_GAMES: usize = 4;
/// A short game may be found near the start of a box that is too large for anything else.
const FIRST_TRY_NEARBY: Work = 20 * MILLISECOND;
/// Search would need more memory for this many starts than a sweep.
const MANY_STARTS: u128 = 1 << 16;
/// A sweep keeps only its last rows, and to go back through it is to sweep again and keep them all.
const MOST_CELLS_RETRACED: u64 = 1 << 25;
/// What breadth-first search gets at least, after a line with no bound has overflowed or filled the memory.
const LAST_LOOK: Threshold<Work> = Threshold { tuned: 2000 * MILLISECOND, low: MILLISECOND };
/// Before a sweep of wide positions, scouts look as they would after this much search for each cell.
#[cfg(feature = "jit")]
const LOOK_PER_CELL: Work = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sweeping {
    Undecided,
    /// Search found most of the box to be needed.
    Better,
    Unfit,
}

pub(super) struct General {
    machine: Machine,
    measure: Measure,
    tactic: Tactic,
    /// Holds every position asked about or announced. It is empty before the first.
    starts: Vec<Extent>,
    /// How many such positions there are.
    asked: u128,
    /// Rows are shown as they come, so a table too large to finish is still worth starting.
    streams: bool,
    sweeping: Sweeping,
    /// Search has met a cycle, or without compiled code might meet one.
    goes_backwards: bool,
    /// A start has been found from which play may end.
    may_end: bool,
    /// Only for outcomes.
    scouts: Option<Scouts>,
    /// Whether they look while search goes on, rather than only once it has failed.
    scouts_race: bool,
    #[cfg(feature = "jit")]
    hints: Hints,
    /// Of the latest tactic.
    description: Description,
    budget: Budget,
}

impl General {
    pub fn new(job: &Job, circumstances: Circumstances) -> Self {
        let Job { instance, measure, budget, .. } = job;
        let first_try = |allowance| {
            Tactic::FirstTry(Reference::new(instance, *measure, &budget.within(allowance)))
        };
        let tactic = match circumstances.engine {
            Engine::Reference => {
                Tactic::Reference(Reference::as_written(instance, *measure, budget))
            }
            _ if !caniwin_ir::is_modest(&instance.program) => {
                Tactic::Reference(Reference::new(instance, *measure, budget))
            }
            _ if circumstances.games > FEW_GAMES => first_try(FIRST_TRY),
            _ if Reference::is_breadth_first(*measure) => first_try(FIRST_TRY_NEARBY),
            _ => Tactic::Unchosen,
        };
        let has_scouts = *measure == Measure::Outcome
            && !instance.program.splits()
            && caniwin_ir::is_modest(&instance.program);
        Self {
            machine: Machine::new(instance, budget),
            measure: *measure,
            tactic,
            starts: Vec::new(),
            asked: 0,
            streams: circumstances.streams,
            sweeping: Sweeping::Undecided,
            goes_backwards: false,
            may_end: false,
            scouts: has_scouts.then(|| Scouts::new(instance, budget)),
            scouts_race: circumstances.engine != Engine::Reference,
            #[cfg(feature = "jit")]
            hints: Hints::new(*measure),
            description: Reference::description(*measure),
            budget: budget.clone(),
        }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn description(&self) -> Description {
        self.scouts
            .as_ref()
            .and_then(Scouts::description)
            .unwrap_or_else(|| self.description.clone())
    }

    /// Drops the solved positions.
    pub fn forget(&mut self) {
        let is_modest = caniwin_ir::is_modest(&self.machine.instance.program);
        self.tactic = if is_modest { Tactic::Unchosen } else { self.reference() };
        self.scouts
            .iter_mut()
            .for_each(|scouts| *scouts = Scouts::new(&self.machine.instance, &self.budget));
    }

    /// Grows the starts to hold `more`, by at least half, so that they seldom need to grow again.
    fn include(&mut self, more: &[Extent]) {
        if self.tactic.facts().is_some() {
            self.tactic = Tactic::Unchosen;
        }
        if self.starts.is_empty() {
            self.starts = more.to_vec();
        }
        let ranges = &self.machine.instance.ranges;
        for ((start, more), range) in self.starts.iter_mut().zip(more).zip(ranges) {
            let joined = start.join(*more);
            let is_number = joined.len.high == 0 && joined.items.high > 1;
            let roomy = stretch(start.items, more.items).meet(*range).join(joined.items);
            let items = if is_number { roomy } else { joined.items };
            *start = Extent { items, len: stretch(start.len, more.len), inner: joined.inner };
        }
    }

    fn choose(&mut self, state: &State) -> Result<Tactic> {
        let facts = Arc::new(Facts::new(&self.machine.instance, &self.starts));
        if Reference::is_breadth_first(self.measure) && !facts.infallible {
            // Going deep first would meet faults, or endless play, that the answer doesn't depend on.
            return Ok(self.reference());
        }
        if self.goes_backwards {
            return self.choose_retrograde(&facts);
        }
        let lattice = Lattice::new(&facts).filter(|_| self.sweeping != Sweeping::Unfit);
        if let Some(lattice) = lattice.as_ref().filter(|lattice| self.is_dense(&facts, lattice)) {
            match Swept::new(&facts, lattice, self.measure, &self.budget) {
                Ok(Some(swept)) => return Ok(Tactic::Swept(swept)),
                Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
                Err(_) if self.streams && self.asked > MANY_STARTS => {
                    (self.starts, self.asked, self.streams) = (Extent::all_of(state), 1, false);
                    return self.choose(state);
                }
                Err(error) if self.asked > MANY_STARTS => return Err(error),
                Ok(None) | Err(_) => self.sweeping = Sweeping::Unfit,
            }
        }
        #[cfg(feature = "jit")]
        {
            let alternative = lattice.filter(|_| self.sweeping == Sweeping::Undecided);
            let most =
                alternative.map_or(u64::MAX, |lattice| lattice.len / CELLS_PER_POSITION / PATIENCE);
            if let Some(packed) =
                Packed::new(facts.clone(), state, self.measure, self.hints, most, &self.budget)?
            {
                return Ok(Tactic::Packed(packed));
            }
        }
        // Compiling also gives up when the budget is spent, which says nothing about the rules.
        self.budget.check()?;
        if !cfg!(feature = "jit") && self.measure == Measure::Outcome && !facts.has_no_cycle() {
            self.goes_backwards = true;
            return self.choose_retrograde(&facts);
        }
        Ok(self.reference())
    }

    fn choose_retrograde(&self, facts: &Arc<Facts>) -> Result<Tactic> {
        if let Some(inverted) = Inverted::new(facts, &self.budget) {
            return Ok(Tactic::Inverted(inverted));
        }
        #[cfg(feature = "jit")]
        if facts.is_finite()
            && let Some(explored) = Explored::new(facts, &self.budget)?
        {
            return Ok(Tactic::Explored(Box::new(explored)));
        }
        self.budget.check().map(|()| self.reference())
    }

    /// Whether enough of the box is needed for a sweep to beat search.
    fn is_dense(&self, facts: &Facts, lattice: &Lattice) -> bool {
        let asked_enough = u128::from(lattice.len / CELLS_PER_POSITION) <= self.asked;
        let all_needed = self.measure != Measure::Outcome && facts.reaches_neighbours();
        asked_enough || all_needed || self.sweeping == Sweeping::Better || !cfg!(feature = "jit")
    }

    fn reference(&self) -> Tactic {
        Tactic::Reference(Reference::new(&self.machine.instance, self.measure, &self.budget))
    }

    fn adopt(&mut self, tactic: Tactic) {
        self.description = tactic.description(self.measure);
        self.tactic = tactic;
    }

    /// A sweep that ran out of time can go on later. Any other that stops is dropped.
    fn recover_from_sweep(&mut self, stop: Stop) -> Result<()> {
        self.budget.check()?;
        self.tactic = Tactic::Unchosen;
        match stop {
            Stop::Failed(error) if error.kind() != ErrorKind::Rules => return Err(error),
            _ => self.sweeping = Sweeping::Unfit,
        }
        Ok(())
    }

    #[cfg(feature = "jit")]
    fn recover_from_search(&mut self, setback: Setback) -> Result<()> {
        if !matches!(setback, Setback::Interrupted(_) | Setback::Paused) {
            self.tactic = Tactic::Unchosen;
        }
        match setback {
            Setback::Paused => {}
            Setback::Failed(error)
                if error.kind() == ErrorKind::Memory
                    && Reference::is_breadth_first(self.measure) =>
            {
                self.adopt(self.reference())
            }
            Setback::Failed(error) | Setback::Interrupted(error) => return Err(error),
            Setback::Dense => self.sweeping = Sweeping::Better,
            Setback::Outgrown(reached) => self.include(&reached),
            Setback::Retry(hints) => self.hints = hints,
            Setback::Cycle if self.measure == Measure::Outcome => self.goes_backwards = true,
            Setback::Cycle | Setback::Unfit => self.adopt(self.reference()),
        }
        Ok(())
    }

    /// Retrograde analysis goes through more than the reference does, so only the clock ends the job.
    fn recover_from_retrograde(&mut self, stop: Unsettled) -> Result<()> {
        self.tactic = Tactic::Unchosen;
        match stop {
            Unsettled::Paused => {}
            Unsettled::Failed(error)
                if matches!(error.kind(), ErrorKind::Time | ErrorKind::Cancelled) =>
            {
                return Err(error);
            }
            _ => self.adopt(self.reference()),
        }
        Ok(())
    }

    pub fn value(&mut self, state: &State) -> Result<Code> {
        if let Some(outcome) = self.machine.ending(state)? {
            return Ok(outcome as Code);
        } else if let Some(value) =
            self.scouts.as_mut().map_or(Ok(None), |scouts| scouts.at_once(state))?
        {
            return Ok(value);
        }
        let error = loop {
            let mut scouted = None;
            let stepped = self.step(state, &mut scouted).map(|own| own.or(scouted));
            match stepped {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => {}
                Err(error) => break error,
            }
        };
        let may_be_endless =
            error.kind() == ErrorKind::Memory || error.code() == Some(ErrorCode::Overflow);
        match self.scouts.as_mut().filter(|_| may_be_endless) {
            Some(scouts) => scouts
                .last_look(LAST_LOOK.under(&self.budget), state, &self.starts)
                .ok()
                .flatten()
                .ok_or(error),
            None => Err(error),
        }
    }

    /// Tries the present tactic, or replaces it. If a scout is first, it pauses the tactic and leaves the value in `scouted`.
    fn step(&mut self, state: &State, scouted: &mut Option<Code>) -> Result<Option<Code>> {
        // A first try is too short to be worth the analysis.
        if !self.may_end && !matches!(self.tactic, Tactic::FirstTry(_)) {
            caniwin_ir::require_some_end(&self.machine.instance, state)?;
            self.may_end = true;
        }
        if self.tactic.needs_choosing_for(state) {
            self.include(&Extent::all_of(state));
        }
        let is_exhaustive = self.goes_backwards && self.tactic.facts().is_some();
        let (mut scouts, starts) =
            (self.scouts.as_mut().filter(|_| self.scouts_race), &self.starts);
        let watch = &mut |work, depth| {
            let outlook =
                if is_exhaustive { Outlook::Exhaustive } else { Outlook::at_depth(depth) };
            *scouted = scouts
                .as_mut()
                .map_or(Ok(None), |scouts| scouts.hear(work, outlook, state, starts))?;
            Ok(if scouted.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        match &mut self.tactic {
            Tactic::Reference(reference) => return reference.value(state, watch),
            Tactic::FirstTry(reference) => match reference.value(state, &mut unwatched) {
                Err(error) if error.is_over_budget() => self.tactic = Tactic::Unchosen,
                answer => return answer,
            },
            Tactic::Unchosen => {
                self.budget.check()?;
                let tactic = self.choose(state)?;
                self.adopt(tactic);
            }
            Tactic::Swept(swept) => match swept.value(state) {
                Ok(value) => return Ok(Some(value)),
                Err(stop) => self.recover_from_sweep(stop)?,
            },
            Tactic::Leaps(..) => unreachable!("only a scout leaps outside a box"),
            Tactic::Inverted(inverted) => match inverted.value(state, watch) {
                Ok(outcome) => return Ok(Some(outcome as Code)),
                Err(stop) => self.recover_from_retrograde(stop)?,
            },
            #[cfg(feature = "jit")]
            Tactic::Explored(explored) => match explored.value(state, watch) {
                Ok(outcome) => return Ok(Some(outcome as Code)),
                Err(stop) => self.recover_from_retrograde(stop)?,
            },
            #[cfg(feature = "jit")]
            Tactic::Packed(packed) => match packed.value(state, &mut self.machine, watch) {
                Ok(value) => return Ok(Some(value)),
                Err(setback) => {
                    let (facts, is_dense) =
                        (packed.facts.clone(), matches!(setback, Setback::Dense));
                    self.recover_from_search(setback)?;
                    if is_dense {
                        return self.look_before_sweep(&facts, state);
                    }
                }
            },
        }
        Ok(None)
    }

    /// A sweep tries every move of a loss, and may be misled in each win as search was.
    #[cfg(feature = "jit")]
    fn look_before_sweep(&mut self, facts: &Facts, state: &State) -> Result<Option<Code>> {
        let is_worthwhile = self.asked <= 1 && facts.most_moves >= super::scouts::FEWEST_MOVES;
        let cells = Lattice::new(facts).map_or(0, |lattice| lattice.len);
        match self.scouts.as_mut().filter(|_| is_worthwhile && cells > MANY_STARTS as u64) {
            Some(scouts) => {
                scouts.look(LOOK_PER_CELL * cells, Outlook::LongLines, state, &self.starts)
            }
            None => Ok(None),
        }
    }

    pub fn expect(&mut self, starts: &[Extent], count: u128) {
        let covers = |facts: &Facts| {
            facts.fields.iter().zip(starts).all(|(field, start)| field.covers(*start))
        };
        if !self.tactic.facts().is_some_and(covers) {
            self.asked = self.asked.saturating_add(count);
            self.include(starts);
        }
    }

    pub fn run(&mut self, first: &State, field: usize, values: &mut [Code]) -> Run {
        if let Tactic::Swept(swept) = &mut self.tactic
            && swept.facts.covers(first)
            && swept.facts.covers(&Run::last(first, field, values))
        {
            let Err(stop) = swept.read(first, field, values) else { return Run::whole(values) };
            if let Err(error) = self.recover_from_sweep(stop) {
                return Run { found: 0, result: Err(error) };
            }
        }
        Run::one_by_one(first, field, values, |state| self.value(state))
    }

    pub fn hint(&mut self, state: &State) -> Option<Narrowing> {
        self.scouts.as_mut()?.hint(state)
    }

    pub fn can_retrace(&self) -> bool {
        !matches!(&self.tactic, Tactic::Swept(swept) if swept.cells() > MOST_CELLS_RETRACED)
    }

    pub fn is_at_hand(&mut self, state: &State) -> bool {
        let is_known = self.tactic.knows(state)
            || self.scouts.as_ref().is_some_and(|scouts| scouts.knows(state));
        is_known || !matches!(self.machine.ending(state), Ok(None))
    }

    pub fn solved_at(&mut self, state: &State) -> Result<u64> {
        if self.goes_backwards || self.tactic.facts().is_none() {
            self.value(state)?;
        }
        match &mut self.scouts {
            Some(scouts) => scouts.solved_at(state, &mut self.tactic),
            None => self.tactic.solved_at(state),
        }
    }
}

/// Covers both, with a margin on each side where `new` reaches beyond `old`. It passes zero only if they do.
fn stretch(old: Interval, new: Interval) -> Interval {
    let all = old.join(new);
    let margin = if old.is_empty() { 0 } else { (all.count() / 2) as i64 & i64::MAX };
    let low = if all.low < old.low {
        all.low.saturating_sub(margin).max(all.low.min(0))
    } else {
        all.low
    };
    let high = if all.high > old.high { all.high.saturating_add(margin) } else { all.high };
    Interval::new(low, high)
}
