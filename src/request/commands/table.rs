//! `table`

use std::fmt::{self, Formatter};
use std::ops::ControlFlow;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

use crate::language::Value;
use crate::request::columns::Sequence;
use crate::request::job::{Job, Visit};
use crate::request::json::{Array, Keys, Written};
use crate::request::{Answer, Columns, Format, Printer, Subject};
use crate::runtime::memory::Lease;
use crate::runtime::{Error, Result, Warning};
use crate::solve::{Inputs, Question, Row, Summary};
use crate::values::Outcome;

/// Who wins, over ranges of inputs?
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TableRequest {
    /// The game and its inputs.
    #[serde(flatten)]
    pub subject: Subject,
    /// Asks for Grundy values.
    pub grundy: bool,
    /// Asks how many moves each game lasts when the winner hurries and the loser delays.
    pub remoteness: bool,
    /// Asks for the partisan value and class of each row.
    pub value: bool,
    /// Asks for counts instead of rows.
    pub summary: bool,
    /// Keeps only the rows with this outcome.
    pub only: Option<Outcome>,
    /// How the rows are written as text.
    pub format: Format,
}

/// The rows of a table.
#[derive(Clone, Debug)]
pub struct TableAnswer {
    columns: Columns,
    /// The inputs of each row in turn.
    inputs: Vec<Value>,
    /// Each row, without its inputs and its partisan value.
    results: Vec<Row<'static>>,
    /// Those values, if they were asked for.
    values: Vec<String>,
    value_bytes: u64,
    /// Whether rows were handed out instead.
    pub(in crate::request) is_streamed: bool,
}

/// Counts over a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SummaryAnswer {
    /// The counts.
    pub summary: Summary,
    has_remoteness: bool,
}

impl TableRequest {
    pub(in crate::request) fn run(&self, job: &mut Job, visit: Option<&mut Visit>) -> Result<()> {
        let inputs = job.inputs(&self.subject)?;
        if !self.summary {
            return self.find_rows(job, &inputs, visit);
        } else if self.only.is_some() || self.value || self.format != Format::Text {
            return Err(Error::input(
                "a summary has no rows, so it takes no `only`, `value` or `format`",
            ));
        }
        let summary = job.solver.summary(&inputs, self.question())?;
        job.answer =
            Some(Answer::Summary(SummaryAnswer { summary, has_remoteness: self.remoteness }));
        Ok(())
    }

    fn question(&self) -> Question {
        Question::default().grundy(self.grundy).remoteness(self.remoteness).value(self.value)
    }

    fn find_rows(
        &self,
        job: &mut Job,
        inputs: &Inputs,
        mut visit: Option<&mut Visit>,
    ) -> Result<()> {
        let columns = Columns::new(self, inputs)?;
        let mut gaps = Gaps::new(&columns);
        let mut table = TableAnswer {
            columns,
            inputs: Vec::new(),
            results: Vec::new(),
            values: Vec::new(),
            value_bytes: 0,
            is_streamed: false,
        };
        let mut lease = job.solver.budget().lease();
        let mut kept = Ok(());
        let scanned = job.solver.table(inputs, self.question(), |row| {
            if self.only.is_some_and(|only| only != row.outcome) {
                return ControlFlow::Continue(());
            }
            gaps.see(&row);
            if let Some(visit) = &mut visit {
                table.is_streamed = true;
                return visit(&table.columns, row);
            }
            kept = table.push(row, &mut lease);
            if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let finished = scanned.and(kept);
        job.reader.warnings.extend(gaps.first);
        if finished.is_ok() || table.is_streamed || !table.results.is_empty() {
            job.answer = Some(Answer::Table(table));
        }
        finished
    }
}

/// Watches the index of a b-file.
struct Gaps {
    column: Option<usize>,
    last_index: Option<i64>,
    first: Option<Warning>,
}

impl Gaps {
    fn new(columns: &Columns) -> Self {
        let column = match columns.sequence {
            Some(Sequence::Values { index }) => Some(index),
            Some(Sequence::Inputs { .. }) | None => None,
        };
        Self { column, last_index: None, first: None }
    }

    fn see(&mut self, row: &Row) {
        let Some(column) = self.column.filter(|_| self.first.is_none()) else { return };
        let index = row.inputs[column].int();
        if let Some(last) = self.last_index.replace(index).filter(|last| last + 1 != index) {
            let message = format!(
                "the index jumps from {last} to {index}, as the rules exclude what is between, \
                 but the OEIS wants consecutive indices"
            );
            self.first = Some(Warning { message, span: None });
        }
    }
}

impl TableAnswer {
    /// What each row holds.
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// The rows, unless they were handed out as they came.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        let width = self.columns.input_count();
        let rows = self.results.iter().enumerate();
        rows.map(move |(index, row)| Row {
            inputs: &self.inputs[index * width..][..width],
            value: self.values.get(index).map(String::as_str),
            ..*row
        })
    }

    fn push(&mut self, row: Row, lease: &mut Lease) -> Result<()> {
        let count = self.results.len();
        let room = if count == self.results.capacity() {
            2 * count.max(8)
        } else {
            self.results.capacity()
        };
        self.value_bytes +=
            row.value.map_or(0, |value| (value.len() + 3 * size_of::<String>()) as u64);
        let bytes = room as u64 * (size_of::<Row>() + size_of_val(row.inputs)) as u64;
        lease.cover(bytes + self.value_bytes, || format!("a table of more than {count} rows"))?;
        self.results.reserve_exact(room - count);
        self.inputs.reserve_exact((room - count) * row.inputs.len());
        let Row { inputs, outcome, grundy, score, remoteness, value, class } = row;
        self.inputs.extend_from_slice(inputs);
        self.values.extend(value.map(String::from));
        self.results.push(Row {
            inputs: &[],
            outcome,
            grundy,
            score,
            remoteness,
            value: None,
            class,
        });
        Ok(())
    }

    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        if !self.is_streamed {
            keys.put("rows", Array(self.rows().map(|row| self.columns.object(row))))?;
        }
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        let mut printer = Printer::text();
        let mut text = Vec::new();
        let written = match self.results.is_empty() && !self.is_streamed {
            true => printer.header(&self.columns, &[], &mut text),
            false => self.rows().try_for_each(|row| printer.row(&self.columns, row, &mut text)),
        };
        written.map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl SummaryAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        let summary = &self.summary;
        keys.put("positions", summary.positions())?;
        keys.put("wins", summary.wins)?;
        keys.put("losses", summary.losses)?;
        keys.put("draws", summary.draws)?;
        keys.put_some("grundy_max", summary.grundy_max)?;
        keys.put_some("grundy_sum", summary.grundy_sum)?;
        if self.has_remoteness {
            keys.put("remoteness_max", summary.remoteness_max)?;
        }
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        let Summary { wins, losses, draws, grundy_max, grundy_sum, remoteness_max } = self.summary;
        writeln!(f, "Positions: {}", self.summary.positions())?;
        writeln!(f, "Wins: {wins}\nLosses: {losses}\nDraws: {draws}")?;
        if let (Some(max), Some(sum)) = (grundy_max, grundy_sum) {
            writeln!(f, "Largest Grundy value: {max}\nSum of Grundy values: {sum}")?;
        }
        remoteness_max.map_or(Ok(()), |max| writeln!(f, "Largest remoteness: {max}"))
    }
}
