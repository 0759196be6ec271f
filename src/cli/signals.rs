//! The signals, other than Ctrl-C, that ask the process to end.

use std::ffi::c_int;

use signal_hook::consts::{SIGALRM, SIGHUP, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

/// Those that would end the process. One that it was told to ignore, as by `nohup`, must stay so.
pub fn terminating() -> impl Iterator<Item = c_int> {
    let ignored = ignored();
    let all = [SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU];
    all.into_iter().filter(move |&signal| ignored & bit(signal) == 0)
}

fn bit(signal: c_int) -> u128 {
    1 << (signal - 1)
}

#[cfg(target_os = "linux")]
fn ignored() -> u128 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(bit(SIGHUP))
}

/// Only unsafe code can ask the system, but `nohup` never leaves standard error on a terminal.
#[cfg(not(target_os = "linux"))]
fn ignored() -> u128 {
    use std::io::IsTerminal;

    if std::io::stderr().is_terminal() { 0 } else { bit(SIGHUP) }
}
