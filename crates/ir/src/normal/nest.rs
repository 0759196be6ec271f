//! Makes loops of a family's binders again. Each guard that can be is the end of a range.

use std::sync::Arc;

use super::family::{Binder, Family, Scene, UnitSum};
use super::legality::target;
use super::moves::Congruence;
use crate::algebra::Known;
use crate::algebra::spell::{add, arith, at_most, call, int, local, order, range, sub, typed};
use crate::linear::Linear;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Clause, Effect, Expr, MoveRule, Op, Type};

/// A loop with a fixed end goes through this many illegal moves sooner than have a second end.
const SHORT_LOOP: i64 = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Low,
    High,
}

#[derive(Clone, PartialEq)]
struct Limit {
    side: Side,
    value: Expr,
}

/// The family as a statement like `written`, unless some integer has no two ends.
pub(super) fn nested(family: &Family, written: &MoveRule, scene: &Scene) -> Option<MoveRule> {
    let legality = Vec::from_iter(family.legality(scene.frame).conjuncts().into_iter().cloned());
    // A guard that only restates a field's range may still keep an expression from failing.
    let lean =
        Nest::of(family, &legality, scene, Restatements::Dropped).filter(|nest| nest.is_total);
    let clauses = lean.or_else(|| Nest::of(family, &legality, scene, Restatements::Kept))?.clauses;

    let mut variables = Vec::new();
    for clause in &clauses {
        let Clause::For(slots, _) = clause else { continue };
        for &slot in slots {
            let own = written.variables.iter().find(|variable| variable.1 == slot).cloned();
            variables.push(own.unwrap_or((Arc::from(format!("t{}", variables.len() + 1)), slot)));
        }
    }
    let mut effect = family.effect.clone();
    if let Effect::Assign(assignments) = &mut effect {
        for assignment in assignments.iter_mut().filter(|it| it.value.ty == Type::Int) {
            assignment.value = led_by(&target(assignment, scene.frame), &assignment.value);
        }
    }
    Some(MoveRule { clauses, variables, effect, score: family.score.clone(), ..written.clone() })
}

