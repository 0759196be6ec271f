//! Text → syntax tree.

mod advice;
mod carets;
mod cursor;
mod expressions;
mod lexer;
mod statements;
mod token;

pub(super) use cursor::too_deep;
pub(super) use statements::{parse, parse_assignments, parse_expression};

use super::arithmetic::{Arith, Compare};
use super::diagnostic::Span;
use super::{Objective, Who};
use caniwin_core::values::Outcome;

/// How deep brackets, operators, clauses and shorthands may nest.
pub(super) const MOST_NESTING: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub form: Form<'a>,
    pub span: Span,
    /// Levels of the tree from here down.
    pub height: usize,
}

#[derive(Debug)]
pub(super) enum Form<'a> {
    Int(i64),
    Character(char),
    Bool(bool),
    Text(String),
    Name(&'a str),
    Turn,
    Negate(Box<Node<'a>>),
    Not(Box<Node<'a>>),
    Binary(Arith, Box<[Node<'a>; 2]>),
    /// One operand more than there are relations.
    Chain(Vec<Relation>, Vec<Node<'a>>),
    And(Vec<Node<'a>>),
    Or(Vec<Node<'a>>),
    /// Condition, then, else.
    Conditional(Box<[Node<'a>; 3]>),
    Range(Box<[Node<'a>; 2]>),
    List(Vec<Node<'a>>),
    Tuple(Vec<Node<'a>>),
    /// Holds a list or a comprehension.
    Set(Box<Node<'a>>),
    Comprehension(Box<Node<'a>>, Vec<Clause<'a>>),
    Index(Box<[Node<'a>; 2]>),
    /// The list, then from, to and the step.
    Slice(Box<Node<'a>>, [Option<Box<Node<'a>>>; 3]),
    Call(Name<'a>, Vec<Node<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    Compare(Compare),
    In,
    NotIn,
}

#[derive(Debug)]
pub(super) enum Clause<'a> {
    For(Vec<Name<'a>>, Node<'a>),
    If(Node<'a>),
    Let(Name<'a>, Node<'a>),
}

#[derive(Debug)]
pub(super) struct Declaration<'a> {
    pub is_param: bool,
    pub names: Vec<Name<'a>>,
    pub ty: Option<Name<'a>>,
    pub range: [Option<Node<'a>>; 2],
    /// A text, written in place of the range.
    pub alphabet: Option<Node<'a>>,
    pub start: Option<Node<'a>>,
}

#[derive(Debug)]
pub(super) struct Assignment<'a> {
    pub field: Name<'a>,
    pub cells: Vec<Node<'a>>,
    pub operator: Option<Arith>,
    /// The sign of `=-` or `=+`, which may be a slip for `-=` or `+=`.
    pub joined_sign: Option<Name<'a>>,
    pub value: Node<'a>,
}

#[derive(Debug)]
pub(super) enum Effect<'a> {
    Assign(Vec<Assignment<'a>>),
    Into(Node<'a>),
}

#[derive(Debug)]
pub(super) struct Move<'a> {
    pub name: Option<Name<'a>>,
    pub effect: Effect<'a>,
    pub score: Option<Node<'a>>,
    pub again: Option<Node<'a>>,
    pub clauses: Vec<Clause<'a>>,
}

#[derive(Debug)]
pub(super) struct Shorthand<'a> {
    pub name: Name<'a>,
    /// `None` where there are no parentheses.
    pub arguments: Option<Vec<Name<'a>>>,
    pub body: Node<'a>,
}

#[derive(Debug)]
pub(super) enum Statement<'a> {
    Declare(Declaration<'a>),
    Let(Shorthand<'a>),
    Require(Node<'a>),
    Move(Move<'a>),
    Ending(Who, Outcome, Node<'a>),
    Payoff(Node<'a>),
    Misere(Span),
    Contest(Contest, Span),
}

#[derive(Debug)]
pub(super) enum Contest {
    Input(String),
    Words(Vec<String>),
    Total,
    Objective(Objective),
}

impl<'a> Clause<'a> {
    /// The names that it gives values to.
    pub fn names(&self) -> &[Name<'a>] {
        match self {
            Self::For(names, _) => names,
            Self::If(_) => &[],
            Self::Let(name, _) => std::slice::from_ref(name),
        }
    }

    pub fn node(&self) -> &Node<'a> {
        let (Self::For(_, node) | Self::If(node) | Self::Let(_, node)) = self;
        node
    }
}

impl<'a> Form<'a> {
    pub fn children(&self) -> Vec<&Node<'a>> {
        match self {
            Self::Int(_)
            | Self::Character(_)
            | Self::Bool(_)
            | Self::Text(_)
            | Self::Name(_)
            | Self::Turn => Vec::new(),
            Self::Negate(only) | Self::Not(only) | Self::Set(only) => vec![only],
            Self::Binary(_, pair) | Self::Range(pair) | Self::Index(pair) => pair.iter().collect(),
            Self::Conditional(parts) => parts.iter().collect(),
            Self::Chain(_, nodes)
            | Self::And(nodes)
            | Self::Or(nodes)
            | Self::List(nodes)
            | Self::Tuple(nodes)
            | Self::Call(_, nodes) => nodes.iter().collect(),
            Self::Comprehension(item, clauses) => {
                clauses.iter().map(Clause::node).chain([&**item]).collect()
            }
            Self::Slice(list, ends) => {
                ends.iter().flatten().chain([list]).map(Box::as_ref).collect()
            }
        }
    }
}
