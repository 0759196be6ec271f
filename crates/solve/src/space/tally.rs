//! Keeps track of the cases that have been tried.

use std::collections::BTreeSet;

use super::{Case, Coverage, Free, Space, extent};
use caniwin_lang::{Extent, Structure, Value};

/// How many starts were tried, and the least box that holds them.
#[derive(Clone)]
pub struct Tally {
    pub positions: u64,
    /// For each free input.
    met: Vec<Met>,
}

/// The lengths and items that an input has had.
#[derive(Clone)]
struct Met {
    extent: Extent,
    /// Only of a text or a board.
    characters: Option<BTreeSet<char>>,
}

fn add_characters(value: &Value, characters: &mut BTreeSet<char>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| add_characters(item, characters)),
        code => characters.extend(u32::try_from(code.int()).ok().and_then(char::from_u32)),
    }
}

impl Tally {
    pub fn new(space: &Space) -> Self {
        let nothing = |free: &Free| {
            let characters = free.shape.alphabet.as_ref().map(|_| BTreeSet::new());
            Met { extent: Extent::NOTHING, characters }
        };
        Self { positions: 0, met: space.free.iter().map(nothing).collect() }
    }

    pub fn add(&mut self, space: &Space, case: &Case) {
        self.positions += 1;
        for (met, value) in self.met.iter_mut().zip(space.values(case)) {
            met.extent = met.extent.join(extent(value));
            met.characters.iter_mut().for_each(|own| add_characters(value, own));
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.positions += other.positions;
        for (met, other) in self.met.iter_mut().zip(&other.met) {
            met.extent = met.extent.join(other.extent);
            met.characters.iter_mut().for_each(|own| own.extend(other.characters.iter().flatten()));
        }
    }

    /// It is sparse unless one integer is all that varies, and has no gap.
    pub fn coverage(&self, space: &Space) -> Coverage {
        let mut coverage = Coverage { positions: self.positions, ..Coverage::default() };
        let mut inputs: Vec<(&Free, &Met)> = space.free.iter().zip(&self.met).collect();
        inputs.sort_by_key(|(free, _)| !free.is_integer());
        for (free, Met { extent, characters }) in &inputs {
            let name = &space.declaration(free).name;
            if free.is_integer() {
                coverage.add_range(name.to_string(), extent.items);
            } else if free.shape.structure != Structure::Bool {
                coverage.add_range(format!("len({name})"), extent.len);
                coverage.add_range(format!("{name}[]"), extent.items);
            }
            if let Some(characters) = characters {
                coverage.characters.push((format!("{name}[]"), characters.iter().collect()));
            }
        }
        coverage.ranges.retain(|(_, low, high)| low <= high);
        let has_gap = |(free, met): &(&Free, &Met)| {
            !free.is_integer() || met.extent.items.count() > self.positions.into()
        };
        coverage.is_sparse = inputs.len() > 1 || inputs.iter().any(has_gap);
        coverage
    }
}
