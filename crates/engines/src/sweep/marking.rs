//! Outcomes where every position has the same moves, marked forward from the losses.
//!
//! A cell that nothing has marked by its turn has no move to a loss, so it is one. Losses are rare
//! where moves are many, and only they cost anything.

use super::{Sweep, fits, offset};
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, Result, Stop};

pub(crate) struct Marking {
    sizes: Vec<u64>,
    shifts: Vec<Vec<u64>>,
    /// Each shift as a distance between cells, rising.
    distances: Vec<u64>,
    misere: bool,
    wins: Buffer<u64>,
    done: u64,
    len: u64,
    budget: Budget,
}

impl Marking {
    /// `shifts` is sorted.
    pub fn new(
        sizes: Vec<u64>,
        shifts: Vec<Vec<u64>>,
        misere: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let len: u64 = sizes.iter().product();
        let wins = Buffer::zeroed(len / 64 + 1, budget, &format!("a table of {len} positions"))?;
        let distances = shifts.iter().map(|shift| offset(shift, &sizes)).collect();
        Ok(Self { sizes, shifts, distances, misere, wins, done: 0, len, budget: budget.clone() })
    }

    fn solve(&mut self, end: u64) -> Result<()> {
        let wins = &mut self.wins[..];
        let (mut at, mut room) = (vec![0; self.sizes.len()], vec![0; self.sizes.len()]);
        let mut work = 0;
        while self.done < end {
            let cell = self.done;
            let marked = (wins[cell as usize / 64] >> (cell % 64)).trailing_ones();
            self.done += u64::from(marked.max(1));
            if marked > 0 {
                continue;
            }
            let mut mark = |cell: u64| wins[cell as usize / 64] |= 1 << (cell % 64);
            let mut rest = cell;
            for (index, &size) in self.sizes.iter().enumerate().rev() {
                (at[index], rest) = if index == 0 { (rest, 0) } else { (rest % size, rest / size) };
                room[index] = size - 1 - at[index];
            }
            let inside = self.distances.partition_point(|&distance| distance < self.len - cell);
            if self.misere && !self.shifts.iter().any(|shift| fits(shift, &at)) {
                mark(cell);
            } else if self.sizes.len() == 1 {
                self.distances[..inside].iter().for_each(|distance| mark(cell + distance));
            } else {
                let moves = self.shifts.iter().zip(&self.distances[..inside]);
                moves
                    .filter(|(shift, _)| fits(shift, &room))
                    .for_each(|(_, distance)| mark(cell + distance));
            }
            work += inside + 16;
            if work > 1 << 20 {
                self.budget.spend(work as u64)?;
                work = 0;
                self.budget.report(self.done, Some(self.len), "positions");
            }
        }
        self.budget.spend(work as u64)
    }
}

impl Sweep for Marking {
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop> {
        self.solve(first + values.len() as u64)?;
        let wins = &self.wins[..];
        for (cell, value) in (first..).zip(values) {
            *value = (wins[cell as usize / 64] >> (cell % 64) & 1) as i64 * 2 - 1;
        }
        Ok(())
    }
}
