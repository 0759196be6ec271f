//! Input is read as it was meant, or else refused with its place.

use serde_json::{Value as Json, json as object};

use crate::run::*;

const LIST: &str = "table -e `param a: list; state n = 0; move n = 0 if false` @-";
const GRID: &str = "table -e `param a: grid; state n = 0; move n = 0 if false` @-";
const TEXT: &str = "table -e `param a: text; state n = 0; move n = 0 if false` @-";

/// The command that shows what standard input is read as, for an input of this type.
pub fn showing(kind: &str) -> String {
    format!("table -e `param a: {kind}; state n = 0; move n = 0 if false` @-")
}

#[track_caller]
pub fn response(line: &str, input: impl AsRef<[u8]>) -> Json {
    serde_json::from_str(&with_input(&format!("{line} --json"), input).out).unwrap()
}

#[track_caller]
pub fn reads(line: &str, input: &str, expected: Json) {
    let response = response(line, input);
    assert_eq!(response["rows"][0]["a"], expected, "{input:?}: {response}");
    assert_eq!(response.get("warnings"), None, "{input:?}");
}

#[track_caller]
pub fn refuses(line: &str, input: impl AsRef<[u8]>, cause: &str, line_number: usize) {
    let (shown, response) = (String::from_utf8_lossy(input.as_ref()), response(line, &input));
    let error = &response["error"];
    let has_cause = error["message"].as_str().is_some_and(|text| text.contains(cause));
    assert!(has_cause && error["span"]["line"] == line_number, "{shown:?}: {response}");
}

