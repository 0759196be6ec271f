//! The least sum that has each value, where adding a part takes equal values to equal values.
//!
//! Of two sums, the smaller has fewer copies of the latest part in which they differ. So every move leads
//! to a smaller sum, and what is left of a least sum without a part is least too.

use std::ops::ControlFlow;

/// Parts are numbered so that a move leaves only earlier ones.
pub type Part = usize;

/// Its parts, the latest first. Such lists compare as the sums do.
pub type Sum = Vec<Part>;

#[derive(Clone)]
pub(super) struct Node<Value> {
    pub value: Value,
    /// The place of the sum without its latest part.
    pub rest: usize,
    pub latest: Part,
}

/// In rising order, from the empty sum.
#[derive(Clone)]
pub(super) struct LeastSums<Value> {
    pub nodes: Vec<Node<Value>>,
}

/// What one more part makes of a value.
pub(super) enum Grown<Value> {
    New(Value),
    /// A smaller sum has it.
    Known,
    /// It ends the search.
    Sought,
}

impl<Value: Copy> LeastSums<Value> {
    pub fn of_nothing(value: Value) -> Self {
        Self { nodes: vec![Node { value, rest: 0, latest: 0 }] }
    }

    pub fn sum(&self, mut place: usize) -> Sum {
        let mut sum = Vec::new();
        while place > 0 {
            sum.push(self.nodes[place].latest);
            place = self.nodes[place].rest;
        }
        sum
    }

    /// Adds the least sums whose latest part is `part`, up to the first that is sought.
    pub fn extend(
        &mut self,
        part: Part,
        mut grow: impl FnMut(Value) -> Grown<Value>,
    ) -> ControlFlow<Sum> {
        // Both lists stay empty until one copy is new by itself, which for most parts it is not.
        // For each earlier sum, the most copies of `part` with which it is still least.
        let mut copies: Vec<usize> = Vec::new();
        // For each earlier sum, its place with those copies.
        let mut grown: Vec<usize> = Vec::new();
        let earlier = self.nodes.len();
        for count in 1.. {
            for base in 0..earlier {
                let has_least_parts = base == 0
                    || copies[base] + 1 == count && copies[self.nodes[base].rest] == count;
                if !has_least_parts {
                    continue;
                }
                let rest = grown.get(base).copied().unwrap_or(base);
                match grow(self.nodes[rest].value) {
                    Grown::Sought => {
                        return ControlFlow::Break([vec![part], self.sum(rest)].concat());
                    }
                    // If these copies alone are not least, then no sum that holds them is.
                    Grown::Known if base == 0 => return ControlFlow::Continue(()),
                    Grown::Known => {}
                    Grown::New(value) => {
                        if grown.is_empty() {
                            (copies, grown) = (vec![0; earlier], (0..earlier).collect());
                        }
                        (copies[base], grown[base]) = (count, self.nodes.len());
                        self.nodes.push(Node { value, rest, latest: part });
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// For values that are numbered below `count`.
    pub fn of_all(
        nothing: Value,
        parts: usize,
        count: usize,
        number: impl Fn(Value) -> usize,
        with: impl Fn(Value, Part) -> Value,
    ) -> Self {
        let (mut least, mut is_known) = (Self::of_nothing(nothing), vec![false; count]);
        is_known[number(nothing)] = true;
        for part in 0..parts {
            _ = least.extend(part, |value| {
                let value = with(value, part);
                match std::mem::replace(&mut is_known[number(value)], true) {
                    true => Grown::Known,
                    false => Grown::New(value),
                }
            });
        }
        least
    }
}
