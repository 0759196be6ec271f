//! What is known at one point in the rules, and what follows from it.
//!
//! Each expression that is not linear is an unknown, with the inequalities that its operation gives.
//! Each condition that compares no integers is an unknown that is above zero where it holds.

use std::rc::Rc;

use super::Allowance;
use super::inequalities::{Formula, Row, contradict};
use super::spell::{add, all, any, arith, at_least, at_most, equal, int, len, not, order, sub};
use crate::linear::Linear;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::builtins::Failure;
use caniwin_lang::{Builtin, Declaration, Expr, Interval, MEMBERS, Op, Type};

/// The declarations, for their ranges.
#[derive(Default)]
pub struct Ranges {
    pub params: Vec<Declaration>,
    pub fields: Vec<Declaration>,
}

#[derive(Clone)]
pub struct Known {
    pub allowance: Allowance,
    ranges: Rc<Ranges>,
    unknowns: Vec<Rc<Expr>>,
    facts: Vec<Rc<Formula>>,
}

impl Known {
    pub fn new(ranges: Ranges, allowance: Allowance) -> Self {
        Self { allowance, ranges: Rc::new(ranges), unknowns: Vec::new(), facts: Vec::new() }
    }

    pub fn assume(&mut self, condition: &Expr) {
        // What the first conditions say may be needed to know anything of the operations in later ones.
        for conjunct in condition.conjuncts() {
            let formula = self.formula(conjunct, true);
            self.facts.push(Rc::new(formula));
        }
    }

