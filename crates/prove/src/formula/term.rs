//! The compact form in which the search builds, prices and evaluates formulas.

use caniwin_core::runtime::numbers;
use caniwin_lang::Builtin;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_solve::table::BoxTable;

/// An integer, or a condition as 1 or 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    pub(super) head: Head,
    pub(super) args: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Head {
    Variable(usize),
    Number(i64),
    /// A number that is shown as the character with that code.
    Character(i64),
    Truth(bool),
    Arith(Arith),
    Unary(Builtin),
    /// `abs(a - b)`
    Distance,
    /// A number from 0 up times the golden ratio, rounded down.
    Golden,
    /// A number from 0 up times another quadratic irrational, rounded down.
    Surd(Surd),
    /// `isqrt(radicand * a ** 2)`, of which those are written.
    TimesRoot(i64),
    /// `2 ** v2(a)`
    LowestBit,
    /// `isqrt(a) ** 2`
    SquareBelow,
    /// `digit in digits(a, base)`
    HasDigit {
        digit: i64,
        base: i64,
    },
    /// Prime factors, with repeats.
    FactorCount,
    DivisorCount,
    /// `min(factors(a) + [a])`, which is 1 for 1.
    LeastFactor,
    /// The item at an index.
    Lookup(Vec<i64>),
    Compare(Compare),
    In(Vec<i64>),
    NotIn(Vec<i64>),
    Not,
    And,
    Or,
    /// Condition, then, else.
    If,
}

/// (`plus` + √`radicand`) / `over`
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Surd {
    pub plus: i64,
    pub radicand: i64,
    pub over: i64,
}

impl Surd {
    /// Its multiple of `term`, in plainer operations.
    pub fn times(self, term: &Term) -> Term {
        let root = Head::TimesRoot(self.radicand).of([term.clone()]);
        let sum =
            Head::Arith(Arith::Add).of([root, term.clone().arith(Arith::Mul, self.plus)]).tidied();
        if self.over == 1 { sum } else { sum.arith(Arith::Div, self.over) }
    }
}

/// What a variable or a small number costs. Shorter formulas cost less, as do those that can be proved.
pub(super) const LEAF: u32 = 4;
/// Two unrelated terms often compare right by accident, which explains nothing.
pub(super) const TWO_TERMS: u32 = 2 * LEAF;

impl Head {
    pub fn of(self, args: impl Into<Vec<Term>>) -> Term {
        Term { head: self, args: args.into() }
    }

    pub fn cost(&self) -> u32 {
        match self {
            Self::Number(value) => LEAF + value.unsigned_abs().checked_ilog(5).unwrap_or(0),
            Self::Not => 0,
            Self::Arith(Arith::Div | Arith::Min | Arith::Max) => 5,
            Self::Arith(Arith::Mul) | Self::Distance => 6,
            Self::Arith(Arith::Xor) => 7,
            Self::Arith(Arith::And) => 9,
            Self::Unary(test) if test.is_test() => 9,
            Self::Unary(_) | Self::FactorCount | Self::Arith(Arith::Gcd) => 10,
            Self::Golden
            | Self::DivisorCount
            | Self::LeastFactor
            | Self::LowestBit
            | Self::SquareBelow => 12,
            Self::Surd(_) | Self::TimesRoot(_) | Self::HasDigit { .. } => 16,
            Self::Lookup(items) | Self::In(items) | Self::NotIn(items) => {
                LEAF + LEAF * items.len() as u32
            }
            _ => LEAF,
        }
    }

    /// Whether it belongs to the arithmetic of sums, multiples and remainders.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Arith(op) => !matches!(op, Arith::And | Arith::Gcd | Arith::Xor),
            Self::Distance => true,
            _ => self.functions().is_empty(),
        }
    }

    /// The functions of the rule language that it is written with.
    pub fn functions(&self) -> &'static [&'static str] {
        match self {
            Self::Arith(Arith::Min) => &["min"],
            Self::Arith(Arith::Max) => &["max"],
            Self::Arith(Arith::Gcd) => &["gcd"],
            Self::Distance => &["abs"],
            Self::Golden | Self::Surd(_) | Self::TimesRoot(_) | Self::SquareBelow => &["isqrt"],
            Self::HasDigit { .. } => &["digits"],
            Self::FactorCount => &["factors", "len", "max"],
            Self::LeastFactor => &["factors", "min", "max"],
            Self::DivisorCount => &["divisors", "len", "max"],
            Self::Unary(Builtin::V2) | Self::LowestBit => &["v2", "max"],
            Self::Unary(function) => std::slice::from_ref(&function.definition().name),
            _ => &[],
        }
    }

    /// Of a function of one or two integers.
    #[inline]
    pub fn apply(&self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Arith(op) => op.apply(a, b).ok(),
            Self::Unary(function) => function.of_int(a).ok(),
            Self::Distance => a.checked_sub(b)?.checked_abs(),
            Self::Golden if a >= 0 => Some((a + a.checked_mul(a)?.checked_mul(5)?.isqrt()) / 2),
            Self::TimesRoot(radicand) => Some(a.checked_mul(a)?.checked_mul(*radicand)?.isqrt()),
            Self::Surd(Surd { plus, radicand, over }) if a >= 0 => {
                Some((Self::TimesRoot(*radicand).apply(a, 0)? + plus * a) / over)
            }
            Self::LowestBit if a >= 1 => Some(a & -a),
            Self::SquareBelow => Some(a.checked_isqrt()?.pow(2)),
            Self::HasDigit { digit, base } if a >= 0 => {
                let rests =
                    std::iter::successors(Some(a), |rest| Some(rest / base).filter(|&it| it > 0));
                Some(rests.map(|rest| rest % base).any(|own| own == *digit).into())
            }
            Self::FactorCount if a >= 1 => Some(numbers::factors(a as u64).len() as i64),
            Self::LeastFactor if a >= 1 => {
                Some(numbers::factors(a as u64).first().copied().unwrap_or(1))
            }
            Self::DivisorCount if a >= 1 => Some(numbers::divisors(a as u64).len() as i64),
            Self::Lookup(items) => items.get(usize::try_from(a).ok()?).copied(),
            Self::Compare(op) => Some(op.apply(a, b).into()),
            Self::In(items) => Some(items.contains(&a).into()),
            Self::NotIn(items) => Some((!items.contains(&a)).into()),
            Self::Not => Some(1 - a),
            _ => None,
        }
    }
}

