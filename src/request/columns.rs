//! The columns of a table.

use std::io::{self, Write};

use super::lines::{Cell, Format, Heading, Line};
use crate::request::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::Value;
use caniwin_solve::{Inputs, Question, Row};

/// The order in which tables and summaries list them.
pub(super) const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];
const NARROWEST_COLUMN: usize = 4;

/// What each row of a table holds.
#[derive(Clone, Debug)]
pub struct Columns {
    pub(super) heading: Heading,
    findings: Vec<Finding>,
    /// Only in a b-file.
    pub(super) sequence: Option<Sequence>,
}

/// A column that follows the inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Finding {
    Outcome,
    Grundy,
    Genus,
    Score,
    Remoteness,
    Value,
    Class,
    /// By its place among those that the request adds.
    Added(usize),
}

/// What a b-file lists, with the column of its one range.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sequence {
    /// A number for each input.
    Values { index: usize },
    /// The inputs that have some outcome, counted from 1.
    Inputs { value: usize },
}

impl Finding {
    fn name<'a>(self, added: &[&'a str]) -> &'a str {
        match self {
            Self::Outcome => "outcome",
            Self::Grundy => "grundy",
            Self::Genus => "genus",
            Self::Score => "score",
            Self::Remoteness => "remoteness",
            Self::Value => "value",
            Self::Class => "class",
            Self::Added(place) => added[place],
        }
    }

    fn of<'a>(self, row: &Row<'a>) -> Cell<'a> {
        match self {
            Self::Outcome if row.is_unknown => Cell::Notation("unknown"),
            _ if row.is_unknown => Cell::Nothing,
            Self::Outcome => Cell::Outcome(row.outcome),
            Self::Grundy if let Some(options) = row.loopy => Cell::Infinite(options),
            Self::Grundy => row.grundy.map_or(Cell::Nothing, Cell::Count),
            Self::Genus => row.genus.map_or(Cell::Nothing, Cell::Notation),
            Self::Score => row.score.map_or(Cell::Nothing, Cell::Signed),
            Self::Remoteness => row.remoteness.map_or(Cell::Nothing, Cell::Count),
            Self::Added(place) => Cell::Input(&row.columns[place]),
            Self::Value => row.value.map_or(Cell::Nothing, Cell::Notation),
            Self::Class => row.class.map_or(Cell::Nothing, |class| Cell::Notation(class.as_str())),
        }
    }
}

impl Columns {
    pub(super) fn new(
        inputs: &Inputs,
        question: Question,
        added_names: &[&str],
        format: Format,
    ) -> Result<Self> {
        let mut findings = vec![Finding::Outcome];
        findings.extend(question.grundy.then_some(Finding::Grundy));
        findings.extend(question.genus.then_some(Finding::Genus));
        findings.extend(inputs.is_scored().then_some(Finding::Score));
        findings.extend(question.remoteness.then_some(Finding::Remoteness));
        if question.value {
            findings.extend([Finding::Class, Finding::Value]);
        }
        let mut names = inputs.columns();
        findings.extend((0..added_names.len()).map(Finding::Added));
        for finding in &findings {
            let own = finding.name(added_names);
            if let Some(column) = names.iter().position(|name| name == own) {
                if let Finding::Added(_) = finding {
                    return Err(Refusal::ColumnTwice(own.to_string()).into());
                }
                let mut renamed = names[column].clone();
                while names.contains(&renamed) {
                    renamed.insert_str(0, "input_");
                }
                names[column] = renamed;
            }
            names.push(own.into());
        }
        Ok(Self {
            heading: Heading::new(names, NARROWEST_COLUMN, format),
            findings,
            sequence: None,
        })
    }

    /// The name of each column: the inputs, `outcome`, then what else is asked for. All differ.
    pub fn names(&self) -> &[String] {
        &self.heading.names
    }

    pub(super) fn line<'a>(&'a self, row: Row<'a>) -> impl Line + 'a {
        TableLine { columns: self, row }
    }

    pub(super) fn input_count(&self) -> usize {
        self.names().len() - self.findings.len()
    }

    pub(super) fn cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = Cell<'a>> {
        let findings = self.findings.iter().map(|finding| finding.of(row));
        row.inputs.iter().map(Cell::Input).chain(findings)
    }

    /// The number that a b-file gives for a row.
    fn term(&self, row: &Row) -> i128 {
        match self.findings[self.findings.len() - 1].of(row) {
            Cell::Count(count) => count.into(),
            Cell::Signed(score) => score.into(),
            Cell::Input(added) => added.int().into(),
            Cell::Nothing | Cell::Infinite(_) => -1,
            Cell::Outcome(_) | Cell::Notation(_) => (row.outcome == Outcome::Win).into(),
        }
    }
}

struct TableLine<'a> {
    columns: &'a Columns,
    row: Row<'a>,
}

impl Line for TableLine<'_> {
    fn heading(&self) -> &Heading {
        &self.columns.heading
    }

    fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.columns.cells(&self.row)
    }

    fn widening(&self) -> &[Value] {
        self.row.inputs
    }

    fn write_term(&self, place: u64, out: &mut impl Write) -> io::Result<()> {
        let Self { columns, row } = self;
        match columns.sequence.expect("a b-file has a sequence") {
            Sequence::Inputs { value } => write!(out, "{place} {}", row.inputs[value]),
            Sequence::Values { index } => {
                write!(out, "{} {}", row.inputs[index], columns.term(row))
            }
        }
    }
}
