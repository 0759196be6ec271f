//! Grids: lists in brackets, pairs written as edges, or a file with a row a line.

use super::cells::{self, Delimiter};
use super::items::{Items, Row};
use super::sheet::Sheet;
use super::source::{Source, excerpt};
use super::table::Table;
use super::{Reader, commas, edges, list};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{MOST_ITEMS, Value};

/// What a row takes besides its items, in values: its own place, twice while the grid is put
/// together, room to grow, and the head of its allocation.
pub(super) const VALUES_PER_ROW: usize = 4;

pub(super) fn read(reader: &mut Reader, source: &Source) -> Result<Value> {
    let sheet = source.sheet("grid")?;
    let text = sheet.body.trim();
    let is_nested =
        |inner: &&str| inner.trim_start().starts_with(['[', '{', '(']) || inner.trim().is_empty();
    let mut grid = Grid { reader, source, rows: Vec::new(), count: 0 };
    if let Some(inner) = cells::unbracket(text).filter(is_nested) {
        grid.read_brackets(inner)?;
    } else if edges::starts_with_link(text) {
        grid.read_edges(sheet)?;
    } else if source.is_file() {
        grid.read_lines(sheet)?;
    } else {
        return Err(Error::input(format!(
            "write a grid as [[1,2],[3]], pairs as 0-1,1-2, or @FILE, not `{text}`"
        )));
    }
    Ok(Value::List(grid.rows.into()))
}

pub(super) fn of(reader: &mut Reader, rows: &[Vec<i64>]) -> Result<Value> {
    let mut grid = Grid { reader, source: &Source::of_word(""), rows: Vec::new(), count: 0 };
    rows.iter().try_for_each(|row| grid.add_row(row, ""))?;
    Ok(Value::List(grid.rows.into()))
}

/// A grid that is being read.
struct Grid<'a, 'r> {
    reader: &'a mut Reader<'r>,
    source: &'a Source<'a>,
    rows: Vec<Value>,
    /// Of the items so far, where an empty row is one.
    count: usize,
}

fn is_filler(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

impl<'a> Grid<'a, '_> {
    /// `place` is what messages point to.
    fn add_row(&mut self, row: &[i64], place: &str) -> Result<()> {
        self.reader.hold_values(row.len() + VALUES_PER_ROW, "the grid")?;
        self.count += row.len().max(1);
        if self.count > MOST_ITEMS {
            return Err(self.source.error(place, "a grid has at most 10 million items"));
        }
        self.rows.push(row.iter().copied().collect());
        Ok(())
    }

    fn add_typed_row(&mut self, row: &str) -> Result<()> {
        let mut items = Items::new(&self.reader.budget);
        let cells = cells::cells(row, Delimiter::Typed);
        items.add_row(self.source, Row::alone(row, self.rows.len()), cells)?;
        self.add_row(&items.numbers, row)
    }

    fn read_brackets(&mut self, text: &str) -> Result<()> {
        let rows = text.split_inclusive([']', '}', ')']).map(|row| row.trim_matches(is_filler));
        for row in rows.filter(|row| !row.is_empty()) {
            self.add_typed_row(cells::unbracket(row).unwrap_or(row))?;
        }
        Ok(())
    }

    fn read_edges(&mut self, sheet: Sheet<'a>) -> Result<()> {
        for edge in edges::in_order(&self.reader.budget, self.source, sheet)? {
            self.add_row(&[edge.from, edge.to], sheet.body)?;
        }
        Ok(())
    }

    fn read_lines(&mut self, sheet: Sheet<'a>) -> Result<()> {
        let source = self.source;
        let table = Table::of(source, sheet, 1)?;
        let sheet = table.sheet;
        if table.delimiter == Delimiter::Any {
            commas::refuse_inside_numbers(source, sheet.body)?;
        }
        let (width, is_marked) = (table.width(), sheet.is_marked());
        let mut blank = None;
        for text in sheet.lines() {
            if cells::is_blank(text) {
                blank = blank.or(Some(text));
                continue;
            } else if let Some(blank) = blank.filter(|_| !table.has_marked_header()) {
                let cause = "a blank line before a row is ambiguous: write `[]` on it for an empty \
                             row, or else remove it";
                return Err(source.error(blank, cause));
            }
            let whole = text.trim_matches(is_filler);
            if width.is_none()
                && let Some(inner) = list::enclosed(source, whole)?
            {
                self.add_typed_row(inner)?;
                continue;
            }
            let mut items = Items::new(&self.reader.budget);
            let row = Row { text, index: self.rows.len(), width, is_marked };
            items.add_row(source, row, table.cells(text))?;
            self.add_row(&items.numbers, text)?;
        }
        match sheet.rows().next() {
            Some(first) if width.is_none() => self.refuse_size(first.trim_matches(is_filler)),
            _ => Ok(()),
        }
    }

    /// Contests give the height of a grid, and perhaps its width, on a line above it.
    fn refuse_size(&self, line: &str) -> Result<()> {
        let [first, later @ ..] = &self.rows[..] else { return Ok(()) };
        let Some(width) = later.first().map(|row| row.items().len()) else { return Ok(()) };
        let is = |item: &Value, size: usize| item.int() == size as i64;
        // Far likelier than a grid of one row with its size is `1 2` above `3 4`.
        let is_two_by_two = later.len() == 1 && width == 2;
        let is_size = match first.items() {
            [rows] => is(rows, later.len()) && width > 1,
            [rows, columns] => is(rows, later.len()) && is(columns, width) && !is_two_by_two,
            _ => false,
        };
        let is_rectangle = || later.iter().all(|row| row.items().len() == width);
        if !is_size || !is_rectangle() || cells::unbracket(line).is_some() {
            return Ok(());
        }
        let shown = excerpt(line);
        let cause = format!(
            "`{shown}` is ambiguous: remove the line if it is the size of the grid, or write \
             `[{shown}]` if it is a row"
        );
        Err(self.source.error(line, cause))
    }
}
