//! Which values answer a question about some parts, and whether the rules have them.

use crate::language::Program;
use crate::runtime::{Error, Result};
use crate::values::Measure;

/// How a position's value is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Method {
    /// One game that never splits, by one engine.
    Whole(Measure),
    /// Each part by its engine, in a measure whose values add.
    ByParts(Measure),
    /// All the parts together, by search.
    Jointly { measure: Measure, misere: bool },
}

impl Method {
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
        let alone = programs.clone().next().filter(|only| programs.len() == 1 && !only.splits());
        if let Some(program) = alone.filter(|_| !grundy) {
            return Ok(Self::Whole(if program.scores() {
                Measure::Score
            } else {
                Measure::Outcome
            }));
        }
        for program in programs {
            let (name, wanted) = (&program.name, if grundy { "Grundy values" } else { "sums" });
            if let Some(obstacle) = program.obstacle_to_sums() {
                return Err(Error::input(format!(
                    "{wanted} need rules with no ending, `turn` or scoring, but {name} has {obstacle}"
                )));
            } else if program.misere != misere {
                let cause = format!("a sum can't mix misère and normal play, and {name} is normal");
                return Err(Error::input(cause));
            }
        }
        match (misere, grundy) {
            (true, true) => Err(Error::input("Grundy values need normal play, not misère")),
            (true, false) => Ok(Self::Jointly { measure: Measure::Outcome, misere }),
            (false, _) => Ok(Self::ByParts(Measure::Grundy)),
        }
    }

    /// The way to the remoteness of positions whose outcome is found by this method.
    pub fn for_remoteness(self) -> Result<Self> {
        let measure = Measure::Remoteness;
        Ok(match self {
            Self::Whole(Measure::Score) => {
                return Err(Error::input(
                    "remoteness needs a game that is played for a win, but this one is played for a score",
                ));
            }
            Self::Whole(_) => Self::Whole(measure),
            Self::ByParts(_) => Self::Jointly { measure, misere: false },
            Self::Jointly { misere, .. } => Self::Jointly { measure, misere },
        })
    }
}
