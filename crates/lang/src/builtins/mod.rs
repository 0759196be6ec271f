//! The built-in functions. An entry of `table` is all that a function needs: the type checker,
//! the interpreter, interval analysis and compiled code read it from there.

pub mod boards;
mod closure;
pub(crate) mod graphs;
mod numeric;
mod sequences;
mod table;
mod writes;

pub use table::Builtin;

use super::arithmetic::{Arith, Computed};
use super::graph::VertexList;
use super::{Extent, Interval, Value};
use crate::Fault;
use caniwin_core::runtime::Work;

pub struct Definition {
    /// Functions may share a name if they differ in their number of arguments, or in the type of
    /// the first. One that only an operator leads to is named by that operator.
    pub name: &'static str,
    pub takes: &'static [Takes],
    pub(crate) gives: Gives,
    pub meaning: Meaning,
    /// Every result for arguments in these extents. Without it, any value of the type is assumed.
    pub bounds: Option<fn(&[Extent]) -> Extent>,
    pub(crate) failure: Failure,
    /// Whether the last argument may be left out.
    pub(crate) last_is_optional: bool,
    /// Whether it reads only the shape of the board that is its first argument, and no cell.
    pub reads_only_shape: bool,
    /// About how many items it makes or visits, where that can be many more than it is given.
    pub size: Option<fn(&[Value]) -> u128>,
    /// The work of a [`Meaning::OfValues`], beyond that of writing its result.
    pub(crate) work: fn(&[Value]) -> Work,
}

/// The type of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Int,
    /// A list, set or range of anything. A [`Meaning::OfValues`] gets it, and the next four, as a list.
    Collection,
    Ints,
    Conditions,
    IntsOrConditions,
    /// Tuples of two integers, or rows that must hold two.
    Pairs,
    /// Of the same type as the items of the first argument.
    Item,
    /// Of the same type as the first argument.
    Same,
    Set,
    /// A board or a grid.
    Board,
    Graph,
    /// An integer, or a list or set of them, as it is.
    Vertices,
    /// A pair, or a list of them.
    Cells,
}

/// The type of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gives {
    Int,
    Bool,
    /// A list of integers.
    Ints,
    /// A list of items like those of the first argument.
    Items,
    /// A list of such lists.
    ListsOfItems,
    Set,
    Sets,
    /// A list of tuples of two integers.
    Pairs,
    ListsOfPairs,
    Graph,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// From one integer to an integer, or to a condition as 1 or 0.
    OfInt(fn(i64) -> Computed),
    Fold(Fold),
    OfValues(fn(&[Value]) -> Computed<Value>),
    /// A set of vertices. Loops, `in` and `len` use them as they are, and make no set.
    Vertices(fn(&[Value]) -> Computed<VertexList>),
    /// Written as a function, but an operation of the language itself.
    Operator(Operator),
}

/// Reduces the first argument to a number, item by item, so that it is never stored.
#[derive(Clone, Copy)]
pub struct Fold {
    /// The result for no items. Without one, the first item starts the total.
    pub(crate) empty: Option<i64>,
    /// From the total so far, an item and the other arguments to the next total.
    pub(crate) step: fn(i64, &Value, &[Value]) -> Computed,
    /// A total that no later item can change, at which the walk stops.
    pub(crate) decisive: Option<i64>,
}

#[derive(Clone, Copy)]
pub enum Operator {
    /// Joins two or more integers.
    Pairwise(Arith),
    Indices,
    Without,
    Reversed,
}

/// Which arguments a function has no result for.
#[derive(Clone, Copy)]
pub enum Failure {
    Never,
    /// Integers outside all of these ranges.
    Outside(&'static [Interval]),
    /// Only those whose result passes 64 bits. The test says whether that is possible.
    Overflow(fn(&[Extent]) -> bool),
    /// The test says whether it is possible.
    Sometimes(fn(&[Extent]) -> bool),
}

impl Definition {
    /// A function that may give anything and may always fail, which is slow but never wrong.
    const fn new(
        name: &'static str,
        takes: &'static [Takes],
        gives: Gives,
        meaning: Meaning,
    ) -> Self {
        Self {
            name,
            takes,
            gives,
            meaning,
            bounds: None,
            work: |_| 0,
            failure: Failure::Sometimes(|_| true),
            last_is_optional: false,
            reads_only_shape: false,
            size: None,
        }
    }

