//! Small terms, built bottom-up. Of those with the same values on some sample rows, the first is kept.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::rows::ROWS;
use super::term::{Head, Surd, Term};
use super::vocabulary::Vocabulary;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_lang::Builtin;
use caniwin_lang::arithmetic::Arith;

pub(super) type Column = [i32; ROWS];
pub(super) const WORK_PER_COLUMN: Work = 1000;
/// What `max(…, 1)` around an argument costs.
const GUARD: u32 = 9;

/// Cheapest first, since the first of two equal terms is kept.
const BINARY: [Head; 11] = [
    Head::Arith(Arith::Mod),
    Head::Arith(Arith::Add),
    Head::Arith(Arith::Sub),
    Head::Arith(Arith::Div),
    Head::Arith(Arith::Min),
    Head::Arith(Arith::Max),
    Head::Arith(Arith::Mul),
    Head::Distance,
    Head::Arith(Arith::Xor),
    Head::Arith(Arith::And),
    Head::Arith(Arith::Gcd),
];
const UNARY: [Head; 12] = [
    Head::Unary(Builtin::V2),
    Head::FactorCount,
    Head::Unary(Builtin::Isqrt),
    Head::Unary(Builtin::Popcount),
    Head::Golden,
    Head::DivisorCount,
    Head::LeastFactor,
    Head::LowestBit,
    Head::SquareBelow,
    // The slopes of the losses in Wythoff's game where the amounts may differ by less than 2 or 3.
    Head::Surd(Surd { plus: 0, radicand: 2, over: 1 }),
    Head::Surd(Surd { plus: 0, radicand: 2, over: 2 }),
    Head::Surd(Surd { plus: -1, radicand: 13, over: 6 }),
];

/// A term, made of earlier ones.
struct Node {
    head: Head,
    args: Arguments,
    cost: u32,
}

#[derive(Clone, Copy)]
enum Arguments {
    None,
    One(usize),
    /// Raised to at least 1, as the function would fail on 0.
    Guarded(usize),
    Two(usize, usize),
}

pub(crate) struct Bank<'a> {
    pub(super) vocabulary: &'a Vocabulary,
    pub columns: Vec<Column>,
    nodes: Vec<Node>,
    /// The terms with no operation, with one, and so on.
    pub(super) levels: Vec<Range<usize>>,
    numbers: Range<usize>,
    seen: HashSet<u64>,
    lease: Lease,
    budget: Budget,
}

pub(super) fn fingerprint(column: &Column) -> u64 {
    FixedState::default().hash_one(bytemuck::bytes_of(column))
}

#[inline(always)]
fn column_of(value: impl Fn(usize) -> Option<i64>) -> Option<Column> {
    let mut column = [0; ROWS];
    for (row, cell) in column.iter_mut().enumerate() {
        *cell = value(row)?.try_into().ok()?;
    }
    Some(column)
}

impl<'a> Bank<'a> {
    /// Terms of up to `depth` operations on `points`, of which there are from 1 to [`ROWS`].
    pub fn new(
        points: &[&[i64]],
        vocabulary: &'a Vocabulary,
        depth: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut bank = Self {
            vocabulary,
            columns: Vec::new(),
            nodes: Vec::new(),
            levels: Vec::new(),
            numbers: 0..0,
            seen: HashSet::default(),
            lease: budget.lease(),
            budget: budget.clone(),
        };
        for &number in &vocabulary.numbers {
            bank.insert(Head::Number(number), Arguments::None, column_of(|_| Some(number)));
        }
        bank.numbers = 0..bank.nodes.len();
        for (index, _) in points[0].iter().enumerate() {
            let column = column_of(|row| Some(points[row % points.len()][index]));
            bank.insert(Head::Variable(index), Arguments::None, column);
        }
        bank.levels.push(0..bank.nodes.len());
        for level in 1..=depth {
            let start = bank.nodes.len();
            match level {
                1 | 2 => bank.add_level(level)?,
                _ => bank.add_third_level()?,
            }
            bank.levels.push(start..bank.nodes.len());
        }
        Ok(bank)
    }

