//! One spelling for membership, for the items of short lists, and for taking from a list or a set.

use super::spell::{
    add, all, any, arith, at_least, at_most, call, choose, contains, divides, equal, int, item,
    len, list, local, not, sets, singleton, sub, to_set, typed,
};
use super::{Known, is_cheap};
use crate::linear::Linear;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// A comprehension over a list that is written out is unrolled up to this length.
const LONGEST_UNROLLED: usize = 4;

impl Known {
    /// Another spelling of the outermost operation, which may yet need simplifying.
    pub(super) fn of_collections(&self, expr: &Expr) -> Option<Expr> {
        match (&expr.op, &expr.args[..]) {
            (Op::Contains, [member, source]) => membership(member, source),
            (Op::Member(place), [Expr { op: Op::Tuple, args, .. }]) => Some(args[*place].clone()),
            (Op::Index, [Expr { op: Op::List, args, .. }, index]) => {
                args.get(usize::try_from(index.as_int()?).ok()?).cloned()
            }
            (Op::Call(builtin), [source]) => fold(*builtin, source),
            (Op::ToSet, [source]) => set_of(source),
            (Op::Union | Op::Difference, [left, right]) => of_sets(left, &expr.op, right),
            (Op::Concat, pieces) if pieces.iter().all(|piece| piece.op == Op::List) => {
                let items = Vec::from_iter(pieces.iter().flat_map(|piece| piece.args.clone()));
                Some(Expr::new(Op::List, items, expr.ty.clone(), expr.span))
            }
            (Op::Concat, [before, after]) => {
                let (whole, index) = self.around(before, after)?;
                Some(typed(Op::Without, &[whole, index], expr.ty.clone()))
            }
            (Op::For(slots), [source, body])
                if source.op == Op::List && expr.ty == Type::ints() =>
            {
                unrolled(slots, &source.args, body)
            }
            _ => None,
        }
    }

    /// The `a` and `i` of `a[:i]` and `a[i + 1:]`, where `i` is an index.
    pub fn around<'a>(&self, before: &'a Expr, after: &'a Expr) -> Option<(&'a Expr, &'a Expr)> {
        let ([whole, start, index], [same, next, end]) = (&before.args[..], &after.args[..]) else {
            return None;
        };
        let are_slices = before.op == Op::Slice && after.op == Op::Slice && whole == same;
        let leave_out_one = are_slices
            && start.as_int() == Some(0)
            && Linear::of(&sub(next, index)).as_constant() == Some(1)
            && (end.as_int() == Some(i64::MAX) || *end == len(whole));
        (leave_out_one && self.is_index(index, whole)).then_some((whole, index))
    }
}

fn membership(member: &Expr, source: &Expr) -> Option<Expr> {
    let is_in = |source| contains(source, member);
    Some(match (&source.op, &source.args[..]) {
        (Op::ToSet | Op::Reversed, [inner]) => is_in(inner),
        _ if !is_cheap(member) => return None,
        (Op::Range, [low, high]) => all([at_most(low, member), at_most(member, high)]),
        (Op::Union | Op::Concat, pieces) => any(pieces.iter().map(is_in)),
        (Op::Intersection, both) => all(both.iter().map(is_in)),
        (Op::Difference, [whole, less]) => all([is_in(whole), not(&is_in(less))]),
        (Op::List, items) if items.len() <= 1 || items.len() <= 4 && !source.is_fixed() => {
            any(items.iter().map(|item| equal(item, member)))
        }
        (Op::Call(Builtin::Divisors), [whole]) => {
            all([at_least(member, 1), divides(member, whole)])
        }
        _ => return None,
    })
}

