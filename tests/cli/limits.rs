//! Budgets, signals and pipes.

use crate::run::*;

#[test]
fn too_little_memory_says_what_was_needed() {
    fails("solve pick 36 470 --memory 8M", 3, "GiB");
    fails("solve pick 24 200 --engine search --memory 2M", 3, "needs at least");
}

#[test]
fn too_little_time_says_how_far_it_got() {
    fails("table divisor 1..10^13 --summary --engine reference --timeout 0.3", 3, "time budget");
}

#[test]
fn a_time_out_counts_the_rows_that_were_printed() {
    let slow_from = |row: u32| format!("if n > {row} and sum(x % 2 for x in 1..10**15) < 0");
    let heap = format!("-e `state n in 0..; move n = 0 {}`", slow_from(300));
    let games = format!("-e `param n; state k = 1; move k = 0 {}`", slow_from(300));
    let column = "nim --column `c=sum(x % 2 for x in 1..max(0, n - 300) * 10**15)`";
    for job in [
        "dawson --misere",
        &heap,
        &format!("{games} --threads 1"),
        &format!("{games} --threads 2"),
        column,
    ] {
        let ran = with_input(&format!("table {job} 1..900 --format jsonl --timeout 1"), "");
        let rows = ran.out.lines().count();
        assert!(ran.err.contains(&format!(" {rows} of 900 rows were done")), "{job}: {}", ran.err);
    }
    let ran = with_input(&format!("period {heap} --outcomes --timeout 1 --json"), "");
    let heaps = ran.out.parse::<serde_json::Value>().unwrap()["computed"].take();
    assert!(ran.err.contains(&format!("it needs more after {heaps} heaps")), "{}", ran.err);
    let ran = with_input("period dawson --misere --outcomes --timeout 0.3 --json", "");
    let heaps = ran.out.parse::<serde_json::Value>().unwrap()["computed"].take();
    assert!(ran.err.contains(&format!("{heaps} heaps were computed")), "{}", ran.err);
}

#[test]
fn work_that_is_finished_gives_no_estimate() {
    let ran = with_input("solve kayles 10^8 --all --timeout 0.5 --memory 2G", "");
    assert!(ran.code == 3 && !ran.err.contains("heaps"), "{}", ran.err);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let ran = shell("(\"$0\" table divisor 1..10^15; echo \"exit $?\" >&2) | head -n 2");
    assert_eq!((ran.out.lines().count(), ran.err.as_str()), (2, "exit 0\n"));
}

#[test]
fn an_interrupt_exits_130() {
    use std::io::Read;
    let mut child =
        command("table divisor 1..10^15").stdout(std::process::Stdio::piped()).spawn().unwrap();
    // Output shows that the handler is in place.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(shell(&format!("kill -INT {}", child.id())).code, 0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let ran = shell("\"$0\" solve divisor 4 > /dev/full");
    assert!(ran.code == 4 && ran.err.contains("No space left"), "{}", ran.err);
}

/// Each job would run out of its budget, so the exit code says which came first.
#[test]
fn a_file_that_cannot_be_written_fails_before_the_work() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("folder.svg")).unwrap();
    let long_name = format!("{}.svg", "x".repeat(300));
    for job in [
        "plot grundy 0..10^9 -o",
        "value domineering 9x9 -o",
        "pattern euclid 1..10^5 1..10^5 -o",
        "pattern euclid 1..10^5 1..10^5 --smt",
        "check grundy 1..10^9 --claim `n > 0 or n < 1` --smt",
    ] {
        for name in ["absent/file.svg", "folder.svg", "absent.svg/", &long_name] {
            fails(&format!("{job} `{}` --memory 1K", folder.path(name)), 4, "cannot write");
        }
        fails(&format!("{job} `{}` --memory 1K", folder.path("file.svg")), 3, "memory budget");
    }
    let checkpoint = folder.path("absent/file");
    fails(&format!("solve grundy 10^9 --memory 1M --checkpoint `{checkpoint}`"), 4, "cannot write");
    assert_eq!(folder.count(), 1);
}

