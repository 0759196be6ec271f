//! Expressions and conditions, evaluated in the interpreter's order.

use cranelift_codegen::ir::condcodes::IntCC::{self, *};
use cranelift_codegen::ir::{Block, Value};
use smallvec::smallvec;

use super::Exit;
use super::arithmetic::Bounded;
use super::emitter::Emitter;
use super::loops::Order;
use super::words::{Words, members, width};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Expr, MEMBERS, Op, SMALL_MEMBERS, Type};

fn relation(op: Compare) -> IntCC {
    match op {
        Compare::Eq => Equal,
        Compare::Ne => NotEqual,
        Compare::Lt => SignedLessThan,
        Compare::Le => SignedLessThanOrEqual,
        Compare::Gt => SignedGreaterThan,
        Compare::Ge => SignedGreaterThanOrEqual,
    }
}

impl Emitter<'_, '_> {
    pub fn int(&mut self, expr: &Expr) -> Value {
        self.value(expr)[0]
    }

    pub fn bounded(&mut self, expr: &Expr) -> Bounded {
        (self.int(expr), self.facts.range(expr))
    }

    pub fn value(&mut self, expr: &Expr) -> Words {
        if let Some(words) = self.fixed(expr) {
            return words;
        }
        let mut words = match expr.ty {
            Type::Int | Type::Bool | Type::Set => self.releasing(expr, |it| it.compute(expr)),
            Type::List(_) | Type::Tuple(_) => self.compute(expr),
            Type::Graph => self.give_way(&expr.ty),
        };
        if expr.ty == Type::Set && self.is_small_set(expr) {
            words[1] = self.word(0);
        }
        words
    }

    pub fn is_small_set(&self, set: &Expr) -> bool {
        self.facts.range(set).high < 64
    }

    /// The value of what is the same throughout the game, worked out now.
    fn fixed(&mut self, expr: &Expr) -> Option<Words> {
        let param = if let Op::Param(index) = expr.op { Some(index) } else { None };
        let words = match param.and_then(|index| self.stored_params.get(&index)) {
            Some(words) => words.clone(),
            None => {
                let mut words = Vec::new();
                if self.flatten(&self.constants.value(expr)?, &expr.ty, &mut words).is_none() {
                    return Some(self.give_way(&expr.ty));
                }
                self.stored_params.extend(param.map(|index| (index, words.clone())));
                words
            }
        };
        Some(words.into_iter().map(|word| self.word(word)).collect())
    }

    pub fn constant(&mut self, value: &caniwin_lang::Value, ty: &Type) -> Words {
        let mut words = Vec::new();
        match self.flatten(value, ty, &mut words) {
            Some(()) => words.into_iter().map(|word| self.word(word)).collect(),
            None => self.give_way(ty),
        }
    }

    /// `None` if the value holds a graph or a large set, which have no words.
    fn flatten(
        &mut self,
        value: &caniwin_lang::Value,
        ty: &Type,
        words: &mut Vec<i64>,
    ) -> Option<()> {
        match ty {
            Type::Int | Type::Bool => words.push(value.int()),
            Type::Set => {
                words.extend(value.small_set().map(|set| [set as i64, (set >> 64) as i64])?)
            }
            Type::Graph => return None,
            Type::Tuple(types) => {
                let mut members = value.items().iter().zip(types);
                members.try_for_each(|(member, ty)| self.flatten(member, ty, words))?
            }
            Type::List(ty) => {
                let mut items = Vec::new();
                value.items().iter().try_for_each(|item| self.flatten(item, ty, &mut items))?;
                words.extend([self.keep(items), value.items().len() as i64]);
            }
        }
        Some(())
    }

    /// The address of words that live as long as the code.
    pub fn keep(&mut self, words: Vec<i64>) -> i64 {
        let address = words.as_ptr().expose_provenance() as i64;
        self.data.push(words);
        address
    }

    fn compute(&mut self, expr: &Expr) -> Words {
        let (args, can_fail) = (&expr.args[..], self.facts.can_fail(expr));
        match &expr.op {
            Op::Field(index) => self.fields[*index].clone(),
            Op::Local(slot) => self.locals[slot].clone(),
            Op::Turn => smallvec![self.turn],
            Op::Arith(op) => {
                let (a, b) = (self.bounded(&args[0]), self.bounded(&args[1]));
                smallvec![self.arith(*op, a, b, can_fail)]
            }
            Op::Call(builtin) => self.builtin(*builtin, expr),
            Op::Compare(op) if width(&args[0].ty) == 1 => {
                let (a, b) = (self.int(&args[0]), self.int(&args[1]));
                let flag = self.compare(a, relation(*op), b);
                smallvec![self.widen(flag)]
            }
            Op::Not | Op::And | Op::Or | Op::Compare(_) | Op::Contains => {
                let holds = |it: &mut Self, fails| {
                    it.test(expr, false, fails);
                    it.word(1)
                };
                smallvec![self.either(holds, |it| it.word(0))]
            }
            Op::If => self.choose(args),
            Op::Let(slot) => {
                let value = self.value(&args[0]);
                self.locals.insert(*slot, value);
                self.value(&args[1])
            }
            Op::Tuple => args.iter().flat_map(|arg| self.value(arg)).collect(),
            Op::Member(index) if let Type::Tuple(types) = &args[0].ty => {
                members(&self.value(&args[0]), types).swap_remove(*index)
            }
            Op::Index => {
                let list = self.value(&args[0]);
                let index = self.index(&args[1], list[1]);
                self.item(list[0], index, &expr.ty)
            }
            Op::Unpack if let Type::Tuple(types) = &expr.ty => {
                let row = self.value(&args[0]);
                self.exit_when(row[1], NotEqual, types.len() as i64, Exit::Fault);
                self.item(row[0], 0, &expr.ty)
            }
            Op::ToSet => self.collect_set(&args[0], can_fail),
            Op::Union | Op::Intersection | Op::Difference => {
                let (a, b) = (self.value(&args[0]), self.value(&args[1]));
                let combine = |(a, b)| match expr.op {
                    Op::Union => self.or(a, b),
                    Op::Intersection => self.and(a, b),
                    _ => {
                        let kept = self.xor(b, -1);
                        self.and(a, kept)
                    }
                };
                a.into_iter().zip(b).map(combine).collect()
            }
            _ => self.list(expr),
        }
    }

