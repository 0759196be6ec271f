//! Proofs by automata, which need no Z3, and the plain formulas that they prove.

use serde_json::{Value as Json, json};

use crate::run::{Folder, command, fails, finish, json, rows, text};

const HEAP: &str = "state n in 0..;";
const MARK: &str = "-e `state n in 0..; move n -= 1; move n //= 2 if n > 0`";

#[track_caller]
fn without_z3(line: &str) -> Json {
    let mut command = command(&format!("{line} --json"));
    command.env("CANIWIN_Z3", "/nowhere/z3").env("PATH", "");
    let ran = finish(command, b"");
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{line}: {}", ran.err))
}

/// The formula, which must be proved.
#[track_caller]
fn proved(inputs: &str) -> String {
    let answer = without_z3(&format!("pattern {inputs}"));
    assert_eq!(answer["standing"], "proved", "{inputs}: {answer}");
    answer["wins_when"].as_str().or(answer["grundy_formula"].as_str()).unwrap().into()
}

#[test]
fn bouton_is_proved_in_normal_and_misere_play() {
    assert_eq!(proved("tests/games/nim3.game"), "(x ^ y ^ z) != 0");
    assert_eq!(proved("tests/games/nim4.game"), "(w ^ x ^ y ^ z) != 0");
    for heaps in [3, 4] {
        assert!(proved(&format!("tests/games/nim{heaps}.game --misere")).ends_with("<= 1 else 0)"));
    }
    assert_eq!(proved("tests/games/pe488.game"), "((a + 1) ^ (b + 1) ^ (c + 1)) != 0");
}

#[test]
fn games_of_quadratic_irrationals_are_proved() {
    assert!(proved("wythoff").contains("isqrt(5 * "));
    assert!(proved("tests/games/wythoff2.game").contains("isqrt(2 * "));
    assert_eq!(proved("fibonacci-nim"), "not is_fib(n)");
}

#[test]
fn games_with_a_start_value_or_a_turn_are_proved() {
    assert!(proved("tests/games/no-more-than-last.game").contains("is_pow2("));
    assert!(proved("tests/games/cf1858a.game").contains("c % 2"));
    assert!(proved("tests/games/cf36d.game 2").contains("min(n, m)"));
    let automaton = without_z3(&format!("pattern {MARK}"))["automaton"].take();
    assert_eq!(automaton, json!({"numeration": "base 2", "states": 3, "standing": "proved"}));
}

#[test]
fn grundy_values_are_proved() {
    let lasker = "move n -= x for x in 1..n; move into [a, n - a] for a in 1..n // 2";
    assert!(
        proved(&format!("-e `{HEAP} {lasker}` --grundy")).ends_with("n + [-1, 0, 0, 1][n % 4]")
    );
    let turtles = "move into []; move into [a] for a in 0..n - 1; move into [a, b] for a in 0..n - 1 for b in 0..a - 1";
    assert!(proved(&format!("-e `{HEAP} {turtles}` --grundy")).contains("2 * n + 1"));
    assert_eq!(proved("divisor --grundy"), "v2(n)");
}

#[test]
fn a_small_field_gives_cases_and_no_accident() {
    let even = "move x -= k for k in 1..x if k % 2 == 0; move y -= k for k in 1..y if k % 2 == 0";
    for rules in
        [format!("0..2; {even}; move x -= k, y -= k for k in [1, 2]"), format!("0..5; {even}")]
    {
        for play in ["", "--misere"] {
            let formula = proved(&format!("-e `state x in 0..; state y in {rules}` {play}"));
            assert!(!["gcd", "square", "^"].iter().any(|it| formula.contains(it)), "{formula}");
        }
    }
}

#[test]
fn digits_and_powers_are_in_the_vocabulary() {
    let formula = |inputs: &str, key: &str| json(&format!("pattern {inputs}"))[key].take();
    let ruler = "-e `state n in 1..; move into [a..n - 1] for a in 1..n` --grundy";
    assert_eq!(formula(ruler, "grundy_formula"), "2 ** v2(n)");
    let halves = format!("-e `{HEAP} move into [n - 2 * b, n - b] for b in 1..n // 2`");
    assert_eq!(formula(&halves, "wins_when"), "2 in digits(n, 3)");
}

