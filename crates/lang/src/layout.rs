//! The layout of a contest's input, as `input "t: n k / a[n]"` gives it.

use indexmap::IndexSet;

use super::arithmetic::Arith;
use super::{Declaration, Notation, Type};

/// What a value is to a contest, which decides how it is written and drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Int,
    Bool,
    List,
    /// The only field of a game, once for each part of a sum.
    Parts,
    Set,
    Text,
    Board,
    Grid,
    Graph,
    Digraph,
    Tree,
}

#[derive(Clone, Debug)]
pub struct Layout {
    /// Of the single numbers, which are inputs or lengths.
    pub names: IndexSet<String>,
    pub cases: Cases,
    /// The count of cases, and then what all cases share. It is empty unless they are counted.
    pub header: Vec<Entry>,
    pub case: Vec<Entry>,
}

/// How many cases an input has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cases {
    One,
    Counted,
    /// Up to one whose first number is 0, which is no case.
    UntilZero,
    UntilEnd,
}

#[derive(Clone, Debug)]
pub enum Entry {
    LineBreak,
    /// A number that means nothing.
    Ignored,
    /// By its place among the names. A length has no `slot` among the declarations.
    Number {
        name: usize,
        slot: Option<usize>,
    },
    Collection(Collection),
}

#[derive(Clone, Debug)]
pub struct Collection {
    pub slot: usize,
    pub structure: Structure,
    /// How many items, rows or edges it has, and then how long a row is.
    pub sizes: Vec<Size>,
    /// The name that counts the vertices of a graph.
    pub vertices: Option<usize>,
    /// Whether a tree is given by the parent of each vertex but the first, rather than by its edges.
    pub is_of_parents: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    Number(i64),
    Name(usize),
    Arith(Arith, Box<[Size; 2]>),
}

impl Structure {
    pub fn of(declaration: &Declaration) -> Self {
        match (declaration.notation, &declaration.ty) {
            (Notation::Text, _) => Self::Text,
            (Notation::Board, _) => Self::Board,
            (Notation::Graph, _) => Self::Graph,
            (Notation::Digraph, _) => Self::Digraph,
            (Notation::Tree, _) => Self::Tree,
            (Notation::Plain, Type::Int) => Self::Int,
            (Notation::Plain, Type::Bool) => Self::Bool,
            (Notation::Plain, Type::Set) => Self::Set,
            (Notation::Plain, ty) if *ty == Type::ints() => Self::List,
            (Notation::Plain, _) => Self::Grid,
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Int | Self::Bool)
    }

    pub fn has_edges(self) -> bool {
        matches!(self, Self::Graph | Self::Digraph | Self::Tree)
    }

    pub fn has_rows(self) -> bool {
        matches!(self, Self::Board | Self::Grid)
    }
}

impl Size {
    /// `None` if a name has no value yet, or on an overflow.
    pub fn value(&self, numbers: &[Option<i64>]) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Name(name) => numbers[*name],
            Self::Arith(op, sides) => {
                op.apply(sides[0].value(numbers)?, sides[1].value(numbers)?).ok()
            }
        }
    }

    pub fn uses(&self, name: usize) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Name(own) => *own == name,
            Self::Arith(_, sides) => sides.iter().any(|side| side.uses(name)),
        }
    }

    /// The value of the only unknown name that makes it `wanted`.
    pub fn solved_for(&self, name: usize, wanted: i64, numbers: &[Option<i64>]) -> Option<i64> {
        let mut numbers = numbers.to_vec();
        // Sizes such as `n - 1` and `n // 2` are never far below their name.
        let guesses = [wanted, wanted + 1].into_iter().chain(0..4 * wanted + 64);
        guesses.into_iter().find(|&guess| {
            numbers[name] = Some(guess);
            self.value(&numbers) == Some(wanted)
        })
    }
}

impl Collection {
    pub fn uses(&self, name: usize) -> bool {
        self.vertices == Some(name) || self.sizes.iter().any(|size| size.uses(name))
    }
}

impl Layout {
    pub fn has_many_cases(&self) -> bool {
        self.cases != Cases::One
    }

    /// How many single numbers a case starts with on its first line.
    pub fn leading_numbers(&self) -> usize {
        self.case
            .iter()
            .take_while(|it| matches!(it, Entry::Number { .. } | Entry::Ignored))
            .count()
    }

    /// All but the count of cases.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.header.iter().skip(1).chain(&self.case)
    }

    pub fn collections(&self) -> impl Iterator<Item = &Collection> + Clone {
        self.entries().filter_map(|entry| match entry {
            Entry::Collection(collection) => Some(collection),
            Entry::LineBreak | Entry::Ignored | Entry::Number { .. } => None,
        })
    }

    pub fn reads(&self, slot: usize) -> bool {
        self.entries().any(|entry| entry.slot() == Some(slot))
    }

    /// The slot of the field that is read once for each part of a sum.
    pub fn parts(&self) -> Option<usize> {
        self.collections().find(|read| read.structure == Structure::Parts).map(|read| read.slot)
    }
}

impl Entry {
    pub fn slot(&self) -> Option<usize> {
        match self {
            Self::LineBreak | Self::Ignored => None,
            Self::Number { slot, .. } => *slot,
            Self::Collection(collection) => Some(collection.slot),
        }
    }
}
