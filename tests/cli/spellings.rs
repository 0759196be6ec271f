//! A game is the same to every command, however it is spelt.

use crate::run::{Folder, json, rows, with_input};

const DIVISOR: [&str; 3] = [
    "state n in 1..; move n -= x for x in divisors(n) if x < n",
    "state n in 1..; move n -= x for x in 1..n - 1 if 0 == n % x",
    "state n in 1..; move n = m for m in 1..n - 1 if n % (n - m) == 0",
];

const SUBTRACTION: [&str; 3] = [
    "state n in 0..; move n -= x for x in [2, 5, 7]",
    "state n in 0..; move n = n - 2; move n -= 5; move n += -7",
    "state n in 0..; move n = left for left in 0..n if n - left in {7, 5, 2}",
];

#[test]
fn every_spelling_gets_the_engine_and_shows_its_own_moves() {
    for (rules, variable) in DIVISOR.into_iter().zip(["x", "x", "m"]) {
        let answer = json(&format!("solve -e `{rules}` 10^12"));
        assert_eq!(
            (&answer["outcome"], &answer["engine"]),
            (&"win".into(), &"divisor".into()),
            "{rules}"
        );
        assert!(answer["winning_moves"][0]["with"][variable].is_i64(), "{answer}");
    }
}

#[test]
fn every_spelling_gets_the_proved_period() {
    for rules in SUBTRACTION {
        let answer = json(&format!("period -e `{rules}`"));
        assert_eq!(
            (&answer["period"], &answer["standing"]),
            (&22.into(), &"proved".into()),
            "{rules}"
        );
    }
}

#[test]
fn spellings_share_a_checkpoint() {
    let folder = Folder::new();
    let solve = |rules| {
        with_input(&format!("solve -e `{rules}` 1000 --checkpoint {}", folder.path("kept")), "")
    };
    for rules in SUBTRACTION {
        let ran = solve(rules);
        assert_eq!(ran.code, 0, "{rules}: {}", ran.err);
    }
    assert_eq!(solve("state n in 0..; move n -= x for x in [2, 5, 8]").code, 2);
}

#[test]
fn verbose_says_what_was_understood_and_what_nearly_was() {
    let notes = |rules| with_input(&format!("solve -e `{rules}` 30 --verbose"), "").err;
    let counting_up =
        notes("param n in 0..; state taken in 0..n = 0; move taken += x for x in 1..3");
    assert!(counting_up.contains("understood: `taken` counts up to `n`"), "{counting_up}");
    let near_miss = notes("state n in 0..; move n -= x for x in 1..3 if is_prime(n + x)");
    assert!(
        near_miss.contains("near miss: the heap engine") && near_miss.contains("`is_prime(n + x)`"),
        "{near_miss}"
    );
}

#[test]
fn a_field_may_be_given_a_value_beyond_its_start() {
    for inputs in [
        "-e `param m; state n in 0.. = m; move n -= x for x in 1..m` m=2 n=6",
        "-e `param m; state n = 0; move n += x for x in 1..m if n + x <= m` m=2 n=-4",
    ] {
        assert_eq!(json(&format!("solve {inputs}"))["outcome"], "loss", "{inputs}");
    }
}

#[test]
fn a_range_that_parameters_set_refuses_the_same_rows_in_normal_form() {
    let ring = "-e `param n in 2..; state at in 0..n - 1; move at = (at + x) % n for x in [2, 3]; \
                mover wins if at == 0`";
    for ranges in ["7 1..6", "7 -1..9", "4..7 1..3", "4..7 1..6"] {
        let rows = |engine| rows(&format!("{ring} {ranges} --engine {engine}"));
        assert_eq!(rows("auto"), rows("reference"), "{ranges}");
    }
}
