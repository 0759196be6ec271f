//! A proved formula as an engine. Its region is the domain of its theorem.

use std::sync::Arc;

use crate::proof::{self, PositionFormula, Theorem};
use caniwin_core::runtime::{Budget, Error, ErrorKind, Host, Result};
use caniwin_core::values::Measured;
use caniwin_engines::oracle::{Description, Goal, Oracle, Turn, Wanted};
use caniwin_engines::race::Step;
use caniwin_lang::{Expr, Instance, Machine, Narrowing, Op, State};
use caniwin_solve::space::Space;
use caniwin_solve::{Part, Planner};

pub const PROVED_FORMULA: &str = "proved formula";

/// The longest loops that are tried in full, for one winning move and for all of them.
const LONGEST_FOR_ONE: i64 = 1 << 12;
const LONGEST_FOR_ALL: i64 = 1 << 24;
/// Loops no longer than this are spelt out in queries, so a model has no value for them.
const ENDS: u64 = 32;

pub(super) struct Proved {
    theorem: Theorem,
    statement: String,
    space: Space,
    instance: Arc<Instance>,
    host: Host,
    budget: Budget,
}

impl Proved {
    /// `text` is the theorem's formula.
    pub fn new(
        theorem: Theorem,
        text: &str,
        space: &Space,
        instance: &Arc<Instance>,
        planner: &Planner,
    ) -> Self {
        Self {
            theorem,
            statement: space.quantity.statement(text),
            space: space.clone(),
            instance: instance.clone(),
            host: planner.context.host.clone(),
            budget: planner.budget().clone(),
        }
    }

    fn formula_at(&self, state: &State) -> &PositionFormula {
        self.theorem
            .formula_at(&self.instance, state)
            .expect("the planner keeps to what is covered")
    }

    /// Whether some move's loop may be too long to try in full.
    fn has_long_loop(&self, state: &State, wanted: Wanted) -> bool {
        let mut machine = Machine::new(&self.instance, &self.budget);
        let longest = match wanted {
            Wanted::One => LONGEST_FOR_ONE,
            Wanted::All => LONGEST_FOR_ALL,
        };
        let is_long = |range: &Expr| {
            if range.mentions(&|op| matches!(op, Op::Local(_))) {
                return wanted == Wanted::One;
            }
            match [0, 1].map(|end| machine.evaluate(state, &range.args[end])) {
                [Ok(low), Ok(high)] => high.int().saturating_sub(low.int()) > longest,
                _ => false,
            }
        };
        let loops = self.instance.program.moves.iter().flat_map(|rule| rule.loops());
        loops.map(|(_, source)| source).filter(|source| source.op == Op::Range).any(is_long)
    }
}

impl Oracle for Proved {
    fn description(&self) -> Description {
        Description::new(PROVED_FORMULA, &self.statement)
    }

    fn covers(&self, state: &State) -> bool {
        self.theorem.formula_at(&self.instance, state).is_some()
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let (formula, quantity) = (&self.formula_at(state).claim, self.space.quantity);
        proof::value_by_formula(formula, quantity, &self.instance, state, &self.budget)
            .map(Step::Done)
    }

    fn narrowing(
        &mut self,
        state: &State,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        // Witnesses and Z3's models are moves to a loss, which is all that one part alone needs.
        if !matches!(goal, Goal::AnyLoss | Goal::Grundy(0)) {
            return Ok(None);
        }
        let formula = self.formula_at(state);
        if let (Some(witnesses), Wanted::One) = (&formula.witnesses, wanted) {
            let values = witnesses.iter().filter_map(|witness| {
                witness.value.evaluator(&self.budget).value(&self.instance, state).ok()
            });
            return Ok(Some(Narrowing::keeping(ENDS, values.collect())));
        }
        if !self.has_long_loop(state, wanted) {
            return Ok(None);
        }
        let part = Part { instance: self.instance.clone(), state: state.clone() };
        let found = match wanted {
            Wanted::One => {
                proof::find_move(&self.space, &part, &formula.claim, &self.host, &self.budget)?
            }
            Wanted::All => None,
        };
        let cause = "the first player wins by a proved formula, but there are too many moves to try them all";
        let chosen = found.ok_or_else(|| Error::new(ErrorKind::Time, cause))?;
        Ok(Some(Narrowing::keeping(ENDS, chosen)))
    }
}
