//! Refuses a `^` that looks like a power, which is written `**`.
//!
//! Inputs read `10^9` as a power, so whoever writes `x^2` in rules expects one too.

use super::token::{Kind, Token};
use crate::Mistake;
use crate::diagnostic::{Checked, Diagnostic};

pub(super) fn refuse_powers(tokens: &[Token]) -> Checked<()> {
    for statement in tokens.split(|token| token.kind == Kind::End) {
        let has_masks = statement.windows(3).any(is_masking);
        for index in (1..statement.len()).filter(|&index| statement[index].text == "^") {
            if let Some(error) = as_power(statement, index, has_masks) {
                return Err(error);
            }
        }
    }
    Ok(())
}

/// `x & 12` or `1 | x`, whose author is working on bits.
fn is_masking(three: &[Token]) -> bool {
    ["&", "|"].contains(&three[1].text) && three.iter().any(|token| token.kind == Kind::Number)
}

/// The error for the `^` at `index`, if it may be meant as a power.
fn as_power(statement: &[Token], index: usize, has_masks: bool) -> Option<Diagnostic> {
    let (left, caret, right) = (statement[index - 1], statement[index], *statement.get(index + 1)?);
    let is_tight = left.span.end == caret.span.start && caret.span.end == right.span.start;
    let is_doubtful = |token: Token| is_decimal_above_one(token) && (is_tight || !has_masks);
    let is_among = |token: Option<&Token>, operators: &[&str]| {
        token.is_some_and(|token| operators.contains(&token.text))
    };
    // In `a % 2 ^ b % 2` the first 2 is no base, and in `a ^ 2**k` the 2 is no exponent.
    let before = index.checked_sub(2).map(|place| &statement[place]);
    let repeats = |operator: &Token| is_among(statement.get(index + 2), &[operator.text]);
    let is_divisor = !is_tight && is_among(before, &["%", "//"]) && before.is_some_and(repeats);
    let may_be_base = !is_divisor && !is_among(before, &["&", "<<", ">>", "**"]);
    let may_be_exponent = !is_among(statement.get(index + 2), &["**", "<<"]);
    let is_between_numbers = left.kind == Kind::Number && right.kind == Kind::Number;

    let [base, exponent] =
        [left, right].map(|token| if token.kind == Kind::Symbol { "…" } else { token.text });
    let xor = if may_be_exponent && (is_between_numbers || is_doubtful(right)) {
        match left.kind == Kind::Number {
            true => format!("({base})^({exponent})"),
            false => format!("{base}^({exponent})"),
        }
    } else if may_be_base && is_doubtful(left) || ends_in_minus_one(&statement[..index]) {
        format!("({base})^{exponent}")
    } else {
        return None;
    };
    Some(caret.span.error(Mistake::CaretAsPower(format!("{base}**{exponent}"), xor)))
}

/// Xor with 1, or with a mask such as `0xff`, is what it seems.
fn is_decimal_above_one(token: Token) -> bool {
    token.kind == Kind::Number && token.text.parse::<u64>().is_ok_and(|value| value > 1)
}

/// As in `(-1)^k`.
fn ends_in_minus_one(tokens: &[Token]) -> bool {
    tokens.iter().rev().take(4).map(|token| token.text).eq([")", "1", "-", "("])
}
