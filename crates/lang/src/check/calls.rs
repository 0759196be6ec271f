//! Calls of shorthands and of built-in functions.

use super::advice;
use super::collections::{collection, length};
use super::scope::{Checker, Meaning, Provenance, wrap};
use super::types::{convert, typed};
use crate::arithmetic::Arith;
use crate::builtins::{self, Gives, Operator, Takes};
use crate::diagnostic::{Checked, Span};
use crate::syntax::{Form, Name, Node};
use crate::{Builtin, Expr, Mistake, MoveRule, Op, Type};

/// An argument that has been checked by itself, and where it is written.
pub(super) struct Argument {
    pub expr: Expr,
    pub span: Span,
}

impl<'a> Checker<'a> {
    pub fn call(&mut self, name: Name<'a>, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        match (self.local(name.text), self.global(name.text)) {
            (None, Some(Meaning::Shorthand(shorthand))) => {
                let values = nodes.iter().map(|node| self.expr(node)).collect::<Checked<_>>()?;
                self.expand(shorthand, values, span)
            }
            (None, None) if Builtin::exists(name.text) => self.built_in(name.text, nodes, span),
            (None, None) if name.text == "winning" => self.winning(nodes, span),
            (None, None) => Err(self.unknown(name, "function")),
            _ => {
                let hides = Builtin::exists(name.text).then_some(advice::RENAME_TO_CALL);
                Err(name.span.error(Mistake::NotAFunction(name.text.into())).maybe_help(hides))
            }
        }
    }

    fn winning(&mut self, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        let [Node { form: Form::Name(text), span: place, .. }] = nodes else {
            return Err(span.error(Mistake::WinningWithoutName));
        };
        let (slot, list) = self.fresh_local(&Type::ints(), span);
        let elsewhere = || span.error(Mistake::WinningOutsideColumn);
        self.winning.as_mut().ok_or_else(elsewhere)?.push((Name { text, span: *place }, slot));
        let is_character = |rule: &MoveRule| {
            rule.variables
                .iter()
                .any(|(own, slot)| **own == **text && rule.characters.contains(slot))
        };
        if self.program.moves.iter().any(is_character) {
            self.provenances.insert(slot, Provenance::Elsewhere);
        }
        Ok(list)
    }

    fn built_in(&mut self, name: &str, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        let operator =
            Builtin::named(name).find_map(|builtin| match builtin.definition().meaning {
                builtins::Meaning::Operator(operator) => {
                    builtin.definition().accepts_count(nodes.len()).then_some(operator)
                }
                _ => None,
            });
        if let Some(operator) = operator {
            return self.operator(operator, nodes, span);
        }
        let check = |node: &'a Node<'a>| Ok(Argument { expr: self.expr(node)?, span: node.span });
        let mut written: Vec<Argument> = nodes.iter().map(check).collect::<Checked<_>>()?;
        let mut bindings = Vec::new();
        let builtin = self.choose_function(name, &mut written, &mut bindings, span)?;
        let mut arguments: Vec<Expr> = Vec::new();
        for (given, &takes) in written.into_iter().zip(builtin.definition().takes) {
            arguments.push(argument(name, given, takes, &arguments)?);
        }
        if let (Builtin::Count, [items, wanted]) = (builtin, &arguments[..]) {
            self.refuse_strangers_beside(wanted, items)?;
        }
        Ok(wrap(bindings, call(builtin, arguments, span)))
    }

    fn operator(&mut self, operator: Operator, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        Ok(match operator {
            Operator::Pairwise(op) => {
                let values = nodes.iter().map(|node| self.expect(node, &Type::Int));
                balanced(op, values.collect::<Checked<_>>()?, span)
            }
            Operator::Indices => {
                let len = length(collection(self.expr(&nodes[0])?)?, span);
                let last = Expr::arith(Arith::Sub, len, Expr::int(1, span), span);
                Expr::new(Op::Range, [Expr::int(0, span), last], Type::ints(), span)
            }
            Operator::Reversed => {
                let items = collection(self.expr(&nodes[0])?)?;
                let ty = Type::list(items.item_type().clone());
                Expr::new(Op::Reversed, [items], ty, span)
            }
            Operator::Without => {
                let (mut list, mut bindings) = (self.indexable(&nodes[0])?, Vec::new());
                let index = self.place(&mut list, &nodes[1], &mut bindings)?;
                let ty = list.ty.clone();
                wrap(bindings, Expr::new(Op::Without, [list, index], ty, span))
            }
        })
    }
}

