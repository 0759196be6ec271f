//! Bounds on the values of any type.

use super::interval_arithmetic::hull;
use super::{Interval, MEMBERS, Type, Value};

/// A superset of the values that something can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The value itself, every integer inside a collection, or the vertices of a graph.
    pub items: Interval,
    /// The length of a collection, or the number of a graph's vertices.
    pub len: Interval,
    /// The lengths of the lists and tuples inside a collection, such as a board's width, or the
    /// degrees of a graph's vertices.
    pub inner: Interval,
}

const ANY_LEN: Interval = Interval::from(0);

pub const TRUTH: Interval = Interval::new(0, 1);

/// Of the members of one set.
const MORE_THAN_MEMORY_HOLDS: u128 = 1 << 40;

impl Extent {
    pub const NOTHING: Self = Self::list(Interval::EMPTY, Interval::EMPTY);
    pub const ANYTHING: Self = Self { items: Interval::ALL, len: ANY_LEN, inner: ANY_LEN };

    pub fn scalar(items: Interval) -> Self {
        Self::list(items, Interval::point(0))
    }

    /// A collection with no list inside it.
    pub const fn list(items: Interval, len: Interval) -> Self {
        Self { items, len, inner: Interval::EMPTY }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::List(items) => {
                let empty = Self::list(Interval::EMPTY, Interval::point(items.len() as i64));
                items.iter().fold(empty, |all, item| match item {
                    Value::List(_) => all.holding_list(Self::of(item)),
                    _ => all.holding(Self::of(item)),
                })
            }
            Value::Set(_) | Value::LargeSet(_) => {
                Self::set(hull(value.members().map(i128::from)).0)
            }
            Value::Graph(graph) => Self {
                items: graph.span(),
                len: Interval::point(graph.vertices().len() as i64),
                inner: graph.degrees(),
            },
            scalar => Self::scalar(Interval::point(scalar.int())),
        }
    }

    /// This collection, if `item`, which is no list or tuple, may also be in it.
    pub fn holding(self, item: Self) -> Self {
        Self { items: self.items.join(item.items), ..self }
    }

    /// This collection, if the list or tuple `item` may also be in it.
    pub fn holding_list(self, item: Self) -> Self {
        Self { inner: self.inner.join(item.len).join(item.inner), ..self.holding(item) }
    }

    /// This collection with another length.
    pub fn resized(self, len: Interval) -> Self {
        Self { len, ..self }
    }

    /// An item of this collection or a member of this tuple, of type `ty`.
    pub fn item(self, ty: &Type) -> Self {
        let any = Self::inside(self.items, ty);
        match ty {
            Type::List(_) | Type::Tuple(_) if !self.inner.is_empty() => {
                Self { len: self.inner, inner: any.inner.meet(self.inner), ..any }
            }
            _ => any,
        }
    }

    pub fn set(members: Interval) -> Self {
        let items = members.meet(MEMBERS);
        Self::list(items, Interval::new(0, items.count().min(MORE_THAN_MEMORY_HOLDS) as i64))
    }

    /// A value of type `ty` that was taken from inside something with these `items`.
    pub fn inside(items: Interval, ty: &Type) -> Self {
        match ty {
            Type::Int => Self::scalar(items),
            Type::Bool => Self::scalar(TRUTH),
            Type::Set => Self::set(items),
            Type::List(item) if !item.is_sequence() => Self::list(items, ANY_LEN),
            Type::List(_) | Type::Tuple(_) | Type::Graph => Self { items, ..Self::ANYTHING },
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            items: self.items.join(other.items),
            len: self.len.join(other.len),
            inner: self.inner.join(other.inner),
        }
    }

    pub fn covers(self, other: Self) -> bool {
        self.items.covers(other.items)
            && self.len.covers(other.len)
            && self.inner.covers(other.inner)
    }
}
