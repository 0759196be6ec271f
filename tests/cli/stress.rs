//! `check` as a stress tester: programs in a contest's format, free collections, and shrinking.

use serde_json::{Value as Json, json};

use crate::run::{Folder, with_input};

#[track_caller]
fn report(line: &str) -> Json {
    let ran = with_input(&format!("check {line} --json"), "");
    let report: Json = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(ran.code, i32::from(report["standing"] == "refuted"), "{line}: {}", ran.err);
    report
}

/// Checks a C++ program that runs `body` for each case.
#[track_caller]
fn of_program(game: &str, body: &str) -> Json {
    let folder = Folder::new();
    let source = format!(
        "#include <algorithm>\n#include <iostream>\nusing namespace std;\nlong long kept;
        int main() {{ int t; cin >> t; while (t--) {{ {body} }} }}"
    );
    folder.write("main.cpp", source);
    let built = folder.shell("g++ -fwrapv main.cpp");
    assert_eq!(built.code, 0, "{}", built.err);
    report(&format!("{game} --program `{}`", folder.path("a.out")))
}

/// A solution of the game of monsters, which adds in `sum` the items at the places where `counts`.
fn monsters(sum: &str, counts: &str, draw: &str) -> Json {
    let body = format!(
        r#"int n, m; cin >> n >> m; {sum} a = 0, b = 0; long long x;
        for (int i = 0; i < n; i++) {{ cin >> x; if ({counts}) a += x; }}
        for (int i = 0; i < m; i++) {{ cin >> x; b += x; }}
        cout << (a > b ? "Tsondu" : a < b ? "Tenzing" : "{draw}") << "\n";"#
    );
    of_program("tests/contest/cf1842a.game", &body)
}

#[test]
fn a_correct_solution_holds_up_to_the_limits() {
    let report = monsters("long long", "true", "Draw");
    assert_eq!(report["standing"], "checked");
    assert_eq!(report["checked"]["a[]"], json!([1, 1_000_000_000]));
    assert!(report["checked"]["len(a)"][1].as_i64().unwrap() > 8);
}

#[test]
fn an_overflow_is_caught_and_shrunk() {
    let inputs = monsters("int", "true", "Draw")["counterexample"]["inputs"].take();
    let mut lists =
        ["a", "b"].map(|name| serde_json::from_value::<Vec<i64>>(inputs[name].clone()).unwrap());
    lists.sort_by_key(Vec::len);
    assert_eq!(
        (&lists[0][..], lists[1].len(), lists[1].iter().sum::<i64>()),
        (&[1][..], 3, 1 << 31)
    );
}

#[test]
fn a_wrong_draw_is_caught() {
    assert_eq!(
        monsters("long long", "true", "Tenzing")["counterexample"]["input"],
        "1\n1 1\n1\n1\n"
    );
}

#[test]
fn a_fault_on_long_lists_is_caught_and_shrunk() {
    let found = monsters("long long", "i < 6", "Draw")["counterexample"].take();
    assert_eq!(found["inputs"]["a"].as_array().unwrap().len(), 7);
    assert_eq!(found["inputs"]["b"].as_array().unwrap().len(), 1);
}

#[test]
fn a_fault_on_negative_items_is_caught() {
    let solution = |floor: &str| {
        let body = format!(
            r#"int n; cin >> n; long long sums[99] = {{0}};
            for (int i = 1; i <= n; i++) {{ cin >> sums[i]; sums[i] += sums[i - 1]; }}
            long long best = n > 1 ? max({floor}, sums[n]) : 0;
            for (int i = n - 1; i > 1; i--) best = max(best, sums[i] - best);
            cout << best << "\n";"#
        );
        of_program("tests/contest/lc1872.game", &body)
    };
    assert_eq!(solution("0LL")["counterexample"]["inputs"]["a"], json!([0, -1]));
    assert_eq!(solution("sums[n]")["standing"], "checked");
}

