//! Boards: a size, JSON, or rows of characters with `|` or a line end between them.

use serde_json::Value as Json;

use super::board_labels::{self, Labels};
use super::grid::VALUES_PER_ROW;
use super::source::{Source, excerpt};
use super::{Reader, commas, sheet};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{Alphabet, Declaration, MOST_ITEMS, Value, number, show_character};

/// What fills a board that has no alphabet.
const EMPTY: char = '.';
const FORMS: &str = r#"write a board as ["..#", "..."] or ..#|..."#;
const TOO_LARGE: &str = "a board has at most 10 million cells";

pub(super) fn read(reader: &mut Reader, declaration: &Declaration, word: &str) -> Result<Value> {
    let source = reader.source(word)?;
    let mut board = Board {
        reader,
        source: &source,
        alphabet: declaration.alphabet.as_ref(),
        rows: Vec::new(),
    };
    let written = sheet::unfenced(source.written());
    let text = written.trim();
    if let Some([height, width]) = size(text).filter(|_| !board.spells(text)) {
        board.fill(height, width)?;
    } else if is_json(text) && !board.spells(text) {
        board.read_json(text)?;
    } else {
        board.read_lines(written)?;
    }
    Ok(Value::List(board.rows.into()))
}

pub(super) fn of(reader: &mut Reader, declaration: &Declaration, rows: &[Json]) -> Result<Value> {
    let (source, alphabet) = (&Source::of_word(""), declaration.alphabet.as_ref());
    let mut board = Board { reader, source, alphabet, rows: Vec::new() };
    board.add_json_rows(rows, source.written())?;
    Ok(Value::List(board.rows.into()))
}

/// Reads `4x5`.
fn size(text: &str) -> Option<[u64; 2]> {
    let plain = (text.len() < 100).then(|| number::plain_characters(text))?;
    let (height, width) = plain.split_once(['x', 'X', '*'])?;
    // One that is too long for a number is too large for a board.
    let side = |digits: &str| commas::is_digits(digits).then(|| digits.parse().unwrap_or(u64::MAX));
    Some([side(height.trim())?, side(width.trim())?])
}

fn is_json(text: &str) -> bool {
    let inner = text.strip_prefix('[').map(str::trim_start);
    inner.is_some_and(|inner| inner.starts_with(['"', '\'', '[', ']']))
}

/// A board that is being read.
struct Board<'a, 'r> {
    reader: &'a mut Reader<'r>,
    source: &'a Source<'a>,
    alphabet: Option<&'a Alphabet>,
    rows: Vec<Value>,
}

impl Board<'_, '_> {
    fn declares(&self, character: char) -> bool {
        self.alphabet.is_some_and(|alphabet| alphabet.has(character))
    }

    fn spells(&self, text: &str) -> bool {
        text.chars().all(|character| self.declares(character))
    }

    /// `part` is of the written text.
    fn error(&self, part: &str, cause: impl Into<String>) -> Error {
        self.source.error(self.source.plain_part(part), cause)
    }

    fn fill(&mut self, height: u64, width: u64) -> Result<()> {
        if height.saturating_mul(width.max(1)).max(width) > MOST_ITEMS as u64 {
            return Err(Error::input(TOO_LARGE));
        }
        let (height, width) = (height as usize, width as usize);
        self.reader.hold_values(width + 2 * height, "the board")?;
        let code = self.alphabet.map_or(u32::from(EMPTY).into(), |alphabet| alphabet.codes()[0]);
        self.rows = vec![std::iter::repeat_n(code, width).collect(); height];
        Ok(())
    }

    /// An array of rows, each a string or an array of one-character strings. Python's quotes do too.
    fn read_json(&mut self, text: &str) -> Result<()> {
        let mut room = self.reader.budget.lease();
        room.cover(32 * text.len() as u64, || "reading the board".into())?;
        let json = if text.contains('"') { text.into() } else { text.replace('\'', "\"") };
        let rows: Vec<Json> = serde_json::from_str(&json)
            .map_err(|cause| Error::input(format!("{cause}: {FORMS}")))?;
        self.add_json_rows(&rows, text)
    }

