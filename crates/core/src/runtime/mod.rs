//! What every job runs on: errors, budgets, counted memory, threads, and all that differs on wasm32.

pub mod bits;
mod budget;
pub mod cells;
mod error;
mod heartbeat;
mod host;
pub mod memory;
pub mod numbers;
mod progress;
pub mod sieve;
pub mod simd;
pub mod slices;
pub mod system;
mod threads;
mod threshold;
mod warning;
pub mod work;

pub use budget::{Budget, Cancel};
pub use error::{Error, ErrorKind, Result, Span};
pub use error::{ErrorCode, Stop};
pub use host::Host;
pub use progress::Progress;
pub use simd::Simd;
pub use system::files::{read_file, write_file};
pub use threshold::{Threshold, Thresholds};
pub use warning::Warning;
pub use web_time::Instant;
pub use work::{Ticker, Work};
