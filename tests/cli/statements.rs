//! What `pattern` and `check` say is true as it stands, and their formulas have met hard inputs.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::run::{fails, json, outcome, text, with_input};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

#[test]
fn a_theorem_on_wins_is_never_taken_for_grundy_values() {
    let cases = "2\n1\n1000000000000\n2\n1000000000000 1\n";
    assert_eq!(with_input("judge octal:0.56 --input `t: k / n[k]`", cases).out, "win\nwin\n");
    let large = json("solve octal:0.56 10^12");
    assert_eq!(large["winning_moves"].as_array().unwrap().len(), 1, "{large}");
    let rules = "param p, q, r = 64; state n in 0..; move into [] if n == 1; \
        move into [n - 2] if n > 2; move into [a, n - k - a] for k in [1, 2] for a in 1..(n - k) // 2";
    assert!(text(&format!("solve -e `{rules}` 400000 --all")).contains("Winning moves (34611)"));
}

#[test]
fn a_formula_that_is_known_to_fail_says_where() {
    let game = "-e `state n in 0..; move n -= x for x in [2, 3, 50]` 0..20";
    let said = text(&format!("pattern {game}"));
    assert!(said.starts_with("For n in 0..20, the first player wins exactly when"), "{said}");
    assert!(said.contains("fails, as at n = 50"), "{said}");
    assert_eq!(json(&format!("pattern {game}"))["fails_at"], json!({"n": 50}));
    let code = text(&format!("pattern {game} --emit python"));
    assert!(code.contains("n in 0..20") && code.contains("fails, as at n = 50"), "{code}");
}

#[test]
fn what_was_fixed_is_named() {
    let takes = "-e `param k in 1..; state n in 0..; move n -= x for x in 1..k`";
    let sides = "-e `state n in 0..; move n -= 1 + turn`";
    for (game, setting) in [
        (format!("{takes} k=3"), "with k = 3"),
        (format!("{takes} k=3 --misere"), "with k = 3 in misère play"),
        (format!("{sides} --turn 1"), "when the second player starts"),
    ] {
        let wanted = format!("Proved for every input {setting}");
        assert!(
            text(&format!("pattern {game} --emit python")).starts_with(&format!("# {wanted}.\n"))
        );
        assert!(text(&format!("pattern {game}")).contains(&wanted), "{game}");
    }
    let checked = text(&format!("check {takes} k=3 --claim `n % 4 != 0`"));
    assert!(checked.contains("Proved for every input with k = 3,"), "{checked}");
}

#[test]
fn with_no_formula_there_is_no_code() {
    let game = "-e `state n in 0..; move n -= x * x for x in 1..isqrt(n); input \"n\"` 0..300";
    for options in ["--emit python", "--emit cpp --main"] {
        fails(&format!("pattern {game} {options}"), 2, "no formula");
    }
}

#[test]
fn draws_are_not_left_to_read_as_losses() {
    let game = "-e `state n in 0..; draw if n == 2; move n -= 1; input \"n\"; output \"A\", \"B\"`";
    let found = json(&format!("pattern {game}"));
    assert_eq!((&found["wins_when"], &found["draws_when"]), (&json!("n == 1"), &json!("n >= 2")));
    assert_eq!(found["first_draw"], json!({"n": 2}));
    assert!(
        text(&format!("pattern {game}")).contains("It is a draw exactly when n >= 2\nChecked on")
    );
    assert!(text(&format!("pattern {game} --emit python")).contains("n = 2 is a draw"));
    fails(&format!("pattern {game} --emit python --main"), 2, "third");
}

#[test]
fn characters_are_shown_as_characters() {
    let game = "-e `state s: text in \"○●\"; move s[i] = '○' for i in indices(s) if s[i] == '●'`";
    let found = json(&format!("pattern {game}"));
    assert!(found["wins_when"].as_str().unwrap().contains("count(s, '●')"), "{found}");
    assert_eq!(found["checked"]["s[]"], json!(["○", "●"]));
    assert!(text(&format!("pattern {game}")).contains("s[] in \"○●\""));
    let columns = "--column all=s --column end=s[-1] --column size=len(s)";
    let row = json(&format!("table {game} ○● {columns}"))["rows"][0].take();
    assert_eq!([&row["all"], &row["end"], &row["size"]], [&json!("○●"), &json!("●"), &json!(2)]);
}

