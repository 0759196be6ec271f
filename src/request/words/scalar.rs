//! Integers, ranges and booleans.

use super::source::Source;
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{Interval, Value, number};

pub(super) fn integer(source: &Source) -> Result<Value> {
    let text = source.plain().trim();
    number::parse(text).map(Value::Int).map_err(|cause| source.error(text, cause))
}

pub(super) fn boolean(source: &Source) -> Result<Value> {
    let text = source.plain().trim();
    let shown: String = text.chars().take(40).collect();
    match shown.to_lowercase().as_str() {
        "true" | "1" => Ok(true.into()),
        "false" | "0" => Ok(false.into()),
        _ => Err(source.error(text, format!("`{shown}` is neither true nor false"))),
    }
}

/// The range that an integer input runs over, or `None` for a word that is no range.
pub(super) fn input_range(word: &str) -> Option<Result<Interval>> {
    let range = range(&number::plain_characters(word))?.map_err(Error::input);
    Some(range.and_then(|range| nonempty(range, word)))
}

pub(super) fn nonempty(range: Interval, word: &str) -> Result<Interval> {
    if range.is_empty() {
        return Err(Error::input(format!(
            "the range `{word}` is empty: put the smaller end first"
        )));
    }
    Ok(range)
}

/// Reads `a..b`, or gives `None` for a word that is no range. The error is the cause.
pub(super) fn range(word: &str) -> Option<Result<Interval, String>> {
    let (low, high) = word.split_once("..")?;
    Some(if low.is_empty() || high.is_empty() {
        Err(format!("the range `{word}` needs both ends"))
    } else if high.starts_with(['=', '.', '<']) {
        Err(format!("write a range as `a..b`, which includes both ends, not `{word}`"))
    } else {
        number::parse(low).and_then(|low| Ok(Interval::new(low, number::parse(high)?)))
    })
}
