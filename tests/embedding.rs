//! What another language needs of the library: a heartbeat, functions to check, and columns.

use std::ops::ControlFlow;
use std::thread;

use caniwin::request::{Answer, CheckRequest, ColumnStore};
use caniwin::{Budget, ErrorKind, Function, Request, Solver, Value};
use serde_json::{Value as Json, json};

fn request(object: Json) -> Request {
    serde_json::from_str(&object.to_string()).unwrap()
}

#[test]
fn a_heartbeat_stops_a_job_from_the_calling_thread() {
    for (game, threads) in [("octal:0.6", 1), ("octal:0.6", 2), ("octal:0.00?", 2)] {
        let caller = thread::current().id();
        let budget = Budget::default().with_threads(threads).with_heartbeat(move |_| {
            assert_eq!(thread::current().id(), caller);
            ControlFlow::Break(())
        });
        let endless = request(json!({"command": "period", "words": [game], "limit": 100_000_000}));
        let error = Solver::default().respond(&endless, &budget).error.unwrap();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{game}");
    }
}

#[test]
fn a_function_is_refuted_or_checked_but_not_proved() {
    let check_multiples_of = |modulus: i64| {
        let mut check = CheckRequest::default();
        check.subject.words = vec!["divisor".into()];
        check.function = Some(Function::new(move |inputs| match inputs {
            [(_, Value::Int(n))] => Ok((n % modulus == 0).into()),
            other => panic!("{other:?}"),
        }));
        let response = Solver::default().respond(&Request::Check(check), &Budget::default());
        serde_json::to_value(response).unwrap()
    };
    assert_eq!(check_multiples_of(4)["counterexample"]["inputs"], json!({"n": 2}));
    assert_eq!(check_multiples_of(2)["standing"], "checked");
}

#[test]
fn columns_hold_integers_labels_and_gaps() {
    let rules = "state n in 0..3; move n = 0 if n == 1; move n = 5 - n if n > 1";
    let table =
        request(json!({"command": "table", "rules": rules, "words": ["0..3"], "remoteness": true}));
    let budget = Budget::default();
    let mut store = ColumnStore::new(&budget);
    let response = Solver::default().respond_in_rows(&table, &budget, |columns, row| {
        store.push(columns, row).unwrap();
        ControlFlow::Continue(())
    });
    let Some(Answer::Table(answer)) = response.answer else { panic!("{response:?}") };
    let [n, outcome, remoteness] = &store.finish(answer.columns())[..] else { panic!() };
    assert_eq!(n.entries(), [0, 1, 2, 3]);
    assert_eq!(json!(outcome.labels().collect::<Vec<_>>()), json!(["win", "loss", "draw"]));
    assert_eq!(outcome.entries(), [1, 0, 2, 2]);
    assert_eq!((&remoteness.entries()[..2], remoteness.missing()), (&[0u8, 1][..], &[2i64, 3][..]));
}

#[test]
fn rules_are_described() {
    let rules = "param g: digraph; state s: text; state n = 0; move n += 1 if n < 0";
    let games = request(json!({"command": "games", "rules": rules}));
    let described = json!(Solver::default().respond(&games, &Budget::default()));
    let declarations = json!([
        {"name": "g", "kind": "digraph", "positional": true},
        {"name": "s", "kind": "text", "positional": true},
        {"name": "n", "kind": "int", "positional": false},
    ]);
    assert_eq!(described["declarations"], declarations);
}
