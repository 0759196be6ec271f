//! Turns the options of an impartial position into parts, several options at a time.

use super::Child;
use crate::board::bitboards::{BATCH, Board};
use crate::board::bits::{Planes, Sites};
use caniwin_core::runtime::transpositions::{Key, Packed, Table};
use caniwin_core::runtime::{Budget, Simd, Threshold, simd};

// What makes a part costly to settle. The weights were fitted on Cram.
const RANK_OF_MOVE: i32 = 64;
const RANK_OF_SITE: i32 = 16;
/// Moves that share sites shut each other out, which shortens play.
const RANK_OF_CROWDED_SITE: i32 = -30;
/// Half of the options of a symmetric part are repeats, and its value is often 0.
const RANK_OF_SYMMETRY: i32 = -100;
/// A smaller part is in the table sooner than it is tested for a mirror strategy.
const FEWEST_SITES_TO_MIRROR: Threshold<u32> = Threshold { tuned: 12, low: 2 };

/// A part beside the largest of a position.
#[derive(Clone, Copy)]
pub struct MinorPart<S, const P: usize> {
    pub as_it_lies: Planes<S, P>,
    pub key: Planes<S, P>,
    /// The place of that position among the worker's children.
    pub child: usize,
}

pub struct Splitter<S, const P: usize> {
    pub waiting: Vec<MinorPart<S, P>>,
    /// Most minor parts are tiny and recur in the same place, so recent ones skip folding and the table.
    recent: Vec<(Planes<S, P>, i32)>,
    fewest_sites_to_mirror: u32,
    simd: Simd,
}

impl<S: Sites, const P: usize> Splitter<S, P> {
    const RECENT: usize = (1024 / Planes::<S, P>::WORDS).next_power_of_two();

    pub fn new(budget: &Budget) -> Self {
        let fewest_sites_to_mirror = FEWEST_SITES_TO_MIRROR.under(budget);
        Self {
            waiting: Vec::new(),
            recent: Vec::new(),
            fewest_sites_to_mirror,
            simd: budget.simd(),
        }
    }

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

    /// Replaces each child in `batch` by the key of its largest part, and a Nim heap for the other
    /// parts that are known. The rest are left waiting. `start` is the place of the first child.
    #[inline(never)]
    pub fn split(
        &mut self,
        board: &Board<S, P>,
        table: &Table<Planes<S, P>>,
        batch: &mut [Child<S, P>],
        start: usize,
    ) {
        Self::on_words(
            self.simd,
            #[inline(always)]
            || self.split_batch(board, table, batch, start),
        );
    }

    /// Adds what each part costs to settle to its rank.
    #[inline(never)]
    pub fn rank(&self, board: &Board<S, P>, children: &mut [Child<S, P>]) {
        Self::on_words(
            self.simd,
            #[inline(always)]
            || {
                for Child { rank, position, .. } in children {
                    let crowded = board.neighbours.crowded(position.sites());
                    *rank += rank_of_size(board, *position)
                        + RANK_OF_CROWDED_SITE * crowded.count() as i32;
                }
            },
        );
    }

    /// Vector instructions pay only for bitboards of one word.
    #[inline(always)]
    fn on_words(simd: Simd, work: impl FnOnce()) {
        if S::WORDS == 1 {
            simd::run(
                simd,
                #[inline(always)]
                |_| work(),
            )
        } else {
            work()
        }
    }

    #[inline(always)]
    fn split_batch(
        &mut self,
        board: &Board<S, P>,
        table: &Table<Planes<S, P>>,
        batch: &mut [Child<S, P>],
        start: usize,
    ) {
        let mut positions = [Planes::NONE; BATCH];
        for (position, child) in positions.iter_mut().zip(&*batch) {
            *position = child.position;
        }
        let needed = board.all_needed(positions);
        let first_parts = board.neighbours.components(needed.map(Planes::sites));

        for (lane, child) in batch.iter_mut().enumerate() {
            let on = |sites: S| (positions[lane] & needed[lane]).map(|plane| plane & sites);
            let (mut largest, mut extra) = (first_parts[lane], 0);
            let rest = needed[lane].sites() & !largest;
            board.neighbours.each_component(
                rest,
                #[inline(always)]
                |mut part| {
                    if part.count() > largest.count() {
                        std::mem::swap(&mut part, &mut largest);
                    }
                    if let Some(value) = self.recall(on(part)) {
                        extra ^= value;
                        return;
                    }
                    let key = board.fold(on(part)).key;
                    table.prefetch(Key::impartial(key));
                    let child = start + lane;
                    self.waiting.push(MinorPart { as_it_lies: on(part), key, child });
                },
            );
            let folded = board.fold(on(largest));
            if folded.is_symmetric
                && largest.count() >= self.fewest_sites_to_mirror
                && board.is_mirrored(folded.key)
            {
                *child = Child { rank: 0, position: Planes::NONE, extra };
                continue;
            }
            table.prefetch(Key::impartial(folded.key));
            let rank = RANK_OF_SYMMETRY * i32::from(folded.is_symmetric);
            *child = Child { rank, position: folded.key, extra };
        }
    }
}

#[inline(always)]
fn rank_of_size<S: Sites, const P: usize>(board: &Board<S, P>, part: Planes<S, P>) -> i32 {
    RANK_OF_MOVE * board.players[0].legal.count(part) as i32
        + RANK_OF_SITE * part.sites().count() as i32
}

/// For the first move, which is shown: a symmetric option counts for more, as its strategy is easy to follow.
pub fn rank_at_root<S: Sites, const P: usize>(board: &Board<S, P>, split: Child<S, P>) -> i32 {
    2 * split.rank + rank_of_size(board, split.position)
}
