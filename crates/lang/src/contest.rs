//! What a contest reads, what it wants printed, and how it keeps score.

use super::Layout;
use caniwin_core::values::Outcome;

/// The rules' `input` and `output`.
#[derive(Clone, Debug, Default)]
pub struct ContestFormat {
    pub input: Option<Layout>,
    pub output: Option<Output>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Words(Verdicts),
    /// The first player's own total.
    Total,
}

/// What is printed for each outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdicts {
    pub win: String,
    pub loss: String,
    pub draw: Option<String>,
}

/// What the first player does with a total that both players add to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    Maximise,
    Minimise,
}

impl Verdicts {
    /// A draw with no word of its own is called so, though no answer may print that.
    pub fn word(&self, outcome: Outcome) -> &str {
        match outcome {
            Outcome::Win => &self.win,
            Outcome::Loss => &self.loss,
            Outcome::Draw => self.draw.as_deref().unwrap_or(outcome.as_str()),
        }
    }
}

impl ContestFormat {
    pub fn is_given(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    pub fn verdicts(&self) -> Option<&Verdicts> {
        match &self.output {
            Some(Output::Words(verdicts)) => Some(verdicts),
            Some(Output::Total) | None => None,
        }
    }
}
