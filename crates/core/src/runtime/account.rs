//! What the caller has allowed, and the shares of memory that are drawn on it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use super::heartbeat::Heartbeat;
use super::ledger::Ledger;
use super::progress::Latest;
use super::size::show_size;
use super::threads::Threads;
use super::{Cause, Error, Instant, Progress, Result, Simd};

/// A handle that stops a job from another thread.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes the job fail with [`ErrorKind::Cancelled`](super::ErrorKind::Cancelled) at its next check.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What the caller has allowed.
#[derive(Clone)]
pub(super) struct Terms {
    pub threads: Arc<Threads>,
    pub ledger: Arc<Ledger>,
    pub timer: Option<Timer>,
    pub cancel: Cancel,
    pub observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub heartbeat: Option<Arc<Heartbeat>>,
    pub latest: Arc<Mutex<Latest>>,
    pub simd: Simd,
}

#[derive(Clone, Copy)]
pub(super) struct Timer {
    pub began: Instant,
    pub allowed: Duration,
}

/// The terms of the current call. A solver's engines all share one account and outlive the call,
/// so the next call only has to replace its terms.
pub(super) struct Account {
    pub terms: RwLock<Terms>,
    /// The bytes leased through this account, which move to the next call's ledger.
    pub held: AtomicU64,
}

impl Account {
    pub fn terms(&self) -> RwLockReadGuard<'_, Terms> {
        self.terms.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A share of the memory budget, given back on drop.
pub struct Lease {
    account: Arc<Account>,
    /// The further limit of a side job.
    quota: Option<Arc<Ledger>>,
    bytes: u64,
}

impl Lease {
    pub(super) fn new(account: Arc<Account>, quota: Option<Arc<Ledger>>) -> Self {
        Self { account, quota, bytes: 0 }
    }

    /// Grows the share to at least `bytes`, or fails with a message about `what`.
    #[inline]
    pub fn cover(&mut self, bytes: u64, what: impl FnOnce() -> String) -> Result<()> {
        if bytes <= self.bytes || self.try_grow(bytes - self.bytes) {
            return Ok(());
        }
        Err(self.refusal(bytes as f64, &what()))
    }

    fn try_grow(&mut self, extra: u64) -> bool {
        if self.quota.as_ref().is_some_and(|quota| !quota.try_take(extra)) {
            return false;
        }
        let terms = self.account.terms();
        let granted = terms.ledger.try_take(extra);
        if granted {
            self.bytes += extra;
            self.account.held.fetch_add(extra, Ordering::Relaxed);
        } else if let Some(quota) = &self.quota {
            quota.give_back(extra);
        }
        granted
    }

    /// The error for a job, `what`, that needs `bytes`.
    pub fn refusal(&self, bytes: f64, what: &str) -> Error {
        let terms = self.account.terms();
        let elsewhere = terms.ledger.used() - self.bytes;
        let limit = show_size(terms.ledger.limit() as f64);
        Cause::OverMemory(limit, what.into(), show_size(bytes + elsewhere as f64)).into()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.bytes > 0 {
            let terms = self.account.terms();
            terms.ledger.give_back(self.bytes);
            self.quota.iter().for_each(|quota| quota.give_back(self.bytes));
            self.account.held.fetch_sub(self.bytes, Ordering::Relaxed);
        }
    }
}

impl std::fmt::Debug for Lease {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Lease({})", show_size(self.bytes as f64))
    }
}
