//! What a declaration says beyond its type: how users write its values, and which it allows.

use std::fmt;
use std::sync::Arc;

use super::builtins::graphs;
use super::graph::Direction;
use super::{Declaration, Interval, Type, Value};
use caniwin_core::runtime::{Error, Result};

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
    pub fn new(characters: &str) -> Option<Self> {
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

impl Declaration {
    pub fn is_text(&self) -> bool {
        self.notation == Notation::Text
    }

    /// Whether a move may put `value` in this field, whose range is `range`, or in a part of it.
    #[inline]
    pub fn allows(&self, value: &Value, range: Interval) -> bool {
        match &self.alphabet {
            Some(alphabet) => alphabet.spells(value),
            None => value.find_outside(range).is_none(),
        }
    }

    /// Why `value`, which is of its type, can't be its start value. `range` is its declared range.
    pub fn objection(&self, value: &Value, range: Interval) -> Option<String> {
        if let Some(flaw) = self.flaw(value) {
            return Some(flaw);
        }
        let (name, outside) = (&self.name, value.find_outside(range)?);
        Some(match self.ty {
            Type::Int => format!("{name} must be in {range}, but it is {outside}"),
            Type::Graph => {
                format!("each vertex of {name} must be in {range}, but one is {outside}")
            }
            _ => format!("each item of {name} must be in {range}, but one is {outside}"),
        })
    }

    /// The objections that no other input can affect.
    pub fn flaw(&self, value: &Value) -> Option<String> {
        self.flaw_in_form(value).or_else(|| self.flaw_in_spelling(value))
    }

    fn flaw_in_spelling(&self, value: &Value) -> Option<String> {
        let (name, alphabet) = (&self.name, self.alphabet.as_ref()?);
        let in_row = |row: &Value| {
            let index = row.items().iter().position(|cell| !alphabet.spells(cell))?;
            Some(format!("[{index}] is {}", show_character(row.items()[index].int())))
        };
        let stranger = match self.notation == Notation::Board {
            true => value
                .items()
                .iter()
                .enumerate()
                .find_map(|(index, row)| Some(format!("[{index}]{}", in_row(row)?))),
            false => in_row(value),
        }?;
        Some(format!("each character of {name} must be in {alphabet}, but {name}{stranger}"))
    }

    fn flaw_in_form(&self, value: &Value) -> Option<String> {
        let (wanted, flaw) = match self.notation {
            Notation::Plain | Notation::Text => return None,
            Notation::Board => ("a rectangle", raggedness(value)?),
            Notation::Digraph if value.graph().is_directed() => return None,
            Notation::Digraph => ("a digraph", "its edges have no direction".into()),
            Notation::Graph | Notation::Tree if value.graph().is_directed() => {
                ("undirected", "it is a digraph".into())
            }
            Notation::Graph => return None,
            Notation::Tree => ("a tree", value.graph().flaw_as_tree()?),
        };
        Some(format!("{} must be {wanted}, but {flaw}", self.name))
    }

    pub fn direction(&self) -> Direction {
        if self.notation == Notation::Digraph { Direction::OneWay } else { Direction::BothWays }
    }

    /// `value` as the rules hold it. A graph may be given as a list of edges, and a board as one
    /// text with `|` between its rows.
    pub fn conform(&self, value: &Value) -> Result<Value> {
        let unfit = || Error::input(format!("{} must be {}", self.name, self.type_name()));
        match value {
            Value::List(_) if self.ty == Type::Graph => {
                let graph = graphs::of_pairs(value, self.direction(), Vec::new());
                graph.map(Value::from).map_err(|cause| unfit().with_note(cause))
            }
            Value::Text(rows) if self.notation == Notation::Board => {
                Ok(rows.split('|').map(Value::codes).collect())
            }
            _ => value.conform(&self.ty).ok_or_else(unfit),
        }
    }

    /// A value of this declaration on one line, shortened if it is long.
    pub fn show(&self, value: &Value) -> String {
        if self.notation != Notation::Board {
            return format!("{:#}", self.present(value));
        }
        let divider = [Value::Int(b'|'.into())];
        let cells = value.items().iter().flat_map(|row| divider.iter().chain(row.items()));
        match cells.skip(1).cloned().collect::<Value>().as_text() {
            text @ Value::Text(_) => format!("{text:#}"),
            _ => format!("{value:#}"),
        }
    }

    /// A value of this declaration, as users see it. A board is a list of texts.
    pub fn present(&self, value: &Value) -> Value {
        match self.notation {
            Notation::Text => value.as_text(),
            Notation::Board => value.items().iter().map(Value::as_text).collect(),
            Notation::Plain | Notation::Graph | Notation::Digraph | Notation::Tree => value.clone(),
        }
    }
}
