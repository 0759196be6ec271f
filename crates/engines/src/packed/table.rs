//! Values by packed key: a hash table that turns into a plain array once that is no larger.
//!
//! Whole keys are stored, so a collision can't change an answer. The last word of a key is shifted
//! up, and a value's code takes the bits below it.

use super::ranks::{RankView, Ranks, Slope};
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Threshold, simd};
use caniwin_jit::PackedList;

pub(super) const UNKNOWN: u64 = 0;
/// Unknown, but with a slot of its own, since it was open when a search was interrupted.
pub(super) const ABANDONED: u64 = 1;
pub(super) const OPEN: u64 = 2;
const FIRST_VALUE: u64 = 3;

/// Probing for a one-word key starts at a multiple of this, so that a group is read with no branch.
const GROUP: usize = 4;
/// Spreads consecutive keys more evenly than chance would, but crowds those of some strides.
const FIRST_MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
/// In a full table, keys that are scattered by chance have passed under two slots for each there is.
const MOST_DETOURS_PER_SLOT: u64 = 3;
/// So few cost less than moving the keys.
const HARMLESS_DETOURS: u64 = 1 << 10;
/// A smaller table is as quick, and says too little of whether its keys are sorted.
const LEAST_SCALE_TO_RANK: Threshold<u32> = Threshold { tuned: 16, low: 4 };

#[inline]
pub(super) fn encode(value: i64) -> u64 {
    ((value << 1 ^ value >> 63) as u64).saturating_add(FIRST_VALUE)
}

