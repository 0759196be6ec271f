//! Games with cycles, and counts over partisan parts. The figures are those of cgt-tools, CGSuite and Project Euler.

use serde_json::{Value as Json, json};

use crate::run::{all_refused, json, outcome, rows, text};

const ROUND: &str = "tests/games/round.game";

fn keys<const N: usize>(line: &str, keys: [&str; N]) -> Json {
    let answer = json(line);
    json!(keys.map(|key| answer[key].clone()).to_vec())
}

#[test]
fn impartial_cycles_have_smiths_values() {
    let values = |inputs: &str| {
        let table = text(&format!("table {ROUND} {inputs} --grundy"));
        Vec::from_iter(table.lines().skip(1).filter_map(|line| line.split(' ').next_back()))
            .join(" ")
    };
    assert_eq!(values("7 1,2,5 0..6"), "0 1 2 0 1 2 0");
    assert_eq!(values("4 2 0..3"), "0 ∞ 1 ∞");
    assert_eq!(values("5 1,3 0..4"), "0 ∞(0) ∞(0) ∞(0) 0");
    let row = rows(&format!("{ROUND} 5 1,3 0..1 --grundy")).remove(1);
    assert_eq!((row.get("grundy"), &row["loopy"]), (Some(&Json::Null), &json!([0])));
    let solved = keys(&format!("solve {ROUND} 4 2 1 --grundy"), ["outcome", "grundy", "loopy"]);
    assert_eq!(solved, json!(["draw", null, []]));
    let counts = ["wins", "losses", "draws", "grundy_max"];
    assert_eq!(
        keys(&format!("table {ROUND} 4 2 0..3 --summary --grundy"), counts),
        json!([1, 1, 2, 1])
    );
}

#[test]
fn they_add_to_heaps_of_any_size() {
    assert_eq!(outcome(&format!("{ROUND} 5 1,3 1 + 3")), "draw");
    assert_eq!(outcome(&format!("{ROUND} 5 1,3 1 + nim 10^18")), "draw");
    let won = json(&format!("solve {ROUND} 7 1,2,5 2 + nim 10^18"));
    assert_eq!(won["winning_moves"][0]["to"], json!([{"n": 2}]));
    let counts = ["wins", "losses", "draws"];
    assert_eq!(
        keys(&format!("table {ROUND} 5 1,3 0..4 + 0..4 --summary"), counts),
        json!([12, 4, 9])
    );
    assert_eq!(
        keys(&format!("table {ROUND} 5 1,3 0..4 --summary --copies 2"), counts),
        json!([12, 4, 9])
    );
    let many = json(&format!("table {ROUND} 5 1,3 0..4 --summary --copies 10^9+1 --mod 1000"));
    assert_eq!(many["losses"], 752);
    assert_eq!(outcome(&format!("{ROUND} 4 2 1 + 2 --misere")), "draw");
}

#[test]
fn partisan_cycles_have_an_onside_and_an_offside() {
    let wanted = json("value `value:{on||0|-1/2} & {1/2|0||off}`")["value"].take();
    assert_eq!(json("value tests/games/backsliding.game TTT..FFF")["value"], wanted);
    let findings = ["value", "class", "left_stop", "mean"];
    assert_eq!(keys("value `value:{0|{dud|},*}`", findings), json!(["^ & v*", "LD", "0", "0"]));
    assert_eq!(keys("value value:on + value:off", findings), json!(["dud", "DD", null, null]));
    assert_eq!(keys("value `value:1 & 0`", findings), json!(["1 & 0", "DL", null, null]));
    assert_eq!(json("value -e `state n in 0..1; move n = n if turn == 0` 0")["value"], "on");
    assert_eq!(outcome("value:over + value:under"), "draw");
    assert_eq!(outcome("value:over + value:under + value:1/64"), "win");
    all_refused(&[
        ("value value:dud -o never.svg", "no thermograph"),
        ("value `value:a{0,{1|1,{*,{1*|1*,a}|*}}|0}`", "no stopper was found"),
        (
            "solve -e `state n in 0..2; move into [n, 1] if n == 2; move n -= 1` 2",
            "ever more parts",
        ),
        (&format!("pattern {ROUND} 4 2 --grundy"), "no cycle"),
    ]);
}

#[test]
fn project_euler_692() {
    let rules = "-e `state n in 0..; state most = n; move n -= x, most = 2 * x for x in 1..most`";
    assert_eq!(
        json(&format!("table {rules} 1..13 --summary --sum `min(winning(x))`"))["sums"]["win"],
        43
    );
}

#[test]
fn sums_of_partisan_copies_are_counted_by_class() {
    let stacks = json("table tests/games/pe860.game 0..1 0..1 --summary --copies 10");
    assert_eq!(stacks["classes"], json!({"L": 492_491, "R": 492_491, "N": 0, "P": 63_594}));
    assert_eq!(json!([stacks["wins"], stacks["losses"]]), json!([492_491, 556_085]));

    let heaps = "-e `state n in 0..; move n -= x for x in [1, 2 + turn]`";
    let numbers = "-e `state n in -3..; move n -= 1 if turn == 0 and n > 0; move n += 1 if turn == 1 and n < 0`";
    let findings = ["wins", "losses", "sums"];
    for (game, range) in [(heaps, "0..5"), (numbers, "-2..3")] {
        let by_copies = |options| {
            keys(
                &format!("table {game} n={range} --summary --copies 3 --sum n {options}"),
                findings,
            )
        };
        let by_rows = |condition| {
            let sum = format!("n={range} + n={range} + n={range}");
            keys(
                &format!(
                    "table {game} {sum} --summary --sum `n + n_2 + n_3` --where `{condition}`"
                ),
                findings,
            )
        };
        assert_eq!(by_copies(""), by_rows("true"));
        assert_eq!(by_copies("--unordered"), by_rows("n <= n_2 <= n_3"));
    }
}

#[test]
fn many_tokens_in_a_list_are_added_up() {
    let rules = "param m in 1..; state a: list in 0..m - 1; \
                 move a[i] = (a[i] + x) % m for i in indices(a) for x in [1, 3] if a[i] > 0";
    let tokens = "1,2,3,4,5,6,7,8,9,10,11,12,13";
    let as_list = json(&format!("solve -e `{rules}` 500 {tokens}"));
    let one = "param m in 1..; state n in 0..m - 1; move n = (n + x) % m for x in [1, 3] if n > 0";
    let as_sum = json(&format!("solve -e `{one}` 500 {}", tokens.replace(',', " + ")));
    assert_eq!(as_list["outcome"], as_sum["outcome"]);
    assert_eq!(as_list["engine"], "list (sum of heaps)");
}

#[test]
fn a_move_to_an_ending_is_shown_as_winning_though_no_engine_keeps_that_position() {
    let rules = "state b: board in \".XO\"; let me = \"XO\"[turn]; \
        move b[r][c] = '.', b[to] = me for r, c in cells(b) if b[r][c] == me \
            for to in neighbours(b, r, c, 6) if b[to] == \"OX\"[turn]; \
        move b[r][c] = me for r, c in cells(b) if b[r][c] == '.' and (r, c) != (0, 1); \
        first wins if 'X' in b[-1]; second wins if count(b[0], 'O') > 1; draw if b[0][0] == 'X'";
    let answer = json(&format!("solve -e `{rules}` O.|O.|O."));
    assert_eq!(answer["winning_moves"].as_array().unwrap().len(), 1, "{answer}");
}
