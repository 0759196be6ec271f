//! Values, counts, periods and winning moves for rules that are a heap game.

use super::recognise::{Form, HeapRules};
use super::repeat::Repeat;
use super::{Checkpoint, Holds, Sequence};
use crate::demand::Demand;
use crate::oracle::{
    Counter, Description, Entry, Goal, Job, Oracle, ProvedPeriod, Run, Survey, Tally, Turn, Wanted,
    cover_winning_moves,
};
use crate::race::Step;
use caniwin_core::runtime::{Budget, Result, Stop, Work};
use caniwin_core::values::{Code, Measure, Measured};
use caniwin_lang::{Extent, Interval, Narrowing, State};

/// Loops over fewer values than this are never cut short.
const SHORT_LOOP: u64 = 1 << 12;
/// With more separate runs of amounts than this, marking forward from the losses beats looking at
/// every move of every heap, up to the size of table that marking can hold.
const MOST_RUNS: usize = 16;
const LARGEST_MARKED: u64 = 1 << 30;
const OUTGROWN: Step<()> = Step::Declined("a value has passed 16 bits");

struct Heap {
    rules: HeapRules,
    /// The k of "take from 1 to k", whose values need no sequence.
    takes_up_to: Option<i64>,
    sequence: Sequence,
    holds: Holds,
    measure: Measure,
    /// How many heaps there are up to the largest announced.
    announced: u64,
    /// Jobs of fewer heaps are left to other engines.
    fewest_worthwhile: u64,
    /// Whether a value has passed 16 bits, which leaves all further heaps to other engines.
    has_outgrown: bool,
    /// Search can't skip heaps where they split, and it can't keep a checkpoint.
    can_be_outrun: bool,
    budget: Budget,
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    let Job { instance, measure, budget, checkpoint, .. } = job;
    let is_computed = matches!(measure, Measure::Outcome | Measure::Grundy);
    let Some(rules) = is_computed.then(|| HeapRules::recognise(instance, budget)).flatten() else {
        return Ok(Entry::Declined(
            "it takes only outcomes and Grundy values of subtraction games, octal games and Grundy's game",
        ));
    };
    let (family, misere) = (&rules.family, instance.program.misere);
    let only_outcomes = *measure == Measure::Outcome && (misere || checkpoint.is_none());
    let holds = if only_outcomes { Holds::Wins { misere } } else { Holds::Grundy };
    let is_scattered =
        only_outcomes && checkpoint.is_none() && family.leaving_one.len() > MOST_RUNS;
    let mut sequence = Sequence::new(family, holds, budget);
    if let Some(path) = checkpoint {
        sequence.resume(Checkpoint::new(path))?;
    }
    Ok(Entry::Entered(Box::new(Heap {
        takes_up_to: family.takes_up_to(),
        can_be_outrun: family.leaving_two.is_empty() && checkpoint.is_none(),
        fewest_worthwhile: if is_scattered { LARGEST_MARKED } else { 0 },
        has_outgrown: false,
        announced: 0,
        measure: *measure,
        budget: budget.clone(),
        rules,
        sequence,
        holds,
    })))
}

impl Heap {
    /// Numbers below the empty heap have no move, just as it has none.
    #[inline]
    fn size(&self, n: i64) -> u64 {
        n.saturating_sub(self.rules.base).max(0) as u64
    }

