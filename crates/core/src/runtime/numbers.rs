//! Integer functions that engines and rules share.

use super::Work;
use smallvec::SmallVec;

/// `number`, or where that is too large for wasm32, an index past the end of any array. A cast
/// would wrap round to one inside it. Two of these can be added.
#[inline]
pub fn clamped_index(number: impl Into<i128>) -> usize {
    number.into().clamp(0, isize::MAX as i128) as usize
}

/// The prime factors of `n` ≥ 1, rising, with repeats.
pub fn factors(mut n: u64) -> SmallVec<[i64; 16]> {
    let mut found = SmallVec::new();
    found.extend((0..n.trailing_zeros()).map(|_| 2));
    n >>= n.trailing_zeros();
    // Trial division beats the general method while 32-bit division can do it in a few steps.
    if let Ok(mut rest @ ..=0xFF_FFFF) = u32::try_from(n) {
        let mut prime = 3;
        while prime * prime <= rest {
            if rest.is_multiple_of(prime) {
                found.push(prime.into());
                rest /= prime;
            } else {
                prime += 2;
            }
        }
        found.extend((rest > 1).then_some(rest.into()));
    } else {
        for (prime, power) in num_prime::nt_funcs::factorize64(n) {
            found.extend((0..power).map(|_| prime as i64));
        }
    }
    found
}

/// About what [`factors`] takes: trial division, and then a method whose steps grow as the fourth root.
pub fn factoring_work(n: u64) -> Work {
    let odd = n >> n.trailing_zeros().min(63);
    if odd <= 0xFF_FFFF { 50 + odd.isqrt() } else { 3000 + 4 * odd.isqrt().isqrt() }
}

/// The divisors of `n` ≥ 1, rising.
pub fn divisors(n: u64) -> SmallVec<[i64; 64]> {
    let mut found: SmallVec<[i64; 64]> = SmallVec::from_slice(&[1]);
    for run in factors(n).chunk_by(|a, b| a == b) {
        let coprime = found.len();
        for index in 0..coprime * run.len() {
            found.push(found[index] * run[0]);
        }
    }
    found.sort_unstable();
    found
}

/// The least non-negative integer that is not among `values`.
pub fn mex(values: &[i64]) -> i64 {
    let mut seen: SmallVec<[bool; 128]> = SmallVec::from_elem(false, values.len() + 1);
    for &value in values {
        if let Some(slot) = usize::try_from(value).ok().and_then(|index| seen.get_mut(index)) {
            *slot = true;
        }
    }
    seen.iter().take_while(|&&taken| taken).count() as i64
}

/// The members of a set of 0..127, rising.
pub fn members(mut set: u128) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn divisors_match_trial_division() {
        for n in (1..500).chain((1 << 24) - 3..(1 << 24) + 4) {
            let plain: Vec<i64> = (1..=n).filter(|d| n % d == 0).collect();
            assert_eq!(divisors(n as u64).to_vec(), plain, "{n}");
        }
    }

    #[test]
    fn large_numbers_factorise() {
        assert_eq!(factors(2 * 999_999_937 * 999_999_929)[..], [2, 999_999_929, 999_999_937]);
        assert_eq!(factors(3_037_000_493 * 3_037_000_493)[..], [3_037_000_493; 2]);
        assert_eq!(factors(i64::MAX as u64).iter().product::<i64>(), i64::MAX);
    }
}
