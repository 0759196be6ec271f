//! Reads the cells of a row as numbers.

use super::cells::{self, Cell};
use super::source::{Source, excerpt};
use super::{Tally, commas, scalar};
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_lang::{Interval, MOST_ITEMS, number};

pub(super) const TOO_LONG: &str = "a list has at most 10 million items";

/// Numbers on their way to becoming values.
pub(super) struct Items {
    pub numbers: Vec<i64>,
    room: Tally,
}

/// What is known of a row before it is read.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub text: &'a str,
    /// From 0.
    pub index: usize,
    /// How many cells a header asks for.
    pub width: Option<usize>,
    /// Whether marks separate numbers here, so that a space may be inside one.
    pub is_marked: bool,
}

impl<'a> Row<'a> {
    /// A row that is no part of a table.
    pub fn alone(text: &'a str, index: usize) -> Self {
        Self { text, index, width: None, is_marked: text.contains([',', ';']) }
    }

    pub fn empty_cell(&self, source: &Source, part: &str, column: usize) -> Error {
        let place = format!("row {}, column {}", self.index + 1, column + 1);
        source.error(part, format!("there is an empty cell in {place}: fill it or remove it"))
    }
}

impl Items {
    pub fn new(budget: &Budget) -> Self {
        Self { numbers: Vec::new(), room: Tally::new(budget) }
    }

    /// An empty cell would shift those after it. At the end of a row it only makes that shorter.
    pub fn add_row<'c>(
        &mut self,
        source: &Source,
        row: Row,
        cells: impl Iterator<Item = Cell<'c>>,
    ) -> Result<()> {
        let mut previous = "";
        let mut filled = 0;
        for (column, cell) in cells.enumerate().filter(|(_, cell)| !cell.text.is_empty()) {
            if column > filled {
                return Err(row.empty_cell(source, cell.gap, filled));
            }
            commas::refuse_split_thousands(source, previous, cell, row.is_marked)?;
            self.add(source, cell.text, row.is_marked)?;
            previous = cell.text;
            filled += 1;
        }
        match row.width {
            Some(width) if filled < width => Err(row.empty_cell(source, row.text, filled)),
            Some(width) if filled > width => {
                let cause = format!(
                    "`{}` has more numbers than the header has names for them",
                    excerpt(row.text)
                );
                Err(source.error(row.text, cause))
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, source: &Source, cell: &str, is_marked: bool) -> Result<()> {
        let run = run_of(source, cell, is_marked)?;
        let count = self.numbers.len() as u128 + run.count();
        if count > MOST_ITEMS as u128 {
            return Err(source.error(cell, TOO_LONG));
        }
        self.make_room(count as usize)?;
        self.numbers.extend(run.low..=run.high);
        Ok(())
    }

    fn make_room(&mut self, count: usize) -> Result<()> {
        let capacity = self.numbers.capacity();
        if count > capacity {
            let wanted = count.max(2 * capacity).max(4);
            let bytes = (wanted - capacity) * size_of::<i64>();
            self.room.add(bytes as u64, || format!("a list of {count} items"))?;
            self.numbers.reserve_exact(wanted - self.numbers.len());
        }
        Ok(())
    }
}

/// The number in a cell, or its range of numbers.
fn run_of(source: &Source, cell: &str, is_marked: bool) -> Result<Interval> {
    if let Ok(item) = cell.parse() {
        return Ok(Interval::point(item));
    }
    let number = || if is_marked { number_between_marks(cell) } else { number_in(cell) };
    let run = scalar::range(cell).unwrap_or_else(|| number().map(Interval::point));
    run.map_err(|cause| match source.is_file() && cells::is_text(cell) {
        true => {
            let advice = "a title needs a `#` before it, and a column of text needs a header";
            source.error(cell, format!("{cause}; {advice}"))
        }
        false => source.error(cell, cause),
    })
}

/// [`number_in`], where other marks separate the numbers, so that a no-break space groups digits.
pub(super) fn number_between_marks(cell: &str) -> Result<i64, String> {
    let grouped = cell.replace(['\u{A0}', '\u{202F}'], ",");
    number_in(if commas::has_thousands(&grouped) { &grouped } else { cell })
}

/// The number in a cell. The error is the cause.
pub(super) fn number_in(cell: &str) -> Result<i64, String> {
    if let Ok(number) = cell.parse() {
        return Ok(number);
    }
    // A comma is only inside a cell where quotes or another delimiter say that it is one number.
    if commas::has_thousands(&cell.replace(['\'', '’'], ",")) {
        return number::parse(&cell.replace([',', '\'', '’'], ""));
    } else if commas::has_decimal_comma(cell) {
        return Err(commas::ambiguity(cell));
    } else if looks_rounded(cell) {
        return Err(format!(
            "`{}` looks rounded, as spreadsheets save long numbers; write all of its digits",
            excerpt(cell)
        ));
    }
    number::parse(cell).map_err(|cause| match commas::has_other_thousands(cell) {
        true => format!("{cause}; write thousands without a mark"),
        false => cause,
    })
}

/// Whether it is like `1.23E+11`: as many digits as spreadsheets show, but too few for its size.
fn looks_rounded(cell: &str) -> bool {
    let Some((mantissa, exponent)) = cell.split_once("E+").or_else(|| cell.split_once("e+")) else {
        return false;
    };
    let decimals = mantissa.split_once('.').map_or("", |(_, decimals)| decimals);
    let lacks_digits = exponent.parse().is_ok_and(|exponent: usize| decimals.len() < exponent);
    lacks_digits && decimals.trim_end_matches('0').len() >= 2
}
