//! Outcomes of positions that lie on cycles, worked backwards from those that are known.
//!
//! A position wins once one move leads to a loss, and is decided once all its moves are. What is
//! never decided is a draw: each player can keep the game among such positions for ever.

use foldhash::HashMap;

use super::memo::{Positions, Slot};
use caniwin_core::values::Outcome;

/// A move from `parent` to a position that was still open when the move was tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub child: usize,
    pub parent: usize,
}

/// Decides every waiting position. Each holds the best value among its moves that were known.
pub(super) fn settle<Node>(table: &mut Positions<Node>, edges: &mut Vec<Edge>, clock: &mut u64) {
    edges.retain(|edge| !table[edge.parent].is_final());
    if edges.is_empty() {
        return;
    }
    edges.sort_unstable();
    let mut undecided_moves: HashMap<usize, usize> = HashMap::default();
    for edge in edges.iter() {
        *undecided_moves.entry(edge.parent).or_default() += 1;
    }
    let mut decided: Vec<usize> = edges.iter().map(|edge| edge.child).collect();
    decided.dedup();
    decided.retain(|&id| table[id].is_final());

    let mut next = 0;
    while let Some(&child) = decided.get(next) {
        next += 1;
        let first = edges.partition_point(|edge| edge.child < child);
        for &Edge { parent, .. } in edges[first..].iter().take_while(|edge| edge.child == child) {
            if table[parent].is_final() {
                continue;
            }
            let value = table[parent].value.max(-table[child].value);
            let left = undecided_moves.entry(parent).and_modify(|left| *left -= 1).or_default();
            table[parent].value = value;
            if value == Outcome::Win as i64 || *left == 0 {
                *clock += 1;
                table[parent].stamp = *clock;
                decided.push(parent);
            }
        }
    }
    *clock += 1;
    for Edge { parent, .. } in edges.drain(..) {
        if !table[parent].is_final() {
            table[parent] = Slot { value: Outcome::Draw as i64, stamp: *clock };
        }
    }
}
