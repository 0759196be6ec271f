//! Random games get claims that are built to be false somewhere, and none may be proved.

use caniwin::{Budget, Engine, Solver};
use fastrand::Rng;
use serde_json::json;

use crate::ask::{ask, ask_within};

/// A parameter, and a condition that holds for some of its values but not for the first.
struct Parameter {
    declaration: &'static str,
    is_special: String,
}

fn parameter(kind: u64, rng: &mut Rng) -> Parameter {
    let size = rng.choice([3, 40, 100_000, 10i64.pow(15)]).unwrap();
    let (declaration, is_special) = match kind % 8 {
        0 => ("param p: bool", "p".into()),
        1 => ("param p in 0..", format!("p == {size}")),
        2 => ("param p", format!("p == -{size}")),
        3 => ("param p in -5..9", "p == -4".into()),
        4 => ("param p: set", format!("{} in p", size % 97)),
        5 => ("param p: set in 2..5", "p == {2, 3, 5}".into()),
        6 => ("param p: list", format!("-{size} in p")),
        _ => ("param p: list in 0..1", format!("len(p) == {}", size.min(6))),
    };
    Parameter { declaration, is_special }
}

/// The moves of a subtraction game, and the true condition for its wins, read off a reference table.
fn subtraction_game(rng: &mut Rng) -> (String, String) {
    let (small, large) = (rng.usize(1..4), rng.usize(4..7));
    let misere = if rng.bool() { "; misere" } else { "" };
    let moves = format!("move n -= x for x in [{small}, {large}]{misere}");
    let request = json!({"command": "table", "rules": format!("state n in 0..; {moves}"), "words": ["0..199"]});
    let table = ask(&mut Solver::default().with_engine(Engine::Reference), &request);
    let rows = table["rows"].as_array().unwrap();
    let wins: Vec<bool> = rows.iter().map(|row| row["outcome"] == "win").collect();
    let period = (1..50).find(|&period| wins[period..] == wins[..200 - period]).unwrap();
    let winning: Vec<usize> = (0..period).filter(|&n| wins[n]).collect();
    (moves, format!("n % {period} in {winning:?}"))
}

/// Where the rules are found to divide by zero, nothing is.
fn is_proved(rules: &str, claim: &str, solver: &mut Solver) -> bool {
    // Short ranges are quick, and leave it to the proof to notice the flaw.
    let ranges = match rules.starts_with("param p:") {
        true => &["n=0..12"][..],
        false => &["n=0..12", "p=0..2"],
    };
    let request = json!({"command": "check", "rules": rules, "words": ranges, "claim": claim});
    let report = ask_within(solver, &request, &Budget::default().with_threads(1));
    let error = report["error"]["message"].as_str();
    assert!(error.is_none_or(|error| error.contains("by zero")), "{report}\n{rules}\n{claim}");
    report["standing"] == "proved"
}

#[test]
fn no_false_claim_is_proved() {
    let seeds = std::env::var("CANIWIN_SEEDS").map_or(32, |count| count.parse().unwrap());
    let mut true_and_proved = 0;
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let Parameter { declaration, is_special } = parameter(seed, &mut rng);
        let (moves, truth) = subtraction_game(&mut rng);
        // Without Z3, proofs by period are not hidden behind those by induction.
        let solver = Solver::default();
        let mut solver = if rng.bool() { solver } else { solver.isolated() };
        // Collections that refute nothing are tried for seconds, so they get a flaw in reach.
        let has_collection = declaration.contains("list") || declaration == "param p: set";
        let heaps = if has_collection { &[0, 7][..] } else { &[0, 7, 500, 70_000, 10i64.pow(14)] };
        let heap = rng.choice(heaps).unwrap();
        let there = format!("({is_special} and n == {heap})");
        let head = format!("{declaration}; state n in 0..");
        let (rules, claim) = match seed / 8 % 4 {
            0 => (format!("{head}; {moves}"), format!("({truth}) != {there}")),
            1 => (format!("{head}; {moves}; draw if {there}"), format!("{truth} or {there}")),
            2 => {
                (format!("{head}; require 1 // (0 if {there} else 1) == 1; {moves}"), truth.clone())
            }
            _ => {
                // Misère play turns every ending round.
                let is_misere = moves.contains("misere");
                let ending = format!(
                    "next wins if {there} and ({truth}) == {is_misere}; next loses if {there}"
                );
                (format!("{head}; {moves}; {ending}"), truth.clone())
            }
        };
        assert!(!is_proved(&rules, &claim, &mut solver), "{rules}\n{claim}");

        if !has_collection && seed < 8 {
            let rules = format!("{head}; {moves}");
            assert!(is_proved(&rules, &truth, &mut Solver::default()), "{rules}\n{truth}");
            true_and_proved += 1;
        }
    }
    assert!(true_and_proved > 0);
}

