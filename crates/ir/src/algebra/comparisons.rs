//! One spelling for each comparison, whichever way round it was written.

use num_integer::Integer;

use super::Known;
use super::spell::{
    all, any, at_least, compare, divides, equal, int, len, not, order, sub, truth, typed,
};
use crate::linear::Linear;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

impl Known {
    pub(super) fn comparison(&self, left: &Expr, relation: Compare, right: &Expr) -> Option<Expr> {
        if let Some(plainer) = self.equal_or_not(left, &Op::Compare(relation), right) {
            return Some(plainer);
        }
        let whole = compare(left, relation, right);
        let (sum, relation) = Linear::of_comparison(&whole)?;
        let simple = self.sign_of(sum, relation);
        // With its terms gathered, it may be one of the equalities above.
        let is_new_equality =
            matches!(simple.op, Op::Compare(Compare::Eq | Compare::Ne)) && simple != whole;
        let plainer = is_new_equality
            .then(|| self.equal_or_not(&simple.args[0], &simple.op, &simple.args[1]));
        Some(plainer.flatten().unwrap_or(simple))
    }

    fn equal_or_not(&self, left: &Expr, op: &Op, right: &Expr) -> Option<Expr> {
        let same = || self.equality(left, right).or_else(|| self.equality(right, left));
        match op {
            Op::Compare(Compare::Eq) => Some(self.simplified(&same()?)),
            Op::Compare(Compare::Ne) => Some(self.simplified(&not(&same()?))),
            _ => None,
        }
    }

    /// A plainer way to say that two values are equal.
    fn equality(&self, one: &Expr, other: &Expr) -> Option<Expr> {
        let is_constant = |expr: &Expr| matches!(expr.op, Op::Const(_));
        Some(match (&one.op, &one.args[..], &other.args[..]) {
            _ if one == other => truth(true),
            (Op::Tuple | Op::List, own, others)
                if one.op == other.op && own.len() == others.len() =>
            {
                all(own.iter().zip(others).map(|(own, other)| equal(own, other)))
            }
            (Op::Const(holds), ..) if one.ty == Type::Bool => match holds.int() {
                0 => not(other),
                _ => other.clone(),
            },
            _ if is_empty_collection(one) => equal(&len(other), &int(0)),
            (Op::If, [holds, then, otherwise], _)
                if [then, otherwise, other].into_iter().all(is_constant) =>
            {
                let case = |holds: Expr, value| all([holds, truth(value == other)]);
                any([case(holds.clone(), then), case(not(holds), otherwise)])
            }
            (Op::Arith(Arith::Mul), [root, same], _)
                if root == same
                    && root.op == Op::Call(Builtin::Isqrt)
                    && root.args[0] == *other =>
            {
                typed(Op::Call(Builtin::IsSquare), &[other], Type::Bool)
            }
            (Op::Arith(Arith::Mul), factors, _) if other.as_int() == Some(0) => {
                any(factors.iter().map(|factor| equal(factor, other)))
            }
            (Op::Arith(Arith::Mod), [a, modulus], [b, same])
                if one.op == other.op && modulus == same =>
            {
                divides(modulus, &sub(a, b))
            }
            // The greatest common divisor of a and b is also that of a and a - b.
            (Op::Arith(Arith::Gcd), [a, b], _) if self.is_at_least(other, 1) => {
                let is_other =
                    |value: &Expr| Linear::of(&sub(value, other)).as_constant() == Some(0);
                let dividend = if is_other(a) { b } else { a };
                let is_among = [a, b, &sub(a, b), &sub(b, a)].into_iter().any(is_other);
                is_among.then(|| divides(other, dividend))?
            }
            _ => return None,
        })
    }

    /// That `sum` is `Ge`, `Eq` or `Ne` to zero.
    fn sign_of(&self, mut sum: Linear, relation: Compare) -> Expr {
        let factor = sum.terms.iter().fold(0, |factor, term| term.1.gcd(&factor));
        if factor == 0 {
            return truth(relation.apply(sum.constant.signum() as i64, 0));
        } else if relation != Compare::Ge && sum.constant % factor != 0 {
            return truth(relation == Compare::Ne);
        }
        sum.terms.iter_mut().for_each(|term| term.1 /= factor);
        sum.constant = sum.constant.div_euclid(factor);
        let first = sum.terms.iter().min_by(|a, b| order(a.0, b.0));
        let upright = sum.times(first.map_or(1, |term| term.1.signum()));

        let value = sum.spelt();
        let [may_be_below, may_be_zero, may_be_above] =
            [not(&at_least(&value, 0)), equal(&value, &int(0)), at_least(&value, 1)]
                .map(|sign| !self.refutes(&sign));
        let above_zero =
            |sum: Linear| Linear { constant: sum.constant - 1, ..sum }.compared(Compare::Ge);
        match relation {
            Compare::Ge if !may_be_below => truth(true),
            Compare::Ge if !may_be_above && !may_be_zero => truth(false),
            Compare::Ge if !may_be_above => upright.compared(Compare::Eq),
            Compare::Ge => sum.compared(relation),
            _ if !may_be_zero => truth(relation == Compare::Ne),
            _ if !may_be_below && !may_be_above => truth(relation == Compare::Eq),
            Compare::Ne if !may_be_below => above_zero(sum),
            Compare::Ne if !may_be_above => above_zero(sum.times(-1)),
            _ => upright.compared(relation),
        }
    }
}

fn is_empty_collection(expr: &Expr) -> bool {
    match &expr.op {
        Op::List => expr.args.is_empty(),
        Op::ToSet => is_empty_collection(&expr.args[0]),
        Op::Const(value) if expr.ty == Type::Set => value.small_set() == Some(0),
        Op::Const(value) if expr.ty == Type::ints() => value.items().is_empty(),
        _ => false,
    }
}
