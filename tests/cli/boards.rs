//! The board engine: published values, spellings, threads and little memory.

use crate::run::{json, outcome, text, with_input};

#[track_caller]
fn assert_matches_reference(inputs: &str) {
    for question in ["", "--all"] {
        let line = format!("solve {inputs} {question}");
        assert_eq!(text(&line), text(&format!("{line} --engine reference")));
    }
}

fn grundy(inputs: &str) -> u64 {
    json(&format!("solve {inputs} --grundy"))["grundy"].as_u64().unwrap()
}

#[test]
fn cram_and_node_kayles_have_their_published_values() {
    for (columns, value) in (3..).zip([0, 1, 1, 4, 1, 3, 1, 2]) {
        assert_eq!(grundy(&format!("cram 3x{columns}")), value);
        assert_eq!(grundy(&format!("benches/cram.game {columns} 3")), value);
    }
    for (columns, value) in (1..).zip([2, 1, 1, 0, 3, 3, 2, 2, 2, 3, 3, 5, 2, 4, 1, 3]) {
        assert_eq!(grundy(&format!("node-kayles grid:3x{columns}")), value);
        assert_eq!(grundy(&format!("benches/node-kayles.game 3 {columns}")), value);
    }
}

#[test]
fn partisan_games_have_their_published_outcomes() {
    assert_eq!(outcome("domineering 5x5"), "loss");
    assert_eq!(outcome("connect-four 4x5"), "draw");
    for pairs in 1..=9 {
        let wanted = if pairs == 3 { "loss" } else { "win" };
        assert_eq!(outcome(&format!("clobber {}", "XO".repeat(pairs))), wanted);
    }
}

#[test]
fn symmetry_is_found_in_every_spelling() {
    let line = "-e `state s: text in \".#\"; move s[i] = '#', s[i + 1] = '#' for i in 0..len(s) - 2 if s[i] == s[i + 1] == '.'` ........";
    for (inputs, found) in [
        ("benches/cram.game 4 5", "in 8 of its 8 orientations"),
        ("cram 4x5", "in 8 of its 8 orientations"),
        ("node-kayles grid:4x5", "in 8 of its 8 orientations"),
        ("domineering 4x5", "in 4 of its 8 orientations"),
        ("node-kayles petersen:7,2", "14 symmetries"),
        (line, "both ways along a line of 8"),
    ] {
        let said = with_input(&format!("solve {inputs} --verbose"), "").err;
        assert!(said.contains(found), "{inputs}: {said}");
    }
}

#[test]
fn threads_and_a_full_table_change_nothing() {
    for inputs in ["cram 4x7 --grundy", "domineering 6x5", "connect-four 4x5"] {
        let wanted = json(&format!("solve {inputs} --threads 1"));
        for budget in ["--threads 4", "--threads 1 --memory 1M", "--threads 2 --memory 1M"] {
            assert_eq!(json(&format!("solve {inputs} {budget}")), wanted, "{inputs} {budget}");
        }
    }
}

#[test]
fn a_mirror_strategy_settles_large_boards_and_no_near_miss() {
    assert_eq!(outcome("cram 12x12"), "loss");
    assert_eq!(outcome("cram 8x9"), "win");
    // Each is symmetric, but has a move that meets its own image.
    for inputs in [
        "cram 2x7",
        "cram 3x4",
        "cram 1x14",
        "cram ...#.|.....|.#...",
        "node-kayles cycle:12",
        "node-kayles cycle:17",
        "node-kayles grid:2x7",
        "node-kayles petersen:6,2",
    ] {
        assert_eq!(grundy(inputs), grundy(&format!("{inputs} --engine reference")), "{inputs}");
    }
}

#[test]
fn parts_are_joined_through_cells_that_are_empty_now() {
    let meeting = "state s: set = {0, 1}; move s = s - {v} | {v + 2} for v in [0, 1] if v in s; move s -= {2, 3} if 2 in s and 3 in s";
    let sliding =
        "state s: set = {0, 1, 2, 4}; move s = s - {v} | ({v - 1} if v > 0 else {}) for v in s";
    for rules in [meeting, sliding] {
        assert_eq!(grundy(&format!("-e `{rules}`")), 1, "{rules}");
    }
}

#[test]
fn a_term_that_counts_twice_breaks_a_symmetry() {
    for payoff in ["len(s) + len(s & {1})", "sum(v in s for v in [0, 0, 1])"] {
        let rules = "state s: set = {0, 1}; move s -= {v} for v in s if len(s) == 2";
        assert_matches_reference(&format!("-e `{rules}; payoff {payoff}`"));
    }
}

#[test]
fn sets_that_change_places_keep_their_own_ranges() {
    assert_matches_reference(
        "-e `state mine: set in 0..1 = {}; state theirs: set in 0..7 = {}; move mine = theirs, theirs = mine | {v} for v in 0..7 if v not in mine | theirs`",
    );
}

#[test]
fn counts_and_sets_that_change_places_are_ground_with_their_symmetries() {
    let sparse = "state b: board; move b[r][c] = 'X' for r, c in cells(b) \
                  if b[r][c] == '.' and sum(b[y][x] == 'X' for y, x in neighbours(b, r, c)) < 2";
    let col = "param g = grid(4, 4); state mine, theirs: set = {}; \
               move mine = theirs, theirs = mine | {v} \
               for v in vertices(g) - mine - theirs if neighbours(g, v) & mine == {}";
    for (line, symmetry) in
        [(format!("`{sparse}` 4x4"), "8 symmetries"), (format!("`{col}`"), "8 of its 8")]
    {
        let said = with_input(&format!("solve -e {line} --verbose"), "").err;
        assert!(said.contains("engine: board") && said.contains(symmetry), "{said}");
    }
}
