//! A parameter or a field: which values it allows, and how users see them.

use std::sync::Arc;

use super::builtins::graphs;
use super::graph::Direction;
use super::notation::raggedness;
use super::{Alphabet, Expr, Interval, Notation, Op, Type, Value, show_character};
use caniwin_core::runtime::{Error, Result};

/// A parameter or a field.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Arc<str>,
    pub is_param: bool,
    pub notation: Notation,
    /// Where there is one, `low` and `high` are its least and greatest codes.
    pub alphabet: Option<Alphabet>,
    pub ty: Type,
    /// Its place among the parameters, or among the fields.
    pub index: usize,
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub start: Option<Expr>,
}

impl Declaration {
    pub fn is_input(&self) -> bool {
        self.start.is_none()
    }

    /// What reads it in an expression.
    pub fn op(&self) -> Op {
        if self.is_param { Op::Param(self.index) } else { Op::Field(self.index) }
    }

    /// The declared range, unless it depends on parameters.
    pub fn constant_range(&self) -> Option<Interval> {
        let end = |end: &Option<Expr>, open| end.as_ref().map_or(Some(open), Expr::as_int);
        Some(Interval::new(end(&self.low, i64::MIN)?, end(&self.high, i64::MAX)?))
    }

    /// What messages call its type. A text has the type of a list, but users don't see it as one.
    pub fn type_name(&self) -> String {
        match self.notation {
            Notation::Plain => self.ty.to_string(),
            Notation::Text => "a text".into(),
            Notation::Board => "a board".into(),
            Notation::Graph => "a graph".into(),
            Notation::Digraph => "a digraph".into(),
            Notation::Tree => "a tree".into(),
        }
    }

    pub(crate) fn is_text(&self) -> bool {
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
    pub(crate) fn objection(&self, value: &Value, range: Interval) -> Option<String> {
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
