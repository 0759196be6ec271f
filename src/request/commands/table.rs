//! `table`

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::ser::SerializeMap;

use super::job::Job;
use crate::request::columns::Sequence;
use crate::request::json::{Array, Keys, Written};
use crate::request::lines::{self, BfileIndex, LineObject};
use crate::request::options::options;
#[cfg(feature = "cli")]
use crate::request::parse;
use crate::request::refusal::Refusal;
use crate::request::tally::Tally;
use crate::request::{Answer, Columns, Format, Subject};
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::{Type, Value};
use caniwin_prove::pattern;
use caniwin_solve::inputs::RowExpression;
use caniwin_solve::table::OneByOne;
use caniwin_solve::{Inputs, Question, Row};

options! {
    /// Who wins, over ranges of inputs such as 1..100?
    #[command(after_help = "\
Examples:
  caniwin table pick 20 1..210 --only loss
  caniwin table pick 1..10 1..55 --format csv
  caniwin table divisor 1..10^6 --summary --grundy
  caniwin table nim 1..100 --summary --copies 3 --unordered")]
    pub struct TableRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// Give Grundy values too
        #[arg(long)]
        pub grundy: bool,
        /// Give the genus too, such as 4^146
        #[arg(long)]
        pub genus: bool,
        /// Give the number of moves too, when the winner hurries and the loser delays
        #[arg(long)]
        pub remoteness: bool,
        /// Give the partisan value and class too
        #[arg(long)]
        pub value: bool,
        /// Print counts instead of rows
        #[arg(long, conflicts_with_all = ["only", "format", "genus", "value"])]
        pub summary: bool,
        /// Print only the rows with this outcome
        #[arg(long, value_name = "OUTCOME", value_parser = parse::choice(&[
            ("win", Outcome::Win), ("loss", Outcome::Loss), ("draw", Outcome::Draw),
        ]))]
        pub only: Option<Outcome>,
        /// Keep only the inputs where this condition holds
        #[serde(rename = "where")]
        #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
        pub filter: Option<String>,
        /// Add a column, in which winning(x) lists x over the winning moves
        #[arg(long, value_name = "NAME=EXPR", conflicts_with = "summary")]
        pub column: Vec<String>,
        /// Add this up over the wins, the losses and the draws
        #[arg(long, value_name = "EXPR", requires = "summary", allow_hyphen_values = true)]
        pub sum: Option<String>,
        /// Count over every sum of K parts, each from the ranges
        #[arg(long, value_name = "K", requires = "summary", value_parser = parse::count)]
        pub copies: Option<u64>,
        /// Count each multiset of those parts once
        #[arg(long, requires = "copies")]
        pub unordered: bool,
        /// Give counts and sums modulo M
        #[serde(rename = "mod")]
        #[arg(long = "mod", value_name = "M", requires = "summary", value_parser = parse::count)]
        pub modulus: Option<u64>,
        /// Give each row the whole budget, and go on after one that runs out of it
        #[arg(long, conflicts_with = "summary")]
        pub keep_going: bool,
        /// For some inputs that have a range, the only values to take.
        #[arg(skip)]
        pub members: BTreeMap<String, Vec<i64>>,
        /// How to print the rows [default: text]
        #[arg(long, default_value = "text", hide_default_value = true, conflicts_with = "json")]
        pub format: Format,
    }
}

/// The rows of a table.
#[derive(Clone, Debug)]
pub struct TableAnswer {
    columns: Columns,
    rows: Vec<KeptRow>,
    /// Whether rows were handed out instead.
    pub(in crate::request) is_streamed: bool,
}

/// A row that owns what it would borrow.
#[derive(Clone, Debug)]
struct KeptRow {
    /// Its inputs, and then its added columns.
    cells: Box<[Value]>,
    genus: Option<Box<str>>,
    value: Option<Box<str>>,
    loopy: Option<Box<[u64]>>,
    findings: Row<'static>,
}

