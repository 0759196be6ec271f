//! Times caniwin beside other programs, as whole processes, and checks that they agree.
//!
//! `cargo bench` runs every case. `cargo bench -- WORD...` runs those that mention a word.

mod cases;
mod rivals;

use std::process::{Command, Stdio};
use std::time::Instant;

use cases::Case;
use serde_json::Value as Json;

/// What one command printed, its median time in seconds, and its peak memory in MiB.
struct Measured {
    output: String,
    seconds: f64,
    memory: Option<f64>,
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let wanted = |case: &Case| {
        let text = format!("{} {}", case.ours, case.rival.unwrap_or(""));
        words.is_empty() || words.iter().any(|word| text.contains(word))
    };
    println!("| caniwin | Variant | Time | Memory | Rival | Time | Memory | Ratio |");
    println!("|---|---|--:|--:|---|--:|--:|--:|");
    for case in cases::all().into_iter().filter(wanted) {
        let rival = case.rival.map(|line| (line, measure(&rivals::command(line), 3)));
        for (index, variant) in case.variants.iter().enumerate() {
            let line = format!("{} {} {variant} --json", env!("CARGO_BIN_EXE_caniwin"), case.ours);
            let ours = measure(&line.split_whitespace().map(String::from).collect::<Vec<_>>(), 15);
            let answer: Json = serde_json::from_str(&ours.output).expect("caniwin prints JSON");
            for (key, value) in case.expected {
                assert_eq!(answer[key].to_string().trim_matches('"'), *value, "{key} of {line}");
            }
            let first = |text: String| if index == 0 { text } else { String::new() };
            let theirs = rival.as_ref().map_or("| | |".to_owned(), |(line, rival)| {
                rivals::check_agreement(line, &rival.output, &answer);
                let (name, ratio) = (first(format!("`{line}`")), rival.seconds / ours.seconds);
                let digits = usize::from(ratio < 100.0);
                format!("{name} | {} | {ratio:.digits$}×", rival.cells())
            });
            let name = first(format!("`{}`", case.ours));
            let variant = if variant.is_empty() { String::new() } else { format!("`{variant}`") };
            println!("| {name} | {variant} | {} | {theirs} |", ours.cells());
        }
    }
}

impl Measured {
    fn cells(&self) -> String {
        let memory = self.memory.map_or(String::new(), |memory| format!("{memory:.0} MiB"));
        match self.seconds {
            ..1.0 => format!("{:.1} ms | {memory}", self.seconds * 1000.0),
            _ => format!("{:.2} s | {memory}", self.seconds),
        }
    }
}

/// Runs a command up to `most` times, for about four seconds.
fn measure(command: &[String], most: usize) -> Measured {
    let run = |command: &[String]| {
        let mut process = Command::new(&command[0]);
        process.args(&command[1..]).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches"));
        let start = Instant::now();
        let output = process.stdin(Stdio::null()).output().expect("the program starts");
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{command:?} failed: {errors}");
        let (seconds, printed) = (start.elapsed(), String::from_utf8_lossy(&output.stdout));
        (
            rivals::own_seconds(&printed).unwrap_or(seconds.as_secs_f64()),
            printed.into_owned(),
            errors,
        )
    };
    // The first run goes through GNU time for the peak memory. Its own cost shows only in short runs.
    let has_time = cfg!(target_os = "linux") && std::path::Path::new("/usr/bin/time").exists();
    let wrapper = ["/usr/bin/time", "-f", "%M"].map(String::from).into_iter().filter(|_| has_time);
    let (first, output, errors) = run(&wrapper.chain(command.iter().cloned()).collect::<Vec<_>>());
    let memory =
        errors.lines().last().and_then(|kib| kib.parse::<f64>().ok()).map(|it| it / 1024.0);
    let mut times: Vec<f64> =
        (0..most.min((4.0 / first) as usize)).map(|_| run(command).0).collect();
    times.sort_by(f64::total_cmp);
    Measured { output, seconds: times.get(times.len() / 2).copied().unwrap_or(first), memory }
}
