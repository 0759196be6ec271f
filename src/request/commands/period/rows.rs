//! The rows of `period` for a family of games, and how they are written.

use std::fmt::{self, Formatter};
use std::ops::ControlFlow;

use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::Value as Json;

use crate::request::Format;
use crate::request::json::{Array, Keys, Object, Written};
use caniwin_prove::pattern::Periodicity;
use caniwin_prove::proof::Standing;

pub(super) const FINDINGS: [&str; 7] =
    ["standing", "preperiod", "period", "saltus", "computed", "grundy_max", "last_loss"];

/// Takes each row as soon as those before it are known, on any thread.
pub(crate) type VisitPeriod<'a> = dyn Fn(&PeriodColumns, &PeriodRow) -> ControlFlow<()> + Sync + 'a;

/// What each row holds.
#[derive(Clone, Debug)]
pub(crate) struct PeriodColumns {
    names: Vec<String>,
    /// In text. They are fixed before any row is known.
    widths: Vec<usize>,
    format: Format,
}

/// What is known of one game.
#[derive(Clone, Debug)]
pub(crate) struct PeriodRow {
    /// Its code, and its inputs that vary.
    pub(super) labels: Vec<Json>,
    pub(super) known: Periodicity,
}

/// The periods of a family of games.
#[derive(Clone, Debug)]
pub struct PeriodsAnswer {
    pub(super) columns: PeriodColumns,
    pub(super) rows: Vec<PeriodRow>,
    /// Whether rows were handed out instead.
    pub(in crate::request) is_streamed: bool,
}

/// No cell needs quotes.
fn spell(cell: &Json, nothing: &str) -> String {
    match cell {
        Json::Null => nothing.into(),
        Json::String(text) => text.clone(),
        number => number.to_string(),
    }
}

impl PeriodRow {
    fn cells(&self) -> impl Iterator<Item = Json> + Clone {
        let known = &self.known;
        let findings = [
            known.standing.as_str().into(),
            known.found.map(|found| found.preperiod).into(),
            known.found.map(|found| found.period).into(),
            known.found.map(|found| found.saltus).into(),
            known.computed.into(),
            known.largest.map(|(value, _)| value).into(),
            known.last_loss.into(),
        ];
        self.labels.iter().cloned().chain(findings)
    }
}

impl PeriodColumns {
    pub(super) fn new(mut names: Vec<String>, format: Format) -> Self {
        names.extend(FINDINGS.map(String::from));
        let widths = names.iter().map(|name| name.chars().count()).collect();
        Self { names, widths, format }
    }

    pub(super) fn make_room_for(&mut self, labels: &[Json]) {
        for (width, label) in self.widths.iter_mut().zip(labels) {
            *width = (*width).max(spell(label, "").chars().count());
        }
    }

    pub(in crate::request) fn object(&self, row: &PeriodRow) -> impl Serialize {
        Object(self.names.iter().zip(row.cells()))
    }

    /// What comes before the rows: a whole line, or nothing.
    pub(in crate::request) fn header(&self) -> String {
        match self.format {
            Format::Text | Format::Csv => self.joined(&self.names) + "\n",
            Format::Jsonl | Format::Bfile => String::new(),
        }
    }

    pub(in crate::request) fn line(&self, row: &PeriodRow) -> String {
        let spelt = |nothing| Vec::from_iter(row.cells().map(|cell| spell(&cell, nothing)));
        let line = match self.format {
            Format::Text => self.joined(&spelt("-")),
            Format::Csv => self.joined(&spelt("")),
            Format::Jsonl => {
                serde_json::to_string(&self.object(row)).expect("its keys are strings")
            }
            Format::Bfile => {
                let period = row.known.found.map_or(-1, |found| i128::from(found.period));
                let (index, heaps) = (&row.labels[0], row.known.computed);
                // A b-file has no column for the standing, but may have comments.
                let caveat = match row.known.standing {
                    Standing::Proved => String::new(),
                    Standing::Checked => format!("# Only checked, on {heaps} heaps:\n"),
                    Standing::None | Standing::Refuted => format!("# None in {heaps} heaps:\n"),
                };
                format!("{caveat}{index} {period}")
            }
        };
        line + "\n"
    }

    fn joined(&self, cells: &[String]) -> String {
        if self.format == Format::Csv {
            return cells.join(",");
        }
        let padded = cells.iter().zip(&self.widths).map(|(cell, width)| format!("{cell:width$}  "));
        padded.collect::<String>().trim_end().into()
    }
}

impl PeriodsAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        let objects = self.rows.iter().map(|row| self.columns.object(row));
        keys.put_some("rows", (!self.is_streamed).then_some(Array(objects)))
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        if !self.is_streamed {
            f.write_str(&self.columns.header())?;
        }
        self.rows.iter().try_for_each(|row| f.write_str(&self.columns.line(row)))
    }
}
