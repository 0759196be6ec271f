//! Text, which rules see as a list of character codes.

use super::{Reader, file_named};
use crate::language::{MOST_ITEMS, Value};
use crate::runtime::{Error, Result};

/// Reads a word as it is, or the file that it names less its last line end.
pub(super) fn read(reader: &mut Reader, word: &str) -> Result<Value> {
    if file_named(word).is_none() {
        return codes(reader, word.strip_prefix('@').unwrap_or(word));
    }
    let source = reader.source(word)?;
    let plain = without_line_end(source.plain());
    let leading = &plain[..plain.len() - plain.trim_start().len()];
    let trailing = &plain[plain.trim_end().len()..];
    if let Some(space) = [leading, trailing].into_iter().find(|space| !space.is_empty()) {
        let cause = "the spaces or blank lines around the text are read as part of it";
        reader.warnings.push(source.warning(space, cause));
    } else {
        reader.warnings.extend(source.doubt_emptiness());
    }
    codes(reader, without_line_end(source.written()))
}

fn without_line_end(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}

fn codes(reader: &mut Reader, text: &str) -> Result<Value> {
    let count = text.chars().count();
    if count > MOST_ITEMS {
        return Err(Error::input("a text has at most 10 million characters"));
    }
    reader.hold_values(count, &format!("a text of {count} characters"))?;
    // With its length known, the list is made in place rather than copied.
    let mut codes = text.chars().map(u32::from);
    Ok((0..count).map(|_| i64::from(codes.next().unwrap_or(0))).collect())
}
