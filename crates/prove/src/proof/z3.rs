//! Asks Z3, which is an external program.
//!
//! Z3 counts its own steps, so a busy machine gets the same answers as a quiet one. The clock only
//! ends a prover that has hung.

use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;

use caniwin_core::runtime::{Budget, ErrorKind, Host, Result};

/// Z3's `rlimit` for one query.
const STEPS: u64 = 4_000_000;
/// After this many queries with no answer, no more are asked.
const MOST_UNANSWERED: u32 = 4;
const HUNG_AFTER: Duration = Duration::from_secs(10);

/// The value of each constant, with a boolean as 1 or 0.
pub(super) type Model = IndexMap<String, i64>;

pub(super) enum Answer {
    Unsatisfiable,
    Satisfiable(Model),
    /// Anything else, a crash included.
    Unknown,
}

pub(super) struct Z3 {
    host: Host,
    program: PathBuf,
    /// Whether it answered a trivial query rightly, once that has been asked.
    is_sane: Option<bool>,
    unanswered: u32,
}

impl Z3 {
    pub fn find(host: &Host) -> Option<Self> {
        Some(Self { host: host.clone(), program: host.find_z3()?, is_sane: None, unanswered: 0 })
    }

    /// A prover that calls even a trivial query unsatisfiable would prove anything.
    pub fn is_sane(&mut self, budget: &Budget) -> Result<bool> {
        if self.is_sane.is_none() {
            let answer =
                self.run("(declare-const x Int)\n(assert (> x 0))\n(check-sat)\n", budget)?;
            self.is_sane = Some(matches!(answer, Answer::Satisfiable(_)));
        }
        Ok(self.is_sane == Some(true))
    }

    pub fn ask(&mut self, query: &str, budget: &Budget) -> Result<Answer> {
        if !self.is_sane(budget)? || self.unanswered >= MOST_UNANSWERED {
            return Ok(Answer::Unknown);
        }
        let answer = self.run(query, budget)?;
        self.unanswered += u32::from(matches!(answer, Answer::Unknown));
        Ok(answer)
    }

    fn run(&mut self, query: &str, budget: &Budget) -> Result<Answer> {
        let steps = format!("rlimit={STEPS}");
        // Its own time limit ends it even if this process is killed.
        let seconds = format!("-T:{}", HUNG_AFTER.as_secs() + 1);
        let arguments = ["-in", "-smt2", "-model", "-memory:1024", &seconds, &steps];
        let finished =
            match self.host.run(&self.program, &arguments, query.into(), HUNG_AFTER, budget) {
                Err(error) if error.kind() == ErrorKind::System => return Ok(Answer::Unknown),
                other => other?,
            };
        Ok(match finished.status {
            Some(status) if status.success() => read_answer(&finished.output),
            Some(_) => Answer::Unknown,
            None => {
                self.unanswered = MOST_UNANSWERED;
                Answer::Unknown
            }
        })
    }
}

fn read_answer(output: &str) -> Answer {
    let output = output.replace(['(', ')'], " ");
    let words: Vec<&str> = output.split_whitespace().collect();
    match words[..] {
        ["unsat"] => Answer::Unsatisfiable,
        ["sat", ..] => {
            Answer::Satisfiable((0..words.len()).filter_map(|at| constant(&words[at..])).collect())
        }
        _ => Answer::Unknown,
    }
}

fn constant(words: &[&str]) -> Option<(String, i64)> {
    let ["define-fun", name, definition @ ..] = words else { return None };
    let value = match *definition {
        ["Bool", truth, ..] => (truth == "true").into(),
        ["Int", "-", size, ..] => -size.parse::<i64>().ok()?,
        ["Int", value, ..] => value.parse().ok()?,
        _ => return None,
    };
    Some((name.to_string(), value))
}
