//! `[min(item, limit) for item in list]`, and the same with `max`, on all the items of a packed word at once.

use cranelift_codegen::ir::Value;

use super::emitter::Emitter;
use super::layout::{Items, mask};
use caniwin_ir::Facts;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Expr, Op};

pub(super) struct Clamp<'a> {
    /// The old list, or a slice of it.
    pub source: &'a Expr,
    limit: &'a Expr,
    is_ceiling: bool,
}

impl<'a> Clamp<'a> {
    /// `expr` can't fail, and is part of the new value of `field`, which is packed as `items`.
    pub fn of(expr: &'a Expr, field: usize, items: Items, facts: &Facts) -> Option<Self> {
        let (Op::For(slots), [source, Expr { op: Op::Yield, args: yielded, .. }]) =
            (&expr.op, &expr.args[..])
        else {
            return None;
        };
        let item = Op::Local(slots[0]);
        let (op, limit) = match (&yielded[0].op, &yielded[0].args[..]) {
            (Op::Arith(op @ (Arith::Min | Arith::Max)), [own, limit] | [limit, own])
                if own.op == item =>
            {
                (*op, limit)
            }
            _ => return None,
        };
        let list = if source.op == Op::Slice { &source.args[0] } else { source };
        let is_an_item = facts.fields[field].items.covers(facts.range(limit));
        (list.op == Op::Field(field)
            && !items.by_alphabet
            && is_an_item
            && limit.args.is_empty()
            && limit.op != item)
            .then_some(Self { source, limit, is_ceiling: op == Arith::Min })
    }
}

impl Emitter<'_, '_> {
    /// Clamps the `count` items in `word`.
    pub(super) fn clamp_all(
        &mut self,
        clamp: &Clamp,
        items: Items,
        word: Value,
        count: Value,
    ) -> Value {
        let bits = i64::from(items.bits);
        let ones: i64 = (0..items.lengths.high).map(|place| 1 << (place * bits)).sum();
        let tops = ones << (bits - 1);
        let limit = self.int(clamp.limit);
        let limit = self.sub(limit, items.origin);
        let limits = self.mul(limit, ones);

        // With its top bit set, an item borrows from no neighbour. The top bits decide where they differ.
        let (raised, lowered) = (self.or(word, tops), self.and(limits, !tops));
        let (by_low_bits, differing) = (self.sub(raised, lowered), self.xor(word, limits));
        let disagreeing = self.xor(by_low_bits, word);
        let overruled = self.and(disagreeing, differing);
        let verdicts = self.xor(by_low_bits, overruled);
        let at_least = self.and(verdicts, tops);
        let lowest = self.shr(at_least, bits - 1);
        let swapped = self.mul(lowest, mask(items.bits) as i64);
        let change = self.and(swapped, differing);
        let clamped = self.xor(if clamp.is_ceiling { word } else { limits }, change);

        let size = self.mul(count, bits);
        let end = self.shl(1, size);
        let kept = self.sub(end, 1);
        self.and(clamped, kept)
    }
}
