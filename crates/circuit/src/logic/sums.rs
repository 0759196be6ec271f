//! Integers, as sums of multiples of terms.
//!
//! Arithmetic here saturates. Its user refuses any sum that is not [modest](Logic::is_modest).

use super::{Bit, Gate, Logic, closure};
use caniwin_lang::Interval;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::interval_arithmetic::binary;

const MODEST: Interval = Interval::new(-1 << 30, 1 << 30);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub constant: i64,
    /// The number of each term, rising, with its multiple.
    pub terms: Vec<(usize, i64)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term {
    Counter(usize),
    /// 1 where it holds, and else 0. It is never negated.
    Flag(Bit),
    /// The term of this number where it holds, and else 0.
    Gated(Bit, usize),
    /// It can't fail. What is divided is not negative, and neither is what it is divided by.
    Arith(Arith, Sum, Sum),
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        Self { constant, terms: Vec::new() }
    }
}

impl Sum {
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Adds a multiple of `other`.
    pub fn plus(mut self, multiple: i64, other: &Self) -> Self {
        self.constant = self.constant.saturating_add(other.constant.saturating_mul(multiple));
        for &(term, own) in &other.terms {
            let more = own.saturating_mul(multiple);
            match self.terms.binary_search_by_key(&term, |it| it.0) {
                Ok(place) => self.terms[place].1 = self.terms[place].1.saturating_add(more),
                Err(place) => self.terms.insert(place, (term, more)),
            }
        }
        self.terms.retain(|&(_, multiple)| multiple != 0);
        self
    }

    pub fn times(&self, multiple: i64) -> Self {
        Self::default().plus(multiple, self)
    }

    pub fn offset(&self, amount: i64) -> Self {
        self.clone().plus(amount, &1.into())
    }
}

impl Logic {
    pub fn term(&self, term: usize) -> &Term {
        &self.terms[term]
    }

    fn sum_of(&mut self, term: Term, range: Interval) -> Sum {
        if range.low == range.high {
            return range.low.into();
        }
        let (number, is_new) = self.terms.insert_full(term);
        if is_new {
            let depth = match self.term(number) {
                Term::Counter(_) => 0,
                Term::Flag(bit) => self.depth(*bit),
                Term::Gated(bit, inner) => self.depth(*bit).max(self.term_depths[*inner]),
                Term::Arith(_, left, right) => {
                    self.depth_of_sum(left).max(self.depth_of_sum(right))
                }
            };
            self.ranges.push(range);
            self.term_depths.push(depth + 1);
            self.deepest = self.deepest.max(depth + 1);
        }
        Sum { constant: 0, terms: vec![(number, 1)] }
    }

    pub fn range(&self, sum: &Sum) -> Interval {
        sum.terms.iter().fold(Interval::point(sum.constant), |all, &(term, multiple)| {
            let own = binary(Arith::Mul, self.ranges[term], Interval::point(multiple)).0;
            binary(Arith::Add, all, own).0
        })
    }

    pub fn range_of_term(&self, term: usize) -> Interval {
        self.ranges[term]
    }

    /// Whether it is so small that no one operation on two such sums can saturate.
    pub fn is_modest(&self, sum: &Sum) -> bool {
        let numbers = sum.terms.iter().map(|it| it.1).chain([sum.constant]);
        MODEST.covers(self.range(sum)) && numbers.into_iter().all(|it| MODEST.contains(it))
    }

    pub fn counter(&mut self, counter: usize) -> Sum {
        self.sum_of(Term::Counter(counter), self.counter_ranges[counter])
    }

    pub fn flag(&mut self, bit: Bit) -> Sum {
        match bit {
            Bit::TRUE => 1.into(),
            _ if bit.is_negated() => Sum::from(1).plus(-1, &self.flag(!bit)),
            _ => self.sum_of(Term::Flag(bit), Interval::new(0, 1)),
        }
    }

    /// `sum` where `bit` holds, and else 0.
    pub fn gated(&mut self, bit: Bit, sum: &Sum) -> Sum {
        if bit.is_known() {
            return sum.times((bit == Bit::TRUE).into());
        }
        let mut total = self.flag(bit).times(sum.constant);
        for &(term, multiple) in &sum.terms {
            let own = match *self.term(term) {
                Term::Flag(other) => {
                    let both = self.and(bit, other);
                    self.flag(both)
                }
                _ => {
                    self.sum_of(Term::Gated(bit, term), self.ranges[term].join(Interval::point(0)))
                }
            };
            total = total.plus(multiple, &own);
        }
        total
    }

