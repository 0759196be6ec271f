//! Which way an expression moves as its variables do.

use super::Facts;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// Rising and falling include staying the same. A rising condition never goes from true to false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Flat,
    Rising,
    Falling,
    Unknown,
}

impl Trend {
    pub fn of(expr: &Expr, facts: &Facts, variables: &impl Fn(&Op) -> Self) -> Self {
        if !expr.mentions(&|op| variables(op) != Self::Flat) {
            return Self::Flat;
        }
        let arg = |index: usize| Self::of(&expr.args[index], facts, variables);
        let at_least = |index: usize, least| facts.range(&expr.args[index]).low >= least;
        match expr.op {
            _ if expr.args.is_empty() => variables(&expr.op),
            Op::Not => arg(0).reversed(),
            Op::And
            | Op::Or
            | Op::Arith(Arith::Add | Arith::Min | Arith::Max)
            | Op::Call(Builtin::Isqrt) => (0..expr.args.len()).map(arg).fold(Self::Flat, Self::and),
            Op::Arith(Arith::Mul | Arith::Shl) if at_least(0, 0) && at_least(1, 0) => {
                arg(0).and(arg(1))
            }
            Op::Arith(Arith::Pow) if at_least(0, 1) || (at_least(0, 0) && at_least(1, 1)) => {
                arg(0).and(arg(1))
            }
            Op::Arith(Arith::Div) if at_least(1, 1) => match arg(1) {
                divisor if divisor == Self::Flat || at_least(0, 0) => {
                    arg(0).and(divisor.reversed())
                }
                _ => Self::Unknown,
            },
            Op::Arith(Arith::Shr) if arg(1) == Self::Flat => arg(0),
            Op::Arith(Arith::Sub) | Op::Compare(Compare::Gt | Compare::Ge) => {
                arg(0).and(arg(1).reversed())
            }
            Op::Compare(Compare::Lt | Compare::Le) if expr.args[0].ty == Type::Int => {
                arg(1).and(arg(0).reversed())
            }
            _ => Self::Unknown,
        }
    }

    pub fn never_falls(self) -> bool {
        matches!(self, Self::Flat | Self::Rising)
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::Rising => Self::Falling,
            Self::Falling => Self::Rising,
            other => other,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Flat, only) | (only, Self::Flat) => only,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}
