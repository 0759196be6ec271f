//! Moving again, rays and many writes, and the classic board games that use them.

use crate::run::{all_refused, json, outcome, text, winning, with_input};

/// Nim, where taking a whole heap earns another move.
const NIM: &str = "-e `state a: list in 0..; move a[i] -= x again if x == a[i] for i in indices(a) for x in 1..a[i]`";

#[test]
fn classic_games_have_their_published_values() {
    for (game, score) in [
        ("othello `....|.OX.|.XO.|....`", -8),
        ("othello `......|..OX..|..XO..|......`", 16),
        ("kalah 3 2", 4),
        ("kalah 3 3", 2),
        ("kalah 4 2", 6),
        ("kalah 4 3", 6),
        ("dots-and-boxes 2 2", 2),
        ("dots-and-boxes 2 3", -2),
    ] {
        let answer = json(&format!("solve {game}"));
        assert_eq!(
            (&answer["score"], &answer["engine"]),
            (&score.into(), &"words".into()),
            "{game}"
        );
    }
    for (game, wanted) in [
        ("hex 4x4", "win"),
        ("nogo 4x4", "loss"),
        ("breakthrough `XXXX|XXXX|....|OOOO|OOOO`", "loss"),
    ] {
        assert_eq!(outcome(game), wanted, "{game}");
    }
}

#[test]
fn the_winning_openings_of_hex_are_the_short_diagonal() {
    let [rows, columns] = ["r", "c"].map(|variable| winning("hex 4x4", variable));
    assert_eq!((rows, columns), (vec![0, 1, 2, 3], vec![3, 2, 1, 0]));
}

#[test]
fn threads_change_no_move() {
    for game in ["hex 4x5", "connect-four 4x5", "kalah 4 3"] {
        let on = |threads| text(&format!("solve {game} --threads {threads}"));
        assert_eq!(on(2), on(1), "{game}");
    }
}

#[test]
fn a_player_who_must_move_again_and_cannot_loses() {
    for (heaps, wanted, moves) in
        [("[1]", "loss", 1), ("[2]", "win", 2), ("1,1", "loss", 2), ("1,2", "win", 3)]
    {
        let answer = json(&format!("solve {NIM} {heaps} --remoteness"));
        assert_eq!(
            (&answer["outcome"], &answer["remoteness"]),
            (&wanted.into(), &moves.into()),
            "{heaps}"
        );
        assert_eq!(outcome(&format!("{NIM} {heaps}")), wanted, "{heaps}");
    }
}

#[test]
fn a_mover_ending_is_about_whoever_moved() {
    let rules = |ending| {
        format!("-e `state n = 2; move n -= 1 again if true if n > 0; {ending} if n == 0`")
    };
    assert_eq!(outcome(&rules("mover wins")), "win");
    assert_eq!(outcome(&rules("mover loses")), "loss");
    assert_eq!(outcome(&rules("second wins")), "loss");
}

#[test]
fn moving_again_in_a_circle_holds_a_draw() {
    let rules = "-e `state n in 0..2; move n = 3 - n again if true if n > 0; move n = 0 again if true if n > 0` 1";
    assert_eq!(outcome(rules), "draw");
    assert_eq!(json(&format!("solve {rules} --remoteness"))["outcome"], "draw");
}

#[test]
fn a_winning_move_never_just_moves_again_in_a_circle() {
    for idle in ["n = n", "n = 3 - n"] {
        let rules = format!(
            "-e `state n in 0..2; move {idle} again if true if n > 0; move n = 0 if n == 1`"
        );
        for engine in ["auto", "reference"] {
            let answer = json(&format!("solve {rules} 1 --engine {engine}"));
            assert_eq!(answer["winning_moves"][0]["to"][0]["n"], 0, "{idle} {engine}");
        }
    }
}

#[test]
fn lines_and_totals_follow_who_really_moves() {
    let explanation = text(&format!("explain {NIM} 1,1"));
    assert!(
        explanation.contains("1. First:") && explanation.contains("2. First:"),
        "{explanation}"
    );
    assert!(text("solve dots-and-boxes 2 2").contains("first 3, second 1"));
    let played = with_input(&format!("play {NIM} 1,2 --side first"), "#1\nundo\n#1\n#1\n").out;
    assert!(played.contains("You win."), "{played}");
}

