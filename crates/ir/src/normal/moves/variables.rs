//! Changes of variable. Each is a one-to-one map of the integers.

use crate::algebra::spell::{arith, divides, int};
use crate::linear::Linear;
use crate::normal::family::{Family, Scene, Slope};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Expr, Op};

/// `a + b == n` gives b, and so does `a * b == n` where a divides n.
pub(super) fn solve_equation(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.guards.iter().enumerate().find_map(|(at, guard)| {
        let (sum, Compare::Eq) = Linear::of_comparison(guard)? else { return None };
        let mut rest = family.clone();
        rest.guards.remove(at);
        if let Some(slope) = family.solvable(&sum) {
            return Some(vec![rest.fixing(slope.slot, &slope.solution(&int(0)), scene.frame)]);
        }
        let known = rest.known(&scene.known);
        let Quotient { slot, dividend, divisor } =
            quotient(family, &sum).filter(|it| known.is_at_least(&it.divisor, 1))?;
        rest.guards.insert(at, divides(&divisor, &dividend));
        Some(vec![rest.fixing(slot, &arith(&dividend, Arith::Div, &divisor), scene.frame)])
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
    let amount = |change| -> Option<Slope> {
        let rise = Linear::of(change);
        let is_alone = family.integers().filter(|&slot| change.uses(&Op::Local(slot))).count() == 1;
        family.solvable(&rise).filter(|_| is_alone || splits)?;
        let amount =
            [rise.times(-1), rise].into_iter().find(|it| known.is_at_least(&it.spelt(), 0))?;
        family.solvable(&amount)
    };
    let amounts: Vec<Slope> = changes.iter().filter_map(amount).collect();
    let is_plain = |slope: &Slope| slope.sign == 1 && slope.rest.as_constant() == Some(0);
    let is_settled = |slot| amounts.iter().any(|slope| slope.slot == slot && is_plain(slope));
    let slope = amounts.iter().find(|slope| !is_settled(slope.slot))?;
    Some(vec![family.naming(slope, scene.frame).0])
}
