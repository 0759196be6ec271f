//! Remoteness against its definition, on random graphs with cycles and on random rules.

use indexmap::IndexSet;

use super::{games, planner, seeds};
use crate::{Engine, Outcome, Position, Question, Rules};
use caniwin_prove::pattern;

/// What the definition says of `start`: a position is won in r moves if some move leaves a loss in
/// r - 1, and lost in r if all leave wins, the slowest in r - 1. `None` for a large or faulty game.
fn by_definition(start: &Position) -> Option<(Outcome, Option<u64>)> {
    let mut reference = planner(Engine::Reference);
    let (mut positions, mut options) = (IndexSet::from([start.clone()]), Vec::<Vec<usize>>::new());
    let mut known = Vec::new();
    while let Some(position) = positions.get_index(options.len()).cloned() {
        let moves = reference
            .legal_moves(&position, 1000)
            .ok()
            .filter(|moves| positions.len() + moves.len() < 1000)?;
        options.push(
            moves.iter().map(|choice| positions.insert_full(position.after(choice)).0).collect(),
        );
        let result = moves.is_empty().then(|| {
            pattern::solve(&mut reference, &position, Question::default()).unwrap().outcome
        });
        known.push(result.filter(|&result| result != Outcome::Draw));
    }
    for round in 0..=positions.len() as u64 {
        if let Some(outcome) = known[0] {
            return Some((outcome, Some(round)));
        }
        let decide = |(so_far, options): (&Option<Outcome>, &Vec<usize>)| {
            let wins = options.iter().any(|&option| known[option] == Some(Outcome::Loss));
            let loses = !options.is_empty()
                && options.iter().all(|&option| known[option] == Some(Outcome::Win));
            so_far.or(wins.then_some(Outcome::Win)).or(loses.then_some(Outcome::Loss))
        };
        known = known.iter().zip(&options).map(decide).collect();
    }
    Some((Outcome::Draw, None))
}

/// One planner answers all the starts, so that later ones build on what earlier ones left.
fn count_matches(starts: &[Position], source: &str) -> usize {
    let mut planners = [Engine::Auto, Engine::Reference].map(planner);
    let mut count = 0;
    for start in starts {
        // Sums with a cycle have no outcome.
        let has_outcome =
            pattern::solve(&mut planner(Engine::Reference), start, Question::default()).is_ok();
        let Some(wanted) = has_outcome.then(|| by_definition(start)).flatten() else { continue };
        for planner in &mut planners {
            let found =
                pattern::solve(planner, start, Question::default().remoteness(true)).unwrap();
            assert_eq!((found.outcome, found.remoteness), wanted, "at {start} in\n{source}");
        }
        let explanation = planners[0].explain_by_engines(start, 0).unwrap();
        if let Some(moves @ ..100) = wanted.1 {
            assert!(explanation.shortest_line && explanation.whole_line, "at {start} in\n{source}");
            assert_eq!(explanation.line.len() as u64, moves, "at {start} in\n{source}");
        }
        count += 1;
    }
    count
}

#[test]
fn on_graphs_with_cycles() {
    for seed in seeds(150) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (size, degree) = (rng.i64(1..25), [3, 4, 8][rng.usize(..3)]);
        let options = |_| (0..rng.usize(..degree)).map(|_| rng.i64(0..size)).collect::<Vec<_>>();
        let graph: Vec<_> = (0..size).map(options).collect();
        let ending =
            ["", "misere", "mover wins if at == 1", "draw if at == 2", "first wins if at == 0"];
        let ending = ending[rng.usize(..ending.len())];
        let source =
            format!("param g: grid = {graph:?}; state at; move at = v for v in g[at]; {ending}");
        let rules = Rules::parse(&source).unwrap();
        let starts: Vec<_> = (0..size).map(|at| rules.start([at]).unwrap()).collect();
        assert_eq!(count_matches(&starts, &source), starts.len());
    }
}

#[test]
fn on_random_rules() {
    let samples = seeds(150)
        .map(games::wild)
        .filter(|sample| !sample.source.contains("score") && !sample.source.contains("payoff"));
    let matches = |sample: games::Sample| {
        let inputs = Rules::parse(&sample.source).unwrap().inputs(&sample.inputs).unwrap();
        let start = inputs.position(&crate::Budget::default());
        count_matches(start.ok().as_slice(), &sample.source)
    };
    assert!(samples.map(matches).sum::<usize>() > 50);
}
