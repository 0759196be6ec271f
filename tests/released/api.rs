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

fn solve(position: &Position) -> Result<Solution> {
    Solver::default().solve(position, Question::default().all_moves(true))
}

#[test]
fn outcomes() {
    for outcome in [Loss, Draw, Win] {
        // No wildcard: a new variant would break users' matches.
        let (sign, word, opposite) = match outcome {
            Loss => (-1, "loss", Win),
            Draw => (0, "draw", Draw),
            Win => (1, "win", Loss),
        };
        same::<(i8, &'static str)>((outcome as i8, outcome.as_str()), (sign, word));
        assert_eq!((outcome.to_string(), outcome.opposite()), (word.into(), opposite));
    }
    assert!(Loss < Draw && Draw < Win);
}

#[test]
fn values() {
    for (value, built, shown) in [
        (Value::Int(-3_i64), Value::from(-3), "-3"),
        (Value::Bool(true), Value::from(true), "true"),
        (Value::Text(Arc::<str>::from("ab")), Value::from("ab"), "\"ab\""),
        (Value::List(Arc::<[Value]>::from([Value::Int(7)])), Value::from_iter([7]), "[7]"),
    ] {
        assert_eq!((value.to_string(), value), (shown.into(), built));
    }
    assert_eq!(Value::Set(0b1010_u128).to_string(), "{1, 3}");
    let long: Value = (0..1000_i64).map(|number| number * number).collect();
    assert!(format!("{long:#}").len() < long.to_string().len());
}

#[test]
fn errors() {
    use ErrorKind::{Cancelled, Input, Memory, Rules as BadRules, System, Time};
    for kind in [Input, BadRules, Memory, Time, Cancelled, System] {
        let error = Error::new(kind, "cause");
        assert_eq!((error.kind(), error.to_string()), (kind, "cause".into()));
        assert_eq!(error, Error::new(kind, String::from("cause")));
    }
    assert_eq!(Error::from(std::io::Error::other("cause")).kind(), System);
    assert_eq!(kind_of(Rules::named("no-such-game")), Some(Input));
    assert_eq!(kind_of(Rules::parse("state")), Some(BadRules));
}

#[test]
fn budgets() -> Result<()> {
    let large = Rules::named("grundy")?.start([10_000_000])?;
    let spend = |budget| kind_of(Solver::new(budget).solve(&large, Question::default()));
    assert_eq!(spend(Budget::default().with_memory(1_u64 << 20)), Some(ErrorKind::Memory));
    assert_eq!(spend(Budget::default().with_timeout(Duration::ZERO)), Some(ErrorKind::Time));

    let solver = Solver::new(Budget::default().with_threads(1_usize));
    let budget: &Budget = solver.budget();
    Cancel::default().cancel();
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
            same::<bool>(rules.takes_text(), inputs == " s");
        }
    }
    Ok(())
}

#[test]
fn positions_and_moves() -> Result<()> {
    let rules = Rules::parse("state n in 0..; move take: n -= x score 2 * x for x in 1..2")?;
    let (start, mut solver): (Position, _) = (rules.start([3])?, Solver::default());
    let moves: Vec<Move> = solver.legal_moves(&start, usize::MAX)?;
    assert_eq!((moves.len(), &solver.legal_moves(&start, 1)?[..]), (2, &moves[..1]));
    let take_two = moves[1].clone();
    same::<Vec<Move>>(solver.read_move(&start, "x = 2")?, vec![take_two.clone()]);
    same::<Option<Move>>(solver.best_move(&start)?, Some(take_two.clone()));
    same::<Vec<Move>>(solve(&start)?.winning_moves, vec![take_two.clone()]);
    assert_eq!(solve(&start)?.score, Some(2));

    let next: Position = start.after(&take_two);
    let parts: &[Part] = next.parts();
    same::<Vec<(&str, Value)>>(parts[0].fields().collect(), vec![("n", Value::Int(1))]);
    assert_eq!([next.to_string(), parts[0].to_string()], ["n = 1", "n = 1"]);
    assert!(take_two.to_string().contains("x = 2"));
    same::<Option<Arc<str>>>(take_two.name, Some("take".into()));
    same::<Vec<(Arc<str>, Value)>>(take_two.with, vec![("x".into(), Value::Int(2))]);
    same::<usize>(take_two.part, 0);
    same::<Vec<Part>>(take_two.to, parts.to_vec());
    same::<i64>(take_two.score, 4);
    Ok(())
}

#[test]
fn inputs_and_sums() -> Result<()> {
    let (nim, budget) = (Rules::named("nim")?, Budget::default());
    let sum: Inputs = nim.inputs(&["1"])?.plus(nim.inputs(&[String::from("n=2")])?);
    let position: Position = sum.plus_another(&["4"])?.position(&budget)?;
    let winning = solve(&position)?.winning_moves;
    assert_eq!((winning.len(), winning[0].part), (1, 2));

    let heaps = tempfile::NamedTempFile::new()?;
    std::fs::write(&heaps, "1 2 4")?;
    same::<Position>(nim.inputs(&[""; 0])?.heaps(heaps.path(), &budget)?, position);
    assert_eq!(solve(&nim.misere()?.start([Value::Int(1)])?)?.outcome, Loss);
    Ok(())
}

#[test]
fn tables() -> Result<()> {
    let inputs = Rules::named("wythoff")?.inputs(&["1", "0..2"])?;
    same::<Vec<String>>(inputs.columns(), vec!["x".into(), "y".into()]);
    same::<Vec<usize>>(inputs.varying_columns(), vec![1]);
    same::<bool>(inputs.is_scored(), false);
    assert!(Rules::named("either-end")?.inputs(&["1,2"])?.is_scored());

    let (mut solver, question) = (Solver::default(), Question::default().grundy(true));
    let mut rows: Vec<(Value, Outcome, Option<u64>, Option<i64>)> = Vec::new();
    solver.table(&inputs, question, |row: Row<'_>| {
        let shown: &[Value] = row.inputs;
        rows.push((shown[1].clone(), row.outcome, row.grundy, row.score));
        if rows.len() == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    assert_eq!(rows, [(0.into(), Win, Some(1), None), (1.into(), Win, Some(2), None)]);

    let summary: Summary = solver.summary(&inputs, question)?;
    same::<[u128; 3]>([summary.wins, summary.losses, summary.draws], [2, 1, 0]);
    same::<[u128; 2]>([summary.positions(), Summary::default().positions()], [3, 0]);
    same::<Option<u64>>(summary.grundy_max, Some(2));
    same::<Option<u128>>(summary.grundy_sum, Some(3));
    Ok(())
}
