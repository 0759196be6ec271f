//! Prints a response, and before it any rows of a table as they come.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use super::columns::{Cell, Sequence};
use super::{Columns, Format, PeriodColumns, PeriodRow, Response};
use caniwin_lang::Value;
use caniwin_solve::Row;

/// A column of text is as wide as its first value, within these bounds.
const NARROWEST: usize = 4;
const WIDEST: usize = 60;

/// Writes what a command prints on standard output.
#[derive(Debug, Default)]
pub struct Printer {
    is_json: bool,
    rows: u64,
    widths: Vec<usize>,
    /// The cell being written, kept to save an allocation for each.
    cell: String,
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
        self.rows += 1;
        if self.is_json {
            return self.json_row(&columns.object(row), out);
        }
        // The header waits for the first row, so that a refused job prints nothing.
        if self.rows == 1 {
            self.header(columns, row.inputs, out)?;
        }
        match (columns.sequence, columns.format) {
            (Some(Sequence::Inputs { value }), _) => {
                write!(out, "{} {}", self.rows, row.inputs[value])?
            }
            (Some(Sequence::Values { index }), _) => {
                write!(out, "{} {}", row.inputs[index], columns.term(&row))?
            }
            (None, Format::Jsonl) => serde_json::to_writer(&mut *out, &columns.object(row))?,
            (None, _) => {
                for (column, cell) in columns.cells(&row).enumerate() {
                    self.spell(cell, columns.format);
                    self.put_cell(column, columns.format, out)?;
                }
            }
        }
        out.write_all(b"\n")
    }

    /// Prints the row of one game of a family.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn period_row(
        &mut self,
        columns: &PeriodColumns,
        row: &PeriodRow,
        out: &mut impl Write,
    ) -> io::Result<()> {
        self.rows += 1;
        if self.is_json {
            return self.json_row(&columns.object(row), out);
        } else if self.rows == 1 {
            out.write_all(columns.header().as_bytes())?;
        }
        out.write_all(columns.line(row).as_bytes())
    }

    fn json_row(&self, row: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
        out.write_all(if self.rows == 1 { b"{\"rows\":[" } else { b"," })?;
        Ok(serde_json::to_writer(out, row)?)
    }

    /// Prints the response. As text, a failure prints nothing: its place is standard error.
    pub fn finish(&mut self, response: &Response, out: &mut impl Write) -> io::Result<()> {
        if !self.is_json {
            return if response.error.is_none() { write!(out, "{response}") } else { Ok(()) };
        }
        if self.rows == 0 {
            serde_json::to_writer(&mut *out, response)?;
        } else {
            // The rows have opened the object, so the other keys follow without their `{`.
            let object = serde_json::to_vec(response)?;
            out.write_all(if object == b"{}" { b"]" } else { b"]," })?;
            out.write_all(&object[1..])?;
        }
        out.write_all(b"\n")
    }

    pub(super) fn header(
        &mut self,
        columns: &Columns,
        first_inputs: &[Value],
        out: &mut impl Write,
    ) -> io::Result<()> {
        if !matches!(columns.format, Format::Text | Format::Csv) {
            return Ok(());
        }
        self.widths =
            columns.names().iter().map(|name| name.chars().count().max(NARROWEST)).collect();
        for (width, value) in self.widths.iter_mut().zip(first_inputs) {
            *width = (*width).max(value.to_string().chars().count().min(WIDEST));
        }
        for (column, name) in columns.names().iter().enumerate() {
            self.cell.clone_from(name);
            self.put_cell(column, columns.format, out)?;
        }
        out.write_all(b"\n")
    }

    fn spell(&mut self, cell: Cell, format: Format) {
        let text = &mut self.cell;
        text.clear();
        // Writing to a string can't fail.
        let _ = match cell {
            Cell::Input(value @ Value::Int(_)) => write!(text, "{value}"),
            Cell::Input(value) if format == Format::Csv => text.write_str(&csv_value(value)),
            Cell::Input(value) => write!(text, "{value}"),
            Cell::Outcome(outcome) => text.write_str(outcome.as_str()),
            Cell::Count(count) => write!(text, "{count}"),
            Cell::Score(score) => write!(text, "{score}"),
            Cell::Notation(notation) => text.write_str(notation),
            Cell::Nothing if format == Format::Csv => Ok(()),
            Cell::Nothing => text.write_str("-"),
        };
    }

    /// Writes the current cell, and what separates it from the next.
    fn put_cell(&self, column: usize, format: Format, out: &mut impl Write) -> io::Result<()> {
        let cell = &self.cell;
        if format == Format::Csv && cell.contains([',', '"', '\n', '\r']) {
            write!(out, "\"{}\"", cell.replace('"', "\"\""))?;
        } else {
            out.write_all(cell.as_bytes())?;
        }
        if column + 1 == self.widths.len() {
            Ok(())
        } else if format == Format::Csv {
            out.write_all(b",")
        } else {
            let padding = self.widths[column].saturating_sub(cell.chars().count());
            (0..padding + 2).try_for_each(|_| out.write_all(b" "))
        }
    }
}

fn csv_value(value: &Value) -> String {
    match value {
        // A spreadsheet would run such text as a formula.
        Value::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
            format!("'{text}")
        }
        Value::Text(text) => text.to_string(),
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}
