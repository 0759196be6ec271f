//! Typed expressions: one uniform tree that is interpreted, compiled, analysed and translated.

use super::arithmetic::{Arith, Compare};
use super::diagnostic::Span;
use super::{Type, Value};
use crate::Builtin;
use crate::builtins::boards::{Steps, steps};

/// An expression with names resolved and shorthands expanded.
#[derive(Clone, Debug)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
}

/// Each comment lists the arguments, which are evaluated left to right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Const(Value),
    Param(usize),
    Field(usize),
    /// A loop variable, a `let` clause's name or a shorthand's argument. Each has a slot of its own.
    Local(usize),
    Turn,
    Not,
    Arith(Arith),
    /// Only `Eq` and `Ne` apply to more than integers. The type checker rewrites `<` of the rest.
    Compare(Compare),
    /// The function's own arguments.
    Call(Builtin),
    /// Any number of conditions, short-circuited.
    And,
    Or,
    /// Condition, then, else.
    If,
    /// The local's value, the body.
    Let(usize),
    /// Low, high. Walked without being stored.
    Range,
    /// Low, high, n: that range, from which numbers that don't divide n may be left out. Only a
    /// loop in a normal form has this source, and the next condition tests the division.
    Candidates,
    /// Source, body: the body's items for each item of the source. Several locals unpack a tuple.
    For(Vec<usize>),
    /// Condition, body: the body's items, or none.
    Filter,
    /// The one item at the heart of a comprehension.
    Yield,
    List,
    Tuple,
    /// Of a tuple.
    Member(usize),
    /// A list, as a tuple that must be of the same length.
    Unpack,
    /// Any number of lists.
    Concat,
    /// List, times.
    Repeat,
    /// List, index. A cell of a board is an index into an index.
    Index,
    /// List, from, to; both are clamped.
    Slice,
    /// List, index.
    Without,
    Reversed,

    /// Of a collection.
    ToSet,
    Union,
    Intersection,
    Difference,
    /// Item, collection.
    Contains,
}

/// Equal in meaning, wherever they were written.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op && self.args == other.args
    }
}

impl Expr {
    pub fn new(op: Op, args: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Self {
        Self { op, args: args.into(), ty, span }
    }

    pub fn int(value: i64, span: Span) -> Self {
        Self::new(Op::Const(value.into()), [], Type::Int, span)
    }

    /// Folds constants, unless that would fail: errors belong to run time.
    pub fn arith(op: Arith, left: Self, right: Self, span: Span) -> Self {
        match left.as_int().zip(right.as_int()).map(|(a, b)| op.apply(a, b)) {
            Some(Ok(value)) => Self::int(value, span),
            _ => Self::new(Op::Arith(op), [left, right], Type::Int, span),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.op {
            Op::Const(Value::Int(value)) => Some(value),
            _ => None,
        }
    }

    /// The same operation on other arguments.
    pub fn with_args(&self, args: impl Into<Vec<Self>>) -> Self {
        Self::new(self.op.clone(), args, self.ty.clone(), self.span)
    }

    /// A copy in which each outermost part that has a `replacement` is replaced.
    pub fn replacing(&self, replacement: &impl Fn(&Self) -> Option<Self>) -> Self {
        replacement(self).unwrap_or_else(|| {
            self.with_args(Vec::from_iter(self.args.iter().map(|arg| arg.replacing(replacement))))
        })
    }

    pub fn substituting(&self, variable: &Op, value: &Self) -> Self {
        self.replacing(&|part| (part.op == *variable).then(|| value.clone()))
    }

    /// Whether this operation, or any inside it, passes `test`.
    pub fn mentions(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(&self.op) || self.args.iter().any(|arg| arg.mentions(test))
    }

    /// Whether its value is the same throughout a game.
    pub fn is_fixed(&self) -> bool {
        !self.depends_on_state() && self.free_locals().is_empty()
    }

    /// The slot of each use of a local that is bound outside it.
    pub fn free_locals(&self) -> Vec<usize> {
        let mut slots: Vec<usize> = self.args.iter().flat_map(Self::free_locals).collect();
        match &self.op {
            Op::Local(slot) => slots.push(*slot),
            Op::Let(own) => slots.retain(|slot| slot != own),
            Op::For(own) => slots.retain(|slot| !own.contains(slot)),
            _ => {}
        }
        slots
    }

    pub fn count_uses(&self, variable: &Op) -> usize {
        let inside: usize = self.args.iter().map(|arg| arg.count_uses(variable)).sum();
        inside + usize::from(self.op == *variable)
    }

    pub fn uses(&self, variable: &Op) -> bool {
        self.mentions(&|op| op == variable)
    }

    /// The integers that are written in it.
    pub fn numbers(&self) -> Vec<i64> {
        self.as_int().into_iter().chain(self.args.iter().flat_map(Self::numbers)).collect()
    }

    /// How many operations it is made of.
    pub fn size(&self) -> usize {
        1 + self.args.iter().map(Self::size).sum::<usize>()
    }

    /// The conditions that this one joins with `and`.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self.op {
            Op::And => self.args.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The arguments that all the integers in its value come from, or none if it makes its own.
    pub fn contributors(&self) -> &[Self] {
        match self.op {
            Op::List | Op::Concat | Op::Yield => &self.args,
            Op::If | Op::Let(_) | Op::For(_) | Op::Filter => &self.args[1..],
            Op::Index
            | Op::Slice
            | Op::Without
            | Op::Reversed
            | Op::Repeat
            | Op::Call(Builtin::Sorted | Builtin::Stepped) => &self.args[..1],
            _ => &[],
        }
    }

    pub fn depends_on_state(&self) -> bool {
        self.mentions(&|op| matches!(op, Op::Field(_) | Op::Turn))
    }

    /// Of a call of `neighbours` on a board, unless they are computed.
    pub fn fixed_steps(&self) -> Option<Steps> {
        let touching = self.args.get(3).map_or(Some(4), Self::as_int)?;
        steps(Some(touching)).ok()
    }

    /// The type of a collection's items.
    pub fn item_type(&self) -> &Type {
        match &self.ty {
            Type::List(item) => item,
            _ => &Type::Int,
        }
    }
}
