//! Memory that grows an item at a time.

use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result};

/// A lease that asks the budget only now and then, which is faster.
pub(super) struct Tally {
    lease: Lease,
    covered: u64,
    needed: u64,
}

impl Tally {
    const STEP: u64 = 1 << 14;

    pub fn new(budget: &Budget) -> Self {
        Self { lease: budget.lease(), covered: 0, needed: 0 }
    }

    pub fn add(&mut self, bytes: u64, what: impl FnOnce() -> String) -> Result<()> {
        self.needed += bytes;
        if self.needed - self.covered >= Self::STEP {
            self.lease.cover(self.needed, what)?;
            self.covered = self.needed;
        }
        Ok(())
    }
}
