//! Games in which a move leaves at most one heap.

use super::Holds;
use crate::heap::recognise::Family;
use caniwin_core::runtime::Stop;
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_lang::Interval;

pub(super) struct Subtraction {
    family: Family,
    holds: Holds,
    /// Every amount that leaves a heap, if there are so few that values stay below 63.
    few: Option<Vec<usize>>,
    /// Otherwise, how many of the next heap's options have each value, and the set of those values.
    counts: Vec<u64>,
    present: Vec<u64>,
}

impl Subtraction {
    pub fn new(family: &Family, holds: Holds, values: &[u16]) -> Self {
        let amounts =
            family.leaving_one.iter().flat_map(|run| run.low..=run.high).map(clamped_index);
        let few = Some(amounts.take(62).collect::<Vec<_>>()).filter(|it| it.len() < 62);
        let room = if few.is_some() { 0 } else { 1 << 16 };
        let (counts, present) = (vec![0; room], vec![0; room / 64 + 1]);
        let mut new = Self { family: family.clone(), holds, few, counts, present };
        for run in family.leaving_one.iter().filter(|_| room > 0) {
            let last = values.len() as i64 - 1;
            let options = Interval::new(last.saturating_sub(run.high), last - run.low);
            (options.low.max(1)..=options.high)
                .for_each(|heap| new.count(values[heap as usize], 1));
        }
        new
    }

    fn count(&mut self, value: u16, change: i64) {
        let (value, count) = (usize::from(value), &mut self.counts[usize::from(value)]);
        *count = count.wrapping_add_signed(change);
        let others = self.present[value / 64] & !(1 << (value % 64));
        self.present[value / 64] = others | u64::from(*count > 0) << (value % 64);
    }

    /// Moves the end of each run on to the options of the next heap.
    fn slide(&mut self, values: &[u16]) {
        for index in 0..self.family.leaving_one.len() {
            let run = self.family.leaving_one[index];
            for (amount, change) in [(clamped_index(run.low), 1), (clamped_index(run.high) + 1, -1)]
            {
                if amount < values.len() {
                    self.count(values[values.len() - amount], change);
                }
            }
        }
    }

    pub fn extend(&mut self, values: &mut Vec<u16>, step: usize) -> Result<(), Stop> {
        let step = step.min((1 << 22) / self.family.leaving_one.len().max(1));
        for heap in values.len()..values.len() + step {
            let whole = &self.family.leaving_none;
            let run = whole.last().filter(|last| heap as i64 <= last.high);
            let run = run.map(|_| whole[whole.partition_point(|run| run.high < heap as i64)]);
            let takes_all = run.is_some_and(|run| run.contains(heap as i64));
            let of_nothing =
                u64::from(takes_all) << u8::from(self.holds == Holds::Wins { misere: true });
            let small = of_nothing
                | match &self.few {
                    Some(amounts) => (amounts.iter().take_while(|&&amount| amount < heap))
                        .fold(0, |set, amount| set | 1 << (values[heap - amount] % 64)),
                    None => {
                        self.slide(values);
                        self.present[0]
                    }
                };
            let value = match self.holds {
                Holds::Wins { misere } => usize::from(small & 1 == 1 || misere && small == 0),
                Holds::Grundy if small != u64::MAX => small.trailing_ones() as usize,
                Holds::Grundy => {
                    let full =
                        1 + self.present[1..].iter().take_while(|&&it| it == u64::MAX).count();
                    64 * full + self.present[full].trailing_ones() as usize
                }
            };
            values.push(value.try_into().map_err(|_| Stop::Unfit)?);
        }
        Ok(())
    }
}
