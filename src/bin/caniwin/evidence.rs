//! How `pattern` and `check` say how far a statement holds.

use std::io::Write;
use std::path::PathBuf;

use caniwin::{Evidence, Standing};
use serde_json::{Map, Value as Json, json};

use crate::output::{Done, Output, to_stderr};

#[derive(clap::Args)]
pub struct Reporting {
    /// Save the queries of the proof as SMT-LIB, for anyone to check again
    #[arg(long, value_name = "FILE")]
    smt: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Reporting {
    pub fn save(&self, evidence: &Evidence) -> Done {
        Ok(self.smt.iter().try_for_each(|path| evidence.save_queries(path))?)
    }
}

pub fn to_json(evidence: &Evidence) -> Json {
    warn(evidence);
    let ranges =
        evidence.checked.ranges.iter().map(|(name, low, high)| (name.clone(), json!([low, high])));
    json!({
        "standing": evidence.standing.as_str(),
        "method": evidence.method,
        "argument": evidence.argument,
        "checked": ranges.collect::<Map<_, _>>(),
        "positions": evidence.checked.positions,
    })
}

/// For output that is not read by people, says on standard error why there is no proof.
pub fn warn(evidence: &Evidence) {
    if evidence.standing == Standing::Checked {
        to_stderr(&format!("note: not proved: {}", evidence.method));
    }
}

pub fn print(evidence: &Evidence, out: &mut Output) -> Done {
    if evidence.standing != Standing::Proved {
        return Ok(writeln!(
            out,
            "Checked on {}.\nNot proved: {}.",
            evidence.checked, evidence.method
        )?);
    }
    writeln!(out, "Proved for every input, {}.", evidence.method)?;
    Ok(evidence.argument.iter().try_for_each(|step| writeln!(out, "  {step}"))?)
}
