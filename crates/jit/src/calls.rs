//! Built-in functions. A few have code of their own, and the rest call their entry in the table.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::smallvec;

use super::Exit;
use super::emitter::Emitter;
use super::runtime::{self, Argument, CallSite};
use super::words::{Words, width};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::builtins::{Builtin, Meaning, Takes};
use caniwin_lang::{Expr, Op, Type};

/// Below this, the floor of a double's square root is exact.
const EXACT_ROOTS: i64 = 1 << 52;

impl Emitter<'_, '_> {
    pub fn builtin(&mut self, builtin: Builtin, call: &Expr) -> Words {
        let first = &call.args[0];
        let number = match builtin {
            Builtin::Divisors | Builtin::Factors | Builtin::Digits => {
                let n = self.int(first);
                return self.expansion(builtin, n);
            }
            Builtin::Sorted => {
                let list = self.collect(first);
                self.call(runtime::sort, list[0], list[1], 0);
                return list;
            }
            Builtin::Cells if !self.facts.can_fail(call) => return self.collect(call),
            Builtin::CellsAround if call.fixed_steps().is_some() => return self.collect(call),
            _ if let Some(graph) = self.fixed_graph(call) => return self.vertex_set(&graph, call),
            Builtin::ReachableCells if let Some(shape) = self.floodable(call) => {
                return self.flood(shape, call);
            }
            Builtin::Height => self.value(first)[1],
            Builtin::Width if !self.facts.can_fail(call) => self.board_width(first),
            Builtin::Inside => self.inside(call),
            Builtin::Len => self.len(first),
            Builtin::Count => self.count(&call.args[1], first),
            Builtin::Any => self.quantify(first, true),
            Builtin::All => self.quantify(first, false),
            Builtin::Sum => self.sum(call),
            Builtin::Xor => self.reduce(call, Arith::Xor, 0),
            Builtin::Min => self.reduce(call, Arith::Min, i64::MAX),
            Builtin::Max => self.reduce(call, Arith::Max, i64::MIN),
            Builtin::Distinct => self.distinct(first),
            Builtin::Mex => {
                let items = self.collect(first);
                self.call(runtime::mex, items[0], items[1], 0)
            }
            _ if matches!(builtin.definition().meaning, Meaning::OfInt(_)) => {
                self.of_int(builtin, call)
            }
            _ => return self.through_table(builtin, call),
        };
        smallvec![number]
    }

    fn of_int(&mut self, builtin: Builtin, call: &Expr) -> Value {
        let (n, range) = self.bounded(&call.args[0]);
        let can_fail = self.facts.can_fail(call);
        let mut fail_when = |relation, bound: i64| {
            if can_fail {
                self.exit_when(n, relation, bound, Exit::Fault);
            }
        };
        match builtin {
            Builtin::Abs => {
                fail_when(Equal, i64::MIN);
                self.builder.ins().iabs(n)
            }
            Builtin::Popcount => {
                fail_when(SignedLessThan, 0);
                self.builder.ins().popcnt(n)
            }
            Builtin::V2 => {
                fail_when(Equal, 0);
                self.builder.ins().ctz(n)
            }
            Builtin::Isqrt if range.high < EXACT_ROOTS => {
                fail_when(SignedLessThan, 0);
                self.root(n)
            }
            Builtin::IsSquare if range.high < EXACT_ROOTS => {
                let natural = self.max(n, 0);
                let root = self.root(natural);
                let square = self.mul(root, root);
                let flag = self.compare(square, Equal, n);
                self.widen(flag)
            }
            Builtin::IsPow2 => {
                let natural = self.max(n, 0);
                let bits = self.builder.ins().popcnt(natural);
                let flag = self.compare(bits, Equal, 1);
                self.widen(flag)
            }
            Builtin::IsPrime => self.call(runtime::is_prime, n, 0, 0),
            _ => {
                let result = self.call(runtime::of_int, builtin as i64, n, 0);
                self.fault_if_helper_failed();
                result
            }
        }
    }

    fn root(&mut self, n: Value) -> Value {
        let real = self.builder.ins().fcvt_from_sint(F64, n);
        let root = self.builder.ins().sqrt(real);
        self.builder.ins().fcvt_to_sint_sat(I64, root)
    }

    /// Stores the arguments in an arena, where the helper replaces them by the result.
    fn through_table(&mut self, builtin: Builtin, call: &Expr) -> Words {
        let mark = self.mark();
        let (mut arguments, mut words) = (Vec::new(), Words::new());
        for (argument, takes) in call.args.iter().zip(builtin.definition().takes) {
            if takes.is_collection() {
                words.extend(self.collect(argument));
                arguments.push(Argument::Stored(Type::list(argument.item_type().clone())));
            } else if let (Takes::Board, Op::Field(field)) = (takes, &argument.op)
                && builtin.definition().reads_only_shape
                && let Some(shape) = self.shape_of_field(*field)
            {
                arguments.push(Argument::Fixed(shape.grid_of(std::iter::repeat(0))));
            } else if let Some(value) = self.constants.value(argument) {
                arguments.push(Argument::Fixed(value));
            } else {
                words.extend(self.value(argument));
                arguments.push(Argument::Stored(argument.ty.clone()));
            }
        }
        let address = self.allocate(words.len() as i64);
        for (index, word) in words.into_iter().enumerate() {
            self.store(address, index, word);
        }
        self.call_sites.push(CallSite { builtin, arguments, result: call.ty.clone() });
        let site = self.call_sites.len() as i64 - 1;
        self.fill_arena(address, |emitter, room| {
            let written = emitter.call(runtime::through_table, site, address, room);
            emitter.fault_if_helper_failed();
            written
        });
        let result = (0..width(&call.ty)).map(|word| self.load(address, word)).collect();
        if matches!(call.ty, Type::Int | Type::Bool | Type::Set) {
            self.release(mark);
        }
        result
    }
}
