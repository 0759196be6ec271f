//! Cuts a run of numbers into cells, as people and spreadsheets separate them.

/// What stands between two separators, or between quotes.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
    /// All that separates it from the cell before.
    pub gap: &'a str,
}

/// The cells of `text` that hold something.
pub(super) fn cells(text: &str) -> impl Iterator<Item = Cell<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let gap = leading_gap(rest);
        rest = &rest[gap.len()..];
        if rest.is_empty() {
            return None;
        }
        if let Some(text) = quoted(rest) {
            rest = &rest[text.len() + 2..];
            return Some(Cell { text, is_quoted: true, gap });
        }
        let length = rest.bytes().position(is_separator).unwrap_or(rest.len());
        let text = &rest[..length];
        rest = &rest[length..];
        Some(Cell { text, is_quoted: false, gap })
    })
}

/// The separators and empty quotes that `text` starts with.
pub(super) fn leading_gap(text: &str) -> &str {
    let mut length = 0;
    loop {
        match text.as_bytes()[length..] {
            [b'"', b'"', ..] => length += 2,
            [byte, ..] if is_separator(byte) => length += 1,
            _ => return &text[..length],
        }
    }
}

/// How many columns a gap moves on by. Spaces only align, and so do tabs beside other marks.
pub(super) fn columns_in(gap: &str) -> usize {
    match gap.matches([',', ';']).count() {
        0 => gap.matches('\t').count(),
        marks => marks,
    }
}

/// What is between the quotes that open `text`, if they close on the same line.
pub(super) fn quoted(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('"')?;
    let end = inner.find(['"', '\n'])?;
    inner[end..].starts_with('"').then(|| &inner[..end])
}

/// What is between the brackets around `text`.
pub(super) fn unbracket(text: &str) -> Option<&str> {
    let pairs = [('[', ']'), ('{', '}'), ('(', ')')];
    pairs.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// A no-break space is no separator, since it may group the digits of one number.
fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b',' || byte == b';'
}