#[test]
fn a_claim_is_refuted_far_beyond_any_table() {
    let answer =
        without_z3("check tests/games/nim3.game --claim `(x ^ y ^ z) != 0 or x == 10 ** 15`");
    assert_eq!(answer["standing"], "refuted");
    assert_eq!(answer["counterexample"]["inputs"]["x"], 10u64.pow(15));
    let far = format!("-e `{HEAP} move n -= 1; move n -= 2 if n == 10 ** 12`");
    let answer = without_z3(&format!("pattern {far}"));
    assert!(answer["standing"] != "proved" && answer["automaton"].is_null(), "{answer}");
}

#[test]
fn claims_may_be_grundy_values_or_scores() {
    assert_eq!(
        without_z3("check tests/games/nim3.game --grundy --claim `x ^ y ^ z`")["standing"],
        "proved"
    );
    let refuted = without_z3("check kayles --grundy --claim n")["counterexample"].take();
    assert_eq!(refuted["problem"], "the claim is 4 where the Grundy value is 1");
    let scored = format!("check -e `{HEAP} move n -= 1 score 1` --score --claim");
    assert_eq!(without_z3(&format!("{scored} `n % 2`"))["standing"], "checked");
    assert_eq!(without_z3(&format!("{scored} 0"))["counterexample"]["inputs"]["n"], 1);
    fails("check nim --score --claim n", 2, "not played for a score");
}

#[test]
fn what_is_proved_answers_at_any_size() {
    // 10^17 times the golden ratio, and times its square.
    let [low, high] = [161_803_398_874_989_484u64, 261_803_398_874_989_484];
    assert_eq!(without_z3(&format!("solve wythoff {low} {high}"))["outcome"], "loss");
    let moves = without_z3(&format!("solve wythoff {low} 10^18 --all"))["winning_moves"].take();
    assert_eq!(
        moves,
        json!([{"name": null, "with": {"k": 10u64.pow(18) - high}, "part": 0, "to": [{"x": low, "y": high}]}])
    );
    let left =
        without_z3("solve tests/games/nim3.game 10^18 10^17 7")["winning_moves"][0]["to"][0].take();
    assert_eq!(["x", "y", "z"].iter().fold(0, |xor, heap| xor ^ left[heap].as_u64().unwrap()), 0);
    let lasker =
        format!("-e `{HEAP} move n -= x for x in 1..n; move into [a, n - a] for a in 1..n // 2`");
    assert_eq!(
        without_z3(&format!("solve {lasker} 10^18 + 5 --grundy"))["grundy"],
        (10u64.pow(18) - 1) ^ 5
    );
}

#[test]
fn an_automaton_is_the_answer_where_no_formula_is() {
    let folder = Folder::new();
    let picture = folder.path("automaton.svg");
    text(&format!("pattern {MARK} -o {picture}"));
    assert!(
        std::fs::read_to_string(picture).unwrap().contains("An automaton of 3 states in base 2")
    );

    let game = "wythoff --misere";
    assert!(text(&format!("pattern {game}")).contains("The answer is an automaton"));
    let wanted: String = rows(&format!("{game} 0..40 0..40"))
        .iter()
        .map(|row| if row["outcome"] == "win" { '1' } else { '0' })
        .collect();
    let mains = [
        (
            "python",
            "py",
            "print(''.join(str(int(wins(x, y))) for x in range(41) for y in range(41)))",
            "python3 main.py",
        ),
        (
            "cpp",
            "cpp",
            "#include <cstdio>\nint main() { for (int i = 0; i < 1681; i++) printf(\"%d\", wins(i / 41, i % 41)); }",
            "g++ -std=c++11 main.cpp && ./a.out",
        ),
        (
            "rust",
            "rs",
            "fn main() { for i in 0..1681 { print!(\"{}\", u8::from(wins(i / 41, i % 41))) } }",
            "rustc main.rs && ./main",
        ),
    ];
    for (language, ending, main, run) in mains {
        let code = text(&format!("pattern {game} --emit {language}"));
        folder.write(&format!("main.{ending}"), code + main);
        let ran = folder.shell(run);
        assert_eq!(ran.out.trim(), wanted, "{language}: {}", ran.err);
    }
}

#[test]
fn functions_of_lists_are_no_functions_of_integers() {
    let rules = "state n in 0..; state y in 0..2; move n -= x for x in sorted([y + 1, 3])";
    assert_ne!(without_z3(&format!("pattern -e `{rules}`"))["standing"], "none");
}

#[test]
fn a_step_that_fails_in_an_automaton_is_tried() {
    let rules = format!("{HEAP} move n -= 1; move n -= 2 if n == 10 ** 6");
    let report = without_z3(&format!("check -e `{rules}` --claim `n % 2 == 1`"));
    assert_eq!(report["counterexample"]["inputs"]["n"], 1_000_000);
}
