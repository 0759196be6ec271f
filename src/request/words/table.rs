//! Which columns of a file hold its numbers, rather than a margin, an index or remarks.

use super::cells::{self, Cell, Delimiter};
use super::sheet::Sheet;
use super::source::{Source, excerpt};
use caniwin_core::runtime::Result;

/// A spreadsheet has no more. Later columns are taken to hold numbers.
const MOST_COLUMNS: usize = 1 << 14;
const INDEX_NAMES: [&str; 10] =
    ["#", "id", "idx", "index", "no", "no.", "nr", "nr.", "unnamed: 0", "序号"];
const TOTAL_NAMES: [&str; 7] = ["total", "totals", "subtotal", "sum", "summe", "合计", "总计"];

/// The rows of a file, cut into cells.
pub(super) struct Table<'a> {
    pub sheet: Sheet<'a>,
    pub delimiter: Delimiter,
    /// The name of each column. There are none unless the heading is a header.
    pub names: Vec<&'a str>,
    /// What is in each column. It is empty where the rows have nothing but numbers.
    columns: Vec<Column>,
}

#[derive(Clone, Copy, Default)]
struct Column {
    filled: usize,
    /// How many of its cells hold text, and how many of those have a digit in it.
    texts: usize,
    texts_with_digits: usize,
    has_number: bool,
    is_dropped: bool,
}

/// How many rows there are, and how many cells they have.
struct Extent {
    rows: usize,
    narrowest: usize,
    widest: usize,
}

impl Column {
    fn add(&mut self, cell: &str) {
        self.filled += 1;
        if cells::starts_as_number(cell) {
            self.has_number = true;
        } else if cells::is_text(cell) {
            self.texts += 1;
            self.texts_with_digits += usize::from(cell.contains(char::is_numeric));
        }
    }

    fn is_text(&self) -> bool {
        self.texts > 0 && !self.has_number
    }

    fn holds_data(&self) -> bool {
        self.filled > 0 && !self.is_dropped
    }
}

impl<'a> Table<'a> {
    /// An index is only dropped if that leaves `least_columns` of numbers.
    pub fn of(source: &Source, mut sheet: Sheet<'a>, least_columns: usize) -> Result<Self> {
        take_counting_header(&mut sheet, least_columns);
        let has_letters = sheet.body.bytes().any(|byte| byte.is_ascii_alphabetic() || byte > 127);
        let delimiter = delimiter_of(&sheet, has_letters);
        let mut table = Self { sheet, delimiter, names: Vec::new(), columns: Vec::new() };
        let has_margin = table.first_cell().is_some_and(|cell| cell.text.is_empty());
        if sheet.heading.is_some() || has_letters || has_margin {
            let extent = table.survey();
            table.names = table.header(&extent);
            table.drop_text(extent.rows);
            table.drop_margin_and_index(source, extent.rows, least_columns)?;
            table.refuse_total(source)?;
        }
        Ok(table)
    }

    /// The cells of `row` that are meant as numbers.
    pub fn cells(&self, row: &'a str) -> impl Iterator<Item = Cell<'a>> {
        let is_kept = |column: usize| self.columns.get(column).is_none_or(|it| !it.is_dropped);
        let all = cells::cells(row, self.delimiter).enumerate();
        all.filter(move |&(column, _)| is_kept(column)).map(|(_, cell)| cell)
    }

    /// How many numbers each row must have, if a header says so.
    pub fn width(&self) -> Option<usize> {
        let named = self.columns.iter().take(self.names.len());
        (!self.names.is_empty()).then(|| named.filter(|column| column.holds_data()).count())
    }

    /// Whether a header and one mark between the cells leave no doubt about the columns.
    pub fn has_marked_header(&self) -> bool {
        !self.names.is_empty() && self.delimiter != Delimiter::Any
    }

    fn first_cell(&self) -> Option<Cell<'a>> {
        cells::cells(self.sheet.rows().next()?, self.delimiter).next()
    }

