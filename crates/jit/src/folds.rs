//! Functions from a collection to one number.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::Emitter;
use super::loops::Order;
use super::{Exit, runtime};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Expr, Interval, Op, SMALL_MEMBERS, Type};

impl Emitter<'_, '_> {
    pub fn jump_if_found(&mut self, wanted: &[Value], source: &Expr, found: Block) {
        let absent = self.block();
        if source.op == Op::Range {
            let (low, high) = (self.int(&source.args[0]), self.int(&source.args[1]));
            self.jump_when(wanted[0], SignedLessThan, low, absent);
            self.jump_when(wanted[0], SignedLessThanOrEqual, high, found);
        } else if !SMALL_MEMBERS.covers(self.facts.range(source))
            && let Some(graph) = self.fixed_graph(source)
        {
            self.jump_if_listed(wanted[0], &graph, source, found);
        } else if source.ty == Type::Set {
            let (set, small) = (self.value(source), self.is_small_set(source));
            self.jump_when(wanted[0], UnsignedGreaterThan, if small { 63 } else { 127 }, absent);
            let is_low = self.compare(wanted[0], UnsignedLessThan, 64);
            let word = if small { set[0] } else { self.select(is_low, set[0], set[1]) };
            let shifted = self.shr(word, wanted[0]);
            let bit = self.and(shifted, 1);
            self.jump_if(bit, found);
        } else {
            self.each(source, self.order_for(source), &mut |it, item| {
                let next = it.block();
                it.jump_if_different(wanted, &item, source.item_type(), next);
                it.jump(found, next);
            });
        }
        self.enter(absent);
    }

    fn order_for(&self, expr: &Expr) -> Order {
        if self.facts.is_safe(expr, true) { Order::Any } else { Order::Written }
    }

    pub fn count(&mut self, wanted: &Expr, source: &Expr) -> Value {
        let (wanted, count) = (self.value(wanted), self.variable(0));
        self.each(source, self.order_for(source), &mut |it, item| {
            let next = it.block();
            it.jump_if_different(&wanted, &item, source.item_type(), next);
            it.increase(count, 1);
            it.enter(next);
        });
        self.word(count)
    }

    /// `decisive` if some item is, and else its opposite.
    pub fn quantify(&mut self, source: &Expr, decisive: bool) -> Value {
        let none_decides = |emitter: &mut Self, found| {
            let wanted = emitter.word(i64::from(decisive));
            emitter.jump_if_found(&[wanted], source, found);
            emitter.word(i64::from(!decisive))
        };
        self.either(none_decides, |emitter| emitter.word(i64::from(decisive)))
    }

    pub fn sum(&mut self, call: &Expr) -> Value {
        let by_prefixes = (!self.facts.can_fail(call)).then(|| self.sum_by_prefixes(&call.args[0]));
        by_prefixes.flatten().unwrap_or_else(|| self.reduce(call, Arith::Add, 0))
    }

    /// Joins the items of a call's argument by `op`, starting from `first`.
    pub fn reduce(&mut self, expr: &Expr, op: Arith, first: i64) -> Value {
        let (source, can_fail) = (&expr.args[0], self.facts.can_fail(expr));
        let (total, any) = (self.variable(first), self.variable(0));
        self.each(source, self.order_for(expr), &mut |it, item| {
            let so_far = it.word(total);
            let next = it.arith(op, (so_far, Interval::ALL), (item[0], Interval::ALL), can_fail);
            it.set(total, next);
            it.set(any, 1);
        });
        if can_fail && first != 0 {
            self.exit_when(any, Equal, 0, Exit::Fault);
        }
        self.word(total)
    }

    /// The sum of a slice of a fixed list, as the difference of two running sums.
    fn sum_by_prefixes(&mut self, slice: &Expr) -> Option<Value> {
        let list = self.constants.value(slice.args.first().filter(|_| slice.op == Op::Slice)?)?;
        let mut sums = vec![0i64];
        list.items()
            .iter()
            .for_each(|item| sums.push(sums[sums.len() - 1].wrapping_add(item.int())));
        let (sums, len) = (self.keep(sums), self.word(list.items().len() as i64));
        let [from, to] = self.slice_ends(slice, len).map(|end| self.item(sums, end, &Type::Int)[0]);
        Some(self.sub(to, from))
    }

    pub fn len(&mut self, source: &Expr) -> Value {
        match source.op {
            Op::Range => {
                let (low, high) = (self.int(&source.args[0]), self.int(&source.args[1]));
                let count = |it: &mut Self, empty| {
                    it.jump_when(high, SignedLessThan, low, empty);
                    let (span, one) = (it.checked(Arith::Sub, high, low), it.word(1));
                    it.checked(Arith::Add, span, one)
                };
                self.either(count, |it| it.word(0))
            }
            Op::For(_) => {
                let count = self.variable(0);
                self.each(source, self.order_for(source), &mut |it, _| it.increase(count, 1));
                self.word(count)
            }
            _ if let Some(graph) = self.fixed_graph(source) => self.vertex_list(&graph, source)[1],
            _ if source.ty == Type::Set => {
                let set = self.value(source);
                let [low, high] = [set[0], set[1]].map(|word| self.builder.ins().popcnt(word));
                self.add(low, high)
            }
            _ => self.value(source)[1],
        }
    }

    pub fn distinct(&mut self, source: &Expr) -> Value {
        let (items, ty) = (self.collect(source), source.item_type());
        if *ty == Type::Int {
            return self.call(runtime::distinct, items[0], items[1], 0);
        }
        let most = self.facts.extent(source).len.high;
        let all_differ = |it: &mut Self, repeated| {
            it.each_index(items[1], most, &mut |it, later| {
                it.each_index(later, most, &mut |it, earlier| {
                    let (a, b, next) =
                        (it.item(items[0], earlier, ty), it.item(items[0], later, ty), it.block());
                    it.jump_if_different(&a, &b, ty, next);
                    it.jump(repeated, next);
                });
            });
            it.word(1)
        };
        self.either(all_differ, |it| it.word(0))
    }
}