fn fold(builtin: Builtin, source: &Expr) -> Option<Expr> {
    match (builtin, &source.op, &source.args[..]) {
        (Builtin::Len, Op::List, items) => Some(int(items.len() as i64)),
        (Builtin::Sorted, Op::List, [a, b]) if is_cheap(source) => {
            Some(list([Arith::Min, Arith::Max].map(|op| arith(a, op, b))))
        }
        (Builtin::Distinct, Op::List, [a, b]) => Some(not(&equal(a, b))),
        (Builtin::Sum, Op::List, items) if source.ty == Type::ints() && items.len() <= 8 => {
            Some(items.iter().fold(int(0), |sum, item| add(&sum, item)))
        }
        (Builtin::Sum, Op::For(slots), [Expr { op: Op::Range, args: ends, .. }, body]) => {
            // The sum of `a[k] for k in i..j` is that of a slice, which running sums give at once.
            let [whole, _] = &body.args.first()?.args[..] else { return None };
            let is_of_items = body.op == Op::Yield
                && matches!(whole.op, Op::Param(_) | Op::Field(_))
                && whole.ty == Type::ints()
                && body.args[0] == item(whole, &local(slots[0]));
            let slice = typed(Op::Slice, &[whole, &ends[0], &add(&ends[1], &int(1))], Type::ints());
            is_of_items.then(|| call(Builtin::Sum, &slice))
        }
        _ => None,
    }
}

/// `{y for y in s if y != x and y not in t}` is `s - {x} - t`.
fn set_of(source: &Expr) -> Option<Expr> {
    if source.ty == Type::Set {
        return Some(source.clone());
    }
    let (Op::For(slots), [whole, body]) = (&source.op, &source.args[..]) else { return None };
    let (member, mut body) = (local(slots[0]), body);
    let mut left = (whole.ty == Type::Set).then(|| whole.clone())?;
    while let (Op::Filter, [condition, inner]) = (&body.op, &body.args[..]) {
        for test in condition.conjuncts() {
            left = sets(&left, Op::Difference, &excluded_by(test, &member)?);
        }
        body = inner;
    }
    (body.op == Op::Yield && body.args[0] == member).then_some(left)
}

/// The set of the values of `member` at which `test` is false.
fn excluded_by(test: &Expr, member: &Expr) -> Option<Expr> {
    let excluded = match (&test.op, &test.args[..]) {
        (Op::Compare(Compare::Ne), [own, other] | [other, own]) if own == member => {
            singleton(other)
        }
        (Op::Not, [Expr { op: Op::Contains, args, .. }]) if args[0] == *member => to_set(&args[1]),
        _ => return None,
    };
    (!excluded.uses(&member.op)).then_some(excluded)
}

/// The members of a set that is written out one by one.
pub fn listed_members(set: &Expr) -> Option<&[Expr]> {
    match (&set.op, &set.args[..]) {
        (Op::ToSet, [Expr { op: Op::List, args, .. }]) => Some(args),
        _ => None,
    }
}

/// Gathers what is added to a set, or taken from it, on one side.
fn of_sets(left: &Expr, op: &Op, right: &Expr) -> Option<Expr> {
    match (&left.args[..], listed_members(left).zip(listed_members(right))) {
        (_, Some((first, second))) if *op == Op::Union => {
            Some(to_set(&list([first, second].concat())))
        }
        ([whole, first], _) if left.op == *op => {
            Some(sets(whole, op.clone(), &sets(first, Op::Union, right)))
        }
        _ if *op == Op::Union && matches!(right.op, Op::Field(_)) && !left.depends_on_state() => {
            Some(sets(right, Op::Union, left))
        }
        _ => None,
    }
}

/// `[p for p in [x, y] if p > 0]` is `([x] if x > 0 else []) + ([y] if y > 0 else [])`.
fn unrolled(slots: &[usize], items: &[Expr], body: &Expr) -> Option<Expr> {
    let (&[slot], Op::Filter, [condition, kept]) = (slots, &body.op, &body.args[..]) else {
        return None;
    };
    let piece = |item: &Expr| {
        let at_item = |expr: &Expr| typed(Op::Let(slot), &[item, expr], expr.ty.clone());
        choose(&at_item(condition), &list([at_item(&kept.args[0])]), &list([]))
    };
    let is_short = (1..=LONGEST_UNROLLED).contains(&items.len()) && kept.op == Op::Yield;
    is_short.then(|| {
        Expr::new(Op::Concat, Vec::from_iter(items.iter().map(piece)), Type::ints(), body.span)
    })
}
