//! Games in which a move may leave two heaps, solved a block of about a thousand heaps at a time.
//!
//! For each xor, bit planes mark the block's sums that split into two earlier heaps with that xor.
//! Each heap then takes the least value that is unmarked, that no split using a heap of this block
//! has, and that, unless its plan is complete, a scan of all splits doesn't find. Nothing is guessed.

use super::census::Census;
use super::head::Head;
use super::kernel::{self, CHUNK, LANES, Row};
use super::planes::Planes;
use super::target::Target;
use crate::heap::recognise::Family;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Threshold, simd};

const HEAD: usize = LANES.next_multiple_of(CHUNK);
/// Up to here heaps are scanned in full. After it, any heap of the head is the smaller of its split.
const FIRST_BLOCK: usize = 2 * HEAD + LANES;
const FIRST_WINDOW: Threshold<usize> = Threshold { tuned: 1 << 15, low: 2 * HEAD };
/// With fewer terms than this, waking other threads costs more than it saves.
const FEWEST_TERMS_TO_SHARE: Threshold<usize> = Threshold { tuned: 200_000, low: 1 };

pub(super) struct Splitting {
    pub takes_all: Vec<usize>,
    pub takes_some: Vec<usize>,
    pub splits: Vec<usize>,
    pub unequal: bool,
    /// How far a block's sums begin before its heaps: the most that a split takes, in whole bytes.
    pub lead: usize,
    pub census: Census,
    planes: Planes,
    pub targets: Vec<Target>,
    /// For each value, the set of complete plans that hold its heaps.
    pub listed_by: Vec<Vec<u64>>,
    /// The marks of the block, 64 xors in each.
    pub marks: Vec<[Row; 64]>,
    /// The smaller parts of splits.
    pub head: Head,
    /// When plans were last reviewed, and the blocks since.
    reviewed: usize,
    blocks: usize,
    lease: Lease,
    pub budget: Budget,
}

impl Splitting {
    /// Goes on from `values`, of which it may drop a few.
    pub fn new(family: &Family, values: &mut Vec<u16>, budget: &Budget) -> Result<Self> {
        values.truncate(values.len() / 8 * 8);
        let amounts = |runs: &[caniwin_lang::Interval]| {
            runs.iter().flat_map(|run| run.low as usize..=run.high as usize).collect()
        };
        Ok(Self {
            takes_all: amounts(&family.leaving_none),
            takes_some: amounts(&family.leaving_one),
            splits: family.leaving_two.clone(),
            unequal: family.unequal,
            lead: family.leaving_two.last().map_or(0, |it| it.next_multiple_of(8)),
            census: Census::default(),
            planes: Planes::new(&[], 0, 0, FIRST_WINDOW.under(budget), budget)?,
            targets: Vec::new(),
            listed_by: Vec::new(),
            marks: Vec::new(),
            head: Head::new(budget)?,
            reviewed: 0,
            blocks: 0,
            lease: budget.lease(),
            budget: budget.clone(),
        })
    }

    /// Marks the sums of the block that follows `values`.
    pub fn begin_block(&mut self, values: &[u16]) -> Result<()> {
        let start = values.len();
        if start >= FIRST_BLOCK {
            self.prepare(values)?;
            self.mark(start - self.lead);
        }
        self.head.extend(&values[..start.min(start / 2 + HEAD)], &self.budget)
    }

    /// Learns from the block that began at `start`.
    pub fn end_block(&mut self, values: &[u16], start: usize) -> Result<()> {
        for &value in &values[start..] {
            self.targets
                .get_mut(usize::from(value))
                .into_iter()
                .for_each(|target| target.absences += 1);
        }
        if start >= FIRST_BLOCK {
            self.absorb(values, start)?;
        }
        Ok(())
    }

    pub fn terms(&self) -> usize {
        self.targets.iter().map(|target| target.len).sum()
    }

    fn prepare(&mut self, values: &[u16]) -> Result<()> {
        if self.targets.is_empty() {
            for (heap, &value) in values.iter().enumerate().skip(1) {
                self.census.record(heap, value.into());
                if heap % (1 << 22) == 0 {
                    self.budget.check()?;
                }
            }
        }
        self.blocks += 1;
        if values.len() > self.reviewed + self.reviewed / 2 {
            self.census.reorder();
            self.targets
                .iter_mut()
                .for_each(|it| it.review(self.blocks, self.census.order.len(), values.len() / 16));
            (self.reviewed, self.blocks) = (values.len(), 0);
            self.rebuild(values, self.planes.window, self.planes.values == 0)?;
        }
        let pairs_of_targets = (self.targets.len() as u64).pow(2);
        let bytes = 8 * (self.terms() + self.census.listed) as u64 + pairs_of_targets / 8;
        self.lease.cover(bytes, || format!("going on from {} heaps", values.len()))
    }

