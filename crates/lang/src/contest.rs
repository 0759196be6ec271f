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

/// What is printed for each outcome, as it is written, with any `{NAME}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdicts {
    pub win: String,
    pub loss: String,
    pub draw: Option<String>,
}

/// Of a word.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Score,
    /// A loop variable of the winning move.
    Variable(String),
}

/// A doubled brace stands for one, and so does a single one that encloses no name.
pub(crate) fn pieces(word: &str) -> Vec<Piece> {
    let is_name = |name: &str| {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        name.chars().all(is_in_name) && name.starts_with(|first: char| !first.is_numeric())
    };
    let (mut pieces, mut rest) = (Vec::new(), word);
    while let Some(first) = rest.chars().next() {
        let enclosed = rest.strip_prefix('{').and_then(|it| it.split_once('}'));
        if let Some((name, after)) = enclosed.filter(|(name, _)| is_name(name)) {
            pieces.push(if name == "score" { Piece::Score } else { Piece::Variable(name.into()) });
            rest = after;
            continue;
        }
        match pieces.last_mut() {
            Some(Piece::Text(text)) => text.push(first),
            _ => pieces.push(Piece::Text(first.into())),
        }
        let is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
        rest = &rest[first.len_utf8() + usize::from(is_doubled)..];
    }
    pieces
}

/// What the first player does with a total that both players add to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    Maximise,
    Minimise,
}

impl Verdicts {
    /// A draw with no word of its own is called so, though no answer may print that.
    pub fn pieces(&self, outcome: Outcome) -> Vec<Piece> {
        pieces(match outcome {
            Outcome::Win => &self.win,
            Outcome::Loss => &self.loss,
            Outcome::Draw => self.draw.as_deref().unwrap_or(outcome.as_str()),
        })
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
