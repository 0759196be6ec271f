//! Rows of bits, with the first lowest.

use super::memory::Buffer;
use super::{Budget, Result};

#[inline(always)]
pub fn get(bits: &[u64], place: usize) -> bool {
    bits[place / 64] >> (place % 64) & 1 == 1
}

#[inline(always)]
pub fn set(bits: &mut [u64], place: usize) {
    set_if(bits, place, true);
}

#[inline(always)]
pub fn set_if(bits: &mut [u64], place: usize, condition: bool) {
    bits[place / 64] |= u64::from(condition) << (place % 64);
}

/// The 64 bits from `first` on, with 0 beyond the end.
#[inline(always)]
pub fn word_at(bits: &[u64], first: usize) -> u64 {
    let next = bits.get(first / 64 + 1).copied().unwrap_or(0);
    ((u128::from(next) << 64 | u128::from(bits[first / 64])) >> (first % 64)) as u64
}

/// Transposes each of `N` squares of 64 by 64 bits that lie side by side.
#[inline(always)]
pub fn transpose<const N: usize>(rows: &mut [[u64; N]; 64]) {
    swap_corners::<N, 32>(rows);
    swap_corners::<N, 16>(rows);
    swap_corners::<N, 8>(rows);
    swap_corners::<N, 4>(rows);
    swap_corners::<N, 2>(rows);
    swap_corners::<N, 1>(rows);
}

/// In each square of twice `SIDE`, swaps the two quarters that are off its diagonal.
#[inline(always)]
fn swap_corners<const N: usize, const SIDE: usize>(rows: &mut [[u64; N]; 64]) {
    let mask = u64::MAX / ((1 << SIDE) + 1);
    for pair in rows.chunks_exact_mut(2 * SIDE) {
        let (low, high) = pair.as_flattened_mut().split_at_mut(SIDE * N);
        for index in 0..SIDE * N {
            let swapped = (low[index] >> SIDE ^ high[index]) & mask;
            low[index] ^= swapped << SIDE;
            high[index] ^= swapped;
        }
    }
}

/// Rows of one length, each in words of its own.
pub struct BitMatrix {
    words: Buffer<u64>,
    stride: usize,
}

impl BitMatrix {
    pub fn zeroed(rows: u64, columns: u64, budget: &Budget, what: &str) -> Result<Self> {
        let stride = columns.div_ceil(64);
        Ok(Self {
            words: Buffer::zeroed(rows.saturating_mul(stride), budget, what)?,
            stride: stride as usize,
        })
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.stride..][..self.stride]
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }
}
