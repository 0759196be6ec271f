//! Where the Grundy values of a game of one number start to repeat.

use std::ops::ControlFlow;

use crate::engines::heap::repeat::{self, Repeat};
use crate::language::{Interval, State};
use crate::proof::Standing;
use crate::runtime::{Budget, Error, ErrorKind, Result};
use crate::solve::table::Grid;
use crate::solve::{Given, Inputs, Part, Solver};
use crate::values::Measure;

/// A period is not reported from fewer heaps than this, unless a limit says to stop.
const FEWEST_OBSERVED: usize = 1 << 12;

/// G(n + period) = G(n) + saltus for every n from the preperiod on, with both as small as can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The first heap of the repeating part.
    pub preperiod: u64,
    /// Its length.
    pub period: u64,
    /// What each round adds.
    pub saltus: i64,
}

/// What is known of a sequence of Grundy values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Periodicity {
    /// Whether the period is proved, only observed, or was not found.
    pub standing: Standing,
    /// The period, if one was found.
    pub found: Option<Period>,
    /// The argument behind the standing, for people.
    pub method: &'static str,
    /// How many heaps were computed, counting from heap 0.
    pub computed: u64,
    /// The largest value among them, and the first heap that has it.
    pub largest: Option<(u64, u64)>,
    /// The last losing heap among them.
    pub last_loss: Option<u64>,
}

impl Periodicity {
    /// With nothing found yet in `values`, which begin at heap `first`.
    fn of(
        first: u64,
        values: impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone,
    ) -> Self {
        let heap = |index: usize| first + index as u64;
        let largest = values.clone().max();
        Self {
            standing: Standing::None,
            found: None,
            method: "no period was found",
            computed: heap(values.len()),
            largest: largest.zip(values.clone().position(|value| Some(value) == largest).map(heap)),
            last_loss: values.into_iter().rposition(|value| value == 0).map(heap),
        }
    }

    fn with(
        self,
        standing: Standing,
        method: &'static str,
        first: u64,
        repeat: Repeat,
        saltus: i64,
    ) -> Self {
        let found = Period {
            preperiod: first + repeat.preperiod as u64,
            period: repeat.period as u64,
            saltus,
        };
        Self { standing, method, found: Some(found), ..self }
    }

    /// How far the values go, the largest, and with no period the last loss, as a sentence.
    pub fn progress(&self) -> String {
        let mut text = format!("{} heaps were computed", self.computed);
        if let Some((value, heap)) = self.largest {
            text += &format!("; the largest value is {value}, at heap {heap}");
        }
        text + &self
            .last_loss
            .filter(|_| self.found.is_none())
            .map_or(String::new(), |heap| format!("; the last losing heap is {heap}"))
    }

    /// Adds how far the work got to a spent budget.
    fn annotate(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Memory | ErrorKind::Time | ErrorKind::Cancelled => {
                error.with_note(format_args!("no period so far: {}", self.progress()))
            }
            _ => error,
        }
    }
}

impl Solver {
    /// Finds the period of a game with one integer field, which `inputs` must leave out.
    ///
    /// It computes at most `limit` heaps. With no limit it goes on until it has a period or the
    /// budget is spent.
    pub fn period(&mut self, inputs: &Inputs, limit: Option<u64>) -> Result<Periodicity> {
        self.find_period(inputs, limit, &mut None)
    }

