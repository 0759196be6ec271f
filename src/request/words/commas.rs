//! Commas that may be part of a number, as in `1,234` and `1,5`, rather than between two.

use super::cells::{self, Cell};
use super::source::Source;
use crate::runtime::{Error, Result, Warning};

/// Whether `text` is one number with its thousands marked, as in `-1,234,567`.
pub(super) fn has_thousands(text: &str) -> bool {
    let Some((head, groups)) = unsigned(text).split_once(',') else { return false };
    let is_head = is_digits(head) && head.len() <= 3 && !head.starts_with('0');
    is_head && groups.split(',').all(|group| is_digits(group) && group.len() == 3)
}

/// The same with a point, a space or an apostrophe for the comma.
pub(super) fn has_other_thousands(text: &str) -> bool {
    has_thousands(&text.replace(['.', ' ', '\u{A0}', '\u{202F}', '\''], ","))
}

/// Whether `text` could be a number with a decimal comma, as in `1,5` or `1.234,5`.
pub(super) fn has_decimal_comma(text: &str) -> bool {
    let Some((whole, fraction)) = unsigned(text).split_once(',') else { return false };
    whole.split('.').all(is_digits) && is_digits(fraction)
}

/// The error for a comma inside `number`.
pub(super) fn ambiguous(source: &Source, number: &str) -> Error {
    let shown: String = number.chars().take(40).collect();
    let reading = match has_thousands(number) {
        true => "mark thousands, or be decimal commas",
        false => "be decimal commas, and numbers must be whole",
    };
    let advice = "Write numbers without commas, and one kind of separator between them";
    source.error(number, format!("`{shown}` is ambiguous: the commas may {reading}. {advice}"))
}

/// No item is written `007`, so `1,007` must have been meant as one number.
pub(super) fn refuse_split_thousands(source: &Source, cell: Cell) -> Result<()> {
    let Cell { text, gap, is_quoted } = cell;
    let is_group = gap == "," && !is_quoted && text.len() == 3 && text.starts_with('0');
    if is_group && source.before(gap).ends_with(char::is_numeric) {
        let cause = format!("`,{text}` is ambiguous: commas separate items, not thousands");
        return Err(source.error(text, cause));
    }
    Ok(())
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

/// Doubts lines such as `1,234` and `5`, which may be one column or rows of unequal length.
pub(super) fn doubt_column(source: &Source, text: &str) -> Option<Warning> {
    let number = first_with_comma(text.lines())?;
    let is_ragged = text.lines().any(|line| !line.trim().is_empty() && !line.contains(','));
    let shown: String = number.chars().take(40).collect();
    let cause = format!(
        "`{shown}` is read as several numbers; if it is one, with thousands marked or a decimal \
         comma, write it without"
    );
    is_ragged.then(|| source.warning(number, cause))
}

/// Doubts `1 234` among numbers that commas or semicolons separate.
pub(super) fn doubt_spaced_thousands(source: &Source, text: &str) -> Option<Warning> {
    if !text.contains([',', ';']) {
        return None;
    }
    let is_group = |cell: &Cell| {
        let is_spaced = cell.gap == " " && source.before(cell.gap).ends_with(char::is_numeric);
        is_spaced && cell.text.len() == 3 && is_digits(cell.text)
    };
    let group = cells::cells(text).find(is_group)?.text;
    let cause =
        format!("`{group}` is read as a number of its own; write thousands without a space");
    Some(source.warning(group, cause))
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

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
