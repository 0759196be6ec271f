//! `caniwin period`

use std::io::Write;

use caniwin::{Period as Found, Standing};
use serde_json::json;

use crate::output::{Done, Output, engine_names};
use crate::resources::{Resources, parse_count};
use crate::subject::Subject;

/// Where do a heap game's Grundy values start to repeat?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caniwin period kayles
  caniwin period octal:0.16
  caniwin period octal:0.6 --limit 10^7 --checkpoint officers.ckpt")]
pub struct Period {
    #[command(flatten)]
    subject: Subject,
    /// Compute at most this many heaps [default: until a period is found or the budget is spent]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    limit: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Period {
    pub fn run(&self, out: &mut Output) -> Done {
        self.resources.run(|solver| {
            let answer = solver.period(&self.subject.inputs()?, self.limit)?;
            if self.json {
                return out.json(&json!({
                    "standing": answer.standing.as_str(),
                    "preperiod": answer.found.map(|it| it.preperiod),
                    "period": answer.found.map(|it| it.period),
                    "saltus": answer.found.map(|it| it.saltus),
                    "computed": answer.computed,
                    "grundy_max": answer.largest.map(|it| it.0),
                    "grundy_max_at": answer.largest.map(|it| it.1),
                    "last_loss": answer.last_loss,
                    "method": answer.method,
                    "engine": engine_names(solver),
                }));
            }
            let Some(Found { preperiod, period, saltus, .. }) = answer.found else {
                return Ok(writeln!(out, "No period found.\n{}.", answer.progress())?);
            };
            let saltus = if saltus == 0 { String::new() } else { format!(" with saltus {saltus}") };
            writeln!(out, "Period {period}{saltus}, from heap {preperiod} on.")?;
            match answer.standing {
                Standing::Proved => writeln!(out, "Proved for every heap: {}.", answer.method)?,
                _ => writeln!(out, "Checked, not proved: {}.", answer.method)?,
            }
            if answer.computed > 0 {
                writeln!(out, "{}.", answer.progress())?;
            }
            Ok(())
        })
    }
}