    fn choose(&mut self, args: &[Expr]) -> Words {
        let (otherwise, done) = (self.block(), self.block());
        self.test(&args[0], false, otherwise);
        let results: Vec<_> =
            self.value(&args[1]).into_iter().map(|word| self.variable(word)).collect();
        self.jump(done, otherwise);
        for (&result, word) in results.iter().zip(self.value(&args[2])) {
            self.set(result, word);
        }
        self.enter(done);
        results.into_iter().map(|result| self.word(result)).collect()
    }

    pub fn collect_set(&mut self, source: &Expr, can_fail: bool) -> Words {
        let (low, high) = (self.variable(0), self.variable(0));
        let small = self.is_small_set(source);
        let may_be_large = self.facts.range(source).high > SMALL_MEMBERS.high;
        self.each(source, Order::Written, &mut |it, member| {
            if can_fail {
                it.exit_when(member[0], UnsignedGreaterThan, MEMBERS.high, Exit::Fault);
            }
            if may_be_large {
                it.exit_when(member[0], UnsignedGreaterThan, SMALL_MEMBERS.high, Exit::NoRoom);
            }
            let bit = it.shl(1, member[0]);
            let is_low = it.compare(member[0], UnsignedLessThan, 64);
            let low_bit = if small { bit } else { it.select(is_low, bit, 0) };
            for (word, bit) in [(low, low_bit), (high, it.xor(bit, low_bit))] {
                let joined = it.or(word, bit);
                it.set(word, joined);
            }
        });
        smallvec![self.word(low), self.word(high)]
    }

    /// Jumps to `target` if `condition` comes out as `truth`.
    pub fn test(&mut self, condition: &Expr, truth: bool, target: Block) {
        let args = &condition.args[..];
        match (&condition.op, truth) {
            (Op::Not, _) => self.test(&args[0], !truth, target),
            (Op::And, false) | (Op::Or, true) => {
                args.iter().for_each(|arg| self.test(arg, truth, target))
            }
            (Op::Compare(op), _) if width(&args[0].ty) == 1 => {
                let (a, b) = (self.int(&args[0]), self.int(&args[1]));
                self.jump_when(a, relation(if truth { *op } else { op.negated() }), b, target);
            }
            (Op::Compare(op), _) if truth == (*op == Compare::Ne) => {
                let (a, b) = (self.value(&args[0]), self.value(&args[1]));
                self.jump_if_different(&a, &b, &args[0].ty, target);
            }
            (Op::Contains, true) => {
                let item = self.value(&args[0]);
                self.jump_if_found(&item, &args[1], target);
            }
            (Op::And | Op::Or | Op::Compare(_) | Op::Contains, _) => {
                let next = self.block();
                self.test(condition, !truth, next);
                self.jump(target, next);
            }
            (Op::If, _) => {
                let (otherwise, next) = (self.block(), self.block());
                self.test(&args[0], false, otherwise);
                self.test(&args[1], truth, target);
                self.jump(next, otherwise);
                self.test(&args[2], truth, target);
                self.enter(next);
            }
            _ => {
                let value = self.int(condition);
                self.jump_when(value, if truth { NotEqual } else { Equal }, 0, target);
            }
        }
    }

    pub fn jump_if_different(&mut self, a: &[Value], b: &[Value], ty: &Type, target: Block) {
        match ty {
            Type::List(item) => {
                self.jump_when(a[1], NotEqual, b[1], target);
                self.each_index(a[1], caniwin_lang::MOST_ITEMS as i64, &mut |it, index| {
                    let (a, b) = (it.item(a[0], index, item), it.item(b[0], index, item));
                    it.jump_if_different(&a, &b, item, target);
                });
            }
            Type::Tuple(types) => {
                for ((a, b), ty) in members(a, types).iter().zip(members(b, types)).zip(types) {
                    self.jump_if_different(a, &b, ty, target);
                }
            }
            _ => a.iter().zip(b).for_each(|(&a, &b)| self.jump_when(a, NotEqual, b, target)),
        }
    }
}
