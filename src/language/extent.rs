//! Bounds on the values of any type.

use super::interval_arithmetic::hull;
use super::{Interval, State, Type, Value};
use crate::runtime::numbers;

/// A superset of the values that something can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    /// The value itself, or every integer inside a collection.
    pub items: Interval,
    /// The length of a collection.
    pub len: Interval,
}

const ANY_LEN: Interval = Interval::from(0);
pub(crate) const MEMBERS: Interval = Interval::new(0, 127);
pub(crate) const TRUTH: Interval = Interval::new(0, 1);

impl Extent {
    pub const NOTHING: Self = Self { items: Interval::EMPTY, len: Interval::EMPTY };

    pub fn scalar(items: Interval) -> Self {
        Self { items, len: Interval::point(0) }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::List(items) => Self {
                items: items
                    .iter()
                    .fold(Interval::EMPTY, |all, item| all.join(Self::of(item).items)),
                len: Interval::point(items.len() as i64),
            },
            Value::Set(set) => Self::set(hull(numbers::members(*set).map(i128::from)).0),
            scalar => Self::scalar(Interval::point(scalar.int())),
        }
    }

    pub fn all_of(state: &State) -> Vec<Self> {
        state.fields.iter().map(Self::of).collect()
    }

    /// The least box that holds these states, of which there must be one.
    pub fn around<'a>(states: impl Iterator<Item = &'a State>) -> Vec<Self> {
        let mut all = Vec::new();
        for state in states {
            all.resize(state.fields.len(), Self::NOTHING);
            all.iter_mut()
                .zip(&state.fields)
                .for_each(|(all, value)| *all = all.join(Self::of(value)));
        }
        all
    }

    pub fn set(members: Interval) -> Self {
        let items = members.meet(MEMBERS);
        Self { items, len: Interval::new(0, items.count() as i64) }
    }

    /// A value of type `ty` that was taken from inside something with these `items`.
    pub fn inside(items: Interval, ty: &Type) -> Self {
        match ty {
            Type::Int => Self::scalar(items),
            Type::Bool => Self::scalar(TRUTH),
            Type::Set => Self::set(items),
            _ => Self { items, len: ANY_LEN },
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self { items: self.items.join(other.items), len: self.len.join(other.len) }
    }

    pub fn covers(self, other: Self) -> bool {
        self.items.covers(other.items) && self.len.covers(other.len)
    }
}
