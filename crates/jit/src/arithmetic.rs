//! Integer operations. The common cases are inline, and the rest call the interpreter's own code.

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;
use super::{Exit, runtime};
use caniwin_lang::Interval;
use caniwin_lang::arithmetic::Arith;

/// An integer in a register, and the range that it is known to lie in.
pub(super) type Bounded = (Value, Interval);

impl Emitter<'_, '_> {
    pub fn arith(
        &mut self,
        op: Arith,
        (a, of_a): Bounded,
        (b, of_b): Bounded,
        can_fail: bool,
    ) -> Value {
        match op {
            Arith::Add | Arith::Sub | Arith::Mul if can_fail => self.checked(op, a, b),
            Arith::Add => self.add(a, b),
            Arith::Sub => self.sub(a, b),
            Arith::Mul => self.mul(a, b),
            Arith::And => self.and(a, b),
            Arith::Or => self.or(a, b),
            Arith::Xor => self.xor(a, b),
            Arith::Min => self.min(a, b),
            Arith::Max => self.max(a, b),
            Arith::Div | Arith::Mod if of_b.low > 0 => self.divide(op, (a, of_a), (b, of_b)),
            Arith::Div | Arith::Mod => self.either(
                |it, rare| {
                    it.builder.set_cold_block(rare);
                    it.jump_when(b, SignedLessThan, 1, rare);
                    it.divide(op, (a, of_a), (b, of_b))
                },
                |it| it.helped(op, a, b),
            ),
            Arith::Shr => {
                if can_fail {
                    self.exit_when(b, SignedLessThan, 0, Exit::Fault);
                }
                let places = if of_b.high > 63 { self.min(b, 63) } else { b };
                self.sar(a, places)
            }
            Arith::Shl => self.shift_left(a, b, can_fail),
            Arith::Pow => match (self.known(a), self.known(b)) {
                (_, Some(exponent @ 1..=4)) => (1..exponent).fold(a, |power, _| {
                    self.arith(Arith::Mul, (power, Interval::ALL), (a, of_a), can_fail)
                }),
                (Some(2), _) => {
                    let one = self.word(1);
                    self.shift_left(one, b, can_fail)
                }
                _ => self.helped(op, a, b),
            },
            Arith::Gcd => self.helped(op, a, b),
        }
    }

    pub fn checked(&mut self, op: Arith, a: Value, b: Value) -> Value {
        let (result, overflows) = match op {
            Arith::Add => self.builder.ins().sadd_overflow(a, b),
            Arith::Sub => self.builder.ins().ssub_overflow(a, b),
            _ => self.builder.ins().smul_overflow(a, b),
        };
        let fault = self.exit(Exit::Fault);
        self.jump_if(overflows, fault);
        result
    }

    fn shift_left(&mut self, a: Value, places: Value, can_fail: bool) -> Value {
        let shifted = self.shl(a, places);
        if !can_fail {
            return shifted;
        }
        self.either(
            |it, rare| {
                it.builder.set_cold_block(rare);
                it.jump_when(places, UnsignedGreaterThan, 63, rare);
                let back = it.sar(shifted, places);
                it.jump_when(back, NotEqual, a, rare);
                shifted
            },
            |it| it.helped(Arith::Shl, a, places),
        )
    }

    fn helped(&mut self, op: Arith, a: Value, b: Value) -> Value {
        let code = runtime::HELPED.iter().take_while(|&&it| it != op).count();
        let result = self.call(runtime::binary, code as i64, a, b);
        self.fault_if_helper_failed();
        result
    }

    pub fn fault_if_helper_failed(&mut self) {
        let failed = self.load(self.runtime, 0);
        self.exit_when(failed, NotEqual, 0, Exit::Fault);
    }

    /// Division by a positive number. For negative `a`, the floor of `a / b` is `!(!a / b)`.
    fn divide(&mut self, op: Arith, (a, of_a): Bounded, (b, of_b): Bounded) -> Value {
        let sign = if of_a.low < 0 { self.sar(a, 63) } else { self.word(0) };
        let natural = self.xor(a, sign);
        let narrow = |it: &mut Self| {
            let [a, b] = [natural, b].map(|value| it.builder.ins().ireduce(I32, value));
            let quotient = it.builder.ins().udiv(a, b);
            it.widen(quotient)
        };
        let quotient = match self.known(b) {
            Some(divisor @ 1..) if op == Arith::Mod && divisor.count_ones() == 1 => {
                return self.and(a, divisor - 1);
            }
            Some(divisor @ 1..) => self.divide_by_constant(natural, divisor as u64),
            _ if of_a.high.max(!of_a.low).max(of_b.high) <= u32::MAX.into() => narrow(self),
            // Many processors divide 32 bits several times as fast.
            _ => self.either(
                |it, wide| {
                    let both = it.or(natural, b);
                    it.jump_when(both, UnsignedGreaterThan, i64::from(u32::MAX), wide);
                    narrow(it)
                },
                |it| it.builder.ins().udiv(natural, b),
            ),
        };
        let quotient = self.xor(quotient, sign);
        if op == Arith::Div {
            return quotient;
        }
        let whole = self.mul(quotient, b);
        self.sub(a, whole)
    }

    /// Granlund and Montgomery's multiplication, which is exact for `natural` below 2^63.
    pub fn divide_by_constant(&mut self, natural: Value, divisor: u64) -> Value {
        let log = i64::from(divisor.ilog2());
        if divisor.is_power_of_two() {
            return self.shr(natural, log);
        }
        let factor = self.word(((1u128 << (64 + log)) / u128::from(divisor) + 1) as i64);
        let high = self.builder.ins().umulhi(natural, factor);
        self.shr(high, log)
    }
}
