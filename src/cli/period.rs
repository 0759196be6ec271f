//! `caniwin period`

use super::output::Done;
use super::resources::{Resources, parse_count};
use super::subject::Subject;
use super::table::Format;
use crate::Request;
use crate::request::PeriodRequest;

/// Where do a heap game's Grundy values start to repeat?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin period kayles
  caniwin period octal:0.16
  caniwin period 'octal:0.??' --limit 10^4
  caniwin period octal:0.6 --limit 10^7 --checkpoint officers.ckpt")]
pub struct Period {
    #[command(flatten)]
    subject: Subject,
    /// Compute at most this many heaps [default: until a period is found or the budget is spent]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    limit: Option<u64>,
    /// Find the period of wins and losses, also in misère play
    #[arg(long)]
    outcomes: bool,
    /// How to print the rows of a family of games [default: text]
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<Format>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Period {
    pub fn run(self) -> Done {
        let request = PeriodRequest {
            subject: self.subject.into(),
            limit: self.limit,
            outcomes: self.outcomes,
            format: self.format.map(Into::into).unwrap_or_default(),
        };
        let is_family =
            request.subject.words.iter().any(|word| word.contains('?') || word.contains(".."));
        let resources = if is_family { self.resources.timing_each_game() } else { self.resources };
        resources.respond(Request::Period(request))
    }
}
