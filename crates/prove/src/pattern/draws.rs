//! What a pattern says of the draws. With no word of them, all but the wins would read as losses.

use crate::formula::{Formula, SampleLearner};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::Value;
use caniwin_solve::cases::Truth;
use caniwin_solve::space::Quantity;
use caniwin_solve::{Coverage, Planner};

/// Of a game in which a draw was met.
#[derive(Clone, Debug)]
pub struct Draws {
    /// The smallest inputs that are drawn.
    pub first: Vec<(String, Value)>,
    pub formula: Option<DrawFormula>,
}

/// It is only ever checked.
#[derive(Clone, Debug)]
pub struct DrawFormula {
    pub formula: Formula,
    pub checked: Coverage,
}

impl DrawFormula {
    pub(super) fn learn(
        learner: &mut SampleLearner,
        planner: &mut Planner,
    ) -> Result<Option<Self>> {
        let is_draw = |truth: &Truth| (truth.outcome == Outcome::Draw).into();
        let formula = learner.learn(planner, Quantity::Wins, is_draw, None)?;
        Ok(formula.map(|formula| Self { formula, checked: learner.coverage() }))
    }
}