impl TableRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let mut inputs = job.inputs(&self.subject)?;
        if let Some(text) = &self.filter {
            inputs.filter =
                Some(Arc::new(RowExpression::read(&inputs, "the condition", text, &Type::Bool)?));
        }
        if self.keep_going && (self.summary || self.format == Format::Bfile) {
            Err(Refusal::NoPlaceForUnknown.into())
        } else if self.summary {
            self.summarise(job, &inputs)
        } else if self.sum.is_some()
            || self.copies.is_some()
            || self.unordered
            || self.modulus.is_some()
        {
            Err(Refusal::NeedsSummary.into())
        } else {
            self.find_rows(job, &inputs)
        }
    }

    pub(super) fn question(&self) -> Question {
        let Self { grundy, genus, remoteness, value, .. } = *self;
        Question::default().grundy(grundy).genus(genus).remoteness(remoteness).value(value)
    }

    /// With `keep_going` the budget is each row's own, so there is none for a theorem.
    fn prove_if_far(&self, job: &mut Job, inputs: &Inputs) -> Result<()> {
        if self.keep_going {
            return Ok(());
        }
        // Winning moves come from outcomes, whatever else is asked.
        if self.grundy && !self.column.is_empty() {
            pattern::prove_for_rows(job.planner, inputs, Question::default())?;
        }
        pattern::prove_for_rows(job.planner, inputs, self.question())
    }

    /// What the b-file lists.
    fn sequence(&self, inputs: &Inputs, added: &[RowExpression]) -> Result<Sequence> {
        let refusal = |need| Err(Refusal::NoSequence(need).into());
        let is_integer = |column: &RowExpression| {
            column.claim.content.ty == Type::Int && !column.claim.holds_characters
        };
        match inputs.varying_columns()[..] {
            [value] if self.only.is_some() => Ok(Sequence::Inputs { value }),
            _ if added.len() > 1 || !added.iter().all(is_integer) => {
                refusal("at most one added column, of integers")
            }
            _ if self.genus => refusal("integers, which genera are not"),
            _ if self.value => refusal("integers, which partisan values are not"),
            [_] if self.grundy && self.remoteness => refusal("either Grundy values or remoteness"),
            [index] => Ok(Sequence::Values { index }),
            _ => refusal("exactly one range"),
        }
    }

    fn find_rows(&self, job: &mut Job, inputs: &Inputs) -> Result<()> {
        let (mut names, mut added) = (Vec::new(), Vec::new());
        for column in &self.column {
            let is_name = |(name, _): &(&str, &str)| {
                !name.trim().is_empty()
                    && name.trim().chars().all(|it| it.is_alphanumeric() || it == '_')
            };
            let (name, text) = column
                .split_once('=')
                .filter(is_name)
                .filter(|(_, text)| !text.starts_with('='))
                .ok_or_else(|| Refusal::UnnamedColumn(column.clone()))?;
            names.push(name.trim());
            added.push(RowExpression::read_column(inputs, text)?);
        }
        let mut columns = Columns::new(inputs, self.question(), &names, self.format)?;
        if self.format == Format::Bfile {
            columns.sequence = Some(self.sequence(inputs, &added)?);
        }
        self.prove_if_far(job, inputs)?;
        let mut index = BfileIndex::default();
        let mut table = TableAnswer { columns, rows: Vec::new(), is_streamed: false };
        let mut room = Tally::new(job.planner.budget());
        let mut kept = Ok(());
        let take = |row: Row| {
            if self.only.is_some_and(|only| only != row.outcome) && !row.is_unknown {
                return ControlFlow::Continue(());
            }
            if let Some(Sequence::Values { index: column }) = table.columns.sequence {
                kept = index.advance_to(row.inputs[column].int());
                if kept.is_err() {
                    return ControlFlow::Break(());
                }
            }
            if let Some(visit) = &mut job.visitors.table {
                table.is_streamed = true;
                return visit(&table.columns, row);
            }
            kept = table.push(row, &mut room);
            if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let manner = OneByOne { keeps_going: self.keep_going, members: &self.members };
        let scanned = match self.keep_going || !self.members.is_empty() {
            true => job.planner.table_one_by_one(inputs, self.question(), &added, manner, take),
            false => job.planner.table(inputs, self.question(), &added, take),
        };
        let finished = scanned.and(kept);
        if finished.is_ok() || table.is_streamed || !table.rows.is_empty() {
            job.answer = Some(Answer::Table(table));
        }
        finished
    }
}

impl TableAnswer {
    /// What each row holds.
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// The rows, unless they were handed out as they came.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.iter().map(|KeptRow { cells, genus, value, loopy, findings }| {
            let (inputs, columns) = cells.split_at(self.columns.input_count());
            let (genus, value, loopy) = (genus.as_deref(), value.as_deref(), loopy.as_deref());
            Row { inputs, columns, genus, value, loopy, ..*findings }
        })
    }

    fn push(&mut self, row: Row, room: &mut Tally) -> Result<()> {
        let values = row.inputs.len() + row.columns.iter().map(Value::weight).sum::<usize>();
        // The list of rows needs as much again to grow.
        let bytes = 2 * size_of::<KeptRow>()
            + values * size_of::<Value>()
            + row.genus.map_or(0, str::len)
            + row.value.map_or(0, str::len)
            + row.loopy.map_or(0, size_of_val);
        room.add(bytes as u64, || format!("a table of more than {} rows", self.rows.len()))?;
        self.rows.push(KeptRow {
            cells: [row.inputs, row.columns].concat().into(),
            genus: row.genus.map(Box::from),
            value: row.value.map(Box::from),
            loopy: row.loopy.map(Box::from),
            findings: Row {
                inputs: &[],
                genus: None,
                value: None,
                loopy: None,
                columns: &[],
                ..row
            },
        });
        Ok(())
    }

    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        if !self.is_streamed {
            keys.put("rows", Array(self.rows().map(|row| LineObject(self.columns.line(row)))))?;
        }
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        if self.is_streamed {
            return Ok(());
        }
        lines::print_all(f, &self.columns.heading, self.rows().map(|row| self.columns.line(row)))
    }
}
