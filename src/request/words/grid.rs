//! Grids: lists in brackets, or a file with a row a line.

use super::list::{self, Items};
use super::source::Source;
use super::{Reader, cells, commas};
use crate::language::{MOST_ITEMS, Value};
use crate::runtime::{Error, Result, Warning};

/// What a row takes besides its items, in values: its own place, twice while the grid is put
/// together, room to grow, and the head of its allocation.
const VALUES_PER_ROW: usize = 4;

pub(super) fn read(reader: &mut Reader, source: &Source) -> Result<Value> {
    let text = source.plain().trim();
    let is_nested =
        |inner: &&str| inner.trim_start().starts_with(['[', '{']) || inner.trim().is_empty();
    if let Some(inner) = cells::unbracket(text).filter(is_nested) {
        let rows = inner.split_inclusive([']', '}']);
        let rows = rows.map(|row| &row[cells::leading_gap(row).len()..]);
        return read_rows(reader, source, rows, 0);
    } else if !source.is_file() {
        return Err(Error::input(format!("write a grid as [[1,2],[3]] or @FILE, not `{text}`")));
    }
    let lines = source.plain().lines();
    commas::refuse_inside_numbers(source, text)?;
    reader.warnings.extend(commas::doubt_spaced_thousands(source, text));
    reader.warnings.extend(source.doubt_emptiness().or_else(|| doubt_blank_line(source)));
    // Columns that are empty in every row shift nothing.
    let filled = lines.clone().filter(|line| !is_blank(line));
    let margin = filled.map(|line| cells::columns_in(cells::leading_gap(line))).min();
    read_rows(reader, source, lines, margin.unwrap_or(0))
}

/// `margin` is the number of empty columns that each row may start with.
fn read_rows<'a>(
    reader: &mut Reader,
    source: &Source,
    rows: impl Iterator<Item = &'a str>,
    margin: usize,
) -> Result<Value> {
    let mut grid = Vec::new();
    let mut count = 0;
    for row in rows.filter(|row| !is_blank(row)) {
        let indent = cells::leading_gap(row);
        if cells::columns_in(indent) > margin {
            return Err(empty_cell(source, indent, grid.len(), 0));
        }
        let filler = |character: char| character.is_whitespace() || ",;".contains(character);
        let inner = list::contents(source, row[indent.len()..].trim_end_matches(filler))?;
        refuse_empty_cells(source, inner, grid.len())?;
        let items = Items::read(source, inner, &reader.budget)?;
        count += items.numbers.len().max(1);
        if count > MOST_ITEMS {
            return Err(source.error(row, "a grid has at most 10 million items"));
        }
        reader.hold_values(items.numbers.len() + VALUES_PER_ROW, "the grid")?;
        grid.push(items.into_value());
    }
    Ok(Value::List(grid.into()))
}

/// An empty cell would shift the columns after it. At the end of a row it only makes that shorter.
fn refuse_empty_cells(source: &Source, row: &str, row_index: usize) -> Result<()> {
    for (index, cell) in cells::cells(row).enumerate() {
        let is_skipping = match index {
            0 => cell.gap.contains([',', ';']),
            // Inside brackets, a row may go on in an indented line.
            _ => cells::columns_in(cell.gap) > 1 && !cell.gap.contains('\n'),
        };
        if is_skipping {
            return Err(empty_cell(source, cell.gap, row_index, index));
        }
    }
    Ok(())
}

fn empty_cell(source: &Source, gap: &str, row_index: usize, column_index: usize) -> Error {
    let place = format!("row {}, column {}", row_index + 1, column_index + 1);
    source.error(gap, format!("there is an empty cell in {place}: fill it or remove it"))
}

fn doubt_blank_line(source: &Source) -> Option<Warning> {
    let mut lines = source.plain().lines();
    let blank = lines.find(|line| is_blank(line))?;
    let cause = "a blank line is skipped, so later rows move up; write `[]` for an empty row";
    lines.any(|line| !is_blank(line)).then(|| source.warning(blank, cause))
}

fn is_blank(line: &str) -> bool {
    line[cells::leading_gap(line).len()..].trim().is_empty()
}
