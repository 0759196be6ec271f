//! Bitboards: one bit for each site, in as many planes as there are kinds of fact about a site.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Shl, Shr};

use caniwin_core::runtime::transpositions::Packed;

/// A set of sites.
pub(super) trait Sites:
    Copy
    + Ord
    + std::hash::Hash
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WORDS: usize;
    const NONE: Self;

    fn site(site: u32) -> Self;
    fn from_words(word: impl Fn(usize) -> u64) -> Self;
    fn word(self, index: usize) -> u64;
    fn count(self) -> u32;
    /// Of a set that is not empty, as are the next two.
    fn lowest(self) -> u32;
    fn highest(self) -> u32;
    fn without_lowest(self) -> Self;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    fn each(mut self, mut visit: impl FnMut(u32)) {
        while !self.is_empty() {
            visit(self.lowest());
            self = self.without_lowest();
        }
    }
}

macro_rules! integer_sites {
    ($($integer:ty),*) => {$(
        impl Sites for $integer {
            const WORDS: usize = size_of::<Self>() / 8;
            const NONE: Self = 0;

            #[inline(always)]
            fn site(site: u32) -> Self {
                1 << site
            }

            fn from_words(word: impl Fn(usize) -> u64) -> Self {
                (0..Self::WORDS).map(|index| Self::from(word(index)) << (64 * index)).sum()
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                (self >> (64 * index)) as u64
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn highest(self) -> u32 {
                Self::BITS - 1 - self.leading_zeros()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}

integer_sites!(u64, u128);

/// `N` words, the lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Wide<const N: usize>([u64; N]);

impl<const N: usize> Sites for Wide<N> {
    const WORDS: usize = N;
    const NONE: Self = Self([0; N]);

    fn site(site: u32) -> Self {
        let mut sites = Self::NONE;
        sites.0[site as usize / 64] = 1 << (site % 64);
        sites
    }

    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        Self(std::array::from_fn(word))
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0[index]
    }

    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn lowest(self) -> u32 {
        let index = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * index as u32 + self.0[index].trailing_zeros()
    }

    fn highest(self) -> u32 {
        let index = self.0.iter().rposition(|&word| word != 0).unwrap_or(0);
        64 * index as u32 + self.0[index].highest()
    }

    fn without_lowest(mut self) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word &= *word - 1;
        }
        self
    }
}

impl<const N: usize> Shl<u32> for Wide<N> {
    type Output = Self;

    fn shl(self, by: u32) -> Self {
        let word = |index: usize| {
            u128::from(self.0.get(index.wrapping_sub(by as usize / 64)).copied().unwrap_or(0))
        };
        Self(std::array::from_fn(|index| {
            let below = if index == 0 { 0 } else { word(index - 1) };
            ((word(index) << 64 | below) << (by % 64) >> 64) as u64
        }))
    }
}

impl<const N: usize> Shr<u32> for Wide<N> {
    type Output = Self;

    fn shr(self, by: u32) -> Self {
        let word =
            |index: usize| u128::from(self.0.get(index + by as usize / 64).copied().unwrap_or(0));
        Self(std::array::from_fn(|index| {
            ((word(index + 1) << 64 | word(index)) >> (by % 64)) as u64
        }))
    }
}

/// The facts that hold in a position: for each of `P` kinds, the sites that have it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Planes<S, const P: usize>(pub [S; P]);

/// The operators that work item by item on an array.
macro_rules! bitwise {
    ([$($parameters:tt)*] $array:ty) => {
        impl<$($parameters)*> BitAnd for $array {
            type Output = Self;

            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
            }
        }

        impl<$($parameters)*> BitOr for $array {
            type Output = Self;

            #[inline(always)]
            fn bitor(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
            }
        }

        impl<$($parameters)*> Not for $array {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                Self(std::array::from_fn(|index| !self.0[index]))
            }
        }

        impl<$($parameters)*> BitAndAssign for $array {
            #[inline(always)]
            fn bitand_assign(&mut self, other: Self) {
                *self = *self & other;
            }
        }

        impl<$($parameters)*> BitOrAssign for $array {
            #[inline(always)]
            fn bitor_assign(&mut self, other: Self) {
                *self = *self | other;
            }
        }
    };
}

bitwise!([const N: usize] Wide<N>);
bitwise!([S: Sites, const P: usize] Planes<S, P>);

impl<S: Sites, const P: usize> Planes<S, P> {
    pub const NONE: Self = Self([S::NONE; P]);

    pub fn of(facts: &[super::model::Fact]) -> Self {
        let mut planes = Self::NONE;
        facts.iter().for_each(|fact| planes.0[fact.plane] |= S::site(fact.site as u32));
        planes
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(S) -> S) -> Self {
        Self(std::array::from_fn(|plane| change(self.0[plane])))
    }

    /// The sites that have any fact.
    #[inline(always)]
    pub fn sites(self) -> S {
        self.0.into_iter().fold(S::NONE, |all, plane| all | plane)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.sites().is_empty()
    }

    #[inline(always)]
    pub fn includes(self, facts: Self) -> bool {
        (facts & !self).is_empty()
    }
}

impl<S: Sites, const P: usize> Packed for Planes<S, P> {
    const WORDS: usize = S::WORDS * P;

    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        Self(std::array::from_fn(|plane| S::from_words(|index| word(plane * S::WORDS + index))))
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0[index / S::WORDS].word(index % S::WORDS)
    }
}
