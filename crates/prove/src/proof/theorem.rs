//! A statement that is proved, with the inputs that it covers and what it assumes.

use std::sync::Arc;

use super::derivation::{Derivation, PositionFormula, ProofMethod, sentence};
use super::starts::StartsDefined;
use super::{Proving, Solved, Statement, spot};
use caniwin_engines::oracle::ProvedPeriod;
use caniwin_ir::normal::NormalForm;
use caniwin_lang::{Instance, State};
use caniwin_solve::space::Space;
use caniwin_solve::{Part, Planner};

/// A derivation that covers its question, and that the interpreter has agreed with. It is the
/// only way to the standing `proved`.
#[derive(Clone)]
pub struct Theorem(Derivation);

impl Theorem {
    pub(super) fn new(
        derivation: Derivation,
        _: StartsDefined,
        planner: &mut Planner,
        question: &Space,
        statement: Statement,
    ) -> Proving<Self> {
        derivation.require_all_of(question)?;
        spot::check(planner, question, statement, &derivation)?;
        Ok(Self(derivation))
    }

    /// A period speaks of the positions in the game of `sample`, so it needs nothing of the starts.
    pub(super) fn of_period(
        derivation: Derivation,
        planner: &mut Planner,
        question: &Space,
        sample: &Part,
    ) -> Proving<Self> {
        derivation.require_all_of(question)?;
        let period = derivation.period.expect("that is what was derived");
        spot::check_period(planner, question, sample, period)?;
        Ok(Self(derivation))
    }

    /// A theorem on a normal `form`, as one on the written rules of `question`.
    pub(super) fn for_written_rules(
        self,
        form: &NormalForm,
        planner: &mut Planner,
        question: &Space,
        statement: Statement,
    ) -> Proving<Self> {
        let mut derivation = self.0;
        if !form.keeps_state {
            derivation.positions = None;
        }
        let automaton = derivation.automaton.clone().filter(|_| form.keeps_state);
        spot::check(planner, question, statement, &Derivation { automaton, ..derivation.clone() })?;
        let findings = form.findings.join("; ");
        derivation
            .argument
            .insert(0, sentence(&format!("the rules are taken in normal form: {findings}")));
        Ok(Self(derivation))
    }

    pub(super) fn method(&self) -> ProofMethod {
        self.0.method
    }

    pub(super) fn argument(&self) -> &[String] {
        &self.0.argument
    }

    /// The values of all positions, where automata have proved them.
    pub fn automaton(&self) -> Option<&Arc<Solved>> {
        self.0.automaton.as_ref()
    }

    /// For all positions, where lists of every length have been proved by induction.
    pub(crate) fn lists(&self) -> Option<&Arc<super::ListFormula>> {
        self.0.lists.as_ref()
    }

    pub fn period(&self) -> Option<ProvedPeriod> {
        self.0.period
    }

    /// The formula for a position, unless that is outside what was proved.
    pub fn formula_at(&self, instance: &Instance, state: &State) -> Option<&PositionFormula> {
        let formula = self.0.positions.as_ref()?;
        let mut fields = state.fields.iter().zip(&instance.ranges);
        let is_inside = self.0.scope.admits_params(instance)
            && fields.all(|(value, range)| value.find_outside(*range).is_none())
            && formula.never_negative.iter().all(|&field| state.fields[field].int() >= 0);
        is_inside.then_some(formula)
    }
}
