//! Keeps track of the inputs that have been tried.

use crate::language::{Extent, Interval, Type, Value};
use crate::solve::domain::{Coverage, Domain};

/// How many starts were tried, and the least box that holds them.
#[derive(Clone)]
pub(super) struct Tally {
    pub positions: u64,
    integers: Vec<Interval>,
    /// The lengths and items of each input that is no integer.
    others: Vec<Extent>,
}

impl Tally {
    pub fn new(domain: &Domain) -> Self {
        Self {
            positions: 0,
            integers: vec![Interval::EMPTY; domain.variables.len()],
            others: domain.unfilled().map(|_| Extent::NOTHING).collect(),
        }
    }

    pub fn add(&mut self, filling: &[Value], point: &[i64]) {
        self.positions += 1;
        for (range, &value) in self.integers.iter_mut().zip(point) {
            *range = range.join(Interval::point(value));
        }
        for (extent, value) in self.others.iter_mut().zip(filling) {
            let mut own = Extent::of(value);
            if value.is_set() {
                own.len = Interval::point(value.member_count());
            }
            *extent = extent.join(own);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.positions += other.positions;
        for (range, other) in self.integers.iter_mut().zip(&other.integers) {
            *range = range.join(*other);
        }
        for (extent, other) in self.others.iter_mut().zip(&other.others) {
            *extent = extent.join(*other);
        }
    }

    /// It is sparse unless one integer is all that varies.
    pub fn coverage(&self, domain: &Domain) -> Coverage {
        let mut coverage = domain.coverage(&self.integers, self.positions);
        for (input, extent) in domain.unfilled().zip(&self.others) {
            if input.ty != Type::Bool {
                coverage.add_range(format!("len({})", input.name), extent.len);
                coverage.add_range(format!("{}[]", input.name), extent.items);
            }
        }
        coverage.ranges.retain(|(_, low, high)| low <= high);
        coverage.is_sparse = self.integers.len() > 1 || !self.others.is_empty();
        coverage
    }
}
