//! The code that `pattern --emit` prints, compiled and run.
#![cfg(feature = "cli")]

use std::process::{Command, Output};

use tempfile::TempDir;

const LANGUAGES: [&str; 3] = ["cpp", "python", "rust"];

fn pattern(rules: &str, options: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_caniwin"));
    command.args(["pattern", "-e", rules]).args(options).output().unwrap()
}

#[track_caller]
fn printed(ran: Output) -> String {
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

/// A program to submit, built as a judge builds it.
struct Submission {
    folder: TempDir,
    code: String,
    run: &'static str,
}

impl Submission {
    #[track_caller]
    fn new(rules: &str, language: &str, options: &[&str]) -> Self {
        let code = printed(pattern(rules, &[&["--emit", language, "--main"], options].concat()));
        let (file, build, run) = match language {
            "cpp" => ("main.cpp", "g++ -std=gnu++11 -O2 -Wall -Werror -o main main.cpp", "./main"),
            "rust" => ("main.rs", "rustc -O main.rs", "./main"),
            _ => ("main.py", "true", "python3 main.py"),
        };
        let built = Self { folder: tempfile::tempdir().unwrap(), code, run };
        std::fs::write(built.folder.path().join(file), &built.code).unwrap();
        printed(built.shell(build));
        built
    }

    fn shell(&self, script: &str) -> Output {
        Command::new("sh").args(["-c", script]).current_dir(&self.folder).output().unwrap()
    }

    fn given(&self, input: &str) -> Output {
        std::fs::write(self.folder.path().join("input"), input).unwrap();
        self.shell(&format!("{} < input", self.run))
    }

    #[track_caller]
    fn stops_on(&self, input: &str) {
        let ran = self.given(input);
        assert!(!ran.status.success() && ran.stdout.is_empty(), "{input}: {ran:?}");
    }
}

#[test]
fn an_automaton_gives_a_value_that_is_longer_than_its_input() {
    let rules = r#"state n in 0..; state a in 0.. = 3*n+5; input "t: n"
move a -= x for x in 1..a; move n -= x for x in 1..n"#;
    let value = |n: u128| n ^ (3 * n + 5);
    let inputs: Vec<u128> = (0..40).chain([1 << 40, (1 << 61) - 2, 10u128.pow(18)]).collect();
    let cases: String = inputs.iter().map(|n| format!(" {n}")).collect();
    let wanted: String = inputs.iter().map(|&n| format!("{}\n", value(n))).collect();
    let largest = format!("1 {}", i64::MAX);
    for language in LANGUAGES {
        let program = Submission::new(rules, language, &["--grundy"]);
        assert!(program.code.contains("run_automaton"), "{}", program.code);
        assert_eq!(printed(program.given(&format!("{}{cases}", inputs.len()))), wanted);
        program.stops_on("1 -1");
        if language == "python" {
            assert_eq!(printed(program.given(&largest)), format!("{}\n", value(i64::MAX as u128)));
        } else {
            program.stops_on(&largest);
        }
    }
}

#[test]
fn a_sum_in_the_middle_may_pass_64_bits() {
    let rules = r#"param k in 1..; state n in 0..; move n -= x for x in 1..k; input "t: n k""#;
    let most = i64::MAX;
    for language in LANGUAGES {
        let program = Submission::new(rules, language, &["--grundy"]);
        let values = printed(program.given(&format!("2  {most} {most}  {most} 9")));
        assert_eq!(values, format!("{most}\n7\n"));
        program.stops_on("1 5");
    }
}

#[test]
fn any_name_gives_code_that_compiles() {
    let formula = r#"state BUFSIZ in 0..; state EOF in 0..; move BUFSIZ -= 1; move EOF -= 1
input "True: BUFSIZ EOF""#;
    let automaton = r#"state WEIGHTS in 0..; state a in 0.. = 3 * WEIGHTS + 5; input "value: WEIGHTS"
move a -= x for x in 1..a; move WEIGHTS -= x for x in 1..WEIGHTS"#;
    let sum = r#"state nimber in 0..; move nimber -= x for x in 1..nimber
input "test: item / nimber[item]""#;
    for language in LANGUAGES {
        let answers =
            |rules, options, input| printed(Submission::new(rules, language, options).given(input));
        assert_eq!(answers(formula, &[], "2  1 2  2 2"), "win\nloss\n");
        assert_eq!(answers(automaton, &["--grundy"], "2  0  1"), "5\n9\n");
        assert_eq!(answers(sum, &[], "2  2 1 2  3 1 2 3"), "win\nloss\n");
    }
}

#[test]
fn names_stay_readable() {
    let rules = "state x in 0..; state coins in 0..; move x -= 1; move coins -= 1";
    let code = printed(pattern(rules, &["--emit", "python"]));
    assert!(code.contains("def wins(x: int, coins_: int) -> bool:"), "{code}");
}

#[test]
fn a_text_is_read_by_its_length() {
    let rules = r#"state s: text in "aé"; move s = s[1:] if len(s) > 0; input "t: n / s""#;
    for language in LANGUAGES {
        let program = Submission::new(rules, language, &[]);
        assert_eq!(printed(program.given("4  0  2 é é  3 aéa  0")), "loss\nloss\nwin\nloss\n");
    }
}

#[test]
fn a_draw_needs_a_word_of_its_own() {
    let with_words = |rules: &str, words: &str| format!("{rules}; output {words}");
    let by_an_ending = r#"state n in 0..; draw if n == 2; move n -= 1; input "t: n""#;
    for rules in [
        by_an_ending,
        r#"state n in 0..; draw if n < 0; move n -= 1; input "t: n""#,
        r#"state n in 0..; move n -= 1 if n != 7; move n = n if n == 7; input "t: n""#,
        r#"state n in 0..; move n -= 1 score 1; input "t: n""#,
        r#"state a: list in 1..; move a = a[1:] score a[0] if len(a) > 0; input "t: n / a[n]""#,
    ] {
        let ran = pattern(&with_words(rules, r#""A", "B""#), &["--emit", "python", "--main"]);
        let error = String::from_utf8_lossy(&ran.stderr);
        assert!(!ran.status.success() && error.contains("third"), "{rules}: {error}");
        assert!(ran.stdout.is_empty(), "{rules}");
    }

    let program = Submission::new(&with_words(by_an_ending, r#""A", "B", "D""#), "python", &[]);
    assert_eq!(printed(program.given("4  0 1 2 3")), "B\nA\nD\nD\n");
    let program = Submission::new(&with_words(by_an_ending, r#""A", "B", "B""#), "python", &[]);
    assert_eq!(printed(program.given("4  0 1 2 3")), "B\nA\nB\nB\n");
    let never_level = r#"state n in 1..; state left = 2 * n - 1; input "t: n"
move left -= 1 score 1 if left > 0"#;
    let program = Submission::new(&with_words(never_level, r#""A", "B""#), "python", &[]);
    assert_eq!(printed(program.given("2  1 2")), "A\nA\n");
}

#[test]
fn programs_read_trees_and_print_scores() {
    let coins = "param g: tree; state coins: set = vertices(g);\
        move coins = {w for u in coins for w in neighbours(g, u) if distance(g, w, v) < distance(g, u, v)} for v in coins;\
        input \"n / g[n - 1] as parents until 0\"; output \"First\", \"Second\"";
    let erase = "state a: list in 1..10**6; require len(a) > 0; first minimises score;\
        move a = without(a, i) if len(a) > 1 for i in indices(a);\
        payoff a[0]; input \"n _ / a[n] until end\"";
    for language in LANGUAGES {
        let on_trees = Submission::new(coins, language, &[]);
        assert_eq!(
            printed(on_trees.given("3\n1 2\n5\n1 1 2 3\n2\n1\n0\n")),
            "First\nSecond\nSecond\n"
        );
        let for_a_score = Submission::new(erase, language, &["--score"]);
        assert_eq!(printed(for_a_score.given("4 0\n9 2 7 4\n1 0\n5\n")), "4\n5\n");
    }
}
