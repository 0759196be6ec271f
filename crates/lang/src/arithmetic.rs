//! Integer arithmetic, defined once for the interpreter, the compiler and every analysis.

use super::Fault;

/// A value, or why there is none.
pub type Computed<T = i64> = Result<T, Fault>;

/// An operation on two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Min,
    Max,
    Gcd,
}

impl Arith {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Computed {
        let inexact_below_zero = || a % b != 0 && (a < 0) != (b < 0);
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div | Self::Mod if b == 0 => return Err(Fault::DivisionByZero),
            Self::Div => {
                a.checked_div(b).map(|quotient| quotient - i64::from(inexact_below_zero()))
            }
            Self::Mod if b == -1 => Some(0),
            Self::Mod => Some(a % b + if inexact_below_zero() { b } else { 0 }),
            Self::Pow if b < 0 => return Err(Fault::NegativeExponent),
            // Beyond 64, only the parity of an exponent can matter.
            Self::Pow => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::Shl | Self::Shr if b < 0 => return Err(Fault::NegativeShift),
            Self::Shl => (i128::from(a) << b.min(64)).try_into().ok(),
            Self::Shr => Some(a >> b.min(63)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
        }
        .ok_or(Fault::Overflow)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Compare {
    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }

    #[inline]
    pub fn apply(self, a: i64, b: i64) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Gt => a > b,
            Self::Ge => a >= b,
        }
    }
}
