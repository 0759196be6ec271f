//! The values from heap 1 on, each chunk backwards, so that they pair with later heaps read forwards.

use super::kernel::CHUNK;
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, Result};

pub(super) struct Head {
    /// Each fills one cache line.
    pub chunks: Buffer<[u16; CHUNK]>,
    pub len: usize,
}

impl Head {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { chunks: Buffer::zeroed(1 << 10, budget, "the first heaps")?, len: 0 })
    }

    /// Adds the whole chunks of `values` that it lacks.
    pub fn extend(&mut self, values: &[u16], budget: &Budget) -> Result<()> {
        let new = values.get(1 + CHUNK * self.len..).unwrap_or_default().as_chunks::<CHUNK>().0;
        let len = self.len + new.len();
        if len > self.chunks.len() {
            let what = format!("going on from {} heaps", 2 * values.len());
            let mut larger = Buffer::zeroed((len + len / 2) as u64, budget, &what)?;
            larger[..self.len].copy_from_slice(&self.chunks[..self.len]);
            self.chunks = larger;
        }
        for (chunk, values) in self.chunks[self.len..].iter_mut().zip(new) {
            *chunk = *values;
            chunk.reverse();
        }
        self.len = len;
        Ok(())
    }
}
