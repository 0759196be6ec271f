//! Values by packed key: a hash table that turns into a plain array once that is no larger.
//!
//! Whole keys are stored, so a collision can't change an answer. A value's code takes the spare
//! top bits of its key's last word.

use crate::game::cells::Cells;
use crate::game::memory::Buffer;
use crate::game::{Budget, Result};

pub(super) const UNKNOWN: u64 = 0;
pub(super) const OPEN: u64 = 1;

#[inline]
pub(super) fn encode(value: i64) -> u64 {
    ((value << 1 ^ value >> 63) as u64).saturating_add(2)
}

#[inline]
pub(super) fn decode(code: u64) -> i64 {
    ((code - 2) >> 1) as i64 ^ -((code & 1) as i64)
}

enum Store {
    Hashed(Buffer<u64>),
    Direct(Cells),
}

/// `ONE_WORD` promises that keys are of one word, which makes the loops over them vanish.
pub(super) struct Table<const ONE_WORD: bool> {
    store: Store,
    words: usize,
    /// Bits of the last word that belong to the key.
    last_bits: u32,
    /// The base-2 logarithm of the number of slots.
    scale: u32,
    pub len: u64,
    budget: Budget,
}

impl<const ONE_WORD: bool> Table<ONE_WORD> {
    pub fn new(words: usize, last_bits: u32, budget: &Budget) -> Result<Self> {
        let store = Store::Hashed(Buffer::zeroed(2 * words as u64, budget, "the search")?);
        Ok(Self { store, words, last_bits, scale: 1, len: 0, budget: budget.clone() })
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        if ONE_WORD { 1 } else { self.words }
    }

    pub fn view(&self) -> View<'_, ONE_WORD> {
        let (slots, cells) = match &self.store {
            Store::Hashed(slots) => (&slots[..], None),
            Store::Direct(cells) => (&[][..], Some(cells)),
        };
        View { slots, cells, words: self.words, last_bits: self.last_bits, scale: self.scale }
    }

    /// Sets the code of a key. Returns false if the code is too wide.
    #[inline]
    pub fn set(&mut self, key: &[u64], code: u64) -> Result<bool> {
        if code.leading_zeros() <= self.last_bits {
            return Ok(false);
        }
        self.len += u64::from(code == OPEN);
        if matches!(self.store, Store::Hashed(_)) && self.len * 10 > 7 << self.scale {
            self.grow()?;
        }
        let words = self.words();
        let at = if matches!(self.store, Store::Hashed(_)) { self.view().find(key) } else { 0 };
        match &mut self.store {
            Store::Hashed(slots) => {
                let slot = &mut slots[at..at + words];
                slot.copy_from_slice(&key[..words]);
                slot[words - 1] |= code << self.last_bits;
            }
            Store::Direct(cells) => {
                while !cells.holds(code as i64) {
                    cells.widen(cells.len(), &self.budget)?;
                }
                cells.set(key[0] as usize, code as i64);
            }
        }
        Ok(true)
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let Store::Hashed(old) = &self.store else { return Ok(()) };
        let (words, last_bits, scale) = (self.words(), self.last_bits, self.scale + 1);
        let occupied =
            old.chunks_exact(words).filter(|slot| slot[words - 1] >> last_bits != UNKNOWN);
        let mask = (1 << last_bits) - 1;
        let largest = occupied.clone().map(|slot| slot[words - 1] >> last_bits).max().unwrap_or(0);
        let width = ((u64::BITS - largest.leading_zeros()) as usize / 8 + 1).next_power_of_two();
        if ONE_WORD && (width as u128) << last_bits <= 16 << scale.max(12) {
            let mut cells = Cells::zeroed(1 << last_bits, width, &self.budget)?;
            occupied.for_each(|slot| {
                cells.set((slot[0] & mask) as usize, (slot[0] >> last_bits) as i64)
            });
            self.store = Store::Direct(cells);
            return Ok(());
        }
        let what = format!("the search, unfinished after {} positions,", self.len);
        let mut buffer = Buffer::zeroed((words as u64) << scale, &self.budget, &what)?;
        let slots = &mut buffer[..];
        for (count, slot) in occupied.enumerate() {
            if count % (1 << 20) == 1 << 19 {
                self.budget.check()?;
            }
            let mut at = home(&slot[..words - 1], slot[words - 1] & mask, scale);
            while slots[at * words + words - 1] != 0 {
                at = (at + 1) % (1 << scale);
            }
            slots[at * words..][..words].copy_from_slice(slot);
        }
        (self.store, self.scale) = (Store::Hashed(buffer), scale);
        Ok(())
    }
}

/// Taking the top bits keeps the order of slots when the table grows, so growing streams.
#[inline(always)]
fn home(leading: &[u64], last: u64, scale: u32) -> usize {
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    let hash = mix(leading.iter().fold(0x243F_6A88_85A3_08D3, |hash, &word| mix(hash, word)), last);
    (hash.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> (64 - scale)) as usize
}

/// A table borrowed for many lookups.
pub(super) struct View<'a, const ONE_WORD: bool> {
    slots: &'a [u64],
    cells: Option<&'a Cells>,
    words: usize,
    last_bits: u32,
    scale: u32,
}

impl<const ONE_WORD: bool> View<'_, ONE_WORD> {
    #[inline(always)]
    fn words(&self) -> usize {
        if ONE_WORD { 1 } else { self.words }
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> u64 {
        match self.cells {
            Some(cells) => cells.get(key[0] as usize) as u64,
            None => self.slots[self.find(key) + self.words() - 1] >> self.last_bits,
        }
    }

    /// Loads the home slots of many keys with no branch between them, so the cache misses overlap.
    #[inline(always)]
    pub fn warm<'k>(&self, keys: impl Iterator<Item = &'k [u64]>) {
        let last = self.words() - 1;
        if self.slots.len() > 1 << 16 {
            let touch =
                |key: &[u64]| self.slots[home(&key[..last], key[last], self.scale) * self.words()];
            std::hint::black_box(keys.fold(0, |all, key| all | touch(key)));
        }
    }

    /// Where the key is, or where it would go.
    #[inline(always)]
    fn find(&self, key: &[u64]) -> usize {
        let (words, last) = (self.words(), self.words() - 1);
        let mut at = home(&key[..last], key[last], self.scale);
        loop {
            let slot = &self.slots[at * words..][..words];
            let same = (slot[last] ^ key[last]) & ((1 << self.last_bits) - 1) == 0;
            if (same && (ONE_WORD || slot[..last] == key[..last])) || slot[last] == 0 {
                return at * words;
            }
            at = (at + 1) & ((1 << self.scale) - 1);
        }
    }
}
