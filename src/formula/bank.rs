//! Small terms, built bottom-up. Of those with the same values on some sample rows, the first is kept.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::{Head, Term, Vocabulary};
use crate::language::Builtin;
use crate::language::arithmetic::Arith;
use crate::runtime::memory::Lease;
use crate::runtime::{Budget, Result};

pub(crate) const ROWS: usize = 256;
pub(super) type Column = [i32; ROWS];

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
const UNARY: [Head; 6] = [
    Head::Unary(Builtin::V2),
    Head::FactorCount,
    Head::Unary(Builtin::Isqrt),
    Head::Unary(Builtin::Popcount),
    Head::Golden,
    Head::DivisorCount,
];

struct Node {
    head: Head,
    args: [usize; 2],
    /// The argument is raised to at least 1, where the function would fail on it.
    is_guarded: bool,
    cost: u32,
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

impl<'a> Bank<'a> {
    /// The variables and numbers, on `points`, of which there are from 1 to [`ROWS`].
    pub fn new(points: &[&[i64]], vocabulary: &'a Vocabulary, budget: &Budget) -> Self {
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
            bank.keep(Head::Number(number), [0; 2], false, |_| Some(number));
        }
        bank.numbers = 0..bank.nodes.len();
        for (index, _) in points[0].iter().enumerate() {
            bank.keep(Head::Variable(index), [0; 2], false, |row| {
                Some(points[row % points.len()][index])
            });
        }
        bank.levels.push(0..bank.nodes.len());
        bank
    }

    #[inline(always)]
    fn column(value: impl Fn(usize) -> Option<i64>) -> Option<Column> {
        let mut column = [0; ROWS];
        for (row, cell) in column.iter_mut().enumerate() {
            *cell = value(row)?.try_into().ok()?;
        }
        Some(column)
    }

    fn keep(
        &mut self,
        head: Head,
        args: [usize; 2],
        is_guarded: bool,
        value: impl Fn(usize) -> Option<i64>,
    ) {
        self.insert(head, args, is_guarded, Self::column(value));
    }

    fn insert(&mut self, head: Head, args: [usize; 2], is_guarded: bool, column: Option<Column>) {
        let is_leaf = matches!(head, Head::Number(_) | Head::Variable(_));
        let varies = |column: &Column| is_leaf || column.iter().any(|&cell| cell != column[0]);
        let Some(column) = column.filter(|it| varies(it) && self.seen.insert(fingerprint(it)))
        else {
            return;
        };
        let used = if is_leaf { 0 } else { 2 - usize::from(UNARY.contains(&head)) };
        let inner: u32 = args[..used].iter().map(|&arg| self.nodes[arg].cost).sum();
        let cost = head.cost() + inner + if is_guarded { 9 } else { 0 };
        self.nodes.push(Node { head, args, is_guarded, cost });
        self.columns.push(column);
    }

    fn combine(&mut self, head: &Head, a: usize, b: usize) {
        let (x, y) = (&self.columns[a], &self.columns[b]);
        // A closure for each common operation lets it be inlined.
        macro_rules! with {
            ($head:expr) => {
                Self::column(|row| $head.apply(x[row].into(), y[row].into()))
            };
        }
        let column = match head {
            Head::Arith(Arith::Add) => with!(Head::Arith(Arith::Add)),
            Head::Arith(Arith::Sub) => with!(Head::Arith(Arith::Sub)),
            Head::Arith(Arith::Div | Arith::Mod) if y.iter().any(|&divisor| divisor < 1) => None,
            Head::Arith(Arith::And | Arith::Xor) if x.iter().chain(y).any(|&cell| cell < 0) => None,
            _ => with!(head),
        };
        self.insert(head.clone(), [a, b], false, column);
    }

    /// Adds the terms with one more operation. The third level holds only the likeliest.
    pub fn grow(&mut self) -> Result<()> {
        let (depth, start) = (self.levels.len(), self.nodes.len());
        let is_plain = |&it: &usize| {
            let Node { head, args, .. } = &self.nodes[it];
            *head == Head::Arith(Arith::Mod)
                || args.iter().all(|&arg| arg < 1 || !self.numbers.contains(&arg))
        };
        let (newer, older): (Vec<_>, Vec<_>) = match depth {
            ..3 => (self.levels[depth - 1].clone().collect(), self.levels[0].clone().collect()),
            _ => (
                self.levels[1].clone().filter(is_plain).collect(),
                self.levels[1].clone().filter(is_plain).collect(),
            ),
        };
        let heads = BINARY.iter().filter(|head| self.vocabulary.allows(head));
        for head in heads.filter(|head| {
            depth < 3 || matches!(head, Head::Arith(Arith::Mod | Arith::Div | Arith::Xor))
        }) {
            for &a in &newer {
                self.budget.check()?;
                let bytes = (self.nodes.len() * (size_of::<Column>() + size_of::<Node>())) as u64;
                self.lease.cover(2 * bytes, || "the search for a formula".into())?;
                for &b in older.iter().filter(|_| depth < 2 || *head != Head::Arith(Arith::Gcd)) {
                    let is_ordered =
                        matches!(head, Head::Arith(Arith::Sub | Arith::Div | Arith::Mod));
                    if is_ordered
                        && depth == 2
                        && (*head == Head::Arith(Arith::Sub) || !self.numbers.contains(&b))
                    {
                        self.combine(head, b, a);
                    }
                    match (self.numbers.contains(&a), self.numbers.contains(&b)) {
                        (true, true) => {}
                        (true, false) if *head != Head::Arith(Arith::Sub) => {}
                        (_, true) if *head == Head::Arith(Arith::Mul) => self.combine(head, b, a),
                        (false, false) if depth == 2 && !is_ordered => self.combine(head, b, a),
                        _ => self.combine(head, a, b),
                    }
                }
            }
        }
        for head in UNARY.iter().filter(|head| depth < 3 && self.vocabulary.allows(head)) {
            for &a in &newer {
                let column = self.columns[a];
                let fails_at_zero = head.apply(0, 0).is_none() && column.contains(&0);
                let least = i64::from(fails_at_zero);
                if column.iter().all(|&cell| (0..1 << 24).contains(&cell)) {
                    self.keep(head.clone(), [a, 0], fails_at_zero, |row| {
                        head.apply(least.max(column[row].into()), 0)
                    });
                }
            }
            self.budget.check()?;
        }
        self.levels.push(start..self.nodes.len());
        Ok(())
    }

    pub fn cost(&self, index: usize) -> u32 {
        self.nodes[index].cost
    }

    pub(super) fn is_number(&self, index: usize) -> bool {
        self.numbers.contains(&index)
    }

    pub fn term(&self, index: usize) -> Term {
        let Node { head, args: [a, b], is_guarded, .. } = &self.nodes[index];
        head.clone().of(match head {
            Head::Number(_) | Head::Variable(_) => Vec::new(),
            _ if *is_guarded => vec![self.term(*a).arith(Arith::Max, 1)],
            _ if UNARY.contains(head) => vec![self.term(*a)],
            _ => vec![self.term(*a), self.term(*b)],
        })
    }
}
