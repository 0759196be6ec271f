//! Requests and responses as JSON, as another language would use them.

#[path = "support/ask.rs"]
mod ask;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ask::{ask, ask_within};
use caniwin::request::Printer;
use caniwin::{Budget, Engine, Request, Solver};
use serde_json::{Value as Json, json};

fn request(object: &Json) -> Request {
    serde_json::from_str(&object.to_string()).unwrap()
}

fn keys(object: &Json) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_command_has_its_keys_in_order() {
    let evidence = "standing method argument checked positions proved_lengths";
    let solver = &mut Solver::default().isolated();
    for (object, expected) in [
        (
            json!({"command": "solve", "words": ["nim", "3"], "grundy": true}),
            "outcome winning_moves grundy engine",
        ),
        (json!({"command": "table", "words": ["nim", "0..3"]}), "rows engine"),
        (
            json!({"command": "table", "words": ["nim", "0..3"], "summary": true}),
            "positions wins losses draws engine",
        ),
        (
            json!({"command": "explain", "words": ["nim", "3"]}),
            "outcome moves all_moves line whole_line shortest_line engine",
        ),
        (
            json!({"command": "period", "words": ["kayles"], "limit": 500}),
            "standing preperiod period saltus computed grundy_max grundy_max_at last_loss method engine",
        ),
        (
            json!({"command": "pattern", "words": ["take-three", "0..99"], "emit": "rust"}),
            &format!("{evidence} wins_when automaton code"),
        ),
        (
            json!({"command": "check", "words": ["nim", "0..9"], "claim": "n > 1", "smt": true}),
            &format!("{evidence} counterexample"),
        ),
        #[cfg(feature = "plot")]
        (json!({"command": "plot", "words": ["nim", "0..3"]}), "drawing"),
        (json!({"command": "games"}), "games builtins"),
        (json!({"command": "check", "words": ["nim"], "program": "true"}), "error"),
    ] {
        let written_again = serde_json::to_value(request(&object)).unwrap();
        assert_eq!(keys(&ask(solver, &written_again)), expected, "{object}");
    }
}

#[test]
fn an_unknown_key_is_refused() {
    for command in ["solve", "table", "explain", "play", "period", "pattern", "check", "games"] {
        let misspelt = json!({"command": command, "grundi": true}).to_string();
        let error = serde_json::from_str::<Request>(&misspelt).unwrap_err();
        assert!(error.to_string().contains("grundi"), "{error}");
    }
}

/// What a table shows for the input `p`, or else the error.
fn echo(declaration: &str, word: Json) -> Json {
    let rules = format!("param p: {declaration}; state n = 0; move n = 0 if false");
    let table = json!({"command": "table", "rules": rules, "words": [word]});
    let mut response = ask(&mut Solver::default(), &table);
    response.get("error").cloned().unwrap_or_else(|| response["rows"].take())
}

#[test]
fn a_typed_input_is_read_or_refused_as_its_word_is() {
    for (declaration, value, word) in [
        ("int", json!({"int": i64::MIN}), "-9223372036854775808"),
        ("int", json!({"range": [-1, 2]}), "-1..2"),
        ("int", json!({"range": [2, 1]}), "2..1"),
        ("bool", json!({"bool": true}), "true"),
        ("text", json!({"text": "@é"}), "@@é"),
        ("text in \"ab\"", json!({"text": "abc"}), "abc"),
        ("list", json!({"list": [1, 234]}), "1, 234"),
        ("set", json!({"list": [300, 2]}), "2, 300"),
        ("set", json!({"list": [2, 2]}), "2,2"),
        ("set", json!({"list": [-1]}), "-1"),
        ("grid", json!({"grid": [[1, 2], []]}), "[[1,2],[]]"),
        ("board", json!({"board": ["X.", ["O", 1]]}), "X.|O1"),
        ("board", json!({"board": ["X.", "O"]}), "X.|O"),
        ("board in \".X\"", json!({"board": ["Xé"]}), "Xé"),
        ("graph", json!({"graph": [[2, 1], 7]}), "2-1,7"),
        ("digraph", json!({"graph": [[2, 1]]}), "2-1"),
        ("tree", json!({"graph": [[1, 2], 3]}), "1-2,3"),
    ] {
        let typed = echo(declaration, json!({"name": "p", "value": value}));
        assert_eq!(typed, echo(declaration, json!(word)), "{value}");
    }
    for (declaration, name, value) in [
        ("int", "p", json!({"list": [1]})),
        ("graph", "p", json!({"graph": [[-1, 2]]})),
        ("text", "q", json!({"text": "a"})),
    ] {
        assert_eq!(echo(declaration, json!({"name": name, "value": value}))["kind"], "input");
    }
}

#[test]
fn files_come_from_the_request_and_never_from_the_disk() {
    let solver = &mut Solver::default();
    let on_disk = json!({"command": "solve", "words": ["games/nim.game", "1"]});
    assert_eq!(ask(solver, &on_disk)["error"]["kind"], "input");

    let words = ["a.game", "k=@k", "1", "+", "subtract:@set", "5", "+", "nim"];
    let mut sum =
        request(&json!({"command": "solve", "words": words, "heaps": "-", "grundy": true}));
    let mut asked = Vec::new();
    let read = |name: &str, _| {
        asked.push(name.to_owned());
        Ok(Vec::from(match name {
            "a.game" => "param k; state n in 0..; move n -= k",
            "k" => "1",
            _ => "2 4",
        }))
    };
    sum.fill_files(&Budget::default(), read).unwrap();
    assert_eq!(asked, ["a.game", "set", "k", "-"]);
    assert_eq!(ask(solver, &serde_json::to_value(sum).unwrap())["grundy"], 1 ^ 2 ^ 2 ^ 4);
}

