//! Boards: a size, JSON, or rows of characters with `|` or a line end between them.

use super::source::Source;
use super::{Reader, file_named};
use crate::language::{Alphabet, Declaration, MOST_ITEMS, Value, number, show_character};
use crate::runtime::{Error, Result};

/// What fills a board that has no alphabet.
const EMPTY: char = '.';
/// What a row takes besides its cells, in values.
const VALUES_PER_ROW: usize = 4;
const TOO_LARGE: &str = "a board has at most 10 million cells";

pub(super) fn read(reader: &mut Reader, declaration: &Declaration, word: &str) -> Result<Value> {
    let source = match file_named(word) {
        Some(_) => reader.source(word)?,
        None => Source::of_word(word.strip_prefix('@').unwrap_or(word)),
    };
    let mut board = Board {
        reader,
        source: &source,
        alphabet: declaration.alphabet.as_ref(),
        rows: Vec::new(),
    };
    let text = source.written().trim();
    if let Some([height, width]) = size(text).filter(|_| !board.spells(text)) {
        board.fill(height, width)?;
    } else if is_json(text) && !board.spells(text) {
        board.read_json(text)?;
    } else {
        board.read_lines()?;
    }
    Ok(Value::List(board.rows.into()))
}

/// Reads `4x5`.
fn size(text: &str) -> Option<[u64; 2]> {
    let plain = (text.len() < 100).then(|| number::plain_characters(text))?;
    let (height, width) = plain.split_once(['x', 'X', '*'])?;
    // One that is too long for a number is too large for a board.
    let side = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(u64::MAX))
    };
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
        self.alphabet.is_some_and(|alphabet| alphabet.contains(u32::from(character).into()))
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
        let advice = r#"write a board as ["..#", "..."] or ..#|..."#;
        let rows: Vec<serde_json::Value> = serde_json::from_str(&json)
            .map_err(|cause| Error::input(format!("{cause}: {advice}")))?;
        let spelling = |cell: &serde_json::Value| match cell {
            serde_json::Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        for row in rows {
            let cells: Vec<String> = match row {
                serde_json::Value::String(row) => row.chars().map(String::from).collect(),
                serde_json::Value::Array(cells) => cells.iter().map(spelling).collect(),
                _ => {
                    return Err(Error::input(format!(
                        "row {} is no string: {advice}",
                        self.rows.len()
                    )));
                }
            };
            self.add_row(cells.iter().map(String::as_str), text)?;
        }
        Ok(())
    }

    fn read_lines(&mut self) -> Result<()> {
        let source = self.source;
        let has_spaces = self.declares(' ');
        let is_margin =
            |character: char| character.is_whitespace() && !(has_spaces && character == ' ');
        let text = source.written().trim_matches(is_margin);
        self.reader.warnings.extend(source.doubt_emptiness());
        let divider = if text.contains('\n') || self.declares('|') { '\n' } else { '|' };
        let text = text.trim_matches(divider);
        let mut blank = None;
        for line in text.split(divider).filter(|_| !text.is_empty()) {
            let row = line.trim_matches(is_margin);
            let is_blank = row.chars().all(|mark| self.is_separator(mark));
            if is_blank && divider == '\n' {
                blank = blank.or(Some(line));
            } else {
                self.read_row(row)?;
            }
        }
        let cause = "a blank line is skipped, so later rows move up";
        self.reader
            .warnings
            .extend(blank.map(|line| source.warning(source.plain_part(line), cause)));
        Ok(())
    }

    /// Whether a character stands between cells rather than in one.
    fn is_separator(&self, character: char) -> bool {
        (character.is_whitespace() || ",;|，；".contains(character)) && !self.declares(character)
    }

    fn read_row(&mut self, row: &str) -> Result<()> {
        if !row.chars().any(|character| self.is_separator(character)) {
            let inner = if self.declares('"') { row } else { unquote(row) };
            return self.add_row(inner.split_inclusive(|_| true), row);
        }
        let mark = row.chars().find(|&mark| self.is_separator(mark) && !mark.is_whitespace());
        match mark.or(row.contains('\t').then_some('\t')) {
            Some(mark) => {
                let inner = row.strip_prefix('|').filter(|_| mark == '|').unwrap_or(row);
                self.add_row(inner.trim_end_matches(mark).split(mark).map(unquote), row)
            }
            None => self.add_row(row.split_whitespace(), row),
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
    trimmed.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(trimmed)
}
