//! Whole numbers as people type them, read exactly.

use caniwin_core::runtime::{Error, Result};

/// Reads a whole number as people type it: `1_000`, `2e5`, `10^9+7`, `2**20`.
pub fn parse_integer(word: &str) -> Result<i64> {
    parse(&plain_characters(word)).map_err(Error::input)
}

/// Replaces full-width and typographic characters by the plain ones they stand for.
pub fn plain_characters(text: &str) -> String {
    let plain = |character| match character {
        '！'..='～' => char::from((character as u32 - 0xFEE0) as u8),
        '−' => '-',
        '×' => '*',
        '、' => ',',
        '\u{3000}' => ' ',
        other => other,
    };
    let mut replaced = String::with_capacity(text.len());
    replaced.extend(text.chars().map(plain));
    replaced
}

/// Reads `12`, `-3`, `1_000`, `2e5`, `10^6`, `2**20`, `3*10^8` or `10^9+7`. The error is the cause.
pub fn parse(word: &str) -> Result<i64, String> {
    if let Ok(value) = word.parse() {
        return Ok(value);
    }
    let shown: String = word.chars().take(40).collect();
    read(&word.trim().replace("**", "^")).map_err(|cause| format!("`{shown}` {cause}"))
}

type Cause = &'static str;
const TOO_LARGE: Cause = "does not fit in a signed 64-bit integer (at most 2^63-1)";
const NOT_A_NUMBER: Cause = "is not a number";
const NOT_WHOLE: Cause = "is not a whole number";
const DASH_BETWEEN_NUMBERS: Cause = "is ambiguous: a range is written as in 1..10, \
    and `-` in a number follows only a power, as in 10^9-1";
const PLUS_BETWEEN_NUMBERS: Cause = "is ambiguous: the parts of a sum need spaces, as in 3 + 4, \
    and `+` in a number follows only a power, as in 10^9+7";

fn read(word: &str) -> Result<i64, Cause> {
    if word.contains(',') && word.starts_with(|first: char| first.is_ascii_digit() || first == '-')
    {
        return Err("is ambiguous where one integer is expected: leave the commas out or use `_`");
    }
    let (sign, body) = match word.strip_prefix('-') {
        Some(body) => (-1, body),
        None => (1, word.strip_prefix('+').unwrap_or(word)),
    };
    let is_offset = |&(at, _): &(usize, &str)| at > 0 && !body[..at].ends_with(['e', 'E', '^']);
    let (main, offset) = match body.match_indices(['+', '-']).find(is_offset) {
        Some((at, mark)) => {
            product(&body[..at])?;
            if !body[..at].contains(['^', 'e', 'E']) {
                return Err(if mark == "-" { DASH_BETWEEN_NUMBERS } else { PLUS_BETWEEN_NUMBERS });
            }
            (&body[..at], product(&body[at + 1..])? * if mark == "-" { -1 } else { 1 })
        }
        None => (body, 0),
    };
    let value = (sign * product(main)?).checked_add(offset);
    value.and_then(|value| value.try_into().ok()).ok_or(TOO_LARGE)
}

fn product(text: &str) -> Result<i128, Cause> {
    text.split('*').try_fold(1i128, |product, factor| {
        let factor = match factor.split_once('^') {
            Some((_, exponent)) if exponent.starts_with('-') => return Err(NOT_WHOLE),
            Some((base, exponent)) => raise(decimal(base)?, digits(exponent)?)?,
            None => decimal(factor)?,
        };
        product.checked_mul(factor).ok_or(TOO_LARGE)
    })
}

fn raise(base: i128, exponent: i128) -> Result<i128, Cause> {
    base.checked_pow(exponent.min(200) as u32).ok_or(TOO_LARGE)
}

fn decimal(text: &str) -> Result<i128, Cause> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => match exponent.strip_prefix('-') {
            Some(exponent) => (mantissa, Some(-digits(exponent)?)),
            None => (mantissa, Some(digits(exponent.strip_prefix('+').unwrap_or(exponent))?)),
        },
        None => (text, None),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let value = digits(&format!("{whole}{fraction}"))?;
    if exponent.is_none() && fraction == "000" {
        return Err("is ambiguous: write it without the point");
    }
    match exponent.unwrap_or(0) - fraction.replace('_', "").len() as i128 {
        shift @ 0.. => value.checked_mul(raise(10, shift)?).ok_or(TOO_LARGE),
        shift => match raise(10, -shift) {
            Ok(unit) if value % unit == 0 => Ok(value / unit),
            _ => Err(NOT_WHOLE),
        },
    }
}

fn digits(text: &str) -> Result<i128, Cause> {
    let is_group =
        |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    if !text.split('_').all(is_group) {
        return Err(NOT_A_NUMBER);
    }
    text.replace('_', "").parse().ok().filter(|value| *value < 1 << 120).ok_or(TOO_LARGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_forms_are_exact() {
        for (word, value) in [
            ("1_000_000", 1_000_000),
            ("1e6", 1_000_000),
            ("2.5E+3", 2500),
            ("10^6", 1_000_000),
            ("2**20", 1 << 20),
            ("2*10^5", 200_000),
            ("10^9+7", 1_000_000_007),
            ("1e9+7", 1_000_000_007),
            ("2^63-1", i64::MAX),
            ("-2^63", i64::MIN),
            ("9.007199254740993e15", 9_007_199_254_740_993),
            ("−１２", -12),
        ] {
            assert_eq!(parse(&plain_characters(word)), Ok(value), "{word}");
        }
    }

    #[test]
    fn doubtful_forms_name_the_cause() {
        for (word, cause) in [
            ("1,000", "ambiguous"),
            ("1.000", "ambiguous"),
            ("3+4", "ambiguous"),
            ("1.5", "not a whole"),
            ("1e-1", "not a whole"),
            ("1e30", "64-bit"),
            ("2^63", "64-bit"),
            ("9^99999999999", "64-bit"),
            ("ten", "not a number"),
            ("", "not a number"),
            ("1__0", "not a number"),
        ] {
            assert!(parse(word).unwrap_err().contains(cause), "{word}");
        }
    }
}
