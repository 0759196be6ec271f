//! The words of a request, in which a program may give an input as a value rather than spell it.

use serde::{Deserialize, Serialize};

/// A game, a lone `+` or an input.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a word, or an input's `name` and typed `value`")]
#[non_exhaustive]
pub enum Word {
    /// As on the command line.
    Written(String),
    /// In JSON, such as `{"name": "a", "value": {"list": [1, 2]}}`.
    Typed(TypedInput),
}

/// A value for the parameter or field of some name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypedInput {
    pub(super) name: String,
    pub(super) value: Typed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Typed {
    Int(i64),
    /// With both its ends.
    Range(i64, i64),
    Bool(bool),
    Text(String),
    /// Also the members of a set.
    List(Vec<i64>),
    Grid(Vec<Vec<i64>>),
    /// Each row is a string, or an array of cells.
    Board(Vec<serde_json::Value>),
    Graph(Vec<GraphItem>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum GraphItem {
    Edge(i64, i64),
    Vertex(i64),
}

impl Word {
    pub(crate) fn written(&self) -> Option<&str> {
        match self {
            Self::Written(text) => Some(text),
            Self::Typed(_) => None,
        }
    }
}

impl From<String> for Word {
    fn from(text: String) -> Self {
        Self::Written(text)
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self::Written(text.into())
    }
}
