//! Doubts that don't stop a job.

use std::fmt;

use serde::Serialize;

use super::Span;

/// Something that was taken as written, but may not be what was meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The doubt, and how to settle it.
    pub message: String,
    /// Where it is, if it is at one place in some text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
