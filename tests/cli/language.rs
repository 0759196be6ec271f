//! What rules mean.

use serde_json::json as object;

use crate::run::*;

#[test]
fn expressions_follow_python() {
    let facts = [
        "-7 // 2 == -4 and -7 % 2 == 1 and 7 % -2 == -1 and -2 ** 2 == -4 and 2 ** 3 ** 2 == 512",
        "1 | 6 & 3 << 1 == 7 and 5 ^ (1) == 4 and -1 >> 99 == -1 and 0 << 99 == 0 and 0 ** 0 == 1",
        "1 < 2 <= 2 != 3 and not 1 < 3 < 2 and (1 if false else 2 if True else 3) == 2",
        "1_000 == 1e3 and -9223372036854775808 % -1 == 0 and (-1) ** 1001 == -1",
        "[1..3, 7] == [1, 2, 3, 7] and [3..1] == [] and [0] * 2 + [1] == [0, 0, 1] and [1] * -1 == []",
        "[4, 5, 6][-1] == 6 and [4, 5, 6][1:99] == [5, 6] and [4, 5, 6][:-1] == [4, 5] and [4][1:0] == []",
        "{1..4} - {2} == {1, 3, 4} and {1, 2} & {2, 3} | {9} == {2, 9} and 200 not in {1} and len({}) == 0",
        "[x * y for x in 1..3 if x != 2 for y in {2, 1}] == [1, 2, 3, 6] and 5 in 1..10**18",
        "sum(x > 1 for x in 1..4) == 3 and xor([1, 2, 7]) == 4 and mex({0, 1, 3}) == 2 and mex([]) == 0",
        "min(3, 1, 2) == 1 and max(x for x in [1, 5]) == 5 and any(1 // x == 1 for x in [1, 0]) and all(x > 0 for x in [])",
        "sorted({3, 1}) == [1, 3] and reversed(1..3) == [3, 2, 1] and indices([7, 7]) == [0, 1]",
        "distinct([1, 2]) and not distinct([1, 1]) and count([1, 2, 1], 1) == 2 and without([4, 5, 6], 1) == [4, 6]",
        "abs(-3) == 3 and gcd(-4, 6) == 2 and isqrt(2**62 - 1) == 2**31 - 1 and popcount(7) == 3 and v2(-8) == 3",
        "is_prime(97) and not is_prime(1) and is_square(0) and is_fib(0) and is_fib(89) and not is_pow2(0)",
        "divisors(12) == [1, 2, 3, 4, 6, 12] and factors(12) == [2, 2, 3] and factors(1) == []",
        "digits(0) == [0] and digits(120) == [1, 2, 0] and \"+-\" == ['+', '-'] and (1, true) != (1, false)",
        "[a - b for a, b in [(3, 1), (5, 1)]] == [2, 4] and [a for a, b in [[1, 2]]] == [1] and 2 in (1, 2)",
    ];
    for fact in facts {
        for engine in ["auto", "reference"] {
            assert_eq!(
                outcome(&format!("-e `state n in 0..; move n -= 1 if {fact}` 1 --engine {engine}")),
                "win",
                "{fact}"
            );
        }
    }
}

#[test]
fn endings_say_who_and_when() {
    let game = |endings: &str, n: i32| {
        outcome(&format!("-e `state n in 0..; move n -= 1; {endings}` {n}"))
    };
    assert_eq!(game("mover loses if n <= 2", 2), "loss");
    assert_eq!(game("next wins if n == 2", 2), "win");
    assert_eq!(game("next loses if n == 2; mover loses if n == 2", 3), "loss");
    assert_eq!(game("draw if n == 2; next wins if n == 2", 2), "draw");
    assert_eq!([game("second wins if n == 1", 2), game("second wins if n == 1", 3)], ["loss"; 2]);
    assert_eq!(game("second wins if n == 1; misere", 3), "win");
}

#[test]
fn assignments_see_the_old_position_and_respect_ranges() {
    let moves = json(
        "solve -e `state a, b in 0..; move swap: a = b, b = a - 1 if a > b` 5 2 --all",
    )["winning_moves"]
        .take();
    assert_eq!(moves, object!([{"name": "swap", "with": {}, "part": 0, "to": [{"a": 2, "b": 4}]}]));
    assert_eq!(
        json("solve -e `state n in 0..; move n -= x score 10 // (n - x + 1) for x in [1, 2]` 1")["score"],
        10
    );
    assert_eq!(winning("-e `state n in 0..; move n -= x for x in [1, 1]` 1", "x"), [1]);
}

#[test]
fn a_faulty_move_after_a_win_is_never_tried() {
    let rules = "state n in 0..; move n -= 2 // x if n > 0 for x in [2, 0]";
    assert_eq!(outcome(&format!("-e `{rules}` 1")), "win");
    fails(&format!("solve -e `{rules}` 2"), 2, "at n = 2, with x = 0");
}

