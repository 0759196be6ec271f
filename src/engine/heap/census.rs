//! Which heaps have each value, and how common each value is.

/// A value with more heaps than this is too common to list in full.
const MOST_LISTED: usize = 1 << 16;

#[derive(Clone, Default)]
pub(super) struct Tally {
    pub count: usize,
    /// Its first heaps, rising. Heap 0 is no part of a split, and is left out.
    pub heaps: Vec<u32>,
    pub last: usize,
    /// A count in which older heaps have faded.
    recent: usize,
}

#[derive(Default)]
pub(super) struct Census {
    pub tallies: Vec<Tally>,
    /// The values that occur, the most common of late first.
    pub order: Vec<usize>,
    pub listed: usize,
}

impl Census {
    pub fn record(&mut self, heap: usize, value: usize) {
        if value >= self.tallies.len() {
            self.tallies.resize(value + 1, Tally::default());
        }
        let tally = &mut self.tallies[value];
        if tally.count == 0 {
            self.order.push(value);
        }
        if let (Ok(heap), ..MOST_LISTED) = (heap.try_into(), tally.count) {
            tally.heaps.push(heap);
            self.listed += 1;
        }
        (tally.count, tally.recent, tally.last) = (tally.count + 1, tally.recent + 1, heap);
    }

    pub fn get(&self, value: usize) -> Option<&Tally> {
        self.tallies.get(value).filter(|tally| tally.count > 0)
    }

    pub fn reorder(&mut self) {
        self.order.sort_by_key(|&value| std::cmp::Reverse(self.tallies[value].recent));
        self.tallies.iter_mut().for_each(|tally| tally.recent /= 2);
    }

    /// Of each two values whose xor is `target`, the one that is cheaper to list.
    pub fn rarer_sides(&self, target: usize, window: usize) -> impl Iterator<Item = usize> {
        let weight = move |value: usize| {
            let Tally { count, recent, last, .. } = *self.get(value)?;
            Some((count + 4 * recent + if last > window { 3 * count + 256 } else { 0 }, value))
        };
        let is_rarer = move |&value: &usize| {
            weight(value ^ target).is_some_and(|it| weight(value) <= Some(it))
        };
        self.order.iter().copied().filter(is_rarer)
    }
}
