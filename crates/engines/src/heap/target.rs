//! The plan for finding, a block at a time, which sums can be split into two heaps of one xor.
//!
//! A *term* is one heap x, with the plane of the value that makes the xor right, shifted by x. A
//! plan is *complete* if, of each two values with that xor, it has every heap of one. Then a sum
//! that no term marks has no such split. Other plans hold only the terms likeliest to mark a sum,
//! and the sums that they leave are scanned. Plans grow while scans cost more than terms would.

use super::census::Census;
use super::kernel::LANES;
use super::planes::Planes;

/// What a term costs in a block, in rough processor cycles. Many planes don't fit in the cache.
fn term_cost(values: usize) -> usize {
    if values < 384 { 6 } else { values / 32 }
}
const FEWEST_TERMS: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Target {
    /// Offsets into the planes, by how many bits they must be shifted.
    pub terms: [Vec<u32>; 8],
    pub len: usize,
    pub complete: bool,
    /// The largest heap among the terms that is no larger than a block.
    pub nearest: usize,
    limit: usize,
    /// The length of a complete plan.
    full_len: usize,
    /// The cost of scans that found a split, and of those that found none, less what terms would cost.
    found_debt: usize,
    missed_debt: usize,
    /// Since the last review: what scans cost, and how often no split had this xor.
    scanned: usize,
    pub absences: usize,
}

impl Target {
    pub fn charge(&mut self, cost: usize, found: bool) {
        self.scanned += cost;
        *if found { &mut self.found_debt } else { &mut self.missed_debt } += cost;
    }

    /// Settles a block's costs, and says whether the plan should be made again, longer.
    pub fn wants_more(&mut self, values: usize) -> bool {
        let to_complete = term_cost(values) * self.full_len.saturating_sub(self.len);
        let planning = term_cost(values) * (values + self.limit);
        self.found_debt = self.found_debt.saturating_sub(term_cost(values) * self.len / 4);
        self.missed_debt = self.missed_debt.saturating_sub(to_complete);
        if self.found_debt + self.missed_debt > 2 * to_complete + planning {
            self.limit = (self.full_len + self.full_len / 2 + FEWEST_TERMS).max(2 * self.limit);
        } else if self.found_debt > planning {
            let growth =
                if self.found_debt > 16 * planning { 2 * self.limit } else { self.limit / 3 };
            self.limit += growth.max(FEWEST_TERMS);
        } else {
            return false;
        }
        (self.found_debt, self.missed_debt) = (0, 0);
        true
    }

    /// Shortens a plan that has done more than was needed over the last `blocks`.
    pub fn review(&mut self, blocks: usize, values: usize, scan_cost: usize) {
        let spent = blocks * term_cost(values) * self.len;
        let needed = if self.complete { self.absences * scan_cost } else { self.scanned };
        if needed < spent / 16 {
            self.limit = self.len - self.len.div_ceil(5);
        } else if self.complete {
            self.limit = self.limit.max(2 * self.len);
        }
        (self.scanned, self.absences) = (0, 0);
    }

    /// Measures a complete plan. If that is within the limit, gives the window that it needs.
    pub fn window_to_complete(&mut self, rarer: &[usize], census: &Census) -> Option<usize> {
        let (mut len, mut last, mut all_listed) = (0, 0, true);
        for tally in rarer.iter().map(|&value| &census.tallies[value]) {
            (len, last) = (len + tally.count, last.max(tally.last));
            all_listed &= tally.count == tally.heaps.len();
        }
        self.full_len = len;
        (len <= self.limit && all_listed).then_some(last)
    }

    fn clear(&mut self, complete: bool) {
        self.terms.iter_mut().for_each(Vec::clear);
        (self.len, self.nearest, self.complete) = (0, 0, complete);
    }

    #[inline]
    fn push(&mut self, heap: usize, partner: usize, planes: &Planes) {
        let (offset, shift) = planes.place(partner, heap);
        self.terms[shift].push(offset);
        self.len += 1;
        self.nearest = self.nearest.max(if heap <= LANES { heap } else { 0 });
    }

    /// Adds the term of a new heap to a complete plan, unless the plan has no room for it.
    pub fn extend(&mut self, heap: usize, partner: usize, planes: &Planes) -> bool {
        let fits = heap <= planes.window && self.len < self.limit;
        if fits {
            self.push(heap, partner, planes);
        }
        fits
    }

    pub fn plan_in_full(&mut self, xor: usize, rarer: &[usize], census: &Census, planes: &Planes) {
        self.clear(true);
        for &value in rarer {
            let heaps = &census.tallies[value].heaps;
            heaps.iter().for_each(|&heap| self.push(heap as usize, value ^ xor, planes));
        }
    }

    /// Takes heaps up to `largest`. Small ones keep the planes in use within the cache.
    pub fn plan_in_part(&mut self, xor: usize, largest: usize, census: &Census, planes: &Planes) {
        self.clear(false);
        self.limit = self.limit.min(1 << 20);
        let largest = largest.min(planes.window).min((16 * self.limit).max(4 * LANES));
        for &partner in &census.order {
            let heaps = census.get(partner ^ xor).map_or(&[][..], |tally| &tally.heaps);
            let small = heaps.iter().map(|&heap| heap as usize).take_while(|&heap| heap <= largest);
            small.take(self.limit - self.len).for_each(|heap| self.push(heap, partner, planes));
            if self.len == self.limit {
                break;
            }
        }
    }
}
