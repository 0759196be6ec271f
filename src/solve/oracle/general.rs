//! The general solver: it studies the rules over the positions asked about, and picks a method.
//!
//! A method that turns out not to fit is struck off, and the next takes over. The last is the
//! reference, so every answer and every error is the reference's.

use std::sync::Arc;

use super::packed::{Hints, Packed, Setback};
use super::reference::Reference;
use super::swept::Swept;
use super::{Context, Oracle, Run, one_by_one};
use crate::analysis::{Facts, Lattice};
use crate::language::{Extent, Instance, Interval, Machine, State, Value};
#[cfg(feature = "jit")]
use crate::runtime::work::MILLISECOND;
use crate::runtime::{Budget, ErrorKind, Result, Stop, Work};
use crate::values::Measure;

/// A position costs search about as much as this many cells cost a sweep.
const CELLS_PER_POSITION: u64 = 32;
/// Search gives way to a sweep after this part of the sweep's time.
#[cfg(feature = "jit")]
const PATIENCE: u64 = 8;
/// About what compiling costs. Where games are many, each gets this long on the interpreter first.
const FIRST_TRY: Work = MILLISECOND;
const FEW_GAMES: usize = 4;

enum Method {
    /// The interpreter, for as long as compiling would take.
    FirstTry(Reference),
    Unchosen,
    Swept(Swept),
    #[cfg(feature = "jit")]
    Packed(Packed),
    Reference(Reference),
}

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
    method: Method,
    /// Holds every position asked about or announced. It is empty before the first.
    starts: Vec<Extent>,
    /// How many such positions there are.
    asked: u128,
    /// Rows are shown as they come, so a table too large to finish is still worth starting.
    streams: bool,
    sweeping: Sweeping,
    #[cfg(feature = "jit")]
    hints: Hints,
    /// The name and reason of the latest method.
    description: (String, String),
    budget: Budget,
}

impl General {
    pub fn new(instance: &Arc<Instance>, measure: Measure, context: &Context) -> Self {
        let budget = context.budget.clone();
        let method = match context.games > FEW_GAMES {
            true => Method::FirstTry(Reference::new(instance, measure, &budget.within(FIRST_TRY))),
            false => Method::Unchosen,
        };
        Self {
            machine: Machine::new(instance, &budget),
            measure,
            method,
            starts: Vec::new(),
            asked: 0,
            streams: context.streams,
            sweeping: Sweeping::Undecided,
            #[cfg(feature = "jit")]
            hints: Hints::new(measure),
            description: Reference::description(),
            budget,
        }
    }

    fn facts(&self) -> Option<&Facts> {
        match &self.method {
            Method::Swept(swept) => Some(&swept.facts),
            #[cfg(feature = "jit")]
            Method::Packed(packed) => Some(&packed.facts),
            _ => None,
        }
    }

    /// Grows the starts to hold `more`, by at least half, so that they seldom need to grow again.
    fn include(&mut self, more: &[Extent]) {
        if self.facts().is_some() {
            self.method = Method::Unchosen;
        }
        if self.starts.is_empty() {
            self.starts = more.to_vec();
        }
        for ((start, more), range) in
            self.starts.iter_mut().zip(more).zip(&self.machine.instance.ranges)
        {
            let stretch = |old: Interval, new: Interval| {
                let all = old.join(new);
                let margin = if old.is_empty() { 0 } else { (all.count() / 2) as i64 & i64::MAX };
                let low = if all.low < old.low {
                    all.low.saturating_sub(margin).max(all.low.min(0))
                } else {
                    all.low
                };
                Interval::new(
                    low,
                    if all.high > old.high { all.high.saturating_add(margin) } else { all.high },
                )
            };
            let joined = start.join(*more);
            let items = stretch(start.items, more.items).meet(*range).join(joined.items);
            *start = Extent {
                items: if joined.len.high == 0 && joined.items.high > 1 {
                    items
                } else {
                    joined.items
                },
                len: stretch(start.len, more.len),
            };
        }
    }

    fn choose(&mut self, state: &State) -> Result<Method> {
        let instance = self.machine.instance.clone();
        let facts = Arc::new(Facts::new(&instance, &self.starts));
        let lattice = Lattice::new(&facts).filter(|_| self.sweeping != Sweeping::Unfit);
        let is_dense = |lattice: &&Lattice| {
            let asked_enough = u128::from(lattice.len / CELLS_PER_POSITION) <= self.asked;
            let all_needed = self.measure != Measure::Outcome && facts.reaches_neighbours();
            asked_enough
                || all_needed
                || self.sweeping == Sweeping::Better
                || !cfg!(feature = "jit")
        };
        if let Some(lattice) = lattice.as_ref().filter(is_dense) {
            match Swept::new(&facts, lattice, self.measure, &self.budget) {
                Ok(Some(swept)) => return Ok(Method::Swept(swept)),
                Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
                Err(_) if self.streams && self.asked > 1 << 16 => {
                    (self.starts, self.asked, self.streams) = (Extent::all_of(state), 1, false);
                    return self.choose(state);
                }
                // Search would need more memory still for so many positions.
                Err(error) if self.asked > 1 << 16 => return Err(error),
                Ok(None) | Err(_) => self.sweeping = Sweeping::Unfit,
            }
        }
        #[cfg(feature = "jit")]
        {
            let alternative = lattice.filter(|_| self.sweeping == Sweeping::Undecided);
            let most =
                alternative.map_or(u64::MAX, |lattice| lattice.len / CELLS_PER_POSITION / PATIENCE);
            if let Some(packed) =
                Packed::new(facts, state, self.measure, self.hints, most, &self.budget)?
            {
                return Ok(Method::Packed(packed));
            }
        }
        Ok(self.reference())
    }