/// `value`, with `old` as its first term if it adds to that.
fn led_by(old: &Expr, value: &Expr) -> Expr {
    let sum = Linear::of(value);
    let change = sum.without(old);
    match sum.terms.contains(&(old, 1)) && change.terms.iter().any(|term| term.1 > 0) {
        true => add(old, &change.spelt()),
        false => value.clone(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Restatements {
    Dropped,
    Kept,
}

/// The clauses so far, and what is yet to be placed.
struct Nest<'a> {
    clauses: Vec<Clause>,
    bound: Vec<usize>,
    guards: Vec<&'a Expr>,
    legality: &'a [Expr],
    restatements: Restatements,
    known: Known,
    is_total: bool,
}

impl<'a> Nest<'a> {
    fn of(
        family: &'a Family,
        legality: &'a [Expr],
        scene: &Scene,
        restatements: Restatements,
    ) -> Option<Self> {
        let mut binders: Vec<&Binder> = family.binders.iter().collect();
        if scene.frame.is_numeric() {
            // Engines look for one long loop, inside any that are the same in every position.
            binders.sort_by_key(|binder| match binder {
                Binder::Integer(slot) => {
                    let is_its_end = |guard: &Expr| {
                        let sum = Linear::of_comparison(guard).map(|(sum, _)| sum);
                        guard.depends_on_state()
                            && sum.is_some_and(|it| UnitSum::of(&it, *slot).is_some())
                    };
                    family.literal_range(*slot).count() > SHORT_LOOP as u128
                        && family.guards.iter().any(is_its_end)
                }
                Binder::Each(_, source) | Binder::Let(_, source) => source.depends_on_state(),
            });
        }
        let (clauses, bound, guards) = (Vec::new(), Vec::new(), family.guards.iter().collect());
        let known = scene.known.clone();
        let mut nest =
            Self { clauses, bound, guards, legality, restatements, known, is_total: true };
        nest.place_guards();
        while !binders.is_empty() {
            let next = (0..binders.len()).find(|&at| nest.enter(binders[at]).is_some())?;
            nest.bound.extend(binders.remove(next).slots());
            nest.place_guards();
        }
        nest.is_total &= family.effect.exprs().all(|expr| nest.known.is_total(expr));
        Some(nest)
    }

    /// Whether the locals of `expr` are bound, but perhaps for `next`.
    fn is_in_scope(&self, expr: &Expr, next: Option<usize>) -> bool {
        expr.free_locals().into_iter().all(|slot| self.bound.contains(&slot) || Some(slot) == next)
    }

    fn push(&mut self, clause: Clause) {
        self.is_total = self.is_total && self.known.is_total(clause.expr());
        self.clauses.push(clause);
    }

    fn place_guards(&mut self) {
        let ready: Vec<&Expr>;
        (ready, self.guards) = self.guards.iter().partition(|guard| self.is_in_scope(guard, None));
        for guard in ready {
            let may_drop = self.restatements == Restatements::Dropped;
            let legality = self.legality.iter().filter(|it| may_drop && self.is_in_scope(it, None));
            if !self.known.assuming(legality).implies(guard) {
                self.skip_non_divisors(guard);
                self.push(Clause::If(guard.clone()));
                self.known.assume(guard);
            }
        }
    }

    /// Lets a loop over a range leave out what `guard`, which is to follow it, shows to be no divisor.
    fn skip_non_divisors(&mut self, guard: &Expr) {
        if let Some(Congruence { dividend, modulus, remainder: 0 }) = Congruence::of(guard)
            && let Some(Clause::For(slots, source)) = self.clauses.last_mut()
            && source.op == Op::Range
            && modulus.op == Op::Local(slots[0])
            && !dividend.uses(&modulus.op)
            && self.known.is_at_least(modulus, 1)
            && self.known.is_total(dividend)
        {
            *source =
                typed(Op::Candidates, &[&source.args[0], &source.args[1], dividend], Type::ints());
        }
    }

    /// `None` unless all that `binder` needs is bound.
    fn enter(&mut self, binder: &Binder) -> Option<()> {
        binder.source().is_none_or(|source| self.is_in_scope(source, None)).then_some(())?;
        match binder.clone() {
            Binder::Integer(slot) => self.enter_range(slot)?,
            Binder::Each(slots, source) => self.push(Clause::For(slots, source)),
            Binder::Let(slot, value) => self.push(Clause::Let(slot, value)),
        }
        binder.add_facts_to(&mut self.known);
        Some(())
    }

    fn enter_range(&mut self, slot: usize) -> Option<()> {
        let (variable, next) = (local(slot), Some(slot));
        let inside = self
            .known
            .assuming(self.guards.iter().copied().filter(|it| self.is_in_scope(it, next)));
        let limit = |guard: &Expr| {
            self.is_in_scope(guard, next)
                .then(|| Limit::of(guard, &variable, &self.known, &inside))?
        };
        let mut limits: Vec<Limit> = self.guards.iter().filter_map(|guard| limit(guard)).collect();
        let of_ranges: Vec<Limit> = self.legality.iter().filter_map(limit).collect();
        let other_guards =
            self.guards.iter().copied().filter(|guard| limit(guard).is_none()).collect();

        for side in [Side::Low, Side::High] {
            let on_side = Vec::from_iter(of_ranges.iter().filter(|it| it.side == side).cloned());
            self.tighten(&mut limits, side, on_side, &variable);
        }
        self.prune(&mut limits, &variable);
        limits.sort_by(|a, b| order(&a.value, &b.value));
        let end = |side, op| {
            let values = limits.iter().filter(|it| it.side == side).map(|it| it.value.clone());
            values.reduce(|end, value| arith(&end, op, &value))
        };
        let source = range(&end(Side::Low, Arith::Max)?, &end(Side::High, Arith::Min)?);
        self.push(Clause::For(vec![slot], source));
        (self.known, self.guards) = (self.given(&variable, limits.iter()), other_guards);
        Some(())
    }

    /// Puts the limits `of_ranges`, beyond which no move is legal, in place of those on their side that are no tighter.
    fn tighten(&self, limits: &mut Vec<Limit>, side: Side, of_ranges: Vec<Limit>, variable: &Expr) {
        let if_legal =
            self.given(variable, limits.iter().filter(|it| it.side != side).chain(&of_ranges));
        let is_loose = |it: &mut Limit| it.side == side && if_legal.implies(&it.guard(variable));
        let has_replaced = !of_ranges.is_empty() && limits.extract_if(.., is_loose).count() > 0;
        let mut kept = limits.iter().filter(|it| it.side == side).peekable();
        let is_open = kept.peek().is_none();
        let is_small = |end: i64| (-SHORT_LOOP..=SHORT_LOOP).contains(&end);
        let is_short = kept.any(|it| it.value.as_int().is_some_and(is_small));
        let needs_no_more = is_short && self.restatements == Restatements::Dropped;
        if is_open || (has_replaced && !needs_no_more) {
            limits.extend(of_ranges);
        }
    }

    /// Drops the limits that follow from the others, but keeps one on each side.
    fn prune(&self, limits: &mut Vec<Limit>, variable: &Expr) {
        for at in (0..limits.len()).rev() {
            let one = limits.remove(at);
            let is_last = limits.iter().all(|other| other.side != one.side);
            if is_last || !self.given(variable, limits.iter()).implies(&one.guard(variable)) {
                limits.insert(at, one);
            }
        }
    }

    fn given<'b>(&self, variable: &Expr, limits: impl Iterator<Item = &'b Limit>) -> Known {
        self.known.assuming(&Vec::from_iter(limits.map(|limit| limit.guard(variable))))
    }
}

impl Limit {
    fn guard(&self, variable: &Expr) -> Expr {
        match self.side {
            Side::Low => at_most(&self.value, variable),
            Side::High => at_most(variable, &self.value),
        }
    }

    /// Solves `guard` for `variable`. `outside` holds before its loop, and `inside` in each round that counts.
    fn of(guard: &Expr, variable: &Expr, outside: &Known, inside: &Known) -> Option<Self> {
        let (sum, Compare::Ge) = Linear::of_comparison(guard)? else { return None };
        let mut own = sum.terms.iter().filter(|term| term.0.uses(&variable.op));
        let (Some(&(atom, multiple)), None) = (own.next(), own.next()) else { return None };
        let side = if multiple > 0 { Side::Low } else { Side::High };
        let room = sum.without(atom).times(-multiple.signum()).spelt();
        let room = outside.simplified(&side.divided(&room, &int(multiple.abs().try_into().ok()?)));
        let value = match (&atom.op, &atom.args[..]) {
            _ if atom == variable => room,
            (Op::Arith(Arith::Mul), [a, b]) if a == variable && b == variable => {
                side.root(&room, variable, outside, inside)?
            }
            (Op::Arith(Arith::Mul), [own, step] | [step, own]) if own == variable => {
                (!step.uses(&variable.op) && outside.is_at_least(step, 1))
                    .then(|| side.divided(&room, step))?
            }
            _ => return None,
        };
        Some(Self { side, value: outside.simplified(&as_one_quotient(&value).unwrap_or(value)) })
    }
}

/// `n - (n + 1) // 2` is `n // 2`, which plainly grows with n.
fn as_one_quotient(value: &Expr) -> Option<Expr> {
    let sum = Linear::of(value);
    let &(quotient, -1) = sum.terms.iter().find(|term| term.0.op == Op::Arith(Arith::Div))? else {
        return None;
    };
    let (dividend, divisor) =
        (Linear::of(&quotient.args[0]), quotient.args[1].as_int().filter(|&it| it > 0)?);
    let rest = sum.without(quotient);
    let mut merged = rest.times(divisor.into()).plus(&dividend, -1);
    merged.constant += i128::from(divisor) - 1;
    let shares_terms =
        !rest.terms.is_empty() && merged.terms.len() < rest.terms.len() + dividend.terms.len();
    shares_terms.then(|| arith(&merged.spelt(), Arith::Div, &int(divisor)))
}

impl Side {
    /// `room / step`, rounded towards the inside of the range.
    fn divided(self, room: &Expr, step: &Expr) -> Expr {
        match (self, room.as_int()) {
            (_, Some(0)) | (Self::Low, Some(1)) => room.clone(),
            (Self::Low, _) => arith(&sub(&add(room, step), &int(1)), Arith::Div, step),
            (Self::High, _) => arith(room, Arith::Div, step),
        }
    }

    /// The limit on `variable` that `square` is on its square.
    fn root(self, square: &Expr, variable: &Expr, outside: &Known, inside: &Known) -> Option<Expr> {
        let isqrt = |value: &Expr| call(Builtin::Isqrt, value);
        match self {
            _ if !inside.is_at_least(variable, 0) => None,
            Self::Low if outside.is_at_least(square, 1) => {
                Some(add(&isqrt(&sub(square, &int(1))), &int(1)))
            }
            Self::High if outside.is_at_least(square, 0) => Some(isqrt(square)),
            Self::Low | Self::High => None,
        }
    }
}
