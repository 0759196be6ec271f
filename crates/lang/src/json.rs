//! Values as JSON.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::Value;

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
