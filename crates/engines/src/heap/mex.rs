//! The value of one heap of a block, from the marks of the planes and from scans of its splits.

use super::kernel::{self, CHUNK, LANES, Row};
use super::scan::{Hits, Wanted};
use super::splitting::Splitting;
use caniwin_core::runtime::Simd;

/// Rough costs in processor cycles: of starting a scan, and of each chunk.
const START: usize = 200;
const STEP: usize = 5;

/// How many chunks a search for one xor goes through, and how many such searches a heap gets.
const EARLY: usize = 256;
const MOST_EARLY: usize = 3;

/// What a scan for one xor cost, which its plan might have saved.
pub(super) struct Charge {
    pub xor: usize,
    pub cost: usize,
    pub found: bool,
}

/// What a scan looks for, and the split and the chunk that it has reached.
struct Scan {
    wanted: Wanted,
    split: usize,
    chunk: usize,
}

/// Each thread has one.
pub(super) struct Mex<'a> {
    game: &'a Splitting,
    /// The block's first heap.
    start: usize,
    /// For each 64 xors and each sum `s` of the block, those that it has, at `[s % 64][s / 64]`.
    pub marks: Vec<[Row; 64]>,
    /// The complete plans that lack a heap of this block.
    unsure: Vec<u64>,
    /// Of the current heap.
    scan: Option<Scan>,
    hits: Hits,
    /// Each value that the scan found, and what going on to it cost.
    legs: Vec<Charge>,
    /// The planes left the last heap many candidates.
    is_dense: bool,
    pub charges: Vec<Charge>,
    /// What scans have cost.
    pub effort: usize,
}

impl<'a> Mex<'a> {
    pub fn new(game: &'a Splitting, start: usize, marks: Vec<[Row; 64]>) -> Self {
        let (scan, hits, legs, charges) = Default::default();
        Self {
            game,
            start,
            unsure: vec![0; marks.len()],
            marks,
            scan,
            hits,
            legs,
            is_dense: false,
            charges,
            effort: 0,
        }
    }

