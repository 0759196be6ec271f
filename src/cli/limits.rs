//! Turns the limits that `ulimit` sets into errors rather than crashes.

use std::os::unix::process::CommandExt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::process::{Resource, getrlimit};
use signal_hook::consts::{SIGABRT, SIGXFSZ};
use signal_hook::flag;

const ARENAS: &str = "MALLOC_ARENA_MAX";

/// Call first: it may start the program again.
pub fn prepare() {
    // With this signal caught, a write past `ulimit -f` fails like one to a full disk.
    let _ = flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)));
    if getrlimit(Resource::As).current.is_none() {
        return;
    }
    // Each thread's malloc arena would reserve 64 MiB behind the budget's back, and glibc reads
    // this setting only at startup.
    if let (true, None, Ok(program)) =
        (cfg!(target_env = "gnu"), std::env::var_os(ARENAS), std::env::current_exe())
    {
        let mut arguments = std::env::args_os();
        let _ = std::process::Command::new(program)
            // An interpreter finds its environment by the name that it was started with.
            .arg0(arguments.next().unwrap_or_default())
            .args(arguments)
            .env(ARENAS, "1")
            .exec();
    }
    // An allocation that still fails prints its size and aborts, which is being over the budget.
    let _ = flag::register_conditional_shutdown(SIGABRT, 3, Arc::new(AtomicBool::new(true)));
}
