//! Memory is counted before it is allocated, so that a large job is refused rather than killed.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Budget, Error, Result};

/// The default budget: most of the memory that is free now.
pub(super) fn usable() -> u64 {
    limits().0
}

/// The largest budget that can be honoured.
pub(super) fn ceiling() -> u64 {
    limits().1
}

fn limits() -> (u64, u64) {
    static LIMITS: OnceLock<(u64, u64)> = OnceLock::new();
    *LIMITS.get_or_init(|| {
        const ASSUMED: u64 = 4 << 30;
        let Ok(mut system) = System::new() else {
            return (address_limit().map_or(ASSUMED, |limit| ASSUMED.min(limit / 2)), u64::MAX);
        };
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let known = |bytes| if bytes == 0 { ASSUMED } else { bytes };
        let (free, total) = (known(system.available_memory()), known(system.total_memory()));
        let allowed = process_limit(&mut system).unwrap_or(u64::MAX);
        ((free / 5 * 4).min(allowed), total.min(allowed))
    })
}

/// What cgroup and `ulimit` limits leave, less a margin for memory that no lease counts.
fn process_limit(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    let process = system.process(pid)?;
    let cgroup = process.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss) / 5 * 4);
    // Thread stacks and allocator arenas take address space too, hence the wider margin.
    let mapped = address_limit().map(|it| it.saturating_sub(process.virtual_memory()) / 5 * 3);
    cgroup.into_iter().chain(mapped).min()
}

#[cfg(unix)]
fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current).min()
}

#[cfg(not(unix))]
fn address_limit() -> Option<u64> {
    None
}

/// A size in binary units, such as `1.5 GiB`.
pub(crate) fn show_size(bytes: f64) -> String {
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
        self.limit - self.used.load(Ordering::Relaxed)
    }
}

/// A share of the memory budget, given back on drop.
pub(crate) struct Lease {
    ledger: Arc<Ledger>,
    bytes: u64,
}

impl Lease {
    pub(super) fn new(ledger: Arc<Ledger>) -> Self {
        Self { ledger, bytes: 0 }
    }

    /// Grows the share to at least `bytes`, or fails with a message about `what`.
    #[inline]
    pub(crate) fn cover(&mut self, bytes: u64, what: impl FnOnce() -> String) -> Result<()> {
        if bytes <= self.bytes || self.try_grow(bytes - self.bytes) {
            return Ok(());
        }
        Err(self.refusal(bytes as f64, &what()))
    }

    fn try_grow(&mut self, extra: u64) -> bool {
        let Ledger { limit, used } = &*self.ledger;
        let add = |used: u64| used.checked_add(extra).filter(|sum| sum <= limit);
        let granted = used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok();
        self.bytes += if granted { extra } else { 0 };
        granted
    }

    /// The error for a job, `what`, that needs `bytes`.
    pub(crate) fn refusal(&self, bytes: f64, what: &str) -> Error {
        let elsewhere = self.ledger.limit - self.ledger.free() - self.bytes;
        Error::memory(format!(
            "over the memory budget of {}: {what} needs at least {}",
            show_size(self.ledger.limit as f64),
            show_size(bytes + elsewhere as f64),
        ))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.ledger.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

const HUGE_PAGE: usize = 2 << 20;

/// A zeroed, page-aligned array that counts against a budget. Pages are only backed once touched.
pub(crate) struct Buffer<T> {
    map: MmapMut,
    bytes: std::ops::Range<usize>,
    _lease: Lease,
    _items: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn zeroed(len: u64, budget: &Budget, what: &str) -> Result<Self> {
        let mut lease = budget.lease();
        let wanted = len as f64 * size_of::<T>() as f64;
        let size = usize::try_from(len).ok().and_then(|len| len.checked_mul(size_of::<T>()));
        let size = size.ok_or_else(|| lease.refusal(wanted, what))?;
        lease.cover(size as u64, || what.to_owned())?;
        // First touching small pages costs more than most engines' work on them.
        let huge = size >= HUGE_PAGE / 4;
        let mapped = if huge { size.next_multiple_of(HUGE_PAGE) + HUGE_PAGE } else { size.max(1) };
        let map = MmapMut::map_anon(mapped).map_err(|cause| {
            let size = show_size(wanted);
            Error::memory(format!("{what} needs {size}, which the system refused: {cause}"))
        })?;
        let start = if huge { map.as_ptr().align_offset(HUGE_PAGE) } else { 0 };
        #[cfg(target_os = "linux")]
        if huge {
            // Only a hint: small pages work too.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { map, bytes: start..start + size, _lease: lease, _items: PhantomData })
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.bytes.clone()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[self.bytes.clone()])
    }
}
