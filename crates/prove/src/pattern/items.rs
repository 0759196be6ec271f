//! The formula of a list that is the sum of its items, from the formula of one item.

use std::sync::Arc;

use super::finder::Finder;
use crate::formula::{FeatureTerm, Formula};
use crate::proof::{self, Attempt, OneItem};
use caniwin_core::runtime::{Error, ErrorKind, Result};
use caniwin_core::values::Measure;
use caniwin_engines::list::HeapGame;
use caniwin_lang::{Claim, Interval, Program, State, Structure, Type};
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
    if list.is_param || Structure::of(list) != Structure::List || space.quantity == Quantity::Score
    {
        return Ok(None);
    }
    let game = match space.variables().is_empty() {
        true => HeapGame::of(&sample.instance, planner.budget()),
        false => HeapGame::for_any_parameters(&sample.instance, planner.budget()),
    };
    let Some(game) = game.filter(|_| caniwin_ir::is_modest(program)) else { return Ok(None) };
    if program.misere {
        return misere_nim(planner, space, sample, &game);
    }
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
    let Some(formula) = read(&term, space) else { return Ok(None) };
    let item = OneItem { game: &game, formula: text, evidence: &pattern.evidence };
    let attempt = proof::by_items(planner, space, sample, item, &formula.claim)?;
    Ok(Some(ByItems { formula, term, attempt }))
}

/// `None` if the rules have taken the name of a function that it may need.
fn read(term: &FeatureTerm, space: &Space) -> Option<Formula> {
    let is_hidden = space.program.names.iter().any(|name| ["xor", "sum", "any"].contains(&&**name));
    term.read(space, space.quantity).ok().filter(|_| !is_hidden)
}

/// Only Nim has a formula for misère sums.
fn misere_nim(
    planner: &mut Planner,
    space: &Space,
    sample: &Part,
    game: &HeapGame,
) -> Result<Option<ByItems>> {
    if space.free.len() > 1 {
        return Ok(None);
    }
    let Interval { low, high } = sample.instance.ranges[0];
    let heaps = planner.portfolio(&game.instance, Measure::Grundy);
    let mut empty_for = |item: i64| {
        Ok::<_, Error>(heaps.nim_heap(&State::heap(item))?.and_then(|size| item.checked_sub(size)))
    };
    let (Some(empty), Some(by_highest)) = (empty_for(low)?, empty_for(high)?) else {
        return Ok(None);
    };
    let term = FeatureTerm::misere_nim(space, empty);
    let is_for_wins = empty == by_highest && space.quantity == Quantity::Wins;
    let Some(formula) = is_for_wins.then(|| read(&term, space)).flatten() else { return Ok(None) };
    let attempt = proof::by_misere_nim(planner, space, sample, game, &formula.claim)?;
    Ok(Some(ByItems { formula, term, attempt }))
}

/// A proof of `claim` for lists of every length, from the formula of their items or by induction.
/// `None` if there is none, and another prover may do better.
pub fn prove(
    planner: &mut Planner,
    space: &Space,
    sample: &Part,
    claim: &Claim,
) -> Result<Option<Attempt>> {
    if let Some(ByItems { formula, attempt, .. }) = formula(planner, space, sample)? {
        let own = match formula.claim.content == claim.content {
            true => attempt,
            false => proof::by_equivalence(planner, space, &attempt, &formula.claim, claim)?,
        };
        if own.is_proof() {
            return Ok(Some(own));
        }
    }
    let is_of_lists = space.program.fields().any(|field| field.ty == Type::ints())
        && proof::takes_lists(space, planner.budget());
    let attempt = proof::for_all_lengths(planner, space, claim)?;
    Ok((attempt.is_proof() || is_of_lists).then_some(attempt))
}
