//! Counts over a table.

use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::{Measure, Outcome, Remoteness};
use caniwin_engines::oracle::Tally;

/// Going through more rows than this would take days.
const MOST_ROWS: u128 = 100_000_000_000_000;

/// Fails if a count can't go through this many rows.
pub fn require_reachable(rows: u128) -> Result<()> {
    if rows <= MOST_ROWS {
        return Ok(());
    }
    Err(Refusal::TooManyRows(rows as f64).into())
}

/// Counts over a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Rows that the first player wins.
    pub wins: u128,
    /// Rows that the first player loses.
    pub losses: u128,
    /// Rows that are drawn.
    pub draws: u128,
    /// The largest Grundy value, if they were asked for.
    pub grundy_max: Option<u64>,
    /// The sum of the Grundy values, if they were asked for.
    pub grundy_sum: Option<u128>,
    /// The largest remoteness, if they were asked for and some row is no draw.
    pub remoteness_max: Option<u64>,
}

impl Summary {
    /// All rows.
    pub fn positions(&self) -> u128 {
        self.wins.saturating_add(self.losses).saturating_add(self.draws)
    }

    /// An infinite Grundy value is left out of the largest and of the sum.
    pub(super) fn add_row(&mut self, row: super::Row) {
        match row.outcome {
            Outcome::Win => self.wins += 1,
            Outcome::Loss => self.losses += 1,
            Outcome::Draw => self.draws += 1,
        }
        self.grundy_max = self.grundy_max.max(row.grundy);
        self.grundy_sum = self.grundy_sum.map(|sum| sum + u128::from(row.grundy.unwrap_or(0)));
        self.remoteness_max = self.remoteness_max.max(row.remoteness);
    }
}

impl Tally for Summary {
    fn add(&mut self, values: &[i64], measure: Measure, times: u128) {
        // Shifts and adds, unlike 64-bit comparisons, are vectorised on every processor.
        let count = |sign: fn(i64) -> i64| {
            values.iter().map(|&value| sign(value) as u64 >> 63).sum::<u64>()
        };
        let wins = count(|value| value.wrapping_neg() & !value);
        let others = values.len() as u64 - wins;
        let losses = if measure == Measure::Grundy { others } else { count(|value| value) };
        self.wins += u128::from(wins) * times;
        self.losses += u128::from(losses) * times;
        self.draws += u128::from(others - losses) * times;
        if measure == Measure::Remoteness {
            let longest = values.iter().filter_map(|&value| Remoteness(value).moves()).max();
            self.remoteness_max = self.remoteness_max.max(longest);
        }
        if let (Some(max), Some(sum), 1..) = (&mut self.grundy_max, &mut self.grundy_sum, times) {
            if values.iter().fold(0, |above, value| above | (*max as i64 - value)) < 0 {
                *max = values.iter().fold(*max, |max, &value| max.max(value as u64));
            }
            *sum += times
                * match max.checked_mul(values.len() as u64) {
                    Some(_) => values.iter().map(|&value| value as u64).sum::<u64>().into(),
                    None => values.iter().map(|&value| value as u128).sum::<u128>(),
                };
        }
    }

    fn add_residues(&mut self, heaps: std::ops::Range<u128>, modulus: u128, losing: u128) {
        let losses = |end: u128| (end + modulus - 1 - losing) / modulus;
        let triangle = |end: u128| end * end.saturating_sub(1) / 2;
        let total = |end: u128| end / modulus * triangle(modulus) + triangle(end % modulus);
        let lost = losses(heaps.end) - losses(heaps.start);
        (self.wins, self.losses) = (self.wins + heaps.end - heaps.start - lost, self.losses + lost);
        if let (Some(max), Some(sum)) = (&mut self.grundy_max, &mut self.grundy_sum) {
            let unwrapped = heaps.start % modulus + (heaps.end - 1 - heaps.start);
            *max = (*max).max(unwrapped.min(modulus - 1) as u64);
            *sum += total(heaps.end) - total(heaps.start);
        }
    }
}
