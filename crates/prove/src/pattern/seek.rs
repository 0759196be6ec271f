//! Looks for a theorem that can answer for the positions of a game.

use std::sync::Arc;

use super::collections::expected;
use super::oracle::{ByFormula, Means, PROVED_FORMULA, Proved};
use crate::formula::{self, Formula, SampleLearner};
use crate::proof::{self, Prover, Solved, Statement, Theorem};
use caniwin_core::runtime::{Result, Work};
use caniwin_engines::oracle::Description;
use caniwin_ir::normal::NormalForm;
use caniwin_solve::cases::Asked;
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Part, Planner};

pub(super) enum Found {
    Formula { theorem: Box<Theorem>, formula: Formula },
    Automaton(Arc<Solved>),
}

/// Gives `search` at most `work`. Its faults don't count, as rules may fail where no play comes.
pub(super) fn within<T>(
    planner: &mut Planner,
    work: Work,
    search: impl FnOnce(&mut Planner) -> Result<Option<T>>,
) -> Result<Option<T>> {
    match planner.attempt(work, search) {
        Err(error) if error.is_interruption() => Err(error),
        other => Ok(other.ok().flatten().flatten()),
    }
}

/// Whether a prover can speak of the integers of `space`.
pub(super) fn is_in_reach(planner: &Planner, space: &Space, sample: &Part) -> bool {
    proof::is_expressible(space, &sample.instance, planner.budget())
        || proof::is_automatic(space, sample, planner.budget())
}

/// A formula says more than an automaton, so it comes first.
pub(super) fn on_integers(
    planner: &mut Planner,
    space: &Space,
    sample: &Part,
) -> Result<Option<Found>> {
    let mut prover = Prover::new(planner);
    if let Some(formula) = formula::guess(planner, space)?
        && let Ok(theorem) =
            prover.prove(planner, space, sample, Statement::Claim(&formula.claim))?.result
    {
        return Ok(Some(Found::Formula { theorem: Box::new(theorem), formula }));
    }
    Ok(prover.solve(planner, space, sample)?.map(Found::Automaton))
}

/// A formula for the wins that is proved for lists of every length.
pub(super) fn on_lists(planner: &mut Planner, space: &Space) -> Result<Option<Proved>> {
    if !proof::takes_lists(space, planner.budget()) || !Prover::new(planner).has_z3() {
        return Ok(None);
    }
    let mut learner = SampleLearner::new(planner, space, Asked::Outcome).hurried();
    learner.add_smallest()?;
    let Some(Formula { text, claim, .. }) =
        learner.learn(planner, Quantity::Wins, expected, None)?
    else {
        return Ok(None);
    };
    let theorem = proof::for_all_lengths(planner, space, &claim)?.result.ok();
    let description = Description::new(PROVED_FORMULA, Quantity::Wins.statement(&text));
    let formula = theorem.and_then(|theorem| theorem.lists().cloned());
    Ok(formula.map(|formula| Proved { description, means: Means::Lists(formula) }))
}

impl Found {
    /// `form` is that of the rules of `space`, unless they are as written.
    pub fn for_positions(
        self,
        planner: &Planner,
        space: &Space,
        form: Option<&NormalForm>,
    ) -> Proved {
        let (theorem, text) = match self {
            Self::Formula { theorem, formula } => (*theorem, formula.text),
            Self::Automaton(solved) => return Proved::by_automaton(solved),
        };
        let text = form.map_or(text.clone(), |form| form.in_written_terms(&text));
        let (space, host) = (space.clone(), planner.context.host.clone());
        Proved {
            description: Description::new(PROVED_FORMULA, space.quantity.statement(&text)),
            means: match theorem.automaton() {
                Some(solved) => Means::Automaton(solved.clone()),
                None => Means::Formula(Box::new(ByFormula { theorem, space, host })),
            },
        }
    }
}
