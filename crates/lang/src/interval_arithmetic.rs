//! Arithmetic on intervals: every result that an operation can give, and whether it can fail.

use crate::Interval;
use crate::arithmetic::Arith;

const NATURAL: Interval = Interval::from(0);

/// The hull of exact values, cut to 64 bits, and whether the cut lost any.
pub(crate) fn hull(values: impl IntoIterator<Item = i128>) -> (Interval, bool) {
    let (low, high) = values
        .into_iter()
        .fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let cut = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    let range = Interval::new(cut(low), cut(high));
    (range, low < range.low.into() || high > range.high.into())
}

/// For an operation that is monotone in each argument while the other is fixed.
fn corners(a: Interval, b: Interval, op: impl Fn(i128, i128) -> i128) -> (Interval, bool) {
    if a.is_empty() || b.is_empty() {
        return (Interval::EMPTY, false);
    }
    hull([a.low, a.high].into_iter().flat_map(|a| [b.low, b.high].map(|b| op(a.into(), b.into()))))
}

pub(crate) fn magnitude(range: Interval) -> i128 {
    i128::from(range.low).abs().max(i128::from(range.high).abs())
}

pub fn binary(op: Arith, a: Interval, b: Interval) -> (Interval, bool) {
    if a.is_empty() || b.is_empty() {
        return (Interval::EMPTY, false);
    }
    let (positive, negative) = (b.meet(Interval::from(1)), b.meet(Interval::up_to(-1)));
    let or_if_negative = |(range, fails): (Interval, bool)| (range, fails || b.low < 0);
    match op {
        Arith::Add => corners(a, b, |a, b| a + b),
        Arith::Sub => corners(a, b, |a, b| a - b),
        Arith::Mul => corners(a, b, |a, b| a * b),
        Arith::Min => corners(a, b, i128::min),
        Arith::Max => corners(a, b, i128::max),
        Arith::Div => {
            let [(up, _), (down, overflows)] =
                [positive, negative].map(|b| corners(a, b, num_integer::div_floor));
            (up.join(down), overflows || b.contains(0))
        }
        Arith::Mod => {
            let most = if a.low >= 0 { a.high } else { i64::MAX };
            let up = Interval::new(0, positive.high.saturating_sub(1).min(most));
            (up.join(Interval::new(negative.low.saturating_add(1), 0)), b.contains(0))
        }
        Arith::Pow => {
            let largest = magnitude(a).max(1).saturating_pow(b.high.clamp(0, 128) as u32);
            or_if_negative(hull([if a.low >= 0 { a.low.min(1).into() } else { -largest }, largest]))
        }
        Arith::Shl => or_if_negative(corners(a, b.meet(NATURAL), |a, b| a << b.min(64))),
        Arith::Shr => or_if_negative(corners(a, b.meet(NATURAL), |a, b| a >> b.min(63))),
        Arith::And if a.low >= 0 || b.low >= 0 => {
            let most = [a, b].map(|it| if it.low >= 0 { it.high } else { i64::MAX });
            (Interval::new(0, most[0].min(most[1])), false)
        }
        Arith::And | Arith::Or | Arith::Xor => {
            let bits =
                [a.low, a.high, b.low, b.high].into_iter().fold(0, |all, it| all | (it ^ it >> 63));
            let mask = u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0) as i64;
            (Interval::new(if a.low.min(b.low) >= 0 { 0 } else { !mask }, mask), false)
        }
        Arith::Gcd => hull([i128::from(a.low > 0 || b.low > 0), magnitude(a).max(magnitude(b))]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_hold_every_result() {
        use Arith::*;
        let mut rng = fastrand::Rng::with_seed(5);
        let mut sample = || {
            let near = [0, 0, 0, 0, 62, -64, 1 << 32, i64::MAX - 3, i64::MIN + 3];
            let mut three = [(); 3].map(|()| near[rng.usize(..near.len())] + rng.i64(-3..=3));
            three.sort_unstable();
            (three[rng.usize(..3)], Interval::new(three[0], three[2]))
        };
        for _ in 0..100_000 {
            let ((a, around_a), (b, around_b)) = (sample(), sample());
            for op in [Add, Sub, Mul, Div, Mod, Pow, And, Or, Xor, Shl, Shr, Min, Max, Gcd] {
                let (range, fails) = binary(op, around_a, around_b);
                assert!(
                    op.apply(a, b).map_or(fails, |it| range.contains(it)),
                    "{op:?} {a} in {around_a}, {b} in {around_b}"
                );
            }
        }
    }
}
