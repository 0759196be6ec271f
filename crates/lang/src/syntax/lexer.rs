//! Text → tokens, with the ends of statements marked.

use logos::Logos;

use super::advice;
use super::token::{Kind, Token};
use crate::Mistake;
use crate::diagnostic::{Checked, Diagnostic, Span};

/// The last token is always an `End`.
pub(super) fn tokens(source: &str) -> Checked<Vec<Token<'_>>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open_brackets: Vec<Token> = Vec::new();
    let (mut line_start, mut opens_line) = (0, true);
    let (mut line_indent, mut statement_indent) = (0, 0);
    for (kind, range) in Kind::lexer(source).spanned() {
        let span = Span { start: range.start as u32, end: range.end as u32 };
        let text = &source[range.clone()];
        refuse_undecoded(source, range.clone())?;
        let kind = kind.map_err(|()| stray(source, range.start))?;
        if text == "\n" {
            (line_start, opens_line) = (range.end, true);
            continue;
        }
        if opens_line {
            line_indent = width(&source[line_start..range.start]);
            if open_brackets.is_empty() && line_indent <= statement_indent {
                end_statement(&mut tokens);
            }
        }
        if tokens.last().is_none_or(|last| last.kind == Kind::End) {
            statement_indent = line_indent;
        }
        let token = Token { kind, text, span, opens_line };
        opens_line = false;
        match text {
            "(" | "[" | "{" => open_brackets.push(token),
            ")" | "]" | "}" if open_brackets.pop().is_none() => {
                return Err(span.error(Mistake::Unopened(text.into())));
            }
            _ => {}
        }
        if let Some(help) = advice::foreign_operator(text) {
            return Err(span.error(Mistake::ForeignOperator(text.into())).help(help));
        }
        tokens.push(token);
    }
    if let Some(open) = open_brackets.pop() {
        return Err(open.span.error(Mistake::Unclosed(open.text.into())));
    }
    end_statement(&mut tokens);
    Ok(tokens)
}

/// Decoding replaces each byte that isn't UTF-8. That does no harm in a comment, which is no token.
fn refuse_undecoded(source: &str, token: std::ops::Range<usize>) -> Checked<()> {
    // A zero byte is valid, but is what UTF-16 with no byte-order mark looks like.
    let marks = [char::REPLACEMENT_CHARACTER, '\0'];
    let Some((offset, mark)) = source[token.clone()].match_indices(marks).next() else {
        return Ok(());
    };
    let start = token.start + offset;
    let line = 1 + source[..start].matches('\n').count();
    let span = Span { start: start as u32, end: (start + mark.len()) as u32 };
    Err(span.error(Mistake::NotUtf8(line)))
}

fn end_statement(tokens: &mut Vec<Token>) {
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        span: Span { start: end, end },
        opens_line: false,
    });
}

fn width(indent: &str) -> usize {
    let advance = |width, space| if space == '\t' { width / 8 * 8 + 8 } else { width + 1 };
    indent.chars().fold(0, advance)
}

fn stray(source: &str, at: usize) -> Diagnostic {
    let character = source[at..].chars().next().unwrap_or(' ');
    let span = Span { start: at as u32, end: (at + character.len_utf8()) as u32 };
    match advice::foreign_character(character) {
        Some(help) => span.error(Mistake::ForeignCharacter(character)).help(help),
        None if ['"', '\''].contains(&character) => span.error(Mistake::UnclosedQuote),
        None => span.error(Mistake::StrayCharacter(character)),
    }
}

/// The value of a literal, which may be as large as 2^63 so that a minus can follow.
pub(super) fn number(token: Token) -> Checked<i128> {
    let text = token.text.replace('_', "").to_lowercase();
    let is_decimal =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let radix = match text.get(..2) {
        Some("0x") => Some(16),
        Some("0b") => Some(2),
        Some("0o") => Some(8),
        _ => None,
    };
    let value = match (radix, text.split_once('e').unwrap_or((&text, "0"))) {
        (Some(radix), _)
            if text.len() > 2 && text[2..].chars().all(|digit| digit.is_digit(radix)) =>
        {
            i128::from_str_radix(&text[2..], radix).ok()
        }
        (_, (digits, _)) if is_decimal(digits) && digits.len() > 1 && digits.starts_with('0') => {
            return Err(token.span.error(Mistake::LeadingZero));
        }
        (_, (digits, exponent)) if is_decimal(digits) && is_decimal(exponent) => {
            let scale = exponent.parse().ok().and_then(|exponent| 10i128.checked_pow(exponent));
            digits
                .parse::<i128>()
                .ok()
                .zip(scale)
                .and_then(|(digits, scale)| digits.checked_mul(scale))
        }
        _ => {
            return Err(token.span.error(Mistake::NotANumber));
        }
    };
    value.filter(|value| *value <= 1 << 63).ok_or_else(|| token.span.error(Mistake::LargeNumber))
}

/// The characters between a literal's quotes.
pub(super) fn unquote(token: Token) -> Checked<String> {
    let mut characters = token.text[1..token.text.len() - 1].chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some('n') => '\n',
            Some('t') => '\t',
            Some(plain @ ('\\' | '"' | '\'')) => plain,
            Some(other) => return Err(token.span.error(Mistake::UnknownEscape(other))),
        });
    }
    Ok(text)
}