    fn add_json_rows(&mut self, rows: &[Json], place: &str) -> Result<()> {
        let spelling = |cell: &Json| match cell {
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        for row in rows {
            let cells: Vec<String> = match row {
                Json::String(row) => row.chars().map(String::from).collect(),
                Json::Array(cells) => cells.iter().map(spelling).collect(),
                _ => {
                    return Err(Error::input(format!(
                        "row {} is no string: {FORMS}",
                        self.rows.len()
                    )));
                }
            };
            self.add_row(cells.iter().map(String::as_str), place)?;
        }
        Ok(())
    }

    fn read_lines(&mut self, text: &str) -> Result<()> {
        let has_spaces = self.declares(' ');
        let is_margin =
            |character: char| character.is_whitespace() && !(has_spaces && character == ' ');
        let text = text.trim_matches(is_margin);
        if self.source.is_file() && text.chars().all(|mark| self.is_separator(mark)) {
            return Err(self.source.emptiness("board"));
        }
        let divider = if text.contains('\n') || self.declares('|') { '\n' } else { '|' };
        let text = text.trim_matches(divider);
        let Labels { body, size, has_index } = match self.source.is_file() && divider == '\n' {
            true => Labels::of(text, self.alphabet),
            false => Labels::none(text),
        };
        // A line of separators is a row of empty cells, and where spaces are cells so is a blank one.
        let mut empty_row = None;
        for line in body.split(divider).filter(|_| !body.is_empty()) {
            let row = line.trim_matches(is_margin);
            if divider == '\n' && row.chars().all(|mark| self.is_separator(mark)) {
                let is_row = !self.rows.is_empty() && (has_spaces || !row.is_empty());
                empty_row = empty_row.or(is_row.then_some(line));
            } else if let Some(empty_row) = empty_row {
                return Err(self.error(empty_row, "this row is empty: fill its cells or remove it"));
            } else {
                self.read_row(row, usize::from(has_index))?;
            }
        }
        size.map_or(Ok(()), |line| self.check_size(line))
    }

    /// Refuses a `line` with the size of the board, if it could be a row as well.
    fn check_size(&self, line: &str) -> Result<()> {
        let width = self.rows.first().map_or(0, |row| row.items().len());
        let sides: Vec<&str> = board_labels::sides(line).collect();
        let is_cell = |side: &&str| self.code(side).is_ok();
        if sides.len() != width || !sides.iter().all(is_cell) {
            return Ok(());
        }
        let advice = "remove it if it is the size of the board, or else join the rows with `|`";
        Err(self.error(line, format!("`{}` is ambiguous: {advice}", excerpt(line))))
    }

    /// Whether a character stands between cells rather than in one.
    fn is_separator(&self, character: char) -> bool {
        (character.is_whitespace() || ",;|，；".contains(character)) && !self.declares(character)
    }

    /// The first `labels` cells that marks separate are no part of the board.
    fn read_row(&mut self, row: &str, labels: usize) -> Result<()> {
        if !row.chars().any(|character| self.is_separator(character)) {
            let inner = if self.declares('"') { row } else { between_quotes(row) };
            return self.add_row(inner.split_inclusive(|_| true), row);
        }
        let mark = row.chars().find(|&mark| self.is_separator(mark) && !mark.is_whitespace());
        let Some(mark) = mark.or(row.contains('\t').then_some('\t')) else {
            return self.add_row(row.split_whitespace().map(as_cell), row);
        };
        let inner = row.strip_prefix('|').filter(|_| mark == '|').unwrap_or(row);
        let cells = inner.trim_end_matches(mark).split(mark).skip(labels).map(unquote);
        match (cells.clone().next(), cells.clone().nth(1)) {
            // A spreadsheet may hold a whole row in one cell.
            (Some(only), None) if as_cell(only) == only => {
                self.add_row(only.split_inclusive(|_| true), row)
            }
            _ => self.add_row(cells.map(as_cell), row),
        }
    }

    /// `place` is the part of the written text that messages point to.
    fn add_row<'c>(
        &mut self,
        cells: impl Iterator<Item = &'c str> + Clone,
        place: &str,
    ) -> Result<()> {
        let (row, width) = (self.rows.len(), cells.clone().count());
        if (row + 1).saturating_mul(width.max(1)) > MOST_ITEMS {
            return Err(self.error(place, TOO_LARGE));
        }
        self.reader.hold_values(2 * width + VALUES_PER_ROW, "the board")?;
        let mut codes = Vec::with_capacity(width);
        for (column, cell) in cells.enumerate() {
            let fault = |cause| {
                self.error(place, format!("the cell in row {row}, column {column} {cause}"))
            };
            codes.push(Value::Int(self.code(cell).map_err(fault)?));
        }
        if let Some(first) =
            self.rows.first().map(|first| first.items().len()).filter(|&first| first != width)
        {
            let cause = format!(
                "a board is a rectangle, but row {row} has length {width} and row 0 has length {first}"
            );
            return Err(self.error(place, cause));
        }
        self.rows.push(Value::List(codes.into()));
        Ok(())
    }

    /// The code of a cell's one character, or what is wrong with the cell.
    fn code(&self, cell: &str) -> Result<i64, String> {
        let mut characters = cell.chars();
        let (Some(character), None) = (characters.next(), characters.next()) else {
            let shown: String = cell.chars().take(20).collect();
            return Err(format!("must be one character, but is {shown:?}"));
        };
        let code = |character| i64::from(u32::from(character));
        let Some(alphabet) = self.alphabet.filter(|_| !self.declares(character)) else {
            return Ok(code(character));
        };
        let plain = number::plain_characters(cell).chars().find(|&plain| self.declares(plain));
        let refusal = || {
            format!(
                "is {}, which is not in the alphabet {alphabet}",
                show_character(code(character))
            )
        };
        plain.map(code).ok_or_else(refusal)
    }
}

/// A cell of a spreadsheet, without its padding and quotes.
fn unquote(cell: &str) -> &str {
    let trimmed = Some(cell.trim()).filter(|trimmed| !trimmed.is_empty()).unwrap_or(cell);
    between_quotes(trimmed)
}

fn between_quotes(text: &str) -> &str {
    text.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(text)
}

/// A digit as it is, where a program has saved it as `1.0`.
fn as_cell(cell: &str) -> &str {
    let is_saved_digit = |&(whole, zeros): &(&str, &str)| {
        matches!(whole.as_bytes(), [b'0'..=b'9'])
            && zeros.starts_with('0')
            && zeros.trim_end_matches("e+00").bytes().all(|byte| byte == b'0')
    };
    cell.split_once('.').filter(is_saved_digit).map_or(cell, |(digit, _)| digit)
}
