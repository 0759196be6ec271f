//! Lists and sets.

use super::cells::{self, Cell};
use super::source::Source;
use super::{Reader, Tally, commas, scalar};
use crate::language::{Interval, MEMBERS, MOST_ITEMS, SetBuilder, Value, number};
use crate::runtime::{Budget, Error, Result, Warning};

pub(super) fn read(reader: &mut Reader, source: &Source) -> Result<Value> {
    let text = source.plain().trim();
    let items = checked_items(reader, source, text)?;
    reader.hold_values(items.numbers.len(), &format!("a list of {} items", items.numbers.len()))?;
    Ok(items.into_value())
}

pub(super) fn set(reader: &mut Reader, source: &Source) -> Result<Value> {
    let mut set = SetBuilder::default();
    let mut members = integers(reader, source)?;
    for &member in &members {
        let refusal = || Error::input(format!("sets hold {MEMBERS}, so not {member}"));
        set.insert(member).ok_or_else(refusal)?;
    }
    members.sort_unstable();
    match members.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::input(format!("a set holds {} only once", pair[0]))),
        None => Ok(set.finish()),
    }
}

/// The numbers of a list, which stay counted for as long as the reader lives.
pub(super) fn integers(reader: &mut Reader, source: &Source) -> Result<Vec<i64>> {
    let Items { numbers, room } = checked_items(reader, source, source.plain().trim())?;
    drop(room);
    reader.held.add(size_of_val(&numbers[..]) as u64, || "a list".into())?;
    Ok(numbers)
}

fn checked_items(reader: &mut Reader, source: &Source, text: &str) -> Result<Items> {
    let inner = contents(source, text)?;
    commas::refuse_inside_numbers(source, inner)?;
    let items = Items::read(source, inner, &reader.budget)?;
    reader.warnings.extend(commas::doubt_column(source, inner));
    reader.warnings.extend(commas::doubt_spaced_thousands(source, inner));
    reader.warnings.extend(source.doubt_emptiness().or_else(|| doubt_empty_cell(source, inner)));
    reader.warnings.extend(doubt_count(source, text, &items.numbers));
    Ok(items)
}

/// A list without the brackets or quotes around all of it.
pub(super) fn contents<'a>(source: &Source, text: &'a str) -> Result<&'a str> {
    match cells::quoted(text).filter(|inner| inner.len() + 2 == text.len()) {
        Some(inner) if commas::has_thousands(inner) => Err(commas::ambiguous(source, inner)),
        Some(inner) => Ok(inner),
        None => Ok(cells::unbracket(text).unwrap_or(text)),
    }
}

/// Marks at the end of a line only fill up a short row.
fn doubt_empty_cell(source: &Source, text: &str) -> Option<Warning> {
    if !text.contains([',', ';', '"']) {
        return None;
    }
    let skips_cell = |gap: &&str| {
        gap.contains('"') || !gap.contains('\n') && gap.matches([',', ';']).count() > 1
    };
    let gap = cells::cells(text).map(|cell| cell.gap).find(skips_cell)?;
    Some(source.warning(gap, "an empty cell is skipped, so later items move up"))
}

/// Contests give a list as its length on one line, and then its items.
fn doubt_count(source: &Source, text: &str, numbers: &[i64]) -> Option<Warning> {
    let first_line = text.split_once('\n')?.0.trim();
    let rest = numbers.len().checked_sub(1)?;
    let cause = format!(
        "the first line looks like a count of the {rest} after it, but is read as one more \
         item; if it is a count, remove it"
    );
    (first_line.parse() == Ok(rest)).then(|| source.warning(first_line, cause))
}

/// Numbers on their way to becoming values.
pub(super) struct Items {
    pub numbers: Vec<i64>,
    room: Tally,
}

impl Items {
    pub fn read(source: &Source, text: &str, budget: &Budget) -> Result<Self> {
        let mut items = Self { numbers: Vec::new(), room: Tally::new(budget) };
        for cell in cells::cells(text) {
            commas::refuse_split_thousands(source, cell)?;
            let run = run_of(source, cell)?;
            let count = items.numbers.len() as u128 + run.count();
            if count > MOST_ITEMS as u128 {
                return Err(source.error(cell.text, "a list has at most 10 million items"));
            }
            items.make_room(count as usize)?;
            items.numbers.extend(run.low..=run.high);
        }
        Ok(items)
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

    pub fn into_value(self) -> Value {
        Value::from_iter(self.numbers)
    }
}

/// The number in a cell, or its range of numbers.
fn run_of(source: &Source, cell: Cell) -> Result<Interval> {
    if let Ok(item) = cell.text.parse() {
        return Ok(Interval::point(item));
    }
    // Only a quoted cell can hold a comma, and the quotes say that it is one number.
    let text = cell.text.trim();
    let run = if commas::has_thousands(text) {
        number::parse(&text.replace(',', "")).map(Interval::point)
    } else if commas::has_decimal_comma(text) {
        return Err(commas::ambiguous(source, text));
    } else {
        scalar::range(text).unwrap_or_else(|| number::parse(text).map(Interval::point))
    };
    run.map_err(|cause| match commas::has_other_thousands(text) {
        true => source.error(cell.text, format!("{cause}; write thousands without a mark")),
        false => source.error(cell.text, cause),
    })
}
