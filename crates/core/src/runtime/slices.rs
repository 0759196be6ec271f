//! Short slices, each stored once and known by its number.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Cause, Result};

/// Slices are numbered from 0 in the order in which they came, and lie end to end.
pub struct SliceSet<T> {
    items: Vec<T>,
    /// Where each slice starts, and then where the last ends.
    starts: Vec<usize>,
    entries: HashTable<Entry>,
}

/// With the hash at hand, the table grows without reading any slice.
#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    number: u32,
}

impl<T> Default for SliceSet<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0], entries: HashTable::new() }
    }
}

/// The table takes its tags from the high bits, and its places from the low ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(7) & !u64::from(u32::MAX)
        | u64::from(hash)
}

impl<T: Copy + Eq + Hash> SliceSet<T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[T] {
        &self.items[self.starts[number as usize]..self.starts[number as usize + 1]]
    }

    #[inline]
    pub fn find(&self, slice: &[T]) -> Option<u32> {
        self.find_hashed(slice, Self::hash(slice))
    }

    /// The number of `slice`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, slice: &[T]) -> Result<u32> {
        let hash = Self::hash(slice);
        if let Some(number) = self.find_hashed(slice, hash) {
            return Ok(number);
        }
        let number = next_number(self.len())?;
        self.items.extend_from_slice(slice);
        self.starts.push(self.items.len());
        self.entries
            .insert_unique(spread(hash), Entry { hash, number }, |entry| spread(entry.hash));
        Ok(number)
    }

    /// What it holds, and what it takes while its table next grows.
    pub fn bytes(&self) -> u64 {
        let table = 3 * self.entries.allocation_size();
        (size_of_val(&self.items[..]) + size_of_val(&self.starts[..]) + table) as u64
    }

    #[inline]
    fn hash(slice: &[T]) -> u32 {
        FixedState::default().hash_one(slice) as u32
    }

    #[inline]
    fn find_hashed(&self, slice: &[T], hash: u32) -> Option<u32> {
        let is_it = |entry: &Entry| entry.hash == hash && self.get(entry.number) == slice;
        self.entries.find(spread(hash), is_it).map(|entry| entry.number)
    }
}

/// The number for one more thing after `count`. The highest numbers are left for marks.
pub fn next_number(count: usize) -> Result<u32> {
    let number = u32::try_from(count).ok().filter(|&number| number < u32::MAX - 1);
    number.ok_or_else(|| Cause::TooManyPositions.into())
}
