//! What is printed for a case, where that may name the winning move.

use super::beyond_tables;
use crate::refusal::Refusal;
use caniwin_core::runtime::{Error, Result};
use caniwin_solve::Planner;
use caniwin_solve::cases::Truth;
use caniwin_solve::space::{Case, Space};

/// What an accepted solution prints. Of several winning moves it names the first in written order.
pub fn answer(planner: &mut Planner, space: &Space, case: &Case, truth: Truth) -> Result<String> {
    space.require_word(case, truth)?;
    find_answer(planner, space, case, truth, |_| true)?.ok_or_else(|| Refusal::NoMoveMade.into())
}

/// The first right answer that is `wanted`.
pub(crate) fn find_answer(
    planner: &mut Planner,
    space: &Space,
    case: &Case,
    truth: Truth,
    wanted: impl Fn(&str) -> bool,
) -> Result<Option<String>> {
    if !space.shows_move(truth) {
        return Ok(Some(space.answer(truth, None)).filter(|answer| wanted(answer)));
    }
    let position = space.position(case, planner.budget())?.map_err(Error::input)?;
    let choice = beyond_tables(planner, &position, false, |planner| {
        let valued = planner.evaluate(&position, false)?;
        planner.first_best(&valued, |choice| wanted(&space.answer(truth, Some(choice))))
    })?;
    Ok(choice.map(|choice| space.answer(truth, Some(&choice))))
}
