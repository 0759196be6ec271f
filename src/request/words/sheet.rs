//! Parts the numbers of a file from what stands above them: titles, comments and a header.

use super::cells::{self, Delimiter};

/// A file of numbers.
#[derive(Clone, Copy)]
pub(super) struct Sheet<'a> {
    /// What a line such as `sep=;` names.
    pub separator: Option<u8>,
    /// The last line of text above the numbers, which is a title or names their columns.
    pub heading: Option<&'a str>,
    /// From the first line that may hold data.
    pub body: &'a str,
}

/// What a line at the top of a file is.
enum Line {
    Blank,
    /// A comment, or a rule under a header.
    Decoration,
    Separator(u8),
    /// Words, with no number among them.
    Names,
    /// Several names that hold numbers, as in `heap 1,heap 2`.
    NumberedNames,
    /// Words and a number, as in `Report 2024` or `about 3`: a title, or a damaged row.
    Mixed,
    Data,
}

impl<'a> Sheet<'a> {
    pub fn of(text: &'a str) -> Self {
        let text = unfenced(text);
        let mut sheet = Self { separator: None, heading: None, body: text };
        let mut rest = text;
        // A mixed line is only known for a title once a blank line or a header follows it.
        let mut is_after_mixed = false;
        for line in text.split_inclusive('\n') {
            let is_first_of_body = rest.len() == sheet.body.len();
            let is_below_text = sheet.body.len() < text.len();
            rest = &rest[line.len()..];
            let line = line.trim_end_matches('\n');
            let is_skipped = match Line::of(line) {
                Line::Data => break,
                Line::NumberedNames if sheet.has_several_names() => break,
                Line::Names if sheet.has_several_names() && !opens_with_text(line) => break,
                Line::Names if is_first_of_body && sheet.has_a_name_for_each(line) => break,
                Line::Names | Line::NumberedNames => {
                    sheet.heading = Some(line);
                    true
                }
                Line::Separator(mark) => {
                    sheet.separator = Some(mark);
                    true
                }
                Line::Mixed => {
                    is_after_mixed = true;
                    false
                }
                Line::Decoration => is_first_of_body || !is_after_mixed,
                Line::Blank if is_after_mixed => sheet.heading.is_none(),
                Line::Blank => is_first_of_body && is_below_text && !is_one_empty_cell(line),
            };
            if is_skipped {
                sheet.body = rest;
                is_after_mixed = false;
            }
        }
        sheet
    }

    /// Below a header, a line that could be a second one may as well be a damaged row.
    fn has_several_names(&self) -> bool {
        self.heading.is_some_and(|heading| marked_cells(heading).nth(1).is_some())
    }

    /// Whether `line` fits the header as a row does. Units, as in `(cm),(kg)`, are no row.
    fn has_a_name_for_each(&self, line: &str) -> bool {
        let is_as_wide = |heading| marked_cells(heading).count() == marked_cells(line).count();
        self.has_several_names()
            && self.heading.is_some_and(is_as_wide)
            && !line.starts_with(['(', '['])
    }

    /// Whether marks separate its numbers, so that a space may be inside one.
    pub fn is_marked(&self) -> bool {
        [',', ';', '\t'].into_iter().any(|mark| self.body.contains(mark))
    }

    /// The lines of the body without their comments. Blank ones are among them.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.body.lines().filter_map(uncommented)
    }

    /// Those of [`Self::lines`] that hold something.
    pub fn rows(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.lines().filter(|line| !cells::is_blank(line))
    }
}

impl Line {
    fn of(line: &str) -> Self {
        if let Some(mark) = separator_named(line) {
            return Self::Separator(mark);
        }
        let Some(line) = uncommented(line) else { return Self::Decoration };
        if cells::is_blank(line) {
            return Self::Blank;
        } else if is_rule(line) {
            return Self::Decoration;
        }
        let is_value = |cell: &str| cells::stands_for_number(cell) || cell.parse::<f64>().is_ok();
        let mut words = cells::filled(line, Delimiter::Typed);
        let opens_with_value =
            words.next().is_some_and(|word| cells::starts_as_number(word) || is_value(word));
        let has_letters = || line.contains(char::is_alphabetic);
        let has_value_cell = || marked_cells(line).any(is_value);
        if opens_with_value || !has_letters() || has_value_cell() || has_run_of_numbers(line) {
            Self::Data
        } else if !line.split([' ', ',', ';', '\t', '=', ':', '[']).any(cells::starts_as_number) {
            Self::Names
        } else if marked_cells(line).count() > 1 && marked_cells(line).all(cells::is_text) {
            Self::NumberedNames
        } else {
            Self::Mixed
        }
    }
}

/// The cells of `line` that hold something, where spaces don't separate.
fn marked_cells(line: &str) -> impl Iterator<Item = &str> {
    cells::filled(line, Delimiter::Mark(cells::first_mark(line).unwrap_or(b',')))
}

/// Whether two numbers follow each other, as in `heaps: 3 4`.
fn has_run_of_numbers(line: &str) -> bool {
    let numbers = line.split_whitespace().map(|word| word.parse::<i64>().is_ok());
    numbers.clone().zip(numbers.skip(1)).any(|(one, next)| one && next)
}

fn opens_with_text(line: &str) -> bool {
    cells::cells(line, Delimiter::Any).next().is_some_and(|cell| cells::is_text(cell.text))
}

/// An empty cell in a file of one column is written so, to tell it from a blank line.
pub(super) fn is_one_empty_cell(line: &str) -> bool {
    line.trim() == "\"\""
}

/// Whether it is a line such as `|---|---|`, under the header of a table in Markdown.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains("---") && line.chars().all(|character| "-|:+ ".contains(character))
}

/// Reads the line that tells Excel what separates the cells.
pub(super) fn separator_named(line: &str) -> Option<u8> {
    match line.trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', mark, ..] => {
            cells::MARKS.contains(mark).then_some(*mark)
        }
        _ => None,
    }
}

/// `text` without the fence that Markdown puts around code.
pub(super) fn unfenced(text: &str) -> &str {
    let inner = text.trim().strip_prefix("```").and_then(|inner| inner.strip_suffix("```"));
    inner.and_then(|inner| inner.split_once('\n')).map_or(text, |(_language, code)| code)
}

/// A line without its comment, or `None` if it is all comment.
pub(super) fn uncommented(line: &str) -> Option<&str> {
    if let [b'%', ..] | [b'/', b'/', ..] = line.trim_ascii_start().as_bytes() {
        return None;
    }
    let Some(start) = line.find('#') else { return Some(line) };
    let (content, comment) = line.split_at(start);
    let names_a_column = comment[1..].starts_with([',', ';', '"']);
    // As in `pile #2,5`, where a comment would take the number with it.
    let is_in_label = content.contains(char::is_alphabetic)
        && !content.contains(char::is_numeric)
        && comment[1..].starts_with(char::is_numeric)
        && comment.contains([',', ';', '\t']);
    if names_a_column || is_in_label || cells::is_failed(comment) {
        return Some(line);
    }
    Some(content).filter(|content| !content.trim_matches([' ', '\t', '"']).is_empty())
}
