//! The unit of work, and the count of what a side job has done.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// An amount of computing. Engines price their steps so that one unit takes about a nanosecond.
pub type Work = u64;

/// The work of one side job, which is also the work of the side job that started it.
pub(super) struct Meter {
    spent: AtomicU64,
    limit: AtomicU64,
    outer: Option<Arc<Meter>>,
}

impl Meter {
    pub fn new(allowance: Work, outer: Option<Arc<Self>>) -> Self {
        Self { spent: AtomicU64::new(0), limit: AtomicU64::new(allowance), outer }
    }

    pub fn charge(&self, work: Work) {
        // One side job runs on one thread, so nothing comes between the load and the store.
        self.spent.store(self.spent().saturating_add(work), Ordering::Relaxed);
        if let Some(outer) = &self.outer {
            outer.charge(work);
        }
    }

    pub fn spent(&self) -> Work {
        self.spent.load(Ordering::Relaxed)
    }

    pub fn renew(&self, allowance: Work) {
        self.limit.store(self.spent().saturating_add(allowance), Ordering::Relaxed);
    }

    pub fn has_run_out(&self) -> bool {
        let outer_has = self.outer.as_ref().is_some_and(|outer| outer.has_run_out());
        outer_has || self.spent() > self.limit.load(Ordering::Relaxed)
    }
}
