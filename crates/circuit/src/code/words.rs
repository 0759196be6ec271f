//! Expressions on 64-bit words. Each is kept once.

use std::sync::Arc;

use crate::logic::Interned;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u32);

/// Arithmetic wraps, and a comparison gives 1 or 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    /// These two are unsigned, and never by 0.
    Div,
    Rem,
    /// These three are by the distance modulo 64.
    Shl,
    Shr,
    SignedShr,
    /// These three are signed.
    Min,
    Max,
    AtLeast,
    Equal,
    /// Unsigned.
    Below,
}

/// The edges of a graph that join lanes the same distance apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edges {
    /// The lanes that they lead to.
    pub to: u64,
    /// How far those are above where they come from, modulo 64.
    pub rotation: u32,
}

/// Spreads `from` along the edges, through `within`, until it stands still or meets `until`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spread<W> {
    pub edges: Arc<[Edges]>,
    pub from: W,
    pub within: W,
    pub until: W,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Input(usize),
    Constant(u64),
    Binary(Op, Word, Word),
    CountOnes(Word),
    /// The second if the first is not 0, and else the third.
    Select(Word, Word, Word),
    /// The second if the first is not 0, and else 0. The second is computed only if it is needed.
    Provided(Word, Word),
    Spread(Spread<Word>),
}

impl Op {
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Shl => a.wrapping_shl(b as u32),
            Self::Shr => a.wrapping_shr(b as u32),
            Self::SignedShr => (a as i64).wrapping_shr(b as u32) as u64,
            Self::Min => (a as i64).min(b as i64) as u64,
            Self::Max => (a as i64).max(b as i64) as u64,
            Self::AtLeast => (a as i64 >= b as i64).into(),
            Self::Equal => (a == b).into(),
            Self::Below => (a < b).into(),
        }
    }
}

#[derive(Default)]
pub struct Words {
    nodes: Interned<Node>,
    /// How deeply each is nested.
    depths: Vec<usize>,
}

impl Words {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, word: Word) -> &Node {
        &self.nodes[word.0 as usize]
    }

    pub fn add(&mut self, node: Node) -> Word {
        let depth =
            |words: &[Word]| words.iter().map(|&word| self.depth(word) + 1).max().unwrap_or(0);
        let depth = match node {
            Node::Input(_) | Node::Constant(_) => 0,
            Node::CountOnes(inner) => depth(&[inner]),
            Node::Binary(_, a, b) | Node::Provided(a, b) => depth(&[a, b]),
            Node::Select(a, b, c) | Node::Spread(Spread { from: a, within: b, until: c, .. }) => {
                depth(&[a, b, c])
            }
        };
        let (number, is_new) = self.nodes.insert_full(node);
        self.depths.extend(is_new.then_some(depth));
        Word(number as u32)
    }

    pub fn depth(&self, word: Word) -> usize {
        self.depths[word.0 as usize]
    }

    pub fn constant(&mut self, value: u64) -> Word {
        self.add(Node::Constant(value))
    }

    pub fn as_constant(&self, word: Word) -> Option<u64> {
        if let Node::Constant(value) = *self.node(word) { Some(value) } else { None }
    }

    pub fn binary(&mut self, op: Op, left: Word, right: Word) -> Word {
        use Op::*;
        match (op, self.as_constant(left), self.as_constant(right)) {
            (_, Some(left), Some(right)) => self.constant(op.apply(left, right)),
            (And | Or | Xor | Add | Mul, Some(_), None) => self.binary(op, right, left),
            (Or | Xor | Add | Sub | Shl | Shr, _, Some(0))
            | (Mul, _, Some(1))
            | (And, _, Some(u64::MAX)) => left,
            (And | Mul, _, Some(0)) => right,
            (And | Xor, _, Some(outer))
                if let Node::Binary(same, inner, constant) = *self.node(left)
                    && let Some(constant) = self.as_constant(constant).filter(|_| same == op) =>
            {
                self.with(op, inner, op.apply(constant, outer))
            }
            _ => self.add(Node::Binary(op, left, right)),
        }
    }

    pub fn with(&mut self, op: Op, left: Word, right: u64) -> Word {
        let right = self.constant(right);
        self.binary(op, left, right)
    }

    pub fn not(&mut self, word: Word) -> Word {
        self.with(Op::Xor, word, u64::MAX)
    }

    /// With the bit at `from` moved to `to`.
    pub fn moved(&mut self, word: Word, from: usize, to: usize) -> Word {
        self.with(if to > from { Op::Shl } else { Op::Shr }, word, from.abs_diff(to) as u64)
    }

    pub fn select(&mut self, condition: Word, then: Word, otherwise: Word) -> Word {
        match self.as_constant(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None if then == otherwise => then,
            None => self.add(Node::Select(condition, then, otherwise)),
        }
    }

    /// `word` if `truth` is 1, and 0 if that is 0.
    pub fn gated(&mut self, truth: Word, word: Word) -> Word {
        let zero = self.constant(0);
        self.select(truth, word, zero)
    }

    /// Joins them in a shallow tree, by an operation that 0 is neutral for.
    pub fn join(&mut self, op: Op, words: &[Word]) -> Word {
        match words {
            [] => self.constant(0),
            [only] => *only,
            _ => {
                let (left, right) = words.split_at(words.len() / 2);
                let (left, right) = (self.join(op, left), self.join(op, right));
                self.binary(op, left, right)
            }
        }
    }
}
