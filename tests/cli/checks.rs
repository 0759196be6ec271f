//! `check`, and strategies in `explain` and `play`.

use serde_json::{Value as Json, json};

use crate::run::{all_refused, fails, json, text, with_input};

#[track_caller]
fn counterexample(line: &str) -> Json {
    let ran = with_input(&format!("check {line} --json"), "");
    assert_eq!(ran.code, 1, "{line}: {}{}", ran.out, ran.err);
    let mut report: Json = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["standing"], "refuted");
    report["counterexample"].take()
}

#[test]
fn a_claim_fails_at_its_smallest_counterexample() {
    for (line, inputs) in [
        ("pick 4..4 1..10 --claim `total % (top + 1) != 0`", json!({"top": 4, "total": 9})),
        ("subtract-a-square --claim `n % 5 not in [0, 2]`", json!({"n": 25})),
        ("wythoff --claim `x + y > 0 and x * y != 2 and y != 100`", json!({"x": 3, "y": 5})),
        ("kayles --claim `n > 0 and n != 10**12`", json!({"n": 1_000_000_000_000u64})),
        ("divisor 1..10^18 --claim `n % 4 == 2`", json!({"n": 4})),
        ("lc1908 --claim `sum(a) % 2 == 1`", json!({"a": [2]})),
        ("-e `state n; move n -= 1 if n > 0` --claim `n % 2 == 1`", json!({"n": -1})),
    ] {
        assert_eq!(counterexample(line)["inputs"], inputs, "{line}");
    }
}

#[test]
fn a_finite_domain_is_proved_by_trying_all_of_it() {
    let game = "-e `state n in 1..300; move n = d for d in divisors(n) if d < n; let big = n > 1`";
    assert_eq!(json(&format!("check {game} --claim `big and isqrt(n) > 0`"))["standing"], "proved");
    assert_eq!(
        json(&format!("check {game} 1..299 --claim `big and isqrt(n) > 0`"))["standing"],
        "checked"
    );
}

#[test]
fn a_proof_covers_a_long_range_and_keeps_to_preconditions() {
    assert_eq!(json("check subtract:2,3,5 0..10^18 --claim `n % 7 >= 2`")["standing"], "proved");
    let sevens = "-e `state n in 0..; require n % 7 == 0; move n -= x for x in [2, 3, 5]`";
    assert_eq!(json(&format!("check {sevens} --claim false"))["standing"], "proved");
}

#[test]
fn a_bad_candidate_is_an_error_at_its_place() {
    all_refused(&[
        ("check divisor --claim `n % 2 = 0`", "the claim:1:7"),
        ("check divisor --claim `n % 2`", "the claim:1:1"),
        ("check divisor --claim `true; misere`", "the claim:1:7"),
        ("check nim --claim `v2(n) > 0`", "at n = 0"),
        ("check divisor --strategy `y = 1`", "x, n"),
        ("check wythoff --strategy `k = 1`", "could mean"),
        ("check divisor", "--claim"),
    ]);
}

#[test]
fn a_strategy_must_win_against_every_defence() {
    let halving = "x = (n // 2 if n % 4 == 2 else n // 3 if n % 2 == 1 and n % 3 == 0 else 1)";
    for strategy in [halving, "n -= 1"] {
        assert_eq!(json(&format!("check divisor --strategy `{strategy}`"))["standing"], "proved");
    }
    let found = counterexample("divisor --strategy `x = n // 2`");
    assert_eq!(
        (&found["inputs"], &found["winning_move"]["with"]),
        (&json!({"n": 4}), &json!({"x": 1}))
    );
    assert_eq!(
        counterexample("pick 1..8 1..36 --strategy `x = max(pool)`")["inputs"],
        json!({"top": 3, "total": 5})
    );
    let later = counterexample("divisor 20..20 --strategy `x = (3 if n == 4 else 1)`");
    assert!(later["problem"].as_str().unwrap().contains("not a legal move at n = 4"));
    assert_eq!(later["line"].as_array().unwrap().len(), 16);
    let circling = "-e `state n in 0..3; move n = m for m in [0, 2] if n == 3; move n = 3 if n == 2` 3..3 --strategy `n = 2`";
    assert!(counterexample(circling)["problem"].as_str().unwrap().contains("never finishes"));
    assert_eq!(counterexample("either-end 3,9,1,2 --strategy `i += 1`")["outcome"], "win");
}

#[test]
fn a_strategy_can_be_watched_and_played() {
    assert!(
        text("explain divisor 12 --strategy `x = n // 2`")
            .contains("x = 6 -> n = 6  (a mistake: x = 1 wins)")
    );
    assert!(
        text("explain divisor 9 --strategy `x = 2`").contains("x = 2 is not a legal move at n = 9")
    );
    let game = with_input("play divisor 4 --side second --strategy `x = n // 2`", "1\n").out;
    assert!(game.contains("I play x = 2") && game.contains("You win"), "{game}");
}

