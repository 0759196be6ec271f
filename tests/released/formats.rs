//! Rules files and checkpoints of version 1 still open, and mean the same.

use std::fs;
use std::path::{Path, PathBuf};

use caniwin::{Budget, Engine, Request, Result, Solver};
use serde_json::{Value as Json, json};

use crate::ask::ask;

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Search, Engine::Reference];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// Asks about a sample's rules. `request` lacks only them and the inputs.
fn about(file: &str, inputs: &str, engine: Engine, mut request: Json) -> Json {
    request["rules"] = fs::read_to_string(sample(file)).unwrap().into();
    request["words"] = inputs.split(' ').collect();
    ask(&mut Solver::default().with_engine(engine), &request)
}

/// The move's name, then each field that it changes.
fn effect(before: &Json, choice: &Json) -> String {
    let fields = choice["to"][0].as_object().unwrap();
    let changed = fields.iter().filter(|(name, value)| before[name] != **value);
    let changes: String = changed.map(|(name, value)| format!(" {name}={value}")).collect();
    format!("{}{changes}", choice["name"].as_str().unwrap())
}

#[test]
fn declarations_assignments_and_clauses() {
    let with = |fields, engine, request| {
        let inputs = format!("999 true 1,2 9,4 xyz [[25],[17,28],[]] {fields}");
        about("language-v1.game", &inputs, engine, request)
    };
    let effects = |fields, engine| -> Vec<String> {
        let found = with(fields, engine, json!({"command": "play", "ask": "moves"}));
        let moves = found["moves"].as_array().unwrap();
        moves.iter().map(|choice| effect(&found["parts"][0], &choice["move"])).collect()
    };
    let expected = "add a=13; subtract a=7; multiply a=30; divide a=3; remainder a=1; \
        both a=2; either a=11; differ a=9; double a=20; halve a=5; swap a=3 b=10; \
        cell cells=[13,2]; forget seen=[2]; mark seen=[1,2,4]; mark seen=[1,2,9]; \
        light lit=true; trim tag=\"yz\"; borrow debt=-1; pair a=11; pair b=2; jump a=8; \
        step a=1; step a=42";
    for engine in ENGINES {
        assert_eq!(effects("10 3", engine).join("; "), expected);
        let solved = with("10 3", engine, json!({"command": "solve", "all": true}));
        let [only] = &solved["winning_moves"].as_array().unwrap()[..] else { panic!("{solved}") };
        assert_eq!((&only["name"], &only["to"][0]["a"]), (&json!("step"), &json!(42)));
    }
    // 10 ** 3 is out of range and so not listed above, but 9 ** 3 is legal.
    assert!(effects("9 3", Engine::Auto).contains(&"power a=729".into()));
    for refused in ["3 3", "1000 3", "10 3 debt=1"] {
        let solved = with(refused, Engine::Auto, json!({"command": "solve"}));
        assert_eq!(solved["error"]["kind"], "input", "{refused}");
    }
}

#[test]
fn operators_and_functions() {
    let fails = |inputs| {
        let request = json!({"command": "solve"});
        about("language-v1-expressions.game", inputs, Engine::Auto, request)["error"].is_object()
    };
    assert!(!fails("0"));
    // The facts are really tested: with another value, some fail.
    assert!(fails("0 seven=8"));
}

#[test]
fn endings_scores_parts_and_misere() {
    let endings = "draw loss win win loss win loss loss win draw win";
    for engine in ENGINES {
        let solve = |name: &str, inputs: &str, grundy: bool| {
            let request = json!({"command": "solve", "grundy": grundy});
            about(&format!("language-v1-{name}.game"), inputs, engine, request)
        };
        for (name, outcomes) in [("endings", endings), ("misere", "win loss win win loss")] {
            for (n, outcome) in outcomes.split(' ').enumerate() {
                let solved = solve(name, &n.to_string(), false);
                assert_eq!(solved["outcome"], outcome, "{name} {n} by {engine:?}");
            }
        }
        // `mover` is never tested at the start, where `mover loses` would make this a win.
        assert_eq!(solve("endings", "104", false)["outcome"], "loss");
        assert_eq!(solve("scores", "1,2,9", false)["score"], 1 + 2 - 9 + 10, "{engine:?}");
        assert_eq!(solve("parts", "11 1", true)["grundy"], 6, "{engine:?}");
    }
}

#[test]
fn rules_files_in_each_encoding() -> Result<()> {
    let source = fs::read_to_string(sample("language-v1-misere.game"))?;
    let marked = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    for bytes in [marked.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let solve = json!({"command": "solve", "words": ["saved.game", "1"]});
        let (mut request, budget): (Request, _) =
            (serde_json::from_str(&solve.to_string()).unwrap(), Budget::default());
        request.fill_files(&budget, |_, _| Ok(bytes.clone()))?;
        let response = Solver::default().respond(&request, &budget);
        assert_eq!(response.to_string(), "Second player wins.\n");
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
            let words = [game, "0..2000"];
            let request =
                json!({"command": "table", "words": words, "grundy": true, "summary": true});
            let mut summary = ask(solver, &request);
            summary["engine"].take();
            summary
        };
        // Refusing another game shows that the file is read rather than replaced.
        assert_eq!(summarise(&mut resumed(), "kayles")["error"]["kind"], "input");

        let (fresh, mut solver) = (summarise(&mut Solver::default(), game), resumed());
        assert!(fresh["grundy_sum"].is_number(), "{fresh}");
        assert_eq!(summarise(&mut solver, game), fresh, "{name}");
        solver.save_checkpoint()?;
        assert!(fs::read(&file)? != released, "{name} gained no values");
        assert_eq!(summarise(&mut resumed(), game), fresh, "{name}, saved again");
    }
    Ok(())
}
