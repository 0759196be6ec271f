//! What every job runs on: errors, budgets, counted memory, threads, and all that differs on wasm32.

mod account;
pub mod bits;
mod budget;
pub mod cells;
mod error;
mod heartbeat;
mod host;
mod ledger;
pub mod memory;
mod meter;
pub mod numbers;
mod progress;
pub mod sieve;
pub mod simd;
mod size;
pub mod slices;
pub mod system;
mod threads;
mod threshold;
mod warning;
pub mod work;

pub use account::Cancel;
pub use budget::{Budget, Thresholds};
pub use error::{Error, ErrorCode, ErrorKind, Result, Span, Stop};
pub use host::Host;
pub use progress::Progress;
pub use simd::Simd;
pub use system::files::{read_file, write_file};
pub use threshold::Threshold;
pub use warning::Warning;
pub use web_time::Instant;
pub use work::{Ticker, Work};
