//! A few probes of about one size, from all over a search.

use caniwin_core::runtime::transpositions::Key;

const COUNT: usize = 32;

#[derive(Clone, Copy)]
pub struct Sample<const W: usize> {
    pub node: Key<[u64; W]>,
    pub need: i32,
    pub depth: usize,
}

#[derive(Clone)]
pub struct Samples<const W: usize> {
    /// Each has taken from so many positions to twice as many.
    size: u64,
    slots: [Option<Sample<W>>; COUNT],
}

impl<const W: usize> Samples<W> {
    /// They are to take about `nodes` positions together.
    pub fn new(nodes: u64) -> Self {
        Self { size: nodes / (2 * COUNT as u64), slots: [None; COUNT] }
    }

    pub fn all(&self) -> impl Iterator<Item = Sample<W>> {
        self.slots.into_iter().flatten()
    }

    /// How far from the root the middle one is.
    pub fn median_depth(&self) -> Option<usize> {
        let mut depths: Vec<usize> = self.all().map(|sample| sample.depth).collect();
        depths.sort_unstable();
        depths.get(depths.len() / 2).copied()
    }

    /// The least hash keeps each slot, which favours no part of the search.
    #[inline(always)]
    pub fn offer(&mut self, sample: Sample<W>, nodes: u64) {
        if (self.size..2 * self.size).contains(&nodes) {
            let hash = sample.node.hash();
            let slot = &mut self.slots[(hash >> 32) as usize % COUNT];
            if slot.is_none_or(|kept| hash < kept.node.hash()) {
                *slot = Some(sample);
            }
        }
    }
}
