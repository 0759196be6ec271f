//! Nothing false is proved.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value as Json;

use crate::run::{command, finish, json, rows, shell, text, with_input};

#[test]
fn each_obligation_can_be_the_only_one_that_fails() {
    let take_one = "state n in 0..; move n -= 1";
    for (rules, statement, step) in [
        (
            &*format!("{take_one}; move n -= 1 if 7 // (n - 10**12) > 1"),
            "--claim `n % 2 == 1`",
            "divides by zero",
        ),
        (&format!("{take_one}; next wins if n == 10**12"), "--claim `n % 2 == 1`", "endings agree"),
        (&format!("{take_one}; draw if n == 10**12"), "--claim `n % 2 == 1`", "endings agree"),
        (
            &format!("{take_one}; mover wins if n == 10**12 + 1"),
            "--claim `n % 2 == 1`",
            "two losing",
        ),
        (
            "state n in 0..; move n -= x for x in 1..3; move n -= 4 if n == 10**12",
            "--claim `n % 4 != 0`",
            "two losing",
        ),
        (
            &format!("{take_one} if n != 10**12 + 1"),
            "--claim `n % 2 == 1`",
            "has a move to a losing",
        ),
        (
            &format!("{take_one} if n != 10**12 + 1; misere"),
            "--claim `n % 2 == 0`",
            "no move is a win",
        ),
        (&format!("{take_one}; move n += 1 if n == 10**12"), "--claim `n % 2 == 1`", "always ends"),
        (
            "param t in 0..; state n in 0.. = t + (1 if t == 10**12 else 0); move n -= 1",
            "--claim `t % 2 == 1`",
            "t = 1000000000000",
        ),
        (
            "state n in 0..; move n -= x for x in 1..2",
            "--strategy `x = (2 if n == 10**12 else n % 3)`",
            "strategy's move",
        ),
    ] {
        let name = if rules.starts_with("param") { "t" } else { "n" };
        let report = json(&format!("check -e `{rules}` {name}=0..99 {statement}"));
        assert_eq!(report["standing"], "checked", "{rules}");
        let method = report["method"].as_str().unwrap();
        assert!(method.contains("fails at") && method.contains(step), "{rules}: {method}");
    }
    for (extra, step) in [
        ("; move n -= 4 if n == 10**12", "keeps its value"),
        (" if n != 10**12 + 3 or x < 3", "smaller value"),
    ] {
        let found = json(&format!(
            "pattern -e `state n in 0..; move n -= x for x in 1..3{extra}` --grundy"
        ));
        assert!(
            found["standing"] == "checked" && found["method"].as_str().unwrap().contains(step),
            "{found}"
        );
    }
}

#[test]
fn a_period_proves_only_what_repeats_with_it() {
    for claim in [
        "n != 0 and n != 70000",
        "n != 0 and n % 70001 != 70000",
        "n != 0 and (n < 70000 or n % 2 == 1)",
    ] {
        assert_eq!(
            json(&format!("check kayles 0..999 --claim `{claim}`"))["standing"],
            "checked",
            "{claim}"
        );
    }
    assert_eq!(json("check kayles --claim `n > 0`")["standing"], "proved");
}

#[test]
fn a_prover_that_is_missing_or_broken_proves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let real = std::env::var("CANIWIN_Z3").unwrap_or("z3".into());
    let after_the_trivial_query = |then: &str| {
        format!("q=$(cat); case $q in *'$n'*) {then};; *) echo \"$q\" | '{real}' \"$@\";; esac")
    };
    let scripts =
        ["echo unknown", "sleep 60", "echo unsat; kill -9 $$", "echo '(error)'; echo unsat"]
            .map(after_the_trivial_query);
    for (index, script) in scripts.iter().map(String::as_str).chain(["echo unsat", ""]).enumerate()
    {
        let path = folder.path().join(index.to_string());
        if !script.is_empty() {
            std::fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
            std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        }
        // No period or automaton covers a free k.
        let up_to_k = "-e `param k in 1..; state n in 0..; move n -= x for x in 1..k`";
        let mut check =
            command(&format!("check {up_to_k} 1..9 0..99 --claim `n % (k + 1) != 0` --json"));
        check.env("CANIWIN_Z3", &path);
        let ran = finish(check, b"");
        assert_eq!(
            serde_json::from_str::<Json>(&ran.out).unwrap()["standing"],
            "checked",
            "{script}"
        );
        assert_eq!(ran.err.contains("pip install z3-solver"), script.is_empty());
    }
}

