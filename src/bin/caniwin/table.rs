//! `caniwin table`

use caniwin::request::{self, TableRequest};
use caniwin::{Outcome, Request};

use crate::output::Done;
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
    /// Give the number of moves too, when the winner hurries and the loser delays
    #[arg(long)]
    remoteness: bool,
    /// Give the partisan value and class too
    #[arg(long)]
    value: bool,
    /// Print counts instead of rows
    #[arg(long, conflicts_with_all = ["only", "format", "value"])]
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
    pub json: bool,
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
}

impl Table {
    pub fn run(self) -> Done {
        let mut request = TableRequest::default();
        request.subject = self.subject.into();
        request.grundy = self.grundy;
        request.remoteness = self.remoteness;
        request.value = self.value;
        request.summary = self.summary;
        request.only = self.only;
        request.format = match self.format {
            None | Some(Format::Text) => request::Format::Text,
            Some(Format::Csv) => request::Format::Csv,
            Some(Format::Jsonl) => request::Format::Jsonl,
            Some(Format::Bfile) => request::Format::Bfile,
        };
        self.resources.respond(Request::Table(request))
    }
}
