//! A value that carries its measure.

use super::{Code, Measure, Outcome};

/// What an engine or a theorem says of one position. To know who wins is not to know the Grundy
/// value, so the two are never one bare number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measured {
    Outcome(Outcome),
    Grundy(Code),
    Score(Code),
    Remoteness(Code),
}

impl Measured {
    #[inline]
    pub fn new(measure: Measure, code: Code) -> Self {
        match measure {
            Measure::Outcome => Self::Outcome(Outcome::from_sign(code)),
            Measure::Grundy => Self::Grundy(code),
            Measure::Score => Self::Score(code),
            Measure::Remoteness => Self::Remoteness(code),
        }
    }

    #[inline]
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Outcome(outcome) => outcome,
            Self::Grundy(code) => Measure::Grundy.outcome(code),
            Self::Score(code) => Measure::Score.outcome(code),
            Self::Remoteness(code) => Measure::Remoteness.outcome(code),
        }
    }

    /// As engines store a value in `measure`, if that follows from this one.
    #[inline]
    pub fn code_in(self, measure: Measure) -> Option<Code> {
        match (self, measure) {
            (_, Measure::Outcome) => Some(self.outcome() as Code),
            (Self::Grundy(code), Measure::Grundy)
            | (Self::Score(code), Measure::Score)
            | (Self::Remoteness(code), Measure::Remoteness) => Some(code),
            _ => None,
        }
    }
}
