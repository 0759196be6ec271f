//! The values of the rule language, and their types.

pub(crate) mod set;

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Interval;
use super::graph::Graph;
use set::Block;

/// The most items in a list, and the most parts in a sum.
pub const MOST_ITEMS: usize = 10_000_000;

/// An input, a field of a position, or a loop variable of a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A signed 64-bit integer.
    Int(i64),
    /// `true` or `false`.
    Bool(bool),
    /// A set of numbers from 0 to 127: bit `i` is set when `i` is a member.
    Set(u128),
    /// A list, a row of a grid, or a tuple.
    List(Arc<[Value]>),
    /// Text. Rules see it as a list of character codes.
    Text(Arc<str>),
    /// A set of numbers from 0 up, at least one of which is above 127.
    LargeSet(LargeSet),
    /// A graph, a directed graph or a tree.
    Graph(Arc<Graph>),
}

/// A set with a member above 127. [`Value::members`] lists it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LargeSet(pub(crate) Arc<[Block]>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Bool,
    Set,
    List(Box<Type>),
    Tuple(Vec<Type>),
    Graph,
}

/// Values written as plain words, which are compact and quick to hash.
pub type Words = SmallVec<[i64; 2]>;

// The type checker guarantees each value's variant, so these accessors need no error path.
#[doc(hidden)]
impl Value {
    #[inline]
    pub fn int(&self) -> i64 {
        match *self {
            Self::Int(value) => value,
            Self::Bool(value) => value.into(),
            _ => unreachable!("typed as an integer"),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    pub fn graph(&self) -> &Arc<Graph> {
        match self {
            Self::Graph(graph) => graph,
            _ => unreachable!("typed as a graph"),
        }
    }

    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => unreachable!("typed as a list"),
        }
    }

    /// The first integer inside this value, at any depth, that is not in `range`.
    pub fn find_outside(&self, range: Interval) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value).filter(|&value| !range.contains(value)),
            _ if range == Interval::ALL => None,
            Self::Set(_) | Self::LargeSet(_) => self.members().find(|&item| !range.contains(item)),
            Self::Graph(graph) => {
                graph.vertices().iter().copied().find(|&vertex| !range.contains(vertex))
            }
            Self::List(items) => items.iter().find_map(|item| item.find_outside(range)),
            Self::Bool(_) | Self::Text(_) => None,
        }
    }

    /// How many items this value counts as in a list.
    pub fn weight(&self) -> usize {
        match self {
            Self::List(items) => items.iter().map(Self::weight).sum::<usize>().max(1),
            _ => 1,
        }
    }

    pub fn encode(&self, words: &mut Words) {
        match self {
            Self::Set(_) | Self::LargeSet(_) => self.encode_set(words),
            Self::List(items) => {
                words.push(items.len() as i64);
                items.iter().for_each(|item| item.encode(words));
            }
            Self::Graph(graph) => graph.encode(words),
            _ => words.push(self.int()),
        }
    }

    pub(crate) fn decode(ty: &Type, words: &mut std::slice::Iter<i64>) -> Self {
        let mut next = || words.next().copied().unwrap_or(0);
        match ty {
            Type::Int => Self::Int(next()),
            Type::Bool => Self::Bool(next() != 0),
            Type::Set => Self::decode_set(next),
            Type::Graph => Graph::decode(next).into(),
            Type::List(item) => {
                Self::List((0..next()).map(|_| Self::decode(item, words)).collect())
            }
            Type::Tuple(types) => {
                next();
                Self::List(types.iter().map(|ty| Self::decode(ty, words)).collect())
            }
        }
    }

    /// This value as rules of type `ty` hold it, if it fits.
    pub fn conform(&self, ty: &Type) -> Option<Self> {
        match (self, ty) {
            (Self::Int(_), Type::Int)
            | (Self::Bool(_), Type::Bool)
            | (Self::Set(_) | Self::LargeSet(_), Type::Set)
            | (Self::Graph(_), Type::Graph) => Some(self.clone()),
            (Self::List(items), Type::List(item)) if items.len() <= MOST_ITEMS => {
                items.iter().map(|value| value.conform(item)).collect::<Option<_>>().map(Self::List)
            }
            (Self::List(items), Type::Set) => {
                Self::set_of(items.iter().map(Self::as_int).collect::<Option<Vec<_>>>()?).ok()
            }
            (Self::Text(text), _) => Self::codes(text).conform(ty),
            _ => None,
        }
    }

    pub fn codes(text: &str) -> Self {
        text.chars().map(|code| i64::from(u32::from(code))).collect()
    }

    /// A character's code or a list of them as text, unless some code is no character.
    pub fn as_text(&self) -> Self {
        let codes = match self {
            Self::List(rows) if matches!(rows.first(), Some(Self::List(_))) => {
                return rows.iter().map(Self::as_text).collect();
            }
            Self::List(codes) => codes,
            code => std::slice::from_ref(code),
        };
        let character = |code: &Value| char::from_u32(code.as_int()?.try_into().ok()?);
        let text: Option<String> = codes.iter().map(character).collect();
        text.map_or_else(|| self.clone(), |text| Self::Text(text.into()))
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<Graph> for Value {
    fn from(graph: Graph) -> Self {
        Self::Graph(Arc::new(graph))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// Written as in rules. The alternate form, `{:#}`, shortens long collections.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = if f.alternate() { 40 } else { usize::MAX };
        let list = |f: &mut fmt::Formatter, items: &[Value], [open, close]: [char; 2]| {
            write!(f, "{open}")?;
            for (index, item) in items.iter().enumerate().take(most) {
                f.write_str(if index > 0 { ", " } else { "" })?;
                item.fmt(f)?;
            }
            if items.len() > most {
                write!(f, ", … {} more", items.len() - most)?;
            }
            write!(f, "{close}")
        };
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Text(text) => match text.char_indices().nth(most.saturating_mul(4)) {
                Some((end, _)) => write!(f, "{:?}…", &text[..end]),
                None => write!(f, "{text:?}"),
            },
            Self::List(items) => list(f, items, ['[', ']']),
            Self::Graph(graph) => fmt::Display::fmt(graph, f),
            Self::Set(_) | Self::LargeSet(_) => {
                let members: Value = self.members().collect();
                list(f, members.items(), ['{', '}'])
            }
        }
    }
}

impl Type {
    pub fn list(item: Type) -> Self {
        Self::List(Box::new(item))
    }

    /// How many types this one is made of.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::List(item) => 1 + item.size(),
            Self::Tuple(types) => types.iter().map(Self::size).sum(),
            _ => 1,
        }
    }

    pub fn ints() -> Self {
        Self::list(Self::Int)
    }

    /// Of a board or a grid.
    pub fn rows() -> Self {
        Self::list(Self::ints())
    }

    /// Of a cell or an edge.
    pub fn pair() -> Self {
        Self::Tuple(vec![Self::Int; 2])
    }

    /// Whether its values are a [`Value::List`].
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Tuple(_))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("an integer"),
            Self::Bool => f.write_str("a boolean"),
            Self::Set => f.write_str("a set"),
            Self::Graph => f.write_str("a graph"),
            Self::Tuple(types) => write!(f, "a tuple of {}", types.len()),
            Self::List(item) => match &**item {
                Self::Int => f.write_str("a list"),
                Self::Bool => f.write_str("a list of booleans"),
                Self::Set => f.write_str("a list of sets"),
                Self::Graph => f.write_str("a list of graphs"),
                Self::List(_) => f.write_str("a list of lists"),
                Self::Tuple(types) => write!(f, "a list of tuples of {}", types.len()),
            },
        }
    }
}
