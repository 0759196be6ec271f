//! Lists in memory. They are built in arenas, which are emptied as soon as nothing can refer to them.

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC::*;
use smallvec::smallvec;

use super::emitter::{Emitter, Operand};
use super::loops::{Order, Visit};
use super::words::{ARENA_WORDS, ARENAS, Words, width};
use super::{Exit, runtime};
use caniwin_lang::{Builtin, Expr, Op, Type};

const MOST_DIGITS: i64 = 19;

impl<'a, 'b> Emitter<'a, 'b> {
    fn arena_start(&mut self, arena: usize) -> Value {
        self.address(self.scratch, arena as i64, ARENA_WORDS)
    }

    pub fn clear_arenas(&mut self) {
        for (arena, top) in self.tops.into_iter().enumerate() {
            let start = self.arena_start(arena);
            self.set(top, start);
        }
    }

    pub fn mark(&mut self) -> [Value; ARENAS] {
        self.tops.map(|top| self.word(top))
    }

    /// Frees the lists built since `mark`.
    pub fn release(&mut self, mark: [Value; ARENAS]) {
        self.tops.into_iter().zip(mark).for_each(|(top, mark)| self.set(top, mark));
    }

    /// Emits `work`, whose result refers to no list, and frees those that `expr` builds.
    pub fn releasing(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> Words) -> Words {
        let mark = expr
            .args
            .iter()
            .any(|arg| !matches!(arg.ty, Type::Int | Type::Bool))
            .then(|| self.mark());
        let result = work(self);
        mark.into_iter().for_each(|mark| self.release(mark));
        result
    }

    /// The arena for a new list, and its end. Lists nested too deep find no room.
    fn arena(&mut self) -> (usize, Value) {
        if self.depth >= ARENAS {
            self.exit_when(0, Equal, 0, Exit::NoRoom);
        }
        let arena = self.depth.min(ARENAS - 1);
        self.arenas = self.arenas.max(arena + 1);
        (arena, self.arena_start(arena + 1))
    }

    /// The address of `words` new words.
    pub fn allocate(&mut self, words: i64) -> Value {
        let (arena, end) = self.arena();
        let address = self.word(self.tops[arena]);
        self.increase(self.tops[arena], 8 * words);
        self.exit_when(self.tops[arena], UnsignedGreaterThan, end, Exit::NoRoom);
        address
    }

    /// A new list of the items that `fill` hands to its second argument.
    pub fn build(&mut self, fill: impl FnOnce(&mut Self, &mut Visit<'_, 'a, 'b>)) -> Words {
        let (arena, end) = self.arena();
        let top = self.tops[arena];
        let (first, len) = (self.word(top), self.variable(0));
        let cursor = self.variable(first);
        self.depth += 1;
        fill(self, &mut |it, item| {
            let address = it.word(cursor);
            it.increase(cursor, 8 * item.len() as i64);
            it.increase(len, 1);
            it.exit_when(cursor, UnsignedGreaterThan, end, Exit::NoRoom);
            item.into_iter().enumerate().for_each(|(index, word)| it.store(address, index, word));
        });
        self.depth -= 1;
        self.set(top, cursor);
        smallvec![first, self.word(len)]
    }

    /// A new list of a collection's items.
    pub fn collect(&mut self, source: &Expr) -> Words {
        self.build(|it, push| it.each(source, Order::Written, push))
    }

    pub fn item(&mut self, first: impl Operand, index: impl Operand, ty: &Type) -> Words {
        let address = self.address(first, index, width(ty));
        (0..width(ty)).map(|word| self.load(address, word)).collect()
    }

    /// Checked even where the facts allow it, since memory safety depends on it.
    pub fn index(&mut self, index: &Expr, len: Value) -> Value {
        let index = self.int(index);
        self.exit_when(index, UnsignedGreaterThanOrEqual, len, Exit::Fault);
        index
    }

    /// The ends of a slice of a list of `len` items, clamped and in order.
    pub fn slice_ends(&mut self, slice: &Expr, len: Value) -> [Value; 2] {
        let (from, to) = (self.int(&slice.args[1]), self.int(&slice.args[2]));
        let natural = self.max(from, 0);
        let from = self.min(natural, len);
        let inside = self.min(to, len);
        [from, self.max(inside, from)]
    }

    pub fn list(&mut self, expr: &Expr) -> Words {
        let (args, ty) = (&expr.args[..], expr.item_type());
        let most = self.facts.extent(expr).len.high;
        match &expr.op {
            Op::Slice => {
                let list = self.value(&args[0]);
                let [from, to] = self.slice_ends(expr, list[1]);
                smallvec![self.address(list[0], from, width(ty)), self.sub(to, from)]
            }
            Op::List => self.build(|it, push| {
                for arg in args {
                    let item = it.value(arg);
                    push(it, item);
                }
            }),
            Op::Concat => self
                .build(|it, push| args.iter().for_each(|arg| it.each(arg, Order::Written, push))),
            Op::Repeat => {
                let (list, times) = (self.value(&args[0]), self.int(&args[1]));
                let times = self.select(list[1], times, 0);
                self.build(|it, push| {
                    it.each_index(times, 1, &mut |it, _| it.each_item(&list, ty, most, push))
                })
            }
            Op::Without => {
                let list = self.value(&args[0]);
                let dropped = self.index(&args[1], list[1]);
                let len = self.sub(list[1], 1);
                self.build(|it, push| {
                    it.each_index(len, most, &mut |it, index| {
                        let is_after = it.compare(index, SignedGreaterThanOrEqual, dropped);
                        let step = it.widen(is_after);
                        let index = it.add(index, step);
                        let item = it.item(list[0], index, ty);
                        push(it, item);
                    });
                })
            }
            _ => self.collect(expr),
        }
    }

    pub fn expansion(&mut self, function: Builtin, n: Value) -> Words {
        if function == Builtin::Digits {
            let first = self.allocate(MOST_DIGITS);
            let index = self.variable(MOST_DIGITS);
            self.each_digit_from_last(n, &mut |it, digit| {
                it.increase(index, -1);
                let address = it.address(first, index, 1);
                it.store(address, 0, digit[0]);
            });
            return smallvec![self.address(first, index, 1), self.sub(MOST_DIGITS, index)];
        }
        self.exit_when(n, SignedLessThan, 1, Exit::Fault);
        let first = self.allocate(0);
        let helper =
            if function == Builtin::Divisors { runtime::divisors } else { runtime::factors };
        let len = self.fill_arena(first, |emitter, room| emitter.call(helper, n, first, room));
        smallvec![first, len]
    }

    /// Lets `write` use the arena from `first` on. It is told how many words there is room for, and
    /// gives how many it wrote, or -1 if they didn't fit.
    pub fn fill_arena(
        &mut self,
        first: Value,
        write: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let (arena, end) = self.arena();
        let bytes = self.sub(end, first);
        let room = self.shr(bytes, 3);
        let written = write(self, room);
        self.exit_when(written, SignedLessThan, 0, Exit::NoRoom);
        let top = self.address(first, written, 1);
        self.set(self.tops[arena], top);
        written
    }
}
