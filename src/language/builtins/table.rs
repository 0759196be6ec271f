//! Every built-in function, with its type, meaning, bounds and failures.

use super::Failure::{Never, Outside, Overflow, Sometimes};
use super::{Definition, Fold, Gives, Meaning, Operator, Takes};
use crate::language::arithmetic::{Arith, Computed, OVERFLOW};
use crate::language::interval_arithmetic::{binary, hull, magnitude};
use crate::language::{Extent, Interval, Value};
use crate::runtime::numbers;

macro_rules! builtins {
    ($($(#[$attribute:meta])* $builtin:ident = $definition:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Builtin {
            $($(#[$attribute])* $builtin,)*
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$($(#[$attribute])* Self::$builtin,)*];

            #[inline]
            pub fn definition(self) -> &'static Definition {
                static TABLE: &[Definition] = &[$($(#[$attribute])* $definition,)*];
                &TABLE[self as usize]
            }
        }
    };
}

builtins! {
    // Of integers.
    Abs = of_int("abs", |n| n.checked_abs().ok_or(OVERFLOW))
        .bounds(|of| Extent::scalar(hull([of[0].items.low.max(0).into(), magnitude(of[0].items)]).0))
        .fails(Overflow(|of| of[0].items.contains(i64::MIN))),
    Isqrt = of_int("isqrt", |n| n.checked_isqrt().ok_or("`isqrt` of a negative number"))
        .bounds(|of| between(of[0].items.low.max(0).isqrt(), of[0].items.high.max(0).isqrt()))
        .fails(Outside(FROM_ZERO)),
    Popcount = of_int("popcount", popcount).bounds(bit_count).fails(Outside(FROM_ZERO)),
    V2 = of_int("v2", v2).bounds(bit_count).fails(Outside(NOT_ZERO)),
    IsPrime = test("is_prime", |n| Ok((n > 1 && num_prime::nt_funcs::is_prime64(n as u64)).into())),
    IsSquare = test("is_square", |n| Ok(n.checked_isqrt().is_some_and(|root| root * root == n).into())),
    IsPow2 = test("is_pow2", |n| Ok((n > 0 && n.count_ones() == 1).into())),
    IsFib = test("is_fib", |n| Ok(FIBONACCI.binary_search(&n).is_ok().into())),
    Least = pairwise("min", Arith::Min),
    Greatest = pairwise("max", Arith::Max),
    CommonDivisor = pairwise("gcd", Arith::Gcd),

    // Lists of an integer.
    Divisors = of_values("divisors", &[Takes::Int], Gives::Ints, divisors)
        .bounds(some_divisors)
        .costs(|of| numbers::factoring_work(of[0].int().unsigned_abs()))
        .fails(Outside(FROM_ONE)),
    Factors = of_values("factors", &[Takes::Int], Gives::Ints, factors)
        .bounds(some_divisors)
        .costs(|of| numbers::factoring_work(of[0].int().unsigned_abs()))
        .fails(Outside(FROM_ONE)),
    Digits = of_values("digits", &[Takes::Int], Gives::Ints, digits)
        .bounds(digit_bounds)
        .fails(Outside(FROM_ZERO)),

    // Over a collection.
    Len = fold("len", &[Takes::Collection], Some(0), |len, _, _| Ok(len + 1))
        .bounds(|of| Extent::scalar(of[0].len))
        .fails(Overflow(|of| of[0].len.high == i64::MAX && of[0].items.count() > i64::MAX as u128)),
    Count = fold("count", &[Takes::Collection, Takes::Item], Some(0), count)
        .bounds(up_to_len)
        .fails(Never),
    Sum = fold("sum", &[Takes::IntsOrConditions], Some(0), |sum, item, _| Arith::Add.apply(sum, item.int()))
        .bounds(|of| Extent::scalar(sums(of[0]).0))
        .fails(Overflow(|of| sums(of[0]).1)),
    Xor = fold("xor", &[Takes::Ints], Some(0), |xor, item, _| Ok(xor ^ item.int()))
        .bounds(|of| Extent::scalar(binary(Arith::Xor, of[0].items.join(ZERO), ZERO).0))
        .fails(Never),
    Min = fold("min", &[Takes::Ints], None, |least, item, _| Ok(least.min(item.int())))
        .bounds(|of| Extent::scalar(of[0].items))
        .fails(Sometimes(|of| of[0].len.low < 1)),
    Max = fold("max", &[Takes::Ints], None, |greatest, item, _| Ok(greatest.max(item.int())))
        .bounds(|of| Extent::scalar(of[0].items))
        .fails(Sometimes(|of| of[0].len.low < 1)),
    Any = quantifier("any", true),
    All = quantifier("all", false),
    Mex = of_values("mex", &[Takes::Ints], Gives::Int, |of| Ok(numbers::mex(&ints(&of[0])).into()))
        .bounds(up_to_len)
        .fails(Never),
    Distinct = of_values("distinct", &[Takes::Collection], Gives::Bool, distinct).fails(Never),
    Sorted = of_values("sorted", &[Takes::Ints], Gives::Ints, sorted).bounds(|of| of[0]).fails(Never),
    Reversed = operator("reversed", &[Takes::Collection], Gives::Items, Operator::Reversed),
    Indices = operator("indices", &[Takes::Collection], Gives::Ints, Operator::Indices),
    Without = operator("without", &[Takes::Collection, Takes::Int], Gives::Items, Operator::Without),

    // Nothing else knows these, and random rules use them on every engine.
    #[cfg(test)]
    Halved = of_int("halved", |n| if n == 5 { Err("5 has no half") } else { Ok(n / 2) }),
    #[cfg(test)]
    Product = fold("product", &[Takes::Ints], Some(1), |all, item, _| Arith::Mul.apply(all, item.int())),
    #[cfg(test)]
    Appended = of_values("appended", &[Takes::Collection, Takes::Item], Gives::Items, |of| {
        Ok(of[0].items().iter().chain([&of[1]]).cloned().collect())
    }),
}

const ZERO: Interval = Interval::point(0);
const FROM_ZERO: &[Interval] = &[Interval::from(0)];
const FROM_ONE: &[Interval] = &[Interval::from(1)];
const NOT_ZERO: &[Interval] = &[Interval::up_to(-1), Interval::from(1)];

const fn of_int(name: &'static str, meaning: fn(i64) -> Computed) -> Definition {
    Definition::new(name, &[Takes::Int], Gives::Int, Meaning::OfInt(meaning))
}

const fn test(name: &'static str, meaning: fn(i64) -> Computed) -> Definition {
    Definition::new(name, &[Takes::Int], Gives::Bool, Meaning::OfInt(meaning)).fails(Never)
}

const fn of_values(
    name: &'static str,
    takes: &'static [Takes],
    gives: Gives,
    meaning: fn(&[Value]) -> Computed<Value>,
) -> Definition {
    Definition::new(name, takes, gives, Meaning::OfValues(meaning))
}

const fn fold(
    name: &'static str,
    takes: &'static [Takes],
    empty: Option<i64>,
    step: fn(i64, &Value, &[Value]) -> Computed,
) -> Definition {
    Definition::new(name, takes, Gives::Int, Meaning::Fold(Fold { empty, step, decisive: None }))
}

/// A condition that is settled by the first item that is `decisive`.
const fn quantifier(name: &'static str, decisive: bool) -> Definition {
    let fold = Fold {
        empty: Some(!decisive as i64),
        step: |_, item, _| Ok(item.int()),
        decisive: Some(decisive as i64),
    };
    Definition::new(name, &[Takes::Conditions], Gives::Bool, Meaning::Fold(fold)).fails(Never)
}

const fn operator(
    name: &'static str,
    takes: &'static [Takes],
    gives: Gives,
    operator: Operator,
) -> Definition {
    Definition::new(name, takes, gives, Meaning::Operator(operator))
}

const fn pairwise(name: &'static str, op: Arith) -> Definition {
    operator(name, &[Takes::Int, Takes::Int], Gives::Int, Operator::Pairwise(op))
}

// Meanings.

fn popcount(n: i64) -> Computed {
    if n < 0 { Err("`popcount` of a negative number") } else { Ok(n.count_ones().into()) }
}

fn v2(n: i64) -> Computed {
    if n == 0 { Err("`v2(0)` is undefined") } else { Ok(n.trailing_zeros().into()) }
}

const FIBONACCI: [i64; 93] = {
    let mut numbers = [1; 93];
    numbers[0] = 0;
    let mut index = 2;
    while index < numbers.len() {
        numbers[index] = numbers[index - 1] + numbers[index - 2];
        index += 1;
    }
    numbers
};

fn divisors(of: &[Value]) -> Computed<Value> {
    match of[0].int() {
        n @ 1.. => Ok(numbers::divisors(n as u64).iter().copied().collect()),
        _ => Err("`divisors` needs a number from 1 up"),
    }
}

fn factors(of: &[Value]) -> Computed<Value> {
    match of[0].int() {
        n @ 1.. => Ok(numbers::factors(n as u64).iter().copied().collect()),
        _ => Err("`factors` needs a number from 1 up"),
    }
}

fn digits(of: &[Value]) -> Computed<Value> {
    let n @ 0.. = of[0].int() else { return Err("`digits` of a negative number") };
    let places = (0..1 + n.checked_ilog10().unwrap_or(0)).rev();
    Ok(places.map(|place| n / 10i64.pow(place) % 10).collect())
}

fn count(so_far: i64, item: &Value, wanted: &[Value]) -> Computed {
    Ok(so_far + i64::from(*item == wanted[0]))
}

fn ints(list: &Value) -> Vec<i64> {
    list.items().iter().map(Value::int).collect()
}

fn distinct(of: &[Value]) -> Computed<Value> {
    let different: foldhash::HashSet<&Value> = of[0].items().iter().collect();
    Ok((different.len() == of[0].items().len()).into())
}

fn sorted(of: &[Value]) -> Computed<Value> {
    let mut items = ints(&of[0]);
    items.sort_unstable();
    Ok(items.into_iter().collect())
}

// Bounds.

fn between(low: i64, high: i64) -> Extent {
    Extent::scalar(Interval::new(low, high))
}

fn bit_count(of: &[Extent]) -> Extent {
    between(0, i64::from(128 - magnitude(of[0].items).leading_zeros()))
}

fn up_to_len(of: &[Extent]) -> Extent {
    between(0, of[0].len.high)
}

/// Divisors pair up around the square root, and no 64-bit number has 2^18 of them.
fn some_divisors(of: &[Extent]) -> Extent {
    let largest = of[0].items.high;
    let most = (2 * largest.max(0).isqrt()).min(1 << 18);
    Extent { items: Interval::new(1, largest), len: Interval::new(0, most) }
}

fn digit_bounds(of: &[Extent]) -> Extent {
    let largest = of[0].items.high;
    let most = largest.checked_ilog10().map_or(1, |log| i64::from(log) + 1);
    Extent { items: Interval::new(0, largest.min(9)), len: Interval::new(1, most) }
}

/// The sums of a collection's items, and whether one can overflow.
fn sums(of: Extent) -> (Interval, bool) {
    binary(Arith::Mul, of.items.join(ZERO), Interval::new(0, of.len.high))
}
