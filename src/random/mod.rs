//! Every way of solving must match the interpreter on random rules, errors included.

mod boards;
mod contests;
mod cycles;
mod expressions;
pub mod games;
mod ground;
mod heaps;
mod lists;
mod remoteness;
mod sums;
mod sweeps;
mod theorems;
mod words;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use caniwin_core::runtime::system::seeds;
use games::Sample;

use crate::{Budget, Engine, ErrorKind, Outcome, Question, Result, Rules};
use caniwin_core::runtime::Thresholds;
use caniwin_engines::sweep::Leaps;
use caniwin_ir::{Facts, without_restated_floors};
use caniwin_lang::Extent;
use caniwin_prove::pattern;
use caniwin_solve::Planner;

/// Samples take these in turn. Only low ones bring small games to every path of an engine.
const THRESHOLDS: [Thresholds; 4] =
    [Thresholds::Low, Thresholds::Low, Thresholds::Low, Thresholds::Tuned];

/// The reference gets little memory, which is how games too large for a test are left out.
fn planner(engine: Engine) -> Planner {
    planner_with(engine, Thresholds::Low)
}

fn planner_with(engine: Engine, thresholds: Thresholds) -> Planner {
    let memory = if engine == Engine::Reference { 4 << 20 } else { 1 << 30 };
    let budget = Budget::default().with_threads(1).with_memory(memory);
    Planner::new(budget.with_thresholds(thresholds)).with_engine(engine)
}

#[derive(Clone, Copy, Debug)]
enum Command {
    Solve,
    Table,
    Summary,
}

struct Trial {
    rules: Rules,
    sample: Sample,
    /// The engine that the others are held against.
    standard: Engine,
}

impl Trial {
    /// All that every engine must say alike.
    fn answer(
        &self,
        planner: &mut Planner,
        command: Command,
        question: Question,
    ) -> Result<String> {
        let ranges = || self.rules.inputs(&self.sample.ranges);
        match command {
            Command::Solve => self.solve(planner, question),
            Command::Summary => Ok(format!("{:?}", planner.summary(&ranges()?, question)?)),
            Command::Table => {
                let mut rows = String::new();
                planner.table(&ranges()?, question, &[], |row| {
                    rows += &format!("{row:?};");
                    ControlFlow::Continue(())
                })?;
                Ok(rows)
            }
        }
    }

    fn solve(&self, planner: &mut Planner, question: Question) -> Result<String> {
        let source = &self.sample.source;
        let start = self.rules.inputs(&self.sample.inputs)?.position(planner.budget())?;
        let mut solution = pattern::solve(planner, &start, question)?;
        if solution.outcome != Outcome::Win || planner.legal_moves(&start, 1)?.is_empty() {
            return Ok(format!("{solution:?}"));
        }
        assert!(!solution.winning_moves.is_empty(), "a win has no winning move in\n{source}");
        if question.all_moves && self.standard == Engine::Reference {
            // Best play must end, whatever was solved before.
            let mut position = start;
            for count in 0.. {
                let Some(choice) = pattern::best_move(planner, &position)? else { break };
                position = position.after(&choice);
                assert!(count < 10_000, "best play goes round in a circle in\n{source}");
            }
        } else if !question.all_moves {
            // Engines may show different moves, but each must win.
            let choice = solution.winning_moves.remove(0);
            let left = start.after(&choice);
            let reply = pattern::solve(&mut self::planner(self.standard), &left, question)?;
            let wins = match reply.score {
                Some(margin) if choice.again => solution.score == Some(choice.score + margin),
                None if choice.again => reply.outcome == Outcome::Win,
                Some(margin) => solution.score == Some(choice.score - margin),
                None => reply.outcome == Outcome::Loss,
            };
            assert!(wins, "the move to {left} doesn't win in\n{source}");
            assert_eq!(reply.remoteness.map(|moves| moves + 1), solution.remoteness, "{source}");
        }
        let moves: Vec<_> =
            solution.winning_moves.drain(..).map(|choice| choice.to_string()).collect();
        Ok(format!("{solution:?} {moves:?}"))
    }
}

/// Fails if most samples were too large to compare, or if an `expected` engine got too few of them.
/// `used` has the engines of each sample that was compared.
fn assert_reach(samples: usize, used: &[BTreeSet<String>], expected: &[&str]) {
    assert!(2 * used.len() >= samples, "only {} of {samples} samples were compared", used.len());
    let is_built = |name: &&&str| cfg!(feature = "jit") || !name.contains("compiled");
    for wanted in expected.iter().filter(is_built) {
        let has_wanted = |names: &&BTreeSet<String>| names.iter().any(|it| it.contains(wanted));
        let reached = used.iter().filter(has_wanted).count();
        assert!(100 * reached >= samples, "only {reached} of {samples} samples used {wanted}");
    }
}

