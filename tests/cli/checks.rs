//! `check`, and strategies in `explain` and `play`.

use serde_json::{Value as Json, json};

use crate::run::{fails, json, text, with_input};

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
    fails("check divisor --claim `n % 2 = 0`", 2, "the claim:1:7");
    fails("check divisor --claim `n % 2`", 2, "the claim:1:1");
    fails("check divisor --claim `true; misere`", 2, "the claim:1:7");
    fails("check nim --claim `v2(n) > 0`", 2, "at n = 0");
    fails("check divisor --strategy `y = 1`", 2, "x, n");
    fails("check wythoff --strategy `k = 1`", 2, "could mean");
    fails("check divisor", 2, "--claim");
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
