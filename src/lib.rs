//! An exact solver for two-player games of numbers.
//!
//! ```
//! use caniwin::{Outcome, Question, Rules, Solver};
//!
//! assert!(caniwin::divisor_game(2)?);
//! assert!(!caniwin::can_i_win(10, 11)?);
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

pub use check::{Candidate, Counterexample, Function, Report, SelfPlay, Strategy};
pub use engines::divisor::DivisorGame;
pub use engines::pool::{PickGame, PickPosition};
pub use engines::search::{Game, Search};
pub use formula::Language;
pub use language::Value;
pub use language::number::parse_integer;
pub use pattern::{AutomatonAnswer, Pattern, Period, Periodicity};
#[cfg(feature = "plot")]
pub use plot::{Canvas, Picture};
pub use proof::{Evidence, Standing};
pub use request::catalogue::{Entry, catalogue};
pub use request::rules::Rules;
pub use request::{Request, Response};
pub use runtime::{Budget, Cancel, Error, ErrorKind, Progress, Result, Simd, Span, Warning};
pub use runtime::{read_file, write_file};
pub use solve::{
    Coverage, Engine, Explanation, Inputs, Move, Part, PartisanValue, Position, Question, Row,
    Solution, Solver, Summary, Verdict,
};
pub use values::{Outcome, OutcomeClass};

/// LeetCode 1025: whether the first player wins the Divisor Game from `n`, which is at least 1.
pub fn divisor_game(n: i64) -> Result<bool> {
    first_player_wins("divisor", &[n])
}

/// LeetCode 464: whether the first player can force the sum to `total` with numbers from `1..=top`.
///
/// A game in which the numbers fall short is a draw, so the answer is `false`.
pub fn can_i_win(top: i64, total: i64) -> Result<bool> {
    first_player_wins("pick", &[top, total])
}

fn first_player_wins(game: &str, inputs: &[i64]) -> Result<bool> {
    let position = Rules::named(game)?.start(inputs.iter().copied())?;
    Ok(Solver::default().evaluate(&position, false)?.outcome() == Outcome::Win)
}

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Library;