    /// Computes until there are `count` values or a period is proved. False if the values are too large.
    fn reach(&mut self, count: u64) -> Result<bool> {
        let goal = Some(self.announced.max(count)).filter(|&goal| goal < 1 << 40);
        match self.sequence.reach(count, goal) {
            Ok(()) => Ok(true),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::Unfit) => {
                self.has_outgrown = true;
                Ok(false)
            }
        }
    }

    #[inline]
    fn known(&self, heap: u64) -> Code {
        let value = match (self.takes_up_to, self.holds) {
            (Some(most), Holds::Wins { misere }) => {
                i64::from(heap % (most as u64 + 1) != u64::from(misere))
            }
            (Some(most), Holds::Grundy) => (heap % (most as u64 + 1)) as i64,
            (None, _) => self.sequence.value(heap).into(),
        };
        if self.measure == Measure::Grundy { value } else { 2 * value.signum() - 1 }
    }

    fn count_each(
        &self,
        heaps: std::ops::Range<u64>,
        times: u64,
        tally: &mut dyn Tally,
    ) -> Result<()> {
        const PIECE: u64 = 1 << 12;
        let mut values = Vec::new();
        for start in heaps.clone().step_by(PIECE as usize) {
            self.budget.spend(2 * PIECE)?;
            values.clear();
            values.extend((start..heaps.end.min(start + PIECE)).map(|heap| self.known(heap)));
            tally.add(&values, self.measure, times.into());
        }
        Ok(())
    }

    /// Keeps `margin` values on each side of those at which a move over a range leaves one of `sizes`.
    fn narrowing_to(&self, n: i64, sizes: &[i128], margin: u64) -> Narrowing {
        let variable = |form: &Form, size: i128| {
            let left = size + i128::from(self.rules.base);
            i64::try_from((left - form.at(n.into(), 0)) * form.a).ok()
        };
        let forms = self.rules.ranged.iter();
        let chosen =
            forms.flat_map(|form| sizes.iter().filter_map(move |&size| variable(form, size)));
        Narrowing {
            ends: 0,
            chosen: chosen.collect(),
            margin,
            loops: Some(self.rules.linear_loops.clone()),
        }
    }
}

impl Oracle for Heap {
    fn description(&self) -> Description {
        match (self.takes_up_to, self.sequence.repeat()) {
            (Some(i64::MAX), _) => {
                Description::new("heap (Nim)", "a move takes any number of counters")
            }
            (Some(most), _) => Description::new(
                "heap (closed form)",
                format!("a move takes from 1 to {most} counters"),
            ),
            (_, Some(Repeat { preperiod, period })) => Description::new(
                "heap (proved period)",
                format!(
                    "the values of this heap game repeat every {period} heaps from heap {preperiod}"
                ),
            ),
            _ if self.rules.family.leaving_two.is_empty() => {
                Description::new("heap (subtraction)", "a move takes one of some fixed amounts")
            }
            _ => Description::new(
                "heap (bit planes)",
                "a move takes a fixed amount, and may split the rest anywhere",
            ),
        }
    }

