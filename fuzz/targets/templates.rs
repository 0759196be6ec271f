//! Any layout is read or refused, and so is any contest's input in it. A zero byte parts the two.
#![no_main]

use serde_json::json;

const DECLARATIONS: [&str; 4] =
    ["param k; param a: list", "param s: text", "param b: board", "param g: graph"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (layout, cases) = text.split_once('\0').unwrap_or((text, ""));
    for declarations in DECLARATIONS {
        let rules = format!("{declarations}; state z = 0; move z = 0 if false");
        let judge =
            json!({"command": "judge", "rules": rules, "input": layout, "files": {"-": cases}});
        caniwin_fuzz::respond(&judge.to_string());
    }
});