#[test]
fn rules_under_which_play_cannot_end_are_refused_at_once() {
    let falling = "-e `state n; move n -= x for x in [2, 3, 5]`";
    let in_turns = "-e `state n; move n -= 1 if turn == 0; move n -= 2 if turn == 1`";
    for job in [
        format!("solve {falling} 10"),
        format!("solve {falling} 10 --engine reference"),
        format!("solve {falling} 10 --remoteness"),
        format!("solve {falling} 10 + 7"),
        format!("solve {falling} 10 + 7 --misere"),
        format!("table {falling} 0..9 --grundy"),
        format!("explain {falling} 10"),
        format!("solve {in_turns} 10"),
        format!("value {in_turns} 10"),
        "solve -e `param k; state n; move n -= x score x for x in 1..k` 3 10".into(),
        "solve -e `state n; move n -= 1 if n < 50; mover wins if n == 20` 10".into(),
    ] {
        fails(&format!("{job} --memory 1G"), 2, "play never ends: `n` has no lower bound");
    }
    fails("solve -e `state n in 0..; move n += 1; move n -= 1` 0 --memory 1G", 2, "no upper bound");
}

#[test]
fn rules_with_no_bound_keep_any_answer_that_they_have() {
    for (rules, start, wanted) in [
        ("state n; move n -= x for x in [2, 3, 5]; mover wins if n == 0", 5, "win"),
        ("state n; move n += 1; move n -= 1; mover wins if n >= 20", 19, "win"),
        ("state n; move n -= 1; draw if n == -3", 10, "draw"),
        ("state n; move n = -n", 10, "draw"),
        ("state n; move n -= x for x in 1..n", 10, "win"),
        ("state n; move n -= 1 if n != 3", 10, "win"),
        ("state n; move n -= 1 if turn == 0", 10, "win"),
        ("state n; state k in 0.. = 4; move n -= 1, k -= 1", 10, "loss"),
        ("state n; move n -= 1 if n < 5; move n = 7 if n < 5", 4, "win"),
        ("param k = 0; state n; move n -= x for x in 1..k", 10, "loss"),
    ] {
        assert_eq!(outcome(&format!("-e `{rules}` {start} --memory 1G")), wanted, "{rules}");
    }
}

#[test]
fn rules_that_never_end_name_the_field() {
    for engine in ["auto", "reference"] {
        let rules = "state k in 0..3 = 0; state n; move n += 2 if n % 2 == 0";
        let line = format!("solve -e `{rules}` 0 --engine {engine}");
        fails(&format!("{line} --memory 8M"), 3, "`n` has no upper bound");
        fails(&format!("{line} --grundy --timeout 0.3"), 3, "`n` has no upper bound");
    }
    fails("solve -e `state xs: list; move xs += [1]` 1 --memory 8M", 3, "length of `xs`");
}

