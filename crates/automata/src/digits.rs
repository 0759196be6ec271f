//! Relations that are read off the digits, each in the numerations where it can be.
//!
//! They are on the first variables, ready for [`Logic::apply`], and are `None` in other numerations.

use num_integer::Integer;

use super::{Automaton, Built, Linear, Logic, Numeration, Var};
use caniwin_lang::arithmetic::Compare;

#[derive(Clone, Copy)]
pub enum Bitwise {
    And,
    Or,
    Xor,
}

/// What is counted among binary digits.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    Ones,
    TrailingZeros,
}

/// How much of a count an automaton keeps.
#[derive(Clone, Copy)]
pub enum Classes {
    Modulo(u32),
    /// Larger counts are taken for this one.
    UpTo(u32),
}

impl Classes {
    pub fn all(self) -> std::ops::Range<u32> {
        match self {
            Self::Modulo(modulus) => 0..modulus,
            Self::UpTo(most) => 0..most + 1,
        }
    }

    fn after(self, class: u32) -> u32 {
        match self {
            Self::Modulo(modulus) => (class + 1) % modulus,
            Self::UpTo(most) => most.min(class + 1),
        }
    }
}

fn vars(count: usize) -> Vec<Var> {
    (0..count).map(Var).collect()
}

impl Logic {
    fn only_in(
        &self,
        wanted: Numeration,
        make: impl FnOnce() -> Built,
    ) -> Built<Option<Automaton>> {
        (self.numeration == wanted).then(make).transpose()
    }

    /// The third number is the result for the first two.
    pub fn bitwise(&self, operation: Bitwise) -> Built<Option<Automaton>> {
        let step = |(): &(), _, bits: &[u8]| {
            let result = match operation {
                Bitwise::And => bits[0] & bits[1],
                Bitwise::Or => bits[0] | bits[1],
                Bitwise::Xor => bits[0] ^ bits[1],
            };
            (result == bits[2]).then_some(())
        };
        self.only_in(Numeration::BINARY, || self.build(vars(3), (), step, |()| true))
    }

    /// The count is in `class`. The number 0 has no trailing zeros here.
    pub fn count_is(
        &self,
        counter: Counter,
        classes: Classes,
        class: u32,
    ) -> Built<Option<Automaton>> {
        // Leading zeros leave the count at `None`.
        let step = |&count: &Option<u32>, _, bit: &[u8]| {
            Some(match (counter, bit[0]) {
                (Counter::Ones, 0) => count,
                (Counter::Ones, _) => Some(classes.after(count.unwrap_or(0))),
                (Counter::TrailingZeros, 0) => count.map(|count| classes.after(count)),
                (Counter::TrailingZeros, _) => Some(0),
            })
        };
        let accepts = |count: &Option<u32>| count.unwrap_or(0) == class;
        self.only_in(Numeration::BINARY, || self.build(vars(1), None, step, accepts))
    }

    /// The second number is the largest power of two that divides the first, which is not 0.
    pub fn lowest_bit(&self) -> Built<Option<Automaton>> {
        let step = |&is_past: &bool, _, bits: &[u8]| match (is_past, bits[0], bits[1]) {
            (false, _, 0) => Some(false),
            (false, 1, 1) | (true, 0, 0) => Some(true),
            _ => None,
        };
        self.only_in(Numeration::BINARY, || self.build(vars(2), false, step, |&is_past| is_past))
    }

    /// The number is one of the weights of `numeration`.
    pub fn is_weight(&self, numeration: Numeration) -> Built<Option<Automaton>> {
        let step = |&ones: &u8, _, digit: &[u8]| Some(ones + digit[0]).filter(|&ones| ones <= 1);
        self.only_in(numeration, || self.build(vars(1), 0, step, |&ones| ones == 1))
    }

    /// `wanted` must not be 0.
    pub fn has_digit(&self, base: u8, wanted: u8) -> Built<Option<Automaton>> {
        let step = |&is_seen: &bool, _, digit: &[u8]| Some(is_seen || digit[0] == wanted);
        self.only_in(Numeration::Base(base), || {
            self.build(vars(1), false, step, |&is_seen| is_seen)
        })
    }

    /// The second number is the first times the square root of `radicand`, rounded down.
    /// `docs/proofs.md` derives it.
    pub fn times_root(&mut self, radicand: i128) -> Built<Option<Automaton>> {
        let Numeration::Ostrowski(k) = self.numeration else { return Ok(None) };
        let k = i128::from(k);
        let discriminant = k * k + 4;
        let root = (radicand * discriminant).isqrt();
        if root * root != radicand * discriminant {
            return Ok(None);
        }
        // With ρ the growth of the weights, the root is (of_growth × ρ − of_one) / divisor.
        let common = (2 * root).gcd(&(k * root)).gcd(&discriminant);
        let [of_growth, of_one, divisor] = [2 * root, k * root, discriminant].map(|it| it / common);
        let [n, result, ceiling] = [0, 1, 2].map(|index| Linear::from(Var(index)));
        let fraction = self.times_fraction_rounded_up()?;
        let is_ceiling = self.apply(&fraction, &[n.times(k * of_growth), ceiling.clone()])?;
        let remainder =
            n.times((k + 1) * of_growth - of_one).minus(&ceiling).plus(-divisor, &result);
        let from_zero = self.compare(&remainder, Compare::Ge)?;
        let below_divisor = self.compare(&remainder.offset(-divisor), Compare::Lt)?;
        let all = self.and(&is_ceiling, &self.and(&from_zero, &below_divisor)?)?;
        self.exists(Var(2), &all).map(Some)
    }

    /// The second number is the first divided by ρ + 1, rounded up.
    fn times_fraction_rounded_up(&mut self) -> Built {
        let k = self.numeration.radix() as i128 - 1;
        let [m, ceiling, shifted] = [0, 1, 2].map(|index| Linear::from(Var(index)));
        let shift = |&due: &u8, _, digits: &[u8]| (digits[0] == due).then_some(digits[1]);
        let is_shifted = self.build(vec![Var(0), Var(2)], 0, shift, |&due| due == 0)?;
        let parity = |&is_even: &Option<bool>, _, digit: &[u8]| {
            Some(if digit[0] == 0 { is_even.map(|is_even| !is_even) } else { Some(true) })
        };
        let ends_in_even_zeros = self.build(vars(1), None, parity, |&it| it == Some(true))?;
        let excess = ceiling.times(k).plus(-k - 1, &m).plus(1, &shifted);
        let [exact, above] = [0, k].map(|gap| self.compare(&excess.offset(-gap), Compare::Eq));
        let either = self.or(
            &self.and(&above?, &ends_in_even_zeros)?,
            &self.without(&exact?, &ends_in_even_zeros)?,
        )?;
        self.exists(Var(2), &self.and(&either, &is_shifted)?)
    }
}
