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
//! To write a game in Rust, implement [`Game`] and hand it to [`Search`].

mod analysis;
mod engine;
mod game;
mod insight;
#[cfg(feature = "jit")]
mod jit;
mod plan;
#[cfg(test)]
mod random;
mod rules;

pub use engine::divisor::DivisorGame;
pub use engine::pool::{PickGame, PickPosition};
pub use engine::search::Search;
pub use game::{Budget, Cancel, Error, ErrorKind, Game, Outcome, Progress, Result, Simd};
pub use insight::{
    Candidate, Counterexample, Coverage, Evidence, Explanation, Language, Pattern, Period,
    Periodicity, Report, SelfPlay, Standing, Strategy, Verdict,
};
#[cfg(feature = "plot")]
pub use insight::{Canvas, Picture};
pub use plan::{
    Engine, Entry, Inputs, Move, Part, Position, Question, Row, Rules, Solution, Solver, Summary,
    catalogue, parse_integer,
};
pub use rules::Value;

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
