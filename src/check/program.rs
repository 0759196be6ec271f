//! Runs a user's program on one input, and reads its answer.

use std::time::Duration;

use foldhash::HashSet;

use crate::language::Value;
use crate::runtime::{Budget, Error, ErrorKind, Host, Instant, Result};
use crate::values::Outcome;

const WINS: [&str; 6] = ["true", "yes", "first", "alice", "win", "1"];
const LOSSES: [&str; 6] = ["false", "no", "second", "bob", "lose", "0"];

/// What a program should print.
#[derive(Clone, Copy)]
pub(super) enum Expected {
    Outcome(Outcome),
    Score(i64),
}

pub(super) struct Runner<'a> {
    host: Host,
    command: &'a str,
    /// For each input.
    limit: Duration,
    /// The input lines that it has passed.
    passed: HashSet<String>,
    /// When the runs that nobody asked for began.
    extra_since: Option<Instant>,
}

impl<'a> Runner<'a> {
    pub fn new(host: Host, command: &'a str, limit: Duration) -> Self {
        Self { host, command, limit, passed: HashSet::default(), extra_since: None }
    }

    /// From now on, runs end with a time error once twice the limit has passed. The work of
    /// another program can't be counted, so this one choice goes by the clock.
    pub fn begin_extra_runs(&mut self) {
        self.extra_since = Some(Instant::now());
    }

    /// What is wrong with the program's answer, if anything.
    pub fn fault(
        &mut self,
        inputs: &[(String, Value)],
        expected: Expected,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let line = inputs.iter().map(|(_, value)| words(value)).collect::<Vec<_>>().join(" ");
        if self.passed.contains(&line) {
            return Ok(None);
        } else if self.extra_since.is_some_and(|since| since.elapsed() / 2 > self.limit) {
            return Err(Error::new(ErrorKind::Time, "the program has had its share of time"));
        }
        let arguments = ["-c", self.command];
        let finished = self.host.run("sh", &arguments, format!("{line}\n"), self.limit, budget)?;
        let problem = match finished.status {
            None => Some(format!("gave no answer within {} s", self.limit.as_secs_f64())),
            Some(status) if status.success() => wrong_answer(&finished.output, expected),
            Some(status) => Some(match finished.errors.trim().lines().last() {
                Some(last) => format!("failed ({status}): {}", excerpt(last)),
                None => format!("failed ({status})"),
            }),
        };
        let Some(problem) = problem else {
            self.passed.insert(line);
            return Ok(None);
        };
        Ok(Some(format!("given {}, the program {problem}", excerpt(&line))))
    }
}

/// A value as a program reads it. A collection is its length and then its items.
fn words(value: &Value) -> String {
    let counted = |items: Vec<String>| [vec![items.len().to_string()], items].concat().join(" ");
    match value {
        Value::List(items) => counted(items.iter().map(words).collect()),
        Value::Set(_) | Value::LargeSet(_) => {
            counted(value.members().map(|item| item.to_string()).collect())
        }
        Value::Graph(graph) => {
            counted(graph.edges().map(|[from, to]| format!("{from} {to}")).collect())
        }
        Value::Text(text) => text.to_string(),
        Value::Int(_) | Value::Bool(_) => value.int().to_string(),
    }
}

fn excerpt(text: &str) -> String {
    let shown: String = text.trim().chars().take(200).collect();
    format!("{shown:?}{}", if shown.len() < text.trim().len() { "…" } else { "" })
}

fn wrong_answer(output: &str, expected: Expected) -> Option<String> {
    let (answer, printed) = (output.trim().to_lowercase(), excerpt(output));
    match expected {
        Expected::Score(right) => match answer.parse::<i64>() {
            Ok(score) if score == right => None,
            Ok(score) => Some(format!("printed {score}, but the score is {right}")),
            Err(_) => Some(format!("printed {printed}, which is not a score")),
        },
        Expected::Outcome(right) => {
            let says_win = WINS.contains(&answer.as_str());
            if !says_win && !LOSSES.contains(&answer.as_str()) {
                let known = "true/false, yes/no, first/second, alice/bob, win/lose or 1/0";
                return Some(format!("printed {printed}, which is none of {known}"));
            }
            (says_win != (right == Outcome::Win)).then(|| format!("printed {printed}"))
        }
    }
}