    const fn bounds(self, bounds: fn(&[Extent]) -> Extent) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    const fn costs(self, work: fn(&[Value]) -> Work) -> Self {
        Self { work, ..self }
    }

    const fn fails(self, failure: Failure) -> Self {
        Self { failure, ..self }
    }

    const fn optional_last(self) -> Self {
        Self { last_is_optional: true, ..self }
    }

    const fn of_shape(self) -> Self {
        Self { reads_only_shape: true, ..self }
    }

    const fn size(self, size: fn(&[Value]) -> u128) -> Self {
        Self { size: Some(size), ..self }
    }

    pub(crate) fn fewest_arguments(&self) -> usize {
        self.takes.len() - usize::from(self.last_is_optional)
    }

    pub(crate) fn accepts_count(&self, count: usize) -> bool {
        let is_variadic = matches!(self.meaning, Meaning::Operator(Operator::Pairwise(_)));
        count >= self.fewest_arguments() && (is_variadic || count <= self.takes.len())
    }
}

impl Takes {
    pub fn is_collection(self) -> bool {
        matches!(
            self,
            Self::Collection | Self::Ints | Self::Conditions | Self::IntsOrConditions | Self::Pairs
        )
    }
}

impl Fold {
    #[inline]
    pub(crate) fn add(&self, total: Option<i64>, item: &Value, others: &[Value]) -> Computed {
        total.map_or_else(|| Ok(item.int()), |total| (self.step)(total, item, others))
    }
}

impl Builtin {
    pub(crate) fn named(name: &str) -> impl Iterator<Item = Self> {
        let name = if name == "neighbors" { "neighbours" } else { name };
        Self::ALL.iter().copied().filter(move |builtin| builtin.name() == name)
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        let names = Self::ALL.iter().map(|builtin| builtin.name());
        names.filter(|name| name.starts_with(char::is_alphabetic))
    }

    pub(crate) fn exists(name: &str) -> bool {
        Self::named(name).next().is_some()
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }

    pub fn failure(self) -> Failure {
        self.definition().failure
    }

    /// Whether it is a condition on one integer.
    pub fn is_test(self) -> bool {
        let definition = self.definition();
        matches!(definition.meaning, Meaning::OfInt(_)) && definition.gives == Gives::Bool
    }

    pub fn is_fold(self) -> bool {
        matches!(self.definition().meaning, Meaning::Fold(_))
    }

    pub fn lists_vertices(self) -> bool {
        matches!(self.definition().meaning, Meaning::Vertices(_))
    }

    pub fn can_fail(self, arguments: &[Extent]) -> bool {
        match self.failure() {
            Failure::Never => false,
            Failure::Outside(domain) => !domain.iter().any(|part| part.covers(arguments[0].items)),
            Failure::Overflow(is_possible) | Failure::Sometimes(is_possible) => {
                is_possible(arguments)
            }
        }
    }

    /// Of a function from one integer to an integer or a condition.
    #[inline]
    pub fn of_int(self, n: i64) -> Computed {
        match self.definition().meaning {
            Meaning::OfInt(function) => function(n),
            _ => self.apply(&[n.into()]).map(|value| value.int()),
        }
    }

    /// The result for arguments that have been evaluated, with each collection as a list.
    pub fn apply(self, arguments: &[Value]) -> Computed<Value> {
        let definition = self.definition();
        let number = match definition.meaning {
            Meaning::OfValues(function) => return function(arguments),
            Meaning::Vertices(function) => {
                let vertices = function(arguments)?;
                return Value::set_of(vertices.as_slice().iter().copied());
            }
            Meaning::OfInt(function) => function(arguments[0].int())?,
            Meaning::Fold(fold) => {
                let mut total = fold.empty;
                for item in arguments[0].items() {
                    total = Some(fold.add(total, item, &arguments[1..])?);
                    if total == fold.decisive {
                        break;
                    }
                }
                total.ok_or(Fault::NoItems)?
            }
            Meaning::Operator(_) => unreachable!("the type checker turns these into operations"),
        };
        Ok(if definition.gives == Gives::Bool { Value::Bool(number != 0) } else { number.into() })
    }
}

#[cfg(test)]
mod tests;
