//! The general sweep: a kernel fills cells, and only those that moves can still reach are kept.

use super::Sweep;
use crate::jit::{Filled, Filler};
use crate::runtime::Pace;
use crate::runtime::cells::Cells;
use crate::runtime::{Budget, Result, Stop};

pub(crate) struct Rolling {
    kernel: Filler,
    len: u64,
    cells: Cells,
    base: u64,
    done: u64,
    /// Cells a call, adapted so that the budget is checked often.
    pace: Pace,
    restarts: u32,
    budget: Budget,
}

const SMALLEST_WINDOW: u64 = if cfg!(test) { 64 } else { 1 << 20 };

impl Rolling {
    /// No move goes back more than `reach` cells.
    pub fn new(kernel: Filler, len: u64, reach: u64, budget: &Budget) -> Result<Self> {
        let cells =
            Cells::zeroed(len.min(reach.saturating_mul(16).max(SMALLEST_WINDOW)), 1, budget)?;
        Ok(Self {
            kernel,
            len,
            cells,
            base: 0,
            done: 0,
            pace: Pace::new(64, 1 << 18),
            restarts: 0,
            budget: budget.clone(),
        })
    }

    fn solve(&mut self, end: u64) -> Result<(), Stop> {
        while self.done < end {
            let (window, width) = (self.cells.len(), self.cells.width());
            if self.done == self.base + window as u64 {
                let dropped = window - window / 4;
                self.cells.bytes_mut().copy_within(dropped * width.., 0);
                self.base += dropped as u64;
            }
            let stop =
                end.min(self.done + self.pace.begin(&self.budget)).min(self.base + window as u64);
            let count = stop - self.done;
            match self.kernel.fill(&mut self.cells, self.base, self.done..stop)? {
                Filled::All => self.done = stop,
                Filled::TooNarrow(_) if width == 8 => return Err(Stop::Unfit),
                Filled::TooNarrow(cell) => {
                    self.done = cell;
                    self.cells.widen((cell - self.base) as usize, &self.budget)?;
                }
            }
            self.budget.spend(2 * count)?;
            self.pace.end(count, &self.budget);
            if stop < end {
                self.budget.report(self.done, Some(self.len), "positions");
            }
        }
        Ok(())
    }

    /// Starts over, for a cell that is no longer kept. If that recurs, all cells are kept from then on.
    fn restart(&mut self) {
        (self.base, self.done, self.restarts) = (0, 0, self.restarts + 1);
        if let Some(Ok(all)) =
            (self.restarts > 1).then(|| Cells::zeroed(self.len, self.cells.width(), &self.budget))
        {
            self.cells = all;
        }
    }
}

impl Sweep for Rolling {
    fn read(&mut self, mut first: u64, values: &mut [i64]) -> Result<(), Stop> {
        for piece in values.chunks_mut(self.cells.len().div_ceil(8)) {
            if first < self.base {
                self.restart();
            }
            self.solve(first + piece.len() as u64)?;
            self.cells.read((first - self.base) as usize, piece);
            first += piece.len() as u64;
        }
        Ok(())
    }
}
