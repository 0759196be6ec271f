//! Grundy values where moves go any distance along rows, columns or diagonals.
//!
//! The moves in one direction reach exactly the earlier cells of one line. Each line keeps the set
//! of its values so far, so a cell's value is the first gap in the union of a few sets.

use super::pencils::{Pencil, Pencils};
use super::{Sweep, advance, fits, offset};
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, Result, Stop, Ticker};

pub(crate) struct Lines {
    sizes: Vec<u64>,
    pencils: Vec<Pencil>,
    others: Vec<(Vec<u64>, u64)>,
    /// `words` words for each line, then for one scratch set.
    sets: Buffer<u64>,
    words: usize,
    /// For each line, how many of its words are full.
    full: Buffer<u32>,
    values: Cells,
    at: Vec<u64>,
    done: usize,
    budget: Budget,
}

impl Lines {
    /// `None` unless nearly all of the sorted `shifts` make up whole lines.
    pub fn new(sizes: Vec<u64>, shifts: &[Vec<u64>], budget: &Budget) -> Result<Option<Self>> {
        let Some(Pencils { pencils, others, lines }) = Pencils::of(&sizes, shifts, budget) else {
            return Ok(None);
        };
        let others = others.iter().map(|shift| (shift.clone(), offset(shift, &sizes))).collect();
        Ok(Some(Self {
            sets: Buffer::zeroed(lines.saturating_add(1).saturating_mul(4), budget, SETS)?,
            words: 4,
            full: Buffer::zeroed(lines, budget, SETS)?,
            values: Cells::zeroed(sizes.iter().product(), 1, budget)?,
            at: vec![0; sizes.len()],
            done: 0,
            budget: budget.clone(),
            sizes,
            pencils,
            others,
        }))
    }

    fn solve(&mut self, end: usize) -> Result<()> {
        let mut ticker = Ticker::default();
        let work_per_cell = 30 * self.pencils.len() as u64 + 5 * self.others.len() as u64;
        let mut lines = vec![0; self.pencils.len()];
        while self.done < end {
            if let Some(work) = ticker.due(work_per_cell) {
                self.budget.spend(work)?;
                self.budget.report(self.done as u64, Some(self.values.len() as u64), "positions");
            }
            for (line, pencil) in lines.iter_mut().zip(&self.pencils) {
                *line = pencil.line(&self.at);
            }
            let value = self.first_gap(&lines);
            if value == 64 * self.words {
                self.grow()?;
                continue;
            }
            self.values.push(self.done, value as i64, &self.budget)?;
            let (sets, full) = (&mut self.sets[..], &mut self.full[..]);
            for &line in &lines {
                let set = &mut sets[line * self.words..][..self.words];
                set[value / 64] |= 1 << (value % 64);
                while set.get(full[line] as usize) == Some(&u64::MAX) {
                    full[line] += 1;
                }
            }
            self.done += 1;
            advance(&mut self.at, &self.sizes);
        }
        Ok(())
    }

    fn first_gap(&mut self, lines: &[usize]) -> usize {
        let (sets, scratch) = self.sets.split_at_mut(self.full.len() * self.words);
        let reached = self.others.iter().filter(|(shift, _)| fits(shift, &self.at));
        let reached =
            reached.map(|(_, distance)| self.values.get(self.done - *distance as usize) as usize);
        reached.clone().for_each(|value| scratch[value / 64] |= 1 << (value % 64));
        let start = lines.iter().map(|&line| self.full[line] as usize).max().unwrap_or(0) / 4;
        let (sets, groups) = (sets.as_chunks::<4>().0, self.words / 4);
        let gap = (start..groups).find_map(|group| {
            let mut union = scratch.as_chunks::<4>().0[group];
            for &line in lines {
                union
                    .iter_mut()
                    .zip(sets[line * groups + group])
                    .for_each(|(all, word)| *all |= word);
            }
            let word = union.iter().position(|&word| word != u64::MAX)?;
            Some((4 * group + word) * 64 + union[word].trailing_ones() as usize)
        });
        reached.for_each(|value| scratch[value / 64] = 0);
        gap.unwrap_or(64 * self.words)
    }

    fn grow(&mut self) -> Result<()> {
        let words = (self.words * 3 / 2).next_multiple_of(4);
        let mut sets = Buffer::zeroed(((self.full.len() + 1) * words) as u64, &self.budget, SETS)?;
        for (new, old) in sets.chunks_exact_mut(words).zip(self.sets.chunks_exact(self.words)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.sets, self.words) = (sets, words);
        Ok(())
    }
}

const SETS: &str = "a set of values for each line";

impl Sweep for Lines {
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop> {
        self.solve(first as usize + values.len())?;
        self.values.read(first as usize, values);
        Ok(())
    }
}
