//! The formula of a list that is the sum of its items, from the formula of one item.

use std::sync::Arc;

use super::finder::Finder;
use crate::formula::{FeatureTerm, Formula};
use crate::proof::{self, Attempt, OneItem};
use caniwin_core::runtime::{ErrorKind, Result};
use caniwin_engines::list::HeapGame;
use caniwin_lang::{Program, Structure};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Inputs, Part, Planner};

pub(crate) struct ByItems {
    pub formula: Formula,
    /// The same, for a learner to try if there is no proof.
    pub term: FeatureTerm,
    pub attempt: Attempt,
}

/// `None` unless the only free collection is the list that the game is played on, and its items have a formula.
pub fn formula(planner: &mut Planner, space: &Space, sample: &Part) -> Result<Option<ByItems>> {
    let program = &space.program;
    let [list] = space.unfilled().collect::<Vec<_>>()[..] else { return Ok(None) };
    if list.is_param
        || Structure::of(list) != Structure::List
        || program.misere
        || space.quantity == Quantity::Score
    {
        return Ok(None);
    }
    let game = match space.variables().is_empty() {
        true => HeapGame::of(&sample.instance, planner.budget()),
        false => HeapGame::for_any_parameters(&sample.instance, planner.budget()),
    };
    let Some(game) = game.filter(|_| caniwin_ir::is_modest(program)) else { return Ok(None) };
    let mut of_one = Program { is_of_one_item: true, ..Program::clone(&game.instance.program) };
    of_one.requirements = program
        .requirements
        .iter()
        .filter(|(_, condition)| !condition.depends_on_state())
        .cloned()
        .collect();
    let mut of_one =
        Space::new(&Inputs::of(Arc::new(of_one), space.given().to_vec()), Quantity::Grundy)?;
    if of_one.variables().len() > crate::formula::MOST_VARIABLES {
        return Ok(None);
    }
    of_one.avoid_failing_zero(planner);
    let found = Finder::new(planner, &of_one)
        .and_then(|mut finder| Ok((finder.run(planner)?, finder.into_term())));
    let (pattern, term) = match found {
        // The cases of the list will say what is wrong with the rules.
        Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => {
            return Ok(None);
        }
        found => found?,
    };
    let (Some(term), Some(text)) = (&term, &pattern.formula) else { return Ok(None) };
    let Some(mut term) = FeatureTerm::xor_of_items(space, term) else { return Ok(None) };
    if space.quantity == Quantity::Wins {
        term = term.not_zero();
    }
    // The rules may have taken the name of a function that it needs.
    let is_hidden =
        ["xor", "sum"].iter().any(|function| program.names.iter().any(|name| name == function));
    let (false, Ok(formula)) = (is_hidden, term.read(space, space.quantity)) else {
        return Ok(None);
    };
    let item = OneItem { game: &game, formula: text, evidence: &pattern.evidence };
    let attempt = proof::by_items(planner, space, sample, item, &formula.claim)?;
    Ok(Some(ByItems { formula, term, attempt }))
}
