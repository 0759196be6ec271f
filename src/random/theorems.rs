//! One planner is asked questions of every kind in turn, and theorems answer in place of its engines.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::{planner, seeds};
use crate::{Engine, Outcome, Position, Question, Rules};
use caniwin_prove::pattern;
use caniwin_solve::Patience;
use caniwin_solve::Planner;
use caniwin_solve::space::Space;

/// Linear rules, of which something can be proved. Those with `into` are solved by Grundy values
/// even where only the winner is asked.
fn provable_rules(rng: &mut Rng) -> String {
    let (k, j) = (rng.i64(1..4), rng.i64(2..6));
    let moves = [
        format!("n -= x for x in [{k}, {j}]"),
        format!("n -= x for x in {k}..{k} + {j}"),
        format!("n -= x for x in 1..{j}; misere"),
        format!("n -= x for x in 1..{j}; draw if n == {k}"),
        format!("n -= x for x in 1..{j}; mover wins if n <= {k}"),
        format!("into [n - x] for x in [{k}, {j}]"),
        format!("into [n - x] for x in 1..{j}; move into [] if n == {k} + {j}"),
        "into [a, n - k - a] for k in [1, 3] for a in 0..n - k".into(),
        format!("into [a, n - k - a] for k in 1..2 for a in 0..n - k; move into [] if n == {k}"),
        format!("into [a, n - {k} - a] for a in 0..n - {k}"),
    ];
    format!("state n in 0..; move {}", moves[rng.usize(..moves.len())])
}

/// It looks for a theorem at once, whatever the position.
fn impatient_planner() -> Planner {
    let mut planner = planner(Engine::Auto);
    planner.context.patience = Patience { large_box: 0.0, first_try: 0 };
    planner
}

fn has_used_a_theorem(planner: &Planner) -> bool {
    planner.engines().iter().any(|(name, _)| name.starts_with("proved"))
}

/// All that every engine must say alike, or the error.
fn answer(planner: &mut Planner, position: &Position, question: Question) -> String {
    let solved = pattern::solve(planner, position, question).map(|mut solution| {
        if !question.all_moves {
            for choice in solution.winning_moves.drain(..) {
                let left = position.after(&choice);
                let reply = pattern::solve(
                    &mut self::planner(Engine::Reference),
                    &left,
                    Question::default(),
                );
                assert_eq!(reply.unwrap().outcome, Outcome::Loss, "{choice} in {position}");
            }
        }
        let moves: Vec<_> = solution.winning_moves.iter().map(ToString::to_string).collect();
        (solution.outcome, solution.grundy, moves)
    });
    format!("{solved:?}")
}

#[test]
fn one_planner_with_theorems_matches_a_fresh_search() {
    let mut with_theorems = 0;
    for seed in seeds(24) {
        let mut rng = Rng::with_seed(seed);
        let source = provable_rules(&mut rng);
        let (rules, mut kept) = (Rules::parse(&source).unwrap(), impatient_planner());
        let heap = |rng: &mut Rng| rules.inputs(&[rng.i64(1..30).to_string()]).unwrap();
        for turn in 0..12 {
            // The first question is the plainest, so that its theorem is there for the others.
            let mut asks = || turn > 0 && rng.bool();
            let (all_moves, grundy, is_sum) = (asks(), asks(), asks());
            let question = Question::default().all_moves(all_moves).grundy(grundy);
            let inputs = if is_sum { heap(&mut rng).plus(heap(&mut rng)) } else { heap(&mut rng) };
            let position = inputs.position(kept.budget()).unwrap();
            assert_eq!(
                answer(&mut kept, &position, question),
                answer(&mut planner(Engine::Reference), &position, question),
                "{question:?} at {position} in\n{source}"
            );
        }
        with_theorems += u64::from(has_used_a_theorem(&kept));
    }
    assert!(2 * with_theorems >= seeds(24).end, "only {with_theorems} games had a theorem");
}

#[test]
fn far_rows_with_theorems_match_a_fresh_search() {
    let mut with_theorems = 0;
    for seed in seeds(12) {
        let mut rng = Rng::with_seed(seed);
        let source = provable_rules(&mut rng);
        let (first, question) = (rng.i64(3000..3100), Question::default().grundy(rng.bool()));
        let rules = Rules::parse(&source).unwrap();
        let inputs = rules.inputs(&[format!("{first}..{}", first + 2)]).unwrap();
        let rows = |planner: &mut Planner| {
            let mut rows = Vec::new();
            pattern::prove_for_rows(planner, &inputs, question)?;
            let found = planner.table(&inputs, question, &[], |row| {
                rows.push((row.outcome, row.grundy));
                ControlFlow::Continue(())
            });
            found.map(|()| rows)
        };
        let mut proving = impatient_planner();
        assert_eq!(rows(&mut proving), rows(&mut planner(Engine::Search)), "{source}");
        with_theorems += u64::from(has_used_a_theorem(&proving));
    }
    assert!(2 * with_theorems >= seeds(12).end, "only {with_theorems} games had a theorem");
}

#[test]
fn judged_cases_with_theorems_match_a_fresh_search() {
    for seed in seeds(12) {
        let mut rng = Rng::with_seed(seed);
        let source = provable_rules(&mut rng);
        let inputs = Rules::parse(&source).unwrap().inputs(&[""; 0]).unwrap();
        let space = Space::of_contest(&inputs, Default::default()).unwrap();
        let cases: Vec<_> = (0..20).map(|_| space.case([rng.i64(0..40).into()])).collect();
        let mut answers = Vec::new();
        pattern::judge_cases(&mut impatient_planner(), &space, &cases, &mut answers).unwrap();
        for (case, truth) in cases.iter().zip(answers) {
            let mut fresh = planner(Engine::Reference);
            let position = space.position(case, fresh.budget()).unwrap().unwrap();
            let wanted = fresh.evaluate(&position, false).unwrap();
            assert_eq!((truth.value, truth.outcome), (wanted.value, wanted.outcome()), "{source}");
        }
    }
}
