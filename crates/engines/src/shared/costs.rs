//! The work and the memory of a table that grows by many cheap steps.

use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Ticker, Work};

pub struct Costs {
    pub budget: Budget,
    pub lease: Lease,
    ticker: Ticker,
}

impl Costs {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), lease: budget.lease(), ticker: Ticker::default() }
    }

    #[inline]
    pub fn tick(&mut self, work: Work) -> Result<()> {
        self.ticker.tick(work, &self.budget)
    }

    /// Counts `work`, and now and then reports how many `positions` there are.
    #[inline]
    pub fn tick_at(&mut self, work: Work, positions: usize) -> Result<()> {
        let Some(work) = self.ticker.due(work) else { return Ok(()) };
        self.budget.report(positions as u64, None, "positions");
        self.budget.spend(work)
    }

    /// Counts `work`, and now and then has `cover` count the memory.
    #[inline]
    pub fn tick_with(
        &mut self,
        work: Work,
        cover: impl FnOnce(&mut Lease) -> Result<()>,
    ) -> Result<()> {
        let Some(work) = self.ticker.due(work) else { return Ok(()) };
        cover(&mut self.lease)?;
        self.budget.spend(work)
    }
}