#[test]
fn sums() {
    assert_eq!(json("solve nim 3 + 4 + kayles 5 --grundy")["grundy"], 3);
    let moves = json("solve nim 3 + 4 + 5 --all")["winning_moves"].take();
    assert_eq!(moves, object!([{"name": null, "with": {"x": 2}, "part": 0, "to": [{"n": 1}]}]));
    let take = "-e `param k; state n in 0..; move n -= x for x in 1..k`";
    assert_eq!(json(&format!("solve {take} 3 6 + 7 + k=1 7 --grundy"))["grundy"], 2 ^ 3 ^ 1);
    assert!(with_input(&format!("solve {take} 3 --heaps -"), "5;1\n").out.starts_with("Second"));
    assert_eq!(column("kayles 0..21 --misere --only loss", "n"), [1, 4, 9, 12, 20]);
    assert_eq!(outcome("nim 1 + 1 + 1 --misere"), "loss");
    let bar = "state w, h in 1..; move into [(a, h), (w - a, h)] for a in 1..w - 1; move into [(w, a), (w, h - a)] for a in 1..h - 1";
    assert_eq!(column(&format!("-e `{bar}` 3 1..4 --only loss"), "h"), [1, 3]);
}

#[test]
fn cycles_draw_and_winning_moves_make_progress() {
    assert_eq!(outcome("-e `state n in 0..3; move n = 3 - n` 1"), "draw");
    let chase = "param g: grid; state at; move at = v for v in g[at]";
    let line = json(&format!("explain -e `{chase}` [[1,2],[0],[]] 0"))["line"].take();
    assert_eq!(line[0]["with"]["v"], 2);
}

#[test]
fn search_visits_only_what_it_needs_and_never_recurses() {
    for engine in ["auto", "reference"] {
        assert_eq!(
            outcome(&format!("tests/games/cf150a.game 999999999958 --engine {engine}")),
            "loss"
        );
        assert_eq!(
            outcome(&format!(
                "-e `state n in 0..; move n //= x for x in 2..9 if n > 0` 10^12 --engine {engine}"
            )),
            "win"
        );
        assert_eq!(
            outcome(&format!("-e `state n in 0..; move n -= 1` 3000001 --engine {engine}")),
            "win"
        );
    }
}

#[test]
fn preconditions_refuse_or_skip() {
    let rules = "-e `state n in 0..; require n % 3 != 0; move n -= 1`";
    fails(&format!("solve {rules} 3"), 2, "require n % 3 != 0");
    assert_eq!(column(&format!("{rules} -2..4"), "n"), [1, 2, 4]);
}

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
    };
    let texts = [
        format!("\u{FEFF}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("{text}\n\n").replace(' ', "\t"),
        format!("    {}", text.replace('\n', "\n    ")),
        text.trim_end().into(),
    ];
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let rules =
        "# 取石子，“最后”取者胜！\nstate n in 0..\nmove n -= x\n    for x in [2, 3, 5] # 注释\n";
    for (text, line, key, expected) in [
        (rules, "solve `FILE` 13 --grundy", "grundy", 3),
        ("3, 9\n1; 2\n", "solve either-end `@FILE`", "score", 7),
        ("[3, 9,\n 1, 2]\n", "solve nim --heaps `FILE` --grundy", "grundy", 9),
        (
            "1 2\n3\n",
            "solve -e `param g: grid; state n in 0.. = 1; move n -= 1 score len(g) * g[1][0]` `@FILE`",
            "score",
            6,
        ),
    ] {
        for bytes in saved_forms(text) {
            std::fs::write(&path, &bytes).unwrap();
            assert_eq!(
                json(&line.replace("FILE", path.to_str().unwrap()))[key],
                expected,
                "{bytes:?}"
            );
        }
    }
}

#[test]
fn play_says_why_a_move_is_illegal() {
    let game = with_input("play divisor 12", "5\n12\n").out;
    assert!(
        game.contains("5 is not in `divisors(n)`") && game.contains("`x < n` is false"),
        "{game}"
    );
    let game = with_input("play either-end 3,9,1,2", "right\nleft\n").out;
    assert!(game.ends_with("You win by 7.\n"), "{game}");
}

#[test]
fn text_stays_text_in_csv() {
    assert_eq!(text("table lc294 ++- --format csv"), "s,outcome\n'++-,win\n");
    assert_eq!(text("table lc2038 a,\"b --format csv"), "s,outcome\n\"a,\"\"b\",loss\n");
}

#[test]
fn the_engine_follows_from_the_rules_and_is_explained() {
    let pool = "-e `param m; param goal; state used: set = {}; state s = 0; \
        move used |= {k}, s += k for k in 1..m if k not in used; mover wins if s >= goal; \
        draw if len(used) == m` 10 40";
    let trial = "-e `state n in 1..; move n -= d for d in 1..n - 1 if n % d == 0` 10^15";
    for (inputs, engine) in [(pool, "pool"), (trial, "divisor"), ("juniper-green 20", "search")] {
        assert!(
            json(&format!("solve {inputs}"))["engine"].as_str().unwrap().contains(engine),
            "{inputs}"
        );
        assert!(
            crate::run::with_input(&format!("solve {inputs} --verbose"), "")
                .err
                .contains("because")
        );
    }
    // Trial division is rewritten to walk the divisors, in the same order.
    let moves = winning(
        "-e `state n in 1..; move n //= d for d in 2..n if n % d == 0 and d < n` 2^40 ",
        "d",
    );
    assert_eq!(moves, [1 << 39]);
}
