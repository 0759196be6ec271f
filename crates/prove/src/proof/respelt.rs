//! A statement about written rules, as the same statement about their normal form.

use std::sync::Arc;

use super::by_automata::Automata;
use super::transcript::Transcript;
use super::{Goal, Halt, Proving, Statement, Theorem};
use caniwin_core::runtime::Result;
use caniwin_ir::normal::{NormalForm, Reach};
use caniwin_lang::Claim;
use caniwin_solve::space::Space;
use caniwin_solve::{NormalSpace, Part, Planner};

/// The same starts under normal rules, and what automata have made of those.
pub(super) struct Respelt {
    space: Space,
    form: Arc<NormalForm>,
    sample: Part,
    automata: Automata,
}

impl Respelt {
    /// `None` where the normal form differs only in ways that no prover notices.
    pub fn of(planner: &mut Planner, goal: Goal) -> Result<Option<Self>> {
        let Goal { space: written, sample, .. } = goal;
        let normal =
            (!written.has_collections()).then(|| planner.normal_space(written, Reach::Proof));
        let Some(NormalSpace { space, form }) =
            normal.flatten().filter(|it| !it.form.findings.is_empty())
        else {
            return Ok(None);
        };
        let filling: Vec<_> =
            written.unfilled_slots().map(|slot| sample.declared(slot).clone()).collect();
        let point: Vec<_> =
            written.variables().iter().map(|free| sample.declared(free.slot).int()).collect();
        let sample = space.filled(&filling).start(&point, planner.budget())?;
        Ok(sample.map(|sample| Self { space, form, sample, automata: Automata::default() }))
    }

    /// Whether a proof here speaks of the written loop variables, and so loses nothing.
    pub fn goes_first(&self) -> bool {
        self.form.keeps_variables()
    }

    pub fn prove(
        &mut self,
        planner: &mut Planner,
        transcript: &mut Transcript,
        written: Goal,
    ) -> Proving<Theorem> {
        let claim;
        let statement = match written.statement {
            Statement::Claim(own) if self.form.keeps_state || is_of_inputs(own, written.space) => {
                claim = own.read_again(&self.space.program)?;
                Statement::Claim(&claim)
            }
            Statement::Automaton => Statement::Automaton,
            _ => return Err(Halt::because("it is about the rules as they are written")),
        };
        let goal = Goal { space: &self.space, sample: &self.sample, statement };
        let theorem = super::prove(planner, transcript, &mut self.automata, goal)?;
        theorem.for_written_rules(&self.form, planner, written.space, written.statement)
    }
}

/// A name that is no input may mean something else in a normal form.
fn is_of_inputs(claim: &Claim, space: &Space) -> bool {
    let mut declarations = space.program.declarations.iter();
    !declarations.any(|declared| !declared.is_input() && claim.content.uses(&declared.op()))
}
