//! Sets of numbers, as blocks of 128 bits.
//!
//! A set within 0..127 is always a [`Value::Set`], and any other a [`Value::LargeSet`] of the blocks
//! that are not empty, rising. So equal sets are equal values.

use super::{LargeSet, MOST_ITEMS, Value, Words};
use crate::arithmetic::Computed;
use crate::{Fault, Interval};
use caniwin_core::runtime::numbers;

/// What a set can hold.
pub const MEMBERS: Interval = Interval::from(0);
/// What a [`Value::Set`] can hold.
pub const SMALL_MEMBERS: Interval = Interval::new(0, 127);

/// In an encoded set, this second word says that a count of blocks and those blocks follow.
const BLOCKS_FOLLOW: i64 = 0x5E75_B10C_F011_0775;

/// The members from `first` on, which is a multiple of 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    first: i64,
    bits: u128,
}

impl Block {
    fn of(member: i64) -> Self {
        Self { first: member & !127, bits: 1 << (member & 127) }
    }
}

/// A set that is being built.
#[derive(Default)]
pub struct SetBuilder {
    small: u128,
    /// The first `tidy` of them rise. The rest are as they came.
    later: Vec<Block>,
    tidy: usize,
}

impl SetBuilder {
    #[inline]
    pub fn insert(&mut self, member: i64) -> Computed<()> {
        if SMALL_MEMBERS.contains(member) {
            self.small |= 1 << member;
            return Ok(());
        }
        let new =
            Block::of(MEMBERS.contains(member).then_some(member).ok_or(Fault::NegativeMember)?);
        match self.later.last_mut() {
            Some(last) if last.first == new.first => last.bits |= new.bits,
            _ => self.later.push(new),
        }
        if self.later.len() > 2 * self.tidy + 64 { self.tidy_up() } else { Ok(()) }
    }

    /// How many blocks it holds.
    pub(crate) fn size(&self) -> usize {
        self.later.len()
    }

    fn tidy_up(&mut self) -> Computed<()> {
        self.later.sort_by_key(|block| block.first);
        self.later.dedup_by(|next, kept| {
            kept.bits |= if next.first == kept.first { next.bits } else { 0 };
            next.first == kept.first
        });
        self.tidy = self.later.len();
        let all = self.later.iter().map(|block| block.bits).chain([self.small]);
        let count: usize = all.map(|bits| bits.count_ones() as usize).sum();
        (count <= MOST_ITEMS).then_some(()).ok_or(Fault::TooManyItems)
    }

    #[inline]
    pub fn finish(mut self) -> Computed<Value> {
        if self.later.is_empty() {
            return Ok(Value::Set(self.small));
        }
        self.tidy_up()?;
        self.later.insert(0, Block { first: 0, bits: self.small });
        Ok(Value::from_blocks(self.later))
    }
}

impl Value {
    /// The members of a set of any size, rising. Other values have none.
    pub fn members(&self) -> impl Iterator<Item = i64> + Clone {
        self.blocks().flat_map(|Block { first, bits }| {
            numbers::members(bits).map(move |bit| first + i64::from(bit))
        })
    }
}

#[doc(hidden)]
impl Value {
    /// The set of these numbers, if a set can hold them all.
    pub fn set_of(members: impl IntoIterator<Item = i64>) -> Computed<Self> {
        let mut set = SetBuilder::default();
        members.into_iter().try_for_each(|member| set.insert(member))?;
        set.finish()
    }

