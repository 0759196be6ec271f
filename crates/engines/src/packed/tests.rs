use std::sync::Arc;

use super::oracle::enter_reversed;
use crate::demand::{Circumstances, Demand};
use crate::oracle::{Entry, Job, Turn, unwatched};
use crate::race::Step;
use crate::search::Reference;
use caniwin_core::runtime::Budget;
use caniwin_core::runtime::system::seeds;
use caniwin_core::values::{Measure, Measured};
use caniwin_lang::{Instance, Interval, State, Value, compile};

#[test]
fn scores_with_lines_cut_off_match_plain_search() {
    for seed in seeds(30) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [a, b, c] = [(); 3].map(|()| rng.u8(1..20));
        let source = format!(
            "state n in 0..60; state last in 0..60\n\
             move n -= x, last = x score (x * {a} + last * n) % {b} - 4 for x in 1..n\n\
             payoff last * {c} % 7"
        );
        let program = Arc::new(compile("the game", &source).unwrap());
        let instance = Arc::new(Instance {
            program,
            params: Vec::new(),
            ranges: vec![Interval::new(0, 60); 2],
        });
        let (measure, budget) = (Measure::Score, Budget::default());
        let mut reference = Reference::as_written(&instance, measure, &budget);
        let start = |n: i64| State {
            fields: [Value::Int(n), Value::Int(0)].into_iter().collect(),
            turn: 0,
        };
        let mut demand = Demand::new(&instance, Circumstances { games: 1, streams: false });
        demand.ask_for(&start(40));
        let (checkpoint, scratch, theorems) = Default::default();
        let job = Job { instance, measure, budget, checkpoint, scratch, theorems };
        let Ok(Entry::Entered(mut scout)) = enter_reversed(&job, &mut demand) else {
            panic!("{source}")
        };
        // Later starts find positions that earlier ones have left unsolved.
        for state in [40, 12, 39, 25].map(start) {
            let wanted = reference.value(&state, &mut unwatched).unwrap().unwrap();
            let found = scout.value(&state, &mut Turn { demand: &mut demand, listener: None });
            assert!(
                matches!(found, Ok(Step::Done(Measured::Score(it))) if it == wanted),
                "{source}"
            );
        }
    }
}