    fn reference(&self) -> Method {
        Method::Reference(Reference::new(&self.machine.instance, self.measure, &self.budget))
    }

    fn adopt(&mut self, method: Method) {
        self.description = match &method {
            Method::Swept(swept) => swept.description(),
            #[cfg(feature = "jit")]
            Method::Packed(packed) => packed.description(),
            _ => Reference::description(),
        };
        self.method = method;
    }

    fn give_up_sweep(&mut self, stop: Stop) -> Result<()> {
        self.method = Method::Unchosen;
        match stop {
            Stop::Failed(error) if error.kind() != ErrorKind::Rules => return Err(error),
            _ => self.sweeping = Sweeping::Unfit,
        }
        Ok(())
    }

    #[cfg(feature = "jit")]
    fn recover(&mut self, setback: Setback) -> Result<()> {
        self.method = Method::Unchosen;
        match setback {
            Setback::Failed(error) => return Err(error),
            Setback::Dense => self.sweeping = Sweeping::Better,
            Setback::Outgrown(reached) => self.include(&reached),
            Setback::Retry(hints) => self.hints = hints,
            Setback::Unfit => self.adopt(self.reference()),
        }
        Ok(())
    }
}

impl Oracle for General {
    fn description(&self) -> (String, String) {
        self.description.clone()
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        if let Some(outcome) = self.machine.ending(state)? {
            return Ok(outcome as i64);
        }
        loop {
            if self
                .facts()
                .map_or(matches!(self.method, Method::Unchosen), |facts| !facts.covers(state))
            {
                self.include(&Extent::all_of(state));
            }
            match &mut self.method {
                Method::Reference(reference) => return reference.value(state),
                Method::FirstTry(reference) => match reference.value(state) {
                    Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory) => {
                        self.method = Method::Unchosen
                    }
                    answer => return answer,
                },
                Method::Unchosen => {
                    self.budget.check()?;
                    let method = self.choose(state)?;
                    self.adopt(method);
                }
                Method::Swept(swept) => {
                    let mut value = [0];
                    match swept.read(state, 0, &mut value) {
                        Ok(()) => return Ok(value[0]),
                        Err(stop) => self.give_up_sweep(stop)?,
                    }
                }
                #[cfg(feature = "jit")]
                Method::Packed(packed) => match packed.value(state, &mut self.machine) {
                    Ok(value) => return Ok(value),
                    Err(setback) => self.recover(setback)?,
                },
            }
        }
    }

    fn expect(&mut self, starts: &[Extent], count: u128) {
        if !self.facts().is_some_and(|facts| {
            facts.fields.iter().zip(starts).all(|(field, start)| field.covers(*start))
        }) {
            self.asked = self.asked.saturating_add(count);
            self.include(starts);
        }
    }

    fn run(&mut self, first: &State, field: usize, values: &mut [i64]) -> Run {
        if let Method::Swept(swept) = &mut self.method {
            let mut last = first.clone();
            last.fields[field] = Value::Int(first.fields[field].int() + values.len() as i64 - 1);
            if swept.facts.covers(first) && swept.facts.covers(&last) {
                match swept.read(first, field, values) {
                    Ok(()) => return (values.len(), Ok(())),
                    Err(stop) => {
                        if let Err(error) = self.give_up_sweep(stop) {
                            return (0, Err(error));
                        }
                    }
                }
            }
        }
        one_by_one(self, first, field, values)
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        match &self.method {
            #[cfg(feature = "jit")]
            Method::Packed(packed) => {
                packed.knows(state) || !matches!(self.machine.ending(state), Ok(None))
            }
            _ => {
                self.facts().is_none_or(|facts| facts.covers(state))
                    || !matches!(self.machine.ending(state), Ok(None))
            }
        }
    }

    fn solved_at(&mut self, state: &State) -> Result<u64> {
        match &mut self.method {
            Method::Reference(reference) | Method::FirstTry(reference) => {
                reference.solved_at(state)
            }
            _ => Ok(0),
        }
    }
}
