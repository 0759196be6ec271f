//! What is printed is whole and unambiguous, also when a command fails or is stopped.

use serde_json::{Value as Json, json as object};

use crate::run::*;

#[track_caller]
fn failure(line: &str, code: i32) -> Json {
    let ran = with_input(&format!("{line} --json"), "");
    assert_eq!(ran.code, code, "{line}: {}", ran.err);
    assert!(ran.err.contains("error"), "{line}");
    serde_json::from_str(&ran.out).expect(line)
}

fn keys(object: &Json) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_failure_is_one_object() {
    for (line, code, kind) in [
        ("solve nim 1 --no-such-flag", 2, "input"),
        ("check nim", 2, "input"),
        ("games absent", 2, "input"),
        ("solve absent.game 1", 2, "input"),
        ("explain -e `state n; move` 1", 2, "rules"),
        ("table pick 36 470 --memory 8M", 3, "memory"),
        ("solve grundy 10^7 --timeout 0.01", 3, "time"),
        ("plot nim 0..3 -o tests/absent/nim.svg", 4, "system"),
    ] {
        let failed = failure(line, code);
        assert_eq!(keys(&failed), "error", "{line}");
        assert_eq!(failed["error"]["kind"], kind, "{line}");
    }
    let error = failure("solve -e `state n\nmove m -= 1` 1", 2)["error"].take();
    assert_eq!(keys(&error), "kind message span");
    assert_eq!([&error["span"]["line"], &error["span"]["column"]], [2, 6]);
}

#[test]
fn what_was_established_stays_beside_the_error() {
    let table = failure("table -e `state n in 0..; move n -= 1 if 1 // (n - 5) < 9` 0..9", 2);
    assert_eq!(keys(&table), "rows engine error");
    assert_eq!(table["rows"][1], object!({"n": 1, "outcome": "win"}));

    let period = failure("period octal:0.007 --timeout 0.3", 3);
    assert!(period["computed"].as_u64().unwrap() > 0 && period.get("standing").is_none());

    let solved = failure(
        "solve -e `state n in 0..; move n = 0 for x in 1..n` 10^5 --all --memory 4M --engine search",
        3,
    );
    assert_eq!(keys(&solved), "outcome engine error");
}

