//! Memory is counted before it is allocated, so that a large job is refused rather than killed.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;

use super::budget::Account;
use super::system::pages::{Pages, SharedPages};
use super::{Budget, Error, Result};

/// A size in binary units, such as `1.5 GiB`.
pub fn show_size(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (0..units.len()).find(|&power| bytes < 1024f64.powi(power as i32 + 1)) {
        Some(0) => format!("{bytes} bytes"),
        Some(power) => format!("{:.1} {}", bytes / 1024f64.powi(power as i32), units[power]),
        None => format!("2^{:.0} bytes", bytes.log2()),
    }
}

/// The bytes in use under one budget.
pub(super) struct Ledger {
    limit: u64,
    used: AtomicU64,
}

impl Ledger {
    pub(super) fn new(limit: u64) -> Arc<Self> {
        Arc::new(Self { limit, used: AtomicU64::new(0) })
    }

    pub(super) fn limit(&self) -> u64 {
        self.limit
    }

    pub(super) fn free(&self) -> u64 {
        self.limit.saturating_sub(self.used.load(Ordering::Relaxed))
    }

    /// Counts `bytes` more as in use, unless that would pass the limit.
    fn try_take(&self, bytes: u64) -> bool {
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= self.limit);
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }

    fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Ordering::Relaxed);
    }

    /// Moves `bytes` that are in use to another ledger. False if that takes it over its limit.
    pub(super) fn transfer(&self, bytes: u64, to: &Self) -> bool {
        self.give_back(bytes);
        to.used.fetch_add(bytes, Ordering::Relaxed) + bytes <= to.limit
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
        let elsewhere = terms.ledger.used.load(Ordering::Relaxed) - self.bytes;
        Error::memory(format!(
            "over the memory budget of {}: {what} needs at least {}",
            show_size(terms.ledger.limit as f64),
            show_size(bytes + elsewhere as f64),
        ))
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

/// A zeroed, aligned array that counts against a budget.
pub struct Buffer<T> {
    pages: Pages,
    _lease: Lease,
    _items: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: u64, budget: &Budget, what: &str) -> Result<Self> {
        let mut lease = budget.lease();
        let wanted = len as f64 * size_of::<T>() as f64;
        let size = usize::try_from(len).ok().and_then(|len| len.checked_mul(size_of::<T>()));
        let size = size.ok_or_else(|| lease.refusal(wanted, what))?;
        lease.cover(size as u64, || what.to_owned())?;
        let pages = Pages::zeroed(size).map_err(|cause| {
            let size = show_size(wanted);
            Error::memory(format!("{what} needs {size}, which the system refused: {cause}"))
        })?;
        Ok(Self { pages, _lease: lease, _items: PhantomData })
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(self.pages.bytes())
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.pages.bytes_mut())
    }
}

/// Zeroed words that threads share, which count against a budget.
pub struct AtomicBuffer {
    pages: SharedPages,
    _lease: Lease,
}

impl AtomicBuffer {
    pub fn zeroed(len: u64, budget: &Budget, what: &str) -> Result<Self> {
        let Buffer { pages, _lease, .. } = Buffer::<u64>::zeroed(len, budget, what)?;
        Ok(Self { pages: SharedPages::new(pages), _lease })
    }

    #[inline(always)]
    pub fn items(&self) -> &[AtomicU64] {
        self.pages.words()
    }
}
