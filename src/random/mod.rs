//! Every way of solving must match the interpreter on random rules, errors included.

mod expressions;
pub mod games;
mod heaps;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use games::Sample;

use crate::{Budget, Engine, ErrorKind, Outcome, Question, Result, Rules, Solver};

/// Seeds from 0, or as many as `CANIWIN_SEEDS` asks for.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CANIWIN_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn solver(engine: Engine) -> Solver {
    Solver::new(Budget::default().with_threads(1).with_memory(if engine == Engine::Reference {
        4 << 20
    } else {
        1 << 30
    }))
    .with_engine(engine)
}

fn solve(
    solver: &mut Solver,
    rules: &Rules,
    sample: &Sample,
    question: Question,
) -> Result<String> {
    let mut position = rules.inputs(&sample.inputs)?.position(solver.budget())?;
    let solution = solver.solve(&position, question)?;
    let moves: Vec<_> = solution
        .winning_moves
        .iter()
        .filter(|_| question.all_moves)
        .map(|it| it.to_string())
        .collect();
    if question.all_moves && solution.outcome == Outcome::Win {
        // Best play must end, whatever was solved before.
        for count in 0.. {
            let Ok(Some(choice)) = solver.best_move(&position) else { break };
            position = position.after(&choice);
            assert!(count < 10_000, "best play goes round in a circle in\n{}", sample.source);
        }
    }
    Ok(format!("{} {:?} {:?} {moves:?}", solution.outcome, solution.grundy, solution.score))
}

fn table(
    solver: &mut Solver,
    rules: &Rules,
    sample: &Sample,
    question: Question,
) -> Result<String> {
    let mut rows = String::new();
    solver.table(&rules.inputs(&sample.ranges)?, question, |row| {
        rows += &format!("{} {:?} {:?};", row.outcome, row.grundy, row.score);
        ControlFlow::Continue(())
    })?;
    Ok(rows)
}

/// Compares the engines on each sample, and checks that all those `expected` took part.
fn compare(samples: impl Iterator<Item = Sample>, expected: &[&str]) {
    let mut used = BTreeSet::new();
    let plain = Question::default();
    for sample in samples {
        let rules = Rules::parse(&sample.source)
            .unwrap_or_else(|error| panic!("{error}\n{}", sample.source));
        let questions = [plain, plain.all_moves(true), plain.all_moves(true).grundy(true)];
        let solves =
            questions.map(|question| (solve as fn(&mut _, &_, &_, _) -> Result<String>, question));
        for (ask, question) in
            solves.into_iter().chain([plain, plain.grundy(true)].map(|it| (table as _, it)))
        {
            let wanted = ask(&mut solver(Engine::Reference), &rules, &sample, question);
            match &wanted {
                Err(error) if error.kind() == ErrorKind::Memory => break,
                Err(error) if error.kind() == ErrorKind::Rules => _ = used.insert("error".into()),
                _ => {}
            }
            let mut fast = solver(Engine::Auto);
            let (found, engines) = (ask(&mut fast, &rules, &sample, question), fast.engines());
            assert!(
                found == wanted,
                "{found:?}\n{wanted:?}\n{engines:?} {question:?} {:?}\n{}",
                sample.ranges,
                sample.source
            );
            used.extend(engines.into_iter().map(|it| it.0));
        }
    }
    for name in expected.iter().filter(|it| cfg!(feature = "jit") || !it.contains("compiled")) {
        assert!(used.iter().any(|it| it.contains(name)), "no sample used {name}: {used:?}");
    }
}

#[test]
fn any_rules_match_the_interpreter() {
    compare(
        seeds(300).map(games::wild),
        &["sweep (compiled)", "search (compiled)", "interpreted", "error"],
    );
}

#[test]
fn analyses_of_arithmetic_match_the_interpreter() {
    compare(
        seeds(150).map(games::arithmetical),
        &["marking", "lines", "windows", "sweep (compiled)", "search (compiled)"],
    );
}

#[test]
fn pool_games_in_any_spelling_match_the_interpreter() {
    compare(seeds(300).map(games::pool), &["pool", "search (compiled)"]);
}

#[test]
fn heap_games_in_any_spelling_match_the_interpreter() {
    compare(
        seeds(150).map(heaps::heap),
        &["Nim", "closed form", "proved period", "bit planes", "compiled"],
    );
}