    /// Hears that a heap of the block has this value.
    #[inline(always)]
    pub fn note(&mut self, value: usize) {
        match (self.game.census.get(value), self.game.listed_by.get(value)) {
            (Some(_), Some(plans)) => {
                self.unsure.iter_mut().zip(plans).for_each(|(it, plans)| *it |= plans)
            }
            _ => self.unsure.fill(u64::MAX),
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
    fn reached(&self, values: &[u16], heap: usize, word: usize) -> u64 {
        let takes_all = &self.game.takes_all;
        let mut reached =
            u64::from(word == 0 && takes_all.last() >= Some(&heap) && takes_all.contains(&heap));
        for &taken in self.game.takes_some.iter().take_while(|&&taken| taken < heap) {
            let value = usize::from(values[heap - taken]);
            reached |= u64::from(value / 64 == word) << (value % 64);
        }
        if let Some(marks) = self.marks.get(word) {
            for &taken in &self.game.splits {
                let (row, column) = self.lane(heap, taken);
                reached |= marks[row][column];
            }
        }
        reached
    }

    /// The least value from `first` on that `heap` can't reach.
    #[inline(always)]
    pub fn least_missing(&mut self, values: &[u16], heap: usize, first: usize) -> usize {
        self.scan = None;
        let value = self.try_candidates(values, heap, first);
        self.is_dense = self.legs.len() > 2 * MOST_EARLY;
        self.charges.append(&mut self.legs);
        value
    }

    #[inline(always)]
    fn try_candidates(&mut self, values: &[u16], heap: usize, first: usize) -> usize {
        let mut word = first / 64;
        let mut reached = self.reached(values, heap, word) | ((1 << (first % 64)) - 1);
        while word < 1 << 10 {
            if reached == u64::MAX {
                (word, reached) = (word + 1, self.reached(values, heap, word + 1));
                continue;
            }
            let xor = 64 * word + reached.trailing_ones() as usize;
            let scanning = self.scan.as_ref().and_then(|it| it.wanted.has(xor as u16));
            let found = match (scanning, self.game.targets.get(xor)) {
                (Some(false), _) => true,
                (_, Some(target)) if target.complete => {
                    let is_sure = self.unsure[word] >> (xor % 64) & 1 == 0;
                    self.is_near(values, heap, xor, if is_sure { target.nearest } else { LANES })
                }
                (None, Some(_)) => {
                    self.is_early(values, heap, xor) || self.is_anywhere(values, heap, xor)
                }
                _ => self.is_anywhere(values, heap, xor),
            };
            if !found {
                return xor;
            }
            reached |= reached + 1;
            if let Some(Scan { wanted, .. }) =
                self.scan.as_ref().filter(|it| it.wanted.has((xor + 1) as u16).is_some())
            {
                let next = wanted.next(xor + 1);
                word = next / 64;
                reached = self.reached(values, heap, word) | ((1 << (next % 64)) - 1);
            }
        }
        1 << 16
    }

    /// How many of the first `chunks` of a sum's splits come before one with this xor, which is marked.
    #[inline(always)]
    fn search(
        &mut self,
        values: &[u16],
        heap: usize,
        taken: usize,
        xor: usize,
        chunks: usize,
    ) -> Option<usize> {
        let sum = heap - taken;
        let (rising, falling) =
            (&self.game.head.chunks[..chunks], values[sum - chunks * CHUNK..sum].as_chunks().0);
        let passed = kernel::first_pair(rising, falling, xor as u16)?;
        let (row, column) = self.lane(heap, taken);
        self.marks[xor / 64][row][column] |= 1 << (xor % 64);
        Some(passed)
    }

    /// Whether a split into a heap of this block and one up to `nearest` has this xor.
    #[inline(always)]
    fn is_near(&mut self, values: &[u16], heap: usize, xor: usize, nearest: usize) -> bool {
        for index in 0..self.game.splits.len() {
            let taken = self.game.splits[index];
            let chunks = (heap - taken).saturating_sub(self.start).min(nearest).div_ceil(CHUNK);
            if self.search(values, heap, taken, xor, chunks).is_some() {
                return true;
            }
        }
        false
    }

    /// A short search for one xor, which is all that is needed where the planes leave few candidates.
    #[inline(always)]
    fn is_early(&mut self, values: &[u16], heap: usize, xor: usize) -> bool {
        if self.game.splits.len() > 1 && self.is_near(values, heap, xor, LANES) {
            return true;
        }
        let taken = self.game.splits[0];
        let chunks = ((heap - taken - 1) / 2 / CHUNK).min(self.game.head.len).min(EARLY);
        if self.legs.len() >= MOST_EARLY || self.is_dense {
            return false;
        }
        let Some(passed) = self.search(values, heap, taken, xor, chunks) else { return false };
        // Searching the block's own heaps is no fault of the plan's.
        let beyond = passed.saturating_sub((heap - self.start) / CHUNK);
        let cost = if beyond > 0 { START / 4 + STEP * passed } else { 0 };
        self.legs.push(Charge { xor, cost, found: true });
        true
    }

    /// Whether any split has this xor. The scan notes the next candidates on its way, and goes on
    /// from the same place for them.
    #[inline(always)]
    fn is_anywhere(&mut self, values: &[u16], heap: usize, xor: usize) -> bool {
        let (goal, mut cost, scan_serves_many) =
            (xor as u16, 0, self.game.budget.simd() >= Simd::Avx2);
        if self.scan.as_ref().is_none_or(|it| it.wanted.has(goal).is_none()) {
            cost += START;
            self.scan = Some(Scan {
                wanted: Wanted::missing(xor, |word| self.reached(values, heap, word)),
                split: 0,
                chunk: 0,
            });
        }
        let Self { game, scan: Some(Scan { wanted, split, chunk }), .. } = self else {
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
                self.legs.push(Charge { xor, cost, found: true });
                self.effort += cost;
                self.scan.take_if(|_| !scan_serves_many);
                return true;
            }
        }
        // This scan had to go to the end, so better plans for the values that it found would save little.
        self.legs
            .iter_mut()
            .filter(|_| scan_serves_many)
            .for_each(|leg| leg.cost = leg.cost.min(START / 2));
        self.effort += cost;
        self.charges.push(Charge { xor, cost, found: false });
        false
    }
}
