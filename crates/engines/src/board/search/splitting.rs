//! Turns the options of an impartial position into parts, several options at a time.

use super::team::{Child, Worker};
use crate::board::bitboards::{BATCH, Board};
use crate::board::bits::{Planes, Sites};
use crate::board::table::{Key, Table};
use caniwin_core::runtime::Threshold;
use caniwin_core::runtime::simd;

// What makes a part costly to settle. The weights were fitted on Cram.
const RANK_OF_MOVE: i32 = 64;
const RANK_OF_SITE: i32 = 16;
/// Half of the options of a symmetric part are repeats, and its value is often 0.
const RANK_OF_SYMMETRY: i32 = -200;
/// A smaller part is in the table sooner than it is tested for a mirror strategy.
pub const FEWEST_SITES_TO_MIRROR: Threshold<u32> = Threshold { tuned: 12, low: 2 };

/// A part beside the largest of a position.
#[derive(Clone, Copy)]
pub struct MinorPart<S, const P: usize> {
    pub as_it_lies: Planes<S, P>,
    pub key: Planes<S, P>,
    /// The place of that position among the worker's children.
    pub child: usize,
}

/// Most minor parts are tiny and recur in the same place, so recent ones skip folding and the table.
pub struct MinorParts<S, const P: usize> {
    pub waiting: Vec<MinorPart<S, P>>,
    recent: Vec<(Planes<S, P>, i32)>,
}

impl<S, const P: usize> Default for MinorParts<S, P> {
    fn default() -> Self {
        Self { waiting: Vec::new(), recent: Vec::new() }
    }
}

impl<S: Sites, const P: usize> MinorParts<S, P> {
    const RECENT: usize = (1024 / Planes::<S, P>::WORDS).next_power_of_two();

    #[inline(always)]
    fn place(part: Planes<S, P>) -> usize {
        (Key::impartial(part).hash() >> 48) as usize % Self::RECENT
    }

    #[inline(always)]
    fn recall(&self, part: Planes<S, P>) -> Option<i32> {
        let &(recent, value) = self.recent.get(Self::place(part))?;
        (recent == part).then_some(value)
    }

    pub fn remember(&mut self, part: Planes<S, P>, value: i32) {
        self.recent.resize(Self::RECENT, (Planes::NONE, 0));
        self.recent[Self::place(part)] = (part, value);
    }
}

impl<S: Sites, const P: usize> Worker<'_, S, P> {
    /// Replaces each child from `first` on by the key of its largest part, and a Nim heap for
    /// the other parts that are known. The rest are left waiting.
    #[inline(never)]
    pub fn split_children(&mut self, first: usize) {
        let Self { board, table, children, minor_parts, .. } = self;
        if S::WORDS == 1 {
            simd::run(
                self.simd,
                #[inline(always)]
                |_| split(board, table, children, first, minor_parts, self.fewest_sites_to_mirror),
            );
        } else {
            split(board, table, children, first, minor_parts, self.fewest_sites_to_mirror);
        }
    }
}

#[inline(always)]
fn split<S: Sites, const P: usize>(
    board: &Board<S, P>,
    table: &Table<S, P>,
    children: &mut [Child<S, P>],
    first: usize,
    minor_parts: &mut MinorParts<S, P>,
    fewest_sites_to_mirror: u32,
) {
    for (batch, start) in children[first..].chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
        let mut positions = [Planes::NONE; BATCH];
        for (position, child) in positions.iter_mut().zip(&*batch) {
            *position = child.position;
        }
        let needed = board.all_needed(positions);
        let first_parts = board.neighbours.components(needed.map(Planes::sites));

        for (lane, child) in batch.iter_mut().enumerate() {
            let on = |sites: S| (positions[lane] & needed[lane]).map(|plane| plane & sites);
            let (mut largest, mut extra) = (first_parts[lane], 0);
            let mut rest = needed[lane].sites() & !largest;
            while !rest.is_empty() {
                let mut part = board.neighbours.component(rest);
                rest &= !part;
                if part.count() > largest.count() {
                    std::mem::swap(&mut part, &mut largest);
                }
                if let Some(value) = minor_parts.recall(on(part)) {
                    extra ^= value;
                    continue;
                }
                let key = board.fold(on(part)).key;
                table.prefetch(Key::impartial(key));
                minor_parts.waiting.push(MinorPart {
                    as_it_lies: on(part),
                    key,
                    child: start + lane,
                });
            }
            let folded = board.fold(on(largest));
            if folded.is_symmetric
                && largest.count() >= fewest_sites_to_mirror
                && board.is_mirrored(folded.key)
            {
                *child = Child { rank: 0, position: Planes::NONE, extra };
                continue;
            }
            table.prefetch(Key::impartial(folded.key));
            let rank = RANK_OF_MOVE * board.players[0].legal.count(on(largest)) as i32
                + RANK_OF_SITE * largest.count() as i32
                + RANK_OF_SYMMETRY * i32::from(folded.is_symmetric);
            *child = Child { rank, position: folded.key, extra };
        }
    }
}
