//! Comparisons and `in`. An order between anything but integers is rewritten in other operations.

use super::calls::call;
use super::collections::collection;
use super::scope::{Checker, wrap};
use super::types::{typed, unify};
use crate::arithmetic::Compare;
use crate::diagnostic::{Checked, Span};
use crate::syntax::{Node, Relation};
use crate::{Builtin, Expr, Op, Type, Value};

fn condition(op: Op, args: impl Into<Vec<Expr>>, span: Span) -> Expr {
    Expr::new(op, args, Type::Bool, span)
}

/// Whether its values are in order like the words of a dictionary.
fn is_ordered(ty: &Type) -> bool {
    match ty {
        Type::Int => true,
        Type::List(item) => is_ordered(item),
        Type::Tuple(types) => types.iter().all(is_ordered),
        Type::Bool | Type::Set | Type::Graph => false,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn chain(
        &mut self,
        relations: &[Relation],
        operands: &'a [Node<'a>],
        span: Span,
    ) -> Checked<Expr> {
        let mut left = self.expr(&operands[0])?;
        let mut right = self.expr(&operands[1])?;
        let mut bindings = Vec::new();
        if relations.len() == 1 {
            return self.relate(relations[0], left, right, span);
        }
        if !right.args.is_empty() {
            left = self.share(left, &mut bindings);
            right = self.share(right, &mut bindings);
        }
        let mut links = vec![self.relate(relations[0], left, right.clone(), span)?];
        for (&relation, operand) in relations.iter().zip(&operands[1..]).skip(1) {
            // Later middles are evaluated twice, which only costs time.
            self.count_copy(&right)?;
            let next = self.expr(operand)?;
            let middle = std::mem::replace(&mut right, next.clone());
            links.push(self.relate(relation, middle, next, span)?);
        }
        Ok(wrap(bindings, condition(Op::And, links, span)))
    }

    fn relate(&mut self, relation: Relation, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
        match relation {
            Relation::Compare(op @ (Compare::Eq | Compare::Ne)) => {
                let [left, right] = unify(left, right, span)?;
                self.refuse_strangers_beside(&left, &right)?;
                self.refuse_strangers_beside(&right, &left)?;
                self.refuse_cells_beside_number(&left, &right)?;
                Ok(condition(Op::Compare(op), [left, right], span))
            }
            Relation::Compare(op) => self.order(op, left, right, span),
            Relation::In => self.membership(left, right, span),
            Relation::NotIn => Ok(condition(Op::Not, [self.membership(left, right, span)?], span)),
        }
    }

    fn order(&mut self, op: Compare, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
        let sides = match (&left.ty, &right.ty) {
            (Type::Set, Type::Set) => return Ok(self.inclusion(op, left, right, span)),
            (first, second)
                if [first, second].iter().all(|ty| ty.is_sequence() && is_ordered(ty)) =>
            {
                [call(Builtin::Order, unify(left, right, span)?, span), Expr::int(0, span)]
            }
            _ => {
                self.refuse_bare_digit_beside(&left, &right)?;
                self.refuse_bare_digit_beside(&right, &left)?;
                self.refuse_cells_beside_number(&left, &right)?;
                let (first, second) = (left.span, right.span);
                [typed(left, &Type::Int, first)?, typed(right, &Type::Int, second)?]
            }
        };
        Ok(condition(Op::Compare(op), sides, span))
    }

    /// `a <= b` is `a - b == {}`, and `a < b` also needs `a != b`.
    fn inclusion(&mut self, op: Compare, left: Expr, right: Expr, span: Span) -> Expr {
        let mut bindings = Vec::new();
        let is_proper = matches!(op, Compare::Lt | Compare::Gt);
        let mut sides = [left, right]
            .map(|side| if is_proper { self.share(side, &mut bindings) } else { side });
        if matches!(op, Compare::Gt | Compare::Ge) {
            sides.reverse();
        }
        let differ = is_proper.then(|| condition(Op::Compare(Compare::Ne), sides.clone(), span));
        let rest = Expr::new(Op::Difference, sides, Type::Set, span);
        let empty = Expr::new(Op::Const(Value::Set(0)), [], Type::Set, span);
        let is_included = condition(Op::Compare(Compare::Eq), [rest, empty], span);
        match differ {
            Some(differ) => wrap(bindings, condition(Op::And, [is_included, differ], span)),
            None => is_included,
        }
    }

    /// The call of `edges` that `expr` is, or names.
    fn as_edges(&self, expr: &Expr) -> Option<Expr> {
        match expr.op {
            Op::Call(Builtin::Edges) => Some(expr.clone()),
            Op::Local(slot) => self.edge_lists.get(&slot).cloned(),
            _ => None,
        }
    }

    /// Lets `in` mean the same for the local in `slot` as for its `value`.
    pub(super) fn note_edges(&mut self, slot: usize, value: &Expr) {
        self.edge_lists.extend(self.as_edges(value).map(|edges| (slot, edges)));
    }

    fn membership(&mut self, item: Expr, source: Expr, span: Span) -> Checked<Expr> {
        let mut source = collection(self.as_edges(&source).unwrap_or(source))?;
        let place = item.span;
        let item = typed(item, source.item_type(), place)?;
        // Neither needs the list, and an edge of a graph may be named from either end.
        let direct = match source.op {
            Op::Call(Builtin::Cells) => Builtin::Inside,
            Op::Call(Builtin::Edges) => Builtin::HasEdge,
            _ => {
                self.refuse_strangers_beside(&item, &source)?;
                self.refuse_strangers_beside(&source, &item)?;
                return Ok(condition(Op::Contains, [item, source], span));
            }
        };
        let mut bindings = Vec::new();
        let [first, second] = self.halves(item, &mut bindings);
        Ok(wrap(bindings, call(direct, [source.args.remove(0), first, second], span)))
    }
}
