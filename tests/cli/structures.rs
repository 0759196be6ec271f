//! Boards, graphs and alphabets: what rules can say of them, and how they are typed and shown.

use serde_json::json;

use crate::inputs::{reads, refuses, showing};
use crate::run::{fails, json, outcome, text, winning, with_input};

const PRELUDE: &str = r#"param b: board in ".XO" = "XX.|.OX"; param g: graph = [(1, 2), (2, 3), (7, 8)]; param d: digraph = [(0, 1), (1, 2)]; state n = 1; move n -= 1 if n > 0"#;

#[test]
fn expressions_have_their_documented_values() {
    for condition in [
        "(height(b), width(b), len(cells(b)), cells(b)[4]) == (2, 3, 6, (1, 1))",
        "b[1][1] == b[1, 1] == b[(1, 1)] == b[-1][-2] == 'O'",
        "inside(b, 1, 2) and not inside(b, -1, 0) and (2, 0) not in cells(b)",
        "neighbours(b, 0, 1) == neighbors(b, (0, 1)) == [(0, 0), (0, 2), (1, 1)]",
        "reachable(b, (0, 0), 'X') == [(0, 0), (0, 1)] and len(reachable(b, (0, 2), 'X')) == 4",
        r#"components(b, "XO") == [[(0, 0), (0, 1), (1, 1), (1, 2)]] and len(components(b, '.')) == 2"#,
        "vertices(g) == {v for v in g} == {1, 2, 3, 7, 8} and neighbours(g, 2) == {1, 3}",
        "edges(g) == [(1, 2), (2, 3), (7, 8)] and (2, 1) in edges(g) and (1, 0) not in edges(d)",
        "all((2, 1) in named for k in [0] let same = edges(g) let named = same)",
        "distance(g, 3, 1) == 2 and distance(g, 1, 7) == distance(d, 2, 0) == 10**9",
        "reachable(g, 1) == {1, 2, 3} and reachable(g, 1, {3}) == {1} and reachable(d, 1) == {1, 2}",
        "components(g) == [{1, 2, 3}, {7, 8}] and components(d, {0, 2}) == [{0}, {2}]",
        "reachable([(1, 2), (3, 2)], {3, 9}) == {1, 2, 3, 9} and reachable([], 0) == {0}",
        "neighbours(grid(3, 4), 5) == {1, 4, 6, 9} and cycle(3) == complete(3) != path(3)",
        "len(vertices(path(10**5))) == 10**5 and 9998 in neighbours(path(10**4), 9999)",
        "subsets({1, 200}) == [{}, {1}, {200}, {1, 200}] and subsets([5, 5])[3] == [5, 5]",
        "gcd([12, -18]) == 6 and gcd([]) == 0 and {0..4095} - {1..4095} == {0}",
        "product([2, 3, -4]) == -24 and product([]) == 1 and {10**18, 5} & {0..9} == {5}",
        "len(vertices(path(5000))) == 5000 and diameter(path(5000)) == 4999",
        "degree(cycle(4) - [(1, 0)], 0) == 1 and diameter(path(3) - [(0, 1)]) == 10**9",
        "path(3) | [(0, 2)] == cycle(3) and vertices(path(2) - [(0, 1)]) == {0, 1}",
        "{1} <= {1} < {1, 2} and not {1} < {1} and not {1} >= {2}",
        r#""ab" < "abc" < "b" and [2] >= [1, 9] and (1, 2) < (2, 1)"#,
        "[0..5][1::2] == [1, 3, 5] and [0..5][::-2] == [5, 3, 1] and [0..5][4:1:-1] == [4, 3, 2]",
        "[y for x in 1..3 let y = x * x if y > 1] == [4, 9]",
    ] {
        assert_eq!(outcome(&format!("-e `{PRELUDE} and {condition}`")), "win", "{condition}");
    }
}

