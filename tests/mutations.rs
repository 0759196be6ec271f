//! No text makes the front end panic, and what it accepts runs without panicking.

use std::time::Duration;

use caniwin::{Budget, Question, Rules, Solver, catalogue};
use serde_json::json;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "[", "]", "{", "}", ",", ":", ";", "\n", "\n  ", "..", "-", "+", "*", "**", "//", "%", "<<", "=",
    "==", "<", "in", "not", "if", "else", "for", "and", "turn", "into", "score", "true", "\"", "'", "#", "é",
    "，", "\t", "\0", "0", "-1", "127", "9223372036854775807", "[]", "{}", "(1, 2)", "len", "min", "sorted",
    "reversed", "without", "state", "param", "let", "move", "misere", "payoff", "list", "set", "n", "x",
];

fn mutate(source: &str, rng: &mut fastrand::Rng) -> String {
    let code: String = source.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
    let characters: Vec<char> = code.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
    let mut tokens: Vec<String> = runs.map(String::from_iter).collect();
    for _ in 0..rng.usize(1..4) {
        let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
        match rng.u8(..5) {
            0 => tokens[at].clear(),
            1 => tokens[at] = tokens[other].clone(),
            2 => tokens[at] = PIECES[rng.usize(..PIECES.len())].into(),
            3 => tokens[at] = tokens[at].repeat(rng.usize(2..500)),
            _ => tokens.insert(at, format!(" {} ", PIECES[rng.usize(..PIECES.len())])),
        }
    }
    tokens.concat()
}

#[test]
fn mutated_rules_never_panic() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut accepted = 0;
    for _ in 0..40_000 {
        let source = mutate(catalogue()[rng.usize(..catalogue().len())].source, &mut rng);
        let Ok(rules) = Rules::parse(&source) else { continue };
        accepted += 1;
        let budget = Budget::default().with_memory(1 << 20).with_timeout(Duration::from_millis(10));
        let words = vec!["3"; rules.input_names().count()];
        let request = json!({"command": "solve", "rules": source, "words": words, "all": true});
        let request = serde_json::from_str(&request.to_string()).unwrap();
        Solver::default().isolated().respond(&request, &budget);
    }
    assert!(accepted > 1000, "{accepted}");
}

#[test]
fn the_deepest_rules_fit_a_small_stack() {
    let chain = |link: &str, count| format!("state n in 0..; move n -= 1{}", link.repeat(count));
    let nest = |open: &str, close: &str, depth| {
        chain("", 0) + &format!(" * {}1{}", open.repeat(depth), close.repeat(depth))
    };
    let shorthands = |count| {
        let lets: String =
            (0..count).map(|it| format!("let f{}(x) = f{it}(x * n // n); ", it + 1)).collect();
        format!("state n in 0..; let f0(x) = x; {lets} move n -= f{count}(1) if n > 0")
    };
    for source in [
        chain(" + 0 * n", 390),
        chain(" if true", 200),
        nest("abs(", ")", 199),
        nest("[", "][0]", 190),
        shorthands(150),
    ] {
        let position = Rules::parse(&source).unwrap().start([30_001]).unwrap();
        assert_eq!(
            Solver::default().solve(&position, Question::default()).unwrap().winning_moves.len(),
            1
        );
    }
    for source in [
        chain(" + n", 100_000),
        chain(" if true", 201),
        nest("-", "", 100_000),
        nest("", "[0]", 100_000),
        shorthands(5000),
    ] {
        assert!(Rules::parse(&source).unwrap_err().to_string().contains("200 deep"));
    }
}
