//! The heaps of one block, taken in order once the planes have marked what they can.

use super::kernel::{self, CHUNK, Job, LANES};
use super::scan::{Hits, Wanted};
use super::splitting::Splitting;
use crate::runtime::{Simd, Stop};

/// Rough costs in processor cycles: of starting a scan, and of each chunk.
const START: usize = 200;
const STEP: usize = 5;

/// How many chunks a search for one xor goes through, and how many such searches a heap gets.
const EARLY: usize = 256;
const MOST_EARLY: usize = 3;

pub(super) struct Block<'a> {
    game: &'a mut Splitting,
    values: &'a mut Vec<u16>,
    start: usize,
    end: usize,
    /// The complete plans that lack a heap of this block.
    unsure: Vec<u64>,
    /// The scan of the current heap: what it looks for, and the split and chunk that it has reached.
    scan: Option<(Wanted, usize, usize)>,
    hits: Hits,
    /// Each value that the scan found, and what going on to it cost.
    legs: Vec<(usize, usize)>,
    /// The planes left the last heap many candidates.
    is_dense: bool,
    /// What scans have cost.
    effort: usize,
}

impl Job for Block<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run(mut self) -> Self::Output {
        for marks in &mut self.game.marks {
            kernel::transpose(marks);
        }
        let patience = (1 << 25) + 32 * self.game.terms();
        for heap in self.start..self.end {
            // Better plans are overdue.
            if heap % 8 == 0 && self.effort > patience {
                break;
            }
            self.scan = None;
            let value = self.least_missing(heap);
            self.is_dense = self.legs.len() > 2 * MOST_EARLY;
            for (xor, cost) in self.legs.drain(..) {
                self.game.targets.get_mut(xor).into_iter().for_each(|it| it.charge(cost, true));
            }
            self.values.push(value.try_into().map_err(|_| Stop::Unfit)?);
            match (self.game.census.get(value), self.game.listed_by.get(value)) {
                (Some(_), Some(plans)) => {
                    self.unsure.iter_mut().zip(plans).for_each(|(it, plans)| *it |= plans)
                }
                _ => self.unsure.fill(u64::MAX),
            }
            if let Some(target) = self.game.targets.get_mut(value) {
                target.absences += 1;
            }
        }
        Ok(())
    }
}

impl<'a> Block<'a> {
    pub fn new(game: &'a mut Splitting, values: &'a mut Vec<u16>, end: usize) -> Self {
        let (start, unsure) = (values.len(), vec![0; game.marks.len()]);
        Self {
            game,
            values,
            start,
            end,
            unsure,
            scan: None,
            hits: Hits::default(),
            legs: Vec::new(),
            is_dense: false,
            effort: 0,
        }
    }

    /// The place in the marks of the sum that is left when a split takes `taken` from `heap`.
    #[inline(always)]
    fn lane(&self, heap: usize, taken: usize) -> (usize, usize) {
        let lane = heap - self.start + self.game.lead - taken;
        (lane % 64, lane / 64)
    }

    /// Which of 64 values `heap` is known to reach.
    #[inline(always)]
    fn reached(&self, heap: usize, word: usize) -> u64 {
        let takes_all = &self.game.takes_all;
        let mut reached =
            u64::from(word == 0 && takes_all.last() >= Some(&heap) && takes_all.contains(&heap));
        for &taken in self.game.takes_some.iter().take_while(|&&taken| taken < heap) {
            let value = usize::from(self.values[heap - taken]);
            reached |= u64::from(value / 64 == word) << (value % 64);
        }
        if let Some(marks) = self.game.marks.get(word) {
            for &taken in &self.game.splits {
                let (row, column) = self.lane(heap, taken);
                reached |= marks[row][column];
            }
        }
        reached
    }

    #[inline(always)]
    fn least_missing(&mut self, heap: usize) -> usize {
        let (mut word, mut reached) = (0, self.reached(heap, 0));
        while word < 1 << 10 {
            if reached == u64::MAX {
                (word, reached) = (word + 1, self.reached(heap, word + 1));
                continue;
            }
            let xor = 64 * word + reached.trailing_ones() as usize;
            let scanning = self.scan.as_ref().and_then(|it| it.0.has(xor as u16));
            let found = match (scanning, self.game.targets.get(xor)) {
                (Some(false), _) => true,
                (_, Some(target)) if target.complete => {
                    let is_sure = self.unsure[word] >> (xor % 64) & 1 == 0;
                    self.is_near(heap, xor, if is_sure { target.nearest } else { LANES })
                }
                (None, Some(_)) => self.is_early(heap, xor) || self.is_anywhere(heap, xor),
                _ => self.is_anywhere(heap, xor),
            };
            if !found {
                return xor;
            }
            reached |= reached + 1;
            if let Some((wanted, ..)) =
                self.scan.as_ref().filter(|it| it.0.has((xor + 1) as u16).is_some())
            {
                let next = wanted.next(xor + 1);
                word = next / 64;
                reached = self.reached(heap, word) | ((1 << (next % 64)) - 1);
            }
        }
        1 << 16
    }