#[test]
fn first_attempts_that_would_mean_something_else_are_refused() {
    for (condition, advice) in [
        (r#"b[0][0] == "X""#, "single quotes"),
        ("b[0][0] == 'x'", "'x' is not in the alphabet of `b`"),
        ("b[0][0] == 0", "write '0'"),
        ("b[0][0] < 1", "write '1'"),
        ("b[0][0] == 50", "not in the alphabet"),
        ("count(b[0], 'x') == 2", "'x' is not in the alphabet of `b`"),
        ("b[n + 1][0] == 'X'", "`inside(b, r, c)`"),
        ("b[0][n - 2] == 'X'", "column -1 is off the board"),
        ("any(r > c for r, c in b)", "for r, c in cells(b)"),
        ("any(u > v for u, v in g)", "for u, v in edges(g)"),
        ("len(g[1]) > 0", "neighbours(g, v)"),
        ("len(neighbours(g, 4)) > 0", "no such vertex"),
        ("len(neighbours(b, 4)) > 0", "neighbours(b, r, c)"),
        ("len(reachable(g, {1}, {2, 3})) > 0", "one of the starts is not in"),
        ("len({cell for cell in cells(b)}) > 0", "keep pairs in a list"),
        ("len(subsets(1..40)) > 0", "10 million"),
        ("len(complete(10**6)) > 0", "10 million edges"),
    ] {
        fails(&format!("solve -e `{PRELUDE} and {condition}`"), 2, advice);
    }
    fails("solve -e `state b: board; move b[0][0] = 1 if b[0][0] == '0'` 000", 2, "write '1'");
    fails(
        "solve -e `state b: board; move b[0][0] = '.' score b[0][0] if b[0][0] != '.'` 123",
        2,
        "subtract '0'",
    );
    fails(r#"solve -e `state s: text in "RB"; move s[0] = 'G'` R"#, 2, "not in the alphabet");
    fails("solve -e `state b: board; move b[0] = b[0][1:]` 2x2", 2, "a board is a rectangle");
    fails("solve -e `param g: digraph = path(3); state n; move n = n` 0", 2, "no direction");
}

#[test]
fn a_let_clause_is_no_part_of_the_move() {
    let rules = "-e `state n in 0..; move n -= y for x in 1..3 let y = x * x`";
    assert_eq!(
        json(&format!("solve {rules} 9 --all"))["winning_moves"][0]["with"],
        json!({"x": 2})
    );
    assert_eq!(outcome("-e `state let in 0..; move let -= width let width = 2` 3"), "win");
    assert_eq!(outcome("-e `state n in 0..\nmove n -= 2\nlet k = 1\nmove n -= k` 3"), "loss");
}

#[test]
fn a_move_out_of_the_alphabet_is_not_legal() {
    let rules = r#"-e `state s: text in "abd"; move s[i] += 1 for i in indices(s)`"#;
    assert_eq!(winning(&format!("{rules} bad"), "i"), [1]);
    fails(&format!("table {rules} bcd"), 2, "s[1] is 'c'");
}

const SHOW_BOARD: &str = r#"solve -e `state b: board in ".XO"; state n = 1; move n = 0 if n > 0`"#;

#[test]
fn boards_are_read_as_people_write_them() {
    let read = |word: &str, file: &str| {
        let ran = with_input(&format!("{SHOW_BOARD} `{word}` --json"), file);
        let answer: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        answer["winning_moves"][0]["to"][0]["b"].clone()
    };
    let wanted = json!(["X.O", "..X"]);
    for word in
        ["X.O|..X", r#"["X.O", "..X"]"#, "['X.O','..X']", r#"[["X",".","O"],[".",".","X"]]"#]
    {
        assert_eq!(read(word, ""), wanted, "{word}");
        assert_eq!(read("@-", word), wanted, "{word}");
    }
    for file in [
        "X.O\n..X\n",
        "\u{FEFF}\r\nX.O \r\n..X",
        "X . O\n. . X",
        "X,.,O\n\".\",.,X\n,,",
        "|X|.|O|\n|.|.|X|",
    ] {
        assert_eq!(read("@-", file), wanted, "{file:?}");
    }
    assert_eq!(read("2x3", ""), json!(["...", "..."]));
    for (file, cause) in [
        ("X.O\n..\n", "line 2: a board is a rectangle, but row 1 has length 2"),
        ("X.O\n.x.\n", "line 2: the cell in row 1, column 1 is 'x'"),
        ("X,,O\n.,.,.\n", "line 1: the cell in row 0, column 1 must be one character"),
        ("9999x9999", "10 million cells"),
    ] {
        let ran = with_input(&format!("{SHOW_BOARD} @-"), file);
        assert!(ran.code == 2 && ran.err.contains(cause), "{file:?}: {}", ran.err);
    }
}

#[test]
fn a_board_is_found_among_its_labels() {
    let spelt = showing(r#"board in ".XO""#);
    for saved in [
        "sep=;\nX;.;O\n.;.;X\n",
        "Opening,,\n,,\nA,B,C\nX,.,O\n.,.,X\n",
        "Puzzle 12\n\nX.O\n..X\n",
        ",0,1,2\n0,X,.,O\n1,.,.,X\n",
        "2 3\nX.O\n..X\n",
        "X.O,\n..X,\n",
        "```\nX.O\n..X\n```",
    ] {
        reads(&spelt, saved, json!(["X.O", "..X"]));
    }
    for saved in ["BWB\n..X\n", "x.o\n..X\n", "n/a,.,O\n.,.,X\n", "B,W,B\n.,.,X\n", "XO,OX\nX,O"] {
        refuses(&spelt, saved, "the cell in row 0", 1);
    }
    let digits = showing(r#"board in "012""#);
    reads(&digits, "c1,c2\n1.0,0.0\n0.0,2.0\n", json!(["10", "02"]));
    reads(&digits, "0,1,2\n1,1,0\n", json!(["012", "110"]));
    refuses(&digits, "2 2\n1 0\n0 1\n", "size of the board", 1);
}

fn show_graph(kind: &str) -> String {
    format!("table -e `param g: {kind}; state n = 0; move n = 1 if n == 0`")
}

#[test]
fn graphs_are_read_as_people_write_them() {
    let read = |kind: &str, word: &str, file: &str| {
        let ran = with_input(&format!("{} `{word}` --json", show_graph(kind)), file);
        serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()["rows"][0]["g"].take()
    };
    let wanted = json!([[1, 2], [2, 3], 4]);
    for word in
        ["1-2,2-3,4", "3-2-1, 4", "2 - 1 2--3; 4", "[[1,2],[3,2],[2,3],4]", "[(1, 2), (2, 3), 4]"]
    {
        assert_eq!(read("graph", word, ""), wanted, "{word}");
    }
    for file in [
        "1 2\n2 3\n4\n",
        "from;to\r\n1;2\r\n2;3 # last\r\n4",
        "c a path\np edge 4 2\ne 1 2\ne 2 3\n",
    ] {
        assert_eq!(read("graph", "@-", file), wanted, "{file:?}");
    }
    assert_eq!(read("graph", "@-", ">>graph6<<DQc\n"), json!([[0, 2], [0, 4], [1, 3], [3, 4]]));
    assert_eq!(read("tree", "grid:1x3", ""), json!([[0, 1], [1, 2]]));
    assert_eq!(read("digraph", "cycle:3", ""), json!([[0, 1], [1, 2], [2, 0]]));
    assert_eq!(read("digraph", "2->1,1-3", ""), json!([[1, 3], [2, 1]]));
    assert_eq!(read("graph", "petersen:5,2", "").as_array().unwrap().len(), 15);
    for (kind, word, cause) in [
        ("graph", "1-2,2-x", "`2-x` is no edge"),
        ("graph", "1-2,-3", "`-3` is no edge"),
        ("graph", "[[1,2],[0],[0]]", "`[0]` is no edge"),
        ("graph", "1->2", "only a `digraph`"),
        ("graph", "wheel:5", "no named graph"),
        ("graph", "cycle:2", "at least 3"),
        ("tree", "1-2,2-3,3-1", "the edge 2-3 closes a cycle"),
        ("tree", "1-2,3-4", "no path joins 1 and 3"),
    ] {
        fails(&format!("{} {word}", show_graph(kind)), 2, cause);
    }
    let ran = with_input(&format!("{} @-", show_graph("graph")), "1 2\n2 3 7\n");
    assert!(ran.err.contains("line 2: `2 3 7` is no edge"), "{}", ran.err);
    fails(&format!("{} path:5e6 --memory 50M", show_graph("graph")), 3, "a graph of");
}

#[test]
fn loops_walk_a_graph_of_any_size() {
    let rules = "-e `param g: digraph; state at; move at = v for v in neighbours(g, at)`";
    assert_eq!(winning(&format!("{rules} path:100000 99000"), "v"), [99001]);
    assert_eq!(outcome(&format!("{rules} 5-1e15,1e15-7 5")), "loss");
}

#[test]
fn boards_and_characters_are_shown_as_such() {
    let explained = text("explain domineering 2x2");
    assert!(explained.contains("Moves from:\n      01\n    0 ..\n    1 ..\n"), "{explained}");
    assert!(explained.contains("0 #.\n       1 #.\n"), "{explained}");
    let paint = r#"-e `state s: text in ".01"; move s[i] = c for i in indices(s) if s[i] == '.' for c in "01"`"#;
    assert!(text(&format!("solve {paint} .")).contains("i = 0, c = '0'"));
    assert_eq!(json(&format!("solve {paint} ."))["winning_moves"][0]["with"]["c"], "0");
    for typed in ["0 1", "0 '1'", "i=0, c=1"] {
        let played = with_input(&format!("play {paint} ."), typed).out;
        assert!(played.contains(r#"ends at s = "1""#), "{played}");
    }
    let played = with_input("play tic-tac-toe", "(1, 1)\n").out;
    assert!(played.contains("\n    1 .X.\n"), "{played}");
}

#[test]
fn the_second_player_may_start() {
    assert_eq!([outcome("domineering 2x1"), outcome("domineering 2x1 --turn 1")], ["win", "loss"]);
    assert!(text("solve domineering 1x2 --turn 1").starts_with("Second player wins."));
    assert!(text("explain domineering 1x2 --turn 1").contains("1. Second: "));
    assert!(text("solve nim 0 --turn 1").starts_with("First player wins."));
    assert!(with_input("play domineering 1x2 --turn 1", "").out.contains("I win."));
    let uneven = "-e `state n in 0..; move n -= 1 + turn`";
    assert_eq!(json(&format!("table {uneven} 1..1 --turn 1"))["rows"][0]["outcome"], "loss");
    assert!(text(&format!("check {uneven} 0..9 --turn 1 --claim `n % 3 == 2`")).contains("holds"));
    fails("solve nim 1 --turn 2", 2, "--turn");
}

#[test]
fn formulas_are_over_boards_and_graphs_too() {
    let cells =
        "state b: board in \".#\"; move b[r][c] = '#' for r, c in cells(b) if b[r][c] == '.'";
    let edges = "state g: graph; move g -= [(u, v)] for u, v in edges(g)";
    for (rules, feature) in [(cells, "count(row, '.')"), (edges, "len(edges(g))")] {
        let formula = json(&format!("pattern -e `{rules}`"))["wins_when"].take();
        assert!(formula.as_str().unwrap().contains(feature), "{formula}");
    }
}

#[test]
fn catalogue_games_have_their_known_values() {
    let grundy = |inputs: String| json(&format!("solve {inputs} --grundy"))["grundy"].take();
    assert_eq!([3, 4, 5, 6].map(|n| grundy(format!("cram 3x{n}"))), [0, 1, 1, 4]);
    assert_eq!([1, 2, 3, 4, 5].map(|n| grundy(format!("node-kayles grid:3x{n}"))), [2, 1, 1, 0, 3]);
    assert_eq!(grundy("node-kayles path:3 + path:1".into()), 3);
    // Who wins: Left or Right whoever starts, the Next player or the Previous.
    for (inputs, class) in [
        ("domineering 3x3", 'N'),
        ("domineering 2x4", 'R'),
        ("domineering 2x5", 'L'),
        ("clobber XOXO", 'N'),
        ("clobber XOXOXO", 'P'),
        ("amazons X.|#O", 'N'),
        ("amazons X.#O", 'L'),
        ("nogo 1x4", 'P'),
        ("nogo 1x2", 'N'),
        ("toppling-dominoes XO", 'N'),
        ("toppling-dominoes XOX", 'L'),
        ("toads-and-frogs TFTFT.F", 'N'),
        ("toads-and-frogs TFT.TFF", 'L'),
        ("snort path:4", 'N'),
        ("col path:2", 'P'),
        ("hackenbush [[0,1],[1,2],[2,3]] XOO", 'L'),
        ("hackenbush [[0,1],[0,1]] XO", 'P'),
        ("hackenbush [[0,1],[1,2]] #O", 'N'),
        ("tic-tac-toe", 'D'),
        ("tic-tac-toe XX.|OO.|...", 'N'),
        ("connect-four 4x4", 'D'),
    ] {
        let wanted = match class {
            'L' => ["win", "loss"],
            'R' => ["loss", "win"],
            'N' => ["win", "win"],
            'P' => ["loss", "loss"],
            _ => ["draw", "draw"],
        };
        assert_eq!(
            [0, 1].map(|turn| outcome(&format!("{inputs} --turn {turn}"))),
            wanted,
            "{inputs}"
        );
    }
}
