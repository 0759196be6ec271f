//! The table of solved positions that all threads share.
//!
//! It holds whole keys, so a collision can't change an answer. A full bucket gives up its cheapest
//! entry. Each slot is a sequence lock: a reader that sees its header change reads nothing.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::memory::AtomicBuffer;
use super::{Budget, Result, simd};

/// A position as a fixed number of words.
pub trait Packed: Copy + Eq + Send + Sync {
    const WORDS: usize;

    fn from_words(word: impl Fn(usize) -> u64) -> Self;
    fn word(self, index: usize) -> u64;
}

impl<const N: usize> Packed for [u64; N] {
    const WORDS: usize = N;

    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        std::array::from_fn(word)
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self[index]
    }
}

/// A position with the player to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key<P> {
    pub position: P,
    pub turn: usize,
}

impl<P: Packed> Key<P> {
    #[inline(always)]
    pub fn impartial(position: P) -> Self {
        Self { position, turn: 0 }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        let mix = |hash: u64, index| {
            (hash.rotate_left(29) ^ self.position.word(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        let hash = (0..P::WORDS).fold(self.turn as u64 * 0x5851_F42D_4C95_7F2D, mix);
        (hash ^ hash >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }
}

// The header of a slot, from its lowest bit up. That of an empty slot is 0.
const USED: u64 = 1;
const TURN: u64 = 2;
const LOCKED: u64 = 4;
/// Six bits for the logarithm of the work that the entry took.
const COST_SHIFT: u32 = 3;
const VERSION: u64 = 1 << 9;
const VERSIONS: u64 = (1 << KNOWLEDGE_SHIFT) - VERSION;
const KNOWLEDGE_SHIFT: u32 = 32;

pub struct Table<P> {
    words: AtomicBuffer,
    buckets: usize,
    _keys: PhantomData<P>,
}

/// What a search knows of a position, in its own encoding.
pub type Knowledge = u32;

impl<P: Packed> Table<P> {
    const SLOT: usize = 1 + P::WORDS;
    const WAYS: usize = 4;

    pub fn new(slots: usize, budget: &Budget) -> Result<Self> {
        let buckets = slots.div_ceil(Self::WAYS);
        let words = (buckets * Self::WAYS * Self::SLOT) as u64;
        Ok(Self {
            words: AtomicBuffer::zeroed(words, budget, "the table of positions")?,
            buckets,
            _keys: PhantomData,
        })
    }

    pub fn slots(&self) -> usize {
        self.buckets * Self::WAYS
    }

    /// How many slots fit in `bytes`.
    pub fn slots_in(bytes: u64) -> usize {
        usize::try_from(bytes / (8 * Self::SLOT as u64)).unwrap_or(usize::MAX) / Self::WAYS
            * Self::WAYS
    }

    #[inline(always)]
    fn bucket(&self, key: Key<P>) -> &[AtomicU64] {
        // The high bits choose, so that entries keep their order when the table grows.
        let bucket = ((u128::from(key.hash()) * self.buckets as u128) >> 64) as usize;
        &self.words.items()[bucket * Self::WAYS * Self::SLOT..][..Self::WAYS * Self::SLOT]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key<P>) {
        self.bucket(key).iter().step_by(8).for_each(simd::prefetch);
    }

    #[inline(always)]
    fn holds(slot: &[AtomicU64], header: u64, key: Key<P>) -> bool {
        let mut difference = header & (USED | TURN | LOCKED) ^ (USED | (key.turn as u64 * TURN));
        for (index, word) in slot[1..].iter().enumerate() {
            difference |= word.load(Relaxed) ^ key.position.word(index);
        }
        difference == 0
    }

    #[inline(always)]
    pub fn get(&self, key: Key<P>) -> Option<Knowledge> {
        let bucket = self.bucket(key);
        // Which slot holds a key can't be predicted, so all are read without a branch.
        let (mut place, mut found) = (0, 0);
        for (way, slot) in bucket.chunks_exact(Self::SLOT).enumerate() {
            let header = slot[0].load(Acquire);
            let holds = Self::holds(slot, header, key);
            (place, found) =
                select_unpredictable(holds, (way * Self::SLOT, header), (place, found));
        }
        fence(Acquire);
        let is_whole = (found != 0) & (bucket[place].load(Relaxed) == found);
        is_whole.then_some((found >> KNOWLEDGE_SHIFT) as Knowledge)
    }

    /// Stores what `learn` makes of the knowledge so far, which took `nodes` positions to find.
    /// True if that used up an empty slot. It stores nothing if another thread is writing there.
    #[inline(always)]
    pub fn update(
        &self,
        key: Key<P>,
        nodes: u64,
        learn: impl FnOnce(Option<Knowledge>) -> Knowledge,
    ) -> bool {
        let cost_of = |header: u64| header >> COST_SHIFT & 63;
        let slots =
            self.bucket(key).chunks_exact(Self::SLOT).map(|slot| (slot, slot[0].load(Acquire)));
        let own = slots.clone().find(|&(slot, header)| Self::holds(slot, header, key));
        let Some((slot, header)) = own.or_else(|| slots.min_by_key(|&(_, header)| cost_of(header)))
        else {
            return false;
        };
        if header & LOCKED != 0
            || slot[0].compare_exchange(header, header | LOCKED, Acquire, Relaxed).is_err()
        {
            return false;
        }
        fence(Release);
        slot[1..]
            .iter()
            .enumerate()
            .for_each(|(index, word)| word.store(key.position.word(index), Relaxed));
        let knowledge = learn(own.map(|_| (header >> KNOWLEDGE_SHIFT) as Knowledge));
        let cost = u64::from((nodes + 2).ilog2()).max(own.map_or(0, |_| cost_of(header)));
        let version = header.wrapping_add(VERSION) & VERSIONS;
        slot[0].store(
            u64::from(knowledge) << KNOWLEDGE_SHIFT
                | version
                | cost << COST_SHIFT
                | (key.turn as u64 * TURN)
                | USED,
            Release,
        );
        header == 0
    }

    /// Copies every entry to a table of more `slots`, on all threads.
    pub fn enlarged(&mut self, slots: usize, budget: &Budget) -> Result<Self> {
        const SLOTS_PER_SHARE: usize = 1 << 17;
        let larger = Self::new(slots, budget)?;
        let mut shares: Vec<_> = self.words.items().chunks(SLOTS_PER_SHARE * Self::SLOT).collect();
        budget.each(&mut shares, |share| {
            if budget.check().is_ok() {
                share.chunks_exact(Self::SLOT).for_each(|slot| larger.take_in(slot));
            }
        });
        budget.check().map(|()| larger)
    }

    /// Copies a slot of another table, while no thread reads this one.
    #[inline(always)]
    fn take_in(&self, from: &[AtomicU64]) {
        let header = from[0].load(Relaxed);
        if header == 0 {
            return;
        }
        let position = P::from_words(|index| from[1 + index].load(Relaxed));
        let bucket = self.bucket(Key { position, turn: usize::from(header & TURN != 0) });
        let claims =
            |slot: &&[AtomicU64]| slot[0].compare_exchange(0, header, Relaxed, Relaxed).is_ok();
        if let Some(slot) = bucket.chunks_exact(Self::SLOT).find(claims) {
            (0..P::WORDS).for_each(|index| slot[1 + index].store(position.word(index), Relaxed));
        }
    }
}
