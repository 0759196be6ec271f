//! All contact with the operating system. No other part of the library touches a file or a process.

#[cfg(target_os = "linux")]
mod cgroup;
pub mod files;
pub(super) mod limits;
pub(super) mod pages;
pub(crate) mod process;
mod seeds;

pub use seeds::seeds;
