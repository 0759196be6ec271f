//! Any text is refused or solved, and the analyses agree with the interpreter.
#![no_main]

use std::time::Duration;

use caniwin::{Budget, Engine, Rules, Solver};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(rules) = Rules::parse(source) else { return };
    let words = vec!["9"; rules.input_names().count()];
    let outcome = |engine| {
        let budget = Budget::default()
            .with_threads(1)
            .with_memory(1 << 24)
            .with_timeout(Duration::from_millis(5));
        let request = json!({"command": "solve", "rules": source, "words": words});
        let request = serde_json::from_value(request).unwrap();
        let response = Solver::default().isolated().with_engine(engine).respond(&request, &budget);
        serde_json::to_value(&response).ok()?.get("outcome").cloned()
    };
    if let (Some(plain), Some(fast)) = (outcome(Engine::Reference), outcome(Engine::Auto)) {
        assert_eq!(plain, fast);
    }
});