/// Compares `auto` with the `standard` on each sample, and checks that the `expected` engines took part.
fn compare(samples: impl Iterator<Item = Sample>, standard: Engine, expected: &[&str]) {
    let plain = Question::default();
    let (all, grundy, remoteness) =
        (plain.all_moves(true), plain.grundy(true), plain.remoteness(true));
    let mut asked =
        vec![(Command::Solve, plain), (Command::Solve, all), (Command::Solve, all.grundy(true))];
    for question in [plain, grundy] {
        asked.extend([(Command::Table, question), (Command::Summary, question)]);
    }
    if standard == Engine::Reference {
        asked.extend([(Command::Solve, remoteness), (Command::Table, remoteness)]);
    }

    let samples: Vec<_> = samples.collect();
    let (count, mut used_by_each) = (samples.len(), Vec::new());
    for (sample, thresholds) in samples.into_iter().zip(THRESHOLDS.into_iter().cycle()) {
        let mut used = BTreeSet::new();
        let rules = Rules::parse(&sample.source)
            .unwrap_or_else(|error| panic!("{error}\n{}", sample.source));
        let trial = Trial { rules, sample, standard };
        for &(command, question) in &asked {
            let wanted = trial.answer(&mut planner(standard), command, question);
            match &wanted {
                Err(error) if error.kind() == ErrorKind::Memory => break,
                Err(error) if error.kind() == ErrorKind::Rules => _ = used.insert("error".into()),
                _ => {}
            }
            let mut fast = planner_with(Engine::Auto, thresholds);
            let (found, engines) = (trial.answer(&mut fast, command, question), fast.engines());
            let Sample { source, inputs, ranges } = &trial.sample;
            // As the manual says, a scout may settle a long search without meeting an error in it.
            let is_scouted = engines.iter().any(|(_, reason)| reason.starts_with("breadth-first"));
            let has_fault = wanted.as_ref().is_err_and(|error| error.kind() == ErrorKind::Rules);
            let is_excused = is_scouted && has_fault && found.is_ok() && !question.remoteness;
            assert!(
                found == wanted || is_excused,
                "{found:?}\n{wanted:?}\n{engines:?} {command:?} {question:?} {inputs:?} {ranges:?}\n{source}",
            );
            used.extend(engines.into_iter().map(|(name, _)| name));
        }
        used_by_each.extend((!used.is_empty()).then_some(used));
    }
    assert_reach(count, &used_by_each, expected);
}

#[test]
fn any_rules_match_the_interpreter() {
    let expected = ["sweep (compiled)", "search (compiled)", "interpreted", "error"];
    compare(seeds(300).map(games::wild), Engine::Reference, &expected);
}

#[test]
fn boards_texts_and_graphs_match_the_interpreter() {
    for kind in [boards::board, boards::text, boards::graph] {
        compare(seeds(100).map(kind), Engine::Reference, &["search (compiled)"]);
    }
}

#[test]
fn analyses_of_arithmetic_match_the_interpreter() {
    let expected = ["marking", "rays", "lines", "windows", "sweep (compiled)", "search (compiled)"];
    compare(seeds(150).map(games::arithmetical), Engine::Reference, &expected);
}

#[test]
fn comparisons_with_literals_match_the_interpreter() {
    compare(seeds(300).map(games::compared), Engine::Reference, &[]);
}

#[test]
fn multiples_of_a_step_match_the_interpreter() {
    compare(seeds(30).map(sweeps::multiples), Engine::Reference, &["strides"]);
}

#[test]
fn intervals_match_the_interpreter() {
    compare(seeds(20).map(sweeps::intervals), Engine::Reference, &["leaps", "windows"]);
    compare(seeds(40).map(sweeps::scored_intervals), Engine::Reference, &["running maxima"]);
}

#[test]
fn games_on_trees_match_the_interpreter() {
    compare(seeds(100).map(contests::branches), Engine::Reference, &["colon principle"]);
    compare(seeds(100).map(contests::trail), Engine::Reference, &[]);
}

#[test]
fn capped_heaps_match_the_interpreter() {
    compare(seeds(80).map(contests::capped), Engine::Reference, &["capped"]);
}

#[test]
fn items_in_classes_match_the_interpreter() {
    compare(seeds(100).map(contests::classes), Engine::Reference, &[]);
}

