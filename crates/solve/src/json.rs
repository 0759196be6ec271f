//! Parts and moves as JSON.

use caniwin_lang::Value;
use serde::ser::{Error as _, SerializeStruct};
use serde::{Serialize, Serializer};

use super::{Move, Part};

/// As an object of its fields.
impl Serialize for Part {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.fields())
    }
}

/// As `name`, `with`, `part` and `to`, and `again` where that holds.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Move", 4 + usize::from(self.again))?;
        object.serialize_field("name", &self.name.as_deref())?;
        object.serialize_field("with", &Bindings(&self.with_in_json()))?;
        object.serialize_field("part", &self.part)?;
        object.serialize_field("to", &self.parts_left().map_err(S::Error::custom)?)?;
        if self.again {
            object.serialize_field("again", &true)?;
        }
        object.end()
    }
}

/// Values by name, as an object.
pub struct Bindings<'a, Name>(pub &'a [(Name, Value)]);

impl<Name: AsRef<str>> Serialize for Bindings<'_, Name> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name.as_ref(), value)))
    }
}
