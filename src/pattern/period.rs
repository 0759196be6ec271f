//! Where the Grundy values of a game of one number start to repeat.

use std::ops::ControlFlow;

use crate::engines::heap::repeat;
use crate::language::{Interval, State};
use crate::proof::Standing;
use crate::runtime::{Budget, Error, Result};
use crate::solve::table::Grid;
use crate::solve::{Given, Inputs, Method, Part, Solver};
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
        mut values: impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone,
    ) -> Self {
        let heap = |index: usize| first + index as u64;
        let largest = values.clone().max();
        let first_largest = values.clone().position(|value| Some(value) == largest);
        Self {
            standing: Standing::None,
            found: None,
            method: "no period was found",
            computed: heap(values.len()),
            largest: largest.zip(first_largest.map(heap)),
            last_loss: values.rposition(|value| value == 0).map(heap),
        }
    }

    /// What can be seen in `values`, which begin at heap `first`.
    fn observed(first: u64, values: &[i64]) -> Self {
        let plain = Self::of(first, values.iter().map(|&value| value as u64));
        let Some((repeat, saltus)) = repeat::observe(values) else { return plain };
        let preperiod = first + repeat.preperiod as u64;
        Self {
            standing: Standing::Checked,
            found: Some(Period { preperiod, period: repeat.period as u64, saltus }),
            method: "observed over at least the last two thirds of the heaps",
            ..plain
        }
    }

    /// How far the values go, the largest, and with no period the last loss, as a sentence.
    pub fn progress(&self) -> String {
        let mut text = format!("{} heaps were computed", self.computed);
        if let Some((value, heap)) = self.largest {
            text += &format!("; the largest value is {value}, at heap {heap}");
        }
        if let (Some(heap), None) = (self.last_loss, self.found) {
            text += &format!("; the last losing heap is {heap}");
        }
        text
    }

    /// What is known, for the error that cut the work short.
    fn note(&self) -> String {
        let progress = self.progress();
        let Some(Period { preperiod, period, saltus }) = self.found else {
            return format!("no period so far: {progress}");
        };
        let saltus = if saltus == 0 { String::new() } else { format!(" with saltus {saltus}") };
        format!(
            "observed so far, not proved: period {period}{saltus} from heap {preperiod} on; {progress}"
        )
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
        let heaps = Heaps::new(inputs, limit, self.budget())?;
        let mut so_far = None;
        let answer = match heaps.by_the_heap_engine(self, &mut so_far) {
            Ok(None) => heaps.by_observation(self, &mut so_far),
            Ok(Some(answer)) => Ok(answer),
            Err(error) => Err(error),
        };
        match (answer, so_far) {
            (Err(error), Some(so_far)) if error.is_interruption() => {
                Err(error.with_note(established.insert(so_far).note()))
            }
            (answer, _) => answer,
        }
    }
}

/// The heaps of a game with one integer field, from the least that the rules allow.
struct Heaps {
    inputs: Inputs,
    slot: usize,
    method: Method,
    smallest: Part,
    /// The first heap that is not to be computed.
    end: u64,
}

impl Heaps {
    fn new(inputs: &Inputs, limit: Option<u64>, budget: &Budget) -> Result<Self> {
        let slot = free_heap(inputs)?;
        let method = Grid::new(&with_heap(inputs, slot, Given::One(0.into()))).method(true)?;
        let smallest = smallest_heap(inputs, slot, budget)?;
        let end = limit.unwrap_or(u64::MAX).min(smallest.instance.ranges[0].high as u64 + 1);
        Ok(Self { inputs: inputs.clone(), slot, method, smallest, end })
    }

    fn first(&self) -> u64 {
        self.smallest.state.fields[0].int() as u64
    }

