//! The columns of a table.

use serde::{Deserialize, Serialize, Serializer};

use super::TableRequest;
use caniwin_core::runtime::{Error, Result};
use caniwin_core::values::Outcome;
use caniwin_lang::{Type, Value};
use caniwin_solve::inputs::RowExpression;
use caniwin_solve::{Inputs, Row};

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

/// What each row of a table holds.
#[derive(Clone, Debug)]
pub struct Columns {
    names: Vec<String>,
    findings: Vec<Finding>,
    pub(super) format: Format,
    /// Only in a b-file.
    pub(super) sequence: Option<Sequence>,
}

/// A column that follows the inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Finding {
    Outcome,
    Grundy,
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

/// One column of one row.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Cell<'a> {
    Input(&'a Value),
    Outcome(Outcome),
    Count(u64),
    Score(i64),
    /// A partisan value, a class, or that the outcome is unknown.
    Notation(&'a str),
    /// The remoteness of a draw, or any finding of an unknown row.
    Nothing,
}

impl Finding {
    fn name<'a>(self, added: &[&'a str]) -> &'a str {
        match self {
            Self::Outcome => "outcome",
            Self::Grundy => "grundy",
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
            Self::Grundy => row.grundy.map_or(Cell::Nothing, Cell::Count),
            Self::Score => row.score.map_or(Cell::Nothing, Cell::Score),
            Self::Remoteness => row.remoteness.map_or(Cell::Nothing, Cell::Count),
            Self::Added(place) => Cell::Input(&row.columns[place]),
            Self::Value => row.value.map_or(Cell::Nothing, Cell::Notation),
            Self::Class => row.class.map_or(Cell::Nothing, |class| Cell::Notation(class.as_str())),
        }
    }
}

impl Columns {
    pub(super) fn new(
        request: &TableRequest,
        inputs: &Inputs,
        added_names: &[&str],
        added: &[RowExpression],
    ) -> Result<Self> {
        let mut findings = vec![Finding::Outcome];
        findings.extend(request.grundy.then_some(Finding::Grundy));
        findings.extend(inputs.is_scored().then_some(Finding::Score));
        findings.extend(request.remoteness.then_some(Finding::Remoteness));
        if request.value {
            findings.extend([Finding::Class, Finding::Value]);
        }
        let mut names = inputs.columns();
        findings.extend((0..added.len()).map(Finding::Added));
        for finding in &findings {
            let own = finding.name(added_names);
            if let Some(column) = names.iter().position(|name| name == own) {
                if let Finding::Added(_) = finding {
                    return Err(Error::input(format!(
                        "the table already has a column called {own}"
                    )));
                }
                let mut renamed = names[column].clone();
                while names.contains(&renamed) {
                    renamed.insert_str(0, "input_");
                }
                names[column] = renamed;
            }
            names.push(own.into());
        }
        let is_bfile = request.format == Format::Bfile;
        let sequence = is_bfile.then(|| sequence(request, inputs, added)).transpose()?;
        Ok(Self { names, findings, format: request.format, sequence })
    }

    /// The name of each column: the inputs, `outcome`, then what else is asked for. All differ.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A row as an object with these names as its keys.
    pub(super) fn object<'a>(&'a self, row: Row<'a>) -> impl Serialize + 'a {
        RowObject { columns: self, row }
    }

    pub(super) fn input_count(&self) -> usize {
        self.names.len() - self.findings.len()
    }

    pub(super) fn added_count(&self) -> usize {
        self.findings.iter().filter(|finding| matches!(finding, Finding::Added(_))).count()
    }

    pub(super) fn cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = Cell<'a>> {
        let findings = self.findings.iter().map(|finding| finding.of(row));
        row.inputs.iter().map(Cell::Input).chain(findings)
    }

    /// The number that a b-file gives for a row.
    pub(super) fn term(&self, row: &Row) -> i128 {
        match self.findings[self.findings.len() - 1].of(row) {
            Cell::Count(count) => count.into(),
            Cell::Score(score) => score.into(),
            Cell::Input(added) => added.int().into(),
            Cell::Nothing => -1,
            Cell::Outcome(_) | Cell::Notation(_) => (row.outcome == Outcome::Win).into(),
        }
    }
}

fn sequence(request: &TableRequest, inputs: &Inputs, added: &[RowExpression]) -> Result<Sequence> {
    let refusal =
        |need| Err(Error::input(format!("a b-file holds one sequence, so it needs {need}")));
    let is_integer = |column: &RowExpression| {
        column.claim.content.ty == Type::Int && !column.claim.holds_characters
    };
    match inputs.varying_columns()[..] {
        [value] if request.only.is_some() => Ok(Sequence::Inputs { value }),
        _ if added.len() > 1 || !added.iter().all(is_integer) => {
            refusal("at most one added column, of integers")
        }
        _ if request.value => refusal("integers, which partisan values are not"),
        [_] if request.grundy && request.remoteness => {
            refusal("either Grundy values or remoteness")
        }
        [index] => Ok(Sequence::Values { index }),
        _ => refusal("exactly one range"),
    }
}

struct RowObject<'a> {
    columns: &'a Columns,
    row: Row<'a>,
}

impl Serialize for RowObject<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns.names.iter().zip(self.columns.cells(&self.row)))
    }
}
