//! Writes a term in the rule language, with no more brackets than a reader needs.

use super::term::{Head, Term};
use caniwin_lang::arithmetic::{Arith, Compare};

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    If,
    Or,
    And,
    Not,
    Comparison,
    /// These two are always bracketed inside another operation, since languages differ on them.
    Xor,
    Mask,
    Sum,
    Product,
    Atom,
}

use Binding::{And, Atom, Comparison, If, Mask, Not, Or, Product, Sum, Xor};

/// An expression as text. Emitted code is bracketed by the same rules.
#[derive(Clone)]
pub(super) struct Printed {
    pub text: String,
    binding: Binding,
}

impl Binding {
    pub fn of(self, text: impl Into<String>) -> Printed {
        Printed { text: text.into(), binding: self }
    }
}

pub(super) fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Printed {
    /// In brackets, unless it binds at least as tightly as `least`.
    pub fn at(&self, least: Binding) -> String {
        if self.binding < least { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn number(value: i64) -> Self {
        if value < 0 { Sum } else { Atom }.of(value.to_string())
    }

    pub fn call(name: &str, args: &[Self]) -> Self {
        Atom.of(format!("{name}({})", joined(args.iter().map(|arg| &arg.text), ", ")))
    }

    /// For `and`, `or` and `^`. Any other of them inside is bracketed, for the reader.
    pub fn series(own: Binding, word: &str, operands: &[Self]) -> Self {
        let least = if own == Xor { Atom } else { Not };
        let operand = |each: &Self| each.at(if each.binding == own { own } else { least });
        own.of(joined(operands.iter().map(operand), &format!(" {word} ")))
    }

    /// As the rule language and Python write it.
    pub fn arith(op: Arith, sides: &[Self]) -> Self {
        let (own, left, symbol, right) = match op {
            Arith::Add => (Sum, Sum, "+", Product),
            Arith::Sub => (Sum, Sum, "-", Product),
            Arith::Mul => (Product, Product, "*", Atom),
            Arith::Div => (Product, Product, "//", Atom),
            Arith::Mod => (Product, Product, "%", Atom),
            Arith::And => (Mask, Atom, "&", Atom),
            Arith::Xor => return Self::series(Xor, "^", sides),
            Arith::Min => return Self::call("min", sides),
            Arith::Max => return Self::call("max", sides),
            Arith::Gcd => return Self::call("gcd", sides),
            Arith::Pow | Arith::Or | Arith::Shl | Arith::Shr => {
                unreachable!("the search makes no formula with {op:?}")
            }
        };
        own.of(format!("{} {symbol} {}", sides[0].at(left), sides[1].at(right)))
    }

    pub fn compare(op: Compare, sides: &[Self]) -> Self {
        let symbol = match op {
            Compare::Eq => "==",
            Compare::Ne => "!=",
            Compare::Lt => "<",
            Compare::Le => "<=",
            Compare::Gt => ">",
            Compare::Ge => ">=",
        };
        Comparison.of(format!("{} {symbol} {}", sides[0].at(Sum), sides[1].at(Sum)))
    }
}

/// A character that can't be seen stays a number.
fn in_single_quotes(code: i64) -> String {
    match u32::try_from(code).ok().and_then(char::from_u32) {
        Some(special @ ('\'' | '\\')) => format!("'\\{special}'"),
        Some(visible) if !visible.is_control() && visible != char::REPLACEMENT_CHARACTER => {
            format!("'{visible}'")
        }
        _ => code.to_string(),
    }
}

impl Term {
    pub fn show(&self, names: &[String]) -> String {
        self.printed(names).text
    }

    fn printed(&self, names: &[String]) -> Printed {
        let operand = |arg: &Self| match (&self.head, &arg.head) {
            // The rule language refuses a number beside `^`, which looks like a power.
            (Head::Arith(Arith::Xor), Head::Number(number @ 2..)) => Atom.of(format!("({number})")),
            _ => arg.printed(names),
        };
        let args: &[Printed] = &self.args.iter().map(operand).collect::<Vec<_>>();
        let first = |least: Binding| args[0].at(least);
        let list = |items: &[i64]| format!("[{}]", joined(items, ", "));
        match &self.head {
            Head::Variable(index) => Atom.of(&names[*index]),
            Head::Number(value) => Printed::number(*value),
            Head::Character(code) => Atom.of(in_single_quotes(*code)),
            Head::Truth(value) => Atom.of(value.to_string()),
            Head::Arith(op) => Printed::arith(*op, args),
            Head::Unary(function) => Printed::call(function.name(), args),
            Head::Distance => Printed::call("abs", &[Printed::arith(Arith::Sub, args)]),
            Head::Golden => {
                Product.of(format!("({} + isqrt(5 * {} ** 2)) // 2", first(Sum), first(Atom)))
            }
            Head::Surd(surd) => surd.times(&self.args[0]).printed(names),
            Head::TimesRoot(radicand) => {
                Atom.of(format!("isqrt({radicand} * {} ** 2)", first(Atom)))
            }
            Head::LowestBit => Product.of(format!("2 ** v2({})", first(If))),
            Head::SquareBelow => Product.of(format!("isqrt({}) ** 2", first(If))),
            Head::HasDigit { digit, base } => {
                Comparison.of(format!("{digit} in digits({}, {base})", first(If)))
            }
            Head::FactorCount => Atom.of(format!("len(factors({}))", first(If))),
            Head::LeastFactor => Atom.of(format!("min(factors({0}) + [{0}])", first(If))),
            Head::DivisorCount => Atom.of(format!("len(divisors({}))", first(If))),
            Head::Lookup(items) => Atom.of(format!("{}[{}]", list(items), first(If))),
            Head::Compare(op) => Printed::compare(*op, args),
            Head::In(items) => Comparison.of(format!("{} in {}", first(Sum), list(items))),
            Head::NotIn(items) => Comparison.of(format!("{} not in {}", first(Sum), list(items))),
            Head::Not => Not.of(format!("not {}", first(Atom))),
            Head::And => Printed::series(And, "and", args),
            Head::Or => Printed::series(Or, "or", args),
            Head::If => If.of(format!("{} if {} else {}", args[1].at(Or), first(Or), args[2].text)),
        }
    }
}