/// A formula that `pattern` gives must hold at `input`.
#[track_caller]
fn holds_at(game: &str, input: &str) -> Json {
    let found = json(&format!("pattern {game}"));
    if let Some(formula) = found["wins_when"].as_str() {
        let row =
            json(&format!("table {game} {input} --column `says={formula}`"))["rows"][0].take();
        assert_eq!(row["says"], row["outcome"] == "win", "{formula} at {input} in {game}");
    }
    found
}

#[test]
fn the_code_of_a_letter_is_no_constant_of_a_formula() {
    let game = format!(
        "-e `state s: text in \"{LETTERS}\"; next wins if sum(count(s, c) % 2 for c in 'a'..'z') <= 1; \
         move s = without(s, i) for i in indices(s)`"
    );
    let found = holds_at(&game, &format!("{}b", "a".repeat(121)));
    assert!(!found["wins_when"].to_string().contains("122"), "{found}");
}

#[test]
fn characters_that_the_rules_do_not_name_are_tried() {
    let game = "-e `state s: text; move s = s[:i] + s[j:] for i in indices(s) for j in i + 1..len(s) \
        if sum(c in \"aeiou\" for c in s[i:j]) % 2 == 1 - turn`";
    assert_eq!(outcome(&format!("{game} xyz")), "loss");
    assert!(holds_at(game, "xyz")["wins_when"].is_string());
    let ran = with_input(&format!("check {game} --claim true"), "");
    assert_eq!(ran.code, 1, "{}", ran.out);
}

/// Each game is a plain one but for an exception, which no small or random input meets.
#[test]
fn formulas_meet_the_numbers_in_their_rules() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2 {
        let (length, item, heap) = (rng.usize(50..200), rng.usize(300..3000), rng.usize(300..900));
        let drop = "move a = a[1:] if len(a) > 0";
        let long =
            format!("-e `state a: list in 0..1; {drop}; move a = [] if len(a) == 2 * {length}`");
        holds_at(&long, &vec!["0"; 2 * length].join(","));
        let large =
            format!("-e `state a: list in 0..; {drop}; move a = [] if a[:2] == [{item}, 0]`");
        holds_at(&large, &format!("{item},0"));
        let fields = "state x, y, z in 0..; move x -= 1; move y -= 1; move z -= 1";
        let far = format!("-e `{fields}; move x -= 2 if x == {heap} and is_prime(y + 2)`");
        holds_at(&far, &format!("{heap} 0 0"));
        holds_at(&far, &format!("{heap} 1 0"));
    }
}

#[test]
fn a_program_that_drops_high_digits_is_refuted_with_every_seed() {
    let mut rng = Rng::with_seed(1);
    for seed in 0..6 {
        let bits = [16, 32, rng.u32(8..48)][seed % 3];
        let script = format!(
            "read t; while read n && read a; do x=0; for v in $a; do x=$((x ^ v % (1 << {bits}))); done; \
             [ $x = 0 ] && echo loss || echo win; done"
        );
        let check = format!("check nim-heaps --input `t: n / a[n]` --program `{script}`");
        let ran = with_input(&format!("{check} --random 4 --seed {seed}"), "");
        assert_eq!(ran.code, 1, "{bits} bits, seed {seed}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn a_b_file_marks_the_periods_that_are_not_proved() {
    let takes = "-e `param k in 1..; state n in 0..; move n -= x for x in 1..k`";
    assert_eq!(text(&format!("period {takes} k=1..2 --format bfile")), "1 2\n2 3\n");
    let by_parity = "-e `param k in 1..; state n in 0..; move n -= 1 + n % 2 * k`";
    let rows = text(&format!("period {by_parity} k=1..1 --limit 5000 --format bfile"));
    assert!(rows.starts_with("# Only checked, on 5000 heaps:\n1 "), "{rows}");
}