#[test]
fn saved_queries_can_be_checked_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof.smt2").display().to_string();
    let rules = "state 石 in 1..; move 石 -= x for x in divisors(石) if x < 石 # (assert false)";
    assert_eq!(json(&format!("pattern -e `{rules}` --smt {file}"))["standing"], "proved");
    assert_eq!(shell(&format!("\"${{CANIWIN_Z3:-z3}}\" {file}")).out, "unsat\n".repeat(4));
}

#[test]
fn proved_formulas_of_random_rules_hold_far_beyond_the_table() {
    let mut proved = 0;
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut rules = "state n in 0..".to_owned();
        for _ in 0..2 {
            let (amount, modulus) = (rng.u8(1..5), rng.u8(2..4));
            let guard = [
                String::new(),
                format!("if n % {modulus} != 1"),
                format!("if (5 - n) // 2 % {modulus} == 0"),
                "if n > 70000".into(),
            ];
            rules += &format!("; move n -= {amount} {}", guard[rng.usize(..4)]);
        }
        rules += ["", "; misere", "; mover loses if n == 2"][rng.usize(..3)];
        let found = json(&format!("pattern -e `{rules}` 0..999"));
        if let (Some(formula), true) = (found["wins_when"].as_str(), found["standing"] == "proved")
        {
            // The interpreter evaluates the formula too, as the only rule of a game.
            let outcomes =
                |rules: &str| rows(&format!("-e `{rules}` 100000..100200 --engine reference"));
            let mirror = format!("state n in 0..; move n = 0 if false; next wins if {formula}");
            assert_eq!(outcomes(&rules), outcomes(&mirror), "{rules}: {formula}");
            proved += 1;
        }
    }
    assert!(proved >= 6, "{proved}");
    assert_eq!(with_input("check divisor --claim `n % 2 == 0 or n == 10**12 + 1`", "").code, 1);
}

/// The report of a check on a machine with no Z3.
fn without_z3(line: &str) -> Json {
    let mut check = command(&format!("check {line} --json"));
    check.env("CANIWIN_Z3", "no-such-prover");
    serde_json::from_str(&finish(check, b"").out).unwrap()
}

#[test]
fn a_start_that_can_fail_is_not_proved() {
    for start in [
        "state m = 100 // (n - 50)",
        "require 100 // (n - 50) < 1000",
        "require v2(n - 50) < 1000",
        "state m = isqrt(abs(n - 50) - 1)",
    ] {
        let line = format!("-e `state n in 0..; {start}; move n -= 1` 0..20 --claim `n % 2 == 1`");
        let report = json(&format!("check {line}"));
        assert_eq!(report["standing"], "checked", "{start}");
        assert!(
            report["method"].as_str().unwrap().contains("the rules fail at n = 50"),
            "{report}"
        );
        assert_eq!(without_z3(&line)["standing"], "checked", "{start}");
    }
}

#[test]
fn a_start_that_cannot_fail_is_no_obstacle() {
    let line = |require: &str| {
        format!("-e `state n in 0..; require {require}; move n -= 1` --claim `n % 2 == 1`")
    };
    for by_its_shape in ["is_prime(n)", "v2(n + 1) < 3", "100 // (n + 1) < 50"] {
        assert_eq!(without_z3(&line(by_its_shape))["standing"], "proved", "{by_its_shape}");
    }
    for by_z3 in ["n != 50 and 100 // (n - 50) < 70", "n > 0 and v2(n) < 3"] {
        assert_eq!(json(&format!("check {}", line(by_z3)))["standing"], "proved", "{by_z3}");
    }
}

#[test]
fn a_period_is_proved_for_each_value_of_a_boolean() {
    let game = "-e `param hard: bool; state n in 0..; move n -= 1; move n -= 2 if hard`";
    let claim = "--claim `n % 3 != 0 if hard else n % 2 == 1`";
    assert_eq!(without_z3(&format!("{game} {claim}"))["standing"], "proved");
    assert_eq!(json(&format!("check {game} {claim}"))["standing"], "proved");
    let far = "--claim `n % 3 != 0 and n != 70001 if hard else n % 2 == 1`";
    assert_eq!(without_z3(&format!("{game} n=0..99 {far}"))["standing"], "checked");
}

#[test]
fn an_argument_states_its_assumptions() {
    let game = "-e `state n in 0..; state t = 0; move n -= 1, t += 1 if t >= -3`";
    let report = json(&format!("check {game} --claim `n % 2 == 1`"));
    assert_eq!(report["standing"], "proved");
    assert!(report["argument"][0].as_str().unwrap().starts_with("In any position where t ≥ 0,"));
}

