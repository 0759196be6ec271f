//! Rules files and checkpoints of version 1 still open, and mean the same.

use std::fs;
use std::path::{Path, PathBuf};

use caniwin::Outcome::{Draw, Loss, Win};
use caniwin::*;

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Search, Engine::Reference];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn start(file: &str, inputs: &str) -> Result<Position> {
    let words: Vec<&str> = inputs.split(' ').collect();
    Rules::from_file(sample(file))?.inputs(&words)?.position(&Budget::default())
}

/// The move's name, then each field that it changes.
fn effect(before: &Position, choice: &Move) -> String {
    let fields = before.parts()[0].fields().zip(choice.to[0].fields());
    let changed = fields.filter(|(old, new)| old != new).map(|(_, new)| new);
    let changes: String = changed.map(|(name, value)| format!(" {name}={value}")).collect();
    format!("{}{changes}", choice.name.as_deref().unwrap())
}

#[test]
fn declarations_assignments_and_clauses() -> Result<()> {
    let with = |fields| {
        start("language-v1.game", &format!("999 true 1,2 9,4 xyz [[25],[17,28],[]] {fields}"))
    };
    let position = with("10 3")?;
    let expected = "add a=13; subtract a=7; multiply a=30; divide a=3; remainder a=1; \
        both a=2; either a=11; differ a=9; double a=20; halve a=5; swap a=3 b=10; \
        cell cells=[13, 2]; forget seen={2}; mark seen={1, 2, 4}; mark seen={1, 2, 9}; \
        light lit=true; trim tag=\"yz\"; borrow debt=-1; pair a=11; pair b=2; jump a=8; \
        step a=1; step a=42";
    for engine in ENGINES {
        let mut solver = Solver::default().with_engine(engine);
        let effects = |moves: Vec<Move>| -> Vec<String> {
            moves.iter().map(|choice| effect(&position, choice)).collect()
        };
        assert_eq!(effects(solver.legal_moves(&position, 99)?).join("; "), expected);
        let solution = solver.solve(&position, Question::default().all_moves(true))?;
        assert_eq!(effects(solution.winning_moves), ["step a=42"], "{engine:?}");
    }
    // 10 ** 3 is out of range and so not listed above, but 9 ** 3 is legal.
    let smaller = with("9 3")?;
    assert_eq!(
        effect(&smaller, &Solver::default().read_move(&smaller, "power")?[0]),
        "power a=729"
    );
    for refused in ["3 3", "1000 3", "10 3 debt=1"] {
        assert_eq!(with(refused).unwrap_err().kind(), ErrorKind::Input, "{refused}");
    }
    Ok(())
}

#[test]
fn operators_and_functions() -> Result<()> {
    start("language-v1-expressions.game", "0")?;
    // The facts are really tested: with another value, some fail.
    assert!(start("language-v1-expressions.game", "0 seven=8").is_err());
    Ok(())
}

#[test]
fn endings_scores_parts_and_misere() -> Result<()> {
    let endings = [Draw, Loss, Win, Win, Loss, Win, Loss, Loss, Win, Draw, Win];
    for engine in ENGINES {
        let solve = |name: &str, inputs: &str, grundy| {
            let position = start(&format!("language-v1-{name}.game"), inputs)?;
            let question = Question::default().grundy(grundy);
            Solver::default().with_engine(engine).solve(&position, question)
        };
        for (name, outcomes) in
            [("endings", &endings[..]), ("misere", &[Win, Loss, Win, Win, Loss])]
        {
            for (n, &outcome) in outcomes.iter().enumerate() {
                let solution = solve(name, &n.to_string(), false)?;
                assert_eq!(solution.outcome, outcome, "{name} {n} by {engine:?}");
            }
        }
        // `mover` is never tested at the start, where `mover loses` would make this a win.
        assert_eq!(solve("endings", "104", false)?.outcome, Loss);
        assert_eq!(solve("scores", "1,2,9", false)?.score, Some(1 + 2 - 9 + 10), "{engine:?}");
        assert_eq!(solve("parts", "11 1", true)?.grundy, Some(6), "{engine:?}");
    }
    Ok(())
}

#[test]
fn rules_files_in_each_encoding() -> Result<()> {
    let source = fs::read_to_string(sample("language-v1-misere.game"))?;
    let marked = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let file = tempfile::NamedTempFile::new()?;
    for bytes in [marked.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        fs::write(&file, bytes)?;
        let position = Rules::from_file(&file)?.start([1])?;
        assert_eq!(Solver::default().solve(&position, Question::default())?.outcome, Loss);
    }
    Ok(())
}

#[test]
fn checkpoints_resume() -> Result<()> {
    let folder = tempfile::tempdir()?;
    // A checkpoint names its game by a hash, which is made differently for each of these kinds.
    for (name, game) in [
        ("officers-v1.ckpt", "octal:0.6"),
        ("grundy-v1.ckpt", "grundy"),
        ("subtraction-v1.ckpt", "subtract:2,5,7,40"),
    ] {
        let (file, released) = (folder.path().join(name), fs::read(sample(name))?);
        fs::write(&file, &released)?;
        let resumed = || Solver::default().with_checkpoint(&file);
        let summarise = |solver: &mut Solver, game| {
            solver.summary(
                &Rules::named(game)?.inputs(&["0..2000"])?,
                Question::default().grundy(true),
            )
        };
        // Refusing another game shows that the file is read rather than replaced.
        assert_eq!(summarise(&mut resumed(), "kayles").unwrap_err().kind(), ErrorKind::Input);

        let (fresh, mut solver) = (summarise(&mut Solver::default(), game)?, resumed());
        assert_eq!(summarise(&mut solver, game)?, fresh, "{name}");
        crate::same::<Result<()>>(solver.save_checkpoint(), Ok(()));
        assert!(fs::read(&file)? != released, "{name} gained no values");
        assert_eq!(summarise(&mut resumed(), game)?, fresh, "{name}, saved again");
    }
    Ok(())
}