    /// The answer for a heap game, whose period is proved or not reported. `None` for other games.
    fn by_the_heap_engine(
        &self,
        solver: &mut Solver,
        so_far: &mut Option<Periodicity>,
    ) -> Result<Option<Periodicity>> {
        let oracle = solver.oracle(&self.smallest.instance, Measure::Grundy);
        let Some(base) = oracle.survey(0)?.map(|survey| survey.base as u64) else {
            return Ok(None);
        };
        let Some(survey) = oracle.survey(self.end.saturating_sub(base))? else { return Ok(None) };
        let skipped = (self.first().saturating_sub(base) as usize).min(survey.values.len());
        let start = if survey.values.is_empty() { 0 } else { base + skipped as u64 };
        let plain =
            Periodicity::of(start, survey.values[skipped..].iter().map(|&value| value.into()));
        if let Some(error) = survey.interruption {
            *so_far = Some(plain);
            return Err(error);
        }
        let Some(proved) = survey.period else { return Ok(Some(plain)) };
        let mut found = Period {
            preperiod: base + proved.preperiod,
            period: proved.period,
            saltus: proved.saltus,
        };

        // The rules may allow numbers below the empty heap, or not allow that heap.
        let mut value = |heap: u64| oracle.value(&State::heap(heap as i64));
        while (self.first() + 1..=base).contains(&found.preperiod) {
            let before = found.preperiod - 1;
            let later = before.saturating_add(found.period);
            if later > i64::MAX as u64 || value(before)? + found.saltus != value(later)? {
                break;
            }
            found.preperiod = before;
        }
        found.preperiod = found.preperiod.max(self.first());
        let (standing, method) = (Standing::Proved, proved.argument);
        Ok(Some(Periodicity { standing, method, found: Some(found), ..plain }))
    }

    /// Doubles the number of values until they show a period.
    fn by_observation(
        &self,
        solver: &mut Solver,
        so_far: &mut Option<Periodicity>,
    ) -> Result<Periodicity> {
        let first = self.first();
        let mut values = Vec::new();
        let mut lease = solver.budget().lease();
        loop {
            let known = first + values.len() as u64;
            let wanted = known.saturating_add(values.len().max(FEWEST_OBSERVED) as u64);
            let end = wanted.min(self.end).max(known);
            let room = lease.cover(24 * (end - first), || format!("going on from {known} heaps"));
            if let Err(error) = room.and_then(|()| self.extend(solver, &mut values, end)) {
                *so_far = Some(Periodicity::observed(first, &values));
                return Err(error);
            }
            // Asked for a number of heaps, it checks them all.
            let is_last = end >= self.end;
            if is_last || self.end > i64::MAX as u64 {
                let answer = Periodicity::observed(first, &values);
                if is_last || answer.found.is_some() {
                    return Ok(answer);
                }
            }
        }
    }

    /// Adds the values of the heaps below `end`.
    fn extend(&self, solver: &mut Solver, values: &mut Vec<i64>, end: u64) -> Result<()> {
        let next = |values: &Vec<i64>| self.first() + values.len() as u64;
        let range = Interval::new(next(values) as i64, (end - 1) as i64);
        let inputs = with_heap(&self.inputs, self.slot, Given::Range(range));
        solver.scan(&Grid::new(&inputs), self.method, &mut |stretch| {
            if stretch.first[0] as u64 != next(values) {
                return ControlFlow::Break(());
            }
            values.extend(stretch.values);
            ControlFlow::Continue(())
        })?;
        if next(values) != end {
            let name = &self.smallest.instance.program.declarations[self.slot].name;
            let cause = format!("a period needs every value of {name}, but `require` skips some");
            return Err(Error::input(cause));
        }
        Ok(())
    }
}

fn with_heap(inputs: &Inputs, slot: usize, given: Given) -> Inputs {
    let mut inputs = inputs.clone();
    inputs.parts[0].given[slot] = given;
    inputs
}

/// The place of the only field, which must be an integer with no value given.
fn free_heap(inputs: &Inputs) -> Result<usize> {
    let [part] = &inputs.parts[..] else {
        return Err(Error::input("a period belongs to one game, not to a sum"));
    };
    let Some(slot) = part.program.heap_slot() else {
        let game = &part.program.name;
        let cause =
            format!("a period needs one integer field and no other, which {game} does not have");
        return Err(Error::input(cause));
    };
    if !matches!(part.given[slot], Given::Nothing) {
        let name = &part.program.declarations[slot].name;
        let advice = "so give it no value; `--limit` says how many to compute";
        return Err(Error::input(format!("a period covers every {name}, {advice}")));
    }
    Ok(slot)
}

/// The least heap from 0 up that the rules allow.
fn smallest_heap(inputs: &Inputs, slot: usize, budget: &Budget) -> Result<Part> {
    let declared = inputs.parts[0].program.declarations[slot].constant_range();
    let low = declared.map_or(0, |range| range.low.max(0));
    let of_size = |size: i64| with_heap(inputs, slot, Given::One(size.into()));
    for size in low..low.saturating_add(FEWEST_OBSERVED as i64) {
        if let Ok(mut position) = of_size(size).position_or_refusal(budget)? {
            return Ok(position.parts.remove(0));
        }
    }
    of_size(low).position(budget).map(|mut position| position.parts.remove(0))
}
