//! Lists and sets.

use super::cells::{self, Delimiter};
use super::items::{Items, Row, TOO_LONG};
use super::sheet::{self, Sheet};
use super::source::{Source, excerpt};
use super::table::{self, Table};
use super::{Reader, commas};
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_lang::{MOST_ITEMS, Mistake, Value};

pub(super) fn read(reader: &mut Reader, source: &Source) -> Result<Value> {
    let items = items(source, &reader.budget)?;
    of(reader, &items.numbers)
}

pub(super) fn of(reader: &mut Reader, items: &[i64]) -> Result<Value> {
    if items.len() > MOST_ITEMS {
        return Err(Error::input(TOO_LONG));
    }
    reader.hold_values(items.len(), &format!("a list of {} items", items.len()))?;
    Ok(items.iter().copied().collect())
}

pub(super) fn set(mut members: Vec<i64>) -> Result<Value> {
    members.sort_unstable();
    if let Some(least @ ..0) = members.first() {
        return Err(Error::input(Mistake::NotAMember(*least).to_string()));
    }
    match members.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::input(format!("a set holds {} only once", pair[0]))),
        None => Value::set_of(members).map_err(Error::input),
    }
}

/// The numbers of a list, which stay counted for as long as the reader lives.
pub(super) fn integers(reader: &mut Reader, source: &Source) -> Result<Vec<i64>> {
    let numbers = items(source, &reader.budget)?.numbers;
    held(reader, numbers)
}

pub(super) fn held(reader: &mut Reader, numbers: Vec<i64>) -> Result<Vec<i64>> {
    reader.held.add(size_of_val(&numbers[..]) as u64, || "a list".into())?;
    Ok(numbers)
}

fn items(source: &Source, budget: &Budget) -> Result<Items> {
    let sheet = source.sheet("list")?;
    let text = sheet.body.trim();
    // Under a heading, quotes are those of one cell.
    let inner = match sheet.heading {
        Some(_) => cells::unbracket(text),
        None => enclosed(source, text)?,
    };
    match inner {
        Some(inner) => typed_row(source, inner, budget),
        None if source.is_file() || text.contains('\n') => of_lines(source, sheet, budget),
        None => typed_row(source, text, budget),
    }
}

/// What is inside the brackets or quotes around all of `text`, if there are any.
pub(super) fn enclosed<'a>(source: &Source, text: &'a str) -> Result<Option<&'a str>> {
    match cells::quoted(text).filter(|inner| inner.len() + 2 == text.len()) {
        Some(inner) if commas::has_thousands(inner) => Err(commas::ambiguous(source, inner)),
        Some(inner) => Ok(Some(inner)),
        None => Ok(cells::unbracket(text)),
    }
}

/// Reads numbers among which lines and columns mean nothing.
fn typed_row(source: &Source, text: &str, budget: &Budget) -> Result<Items> {
    commas::refuse_inside_numbers(source, text)?;
    let mut items = Items::new(budget);
    items.add_row(source, Row::alone(text, 0), cells::cells(text, Delimiter::Typed))?;
    Ok(items)
}

/// How the items of a list lie on its lines.
#[derive(Default)]
struct Spread<'a> {
    rows: usize,
    on_first_row: usize,
    most_on_later_row: usize,
    /// The last row, if it has one item.
    lone: Option<Count<'a>>,
    /// The first row of one item that is the number of those on the next, which has several.
    count_of_next_row: Option<Count<'a>>,
}

/// A row that may count what follows it.
#[derive(Clone, Copy)]
struct Count<'a> {
    row: &'a str,
    number: i64,
}

fn of_lines(source: &Source, sheet: Sheet, budget: &Budget) -> Result<Items> {
    let table = Table::of(source, sheet, 1)?;
    let sheet = table.sheet;
    if table.delimiter == Delimiter::Any && (sheet.body.contains(',') || sheet.body.contains(' ')) {
        commas::refuse_inside_numbers(source, sheet.body)?;
        if table.names.is_empty() {
            commas::refuse_column(source, sheet.rows(), sheet.heading.is_some())?;
        }
    }
    let (width, is_marked) = (table.width(), sheet.is_marked());
    let mut items = Items::new(budget);
    let mut spread = Spread::default();
    let mut empty_cell = None;
    for text in sheet.lines() {
        let row = Row { text, index: spread.rows, width, is_marked };
        if cells::is_blank(text) {
            empty_cell = empty_cell.or(sheet::is_one_empty_cell(text).then_some(row));
            continue;
        } else if let Some(row) = empty_cell {
            return Err(row.empty_cell(source, row.text, 0));
        }
        let before = items.numbers.len();
        items.add_row(source, row, table.cells(text))?;
        spread.add_row(text, &items.numbers[before..]);
    }
    refuse_other_readings(source, &table, &spread, &items.numbers)?;
    Ok(items)
}

impl<'a> Spread<'a> {
    fn add_row(&mut self, row: &'a str, items: &[i64]) {
        match self.rows {
            0 => self.on_first_row = items.len(),
            _ => self.most_on_later_row = self.most_on_later_row.max(items.len()),
        }
        self.rows += 1;
        let above = self.lone.take();
        if let &[number] = items {
            self.lone = Some(Count { row, number });
        } else if self.count_of_next_row.is_none() {
            self.count_of_next_row = above.filter(|count| count.number == items.len() as i64);
        }
    }
}

/// Refuses lines in which some numbers may be no items: a count, an index, or another column.
fn refuse_other_readings(
    source: &Source,
    table: &Table,
    spread: &Spread,
    numbers: &[i64],
) -> Result<()> {
    let Some(first_row) = table.sheet.rows().next().filter(|_| spread.rows > 1) else {
        return Ok(());
    };
    let later = (numbers.len() - spread.on_first_row) as i64;
    let counts_the_rest = spread.on_first_row < spread.most_on_later_row && numbers[0] == later;
    let count_of_rest = counts_the_rest.then_some(Count { row: first_row, number: later });
    if let Some(Count { row, number }) = count_of_rest.or(spread.count_of_next_row)
        && table.width().is_none()
    {
        let cause = format!(
            "`{}` is ambiguous: it may count the {number} numbers after it, or be part of the list. \
             Remove the line if it is a count, or else put all the items on one line",
            excerpt(row)
        );
        return Err(source.error(row, cause));
    }
    let has_pairs = spread.on_first_row == 2
        && spread.most_on_later_row == 2
        && numbers.len() == 2 * spread.rows;
    let cause = match table.width() {
        Some(1) => return Ok(()),
        Some(columns) => format!(
            "there are {columns} columns of numbers, and any could be the list: keep only that \
             one, or remove the header to read them all row by row"
        ),
        None if has_pairs && table::is_counting(numbers.iter().step_by(2).copied().map(Some)) => {
            "the first column is ambiguous: it may number the rows, or be part of the list. \
             Remove it if it is an index, or else put all the items on one line"
                .into()
        }
        None => return Ok(()),
    };
    Err(source.error(first_row, cause))
}
