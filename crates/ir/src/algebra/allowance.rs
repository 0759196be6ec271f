//! A limit on reasoning, since a few lines of rules can take exponentially long to simplify.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// For all the normal forms of one set of rules.
const STEPS: usize = 400_000;

/// Its copies share one count. Once that is spent, nothing more is shown or simplified.
#[derive(Clone, Default)]
pub struct Allowance(Arc<AtomicUsize>);

impl Allowance {
    /// `None` if there was no more to spend.
    pub fn spend(&self, steps: usize) -> Option<()> {
        (self.0.fetch_add(steps, Relaxed) < STEPS).then_some(())
    }

    pub fn is_spent(&self) -> bool {
        self.spend(0).is_none()
    }
}