#[test]
fn a_field_that_the_rules_bound_is_not_blamed() {
    let pass = "move y = y if turn == 1";
    for bounded in [
        "move x += 1 score 1 if turn == 0 and x < 10**15",
        "move x -= 1 score 1 if turn == 0 and x > -(10**15)",
        "move x += 1 if turn == 0 and 2 * x * (y + 1) < 10**18",
        "move x += 1 if turn == 0 and x != 10**15",
        "move x += 1 if turn == 0 and x + y < 10**15",
        "move x += d if turn == 0 for d in 1..min(1, 10**15 - x)",
        "move x += 1 if turn == 0; mover wins if x == 10**15",
        "move x += 1, z -= 1 if turn == 0",
    ] {
        let rules = format!("state x = 1; state y = 1; state z in 0.. = 10**15; {bounded}; {pass}");
        let ran = with_input(&format!("solve -e `{rules}` --memory 8M"), "");
        assert!(ran.code == 3 && !ran.err.contains("bound"), "{bounded}: {}", ran.err);
    }
    let rules = "param h, w; state x, y = 1; move x += 1 score 1 if turn == 0 and x < h; \
                 move y += k for k in 0..1 if turn == 1 and y + k <= w";
    let ran = with_input(&format!("solve -e `{rules}` 200000 200000 --memory 16M"), "");
    assert!(ran.code == 3 && !ran.err.contains("bound"), "{}", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn an_address_space_limit_is_a_budget() {
    let ran = shell("ulimit -v 400000; \"$0\" solve -e 'state n; move n -= 2 if n % 2 == 0' 0");
    assert!(ran.code == 3 && ran.err.contains("`n` has no lower bound"), "{}", ran.err);
}

#[test]
fn each_limit_has_a_refusal() {
    let folder = Folder::new();
    let long =
        folder.write("long.game", format!("state n in 0..; move n -= 1\n{}", "#".repeat(1 << 20)));
    fails(&format!("solve `{long}` 1"), 2, "larger than 1.0 MiB");
    let nested = |depth| {
        format!(
            "solve -e `state n in 0..; move n -= {}1{}` 1",
            "(".repeat(depth),
            ")".repeat(depth)
        )
    };
    assert!(text(&nested(200)).starts_with("First"));
    fails(&nested(201), 2, "at most 200 deep");
    fails("solve either-end 1..10000001", 2, "10 million");
    fails("solve -e `state xs = [0] * 10000001; move xs = []`", 2, "10 million");
    fails("solve -e `state xs = [1..10**15]; move xs = []`", 2, "10 million");
    fails(
        &format!("solve nim --heaps `{}`", folder.write("heaps", "0..10000000")),
        2,
        "10 million",
    );
    fails("solve -e `state s: set; move s = {}` s=-1", 2, "from 0 up");
    fails("solve -e `state n = 9223372036854775808; move n = 0`", 2, "64-bit");
    let doubling: String = (1..40).map(|it| format!("let a{it} = a{0} + a{0};", it - 1)).collect();
    fails(
        &format!("solve -e `state n; let a0 = n; {doubling} move n = a39` 1"),
        2,
        "a million operations",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn every_kind_of_long_job_keeps_to_its_budget() {
    for job in [
        "solve pick 70 400",
        "solve wythoff 10^9 10^9+7 --engine search",
        "solve octal:0.07 160 + 170 + 180 --misere",
        "explain pick 34 400",
        "period octal:0.007",
        "period subtract-a-square",
        "pattern euclid 1..10^5 1..10^5",
        "check divisor 1..10^9 --strategy 'x = 1 + 0 * v2(n)'",
        "check divisor --program 'sleep 100'",
        "plot grundy 0..10^9",
    ] {
        let ran = shell(&format!("ulimit -v 200000; \"$0\" {job} --timeout 1"));
        assert!(ran.code == 3 && ran.err.contains("budget"), "{job}: {}", ran.err);
    }
}

#[test]
fn rules_may_have_as_many_moves_as_fit_in_a_file() {
    let folder = Folder::new();
    let named = |index| format!("move m{index}: n = 0\n");
    let path =
        folder.write("many.game", format!("state n in 1..\n{}", "move n -= 1\n".repeat(49_999)));
    assert_eq!(outcome(&format!("`{path}` 3")), "loss");
    let moves: String = (0..49_999).map(named).collect();
    let path = folder.write("many.game", format!("state n\nmover wins if n == 0\n{moves}"));
    assert!(text(&format!("solve `{path}` 3 --all")).contains("moves (49999)"));
}

#[test]
fn a_sum_of_many_heaps_is_read_from_standard_input() {
    let mut rng = fastrand::Rng::with_seed(3);
    let heaps: Vec<u32> = (0..200_000).map(|_| rng.u32(..=1_000_000_000)).collect();
    let words: Vec<String> = heaps.iter().map(u32::to_string).collect();
    let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap);
    assert!(
        with_input("solve nim --heaps - --grundy", words.join("\n"))
            .out
            .ends_with(&format!("value: {xor}\n"))
    );
}

#[cfg(target_os = "linux")]
mod peak_memory {
    use std::io::{Read, Seek};

    use super::*;

    const MIB: u64 = 1 << 20;

    /// Runs `line`, with `FILE` for a file that holds `content`. Gives the most bytes it was seen to hold.
    fn measured(line: &str, content: &str) -> (Ran, u64) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        let streams = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let mut command = command(&line.replace("FILE", &file.path().display().to_string()));
        command.stdout(streams[0].try_clone().unwrap()).stderr(streams[1].try_clone().unwrap());
        let mut child = command.args(["--timeout", "250"]).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            if let Some(size) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
                peak = 1024 * size.trim_end_matches("kB").trim().parse::<u64>().unwrap();
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let [out, err] = streams.map(|mut stream| {
            let mut text = String::new();
            stream.rewind().and_then(|()| stream.read_to_string(&mut text)).unwrap();
            text
        });
        (Ran { code: child.wait().unwrap().code().unwrap(), out, err }, peak)
    }

    fn lines_of(heaps: impl Iterator<Item = u64>) -> String {
        heaps.map(|heap| format!("{heap}\n")).collect()
    }

    #[test]
    fn long_and_deep_values_keep_to_the_budget() {
        let nested = |opening: &str, depth| opening.repeat(depth) + "-1" + &"}".repeat(depth);
        let counting: String = (0..200_000).rev().map(|number| format!("{{{number}|")).collect();
        for (game, content) in [
            ("toppling-dominoes @FILE", "XO".repeat(500_000)),
            ("value:@FILE", nested("{0|", 250_000)),
            ("value:@FILE", nested("{1|", 170_000)),
            ("value:@FILE", counting + &nested("{0|", 1) + &"}".repeat(200_000)),
        ] {
            let (ran, peak) = measured(&format!("value {game} --memory 100M"), &content);
            assert!(ran.code == 0 || ran.err.contains("memory budget"), "{}", ran.err);
            assert!(peak < 100 * MIB, "{peak} bytes for {}", &content[..20]);
        }
    }

    #[test]
    fn cases_of_a_million_items_keep_to_the_budget() {
        for job in ["pattern", "gen --input `n / a[n]`", "check --claim `xor(a) != 0`"] {
            let line = format!("{job} nim-heaps len(a)=1000000..1000000 --memory 100M");
            let (ran, peak) = measured(&line, "");
            assert!(ran.code == 0 || ran.err.contains("memory budget"), "{job}: {}", ran.err);
            assert!(peak < 100 * MIB, "{peak} bytes for {job}");
        }
    }

    #[test]
    fn the_moves_of_a_long_list_share_it() {
        let heaps = lines_of(std::iter::repeat_n(5, 3001));
        let (ran, peak) = measured("solve nim-heaps @FILE --all --memory 50M", &heaps);
        assert!(ran.out.contains("Winning moves (3001):"), "{}", ran.err);
        assert!(peak < 50 * MIB, "{peak}");
        let line = "table nim-heaps @FILE --column wins=len(winning(i)) --format csv --memory 50M";
        let (ran, peak) = measured(line, &heaps);
        assert!(ran.out.ends_with(",3001\n") && peak < 50 * MIB, "{peak}: {}", ran.err);
    }

    #[test]
    fn an_explanation_of_many_heaps_is_small() {
        let heaps = lines_of((1..=1000).map(|index| index * index * 997));
        for job in ["nim --heaps FILE", "nim-heaps @FILE"] {
            let (ran, peak) = measured(&format!("explain {job} --memory 2G"), &heaps);
            assert!(ran.out.contains("these are the first 1000"), "{}", ran.err);
            assert!(peak < 100 * MIB, "{peak} bytes for {job}");
        }
    }
}

/// The command line abridges such moves, and the library doesn't.
#[test]
fn moves_in_a_long_list_are_printed_whole() {
    let twice = "state a: list in 0..; move a[i] -= 1 for i in indices(a); \
                 move a[i] = 0 for i in indices(a) if a[i] > 0";
    let split =
        "state a: list in 0..; move into [a[:i], a[i + 1:]] for i in indices(a) if a[i] > 0";
    let list = format!("2,1,{}2,1,3", "0,".repeat(100));
    for (rules, words) in [(twice, vec![&*list]), (split, vec![&list, "+", &list[2..]])] {
        for (name, option) in [("solve", "--all"), ("explain", "")] {
            let mut request = serde_json::json!({"command": name, "rules": rules, "words": words});
            if name == "solve" {
                request["all"] = true.into();
            }
            let request = serde_json::from_str(&request.to_string()).unwrap();
            let whole = caniwin::Solver::default().respond(&request, &caniwin::Budget::default());
            let line = format!("{name} -e `{rules}` {} {option}", words.join(" "));
            assert_eq!(text(&line), whole.to_string());
            assert!(whole.to_string().starts_with("First"), "{line}");
            assert_eq!(json(&line), serde_json::to_value(&whole).unwrap());
        }
    }
}