#[cfg(unix)]
mod signals {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Stdio};

    use super::*;

    fn start(line: &str) -> Child {
        let mut command = command(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn signal(name: &str, process: impl std::fmt::Display) -> bool {
        shell(&format!("kill -{name} {process}")).code == 0
    }

    #[test]
    fn an_interrupted_table_is_a_whole_object() {
        let mut child = start("table divisor 1..10^15 --json");
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        // Output shows that the handler is in place.
        stdout.fill_buf().unwrap();
        assert!(signal("INT", child.id()));
        let table: Json = serde_json::from_reader(stdout).unwrap();
        assert_eq!(table["error"]["kind"], "cancelled");
        assert_eq!(table["rows"][0]["n"], 1);
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }

    /// No period of 0.004 is known, so its row never comes.
    #[test]
    fn the_rows_of_a_family_stream_and_outlast_an_interrupt() {
        for format in ["--format text", "--format csv", "--format jsonl", "--json"] {
            let mut child = start(&format!("period octal:0.00? --limit 10^9 --memory 1G {format}"));
            let mut stdout = BufReader::new(child.stdout.take().unwrap());
            let mut printed = Vec::new();
            while !String::from_utf8_lossy(&printed).contains("0.003") {
                assert!(stdout.read_until(b'3', &mut printed).unwrap() > 0, "{format}");
            }
            assert!(signal("INT", child.id()));
            stdout.read_to_end(&mut printed).unwrap();
            assert_eq!(child.wait().unwrap().code(), Some(130));
            let printed = String::from_utf8(printed).unwrap();
            assert!(printed.matches("proved").count() == 4 && printed.ends_with('\n'), "{printed}");
            if format == "--json" {
                assert_eq!(keys(&printed.parse().unwrap()), "rows error");
            }
        }
    }

    #[test]
    fn a_job_that_is_stuck_in_a_read_still_prints_its_error() {
        let mut child = start("solve nim --heaps - --timeout 0.05 --json");
        let mut printed = String::new();
        child.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        assert_eq!(printed.parse::<Json>().unwrap()["error"]["kind"], "time");
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }

    /// Runs `check --program` through `launcher`, and gives the id of the program too.
    fn start_checking(launcher: &[&str]) -> (Child, String) {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pid");
        assert_eq!(shell(&format!("mkfifo '{}'", pipe.display())).code, 0);
        let program = format!("echo $$ > '{}'; exec sleep 30", pipe.display());
        let mut command = std::process::Command::new("env");
        command.args(launcher).args([BINARY, "check", "nim", "1..2", "--program-timeout", "30"]);
        command.args(["--program", &program]).stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().unwrap();
        (child, std::fs::read_to_string(&pipe).unwrap().trim().into())
    }

    #[test]
    fn termination_ends_the_checked_program_too() {
        let (mut child, program) = start_checking(&[]);
        assert!(signal("TERM", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(15));
        assert!(!signal("0", program));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn other_signals_end_it_too_unless_they_are_ignored() {
        for (name, number) in [("HUP", 1), ("USR1", 10), ("USR2", 12), ("ALRM", 14)] {
            let (mut child, program) = start_checking(&["--default-signal"]);
            assert!(signal(name, child.id()));
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert!(!signal("0", program), "{name}");
        }
        let (mut child, _) = start_checking(&["nohup"]);
        assert!(signal("HUP", child.id()) && signal("TERM", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(15));
    }
}

#[cfg(unix)]
#[test]
fn a_checked_program_may_write_much_to_standard_error() {
    let noise = "yes noise | head -c 3000000 >&2 || exit 9";
    assert!(text(&format!("check nim 1..2 --program `{noise}; echo yes`")).contains("holds"));
    let ran = with_input(&format!("check nim 1..2 --program `{noise}; echo why >&2; exit 1`"), "");
    assert!(ran.out.contains("why"), "{}", ran.out);
}

#[cfg(target_os = "linux")]
#[test]
fn a_script_sent_to_standard_output_leaves_room_for_the_report() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().display();
    let ran = shell(&format!("\"$0\" check nim 0..4 --claim 'n > 0' --smt /dev/stdout > '{path}'"));
    let both = std::fs::read_to_string(&file).unwrap();
    assert!(both.starts_with("; Standing") && both.contains("The claim holds"), "{}", ran.err);
}

#[test]
fn play_asks_again_after_a_byte_that_is_not_utf8() {
    let ran = with_input("play nim 3", b"\xFF\n3\n");
    assert!(ran.out.contains("Try again") && ran.out.ends_with("You win.\n"), "{}", ran.err);
}

#[test]
fn the_keys_of_a_row_differ() {
    let sum = rows("-e `state n, n_2 in 0..; move n -= 1` 0 1 + 2 3");
    assert_eq!(keys(&sum[0]), "n n_2 n_2_ n_2_2 outcome");
    let named = rows("-e `state outcome, input_outcome in 0..; move outcome -= 1` 0 1");
    assert_eq!(keys(&named[0]), "input_input_outcome input_outcome outcome");
}

#[test]
fn a_bfile_ends_with_an_error_at_a_gap() {
    let line = "table -e `state n in 0..; require n != 2; move n -= 1` 0..3 --format bfile";
    for line in [line, "table nim 0..3 --where `n != 2` --format bfile"] {
        let ran = with_input(line, "");
        assert_eq!((ran.code, ran.out.as_str()), (2, "0 0\n1 1\n"));
        assert!(ran.err.contains("after 1 the next row is 3"), "{}", ran.err);
    }
    let family = "-e `param k in 1..; require k != 3; state n in 0..; move n -= k` 1..4";
    let ran = with_input(&format!("period {family} --format bfile"), "");
    assert_eq!((ran.code, ran.out.as_str()), (2, "1 2\n2 4\n"));
    assert_eq!(with_input(&format!("{line} --only win"), "").err, "");
}

#[test]
fn a_line_of_play_shows_each_position_once() {
    for line in
        ["explain wythoff 10 10", "explain -e `state x, y in 0..; move x = 0, y = 0 if x > 0` 1 1"]
    {
        let printed = text(line);
        let step = printed.lines().find(|line| line.contains("1. First")).unwrap();
        assert_eq!(step.matches("x = 0, y = 0").count(), 1, "{step}");
    }
}

#[test]
fn remoteness_avoids_a_fault_that_only_a_longer_list_reaches() {
    let grow = "move a = a + [0] if n > 0 and 100 // (40 - len(a)) > 0";
    let rules = format!("state a: list = [0]; state n in 0..; {grow}; move n -= x for x in 1..n");
    assert_eq!(json(&format!("solve -e `{rules}` 200000 --remoteness"))["remoteness"], 1);
}

#[test]
fn remoteness_is_in_every_form_of_output() {
    assert_eq!(json("solve subtract-a-square 36 --remoteness")["remoteness"], 1);
    assert!(text("solve nim 1 + 1 --remoteness").contains("Remoteness: 2"));
    assert_eq!(json("solve pick 2 4 --remoteness").get("remoteness"), Some(&Json::Null));
    let table = |format| text(&format!("table pick 2 2..4 --remoteness --format {format}"));
    assert_eq!(table("csv"), "top,total,outcome,remoteness\n2,2,win,1\n2,3,loss,2\n2,4,draw,\n");
    assert_eq!(table("bfile"), "2 1\n3 2\n4 -1\n");
    assert!(table("jsonl").ends_with("\"outcome\":\"draw\",\"remoteness\":null}\n"));
    assert!(table("text").ends_with("draw     -\n"));
    let both = rows("take-three 5 --grundy --remoteness");
    assert_eq!(both[0], object!({"n": 5, "outcome": "win", "grundy": 1, "remoteness": 3}));
    assert_eq!(json("table take-three 0..5 --summary --remoteness")["remoteness_max"], 3);
    fails("table nim 0..3 --grundy --remoteness --format bfile", 2, "one sequence");
}

#[test]
fn a_line_that_may_not_be_the_shortest_says_so_once() {
    let doubt = "may not be the shortest";
    assert!(!text("explain divisor 4").contains(doubt));
    assert_eq!(text("explain divisor 10^15 --timeout 60").matches(doubt).count(), 1);
    assert_eq!(
        with_input("play divisor 10^15 --timeout 60", "hint\n1\nhint\n").out.matches(doubt).count(),
        1
    );
}
