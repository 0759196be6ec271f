//! A contest's own format: `judge`, `gen`, and scores as contests ask for them.

use serde_json::{Value as Json, json};

use crate::run::{fails, json, text, with_input};

const MONSTERS: &str = "tests/contest/cf1842a.game";

#[track_caller]
pub fn judged(game: &str, input: &str) -> String {
    let ran = with_input(&format!("judge {game}"), input);
    assert_eq!(ran.code, 0, "{game}: {}", ran.err);
    ran.out
}

#[test]
fn every_problem_passes_its_samples() {
    for line in include_str!("../contest/samples.jsonl").lines() {
        let sample: Json = serde_json::from_str(line).unwrap();
        let [problem, input, output] =
            ["problem", "input", "output"].map(|key| sample[key].as_str().unwrap());
        assert_eq!(judged(&format!("tests/contest/{problem}.game"), input), output, "{problem}");
    }
    let second_starts = "tests/contest/cf1681a.game --turn 1 --output Bob,Alice";
    assert_eq!(judged(second_starts, "2 1 50 2 25 50 4 1 3 3 7 2 4 2"), "Bob\nAlice\n");
}

#[test]
fn bad_input_names_its_case_and_line() {
    for (input, cause) in [
        ("", "line 1: the input ends"),
        ("2\n1 1\n5\n5\n1 2\n5\n5", "line 7: case 2: the input ends before all of b"),
        ("1\n1 1\n5\n5 6\n", "line 4: `6` is left over after case 1"),
        ("2\n1 1\n5\n5\n1 1\n5\n0\n", "line 7: case 2: b must be in 1..1000000000"),
        ("1\n1 1\nfive\n5\n", "line 3: case 1: expected a 64-bit integer for a"),
        ("1\n-1 1\n5\n", "case 1: the size of a must be from 0"),
        ("-1\n", "the count of cases is -1"),
    ] {
        let ran = with_input(&format!("judge {MONSTERS}"), input);
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{input:?}");
        assert!(ran.err.contains(cause), "{input:?}: {}", ran.err);
    }
    for (game, input, cause) in [
        ("cf1704f", "1\n4\nRBR\n", "line 3: case 1: s needs 4 characters"),
        ("cf1704f", "1\n3\nRXR\n", "one is 'X'"),
        ("agc020a", "5 4 2\n", "line 1: case 1: the inputs fail `require a < b`"),
        ("abc218g", "3\n1 2 3\n1 2\n1 2\n", "must be a tree"),
    ] {
        let ran = with_input(&format!("judge tests/contest/{game}.game"), input);
        assert!(ran.code == 2 && ran.err.contains(cause), "{input:?}: {}", ran.err);
    }
}

#[test]
fn input_is_read_as_people_save_it() {
    let clean = "2\n1 1\n5\n4\n1 2\n3\n1 2\n";
    let wide = "２\n1\u{a0}1\n5\n4\n1\t2\n3\n1 2".to_owned();
    for input in [clean.into(), clean.replace('\n', "\r\n"), format!("\u{feff}{clean}\n\n"), wide] {
        assert_eq!(judged(MONSTERS, &input), "Tsondu\nDraw\n", "{input:?}");
    }
}

#[test]
fn a_layout_that_could_mislead_is_refused() {
    for (layout, cause) in [
        ("t: a", "written like `a[n]`"),
        ("t: a[n] n", "must be read before"),
        ("t: n b[n]", "`b` is no input"),
        ("t: n", "reads no input"),
        ("t: n a[n] a[n]", "read twice"),
        ("t: n a[n", "not closed"),
        ("t: n a[n ** 2]", "a length is made of"),
    ] {
        fails(&format!("judge nim-heaps --input `{layout}`"), 2, cause);
    }
    fails(
        "judge -e `param k = 3; state n in 0..; move n -= k` --input `n k`",
        2,
        "has its value in the rules",
    );
    fails("judge pick --input top", 2, "total needs a value");
    fails("judge nim", 2, "layout of the contest's input is not known");
    fails("judge nim --input n --output Alice", 2, "different words");
    fails("solve -e `state n in 0..; move n -= 1; output total` 1", 2, "only a scoring game");
    fails("solve -e `state n in 0..; move n -= 1; first maximises score` 1", 2, "no `score`");
}

#[test]
fn the_new_words_are_not_reserved() {
    let rules = "state input in 0..; param output, total = 1; move input -= output + total";
    assert_eq!(json(&format!("solve -e `{rules}` 2"))["outcome"], "win");
}

#[test]
fn a_field_with_a_length_is_a_sum() {
    let input = "3  3 1 2 3  2 1000000000000 5  0";
    assert_eq!(judged("nim --input `t: k / n[k]`", input), "loss\nwin\nloss\n");
    assert_eq!(judged("nim --input `t: k / n[k]` --misere", "2  2 1 1  0"), "win\nwin\n");
}

#[test]
fn a_graph_keeps_the_vertices_that_no_edge_touches() {
    let game = "node-kayles --input `t: n m / g[m]`";
    assert_eq!(judged(game, "4  2 1 1 2  3 1 1 2  3 1 0 1  1 0"), "win\nloss\nloss\nwin\n");
}