impl Term {
    pub fn number(value: i64) -> Self {
        Head::Number(value).of([])
    }

    pub fn truth(value: bool) -> Self {
        Head::Truth(value).of([])
    }

    pub fn variable(index: usize) -> Self {
        Head::Variable(index).of([])
    }

    pub fn arith(self, op: Arith, number: i64) -> Self {
        Head::Arith(op).of([self, Self::number(number)])
    }

    pub fn compare(self, op: Compare, number: i64) -> Self {
        Head::Compare(op).of([self, Self::number(number)])
    }

    /// Joins two conditions with `And` or `Or`.
    pub(super) fn join(self, head: Head, other: Self) -> Self {
        let neutral = Head::Truth(head == Head::And);
        match (&self.head, &other.head) {
            (_, constant) if *constant == neutral => self,
            (_, Head::Truth(_)) => other,
            (Head::Truth(_), _) => other.join(head, self),
            _ => head.of([self, other]),
        }
    }

    pub fn negated(mut self) -> Self {
        let is_parity =
            |term: &Self| term.head == Head::Arith(Arith::Mod) && term.args[1] == Self::number(2);
        match (self.head, &mut self.args[..]) {
            (Head::Truth(value), _) => Self::truth(!value),
            (Head::Compare(Compare::Eq), [left, Self { head: Head::Number(rest @ 0..=1), .. }])
                if is_parity(left) =>
            {
                left.clone().compare(Compare::Eq, 1 - *rest)
            }
            (Head::Compare(op), _) => Head::Compare(op.negated()).of(self.args),
            (Head::In(items), _) => Head::NotIn(items).of(self.args),
            (Head::NotIn(items), _) => Head::In(items).of(self.args),
            (Head::Not, _) => self.args.remove(0),
            (head, _) => Head::Not.of([head.of(self.args)]),
        }
    }

    pub fn cost(&self) -> u32 {
        let compares_terms = matches!(self.head, Head::Compare(_))
            && self.args.iter().all(|side| !side.args.is_empty());
        let penalty = if compares_terms { TWO_TERMS } else { 0 };
        self.head.cost() + penalty + self.args.iter().map(Self::cost).sum::<u32>()
    }

    /// With each variable replaced.
    pub fn substituted(&self, replacement: &impl Fn(usize) -> Self) -> Self {
        match self.head {
            Head::Variable(index) => replacement(index),
            _ => self.head.clone().of(self
                .args
                .iter()
                .map(|arg| arg.substituted(replacement))
                .collect::<Vec<_>>()),
        }
    }

    pub fn uses(&self, variable: usize) -> bool {
        self.head == Head::Variable(variable) || self.args.iter().any(|arg| arg.uses(variable))
    }

    /// The numbers that are written in it.
    pub fn numbers(&self) -> Vec<i64> {
        let own = match &self.head {
            Head::Number(number) => vec![*number],
            Head::In(items) | Head::NotIn(items) => items.clone(),
            _ => Vec::new(),
        };
        own.into_iter().chain(self.args.iter().flat_map(Self::numbers)).collect()
    }

    pub fn is_plain(&self) -> bool {
        let is_number = |factor: &Self| matches!(factor.head, Head::Number(_));
        let is_linear = self.head != Head::Arith(Arith::Mul) || self.args.iter().any(is_number);
        is_linear && self.head.is_plain() && self.args.iter().all(Self::is_plain)
    }

    /// The first row of `table` whose value it doesn't give.
    pub fn first_misfit(&self, table: &BoxTable) -> Option<usize> {
        table.rows().position(|(point, value)| self.value(point) != Some(value))
    }

    pub fn fits(&self, table: &BoxTable) -> bool {
        self.first_misfit(table).is_none()
    }

    /// `None` where the rule language would report an error.
    pub fn value(&self, point: &[i64]) -> Option<i64> {
        let arg = |index: usize| self.args[index].value(point);
        match self.head {
            Head::Variable(index) => Some(point[index]),
            Head::Number(value) | Head::Character(value) => Some(value),
            Head::Truth(value) => Some(value.into()),
            Head::And if arg(0)? == 0 => Some(0),
            Head::Or if arg(0)? != 0 => Some(1),
            Head::And | Head::Or => arg(1),
            Head::If => arg(if arg(0)? == 0 { 2 } else { 1 }),
            _ => self.head.apply(arg(0)?, if self.args.len() > 1 { arg(1)? } else { 0 }),
        }
    }
}
