//! Writes rows in each format, whichever command they come from.

use std::fmt::{self, Formatter, Write as _};
use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::request::refusal::Refusal;
use caniwin_core::runtime::{Error, Result};
use caniwin_core::values::{Infinity, Outcome};
use caniwin_lang::Value;

/// An input widens its column no further.
const WIDEST: usize = 60;

/// How the rows of a table are written as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns.
    #[default]
    Text,
    /// Comma-separated, with a header.
    Csv,
    /// One JSON object a line.
    Jsonl,
    /// The OEIS form: an index and a value a line.
    Bfile,
}

/// What all the rows of a table share.
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub names: Vec<String>,
    /// The least that each column takes in text.
    pub widths: Vec<usize>,
    pub format: Format,
}

impl Heading {
    pub fn new(names: Vec<String>, narrowest: usize, format: Format) -> Self {
        let widths = names.iter().map(|name| name.chars().count().max(narrowest)).collect();
        Self { names, widths, format }
    }
}

/// One column of one row.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell<'a> {
    Input(&'a Value),
    Outcome(Outcome),
    Count(u64),
    Signed(i64),
    /// A word that needs no quotes, such as a partisan value or a standing.
    Notation(&'a str),
    /// What is not known, or like the remoteness of a draw does not exist.
    Nothing,
    /// A Grundy value, by the finite ones that a move can reach. JSON has those under [`LOOPY`].
    #[serde(serialize_with = "null")]
    Infinite(&'a [u64]),
}

pub(super) const LOOPY: &str = "loopy";

fn null<S: Serializer>(_: &&[u64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_none()
}

/// A row, with all that it takes to write it.
pub(crate) trait Line {
    fn heading(&self) -> &Heading;

    fn cells(&self) -> impl Iterator<Item = Cell<'_>>;

    /// The values that the first columns are widened for, if this row is the first.
    fn widening(&self) -> &[Value] {
        &[]
    }

    /// Its index and term in a b-file. `place` counts the rows from 1.
    fn write_term(&self, place: u64, out: &mut impl Write) -> io::Result<()>;
}

/// A row as an object, with the names of the columns as its keys.
pub(super) struct LineObject<L>(pub L);

impl<L: Line> Serialize for LineObject<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for (name, cell) in self.0.heading().names.iter().zip(self.0.cells()) {
            object.serialize_entry(name, &cell)?;
            if let Cell::Infinite(options) = cell {
                object.serialize_entry(LOOPY, options)?;
            }
        }
        object.end()
    }
}

/// Prints a whole table, which has its header even with no rows.
pub(super) fn print_all(
    f: &mut Formatter,
    heading: &Heading,
    mut lines: impl ExactSizeIterator<Item: Line>,
) -> fmt::Result {
    let (mut writer, mut text) = (LineWriter::default(), Vec::new());
    let written = match lines.len() {
        0 => writer.header(heading, &[], &mut text),
        _ => lines.try_for_each(|line| writer.line(line, &mut text)),
    };
    written.map_err(|_| fmt::Error)?;
    f.write_str(&String::from_utf8_lossy(&text))
}

/// The index of a b-file, which must count up by one: readers take a term's place for its index.
#[derive(Default)]
pub(super) struct BfileIndex {
    last: Option<i64>,
}

impl BfileIndex {
    pub fn advance_to(&mut self, index: i64) -> Result<()> {
        match self.last.replace(index).filter(|last| last + 1 != index) {
            None => Ok(()),
            Some(last) => Err(Error::from(Refusal::GapInSequence(last, index))
                .with_note("ask for a range with no gap, or for `--format csv`")),
        }
    }
}

/// Writes the rows of one table in its format.
#[derive(Debug, Default)]
pub(super) struct LineWriter {
    rows: u64,
    widths: Vec<usize>,
    /// The cell being written, kept to save an allocation for each.
    cell: String,
}

impl LineWriter {
    pub fn line(&mut self, line: impl Line, out: &mut impl Write) -> io::Result<()> {
        self.rows += 1;
        // The header waits for the first row, so that a refused job prints nothing.
        if self.rows == 1 {
            self.header(line.heading(), line.widening(), out)?;
        }
        match line.heading().format {
            Format::Bfile => line.write_term(self.rows, out)?,
            Format::Jsonl => serde_json::to_writer(&mut *out, &LineObject(line))?,
            format => {
                for (column, cell) in line.cells().enumerate() {
                    self.spell(cell, format);
                    self.put_cell(column, format, out)?;
                }
            }
        }
        out.write_all(b"\n")
    }

    fn header(
        &mut self,
        heading: &Heading,
        widening: &[Value],
        out: &mut impl Write,
    ) -> io::Result<()> {
        if !matches!(heading.format, Format::Text | Format::Csv) {
            return Ok(());
        }
        self.widths.clone_from(&heading.widths);
        for (width, value) in self.widths.iter_mut().zip(widening) {
            *width = (*width).max(value.to_string().chars().count().min(WIDEST));
        }
        for (column, name) in heading.names.iter().enumerate() {
            self.cell.clone_from(name);
            self.put_cell(column, heading.format, out)?;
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
            Cell::Signed(integer) => write!(text, "{integer}"),
            Cell::Notation(notation) => text.write_str(notation),
            Cell::Infinite(options) => write!(text, "{}", Infinity(options)),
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
