//! Remoteness, and a solver across calls with budgets of their own.

#[path = "support/ask.rs"]
mod ask;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ask::ask;
use caniwin::{Budget, Engine, ErrorKind, Outcome, Question, Rules, Solver};
use serde_json::json;

#[test]
fn adding_or_taking_a_triangular_number_has_the_published_remoteness() {
    // OEIS A006019. Play has no bound.
    let source = "state n in 0..; let k = (isqrt(8 * n + 1) - 1) // 2
move n += sign * k * (k + 1) // 2 if n > 0 for sign in [1, -1]";
    let request =
        json!({"command": "table", "rules": source, "words": ["0..7"], "remoteness": true});
    let table = ask(&mut Solver::default(), &request);
    let found: Vec<_> =
        table["rows"].as_array().unwrap().iter().map(|row| &row["remoteness"]).collect();
    assert_eq!(found, [0, 1, 2, 1, 6, 3, 1, 5]);
}

#[test]
fn a_line_that_may_not_be_the_shortest_is_marked() {
    let is_shortest = |game, n| {
        let request = json!({"command": "explain", "words": [game, n]});
        ask(&mut Solver::default(), &request)["shortest_line"].as_bool().unwrap()
    };
    assert!(is_shortest("divisor", "100"));
    assert!(!is_shortest("divisor", "2^50"));
    assert!(is_shortest("nim", "2^50"), "it is won in one move");
}

#[test]
fn a_solver_keeps_its_work_through_a_cancellation_and_a_time_out() {
    let position = Rules::named("juniper-green").unwrap().start([27]).unwrap();
    let question = Question::default().grundy(true);
    for engine in [Engine::Auto, Engine::Reference] {
        let wanted = Solver::default().solve(&position, question).unwrap().grundy;
        let mut solver =
            Solver::new(Budget::default().with_timeout(Duration::ZERO)).with_engine(engine);
        assert_eq!(solver.solve(&position, question).unwrap_err().kind(), ErrorKind::Time);

        // Each call is cancelled after a little work, so only work that is kept can finish the job.
        let mut calls = 0;
        let solution = loop {
            let (budget, reports) = (Budget::default(), Arc::new(AtomicU64::new(0)));
            let cancel = budget.canceller();
            solver.set_budget(&budget.with_progress(move |_| {
                if reports.fetch_add(1, Ordering::Relaxed) == 20 {
                    cancel.cancel();
                }
            }));
            calls += 1;
            match solver.solve(&position, question) {
                Ok(solution) => break solution,
                Err(error) => assert!(error.kind() == ErrorKind::Cancelled && calls < 100_000),
            }
        };
        assert!(calls > 2);
        assert_eq!(solution.grundy, wanted);
    }
}

#[test]
fn a_smaller_budget_drops_what_no_longer_fits() {
    let rules = Rules::parse("state n in 0..; move n -= 1 + n % 2").unwrap();
    let mut solver = Solver::default().with_engine(Engine::Reference);
    solver.solve(&rules.start([200_000]).unwrap(), Question::default()).unwrap();
    solver.set_budget(&Budget::default().with_memory(1 << 20));
    let other = Rules::named("nim").unwrap().start([3]).unwrap();
    assert_eq!(solver.solve(&other, Question::default()).unwrap().outcome, Outcome::Win);
}