#[test]
fn a_program_is_run_on_each_input() {
    let right = "read n; if [ $((n % 2)) = 0 ]; then echo Alice; else echo BOB; fi";
    assert_eq!(json(&format!("check divisor 1..20 --program `{right}`"))["positions"], 20);
    let scored = "read line; [ \"$line\" = '4 3 9 1 2' ] && echo 7";
    assert_eq!(
        json(&format!("check either-end 3,9,1,2 --program `{scored}`"))["standing"],
        "checked"
    );
    for (program, problem) in [
        ("echo yes", "printed \"yes\""),
        ("echo no; echo broken >&2; exit 3", "broken"),
        ("echo maybe", "none of"),
        ("yes no", "program"),
        ("sleep 60 & sleep 60", "no answer within 0.3 s"),
    ] {
        let found = counterexample(&format!("divisor --program `{program}` --program-timeout 0.3"));
        assert!(
            found["inputs"]["n"] == 1 && found["problem"].as_str().unwrap().contains(problem),
            "{found}"
        );
    }
}

const HEAP: &str = "state n in 0..";

#[test]
fn a_free_parameter_of_any_type_is_not_taken_for_its_first_value() {
    for (param, condition, value) in [
        ("bool", "hard", json!(true)),
        ("set", "3 in hard", json!([3])),
        ("list", "len(hard) == 2", json!([0, 0])),
        ("list", "1000 in hard", json!([1000])),
    ] {
        let rules =
            format!("param hard: {param}; {HEAP}; move n -= 1; move n -= 10 if {condition}");
        let found = counterexample(&format!("-e `{rules}` --claim `n % 2 == 1`"));
        assert_eq!(found["inputs"], json!({"hard": value, "n": 10}), "{rules}");
    }
}

#[test]
fn parameters_and_items_below_zero_are_tried() {
    let up_to_k = format!("-e `{HEAP}; param k; move n -= x for x in 1..k`");
    fails(&format!("check {up_to_k} --claim `n % (k + 1) != 0`"), 2, "k = -1");
    let guarded = counterexample(&format!("{up_to_k} --claim `k != -1 and n % (k + 1) != 0`"));
    assert_eq!(guarded["inputs"], json!({"n": 1, "k": -3}));

    let scored =
        "param a: list; require len(a) == 1; state i = 0; move i += 1 score a[0] if i == 0";
    assert_eq!(
        counterexample(&format!("-e `{scored}` --claim `a[0] != 0`"))["inputs"],
        json!({"a": [-1]})
    );
}

#[test]
fn a_row_where_the_rules_fail_hides_no_other() {
    let rules = format!("{HEAP}; param k; move n -= 1 if 7 // (k + 1) != 9 and k != -5");
    let found = counterexample(&format!("-e `{rules}` --claim `n % 2 == 1`"));
    assert_eq!(found["inputs"], json!({"n": 1, "k": -5}));
}

#[test]
fn short_lists_of_large_items_are_tried_and_reported() {
    let game = "-e `param a, b: list in 1..50; require len(a) > 0 and len(b) > 0; state last = 0; \
        move last = x for x in (a if turn == 0 else b) if x > last`";
    let found = counterexample(&format!("{game} --claim `max(a) >= max(b) or max(b) > 6`"));
    assert_eq!(found["inputs"], json!({"a": [1], "b": [7]}));

    let said = text(&format!("check {game} b=3,9 --claim `max(a) >= 9`"));
    assert!(said.contains("len(a) in 1..") && said.contains("a[] in 1..50"), "{said}");
    assert!(said.contains("not every combination"), "{said}");
}

#[test]
fn every_small_set_is_a_proof() {
    let game = "-e `state s: set in 1..5; move s -= {x} for x in s`";
    let report = json(&format!("check {game} --claim `len(s) % 2 == 1`"));
    assert_eq!((&report["standing"], &report["positions"]), (&json!("proved"), &json!(32)));
    assert_eq!(report["checked"], json!({"len(s)": [0, 5], "s[]": [1, 5]}));
}

#[test]
fn a_few_rows_are_not_held_up_by_endless_play_elsewhere() {
    let game = format!("-e `{HEAP}; move n += 1 if n > 100; move n -= 1 if n <= 100`");
    let report = json(&format!("check {game} 0..20 --claim `n % 2 == 1` --timeout 6"));
    assert_eq!((&report["standing"], &report["positions"]), (&json!("checked"), &json!(21)));
}

#[test]
fn a_time_out_says_how_far_the_check_got() {
    let line = "check divisor 1..10^15 --claim `n % 2 == 0 and v2(n) > 0` --timeout 1";
    fails(line, 3, "positions, n in 1..");
}
