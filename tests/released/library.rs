//! The Rust items for describing games and solving them.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use caniwin::Outcome::{Draw, Loss, Win};
use caniwin::*;

use crate::same;

fn kind_of<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn budgets() -> Result<()> {
    let large = Rules::named("grundy")?.start([10_000_000])?;
    let spend = |budget| kind_of(Solver::new(budget).solve(&large, Question::default()));
    assert_eq!(spend(Budget::default().with_memory(1_u64 << 20)), Some(ErrorKind::Memory));
    assert_eq!(spend(Budget::default().with_timeout(Duration::ZERO)), Some(ErrorKind::Time));

    let budget = Budget::default().with_threads(1_usize);
    same::<Result<()>>(budget.check(), Ok(()));
    let canceller: Cancel = budget.clone().canceller();
    canceller.cancel();
    assert_eq!(kind_of(budget.check()), Some(ErrorKind::Cancelled));

    // The first report cancels the job, which would otherwise run for minutes.
    let (sender, reports) = mpsc::channel();
    let budget = Budget::default().with_timeout(Duration::from_secs(60));
    let canceller = budget.canceller();
    let watched = budget.with_progress(move |progress: Progress| {
        sender.send(progress).unwrap();
        canceller.cancel();
    });
    assert_eq!(spend(watched), Some(ErrorKind::Cancelled));
    let first = reports.try_recv().unwrap();
    let (done, total, unit): (u64, Option<u64>, &'static str) =
        (first.done, first.total, first.unit);
    assert!(done <= total.unwrap_or(done) && !unit.is_empty());
    Ok(())
}

#[test]
fn every_engine_and_vector_width_gives_the_answer() -> Result<()> {
    assert_eq!(Engine::default(), Engine::Auto);
    let widths = [Simd::Portable, Simd::Avx2, Simd::Avx512];
    assert!(widths.is_sorted() && Simd::detect() >= Simd::Portable);
    let position = Rules::named("kayles")?.start([27])?;
    for engine in [Engine::Auto, Engine::Search, Engine::Reference] {
        for width in widths {
            let mut solver = Solver::new(Budget::default().with_simd(width)).with_engine(engine);
            let solution: Solution = solver.solve(&position, Question::default().grundy(true))?;
            same::<Outcome>(solution.outcome, Win);
            same::<Option<u64>>(solution.grundy, Some(8));
            same::<Option<i64>>(solution.score, None);
            let engines: Vec<(String, String)> = solver.engines();
            assert!(solution.winning_moves.len() == 1 && !engines.is_empty());
        }
    }
    Ok(())
}

/// Takes 1 or 2. It has only the required methods, and neither it nor its types are `Send`.
struct TakeTwo(Rc<u32>);

impl Game for TakeTwo {
    type Position = Rc<u32>;
    type Move = Rc<u32>;

    fn moves(
        &self,
        heap: &Rc<u32>,
        mut visit: impl FnMut(Rc<u32>, Rc<u32>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..=u32::min(*self.0, **heap))
            .try_for_each(|taken| visit(taken.into(), (**heap - taken).into()))
    }
}

/// Counts down by one, and overrides every provided method.
struct Countdown;

impl Game for Countdown {
    type Position = u8;
    type Move = ();

    fn moves(
        &self,
        count: &u8,
        mut visit: impl FnMut((), u8) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        count.checked_sub(1).map_or(ControlFlow::Continue(()), |next| visit((), next))
    }

    fn ending(&self, count: &u8) -> Option<Outcome> {
        (*count == 5).then_some(Draw)
    }

    fn without_a_move(&self) -> Outcome {
        Win
    }

    fn heap_bytes(&self, _: &u8) -> usize {
        1
    }
}

#[test]
fn games_written_in_rust() -> Result<()> {
    let (game, five) = (TakeTwo(Rc::new(2)), Rc::new(5));
    assert_eq!(
        (game.ending(&five), game.without_a_move(), game.heap_bytes(&five)),
        (None, Loss, 0)
    );
    let mut search: Search<TakeTwo> = Search::new(game, &Budget::default());
    same::<Outcome>(search.outcome(&five)?, Win);
    same::<u64>(search.grundy(&five)?, 2);
    same::<Vec<Rc<u32>>>(search.winning_moves(&five)?, vec![Rc::new(2)]);

    let mut search = Search::new(Countdown, &Budget::default());
    assert_eq!([0, 1, 6].map(|count| search.outcome(&count)), [Ok(Win), Ok(Loss), Ok(Draw)]);
    Ok(())
}

#[test]
fn the_catalogue_keeps_its_names_and_inputs() -> Result<()> {
    let entries: &'static [Entry] = catalogue();
    let released = "divisor lc1025: n; pick can-i-win lc464: top total; nim: n; kayles: n; \
        dawson: n; grundy: n; wythoff: x y; euclid: a b; fibonacci-nim: n; chomp: rows; \
        subtract-a-square lc1510: n; juniper-green: n; thirty-one:; either-end: a; \
        take-three lc292: n; flip lc294: s; predict-the-winner lc486: a; stone-game lc877: a; \
        cat-and-mouse lc913: g; stone-game-3 lc1406: a; stone-game-7 lc1690: a; \
        nim-heaps lc1908: a; colored-pieces lc2038: s; coins lc3222: x y";
    for (names, inputs) in released.split("; ").map(|game| game.split_once(':').unwrap()) {
        let names: Vec<&str> = names.split(' ').collect();
        let entry = entries.iter().find(|entry| entry.name == names[0]).expect(names[0]);
        let aliases: &'static [&'static str] = entry.aliases;
        let [name, source, title]: [&'static str; 3] = [entry.name, entry.source, entry.title()];
        assert!(names[1..].iter().all(|alias| aliases.contains(alias)), "{name}");
        assert!(!title.is_empty() && source.contains(title), "{name}");
        for spelling in names {
            let rules = Rules::named(&spelling.to_uppercase())?;
            same::<[&str; 2]>([rules.name(), rules.source()], [name, source]);
            same::<Vec<&str>>(rules.input_names().collect(), inputs.split_whitespace().collect());
        }
    }
    Ok(())
}

#[test]
fn a_solution_has_its_score_and_its_moves() -> Result<()> {
    let rules = Rules::parse("state n in 0..; move take: n -= x score 2 * x for x in 1..2")?;
    let start = rules.start([3])?;
    let mut solution = Solver::default().solve(&start, Question::default().all_moves(true))?;
    assert_eq!((solution.score, solution.winning_moves.len()), (Some(2), 1));
    let take_two: Move = solution.winning_moves.remove(0);
    assert_eq!(start.after(&take_two).to_string(), "n = 1");
    same::<Vec<(Arc<str>, Value)>>(take_two.with, vec![("x".into(), Value::Int(2))]);
    Ok(())
}

#[test]
fn a_proved_formula_answers_beyond_any_table() -> Result<()> {
    let position = Rules::named("coins")?.start([10_i64.pow(18), 10_i64.pow(17)])?;
    let mut solver = Solver::new(Budget::default().with_memory(64 << 20));
    assert_eq!(solver.solve(&position, Question::default())?.outcome, Loss);
    assert!(solver.engines().iter().any(|(name, _)| name == "proved formula"));
    Ok(())
}