/// A call with arguments of the right types.
pub(super) fn call(builtin: Builtin, arguments: impl Into<Vec<Expr>>, span: Span) -> Expr {
    let arguments = arguments.into();
    let items = || Type::list(arguments[0].item_type().clone());
    let ty = match builtin.definition().gives {
        Gives::Int => Type::Int,
        Gives::Bool => Type::Bool,
        Gives::Ints => Type::ints(),
        Gives::Items => items(),
        Gives::ListsOfItems => Type::list(items()),
        Gives::Set => Type::Set,
        Gives::Sets => Type::list(Type::Set),
        Gives::Pairs => Type::list(Type::pair()),
        Gives::ListsOfPairs => Type::list(Type::list(Type::pair())),
        Gives::Graph => Type::Graph,
    };
    Expr::new(Op::Call(builtin), arguments, ty, span)
}

pub(super) fn argument(
    function: &str,
    given: Argument,
    takes: Takes,
    earlier: &[Expr],
) -> Checked<Expr> {
    let Argument { expr, span } = given;
    let pairs = [Type::pair(), Type::ints()];
    let (allowed, wanted): (&[Type], _) = match takes {
        Takes::Int => return typed(expr, &Type::Int, span),
        Takes::Set => return typed(expr, &Type::Set, span),
        Takes::Graph => return typed(expr, &Type::Graph, span),
        Takes::Item => return typed(expr, earlier[0].item_type(), span),
        Takes::Same => return Ok(expr),
        Takes::Board => {
            let rows = convert(expr, &Type::rows());
            return rows.map_err(|found| span.error(Mistake::NotRows(function.into(), found.ty)));
        }
        Takes::Collection => return collection(expr),
        Takes::Vertices if expr.ty == Type::Int => return Ok(expr),
        Takes::Cells if expr.ty == Type::pair() => return Ok(expr),
        Takes::Ints | Takes::Vertices => (&[Type::Int], "integers"),
        Takes::IntsOrConditions => (&[Type::Int, Type::Bool], "integers"),
        Takes::Conditions => (&[Type::Bool], "conditions"),
        Takes::Pairs | Takes::Cells if expr.op == Op::List && expr.args.is_empty() => {
            return typed(expr, &Type::list(Type::pair()), span);
        }
        Takes::Pairs | Takes::Cells => (&pairs, "pairs"),
    };
    let items = collection(expr)?;
    match items.item_type() {
        item if allowed.contains(item) => Ok(items),
        item => Err(span.error(Mistake::WrongItems(function.into(), wanted, item.clone()))),
    }
}

pub(super) fn wrong_count(name: &str, given: usize) -> Mistake {
    let definitions = Builtin::named(name).map(Builtin::definition);
    let mut counts: Vec<usize> = definitions
        .flat_map(|definition| definition.fewest_arguments()..=definition.takes.len())
        .collect();
    counts.sort_unstable();
    counts.dedup();
    Mistake::argument_count(name, &counts, given)
}

/// Joins values in a shallow tree, however many there are.
fn balanced(op: Arith, mut values: Vec<Expr>, span: Span) -> Expr {
    if values.len() == 1 {
        return values.remove(0);
    }
    let right = values.split_off(values.len() / 2);
    Expr::arith(op, balanced(op, values, span), balanced(op, right, span), span)
}
