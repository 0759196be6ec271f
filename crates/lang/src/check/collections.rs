//! Types of lists, sets, tuples and loops.

use super::advice;
use super::scope::{Checker, distinct_names};
use super::types::{common_type, convert, mismatch};

use crate::diagnostic::{Checked, Span};
use crate::syntax::{self, Form, Name, Node};
use crate::{Builtin, Clause, Expr, Mistake, Op, Type};

/// Accepts what can be looped over. A tuple that is written out counts as a list, and a graph as
/// its vertices.
pub(super) fn collection(expr: Expr) -> Checked<Expr> {
    match &expr.ty {
        Type::List(_) | Type::Set => Ok(expr),
        Type::Graph => {
            let span = expr.span;
            Ok(Expr::new(Op::Call(Builtin::Vertices), [expr], Type::Set, span))
        }
        Type::Tuple(_) if expr.op == Op::Tuple => list_of(expr.args, expr.span),
        other => {
            let help = (*other == Type::Int).then_some(advice::RANGE);
            Err(expr.span.error(Mistake::NotACollection(other.clone())).maybe_help(help))
        }
    }
}

fn list_of(items: Vec<Expr>, span: Span) -> Checked<Expr> {
    let ty = common_type(items.iter());
    let typed = |item| convert(item, &ty).map_err(|found| mismatch(&found, found.span, &ty));
    let items: Checked<Vec<_>> = items.into_iter().map(typed).collect();
    Ok(Expr::new(Op::List, items?, Type::list(ty), span))
}

pub(super) fn length(collection: Expr, span: Span) -> Expr {
    Expr::new(Op::Call(Builtin::Len), [collection], Type::Int, span)
}

impl<'a> Checker<'a> {
    fn all(&mut self, nodes: &'a [Node<'a>]) -> Checked<Vec<Expr>> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    pub fn list(&mut self, items: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        let is_range = |item: &Node| matches!(item.form, Form::Range(_));
        if !items.iter().any(is_range) {
            return list_of(self.all(items)?, span);
        }
        let mut pieces = Vec::new();
        for run in items.chunk_by(|a, b| !is_range(a) && !is_range(b)) {
            pieces.push(match is_range(&run[0]) {
                true => self.expr(&run[0])?,
                false => self.uniform(Op::List, run, Type::Int, Type::ints(), span)?,
            });
        }
        Ok(if pieces.len() == 1 {
            pieces.remove(0)
        } else {
            Expr::new(Op::Concat, pieces, Type::ints(), span)
        })
    }

    pub fn tuple(&mut self, items: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        let items = self.all(items)?;
        let ty = Type::Tuple(items.iter().map(|item| item.ty.clone()).collect());
        if ty.size() > 1000 {
            return Err(span.error(Mistake::LargeTuple));
        }
        Ok(Expr::new(Op::Tuple, items, ty, span))
    }

    pub fn set(&mut self, items: &'a Node<'a>, span: Span) -> Checked<Expr> {
        let items = self.expr(items)?;
        match items.item_type() {
            Type::Int => Ok(Expr::new(Op::ToSet, [items], Type::Set, span)),
            other => {
                Err(span.error(Mistake::WrongMembers(other.clone())).help(advice::members(other)))
            }
        }
    }

    pub fn comprehension(
        &mut self,
        item: &'a Node<'a>,
        clauses: &'a [syntax::Clause<'a>],
        span: Span,
    ) -> Checked<Expr> {
        let outer = self.locals.len();
        self.depth += clauses.len();
        let clauses: Vec<_> =
            clauses.iter().map(|clause| self.clause(clause)).collect::<Checked<_>>()?;
        let item = self.expr(item)?;
        self.depth -= clauses.len();
        self.locals.truncate(outer);
        let ty = Type::list(item.ty.clone());
        let heart = Expr::new(Op::Yield, [item], ty.clone(), span);
        Ok(clauses.into_iter().rev().fold(heart, |body, clause| match clause {
            Clause::For(slots, source) => {
                Expr::new(Op::For(slots), [source, body], ty.clone(), span)
            }
            Clause::If(condition) => Expr::new(Op::Filter, [condition, body], ty.clone(), span),
            Clause::Let(slot, value) => Expr::new(Op::Let(slot), [value, body], ty.clone(), span),
        }))
    }

    /// Checks a clause, and leaves its names in scope.
    pub fn clause(&mut self, clause: &'a syntax::Clause<'a>) -> Checked<Clause> {
        let (names, node) = match clause {
            syntax::Clause::If(node) => return self.expect(node, &Type::Bool).map(Clause::If),
            syntax::Clause::Let(name, node) => {
                let value = self.expr(node)?;
                let (slot, local) = self.fresh_local(&value.ty, name.span);
                self.note_provenance(slot, &value);
                self.note_edges(slot, &value);
                self.locals.push((name.text, local));
                return Ok(Clause::Let(slot, value));
            }
            syntax::Clause::For(names, node) => (names, node),
        };
        distinct_names(names)?;
        let mut source = collection(Expr { span: node.span, ..self.expr(node)? })?;
        let types = match source.item_type().clone() {
            only if names.len() == 1 => vec![only],
            Type::Tuple(types) if types.len() == names.len() => types,
            Type::List(_) if self.program.is_board(&source) => {
                return Err(node.span.error(Mistake::RowsAsCells));
            }
            Type::List(item) => {
                let types = vec![*item; names.len()];
                source = self.unpack_rows(source, Type::Tuple(types.clone()));
                types
            }
            other => {
                let is_graph = source.op == Op::Call(Builtin::Vertices);
                let help = is_graph.then_some(advice::LOOP_OVER_EDGES);
                let error = node.span.error(Mistake::TooManyNames(other, names.len()));
                return Err(error.maybe_help(help));
            }
        };
        let bind = |(name, ty): (&Name<'a>, Type)| {
            let (slot, local) = self.fresh_local(&ty, name.span);
            self.note_provenance(slot, &source);
            self.locals.push((name.text, local));
            slot
        };
        Ok(Clause::For(names.iter().zip(types).map(bind).collect(), source))
    }

    fn unpack_rows(&mut self, rows: Expr, tuple: Type) -> Expr {
        let (span, ty) = (rows.span, Type::list(tuple.clone()));
        let (slot, row) = self.fresh_local(rows.item_type(), span);
        let heart =
            Expr::new(Op::Yield, [Expr::new(Op::Unpack, [row], tuple, span)], ty.clone(), span);
        Expr::new(Op::For(vec![slot]), [rows, heart], ty, span)
    }
}
