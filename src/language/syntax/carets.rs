//! Finds each `^` that looks like a power, which is written `**`.

use super::lexer::{self, Kind, Token};
use crate::language::diagnostic::Diagnostic;

/// More would only repeat the point.
const MOST_REPORTED: usize = 5;

/// Text that has no tokens has an error to report instead.
pub(in crate::language) fn doubtful_carets(source: &str) -> Vec<Diagnostic> {
    let tokens = lexer::tokens(source).unwrap_or_default();
    let carets = (1..tokens.len()).filter(|&index| tokens[index].text == "^");
    carets.filter_map(|index| doubt(&tokens, index)).take(MOST_REPORTED).collect()
}

fn doubt(tokens: &[Token], index: usize) -> Option<Diagnostic> {
    let (left, caret, right) = (tokens[index - 1], tokens[index], *tokens.get(index + 1)?);
    let is_tight = left.span.end == caret.span.start && caret.span.end == right.span.start;
    let is_among = |token: Token, usual: &[&str]| {
        usual.contains(&token.text) || is_tight && is_decimal_above_one(token)
    };
    // In `a % 2 ^ b % 2`, the first 2 is no base.
    let is_operand = index >= 2 && ["%", "//", "&", "<<", ">>"].contains(&tokens[index - 2].text);
    let number = if is_among(right, &["2", "3"]) {
        right
    } else if is_among(left, &["2", "3", "10"]) && !is_operand {
        left
    } else {
        return None;
    };
    let help = format!("write `**` for a power, or `({})` to say that xor is meant", number.text);
    Some(caret.span.error("`^` is xor, not a power").help(help))
}

/// Xor with 1, or with a mask such as `0xff`, is what it seems.
fn is_decimal_above_one(token: Token) -> bool {
    token.kind == Kind::Number && token.text.parse::<u64>().is_ok_and(|value| value > 1)
}
