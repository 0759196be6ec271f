//! `caniwin check`

use std::path::PathBuf;
use std::time::Duration;

use super::contest::Format;
use super::output::{self, Done};
use super::resources::{Resources, parse_seconds};
use super::session::OutputFile;
use super::subject::Subject;
use crate::Request;
use crate::request::CheckRequest;

/// Is my formula, strategy or program right?
///
/// An input that is left out is free, and a range says where to check.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("candidate").required(true))]
#[command(after_help = "\
Examples:
  caniwin check divisor --claim 'n % 2 == 0'
  caniwin check pick 1..8 1..36 --strategy 'x = max(pool)'
  caniwin check divisor 1..200 --program 'python3 solution.py'
  caniwin check nim-heaps 'a[]=1..10^9' --input 't: n / a[n]' --output Alice,Bob --program ./a.out")]
pub struct Check {
    #[command(flatten)]
    subject: Subject,
    /// A condition that should be true exactly when the first player wins
    #[arg(long, value_name = "EXPR", group = "candidate", allow_hyphen_values = true)]
    claim: Option<String>,
    /// The claim is the Grundy value
    #[arg(long, conflicts_with_all = ["score", "strategy", "program"])]
    grundy: bool,
    /// The claim is the score
    #[arg(long, conflicts_with_all = ["strategy", "program"])]
    score: bool,
    /// Values for a move's loop variables or fields that should win every winning start
    #[arg(long, value_name = "ASSIGNMENTS", group = "candidate")]
    strategy: Option<String>,
    /// A shell command that reads the contest's input, or else one line, and prints who wins, or the score
    #[arg(long, value_name = "COMMAND", group = "candidate")]
    program: Option<String>,
    /// How long the program may take on each input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_seconds)]
    program_timeout: Duration,
    #[command(flatten)]
    format: Format,
    /// After the small inputs, try this many random ones, and shrink any that fails
    #[arg(long, value_name = "N")]
    random: Option<u64>,
    /// The same seed gives the same random inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Save the queries of the proof as SMT-LIB, for anyone to check again
    #[arg(long, value_name = "FILE")]
    smt: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Check {
    pub fn run(self) -> Done {
        let milliseconds = self.program_timeout.as_nanos().div_ceil(1_000_000);
        let request = CheckRequest {
            subject: self.subject.into(),
            claim: self.claim,
            grundy: self.grundy,
            score: self.score,
            strategy: self.strategy,
            program: self.program,
            program_timeout_ms: Some(milliseconds.try_into().unwrap_or(u64::MAX)),
            input: self.format.input,
            output: self.format.output,
            random: self.random,
            seed: self.seed,
            smt: self.smt.is_some(),
            function: None,
        };
        let file = OutputFile::new(self.smt)?;
        let response = self.resources.respond(Request::Check(request))?;
        if self.json {
            output::note(&response);
        }
        file.save(response)
    }
}
