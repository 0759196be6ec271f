//! Runs a user's program on one input, and reads its answer.

use std::time::Duration;

use crate::language::Value;
use crate::runtime::Host;
use crate::runtime::{Budget, Result};

const WINS: [&str; 6] = ["true", "yes", "first", "alice", "win", "1"];
const LOSSES: [&str; 6] = ["false", "no", "second", "bob", "lose", "0"];

/// A value as a program reads it. A collection is its length and then its items.
pub(super) fn words(value: &Value) -> String {
    let counted = |items: Vec<String>| [vec![items.len().to_string()], items].concat().join(" ");
    match value {
        Value::List(items) => counted(items.iter().map(words).collect()),
        Value::Set(set) => {
            counted(crate::runtime::numbers::members(*set).map(|it| it.to_string()).collect())
        }
        Value::Text(text) => text.to_string(),
        other => other.int().to_string(),
    }
}

fn excerpt(text: &str) -> String {
    let shown: String = text.trim().chars().take(200).collect();
    format!("{shown:?}{}", if shown.len() < text.trim().len() { "…" } else { "" })
}

/// What is wrong with the program's answer, if anything. `right` is a score, or else above 0 for a win.
pub(super) fn fault(
    host: Host,
    command: &str,
    limit: Duration,
    line: &str,
    (right, is_score): (i64, bool),
    budget: &Budget,
) -> Result<Option<String>> {
    let finished = host.run("sh", &["-c", command], format!("{line}\n"), limit, budget)?;
    let (answer, printed) = (finished.output.trim().to_lowercase(), excerpt(&finished.output));
    let is_among = |words: [&str; 6]| words.contains(&answer.as_str());
    let problem = match finished.status {
        None => format!("gave no answer within {} s", limit.as_secs_f64()),
        Some(status) if !status.success() => {
            let last =
                finished.errors.trim().lines().last().map(|line| format!(": {}", excerpt(line)));
            format!("failed ({status}){}", last.unwrap_or_default())
        }
        _ if is_score => match answer.parse::<i64>() {
            Ok(score) if score == right => return Ok(None),
            Ok(score) => format!("printed {score}, but the score is {right}"),
            Err(_) => format!("printed {printed}, which is not a score"),
        },
        _ if is_among(if right > 0 { WINS } else { LOSSES }) => return Ok(None),
        _ if is_among(WINS) || is_among(LOSSES) => format!("printed {printed}"),
        _ => format!(
            "printed {printed}, which is none of true/false, yes/no, first/second, alice/bob, win/lose or 1/0"
        ),
    };
    Ok(Some(format!("given {}, the program {problem}", excerpt(line))))
}