#[test]
fn the_real_obstacle_is_named() {
    for (line, obstacle) in [
        ("check grundy 3..3 --claim true", "no small automaton"),
        (
            "check -e `state n in 0..; state s = \"a\"; move n -= len(s)` 0..9 --claim `n % 2 == 1`",
            "s is a text",
        ),
        ("check -e `state n in 0..; move n -= 1 score 1` 0..9 --claim `n % 2 == 1`", "scoring"),
        (
            "check -e `state n in 0..; move n -= 1 + isqrt(n // 99)` 0..9 --claim `n % 2 == 1`",
            "`isqrt(n // 99)`",
        ),
        ("check divisor 1..9 --claim `v2(n) > 0`", "`v2(n)`"),
        ("pattern wythoff x=3 --grundy", "x is fixed at the start but not in play"),
    ] {
        let report = json(line);
        assert_eq!(report["standing"], "checked", "{line}");
        assert!(report["method"].as_str().unwrap().contains(obstacle), "{line}: {report}");
    }
}

/// Runs `line`, and gives the queries that it put to Z3.
fn queries_of(line: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (prover, log) = (folder.path().join("z3"), folder.path().join("log"));
    let real = std::env::var("CANIWIN_Z3").unwrap_or("z3".into());
    let script = format!("#!/bin/sh\ntee -a '{}' | '{real}' \"$@\"\n", log.display());
    std::fs::write(&prover, script).unwrap();
    std::fs::set_permissions(&prover, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut run = command(line);
    run.env("CANIWIN_Z3", &prover);
    let ran = finish(run, b"");
    assert_eq!(ran.code, 0, "{line}: {}", ran.err);
    std::fs::read_to_string(log).unwrap().split("(check-sat)").map(String::from).collect()
}

#[test]
fn a_theorem_serves_tables_and_values_too() {
    let far = "coins 10^18..10^18+1 4*10^18+3..4*10^18+4";
    let table = json(&format!("table {far} --grundy --column w=len(winning(x))"));
    for (row, wins) in table["rows"].as_array().unwrap().iter().zip([0, 0, 0, 1]) {
        assert_eq!([&row["grundy"], &row["w"]], [wins, wins], "{row}");
    }
    assert_eq!(json(&format!("table {far} --summary"))["wins"], 1);
    assert_eq!(rows(&format!("{far} --value"))[3]["value"], "*");
    for respelt in [
        "`state x, y; move x -= 1, y -= 1 if x > 0 and y > 0` 10^18 10^17..10^17+1",
        "`param n; state y in 0..; state t in 0..n = 0; move t += 1, y -= 1` 10^18 10^17..10^17+1",
        "`state x, y in 0..; require x % 2 == 0; move x -= 1, y -= 1` 10^18..10^18+1 10^17..10^17+1",
    ] {
        let outcomes = rows(&format!("-e {respelt}")).into_iter().map(|row| row["outcome"].clone());
        assert_eq!(Vec::from_iter(outcomes), ["loss", "win"], "{respelt}");
    }
    assert_eq!(json("value coins 10^18 10^17+4")["value"], "*");
    assert_eq!(json("solve coins 10^18 10^17+4 + value:^")["outcome"], "win");
}

#[test]
fn no_proof_is_tried_twice() {
    for line in [
        "check -e `state n in 0..; move n -= 1 if n != 10**12 + 1` 0..1100000 --claim `n % 2 == 1`",
        "explain coins 10^18 10^17",
    ] {
        let queries = queries_of(line);
        let trivial = queries.iter().filter(|query| query.contains("(assert (> x 0))"));
        assert_eq!(trivial.count(), 1, "{line}");
    }
}

#[test]
fn an_argument_says_nothing_of_moves_that_end_the_game() {
    let rules = "state n in 0..; state t = 0; move n -= 1, t += 1 if t >= -3 and n > 1; \
                 move n = 0, t = -5 if n == 1; mover wins if n == 0";
    let argument = text(&format!("check -e `{rules}` 0..20 --claim `n % 2 == 1`"));
    assert!(argument.contains("no move that lets play go on changes that"), "{argument}");
}

#[test]
fn a_formula_that_fails_far_out_is_withdrawn_with_the_place() {
    let found = json("pattern -e `state n in 0..; move n -= 1 if n != 10**12 + 1`");
    assert_eq!(found["standing"], "none");
    assert!(found["method"].as_str().unwrap().contains("fails at n = 100000000000"), "{found}");
}
