//! Lists far too large for search, and lists whose order doesn't matter.

use serde_json::Value as Json;

use crate::run::{fails, json, outcome, text, with_input};

const LIST: &str = "state a: list in 0..;";
const NIM: &str = "move a[i] -= x for i in indices(a) for x in 1..a[i]";
const KAYLES: &str = "move a = a[:i] + [p for p in [x, a[i] - k - x] if p > 0] + a[i + 1:] \
                      for k in 1..2 for i in indices(a) for x in 0..a[i] - k";

type GrundyValue = fn(i64) -> i64;

fn long_list() -> Vec<i64> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..200_000).map(|_| rng.i64(1..=1_000_000_000)).collect()
}

#[track_caller]
fn run_on(line: &str, items: &[i64]) -> String {
    let ran = with_input(&format!("{line} @-"), format!("{items:?}"));
    assert_eq!(ran.code, 0, "{line}: {}", ran.err);
    ran.out
}

#[track_caller]
fn solve(rules: &str, items: &[i64]) -> Json {
    serde_json::from_str(&run_on(&format!("solve --json -e `{rules}`"), items)).unwrap()
}

fn kayles(row: i64) -> i64 {
    let row = if row < 72 { row } else { 72 + row % 12 };
    let values =
        "012314321426412714321467412854721867412314721827412814721427412814721867412814721827";
    i64::from(values.as_bytes()[row as usize] - b'0')
}

#[test]
fn a_long_list_gets_a_move_that_leaves_a_xor_of_zero() {
    let games: [(&str, GrundyValue); 6] = [
        (NIM, |heap| heap),
        (
            "move a = without(a, i) + ([m] if m > 0 else []) for i in indices(a) for m in 0..a[i] - 1",
            |heap| heap,
        ),
        ("param k = 999; move a[i] -= x for x in 1..k for i in 0..len(a) - 1", |heap| heap % 1000),
        ("move a[i] -= x for i in indices(a) for x in [1, 3, 4]", |heap| {
            [0, 1, 0, 1, 2, 3, 2][heap as usize % 7]
        }),
        ("move a[i] -= x for i in indices(a) for x in 1..a[i] - 1 if a[i] % x == 0", |heap| {
            heap.trailing_zeros().into()
        }),
        (KAYLES, kayles),
    ];
    for (rule, grundy) in games {
        let mut items = long_list();
        let xor = |items: &[i64]| items.iter().fold(0, |xor, &item| xor ^ grundy(item));
        items.extend((xor(&items) == 0).then_some(6));
        let mut answer = solve(&format!("{LIST} {rule}"), &items);
        assert_eq!(answer["outcome"], "win", "{rule}");
        let left = answer["winning_moves"][0]["to"][0]["a"].take();
        assert_eq!(xor(&serde_json::from_value::<Vec<i64>>(left).unwrap()), 0, "{rule}");
    }
}

#[test]
fn a_long_list_is_shown_in_short() {
    let items = long_list();
    assert!(run_on(&format!("solve -e `{LIST} {NIM}; {NIM}`"), &items).len() < 1000);
    let explained = run_on("explain nim-heaps", &items);
    assert!(explained.contains("… and more") && explained.contains("… and play goes on"));
    // A copy of the list for each move would take more.
    let ran = with_input("solve nim-heaps @- --all --memory 30M", format!("{:?}", &items[..3000]));
    assert!(ran.code == 0 && ran.out.contains("Winning moves"), "{}", ran.err);
}

#[test]
fn misere_nim_on_a_list_follows_bouton() {
    let rules = format!("{LIST} {NIM}; misere");
    let mut items = vec![1; 1001];
    assert_eq!(solve(&rules, &items)["outcome"], "loss");
    items.push(1_000_000_000);
    assert_eq!(solve(&rules, &items)["winning_moves"][0]["with"]["x"], 1_000_000_000);
}

#[test]
fn large_heaps_have_all_their_winning_moves_and_join_sums() {
    let answer = json("solve nim-heaps 10^9,10^9+1,10^9+2,5 --all --grundy");
    assert_eq!(answer["grundy"], 1_000_000_006);
    assert_eq!(answer["winning_moves"].as_array().unwrap().len(), 3);
    assert_eq!(outcome("nim-heaps 10^9,10^9+6 + nim 4 + kayles 2"), "loss");
    assert!(text("solve nim 1 + nim-heaps 10^9,3").contains("in part 2, i = 0, x = 999999998"));
}

#[test]
fn rules_that_ignore_order_get_a_sorted_key() {
    let pairs = "for i in indices(a) for j in i + 1..len(a) - 1";
    let moore = format!(
        "{LIST} move a[i] -= x, a[j] -= y {pairs} for x in 0..a[i] for y in 0..a[j] if x + y > 0"
    );
    let merge = format!("{LIST} move a = without(without(a, j), i) + [a[i] + a[j]] {pairs}");
    // Moore: a loss has a multiple of three ones in each binary place.
    for (rules, items) in [(&moore, "7,3,5,6,1,2,4,7,7"), (&merge, "3,1,2,1,1,3,2,1,2,1,1,2,1")] {
        let ran = with_input(&format!("solve -e `{rules}` {items} --verbose --json"), "");
        assert!(ran.err.contains("ignore the order of `a`"), "{}", ran.err);
        assert!(ran.out.contains("\"loss\""), "{}", ran.out);
    }
}

#[test]
fn a_fault_names_the_list_as_it_was_given() {
    let rules = format!("{LIST} move a[i] -= 6 // (a[i] - 2) for i in indices(a) if a[i] > 1");
    fails(&format!("solve -e `{rules}` 1,2,0"), 2, "at a = [1, 2, 0], with i = 1");
}

#[test]
fn saying_that_the_last_counter_wins_leaves_a_sum() {
    for condition in ["sum(a) == 0", "max(a) == 0", "all(x == 0 for x in a)"] {
        for list in [LIST, "state a: list;"] {
            let rules = format!("-e `{list} {NIM}; mover wins if {condition}`");
            assert_eq!(outcome(&format!("{rules} 1000,2000,3000,4001")), "win");
            assert_eq!(outcome(&format!("{rules} 1024,2048,3072")), "loss");
        }
    }
}
