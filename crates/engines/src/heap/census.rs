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
    /// For each value that occurs, the cost of listing it and then the value. 0 for others.
    weights: Vec<u64>,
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

    /// Works out what each value costs to list, where heaps beyond `window` need wider planes.
    pub fn weigh(&mut self, window: usize) {
        let weight = |value: usize| {
            let Some(&Tally { count, recent, last, .. }) = self.get(value) else { return 0 };
            ((count + 4 * recent + if last > window { 3 * count + 256 } else { 0 }) as u64) << 16
                | value as u64
        };
        self.weights = (0..self.tallies.len().next_power_of_two()).map(weight).collect();
    }

    /// Of each two values whose xor is `xor`, the one that was cheaper when last weighed.
    pub fn rarer_sides(&self, xor: usize, rarer: &mut Vec<usize>) {
        rarer.clear();
        let Some(top) = xor.checked_ilog2().filter(|_| xor < self.weights.len()) else {
            return rarer.extend(self.order.iter().filter(|_| xor == 0));
        };
        rarer.resize(self.weights.len() / 2, 0);
        let mut len = 0;
        for half in 0..self.weights.len() / 2 {
            let value = half + (half >> top << top);
            let lighter = self.weights[value].min(self.weights[value ^ xor]);
            rarer[len] = lighter as u16 as usize;
            len += usize::from(lighter != 0);
        }
        rarer.truncate(len);
    }
}
