//! Keeps track of the inputs that have been tried.

use std::collections::BTreeSet;

use super::{Case, Free, Space};
use crate::Coverage;
use caniwin_lang::{Extent, Interval, Structure, Value};

/// How many starts were tried, and the least box that holds them.
#[derive(Clone)]
pub struct Tally {
    pub positions: u64,
    integers: Vec<Interval>,
    others: Vec<Met>,
}

/// The lengths and items that an input other than an integer has had.
#[derive(Clone)]
struct Met {
    extent: Extent,
    /// Only of a text or a board.
    characters: Option<BTreeSet<char>>,
}

impl Met {
    fn nothing_of(free: &Free) -> Self {
        let characters = free.shape.alphabet.as_ref().map(|_| BTreeSet::new());
        Self { extent: Extent::NOTHING, characters }
    }

    fn add(&mut self, value: &Value) {
        self.extent = self.extent.join(super::shape::extent(value));
        self.characters.iter_mut().for_each(|characters| add_characters(value, characters));
    }

    fn absorb(&mut self, other: &Self) {
        self.extent = self.extent.join(other.extent);
        self.characters.iter_mut().for_each(|own| own.extend(other.characters.iter().flatten()));
    }
}

fn add_characters(value: &Value, characters: &mut BTreeSet<char>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| add_characters(item, characters)),
        code => characters.extend(u32::try_from(code.int()).ok().and_then(char::from_u32)),
    }
}

impl Tally {
    pub fn new(space: &Space) -> Self {
        let (integers, others) = integers_and_others(space);
        Self {
            positions: 0,
            integers: vec![Interval::EMPTY; integers.len()],
            others: others.into_iter().map(Met::nothing_of).collect(),
        }
    }

    pub fn add(&mut self, filling: &[Value], point: &[i64]) {
        self.positions += 1;
        for (range, &value) in self.integers.iter_mut().zip(point) {
            *range = range.join(Interval::point(value));
        }
        self.others.iter_mut().zip(filling).for_each(|(met, value)| met.add(value));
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
        self.others.iter_mut().zip(&other.others).for_each(|(met, other)| met.absorb(other));
    }

    /// It is sparse unless one integer is all that varies, and has no gap.
    pub fn coverage(&self, space: &Space) -> Coverage {
        let mut coverage = Coverage { positions: self.positions, ..Coverage::default() };
        let (integers, others) = integers_and_others(space);
        for (free, &range) in integers.into_iter().zip(&self.integers) {
            coverage.add_range(space.declaration(free).name.to_string(), range);
        }
        for (free, Met { extent, characters }) in others.into_iter().zip(&self.others) {
            let name = &space.declaration(free).name;
            if free.shape.structure != Structure::Bool {
                coverage.add_range(format!("len({name})"), extent.len);
                coverage.add_range(format!("{name}[]"), extent.items);
            }
            if let Some(characters) = characters {
                coverage.characters.push((format!("{name}[]"), characters.iter().collect()));
            }
        }
        coverage.ranges.retain(|(_, low, high)| low <= high);
        let has_gap = self.integers.iter().any(|range| range.count() > self.positions.into());
        coverage.is_sparse = self.integers.len() > 1 || !self.others.is_empty() || has_gap;
        coverage
    }
}

fn integers_and_others(space: &Space) -> (Vec<&Free>, Vec<&Free>) {
    space.free.iter().partition(|free| free.shape.structure == Structure::Int)
}
