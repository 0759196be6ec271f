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