    pub fn assuming<'a>(&self, conditions: impl IntoIterator<Item = &'a Expr>) -> Self {
        let mut known = self.clone();
        conditions.into_iter().for_each(|condition| known.assume(condition));
        known
    }

    /// Assumes that `member` is an item of `source`.
    pub fn assume_member(&mut self, member: &Expr, source: &Expr) {
        self.assume(&at_least(&len(source), 1));
        if member.ty != Type::Int {
            return;
        }
        self.assume(&self.limits_of_items(source).holding(member));
        if let (Op::Call(Builtin::Divisors), [whole]) = (&source.op, &source.args[..]) {
            self.assume(&any([equal(member, whole), at_most(&add(member, member), whole)]));
        }
    }

    pub fn is_impossible(&self) -> bool {
        contradict(self.facts.iter().map(|fact| &**fact), &self.allowance)
    }

    pub fn refutes(&self, condition: &Expr) -> bool {
        self.assuming([condition]).is_impossible()
    }

    pub fn implies(&self, condition: &Expr) -> bool {
        condition.conjuncts().into_iter().all(|conjunct| self.refutes(&not(conjunct)))
    }

    pub fn is_at_least(&self, value: &Expr, least: i64) -> bool {
        value.as_int().map_or_else(|| self.implies(&at_least(value, least)), |it| it >= least)
    }

    /// Whether nothing but an overflow can make `expr` fail.
    pub fn is_total(&self, expr: &Expr) -> bool {
        let succeeds = match (&expr.op, &expr.args[..]) {
            (Op::Arith(Arith::Div | Arith::Mod), [_, divisor]) => self.is_at_least(divisor, 1),
            (Op::Arith(Arith::Pow | Arith::Shl | Arith::Shr), [_, by]) => self.is_at_least(by, 0),
            (Op::Index | Op::Without, [list, index]) => self.is_index(index, list),
            (Op::Call(builtin), [first, ..]) => match builtin.failure() {
                Failure::Never | Failure::Overflow(_) => true,
                Failure::Outside([.., Interval { low, high: i64::MAX }]) => {
                    self.is_at_least(first, *low)
                }
                Failure::Outside(_) | Failure::Sometimes(_) => false,
            },
            (Op::ToSet, [items]) => {
                items.op == Op::List && items.args.iter().all(|it| self.is_member(it))
            }
            (Op::Unpack | Op::Repeat, _) => false,
            _ => true,
        };
        succeeds && expr.args.iter().all(|arg| self.is_total(arg))
    }

    fn is_member(&self, number: &Expr) -> bool {
        self.is_at_least(number, 0)
    }

    pub fn is_index(&self, index: &Expr, list: &Expr) -> bool {
        self.is_at_least(index, 0) && self.is_at_least(&sub(&len(list), index), 1)
    }

    /// That `condition` comes out as `truth`.
    fn formula(&mut self, condition: &Expr, truth: bool) -> Formula {
        match (&condition.op, &condition.args[..]) {
            (Op::Const(value), _) if (value.int() != 0) == truth => Formula::All(Vec::new()),
            (Op::Const(_), _) => Formula::Any(Vec::new()),
            (Op::Not, [inner]) => self.formula(inner, !truth),
            (Op::And | Op::Or, each) => {
                let each = each.iter().map(|it| self.formula(it, truth)).collect();
                if (condition.op == Op::And) == truth {
                    Formula::All(each)
                } else {
                    Formula::Any(each)
                }
            }
            _ => {
                let atom = Linear { constant: -1, terms: vec![(condition, 1)] };
                let (sum, relation) =
                    Linear::of_comparison(condition).unwrap_or((atom, Compare::Ge));
                let mut exceeds = |sign: i128, least: i128| {
                    let mut row = self.row(&sum.times(sign));
                    row.constant -= least;
                    Formula::Row(row)
                };
                match if truth { relation } else { relation.negated() } {
                    Compare::Eq => Formula::All(vec![exceeds(1, 0), exceeds(-1, 0)]),
                    Compare::Ne => Formula::Any(vec![exceeds(1, 1), exceeds(-1, 1)]),
                    Compare::Ge => exceeds(1, 0),
                    _ => exceeds(-1, 1),
                }
            }
        }
    }

    fn row(&mut self, sum: &Linear) -> Row {
        let terms = sum.terms.iter().map(|&(atom, multiple)| (self.unknown(atom), multiple));
        Row { constant: sum.constant, terms: terms.collect() }
    }

    fn unknown(&mut self, atom: &Expr) -> usize {
        if let Some(number) = self.unknowns.iter().position(|known| **known == *atom) {
            return number;
        }
        let number = self.unknowns.len();
        self.unknowns.push(Rc::new(atom.clone()));
        if atom.ty == Type::Int && self.allowance.spend(1).is_some() {
            self.assume(&self.properties(atom));
        }
        number
    }

    /// What holds of an integer that is no sum.
    fn properties(&self, atom: &Expr) -> Expr {
        let within = |low: i64, high: &Expr| all([at_least(atom, low), at_most(atom, high)]);
        let is_one_of = |a: &Expr, b: &Expr| any([equal(atom, a), equal(atom, b)]);
        let is_quotient = |dividend: &Expr, divisor: i64| {
            let rest = sub(dividend, &arith(&int(divisor), Arith::Mul, atom));
            all([at_least(&rest, 0), at_most(&rest, &int(divisor - 1))])
        };
        match (&atom.op, &atom.args[..]) {
            (Op::Param(_) | Op::Field(_), _) => self.limits_of_items(atom).holding(atom),
            // The item may not exist, and then says nothing of the limits themselves.
            (Op::Index, [list, _]) => match self.limits_of_items(list) {
                Limits { low: Some(low), high: Some(high) }
                    if !self.implies(&at_most(&low, &high)) =>
                {
                    all([])
                }
                limits => limits.holding(atom),
            },
            (Op::Turn, _) => within(0, &int(1)),
            (Op::If, [holds, then, otherwise]) => any([
                all([holds.clone(), equal(atom, then)]),
                all([not(holds), equal(atom, otherwise)]),
            ]),
            (Op::Arith(Arith::Min), [a, b]) => {
                all([at_most(atom, a), at_most(atom, b), is_one_of(a, b)])
            }
            (Op::Arith(Arith::Max), [a, b]) => {
                all([at_most(a, atom), at_most(b, atom), is_one_of(a, b)])
            }
            (Op::Arith(Arith::Div), [a, b]) if let Some(divisor @ 1..) = b.as_int() => {
                is_quotient(a, divisor)
            }
            (Op::Arith(Arith::Shr), [a, b]) if let Some(by @ 0..62) = b.as_int() => {
                is_quotient(a, 1 << by)
            }
            (Op::Arith(Arith::Div), [a, b]) if self.is_at_least(b, 1) && self.is_at_least(a, 0) => {
                let is_from = |least: i64| {
                    let (quotient, fits) =
                        (at_least(atom, least), at_most(&arith(&int(least), Arith::Mul, b), a));
                    any([all([quotient.clone(), fits.clone()]), all([not(&quotient), not(&fits)])])
                };
                all([within(0, a), is_from(1), is_from(2)])
            }
            (Op::Arith(Arith::Mod), [_, b]) if self.is_at_least(b, 1) => {
                within(0, &sub(b, &int(1)))
            }
            (Op::Arith(Arith::Mul), [a, b]) => {
                let expanded = without_constant(a, b).or_else(|| without_constant(b, a));
                all(expanded
                    .map(|sum| equal(atom, &sum))
                    .into_iter()
                    .chain([self.bounds_of_product(atom, a, b)]))
            }
            (Op::Arith(Arith::Pow | Arith::Shl), [base, _]) if self.is_at_least(base, 1) => {
                at_least(atom, 1)
            }
            (Op::Call(Builtin::Isqrt), [a]) if self.is_at_least(a, 0) => within(0, a),
            (Op::Call(Builtin::Len | Builtin::Count | Builtin::Abs | Builtin::Popcount), _)
            | (Op::Arith(Arith::Gcd), _) => at_least(atom, 0),
            _ => all([]),
        }
    }

    /// With a ≥ p and b ≥ q, (a - p)(b - q) is not negative.
    fn bounds_of_product(&self, product: &Expr, a: &Expr, b: &Expr) -> Expr {
        let least = |factor| [1, 0].into_iter().find(|&least| self.is_at_least(factor, least));
        let Some((p, q)) = least(a).zip(least(b)) else { return all([]) };
        let times = |multiple, factor| arith(&int(multiple), Arith::Mul, factor);
        at_most(&sub(&add(&times(q, a), &times(p, b)), &int(p * q)), product)
    }

    /// Of the items of a collection, or of a declared integer itself.
    fn limits_of_items(&self, source: &Expr) -> Limits {
        match (&source.op, &source.args[..]) {
            (Op::Param(index), _) => Limits::declared(&self.ranges.params[*index]),
            (Op::Field(index), _) => Limits::declared(&self.ranges.fields[*index]),
            (Op::Index | Op::Slice | Op::Without | Op::Difference, [whole, ..]) => {
                self.limits_of_items(whole)
            }
            (Op::Call(Builtin::Divisors | Builtin::Factors), [whole]) => {
                Limits { low: Some(int(1)), high: Some(whole.clone()) }
            }
            (Op::List, items) if items.iter().all(|item| item.as_int().is_some()) => {
                let numbers = || items.iter().filter_map(Expr::as_int);
                Limits { low: numbers().min().map(int), high: numbers().max().map(int) }
            }
            _ => Limits { low: None, high: None },
        }
    }
}

