//! What the targets that go through a request share.

use std::time::Duration;

use caniwin::{Budget, Request, Solver};
use serde_json::{Value as Json, json};

/// Answers a request within a small budget, in both of its forms. Nothing else is run or read.
pub fn respond(request: &str) -> Option<Json> {
    let request: Request = serde_json::from_str(request).ok()?;
    let budget = Budget::default().with_threads(1).with_memory(1 << 24);
    let budget = budget.with_timeout(Duration::from_millis(10));
    let response = Solver::default().isolated().respond(&request, &budget);
    assert!(response.answer.is_some() || response.to_string().starts_with("error"));
    let _ = response.to_string();
    // Counts may be too large for a parsed number.
    serde_json::from_str(&serde_json::to_string(&response).unwrap()).ok()
}

/// Reads `text` as a word and as a file, for an input `p` of this type. What is read must come
/// back the same when it is given again as the JSON shows it.
pub fn read_as(ty: &str, text: &str) {
    let rules = format!("param p: {ty}; state n = 0; move n = 0 if false");
    let read = |word: &str| {
        let words = [format!("p={word}")];
        let table =
            json!({"command": "table", "rules": rules, "words": words, "files": {"f": text}});
        respond(&table.to_string())?.pointer("/rows/0/p").cloned()
    };
    for value in [read(text), read("@f")].into_iter().flatten() {
        assert!(read(&value.to_string()).is_none_or(|again| again == value), "{value}");
    }
}
