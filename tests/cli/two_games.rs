//! Known answers of the Divisor Game and Can I Win.

use crate::run::*;

#[test]
fn divisor_in_normal_play() {
    assert_eq!(outcome("divisor 2"), "win");
    for n in [1, 3, 15, 995] {
        assert_eq!(outcome(&format!("divisor {n}")), "loss");
    }
    assert_eq!(winning("divisor 4", "x"), [1]);
    assert_eq!(winning("divisor 720", "x"), [1, 3, 5, 9, 15, 45]);
    assert_eq!(winning("divisor 10^18", "x").len(), 19);
    assert_eq!(json("solve divisor 10^18 --grundy")["grundy"], 18);
    let (p, q) = (999_999_929, 999_999_937);
    assert_eq!(winning(&format!("divisor {}", 2 * p * q), "x"), [1, p, q, p * q]);
}

#[test]
fn divisor_in_misere_play() {
    assert_eq!(column("divisor 1..12 --misere --only loss", "n"), [2, 5, 7, 9, 11]);
    assert_eq!(winning("divisor 4 --misere", "x"), [2]);
    assert_eq!(winning("divisor 6 --misere", "x"), [1]);
    fails("pattern divisor --misere --grundy", 2, "normal play");
}

#[test]
fn pick_has_the_known_losses() {
    let lines = include_str!("../data/pick-losses.txt").lines().filter(|it| !it.starts_with('#'));
    for (top, totals) in lines.map(|line| line.split_once(':').unwrap()).take(24) {
        let totals: Vec<i64> = totals.split_whitespace().map(|it| it.parse().unwrap()).collect();
        assert_eq!(column(&format!("pick {top} 0..301 --only loss"), "total"), totals, "top {top}");
    }
}

#[test]
fn pick_cases_that_accepted_solutions_get_wrong() {
    for (expected, cases) in [
        ("loss", &["10 11", "10 40", "20 152", "20 189", "20 210", "100 101"][..]),
        ("win", &["10 0", "3 5", "5 7", "5 12", "18 79", "60 100"]),
        ("draw", &["1 2", "5 50", "18 300"]),
    ] {
        for inputs in cases {
            assert_eq!(outcome(&format!("pick {inputs}")), expected, "{inputs}");
        }
    }
}

#[test]
fn engines_agree_on_tables_and_moves() {
    for game in
        ["pick 1..9 0..47", "pick 9 0..40 pool=0,1,2,5,9,14 reached=-2..12", "divisor 1..300"]
    {
        for play in ["", "--misere"] {
            let table = |engine| rows(&format!("{game} {play} --engine {engine}"));
            assert_eq!(table("auto"), table("reference"), "{game} {play}");
        }
    }
    for total in (0..80).step_by(7) {
        let moves = |engine| winning(&format!("pick 12 {total} --engine {engine}"), "x");
        assert_eq!(moves("auto"), moves("search"), "{total}");
    }
}
