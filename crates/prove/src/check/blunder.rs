//! Where a candidate goes wrong.

use super::Counterexample;
use caniwin_solve::cases::Known;
use caniwin_solve::space::Space;
use caniwin_solve::{Move, Position};

/// What a candidate did.
#[derive(Default)]
pub(super) struct Blunder {
    pub problem: String,
    /// These two are for a strategy.
    pub line: Vec<(Move, Position)>,
    pub winning_move: Option<Move>,
    /// Among the cases of one run of a program, that of the first wrong answer.
    pub place: Option<usize>,
    pub is_too_slow: bool,
}

impl Blunder {
    pub fn plain(problem: String) -> Self {
        Self { problem, ..Self::default() }
    }
}

/// A case on which a candidate fails, or cases on which a program fails only together.
pub(super) struct Failure {
    pub cases: Vec<Known>,
    pub blunder: Blunder,
}

impl Failure {
    pub fn culprit(&self) -> &Known {
        &self.cases[self.blunder.place.unwrap_or(self.cases.len() - 1)]
    }

    pub fn into_counterexample(self, space: &Space) -> Counterexample {
        let Known { case, truth } = self.culprit();
        let cases = self.cases.iter().map(|known| &known.case);
        Counterexample {
            inputs: space.bindings(case),
            outcome: truth.outcome,
            input: space.format.is_given().then(|| space.write(cases)),
            problem: self.blunder.problem,
            line: self.blunder.line,
            winning_move: self.blunder.winning_move,
        }
    }
}
