//! Cuts a row into cells, as people and spreadsheets separate them.

/// The marks that a table may have between its columns.
pub(super) const MARKS: [u8; 4] = *b",;\t|";

/// What separates the cells of a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delimiter {
    /// A comma, a semicolon or any white space, as in a word or between brackets.
    Typed,
    /// The same, but each tab starts a column, so that two of them leave a cell empty.
    Any,
    /// Only this mark, so that a cell may hold spaces.
    Mark(u8),
}

/// What stands between two separators, or between quotes. It may be empty.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
    /// All that separates it from the cell before.
    pub gap: &'a str,
}

impl Delimiter {
    /// A no-break space is no separator, since it may group the digits of one number.
    fn ends_cell(self, byte: u8) -> bool {
        match self {
            Self::Mark(mark) => byte == mark,
            Self::Typed | Self::Any => byte.is_ascii_whitespace() || byte == b',' || byte == b';',
        }
    }

    /// The length of the white space that `text` starts with, up to any that starts a column.
    fn padding(self, text: &[u8]) -> usize {
        let counts_tabs = matches!(self, Self::Any | Self::Mark(b'\t'));
        let pads = |&&byte: &&u8| byte.is_ascii_whitespace() && !(counts_tabs && byte == b'\t');
        text.iter().take_while(pads).count()
    }

    /// The length of what leads from the end of one cell to the start of the next.
    fn gap(self, text: &[u8]) -> usize {
        let spaces = Self::Typed.padding(text);
        // Beside a comma or a semicolon, tabs only align.
        if self == Self::Any && matches!(text.get(spaces), Some(b',' | b';')) {
            return Self::Typed.gap(text);
        }
        let before = self.padding(text);
        match text.get(before) {
            Some(&byte) if self.ends_cell(byte) => before + 1 + self.padding(&text[before + 1..]),
            _ => before,
        }
    }

    /// What is between the quotes, if they enclose all of the first cell of `text`.
    fn quoted_cell(self, text: &str) -> Option<&str> {
        let inner = quoted(text)?;
        let after = &text.as_bytes()[inner.len() + 2..];
        let is_whole = after.first().is_none_or(|&byte| byte == b' ' || self.ends_cell(byte));
        is_whole.then_some(inner)
    }
}

/// The cells of `row`, less an empty one after its last separator.
pub(super) fn cells(row: &str, delimiter: Delimiter) -> impl Iterator<Item = Cell<'_>> + Clone {
    let (mut gap, mut rest) = row.split_at(delimiter.padding(row.as_bytes()));
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (cell, length) = match delimiter.quoted_cell(rest) {
            Some(text) => (Cell { text: text.trim(), is_quoted: true, gap }, text.len() + 2),
            None => {
                let end = rest.bytes().position(|byte| delimiter.ends_cell(byte));
                let text = rest[..end.unwrap_or(rest.len())].trim_ascii_end();
                (Cell { text, is_quoted: false, gap }, text.len())
            }
        };
        (gap, rest) = rest[length..].split_at(delimiter.gap(&rest.as_bytes()[length..]));
        Some(cell)
    })
}

/// The text of each cell that holds something.
pub(super) fn filled(row: &str, delimiter: Delimiter) -> impl Iterator<Item = &str> + Clone {
    cells(row, delimiter).map(|cell| cell.text).filter(|text| !text.is_empty())
}

/// How many cells `row` has, up to the last that holds something.
pub(super) fn width(row: &str, delimiter: Delimiter) -> usize {
    let filled = cells(row, delimiter).enumerate().filter(|(_, cell)| !cell.text.is_empty());
    filled.last().map_or(0, |(column, _)| column + 1)
}

/// The first of the [`MARKS`] in `row` that is outside quotes.
pub(super) fn first_mark(row: &str) -> Option<u8> {
    row.split('"').step_by(2).flat_map(str::bytes).find(|byte| MARKS.contains(byte))
}

/// Whether `row` has only separators and empty quotes.
pub(super) fn is_blank(row: &str) -> bool {
    row.chars().all(|character| character.is_whitespace() || matches!(character, ',' | ';' | '"'))
}

/// What is between the quotes that open `text`, if they close on the same line.
pub(super) fn quoted(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('"')?;
    let mut end = 0;
    loop {
        end += inner[end..].find(['"', '\n'])?;
        match inner.as_bytes()[end..] {
            [b'"', b'"', ..] => end += 2,
            [b'"', ..] => return Some(&inner[..end]),
            _ => return None,
        }
    }
}

/// What is between the brackets around `text`.
pub(super) fn unbracket(text: &str) -> Option<&str> {
    let pairs = [('[', ']'), ('{', '}'), ('(', ')')];
    pairs.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// Whether it is meant as a number, well written or not.
pub(super) fn starts_as_number(cell: &str) -> bool {
    cell.chars().find(|character| character.is_alphanumeric()).is_some_and(char::is_numeric)
}

/// Whether it is a name or a remark, rather than a number or what stands in for one.
pub(super) fn is_text(cell: &str) -> bool {
    let first = cell.chars().find(|character| character.is_alphanumeric());
    first.is_some_and(char::is_alphabetic) && !stands_for_number(cell)
}

/// Whether it is what programs write where a number is missing or could not be computed.
pub(super) fn stands_for_number(cell: &str) -> bool {
    const WORDS: [&str; 14] = [
        "n/a", "na", "n.a.", "nan", "null", "none", "nil", "inf", "infinity", "true", "false",
        "unknown", "missing", "tbd",
    ];
    let word = cell.trim_matches(['-', '+', '<', '>']);
    is_failed(cell) || WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `text` starts with a spreadsheet's mark for a failed cell, such as `#DIV/0!`.
pub(super) fn is_failed(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let name = rest.split([',', ';', '\t', ' ', '"', '\n']).next().unwrap_or_default();
    let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    is_capitals && (name.ends_with(['!', '?']) || name.contains('/') || name == "NV")
}