    fn covers(&self, state: &State) -> bool {
        state.fields[0].int() >= self.rules.least
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Step<()>> {
        let count = self.size(state.fields[0].int()) + 1;
        if self.takes_up_to.is_some() {
            return Ok(Step::Done(()));
        } else if self.has_outgrown {
            return Ok(OUTGROWN);
        } else if count.max(self.announced) < self.fewest_worthwhile {
            return Ok(Step::Declined("with so many amounts, marking from the losses is quicker"));
        }
        let known = self.sequence.values().len() as u64;
        if self.rules.family.unequal && count > 1 << 24 {
            // No period can cut this job short, so its size is known before it starts.
            let bytes = count.saturating_sub(known).saturating_mul(3);
            self.budget.lease().cover(bytes, || format!("a table of {count} heaps"))?;
        }
        let affordable = match self.can_be_outrun {
            true => count.min(known + 1 + allowance / self.sequence.work_per_heap()),
            false => count,
        };
        Ok(match self.reach(affordable)? {
            false => OUTGROWN,
            true if affordable < count && self.sequence.repeat().is_none() => Step::Paused,
            true => Step::Done(()),
        })
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let value = self.known(self.size(state.fields[0].int()));
        Ok(Step::Done(Measured::new(self.measure, value)))
    }

    fn expect(&mut self, starts: &[Extent]) {
        self.announced = self.size(starts[0].items.high) + 1;
    }

    fn run(&mut self, run: Run, _: &mut Turn) -> Result<Step<()>> {
        Ok(run.fill(|n| self.known(self.size(n))))
    }

    fn counter(&self) -> Option<&dyn Counter> {
        Some(self)
    }

    fn narrowing(
        &mut self,
        state: &State,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        let n = state.fields[0].int();
        let heap = self.size(n);
        let values = match goal {
            Goal::Grundy(value) => vec![value],
            // A loss has the remainder 0, or in misère play 1.
            Goal::AnyLoss | Goal::AtMostOne => vec![0, 1],
        };
        if heap < SHORT_LOOP {
            return Ok(None);
        } else if let Some(most) = self.takes_up_to {
            let taken = |value: Code| {
                (i128::from(heap) - i128::from(value)).rem_euclid(i128::from(most) + 1)
            };
            let sizes: Vec<i128> =
                values.iter().map(|&value| i128::from(heap) - taken(value)).collect();
            return Ok(Some(self.narrowing_to(n, &sizes, 0)));
        }

        // Beyond the preperiod, splits repeat the values of those with one small part.
        let splits = &self.rules.family.leaving_two;
        let Some(Repeat { preperiod, period }) =
            self.sequence.repeat().filter(|_| !splits.is_empty())
        else {
            return Ok(None);
        };
        let wins = |taken: usize, size: u64| {
            let rest = (heap - taken as u64).saturating_sub(size);
            values.contains(&(self.sequence.value(size) ^ self.sequence.value(rest)).into())
        };
        let round = || preperiod as u64 + 1..=(preperiod + period) as u64;
        if wanted == Wanted::All
            && splits.iter().any(|&taken| round().any(|size| wins(taken, size)))
        {
            cover_winning_moves(&mut self.budget.lease(), heap / 2 / period as u64)?;
            return Ok(None);
        }
        let margin = (preperiod + period) as u64 + SHORT_LOOP;
        Ok((heap > 4 * margin).then(|| self.narrowing_to(n, &[0, heap.into()], margin)))
    }

    fn nim_heap(&self, state: &State) -> Option<i64> {
        (self.takes_up_to == Some(i64::MAX)).then(|| self.size(state.fields[0].int()) as i64)
    }

    fn survey(&mut self, heaps: u64) -> Option<Survey<'_>> {
        let (base, can_repeat) = (self.rules.base, !self.rules.family.unequal);
        if let Some(most) = self.takes_up_to {
            let (period, saltus, argument) = match most {
                i64::MAX => (1, 1, "a move takes any amount, so the values count up for ever"),
                _ => (
                    most as u64 + 1,
                    0,
                    "a move takes any amount up to a limit, so the values count up to it and start over",
                ),
            };
            let period = Some(ProvedPeriod { preperiod: 0, period, saltus, argument });
            return Some(Survey { base, values: &[], period, can_repeat, interruption: None });
        }
        let interruption = match self.reach(heaps) {
            Ok(false) => return None,
            reached => reached.err(),
        };
        let count = (self.sequence.values().len() as u64).min(heaps) as usize;
        let argument = match self.rules.family.leaving_two[..] {
            [] => "a window as long as the largest move repeats",
            _ => "the values repeat as far as the Guy-Smith bound",
        };
        let repeat = interruption.is_none().then(|| self.sequence.prove(count)).flatten();
        let period = repeat.map(|Repeat { preperiod, period }| ProvedPeriod {
            preperiod: preperiod as u64,
            period: period as u64,
            saltus: 0,
            argument,
        });
        Some(Survey {
            base,
            values: &self.sequence.values()[..count],
            period,
            can_repeat,
            interruption,
        })
    }

    fn save(&mut self) -> Result<()> {
        self.sequence.save()
    }
}

impl Counter for Heap {
    /// Once a period is proved, the time doesn't grow with the range.
    fn count(&self, range: Interval, tally: &mut dyn Tally) -> Result<()> {
        let stuck = range.meet(Interval::up_to(self.rules.base - 1));
        tally.add(&[self.known(0)], self.measure, stuck.count());
        if range.high < self.rules.base {
            return Ok(());
        }
        let (first, end) = (self.size(range.low), self.size(range.high) + 1);
        if let Some(most) = self.takes_up_to {
            let losing = u128::from(self.holds == Holds::Wins { misere: true });
            tally.add_residues(first.into()..end.into(), most as u128 + 1, losing);
            return Ok(());
        }
        let Some(Repeat { preperiod, period }) = self.sequence.repeat() else {
            return self.count_each(first..end, 1, tally);
        };
        let periodic = end - (preperiod as u64).clamp(first, end);
        let rounds = periodic / period as u64;
        let first_round = end - rounds * period as u64;
        self.count_each(first..first_round, 1, tally)?;
        self.count_each(first_round..end.min(first_round + period as u64), rounds, tally)
    }
}
