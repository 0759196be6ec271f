//! For each value, a bit for each recent heap that has it.

use super::kernel::LOADED;
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, Error, Result};

pub(super) struct Planes {
    bytes: Buffer<u8>,
    /// How far before a block's first sum the planes go, in heaps.
    pub window: usize,
    pub values: usize,
    stride: usize,
    /// The heap at bit 0 of each plane, plus `window`.
    start: usize,
}

/// Bytes beyond a block's first sum: those loaded, and the heaps that the block itself adds.
const AHEAD: usize = 2 * LOADED + 128;

impl Planes {
    /// Planes for `values` values, ready for the block whose sums begin at `first`.
    pub fn new(
        heaps: &[u16],
        first: usize,
        values: usize,
        window: usize,
        budget: &Budget,
    ) -> Result<Self> {
        // An odd number of cache lines spreads the planes over the cache.
        let stride = 64 * ((window / 8 + window / 16 + AHEAD).div_ceil(64) | 1);
        let what = format!("going on from {} heaps", heaps.len());
        let size = stride as u64 * values as u64;
        if size > u32::MAX.into() {
            return Err(Error::memory(format!("{what} needs more than 4 GiB of bit planes")));
        }
        let bytes = Buffer::zeroed(size, budget, &what)?;
        let mut planes = Self { bytes, window, values, stride, start: first };
        planes.record(heaps, first.saturating_sub(window).max(1));
        Ok(planes)
    }

    /// Sets the bits of the heaps from `from` on.
    pub fn record(&mut self, heaps: &[u16], from: usize) {
        let bytes = &mut self.bytes[..];
        for (heap, &value) in heaps.iter().enumerate().skip(from) {
            let bit = heap + self.window - self.start;
            bytes[usize::from(value) * self.stride + bit / 8] |= 1 << (bit % 8);
        }
    }

    /// The bytes that offsets count from, for the block whose sums begin at `first`.
    pub fn at(&mut self, first: usize) -> &[u8] {
        let passed = (first - self.start) / 8;
        if passed + self.window / 8 + AHEAD <= self.stride {
            return &self.bytes[passed..];
        }
        for plane in self.bytes.chunks_exact_mut(self.stride) {
            plane.copy_within(passed.., 0);
            plane[self.stride - passed..].fill(0);
        }
        self.start = first;
        &self.bytes
    }

    /// The byte and the bit in the plane of `value` of the heap that is `heap` below a block's first sum.
    #[inline]
    pub fn place(&self, value: usize, heap: usize) -> (u32, usize) {
        let bit = self.window - heap;
        ((value * self.stride + bit / 8) as u32, bit % 8)
    }
}
