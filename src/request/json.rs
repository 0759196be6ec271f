//! The JSON that several commands share.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use caniwin_lang::Value;
use caniwin_prove::proof::{Evidence, Standing};

use caniwin_solve::{Move, Position};

/// The object of a response, while its keys are written.
pub(super) struct Keys<'a, M> {
    pub object: &'a mut M,
    /// Whether the answer is only what was established before a failure.
    pub is_cut_short: bool,
    /// The names of those that gave the answer.
    pub engines: &'a str,
    /// What the formula says, if the answer came from one.
    pub formula: Option<&'a str>,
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

    /// Null says that there is none, so a job that was cut short leaves the key out instead.
    pub fn put_found(&mut self, key: &str, value: Option<impl Serialize>) -> Written<M> {
        if self.is_cut_short { self.put_some(key, value) } else { self.put(key, value) }
    }

    pub fn put_engine(&mut self) -> Written<M> {
        self.put("engine", self.engines)
    }

    /// A job that was cut short has reached no standing.
    pub fn put_standing(&mut self, standing: Standing) -> Written<M> {
        if self.is_cut_short { Ok(()) } else { self.put("standing", standing.as_str()) }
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

/// The moves of a line of play.
pub(super) fn line(line: &[(Move, Position)]) -> impl Serialize {
    Array(line.iter().map(|(choice, _)| choice))
}