    /// The bits of a set within 0..127.
    pub fn small_set(&self) -> Option<u128> {
        if let Self::Set(bits) = *self { Some(bits) } else { None }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Set(_) | Self::LargeSet(_))
    }

    pub fn has_member(&self, member: i64) -> bool {
        let wanted = Block::of(member);
        match self {
            Self::LargeSet(LargeSet(blocks)) => {
                let place = blocks.binary_search_by_key(&wanted.first, |block| block.first);
                place.is_ok_and(|place| blocks[place].bits & wanted.bits != 0)
            }
            _ => wanted.first == 0 && self.small_set().is_some_and(|bits| bits & wanted.bits != 0),
        }
    }

    pub fn member_count(&self) -> i64 {
        self.blocks().map(|block| i64::from(block.bits.count_ones())).sum()
    }

    /// Joins two sets block by block. `join` must make nothing of two empty blocks.
    #[inline]
    pub(crate) fn combine_sets(&self, other: &Self, join: impl Fn(u128, u128) -> u128) -> Self {
        if let (Self::Set(left), Self::Set(right)) = (self, other) {
            return Self::Set(join(*left, *right));
        }
        let (mut sides, mut joined) =
            ([self, other].map(|set| set.blocks().peekable()), Vec::new());
        while let Some(first) = sides.iter_mut().filter_map(|side| Some(side.peek()?.first)).min() {
            let [left, right] = sides
                .each_mut()
                .map(|side| side.next_if(|it| it.first == first).map_or(0, |it| it.bits));
            joined.push(Block { first, bits: join(left, right) });
        }
        Self::from_blocks(joined)
    }

    #[inline]
    fn blocks(&self) -> impl Iterator<Item = Block> + Clone {
        let large = if let Self::LargeSet(set) = self { &set.0[..] } else { &[] };
        let small = self.small_set().map(|bits| Block { first: 0, bits });
        small.into_iter().chain(large.iter().copied())
    }

    /// They must rise.
    fn from_blocks(mut blocks: Vec<Block>) -> Self {
        blocks.retain(|block| block.bits != 0);
        match blocks[..] {
            [] => Self::Set(0),
            [Block { first: 0, bits }] => Self::Set(bits),
            _ => Self::LargeSet(LargeSet(blocks.into())),
        }
    }

    /// Nearly every small set takes two words.
    pub(super) fn encode_set(&self, words: &mut Words) {
        let halves = |bits: u128| [bits as i64, (bits >> 64) as i64];
        match self.small_set().map(halves) {
            Some(halves) if halves[1] != BLOCKS_FOLLOW => words.extend(halves),
            _ => {
                words.extend([self.blocks().count() as i64, BLOCKS_FOLLOW]);
                for Block { first, bits } in self.blocks() {
                    words.push(first);
                    words.extend(halves(bits));
                }
            }
        }
    }

    pub(super) fn decode_set(mut next: impl FnMut() -> i64) -> Self {
        let whole = |low: i64, high: i64| u128::from(low as u64) | u128::from(high as u64) << 64;
        match (next(), next()) {
            (count, BLOCKS_FOLLOW) => {
                let block = |_| Block { first: next(), bits: whole(next(), next()) };
                Self::from_blocks((0..count).map(block).collect())
            }
            (low, high) => Self::Set(whole(low, high)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Type;

    #[test]
    fn equal_sets_are_equal_values() {
        let set = |members: &[i64]| Value::set_of(members.iter().copied()).unwrap();
        let without = set(&[3, 128, 4095]).combine_sets(&set(&[128, 4095]), |a, b| a & !b);
        assert_eq!(without, Value::Set(8));
        assert_eq!(set(&[4095, 0, 200]).members().collect::<Vec<_>>(), [0, 200, 4095]);
        assert_eq!(Value::set_of([-1]), Err(Fault::NegativeMember));
        let scattered = Vec::from_iter((0..1000).map(|step| i64::MAX - step * 7919 % 500 * 300));
        assert!(set(&scattered).members().eq((0..500).rev().map(|step| i64::MAX - step * 300)));
        assert!(set(&[200]).has_member(200) && !set(&[0, 127]).has_member(-1));
    }

    #[test]
    fn every_set_decodes_to_itself() {
        let lookalike = Value::Set((BLOCKS_FOLLOW as u128) << 64 | 2);
        for set in [Value::Set(u128::MAX), lookalike, Value::set_of([1, 300]).unwrap()] {
            let mut words = Words::new();
            set.encode(&mut words);
            assert_eq!(Value::decode(&Type::Set, &mut words.iter()), set);
        }
    }
}
