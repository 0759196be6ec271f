//! `caniwin pattern`

use std::path::PathBuf;

use super::output::{self, Done};
use super::resources::{Resources, choice};
use super::session::OutputFile;
use super::subject::Subject;
use crate::request::PatternRequest;
use crate::{Language, Request};

/// What is the closed form, and is it proved?
///
/// The formula is over the integers, lists and texts that are left out or given a range.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin pattern divisor
  caniwin pattern divisor --grundy --emit cpp
  caniwin pattern -e 'param k in 1..; state n in 0..; move n -= x for x in 1..k' --smt proof.smt2")]
pub struct Pattern {
    #[command(flatten)]
    subject: Subject,
    /// Look for the Grundy value rather than who wins
    #[arg(long)]
    grundy: bool,
    /// Print the formula as a function in this language
    #[arg(long, value_name = "LANGUAGE", value_parser = choice(&[
        ("cpp", Language::Cpp), ("python", Language::Python), ("rust", Language::Rust),
    ]))]
    emit: Option<Language>,
    /// Print a whole program, which follows the rules' `input` and `output`
    #[arg(long, requires = "emit")]
    main: bool,
    /// Save the queries of the proof as SMT-LIB, for anyone to check again
    #[arg(long, value_name = "FILE")]
    smt: Option<PathBuf>,
    /// Draw the automaton in a .svg or .png file
    #[arg(short, long, value_name = "FILE", conflicts_with = "smt")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Pattern {
    pub fn run(self) -> Done {
        let request = PatternRequest {
            subject: self.subject.into(),
            grundy: self.grundy,
            emit: self.emit,
            main: self.main,
            smt: self.smt.is_some(),
            output: self.output.as_ref().map(|path| path.to_string_lossy().into_owned()),
        };
        let file = OutputFile::new(self.smt.or(self.output))?;
        let response = self.resources.respond(Request::Pattern(request))?;
        if self.json || self.emit.is_some() {
            output::note(&response);
        }
        file.save(response)
    }
}
