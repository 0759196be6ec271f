//! The general sweep: a kernel fills cells, and only those that moves can still reach are kept.

use std::ops::Range;
use std::sync::Arc;

use super::Sweep;
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::work::Pace;
use caniwin_core::runtime::{Budget, Result, Stop, Threshold};
use caniwin_core::values::Measure;
use caniwin_ir::{Facts, Lattice};
use caniwin_jit::{Filled, Filler, Wavefront};

pub(crate) struct Rolling {
    kernel: Filler,
    wavefront: Option<Wavefront>,
    len: u64,
    cells: Cells,
    base: u64,
    done: u64,
    /// Cells a call, adapted so that the budget is checked often.
    pace: Pace,
    restarts: u32,
    budget: Budget,
}

const SMALLEST_WINDOW: Threshold<u64> = Threshold { tuned: 1 << 20, low: 64 };
/// A quarter of the window is kept as it rolls. That must hold one read, and all that threads have
/// solved beyond it, so each is at most this part.
const PIECES: u64 = 8;

impl Rolling {
    pub fn new(
        facts: &Arc<Facts>,
        lattice: &Lattice,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Self> {
        let needed = lattice.reach(facts).saturating_mul(16).max(SMALLEST_WINDOW.under(budget));
        let wavefront = Wavefront::new(facts, lattice, budget);
        let for_threads =
            wavefront.as_ref().map_or(0, |it| PIECES * it.rows_wanted().end * it.row());
        let window = needed.max(for_threads.min(budget.free_memory() / 64));
        Ok(Self {
            kernel: Filler::new(facts, lattice, measure, budget)?,
            wavefront,
            len: lattice.len,
            cells: Cells::zeroed(lattice.len.min(window), 1, budget)?,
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
            let shared_rows = self.rows_to_share();
            let Self { kernel, wavefront, cells, base, done, budget, .. } = self;
            match (wavefront, shared_rows) {
                (Some(wavefront), Some(rows)) => {
                    budget.among_threads(|| wavefront.fill(kernel, cells, *base, rows.clone()))?;
                    *done = rows.end * wavefront.row();
                }
                (Some(wavefront), None) => {
                    let next_row = (*done + 1).next_multiple_of(wavefront.row());
                    self.fill_alone(end.min(next_row))?;
                }
                (None, _) => self.fill_alone(end)?,
            }
            if self.done < end {
                self.budget.report(self.done, Some(self.len), "positions");
            }
        }
        Ok(())
    }

    /// The rows that come next, if threads should take them.
    fn rows_to_share(&self) -> Option<Range<u64>> {
        let wavefront = self.wavefront.as_ref()?;
        let (window, row, wanted) =
            (self.cells.len() as u64, wavefront.row(), wavefront.rows_wanted());
        let room = self.len.min(self.base + window) - self.done;
        let most = if window < self.len { room.min(window / PIECES) } else { room };
        let (first, count) = (self.done / row, wanted.end.min(most / row));
        (self.done.is_multiple_of(row) && count >= wanted.start).then_some(first..first + count)
    }

    /// Solves one piece on the way to `end`.
    fn fill_alone(&mut self, end: u64) -> Result<(), Stop> {
        let stop = end
            .min(self.done + self.pace.begin(&self.budget))
            .min(self.base + self.cells.len() as u64);
        let count = stop - self.done;
        match self.kernel.fill(&mut self.cells, self.base, self.done..stop)? {
            Filled::All => self.done = stop,
            Filled::TooNarrow(cell) => {
                self.done = cell;
                self.cells.widen_if_narrow((cell - self.base) as usize, &self.budget)?;
            }
        }
        self.budget.spend(2 * count)?;
        self.pace.end(count, &self.budget);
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
        for piece in values.chunks_mut(self.cells.len().div_ceil(PIECES as usize)) {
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
