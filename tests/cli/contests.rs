//! A contest's own format: `judge`, `gen`, and scores as contests ask for them.

use serde_json::{Value as Json, json};

use crate::run::{all_refused, fails, json, text, with_input};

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
    all_refused(&[
        ("judge pick --input top", "total needs a value"),
        ("judge nim", "layout of the contest's input is not known"),
        ("judge nim --input n --output Alice", "different words"),
        ("solve -e `state n in 0..; move n -= 1; output total` 1", "only a scoring game"),
        ("solve -e `state n in 0..; move n -= 1; first maximises score` 1", "no `score`"),
    ]);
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

#[test]
fn input_is_read_as_spreadsheets_save_it() {
    for input in [
        "2,\n1,1\n5,\n4,\n1,2\n3,\n1,2\n,\n",
        "sep=;\nSample input\n\"2\"\n\"1\";\"1\"\n\"5,000\"\n4\n1;2\n3\n1;2\n",
        "```text\n2.0\n1 1\n5E+00\n4\n1 2\n3\n1 2\n```\n",
    ] {
        assert_eq!(judged(MONSTERS, input), "Tsondu\nDraw\n", "{input:?}");
    }
    assert_eq!(judged("colored-pieces --input `n / s`", "3,\nAAA,\n"), "win\n");
    assert_eq!(judged("colored-pieces --input `n / s`", "5\nAA,AA\n"), "loss\n");
    for (input, cause) in
        [("1,000", "the input ends"), ("1,,2", "empty cell"), ("1\n,2", "empty cell")]
    {
        let ran = with_input("judge wythoff --input `x y`", input);
        assert!(ran.code == 2 && ran.err.contains(cause), "{input:?}: {}", ran.err);
    }
}

#[test]
fn the_count_of_edges_names_the_vertices() {
    let walk = "param g: KIND; state v in 1..; state seen: set = {v}; \
                move v = u, seen |= {u} for u in neighbours(g, v) if u not in seen";
    for kind in ["tree", "graph"] {
        for layout in ["n t / g[n-1] / v", "t n / g[n - 1] / v"] {
            let game = format!("-e `{}` --input `{layout}`", walk.replace("KIND", kind));
            let counts = if layout.starts_with('n') { "3 1" } else { "1 3" };
            assert_eq!(judged(&game, &format!("{counts}\n1 2\n2 3\n2\n")), "win\n");
            for seed in 0..3 {
                let made = json(&format!("gen {game} v=1..3 len(g)=3..6 --seed {seed}"));
                let answer = judged(&game, made["input"].as_str().unwrap());
                assert_eq!(answer.trim(), made["answers"][0]);
            }
        }
    }
    // The fourth vertex is on no edge.
    for (layout, counts) in [("n m / g[m + 1]", "4 2"), ("k n / g[k + n - 1]", "0 4")] {
        let input = format!("{counts}  1 2  2 3  3 1");
        assert_eq!(judged(&format!("node-kayles --input `{layout}`"), &input), "loss\n");
    }
    assert_eq!(judged("node-kayles --input `n t / g[n - 1]`", "4 1  1 2  2 3  3 1"), "loss\n");
}

#[test]
fn a_draw_needs_a_word_of_its_own() {
    let game = "-e `state n in 0..3; draw if n == 2; move n -= 1` --input `t: n`";
    let ran = with_input(&format!("judge {game} --output A,B"), "3  1 2 0");
    assert_eq!((ran.code, ran.out.as_str()), (2, ""));
    assert!(ran.err.contains("a draw at n = 2") && ran.err.contains("in case 2"), "{}", ran.err);
    fails(&format!("gen {game} --output A,B"), 2, "third word");
    fails(&format!("check {game} --output A,B --program `echo B`"), 2, "third word");
    assert_eq!(judged(&format!("{game} --output A,B,B"), "3  1 2 0"), "A\nB\nB\n");
    assert_eq!(judged(&format!("{game} --output A,B"), "2  1 0"), "A\nB\n");
}

/// The mover's margin, and the first player's total, where a move takes 1 to 3 and scores what it
/// lands on. Ties go to what is best for the first player's total, or worst if the second moves.
fn margin_and_total(scores: &[i64], at: usize, is_first: bool) -> (i64, i64) {
    let sign = if is_first { 1 } else { -1 };
    let after = |to: usize| {
        let (margin, total) = margin_and_total(scores, to, !is_first);
        (scores[to] - margin, total + if is_first { scores[to] } else { 0 })
    };
    let options = (at + 1..scores.len()).take(3).map(after);
    options.max_by_key(|&(margin, total)| (margin, sign * total)).unwrap_or((0, 0))
}

#[test]
fn the_total_is_what_the_first_player_is_sure_of_in_best_play() {
    let mut rng = fastrand::Rng::with_seed(1);
    let lists: Vec<Vec<i64>> =
        (0..200).map(|_| (0..rng.usize(1..10)).map(|_| rng.i64(-1..3)).collect()).collect();
    let case = |list: &Vec<i64>| {
        format!("{} {}\n", list.len(), json!(list).to_string().replace(['[', ',', ']'], " "))
    };
    let input = format!("{}\n{}", lists.len(), lists.iter().map(case).collect::<String>());
    for order in ["[1, 2, 3]", "[3, 2, 1]"] {
        let rules = format!(
            "param a: list; state i = 0; move i += x score a[i + x] for x in {order} if i + x < len(a)"
        );
        for turn in 0..2 {
            let game = format!("-e `{rules}` --input `t: n / a[n]` --output total --turn {turn}");
            let total = |list: &Vec<i64>| format!("{}\n", margin_and_total(list, 0, turn == 0).1);
            assert_eq!(judged(&game, &input), lists.iter().map(total).collect::<String>());
            for list in &lists[..15] {
                let line =
                    format!("solve -e `{rules}; output total` {} --turn {turn}", json!(list));
                assert_eq!(json(&line)["totals"][turn], margin_and_total(list, 0, turn == 0).1);
            }
        }
    }
}