    /// Keeps a term unless it fails somewhere, is a constant in disguise or equals an earlier one.
    fn insert(&mut self, head: Head, args: Arguments, column: Option<Column>) {
        let Some(column) = column else { return };
        let is_leaf = matches!(args, Arguments::None);
        let varies = is_leaf || column.iter().any(|&cell| cell != column[0]);
        if !varies || !self.seen.insert(fingerprint(&column)) {
            return;
        }
        let inner = match args {
            Arguments::None => 0,
            Arguments::One(only) => self.cost(only),
            Arguments::Guarded(only) => self.cost(only) + GUARD,
            Arguments::Two(left, right) => self.cost(left) + self.cost(right),
        };
        self.nodes.push(Node {
            cost: head.cost() + self.vocabulary.surcharge(&head) + inner,
            head,
            args,
        });
        self.columns.push(column);
    }

    fn combine(&mut self, head: &Head, left: usize, right: usize) {
        let is_multiple = self.is_number(left) || self.is_number(right);
        if *head == Head::Arith(Arith::Mul) && self.vocabulary.is_linear && !is_multiple {
            return;
        }
        let (x, y) = (&self.columns[left], &self.columns[right]);
        // A closure for each common operation lets it be inlined.
        macro_rules! with {
            ($head:expr) => {
                column_of(|row| $head.apply(x[row].into(), y[row].into()))
            };
        }
        let column = match head {
            Head::Arith(Arith::Add) => with!(Head::Arith(Arith::Add)),
            Head::Arith(Arith::Sub) => with!(Head::Arith(Arith::Sub)),
            Head::Arith(Arith::Div | Arith::Mod) if y.iter().any(|&divisor| divisor < 1) => None,
            Head::Arith(Arith::And | Arith::Xor) if x.iter().chain(y).any(|&cell| cell < 0) => None,
            _ => with!(head),
        };
        self.insert(head.clone(), Arguments::Two(left, right), column);
    }

    /// Pays for `columns` more, in work and in memory.
    fn spend(&mut self, columns: usize) -> Result<()> {
        let bytes = (self.nodes.len() * (size_of::<Column>() + size_of::<Node>())) as u64;
        self.lease.cover(2 * bytes, || "the search for a formula".into())?;
        self.budget.spend(WORK_PER_COLUMN * columns as Work)
    }

    /// Each operation on a term of the level before, and on a leaf if it takes two.
    fn add_level(&mut self, level: usize) -> Result<()> {
        let vocabulary = self.vocabulary;
        let (terms, leaves) = (self.levels[level - 1].clone(), self.levels[0].clone());
        for head in BINARY.iter().filter(|head| vocabulary.allows(head)) {
            if level > 1 && *head == Head::Arith(Arith::Gcd) {
                continue;
            }
            for term in terms.clone() {
                self.spend(leaves.len())?;
                leaves.clone().for_each(|leaf| self.add_with_leaf(head, term, leaf));
            }
        }
        for head in UNARY.iter().filter(|head| vocabulary.allows(head)) {
            for term in terms.clone() {
                self.spend(10)?;
                self.add_function(head, term);
            }
        }
        if level == 2 {
            self.add_sums_of_functions();
        }
        Ok(())
    }

    /// Two functions of one variable, as in `isqrt(n) ** 2 + isqrt(n)`.
    fn add_sums_of_functions(&mut self) {
        let argument = |term: usize| {
            if let Arguments::One(only) = self.nodes[term].args { Some(only) } else { None }
        };
        let terms = self.levels[1].clone();
        let pairs = terms
            .clone()
            .flat_map(|later| (terms.start..later).map(move |earlier| (later, earlier)));
        let pairs: Vec<_> =
            pairs.filter(|&(a, b)| argument(a).is_some() && argument(a) == argument(b)).collect();
        pairs
            .into_iter()
            .for_each(|(later, earlier)| self.combine(&Head::Arith(Arith::Add), later, earlier));
    }

