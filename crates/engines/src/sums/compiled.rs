//! Compiled moves for the parts of any rules, once the interpreter has made enough to pay for them.

use std::sync::Arc;

use crate::shared::compiled::Compiled;
use caniwin_core::runtime::{Budget, Result, Threshold};
use caniwin_core::values::Measure;
use caniwin_ir::Facts;
use caniwin_jit::{Layout, Order, Rest};
use caniwin_lang::{Extent, Instance, State};

/// After this many positions that no code covers, it compiles for them. The number then doubles.
const FIRST_PATIENCE: Threshold<u64> = Threshold { tuned: 128, low: 1 };
const MOVES_PER_BATCH: u64 = 256;
/// In this measure compiled code lists every move, and leaves having none to its caller.
const EVERY_MOVE: Measure = Measure::Grundy;

/// What compiled code has found.
pub(super) enum Found {
    /// A part of the option that is being made.
    Part(State),
    EndOfOption,
}

pub(super) struct CompiledMoves {
    instance: Arc<Instance>,
    code: Option<Compiled>,
    /// Holds the positions that the interpreter has had to take.
    missed: Vec<Extent>,
    misses: u64,
    /// `None` if the rules don't compile.
    patience: Option<u64>,
    entries: Vec<u64>,
    budget: Budget,
}

impl CompiledMoves {
    pub fn new(instance: &Arc<Instance>, budget: &Budget) -> Self {
        Self {
            instance: instance.clone(),
            code: None,
            missed: Vec::new(),
            misses: 0,
            patience: Some(FIRST_PATIENCE.under(budget)),
            entries: Vec::new(),
            budget: budget.clone(),
        }
    }

    pub fn has_code(&self) -> bool {
        self.code.is_some()
    }

    /// Visits the options of `state`. False if the interpreter must start on them afresh.
    pub fn options(
        &mut self,
        state: &State,
        mut visit: impl FnMut(Found) -> Result<()>,
    ) -> Result<bool> {
        let position = self.code.as_ref().and_then(|code| code.pack(state));
        let (Some(code), Some(position)) = (&mut self.code, position) else {
            return self.miss(state).map(|()| false);
        };
        let format = code.layout.format;
        let (mut made, mut leaves_nothing) = (0, false);
        loop {
            let limit = MOVES_PER_BATCH.max(made);
            self.entries.resize(3 * limit as usize * format.entry_words, 0);
            let batch = code.moves.expand(&position, made, limit, &mut self.entries)?;
            for entry in self.entries[..batch.words].chunks_exact(format.entry_words) {
                visit(Found::Part(code.unpack(entry)))?;
                if !format.splits || entry[format.entry_words - 1] != 0 {
                    visit(Found::EndOfOption)?;
                }
            }
            (made, leaves_nothing) = (batch.moves, leaves_nothing || batch.best == 0);
            match batch.rest {
                Rest::More => {}
                Rest::None if leaves_nothing => return visit(Found::EndOfOption).map(|()| true),
                Rest::None => return Ok(true),
                Rest::Fault | Rest::Outgrown | Rest::NoRoom => return Ok(false),
            }
        }
    }

    fn miss(&mut self, state: &State) -> Result<()> {
        let Some(patience) = self.patience.filter(|_| Layout::can_pack(state)) else {
            return Ok(());
        };
        let own = Extent::all_of(state);
        if self.missed.is_empty() {
            self.missed.clone_from(&own);
        }
        self.missed.iter_mut().zip(own).for_each(|(all, own)| *all = all.join(own));
        self.misses += 1;
        if self.misses >= patience {
            let facts = Arc::new(Facts::new(&self.instance, &self.missed));
            let compile =
                |layout| Compiled::new(&facts, layout, EVERY_MOVE, Order::Written, &self.budget);
            let code = Layout::new(&facts, EVERY_MOVE, 4, None).and_then(compile);
            // Compiling also gives up when the budget is spent, which says nothing about the rules.
            self.budget.check()?;
            self.patience = code.is_some().then_some(2 * patience);
            self.code = code.or(self.code.take());
        }
        Ok(())
    }
}
