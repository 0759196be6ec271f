//! The formula of a list that is the sum of its items, from the formula of one item.

use std::sync::Arc;

use super::finder::Finder;
use crate::formula::Expression;
use crate::proof::{self, Attempt, OneItem};
use caniwin_core::runtime::{ErrorKind, Result};
use caniwin_engines::list::HeapGame;
use caniwin_lang::{Claim, Program, Structure};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Inputs, Part, Planner};

pub(crate) struct ByItems {
    pub expression: Expression,
    pub claim: Claim,
    pub attempt: Attempt,
}

/// `None` unless the only free collection is the list that the game is played on, and its items have a formula.
pub fn formula(planner: &mut Planner, domain: &Space, sample: &Part) -> Result<Option<ByItems>> {
    let program = &domain.program;
    let [list] = domain.unfilled().collect::<Vec<_>>()[..] else { return Ok(None) };
    if list.is_param
        || Structure::of(list) != Structure::List
        || program.misere
        || domain.quantity == Quantity::Score
    {
        return Ok(None);
    }
    let game = match domain.variables().is_empty() {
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
        Space::new(&Inputs::of(Arc::new(of_one), domain.given().to_vec()), Quantity::Grundy)?;
    if of_one.variables().len() > crate::formula::MOST_VARIABLES {
        return Ok(None);
    }
    of_one.avoid_failing_zero(planner);
    let pattern = match Finder::new(planner, &of_one).and_then(|mut finder| finder.run(planner)) {
        // The cases of the list will say what is wrong with the rules.
        Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => {
            return Ok(None);
        }
        pattern => pattern?,
    };
    let (Some(term), Some(text)) = (&pattern.term, &pattern.formula) else { return Ok(None) };
    let Some(mut expression) = Expression::xor_of_items(domain, term) else { return Ok(None) };
    if domain.quantity == Quantity::Wins {
        expression = expression.not_zero();
    }
    // The rules may have taken the name of a function that it needs.
    let is_hidden =
        ["xor", "sum"].iter().any(|function| program.names.iter().any(|name| name == function));
    let claim = Claim::read(program, "the formula", &expression.show(), &domain.quantity.ty());
    let (false, Ok(claim)) = (is_hidden, claim) else { return Ok(None) };
    let item = OneItem { game: &game, formula: text, evidence: &pattern.evidence };
    let attempt = proof::by_items(planner, domain, sample, item, &claim)?;
    Ok(Some(ByItems { expression, claim, attempt }))
}
