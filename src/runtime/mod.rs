//! What every job runs on: errors, budgets, counted memory, threads, and all that differs on wasm32.

pub(crate) mod bits;
mod budget;
pub(crate) mod cells;
mod error;
mod heartbeat;
mod host;
pub(crate) mod memory;
pub(crate) mod numbers;
mod progress;
#[cfg(feature = "jit")]
pub(crate) mod sieve;
pub(crate) mod simd;
pub(crate) mod slices;
pub(crate) mod system;
mod threads;
mod threshold;
mod warning;
pub(crate) mod work;

pub use budget::{Budget, Cancel};
pub use error::{Error, ErrorKind, Result, Span};
pub(crate) use error::{ErrorCode, Stop};
pub(crate) use host::Host;
pub use progress::Progress;
pub use simd::Simd;
pub use system::files::{read_file, write_file};
pub(crate) use threshold::{Threshold, Thresholds};
pub use warning::Warning;
pub(crate) use web_time::Instant;
pub(crate) use work::{Ticker, Work};