    /// `None` if it could fail, or has no instruction.
    pub fn arith(&mut self, op: Arith, left: &Sum, right: &Sum) -> Option<Sum> {
        let (first, second) = (self.range(left), self.range(right));
        let (range, may_fail) = binary(op, first, second);
        self.steps += left.terms.len() + right.terms.len();
        Some(match (op, left.as_constant(), right.as_constant()) {
            (_, Some(left), Some(right)) => op.apply(left, right).ok()?.into(),
            _ if may_fail => return None,
            (Arith::Add, ..) => left.clone().plus(1, right),
            (Arith::Sub, ..) => left.clone().plus(-1, right),
            (Arith::Mul, Some(multiple), _) => right.times(multiple),
            (Arith::Mul, _, Some(multiple)) => left.times(multiple),
            (Arith::Div | Arith::Mod, _, Some(divisor @ 1..)) if first.low < 0 => {
                let rounds = first.low.div_euclid(divisor);
                let natural = self.arith(op, &left.offset(-rounds * divisor), right)?;
                natural.offset(if op == Arith::Div { rounds } else { 0 })
            }
            (Arith::Div | Arith::Mod, ..) if first.low < 0 || second.low < 0 => return None,
            (Arith::Shl | Arith::Shr, ..) if second.high > 63 => return None,
            (Arith::Pow | Arith::Gcd, ..) => return None,
            _ => self.sum_of(Term::Arith(op, left.clone(), right.clone()), range),
        })
    }

    /// The operation of the term `like`, on arguments that stay in the same ranges though their own may not show it.
    pub(super) fn arith_in_range(&mut self, op: Arith, left: Sum, right: Sum, like: usize) -> Sum {
        let plain = self.arith(op, &left, &right).filter(|sum| self.is_modest(sum));
        plain.unwrap_or_else(|| self.sum_of(Term::Arith(op, left, right), self.ranges[like]))
    }

    /// Whether `sum` is at least 0.
    pub fn natural(&mut self, sum: Sum) -> Bit {
        let Interval { low, high } = self.range(&sum);
        let least_step = sum.terms.iter().map(|it| it.1.abs()).min().unwrap_or(0);
        match self.as_count(&sum) {
            _ if low >= 0 || high < 0 => Bit::known(low >= 0),
            Some(counted) if low + least_step >= 0 => self.exists(counted),
            Some(counted) if high < least_step => self.all(counted),
            _ if sum.terms[0].1 < 0 => !self.intern(Gate::Natural(sum.times(-1).offset(-1))),
            _ => self.intern(Gate::Natural(sum)),
        }
    }

    pub fn zero(&mut self, sum: Sum) -> Bit {
        let range = self.range(&sum);
        match self.as_count(&sum) {
            _ if !range.contains(0) => Bit::FALSE,
            Some(counted) if range.low == 0 => !self.exists(counted),
            Some(counted) if range.high == 0 => self.all(counted),
            _ => self.intern(Gate::Zero(sum.times(sum.terms[0].1.signum()))),
        }
    }

    /// The conditions that each raise `sum`, if it depends on nothing else.
    fn as_count(&self, sum: &Sum) -> Option<Vec<Bit>> {
        let counted = |&(term, multiple): &(usize, i64)| match self.term(term) {
            Term::Flag(bit) => Some(bit.negated_if(multiple < 0)),
            _ => None,
        };
        sum.terms.iter().map(counted).collect()
    }

    /// Every term that `sum` is made of, outside its conditions.
    pub fn terms_in(&self, sum: &Sum) -> Vec<&Term> {
        let found = closure(sum.terms.iter().map(|it| it.0), |term| match self.term(term) {
            Term::Gated(_, inner) => vec![*inner],
            Term::Arith(_, left, right) => {
                left.terms.iter().chain(&right.terms).map(|it| it.0).collect()
            }
            Term::Counter(_) | Term::Flag(_) => Vec::new(),
        });
        found.into_iter().map(|term| self.term(term)).collect()
    }

    pub(super) fn conditions_in(&self, sum: &Sum) -> Vec<Bit> {
        let condition = |term: &Term| match *term {
            Term::Flag(bit) | Term::Gated(bit, _) => Some(bit),
            Term::Counter(_) | Term::Arith(..) => None,
        };
        self.terms_in(sum).into_iter().filter_map(condition).collect()
    }
}
