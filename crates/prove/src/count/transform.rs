//! Counts the sums whose Grundy values have xor 0, by the Walsh-Hadamard transform.
//!
//! Give each row the sign of a character of xor. Averaged over all characters, a product of signs
//! is 1 where the xor is 0, and else 0. The first character is 1 on every row, and so counts all sums.

use foldhash::HashMap;
use num_bigint::BigInt;
use num_integer::Integer;

use super::histogram::Histogram;
use super::{Copies, Totals};
use crate::refusal::Refusal;
use caniwin_automata::Total;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_core::values::Outcome;

/// Printing a longer number would take minutes.
const MOST_BITS: u128 = 1 << 22;
/// Multisets are counted size by size.
const MOST_UNORDERED_COPIES: u64 = 1 << 17;

/// For each character: the rows and the summand, each with its sign.
fn transformed(histogram: &Histogram, size: usize, budget: &Budget) -> Result<Vec<Total>> {
    let bins =
        histogram.bins.iter().map(|bin| Total { count: bin.rows.into(), sum: bin.sum.into() });
    let mut totals: Vec<Total> = bins.collect();
    totals.resize(size, Total::default());
    for half in (0..size.ilog2()).map(|power| 1 << power) {
        budget.spend(40 * size as Work)?;
        for (lows, highs) in totals.chunks_mut(2 * half).map(|pair| pair.split_at_mut(half)) {
            for (low, high) in lows.iter_mut().zip(highs) {
                let difference =
                    Total { count: &low.count - &high.count, sum: &low.sum - &high.sum };
                *low = Total { count: &low.count + &high.count, sum: &low.sum + &high.sum };
                *high = difference;
            }
        }
    }
    Ok(totals)
}

/// From the signed totals over all sums, one for each character.
fn averaged(by_character: impl ExactSizeIterator<Item = Result<Total>>) -> Result<Totals> {
    let (size, mut all, mut losses) = (by_character.len(), None, Total::default());
    for total in by_character {
        let total = total?;
        losses = Total { count: losses.count + &total.count, sum: losses.sum + &total.sum };
        all.get_or_insert(total);
    }
    let (all, mut totals) = (all.unwrap_or_default(), Totals::default());
    let losses = Total { count: losses.count / size, sum: losses.sum / size };
    totals[Outcome::Win] = Total { count: all.count - &losses.count, sum: all.sum - &losses.sum };
    totals[Outcome::Loss] = losses;
    Ok(totals)
}

/// Over the sums of one row from each histogram.
pub(super) fn of_parts(histograms: Vec<Histogram>, budget: &Budget) -> Result<Totals> {
    let size = histograms.iter().map(|it| it.bins.len()).max().unwrap_or(0).next_power_of_two();
    let mut products = vec![BigInt::from(1); size];
    for histogram in &histograms {
        for (product, total) in products.iter_mut().zip(transformed(histogram, size, budget)?) {
            *product *= total.count;
        }
    }
    averaged(products.into_iter().map(|count| Ok(Total { count, sum: BigInt::ZERO })))
}

/// Fails if the count of sums of so many rows is out of reach.
pub(super) fn require_printable(rows: &BigInt, copies: Copies, modulus: Option<u64>) -> Result<()> {
    let bits = u128::from(copies.count) * u128::from((rows - 1u8).max(BigInt::ZERO).bits());
    if copies.is_unordered && copies.count > MOST_UNORDERED_COPIES {
        Err(Refusal::TooManyCopies.into())
    } else if bits > MOST_BITS && modulus.is_none() && !copies.is_unordered {
        Err(Refusal::TooManyDigits.into())
    } else {
        Ok(())
    }
}

pub(super) fn of_copies(
    histogram: Histogram,
    copies: Copies,
    modulus: Option<u64>,
    budget: &Budget,
) -> Result<Totals> {
    let size = histogram.bins.len().next_power_of_two();
    let characters = transformed(&histogram, size, budget)?;
    let all = &characters[0];
    require_printable(&all.count, copies, modulus)?;
    // The average divides by `size`, so a remainder must keep that much more.
    let modulus = modulus.map(|modulus| BigInt::from(modulus) * size);
    let mut known = HashMap::<(&BigInt, &BigInt), Total>::default();
    averaged(characters.iter().map(|signed| {
        if let Some(total) = known.get(&(&signed.count, &signed.sum)) {
            return Ok(total.clone());
        }
        let total = match copies.is_unordered {
            true => over_multisets(signed, all, copies.count, budget)?,
            false => over_tuples(signed, copies.count, modulus.as_ref(), budget)?,
        };
        known.insert((&signed.count, &signed.sum), total.clone());
        Ok(total)
    }))
}

fn over_tuples(
    signed: &Total,
    copies: u64,
    modulus: Option<&BigInt>,
    budget: &Budget,
) -> Result<Total> {
    let others = match modulus {
        Some(modulus) => signed.count.mod_floor(modulus).modpow(&(copies - 1).into(), modulus),
        None => num_traits::Pow::pow(&signed.count, copies - 1),
    };
    budget.spend(1000 + 100 * others.bits())?;
    Ok(Total { count: &signed.count * &others, sum: &signed.sum * others * copies })
}

/// Newton's identities: n h(n) = Σ p(k) h(n - k), where h counts multisets with their signs and p(k)
/// adds the k-th powers of the signs. So p(k) is `signed` for odd k, and `all` for even k.
fn over_multisets(signed: &Total, all: &Total, copies: u64, budget: &Budget) -> Result<Total> {
    // The totals of the counts of the sizes that are less than the next by an odd and by an even number.
    let (mut odd, mut even, mut total) = (BigInt::from(1), BigInt::ZERO, Total::default());
    for size in 1..=copies {
        budget.spend(200 + odd.bits())?;
        let count = (&signed.count * &odd + &all.count * &even) / size;
        total = Total { sum: &signed.sum * &odd + &all.sum * &even, count };
        (odd, even) = (even + &total.count, odd);
    }
    Ok(total)
}
