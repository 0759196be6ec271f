//! What a theorem says of one position.

use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::{Code, Measure, Outcome};
use caniwin_lang::{Claim, Instance, State};
use caniwin_solve::space::Quantity;

/// A theorem about wins says nothing of Grundy values, so the two are never one bare number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proven {
    Outcome(Outcome),
    Grundy(Code),
}

impl Proven {
    /// From a proved formula for `quantity`, in a game with no draws.
    pub fn by_formula(
        formula: &Claim,
        quantity: Quantity,
        instance: &Instance,
        state: &State,
        budget: &Budget,
    ) -> Result<Self> {
        let value = formula.evaluator(budget).value(instance, state)?;
        Ok(match quantity {
            Quantity::Wins => Self::Outcome(Outcome::win_if(value == 1)),
            Quantity::Grundy => Self::Grundy(value),
            Quantity::Score => unreachable!("no theorem is about scores"),
        })
    }

    pub fn outcome(self) -> Outcome {
        match self {
            Self::Outcome(outcome) => outcome,
            Self::Grundy(value) => Measure::Grundy.outcome(value),
        }
    }

    /// As engines store a value in `measure`, if that follows from it.
    pub fn code_in(self, measure: Measure) -> Option<Code> {
        match (self, measure) {
            (_, Measure::Outcome) => Some(self.outcome() as Code),
            (Self::Grundy(value), Measure::Grundy) => Some(value),
            (Self::Outcome(_), Measure::Grundy) | (_, Measure::Score | Measure::Remoteness) => None,
        }
    }
}
