//! Asks Z3, which is an external program.

use std::path::PathBuf;

use std::time::{Duration, Instant};

use crate::runtime::Host;
use crate::runtime::{Budget, ErrorKind, Result};

const EACH_QUERY: Duration = Duration::from_secs(3);
const ALL_QUERIES: Duration = Duration::from_secs(10);

pub(super) enum Answer {
    Unsatisfiable,
    /// With the value of each integer constant.
    Satisfiable(Vec<(String, i64)>),
    /// Anything else, a crash and a timeout included.
    Unknown,
}

pub(crate) struct Z3 {
    host: Host,
    program: PathBuf,
    spent: Duration,
    budget: Budget,
}

impl Z3 {
    pub fn find(host: Host, budget: &Budget) -> Option<Self> {
        Some(Self { host, program: host.find_z3()?, spent: Duration::ZERO, budget: budget.clone() })
    }

    pub(super) fn ask(&mut self, query: &str) -> Result<Answer> {
        let (began, limit) =
            (Instant::now(), EACH_QUERY.min(ALL_QUERIES.saturating_sub(self.spent)));

        // Z3's own limits end it even if this process is killed.
        let arguments = ["-in", "-smt2", "-model", "-T:10", "-memory:1024"];
        let finished =
            match self.host.run(&self.program, &arguments, query.into(), limit, &self.budget) {
                Err(error) if error.kind() == ErrorKind::System => return Ok(Answer::Unknown),
                other => other?,
            };
        self.spent += began.elapsed();
        let words: Vec<&str> = finished
            .output
            .split(|it: char| it.is_whitespace() || "()".contains(it))
            .filter(|it| !it.is_empty())
            .collect();
        Ok(match words[..] {
            _ if !finished.status.is_some_and(|status| status.success()) => Answer::Unknown,
            ["unsat"] => Answer::Unsatisfiable,
            ["sat", ..] => Answer::Satisfiable(
                (0..words.len()).filter_map(|at| constant(&words[at..])).collect(),
            ),
            _ => Answer::Unknown,
        })
    }
}

fn constant(words: &[&str]) -> Option<(String, i64)> {
    match *words {
        ["define-fun", name, "Int", "-", value, ..] => {
            Some((name.into(), -value.parse::<i64>().ok()?))
        }
        ["define-fun", name, "Int", value, ..] => Some((name.into(), value.parse().ok()?)),
        _ => None,
    }
}
