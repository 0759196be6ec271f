//! The values that one free input may take.

use indexmap::IndexSet;

use crate::inputs::Bound;
use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_lang::graph::{Direction, Edge, Graph};
use caniwin_lang::{
    Declaration, Expr, Extent, Interval, MEMBERS, MOST_ITEMS, Program, Structure, Value,
};

/// What a text is made of where the rules name fewer than two characters.
const PLAIN_LETTERS: &str = "abc";
/// A range of no more codes than this serves as an alphabet.
const LONGEST_ALPHABET: u128 = 256;

/// The declared range, left open at an end that depends on other inputs.
pub fn outer_range(declaration: &Declaration) -> Interval {
    let constant = |end: &Option<Expr>| end.as_ref().and_then(Expr::as_int);
    let low = constant(&declaration.low).unwrap_or(i64::MIN);
    Interval::new(low, constant(&declaration.high).unwrap_or(i64::MAX))
}

/// The part of `range` from its least value up, or from 0 if it has none.
pub(super) fn from_origin(range: Interval) -> Interval {
    if range.low == i64::MIN { Interval::new(range.high.min(0), range.high) } else { range }
}

/// Where numbers go if no least value is declared.
#[derive(Clone, Copy, PartialEq)]
pub enum Signs {
    FromZero,
    Both,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub structure: Structure,
    /// Of its items, of each side of a board or grid, or of a graph's vertices.
    pub len: Interval,
    /// An integer itself, or the items, the cells or the vertices.
    pub items: Interval,
    /// The characters of a text or a board.
    pub alphabet: Option<Vec<i64>>,
    /// Whether other characters are allowed too, and those are only the ones that the rules name.
    pub has_unnamed_characters: bool,
    /// Whether it leaves out values that the declaration allows, other than by their length.
    pub is_narrowed: bool,
}

impl Shape {
    pub(super) fn new(
        program: &Program,
        declaration: &Declaration,
        structure: Structure,
        bound: Bound,
    ) -> Self {
        let declared = match structure {
            Structure::Bool => Interval::new(0, 1),
            Structure::Set => outer_range(declaration).meet(MEMBERS),
            _ => outer_range(declaration),
        };
        let mut items = declared.meet(bound.items.unwrap_or(Interval::ALL));
        if structure.has_edges() {
            // Contests count vertices from 1.
            items.low = if items.low == i64::MIN { 1 } else { items.low.max(0) };
        }
        let has_characters = matches!(structure, Structure::Text | Structure::Board);
        let mut alphabet = has_characters.then(|| characters(program, declaration, items));
        alphabet.iter_mut().for_each(|codes| codes.retain(|&code| items.contains(code)));
        let shortest = i64::from(!matches!(structure, Structure::List | Structure::Set));
        let mut len =
            bound.len.unwrap_or(Interval::from(shortest)).meet(Interval::new(0, MOST_ITEMS as i64));
        if structure == Structure::Set || structure.has_edges() {
            len.high = len.high.min(items.count().try_into().unwrap_or(i64::MAX));
        }
        if structure.has_edges() || structure.has_rows() {
            len.low = len.low.max(1);
        }
        let is_narrowed = items != declared || has_characters && declaration.alphabet.is_none();
        let has_unnamed_characters =
            has_characters && declaration.alphabet.is_none() && items.count() > LONGEST_ALPHABET;
        Self { structure, len, items, alphabet, has_unnamed_characters, is_narrowed }
    }

    pub(super) fn require_sound(&self, name: &str, bound: Bound) -> Result<()> {
        let is_bounded = bound.len.is_some() || bound.items.is_some();
        let has_no_item =
            self.items.is_empty() || self.alphabet.as_ref().is_some_and(Vec::is_empty);
        if self.structure.is_scalar() && bound.len.is_some() {
            Err(Refusal::LengthOfNumber(name.into()).into())
        } else if !self.structure.is_scalar() && is_bounded && (has_no_item || self.len.is_empty())
        {
            Err(Refusal::NothingInBounds(name.into()).into())
        } else {
            Ok(())
        }
    }