/// Rules on a list, and the true condition for their wins.
const LIST_GAMES: [(&str, &str); 3] = [
    (
        "require len(a) >= 2; move a[0] = a[i], a[i] = a[0] - 1 for i in 1..len(a) - 1 if a[0] > 0",
        "min(a) != a[0]",
    ),
    ("move a = without(a, i) for i in indices(a)", "len(a) % 2 == 1"),
    ("move a = without(a, i) for i in indices(a) if a[i] > 2", "sum(x > 2 for x in a) % 2 == 1"),
];

#[test]
fn no_claim_that_holds_only_on_short_lists_is_proved() {
    let standing = |moves: &str, claim: &str| {
        let rules = format!("state a: list in 0..; {moves}");
        let words = ["len(a)=2..3", "a[]=0..3"];
        let request = json!({"command": "check", "rules": rules, "words": words, "claim": claim});
        ask(&mut Solver::default(), &request)["standing"].clone()
    };
    let seeds = std::env::var("CANIWIN_SEEDS").map_or(18, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let (moves, truth) = LIST_GAMES[seed as usize % LIST_GAMES.len()];
        let long = rng.choice([40, 1000, 1_000_000]).unwrap();
        let flaws = [
            format!("len(a) == {long}"),
            format!("count(a, 1) == {long}"),
            format!("sum(x % 2 for x in a) > {long} and min(a) == 1"),
            format!("len(a) > {long} and a[{long}] == max(a)"),
            format!("len(a) > {long} and sum(a) == len(a)"),
            format!("len(a) > {long} and a[-1] != a[0]"),
        ];
        let flaw = &flaws[seed as usize / LIST_GAMES.len() % flaws.len()];
        let claim = format!("({truth}) != ({flaw})");
        assert_ne!(standing(moves, &claim), "proved", "{moves}\n{claim}");
    }
    for (moves, truth) in LIST_GAMES {
        assert_eq!(standing(moves, truth), "proved", "{moves}");
    }
}

#[test]
fn the_list_prover_overlooks_no_position() {
    let take_any = "state a: list in 0..; move a = without(a, i) for i in indices(a)";
    let is_odd = "len(a) % 2 == 1";
    for (rules, claim) in [
        (format!("state n in 0..; {take_any}"), "(len(a) % 2 == 1) != (n == 1000)"),
        (
            take_any.replace(
                "indices(a)",
                "1..len(a) - 1; move a = [] if len(a) == 1 and a[0] < 10**6",
            ),
            is_odd,
        ),
        (
            "state a: list in 0..; move a = without(a, (50 if a[0] == 1000 else 0)) if len(a) > 0"
                .into(),
            is_odd,
        ),
        (
            "param a: list in 0..; state n in 0..; move n -= 1".into(),
            "n % 2 == 1 or (n > 1000 and n // -2 < 0)",
        ),
        (
            "param a: list in 0..; state n in 0..; move n -= 1".into(),
            "n % 2 == 1 or (n > 1000 and any(1 // (1 - i) == 1 for i in 0..1))",
        ),
        (format!("{take_any}; misere"), "len(a) % 2 == 0 and max(a) >= 0"),
    ] {
        let words = ["len(a)=1..3", "a[]=0..3", "n=0..3"];
        let words = &words[..if rules.contains("state n") { 3 } else { 2 }];
        let request = json!({"command": "check", "rules": rules, "words": words, "claim": claim});
        assert_ne!(ask(&mut Solver::default(), &request)["standing"], "proved", "{rules}\n{claim}");
    }
}
