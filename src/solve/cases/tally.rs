//! Keeps track of the inputs that have been tried.

use super::{Case, Space};
use crate::language::{Extent, Interval, Structure, Value};
use crate::solve::Coverage;

/// How many starts were tried, and the least box that holds them.
#[derive(Clone)]
pub(crate) struct Tally {
    pub positions: u64,
    integers: Vec<Interval>,
    /// The lengths and items of each input that is no integer.
    others: Vec<Extent>,
}

impl Tally {
    pub fn new(space: &Space) -> Self {
        let integers =
            space.free.iter().filter(|free| free.shape.structure == Structure::Int).count();
        Self {
            positions: 0,
            integers: vec![Interval::EMPTY; integers],
            others: vec![Extent::NOTHING; space.free.len() - integers],
        }
    }

    pub fn add(&mut self, filling: &[Value], point: &[i64]) {
        self.positions += 1;
        for (range, &value) in self.integers.iter_mut().zip(point) {
            *range = range.join(Interval::point(value));
        }
        for (extent, value) in self.others.iter_mut().zip(filling) {
            *extent = extent.join(super::shape::extent(value));
        }
    }

    pub fn add_case(&mut self, space: &Space, case: &Case) {
        let (filling, point) = space.split(case);
        self.add(&filling, &point);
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

    /// It is sparse unless one integer is all that varies, and has no gap.
    pub fn coverage(&self, space: &Space) -> Coverage {
        let mut coverage = Coverage { positions: self.positions, ..Coverage::default() };
        let (integers, others): (Vec<_>, Vec<_>) =
            space.free.iter().partition(|free| free.shape.structure == Structure::Int);
        for (free, &range) in integers.into_iter().zip(&self.integers) {
            coverage.add_range(space.declaration(free).name.to_string(), range);
        }
        for (free, extent) in others.into_iter().zip(&self.others) {
            let name = &space.declaration(free).name;
            if free.shape.structure != Structure::Bool {
                coverage.add_range(format!("len({name})"), extent.len);
                coverage.add_range(format!("{name}[]"), extent.items);
            }
        }
        coverage.ranges.retain(|(_, low, high)| low <= high);
        let has_gap = self.integers.iter().any(|range| range.count() > self.positions.into());
        coverage.is_sparse = self.integers.len() > 1 || !self.others.is_empty() || has_gap;
        coverage
    }
}
