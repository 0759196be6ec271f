//! Sets of small numbers, as blocks of 128 bits.
//!
//! A set within 0..127 is always a [`Value::Set`], and any other a [`Value::LargeSet`] whose last
//! block is not empty. So equal sets are equal values.

use smallvec::SmallVec;

use super::value::LargeSet;
use super::{Interval, Value, Words};
use caniwin_core::runtime::numbers;

/// What a set can hold.
pub const MEMBERS: Interval = Interval::new(0, 4095);
/// What a [`Value::Set`] can hold.
pub const SMALL_MEMBERS: Interval = Interval::new(0, 127);

/// In an encoded set, this second word says that a count of blocks and those blocks follow.
const BLOCKS_FOLLOW: i64 = 0x5E75_B10C_F011_0775;

/// A set that is being built.
#[derive(Default)]
pub struct SetBuilder {
    first: u128,
    later: Vec<u128>,
}

impl SetBuilder {
    /// Adds `member`, unless no set can hold it.
    #[inline]
    pub fn insert(&mut self, member: i64) -> Option<()> {
        if SMALL_MEMBERS.contains(member) {
            self.first |= 1 << member;
            return Some(());
        }
        let block = MEMBERS.contains(member).then_some(member as usize / 128)?;
        self.later.resize(self.later.len().max(block), 0);
        self.later[block - 1] |= 1 << (member % 128);
        Some(())
    }

    #[inline]
    pub fn finish(self) -> Value {
        if self.later.is_empty() {
            return Value::Set(self.first);
        }
        Value::LargeSet(LargeSet([self.first].into_iter().chain(self.later).collect()))
    }
}

impl Value {
    /// The members of a set of any size, rising. Other values have none.
    pub fn members(&self) -> impl Iterator<Item = i64> + Clone {
        (0..).step_by(128).zip(self.blocks()).flat_map(|(first, &block): (i64, _)| {
            numbers::members(block).map(move |bit| first + i64::from(bit))
        })
    }
}

#[doc(hidden)]
impl Value {
    /// The set of these numbers, if a set can hold them all.
    pub fn set_of(members: impl IntoIterator<Item = i64>) -> Option<Self> {
        let mut set = SetBuilder::default();
        members.into_iter().try_for_each(|member| set.insert(member))?;
        Some(set.finish())
    }

    /// The bits of a set within 0..127.
    pub fn small_set(&self) -> Option<u128> {
        if let Self::Set(bits) = *self { Some(bits) } else { None }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Set(_) | Self::LargeSet(_))
    }

    pub(crate) fn has_member(&self, member: i64) -> bool {
        let block = usize::try_from(member / 128).ok().and_then(|at| self.blocks().get(at));
        member >= 0 && block.is_some_and(|block| block >> (member % 128) & 1 == 1)
    }

    pub fn member_count(&self) -> i64 {
        self.blocks().iter().map(|block| i64::from(block.count_ones())).sum()
    }

    /// Joins two sets block by block. `join` must make nothing of two empty blocks.
    #[inline]
    pub(crate) fn combine_sets(&self, other: &Self, join: impl Fn(u128, u128) -> u128) -> Self {
        if let (Self::Set(left), Self::Set(right)) = (self, other) {
            return Self::Set(join(*left, *right));
        }
        let block = |set: &Self, at: usize| set.blocks().get(at).copied().unwrap_or(0);
        let count = self.blocks().len().max(other.blocks().len());
        Self::from_blocks((0..count).map(|at| join(block(self, at), block(other, at))).collect())
    }

    pub(super) fn blocks(&self) -> &[u128] {
        match self {
            Self::Set(bits) => std::slice::from_ref(bits),
            Self::LargeSet(set) => &set.0,
            Self::Int(_) | Self::Bool(_) | Self::List(_) | Self::Text(_) | Self::Graph(_) => &[],
        }
    }

    fn from_blocks(blocks: SmallVec<[u128; 4]>) -> Self {
        match blocks.iter().rposition(|&block| block != 0) {
            None | Some(0) => Self::Set(blocks[0]),
            Some(last) => Self::LargeSet(LargeSet(blocks[..=last].into())),
        }
    }

    /// Nearly every small set takes two words.
    pub(super) fn encode_set(&self, words: &mut Words) {
        let halves = |block: &u128| [*block as i64, (block >> 64) as i64];
        match self.blocks() {
            [only] if halves(only)[1] != BLOCKS_FOLLOW => words.extend(halves(only)),
            blocks => {
                words.extend([blocks.len() as i64, BLOCKS_FOLLOW]);
                words.extend(blocks.iter().flat_map(halves));
            }
        }
    }

    pub(super) fn decode_set(mut next: impl FnMut() -> i64) -> Self {
        let block = |low: i64, high: i64| u128::from(low as u64) | u128::from(high as u64) << 64;
        match (next(), next()) {
            (count, BLOCKS_FOLLOW) => {
                Self::from_blocks((0..count).map(|_| block(next(), next())).collect())
            }
            (low, high) => Self::Set(block(low, high)),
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
        assert_eq!([Value::set_of([4096]), Value::set_of([-1])], [None, None]);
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
