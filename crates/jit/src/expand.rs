//! Compiled moves for the packed search: from one key to the keys that follow it.

#![allow(unsafe_code)]

use cranelift_codegen::ir::condcodes::IntCC::*;

use super::emitter::Emitter;
use super::loops::Order;
use super::module::Compiled;
use super::moves::{After, Made};
use super::{Batch, Rest};
use super::{Exit, Layout};
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_core::values::Measure;
use caniwin_core::values::Outcome;
use caniwin_ir::Facts;

// The arguments. The last three are also results.
const POSITION: usize = 0;
const SKIP: usize = 1;
const LAST_MOVE: usize = 2;
const END: usize = 3;
const OUT: usize = 4;
const MOVES: usize = 5;
const BEST: usize = 6;

const LONG_LOOPS: u128 = 1 << 10;

pub struct Moves {
    code: Compiled,
    entry_words: usize,
}

impl Moves {
    pub fn compile(
        facts: &Facts,
        layout: &Layout,
        measure: Measure,
        order: Order,
        budget: &Budget,
    ) -> Option<Self> {
        let code = Compiled::new(facts, budget, |emitter| emitter.expand(layout, measure, order))?;
        Some(Self { code, entry_words: layout.format.entry_words })
    }

    /// Of all batches so far, where positions may have many moves.
    pub fn work(&self) -> Work {
        self.code.work()
    }

    /// Writes entries for the moves from `position` after the first `skip`, while `out` has room,
    /// stopping after `limit` moves.
    #[inline]
    pub fn expand(
        &mut self,
        position: &[u64],
        skip: u64,
        limit: u64,
        out: &mut [u64],
    ) -> Result<Batch> {
        assert!(
            position.len() >= self.entry_words && out.len() / self.entry_words >= limit as usize
        );
        let first = out.as_mut_ptr().expose_provenance() as i64;
        let (position, end) =
            (position.as_ptr().expose_provenance() as i64, first + size_of_val(out) as i64);
        let mut arguments =
            [position, skip as i64, (skip + limit) as i64, end, first, skip as i64, i64::MIN];
        // SAFETY: the code reads one entry. It writes one for each of at most `limit` moves, or
        // where moves have parts, checks each against `end`.
        let exit = unsafe { self.code.call(&mut arguments) }?;
        let words = (arguments[OUT] - first) as usize / 8;
        let rest = match exit {
            Exit::Done => Rest::None,
            Exit::More if arguments[MOVES] as u64 > skip => Rest::More,
            Exit::Fault => Rest::Fault,
            Exit::Outside => Rest::Outgrown,
            _ => Rest::NoRoom,
        };
        Ok(Batch { words, moves: arguments[MOVES] as u64, best: arguments[BEST], rest })
    }
}

impl Emitter<'_, '_> {
    fn expand(&mut self, layout: &Layout, measure: Measure, order: Order) {
        // A long loop may make few moves, and scouts get a share of what it costs.
        self.counts_rounds |= measure == Measure::Outcome && self.facts.most_moves >= LONG_LOOPS;
        let (position, first) = (self.argument(POSITION), self.argument(OUT));
        let source = self.unpack(layout, position);
        let (out, moves) = (self.variable(first), self.variable(0));
        let (words, splits) = (layout.format.entry_words, layout.format.splits);
        self.moves(order, &mut |it, made| {
            let (next, skip, last) = (it.block(), it.argument(SKIP), it.argument(LAST_MOVE));
            it.increase(moves, 1);
            it.jump_when(moves, UnsignedLessThanOrEqual, skip, next);
            it.exit_when(moves, UnsignedGreaterThan, last, Exit::More);
            let write = |it: &mut Self, after: &[After], extra| {
                let entry = it.word(out);
                it.increase(out, 8 * words as i64);
                if splits {
                    let end = it.argument(END);
                    it.exit_when(out, UnsignedGreaterThan, end, Exit::More);
                }
                it.pack(layout, &source, after, entry);
                if splits || measure == Measure::Score {
                    it.store(entry, words - 1, extra);
                }
            };
            match made {
                Made::To(after, gain) => {
                    let extra = if splits { it.word(1) } else { gain };
                    write(it, &after, extra);
                }
                Made::Into(parts) => {
                    let before = it.word(out);
                    it.each_part(&parts, &mut |it, fields, is_last| {
                        write(
                            it,
                            &fields.into_iter().map(After::Whole).collect::<Vec<_>>(),
                            is_last,
                        );
                    });
                    let (leaves_nothing, best) =
                        (it.compare(before, Equal, out), it.argument(BEST));
                    let best = it.select(leaves_nothing, 0, best);
                    it.give_back(BEST, best);
                }
                Made::Ends(result) => {
                    // A move that ends the game is worth a fixed multiple of its result.
                    let scale = measure.valuation().of_move(0, Outcome::Loss as i64).unwrap_or(1);
                    let (best, worth) = (it.argument(BEST), it.mul(result, scale));
                    let best = it.max(best, worth);
                    it.give_back(BEST, best);
                    it.exit_when(result, Equal, 1, Exit::Done);
                }
            }
            it.give_back(OUT, out);
            it.give_back(MOVES, moves);
            it.enter(next);
        });
        if measure != Measure::Grundy {
            self.exit_when(moves, NotEqual, 0, Exit::Done);
            let value = self.stuck();
            self.give_back(BEST, value);
        }
    }
}
