//! Random values, saved in random ways, are read back as they were.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::inputs::{response, showing};
use crate::run::with_input;

type Cells = Vec<Vec<String>>;

fn seeds() -> impl Iterator<Item = Rng> {
    let count = std::env::var("CANIWIN_SEEDS").map_or(150, |count| count.parse().unwrap());
    (0..count).map(Rng::with_seed)
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn sometimes(rng: &mut Rng) -> bool {
    rng.u8(..3) == 0
}

/// From 30 up, so that no number counts the others, and not of three digits, which may be thousands.
fn number(rng: &mut Rng) -> i64 {
    if rng.bool() { rng.i64(30..100) } else { rng.i64(1000..5_000_000) }
}

fn spelt(rng: &mut Rng, rows: &[Vec<i64>]) -> Cells {
    let spell: fn(&i64) -> String = match rng.u8(..5) {
        0 => |number| format!("{number}.0"),
        1 => |number| format!("{:.18e}", *number as f64).replace('e', "e+0"),
        _ => i64::to_string,
    };
    rows.iter().map(|row| row.iter().map(spell).collect()).collect()
}

/// Perhaps adds a header, and with it perhaps an index and remarks.
fn label(rng: &mut Rng, rows: &mut Cells, names: &[&str]) {
    if rng.bool() {
        return;
    }
    let mut header: Vec<String> = names.iter().map(|&name| name.into()).collect();
    if sometimes(rng) {
        header.insert(0, pick(rng, &["", "index", "No."]).into());
        // A single 1 may as well be data.
        let first = rng.usize(..rows.len().min(2));
        rows.iter_mut().zip(first..).for_each(|(row, index)| row.insert(0, index.to_string()));
    }
    if sometimes(rng) {
        header.push("Remarks".into());
        let remarks = ["ok", "see row 2", "well-known", "备注", ""];
        rows.iter_mut().for_each(|row| row.push(pick(rng, &remarks).into()));
    }
    rows.insert(0, header);
}

/// The text that a spreadsheet saves.
fn as_sheet(rng: &mut Rng, mut rows: Cells) -> String {
    let mark = pick(rng, &[",", ";", "\t"]);
    let blank_row = vec![String::new(); rows[0].len()];
    if sometimes(rng) {
        let mut title = blank_row.clone();
        title[0] = "Weekly results".into();
        rows.splice(..0, [title, blank_row.clone()]);
    }
    rows.extend(vec![blank_row; rng.usize(..3)]);
    let (is_quoted, has_last_mark) = (sometimes(rng), sometimes(rng));
    let mut text = String::new();
    if mark != "\t" && sometimes(rng) {
        text += &format!("sep={mark}\n");
    }
    for row in rows {
        let write =
            |cell: String| if is_quoted && !cell.is_empty() { format!("\"{cell}\"") } else { cell };
        text += &row.into_iter().map(write).collect::<Vec<_>>().join(mark);
        text += if has_last_mark { mark } else { "" };
        text += "\n";
    }
    text
}

fn as_bytes(rng: &mut Rng, text: &str) -> Vec<u8> {
    let text = if sometimes(rng) { text.trim_end_matches('\n') } else { text };
    let text = text.replace('\n', pick(rng, &["\n", "\r\n", "\r"]));
    let marked = format!("\u{FEFF}{text}");
    match rng.u8(..4) {
        0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => marked.into_bytes(),
        _ => text.into_bytes(),
    }
}

#[track_caller]
fn assert_read(rng: &mut Rng, kind: &str, text: &str, value: Json) {
    let response = response(&showing(kind), as_bytes(rng, text));
    assert_eq!(response["rows"][0]["a"], value, "{text:?}: {response}");
}

fn saved_numbers(rng: &mut Rng, rows: &[Vec<i64>], names: &[&str]) -> String {
    let mut cells = spelt(rng, rows);
    label(rng, &mut cells, names);
    as_sheet(rng, cells)
}

#[test]
fn a_list_is_read_back() {
    for mut rng in seeds() {
        let rng = &mut rng;
        let list: Vec<i64> =
            (0..rng.usize(1..8)).map(|_| number(rng) * pick(rng, &[1, 1, -1])).collect();
        let column: Vec<Vec<i64>> = list.iter().map(|&item| vec![item]).collect();
        let text = saved_numbers(rng, &column, &["heap size"]);
        assert_read(rng, "list", &text, json!(list));
    }
}

#[test]
fn a_grid_is_read_back() {
    for mut rng in seeds() {
        let rng = &mut rng;
        let names = &["x", "y 2", "third value", "w"][..rng.usize(2..=4)];
        let grid: Vec<Vec<i64>> =
            (0..rng.usize(1..6)).map(|_| names.iter().map(|_| number(rng)).collect()).collect();
        let text = saved_numbers(rng, &grid, names);
        assert_read(rng, "grid", &text, json!(grid));
    }
}

#[test]
fn edges_are_read_back() {
    for mut rng in seeds() {
        let rng = &mut rng;
        let edges: Vec<Vec<i64>> =
            (0..rng.usize(1..8)).map(|_| vec![number(rng), number(rng)]).collect();
        let names = pick(rng, &[["from", "to"], ["u", "v"], ["Node A", "Node B"]]);
        let text = saved_numbers(rng, &edges, &names);
        assert_read(rng, "digraph", &text, json!(BTreeSet::from_iter(edges)));
    }
}

#[test]
fn a_board_is_read_back() {
    for mut rng in seeds() {
        let rng = &mut rng;
        let names = &["A", "B", "C", "D"][..rng.usize(2..=4)];
        let row =
            |rng: &mut Rng| names.iter().map(|_| pick(rng, &[".", "X", "O", "#"]).into()).collect();
        let mut cells: Cells = (0..rng.usize(1..5)).map(|_| row(rng)).collect();
        let board: Vec<String> = cells.iter().map(|row| row.concat()).collect();
        if rng.bool() {
            cells.insert(0, names.iter().map(|&name| name.into()).collect());
        }
        let text = if sometimes(rng) { board.join("\n") } else { as_sheet(rng, cells) };
        assert_read(rng, r##"board in ".XO#""##, &text, json!(board));
    }
}

#[test]
fn a_text_is_read_back() {
    for mut rng in seeds() {
        let rng = &mut rng;
        let text: String = (0..rng.usize(1..9)).map(|_| pick(rng, &['X', 'O', '.'])).collect();
        let saved = as_sheet(rng, vec![vec![text.clone()]]);
        assert_read(rng, r#"text in ".XO""#, &saved, json!(text));
    }
}

#[test]
fn a_contests_input_is_read_back() {
    for mut rng in seeds() {
        let rng = &mut rng;
        let mut rows = vec![vec![rng.i64(1..4)]];
        let mut sums = String::new();
        for _ in 0..rows[0][0] {
            let list: Vec<i64> = (0..rng.usize(1..5)).map(|_| number(rng)).collect();
            sums += &format!("{}\n", list.iter().sum::<i64>());
            rows.extend([vec![list.len() as i64], list]);
        }
        let cells = spelt(rng, &rows);
        let text = as_sheet(rng, cells);
        let game = "-e `param a: list; state n in 0.. = 1; move n -= 1 score sum(a)`";
        let ran = with_input(&format!("judge {game} --input `t: k / a[k]`"), as_bytes(rng, &text));
        assert_eq!(ran.out, sums, "{text:?}: {}", ran.err);
    }
}
