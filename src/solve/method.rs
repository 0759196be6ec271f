//! Which values answer a question about some parts, and whether the rules have them.

use crate::runtime::{Error, Result};
use crate::values::Measure;

/// How a position's value is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// One game, by one engine.
    Whole(Measure),
    /// The xor of the parts' Grundy values.
    Xor,
    MisereSum,
}

impl Method {
    pub fn measure(self) -> Measure {
        match self {
            Self::Whole(measure) => measure,
            Self::Xor => Measure::Grundy,
            Self::MisereSum => Measure::Outcome,
        }
    }

    pub fn of<'a>(
        programs: impl ExactSizeIterator<Item = &'a crate::language::Program> + Clone,
        misere: bool,
        grundy: bool,
    ) -> Result<Self> {
        let alone = programs.clone().next().filter(|it| programs.len() == 1 && !it.splits());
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
            (true, false) => Ok(Self::MisereSum),
            (false, _) => Ok(Self::Xor),
        }
    }
}
