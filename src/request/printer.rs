//! Prints a response, and before it any rows of a table as they come.

use std::io::{self, Write};

use super::lines::{Line, LineObject, LineWriter};
use super::{Columns, Response};
use caniwin_solve::Row;

/// Writes what a command prints on standard output.
#[derive(Debug, Default)]
pub struct Printer {
    is_json: bool,
    has_json_rows: bool,
    writer: LineWriter,
}

impl Printer {
    /// Prints text for people, and rows in their request's format.
    pub fn text() -> Self {
        Self::default()
    }

    /// Prints one JSON object, which is whole after [`Printer::finish`] whatever has failed.
    pub fn json() -> Self {
        Self { is_json: true, ..Self::default() }
    }

    /// Prints a row from [`Solver::respond_in_rows`](crate::Solver::respond_in_rows).
    pub fn row(&mut self, columns: &Columns, row: Row, out: &mut impl Write) -> io::Result<()> {
        self.line(columns.line(row), out)
    }

    pub(crate) fn line(&mut self, line: impl Line, out: &mut impl Write) -> io::Result<()> {
        if !self.is_json {
            return self.writer.line(line, out);
        }
        out.write_all(if self.has_json_rows { b"," } else { b"{\"rows\":[" })?;
        self.has_json_rows = true;
        Ok(serde_json::to_writer(out, &LineObject(line))?)
    }

    /// Prints the response. As text, a failure prints nothing: its place is standard error.
    pub fn finish(&mut self, response: &Response, out: &mut impl Write) -> io::Result<()> {
        if !self.is_json {
            return if response.error.is_none() { write!(out, "{response}") } else { Ok(()) };
        }
        if !self.has_json_rows {
            serde_json::to_writer(&mut *out, response)?;
        } else {
            // The rows have opened the object, so the other keys follow without their `{`.
            let object = serde_json::to_vec(response)?;
            out.write_all(if object == b"{}" { b"]" } else { b"]," })?;
            out.write_all(&object[1..])?;
        }
        out.write_all(b"\n")
    }
}
