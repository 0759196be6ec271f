//! The built-in functions.

use super::collections::{collection, length};
use super::scope::{Checker, Meaning, wrap};
use crate::language::arithmetic::{Arith, Expansion, Unary};
use crate::language::diagnostic::{Checked, Span};
use crate::language::syntax::{Name, Node};
use crate::language::{Expr, Fold, Op, Type};

pub(super) const FUNCTIONS: [&str; 26] = [
    "len",
    "min",
    "max",
    "sum",
    "xor",
    "mex",
    "any",
    "all",
    "sorted",
    "reversed",
    "indices",
    "distinct",
    "count",
    "without",
    "abs",
    "gcd",
    "isqrt",
    "popcount",
    "v2",
    "is_prime",
    "is_square",
    "is_pow2",
    "is_fib",
    "divisors",
    "factors",
    "digits",
];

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
            (None, None) if FUNCTIONS.contains(&name.text) => self.built_in(name.text, nodes, span),
            (None, None) => Err(self.unknown(name, "function")),
            _ => {
                let hides = FUNCTIONS
                    .contains(&name.text)
                    .then_some("it hides the built-in function: rename it");
                Err(name
                    .span
                    .error(format!("`{}` is a value here, not a function", name.text))
                    .maybe_help(hides))
            }
        }
    }

    fn built_in(&mut self, name: &str, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        let pairwise = [("min", Arith::Min), ("max", Arith::Max), ("gcd", Arith::Gcd)];
        if let (Some(op), 2..) = (lookup(&pairwise, name), nodes.len()) {
            let values =
                nodes.iter().map(|node| self.expect(node, &Type::Int)).collect::<Checked<_>>()?;
            return Ok(balanced(op, values, span));
        }
        let wanted = if ["count", "without", "gcd"].contains(&name) { 2 } else { 1 };
        if nodes.len() != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(span
                .error(format!("`{name}` takes {wanted} argument{plural}, not {}", nodes.len())));
        }
        if let Some(function) = lookup(&Unary::ALL, name) {
            let gives = if function.is_test() { Type::Bool } else { Type::Int };
            self.uniform(Op::Unary(function), nodes, Type::Int, gives, span)
        } else if let Some(function) = lookup(&Expansion::ALL, name) {
            self.uniform(Op::Expand(function), nodes, Type::Int, Type::ints(), span)
        } else if name == "without" {
            let (mut list, mut bindings) = (self.indexable(&nodes[0])?, Vec::new());
            let index = self.place(&mut list, &nodes[1], &mut bindings)?;
            let ty = list.ty.clone();
            Ok(wrap(bindings, Expr::new(Op::Without, [list, index], ty, span)))
        } else {
            self.over_collection(name, nodes, span)
        }
    }

    fn over_collection(&mut self, name: &str, nodes: &'a [Node<'a>], span: Span) -> Checked<Expr> {
        let items = collection(self.expr(&nodes[0])?)?;
        let item = items.item_type().clone();
        let (op, ty) = match (name, &item) {
            ("indices", _) => {
                let last = Expr::arith(Arith::Sub, length(items, span), Expr::int(1, span), span);
                return Ok(Expr::new(Op::Range, [Expr::int(0, span), last], Type::ints(), span));
            }
            ("count", _) => {
                return Ok(Expr::new(
                    Op::Count,
                    [self.expect(&nodes[1], &item)?, items],
                    Type::Int,
                    span,
                ));
            }
            ("len", _) => (Op::Fold(Fold::Len), Type::Int),
            ("distinct", _) => (Op::Fold(Fold::Distinct), Type::Bool),
            ("reversed", _) => (Op::Reversed, Type::list(item.clone())),
            ("sum", Type::Int | Type::Bool) => (Op::Fold(Fold::Sum), Type::Int),
            ("xor", Type::Int) => (Op::Fold(Fold::Xor), Type::Int),
            ("min", Type::Int) => (Op::Fold(Fold::Min), Type::Int),
            ("max", Type::Int) => (Op::Fold(Fold::Max), Type::Int),
            ("mex", Type::Int) => (Op::Fold(Fold::Mex), Type::Int),
            ("sorted", Type::Int) => (Op::Sorted, Type::ints()),
            ("any", Type::Bool) => (Op::Fold(Fold::Any), Type::Bool),
            ("all", Type::Bool) => (Op::Fold(Fold::All), Type::Bool),
            _ => {
                let wanted = if ["any", "all"].contains(&name) { "conditions" } else { "integers" };
                return Err(nodes[0]
                    .span
                    .error(format!("`{name}` needs {wanted}, but each item is {item}")));
            }
        };
        Ok(Expr::new(op, [items], ty, span))
    }
}

fn lookup<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// Joins values in a shallow tree, however many there are.
fn balanced(op: Arith, mut values: Vec<Expr>, span: Span) -> Expr {
    if values.len() == 1 {
        return values.remove(0);
    }
    let right = values.split_off(values.len() / 2);
    Expr::arith(op, balanced(op, values, span), balanced(op, right, span), span)
}