#[test]
fn a_strategy_is_followed_through_extra_moves() {
    let rules =
        "-e `state n in 0..; move n -= x again if x == 2 for x in 1..2; mover wins if n == 0` 1..9";
    assert_eq!(with_input(&format!("check {rules} --strategy `x = min(n, 2)`"), "").code, 0);
    assert_eq!(with_input(&format!("check {rules} --strategy `x = 1`"), "").code, 1);
}

#[test]
fn rays_and_neighbours_have_their_documented_values() {
    for condition in [
        "ray(b, 0, 0, 0, 1) == ray(b, (0, 0), (0, 1)) == [(0, 1), (0, 2)] and len(ray(b, 0, 0, -1, 0)) == 0",
        r#"ray(b, 0, 0, 0, 1, "X") == [(0, 1)] and len(ray(b, (0, 0), 0, 1, ".X")) == 2"#,
        "neighbours(b, 0, 1, 6) == [(0, 0), (0, 2), (1, 0), (1, 1)] and len(neighbours(b, (0, 1), 8)) == 5",
        r#"[len(components(b, "X", n)) for n in [4, 6, 8]] == [2, 2, 1]"#,
        r#"len(reachable(b, (0, 0), "X", 8)) == 3"#,
    ] {
        let rules = format!(
            r#"param b: board = "XX.|.OX"; state n = 1; move n = 0 if n > 0 and {condition}"#
        );
        assert_eq!(outcome(&format!("-e `{rules}`")), "win", "{condition}");
    }
}

#[test]
fn a_collection_of_places_is_written_once_each() {
    let answer =
        json("solve -e `state a: list; move a[[0, 2, 0]] += 5, a[1] = 7 if a[1] == 0` 1,0,3");
    assert_eq!(answer["winning_moves"][0]["to"][0]["a"], serde_json::json!([6, 7, 8]));
}

#[test]
fn the_new_forms_are_refused_where_they_do_not_fit() {
    all_refused(&[
        (&format!("solve {NIM} 1,2 --grundy"), "`again`"),
        (&format!("solve {NIM} 1,2 + 3,4"), "`again`"),
        (&format!("value {NIM} 1,2"), "`again`"),
        ("solve -e `state n in 0..; move into [n - 1] again if true` 3", "`again`"),
        ("solve -e `state n in 0..; move n -= 1 again for x in 1..2` 3", "again if true"),
        (
            "solve -e `state a: list; move a[[0, 1]] = 0, a[1] = 2` 1,2",
            "writes one of these places too",
        ),
        ("solve -e `state a: list; move a[0..2] = 0` 1,2", "outside the list"),
        (
            "solve -e `state b: board; move b[ray(b, 0, 0, 0, 0)] = b[0][0]` 2x2",
            "needs a direction",
        ),
        ("solve -e `state b: board; move b[neighbours(b, 0, 0, 5)] = b[0][0]` 2x2", "4, 6 or 8"),
    ]);
}

#[test]
fn words_prune_only_by_what_holds_for_every_line() {
    for (rules, wanted) in [
        // The move is split by a number that only some positions compute.
        (
            "state s: set = {1}; state t: set = {0, 1}; draw if len(t) > 5; move t -= {x}, s = (s - {min(s)} if len(s) > 0 else s) for x in t",
            "loss",
        ),
        // A counter outgrows its room.
        (
            "state s: set = {0, 1, 2}; state t = 0; move s -= {x}, t += 150 for x in s; mover wins if len(s) <= 1 and t < 250",
            "win",
        ),
        (
            "state s: set = {0..4}; state t = 0; move s -= {x}, t += 100 for x in s; payoff 1 if t > 300 else 0",
            "win",
        ),
        // The second player has won by the time that the board is full.
        (
            r#"state b: board in ".XO" = "O."; let xo = "XO"; move b[cell] = xo[turn] for cell in cells(b) if b[cell] not in xo; mover wins if b[0][0] == xo[1 - turn]; next wins if b[0][0] == xo[turn]"#,
            "loss",
        ),
    ] {
        assert_eq!(outcome(&format!("-e `{rules}`")), wanted, "{rules}");
    }
}
