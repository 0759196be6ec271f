//! `pattern` over lists and texts, and the programs that it emits.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::contests::judged;
use crate::run::{Folder, fails, json, text, with_input};

/// Builds `code` and runs it on each of `inputs`.
fn outputs(language: &str, code: &str, inputs: &[String]) -> Vec<String> {
    let folder = Folder::new();
    let (file, build, run) = match language {
        "cpp" => ("main.cpp", "g++ -std=c++11 -Wall -Werror -o main main.cpp", "./main"),
        "rust" => ("main.rs", "rustc main.rs", "./main"),
        _ => ("main.py", "true", "python3 main.py"),
    };
    let in_folder = |script: &str| {
        let ran = folder.shell(script);
        assert_eq!(ran.code, 0, "{code}\n{}", ran.err);
        ran.out
    };
    folder.write(file, code);
    in_folder(build);
    let output = |input: &String| {
        folder.write("input", input);
        in_folder(&format!("{run} < input"))
    };
    inputs.iter().map(output).collect()
}

/// A case as it is read, and the word that the known answer gives.
type Case = (String, &'static str);

/// The emitted C++ agrees with a known answer on random cases, of which some are at the limits.
#[track_caller]
fn agrees(game: &str, has_count: bool, case: impl Fn(&mut Rng) -> Case) -> Json {
    let pattern = json(&format!("pattern {game} --emit cpp --main"));
    let mut rng = Rng::with_seed(1);
    let cases = (0..40).map(|_| case(&mut rng));
    let (mut inputs, mut wanted): (Vec<String>, Vec<String>) =
        cases.map(|(input, word)| (input, format!("{word}\n"))).unzip();
    assert!(wanted.iter().any(|word| *word != wanted[0]));
    if has_count {
        (inputs, wanted) = (vec![format!("40\n{}", inputs.join("\n"))], vec![wanted.concat()]);
    }
    assert_eq!(outputs("cpp", pattern["code"].as_str().unwrap(), &inputs), wanted, "{game}");
    pattern
}

/// Often the limit, and often small.
fn size(rng: &mut Rng, low: i64, limit: i64) -> i64 {
    [limit - rng.i64(0..2), rng.i64(low..=limit), low + rng.i64(0..4)][rng.usize(..3)]
}

fn list(rng: &mut Rng, longest: i64, largest: i64) -> Vec<i64> {
    let largest = size(rng, 1, largest);
    (0..size(rng, 1, longest)).map(|_| rng.i64(1..=largest)).collect()
}

fn spaced(items: &[i64]) -> String {
    items.iter().map(|item| format!("{item} ")).collect()
}

fn counted(items: &[i64]) -> String {
    format!("{}\n{}\n", items.len(), spaced(items))
}

fn with_format(file: &str, format: &str) -> String {
    format!("-e `{}\n{format}`", std::fs::read_to_string(file).unwrap())
}

#[test]
fn the_higher_card_wins() {
    agrees("tests/contest/cf1681a.game", true, |rng| {
        let (a, b) = (list(rng, 50, 50), list(rng, 50, 50));
        (counted(&a) + &counted(&b), if a.iter().max() >= b.iter().max() { "Alice" } else { "Bob" })
    });
}

#[test]
fn the_larger_sum_wins_and_equal_sums_draw() {
    let pattern = agrees("tests/contest/cf1842a.game", true, |rng| {
        let a = list(rng, 50, 1_000_000_000);
        let b = if rng.u8(..4) == 0 {
            a.iter().rev().copied().collect()
        } else {
            list(rng, 50, 1_000_000_000)
        };
        let order = a.iter().sum::<i64>().cmp(&b.iter().sum());
        let input = format!("{} {}\n{}\n{}", a.len(), b.len(), spaced(&a), spaced(&b));
        (input, ["Tenzing", "Draw", "Tsondu"][(order as i8 + 1) as usize])
    });
    assert_eq!(pattern["draws_when"], "sum(a) == sum(b)");
}

#[test]
fn alternate_digits_decide() {
    agrees("tests/contest/cf1419a.game", true, |rng| {
        let (len, parity) = (size(rng, 1, 1000) as usize, rng.u8(..2));
        let mut digits: Vec<u8> = (0..len).map(|_| 2 * rng.u8(..5) + parity).collect();
        digits[rng.usize(..len)] ^= 1;
        let mut deciding = digits.iter().skip(1 - len % 2).step_by(2).map(|digit| digit % 2 == 1);
        let wins = if len % 2 == 1 {
            deciding.any(|is_odd| is_odd)
        } else {
            deciding.all(|is_odd| is_odd)
        };
        let word: String = digits.iter().map(u8::to_string).collect();
        (format!("{len}\n{word}"), if wins { "1" } else { "2" })
    });
}

#[test]
fn the_ends_and_the_length_decide() {
    agrees("tests/contest/arc064b.game", false, |rng| {
        let steps = (0..size(rng, 3, 100_000)).map(|_| rng.u8(1..3)).collect::<Vec<_>>();
        let letters = steps.iter().scan(0, |letter, step| {
            *letter = (*letter + step) % 3;
            Some(char::from(b'x' + *letter))
        });
        let word: String = letters.collect();
        let wins = (word.len() % 2 == 1) != (word[..1] == word[word.len() - 1..]);
        (word, if wins { "First" } else { "Second" })
    });
}

#[test]
fn one_odd_pile_wins() {
    agrees("tests/contest/caddi2018b.game", false, |rng| {
        let mut a: Vec<i64> = list(rng, 100_000, 500_000_000).iter().map(|half| 2 * half).collect();
        let (place, is_odd) = (rng.usize(..a.len()), rng.bool());
        a[place] -= i64::from(is_odd);
        (counted(&a), if is_odd { "first" } else { "second" })
    });
}

#[test]
fn the_leading_ones_decide() {
    agrees(&with_format("tests/games/cf1382b.game", r#"input "t: n / a[n]""#), true, |rng| {
        let ones = size(rng, 1, 50_000) as usize;
        let mut a = vec![1; ones];
        if rng.bool() {
            a.push(2);
            a.extend(list(rng, 49_999, 1_000_000_000));
        }
        (counted(&a), if (ones % 2 == 1) == (ones == a.len()) { "win" } else { "loss" })
    });
}

#[test]
fn the_player_with_more_triples_wins() {
    agrees(&with_format("games/colored-pieces.game", r#"input "s""#), false, |rng| {
        let word: String =
            (0..size(rng, 1, 100_000)).map(|_| if rng.bool() { 'A' } else { 'B' }).collect();
        let triples =
            |triple: &[u8]| word.as_bytes().windows(3).filter(|own| *own == triple).count();
        let wins = triples(b"AAA") > triples(b"BBB");
        (word, if wins { "win" } else { "loss" })
    });
}

#[test]
fn a_few_boards_show_a_parity() {
    agrees("tests/contest/cf630r.game", false, |rng| {
        let n = size(rng, 1, 10i64.pow(18));
        (n.to_string(), if n % 2 == 1 { "1" } else { "2" })
    });
}

#[test]
fn a_sum_of_items_is_proved_for_every_length() {
    let logs = |rng: &mut Rng| {
        let a = list(rng, 50, 50);
        (
            counted(&a),
            if (a.iter().sum::<i64>() - a.len() as i64) % 2 == 1 {
                "errorgorn"
            } else {
                "maomao90"
            },
        )
    };
    assert_eq!(agrees("tests/contest/cf1672a.game", true, logs)["standing"], "proved");
    let one_log = r#"state n in 1..; move into [y, n - y] for y in 1..n - 1; input "t: k / n[k]"; output "errorgorn", "maomao90""#;
    assert_eq!(agrees(&format!("-e `{one_log}`"), true, logs)["standing"], "proved");
    let nim = agrees(&with_format("games/nim-heaps.game", r#"input "t: n / a[n]""#), true, |rng| {
        let mut a = list(rng, 100_000, 10i64.pow(18));
        let nimber = a.iter().fold(0, |xor, heap| xor ^ heap);
        a.extend(rng.bool().then_some(nimber));
        (counted(&a), if a.iter().fold(0, |xor, heap| xor ^ heap) != 0 { "win" } else { "loss" })
    });
    assert_eq!((&nim["wins_when"], &nim["standing"]), (&json!("xor(a) != 0"), &json!("proved")));
    let up_to_k = json(
        "pattern -e `param k in 1..; state a: list in 0..; move a[i] -= x for i in indices(a) for x in 1..k`",
    );
    assert_eq!(
        (&up_to_k["wins_when"], &up_to_k["standing"]),
        (&json!("xor(x % (k + 1) for x in a) != 0"), &json!("proved"))
    );
}

#[test]
fn a_near_miss_of_a_sum_is_not_proved() {
    let nim = "move a[i] -= x for i in indices(a) for x in 1..a[i]";
    for rules in [
        format!("state a: list in 0..; {nim} if len(a) != 77"),
        format!("state a: list in 0..; {nim} if a[i] != 10**12"),
        format!("state a: list in 0..; require 100 // (sum(a) - 10**9) < 999; {nim}"),
        // It is a sum only where k is 1.
        "param k in 1..; state a: list in 0..; move a[i] -= x for i in 0..len(a) - k for x in 1..a[i]".into(),
    ] {
        let ran = with_input(&format!("check -e `{rules}` --claim `xor(a) != 0` --json"), "");
        let report: Json = serde_json::from_str(&ran.out).unwrap();
        assert!(report["standing"] == "checked" || report["standing"] == "refuted", "{rules}: {report}");
    }
}

#[test]
fn other_lists_are_proved_length_by_length() {
    let pairs = r#"state s: text in "01"; move s = s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]; input "s""#;
    let pairs = json(&format!("pattern -e `{pairs}`"));
    assert_eq!((&pairs["standing"], &pairs["proved_lengths"][0]), (&json!("checked"), &json!(1)));
    assert!(pairs["proved_lengths"][1].as_u64().unwrap() >= 3);
    let claim = "xor(a) != (1 if all(x < 2 for x in a) else 0) or len(a) == 2 and a[0] == a[1] == 3 * 10**11";
    let ran = with_input(
        &format!("check nim-heaps --misere --claim `len(a) == 0 or {claim}` --json"),
        "",
    );
    let report: Json = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        report["counterexample"]["inputs"]["a"],
        json!([300_000_000_000u64, 300_000_000_000u64])
    );
}