#[cfg(feature = "plot")]
#[test]
fn a_picture_comes_back_as_bytes() {
    let plot = request(&json!({"command": "plot", "words": ["nim", "0..3"], "output": "x.png"}));
    let response = Solver::default().respond(&plot, &Budget::default());
    assert!(response.file.unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn rows_are_the_same_streamed_or_kept() {
    let (mut solver, budget) = (Solver::default(), Budget::default());
    for range in ["1..9", "1..1"] {
        let words = ["pick", "3", range];
        let table = request(&json!({"command": "table", "words": words, "only": "loss"}));
        let kept = solver.respond(&table, &budget);
        let as_json = format!("{}\n", serde_json::to_string(&kept).unwrap());
        for (mut printer, expected) in
            [(Printer::text(), kept.to_string()), (Printer::json(), as_json)]
        {
            let mut printed = Vec::new();
            let response = solver.respond_in_rows(&table, &budget, |columns, row| {
                printer.row(columns, row, &mut printed).unwrap();
                ControlFlow::Continue(())
            });
            printer.finish(&response, &mut printed).unwrap();
            assert_eq!(String::from_utf8(printed).unwrap(), expected);
        }
    }
    let endless = json!({"command": "table", "words": ["nim", "0..10^15"]});
    let cut = ask_within(&mut solver, &endless, &budget.with_memory(1 << 20));
    assert_eq!((&cut["rows"][0]["n"], &cut["error"]["kind"]), (&json!(0), &json!("memory")));
}

#[test]
fn a_game_is_played_by_sending_back_the_ids_of_moves() {
    let solver = &mut Solver::default();
    let mut game = json!({"command": "play", "words": ["either-end", "3,9,1,2"], "moves": []});
    let mut step = |ask_for: Json, played: Option<&Json>| {
        game["moves"].as_array_mut().unwrap().extend(played.map(|offer| offer["id"].clone()));
        game["ask"] = ask_for;
        ask(solver, &game)
    };
    let opening = step(json!("position"), None);
    assert_eq!(opening["moves"][1]["id"], json!({"part": 0, "rule": 1, "with": []}));
    assert_eq!(keys(&opening["moves"][1]["move"]), "name with part to");
    let hint = step(json!("hint"), None)["hint"].take();
    assert_eq!((&hint["text"], &hint["score"]), (&json!("right"), &json!(7)));
    let reply = step(json!("reply"), Some(&hint))["reply"].take();
    let typed = step(json!({"typed": "left"}), Some(&reply))["moves"][0].take();
    let reply = step(json!("reply"), Some(&typed))["reply"].take();
    assert_eq!(step(json!("hint"), Some(&reply))["result"], json!({"outcome": "win", "score": 7}));
    assert_eq!(step(json!("position"), Some(&reply))["error"]["kind"], "input");
}

#[test]
fn a_move_far_into_a_long_loop_is_found_by_its_id() {
    let far = json!({"part": 1, "rule": 0, "with": [500_000_000_000_i64]});
    let game = json!({"command": "play", "words": ["nim", "1", "+", "10^12"], "moves": [far]});
    assert_eq!(ask(&mut Solver::default(), &game)["position"], "1 + 500000000000");
}

fn countdown(n: u32) -> Json {
    json!({"command": "solve", "rules": "state n in 0..; move n -= 1", "words": [n.to_string()]})
}

/// Whether a request is answered with no report of progress, which a long search gives.
fn is_remembered(solver: &mut Solver, object: &Json) -> bool {
    let reports = Arc::new(AtomicU64::new(0));
    let counter = reports.clone();
    let budget =
        Budget::default().with_progress(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
    assert_eq!(ask_within(solver, object, &budget)["outcome"], "loss");
    reports.load(Ordering::Relaxed) == 0
}

#[test]
fn solved_positions_outlive_a_time_out_and_a_cancellation() {
    let solver = &mut Solver::default().with_engine(Engine::Reference);
    let small = countdown(200_000);
    assert!(!is_remembered(solver, &small));
    assert!(is_remembered(solver, &small));

    let large = countdown(2_000_000_000);
    let brief = Budget::default().with_timeout(Duration::from_millis(30));
    assert_eq!(ask_within(solver, &large, &brief)["error"]["kind"], "time");
    assert!(is_remembered(solver, &small));

    let budget = Budget::default();
    let cancel = budget.canceller();
    let cancelling = budget.with_progress(move |_| cancel.cancel());
    assert_eq!(ask_within(solver, &large, &cancelling)["error"]["kind"], "cancelled");
    assert!(is_remembered(solver, &small));
}

#[test]
fn earlier_requests_change_no_answer() {
    let pick = json!({"command": "solve", "words": ["pick", "10", "12"]});
    let solver = &mut Solver::default();
    ask(solver, &json!({"command": "solve", "words": ["kayles", "3", "+", "4"], "misere": true}));
    ask(solver, &json!({"command": "solve", "words": ["divisor", "10"]}));
    assert_eq!(ask(solver, &pick), ask(&mut Solver::default(), &pick));

    // Together these games need more than the budget, and each alone less.
    let solver = &mut Solver::default().with_engine(Engine::Reference);
    let budget = Budget::default().with_memory(16 << 20);
    for version in 0..20 {
        let rules = format!("state n in 0..; move n -= 1 # {version}");
        let game = json!({"command": "solve", "rules": rules, "words": ["20000"]});
        assert_eq!(ask_within(solver, &game, &budget)["outcome"], "loss");
    }
}
