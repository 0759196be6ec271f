//! The sizes at which one method gives way to another.

use super::{Budget, Thresholds};

/// A size or an amount of work that decides only how fast an answer comes.
#[derive(Clone, Copy)]
pub struct Threshold<T> {
    pub tuned: T,
    pub low: T,
}

impl<T> Threshold<T> {
    #[inline(always)]
    pub fn under(self, budget: &Budget) -> T {
        match budget.thresholds() {
            Thresholds::Tuned => self.tuned,
            Thresholds::Low => self.low,
        }
    }
}
