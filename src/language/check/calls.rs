//! Calls of shorthands and of built-in functions.

use super::collections::{collection, length};
use super::scope::{Checker, Meaning, wrap};
use crate::language::arithmetic::Arith;
use crate::language::builtins::{self, Gives, Operator, Takes};
use crate::language::diagnostic::{Checked, Span};
use crate::language::syntax::{Name, Node};
use crate::language::{Builtin, Expr, Op, Type};

/// The right spelling for a function of another language.
pub(super) fn foreign_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write `a..b`, which includes both ends: `range(a, b)` is `a..b - 1`",
        "sqrt" => "write `isqrt`, which rounds down",
        "pow" => "write `a ** b`",
        "size" | "length" => "write `len`",
        "sort" => "write `sorted`",
        "set" => "write `{x for x in xs}`",
        "list" => "write `[x for x in xs]`",
        "int" => "to count a condition, write `(1 if c else 0)`",
        "str" => "`digits(n)` lists the digits of a number",
        "enumerate" => "write `for i in indices(xs)`",
        "floor" | "ceil" => "`a // b` rounds down, and `(a + b - 1) // b` rounds up",
        "__gcd" => "write `gcd`",
        "__builtin_popcount" | "__builtin_popcountll" => "write `popcount`",
        "__builtin_ctz" | "__builtin_ctzll" => "write `v2`",
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    pub fn call(&mut self, name: Name<'a>, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        match (self.local(name.text), self.global(name.text)) {
            (None, Some(Meaning::Shorthand(shorthand))) => {
                let values = nodes.iter().map(|node| self.expr(node)).collect::<Checked<_>>()?;
                self.expand(shorthand, values, span)
            }
            (None, None) if Builtin::exists(name.text) => self.built_in(name.text, nodes, span),
            (None, None) => Err(self.unknown(name, "function")),
            _ => {
                let hides = Builtin::exists(name.text)
                    .then_some("it hides the built-in function: rename it");
                Err(name
                    .span
                    .error(format!("`{}` is a value here, not a function", name.text))
                    .maybe_help(hides))
            }
        }
    }

    fn built_in(&mut self, name: &str, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        let fitting =
            Builtin::named(name).find(|builtin| builtin.definition().accepts_count(nodes.len()));
        let builtin = fitting.ok_or_else(|| span.error(wrong_count(name, nodes.len())))?;
        let definition = builtin.definition();
        if let builtins::Meaning::Operator(operator) = definition.meaning {
            return self.operator(operator, nodes, span);
        }
        let mut arguments: Vec<Expr> = Vec::new();
        for (node, &takes) in nodes.iter().zip(definition.takes) {
            arguments.push(self.argument(name, node, takes, &arguments)?);
        }
        let ty = match definition.gives {
            Gives::Int => Type::Int,
            Gives::Bool => Type::Bool,
            Gives::Ints => Type::ints(),
            Gives::Items => Type::list(arguments[0].item_type().clone()),
        };
        Ok(Expr::new(Op::Call(builtin), arguments, ty, span))
    }

    fn argument(
        &mut self,
        function: &str,
        node: &'a Node<'a>,
        takes: Takes,
        earlier: &[Expr],
    ) -> Checked<Expr> {
        let (allowed, wanted): (&[Type], _) = match takes {
            Takes::Int => return self.expect(node, &Type::Int),
            Takes::Item => return self.expect(node, earlier[0].item_type()),
            Takes::Collection => return collection(self.expr(node)?),
            Takes::Ints => (&[Type::Int], "integers"),
            Takes::IntsOrConditions => (&[Type::Int, Type::Bool], "integers"),
            Takes::Conditions => (&[Type::Bool], "conditions"),
        };
        let items = collection(self.expr(node)?)?;
        match items.item_type() {
            item if allowed.contains(item) => Ok(items),
            item => Err(node
                .span
                .error(format!("`{function}` needs {wanted}, but each item is {item}"))),
        }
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

fn wrong_count(name: &str, given: usize) -> String {
    let mut counts: Vec<usize> =
        Builtin::named(name).map(|builtin| builtin.definition().takes.len()).collect();
    counts.sort_unstable();
    let plural = if counts == [1] { "" } else { "s" };
    let counts: Vec<String> = counts.iter().map(usize::to_string).collect();
    format!("`{name}` takes {} argument{plural}, not {given}", counts.join(" or "))
}

/// Joins values in a shallow tree, however many there are.
fn balanced(op: Arith, mut values: Vec<Expr>, span: Span) -> Expr {
    if values.len() == 1 {
        return values.remove(0);
    }
    let right = values.split_off(values.len() / 2);
    Expr::arith(op, balanced(op, values, span), balanced(op, right, span), span)
}