    /// Makes every plan again, with new planes if `renew` is set.
    fn rebuild(&mut self, values: &[u16], window: usize, renew: bool) -> Result<()> {
        if renew {
            let count = (self.census.tallies.len() + self.census.tallies.len() / 8 + 1)
                .next_multiple_of(64);
            self.planes =
                Planes::new(values, values.len() - self.lead, count, window, &self.budget)?;
            self.targets.resize(count, Target::default());
            self.listed_by = vec![vec![0; count / 64]; count];
            self.marks.resize(count / 64, [Row::default(); 64]);
        }
        self.census.weigh(self.planes.window);
        let mut wanted = 0;
        for xor in 0..self.targets.len() {
            wanted = wanted.max(self.plan(xor, values.len()));
            self.budget.check()?;
        }
        self.widen(values, wanted)
    }

    /// Lets the planes reach back to `wanted`, if there is memory for that.
    fn widen(&mut self, values: &[u16], wanted: usize) -> Result<()> {
        let window = (wanted + 1).next_power_of_two();
        let bytes = self.targets.len() as u64 * window as u64 / 4;
        if wanted <= self.planes.window || bytes > self.budget.free_memory().min(u32::MAX.into()) {
            return Ok(());
        }
        match self.rebuild(values, window, true) {
            // Planes that stay narrow only mean more scans.
            Err(error) if error.kind() == ErrorKind::Memory => Ok(()),
            other => other,
        }
    }

    /// Makes one plan. If it could be complete with wider planes, gives the window that it wants.
    fn plan(&mut self, xor: usize, known: usize) -> usize {
        let Self { census, planes, targets, listed_by, .. } = self;
        let (target, word, bit) = (&mut targets[xor], xor / 64, 1 << (xor % 64));
        if target.complete {
            listed_by.iter_mut().for_each(|plans| plans[word] &= !bit);
        }
        let mut rarer = Vec::new();
        census.rarer_sides(xor, &mut rarer);
        // Equal heaps have xor 0. Where they are no split, only heaps below half a sum may be terms.
        let halves_barred = self.unequal && xor == 0;
        match target.window_to_complete(&rarer, census).filter(|_| !halves_barred) {
            Some(wanted) if wanted <= planes.window => {
                rarer.iter().for_each(|&value| listed_by[value][word] |= bit);
                target.plan_in_full(xor, &rarer, census, planes);
                0
            }
            wanted => {
                target.plan_in_part(xor, (known - self.lead - 1) / 2, census, planes);
                wanted.unwrap_or(0)
            }
        }
    }

    fn mark(&mut self, first_sum: usize) {
        let share = if self.terms() >= FEWEST_TERMS_TO_SHARE.under(&self.budget) {
            8
        } else {
            self.targets.len()
        };
        let (planes, simd) = (self.planes.at(first_sum), self.budget.simd());
        let rows = self.marks.as_flattened_mut().chunks_mut(share);
        let mut jobs: Vec<_> = self.targets.chunks(share).zip(rows).collect();
        self.budget.each(&mut jobs, |(targets, rows)| {
            simd::run_wide(
                simd,
                #[inline(always)]
                |_| mark_rows(planes, targets, rows),
            )
        });
    }

    /// Brings the census, the planes and the plans up to date with the heaps from `start` on.
    fn absorb(&mut self, values: &[u16], start: usize) -> Result<()> {
        let outgrown =
            values[start..].iter().any(|&value| usize::from(value) >= self.targets.len());
        let mut stale = vec![false; self.targets.len()];
        for (heap, &value) in values.iter().enumerate().skip(start) {
            let value = usize::from(value);
            let is_new = self.census.get(value).is_none();
            self.census.record(heap, value);
            if outgrown {
                continue;
            }
            for xor in self.census.order.iter().take_while(|_| is_new).map(|other| other ^ value) {
                if self.targets.get(xor).is_some_and(|target| target.complete) {
                    self.listed_by[value][xor / 64] |= 1 << (xor % 64);
                }
            }
            for (word, &plans) in self.listed_by[value].iter().enumerate() {
                for xor in caniwin_core::runtime::numbers::members(plans.into())
                    .map(|bit| 64 * word + bit as usize)
                {
                    stale[xor] |= !self.targets[xor].extend(heap, value ^ xor, &self.planes);
                }
            }
        }
        if outgrown {
            return self.rebuild(values, self.planes.window, true);
        }
        self.planes.record(values, start);
        self.census.weigh(self.planes.window);
        let mut wanted = 0;
        for (xor, stale) in stale.into_iter().enumerate() {
            if self.targets[xor].wants_more(self.census.order.len()) || stale {
                wanted = wanted.max(self.plan(xor, values.len()));
            }
        }
        self.widen(values, wanted)
    }
}

#[inline(always)]
fn mark_rows(planes: &[u8], targets: &[Target], rows: &mut [Row]) {
    for (target, row) in targets.iter().zip(rows) {
        *row = kernel::union(planes, &target.terms);
    }
}
