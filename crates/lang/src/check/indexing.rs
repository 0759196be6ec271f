//! Indices and slices.

use super::calls::call;
use super::collections::length;
use super::scope::{Checker, wrap};
use super::types::{mismatch, typed};
use super::writes::PlaceLoop;
use crate::arithmetic::{Arith, Compare};
use crate::diagnostic::{Checked, Span};
use crate::syntax::{Form, Node};
use crate::{Builtin, Expr, Mistake, Op, Type};

/// `list[index]`.
pub(super) fn item(list: Expr, index: Expr, span: Span) -> Expr {
    let ty = list.item_type().clone();
    Expr::new(Op::Index, [list, index], ty, span)
}

fn require_list(expr: Expr, span: Span) -> Checked<Expr> {
    match expr.ty {
        Type::List(_) => Ok(expr),
        _ => Err(mismatch(&expr, span, &Type::ints())),
    }
}

fn has_rows(list: &Expr) -> bool {
    matches!(list.item_type(), Type::List(_))
}

impl<'a> Checker<'a> {
    pub fn indexable(&mut self, node: &'a Node<'a>) -> Checked<Expr> {
        require_list(self.expr(node)?, node.span)
    }

    /// An index into `list`. A literal negative one counts from the end, and so needs `list` shared.
    pub fn place(
        &mut self,
        list: &mut Expr,
        node: &'a Node<'a>,
        bindings: &mut Vec<(usize, Expr)>,
    ) -> Checked<Expr> {
        let index = self.expect(node, &Type::Int)?;
        if !matches!(node.form, Form::Int(..0)) {
            return Ok(index);
        }
        let whole = std::mem::replace(list, Expr::int(0, node.span));
        *list = self.share(whole, bindings);
        Ok(Expr::arith(Arith::Add, length(list.clone(), node.span), index, node.span))
    }

    pub fn index(&mut self, [list, index]: &'a [Node<'a>; 2], span: Span) -> Checked<Expr> {
        let whole = self.expr(list)?;
        match &whole.ty {
            Type::Tuple(types) => {
                let is_meant = |&at: &usize| matches!(index.form, Form::Int(n) if n == at as i64);
                let Some(member) = (0..types.len()).find(is_meant) else {
                    return Err(index.span.error(Mistake::TupleIndex(types.len() - 1)));
                };
                let ty = types[member].clone();
                Ok(Expr::new(Op::Member(member), [whole], ty, span))
            }
            Type::Graph => Err(span.error(Mistake::GraphIndex)),
            _ => {
                let mut bindings = Vec::new();
                let found =
                    self.subscripted(require_list(whole, list.span)?, index, &mut bindings, span)?;
                Ok(wrap(bindings, found))
            }
        }
    }

    /// An item of `list`, or a cell of it if `node` is a pair.
    fn subscripted(
        &mut self,
        mut list: Expr,
        node: &'a Node<'a>,
        bindings: &mut Vec<(usize, Expr)>,
        span: Span,
    ) -> Checked<Expr> {
        match &node.form {
            Form::Tuple(halves) if halves.len() == 2 && has_rows(&list) => {
                for half in halves {
                    let index = self.place(&mut list, half, bindings)?;
                    list = item(list, index, span);
                }
                Ok(list)
            }
            Form::Int(_) => {
                let index = self.place(&mut list, node, bindings)?;
                Ok(item(list, index, span))
            }
            _ => match self.expr(node)? {
                pair if pair.ty == Type::pair() && has_rows(&list) => {
                    let [row, column] = self.halves(pair, bindings);
                    Ok(item(item(list, row, span), column, span))
                }
                index => Ok(item(list, typed(index, &Type::Int, node.span)?, span)),
            },
        }
    }

    /// The one or two indices that `node` gives into `target`, which a move writes to. For a
    /// collection they are those of any item, and `loops` gets the loop over it.
    pub(super) fn indices_of_target(
        &mut self,
        target: &Expr,
        node: &'a Node<'a>,
        name: Span,
        loops: &mut Vec<PlaceLoop>,
    ) -> Checked<Vec<Expr>> {
        let target = require_list(target.clone(), name)?;
        let mut index = |list: &Expr, node: &'a Node<'a>| -> Checked<Expr> {
            let index = self.expr(node)?;
            Ok(match node.form {
                Form::Int(..0) => {
                    Expr::arith(Arith::Add, length(list.clone(), node.span), index, node.span)
                }
                _ => index,
            })
        };
        if let Form::Tuple(halves) = &node.form
            && let ([row, column], true) = (&halves[..], has_rows(&target))
        {
            let row = typed(index(&target, row)?, &Type::Int, row.span)?;
            let cells = item(target, row.clone(), node.span);
            return Ok(vec![row, typed(index(&cells, column)?, &Type::Int, column.span)?]);
        }
        let index = index(&target, node)?;
        let is_collection = matches!(index.ty, Type::List(_) | Type::Set);
        let index = if is_collection { self.any_place_of(index, loops) } else { index };
        match index {
            pair if pair.ty == Type::pair() && has_rows(&target) => {
                let half = |half| Expr::new(Op::Member(half), [pair.clone()], Type::Int, pair.span);
                Ok(vec![half(0), half(1)])
            }
            index => Ok(vec![typed(index, &Type::Int, node.span)?]),
        }
    }

    pub fn slice(
        &mut self,
        list: &'a Node<'a>,
        [from, to, step]: &'a [Option<Box<Node<'a>>>; 3],
        span: Span,
    ) -> Checked<Expr> {
        let (mut list, mut bindings) = (self.indexable(list)?, Vec::new());
        let mut end = |end: &'a Option<Box<Node<'a>>>| {
            end.as_ref().map(|node| self.place(&mut list, node, &mut bindings)).transpose()
        };
        let (from, to) = (end(from)?, end(to)?);
        let int = |value| Expr::int(value, span);
        let Some(step) = step else {
            let ty = list.ty.clone();
            let args = [list, from.unwrap_or(int(0)), to.unwrap_or(int(i64::MAX))];
            return Ok(wrap(bindings, Expr::new(Op::Slice, args, ty, span)));
        };
        let step = self.expect(step, &Type::Int)?;
        let step = self.share(step, &mut bindings);
        // Which end of the list an open end stands for depends on the direction.
        let open = |forwards: i64, backwards: i64| {
            let rises =
                Expr::new(Op::Compare(Compare::Gt), [step.clone(), int(0)], Type::Bool, span);
            Expr::new(Op::If, [rises, int(forwards), int(backwards)], Type::Int, span)
        };
        let (from, to) = (from.unwrap_or(open(0, i64::MAX)), to.unwrap_or(open(i64::MAX, -1)));
        Ok(wrap(bindings, call(Builtin::Stepped, [list, from, to, step], span)))
    }
}
