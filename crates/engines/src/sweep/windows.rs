//! Games of one number whose moves reach whole intervals.
//!
//! The intervals of neighbouring positions overlap, so only their ends are moved, while a count of
//! each value inside them is kept. The cost is how far the ends move, not how long the intervals are.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Sweep;
use super::segments::Segments;
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Stop};
use caniwin_core::values::Measure;

pub(crate) struct Windows {
    segments: Segments,
    measure: Measure,
    misere: bool,
    /// Grundy values, or 0 for a loss and 1 for a win.
    values: Cells,
    done: u64,
    windows: Vec<Range<u64>>,
    counts: Vec<u64>,
    /// The values whose count is 0.
    absent: BTreeSet<usize>,
    lease: Lease,
    budget: Budget,
}

impl Windows {
    pub fn new(
        len: u64,
        segments: Segments,
        measure: Measure,
        misere: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let (values, lease, budget) =
            (Cells::zeroed(len, 1, budget)?, budget.lease(), budget.clone());
        let (counts, absent) = Default::default();
        let windows = vec![0..0; segments.rules()];
        Ok(Self {
            segments,
            measure,
            misere,
            values,
            done: 0,
            windows,
            counts,
            absent,
            lease,
            budget,
        })
    }

    fn solve(&mut self, end: u64) -> Result<(), Stop> {
        let mut work = 0;
        while self.done < end {
            self.segments.go_to(self.done)?;
            for rule in 0..self.windows.len() {
                let new = self.segments.reached(rule);
                let old = std::mem::replace(&mut self.windows[rule], new.clone());
                work += self.count(&new, &old, 1) + self.count(&old, &new, -1) + 64;
            }
            let gap = self.absent.first().copied().unwrap_or(self.counts.len());
            let value = match self.measure {
                Measure::Grundy => gap,
                _ => usize::from(gap > 0 || self.misere && self.segments.has_no_move()),
            };
            while value >= self.counts.len() {
                self.lease.cover(48 * value as u64, || format!("counting {value} values"))?;
                self.absent.insert(self.counts.len());
                self.counts.push(0);
            }
            self.values.push(self.done as usize, value as i64, &self.budget)?;
            self.done += 1;
            if work > 1 << 18 {
                self.budget.spend(4 * work)?;
                work = 0;
                self.budget.report(self.done, Some(self.values.len() as u64), "positions");
            }
        }
        Ok(self.budget.spend(4 * work)?)
    }

    /// Changes the count for each cell of `cells` outside `except`, and says how many there were.
    fn count(&mut self, cells: &Range<u64>, except: &Range<u64>, change: i64) -> u64 {
        let mut visited = 0;
        for cell in
            (cells.start..cells.end.min(except.start)).chain(cells.start.max(except.end)..cells.end)
        {
            let value = self.values.get(cell as usize) as usize;
            self.counts[value] = self.counts[value].wrapping_add_signed(change);
            match (self.counts[value], change) {
                (0, _) => _ = self.absent.insert(value),
                (1, 1) => _ = self.absent.remove(&value),
                _ => {}
            }
            visited += 1;
        }
        visited
    }
}

impl Sweep for Windows {
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop> {
        self.solve(first + values.len() as u64)?;
        self.values.read(first as usize, values);
        if self.measure == Measure::Outcome {
            values.iter_mut().for_each(|value| *value = 2 * *value - 1);
        }
        Ok(())
    }
}