#[test]
fn large_cases_are_answered_only_by_what_is_proved() {
    let buttons = "3  1000000000 999999999 2  999999999 999999999 1000000000  1 1000000000 1";
    assert_eq!(judged("tests/contest/cf1858a.game", buttons), "First\nSecond\nSecond\n");
    let late =
        "-e `state n in 0..; move n -= 1; move n -= 2 if is_square(n) and n > 10**9` --input n";
    assert_eq!(with_input(&format!("judge {late} --timeout 2"), "1000000000000").code, 3);
}

#[test]
fn generated_cases_are_judged_as_they_were_made() {
    for game in [
        MONSTERS,
        "tests/contest/cf1704f.game",
        "tests/contest/lc3283.game",
        "nim-heaps --input `t: n / a[n]`",
        "cram --input `t: h w / b[h]`",
        "snort --input `t: n m / g[m]`",
    ] {
        let made = json(&format!("gen {game} --count 12 --seed 3"));
        let answers: Vec<String> = serde_json::from_value(made["answers"].clone()).unwrap();
        assert_eq!(
            judged(game, made["input"].as_str().unwrap()).lines().collect::<Vec<_>>(),
            answers
        );
        assert_eq!(answers.len(), 12);
    }
}

#[test]
fn generated_cases_keep_to_their_bounds_and_are_half_losses() {
    let line = "gen nim-heaps len(a)=3..5 a[]=100..10^9 --input `t: n / a[n]` --count 40 --seed";
    let input = text(&format!("{line} 1"));
    assert!(input == text(&format!("{line} 1")) && input != text(&format!("{line} 2")));
    let mut losses = 0;
    for case in input.lines().skip(2).step_by(2) {
        let heaps: Vec<i64> = case.split(' ').map(|heap| heap.parse().unwrap()).collect();
        assert!(
            (3..=5).contains(&heaps.len())
                && heaps.iter().all(|heap| (100..=1_000_000_000).contains(heap))
        );
        losses += usize::from(heaps.iter().fold(0, |xor, heap| xor ^ heap) == 0);
    }
    assert_eq!(losses, 20);
    fails("gen tests/contest/agc020a.game --count 2", 2, "holds one case");
    fails("gen nim-heaps b[]=1..2 --input `n a[n]`", 2, "b is no input");
}

#[test]
fn each_player_has_a_total() {
    let solved = json("solve tests/contest/cses-removal.game 4,5,1,3");
    assert_eq!((&solved["score"], &solved["totals"]), (&json!(3), &json!([8, 5])));
    let paid = "-e `state n in 0..; move n -= 1 score n; payoff 10` 3";
    assert_eq!(json(&format!("solve {paid}"))["totals"], json!([14, 2]));
    assert_eq!(json(&format!("explain {paid} --turn 1"))["totals"], json!([4, 12]));
}

/// By plain minimax, where each move takes 1 or 2 and adds its size times what was there.
fn shared_total(n: i64, maximises: bool) -> i64 {
    let totals = (1..=n.min(2)).map(|x| x * n + shared_total(n - x, !maximises));
    if maximises { totals.max() } else { totals.min() }.unwrap_or(7)
}

#[test]
fn a_shared_total_is_pushed_both_ways() {
    for (word, first_maximises) in [("maximises", true), ("minimizes", false)] {
        for turn in 0..2 {
            let rules = format!(
                "state n in 0..; first {word} score; move n -= x score x * n for x in 1..2; payoff 7"
            );
            let game = format!("-e `{rules}` --turn {turn}");
            let totals: Vec<i64> =
                (0..12).map(|n| shared_total(n, first_maximises == (turn == 0))).collect();
            assert_eq!(crate::run::column(&format!("{game} 0..11"), "score"), totals);
            assert_eq!(json(&format!("explain {game} 11"))["score"], totals[11]);
            let own = json(&format!("solve {game} 11"))["totals"].take();
            assert_eq!(own[0].as_i64().unwrap() + own[1].as_i64().unwrap(), totals[11]);
            let claim = format!("check {game} 0..11 --score --claim `{totals:?}[n]`");
            assert!(json(&claim)["counterexample"].is_null());
            assert!(
                text(&format!("solve {game} 11"))
                    .starts_with(&format!("The total is {}.", totals[11]))
            );
        }
    }
}

#[test]
fn a_length_may_be_shared_by_all_cases() {
    let game = "nim-heaps --input `t n: a[n]`";
    let made = json(&format!("gen {game} --count 6"));
    let answers: Vec<String> = serde_json::from_value(made["answers"].clone()).unwrap();
    assert_eq!(judged(game, made["input"].as_str().unwrap()).lines().collect::<Vec<_>>(), answers);
    fails("judge nim-heaps --input `t: a[t]`", 2, "count of cases");
}

#[test]
fn an_input_may_count_the_vertices() {
    let rules = "param n in 1..; param g: graph; state left: set = vertices(g); move left -= {v} for v in left";
    assert_eq!(
        judged(&format!("-e `{rules}` --input `t: n m / g[m]`"), "2  3 1 1 2  4 1 1 2"),
        "win\nloss\n"
    );
}

#[test]
fn the_total_is_the_first_players_whoever_starts() {
    assert_eq!(judged("tests/contest/cses-removal.game --turn 1", "3 1 10 2"), "10\n");
}