#[test]
fn ties_cost_nothing_where_every_item_is_taken() {
    let input = format!("400\n{}", "5 ".repeat(400));
    assert_eq!(judged("tests/contest/cses-removal.game --memory 8M", &input), "1000\n");
    let respelt = "param a: list; state i in 0..len(a) = 0; state j in -1.. = len(a) - 1; \
                   move j -= 1 score a[j] if j >= i; move i += 1 score a[i] if i <= j";
    let game = format!("-e `{respelt}` --input `n / a[n]` --output total --memory 8M");
    assert_eq!(judged(&game, &input), "1000\n");
}

#[test]
fn layouts_ignore_numbers_and_end_where_they_say() {
    let heap = "-e `state n in 0..; move n -= x for x in 1..3`";
    assert_eq!(judged(&format!("{heap} --input `n _ until 0`"), "4 9\n5 9\n0 0\n"), "loss\nwin\n");
    assert_eq!(judged(&format!("{heap} --input `n until end`"), "0\n7\n\n"), "loss\nwin\n");
    assert_eq!(judged(&format!("{heap} --input `n until 0`"), "4\n5\n"), "loss\nwin\n");
    assert_eq!(with_input(&format!("judge {heap} --input `n until 0`"), "").code, 2);
    let too_long = with_input(&format!("judge {heap} --input `n until 0`"), "4\n0 5\n");
    assert!(too_long.code == 2 && too_long.err.contains("`5` is left over"), "{}", too_long.err);

    let last = "-e `param g: graph in 0..9; state z = max(g); move z -= 1 score 1 if z > 0; first maximises score`";
    assert_eq!(judged(&format!("{last} --input `n / g[n - 1] as parents`"), "3 1 2"), "3\n");
    assert_eq!(judged(&format!("{last} --input `n _ / g[n]`"), "4 7 0 1 1 2 2 0 0 0"), "3\n");
    assert_eq!(
        with_input(&format!("gen {last} g=1-2,2-4 --input `n / g[n - 1] as parents`"), "").code,
        2
    );
}

#[test]
fn a_word_may_hold_the_first_winning_move_or_the_score() {
    let heap = "-e `state n in 0..; move n -= x for x in [5, 1, 3]` --input `t: n`";
    assert_eq!(
        judged(&format!("{heap} --output `A {{x}} {{{{,B`"), "3 7 3 4"),
        "A 5 {\nA 1 {\nB\n"
    );
    let row = "-e `state a: list; move a = a[1:] score a[0] if len(a) > 0` --input `n / a[n]`";
    assert_eq!(judged(&format!("{row} --output `A {{score}},B {{score}}`"), "2 7 3"), "A 4\n");
}

#[test]
fn large_trees_are_judged() {
    let cut = "-e `state g: tree;\
        move g -= [(u, v)] let held = reachable(g, 1) for u, v in edges(g) if u in held`";
    let walk = "-e `param g: tree; state v = 1; state seen: set = {1};\
        move v = u, seen |= {u} for u in neighbours(g, v) if u not in seen`";
    // Two paths of 10,001 edges from the root.
    let parents: Vec<_> = (2..=20_003).map(|own| 1.max(own - 2).to_string()).collect();
    let input = format!("20003\n{}\n", parents.join(" "));
    for (rules, outcome) in [(cut, "loss\n"), (walk, "win\n")] {
        assert_eq!(judged(&format!("{rules} --input `n / g[n - 1] as parents`"), &input), outcome);
    }
}

#[test]
fn a_list_of_any_length_is_judged_from_its_proof() {
    let swaps = "-e `state a: list in 0..10**9; require len(a) >= 2;\
        move a[0] = a[i], a[i] = a[0] - 1 for i in 1..len(a) - 1 if a[0] > 0` --input `t: n / a[n]`";
    let rest = " 999999999".repeat(50_000);
    let input = format!("2\n50001\n1000000000{rest}\n50001\n999999999{rest}\n");
    assert_eq!(judged(swaps, &input), "win\nloss\n");
    assert_eq!(json("pattern nim-heaps --misere")["standing"], "proved");
}

#[test]
fn half_of_a_huge_heap_has_a_value_and_a_move() {
    let answer = json("solve -e `state n in 1..; move n -= x for x in 1..n // 2` 10^18 --grundy");
    assert_eq!(answer["grundy"], 5 * 10u64.pow(17));
    let taken =
        crate::run::winning("-e `state n in 1..; move n -= x for x in 1..n // 2` 10^18", "x");
    assert_eq!(taken, [10i64.pow(18) - ((1 << 59) - 1)]);
}

#[test]
fn of_two_formulas_the_one_that_is_proved_wins() {
    let answer =
        json("pattern -e `state n, m in 1..; move n -= 1; move m -= 1; move n -= 1, m -= 1`");
    assert_eq!(answer["wins_when"], "m % 2 == 0 or n % 2 == 0");
    assert_eq!(answer["standing"], "proved");
}