    fn survey(&mut self) -> Extent {
        let mut extent = Extent { rows: 0, narrowest: usize::MAX, widest: 0 };
        for row in self.sheet.rows() {
            let mut width = 0;
            let cells = cells::cells(row, self.delimiter).take(MOST_COLUMNS).enumerate();
            for (column, cell) in cells.filter(|(_, cell)| !cell.text.is_empty()) {
                width = column + 1;
                if self.columns.len() < width {
                    self.columns.resize(width, Column::default());
                }
                self.columns[column].add(cell.text);
            }
            extent.rows += 1;
            extent.narrowest = extent.narrowest.min(width);
            extent.widest = extent.widest.max(width);
        }
        extent
    }

    /// The names in the heading, if they fit the columns. Otherwise it is a title.
    fn header(&self, extent: &Extent) -> Vec<&'a str> {
        let Some(heading) = self.sheet.heading else { return Vec::new() };
        let width = cells::width(heading, self.delimiter).min(MOST_COLUMNS);
        let names = cells::cells(heading, self.delimiter).take(width).map(|cell| cell.text);
        let is_even = extent.narrowest == extent.widest;
        // R quotes its row numbers and pandas indents its header, and neither names that column.
        let opens_with_0 = self.first_cell().is_some_and(|cell| cell.text == "0");
        let is_indexed = self.is_quoted() || heading.starts_with(' ') && opens_with_0;
        let names_all_but_index = is_even && extent.widest == width + 1 && is_indexed;
        if names_all_but_index && self.delimiter == Delimiter::Any && self.counts_rows(0) {
            return std::iter::once("").chain(names).collect();
        }
        let fits = match self.delimiter {
            Delimiter::Mark(_) => width >= extent.narrowest,
            Delimiter::Typed | Delimiter::Any => is_even && width == extent.widest,
        };
        let names: Vec<&str> = names.collect();
        let mut later =
            self.columns.iter().zip(&names).skip_while(|(column, _)| column.filled == 0).skip(1);
        let has_gap = later.any(|(column, name)| column.has_number && name.is_empty());
        if fits && !has_gap { names } else { Vec::new() }
    }

    /// With no header, only a cell of text at the end of every row is surely no mistyped number.
    /// After a mere space it may be part of one, as in `3 million`.
    fn drop_text(&mut self, rows: usize) {
        let last_number = self.columns.iter().rposition(|column| column.has_number);
        let has_header = !self.names.is_empty();
        let is_marked = self.delimiter != Delimiter::Any;
        for (place, column) in self.columns.iter_mut().enumerate() {
            let is_last = is_marked && last_number.is_some_and(|last| place > last);
            let ends_every_row =
                is_last && rows > 1 && column.texts == rows && column.texts_with_digits == 0;
            column.is_dropped = column.is_text() && (has_header || ends_every_row);
        }
    }

    fn drop_margin_and_index(
        &mut self,
        source: &Source,
        rows: usize,
        least_columns: usize,
    ) -> Result<()> {
        let name = |place: usize| self.names.get(place).copied().unwrap_or_default();
        let is_margin =
            |&(place, column): &(usize, &Column)| column.filled == 0 && name(place).is_empty();
        let first = self.columns.iter().enumerate().take_while(is_margin).count();
        let is_named_index = INDEX_NAMES.contains(&name(first).to_lowercase().as_str());
        let is_unnamed = first < self.names.len() && name(first).is_empty();
        let is_index = is_unnamed || is_named_index && self.counts_rows(first);
        let later = self.columns.iter().skip(first + 1).filter(|column| column.holds_data());
        let drops_index = is_index && later.count() >= least_columns;
        if drops_index && is_unnamed {
            self.refuse_doubtful_index(source, first, rows)?;
        }
        // In a row that stands alone, a mark at the start is a missing cell.
        if rows == 1 && self.names.is_empty() && !self.sheet.body.starts_with('\t') {
            return Ok(());
        }
        for column in &mut self.columns[..first + usize::from(drops_index)] {
            column.is_dropped = true;
        }
        Ok(())
    }

    /// Numbers with no name may be the index of rows that were picked or sorted, or else data.
    fn refuse_doubtful_index(&self, source: &Source, column: usize, rows: usize) -> Result<()> {
        let Some(row) = self.sheet.rows().next() else { return Ok(()) };
        let opens_with_0 = cells::filled(row, self.delimiter).next() == Some("0");
        let is_index = self.counts_rows(column) && (rows > 1 || opens_with_0 || self.is_quoted());
        if is_index || !self.columns[column].has_number {
            return Ok(());
        }
        let cause = "the first column has no name, so it is ambiguous: remove it if it is an index, \
                     or else name it in the header";
        Err(source.error(self.sheet.heading.unwrap_or(row), cause))
    }

    fn is_quoted(&self) -> bool {
        self.first_cell().is_some_and(|cell| cell.is_quoted)
    }

    fn counts_rows(&self, column: usize) -> bool {
        let number = |row| cells::cells(row, self.delimiter).nth(column)?.text.parse().ok();
        is_counting(self.sheet.rows().map(number))
    }

    /// With its label dropped, a row of totals would pass for data.
    fn refuse_total(&self, source: &Source) -> Result<()> {
        let is_total = |label: &&str| {
            let mut words = label.split(|letter: char| !letter.is_alphabetic());
            words.any(|word| TOTAL_NAMES.iter().any(|name| name.eq_ignore_ascii_case(word)))
        };
        for row in self.sheet.rows() {
            let mut labels = cells::filled(row, self.delimiter);
            // A remark may speak of a total, so after the numbers only the bare word counts.
            let is_bare = |label: &&str| is_total(label) && !label.contains(' ');
            let first = labels.next().filter(is_total);
            if let Some(label) = first.or_else(|| labels.find(is_bare)) {
                let cause = format!(
                    "the row `{}` is ambiguous: remove it if it adds up the others, or else rename it",
                    excerpt(row)
                );
                return Err(source.error(label, cause));
            }
        }
        self.refuse_unlabelled_total(source)
    }

    /// A sum often stands below the labelled rows with no label of its own.
    fn refuse_unlabelled_total(&self, source: &Source) -> Result<()> {
        let Some(labels) = self.columns.first().filter(|it| it.is_dropped && it.is_text()) else {
            return Ok(());
        };
        let Some(last) = self.sheet.rows().nth(labels.filled) else { return Ok(()) };
        let is_unlabelled =
            cells::cells(last, self.delimiter).next().is_some_and(|cell| cell.text.is_empty());
        if !is_unlabelled || self.sheet.rows().count() != labels.filled + 1 {
            return Ok(());
        }
        let cause = "only the last row has no label, so it is ambiguous: remove it if it adds up the \
                     others, or else label it";
        Err(source.error(last, cause))
    }
}