    /// In each order that gives a new term, written as people would: `2 * x`, `x + y % 3`.
    fn add_with_leaf(&mut self, head: &Head, term: usize, leaf: usize) {
        let is_difference = *head == Head::Arith(Arith::Sub);
        let is_ordered = is_difference || matches!(head, Head::Arith(Arith::Div | Arith::Mod));
        // Two leaves meet again in the other order, but a leaf and a larger term don't.
        let meets_once = !self.levels[0].contains(&term);
        if meets_once && is_ordered && (is_difference || !self.is_number(leaf)) {
            self.combine(head, leaf, term);
        }
        match (self.is_number(term), self.is_number(leaf)) {
            (true, true) => {}
            (true, false) if !is_difference => {}
            (false, true) if *head == Head::Arith(Arith::Mul) => self.combine(head, leaf, term),
            (false, false) if meets_once && !is_ordered => self.combine(head, leaf, term),
            _ => self.combine(head, term, leaf),
        }
    }

    fn add_function(&mut self, head: &Head, term: usize) {
        let inner = &self.columns[term];
        if !inner.iter().all(|&cell| (0..1 << 24).contains(&cell)) {
            return;
        }
        let (args, least) = match head.apply(0, 0).is_none() && inner.contains(&0) {
            true => (Arguments::Guarded(term), 1),
            false => (Arguments::One(term), 0),
        };
        let column = column_of(|row| head.apply(inner[row].max(least).into(), 0));
        self.insert(head.clone(), args, column);
    }

    /// Only the likeliest: a remainder, quotient or xor of two plain terms of one operation, and two
    /// variables plus a quotient, which counts the moves of many games.
    fn add_third_level(&mut self) -> Result<()> {
        let vocabulary = self.vocabulary;
        let plain: Vec<usize> =
            self.levels[1].clone().filter(|&term| self.is_plain(term)).collect();
        let heads = [Arith::Mod, Arith::Div, Arith::Xor].map(Head::Arith);
        for head in heads.iter().filter(|head| vocabulary.allows(head)) {
            for &left in &plain {
                self.spend(plain.len())?;
                plain.iter().for_each(|&right| self.combine(head, left, right));
            }
        }
        let having = |level: usize, op: Arith, ends_in_number: bool| -> Vec<usize> {
            let is_such = |&term: &usize| {
                matches!(self.nodes[term], Node { head: Head::Arith(own), args: Arguments::Two(left, right), .. }
                    if own == op && !self.is_number(left) && self.is_number(right) == ends_in_number)
            };
            self.levels[level].clone().filter(is_such).collect()
        };
        let (sums, quotients) = (having(1, Arith::Add, false), having(2, Arith::Div, true));
        for sum in sums {
            self.spend(quotients.len())?;
            quotients
                .iter()
                .for_each(|&quotient| self.combine(&Head::Arith(Arith::Add), sum, quotient));
        }
        Ok(())
    }

    /// Whether a term is a remainder, or has no number but 1.
    fn is_plain(&self, index: usize) -> bool {
        let is_larger_number = |arg: usize| self.is_number(arg) && arg != self.numbers.start;
        match self.nodes[index] {
            Node { head: Head::Arith(Arith::Mod), .. } => true,
            Node { args: Arguments::Two(left, right), .. } => {
                !is_larger_number(left) && !is_larger_number(right)
            }
            _ => true,
        }
    }

    pub fn cost(&self, index: usize) -> u32 {
        self.nodes[index].cost
    }

    pub(super) fn head(&self, index: usize) -> &Head {
        &self.nodes[index].head
    }

    pub(super) fn is_number(&self, index: usize) -> bool {
        self.numbers.contains(&index)
    }

    pub fn term(&self, index: usize) -> Term {
        let Node { head, args, .. } = &self.nodes[index];
        head.clone().of(match *args {
            Arguments::None => Vec::new(),
            Arguments::One(only) => vec![self.term(only)],
            Arguments::Guarded(only) => vec![self.term(only).arith(Arith::Max, 1)],
            Arguments::Two(left, right) => vec![self.term(left), self.term(right)],
        })
    }
}
