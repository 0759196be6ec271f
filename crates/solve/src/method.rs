//! Which values answer a question about some parts, and whether the rules have them.

use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::Measure;
use caniwin_lang::Program;

/// How a position's value is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// One game that never splits, by one engine.
    Whole(Measure),
    /// Each part by its engine, in a measure whose values add.
    ByParts(Measure),
    /// All the parts together: the sum is partisan, has a cycle or is in misère play, or its remoteness is asked.
    Jointly { measure: Measure, misere: bool },
}

impl Method {
    pub const NORMAL_SUM: Self = Self::Jointly { measure: Measure::Outcome, misere: false };
    pub const MISERE_SUM: Self = Self::Jointly { measure: Measure::Outcome, misere: true };

    pub fn measure(self) -> Measure {
        match self {
            Self::Whole(measure) | Self::ByParts(measure) | Self::Jointly { measure, .. } => {
                measure
            }
        }
    }

    /// The cheapest way to the outcome, or with `grundy` to the Grundy value.
    pub fn of<'a>(
        programs: impl ExactSizeIterator<Item = &'a Program> + Clone,
        misere: bool,
        grundy: bool,
    ) -> Result<Self> {
        let is_whole =
            |only: &&Program| programs.len() == 1 && !only.splits() && !only.spells_value;
        if let Some(program) = programs.clone().next().filter(is_whole).filter(|_| !grundy) {
            return Ok(Self::Whole(if program.scores() {
                Measure::Score
            } else {
                Measure::Outcome
            }));
        }
        for program in programs.clone() {
            let name = || program.name.to_string();
            match grundy {
                true => require_nimbers(program, "Grundy values")?,
                false => require_alternation(program, "sums")?,
            }
            if let Some(obstacle) = program.obstacle_to_sums() {
                return Err(Refusal::Obstacle("sums", name(), obstacle.to_string()).into());
            } else if program.misere != misere {
                return Err(Refusal::MixedPlay(name()).into());
            }
        }
        if misere && grundy {
            Err(Refusal::MisereGrundy.into())
        } else if misere || programs.clone().any(|program| program.uses_turn) {
            Ok(Self::Jointly { measure: Measure::Outcome, misere })
        } else {
            Ok(Self::ByParts(Measure::Grundy))
        }
    }

    /// The way to the remoteness of positions whose outcome is found by this method.
    pub fn for_remoteness(self) -> Result<Self> {
        let measure = Measure::Remoteness;
        Ok(match self {
            Self::Whole(Measure::Score) => {
                return Err(Refusal::RemotenessOfScore.into());
            }
            Self::Whole(_) => Self::Whole(measure),
            Self::ByParts(_) => Self::Jointly { measure, misere: false },
            Self::Jointly { misere, .. } => Self::Jointly { measure, misere },
        })
    }
}

/// `what` is in the plural.
pub(crate) fn require_alternation(program: &Program, what: &'static str) -> Result<()> {
    match program.moves_again() {
        true => Err(Refusal::MovesAgain(what, program.name.to_string()).into()),
        false => Ok(()),
    }
}

/// Fails unless the rules are impartial and can be added. `what` is in the plural.
pub fn require_nimbers(program: &Program, what: &'static str) -> Result<()> {
    require_alternation(program, what)?;
    let Some(obstacle) = program.obstacle_to_nimbers() else { return Ok(()) };
    let has_value = program.obstacle_to_sums().is_none() && !program.misere;
    let advice = if has_value { "; `value` gives its partisan value" } else { "" };
    Err(Refusal::NoNimbers(what, program.name.to_string(), obstacle.to_string(), advice).into())
}
