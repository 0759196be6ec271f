//! Commands, flags, forms of input and exit codes.

use std::fs;

use crate::run::{command, finish, json, outcome, text, with_input};

/// Each command that takes a game, with the rest of a line that suits a game of one heap.
const GAME_COMMANDS: [(&str, &str); 8] = [
    ("solve", "4"),
    ("table", "0..4"),
    ("explain", "4"),
    ("play", "4"),
    ("period", ""),
    ("pattern", "0..200"),
    ("check", "0..20 --claim `n % 3 != 0`"),
    ("plot", "0..4"),
];
const TAKE_TWO: &str = "`state n in 0..; move n -= x for x in 1..2`";

#[track_caller]
fn succeeds(line: &str, input: &str) -> String {
    let ran = with_input(line, input);
    assert_eq!(ran.code, 0, "{line}: {}", ran.err);
    ran.out
}

#[test]
fn help_version_and_manuals() {
    let names = GAME_COMMANDS.map(|(name, _)| name);
    for name in names.into_iter().chain(["games", "completions", "man", ""]) {
        for line in [format!("{name} -h"), format!("{name} --help"), format!("help {name}")] {
            assert!(text(&line).contains("caniwin"), "{line}");
        }
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(text(&format!("completions {shell}")).contains("solve"), "{shell}");
    }
    let version = env!("CARGO_PKG_VERSION");
    for (line, part) in [
        ("-V", version),
        ("--version", version),
        ("man", ".TH"),
        ("games", "kayles"),
        ("games nim", "state n"),
    ] {
        assert!(text(line).contains(part), "{line}");
    }
}

#[test]
fn every_game_command_takes_the_shared_flags() {
    let folder = tempfile::tempdir().unwrap();
    let budget = "--threads 1 --memory 512MiB --timeout 600 --engine auto --simd portable";
    for (name, rest) in GAME_COMMANDS {
        let checkpoint = folder.path().join(name);
        let saving = format!("--checkpoint `{}`", checkpoint.display());
        succeeds(&format!("{name} -e {TAKE_TWO} {rest} {budget} {saving} -v"), "quit\n");
        assert!(name == "play" || checkpoint.exists(), "{name}");

        let misere = format!("{name} --rules {TAKE_TWO} {rest} --misere --verbose");
        match name {
            // The claim is about normal play. `period` takes the flag but has no misère answer.
            "check" => assert_eq!(with_input(&misere, "").code, 1),
            "period" => assert!(text("period --help").contains("--misere")),
            _ => _ = succeeds(&misere, "quit\n"),
        }
    }
}

#[test]
fn every_value_of_the_resource_flags() {
    for (flag, values) in [
        ("engine", "auto search reference"),
        ("simd", "avx512 avx2 portable"),
        ("memory", "512MiB 4G 100000000"),
        ("timeout", "600 600.5"),
        ("threads", "1 2"),
    ] {
        for value in values.split(' ') {
            let line = format!("solve kayles 27 --grundy --{flag} {value}");
            assert_eq!(json(&line)["grundy"], 8, "{line}");
        }
    }
    for (level, code) in [("avx512", 0), ("avx2", 0), ("portable", 0), ("unknown", 2)] {
        let mut solve = command("solve kayles 27");
        solve.env("CANIWIN_SIMD", level);
        assert_eq!(finish(solve, b"").code, code, "{level}");
    }
    assert!(!with_input("solve nim 1 --verbose", "").err.is_empty());
}

#[test]
fn forms_of_games_and_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, content: &str| {
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        path.display().to_string()
    };
    for (inputs, expected) in [
        ("LC464 total=11 top=10", "loss"),
        ("pick 10 40 pool=1,2,5,9 reached=28", "win"),
        ("octal:0.77 5 + kayles 5", "loss"),
        ("octal:4.7 1", "win"),
        ("subtract:2,3,5 10^9+9", "loss"),
        ("nim 1 + 2 + 3", "loss"),
        ("nim 1 --misere", "loss"),
        ("tests/data/language-v1-misere.game 1", "loss"),
        ("nim-heaps 1,2,3", "loss"),
        ("nim-heaps [1,2,3]", "loss"),
        ("nim-heaps 1..2,3", "loss"),
        ("nim-heaps 7", "win"),
        ("nim-heaps []", "loss"),
        (&format!("nim-heaps `@{}`", file("list", "1 2\t3,4;5\r\n1")), "loss"),
        (&format!("nim-heaps `@{}`", file("array", "[1, 2, 3]")), "loss"),
        (&format!("nim --heaps `{}`", file("heaps", "1 2 3")), "loss"),
        ("cat-and-mouse [[1],[0],[]]", "win"),
        (&format!("cat-and-mouse `@{}`", file("grid", "1\n0\n[]\n")), "win"),
        ("flip s=--", "loss"),
        ("-e `param on: bool; state n in ..0; move n += 1 if on` true -3", "win"),
    ] {
        assert_eq!(outcome(inputs), expected, "{inputs}");
    }
    for line in ["solve nim-heaps @-", "solve nim --heaps -", "explain nim --heaps -"] {
        let printed = succeeds(&format!("{line} --json"), "1 2 3");
        assert_eq!(printed.parse::<serde_json::Value>().unwrap()["outcome"], "loss", "{line}");
    }
    succeeds(&format!("play nim --heaps `{}`", file("heaps", "1 2 3")), "quit\n");
}

