//! Text → tokens, with the ends of statements marked.

use logos::Logos;

use crate::diagnostic::{Checked, Diagnostic, Span};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\x0C\u{A0}\u{3000}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub(super) enum Kind {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Word,
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    #[regex(r"'([^'\\\n]|\\[^\n])*'")]
    Quoted,
    #[regex(
        r"\*\*|//|<<|>>|\.\.=?|&&|\|\||=[<>]|<>|//=|\*\*=|<<=|>>=|[-+*/%&|^<>=!]=?|[()\[\]{},:]"
    )]
    Symbol,
    /// The end of a statement.
    #[token("\n")]
    #[token(";")]
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// It is the first on its line.
    pub opens_line: bool,
}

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
                return Err(span.error(format!("this `{text}` closes nothing")));
            }
            _ => {}
        }
        if let Some(help) = foreign_spelling(text) {
            return Err(span.error(format!("`{text}` is not an operator here")).help(help));
        }
        tokens.push(token);
    }
    if let Some(open) = open_brackets.pop() {
        return Err(open.span.error(format!("this `{}` is never closed", open.text)));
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
    Err(span.error(format!("line {line} is not UTF-8")).help("save the file as UTF-8"))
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

fn foreign_spelling(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "/" => "write `//`, which rounds down; comments start with `#`",
        "/=" => "write `//=`, which rounds down",
        "&&" => "write `and`",
        "||" => "write `or`",
        "!" => "write `not`",
        "=>" => "write `>=`",
        "=<" => "write `<=`",
        "<>" => "write `!=`",
        "..=" => "write `a..b`, which includes both ends",
        _ => return None,
    })
}

fn stray(source: &str, at: usize) -> Diagnostic {
    let character = source[at..].chars().next().unwrap_or(' ');
    let span = Span { start: at as u32, end: (at + character.len_utf8()) as u32 };
    let plain = match character {
        '！'..='～' => char::from((character as u32 - 0xFEE0) as u8).to_string(),
        '“' | '”' => "\"".into(),
        '‘' | '’' => "'".into(),
        '−' | '–' | '—' => "-".into(),
        '、' => ",".into(),
        '【' => "[".into(),
        '】' => "]".into(),
        '×' => "*".into(),
        '÷' => "//".into(),
        '≤' => "<=".into(),
        '≥' => ">=".into(),
        '≠' => "!=".into(),
        '…' | '。' => "..".into(),
        _ => String::new(),
    };
    let help = match character {
        '"' | '\'' => return span.error("this quote is never closed"),
        '.' => "numbers are whole, a range is `a..b`, and functions are called as `len(xs)`".into(),
        '?' => "write `a if condition else b`".into(),
        '~' => "write `-x - 1`".into(),
        '\\' => "a statement goes on when the next line is indented further".into(),
        _ if plain.is_empty() => return span.error(format!("unexpected character {character:?}")),
        _ => format!("write the plain `{plain}`"),
    };
    span.error(format!("unexpected character `{character}`")).help(help)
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
            return Err(token.span.error("a number can't start with 0"));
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
            return Err(token
                .span
                .error("this is not a number")
                .help("a product needs `*`: `2 * x`"));
        }
    };
    value.filter(|value| *value <= 1 << 63).ok_or_else(|| too_large(token.span))
}

pub(super) fn too_large(span: Span) -> Diagnostic {
    span.error("this number does not fit in a signed 64-bit integer")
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
            Some(other) => return Err(token.span.error(format!("unknown escape `\\{other}`"))),
        });
    }
    Ok(text)
}