/// Whether the numbers go up by one, from 0 or from 1.
pub(super) fn is_counting(mut numbers: impl Iterator<Item = Option<i64>>) -> bool {
    let Some(Some(first @ (0 | 1))) = numbers.next() else { return false };
    numbers.zip(first + 1..).all(|(number, place)| number == Some(place))
}

/// Where its columns have no names, pandas writes `,0,1,2` above rows that it numbers.
fn take_counting_header(sheet: &mut Sheet, least_columns: usize) {
    let Some((first, body)) = sheet.body.split_once('\n') else { return };
    let Some(labels) = first.strip_prefix([',', ';', '\t']) else { return };
    let labels = cells::filled(labels, Delimiter::Any);
    let is_header = labels.clone().next() == Some("0")
        && labels.clone().count() >= least_columns
        && is_counting(labels.map(|label| label.parse().ok()));
    let below = Sheet { heading: Some(first), body, ..*sheet };
    let index = |row| cells::cells(row, Delimiter::Any).next()?.text.parse().ok();
    if is_header && sheet.heading.is_none() && is_counting(below.rows().map(index)) {
        *sheet = below;
    }
}

/// Bare numbers may be separated in any way, but text may hold spaces and other marks.
fn delimiter_of(sheet: &Sheet, has_letters: bool) -> Delimiter {
    let of_heading = || {
        let heading = sheet.heading?;
        let mark = cells::first_mark(heading)?;
        let has_columns = cells::width(heading, Delimiter::Mark(mark)) > 1;
        (has_columns && sheet.body.contains(char::from(mark))).then_some(mark)
    };
    let of_text = || {
        let has_text = |row: &&str| cells::filled(row, Delimiter::Any).any(cells::is_text);
        cells::first_mark(has_letters.then(|| sheet.rows().find(has_text))??)
    };
    sheet.separator.or_else(of_heading).or_else(of_text).map_or(Delimiter::Any, Delimiter::Mark)
}