#[test]
fn state_that_is_kept_between_cases_is_caught() {
    let body = r#"int k; cin >> k; for (long long x; k--;) { cin >> x; kept ^= x; } cout << (kept ? "A b" : "c") << "\n";"#;
    let found =
        of_program("nim --input `t: k / n[k]` --output `A b,c`", body)["counterexample"].take();
    assert!(found["input"].as_str().unwrap().starts_with("2\n"), "{found}");
}

#[test]
fn a_failure_stands_when_time_runs_out_while_it_is_shrunk() {
    // It is wrong on the first large input, and hangs from then on.
    let script = r#"[ -e "$0.failed" ] && exec sleep 60
        read n
        if [ $n -gt 99999 ]; then : > "$0.failed"; echo draw
        elif [ $((n % 2)) = 0 ]; then echo win; else echo loss; fi"#;
    let folder = Folder::new();
    let file = folder.write("main.sh", script);
    let limits = "--program-timeout 60 --timeout 10";
    let report = report(&format!("divisor --input n {limits} --program `sh {file}`"));
    assert!(report["counterexample"]["inputs"]["n"].as_i64().unwrap() > 99999, "{report}");
}

#[test]
fn a_theorem_takes_a_program_to_the_declared_limit() {
    let body = r#"long long a, b; cin >> a >> b; cout << ((a + b) % 2 && a < 1 << 29 ? "Alice" : "Bob") << "\n";"#;
    let found = of_program("tests/contest/cf1919a.game", body)["counterexample"].take();
    assert_eq!(found["inputs"]["a"].as_i64().unwrap() >> 1, 1 << 28);
}

#[test]
fn texts_boards_and_graphs_may_be_free() {
    for (line, name, smallest) in [
        ("colored-pieces --claim `count(s, 'A') > 2 and 'B' not in s`", "s", json!("AAAB")),
        ("cram --claim `height(b) * width(b) > 1`", "b", json!([".#"])),
        (
            "node-kayles --claim `len(edges(g)) == 0 and len(vertices(g)) % 2 == 1`",
            "g",
            json!([[1, 2]]),
        ),
    ] {
        assert_eq!(report(line)["counterexample"]["inputs"][name], smallest, "{line}");
    }
    let leaves = "param g: tree; state n = len(edges(g)); move n -= 1 if n > 0";
    let holds = report(&format!("-e `{leaves}` len(g)=2..20 --claim `len(vertices(g)) % 2 == 0`"));
    assert_eq!(holds["checked"]["len(g)"], json!([2, 20]));
}

#[test]
fn random_inputs_reach_what_the_small_ones_miss() {
    let found =
        report("nim-heaps --claim `xor(a[:25]) != 0` a[]=1..9 --random 2000")["counterexample"]
            .take();
    assert_eq!(found["inputs"]["a"].as_array().unwrap().len(), 26);
    let bounded = report("nim-heaps --claim `xor(a[:5]) != 0` len(a)=2..5 a[]=3..50");
    assert_eq!(bounded["checked"], json!({"len(a)": [2, 5], "a[]": [3, 50]}));
    assert_eq!(bounded["standing"], "checked");
}

#[test]
fn nothing_is_refuted_outside_its_bounds() {
    assert_eq!(
        report("nim-heaps len(a)=2 --claim `a[0] != a[-1]`")["proved_lengths"],
        json!([2, 2])
    );
    assert_eq!(report("nim-heaps a[]=1 --claim `len(a) % 2 == 1`")["standing"], "checked");
}

#[test]
fn a_draw_is_no_loss_in_a_contest() {
    let game = "-e `state n in 5..20; move n -= 1; draw if n == 5` --input n";
    assert_eq!(report(&format!("{game} --program `echo loss`"))["standing"], "refuted");
    assert_eq!(report(&format!("{game} --program `echo draw`"))["standing"], "checked");
}
