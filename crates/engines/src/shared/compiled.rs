//! Positions packed into words, with compiled code for their moves.

use std::sync::Arc;

use caniwin_core::runtime::Budget;
use caniwin_core::values::Measure;
use caniwin_ir::Facts;
use caniwin_jit::{Layout, Moves, Order};
use caniwin_lang::State;

/// Valid in the box of its facts.
pub struct Compiled {
    pub facts: Arc<Facts>,
    pub layout: Layout,
    pub moves: Moves,
}

impl Compiled {
    /// `None` if the rules don't compile.
    pub fn new(
        facts: &Arc<Facts>,
        layout: Layout,
        measure: Measure,
        order: Order,
        budget: &Budget,
    ) -> Option<Self> {
        let moves = Moves::compile(facts, &layout, measure, order, budget)?;
        Some(Self { facts: facts.clone(), layout, moves })
    }

    /// `None` if the keys can't hold `state`.
    pub fn pack(&self, state: &State) -> Option<Vec<u64>> {
        (self.facts.covers(state) && Layout::can_pack(state))
            .then(|| self.layout.pack(state, &self.facts))
    }

    pub fn unpack(&self, entry: &[u64]) -> State {
        self.layout.unpack(entry, &self.facts)
    }
}