/// `(r + 1) * n` as `r * n + n`, if the first factor has a constant term.
fn without_constant(factor: &Expr, other: &Expr) -> Option<Expr> {
    let sum = Linear::of(factor);
    let constant =
        int(sum.constant.try_into().ok().filter(|&it| it != 0 && !sum.terms.is_empty())?);
    let mut factors = [Linear { constant: 0, ..sum }.spelt(), other.clone()];
    factors.sort_by(order);
    Some(add(&arith(&factors[0], Arith::Mul, &factors[1]), &arith(&constant, Arith::Mul, other)))
}

struct Limits {
    low: Option<Expr>,
    high: Option<Expr>,
}

impl Limits {
    fn declared(declared: &Declaration) -> Self {
        let of_sets = |end: i64| (declared.ty == Type::Set).then(|| int(end));
        let low = declared.low.clone().or(of_sets(MEMBERS.low));
        Self { low, high: declared.high.clone() }
    }

    fn holding(&self, value: &Expr) -> Expr {
        let above = self.low.iter().map(|low| at_most(low, value));
        all(above.chain(self.high.iter().map(|high| at_most(value, high))))
    }
}

/// That an integer is in the declared range.
pub fn within_range(value: &Expr, declared: &Declaration) -> Expr {
    Limits::declared(declared).holding(value)
}
