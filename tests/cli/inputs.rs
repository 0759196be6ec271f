//! Input is read as it was meant, or else refused or doubted with its place.

use serde_json::{Value as Json, json as object};

use crate::run::*;

const LIST: &str = "table -e `param a: list; state n = 0; move n = 0 if false` @-";
const GRID: &str = "table -e `param a: grid; state n = 0; move n = 0 if false` @-";
const TEXT: &str = "table -e `param a: text; state n = 0; move n = 0 if false` @-";

#[track_caller]
fn response(line: &str, input: impl AsRef<[u8]>) -> Json {
    serde_json::from_str(&with_input(&format!("{line} --json"), input).out).unwrap()
}

#[track_caller]
fn reads(line: &str, input: &str, expected: Json) {
    let response = response(line, input);
    assert_eq!(response["rows"][0]["a"], expected, "{input:?}: {response}");
    assert_eq!(response.get("warnings"), None, "{input:?}");
}

#[track_caller]
fn refuses(line: &str, input: impl AsRef<[u8]>, cause: &str, line_number: usize) {
    let error = response(line, input)["error"].take();
    assert!(error["message"].as_str().is_some_and(|text| text.contains(cause)), "{error}");
    assert_eq!(error["span"]["line"], line_number, "{error}");
}

/// Gives the response, whose one warning holds `advice` and is on standard error too.
#[track_caller]
fn doubts(line: &str, input: &str, advice: &str) -> Json {
    let ran = with_input(line, input);
    assert!(ran.err.starts_with("warning: ") && ran.err.contains(advice), "{line}: {}", ran.err);
    let response = response(line, input);
    assert_eq!(response["warnings"].as_array().map(Vec::len), Some(1), "{response}");
    response
}

#[test]
fn a_text_comes_from_a_file_less_its_last_line_end() {
    assert!(with_input("solve colored-pieces @-", "AAABABB\n").out.starts_with("First"));
    for saved in ["a，b", "a，b\n", "\u{FEFF}a，b\r\n"] {
        reads(TEXT, saved, object!("a，b"));
    }
    assert_eq!(doubts(TEXT, "ab\n\n", "part of it")["rows"][0]["a"], "ab\n");
    assert_eq!(rows("colored-pieces s=@@x")[0]["s"], "@x");
    assert_eq!(rows("colored-pieces other=@x")[0]["s"], "other=@x");
    fails("solve colored-pieces @absent.txt", 2, "cannot read absent.txt");
    refuses(TEXT, b"ab\nc\xE9", "not UTF-8", 2);
}

#[test]
fn quoted_thousands_are_one_number() {
    reads(LIST, "\"1,234\"\n\"1,235\"\n1\n", object!([1234, 1235, 1]));
    reads(LIST, "\"-1,234,567\",\"2\"", object!([-1_234_567, 2]));
    reads(GRID, "\"1,234\",5\n6,7\n", object!([[1234, 5], [6, 7]]));
    reads(LIST, "\"1,2,3\"", object!([1, 2, 3]));
    refuses(LIST, "\"100,200\"", "thousands", 1);
    refuses(LIST, "7\n1,005", "thousands", 2);
    doubts(LIST, "1,234\n5\n", "several numbers");
}

#[test]
fn decimal_commas_are_named() {
    fails("solve nim-heaps 1,5;2,5;3", 2, "decimal commas");
    for saved in ["4\n1,5;2,5;3", "4\n1,5\t2", "4\n1,5 2,5", "4\n\"1,5\",2"] {
        refuses(LIST, saved, "decimal commas", 2);
        refuses(GRID, saved, "decimal commas", 2);
    }
    reads(LIST, "1,5,2\n5, 3;4", object!([1, 5, 2, 5, 3, 4]));
    reads(GRID, "1,5 \n2,5;\n", object!([[1, 5], [2, 5]]));
}

#[test]
fn an_empty_cell_of_a_grid_is_named() {
    for saved in
        ["4,5,6\n1,,3", "4;5\n1; ;3", "4\t5\n1\t\t3", "4\n\"1\",\"\",\"3\"", "[[4],\n[1,,3]]"]
    {
        refuses(GRID, saved, "empty cell in row 2, column 2", 2);
    }
    refuses(GRID, "1,2\n,3", "empty cell in row 2, column 1", 2);
    reads(GRID, ",1,2,\n,3,,\n,,,\n", object!([[1, 2], [3]]));
    reads(GRID, "[\n\t[\n\t\t1,\n\t\t2\n\t],\n\t[]\n]", object!([[1, 2], []]));
}

