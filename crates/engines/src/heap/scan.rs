//! The dense kernel: one pass over the splits of a sum that looks for many xors at once.

#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code, unused_mut))]

use super::kernel::{self, CHUNK};
use caniwin_core::runtime::Simd;

/// How many values one pass looks for. Differences from the value before the first are clamped to
/// a byte, so 0 and 255 stand for all other values.
const SPAN: usize = 254;
/// The most chunks between two updates of the set.
const BATCH: usize = 64;

type Chunks<'a> = &'a [[u16; CHUNK]];

/// A set of values from one span.
pub(super) struct Wanted {
    base: u16,
    /// 0xFF for each difference from `base` that is wanted.
    flags: [u8; 256],
    /// Most pairs of the next batch will hit, so testing them first would not pay.
    is_fresh: bool,
}

impl Wanted {
    /// The values from `first` on that are missing from a set, of which `word` gives each 64.
    #[inline(always)]
    pub fn missing(first: usize, word: impl Fn(usize) -> u64) -> Self {
        let (mut all, mut count) = ([0; 1 + 5 * 64], 0);
        for (index, flags) in all[1..].as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let missing = !word(first / 64 + index);
            count += if index < 2 { missing.count_ones() } else { 0 };
            for (at, flags) in flags.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                // Copies a byte to all eight, keeps one bit in each, and widens that bit to the byte.
                let bits =
                    ((missing >> (8 * at) & 0xFF) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
                *flags = (((bits + 0x7F7F_7F7F_7F7F_7F7F) >> 7 & 0x0101_0101_0101_0101) * 0xFF)
                    .to_le_bytes();
            }
        }
        let mut flags = [0; 256];
        flags[1..=SPAN].copy_from_slice(&all[1 + first % 64..][..SPAN]);
        Self { base: (first as u16).wrapping_sub(1), flags, is_fresh: count > 40 }
    }

    /// Whether `value` is still wanted, or `None` if it is outside the span.
    #[inline(always)]
    pub fn has(&self, value: u16) -> Option<bool> {
        let difference = usize::from(value.wrapping_sub(self.base));
        (1..=SPAN).contains(&difference).then(|| self.flags[difference] != 0)
    }

    #[inline(always)]
    pub fn remove(&mut self, value: u16) {
        self.flags[usize::from(value.wrapping_sub(self.base).min(255))] = 0;
    }

    /// The first value from `value` on that is still wanted, or the first beyond the span.
    #[inline(always)]
    pub fn next(&self, value: usize) -> usize {
        let difference = usize::from((value as u16).wrapping_sub(self.base));
        let (words, rest) = self.flags[difference..=SPAN].as_chunks::<8>();
        let empty = words.iter().take_while(|word| **word == [0; 8]).count();
        let last = words.get(empty).map_or(rest, |word| word);
        value + 8 * empty + last.iter().take_while(|&&flag| flag == 0).count()
    }

    /// Removes the xor of each pair, with `falling` read from its end, until `goal` is gone.
    /// Gives the number of chunks passed. Without byte shuffles, only `goal` is looked for.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn scan(
        &mut self,
        simd: Simd,
        rising: Chunks,
        falling: Chunks,
        goal: u16,
        hits: &mut Hits,
    ) -> usize {
        let mut passed = 0;
        #[cfg(target_arch = "x86_64")]
        while simd >= Simd::Avx2 && passed < rising.len() && self.has_others() {
            let count = if self.is_fresh { BATCH / 2 } else { BATCH }.min(rising.len() - passed);
            let second = &falling[falling.len() - passed - count..falling.len() - passed];
            // SAFETY: a budget's level is never above what the processor has.
            unsafe { self.sift_avx2(&rising[passed..passed + count], second, hits) };
            (passed, self.is_fresh) = (passed + count, false);
            if self.has(goal) == Some(false) {
                return passed;
            }
        }
        let _ = (simd, hits);
        let found = kernel::first_pair(&rising[passed..], &falling[..falling.len() - passed], goal);
        found.inspect(|_| self.remove(goal)).map_or(rising.len(), |at| passed + at)
    }

    /// Whether more than one value is wanted. A plain comparison is quicker for the last.
    #[inline(always)]
    fn has_others(&self) -> bool {
        let mut count = 0u8;
        for flag in self.flags {
            count = count.wrapping_sub(flag);
        }
        count > 1
    }

    /// Removes eight differences.
    #[inline(always)]
    fn clear(&mut self, differences: u64) {
        for byte in 0..8 {
            self.flags[usize::from((differences >> (8 * byte)) as u8)] = 0;
        }
    }

    /// Tests 32 pairs at a time against the set, and touches only those that hit.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1")]
    #[inline]
    fn sift_avx2(&mut self, rising: Chunks, falling: Chunks, hits: &mut Hits) {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        // Difference d is bit d / 16 % 8 of byte d % 16, in one table below 128 and one from there.
        let mut tables = [_mm_setzero_si128(); 2];
        for (row, &flags) in self.flags.as_chunks::<16>().0.iter().enumerate() {
            let bit = _mm_and_si128(cast(flags), _mm_set1_epi8((1u8 << (row % 8)) as i8));
            tables[row / 8] = _mm_or_si128(tables[row / 8], bit);
        }
        let (below_128, from_128) =
            (_mm256_broadcastsi128_si256(tables[0]), _mm256_broadcastsi128_si256(tables[1]));
        let base = _mm256_set1_epi16(self.base as i16);
        let powers = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
        let count = rising.len().min(BATCH);
        let (rising, falling) = (&rising[..count], &falling[..count]);
        // Hits can't be foreseen, so they are kept with no branch, and at addresses that don't depend on them.
        let Hits { masks, differences: kept, queue } = hits;
        for at in 0..count {
            let [first, second]: [[__m256i; 2]; 2] =
                [cast(rising[at]), cast(falling[count - 1 - at])];
            let half = |it: usize| _mm256_sub_epi16(_mm256_xor_si256(first[it], second[it]), base);
            let differences = _mm256_packus_epi16(half(0), half(1));
            // A shuffle gives zero for an index with its top bit set, so one of the two is silent.
            let bytes = _mm256_or_si256(
                _mm256_shuffle_epi8(below_128, differences),
                _mm256_shuffle_epi8(
                    from_128,
                    _mm256_xor_si256(differences, _mm256_set1_epi8(-128)),
                ),
            );
            let exponents =
                _mm256_and_si256(_mm256_srli_epi16::<4>(differences), _mm256_set1_epi8(7));
            let bits = _mm256_shuffle_epi8(powers, exponents);
            masks[at] =
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bytes, bits), bits)) as u32;
            kept[at] = cast(differences);
        }
        if self.is_fresh {
            for &bytes in kept[..count].as_flattened().as_chunks::<8>().0 {
                self.clear(u64::from_le_bytes(bytes));
            }
            return;
        }
        let mut hit_chunks = 0;
        for (group, &masks) in masks.as_chunks::<8>().0.iter().enumerate() {
            let empty = _mm256_cmpeq_epi32(cast(masks), _mm256_setzero_si256());
            hit_chunks |=
                u64::from(!_mm256_movemask_ps(_mm256_castsi256_ps(empty)) as u8) << (8 * group);
        }
        hit_chunks &= u64::MAX >> (BATCH - count);
        // Each round takes one hit from every chunk that has any left.
        while hit_chunks != 0 {
            let (mut waiting, mut len) = (std::mem::take(&mut hit_chunks), 0);
            while waiting != 0 {
                let at = waiting.trailing_zeros() as usize;
                queue[len % BATCH] = kept[at][masks[at].trailing_zeros() as usize % CHUNK];
                masks[at] &= masks[at].wrapping_sub(1);
                hit_chunks |= u64::from(masks[at] != 0) << at;
                (waiting, len) = (waiting & (waiting - 1), len + 1);
            }
            // What is left in the queue from before may be another set's, so it is masked to 0.
            for (group, &bytes) in queue.as_chunks::<8>().0[..len.div_ceil(8)].iter().enumerate() {
                self.clear(
                    u64::from_le_bytes(bytes)
                        & u64::MAX >> (8 * (8 * group + 8).saturating_sub(len)),
                );
            }
        }
    }
}

/// Room for the hits of a batch.
#[repr(C, align(64))]
pub(super) struct Hits {
    differences: [[u8; CHUNK]; BATCH],
    masks: [u32; BATCH],
    queue: [u8; BATCH],
}

impl Default for Hits {
    fn default() -> Self {
        Self { differences: [[0; CHUNK]; BATCH], masks: [0; BATCH], queue: [0; BATCH] }
    }
}
