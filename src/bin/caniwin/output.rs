//! Standard output, and the forms that several commands print.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use caniwin::{Error, ErrorKind, Move, Outcome, Part, Solver, Value};
use serde_json::{Map, Value as Json, json};

use crate::resources;

/// Why a command stopped early.
pub enum Failure {
    Error(Error),
    /// The reader has all it wants.
    ClosedPipe,
    /// `check` has printed a counterexample.
    Refuted,
}

pub type Done<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Error::new(ErrorKind::System, format!("cannot write the output: {error}")).into(),
        }
    }
}

pub fn bad_input(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// Buffered standard output, which takes the progress bar down before it reaches a terminal.
pub struct Output {
    buffer: BufWriter<StdoutLock<'static>>,
    is_terminal: bool,
}

impl Output {
    pub fn new() -> Self {
        let buffer = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        Self { buffer, is_terminal: io::stdout().is_terminal() }
    }

    pub fn json(&mut self, object: &Json) -> Done {
        Ok(writeln!(self, "{object}")?)
    }

    pub fn finish(mut self) -> Done {
        Ok(self.flush()?)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            resources::hide_progress();
        }
        self.buffer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

/// Prints a line to standard error, in colour only on a terminal.
pub fn to_stderr(line: &str) {
    resources::hide_progress();
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// The answer in a sentence, for the first player.
pub fn headline(outcome: Outcome, score: Option<i64>) -> String {
    let margin = score.map_or(String::new(), |score| format!(" by {}", score.unsigned_abs()));
    match (outcome, score) {
        (Outcome::Win, _) => format!("First player wins{margin}."),
        (Outcome::Loss, _) => format!("Second player wins{margin}."),
        (Outcome::Draw, Some(_)) => "Draw: the scores are equal.".into(),
        (Outcome::Draw, None) => "Draw: neither player can force a win.".into(),
    }
}

pub fn engine_names(solver: &Solver) -> String {
    let names: Vec<String> = solver.engines().into_iter().map(|(name, _)| name).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

pub fn value_json(value: &Value) -> Json {
    match value {
        Value::Int(value) => json!(value),
        Value::Bool(value) => json!(value),
        Value::Set(set) => (0..128).filter(|member| set >> member & 1 == 1).collect(),
        Value::List(items) => items.iter().map(value_json).collect(),
        Value::Text(text) => json!(**text),
        other => json!(other.to_string()),
    }
}

pub fn bindings_json<'a>(bindings: impl Iterator<Item = (&'a str, Value)>) -> Map<String, Json> {
    bindings.map(|(name, value)| (name.to_owned(), value_json(&value))).collect()
}

pub fn move_json(choice: &Move) -> Json {
    let with = bindings_json(choice.with.iter().map(|(name, value)| (&**name, value.clone())));
    let to: Vec<_> = choice.to.iter().map(Part::fields).map(bindings_json).collect();
    json!({"name": choice.name.as_deref(), "with": with, "part": choice.part, "to": to})
}

/// Sets `key` only where there is a value.
pub fn set_some(object: &mut Json, key: &str, value: Option<impl Into<Json>>) {
    if let Some(value) = value {
        object[key] = value.into();
    }
}

/// What the formula says, if the answer came from one.
pub fn proved_formula(solver: &Solver) -> Option<String> {
    solver.engines().into_iter().find(|engine| engine.0 == Solver::PROVED).map(|engine| engine.1)
}

pub fn print_formula(solver: &Solver, out: &mut Output) -> Done {
    let print = |formula| writeln!(out, "From a formula, proved for every position: {formula}");
    Ok(proved_formula(solver).into_iter().try_for_each(print)?)
}
