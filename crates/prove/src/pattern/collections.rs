//! The search for a pattern where an input is a collection.

use super::draws::{DrawFormula, Draws};
use super::items::{self, ByItems};
use super::{NONE_FITS, Pattern};
use crate::formula::{Formula, SampleLearner};
use crate::proof::{self, Attempt, Refutation};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::Value;
use caniwin_solve::Planner;
use caniwin_solve::cases::{Asked, Known, Truth};
use caniwin_solve::space::{Quantity, Space};

/// How often a formula that a prover refutes is looked for again.
const ATTEMPTS: usize = 2;

pub(super) struct CollectionFinder<'a> {
    space: &'a Space,
    learner: SampleLearner<'a>,
}

pub(super) fn expected(truth: &Truth) -> i64 {
    truth.number.unwrap_or((truth.outcome == Outcome::Win).into())
}

impl<'a> CollectionFinder<'a> {
    pub fn new(planner: &Planner, space: &'a Space) -> Self {
        let asked = if space.quantity == Quantity::Score {
            Asked::Score
        } else {
            Asked::of(space.quantity)
        };
        Self { space, learner: SampleLearner::new(planner, space, asked) }
    }

    pub fn run(&mut self, planner: &mut Planner) -> Result<Pattern> {
        let (space, quantity) = (self.space, self.space.quantity);
        self.learner.add_smallest()?;
        let by_items = match space.start_of(&self.learner.known[0].case, planner.budget())? {
            Some(sample) => items::formula(planner, space, &sample)?,
            None => None,
        };
        let (hint, obstacle) = match by_items {
            Some(ByItems { formula, attempt, .. }) if attempt.is_proof() => {
                return Ok(self.with_formula(formula, attempt));
            }
            Some(ByItems { term, attempt, .. }) => (Some(term), Some(attempt)),
            None => (None, None),
        };
        for _ in 0..ATTEMPTS {
            let Some(formula) = self.learner.learn(planner, quantity, expected, hint.as_ref())?
            else {
                break;
            };
            let attempt = proof::for_all_lengths(planner, space, &formula.claim)?;
            if attempt.is_proof() {
                return Ok(self.with_formula(formula, attempt));
            }
            let lengths = proof::by_lengths(planner, space, &formula.claim)?;
            if let Some(Refutation { start, truth: value }) = lengths.refutation {
                let number = (quantity != Quantity::Wins).then(|| space.expected(value));
                let truth = Truth { value, outcome: space.measure().outcome(value), number };
                self.learner
                    .add(Known { case: self.space.join(&start.filling, &start.point), truth })?;
                continue;
            }
            let mut pattern = self.with_formula(formula, obstacle.unwrap_or(attempt));
            pattern.evidence.proved_lengths = lengths.proved;
            let drawn = self.learner.all().find(|known| known.truth.outcome == Outcome::Draw);
            if let Some(first) = drawn.map(|known| self.free_inputs(known)) {
                let formula = match quantity {
                    Quantity::Score => None,
                    Quantity::Wins | Quantity::Grundy => {
                        DrawFormula::learn(&mut self.learner, planner)?
                    }
                };
                pattern.note_draws(Some(Draws { first, formula }));
            }
            return Ok(pattern);
        }
        Ok(self.without_formula(NONE_FITS))
    }

    fn with_formula(&self, formula: Formula, attempt: Attempt) -> Pattern {
        Pattern::of_formula(formula, attempt, self.learner.coverage(), self.space)
    }

    fn free_inputs(&self, known: &Known) -> Vec<(String, Value)> {
        let is_free = |name: &str| {
            self.space.free.iter().any(|free| *self.space.declaration(free).name == *name)
        };
        self.space.bindings(&known.case).into_iter().filter(|(name, _)| is_free(name)).collect()
    }

    pub fn without_formula(&self, reason: &str) -> Pattern {
        let cases = self.learner.known.iter().map(|known| (known, expected(&known.truth)));
        let inputs = |known| self.free_inputs(known);
        Pattern::of_nothing(reason, self.learner.coverage(), self.space, cases, inputs)
    }
}