#[test]
fn a_blank_row_and_a_leading_count_are_doubted() {
    let grid = doubts(GRID, "1\n\n2\n", "`[]`");
    assert_eq!(grid["rows"][0]["a"], object!([[1], [2]]));
    assert_eq!(grid["warnings"][0]["span"]["line"], 2);
    let heaps = doubts("solve nim --heaps - --grundy", "3\n1 2 3\n", "looks like a count");
    assert_eq!(heaps["grundy"], 3);
    doubts(LIST, "2\n7 8\n", "looks like a count");
    reads(LIST, "3 1 2 3\n", object!([3, 1, 2, 3]));
}

#[test]
fn what_may_be_missing_or_split_is_doubted() {
    for line in [LIST, GRID, TEXT] {
        doubts(line, "", "nothing in it");
    }
    for saved in ["1,,3", "\"\"\n2\n"] {
        doubts(LIST, saved, "empty cell");
    }
    reads(LIST, "1,2,,\n3,4,5,6", object!([1, 2, 3, 4, 5, 6]));
    doubts(GRID, "1 234,5,6\n7,8,9", "thousands");
    refuses(LIST, "1.234\n5", "thousands", 1);
}

#[test]
fn a_caret_that_looks_like_a_power_is_still_xor() {
    let game = |amount| format!("-e `state n in 0..; move n -= {amount} for x in 0..1` 3");
    for amount in ["x^2", "2^x", "x ^ 2"] {
        let solved = doubts(&format!("solve {} --grundy", game(amount)), "", "`**`");
        assert_eq!(solved["grundy"], json("solve subtract:2,3 3 --grundy")["grundy"]);
    }
    for amount in ["x^(2)", "(x + 2) ^ 1", "x ^ 0x2", "x % 2 ^ (x + 2)"] {
        assert_eq!(json(&format!("solve {}", game(amount))).get("warnings"), None, "{amount}");
    }
    let claim = doubts("check nim 0..4 --claim `n^2 > 0`", "", "`**`");
    assert_eq!(claim["warnings"][0]["span"]["source"], "the claim");
    doubts("explain nim 3 --strategy x=n^2", "", "the strategy");
    assert_eq!(
        with_input("play nim 3 --strategy x=n^2", "hint\n1\n").err.matches("xor,").count(),
        1
    );
}

#[test]
fn bytes_that_are_not_utf8_are_harmless_in_a_comment() {
    let file = tempfile::Builder::new().suffix(".game").tempfile().unwrap();
    let line = format!("solve `{}` 5 --grundy", file.path().display());
    for comment in [&b"\xC8\xA1\xCA\xAF\xD7\xD3"[..], b"mis\xE8re"] {
        let rules = [b"# ", comment, b"\nstate n in 0.. # ", comment, b"\nmove n -= 1"].concat();
        std::fs::write(&file, rules).unwrap();
        assert_eq!(json(&line)["grundy"], 1);
    }
    for last_line in [&b"move n -= \xE8"[..], b"move n -= len(\"\xE8\")"] {
        std::fs::write(&file, [b"state n in 0..\n", last_line].concat()).unwrap();
        refuses(&line, "", "line 2 is not UTF-8", 2);
    }
    refuses(LIST, b"1\n2\xA03", "not UTF-8", 2);
}

#[test]
fn the_place_of_an_error_is_in_the_file_as_written() {
    let span = response(LIST, "１，２\r\n3 x")["error"]["span"].take();
    let expected =
        object!({"source": "standard input", "start": 12, "end": 13, "line": 2, "column": 3});
    assert_eq!(span, expected);
}

#[test]
fn advice_about_names_and_types_is_true() {
    assert!(!with_input("solve lc1140 1", "").err.contains("did you mean"));
    fails("solve l464 1 1", 2, "did you mean `lc464`");
    assert!(!with_input("pattern colored-pieces", "").err.contains("a list"));
    fails("solve -e `state s: text; move s = s[1:] if s` ab", 2, "a list or text");
}

#[test]
fn files_and_inputs_count_against_the_budget() {
    fails("solve nim-heaps 1..10000000 --memory 50M", 3, "a list of 10000000 items");
    for (line, input, what) in [
        ("solve nim-heaps @-", " ".repeat(400_000), "reading standard input"),
        ("solve nim-heaps @-", "1 ".repeat(50_000), "a list of"),
        ("solve nim --heaps -", "1 ".repeat(30_000), "a sum of"),
        ("solve colored-pieces @-", "A".repeat(50_000), "a text of"),
        (GRID, "1\n".repeat(50_000), "the grid"),
    ] {
        let ran = with_input(&format!("{line} --memory 1M"), input);
        assert!(ran.code == 3 && ran.err.contains(what), "{line}: {}", ran.err);
    }
}
