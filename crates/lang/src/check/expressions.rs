//! Types of operators and conditions.

use super::advice;
use super::calls::{Argument, argument, call};
use super::scope::Checker;
use super::types::{typed, unify};
use crate::Builtin;
use crate::arithmetic::Arith;
use crate::builtins::Takes;
use crate::diagnostic::{Checked, Span};
use crate::syntax::{Form, MOST_NESTING, Name, Node, too_deep};
use crate::{Expr, Mistake, Op, Type, Value};

impl<'a> Checker<'a> {
    pub fn expr(&mut self, node: &'a Node<'a>) -> Checked<Expr> {
        self.count_node(node.span)?;
        if self.depth > 2 * MOST_NESTING {
            return Err(too_deep(node.span));
        }
        self.depth += 1;
        let checked = self.form(node);
        self.depth -= 1;
        let expr = checked?;
        self.refuse_digit_as_operand(&expr)?;
        Ok(expr)
    }

    pub fn expect(&mut self, node: &'a Node<'a>, ty: &Type) -> Checked<Expr> {
        typed(self.expr(node)?, ty, node.span)
    }

    fn form(&mut self, node: &'a Node<'a>) -> Checked<Expr> {
        let span = node.span;
        let leaf = |op, ty| Ok(Expr::new(op, [], ty, span));
        match &node.form {
            Form::Int(value) => Ok(Expr::int(*value, span)),
            Form::Bool(value) => leaf(Op::Const((*value).into()), Type::Bool),
            Form::Character(character) => {
                self.quoted.insert(span);
                Ok(Expr::int(u32::from(*character).into(), span))
            }
            Form::Text(text) => {
                self.quoted.insert(span);
                leaf(Op::Const(Value::codes(text)), Type::ints())
            }
            Form::Name(text) => self.name(Name { text, span }),
            Form::Turn => {
                self.program.uses_turn = true;
                leaf(Op::Turn, Type::Int)
            }
            Form::Negate(inner) => self
                .expect(inner, &Type::Int)
                .map(|it| Expr::arith(Arith::Sub, Expr::int(0, span), it, span)),
            Form::Not(inner) => {
                self.uniform(Op::Not, std::slice::from_ref(inner), Type::Bool, Type::Bool, span)
            }
            Form::And(nodes) => self.uniform(Op::And, nodes, Type::Bool, Type::Bool, span),
            Form::Or(nodes) => self.uniform(Op::Or, nodes, Type::Bool, Type::Bool, span),
            Form::Range(ends) => {
                let range = self.uniform(Op::Range, &ends[..], Type::Int, Type::ints(), span)?;
                self.refuse_cells_beside_number(&range.args[0], &range.args[1])?;
                Ok(range)
            }
            Form::Binary(op, pair) => self.operands(*op, pair, span),
            Form::Chain(relations, operands) => self.chain(relations, operands, span),
            Form::Conditional(parts) => self.conditional(parts, span),
            Form::List(items) => self.list(items, span),
            Form::Tuple(items) => self.tuple(items, span),
            Form::Set(items) => self.set(items, span),
            Form::Comprehension(item, clauses) => self.comprehension(item, clauses, span),
            Form::Index(pair) => self.index(pair, span),
            Form::Slice(list, ends) => self.slice(list, ends, span),
            Form::Call(name, arguments) => self.call(*name, arguments, span),
        }
    }

    /// An operation whose arguments all have one type.
    pub fn uniform(
        &mut self,
        op: Op,
        nodes: &'a [Node<'a>],
        takes: Type,
        gives: Type,
        span: Span,
    ) -> Checked<Expr> {
        let args: Checked<Vec<_>> = nodes.iter().map(|node| self.expect(node, &takes)).collect();
        Ok(Expr::new(op, args?, gives, span))
    }

    fn operands(
        &mut self,
        op: Arith,
        [left, right]: &'a [Node<'a>; 2],
        span: Span,
    ) -> Checked<Expr> {
        binary(op, self.expr(left)?, self.expr(right)?, span)
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: &'a [Node<'a>; 3],
        span: Span,
    ) -> Checked<Expr> {
        let condition = self.expect(condition, &Type::Bool)?;
        let [then, otherwise] = unify(self.expr(then)?, self.expr(otherwise)?, otherwise.span)?;
        let ty = then.ty.clone();
        Ok(Expr::new(Op::If, [condition, then, otherwise], ty, span))
    }
}

/// `g - PAIRS` or `g | PAIRS`, where one pair may stand for a list of it.
fn changed_graph(op: Arith, graph: Expr, mut edges: Expr, span: Span) -> Checked<Expr> {
    let builtin = if op == Arith::Sub { Builtin::WithoutEdges } else { Builtin::WithEdges };
    let place = edges.span;
    if edges.ty == Type::pair() {
        edges = Expr::new(Op::List, [edges], Type::list(Type::pair()), place);
    }
    let edges = argument(builtin.name(), Argument { expr: edges, span: place }, Takes::Pairs, &[])?;
    Ok(call(builtin, [graph, edges], span))
}

pub(super) fn binary(op: Arith, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
    let (op, args) = match (op, &left.ty, &right.ty) {
        (_, Type::Int, Type::Int) => return Ok(Expr::arith(op, left, right, span)),
        (Arith::Or, Type::Set, Type::Set) => (Op::Union, [left, right]),
        (Arith::And, Type::Set, Type::Set) => (Op::Intersection, [left, right]),
        (Arith::Sub, Type::Set, Type::Set) => (Op::Difference, [left, right]),
        (Arith::Sub | Arith::Or, Type::Graph, Type::List(_) | Type::Tuple(_)) => {
            return changed_graph(op, left, right, span);
        }
        (Arith::Add, Type::List(_), Type::List(_)) => (Op::Concat, unify(left, right, span)?),
        (Arith::Mul, Type::List(_), Type::Int) => (Op::Repeat, [left, right]),
        (Arith::Mul, Type::Int, Type::List(_)) => (Op::Repeat, [right, left]),
        (_, first, second) => {
            let error = span.error(Mistake::WrongOperands(first.clone(), second.clone()));
            return Err(error.help(advice::operands(op, first, second)));
        }
    };
    let ty = args[0].ty.clone();
    Ok(Expr::new(op, args, ty, span))
}
