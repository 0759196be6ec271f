//! Rules that are a heap game.

use super::{Context, Oracle, Run, one_by_one};
use crate::engines::heap::recognise::HeapRules;
use crate::engines::heap::repeat::Repeat;
use crate::engines::heap::{Checkpoint, Holds, Sequence};
use crate::language::{Extent, Instance, Interval, Narrowing, State};
use crate::runtime::{Budget, Result, Stop};
use crate::solve::Summary;
use crate::values::Measure;

/// Loops over fewer values than this are never cut short.
const SHORT_LOOP: i64 = 1 << 12;

pub(crate) struct Heap {
    pub rules: HeapRules,
    pub sequence: Sequence,
    holds: Holds,
    measure: Measure,
    /// How many heaps there are up to the largest announced.
    goal: Option<u64>,
    /// Below this heap, `otherwise` is the faster.
    worthwhile: i64,
    /// For numbers below the empty heap, and values too large for a sequence.
    otherwise: Box<dyn Oracle>,
    used_otherwise: bool,
    /// Why the checkpoint was refused.
    refusal: Result<()>,
    budget: Budget,
}

impl Heap {
    pub(super) fn new(
        rules: HeapRules,
        instance: &Instance,
        measure: Measure,
        otherwise: Box<dyn Oracle>,
        context: &Context,
    ) -> Self {
        let (family, misere) = (&rules.family, instance.program.misere);
        // Marking forward from the losses beats looking at many moves from each heap.
        let scattered = measure == Measure::Outcome
            && family.leaving_one.len() > 16
            && context.checkpoint.is_none();
        let holds = match measure {
            Measure::Outcome if misere || context.checkpoint.is_none() => Holds::Wins { misere },
            _ => Holds::Grundy,
        };
        let mut sequence = Sequence::new(family, holds, &context.budget);
        let refusal = context
            .checkpoint
            .as_ref()
            .map_or(Ok(()), |path| sequence.resume(Checkpoint::new(path)));
        Self {
            rules,
            sequence,
            holds,
            measure,
            goal: None,
            worthwhile: if scattered { 1 << 30 } else { 0 },
            otherwise,
            used_otherwise: false,
            refusal,
            budget: context.budget.clone(),
        }
    }

    /// Computes until there are `count` values or a period is proved. False if the values are too large.
    pub fn reach(&mut self, count: u64) -> Result<bool> {
        self.refusal.clone()?;
        let goal = Some(self.goal.unwrap_or(0).max(count)).filter(|&goal| goal < 1 << 40);
        match self.sequence.reach(count, goal) {
            Ok(()) => Ok(true),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::Unfit) => {
                self.worthwhile = i64::MAX;
                Ok(false)
            }
        }
    }

    fn announce(&mut self, largest: i64) {
        self.goal = u64::try_from(i128::from(largest) - i128::from(self.rules.base) + 1).ok();
    }

    /// Makes the values of the heaps from `low` to `high` available, unless `otherwise` should answer.
    fn covers(&mut self, low: i64, high: i64) -> Result<bool> {
        self.refusal.clone()?;
        if self.rules.family.unequal && high > 1 << 24 {
            // No period can cut this job short, so its size is known before it starts.
            let more = (high as u64).saturating_sub(self.sequence.values().len() as u64);
            self.budget
                .lease()
                .cover(more.saturating_mul(3), || format!("a table of {high} heaps"))?;
        }
        let largest = (high.saturating_sub(self.rules.base))
            .max(self.goal.unwrap_or(0).saturating_sub(1) as i64);
        Ok(low >= self.rules.base
            && (self.rules.family.takes_up_to().is_some()
                || largest >= self.worthwhile
                    && self.reach((high - self.rules.base) as u64 + 1)?))
    }

    #[inline]
    fn known(&self, n: i64, takes_up_to: Option<i64>) -> i64 {
        let heap = (n - self.rules.base) as u64;
        let value = match (takes_up_to, self.holds) {
            (Some(most), Holds::Wins { misere }) => {
                i64::from(heap % (most as u64 + 1) != u64::from(misere))
            }
            (Some(most), Holds::Grundy) => (heap % (most as u64 + 1)) as i64,
            (None, _) => self.sequence.value(heap).into(),
        };
        if self.measure == Measure::Grundy { value } else { 2 * value.signum() - 1 }
    }

    /// The counts for a range of heaps, in time that doesn't grow with the range once a period is proved.
    pub fn summarise(&mut self, range: Interval, summary: &mut Summary) -> Result<bool> {
        self.announce(range.high);
        let (stuck, range) = (
            range.meet(Interval::up_to(self.rules.base - 1)),
            range.meet(Interval::from(self.rules.base)),
        );
        if range.is_empty() || !self.covers(range.low, range.high)? {
            return Ok(false);
        }
        // Numbers below the empty heap have no move, just as it has none.
        summary.add(
            &[self.known(self.rules.base, self.rules.family.takes_up_to())],
            self.measure,
            stuck.count(),
        );
        let (first, last) =
            ((range.low - self.rules.base) as u64, (range.high - self.rules.base) as u64);
        if let Some(most) = self.rules.family.takes_up_to() {
            let losing = u128::from(self.holds == Holds::Wins { misere: true });
            summary.add_residues(first.into()..u128::from(last) + 1, most as u128 + 1, losing);
            return Ok(true);
        }
        let Repeat { preperiod, period } =
            self.sequence.repeat().unwrap_or(Repeat { preperiod: usize::MAX, period: 1 });
        let periodic = first.max(preperiod as u64).min(last + 1);
        let (rounds, rest) =
            ((last + 1 - periodic) / period as u64, (last + 1 - periodic) % period as u64);
        let whole_round = if rounds > 0 { period as u64 } else { 0 };
        let mut values = Vec::new();
        for (from, to, times) in
            [(first, periodic + rest, 1), (periodic + rest, periodic + rest + whole_round, rounds)]
        {
            for start in (from..to).step_by(1 << 12) {
                self.budget.check()?;
                values.clear();
                values.extend(
                    (start..to.min(start + (1 << 12)))
                        .map(|heap| self.known(heap as i64 + self.rules.base, None)),
                );
                summary.add(&values, self.measure, times.into());
            }
        }
        Ok(true)
    }

    pub fn is_nim(&self) -> bool {
        self.rules.family.takes_up_to() == Some(i64::MAX)
    }
}

