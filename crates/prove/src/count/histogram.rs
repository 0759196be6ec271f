//! How many rows have each Grundy value.

use std::ops::Range;

use super::rounds::Rows;
use crate::refusal::Refusal;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_core::values::{Code, Measure};
use caniwin_engines::oracle::Tally;

/// With room for its transforms.
const BYTES_PER_VALUE: u128 = 256;
const MOST_VALUES: u128 = 1 << 24;

#[derive(Clone, Copy, Default)]
pub(super) struct Bin {
    pub rows: u128,
    /// Of the summand, over those rows.
    pub sum: i128,
}

pub(super) struct Histogram {
    pub bins: Vec<Bin>,
    lease: Lease,
    /// Why some rows are missing.
    failure: Option<Error>,
}

impl Histogram {
    pub fn new(budget: &Budget) -> Self {
        Self { bins: Vec::new(), lease: budget.lease(), failure: None }
    }

    pub fn finished(self) -> Result<Self> {
        self.failure.clone().map_or(Ok(self), Err)
    }

    /// False if there is no room for that many.
    #[inline]
    fn reach(&mut self, values: u128) -> bool {
        if values > self.bins.len() as u128 && self.failure.is_none() {
            let what = || format!("a count of each of {values} Grundy values");
            let covered = match values {
                ..=MOST_VALUES => self.lease.cover((values * BYTES_PER_VALUE) as u64, what),
                _ => Err(Refusal::TooManyValues(values).into()),
            };
            self.failure =
                covered.map(|()| self.bins.resize(values as usize, Bin::default())).err();
        }
        self.failure.is_none()
    }

    pub fn add_rows(&mut self, Rows { value, count, sum }: Rows) {
        if self.reach(value as u128 + 1) {
            self.bins[value as usize].rows += count;
            self.bins[value as usize].sum += sum;
        }
    }
}

impl Tally for Histogram {
    fn add(&mut self, values: &[Code], _measure: Measure, times: u128) {
        for &value in values {
            if times > 0 && self.reach(value as u128 + 1) {
                self.bins[value as usize].rows += times;
            }
        }
    }

    fn add_residues(&mut self, heaps: Range<u128>, modulus: u128, _losing: u128) {
        let values = modulus.min(heaps.end);
        if self.reach(values) {
            for (value, bin) in (0..values).zip(&mut self.bins) {
                let below = |end: u128| (end + modulus - 1 - value) / modulus;
                bin.rows += below(heaps.end) - below(heaps.start);
            }
        }
    }
}
