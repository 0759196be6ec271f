//! The count of the bytes that are in use.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The bytes in use under one budget.
pub(super) struct Ledger {
    limit: u64,
    used: AtomicU64,
}

impl Ledger {
    pub fn new(limit: u64) -> Arc<Self> {
        Arc::new(Self { limit, used: AtomicU64::new(0) })
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
    }

    pub fn free(&self) -> u64 {
        self.limit.saturating_sub(self.used())
    }

    /// Counts `bytes` more as in use, unless that would pass the limit.
    pub fn try_take(&self, bytes: u64) -> bool {
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= self.limit);
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }

    pub fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Ordering::Relaxed);
    }

    /// Moves `bytes` that are in use to another ledger. False if that takes it over its limit.
    pub fn transfer(&self, bytes: u64, to: &Self) -> bool {
        self.give_back(bytes);
        to.used.fetch_add(bytes, Ordering::Relaxed) + bytes <= to.limit
    }
}
