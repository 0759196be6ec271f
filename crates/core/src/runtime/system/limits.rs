//! How much of the machine this process may use.

use std::sync::LazyLock;

/// In bytes.
#[derive(Clone, Copy)]
pub(in crate::runtime) struct MemoryLimits {
    /// The default budget: most of the memory that is free.
    pub usable: u64,
    /// The largest budget that can be honoured.
    pub ceiling: u64,
}

pub(in crate::runtime) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

pub(in crate::runtime) fn memory() -> MemoryLimits {
    static LIMITS: LazyLock<MemoryLimits> = LazyLock::new(measure_memory);
    *LIMITS
}

#[cfg(target_family = "wasm")]
fn measure_memory() -> MemoryLimits {
    // Addresses have 32 bits, and no one allocation may take half of them.
    MemoryLimits { usable: 1 << 30, ceiling: (2 << 30) - 1 }
}

#[cfg(not(target_family = "wasm"))]
fn measure_memory() -> MemoryLimits {
    use sysinfo::{MemoryRefreshKind, System};

    const ASSUMED: u64 = 4 << 30;
    let Ok(mut system) = System::new() else {
        return MemoryLimits { usable: ASSUMED, ceiling: u64::MAX };
    };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let known = |bytes| if bytes == 0 { ASSUMED } else { bytes };
    let (free, total) = (known(system.available_memory()), known(system.total_memory()));

    // The margins are for memory that no lease counts. Thread stacks and allocator arenas take
    // address space too, hence the wider one there.
    #[cfg(target_os = "linux")]
    let [in_cgroup, unthrottled] = {
        use super::cgroup::{self, Limit};
        [Limit::Hard, Limit::Throttling].map(|limit| cgroup::room(limit).map(|room| room / 5 * 4))
    };
    #[cfg(not(target_os = "linux"))]
    let [in_cgroup, unthrottled] = [None, None];
    let in_address_space = address_room(&mut system).map(|room| room / 5 * 3);
    let allowed = in_cgroup.into_iter().chain(in_address_space).min().unwrap_or(u64::MAX);
    let usable = (free / 5 * 4).min(allowed).min(unthrottled.unwrap_or(u64::MAX));
    MemoryLimits { usable, ceiling: total.min(allowed) }
}

/// What `ulimit` leaves.
#[cfg(unix)]
fn address_room(system: &mut sysinfo::System) -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

    let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    let limit = limits.into_iter().flatten().min()?;
    let pid = sysinfo::get_current_pid().ok()?;
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    Some(limit.saturating_sub(system.process(pid).map_or(0, sysinfo::Process::virtual_memory)))
}

#[cfg(not(any(unix, target_family = "wasm")))]
fn address_room(_: &mut sysinfo::System) -> Option<u64> {
    None
}