    /// [`Solver::period`], which leaves in `established` what it knew when it was cut short.
    pub(crate) fn find_period(
        &mut self,
        inputs: &Inputs,
        limit: Option<u64>,
        established: &mut Option<Periodicity>,
    ) -> Result<Periodicity> {
        let (mut inputs, slot) = inputs.with_free_heap()?;
        let declared = inputs.parts[0].program.declarations[slot].clone();
        inputs.parts[0].given[slot] = Given::One(0.into());
        let method = Grid::new(&inputs).method(true)?;
        let Part { instance, state } = inputs.smallest_heap(slot, self.budget())?;
        let range = Interval::new(state.fields[0].int(), instance.ranges[0].high);
        let limit = limit.unwrap_or(u64::MAX).min(range.high as u64 + 1);
        if let Some(found) = self.proved_period(&Part { instance, state }, limit)? {
            return Ok(found);
        }

        let (first, mut values) = (range.low as u64, Vec::<i64>::new());
        let mut lease = self.budget().lease();
        loop {
            let known = first + values.len() as u64;
            let next = limit
                .min(known.saturating_add(values.len().max(FEWEST_OBSERVED) as u64))
                .max(known);
            inputs.parts[0].given[slot] =
                Given::Range(Interval::new(known as i64, (next - 1) as i64));
            let scanned = lease
                .cover(24 * (next - first), || format!("going on from {known} heaps"))
                .and_then(|()| {
                    self.scan(&Grid::new(&inputs), method, &mut |stretch| {
                        values.extend(stretch.values);
                        ControlFlow::Continue(())
                    })
                });
            let so_far = Periodicity::of(first, values.iter().map(|&value| value as u64));
            *established = Some(so_far.clone());
            scanned.map_err(|error| so_far.annotate(error))?;
            if so_far.computed != next {
                return Err(Error::input(format!(
                    "a period needs every value of {}, but `require` skips some",
                    declared.name
                )));
            }
            // Asked for a number of heaps, it checks them all.
            let may_stop = next >= limit || limit > i64::MAX as u64;
            match may_stop.then(|| repeat::observe(&values)).flatten() {
                Some((repeat, saltus)) => {
                    let method = "observed over at least the last two thirds of the heaps";
                    return Ok(so_far.with(Standing::Checked, method, first, repeat, saltus));
                }
                None if next >= limit => return Ok(so_far),
                None => {}
            }
        }
    }

    /// The answer for a heap game, from its `smallest` heap on. `None` for other games.
    fn proved_period(&mut self, smallest: &Part, limit: u64) -> Result<Option<Periodicity>> {
        let oracle = self.oracle(&smallest.instance, Measure::Grundy);
        let first = smallest.state.fields[0].int() as u64;
        let Some(base) = oracle.survey(0)?.map(|survey| survey.base as u64) else {
            return Ok(None);
        };
        let Some(survey) = oracle.survey(limit.saturating_sub(base))? else { return Ok(None) };
        let skipped = (first.saturating_sub(base) as usize).min(survey.values.len());
        let start = if survey.values.is_empty() { 0 } else { base + skipped as u64 };
        let so_far =
            Periodicity::of(start, survey.values[skipped..].iter().map(|&value| value.into()));
        if let Some(error) = survey.interruption {
            return Err(so_far.annotate(error));
        }
        let Some(proved) = survey.period else { return Ok(Some(so_far)) };
        let repeat =
            Repeat { preperiod: proved.preperiod as usize, period: proved.period as usize };
        let mut answer =
            so_far.with(Standing::Proved, proved.argument, base, repeat, proved.saltus);

        // The rules may allow numbers below the empty heap, or not allow that heap.
        let mut value = |n: u64| oracle.value(&State::heap(n as i64));
        if let Some(Period { preperiod, period, saltus }) = &mut answer.found {
            while (first + 1..=base).contains(preperiod)
                && (*preperiod - 1).checked_add(*period).is_some_and(|it| it <= i64::MAX as u64)
                && value(*preperiod - 1)? + *saltus == value(*preperiod - 1 + *period)?
            {
                *preperiod -= 1;
            }
            *preperiod = first.max(*preperiod);
        }
        Ok(Some(answer))
    }
}

impl Inputs {
    /// These inputs and the place of their one field, which must be an integer with no value given.
    fn with_free_heap(&self) -> Result<(Self, usize)> {
        let [part] = &self.parts[..] else {
            return Err(Error::input("a period belongs to one game, not to a sum"));
        };
        let (name, declarations) = (&part.program.name, &part.program.declarations);
        match part.program.heap_slot().map(|slot| (slot, &part.given[slot])) {
            None => Err(Error::input(format!(
                "a period needs one integer field and no other, which {name} does not have"
            ))),
            Some((slot, Given::Nothing)) => Ok((self.clone(), slot)),
            Some((slot, _)) => Err(Error::input(format!(
                "a period covers every {}, so give it no value; `--limit` says how many to compute",
                declarations[slot].name
            ))),
        }
    }

    /// The least heap from 0 up that the rules allow.
    fn smallest_heap(&self, slot: usize, budget: &Budget) -> Result<Part> {
        let mut inputs = self.clone();
        let low = inputs.parts[0].program.declarations[slot]
            .constant_range()
            .map_or(0, |it| it.low.max(0));
        for size in low..low.saturating_add(FEWEST_OBSERVED as i64) {
            inputs.parts[0].given[slot] = Given::One(size.into());
            if let Ok(mut position) = inputs.position_or_refusal(budget)? {
                return Ok(position.parts.remove(0));
            }
        }
        inputs.parts[0].given[slot] = Given::One(low.into());
        inputs.position(budget).map(|mut position| position.parts.remove(0))
    }
}
