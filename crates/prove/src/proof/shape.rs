//! Which expressions can't fail, as can be seen without a prover. Integers are unbounded here.

use caniwin_lang::arithmetic::Arith;
use caniwin_lang::builtins::Failure;
use caniwin_lang::{Builtin, Expr, Interval, Op, Type};

use super::encode::Encoder;
use caniwin_solve::space::outer_range;

impl Encoder<'_> {
    /// Whether `expr` has a value for all that the declared ranges allow.
    pub fn is_total(&mut self, expr: &Expr) -> bool {
        self.constant(expr).is_some()
            || self.is_safe_operation(expr) && expr.args.iter().all(|arg| self.is_total(arg))
    }

    /// Whether the outermost operation of `expr` works whenever its arguments do.
    pub fn is_safe_operation(&mut self, expr: &Expr) -> bool {
        let args = &expr.args[..];
        match &expr.op {
            Op::Arith(Arith::Div | Arith::Mod) => {
                let is_constant = self.integer(&args[1]).is_some_and(|divisor| divisor != 0);
                is_constant || self.is_at_least(&args[1], 1)
            }
            Op::Arith(Arith::Pow | Arith::Shl | Arith::Shr) => self.is_at_least(&args[1], 0),
            Op::Call(Builtin::Min | Builtin::Max) => {
                args[0].op == Op::List && !args[0].args.is_empty()
            }
            Op::Call(builtin) => match builtin.failure() {
                Failure::Never | Failure::Overflow(_) => true,
                Failure::Outside(space) => self.least(&args[0]).is_some_and(|least| {
                    space.iter().any(|part| part.covers(Interval::from(least)))
                }),
                Failure::Sometimes(_) => false,
            },
            Op::Index | Op::Without | Op::Unpack | Op::ToSet => false,
            Op::Const(_) | Op::Param(_) | Op::Field(_) | Op::Local(_) | Op::Turn => true,
            Op::Arith(_) | Op::Compare(_) | Op::Not | Op::And | Op::Or | Op::If | Op::Let(_) => {
                true
            }
            Op::Range | Op::Candidates | Op::For(_) | Op::Filter | Op::Yield => true,
            Op::List | Op::Tuple | Op::Member(_) | Op::Concat | Op::Repeat | Op::Slice => true,
            Op::Reversed | Op::Union | Op::Intersection | Op::Difference | Op::Contains => true,
        }
    }

    fn integer(&mut self, expr: &Expr) -> Option<i64> {
        self.constant(expr)?.as_int()
    }

    fn is_at_least(&mut self, expr: &Expr, bound: i64) -> bool {
        self.least(expr).is_some_and(|least| least >= bound)
    }

    /// A number that an integer expression is never below.
    fn least(&mut self, expr: &Expr) -> Option<i64> {
        if expr.ty != Type::Int {
            return None;
        } else if let Some(value) = self.integer(expr) {
            return Some(value);
        }
        let declared =
            |declaration| Some(outer_range(declaration).low).filter(|&low| low > i64::MIN);
        match (&expr.op, &expr.args[..]) {
            (Op::Param(index), _) => declared(self.program.params().nth(*index)?),
            (Op::Field(index), _) => declared(self.program.fields().nth(*index)?),
            (Op::Call(Builtin::Abs | Builtin::Isqrt | Builtin::Len), _) => Some(0),
            (Op::Arith(op), [left, right]) => {
                let (a, b) = (self.least(left), self.least(right));
                match op {
                    Arith::Add => a?.checked_add(b?),
                    Arith::Sub => a?.checked_sub(self.integer(right)?),
                    Arith::Mul if a? >= 0 && b? >= 0 => a?.checked_mul(b?),
                    Arith::Div if a? >= 0 && b? >= 1 => Some(0),
                    Arith::Mod if b? >= 1 => Some(0),
                    Arith::Min => Some(a?.min(b?)),
                    Arith::Max => a.max(b),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
