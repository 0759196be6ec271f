//! Loops over collections. Ranges and comprehensions are walked without being stored.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::smallvec;

use super::emitter::Emitter;
use super::words::{Words, members};
use super::{Exit, runtime};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// Emits the code for one item. It may be called more than once.
pub(super) type Visit<'v, 'a, 'b> = dyn FnMut(&mut Emitter<'a, 'b>, Words) + 'v;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Written,
    /// Each range from its other end.
    Reversed,
    /// The caller can't tell one order from another.
    Any,
}

/// Loops that may run this many rounds for one position check the budget.
const ROUNDS_BEFORE_POLLING: u128 = 1 << 22;
const ROUNDS_BETWEEN_POLLS: i64 = 1 << 14;
const MOST_COPIES: usize = 8;

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn refuel(&mut self) {
        self.set(self.fuel, ROUNDS_BETWEEN_POLLS);
    }

    /// Repeats `round`, which runs at most `most` times, while the flag that it gives is set.
    fn repeat(&mut self, most: i64, round: impl FnOnce(&mut Self) -> Value) {
        let (head, outer) = (self.block(), self.rounds);
        self.rounds = outer.saturating_mul(most.max(1) as u128);
        self.enter(head);
        if self.counts_rounds {
            let counted = self.load(self.runtime, runtime::ROUNDS);
            let counted = self.add(counted, 1);
            self.store(self.runtime, runtime::ROUNDS, counted);
        }
        if self.rounds > ROUNDS_BEFORE_POLLING {
            let (empty, next) = (self.block(), self.block());
            self.builder.set_cold_block(empty);
            self.increase(self.fuel, -1);
            self.jump_when(self.fuel, Equal, 0, empty);
            self.jump(next, empty);
            let spent = self.call(runtime::poll, 0, 0, 0);
            self.exit_when(spent, NotEqual, 0, Exit::Stopped);
            self.refuel();
            self.enter(next);
        }
        let again = round(self);
        self.jump_if(again, head);
        self.rounds = outer;
    }

    /// Visits `first`, `first + step` and so on as far as `last`, where `step` is 1 or -1.
    fn each_between(
        &mut self,
        [first, last]: [Value; 2],
        step: i64,
        most: i64,
        visit: &mut dyn FnMut(&mut Self, Value),
    ) {
        let (done, next) = (self.block(), self.variable(first));
        let end = self.add(last, step);
        self.jump_when(
            first,
            if step > 0 { SignedGreaterThan } else { SignedLessThan },
            last,
            done,
        );
        self.repeat(most, |it| {
            let current = it.word(next);
            visit(it, current);
            it.increase(next, step);
            it.compare(next, NotEqual, end)
        });
        self.enter(done);
    }

    fn each_in_range(&mut self, range: &Expr, rises: bool, visit: &mut Visit<'_, 'a, 'b>) {
        let [low, high] = [self.int(&range.args[0]), self.int(&range.args[1])];
        let (ends, step) = if rises { ([low, high], 1) } else { ([high, low], -1) };
        let most = self.facts.extent(range).len.high;
        self.each_between(ends, step, most, &mut |it, item| visit(it, smallvec![item]));
    }

    pub fn each_index(&mut self, len: Value, most: i64, visit: &mut dyn FnMut(&mut Self, Value)) {
        let natural = self.max(len, 0);
        let ends = [self.word(0), self.sub(natural, 1)];
        self.each_between(ends, 1, most, visit);
    }

    pub fn each_item(
        &mut self,
        list: &[Value],
        ty: &Type,
        most: i64,
        visit: &mut Visit<'_, 'a, 'b>,
    ) {
        let ends = [self.word(0), self.sub(list[1], 1)];
        self.each_between(ends, 1, most, &mut |it, index| {
            let item = it.item(list[0], index, ty);
            visit(it, item);
        });
    }

    pub fn each_digit_from_last(&mut self, n: Value, visit: &mut Visit<'_, 'a, 'b>) {
        self.exit_when(n, SignedLessThan, 0, Exit::Fault);
        let rest = self.variable(n);
        self.repeat(19, |it| {
            let whole = it.word(rest);
            let tens = it.divide_by_constant(whole, 10);
            let rounded = it.mul(tens, 10);
            let digit = it.sub(whole, rounded);
            visit(it, smallvec![digit]);
            it.set(rest, tens);
            tens
        });
    }

    fn each_member(&mut self, source: &Expr, visit: &mut Visit<'_, 'a, 'b>) {
        let (set, small, done) = (self.value(source), self.is_small_set(source), self.block());
        let (low, high) = (self.variable(set[0]), self.variable(set[1]));
        let any = self.or(low, high);
        self.jump_when(any, Equal, 0, done);
        self.repeat(128, |it| {
            let words = [low, high].map(|word| it.word(word));
            let [in_low, in_high] = words.map(|word| it.builder.ins().ctz(word));
            let [low_rest, high_rest] = words.map(|word| {
                let below = it.sub(word, 1);
                it.and(word, below)
            });
            it.set(low, low_rest);
            if small {
                visit(it, smallvec![in_low]);
                return low_rest;
            }
            let in_high = it.add(in_high, 64);
            let (member, high_rest) =
                (it.select(words[0], in_low, in_high), it.select(words[0], words[1], high_rest));
            it.set(high, high_rest);
            visit(it, smallvec![member]);
            it.or(low_rest, high_rest)
        });
        self.enter(done);
    }

    /// Walks the divisors of n in a long range, and otherwise the range itself.
    fn each_candidate(&mut self, source: &Expr, most: i64, visit: &mut Visit<'_, 'a, 'b>) {
        let [low, high, n] = [0, 1, 2].map(|index| self.int(&source.args[index]));
        let (list, first, last, ready) =
            (self.variable(0), self.variable(low), self.variable(high), self.block());
        self.jump_when(n, SignedLessThan, 1, ready);
        self.jump_when(high, SignedLessThan, 16, ready);
        let divisors = self.expansion(Builtin::Divisors, n);
        let last_index = self.sub(divisors[1], 1);
        self.set(list, divisors[0]);
        self.set(first, 0);
        self.set(last, last_index);
        self.enter(ready);
        let ends = [self.word(first), self.word(last)];
        self.each_between(ends, 1, most, &mut |it, index| {
            let listed = |it: &mut Self, unlisted| {
                it.jump_when(list, Equal, 0, unlisted);
                it.item(list, index, &Type::Int)[0]
            };
            let (candidate, next) = (it.either(listed, |_| index), it.block());
            it.jump_when(candidate, SignedLessThan, low, next);
            it.jump_when(candidate, SignedGreaterThan, high, next);
            visit(it, smallvec![candidate]);
            it.enter(next);
        });
    }

    /// Emits `work` once for each of a few things.
    fn unrolled<T>(&mut self, things: &[T], mut work: impl FnMut(&mut Self, &T)) {
        let outer = self.copies;
        self.copies *= things.len().max(1);
        things.iter().for_each(|thing| work(self, thing));
        self.copies = outer;
    }

    pub fn bind(&mut self, slots: &[usize], item: Words, ty: &Type) {
        match ty {
            Type::Tuple(types) if slots.len() > 1 => {
                self.locals.extend(slots.iter().copied().zip(members(&item, types)))
            }
            _ => _ = self.locals.insert(slots[0], item),
        }
    }

    pub fn each(&mut self, source: &Expr, order: Order, visit: &mut Visit<'_, 'a, 'b>) {
        let (args, ty, most) =
            (&source.args[..], source.item_type(), self.facts.extent(source).len.high);
        let copies = self.copies;
        let few = |count: usize| copies * count <= MOST_COPIES;
        // A long range is walked quicker than it is read.
        let worth_storing = source.ty != Type::Set
            && most <= if source.op == Op::Range { MOST_COPIES as i64 } else { 1 << 16 };
        match &source.op {
            _ if worth_storing && let Some(list) = self.constants.value(source) => {
                if few(list.items().len()) {
                    return self.unrolled(list.items(), |it, item| {
                        let item = it.constant(item, ty);
                        visit(it, item);
                    });
                }
                let stored = self.constant(&list, &source.ty);
                self.each_item(&stored, ty, most, visit);
            }
            Op::Range => self.each_in_range(source, order != Order::Reversed, visit),
            Op::Reversed if args[0].op == Op::Range => {
                self.each_in_range(&args[0], order == Order::Reversed, visit)
            }
            Op::Reversed => {
                let list = if args[0].ty == Type::Set {
                    self.collect(&args[0])
                } else {
                    self.value(&args[0])
                };
                let ends = [self.sub(list[1], 1), self.word(0)];
                self.each_between(ends, -1, most, &mut |it, index| {
                    let item = it.item(list[0], index, ty);
                    visit(it, item);
                });
            }
            Op::Candidates => self.each_candidate(source, most, visit),
            Op::Call(Builtin::Digits) if order == Order::Any => {
                let n = self.int(&args[0]);
                self.each_digit_from_last(n, visit);
            }
            Op::Call(Builtin::Cells) if !self.facts.can_fail(source) => {
                self.each_cell(&args[0], visit)
            }
            Op::Call(Builtin::CellsAround) if let Some(steps) = source.fixed_steps() => {
                self.each_cell_around(source, steps, visit)
            }
            _ if let Some(graph) = self.fixed_graph(source) => {
                let vertices = self.vertex_list(&graph, source);
                self.each_item(&vertices, ty, most, visit);
            }
            Op::For(slots) => self.each(&args[0], order, &mut |it, item| {
                it.bind(slots, item, args[0].item_type());
                it.each(&args[1], order, visit);
            }),
            Op::Filter => {
                let next = self.block();
                self.test(&args[0], false, next);
                self.each(&args[1], order, visit);
                self.enter(next);
            }
            Op::Yield => {
                let item = self.value(&args[0]);
                visit(self, item);
            }
            Op::Let(slot) => {
                let value = self.value(&args[0]);
                self.locals.insert(*slot, value);
                self.each(&args[1], order, visit);
            }
            Op::List if few(args.len()) => {
                let items: Vec<Words> = args.iter().map(|arg| self.value(arg)).collect();
                self.unrolled(&items, |it, item| visit(it, item.clone()));
            }
            Op::Concat if few(args.len()) && self.facts.is_safe(source, false) => {
                self.unrolled(args, |it, piece| it.each(piece, order, visit));
            }
            _ if source.ty == Type::Set => self.each_member(source, visit),
            _ => {
                let list = self.value(source);
                self.each_item(&list, ty, most, visit);
            }
        }
    }
}