#[inline]
pub(super) fn decode(code: u64) -> i64 {
    let zigzag = code - FIRST_VALUE;
    (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
}

enum Store {
    Hashed(Buffer<u64>),
    Direct(Cells),
    /// Every key so far has been a sorted list.
    Ranked(Ranks, Buffer<u16>),
}

/// `ONE_WORD` promises that keys are of one word, which makes the loops over them vanish.
pub(super) struct KeyTable<const ONE_WORD: bool> {
    store: Store,
    words: usize,
    code_bits: u32,
    /// The base-2 logarithm of the number of slots.
    scale: u32,
    /// Odd. The top bits of a key times this are its home slot.
    multiplier: u64,
    /// How far all the keys lie from their homes, in slots.
    detours: u64,
    pub len: u64,
    /// What the keys are, while they may all be sorted.
    list: Option<PackedList>,
    budget: Budget,
}

impl<const ONE_WORD: bool> KeyTable<ONE_WORD> {
    /// Keys use `last_bits` of their last word.
    pub fn new(words: usize, last_bits: u32, budget: &Budget) -> Result<Self> {
        let store = Store::Hashed(Buffer::zeroed(8 * words as u64, budget, "the search")?);
        Ok(Self {
            store,
            words,
            code_bits: 64 - last_bits.max(1),
            scale: 3,
            multiplier: FIRST_MULTIPLIER,
            detours: 0,
            len: 0,
            list: None,
            budget: budget.clone(),
        })
    }

    /// Lets it guess that the keys, which are such lists, will stay sorted if the first many are.
    pub fn of_lists(self, list: Option<PackedList>) -> Self {
        Self { list, ..self }
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_, ONE_WORD> {
        let (slots, cells, ranked) = match &self.store {
            Store::Hashed(slots) => (&slots[..], None, None),
            Store::Direct(cells) => (&[][..], Some(cells), None),
            Store::Ranked(ranks, codes) => {
                (&[][..], None, Some(Ranked { ranks: ranks.view(), codes }))
            }
        };
        View {
            slots,
            cells,
            ranked,
            words: self.words,
            code_bits: self.code_bits,
            scale: self.scale,
            multiplier: self.multiplier,
        }
    }

    /// Sets the code of a key. Returns false if the code is too wide, or the key belies a guess.
    #[inline]
    pub fn set(&mut self, key: &[u64], code: u64) -> Result<bool> {
        if code >> self.code_bits != 0 {
            return Ok(false);
        }
        self.len += u64::from(code == OPEN);
        if matches!(self.store, Store::Hashed(_)) && self.len * 10 > 7 << self.scale {
            self.grow()?;
        }
        let is_crowded = self.detours > HARMLESS_DETOURS + (MOST_DETOURS_PER_SLOT << self.scale);
        if code == OPEN && is_crowded && matches!(self.store, Store::Hashed(_)) {
            self.scatter()?;
        }
        if let Store::Direct(cells) = &mut self.store {
            while !cells.holds(code as i64) {
                cells.widen(cells.len(), &self.budget)?;
            }
        }
        if let Store::Ranked(ranks, _) = &self.store
            && (code > u16::MAX.into() || ranks.view().of(key[0]) as u64 >= ranks.len)
        {
            return Ok(false);
        }
        let detour = self.overwrite(key, code);
        if code == OPEN {
            self.detours += detour;
        }
        Ok(true)
    }

    /// Sets a code for which there is room. Gives how many slots from its home the key lies.
    #[inline(always)]
    pub fn overwrite(&mut self, key: &[u64], code: u64) -> u64 {
        let view = self.view();
        let last = view.words() - 1;
        let (mut at, mut detour) = (0, 0);
        if matches!(self.store, Store::Hashed(_)) {
            Probe { at, detour } = view.find(key);
        }
        match &mut self.store {
            Store::Hashed(slots) => {
                slots[at..at + last].copy_from_slice(&key[..last]);
                slots[at + last] = key[last] << self.code_bits | code;
            }
            Store::Direct(cells) => cells.set(key[0] as usize, code as i64),
            Store::Ranked(ranks, codes) => codes[ranks.view().of(key[0])] = code as u16,
        }
        detour
    }

    /// An array by rank, if all the keys are sorted lists and it would not be much larger.
    fn ranked(&self) -> Result<Option<Store>> {
        let Some(list) =
            self.list.filter(|_| ONE_WORD && self.scale >= LEAST_SCALE_TO_RANK.under(&self.budget))
        else {
            return Ok(None);
        };
        let Some(len) = Ranks::count(list).filter(|&len| len <= 128 << self.scale) else {
            return Ok(None);
        };
        let mask = (1 << self.code_bits) - 1;
        let entries = self
            .view()
            .slots
            .iter()
            .filter(|&&slot| slot != 0)
            .map(|slot| (slot >> self.code_bits, slot & mask));
        let has_room = entries.clone().all(|(_, code)| code < 1 << 12)
            && 4 * len + (1 << 24) < self.budget.free_memory();
        let Some(slope) = Slope::of(list, entries.clone().map(|(key, _)| key)).filter(|_| has_room)
        else {
            return Ok(None);
        };
        let ranks = Ranks::new(list, slope, len, &self.budget)?;
        let mut codes = Buffer::zeroed(len, &self.budget, "the search")?;
        entries.for_each(|(key, code)| codes[ranks.view().of(key)] = code as u16);
        Ok(Some(Store::Ranked(ranks, codes)))
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        if let Some(ranked) = self.ranked()? {
            self.store = ranked;
            return Ok(());
        }
        let (code_bits, scale) = (self.code_bits, self.scale + 1);
        let (mask, key_bits) = ((1 << code_bits) - 1, 64 - code_bits);
        let array_is_smaller =
            |width: usize| ONE_WORD && (width as u128) << key_bits <= 16 << scale.max(12);
        if array_is_smaller(1) {
            let largest = self.view().occupied().map(|slot| slot[0] & mask).max().unwrap_or(0);
            let width =
                ((u64::BITS - largest.leading_zeros()) as usize / 8 + 1).next_power_of_two();
            if array_is_smaller(width) {
                let mut cells = Cells::zeroed(1 << key_bits, width, &self.budget)?;
                self.view().occupied().for_each(|slot| {
                    cells.set((slot[0] >> code_bits) as usize, (slot[0] & mask) as i64)
                });
                self.store = Store::Direct(cells);
                return Ok(());
            }
        }
        self.rehash(scale, self.multiplier)
    }

    /// Breaks up crowds of keys with another multiplier. Any one crowds only a few strides.
    #[cold]
    fn scatter(&mut self) -> Result<()> {
        self.detours = 0;
        let multiplier = fastrand::Rng::with_seed(self.multiplier).u64(..) | 1;
        match self.rehash(self.scale, multiplier) {
            // A crowded table is still right.
            Err(error) if error.kind() == ErrorKind::Memory => Ok(()),
            other => other,
        }
    }

    /// Moves the keys to a new hash table.
    fn rehash(&mut self, scale: u32, multiplier: u64) -> Result<()> {
        let old = self.view();
        let (new, words) = (View { scale, multiplier, ..old }, old.words());
        let what = format!("the search, unfinished after {} positions,", self.len);
        let mut buffer = Buffer::zeroed((words as u64) << scale, &self.budget, &what)?;
        let (slots, mut detours) = (&mut buffer[..], 0);
        for (count, slot) in old.occupied().enumerate() {
            if count % (1 << 20) == 1 << 19 {
                self.budget.check()?;
            }
            let mut at = new.home(&slot[..words - 1], slot[words - 1] >> old.code_bits);
            while slots[at * words + words - 1] != 0 {
                at = (at + 1) % (1 << scale);
                detours += 1;
            }
            slots[at * words..][..words].copy_from_slice(slot);
        }
        self.store = Store::Hashed(buffer);
        (self.scale, self.multiplier, self.detours) = (scale, multiplier, detours);
        Ok(())
    }
}

/// The slot of a key.
struct Probe {
    /// The place of its first word.
    at: usize,
    /// How many slots it lies beyond the key's home.
    detour: u64,
}

/// A table borrowed for many lookups.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const ONE_WORD: bool> {
    slots: &'a [u64],
    cells: Option<&'a Cells>,
    pub ranked: Option<Ranked<'a>>,
    words: usize,
    code_bits: u32,
    scale: u32,
    multiplier: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Ranked<'a> {
    ranks: RankView<'a>,
    codes: &'a [u16],
}

impl Ranked<'_> {
    #[inline(always)]
    pub fn get(self, key: u64) -> u64 {
        self.codes.get(self.ranks.of(key)).map_or(UNKNOWN, |&code| code.into())
    }
}

