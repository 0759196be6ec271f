//! What a pattern says of the draws. With no word of them, all but the wins would read as losses.

use crate::formula::{Expression, SampleLearner};
use crate::language::Value;
use crate::runtime::Result;
use crate::solve::cases::Truth;
use crate::solve::domain::Quantity;
use crate::solve::{Coverage, Planner};
use crate::values::Outcome;

/// Of a game in which a draw was met.
#[derive(Clone, Debug)]
pub(crate) struct Draws {
    /// The smallest inputs that are drawn.
    pub first: Vec<(String, Value)>,
    pub formula: Option<DrawFormula>,
}

/// It is only ever checked.
#[derive(Clone, Debug)]
pub(crate) struct DrawFormula {
    pub expression: Expression,
    pub checked: Coverage,
}

impl DrawFormula {
    pub(super) fn learn(
        learner: &mut SampleLearner,
        planner: &mut Planner,
    ) -> Result<Option<Self>> {
        let is_draw = |truth: &Truth| (truth.outcome == Outcome::Draw).into();
        let expression = learner.learn(planner, Quantity::Wins, is_draw, None)?;
        Ok(expression.map(|expression| Self { expression, checked: learner.coverage() }))
    }
}
