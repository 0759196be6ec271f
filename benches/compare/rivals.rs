//! Builds the programs that caniwin is compared with, and reads their answers.
//!
//! The peer solvers are GPL or AGPL, so they are only ever installed and run as separate programs.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

const PEERS: [(&str, &str); 2] = [("igsolve", "0.1.2"), ("ogsolve", "0.0.7")];

const CGT: [&str; 2] = ["cgt-py==0.11.0", "anywidget"];
/// Its import takes longer than some jobs, so the call is timed from within.
const CGT_DOMINEERING: &str = "
import sys, time, cgt_py
board = cgt_py.Domineering('|'.join(['.' * int(sys.argv[2])] * int(sys.argv[1])))
start = time.perf_counter()
value = board.canonical_form
print('seconds:', time.perf_counter() - start, 'value:', repr(value).split(chr(39))[1])
";

/// The command for a line such as `baselines pick 10 11`, with its program built.
pub fn command(line: &str) -> Vec<String> {
    let mut words: Vec<String> = line.split_whitespace().map(String::from).collect();
    let root = Path::new(env!("CARGO_TARGET_TMPDIR"));
    if words[0] == "cgt-py" {
        let python = python_with_cgt(&root.join("cgt"));
        words.splice(..1, [python, "-c".into(), CGT_DOMINEERING.into()]);
        return words;
    }
    let program = root.join("bin").join(&words[0]);
    let built = match PEERS.iter().find(|peer| peer.0 == words[0]) {
        Some(_) if program.exists() => true,
        Some((name, version)) => {
            let mut install = Command::new(env!("CARGO"));
            install.args(["install", "--quiet", &format!("{name}@{version}"), "--root"]).arg(root);
            install.env("RUSTFLAGS", "-C target-cpu=native").status().is_ok_and(|it| it.success())
        }
        None => {
            std::fs::create_dir_all(root.join("bin")).expect("the target folder is writable");
            let source = format!("{}/benches/{}.cpp", env!("CARGO_MANIFEST_DIR"), words[0]);
            Command::new("g++")
                .args(["-O2", &source, "-o"])
                .arg(&program)
                .status()
                .is_ok_and(|it| it.success())
        }
    };
    assert!(built, "cannot build {}", words[0]);
    words[0] = program.display().to_string();
    words
}

fn python_with_cgt(folder: &Path) -> String {
    let python = folder.join("bin/python");
    let succeeds = |command: &mut Command| command.status().is_ok_and(|status| status.success());
    let is_installed = succeeds(Command::new("python3").args(["-m", "venv"]).arg(folder))
        && succeeds(Command::new(&python).args(["-m", "pip", "install", "--quiet"]).args(CGT));
    assert!(is_installed, "cannot install cgt-py");
    python.display().to_string()
}

/// The time of the job alone, from a rival that prints it.
pub fn own_seconds(output: &str) -> Option<f64> {
    output.strip_prefix("seconds: ")?.split_whitespace().next()?.parse().ok()
}

pub fn check_agreement(line: &str, output: &str, ours: &Json) {
    let after = |label: &str| {
        let found = output.lines().find_map(|it| it.split_once(label)?.1.split_whitespace().next());
        found.unwrap_or_else(|| panic!("{line} printed no `{label}`")).to_owned()
    };
    let (ours, theirs) = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["igsolve", ..] => (ours["grundy"].clone(), after("Nimber of initial position: ")),
        ["cgt-py", ..] => (ours["value"].clone(), after("value: ")),
        // It prints only the last heap's value, which takes a second run of ours.
        ["ogsolve", code, "-n", heap, ..] => {
            let mut solve = Command::new(env!("CARGO_BIN_EXE_caniwin"));
            let solved = solve
                .args(["solve", &format!("octal:{code}"), heap, "--grundy", "--json"])
                .output();
            let answer: Json =
                serde_json::from_slice(&solved.expect("caniwin starts").stdout).expect("JSON");
            (answer["grundy"].clone(), after(&format!("imber of {heap}: ")))
        }
        // The C++ programs print a JSON key of caniwin's and the value that it must have.
        _ => {
            let (key, value) = output.trim().split_once(' ').expect("a key and a value");
            (ours[key].clone(), value.to_owned())
        }
    };
    assert_eq!(ours.to_string().trim_matches('"'), theirs, "{line}");
}
