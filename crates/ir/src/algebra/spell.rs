//! Builds typed expressions that have no place in the source.

use std::cmp::Ordering;

use crate::linear::Linear;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Span, Type};

pub fn typed(op: Op, args: &[&Expr], ty: Type) -> Expr {
    Expr::new(op, Vec::from_iter(args.iter().copied().cloned()), ty, Span::default())
}

pub fn int(value: i64) -> Expr {
    Expr::int(value, Span::default())
}

pub fn truth(value: bool) -> Expr {
    typed(Op::Const(value.into()), &[], Type::Bool)
}

pub fn local(slot: usize) -> Expr {
    typed(Op::Local(slot), &[], Type::Int)
}

pub fn turn() -> Expr {
    typed(Op::Turn, &[], Type::Int)
}

pub fn arith(left: &Expr, op: Arith, right: &Expr) -> Expr {
    Expr::arith(op, left.clone(), right.clone(), Span::default())
}

pub fn add(left: &Expr, right: &Expr) -> Expr {
    arith(left, Arith::Add, right)
}

pub fn sub(left: &Expr, right: &Expr) -> Expr {
    arith(left, Arith::Sub, right)
}

pub fn compare(left: &Expr, relation: Compare, right: &Expr) -> Expr {
    typed(Op::Compare(relation), &[left, right], Type::Bool)
}

pub fn at_most(small: &Expr, large: &Expr) -> Expr {
    compare(small, Compare::Le, large)
}

pub fn at_least(value: &Expr, least: i64) -> Expr {
    compare(value, Compare::Ge, &int(least))
}

pub fn equal(left: &Expr, right: &Expr) -> Expr {
    compare(left, Compare::Eq, right)
}

pub fn divides(divisor: &Expr, dividend: &Expr) -> Expr {
    equal(&arith(dividend, Arith::Mod, divisor), &int(0))
}

pub fn not(condition: &Expr) -> Expr {
    typed(Op::Not, &[condition], Type::Bool)
}

pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::new(Op::And, Vec::from_iter(conditions), Type::Bool, Span::default())
}

pub fn any(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::new(Op::Or, Vec::from_iter(conditions), Type::Bool, Span::default())
}

pub fn choose(condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    typed(Op::If, &[condition, then, otherwise], then.ty.clone())
}

/// A function that gives an integer.
pub fn call(builtin: Builtin, argument: &Expr) -> Expr {
    typed(Op::Call(builtin), &[argument], Type::Int)
}

pub fn len(collection: &Expr) -> Expr {
    call(Builtin::Len, collection)
}

pub fn item(list: &Expr, index: &Expr) -> Expr {
    typed(Op::Index, &[list, index], list.item_type().clone())
}

pub fn range(low: &Expr, high: &Expr) -> Expr {
    typed(Op::Range, &[low, high], Type::ints())
}

pub fn indices(list: &Expr) -> Expr {
    range(&int(0), &sub(&len(list), &int(1)))
}

pub fn list(integers: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::new(Op::List, Vec::from_iter(integers), Type::ints(), Span::default())
}

pub fn to_set(collection: &Expr) -> Expr {
    typed(Op::ToSet, &[collection], Type::Set)
}

pub fn singleton(member: &Expr) -> Expr {
    to_set(&list([member.clone()]))
}

/// A union, an intersection or a difference.
pub fn sets(left: &Expr, op: Op, right: &Expr) -> Expr {
    typed(op, &[left, right], Type::Set)
}

pub fn contains(collection: &Expr, member: &Expr) -> Expr {
    typed(Op::Contains, &[member, collection], Type::Bool)
}

/// `[x for x in source if condition]`, where x is the local in `slot`.
pub fn those(slot: usize, source: &Expr, condition: &Expr) -> Expr {
    let kept = typed(Op::Yield, &[&local(slot)], Type::ints());
    let body = typed(Op::Filter, &[condition, &kept], Type::ints());
    typed(Op::For(vec![slot]), &[source, &body], Type::ints())
}

/// The order of terms and of operands that commute: the position, then parameters, then locals.
pub fn order(first: &Expr, second: &Expr) -> Ordering {
    let rank = |expr: &Expr| match expr.op {
        Op::Field(index) => (0, index as i64),
        _ if expr.depends_on_state() => (1, 0),
        Op::Param(index) => (2, index as i64),
        Op::Local(slot) => (4, slot as i64),
        _ => expr.as_int().map_or((3, 0), |value| (5, value)),
    };
    rank(first).cmp(&rank(second)).then_with(|| {
        let mut by_args = first.args.iter().zip(&second.args).map(|(a, b)| order(a, b));
        by_args.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    })
}

/// A number that passes 64 bits is spelt as a sum that overflows.
fn wide(value: i128) -> Expr {
    const BASE: i64 = 1 << 62;
    i64::try_from(value).map(int).unwrap_or_else(|_| {
        let multiple = arith(&wide(value / i128::from(BASE)), Arith::Mul, &int(BASE));
        add(&multiple, &wide(value % i128::from(BASE)))
    })
}

impl Linear<'_> {
    /// The terms that are added, then those that are taken away, then the constant.
    pub fn spelt(&self) -> Expr {
        let mut terms = self.terms.clone();
        terms.sort_by(|a, b| (a.1 < 0).cmp(&(b.1 < 0)).then_with(|| order(a.0, b.0)));
        let starts_with_constant = terms.first().is_none_or(|term| term.1 < 0);
        let mut sum = starts_with_constant.then(|| wide(self.constant));
        for (atom, multiple) in terms {
            let term = match multiple.abs() {
                1 => atom.clone(),
                times => arith(&wide(times), Arith::Mul, atom),
            };
            let op = if multiple < 0 { Arith::Sub } else { Arith::Add };
            sum = Some(sum.map_or_else(|| term.clone(), |sum| arith(&sum, op, &term)));
        }
        let sum = sum.expect("it starts with a term or with the constant");
        match self.constant {
            constant if constant == 0 || starts_with_constant => sum,
            constant @ 1.. => add(&sum, &wide(constant)),
            constant => sub(&sum, &wide(-constant)),
        }
    }

    /// That this sum is `Ge`, `Eq` or `Ne` to zero, with no term taken away on either side.
    pub fn compared(&self, relation: Compare) -> Expr {
        let side = |sign: i128, constant: i128| {
            let terms = self.terms.iter().filter(|term| term.1.signum() == sign);
            let terms = terms.map(|&(atom, multiple)| (atom, multiple.abs())).collect();
            Self { constant, terms }.spelt()
        };
        let has = |sign: i128| self.terms.iter().any(|term| term.1.signum() == sign);
        match (relation, self.constant) {
            (Compare::Ge, constant) if !has(1) => at_most(&side(-1, 0), &wide(constant)),
            (Compare::Ge, -1) if !has(-1) => compare(&side(1, 0), Compare::Gt, &int(0)),
            (Compare::Ge, -1) => compare(&side(-1, 0), Compare::Lt, &side(1, 0)),
            (Compare::Ge, constant) if has(-1) => {
                at_most(&side(-1, -constant.min(0)), &side(1, constant.max(0)))
            }
            (relation, constant) => compare(&side(1, 0), relation, &side(-1, -constant)),
        }
    }
}
