//! Free lists and sets that nothing mentions. One value of such a parameter stands for all, so it
//! need not keep the prover from a game of integers.

use super::derivation::{Admitted, Derivation};
use super::{Goal, Suspect};
use caniwin_lang::{Op, Type};
use caniwin_solve::space::Space;

pub(super) struct Idle {
    slots: Vec<usize>,
    /// The domain with each of them fixed.
    pub narrowed: Space,
}

impl Idle {
    pub fn of(goal: Goal) -> Self {
        let program = &goal.space.program;
        let stated = goal.statement.text().map(|(_, exprs)| exprs).unwrap_or_default();
        let mut idle = Self { slots: Vec::new(), narrowed: goal.space.clone() };
        for slot in goal.space.unfilled_slots() {
            let input = &program.declarations[slot];
            let mut exprs = program.exprs().chain(stated.iter().copied());
            let is_collection = input.is_param && input.ty != Type::Bool;
            if is_collection && !exprs.any(|expr| expr.uses(&Op::Param(input.index))) {
                let value = goal.sample.instance.params[input.index].clone();
                idle.narrowed.fix(slot, value);
                idle.slots.push(slot);
            }
        }
        idle
    }

    /// Extends what was shown of the narrowed domain to all their values.
    pub fn free(&self, derivation: &mut Derivation) {
        self.slots.iter().for_each(|&slot| derivation.scope.widen(slot, Admitted::Any));
    }

    /// Makes a suspect of the narrowed domain one of `whole`.
    pub fn restore(&self, suspect: &mut Suspect, whole: &Space) {
        let filled = self.narrowed.filled(&suspect.filling);
        let value = |slot: usize| filled.given()[slot].value().cloned();
        suspect.filling = whole.unfilled_slots().filter_map(value).collect();
    }
}