#[test]
fn a_text_comes_from_a_file_less_its_last_line_end() {
    assert!(with_input("solve colored-pieces @-", "AAABABB\n").out.starts_with("First"));
    for saved in ["a，b", "a，b\n", "\u{FEFF}a，b\r\n"] {
        reads(TEXT, saved, object!("a，b"));
    }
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
    reads(LIST, "heap\n\"1,234\"\n", object!([1234]));
    reads(LIST, "1\u{A0}234;5\n", object!([1234, 5]));
    reads(GRID, "heap\n\"1,234\"\n", object!([[1234]]));
    reads(LIST, "1'234\n5\n", object!([1234, 5]));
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
fn a_first_line_that_may_be_a_count_is_refused() {
    for saved in ["3\n1 2 3\n", "3,,\n1,2,3\n", "3\n1 2\n3\n", "3 9\n1 2 3\n", "Heaps\n3\n1 2 3"] {
        let line_number = 1 + usize::from(saved.starts_with('H'));
        refuses(LIST, saved, "may count the 3 numbers after it", line_number);
        refuses("solve nim --heaps -", saved, "all the items on one line", line_number);
    }
    refuses(LIST, "1\n3\n1 2 3\n", "may count the 3 numbers after it", 2);
    for saved in ["3 1 2 3\n", "3\n1\n2\n3\n", "[3,\n1, 2, 3]", "3 1\n2 3"] {
        reads(LIST, saved, object!([3, 1, 2, 3]));
    }
    for saved in ["2\n1 2\n3 4\n", "2 3\n1 2 3\n4 5 6\n", "2 2\n1 2\n3 4\n"] {
        refuses(GRID, saved, "size of the grid", 1);
    }
    reads(GRID, "[2]\n1 2\n3 4\n", object!([[2], [1, 2], [3, 4]]));
    reads(GRID, "2\n1\n3\n", object!([[2], [1], [3]]));
}

#[test]
fn thousands_that_may_be_separate_numbers_are_refused() {
    for saved in ["1 234,5,6", "1 234;5", "1 234\t5", "1 000 000", "1,234\n5", "1,234\n5,678"] {
        refuses(LIST, saved, "thousands", 1);
    }
    refuses(LIST, "7\n1 234\n", "thousands", 2);
    refuses(LIST, "heap\n1,234\n", "thousands", 2);
    refuses(LIST, "3,0\n5,0\n", "decimal commas", 1);
    refuses(LIST, "1.234\n5", "thousands", 1);
    refuses(GRID, "1 234,5,6\n7,8,9", "`1234` for one number with thousands, or `1, 234`", 1);
    fails("solve nim-heaps `1 234,5,6`", 2, "thousands");
    reads(LIST, "1, 234\n5\n", object!([1, 234, 5]));
    reads(LIST, "1,234\n", object!([1, 234]));
    reads(LIST, "1 234 5", object!([1, 234, 5]));
    reads(LIST, "1234 567, 5", object!([1234, 567, 5]));
}

#[test]
fn a_number_that_was_rounded_on_saving_is_refused() {
    refuses(LIST, "7\n1.23457E+11\n", "looks rounded", 2);
    refuses(LIST, "7\n1.23E+11\n", "looks rounded", 2);
    reads(
        LIST,
        "1.234E+03\n2.5E+11\n3.000000e+09\n4.0",
        object!([1234, 250_000_000_000_i64, 3_000_000_000_i64, 4]),
    );
}

#[test]
fn an_empty_file_is_refused() {
    for kind in ["list", "set", "grid", "board", "graph"] {
        for saved in ["", "\u{FEFF}\r\n", " \n,,\n"] {
            refuses(&showing(kind), saved, "is written `[]`", 1);
        }
        reads(&showing(kind), "[]\n", object!([]));
    }
    refuses(LIST, "heap\n", "none follows it", 1);
    refuses(TEXT, "\n", "an empty text is written `a=`", 1);
}

#[test]
fn an_empty_cell_of_a_list_is_refused() {
    for saved in ["1,,3", "1\t\t3", ",2,3", "\"\"\n2\n", "[1,,3]"] {
        refuses(LIST, saved, "empty cell", 1);
    }
    for saved in ["1,2\n,3", "heap\n\"\"\n3", "heap,note\n,ok\n3,ok"] {
        refuses(LIST, saved, "empty cell", 2);
    }
    fails("solve nim-heaps 1,,3", 2, "empty cell");
    reads(LIST, "1,2,,\n\n3,4,5,6\n,,,\n\"\"\n", object!([1, 2, 3, 4, 5, 6]));
}

#[test]
fn a_blank_line_is_refused_only_where_it_may_be_a_row() {
    refuses(GRID, "1\n\n2\n", "write `[]` on it", 2);
    refuses(GRID, "\n1\n2\n", "write `[]` on it", 1);
    reads(GRID, "x,y\n1,2\n\n3,4\n", object!([[1, 2], [3, 4]]));
    reads(GRID, "1,2\r\r\n3\r\r\n", object!([[1, 2], [3]]));
    reads(&showing("board"), "X.\n\n.O\n", object!(["X.", ".O"]));
    reads(&showing("graph"), "1 2\n\n2 3\n", object!([[1, 2], [2, 3]]));
    refuses(&showing("board"), "X,O\n,\nO,X\n", "this row is empty", 2);
    refuses(&showing(r#"board in " X""#), "X \n\n X\n", "this row is empty", 2);
}

#[test]
fn a_list_is_found_among_its_labels() {
    for saved in [
        "heap\n5\n7\n",
        "Heap sizes\n5 7\n",
        "Report 2024\n\n# by hand\n\"heap\"\n(stones)\n5\n7\n",
        "sep=;\nheap;\n5;\n7;\n",
        "heap 1,heap 2\n5,7\n",
        ",heap\n1,5\n2,7\n",
        " Heaps\n5 7\n",
        ",0\n0,5\n1,7\n",
        "\"x\"\n\"1\" 5\n\"2\" 7\n",
        "No.;name;size\n1;Pile A;5\n2;Pile B;7\n",
        "5,\"fine, \"\"some\"\" left\"\n7,see above\n",
        "name,heap\npile #1,5\npile #2,7\n",
        "| heap |\n|---|\n| 5 |\n| 7 |\n",
        "```csv\n5\n7\n```\n",
    ] {
        reads(LIST, saved, object!([5, 7]));
    }
}

#[test]
fn a_damaged_row_is_never_taken_for_a_label() {
    for damaged in ["about 3", "n/a", "NaN", "inf", "#DIV/0!", "#N/A", "-", "3O", "unknown"] {
        refuses(LIST, format!("{damaged}\n5\n7\n"), "not a number", 1);
        refuses(LIST, format!("heap\n{damaged}\n5\n"), "not a number", 2);
        refuses(LIST, format!("heap,note\n{damaged},ok\n5,ok\n"), "not a number", 2);
        refuses(GRID, format!("{damaged},1\n5,7\n"), "not a number", 1);
    }
    refuses(LIST, "name,heap\nA,three\nB,4\n", "not a number", 2);
    refuses(GRID, "1 2\n3 4 x\n", "not a number", 2);
    refuses(LIST, "heaps: 1 2 3\n\n4\n", "not a number", 1);
    refuses(LIST, "3 million\n4 thousand\n", "not a number", 1);
}

#[test]
fn numbers_that_may_be_no_items_are_refused() {
    refuses(LIST, "heap,weight\n3,5\n4,7\n", "2 columns of numbers", 2);
    refuses(LIST, "0,5\n1,7\n2,9\n", "may number the rows", 1);
    refuses(LIST, "name,heap\nA,3\nB,4\nTotal,7\n", "adds up the others", 4);
    refuses(LIST, "name,heap\nTotal stones,7\nA,3\nB,4\n", "adds up the others", 2);
    refuses(LIST, "name,heap\nA,3\nB,4\n,7\n", "adds up the others", 4);
    refuses(GRID, ",heap\n3,5\n8,7\n", "first column has no name", 1);
    refuses(GRID, "x,y\n1,2\n3,\n", "empty cell in row 2, column 2", 3);
    refuses(GRID, "x,y\n1,2\n3,1,234\n", "than the header has names", 3);
}

#[test]
fn what_surrounds_a_text_is_dropped_only_if_its_alphabet_lacks_it() {
    let spelt = showing(r#"text in "RB""#);
    for saved in [" RB \n\n", "\n\tRB", "\"RB\",\n", "2\nRB\n", "cells\nRB\n"] {
        reads(&spelt, saved, object!("RB"));
    }
    for line in [TEXT, &showing(r#"text in "RB ""#)] {
        refuses(line, "RB \n", "spaces or blank lines", 1);
        refuses(line, "RB\nBR\n", "line ends", 1);
    }
    refuses(TEXT, "RB\n\n", "spaces or blank lines", 1);
    refuses(TEXT, "\"RB\"\n", "quotes", 1);
    reads(TEXT, "R B\n", object!("R B"));
}

#[test]
fn a_grid_of_pairs_may_be_written_as_edges() {
    assert_eq!(json("value hackenbush 0-1,1-2 XO"), json("value hackenbush [[0,1],[1,2]] XO"));
    for saved in ["2-1,0-1,0-1", "2-1\n0-1\n0-1\n", "[(2, 1), (0, 1), (0, 1)]"] {
        reads(GRID, saved, object!([[2, 1], [0, 1], [0, 1]]));
    }
    refuses(GRID, "0-1\n2\n", "2 is no pair", 2);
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

#[test]
fn spaces_that_are_cells_keep_their_places() {
    reads(&showing(r#"board in " XO""#), "X  \n O \n  X\n", object!(["X  ", " O ", "  X"]));
}

#[test]
fn a_title_takes_no_column_away() {
    reads(LIST, "  Heaps\n1 5\n", object!([1, 5]));
    reads(GRID, ",,Heaps\n1,5,7\n2,6,8\n", object!([[1, 5, 7], [2, 6, 8]]));
}

#[test]
fn a_named_column_holds_one_number_a_row() {
    refuses(LIST, "size\n12 345\n67 890\n", "ambiguous", 2);
    refuses(LIST, "size\n3,5\n7,5\n", "ambiguous", 2);
}

#[test]
fn two_rows_of_two_are_a_grid() {
    reads(GRID, "1,2\n3,4\n", object!([[1, 2], [3, 4]]));
}

#[test]
fn a_separator_after_a_text_may_be_part_of_it() {
    refuses(TEXT, "ab,\n", "the separators after it", 1);
}
