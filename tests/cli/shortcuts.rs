//! A shortcut answers only where it is valid, and `auto` is never far behind search.

use crate::run::{fails, json, outcome, rows, with_input};

const HEAP: &str = "state n in 0..;";

#[test]
fn a_winning_move_is_found_in_loops_that_are_not_linear() {
    let digits = format!("solve -e `{HEAP} move n -= 10*i + j for i in 0..9 for j in 1..10` 10045");
    for line in [format!("{digits} --all"), digits] {
        assert_eq!(json(&line)["winning_moves"][0]["with"], serde_json::json!({"i": 4, "j": 6}));
    }
    let squares = json(&format!("solve -e `{HEAP} move n -= x for x in 1..10 if x * x > 0` 5000"));
    assert_eq!(squares["winning_moves"][0]["with"]["x"], 6);
    let play = format!(
        "play -e `{HEAP} move n -= 10*i + j for i in 0..9 for j in 1..10` 10045 --side second"
    );
    assert!(with_input(&play, "quit\n").out.contains("I play i = 4, j = 6"));
}

#[test]
fn a_summary_counts_the_rows_below_a_heap_game() {
    let table = "-e `state n in -5..; move into [] if n == -3; move into [a, n - 1 - a] for a in 0..n-1` n=-5..10";
    assert_eq!(json(&format!("table {table} --summary"))["wins"], 6);
    assert_eq!(rows(&format!("{table} --only win")).len(), 6);
}

#[test]
fn a_few_large_amounts_are_left_to_search() {
    assert_eq!(outcome("subtract:1000000000,3000000000 10^10 --memory 200M"), "loss");
    assert_eq!(outcome("subtract:1000000000,3000000000 11*10^9 --memory 200M"), "win");
    let summary =
        json("table subtract:1000000000,3000000000 10^10-2..10^10+2 --summary --memory 200M");
    assert_eq!(summary["wins"], 2);
    assert_eq!(
        outcome("subtract:1,1000000 3000000"),
        outcome("subtract:1,1000000 3000000 --engine search")
    );
}

#[test]
fn a_bound_is_suggested_only_where_play_may_be_endless() {
    let message = |rules: &str| {
        let ran = with_input(
            &format!("solve -e `{rules}` 10^7 --grundy --memory 8M --engine search"),
            "",
        );
        assert_eq!(ran.code, 3, "{}", ran.err);
        ran.err
    };
    let counted = message(&format!("{HEAP} state k = 1; move n -= x, k += 1 for x in 1..k"));
    assert!(!counted.contains("bound"), "{counted}");
    let endless = message(
        "state n; state k = 0; move n -= x, k += 1 for x in 1..n; move k += 2 if n % 2 == 0",
    );
    assert!(
        endless.contains("`k` has no upper bound") && endless.contains("changes the rules"),
        "{endless}"
    );
}

#[test]
fn explain_wins_fastest_or_says_that_it_may_not() {
    assert_eq!(json("explain subtract-a-square 36")["line"].as_array().unwrap().len(), 1);
    fails("solve either-end 1,2 --remoteness", 2, "played for a score");
}

#[test]
fn an_excluded_number_is_no_bound() {
    let take = format!("{HEAP} move n -= x for x in 1..2");
    assert_eq!(outcome(&format!("-e `{take} if 0 < n and 9 != n` 8")), "win");
    let endings = format!("{take}; next loses if n <= 0; next wins if 5 == n");
    assert_eq!(outcome(&format!("-e `{endings}` 9")), "loss");
    assert_eq!(outcome(&format!("-e `{endings}` 10")), "win");
}
