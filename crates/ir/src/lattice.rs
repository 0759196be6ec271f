//! Numbers the positions of a box so that moves lead to lower numbers.

use super::Facts;
use caniwin_lang::{Interval, State, Type, Value};

/// One field of the box, or the turn.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    /// `None` for the turn.
    pub field: Option<usize>,
    /// The value at coordinate 0, and what each step adds: 1 or -1.
    pub origin: i64,
    pub step: i64,
    pub size: u64,
    pub stride: u64,
}

#[derive(Clone, Debug)]
pub struct Lattice {
    /// The slowest first.
    pub dimensions: Vec<Dimension>,
    pub len: u64,
}

const MOST_CELLS: u128 = 1 << 44;

impl Dimension {
    pub fn value_at(&self, coordinate: u64) -> i64 {
        self.origin + self.step * coordinate as i64
    }
}

impl Lattice {
    /// The order is a best guess where the facts don't settle it, so a sweep must check each move.
    pub fn new(facts: &Facts) -> Option<Self> {
        let program = &facts.instance.program;
        if !program.fields().all(|field| matches!(field.ty, Type::Int | Type::Bool)) {
            return None;
        }
        let mut fields: Vec<usize> = (0..facts.fields.len()).collect();
        let mut rules: Vec<&[Interval]> = facts.changes.iter().map(|it| &it[..]).collect();
        let mut dimensions = Vec::new();
        while !fields.is_empty() {
            let always = |field: usize, side: Interval| {
                rules.iter().all(|changes| side.covers(changes[field]))
            };
            let direction = |(at, &field): (usize, &usize)| {
                let sides = [(1, Interval::up_to(0)), (-1, Interval::from(0))];
                sides.into_iter().find(|side| always(field, side.1)).map(|side| (at, side.0))
            };
            let (at, step) = fields.iter().enumerate().find_map(direction).unwrap_or((0, 1));
            let field = fields.remove(at);
            rules.retain(|changes| changes[field].contains(0));
            let Interval { low, high } = facts.fields[field].items;
            let size =
                facts.fields[field].items.count().try_into().ok().filter(|&size| size > 0)?;
            // A margin keeps the arithmetic on coordinates clear of overflow.
            if low < i64::MIN / 2 || high > i64::MAX / 2 {
                return None;
            }
            dimensions.push(Dimension {
                field: Some(field),
                origin: if step == 1 { low } else { high },
                step,
                size,
                stride: 0,
            });
        }
        dimensions.extend(program.uses_turn.then_some(Dimension {
            field: None,
            origin: 0,
            step: 1,
            size: 2,
            stride: 0,
        }));
        let mut len = 1u64;
        for dimension in dimensions.iter_mut().rev() {
            dimension.stride = len;
            len = len.checked_mul(dimension.size).filter(|&len| u128::from(len) <= MOST_CELLS)?;
        }
        Some(Self { dimensions, len })
    }

    /// The number of a state, which must lie in the box.
    pub fn index(&self, state: &State) -> u64 {
        let offset = |it: &Dimension| {
            let value = it.field.map_or(state.turn.into(), |field| state.fields[field].int());
            value.abs_diff(it.origin) * it.stride
        };
        self.dimensions.iter().map(offset).sum()
    }

    /// The state at these coordinates, for rules whose fields are all integers.
    pub fn state(&self, coordinates: &[u64]) -> State {
        let mut fields = smallvec::smallvec![Value::Int(0); self.dimensions.len()];
        for (dimension, &coordinate) in self.dimensions.iter().zip(coordinates) {
            if let Some(field) = dimension.field {
                fields[field] = Value::Int(dimension.value_at(coordinate));
            }
        }
        State { fields, turn: 0 }
    }

    pub fn along(&self, field: usize) -> &Dimension {
        self.dimensions
            .iter()
            .find(|it| it.field == Some(field))
            .expect("every field has a dimension")
    }

    /// The most cells that a move goes back.
    pub fn reach(&self, facts: &Facts) -> u64 {
        let of_rule = |changes: &Vec<Interval>| {
            let back = |it: &Dimension| {
                let change = it.field.map_or(Interval::point(-1), |field| changes[field]);
                let steps = if it.step == 1 { change.low.saturating_neg() } else { change.high };
                steps.clamp(0, it.size as i64 - 1) as u64 * it.stride
            };
            self.dimensions.iter().map(back).sum()
        };
        facts.changes.iter().map(of_rule).max().unwrap_or(0)
    }

    pub fn sizes(&self) -> Vec<u64> {
        self.dimensions.iter().map(|it| it.size).collect()
    }
}
