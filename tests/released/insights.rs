//! The Rust items that are built on solutions: explanations, periods, proofs and pictures.

use std::sync::LazyLock;
use std::time::Duration;

use caniwin::Outcome::{Loss, Win};
use caniwin::*;

use crate::same;

/// Shared, because moves and positions are only equal if they come from the same `Rules`.
static DIVISOR: LazyLock<Rules> = LazyLock::new(|| Rules::named("divisor").unwrap());

fn inputs(game: &str, words: &[&str]) -> Result<Inputs> {
    Rules::named(game)?.inputs(words)
}

/// A move of the Divisor Game, with the position that it leaves.
fn subtracting(divisor: i64, n: i64) -> Result<(Move, Position)> {
    let start = DIVISOR.start([n])?;
    let choice = Solver::default().read_move(&start, &divisor.to_string())?.remove(0);
    Ok((choice.clone(), start.after(&choice)))
}

#[test]
fn standings() {
    let standings = [Standing::Proved, Standing::Checked, Standing::Refuted, Standing::None];
    let words = standings.map(Standing::as_str);
    same::<[&'static str; 4]>(words, ["proved", "checked", "refuted", "none"]);
}

#[test]
fn explanations() -> Result<()> {
    let start = DIVISOR.start([4])?;
    let explanation: Explanation = Solver::default().explain(&start)?;
    same::<(Outcome, Option<i64>)>((explanation.outcome, explanation.score), (Win, None));
    same::<[bool; 2]>([explanation.all_moves, explanation.whole_line], [true; 2]);
    let line = vec![subtracting(1, 4)?, subtracting(1, 3)?, subtracting(1, 2)?];
    same::<Vec<(Move, Position)>>(explanation.line, line);

    let mut verdicts: Vec<Verdict> = explanation.moves;
    let mistake = verdicts.remove(1);
    same::<Move>(mistake.choice, subtracting(2, 4)?.0);
    same::<(Outcome, Option<i64>)>((mistake.outcome, mistake.score), (Loss, None));
    same::<Option<Move>>(mistake.reply, Some(subtracting(1, 2)?.0));
    Ok(())
}

#[test]
fn strategies() -> Result<()> {
    let (start, mut solver) = (DIVISOR.start([4])?, Solver::default());
    let mut halving: Strategy = Strategy::new(&start, "x = n // 2")?;
    same::<Result<Move, String>>(halving.choose(&mut solver, &start)?, Ok(subtracting(2, 4)?.0));
    let game: SelfPlay = halving.play_itself(&mut solver, &start)?;
    same::<Vec<(Move, Position)>>(game.line, vec![subtracting(2, 4)?, subtracting(1, 2)?]);
    same::<Vec<Option<Move>>>(game.better, vec![Some(subtracting(1, 4)?.0), None]);
    same::<(bool, Option<String>)>((game.whole_line, game.illegal), (true, None));
    assert!(Strategy::new(&start, "x = 3")?.choose(&mut solver, &start)?.is_err());
    Ok(())
}

#[test]
fn periods() -> Result<()> {
    let kayles: Periodicity = Solver::default().period(&inputs("kayles", &[])?, None)?;
    let found: Option<Period> = kayles.found;
    let numbers = found.map(|found| (found.preperiod, found.period, found.saltus));
    same::<Option<(u64, u64, i64)>>(numbers, Some((71, 12, 0)));
    same::<Standing>(kayles.standing, Standing::Proved);
    let (method, progress): (&'static str, String) = (kayles.method, kayles.progress());
    assert!(!method.is_empty() && !progress.is_empty());

    let officers = Solver::default().period(&inputs("octal:0.6", &[])?, Some(100_u64))?;
    assert_eq!((officers.standing, officers.found), (Standing::None, None));
    same::<u64>(officers.computed, 100);
    same::<Option<(u64, u64)>>(officers.largest, Some((8, 48)));
    same::<Option<u64>>(officers.last_loss, Some(98));
    Ok(())
}

#[test]
fn patterns() -> Result<()> {
    let find =
        |game, range| Solver::default().pattern(&inputs(game, &[range])?, Question::default());
    let parity: Pattern = find("divisor", "1..200")?;
    for language in [Language::Cpp, Language::Python, Language::Rust] {
        let code: Option<String> = parity.code(language);
        assert!(code.unwrap().contains("wins("), "{language:?}");
    }
    // Any spelling of the formula will do, as long as it is true.
    let (formula, evidence): (Option<String>, Evidence) = (parity.formula, parity.evidence);
    let claim = Candidate::Claim(formula.as_deref().unwrap());
    let report = Solver::default().check(&inputs("divisor", &["1..400"])?, claim)?;
    assert!(report.counterexample.is_none());

    same::<Standing>(evidence.standing, Standing::Proved);
    let (method, argument): (&String, &Vec<String>) = (&evidence.method, &evidence.argument);
    assert!(!method.is_empty() && !argument.is_empty());
    let folder = tempfile::tempdir()?;
    let script = folder.path().join("proof.smt2");
    same::<Result<()>>(evidence.save_queries(&script), Ok(()));
    assert!(std::fs::read_to_string(script)?.contains("(check-sat"));

    let irregular = find("subtract-a-square", "0..300")?;
    assert_eq!((irregular.formula, irregular.evidence.standing), (None, Standing::None));
    let losses: Vec<Vec<(String, Value)>> = irregular.first_losses;
    assert_eq!(losses[..3], [0, 2, 5].map(|n| vec![("n".to_string(), Value::Int(n))]));
    Ok(())
}

#[test]
fn checks() -> Result<()> {
    let check = |candidate| Solver::default().check(&DIVISOR.inputs(&["1..6"])?, candidate);
    let program = Candidate::Program("read n; echo $((1 - n % 2))", Duration::from_secs(60));
    let report: Report = check(program)?;
    assert!(report.counterexample.is_none());
    let evidence: Evidence = report.evidence;
    let coverage: Coverage = evidence.checked;
    assert!(evidence.standing == Standing::Checked && !coverage.to_string().is_empty());
    same::<Vec<(String, i64, i64)>>(coverage.ranges, vec![("n".into(), 1, 6)]);
    same::<[u64; 2]>([coverage.positions, Coverage::default().positions], [6, 0]);

    let report = check(Candidate::Strategy("x = n // 2"))?;
    assert_eq!(report.evidence.standing, Standing::Refuted);
    let found: Option<Counterexample> = report.counterexample;
    let found = found.unwrap();
    same::<Vec<(String, Value)>>(found.inputs, vec![("n".into(), Value::Int(4))]);
    same::<Outcome>(found.outcome, Win);
    same::<Vec<(Move, Position)>>(found.line, Vec::new());
    same::<Option<Move>>(found.winning_move, Some(subtracting(1, 4)?.0));
    let problem: String = found.problem;
    assert!(!problem.is_empty());
    Ok(())
}

#[test]
fn a_proved_formula_answers_beyond_any_table() -> Result<()> {
    let position = Rules::named("coins")?.start([10_i64.pow(18), 10_i64.pow(17)])?;
    let mut solver = Solver::new(Budget::default().with_memory(64 << 20));
    let job = |solver: &mut Solver| Ok(solver.solve(&position, Question::default())?.outcome);
    same::<Outcome>(solver.beyond_tables(&position, false, job)?, Loss);
    let proved: &'static str = Solver::PROVED;
    assert!(solver.engines().iter().any(|(name, _)| name == proved));
    Ok(())
}

#[cfg(feature = "plot")]
#[test]
fn pictures() -> Result<()> {
    let heaps = inputs("subtract:2,3,5", &["0..20"])?;
    let draw = |canvas| Solver::default().plot(&heaps, Question::default(), Some(7_u64), canvas);
    let folded: Picture = draw(Canvas::Terminal(80_usize))?;
    let [plain, coloured]: [String; 2] = [folded.text(false), folded.text(true)];
    assert_eq!(plain.matches("##.....").count(), 3);
    assert!(!plain.contains('\x1b') && coloured.contains('\x1b'));

    let folder = tempfile::tempdir()?;
    for (name, canvas, mark) in [("a.svg", Canvas::Svg, "<svg"), ("a.png", Canvas::Png, "PNG")] {
        let file = folder.path().join(name);
        same::<Canvas>(Canvas::for_file(name)?, canvas);
        same::<Result<()>>(draw(canvas)?.save(&file), Ok(()));
        assert!(String::from_utf8_lossy(&std::fs::read(file)?).contains(mark), "{name}");
    }
    Ok(())
}
