//! Numbers the sorted lists of one length without gaps, so that their values fit a plain array.
//!
//! If the items rise as d(0) <= d(1) <= ..., the rank is the sum of C(d(t) + t, t + 1). It is read from
//! tables, several items at a time. Each window overlaps the last by an item, so all neighbours are compared.

use num_integer::binomial;

use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, Result};
use caniwin_jit::PackedList;

const WINDOW_BITS: u32 = 16;
/// What a window that is not sorted adds. All ranks are below it.
const UNSORTED: u32 = 1 << 31;

/// Which way the items go from the last of a list, which is lowest in its key, to the first.
#[derive(Clone, Copy)]
pub(super) enum Slope {
    Rising,
    Falling,
}

pub(super) struct Ranks {
    /// For each window, what its bits add.
    tables: Buffer<[u32; 1 << WINDOW_BITS]>,
    /// The bits from one window to the next.
    step: u32,
    pub len: u64,
}

impl Ranks {
    /// How many sorted lists there are, if they can be ranked.
    pub fn count(list: PackedList) -> Option<u64> {
        let fits = 2 * list.bits <= WINDOW_BITS
            && list.len > 1
            && u64::from(list.len) + list.largest < 120;
        let count = fits
            .then(|| binomial(u128::from(list.largest) + u128::from(list.len), list.len.into()))?;
        (count < UNSORTED.into()).then_some(count as u64)
    }

    /// `len` is their count.
    pub fn new(list: PackedList, slope: Slope, len: u64, budget: &Budget) -> Result<Self> {
        let per_window = WINDOW_BITS / list.bits;
        let windows = (list.len - 1).div_ceil(per_window - 1);
        let mut tables: Buffer<[u32; 1 << WINDOW_BITS]> =
            Buffer::zeroed(windows.into(), budget, "the search")?;
        let term = |place: u32, item: u64| {
            binomial(u128::from(item) + u128::from(place), u128::from(place) + 1) as u32
        };
        for (first, table) in (0..).step_by(per_window as usize - 1).zip(tables.iter_mut()) {
            let places = first..list.len.min(first + per_window);
            for (bits, entry) in (0..).zip(table) {
                let items = places.clone().map(|place| slope.item(list, bits, place - first));
                let is_sorted =
                    items.clone().all(|item| item <= list.largest) && items.clone().is_sorted();
                let new_terms = places.clone().zip(items).skip(usize::from(first > 0));
                *entry = if is_sorted {
                    new_terms.map(|(place, item)| term(place, item)).sum()
                } else {
                    UNSORTED
                };
            }
        }
        Ok(Self { tables, step: (per_window - 1) * list.bits, len })
    }

    pub fn view(&self) -> RankView<'_> {
        RankView { tables: &self.tables, step: self.step }
    }
}

#[derive(Clone, Copy)]
pub(super) struct RankView<'a> {
    tables: &'a [[u32; 1 << WINDOW_BITS]],
    step: u32,
}

impl RankView<'_> {
    /// It is beyond all ranks if the list is not sorted.
    #[inline(always)]
    pub fn of(self, mut key: u64) -> usize {
        let mut rank = 0;
        let mut add = |table: &[u32; 1 << WINDOW_BITS]| {
            rank += u64::from(table[usize::from(key as u16)]);
            key >>= self.step;
        };
        // A loop of known length is unrolled, and that is the usual length.
        match self.tables {
            [first, second, third, fourth] => {
                [first, second, third, fourth].into_iter().for_each(add)
            }
            any => any.iter().for_each(&mut add),
        }
        rank as usize
    }
}

impl Slope {
    /// That of all the `keys`, if they have one.
    pub fn of(list: PackedList, keys: impl Iterator<Item = u64> + Clone) -> Option<Self> {
        let is_sorted =
            |slope: Self, key| (0..list.len).map(|place| slope.item(list, key, place)).is_sorted();
        [Self::Rising, Self::Falling]
            .into_iter()
            .find(|&slope| keys.clone().all(|key| is_sorted(slope, key)))
    }

    /// An item, turned so that a sorted list rises.
    fn item(self, list: PackedList, key: u64, place: u32) -> u64 {
        let item = key >> (place * list.bits) & ((1 << list.bits) - 1);
        match self {
            Self::Rising => item,
            Self::Falling => list.largest.wrapping_sub(item),
        }
    }
}
