//! Where the Grundy values or the outcomes of a game start to repeat.

use std::ops::ControlFlow;

use crate::proof::{self, Standing, Theorem};
use crate::refusal::Refusal;
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_core::values::{Code, Outcome};
use caniwin_engines::heap::repeat;
use caniwin_engines::oracle::ProvedPeriod;
use caniwin_ir::normal::Reach;
use caniwin_lang::{Interval, Type};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Given, Inputs, Method, Part, Planner};

/// A period is not reported from fewer heaps than this, unless a limit says to stop.
const FEWEST_OBSERVED: usize = 1 << 12;

/// G(n + period) = G(n) + saltus for every n from the preperiod on, with both as small as can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    #[doc(hidden)]
    pub fn of_nothing() -> Self {
        Self::of(0, std::iter::empty())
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

    fn proved_by(self, theorem: &Theorem) -> Option<Self> {
        let ProvedPeriod { preperiod, period, saltus, argument } = theorem.period()?;
        let found = Some(Period { preperiod, period, saltus });
        Some(Self { standing: Standing::Proved, method: argument, found, ..self })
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

/// Finds the period of the Grundy values along the one integer field that `inputs` leave out.
///
/// It computes at most `limit` heaps. With no limit it goes on until it has a period or the
/// budget is spent. It leaves in `established` what it knew when it was cut short.
pub fn find_period(
    planner: &mut Planner,
    inputs: &Inputs,
    quantity: Quantity,
    limit: Option<u64>,
    established: &mut Option<Periodicity>,
) -> Result<Periodicity> {
    let inputs = in_normal_form(planner, inputs, quantity);
    let heaps = Heaps::new(&inputs, quantity, limit, planner.budget())?;
    let mut so_far = None;
    let answer = match heaps.by_the_heap_engine(planner, &mut so_far) {
        Ok(None) => heaps.by_observation(planner, &mut so_far),
        Ok(Some(answer)) => Ok(answer),
        Err(error) => Err(error),
    };
    let about_quantity = |known: Periodicity| Periodicity {
        largest: known.largest.filter(|_| quantity == Quantity::Grundy),
        ..known
    };
    match (answer.map(about_quantity), so_far.map(about_quantity)) {
        (Err(error), Some(so_far)) if error.is_interruption() => {
            Err(error.with_note(established.insert(so_far).note()))
        }
        (answer, _) => answer,
    }
}

/// The inputs for the normal form of the rules, if the same heap is free in that.
pub(super) fn in_normal_form(planner: &mut Planner, inputs: &Inputs, quantity: Quantity) -> Inputs {
    let normal =
        Space::new(inputs, quantity).ok().and_then(|it| planner.normal_space(&it, Reach::Proof));
    let is_of_heaps = |space: &Space| free_heap(&space.inputs).is_ok_and(|slot| space.varies(slot));
    let largest = |inputs: &Inputs| {
        let slot = free_heap(inputs).ok()?;
        let Part { instance, .. } = smallest_heap(inputs, slot, planner.budget()).ok()?.ok()?;
        Some(instance.ranges[instance.program.declarations[slot].index].high)
    };
    let normal = normal.map(|normal| normal.space).filter(is_of_heaps);
    // A form may leave a limit to `require`, and the sequence would then not know where it ends.
    let ends_as_soon = |space: &Space| {
        largest(&space.inputs)
            .zip(largest(inputs))
            .is_some_and(|(normal, written)| normal <= written)
    };
    let normal = normal.filter(ends_as_soon);
    normal.map_or_else(|| inputs.clone(), |space| space.inputs)
}

/// The values of one integer field, from the least that the rules allow.
struct Heaps {
    inputs: Inputs,
    slot: usize,
    method: Method,
    quantity: Quantity,
    smallest: Part,
    /// The first heap that is not to be computed.
    end: u64,
}

impl Heaps {
    fn new(
        inputs: &Inputs,
        quantity: Quantity,
        limit: Option<u64>,
        budget: &Budget,
    ) -> Result<Self> {
        let slot = free_heap(inputs)?;
        let method = Space::of_rows(
            &with_heap(inputs, slot, Given::One(0.into())),
            quantity == Quantity::Grundy,
        )?
        .method;
        let smallest = smallest_heap(inputs, slot, budget)?.map_err(Error::input)?;
        let field = smallest.instance.program.declarations[slot].index;
        let end = limit.unwrap_or(u64::MAX).min(smallest.instance.ranges[field].high as u64 + 1);
        Ok(Self { inputs: inputs.clone(), slot, method, quantity, smallest, end })
    }

    fn first(&self) -> u64 {
        self.smallest.declared(self.slot).int() as u64
    }

    /// Where a split has two loops, the work grows with the cube of the number of heaps.
    fn fewest_observed(&self) -> usize {
        let program = &self.smallest.instance.program;
        let is_cubic =
            program.splits() && program.moves.iter().any(|rule| rule.loops().count() > 2);
        if is_cubic { FEWEST_OBSERVED / 8 } else { FEWEST_OBSERVED }
    }

    /// What is to repeat, from an engine's value. It is 0 just for a loss.
    fn term(&self, value: Code) -> i64 {
        match (self.quantity, self.method.measure().outcome(value)) {
            (Quantity::Grundy, _) => value,
            (_, Outcome::Loss) => 0,
            (_, Outcome::Win) => 1,
            (_, Outcome::Draw) => 2,
        }
    }

    /// The answer for a heap game, whose period is proved or not reported. `None` for other games.
    fn by_the_heap_engine(
        &self,
        planner: &mut Planner,
        so_far: &mut Option<Periodicity>,
    ) -> Result<Option<Periodicity>> {
        let mut game = planner.heap_game(&self.smallest.instance, self.method);
        let base = game.probe()?.map(|survey| survey.base as u64);
        let Some(base) = base.filter(|&base| base < self.end) else { return Ok(None) };
        let Some(survey) = game.survey(self.end - base)? else {
            return Ok(None);
        };
        let skipped = clamped_index(self.first().saturating_sub(base)).min(survey.values.len());
        let start = if survey.values.is_empty() { 0 } else { base + skipped as u64 };
        let plain =
            Periodicity::of(start, survey.values[skipped..].iter().map(|&value| value.into()));
        if let Some(error) = survey.interruption {
            *so_far = Some(plain);
            return Err(error);
        }
        let Some(surveyed) = survey.period else { return Ok(Some(plain)) };
        let space = Space::new(&self.inputs, self.quantity)?;
        let theorem = proof::prove_period(planner, &space, &self.smallest, base, surveyed)?;
        Ok(theorem.and_then(|theorem| plain.clone().proved_by(&theorem)).or(Some(plain)))
    }

    /// Doubles the number of values until they show a period.
    fn by_observation(
        &self,
        planner: &mut Planner,
        so_far: &mut Option<Periodicity>,
    ) -> Result<Periodicity> {
        let first = self.first();
        let mut values = Vec::new();
        let mut lease = planner.budget().lease();
        loop {
            let known = first + values.len() as u64;
            let wanted = known.saturating_add(values.len().max(self.fewest_observed()) as u64);
            let end = wanted.min(self.end).max(known);
            let room = lease.cover(24 * (end - first), || format!("going on from {known} heaps"));
            if let Err(error) = room.and_then(|()| self.extend(planner, &mut values, end)) {
                *so_far = Some(Periodicity::observed(first, &values));
                // The rows of the scan were only the latest batch of heaps.
                planner.budget().forget_progress();
                planner.budget().report(first + values.len() as u64, None, "heaps");
                return Err(planner.budget().restated(error));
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
    fn extend(&self, planner: &mut Planner, values: &mut Vec<i64>, end: u64) -> Result<()> {
        let next = |values: &Vec<i64>| self.first() + values.len() as u64;
        let range = Interval::new(next(values) as i64, (end - 1) as i64);
        let inputs = with_heap(&self.inputs, self.slot, Given::Range(range));
        planner.scan(
            &Space::of_rows(&inputs, self.quantity == Quantity::Grundy)?,
            &mut |stretch| {
                if stretch.first[0] as u64 != next(values) {
                    return ControlFlow::Break(());
                }
                values.extend(stretch.values.iter().map(|&value| self.term(value)));
                ControlFlow::Continue(())
            },
        )?;
        if next(values) != end {
            let name = &self.smallest.instance.program.declarations[self.slot].name;
            return Err(Refusal::HeapsSkipped(name.to_string()).into());
        }
        Ok(())
    }
}

pub(super) fn with_heap(inputs: &Inputs, slot: usize, given: Given) -> Inputs {
    let mut inputs = inputs.clone();
    inputs.parts[0].given[slot] = given;
    inputs
}

/// The place of the one integer field that has no value given.
pub fn free_heap(inputs: &Inputs) -> Result<usize> {
    free_heap_for("a period", inputs)
}

/// Errors say that `what` needs it.
pub fn free_heap_for(what: &'static str, inputs: &Inputs) -> Result<usize> {
    let [part] = &inputs.parts[..] else {
        return Err(Refusal::OfSum(what).into());
    };
    let declarations = &part.program.declarations;
    let is_open = |&slot: &usize| {
        declarations[slot].ty == Type::Int
            && declarations[slot].is_input()
            && matches!(part.given[slot], Given::Nothing)
    };
    let open: Vec<usize> = part.program.field_slots.iter().copied().filter(is_open).collect();
    let Some(slot) = part.program.heap_slot().or(open.first().copied().filter(|_| open.len() == 1))
    else {
        return Err(Refusal::NoFreeHeap(what, part.program.name.to_string(), open.len()).into());
    };
    if !matches!(part.given[slot], Given::Nothing) {
        let name = &part.program.declarations[slot].name;
        return Err(Refusal::HeapGiven(what, name.to_string()).into());
    }
    Ok(slot)
}

/// Whether the rules allow these inputs with some small heap.
pub fn allows_some_heap(inputs: &Inputs, budget: &Budget) -> Result<bool> {
    Ok(smallest_heap(inputs, free_heap(inputs)?, budget)?.is_ok())
}

/// The least heap from 0 up that the rules allow, or else why they refuse the least.
pub(super) fn smallest_heap(
    inputs: &Inputs,
    slot: usize,
    budget: &Budget,
) -> Result<Result<Part, String>> {
    let program = &inputs.parts[0].program;
    let low = program.declarations[slot].constant_range().map_or(0, |range| range.low.max(0));
    let of_size = |size: i64| {
        let position =
            with_heap(inputs, slot, Given::One(size.into())).position_or_refusal(budget)?;
        Ok(position.map(|mut position| position.parts.remove(0)))
    };
    // Where only the parameters can be at fault, one heap speaks for all.
    let is_plain =
        program.is_plain_input(slot) && program.declarations[slot].constant_range().is_some();
    for size in low..low.saturating_add(if is_plain { 0 } else { FEWEST_OBSERVED as i64 }) {
        if let Ok(part) = of_size(size)? {
            return Ok(Ok(part));
        }
    }
    of_size(low)
}
