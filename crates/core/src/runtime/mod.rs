//! What every job runs on: errors, budgets, counted memory, threads, and all that differs on wasm32.

mod account;
pub mod bits;
mod budget;
mod cause;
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
mod wording;
pub mod work;

pub use account::Cancel;
pub use budget::{Budget, Thresholds};
pub(crate) use cause::Cause;
pub use error::{Error, ErrorCode, ErrorKind, Result, Span, Stop};
pub use host::Host;
pub use progress::Progress;
pub use simd::Simd;
pub use system::files::{read_file, write_file};
pub use threshold::Threshold;
pub use warning::Warning;
pub use web_time::Instant;
pub use wording::Worded;
pub use work::{Ticker, Work};
