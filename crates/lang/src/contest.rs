//! What a contest reads, what it wants printed, and how it keeps score.

use super::{Layout, Program};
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

impl Output {
    /// The error is the cause.
    pub fn of_words(words: &[impl AsRef<str>]) -> Result<Self, String> {
        let mut words = words.iter().map(|word| word.as_ref().trim().to_owned());
        let is_plain = |word: String| !word.is_empty() && !word.contains(char::is_control);
        if !words.clone().all(is_plain) {
            return Err("a word can't be empty, or span lines".into());
        }
        match (words.next(), words.next(), words.next(), words.next()) {
            (Some(win), Some(loss), draw, None) if win != loss => {
                Ok(Self::Words(Verdicts { win, loss, draw }))
            }
            _ => {
                Err("give different words for a win and a loss, and perhaps one for a draw".into())
            }
        }
    }

    /// Why these rules can't have it.
    pub fn objection(&self, program: &Program) -> Option<&'static str> {
        match self {
            Self::Total if !program.scores() => Some("only a scoring game has a total"),
            Self::Total | Self::Words(_) => None,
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

impl Program {
    /// Engines find the margin of the player to move. It is the score times this, and the reverse.
    pub fn score_sign(&self, turn: u8) -> i64 {
        let mover = 1 - 2 * i64::from(turn);
        match self.objective {
            None => 1,
            Some(Objective::Maximise) => mover,
            Some(Objective::Minimise) => -mover,
        }
    }
}