impl Oracle for Heap {
    fn description(&self) -> (String, String) {
        let family = &self.rules.family;
        let (name, reason) = match (family.takes_up_to(), self.sequence.repeat()) {
            _ if self.used_otherwise => return self.otherwise.description(),
            (Some(i64::MAX), _) => ("heap (Nim)", "a move takes any number of counters".into()),
            (Some(most), _) => {
                ("heap (closed form)", format!("a move takes from 1 to {most} counters"))
            }
            (_, Some(Repeat { preperiod, period })) => (
                "heap (proved period)",
                format!(
                    "the values of this heap game repeat every {period} heaps from heap {preperiod}"
                ),
            ),
            _ if family.leaving_two.is_empty() => {
                ("heap (subtraction)", "a move takes one of some fixed amounts".into())
            }
            _ => (
                "heap (bit planes)",
                "a move takes a fixed amount, and may split the rest anywhere".into(),
            ),
        };
        (name.into(), reason)
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        let n = state.fields[0].int();
        if self.covers(n, n)? {
            return Ok(self.known(n, self.rules.family.takes_up_to()));
        }
        self.used_otherwise |= n >= self.rules.base;
        self.otherwise.value(state)
    }

    fn expect(&mut self, starts: &[Extent], count: u128) {
        self.announce(starts[0].items.high);
        self.otherwise.expect(starts, count);
    }

    fn run(&mut self, first: &State, field: usize, values: &mut [i64]) -> Run {
        let low = first.fields[0].int();
        match self.covers(low, low + (values.len() as i64 - 1)) {
            Ok(true) => {
                let takes_up_to = self.rules.family.takes_up_to();
                values
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, value)| *value = self.known(low + at as i64, takes_up_to));
                (values.len(), Ok(()))
            }
            Ok(false) if low < self.rules.base => one_by_one(self, first, field, values),
            Ok(false) => {
                self.used_otherwise = true;
                self.otherwise.run(first, field, values)
            }
            Err(error) => (0, Err(error)),
        }
    }

    /// Beyond the preperiod, splits repeat the values that splits near the ends of the loop leave.
    fn narrowing(&mut self, state: &State, values: &[i64], all: bool) -> Result<Option<Narrowing>> {
        let n = state.fields[0].int();
        let HeapRules { family, base, ranged } = &self.rules;
        let heap = i128::from(n) - i128::from(*base);
        if heap < SHORT_LOOP.into() {
            return Ok(None);
        } else if let Some(most) = family.takes_up_to() {
            let left = |&value: &i64| {
                i128::from(n) - (heap - i128::from(value)).rem_euclid(i128::from(most) + 1)
            };
            let variables =
                |left| ranged.iter().map(move |form| (left - form.at(n.into(), 0)) * form.a);
            let chosen =
                values.iter().map(left).flat_map(variables).filter_map(|it| it.try_into().ok());
            return Ok(Some(Narrowing { ends: 1, chosen: chosen.collect() }));
        }
        let Some(Repeat { preperiod, period }) =
            self.sequence.repeat().filter(|_| !family.leaving_two.is_empty())
        else {
            return Ok(None);
        };
        let ends = (preperiod + period + SHORT_LOOP as usize) as u64;
        let leaves = |taken: usize, size: u64| {
            let rest = (heap as u64 - taken as u64).saturating_sub(size);
            values.contains(&(self.sequence.value(size) ^ self.sequence.value(rest)).into())
        };
        let round = || preperiod as u64 + 1..=(preperiod + period) as u64;
        if all && family.leaving_two.iter().any(|&taken| round().any(|size| leaves(taken, size))) {
            let count = heap as u64 / 2 / period as u64;
            let bytes = count.saturating_mul(crate::solve::solver::BYTES_PER_MOVE);
            self.budget
                .lease()
                .cover(bytes, || format!("a list of {count} or more winning moves"))?;
            return Ok(None);
        }
        Ok((heap > 4 * i128::from(ends)).then(|| Narrowing { ends, chosen: Vec::new() }))
    }

    fn as_heap(&mut self) -> Option<&mut Heap> {
        Some(self)
    }
}
