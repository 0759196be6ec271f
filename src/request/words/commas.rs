//! Commas and spaces that may be part of a number, as in `1,234` and `1,5`, rather than between two.

use super::cells::Cell;
use super::source::{Source, excerpt};
use caniwin_core::runtime::{Error, Result};

/// Whether `text` is one number with its thousands marked, as in `-1,234,567`.
pub(super) fn has_thousands(text: &str) -> bool {
    is_grouped_by(text, ',')
}

/// The same with a point or a space for the comma.
pub(super) fn has_other_thousands(text: &str) -> bool {
    ['.', ' ', '\u{A0}', '\u{202F}'].into_iter().any(|mark| is_grouped_by(text, mark))
}

fn is_grouped_by(text: &str, mark: char) -> bool {
    let Some((head, groups)) = text.split_once(mark) else { return false };
    could_lead_groups(head) && groups.split(mark).all(is_group)
}

fn could_lead_groups(text: &str) -> bool {
    let head = unsigned(text);
    is_digits(head) && head.len() <= 3 && !head.starts_with('0')
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}

/// Whether `text` could be a number with a decimal comma, as in `1,5` or `1.234,5`.
pub(super) fn has_decimal_comma(text: &str) -> bool {
    let Some((whole, fraction)) = unsigned(text).split_once(',') else { return false };
    whole.split('.').all(is_digits) && is_digits(fraction)
}

/// Why a comma inside `number` is refused.
pub(super) fn ambiguity(number: &str) -> String {
    let reading = match has_thousands(number) {
        true => "mark thousands, or be decimal commas",
        false => "be decimal commas, and numbers must be whole",
    };
    let advice = "Write one number without commas, and several with a space after each comma";
    format!("`{}` is ambiguous: the commas may {reading}. {advice}", excerpt(number))
}

pub(super) fn ambiguous(source: &Source, number: &str) -> Error {
    source.error(number, ambiguity(number))
}

/// Refuses a `cell` that may be the thousands of the one before it: in `1,007` and `1 000`, since no
/// item is written so, and in `1 234` where `is_marked` says that marks separate the numbers.
pub(super) fn refuse_split_thousands(
    source: &Source,
    previous: &str,
    cell: Cell,
    is_marked: bool,
) -> Result<()> {
    let Cell { text, gap, is_quoted } = cell;
    if is_quoted || !is_group(text) {
        return Ok(());
    }
    let has_zero_first = text.starts_with('0');
    let is_split = match gap {
        "," => has_zero_first && previous.ends_with(char::is_numeric),
        " " if could_lead_groups(previous) => {
            // In `100 007`, all may be padded to one width.
            is_marked || text == "000" || has_zero_first && unsigned(previous).len() < 3
        }
        _ => false,
    };
    if !is_split {
        return Ok(());
    }
    let head = excerpt(previous);
    let cause = format!(
        "`{head}{gap}{text}` is ambiguous: write `{head}{text}` for one number with thousands, \
         or `{head}, {text}` for two"
    );
    Err(source.error(text, cause))
}

/// Refuses text such as `1,5;2,5;3`, which is a row of numbers also if only `;` separates.
pub(super) fn refuse_inside_numbers(source: &Source, text: &str) -> Result<()> {
    if !text.contains(',') {
        return Ok(());
    }
    let lines = || text.lines().map(|line| line.trim_matches([' ', '\t', ';']));
    let is_used = |separator: &char| lines().any(|line| line.contains(*separator));
    let Some(separator) = [';', '\t', ' '].into_iter().find(is_used) else { return Ok(()) };
    match first_with_comma(lines().flat_map(|line| line.split(separator))) {
        Some(number) => Err(ambiguous(source, number)),
        None => Ok(()),
    }
}

/// Refuses the lines of a list if they may as well be one number each, as `1,234` and `5` may.
/// A line that stands alone is a row of items, unless it has a heading.
pub(super) fn refuse_column<'a>(
    source: &Source,
    lines: impl Iterator<Item = &'a str> + Clone,
    has_heading: bool,
) -> Result<()> {
    let lines = lines.map(str::trim);
    let has_bare_number = || lines.clone().any(|line| is_digits(unsigned(line)));
    if let Some(number) = first_with_comma(lines.clone()) {
        let is_whole =
            |line: &str| has_thousands(line) || line.trim_end_matches('0').ends_with(',');
        let is_column = has_heading || lines.clone().nth(1).is_some();
        let is_named_column = has_heading && lines.clone().nth(1).is_some();
        if has_bare_number() || is_named_column || is_column && lines.clone().all(is_whole) {
            return Err(ambiguous(source, number));
        }
    }
    let is_spaced = |line: &&str| is_grouped_by(line, ' ');
    let is_one_number = |line: &str| is_digits(unsigned(line)) || is_spaced(&line);
    if lines.clone().all(is_one_number)
        && let Some(number) = lines.clone().find(is_spaced)
        && (has_bare_number() || has_heading && lines.clone().nth(1).is_some())
    {
        let advice = "write one number without spaces in its thousands, and several with commas";
        return Err(source.error(number, format!("`{}` is ambiguous: {advice}", excerpt(number))));
    }
    Ok(())
}

/// The first field with a comma, if each could be one number.
fn first_with_comma<'a>(fields: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut first = None;
    for field in fields.map(str::trim) {
        if has_thousands(field) || has_decimal_comma(field) {
            first.get_or_insert(field);
        } else if !field.is_empty() && !is_digits(unsigned(field)) {
            return None;
        }
    }
    first
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
