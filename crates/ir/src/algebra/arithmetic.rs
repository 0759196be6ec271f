//! One spelling for each integer: a sum of multiples, with operands that commute in order.

use super::spell::{arith, at_most, int, order, sub, truth};
use super::{Known, is_cheap};
use crate::linear::Linear;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Builtin, Expr, Op};

impl Known {
    pub(super) fn arithmetic(&self, left: &Expr, op: Arith, right: &Expr) -> Option<Expr> {
        let whole = arith(left, op, right);
        if whole.args.is_empty() {
            return Some(whole);
        }
        let respelt = |op, right: i64| self.simplified(&arith(left, op, &int(right)));
        Some(match (op, right.as_int()) {
            (Arith::Mul, None) if left.as_int().is_none() => self.product(left, right)?,
            (Arith::Add | Arith::Sub | Arith::Mul, _) => Linear::of(&whole).spelt(),
            (Arith::Div | Arith::Pow, Some(1)) | (Arith::Or | Arith::Xor, Some(0)) => left.clone(),
            (Arith::Mod, Some(1)) => int(0),
            (Arith::Mod, None) => remainder(left, right)?,
            (Arith::Pow, Some(2)) if is_cheap(left) => {
                self.simplified(&arith(left, Arith::Mul, left))
            }
            (Arith::Shl, Some(by @ 0..62)) => respelt(Arith::Mul, 1 << by),
            (Arith::And, Some(mask @ 1..))
                if mask.checked_add(1).is_some_and(|it| it.count_ones() == 1) =>
            {
                respelt(Arith::Mod, mask + 1)
            }
            (Arith::Min | Arith::Max, _) if self.implies(&at_most(left, right)) => {
                if op == Arith::Min { left } else { right }.clone()
            }
            (Arith::Min | Arith::Max, _) if self.implies(&at_most(right, left)) => {
                if op == Arith::Min { right } else { left }.clone()
            }
            (Arith::Min | Arith::Max | Arith::Gcd | Arith::And | Arith::Or | Arith::Xor, _)
                if order(left, right).is_gt() =>
            {
                self.simplified(&arith(right, op, left))
            }
            _ => return None,
        })
    }

    /// Of two factors that are not numbers.
    fn product(&self, left: &Expr, right: &Expr) -> Option<Expr> {
        for (one, other) in [(left, right), (right, left)] {
            if let (Op::Arith(Arith::Div), [dividend, divisor]) = (&one.op, &one.args[..])
                && divisor == other
                && is_cheap(dividend)
            {
                return Some(
                    self.simplified(&sub(dividend, &arith(dividend, Arith::Mod, divisor))),
                );
            }
            let sum = Linear::of(one);
            if let ([(atom, multiple)], 0) = (&sum.terms[..], sum.constant)
                && *multiple != 1
            {
                let product = arith(atom, Arith::Mul, other);
                let scaled = Linear { constant: 0, terms: vec![(&product, *multiple)] };
                return Some(self.simplified(&scaled.spelt()));
            }
        }
        order(left, right).is_gt().then(|| arith(right, Arith::Mul, left))
    }

    /// A function of one integer.
    pub(super) fn function(&self, builtin: Builtin, argument: &Expr) -> Option<Expr> {
        if let Some(number) = argument.as_int() {
            let value = builtin.of_int(number).ok()?;
            return Some(if builtin.is_test() { truth(value != 0) } else { int(value) });
        }
        let opposite = Linear::of(argument).times(-1).spelt();
        let mut both = [argument, &opposite].into_iter().filter(|_| builtin == Builtin::Abs);
        both.find(|value| self.is_at_least(value, 0)).cloned()
    }
}

/// Adds the multiple of the modulus that takes a local out of the dividend: `m % (n - m)` is `n % (n - m)`.
fn remainder(dividend: &Expr, modulus: &Expr) -> Option<Expr> {
    let (own, other) = (Linear::of(dividend), Linear::of(modulus));
    let is_local = |term: &&(&Expr, i128)| matches!(term.0.op, Op::Local(_));
    let &(variable, sign @ (1 | -1)) = other.terms.iter().rfind(is_local)? else { return None };
    let (multiple, _) = own.clone().split(&variable.op).filter(|(multiple, _)| *multiple != 0)?;
    Some(arith(&own.plus(&other, -multiple * sign).spelt(), Arith::Mod, modulus))
}
