//! Is a user's formula, strategy or program right?

mod blunder;
mod cases;
mod examiner;
mod function;
mod generate;
mod judge;
mod near_misses;
mod outliers;
mod program;
mod rounds;
mod strategy;
mod trial;

use std::time::Duration;

pub use function::Function;
pub use generate::generate;
use judge::Judge;
pub use strategy::{SelfPlay, Strategy};
use trial::Trial;

use crate::proof::Evidence;
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::{ContestFormat, Value};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Inputs, Move, Planner, Position};

/// An answer to be checked.
#[derive(Clone, Copy, Debug)]
pub enum Candidate<'a> {
    /// An expression that should give this quantity.
    Claim(&'a str, Quantity),
    /// A [`Strategy`] that should win every winning start against every defence.
    Strategy(&'a str),
    /// A shell command that reads the inputs and prints who wins, and its time limit for each input.
    Program(&'a str, Duration),
    /// A function that should give this quantity.
    Function(&'a Function, Quantity),
}

impl Candidate<'_> {
    /// What messages call it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Claim(..) => "claim",
            Self::Strategy(_) => "strategy",
            Self::Program(..) => "program",
            Self::Function(..) => "function",
        }
    }

    fn quantity(self) -> Quantity {
        match self {
            Self::Claim(_, quantity) | Self::Function(_, quantity) => quantity,
            Self::Strategy(_) | Self::Program(..) => Quantity::Wins,
        }
    }
}

/// Inputs at which a candidate is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// Every input, by name.
    pub inputs: Vec<(String, Value)>,
    /// The true result there, for the first player.
    pub outcome: Outcome,
    /// What the candidate did, for people.
    pub problem: String,
    /// For a strategy, the moves that lead to its mistake, each with the position it leaves.
    pub line: Vec<(Move, Position)>,
    /// For a strategy, the move that would have won instead.
    pub winning_move: Option<Move>,
    /// For a program in a contest's format, all that it was given.
    pub input: Option<String>,
}

/// The random inputs that follow the small ones.
#[derive(Clone, Copy, Default)]
pub struct Randomness {
    /// `None` leaves it to the check.
    pub count: Option<u64>,
    pub seed: u64,
}

/// The result of a check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How far the candidate is known to be right.
    pub evidence: Evidence,
    /// The smallest counterexample, if there is one.
    pub counterexample: Option<Counterexample>,
}

/// Compares a candidate with the truth, and tries to prove it right for every input.
///
/// An input that was left out is tried in growing boxes, and one with a range on that range.
/// It leaves in `established` what it knew when it was cut short.
pub fn run_check(
    planner: &mut Planner,
    inputs: &Inputs,
    candidate: Candidate,
    format: ContestFormat,
    randomness: Randomness,
    established: &mut Option<Report>,
) -> Result<Report> {
    let is_contest = matches!(candidate, Candidate::Program(..)) && format.is_given();
    let mut space = match is_contest {
        true => Space::of_contest(inputs, format)?,
        false => Space::new(inputs, candidate.quantity())?,
    };
    let judge = Judge::new(candidate, &space.program, planner)?;
    if !is_contest {
        space.require_sound_bounds()?;
        space.avoid_failing_zero(planner);
    }
    let mut trial = Trial::new(&space, judge);
    let in_setting = |mut report: Report| {
        report.evidence.setting = inputs.setting();
        report
    };
    match trial.run(planner, randomness).map(in_setting) {
        Err(error) if error.is_interruption() => {
            let Some(report) = trial.so_far() else { return Err(error) };
            let checked = &established.insert(in_setting(report)).evidence.checked;
            Err(error.with_note(format_args!("so far it holds on {checked}")))
        }
        result => result,
    }
}
