//! One spelling for "the items that a move didn't pick", however it was written.
//!
//! That spelling is a *rest*: `without` on the list and any number of distinct indices. It is only
//! analysed, and never run. Concatenations keep their items, but not the order of them.

use super::picks::{Picks, Place};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Assignment, Clause, Expr, MoveRule, Op, Type};

impl Picks<'_> {
    /// The indices that `expr` leaves out, if it is the list or a rest.
    pub fn left_out<'e>(&self, expr: &'e Expr) -> Option<&'e [Expr]> {
        match (&expr.op, &expr.args[..]) {
            _ if self.is_list(expr) => Some(&[]),
            (Op::Without, [list, indices @ ..]) if self.is_list(list) => {
                self.are_distinct(indices).then_some(indices)
            }
            _ => None,
        }
    }

    /// Whether `clause` names an item, an index or a rest that `rule` no longer reads. It can't fail.
    pub fn is_idle(&self, clause: &Clause, rule: &MoveRule) -> bool {
        let Clause::Let(slot, value) = clause else { return false };
        let cannot_fail = self.item(value).is_some()
            || self.place(value).is_some()
            || self.left_out(&self.with_rests(value)).is_some();
        cannot_fail && !rule.exprs().any(|expr| expr.uses(&Op::Local(*slot)))
    }

    /// The items of the list after a move, unless it writes cells that it hasn't picked apart.
    pub fn new_list(&self, assignments: &[&Assignment]) -> Option<Expr> {
        let span = assignments.first()?.span;
        if let [Assignment { cells, value, .. }] = assignments
            && cells.is_empty()
        {
            return Some(self.with_rests(value));
        }
        let cells = assignments.iter().flat_map(|assignment| assignment.cells.clone()).collect();
        let values: Vec<Expr> =
            assignments.iter().map(|assignment| self.with_rests(&assignment.value)).collect();
        let written = Expr::new(Op::List, values, Type::ints(), span);
        let rest = self.rest(cells, &written)?;
        Some(Expr::new(Op::Concat, [rest, written], Type::ints(), span))
    }

    /// `expr`, with a rest wherever one is spelt in a known way.
    pub fn with_rests(&self, expr: &Expr) -> Expr {
        let rest = match expr.op {
            Op::Concat => return self.concatenation(expr),
            Op::Without => self.removal(expr),
            Op::For(_) => self.filtered(expr),
            _ => None,
        };
        let args = || expr.args.iter().map(|arg| self.with_rests(arg)).collect::<Vec<_>>();
        rest.unwrap_or_else(|| expr.with_args(args()))
    }

    fn rest(&self, mut indices: Vec<Expr>, like: &Expr) -> Option<Expr> {
        self.are_distinct(&indices).then(|| {
            indices.insert(0, Expr::new(Op::Field(self.field), [], Type::ints(), like.span));
            Expr::new(Op::Without, indices, Type::ints(), like.span)
        })
    }

    fn variable(slot: usize, like: &Expr) -> Expr {
        Expr::new(Op::Local(slot), [], Type::Int, like.span)
    }

    /// `without(a, i)`, or `without` of that at an index that allows for the items already gone.
    fn removal(&self, expr: &Expr) -> Option<Expr> {
        let [list, index] = &expr.args[..] else { return None };
        if let (Op::Without, [whole, first]) = (&list.op, &list.args[..])
            && self.is_list(whole)
            && first.op == Op::Arith(Arith::Max)
            && index.op == Op::Arith(Arith::Min)
            && index.args.iter().all(|arg| first.args.contains(arg))
            && self.are_distinct(&index.args)
        {
            return self.rest(index.args.clone(), expr);
        }
        let inner = if list.op == Op::Without { self.removal(list)? } else { list.clone() };
        let mut gone = self.left_out(&inner)?.to_vec();
        let Place::Pick { slot, offset } = self.place(index)? else { return None };
        let mut shift = 0;
        for earlier in gone.iter().filter_map(|index| self.index(index)) {
            if self.is_below(earlier, slot) {
                shift -= 1;
            } else if !self.is_below(slot, earlier) {
                return None;
            }
        }
        gone.push(Self::variable(slot, expr));
        self.rest(gone, expr).filter(|_| offset == shift)
    }

    /// `[a[k] for k in indices(a) if k != i and k != j]`
    fn filtered(&self, expr: &Expr) -> Option<Expr> {
        let (Op::For(slots), [source, body]) = (&expr.op, &expr.args[..]) else { return None };
        let counter = Self::variable(slots[0], expr);
        let (mut body, mut indices) = (body, Vec::new());
        while let (Op::Filter, [condition, inner]) = (&body.op, &body.args[..]) {
            for test in condition.conjuncts() {
                let is_exclusion =
                    test.op == Op::Compare(Compare::Ne) && test.args.contains(&counter);
                let other = test.args.iter().find(|&arg| *arg != counter && is_exclusion)?;
                indices.push(other.clone());
            }
            body = inner;
        }
        let (Op::Yield, [item]) = (&body.op, &body.args[..]) else { return None };
        let copies = item.op == Op::Index && self.is_list(&item.args[0]) && item.args[1] == counter;
        // A rest is in the order of the list, so that more can be removed from it by index.
        let is_forwards = source.op == Op::Range && self.is_every_index(source);
        self.rest(indices, expr).filter(|_| copies && is_forwards)
    }

    /// Flattens a concatenation, and joins slices such as `a[:i]` and `a[i + 1:]` into a rest.
    fn concatenation(&self, expr: &Expr) -> Expr {
        let mut pieces = Vec::new();
        flatten(expr, &mut pieces);
        let is_slice = |piece: &&Expr| piece.op == Op::Slice && self.is_list(&piece.args[0]);
        let slices: Vec<&Expr> = pieces.iter().copied().filter(is_slice).collect();
        let rest = self.between(slices).and_then(|indices| self.rest(indices, expr));
        if rest.is_some() {
            pieces.retain(|piece| !is_slice(piece));
        }
        let others = pieces.into_iter().map(|piece| self.with_rests(piece));
        expr.with_args(rest.into_iter().chain(others).collect::<Vec<_>>())
    }

    /// The indices between slices that together hold every other item once.
    fn between(&self, mut slices: Vec<&Expr>) -> Option<Vec<Expr>> {
        let (mut start, mut indices) = (Place::Start(0), Vec::new());
        loop {
            let next = slices.iter().position(|slice| self.place(&slice.args[1]) == Some(start))?;
            let slice = slices.swap_remove(next);
            let slot = match self.place(&slice.args[2])? {
                Place::Pick { slot, offset: 0 } => slot,
                end if end == Place::Length(0) || end == Place::Start(i64::MAX) => {
                    return slices.is_empty().then_some(indices);
                }
                _ => return None,
            };
            if matches!(start, Place::Pick { slot: last, .. } if !self.is_below(last, slot)) {
                return None;
            }
            indices.push(Self::variable(slot, slice));
            start = Place::Pick { slot, offset: 1 };
        }
    }
}

fn flatten<'e>(expr: &'e Expr, pieces: &mut Vec<&'e Expr>) {
    match expr.op {
        Op::Concat => expr.args.iter().for_each(|arg| flatten(arg, pieces)),
        _ => pieces.push(expr),
    }
}
