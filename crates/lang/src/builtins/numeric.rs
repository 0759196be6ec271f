//! The functions of integers and of collections of them.

use crate::Fault;
use crate::arithmetic::{Arith, Computed};
use crate::interval_arithmetic::{binary, magnitude};
use crate::{Extent, Interval, Value};
use caniwin_core::runtime::numbers;

pub(super) const ZERO: Interval = Interval::point(0);

pub(super) fn popcount(n: i64) -> Computed {
    if n < 0 { Err(Fault::PopcountOfNegative) } else { Ok(n.count_ones().into()) }
}

pub(super) fn v2(n: i64) -> Computed {
    if n == 0 { Err(Fault::V2OfZero) } else { Ok(n.trailing_zeros().into()) }
}

pub(super) const FIBONACCI: [i64; 93] = {
    let mut numbers = [1; 93];
    numbers[0] = 0;
    let mut index = 2;
    while index < numbers.len() {
        numbers[index] = numbers[index - 1] + numbers[index - 2];
        index += 1;
    }
    numbers
};

pub(super) fn divisors(of: &[Value]) -> Computed<Value> {
    match of[0].int() {
        n @ 1.. => Ok(numbers::divisors(n as u64).iter().copied().collect()),
        _ => Err(Fault::DivisorsBelowOne),
    }
}

pub(super) fn factors(of: &[Value]) -> Computed<Value> {
    match of[0].int() {
        n @ 1.. => Ok(numbers::factors(n as u64).iter().copied().collect()),
        _ => Err(Fault::FactorsBelowOne),
    }
}

pub(super) fn digits(of: &[Value]) -> Computed<Value> {
    let n @ 0.. = of[0].int() else { return Err(Fault::DigitsOfNegative) };
    let places = (0..1 + n.checked_ilog10().unwrap_or(0)).rev();
    Ok(places.map(|place| n / 10i64.pow(place) % 10).collect())
}

pub(super) fn digits_in_base(of: &[Value]) -> Computed<Value> {
    let n @ 0.. = of[0].int() else { return Err(Fault::DigitsOfNegative) };
    let base @ 2.. = of[1].int() else { return Err(Fault::BaseBelowTwo) };
    let places = (0..1 + n.checked_ilog(base).unwrap_or(0)).rev();
    Ok(places.map(|place| n / base.pow(place) % base).collect())
}

pub(super) fn count(so_far: i64, item: &Value, wanted: &[Value]) -> Computed {
    Ok(so_far + i64::from(*item == wanted[0]))
}

pub(super) fn ints(list: &Value) -> Vec<i64> {
    list.items().iter().map(Value::int).collect()
}

pub(super) fn distinct(of: &[Value]) -> Computed<Value> {
    let different: foldhash::HashSet<&Value> = of[0].items().iter().collect();
    Ok((different.len() == of[0].items().len()).into())
}

pub(super) fn sorted(of: &[Value]) -> Computed<Value> {
    let mut items = ints(&of[0]);
    items.sort_unstable();
    Ok(items.into_iter().collect())
}

// Bounds.

pub(super) fn between(low: i64, high: i64) -> Extent {
    Extent::scalar(Interval::new(low, high))
}

pub(super) fn bit_count(of: &[Extent]) -> Extent {
    between(0, i64::from(128 - magnitude(of[0].items).leading_zeros()))
}

pub(super) fn up_to_len(of: &[Extent]) -> Extent {
    between(0, of[0].len.high)
}

/// Divisors pair up around the square root, and no 64-bit number has 2^18 of them.
pub(super) fn some_divisors(of: &[Extent]) -> Extent {
    let largest = of[0].items.high;
    let most = (2 * largest.max(0).isqrt()).min(1 << 18);
    Extent::list(Interval::new(1, largest), Interval::new(0, most))
}

pub(super) fn digit_bounds(of: &[Extent]) -> Extent {
    let largest = of[0].items.high;
    let most = largest.checked_ilog10().map_or(1, |log| i64::from(log) + 1);
    Extent::list(Interval::new(0, largest.min(9)), Interval::new(1, most))
}

/// The sums of a collection's items, and whether one can overflow.
pub(super) fn sums(of: Extent) -> (Interval, bool) {
    binary(Arith::Mul, of.items.join(ZERO), Interval::new(0, of.len.high))
}

/// The products of a collection's items, and whether one can overflow.
pub(super) fn products(of: Extent) -> (Interval, bool) {
    let largest = i64::try_from(magnitude(of.items.join(Interval::point(1)))).ok();
    let power = largest.and_then(|it| it.checked_pow(of.len.high.clamp(0, 64) as u32));
    let high = power.unwrap_or(i64::MAX);
    (Interval::new(if of.items.low < 0 { -1 - high } else { 0 }, high), power.is_none())
}
