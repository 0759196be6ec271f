//! The one error type.

use std::fmt;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An input or a question is not valid for the game.
    Input,
    /// The rules are malformed, or failed while running.
    Rules,
    /// The job needs more memory than the budget allows.
    Memory,
    /// The job needs more time than the budget allows.
    Time,
    /// The job was cancelled.
    Cancelled,
    /// A file could not be written, or the system failed in another way.
    System,
}

/// A failure, with a message that names the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// The category, which decides the command line's exit code.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn memory(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Memory, message)
    }

    pub(crate) fn with_note(mut self, note: impl fmt::Display) -> Self {
        self.0.1 = format!("{}\n  = note: {note}", self.0.1);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::System, error.to_string())
    }
}