    /// The range of its numbers that is tried.
    pub fn range(&self, signs: Signs) -> Interval {
        if signs == Signs::Both { self.items } else { from_origin(self.items) }
    }

    /// Its first `most` items, in written order or from the one nearest to 0 outwards.
    pub fn first_items(&self, signs: Signs, most: usize) -> Vec<i64> {
        if let Some(alphabet) = &self.alphabet {
            return alphabet.iter().copied().take(most).collect();
        }
        let (range, origin) = (self.range(signs), self.origin());
        let offsets = (1..=most as i64).flat_map(|distance| [distance, -distance]);
        let numbers =
            [0].into_iter().chain(offsets).filter_map(|offset| origin.checked_add(offset));
        numbers.filter(|&number| range.contains(number)).take(most).collect()
    }

    /// The simplest item.
    pub fn origin(&self) -> i64 {
        let first = self.alphabet.as_ref().and_then(|alphabet| alphabet.first().copied());
        first.unwrap_or(self.items.low.max(0).min(self.items.high))
    }

    pub fn holds(&self, value: &Value) -> bool {
        let Extent { items, len, inner } = extent(value);
        let has_size = self.structure.is_scalar()
            || self.len.covers(len)
                && (self.structure != Structure::Board || self.len.covers(inner));
        has_size && (items.is_empty() || self.items.covers(items))
    }

    /// A scalar, a list or a set.
    pub fn of_items(&self, items: &[i64]) -> Option<Value> {
        match self.structure {
            Structure::Int => Some(items[0].into()),
            Structure::Bool => Some((items[0] == 1).into()),
            Structure::Set => Value::set_of(items.iter().copied()).ok(),
            _ => Some(items.iter().copied().collect()),
        }
    }

    /// The graph on this many vertices, with `edges` between their places.
    pub fn graph(&self, vertices: usize, edges: impl Iterator<Item = [usize; 2]>) -> Option<Value> {
        let vertex = |place: usize| self.items.low.saturating_add(place as i64);
        let edges: Vec<Edge> =
            edges.map(|[from, to]| Edge { from: vertex(from), to: vertex(to) }).collect();
        let direction = if self.structure == Structure::Digraph {
            Direction::OneWay
        } else {
            Direction::BothWays
        };
        Graph::new(direction, &edges, (0..vertices).map(vertex).collect()).ok().map(Value::from)
    }

    /// Every edge that a graph of this kind could have, but for loops.
    pub fn pairs(&self, vertices: usize) -> impl Iterator<Item = [usize; 2]> {
        let is_directed = self.structure == Structure::Digraph;
        let pairs = (0..vertices).flat_map(|to| (0..to).map(move |from| [from, to]));
        pairs.flat_map(move |[from, to]| {
            [[from, to], [to, from]].into_iter().take(1 + usize::from(is_directed))
        })
    }
}

/// With the exact size of a set.
pub(crate) fn extent(value: &Value) -> Extent {
    let extent = Extent::of(value);
    if value.is_set() { extent.resized(Interval::point(value.member_count())) } else { extent }
}

pub(crate) fn rows_of(cells: &[i64], width: usize) -> Value {
    cells.chunks(width.max(1)).map(|row| row.iter().copied().collect::<Value>()).collect()
}

/// The alphabet, or a short range of codes, or else the characters that the rules mention.
fn characters(program: &Program, declaration: &Declaration, range: Interval) -> Vec<i64> {
    if let Some(alphabet) = &declaration.alphabet {
        return alphabet.codes().into();
    } else if range.count() <= LONGEST_ALPHABET {
        return (range.low..=range.high).collect();
    }
    let quoted = program.quoted_texts().into_iter().flatten();
    let mut codes: IndexSet<i64> = quoted.filter(|&code| code > i64::from(b' ')).collect();
    if codes.len() < 2 {
        let plain = if declaration.ty == caniwin_lang::Type::rows() { ".#" } else { PLAIN_LETTERS };
        codes.extend(plain.bytes().map(i64::from));
    }
    codes.sort();
    codes.into_iter().collect()
}