#[test]
fn rows_taken_from_both_ends_match_the_interpreter() {
    compare(seeds(60).map(contests::ends_of_a_row), Engine::Reference, &["running maxima"]);
}

#[test]
fn cycles_match_the_interpreter() {
    compare(
        seeds(150).map(sweeps::cycles),
        Engine::Reference,
        &["inverted moves", "retrograde (compiled)"],
    );
}

#[test]
fn clamped_lists_match_the_interpreter() {
    compare(seeds(60).map(sweeps::clamps), Engine::Reference, &["search (compiled)"]);
}

/// Only a long search calls on leaps in several fields, so they are asked directly.
#[test]
fn leaps_over_rows_match_the_interpreter() {
    let (budget, mut taken) = (Budget::default(), 0);
    for sample in seeds(400).map(sweeps::rows_of_intervals) {
        let rules = Rules::parse(&sample.source).unwrap();
        let mut start = rules.inputs(&sample.inputs).unwrap().position(&budget).unwrap();
        let facts = Facts::new(&start.parts[0].instance, &Extent::all_of(&start.parts[0].state));
        let Some(mut leaps) = Leaps::new(&without_restated_floors(&facts), &budget) else {
            continue;
        };
        let mut reference = planner(Engine::Search);
        for n in (0..=90).map(|step| step * 37 % 91) {
            start.parts[0].state.fields[0] = n.into();
            let wanted =
                pattern::solve(&mut reference, &start, Question::default()).unwrap().outcome;
            assert_eq!(
                leaps.value(&start.parts[0].state).unwrap(),
                wanted,
                "{n} in {}",
                sample.source
            );
        }
        taken += 1;
    }
    assert!(taken >= 30, "{taken}");
}

#[cfg(feature = "jit")]
#[test]
fn threads_in_a_sweep_change_nothing() {
    let of_two_fields = seeds(150).map(games::arithmetical).filter(|it| it.inputs.len() == 2);
    for sample in of_two_fields.chain(seeds(6).map(sweeps::multiples)) {
        let trial =
            Trial { rules: Rules::parse(&sample.source).unwrap(), sample, standard: Engine::Auto };
        for question in [Question::default().grundy(true), Question::default().remoteness(true)] {
            let on = |threads| {
                trial.answer(
                    &mut Planner::new(
                        Budget::default().with_threads(threads).with_thresholds(Thresholds::Low),
                    ),
                    Command::Table,
                    question,
                )
            };
            assert!(on(2) == on(1), "{}", trial.sample.source);
        }
    }
}

#[test]
fn pool_games_in_any_spelling_match_the_interpreter() {
    compare(seeds(300).map(games::pool), Engine::Reference, &["pool", "search (compiled)"]);
}

#[test]
fn heap_games_in_any_spelling_match_the_interpreter() {
    let expected = ["Nim", "closed form", "proved period", "bit planes", "compiled"];
    compare(seeds(150).map(heaps::heap), Engine::Reference, &expected);
}

/// Compiled search stands in for the interpreter, which the tests above hold it against.
#[test]
fn heaps_whose_loops_are_cut_short_match_the_general_planner() {
    compare(
        seeds(40).map(heaps::large_subtraction),
        Engine::Search,
        &["closed form", "proved period"],
    );
    #[cfg(feature = "jit")]
    compare([heaps::large_splits()].into_iter(), Engine::Search, &["proved period"]);
}

#[test]
fn lists_that_are_sums_match_the_interpreter() {
    let expected = ["sum of heaps", "sorted key", "search", "error"];
    compare(seeds(80).map(lists::sum), Engine::Reference, &expected);
}

#[test]
fn lists_in_any_order_match_the_interpreter() {
    let expected = ["sorted key", "search", "error"];
    compare(seeds(80).map(lists::unordered), Engine::Reference, &expected);
}

#[test]
fn games_on_bitboards_match_the_interpreter() {
    let expected = [
        "board (nimbers of parts)",
        "board (partisan)",
        "board (values of parts)",
        "words",
        "error",
    ];
    compare(seeds(500).map(ground::any), Engine::Reference, &expected);
}

#[test]
fn games_on_words_match_the_interpreter() {
    compare(seeds(200).map(words::on_board), Engine::Reference, &["words", "error"]);
    compare(seeds(200).map(words::counters), Engine::Reference, &["words", "error"]);
}

#[test]
fn games_of_placement_match_the_interpreter() {
    compare(seeds(150).map(words::placement), Engine::Reference, &["words"]);
}

#[test]
fn games_of_connection_match_the_interpreter() {
    compare(seeds(200).map(words::connected), Engine::Reference, &["words (values of parts)"]);
}
