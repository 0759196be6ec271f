//! An exact solver for two-player games of numbers.
//!
//! ```
//! use caniwin::{Outcome, Question, Rules, Solver};
//!
//! let position = Rules::named("pick")?.start([10, 12])?;
//! let solution = Solver::default().solve(&position, Question::default())?;
//! assert_eq!(solution.outcome, Outcome::Win);
//! assert_eq!(solution.winning_moves[0].to_string(), "x = 1");
//! # Ok::<(), caniwin::Error>(())
//! ```
//!
//! Every command of the binary is also a [`Request`], which [`Solver::respond`] answers.
//! To write a game in Rust, implement [`Game`] and hand it to [`Search`].

mod analysis;
mod automata;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
mod engines;
mod formula;
#[cfg(feature = "jit")]
mod jit;
mod language;
mod pattern;
#[cfg(feature = "plot")]
mod plot;
mod proof;
#[cfg(test)]
mod random;
pub mod request;
mod runtime;
mod solve;
mod values;

pub use check::{Counterexample, Function, Report, SelfPlay};
pub use engines::search::{Game, Search};
pub use formula::Language;
pub use language::Value;
pub use pattern::{AutomatonAnswer, Pattern, Period, Periodicity};
pub use proof::{Evidence, Standing};
pub use request::catalogue::{Entry, catalogue};
pub use request::rules::Rules;
pub use request::{Request, Response, Solver};
pub use runtime::{Budget, Cancel, Error, ErrorKind, Progress, Result, Simd, Span, Warning};
pub use runtime::{read_file, write_file};
pub use solve::{
    Coverage, Engine, Explanation, Move, Part, PartisanValue, Position, Question, Row, Solution,
    Summary, Verdict,
};
pub use values::{Outcome, OutcomeClass};

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Library;
