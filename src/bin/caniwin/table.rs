//! `caniwin table`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use caniwin::{Inputs, Outcome, Question, Row, Solver, Value};
use serde_json::json;

use crate::output::{Done, Output, bad_input, engine_names, set_some, value_json};
use crate::resources::{Resources, choice};
use crate::subject::Subject;

/// Who wins, over ranges of inputs such as 1..100?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin table pick 20 1..210 --only loss
  caniwin table pick 1..10 1..55 --format csv
  caniwin table divisor 1..10^6 --summary --grundy")]
pub struct Table {
    #[command(flatten)]
    subject: Subject,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// Print counts instead of rows
    #[arg(long, conflicts_with_all = ["only", "format"])]
    summary: bool,
    /// Print only the rows with this outcome
    #[arg(long, value_name = "OUTCOME", value_parser = choice(&[
        ("win", Outcome::Win), ("loss", Outcome::Loss), ("draw", Outcome::Draw),
    ]))]
    only: Option<Outcome>,
    /// How to print the rows [default: text]
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<Format>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Aligned columns
    Text,
    /// Comma-separated, with a header
    Csv,
    /// One JSON object a line
    Jsonl,
    /// The OEIS form: an index and a value a line
    Bfile,
    #[value(skip)]
    Json,
}

impl Table {
    pub fn run(&self, out: &mut Output) -> Done {
        self.resources.run(|solver| {
            let inputs = self.subject.inputs()?;
            let question = Question::default().grundy(self.grundy);
            match self.summary {
                true => self.print_summary(solver, &inputs, question, out),
                false => self.print_rows(solver, &inputs, question, out),
            }
        })
    }

    fn print_summary(
        &self,
        solver: &mut Solver,
        inputs: &Inputs,
        question: Question,
        out: &mut Output,
    ) -> Done {
        let summary = solver.summary(inputs, question)?;
        let (positions, wins, losses, draws) =
            (summary.positions(), summary.wins, summary.losses, summary.draws);
        if self.json {
            let mut object =
                json!({"positions": positions, "wins": wins, "losses": losses, "draws": draws});
            set_some(&mut object, "grundy_max", summary.grundy_max);
            set_some(&mut object, "grundy_sum", summary.grundy_sum);
            object["engine"] = engine_names(solver).into();
            return out.json(&object);
        }
        writeln!(out, "Positions: {positions}\nWins: {wins}\nLosses: {losses}\nDraws: {draws}")?;
        if let (Some(max), Some(sum)) = (summary.grundy_max, summary.grundy_sum) {
            writeln!(out, "Largest Grundy value: {max}\nSum of Grundy values: {sum}")?;
        }
        Ok(())
    }

