//! `caniwin check`

use std::io::Write;
use std::time::Duration;

use caniwin::{Candidate, Counterexample, Outcome};
use serde_json::{Value as Json, json};

use crate::evidence::{self, Reporting};
use crate::explain::print_moves;
use crate::output::{Done, Failure, Output, bindings_json, move_json};
use crate::resources::{Resources, parse_seconds};
use crate::subject::Subject;

/// Is my formula, strategy or program right?
///
/// An input that is left out is free, and a range says where to check.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("candidate").required(true))]
#[command(after_help = "\
Examples:
  caniwin check divisor --claim 'n % 2 == 0'
  caniwin check pick 1..8 1..36 --strategy 'x = max(pool)'
  caniwin check divisor 1..200 --program 'python3 solution.py'")]
pub struct Check {
    #[command(flatten)]
    subject: Subject,
    /// A condition that should be true exactly when the first player wins
    #[arg(long, value_name = "EXPR", group = "candidate", allow_hyphen_values = true)]
    claim: Option<String>,
    /// Values for a move's loop variables or fields that should win every winning start
    #[arg(long, value_name = "ASSIGNMENTS", group = "candidate")]
    strategy: Option<String>,
    /// A shell command that reads the inputs from one line and prints who wins, or the score
    #[arg(long, value_name = "COMMAND", group = "candidate")]
    program: Option<String>,
    /// How long the program may take on each input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_seconds)]
    program_timeout: Duration,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    resources: Resources,
}

impl Check {
    pub fn run(&self, out: &mut Output) -> Done {
        let (noun, candidate) = match (&self.claim, &self.strategy, self.program.as_deref()) {
            (Some(claim), ..) => ("claim", Candidate::Claim(claim)),
            (_, Some(strategy), _) => ("strategy", Candidate::Strategy(strategy)),
            (.., command) => {
                ("program", Candidate::Program(command.unwrap_or_default(), self.program_timeout))
            }
        };
        self.resources.run(|solver| {
            let report = solver.check(&self.subject.inputs()?, candidate)?;
            self.reporting.save(&report.evidence)?;
            match &report.counterexample {
                found if self.reporting.json => {
                    let mut object = evidence::to_json(&report.evidence);
                    object["counterexample"] = found.as_ref().map(to_json).into();
                    out.json(&object)?;
                }
                Some(found) => print(noun, found, out)?,
                None => {
                    writeln!(out, "The {noun} holds.")?;
                    evidence::print(&report.evidence, out)?;
                }
            }
            report.counterexample.map_or(Ok(()), |_| Err(Failure::Refuted))
        })
    }
}

fn to_json(found: &Counterexample) -> Json {
    json!({
        "inputs": bindings_json(found.inputs.iter().map(|it| (&*it.0, it.1.clone()))),
        "outcome": found.outcome.as_str(),
        "problem": found.problem,
        "line": found.line.iter().map(|(choice, _)| move_json(choice)).collect::<Json>(),
        "winning_move": found.winning_move.as_ref().map(move_json),
    })
}

fn print(noun: &str, found: &Counterexample, out: &mut Output) -> Done {
    let inputs: Vec<_> =
        found.inputs.iter().map(|(name, value)| format!("{name} = {value:#}")).collect();
    let truth = match found.outcome {
        Outcome::Win => "The first player wins",
        Outcome::Loss => "The second player wins",
        Outcome::Draw => "It is a draw",
    };
    writeln!(
        out,
        "The {noun} fails at {}.",
        if inputs.is_empty() { "the start".into() } else { inputs.join(", ") }
    )?;
    if found.line.is_empty() {
        writeln!(out, "{truth}, but {}.", found.problem)?;
    } else {
        writeln!(out, "{truth}, but after")?;
        print_moves(&found.line, &[], out)?;
        writeln!(out, "{}.", found.problem)?;
    }
    Ok(found.winning_move.iter().try_for_each(|choice| writeln!(out, "Winning move: {choice}"))?)
}
