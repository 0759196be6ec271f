//! A small table of one thread's own, for the positions that are so near the end of play that
//! fetching them from the shared one would take longer than solving them.

use caniwin_core::runtime::transpositions::{Key, Knowledge};
use caniwin_core::runtime::{Budget, Threshold};

/// The searches recurse, once for each move.
pub const LONGEST_LINE: usize = 1000;
/// It fits a processor's cache.
const SLOT_BITS: u32 = 13;
/// Positions are near the end from the first depth where each leads to fewer than this many.
const FEW_BELOW: u64 = 5;
/// A shared table of fewer slots is quick enough.
const LARGE_TABLE: Threshold<usize> = Threshold { tuned: 1 << 21, low: 0 };
const NODES_BETWEEN_REVIEWS: Threshold<u64> = Threshold { tuned: 1 << 16, low: 1 << 6 };

#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    position: [u64; W],
    turn: u32,
    knowledge: Knowledge,
}

pub struct Recent<const W: usize> {
    /// Empty until some depth is near the end.
    entries: Vec<Entry<W>>,
    /// Of the positions entered at each depth, since the last review.
    counts: Vec<u64>,
    until_review: u64,
    between_reviews: u64,
    near_from: usize,
}

impl<const W: usize> Recent<W> {
    /// `is_useful` where the depth says how far play has come.
    pub fn new(is_useful: bool, shared_slots: usize, budget: &Budget) -> Self {
        let is_used = is_useful && shared_slots >= LARGE_TABLE.under(budget);
        let between_reviews = if is_used { NODES_BETWEEN_REVIEWS.under(budget) } else { u64::MAX };
        let (entries, counts) = (Vec::new(), vec![0; LONGEST_LINE + 1]);
        Self {
            entries,
            counts,
            until_review: between_reviews,
            between_reviews,
            near_from: usize::MAX,
        }
    }

    #[inline(always)]
    pub fn is_for(&self, depth: usize) -> bool {
        depth >= self.near_from
    }

    #[inline(always)]
    pub fn count(&mut self, depth: usize) {
        self.counts[depth] += 1;
        self.until_review -= 1;
        if self.until_review == 0 {
            self.review();
        }
    }

    #[cold]
    fn review(&mut self) {
        self.entries
            .resize(1 << SLOT_BITS, Entry { position: [0; W], turn: u32::MAX, knowledge: 0 });
        let mut from_here: u64 = self.counts.iter().sum();
        let is_near = |&count: &u64| {
            let is_near = from_here < FEW_BELOW * count;
            from_here -= count;
            is_near
        };
        self.near_from =
            self.counts.iter().position(is_near).map_or(usize::MAX, |depth| depth.max(2));
        self.counts.iter_mut().for_each(|count| *count -= *count / 4);
        self.until_review = self.between_reviews;
    }

    #[inline(always)]
    fn slot(key: Key<[u64; W]>) -> usize {
        (key.hash() >> (u64::BITS - SLOT_BITS)) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: Key<[u64; W]>) -> Option<Knowledge> {
        let Entry { position, turn, knowledge } = self.entries[Self::slot(key)];
        (position == key.position && turn == key.turn as u32).then_some(knowledge)
    }

    #[inline(always)]
    pub fn set(&mut self, key: Key<[u64; W]>, knowledge: Knowledge) {
        self.entries[Self::slot(key)] =
            Entry { position: key.position, turn: key.turn as u32, knowledge };
    }
}
