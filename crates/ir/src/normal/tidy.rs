//! Simplifies every expression of a family, each by what is known where it stands.

use std::collections::VecDeque;

use super::family::{Binder, Family, Scene};
use super::legality::target;
use crate::algebra::spell::truth;
use crate::algebra::{Known, is_cheap};
use crate::linear::Linear;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Assignment, Effect, Expr, Op};

impl Family {
    /// With every expression simplified. `None` if that shows that there is no move.
    pub fn tidied(mut self, scene: &Scene) -> Option<Self> {
        let mut at = 0;
        while let Some(binder) = self.binders.get(at) {
            let simple = binder.source().map(|source| scene.known.simplified(source));
            match (binder, simple) {
                (&Binder::Let(slot, _), Some(value)) if self.is_worth_inlining(slot, &value) => {
                    self = self.with_value_of(slot, &value, scene.frame);
                    continue;
                }
                (_, Some(simple)) => *self.binders[at].source_mut()? = simple,
                (_, None) => {}
            }
            at += 1;
        }
        let mut pending = VecDeque::from(std::mem::take(&mut self.guards));
        while let Some(guard) = pending.pop_front() {
            let simple = self.known_beside(&guard, scene).simplified(&guard);
            match self.simpler_guards(&simple).filter(|_| !scene.frame.allowance.is_spent()) {
                _ if simple == truth(false) => return None,
                _ if simple == truth(true) => {}
                Some(halves) => halves.into_iter().rev().for_each(|half| pending.push_front(half)),
                None => self.guards.push(simple),
            }
        }
        let known = Some(self.known(&scene.known)).filter(|known| !known.is_impossible())?;
        self.effect
            .exprs_mut()
            .chain(&mut self.score)
            .for_each(|expr| *expr = known.simplified(expr));
        if let Effect::Assign(assignments) = &mut self.effect {
            assignments.sort_by_key(|assignment| assignment.field);
            let changes = |it: &Assignment| it.value != target(it, scene.frame);
            if assignments.iter().any(changes) {
                assignments.retain(changes);
            }
        }
        Some(self)
    }

    fn is_worth_inlining(&self, slot: usize, value: &Expr) -> bool {
        let uses = |expr: &Expr| expr.count_uses(&Op::Local(slot));
        let has_loop =
            |expr: &Expr| uses(expr) > 0 && expr.mentions(&|op| matches!(op, Op::For(_)));
        let is_innermost = self.place_of(slot) + 1 == self.binders.len();
        is_cheap(value)
            || self.exprs().map(uses).sum::<usize>() <= usize::from(is_innermost)
                && !self.exprs().any(has_loop)
    }

    /// What holds wherever `guard` can come to stand: what is known of its own locals.
    fn known_beside(&self, guard: &Expr, scene: &Scene) -> Known {
        let (own, mut known) = (guard.free_locals(), scene.known.clone());
        let binders =
            self.binders.iter().filter(|it| it.slots().iter().any(|slot| own.contains(slot)));
        binders.for_each(|binder| binder.add_facts_to(&mut known));
        let is_of_own = |other: &&Expr| other.free_locals().iter().all(|slot| own.contains(slot));
        known.assuming(self.guards.iter().filter(is_of_own))
    }

    /// The guards that one stands for. `x <= min(a, b)` is two.
    fn simpler_guards(&self, guard: &Expr) -> Option<Vec<Expr>> {
        if guard.op == Op::And {
            return Some(guard.args.clone());
        }
        let (sum, Compare::Ge) = Linear::of_comparison(guard)? else { return None };
        let is_tightest = |&(atom, multiple): &(&Expr, i128)| {
            atom.op == Op::Arith(if multiple > 0 { Arith::Min } else { Arith::Max })
        };
        let is_bound = self.integers().any(|slot| guard.uses(&Op::Local(slot)));
        let (atom, multiple) = sum.terms.iter().copied().find(is_tightest).filter(|_| is_bound)?;
        let half = |limit| {
            let half = sum.without(atom).plus(&Linear::of(limit), multiple).compared(Compare::Ge);
            Expr { span: guard.span, ..half }
        };
        Some(atom.args.iter().map(half).collect())
    }
}