#[test]
fn every_language_reads_and_prints_as_the_contest_does() {
    for rules in [
        // Names that the languages or the emitted code have taken, and words that need escapes.
        r#"param i in 1..; state words: list in 0..; move words[j] -= x for j in indices(words) for x in 1..i
input "main i: int / words[2 * int]"; output "\"é\\ ??/{}", "%s*/""#,
        r#"state n in 0..5000; move n -= 1 if n != 4500; move n = n if n == 4500; input "t: n"; output "A", "B", "D""#,
        r#"state s: text in "é♠"; move s = s[:i] + s[i + 1:] for i in indices(s) if s[i] == "é♠"[turn]; input "t: n / s""#,
        r#"state a: list in 1..; state top = 10**18; move a = without(a, i), top = a[i] for i in indices(a) if a[i] <= top; input "t: n / a[n]""#,
        r#"state a: list in 0..; move a[i] -= x, a[i - 1] += x for i in 1..len(a) - 1 for x in 1..a[i]; input "t: n / a[n]""#,
    ] {
        let game = format!("-e `{rules}`");
        let input = text(&format!("gen {game} --count 30"));
        let wanted = judged(&game, &input);
        for language in ["cpp", "python", "rust"] {
            let code = text(&format!("pattern {game} --emit {language} --main"));
            assert_eq!(outputs(language, &code, std::slice::from_ref(&input))[0], wanted, "{code}");
        }
    }
    fails("pattern nim --emit cpp --main", 2, "layout of the contest's input");
    fails("pattern tests/contest/lc1872.game --emit cpp --main", 2, "no formula was found");
}

