//! The keys of `--json`, with their types. Keys may be added, so only those named here are compared.

use serde_json::{Value as Json, json};

use crate::run::{text, with_input};

/// Stand-ins for values that are free to change, as long as their type is kept.
const TEXT: &str = "<text>";
const COUNT: &str = "<count>";
const LIST_OF_TEXT: &str = "<list of text>";

fn fits(actual: &Json, expected: &Json) -> bool {
    match (actual, expected) {
        _ if expected == TEXT => actual.is_string(),
        _ if expected == COUNT => actual.is_u64(),
        (Json::Array(items), _) if expected == LIST_OF_TEXT => items.iter().all(Json::is_string),
        (Json::Array(items), Json::Array(wanted)) => {
            items.len() == wanted.len()
                && items.iter().zip(wanted).all(|(item, wanted)| fits(item, wanted))
        }
        (Json::Object(keys), Json::Object(wanted)) => wanted
            .iter()
            .all(|(key, wanted)| keys.get(key).is_some_and(|value| fits(value, wanted))),
        _ => actual == expected,
    }
}

#[track_caller]
fn prints(line: &str, expected: Json) -> Json {
    let ran = with_input(&format!("{line} --json"), "");
    assert_eq!(ran.code, i32::from(expected["standing"] == "refuted"), "{line}: {}", ran.err);
    let actual = serde_json::from_str(&ran.out).expect(line);
    assert!(fits(&actual, &expected), "{line}\n  actual: {actual}\nexpected: {expected}");
    actual
}

/// A move of the Divisor Game.
fn subtracting(divisor: i64, n: i64) -> Json {
    json!({"name": null, "with": {"x": divisor}, "part": 0, "to": [{"n": n - divisor}]})
}

#[test]
fn solve() {
    let moves = [subtracting(1, 12), subtracting(3, 12)];
    prints(
        "solve divisor 12 --all --grundy",
        json!({"outcome": "win", "winning_moves": moves, "grundy": 2, "engine": TEXT}),
    );
    prints("solve either-end 3,1", json!({"score": 2, "winning_moves": [{"name": "left"}]}));
    prints("solve nim 1 + 2", json!({"winning_moves": [{"part": 1, "to": [{"n": 1}]}]}));
    prints("solve flip ++++", json!({"winning_moves": [{"to": [{"s": "+"}, {"s": "+"}]}]}));
    prints("solve pick 3 7", json!({"outcome": "draw", "winning_moves": []}));
    prints("solve coins 10^18 10^17 --memory 64M", json!({"outcome": "loss", "formula": TEXT}));
    prints(
        "solve -e `state s = {1, 3}; state a = [2]; state b = false; move b = true if not b`",
        json!({"winning_moves": [{"to": [{"s": [1, 3], "a": [2], "b": true}]}]}),
    );
}

#[test]
fn table() {
    let row = json!({"n": 1, "n_2": 2, "outcome": "win", "grundy": 3});
    prints("table nim 1 + 2 --grundy", json!({"rows": [row], "engine": TEXT}));
    prints("table either-end 3,1", json!({"rows": [{"a": [3, 1], "score": 2}]}));
    prints(
        "table -e `state outcome in 0..; move outcome -= 1` 1",
        json!({"rows": [{"input_outcome": 1, "outcome": "win"}]}),
    );
    // The sum passes 64 bits.
    let last = 10_u128.pow(18);
    prints(
        "table nim 0..10^18 --summary --grundy",
        json!({"positions": last + 1, "wins": last, "losses": 1, "draws": 0, "engine": TEXT,
            "grundy_max": last, "grundy_sum": last * (last + 1) / 2}),
    );
}

#[test]
fn json_lines() {
    let printed = text("table nim 0..1 --format jsonl");
    let rows: Json = printed.lines().map(|line| line.parse::<Json>().unwrap()).collect();
    assert!(fits(&rows, &json!([{"n": 0, "outcome": "loss"}, {"n": 1, "outcome": "win"}])));
}

#[test]
fn explain() {
    prints(
        "explain divisor 4",
        json!({"outcome": "win", "all_moves": true, "whole_line": true, "engine": TEXT,
            "line": [subtracting(1, 4), subtracting(1, 3), subtracting(1, 2)],
            "moves": [{"move": subtracting(1, 4), "outcome": "win", "reply": null},
                {"move": subtracting(2, 4), "outcome": "loss", "reply": subtracting(1, 2)}]}),
    );
    prints("explain either-end 3,1", json!({"score": 2, "moves": [{"score": 2}, {"score": -2}]}));
    prints(
        "explain divisor 4 --strategy `x = n // 2`",
        json!({"outcome": "win", "line": [subtracting(2, 4), subtracting(1, 2)], "engine": TEXT,
            "better": [subtracting(1, 4), null], "whole_line": true, "illegal": null}),
    );
    prints("explain divisor 4 --strategy x=3", json!({"whole_line": false, "illegal": TEXT}));
}

#[test]
fn period() {
    prints(
        "period kayles",
        json!({"standing": "proved", "preperiod": 71, "period": 12, "saltus": 0, "computed": COUNT,
            "grundy_max": 8, "grundy_max_at": 27, "last_loss": 0, "method": TEXT, "engine": TEXT}),
    );
    prints(
        "period octal:0.6 --limit 100",
        json!({"standing": "none", "preperiod": null, "period": null, "saltus": null,
            "computed": 100, "last_loss": 98}),
    );
}

#[test]
fn pattern() {
    prints(
        "pattern divisor 1..200 --emit rust",
        json!({"standing": "proved", "method": TEXT, "argument": LIST_OF_TEXT,
            "checked": {"n": [1, 200]}, "positions": 200, "wins_when": TEXT, "code": TEXT}),
    );
    prints("pattern take-three 0..200 --grundy", json!({"grundy_formula": TEXT}));
    prints("pattern octal:0.6 0..300 --grundy", json!({"grundy_formula": null}));
    let irregular =
        prints("pattern subtract-a-square 0..300", json!({"standing": "none", "wins_when": null}));
    assert_eq!(irregular["first_losses"][2], json!({"n": 5}));
}

#[test]
fn check() {
    prints(
        "check divisor 1..20 --claim `n % 2 == 0`",
        json!({"standing": "proved", "method": TEXT, "argument": LIST_OF_TEXT,
            "checked": {"n": [1, 20]}, "positions": 20, "counterexample": null}),
    );
    prints(
        "check subtract-a-square 0..20 --claim `n % 5 not in [0, 2]`",
        json!({"standing": "checked"}),
    );
    prints(
        "check take-three 5..5 --strategy x=1",
        json!({"standing": "refuted", "counterexample": {"inputs": {"n": 5}, "outcome": "win",
            "problem": TEXT, "line": [{"with": {"x": 1}}, {"with": {"x": COUNT}}],
            "winning_move": {"with": {"x": COUNT}, "to": [{"n": 0}]}}}),
    );
}

#[test]
fn plot() {
    prints("plot nim 0..3", json!({"drawing": TEXT}));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("nim.svg");
    prints(&format!("plot nim 0..3 -o `{}`", file.display()), json!({"output": file}));
}

#[test]
fn games() {
    prints("games nim", json!({"name": "nim", "inputs": ["n"], "rules": TEXT}));
    let divisor =
        json!({"name": "divisor", "aliases": LIST_OF_TEXT, "inputs": ["n"], "title": TEXT});
    let listing = prints("games", json!({}));
    assert!(listing["games"].as_array().unwrap().iter().any(|game| fits(game, &divisor)));
}
