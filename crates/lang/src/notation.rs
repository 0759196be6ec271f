//! What a declaration says beyond its type: how users write its values, and which it allows.

use std::fmt;
use std::sync::Arc;

use super::{Interval, Value};

/// How a value is typed and shown. Rules see a text as a list, and a board as a list of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Plain,
    Text,
    /// A rectangle of characters.
    Board,
    Graph,
    Digraph,
    /// A graph that is connected and has no cycle.
    Tree,
}

/// The characters that a text or a board may hold, as codes, in written order. It is not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet(Arc<[i64]>);

impl Alphabet {
    /// Repeats are dropped. `None` for no characters.
    pub(crate) fn new(characters: &str) -> Option<Self> {
        let codes: indexmap::IndexSet<i64> =
            characters.chars().map(|character| u32::from(character).into()).collect();
        (!codes.is_empty()).then(|| Self(codes.into_iter().collect()))
    }

    pub fn codes(&self) -> &[i64] {
        &self.0
    }

    pub fn contains(&self, code: i64) -> bool {
        self.0.contains(&code)
    }

    pub fn has(&self, character: char) -> bool {
        self.contains(u32::from(character).into())
    }

    pub fn has_in_either_case(&self, character: char) -> bool {
        self.has(character.to_ascii_lowercase()) || self.has(character.to_ascii_uppercase())
    }

    pub fn place_of(&self, code: i64) -> Option<usize> {
        self.0.iter().position(|&own| own == code)
    }

    /// From its least code to its greatest.
    pub fn span(&self) -> Interval {
        self.0.iter().fold(Interval::EMPTY, |span, &code| span.join(Interval::point(code)))
    }

    /// Whether it has every character of a cell, a text or a board.
    pub fn spells(&self, value: &Value) -> bool {
        match value {
            Value::List(items) => items.iter().all(|item| self.spells(item)),
            cell => self.contains(cell.int()),
        }
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().copied().collect::<Value>().as_text().fmt(f)
    }
}

/// In quotes, or as a number if it is no visible character.
pub fn show_character(code: i64) -> String {
    match u32::try_from(code).ok().and_then(char::from_u32) {
        Some(character) if !character.is_control() => format!("{character:?}"),
        _ => code.to_string(),
    }
}

/// Why these rows are no rectangle, if they aren't.
pub(crate) fn raggedness(board: &Value) -> Option<String> {
    let mut widths = board.items().iter().map(|row| row.items().len()).enumerate();
    let (_, first) = widths.next()?;
    let (row, width) = widths.find(|&(_, width)| width != first)?;
    Some(format!("row {row} has length {width} and row 0 has length {first}"))
}
