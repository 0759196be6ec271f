//! `caniwin pattern`

use std::io::Write;

use caniwin::{Language, Question, Value};
use serde_json::{Value as Json, json};

use crate::evidence::{self, Reporting};
use crate::output::{Done, Output, bindings_json, set_some};
use crate::resources::{Resources, choice};
use crate::subject::Subject;

/// What is the closed form, and is it proved?
///
/// The formula is over the integer inputs that are left out or given a range.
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
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    resources: Resources,
}

impl Pattern {
    pub fn run(&self, out: &mut Output) -> Done {
        self.resources.run(|solver| {
            let pattern =
                solver.pattern(&self.subject.inputs()?, Question::default().grundy(self.grundy))?;
            self.reporting.save(&pattern.evidence)?;
            let code = self.emit.and_then(|language| pattern.code(language));
            if self.reporting.json {
                let mut object = evidence::to_json(&pattern.evidence);
                object[if self.grundy { "grundy_formula" } else { "wins_when" }] =
                    json!(pattern.formula);
                let named = |inputs: &Vec<(String, Value)>| {
                    bindings_json(inputs.iter().map(|it| (&*it.0, it.1.clone())))
                };
                let losses = pattern
                    .formula
                    .is_none()
                    .then(|| pattern.first_losses.iter().map(named).collect::<Json>());
                set_some(&mut object, "first_losses", losses);
                set_some(&mut object, "code", code);
                return out.json(&object);
            }
            match (code, &pattern.formula) {
                (Some(code), _) => {
                    evidence::warn(&pattern.evidence);
                    return Ok(write!(out, "{code}")?);
                }
                (_, Some(formula)) if self.grundy => {
                    writeln!(out, "The Grundy value is {formula}")?
                }
                (_, Some(formula)) => {
                    writeln!(out, "The first player wins exactly when {formula}")?
                }
                (_, None) => return print_losses(&pattern, out),
            }
            evidence::print(&pattern.evidence, out)
        })
    }
}

fn print_losses(pattern: &caniwin::Pattern, out: &mut Output) -> Done {
    writeln!(out, "No formula found for {}.", pattern.evidence.checked)?;
    let Some(first) = pattern.first_losses.first() else { return Ok(()) };
    let tuple = |items: Vec<String>| {
        if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
    };
    let losses: Vec<_> = pattern
        .first_losses
        .iter()
        .map(|it| tuple(it.iter().map(|it| it.1.to_string()).collect()))
        .collect();
    let names = tuple(first.iter().map(|it| it.0.clone()).collect());
    Ok(writeln!(out, "The first positions that are no win: {names} = {}", losses.join(", "))?)
}
