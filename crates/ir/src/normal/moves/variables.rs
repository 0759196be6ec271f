//! Loop variables: changes of variable, each a one-to-one map of the integers, and ends that they don't need.

use crate::algebra::spell::{arith, divides, int};
use crate::linear::Linear;
use crate::normal::family::{Family, Scene, UnitSum};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Expr, Op};

/// `a + b == n` gives b, and so does `a * b == n` where a divides n.
pub(super) fn solve_equation(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.guards.iter().enumerate().find_map(|(at, guard)| {
        let (sum, Compare::Eq) = Linear::of_comparison(guard)? else { return None };
        let mut rest = family.clone();
        rest.guards.remove(at);
        if let Some(unit) = family.solvable(&sum) {
            return Some(vec![rest.with_value_of(unit.slot, &unit.solution(&int(0)), scene.frame)]);
        }
        let known = rest.known(&scene.known);
        let Quotient { slot, dividend, divisor } =
            quotient(family, &sum).filter(|it| known.is_at_least(&it.divisor, 1))?;
        rest.guards.insert(at, divides(&divisor, &dividend));
        Some(vec![rest.with_value_of(slot, &arith(&dividend, Arith::Div, &divisor), scene.frame)])
    })
}

/// A variable times `divisor` is `dividend`.
struct Quotient {
    slot: usize,
    dividend: Expr,
    divisor: Expr,
}

/// Solves for the last binder, on which nothing depends.
fn quotient(family: &Family, sum: &Linear) -> Option<Quotient> {
    let slot =
        family.integers().next().filter(|&it| family.place_of(it) + 1 == family.binders.len())?;
    let variable = Op::Local(slot);
    let &(atom, multiple) = sum.terms.iter().find(|term| term.0.uses(&variable))?;
    let divisor = match (&atom.op, &atom.args[..]) {
        (Op::Local(_), _) => int(multiple.abs().try_into().ok()?),
        (Op::Arith(Arith::Mul), [own, other] | [other, own])
            if own.op == variable && multiple.abs() == 1 =>
        {
            other.clone()
        }
        _ => return None,
    };
    let dividend = sum.without(atom).times(-multiple.signum()).spelt();
    (!dividend.uses(&variable) && !divisor.uses(&variable)).then_some(Quotient {
        slot,
        dividend,
        divisor,
    })
}

/// `n = m for m in 0..n - 1` is `n -= x for x in 1..n`. For `into`, the amount is what the parts lack.
pub(super) fn loop_over_amount(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    let (changes, splits) = (family.changes(scene.frame), family.effect.assignments().is_empty());
    let known = std::cell::LazyCell::new(|| family.known_if_legal(scene));
    // How far a number falls or rises, if one variable decides that.
    let amount = |change| -> Option<UnitSum> {
        let rise = Linear::of(change);
        let is_alone = family.integers().filter(|&slot| change.uses(&Op::Local(slot))).count() == 1;
        family.solvable(&rise).filter(|_| is_alone || splits)?;
        let amount =
            [rise.times(-1), rise].into_iter().find(|it| known.is_at_least(&it.spelt(), 0))?;
        family.solvable(&amount)
    };
    let amounts: Vec<UnitSum> = changes.iter().filter_map(amount).collect();
    let is_plain = |unit: &UnitSum| unit.sign == 1 && unit.rest.as_constant() == Some(0);
    let is_settled = |slot| amounts.iter().any(|unit| unit.slot == slot && is_plain(unit));
    let unit = amounts.iter().find(|unit| !is_settled(unit.slot))?;
    Some(vec![family.with_variable_for(unit, scene.frame).0])
}

/// `for k in 1..n`, where n is a parameter, needs no such end if a field's range ends the loop sooner.
pub(super) fn drop_loose_end(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    let has_param = |expr: &Expr| expr.mentions(&|op| matches!(op, Op::Param(_)));
    let legality = family.legality(scene.frame);
    family.guards.iter().enumerate().find_map(|(at, guard)| {
        let (sum, Compare::Ge) = Linear::of_comparison(guard)? else { return None };
        let slot =
            family.solvable(&sum).filter(|_| has_param(guard) && !guard.depends_on_state())?.slot;
        let mut rest = family.clone();
        rest.guards.remove(at);
        let is_tighter = |it: &&Expr| it.uses(&Op::Local(slot)) && !has_param(it);
        rest.guards.extend(legality.conjuncts().into_iter().filter(is_tighter).cloned());
        rest.known(&scene.known).implies(guard).then(|| vec![rest])
    })
}