#[test]
fn counts_are_set_against_each_other_and_never_just_listed() {
    let pairs = r#"state s: text in "01"; move s = s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]"#;
    let formula = json(&format!("pattern -e `{pairs}`"))["wins_when"].take();
    assert!(formula.as_str().unwrap().starts_with("min(count(s, "), "{formula}");
    let palindromes = r#"state s: text in "01"; require s == reversed(s); state n = count(s, '0')
move n -= 1 if n > 1; move n -= 3 if n == 3"#;
    let formula = json(&format!("pattern -e `{palindromes}`"))["wins_when"].take();
    let report = json(&format!("check -e `{palindromes}` --claim `{}`", formula.as_str().unwrap()));
    assert!(report["counterexample"].is_null(), "{formula}");
}

#[test]
fn a_formula_may_use_the_least_absent_number() {
    let rules = r#"state a: list in 1..; move a = [x - k for x in a if x > k] if len(a) > 0 for k in 1..min(a); input "t: n / a[n]""#;
    let code = text(&format!("pattern -e `{rules}` --emit cpp --main"));
    let input = "4  3 1 2 3  4 2 1 2 1  3 1 2 1000000000  2 1 1000000000".to_owned();
    assert_eq!(outputs("cpp", &code, &[input])[0], "win\nloss\nwin\nloss\n");
}

#[test]
fn a_character_is_no_number_in_a_formula() {
    let found = json("pattern toppling-dominoes");
    let mut tests: Vec<_> = found["wins_when"].as_str().unwrap().split(" or ").collect();
    tests.sort_unstable();
    assert_eq!(tests, ["s[-1] != 'O'", "s[0] != 'O'"]);
}
