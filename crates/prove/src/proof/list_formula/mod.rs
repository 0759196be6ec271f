//! A formula on lists of every length, with its winning moves.

mod recipes;

use std::sync::Arc;

pub(super) use recipes::{Recipe, room};

use caniwin_core::runtime::{Budget, ErrorKind, Result};
use caniwin_ir::spell::{add, int, len, typed};
use caniwin_lang::{Claim, Expr, Instance, Machine, Origin, Program, State, Type};

/// A condition for the wins among all positions that meet some conditions.
pub struct ListFormula {
    pub(super) claim: Claim,
    with_spare_local: Arc<Program>,
    /// The requirements that every move keeps.
    pub(super) invariants: Vec<Expr>,
    /// One of them wins in each win.
    pub(super) recipes: Vec<Recipe>,
    /// Of all the lists in the position.
    pub(super) length: Expr,
}

impl ListFormula {
    pub(super) fn new(claim: &Claim) -> Self {
        let program = &claim.program;
        let with_spare_local =
            Arc::new(Program { locals: program.locals + 1, ..Program::clone(program) });
        let lists = program.fields().filter(|field| field.ty == Type::ints());
        let length =
            lists.fold(int(0), |all, list| add(&all, &len(&typed(list.op(), &[], Type::ints()))));
        let conjuncts =
            program.requirements.iter().flat_map(|(_, condition)| condition.conjuncts());
        Self {
            claim: claim.clone(),
            with_spare_local,
            invariants: conjuncts.cloned().collect(),
            recipes: Vec::new(),
            length,
        }
    }

    /// With nothing left the claim may have no value, as `max` has none. Then there must be no move.
    fn wins(&self, machine: &mut Machine, state: &State) -> Result<bool> {
        match machine.evaluate(state, &self.claim.content) {
            Err(error) if error.kind() == ErrorKind::Rules && !error.is_overflow() => {
                let is_empty = machine.evaluate(state, &self.length)?.int() == 0;
                is_empty.then_some(self.claim.program.misere).ok_or(error)
            }
            value => Ok(value?.int() == 1),
        }
    }

    pub fn covers(&self, instance: &Instance, state: &State, budget: &Budget) -> bool {
        let mut machine = self.machine(instance, budget);
        self.invariants
            .iter()
            .all(|it| machine.evaluate(state, it).is_ok_and(|holds| holds.int() == 1))
    }

    pub fn is_win(&self, instance: &Instance, state: &State, budget: &Budget) -> Result<bool> {
        self.wins(&mut self.machine(instance, budget), state)
    }

    pub fn winning_move(
        &self,
        instance: &Instance,
        state: &State,
        budget: &Budget,
    ) -> Option<Origin> {
        let mut machine = self.machine(instance, budget);
        let mut moves = self.recipes.iter().filter_map(|it| self.follow(it, &mut machine, state));
        moves.find(|followed| followed.wins).map(|followed| followed.origin)
    }
}