    /// How many of the first `chunks` of a sum's splits come before one with this xor, which is marked.
    #[inline(always)]
    fn search(&mut self, heap: usize, taken: usize, xor: usize, chunks: usize) -> Option<usize> {
        let sum = heap - taken;
        let (rising, falling) = (
            &self.game.head.chunks[..chunks],
            self.values[sum - chunks * CHUNK..sum].as_chunks().0,
        );
        let passed = kernel::first_pair(rising, falling, xor as u16)?;
        let (row, column) = self.lane(heap, taken);
        self.game.marks[xor / 64][row][column] |= 1 << (xor % 64);
        Some(passed)
    }

    /// Whether a split into a heap of this block and one up to `nearest` has this xor.
    #[inline(always)]
    fn is_near(&mut self, heap: usize, xor: usize, nearest: usize) -> bool {
        for index in 0..self.game.splits.len() {
            let taken = self.game.splits[index];
            let chunks = (heap - taken).saturating_sub(self.start).min(nearest).div_ceil(CHUNK);
            if self.search(heap, taken, xor, chunks).is_some() {
                return true;
            }
        }
        false
    }

    /// A short search for one xor, which is all that is needed where the planes leave few candidates.
    #[inline(always)]
    fn is_early(&mut self, heap: usize, xor: usize) -> bool {
        if self.game.splits.len() > 1 && self.is_near(heap, xor, LANES) {
            return true;
        }
        let taken = self.game.splits[0];
        let chunks = ((heap - taken - 1) / 2 / CHUNK).min(self.game.head.len).min(EARLY);
        let passed = (self.legs.len() < MOST_EARLY && !self.is_dense)
            .then(|| self.search(heap, taken, xor, chunks));
        if let Some(Some(passed)) = passed {
            // Searching the block's own heaps is no fault of the plan's.
            let beyond = passed.saturating_sub((heap - self.start) / CHUNK);
            self.legs.push((xor, if beyond > 0 { START / 4 + STEP * passed } else { 0 }));
        }
        passed.flatten().is_some()
    }

    /// Whether any split has this xor. The scan notes the next candidates on its way, and goes on
    /// from the same place for them.
    #[inline(always)]
    fn is_anywhere(&mut self, heap: usize, xor: usize) -> bool {
        let (goal, mut cost, is_shared) = (xor as u16, 0, self.game.budget.simd() >= Simd::Avx2);
        if self.scan.as_ref().is_none_or(|it| it.0.has(goal).is_none()) {
            cost += START;
            self.scan = Some((Wanted::missing(xor, |word| self.reached(heap, word)), 0, 0));
        }
        let Self { game, values, scan: Some((wanted, split, chunk)), .. } = self else {
            return false;
        };
        while let Some(&taken) = game.splits.get(*split).filter(|&&taken| taken < heap) {
            let sum = heap - taken;
            let pairs = (sum - usize::from(game.unequal)) / 2;
            let chunks = game.head.len.min(pairs / CHUNK);
            let falling = values[sum - chunks * CHUNK..sum - *chunk * CHUNK].as_chunks().0;
            let passed = wanted.scan(
                game.budget.simd(),
                &game.head.chunks[*chunk..chunks],
                falling,
                goal,
                &mut self.hits,
            );
            (*chunk, cost) = (*chunk + passed, cost + STEP * passed);
            if wanted.has(goal) == Some(true) {
                for small in chunks * CHUNK + 1..pairs + 1 {
                    wanted.remove(values[small] ^ values[sum - small]);
                }
                (*split, *chunk) = (*split + 1, 0);
            }
            if wanted.has(goal) == Some(false) {
                self.legs.push((xor, cost));
                self.effort += cost;
                self.scan.take_if(|_| !is_shared);
                return true;
            }
        }
        // This scan had to go to the end, so better plans for the values that it found would save little.
        self.legs.iter_mut().filter(|_| is_shared).for_each(|leg| leg.1 = leg.1.min(START / 2));
        self.effort += cost;
        if let Some(target) = game.targets.get_mut(xor) {
            target.charge(cost, false);
        }
        false
    }
}