#[test]
fn table_formats() {
    // Lines are joined by `|`, and the padding of columns is left out.
    for (line, expected) in [
        ("nim 0..1", "n outcome|0 loss|1 win"),
        ("nim 0..1 --grundy --format text", "n outcome grundy|0 loss 0|1 win 1"),
        ("nim 0..1 --format csv", "n,outcome|0,loss|1,win"),
        ("nim 0..2 --format bfile", "0 0|1 1|2 1"),
        ("nim 0..2 --format bfile --grundy", "0 0|1 1|2 2"),
        ("take-three 0..8 --format bfile --only loss", "1 0|2 4|3 8"),
        ("pick 2 2..4 --format csv --only win", "top,total,outcome|2,2,win"),
        ("pick 2 2..4 --format csv --only draw", "top,total,outcome|2,4,draw"),
    ] {
        let printed = text(&format!("table {line}"));
        let squeezed = |row: &str| row.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(printed.lines().map(squeezed).collect::<Vec<_>>().join("|"), expected, "{line}");
    }
}

#[test]
fn play_reads_sides_moves_and_commands() {
    // Each case shows a position that play only reaches if the input was understood.
    let subtract = "-e `state n in 0..; move take: n -= x for x in [7, 100]` 950 --strategy x=100";
    for (options, typed, reached) in [
        ("", "7", "n = 843"),
        ("--side first", "x = 7", "n = 843"),
        ("", "take 7", "n = 843"),
        ("", "#1", "n = 843"),
        ("", "n=943", "n = 843"),
        ("", "hint\nmoves\n100\nundo\n7", "n = 843"),
        ("--side second", "7", "n = 743"),
    ] {
        let printed = succeeds(&format!("play {subtract} {options}"), &format!("{typed}\nquit\n"));
        assert!(printed.contains(reached), "{options} {typed}: {printed}");
    }
    assert!(!succeeds(&format!("play {subtract}"), "quit\n7\n").contains("n = 843"));
    assert!(succeeds("play nim 50 + 60", "part=2 x=23\nquit\n").contains("n = 37"));
}

#[test]
fn emitted_code_and_written_files() {
    for (language, opening) in
        [("cpp", "bool wins("), ("python", "def wins("), ("rust", "fn wins(")]
    {
        assert!(text(&format!("pattern take-three 0..200 --emit {language}")).contains(opening));
    }
    assert!(text("pattern take-three 0..200 --grundy --emit python").contains("def grundy("));
    assert_eq!(text("plot subtract:2,3,5 0..20 --wrap 7").matches("##.....").count(), 3);

    let folder = tempfile::tempdir().unwrap();
    for (line, name, mark) in [
        ("pattern divisor 1..200 --smt", "pattern.smt2", "(check-sat"),
        ("check divisor 1..20 --claim `n % 2 == 0` --smt", "check.smt2", "(check-sat"),
        ("plot kayles 0..20 --grundy -o", "scatter.svg", "<svg"),
        ("plot wythoff 0..5 0..5 --output", "map.png", "PNG"),
    ] {
        let file = folder.path().join(name);
        text(&format!("{line} `{}`", file.display()));
        assert!(String::from_utf8_lossy(&fs::read(file).unwrap()).contains(mark), "{line}");
    }
}

#[test]
fn exit_codes() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = folder.path().join("damaged.ckpt");
    fs::write(&damaged, "damaged").unwrap();
    for (code, line) in [
        (0, "solve divisor 3"),
        (0, "check divisor 1..4 --program `read n; echo $((1 - n % 2))` --program-timeout 60"),
        (1, "check divisor 1..4 --program `echo yes`"),
        (1, "check divisor 2..2 --program `sleep 4; echo yes` --program-timeout 0.05"),
        (1, "check divisor --claim `n > 1`"),
        (2, "solve divisor 4 --no-such-flag"),
        (2, "solve no-such-game 4"),
        (2, "solve divisor 0"),
        (2, "solve -e `state n; move`"),
        (2, "solve -e `state n in 0..; move n -= 1 // (n - 1)` 1"),
        (2, &format!("period kayles --checkpoint `{}`", damaged.display())),
        (3, "solve grundy 10^12 --memory 1M"),
        (3, "solve grundy 10^7 --timeout 0.01"),
        (4, &format!("plot nim 0..3 -o `{}/absent/nim.svg`", folder.path().display())),
    ] {
        let ran = with_input(line, "");
        assert_eq!(ran.code, code, "{line}: {}", ran.err);
        assert!(code < 2 || !ran.err.is_empty(), "{line} gave no reason");
    }
    assert_eq!(fs::read(damaged).unwrap(), b"damaged");
}

#[cfg(unix)]
#[test]
fn an_interrupt_exits_130() {
    use std::io::Read;
    use std::process::Stdio;
    let mut endless = command("table divisor 1..10^15");
    let mut child = endless.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // Output shows that the handler is in place.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(crate::run::shell(&format!("kill -INT {}", child.id())).code, 0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