impl<'a, const ONE_WORD: bool> View<'a, ONE_WORD> {
    fn occupied(self) -> impl Iterator<Item = &'a [u64]> {
        let words = self.words();
        self.slots.chunks_exact(words).filter(move |slot| slot[words - 1] != 0)
    }

    #[inline(always)]
    fn words(&self) -> usize {
        if ONE_WORD { 1 } else { self.words }
    }

    /// Taking the top bits keeps the order of slots when the table grows, so growing streams.
    #[inline(always)]
    fn home(&self, leading: &[u64], last: u64) -> usize {
        let mix = |hash: u64, word: u64| {
            let product = (hash ^ word).wrapping_mul(FIRST_MULTIPLIER);
            product ^ product >> 32
        };
        let hash = leading.iter().fold(0, |hash, &word| mix(hash, word)) ^ last;
        let slot = (hash.wrapping_mul(self.multiplier) >> (64 - self.scale)) as usize;
        if ONE_WORD { slot / GROUP * GROUP } else { slot }
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> u64 {
        if let Some(cells) = self.cells {
            return cells.get(key[0] as usize) as u64;
        } else if let Some(ranked) = self.ranked.filter(|_| ONE_WORD) {
            return ranked.get(key[0]);
        }
        let mask = (1 << self.code_bits) - 1;
        if ONE_WORD {
            // Less this, the key's own slot is its code less 1, and every other slot is large.
            let least = (key[0] << self.code_bits) + 1;
            let group = &self.slots.as_chunks::<GROUP>().0[self.home(&[], key[0]) / GROUP];
            let [a, b, c, d] = group.map(|slot| slot.wrapping_sub(least));
            let nearest = a.min(b).min(c.min(d));
            if nearest < mask {
                return nearest + 1;
            }
        }
        self.slots[self.find(key).at + self.words() - 1] & mask
    }

    /// Asks for the home slots of many keys at once, so that the cache misses overlap.
    #[inline(always)]
    pub fn warm<'k>(&self, keys: impl Iterator<Item = &'k [u64]>) {
        let last = self.words() - 1;
        if self.slots.len() > 1 << 16 {
            for key in keys {
                simd::prefetch(&self.slots[self.home(&key[..last], key[last]) * self.words()]);
            }
        }
    }

    /// Where the key is, or where it would go.
    #[inline(always)]
    fn find(&self, key: &[u64]) -> Probe {
        let (words, last) = (self.words(), self.words() - 1);
        let (mut at, mut detour) = (self.home(&key[..last], key[last]), 0);
        loop {
            let slot = &self.slots[at * words..][..words];
            let same = slot[last] >> self.code_bits == key[last];
            // Comparing slices would call `memcmp`, which costs more than these few words.
            if (same && (ONE_WORD || slot[..last].iter().eq(&key[..last]))) || slot[last] == 0 {
                return Probe { at: at * words, detour };
            }
            detour += 1;
            at = (at + 1) & ((1 << self.scale) - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_any_stride_lie_near_their_homes() {
        const COUNT: u64 = 40_000;
        let fibonacci = [6765, 832_040, 102_334_155];
        for stride in (0..32).map(|power| 1 << power).chain(fibonacci).chain([1000, 1_000_000]) {
            let mut table = KeyTable::<true>::new(1, 56, &Budget::default()).unwrap();
            let keys = (1..=COUNT).map(|index| [index * stride]);
            keys.clone().for_each(|key| assert!(table.set(&key, OPEN).unwrap()));
            assert!(keys.clone().all(|key| table.view().get(&key) == OPEN), "{stride}");
            let detours: u64 = keys.map(|key| table.view().find(&key).detour).sum();
            assert!(detours < 6 * COUNT, "{detours} with stride {stride}");
        }
    }
}
