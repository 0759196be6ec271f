//! The forms of input and output.

use serde_json::json as object;

use crate::run::*;

#[test]
fn a_move_in_json_has_the_documented_shape() {
    let expected = object!([{"name": null, "with": {"x": 1}, "part": 0, "to": [{"n": 9}]}]);
    assert_eq!(json("solve LC1025 n=10")["winning_moves"], expected);
}

#[test]
fn inputs_go_by_order_or_name() {
    assert_eq!(outcome("can-i-win total=11 10"), "loss");
    assert_eq!(winning("pick 10 40 pool=[1,2,5,9] reached=28", "x"), [1, 2]);
    assert_eq!(outcome("pick 10 40 pool=[]"), "draw");
    assert_eq!(column("divisor -5..3", "n"), [1, 2, 3]);
}

#[test]
fn table_formats() {
    assert_eq!(
        text("table divisor 1..2 --grundy --format csv"),
        "n,outcome,grundy\n1,loss,0\n2,win,1\n"
    );
    assert_eq!(
        text("table pick 2 3..3 --format jsonl"),
        "{\"top\":2,\"total\":3,\"outcome\":\"loss\"}\n"
    );
    assert_eq!(text("table divisor 3..4 --grundy --format bfile"), "3 0\n4 2\n");
    assert_eq!(text("table divisor 1..5 --only loss --format bfile"), "1 1\n2 3\n3 5\n");
    assert_eq!(text("table divisor 1..1 --only win --format csv"), "n,outcome\n");
    fails("table pick 1..3 1..3 --format bfile", 2, "exactly one range");
    let summary = json("table pick 4 0..12 --summary");
    assert_eq!(
        ["positions", "wins", "losses", "draws"].map(|key| summary[key].clone()),
        [13, 8, 3, 2]
    );
}

#[test]
fn explain_refutes_each_losing_move() {
    let explanation = json("explain pick 10 11");
    for (x, verdict) in (1..).zip(explanation["moves"].as_array().unwrap()) {
        assert_eq!(verdict["outcome"], "loss");
        assert!(x + verdict["reply"]["with"]["x"].as_i64().unwrap() >= 11);
    }
    assert_eq!(explanation["line"].as_array().unwrap().len(), 2);
}

#[test]
fn play_has_hint_undo_and_asks_again() {
    let game = with_input("play divisor 4", "3\nundo\n2\n").out;
    assert!(game.contains("not a legal move") && game.contains("nothing to undo"), "{game}");
    assert!(game.ends_with("I win.\n"), "{game}");
    let game = with_input("play divisor 6", "2\nundo\nhint\nx = 3\n#1\n").out;
    assert!(game.contains("Hint: x = 3 wins") && game.ends_with("You win.\n"), "{game}");
    let game = with_input("play pick 10 12 --side second", "quit\n").out;
    assert!(game.contains("I play x = 1") && game.ends_with("unfinished.\n"), "{game}");
}

#[test]
fn bad_input_names_the_cause() {
    all_refused(&[
        ("solve divisor 0", "n must be in 1.."),
        ("solve divisor -3", "n must be in 1.."),
        ("solve divisor 1.5", "not a whole number"),
        ("solve divisor 1e30", "64-bit"),
        ("solve divisor 1,000", "ambiguous"),
        ("solve divisor 1..5", "use `table`"),
        ("solve divisor 1 2", "one input too many"),
        ("solve pick 10", "total is missing"),
        ("solve pick 10 top=3 top=4", "given twice"),
        ("solve pick 10 11 pol=1", "no input or field `pol`"),
        ("solve pick 10^8 11", "10 million"),
        ("solve divisr 4", "did you mean `divisor`"),
        ("solve", "no game"),
        ("table divisor 9..1", "empty"),
        ("solve divisor 4 --memory lots", "512MiB"),
    ]);
}
