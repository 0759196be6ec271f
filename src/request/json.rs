//! The JSON that several commands share.

use serde::ser::{Error as _, SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::Response;
use crate::language::Value;
use crate::proof::{Evidence, Standing};

use crate::solve::{Move, Part, Position};

/// The object of a response, while its keys are written.
pub(super) struct Keys<'a, M> {
    pub object: &'a mut M,
    pub response: &'a Response,
}

pub(super) type Written<M> = Result<(), <M as SerializeMap>::Error>;

impl<M: SerializeMap> Keys<'_, M> {
    pub fn put(&mut self, key: &str, value: impl Serialize) -> Written<M> {
        self.object.serialize_entry(key, &value)
    }

    /// Leaves the key out where there is no value.
    pub fn put_some(&mut self, key: &str, value: Option<impl Serialize>) -> Written<M> {
        value.map_or(Ok(()), |value| self.put(key, value))
    }

    /// Whether the answer is only what was established before a failure.
    pub fn is_cut_short(&self) -> bool {
        self.response.error.is_some()
    }

    /// Null says that there is none, so a job that was cut short leaves the key out instead.
    pub fn put_found(&mut self, key: &str, value: Option<impl Serialize>) -> Written<M> {
        if self.is_cut_short() { self.put_some(key, value) } else { self.put(key, value) }
    }

    pub fn put_engine(&mut self) -> Written<M> {
        self.put("engine", self.response.engine_names())
    }

    /// A job that was cut short has reached no standing.
    pub fn put_standing(&mut self, standing: Standing) -> Written<M> {
        if self.is_cut_short() { Ok(()) } else { self.put("standing", standing.as_str()) }
    }

    pub fn put_evidence(&mut self, evidence: &Evidence) -> Written<M> {
        self.put_standing(evidence.standing)?;
        self.put("method", &evidence.method)?;
        self.put("argument", &evidence.argument)?;
        let ends = |name: &str, low: i64, high: i64| {
            let is_of_characters = evidence.checked.characters_of(name).is_some();
            [low, high]
                .map(Value::Int)
                .map(|end| if is_of_characters { end.as_text() } else { end })
        };
        let ranges = evidence.checked.ranges.iter();
        self.put(
            "checked",
            Object(ranges.map(|(name, low, high)| (name, ends(name, *low, *high)))),
        )?;
        self.put("positions", evidence.checked.positions)?;
        self.put_found("proved_lengths", evidence.proved_lengths)
    }
}

/// An array of an iterator's items, with no copy made of them.
pub(super) struct Array<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// An object of an iterator's pairs, in their order.
pub(super) struct Object<I>(pub I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

/// Values by name, as an object.
pub(super) fn bindings(named: &[(impl AsRef<str>, Value)]) -> impl Serialize {
    Object(named.iter().map(|(name, value)| (name.as_ref(), value)))
}

/// The moves of a line of play.
pub(super) fn line(line: &[(Move, Position)]) -> impl Serialize {
    Array(line.iter().map(|(choice, _)| choice))
}

/// A set is an array of its members. A graph is an array of its edges, then of each vertex
/// that is on none.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Set(_) | Self::LargeSet(_) => serializer.collect_seq(self.members()),
            Self::Graph(graph) => {
                let mut array = serializer.serialize_seq(None)?;
                graph.edges().try_for_each(|edge| array.serialize_element(&edge))?;
                graph.lone_vertices().try_for_each(|vertex| array.serialize_element(&vertex))?;
                array.end()
            }
            Self::List(items) => serializer.collect_seq(items.iter()),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

/// As an object of its fields.
impl Serialize for Part {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields())
    }
}

/// As `name`, `with`, `part` and `to`.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Move", 4)?;
        object.serialize_field("name", &self.name.as_deref())?;
        object.serialize_field("with", &bindings(&self.with_in_json()))?;
        object.serialize_field("part", &self.part)?;
        object.serialize_field("to", &self.parts_left().map_err(S::Error::custom)?)?;
        object.end()
    }
}
