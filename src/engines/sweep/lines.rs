//! Grundy values where moves go any distance along rows, columns or diagonals.
//!
//! The moves in one direction reach exactly the earlier cells of one line. Each line keeps the set
//! of its values so far, so a cell's value is the first gap in the union of a few sets.

use foldhash::HashSet;

use super::{Sweep, advance, fits, offset};
use crate::runtime::cells::Cells;
use crate::runtime::memory::Buffer;
use crate::runtime::{Budget, Result, Stop, Ticker};

/// Lines are only worth keeping if they stand for this many moves, and few other moves remain.
const FEWEST_MOVES: u64 = 8;
const MOST_OTHER_MOVES: usize = 64;

/// All the lines of one direction.
struct Pencil {
    direction: Vec<u64>,
    /// The first dimension in which the direction moves.
    pivot: usize,
    /// How many lines there are along each dimension.
    sizes: Vec<u64>,
    first_line: u64,
}

impl Pencil {
    fn line(&self, at: &[u64], box_sizes: &[u64]) -> usize {
        let steps = at[self.pivot] / self.direction[self.pivot];
        let most_steps = box_sizes[self.pivot] / self.direction[self.pivot];
        let mut line = 0;
        for (index, (&size, &direction)) in self.sizes.iter().zip(&self.direction).enumerate() {
            let lift = if index == self.pivot { 0 } else { most_steps * direction };
            line = line * size + at[index] + lift - steps * direction;
        }
        (self.first_line + line) as usize
    }
}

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
        let mut left: HashSet<&[u64]> = shifts.iter().map(|shift| &shift[..]).collect();
        let (mut pencils, mut others, mut lines) = (Vec::new(), Vec::new(), 0u64);
        for shift in shifts {
            if !left.contains(&shift[..]) {
                continue;
            }
            let most = shift
                .iter()
                .zip(&sizes)
                .filter_map(|(&step, size)| (size - 1).checked_div(step))
                .min()
                .unwrap_or(0);
            let multiples =
                (1..=most).map(|times| shift.iter().map(|step| step * times).collect::<Vec<_>>());
            if most >= FEWEST_MOVES
                && multiples.clone().all(|multiple| shifts.binary_search(&multiple).is_ok())
            {
                multiples.for_each(|multiple| _ = left.remove(&multiple[..]));
                let pivot = shift.iter().take_while(|&&step| step == 0).count();
                let span = |index: usize| match index == pivot {
                    true => shift[pivot],
                    false => sizes[index]
                        .saturating_add((sizes[pivot] / shift[pivot]).saturating_mul(shift[index])),
                };
                let spans: Vec<u64> = (0..sizes.len()).map(span).collect();
                let count = spans.iter().fold(1u64, |count, span| count.saturating_mul(*span));
                pencils.push(Pencil {
                    direction: shift.clone(),
                    pivot,
                    sizes: spans,
                    first_line: lines,
                });
                lines = lines.saturating_add(count);
            } else {
                others.push((shift.clone(), offset(shift, &sizes)));
            }
            if others.len() + pencils.len() > MOST_OTHER_MOVES {
                return Ok(None);
            }
        }
        if pencils.is_empty() {
            return Ok(None);
        }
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
                *line = pencil.line(&self.at, &self.sizes);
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
