//! The general search, through the `Game` trait.

use std::ops::ControlFlow;

use caniwin::{Budget, ErrorKind, Game, Outcome, Search};

struct Edges(Vec<Vec<usize>>);

impl Game for &Edges {
    type Position = usize;
    type Move = usize;

    fn moves(
        &self,
        &at: &usize,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0[at].iter().try_for_each(|&to| visit(to, to))
    }
}

/// Outcomes by repeating the definition until nothing changes.
fn by_definition(edges: &Edges) -> Vec<Outcome> {
    let mut known = vec![Outcome::Draw; edges.0.len()];
    for _ in 0..=known.len() {
        let best = |moves: &Vec<usize>| moves.iter().map(|&to| known[to].opposite()).max();
        known = edges.0.iter().map(|moves| best(moves).unwrap_or(Outcome::Loss)).collect();
    }
    known
}

#[test]
fn graphs_with_cycles_match_the_definition() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let (size, degree) = (rng.usize(1..30), [3, 4, 20][rng.usize(..3)]);
        let moves = |_| (0..rng.usize(..degree)).map(|_| rng.usize(..size)).collect();
        let edges = Edges((0..size).map(moves).collect());
        let mut search = Search::new(&edges, &Budget::default());
        let found: Vec<_> = (0..size).map(|at| search.outcome(&at).unwrap()).collect();
        assert_eq!(found, by_definition(&edges), "{:?}", edges.0);
    }
}

#[test]
fn grundy_values_refuse_cycles() {
    let edges = Edges(vec![vec![1], vec![0]]);
    let error = Search::new(&edges, &Budget::default()).grundy(&0).unwrap_err();
    assert!(error.to_string().contains("cycle"));
}

#[test]
fn a_search_reports_progress_and_can_be_cancelled() {
    let edges =
        Edges((0..100_000usize).map(|at| at.checked_sub(1).into_iter().collect()).collect());
    let budget = Budget::default();
    let cancel = budget.canceller();
    let budget = budget.with_progress(move |_| cancel.cancel());
    assert_eq!(
        Search::new(&edges, &budget).outcome(&99_999).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}
