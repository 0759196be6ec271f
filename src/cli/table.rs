//! `caniwin table`

use super::output::Done;
use super::resources::{Resources, choice, parse_count};
use super::subject::Subject;
use crate::request::{self, TableRequest};
use crate::{Outcome, Request};

/// Who wins, over ranges of inputs such as 1..100?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin table pick 20 1..210 --only loss
  caniwin table pick 1..10 1..55 --format csv
  caniwin table divisor 1..10^6 --summary --grundy
  caniwin table nim 1..100 --summary --copies 3 --unordered")]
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
    /// Keep only the inputs where this condition holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Add a column, in which winning(x) lists x over the winning moves
    #[arg(long, value_name = "NAME=EXPR", conflicts_with = "summary")]
    column: Vec<String>,
    /// Add this up over the wins, the losses and the draws
    #[arg(long, value_name = "EXPR", requires = "summary", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Count over every sum of K parts, each from the ranges
    #[arg(long, value_name = "K", requires = "summary", value_parser = parse_count)]
    copies: Option<u64>,
    /// Count each multiset of those parts once
    #[arg(long, requires = "copies")]
    unordered: bool,
    /// Give counts and sums modulo M
    #[arg(long = "mod", value_name = "M", requires = "summary", value_parser = parse_count)]
    modulus: Option<u64>,
    /// Give each row the whole budget, and go on after one that runs out of it
    #[arg(long, conflicts_with = "summary")]
    keep_going: bool,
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
pub enum Format {
    /// Aligned columns
    Text,
    /// Comma-separated, with a header
    Csv,
    /// One JSON object a line
    Jsonl,
    /// The OEIS form: an index and a value a line
    Bfile,
}

impl From<Format> for request::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Csv => Self::Csv,
            Format::Jsonl => Self::Jsonl,
            Format::Bfile => Self::Bfile,
        }
    }
}

impl Table {
    pub fn run(self) -> Done {
        let request = TableRequest {
            subject: self.subject.into(),
            grundy: self.grundy,
            remoteness: self.remoteness,
            value: self.value,
            summary: self.summary,
            only: self.only,
            filter: self.filter,
            column: self.column,
            sum: self.sum,
            copies: self.copies,
            unordered: self.unordered,
            modulus: self.modulus,
            format: self.format.map(Into::into).unwrap_or_default(),
            keep_going: self.keep_going,
        };
        let resources =
            if self.keep_going { self.resources.timing_each_game() } else { self.resources };
        resources.respond(Request::Table(request))
    }
}
