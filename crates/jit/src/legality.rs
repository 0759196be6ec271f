//! A move that takes a field out of its range or its alphabet is not legal.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{Block, Value};

use super::emitter::Emitter;
use caniwin_lang::{Alphabet, Expr, Interval, MOST_ITEMS, Op, Type};

/// Where to go when a move is not legal.
#[derive(Clone, Copy)]
pub(super) struct Illegal {
    pub next: Block,
    /// If a number is too small or too large, later rounds of the loop may be hopeless too.
    pub below: Block,
    pub above: Block,
}

impl Illegal {
    pub fn going_to(next: Block) -> Self {
        Self { next, below: next, above: next }
    }
}

impl Emitter<'_, '_> {
    /// Whether `field` allows all that `expr` can give.
    pub fn always_allows(&self, field: usize, expr: &Expr) -> bool {
        match &self.program().field(field).alphabet {
            Some(alphabet) => self.keeps_to(alphabet, expr),
            None => self.facts.instance.ranges[field].covers(self.facts.range(expr)),
        }
    }

    fn keeps_to(&self, alphabet: &Alphabet, expr: &Expr) -> bool {
        match (&expr.op, expr.contributors()) {
            (Op::Const(value), _) => alphabet.spells(value),
            (op, []) => {
                let own = self
                    .program()
                    .declaration_named_by(op)
                    .and_then(|declared| declared.alphabet.as_ref());
                own.is_some_and(|own| own.codes().iter().all(|&code| alphabet.contains(code)))
            }
            (_, parts) => parts.iter().all(|part| self.keeps_to(alphabet, part)),
        }
    }

    /// Jumps away unless `field` allows `value`, which is of type `ty` and comes from `expr`.
    pub fn require_allowed(
        &mut self,
        field: usize,
        value: &[Value],
        ty: &Type,
        expr: &Expr,
        illegal: Illegal,
    ) {
        let (range, known) = (self.facts.instance.ranges[field], self.facts.extent(expr));
        match ty {
            _ if self.always_allows(field, expr) => {}
            Type::Int => match &self.program().field(field).alphabet {
                Some(alphabet) => self.require_in_alphabet(value[0], alphabet, illegal.next),
                None => self.require_in_range(value[0], range, known.items, illegal),
            },
            Type::Set => {
                let outside: u128 = (0..128)
                    .filter(|&member| !range.contains(member))
                    .map(|member| 1 << member)
                    .sum();
                let low = self.and(value[0], outside as i64);
                let high = self.and(value[1], (outside >> 64) as i64);
                let strays = self.or(low, high);
                self.jump_if(strays, illegal.next);
            }
            Type::List(item) => {
                let most = known.len.join(known.inner).high.min(MOST_ITEMS as i64);
                self.each_item(value, item, most, &mut |emitter, words| {
                    emitter.require_allowed(field, &words, item, expr, illegal);
                });
            }
            Type::Bool | Type::Tuple(_) | Type::Graph => {}
        }
    }

    fn require_in_range(
        &mut self,
        number: Value,
        range: Interval,
        known: Interval,
        illegal: Illegal,
    ) {
        if known.low < range.low {
            self.jump_when(number, SignedLessThan, range.low, illegal.below);
        }
        if known.high > range.high {
            self.jump_when(number, SignedGreaterThan, range.high, illegal.above);
        }
    }

    fn require_in_alphabet(&mut self, code: Value, alphabet: &Alphabet, illegal: Block) {
        let legal = self.block();
        alphabet.codes().iter().for_each(|&allowed| self.jump_when(code, Equal, allowed, legal));
        self.jump(illegal, legal);
    }
}
