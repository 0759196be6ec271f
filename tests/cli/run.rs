//! Runs the binary and reads what it prints.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value as Json;

pub const BINARY: &str = env!("CARGO_BIN_EXE_caniwin");
/// A command that runs this long is stuck. It fails its own test, and the others go on.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// Splits a line at spaces, except inside backticks.
fn words(line: &str) -> Vec<&str> {
    let piece = |(index, text): (usize, _)| match index % 2 {
        0 => str::split_whitespace(text).collect(),
        _ => vec![text],
    };
    line.split('`').enumerate().flat_map(piece).collect()
}

pub fn command(line: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(words(line));
    command
}

pub fn finish(mut command: Command, input: &[u8]) -> Ran {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (_running, ended) = mpsc::channel::<()>();
    let id = child.id().to_string();
    std::thread::spawn(move || {
        if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            Command::new("kill").args(["-9", &id]).status().unwrap();
        }
    });
    // A command that refuses its input may close the pipe early.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn with_input(line: &str, input: impl AsRef<[u8]>) -> Ran {
    finish(command(line), input.as_ref())
}

/// Runs a shell script in which `$0` is the binary.
pub fn shell(script: &str) -> Ran {
    let mut command = Command::new("sh");
    command.args(["-c", script, BINARY]);
    finish(command, b"")
}

/// A temporary folder. Its paths are text, ready for a command line.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Gives the file's path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn count(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }

    /// Runs a shell script inside it.
    pub fn shell(&self, script: &str) -> Ran {
        shell(&format!("cd '{}' && {script}", self.0.path().display()))
    }
}

#[track_caller]
pub fn text(line: &str) -> String {
    let ran = with_input(line, "");
    assert_eq!(ran.code, 0, "{line}: {}", ran.err);
    ran.out
}

#[track_caller]
pub fn json(line: &str) -> Json {
    serde_json::from_str(&text(&format!("{line} --json"))).unwrap()
}

#[track_caller]
pub fn outcome(inputs: &str) -> String {
    json(&format!("solve {inputs}"))["outcome"].as_str().unwrap().into()
}

/// The values of one loop variable over all winning moves.
#[track_caller]
pub fn winning(inputs: &str, variable: &str) -> Vec<i64> {
    let moves = json(&format!("solve {inputs} --all"))["winning_moves"].take();
    moves.as_array().unwrap().iter().map(|it| it["with"][variable].as_i64().unwrap()).collect()
}

#[track_caller]
pub fn rows(inputs: &str) -> Vec<Json> {
    serde_json::from_value(json(&format!("table {inputs}"))["rows"].take()).unwrap()
}

/// One integer column of a table.
#[track_caller]
pub fn column(inputs: &str, name: &str) -> Vec<i64> {
    rows(inputs).iter().map(|row| row[name].as_i64().unwrap()).collect()
}

/// Asserts the exit code, an empty standard output, and a message that holds `cause`.
#[track_caller]
pub fn fails(line: &str, code: i32, cause: &str) {
    let ran = with_input(line, "");
    assert_eq!((ran.code, ran.out.as_str()), (code, ""), "{line}: {}", ran.err);
    assert!(ran.err.contains(cause), "{line}: no `{cause}` in:\n{}", ran.err);
}

/// Asserts that each line is refused as bad input or rules, for the cause beside it.
#[track_caller]
pub fn all_refused(lines: &[(&str, &str)]) {
    for (line, cause) in lines {
        fails(line, 2, cause);
    }
}
