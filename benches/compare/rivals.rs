//! Builds the programs that caniwin is compared with, and reads their answers.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::cases::Case;

/// The command for a line such as `baselines pick 10 11`, with its program built.
pub fn command(line: &str) -> Vec<String> {
    let mut words: Vec<String> = line.split_whitespace().map(String::from).collect();
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&words[0]);
    let source = format!("{}/benches/{}.cpp", env!("CARGO_MANIFEST_DIR"), words[0]);
    let built = Command::new("g++").args(["-O2", &source, "-o"]).arg(&program).status();
    assert!(built.is_ok_and(|status| status.success()), "cannot build {source} with g++");
    words[0] = program.display().to_string();
    words
}

/// The C++ programs print a JSON key of caniwin's and the value that it must have.
pub fn check_agreement(line: &str, output: &str, ours: &Json, _case: &Case) {
    let (key, value) = output.trim().split_once(' ').expect("a key and a value");
    assert_eq!(ours[key].to_string().trim_matches('"'), value, "{key} of {line}");
}