    fn print_rows(
        &self,
        solver: &mut Solver,
        inputs: &Inputs,
        question: Question,
        out: &mut Output,
    ) -> Done {
        let format = if self.json { Format::Json } else { self.format.unwrap_or(Format::Text) };
        let mut printer = Printer::new(self, format, inputs)?;
        let mut written = Ok(());
        let mut flushed = Instant::now();
        solver.table(inputs, question, |row| {
            if self.only.is_none_or(|only| only == row.outcome) {
                written = printer.row(&row, out);
            }
            if written.is_ok() && flushed.elapsed() > Duration::from_millis(100) {
                (written, flushed) = (out.flush(), Instant::now());
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written?;
        if printer.count == 0 {
            printer.header(None, out)?;
        }
        if format == Format::Json {
            writeln!(out, "],\"engine\":{}}}", json!(engine_names(solver)))?;
        }
        Ok(())
    }
}

struct Printer {
    format: Format,
    names: Vec<String>,
    widths: Vec<usize>,
    /// The column of a b-file, and whether it is the sequence's value rather than its index.
    sequence: (usize, bool),
    count: u64,
}

impl Printer {
    fn new(table: &Table, format: Format, inputs: &Inputs) -> Done<Self> {
        let column = match inputs.varying_columns()[..] {
            [column] => column,
            _ if format != Format::Bfile => 0,
            _ => {
                return Err(bad_input(
                    "a b-file holds one sequence, so it needs exactly one range",
                )
                .into());
            }
        };
        let mut names = inputs.columns();
        let results = [("outcome", true), ("grundy", table.grundy), ("score", inputs.is_scored())];
        for (result, _) in results.into_iter().filter(|it| it.1) {
            names
                .iter_mut()
                .filter(|name| *name == result)
                .for_each(|name| name.insert_str(0, "input_"));
            names.push(result.into());
        }
        let widths = names.iter().map(|name| name.chars().count().max(4)).collect();
        Ok(Self { format, names, widths, sequence: (column, table.only.is_some()), count: 0 })
    }

    /// Printed with the first row, so that a refused job prints nothing.
    fn header(&mut self, first: Option<&Row>, out: &mut Output) -> io::Result<()> {
        for (width, value) in self.widths.iter_mut().zip(first.map_or(&[][..], |row| row.inputs)) {
            *width = (*width).max(value.to_string().chars().count().min(60));
        }
        match self.format {
            Format::Text => self.aligned(&self.names, out),
            Format::Csv => csv_record(&self.names, out),
            Format::Json => write!(out, "{{\"rows\":["),
            Format::Jsonl | Format::Bfile => Ok(()),
        }
    }

    fn row(&mut self, row: &Row, out: &mut Output) -> io::Result<()> {
        if self.count == 0 {
            self.header(Some(row), out)?;
        }
        self.count += 1;
        let number = row.grundy.map(|grundy| grundy as i64).or(row.score);
        let cells = |show: fn(&Value) -> String, outcome: String| -> Vec<String> {
            let results = [outcome].into_iter().chain(number.map(|it| it.to_string()));
            row.inputs.iter().map(show).chain(results).collect()
        };
        match self.format {
            Format::Text => self.aligned(&cells(Value::to_string, row.outcome.to_string()), out),
            Format::Csv => csv_record(&cells(csv_cell, row.outcome.to_string()), out),
            Format::Json | Format::Jsonl => {
                let cells =
                    cells(|value| value_json(value).to_string(), format!("\"{}\"", row.outcome));
                let mut opening =
                    if self.format == Format::Json && self.count > 1 { ",{" } else { "{" };
                // Column names are identifiers, so they need no escaping.
                for (name, cell) in self.names.iter().zip(cells) {
                    write!(out, "{}\"{name}\":{cell}", std::mem::replace(&mut opening, ","))?;
                }
                out.write_all(if self.format == Format::Jsonl { b"}\n" } else { b"}" })
            }
            Format::Bfile => match self.sequence {
                (column, true) => writeln!(out, "{} {}", self.count, row.inputs[column]),
                (column, false) => {
                    let value = number.unwrap_or((row.outcome == Outcome::Win).into());
                    writeln!(out, "{} {value}", row.inputs[column])
                }
            },
        }
    }

    fn aligned(&self, cells: &[String], out: &mut Output) -> io::Result<()> {
        for (index, (cell, &width)) in cells.iter().zip(&self.widths).enumerate() {
            match index + 1 == cells.len() {
                true => writeln!(out, "{cell}")?,
                false => write!(out, "{cell:width$}  ")?,
            }
        }
        Ok(())
    }
}

fn csv_cell(value: &Value) -> String {
    match value {
        // A spreadsheet would run such text as a formula.
        Value::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
            format!("'{text}")
        }
        Value::Text(text) => text.to_string(),
        Value::Int(value) => value.to_string(),
        other => value_json(other).to_string(),
    }
}

fn csv_record(cells: &[String], out: &mut Output) -> io::Result<()> {
    if !cells.iter().any(|cell| cell.contains([',', '"', '\n', '\r'])) {
        return writeln!(out, "{}", cells.join(","));
    }
    let mut record = csv::Writer::from_writer(Vec::new());
    record.write_record(cells)?;
    out.write_all(&record.into_inner().map_err(|error| error.into_error())?)
}
