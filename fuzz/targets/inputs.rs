//! Any word, and any file of numbers, is read or refused for every type of input.
#![no_main]

use std::time::Duration;

use caniwin::{Budget, Request, Solver};
use serde_json::{Value as Json, json};

/// Every file that the request names has these bytes.
fn respond(request: Json, bytes: &[u8]) {
    let mut request: Request = serde_json::from_value(request).unwrap();
    let budget = Budget::default().with_threads(1).with_memory(1 << 24);
    let budget = budget.with_timeout(Duration::from_millis(10));
    if request.fill_files(&budget, |_, _| Ok(bytes.to_vec())).is_ok() {
        Solver::default().isolated().respond(&request, &budget);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let word = String::from_utf8_lossy(bytes);
    for ty in ["int", "bool", "list", "set", "text", "grid"] {
        let rules = format!("param p: {ty}; state n = 0; move n = 0 if false");
        for word in ["@file", &word] {
            respond(json!({"command": "solve", "rules": rules, "words": [word]}), bytes);
        }
    }
    for game in ["file.game", &word] {
        respond(json!({"command": "games", "name": game}), bytes);
    }
});
