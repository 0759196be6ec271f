//! What the text of a formula means over unbounded integers, for emitted code to be held to.

use std::cell::Cell;

use num_bigint::BigInt;
use num_integer::Integer;
use num_prime::nt_funcs::{factorize128, is_prime};
use num_traits::{Signed, ToPrimitive, Zero};

use crate::formula::features::{Feature, FeatureTerm, Fold, Folding, WINDOW};
use crate::formula::term::{Head, Term};
use caniwin_lang::Builtin;
use caniwin_lang::arithmetic::{Arith, Compare};

pub(super) struct Reference<'a> {
    pub expression: &'a FeatureTerm,
    /// An integer is a list of one.
    pub inputs: &'a [Vec<i64>],
    /// The bits of the largest number that has been met.
    pub most_bits: Cell<u64>,
}

/// `None` is an error of the rule language, other than an overflow.
type Exact = Option<BigInt>;

fn truth(holds: bool) -> BigInt {
    u8::from(holds).into()
}

impl Reference<'_> {
    pub fn value(&self) -> Exact {
        self.term(&self.expression.term, &[])
    }

    fn met(&self, number: BigInt) -> BigInt {
        self.most_bits.set(self.most_bits.get().max(number.bits()));
        number
    }

    fn term(&self, term: &Term, window: &[i64]) -> Exact {
        let arg = |index: usize| self.term(&term.args[index], window);
        let value = match term.head {
            Head::Variable(index) if index < WINDOW => window[index].into(),
            Head::Variable(index) => self.feature(&self.expression.features[index - WINDOW])?,
            Head::Number(number) | Head::Character(number) => number.into(),
            Head::Truth(holds) => truth(holds),
            Head::And => truth(!arg(0)?.is_zero() && !arg(1)?.is_zero()),
            Head::Or => truth(!arg(0)?.is_zero() || !arg(1)?.is_zero()),
            Head::If => arg(if arg(0)?.is_zero() { 2 } else { 1 })?,
            Head::Arith(op) => arith(op, arg(0)?, arg(1)?)?,
            Head::Distance => (arg(0)? - arg(1)?).abs(),
            Head::Compare(op) => truth(compares(op, &arg(0)?, &arg(1)?)),
            ref head => unary(head, arg(0)?)?,
        };
        Some(self.met(value))
    }

    fn feature(&self, feature: &Feature) -> Exact {
        let plain = match *feature {
            Feature::Integer(input) | Feature::First(input) => *self.inputs[input].first()?,
            Feature::Last(input) => *self.inputs[input].last()?,
            Feature::Len(input) => self.inputs[input].len() as i64,
            Feature::Mex { input, from } => (from..).find(|it| !self.inputs[input].contains(it))?,
            Feature::Fold(ref fold) => return self.fold(fold),
        };
        Some(plain.into())
    }

    fn fold(&self, fold: &Fold) -> Exact {
        let items = fold.view.of(&self.inputs[fold.input]);
        let mut terms = items.windows(fold.width).map(|window| self.term(&fold.term, window));
        let (op, start) = match fold.kind {
            Folding::By(op @ (Arith::Min | Arith::Max)) => (op, terms.next()??),
            Folding::By(op) => (op, BigInt::ZERO),
            Folding::Count => (Arith::Add, BigInt::ZERO),
            Folding::Any | Folding::All => {
                let otherwise = Some(truth(fold.kind == Folding::All));
                return terms.find(|holds| *holds != otherwise).unwrap_or(otherwise);
            }
            Folding::FirstPlace { short_by } => {
                let terms: Vec<BigInt> = terms.collect::<Option<_>>()?;
                let first = terms.iter().position(|holds| !holds.is_zero());
                return Some(first.map_or(BigInt::from(items.len()) - short_by, BigInt::from));
            }
        };
        terms.try_fold(start, |so_far, term| Some(self.met(arith(op, so_far, term?)?)))
    }
}

fn arith(op: Arith, a: BigInt, b: BigInt) -> Exact {
    Some(match op {
        Arith::Div | Arith::Mod if b.is_zero() => return None,
        Arith::Add => a + b,
        Arith::Sub => a - b,
        Arith::Mul => a * b,
        Arith::Div => a.div_floor(&b),
        Arith::Mod => a.mod_floor(&b),
        Arith::And => a & b,
        Arith::Xor => a ^ b,
        Arith::Min => a.min(b),
        Arith::Max => a.max(b),
        Arith::Gcd => a.gcd(&b),
        Arith::Pow | Arith::Or | Arith::Shl | Arith::Shr => unreachable!("no formula has {op:?}"),
    })
}

fn compares(op: Compare, a: &BigInt, b: &BigInt) -> bool {
    op.apply(a.cmp(b) as i64, 0)
}

fn unary(head: &Head, n: BigInt) -> Exact {
    let root = |n: &BigInt| (!n.is_negative()).then(|| n.sqrt());
    let is_square = |n: &BigInt| root(n).is_some_and(|root| root.pow(2) == *n);
    let times_root = |radicand: i64| (n.pow(2) * radicand).sqrt();
    let is_among = |items: &[i64]| n.to_i64().is_some_and(|n| items.contains(&n));
    let exponents = || n.to_u128().filter(|&n| n > 0).map(|n| factorize128(n).into_values());
    let natural = n.to_biguint();
    Some(match head {
        Head::Unary(Builtin::V2) => n.trailing_zeros()?.into(),
        Head::Unary(Builtin::Isqrt) => root(&n)?,
        Head::Unary(Builtin::Popcount) => natural?.count_ones().into(),
        Head::Unary(Builtin::IsPow2) => truth(natural.is_some_and(|n| n.count_ones() == 1)),
        Head::Unary(Builtin::IsSquare) => truth(is_square(&n)),
        Head::Unary(Builtin::IsPrime) => {
            truth(n.to_u128().is_some_and(|n| is_prime(&n, None).probably()))
        }
        Head::Unary(Builtin::IsFib) => {
            truth(!n.is_negative() && [4, -4].iter().any(|it| is_square(&(n.pow(2) * 5 + it))))
        }
        Head::Golden => (&n + times_root(5)).div_floor(&2.into()),
        Head::Surd(surd) => {
            (&n * surd.plus + times_root(surd.radicand)).div_floor(&surd.over.into())
        }
        Head::LowestBit => BigInt::from(1) << n.trailing_zeros()?,
        Head::SquareBelow => root(&n)?.pow(2),
        Head::HasDigit { digit, base } => {
            truth(natural?.to_radix_le(*base as u32).contains(&(*digit as u8)))
        }
        Head::FactorCount => exponents()?.sum::<usize>().into(),
        Head::LeastFactor => {
            let n = u128::try_from(natural.filter(|it| !it.is_zero())?).ok()?;
            (2..).take_while(|it| it * it <= n).find(|it| n % it == 0).unwrap_or(n).into()
        }
        Head::DivisorCount => exponents()?.map(|it| it + 1).product::<usize>().into(),
        Head::Lookup(items) => {
            let place = if n.is_negative() { &n + items.len() } else { n.clone() };
            (*items.get(place.to_usize()?)?).into()
        }
        Head::In(items) => truth(is_among(items)),
        Head::NotIn(items) => truth(!is_among(items)),
        Head::Not => truth(n.is_zero()),
        other => unreachable!("{other:?} is no function of one integer"),
    })
}
