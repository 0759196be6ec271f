//! Integer arithmetic, defined once for the interpreter, the compiler and every analysis.

use crate::runtime::numbers;

/// A value, or why there is none.
pub(crate) type Computed<T = i64> = Result<T, &'static str>;

pub(crate) const OVERFLOW: &str = "the result overflows 64 bits";

/// An operation on two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arith {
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
            Self::Div | Self::Mod if b == 0 => return Err("division by zero"),
            Self::Div => {
                a.checked_div(b).map(|quotient| quotient - i64::from(inexact_below_zero()))
            }
            Self::Mod if b == -1 => Some(0),
            Self::Mod => Some(a % b + if inexact_below_zero() { b } else { 0 }),
            Self::Pow if b < 0 => return Err("the exponent is negative"),
            // Beyond 64, only the parity of an exponent can matter.
            Self::Pow => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::Shl | Self::Shr if b < 0 => return Err("the shift is negative"),
            Self::Shl => (i128::from(a) << b.min(64)).try_into().ok(),
            Self::Shr => Some(a >> b.min(63)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
        }
        .ok_or(OVERFLOW)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Compare {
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

/// A function of one integer. Tests give 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Abs,
    Isqrt,
    Popcount,
    V2,
    IsPrime,
    IsSquare,
    IsPow2,
    IsFib,
}

impl Unary {
    pub const ALL: [(&'static str, Self); 8] = [
        ("abs", Self::Abs),
        ("isqrt", Self::Isqrt),
        ("popcount", Self::Popcount),
        ("v2", Self::V2),
        ("is_prime", Self::IsPrime),
        ("is_square", Self::IsSquare),
        ("is_pow2", Self::IsPow2),
        ("is_fib", Self::IsFib),
    ];

    pub fn is_test(self) -> bool {
        matches!(self, Self::IsPrime | Self::IsSquare | Self::IsPow2 | Self::IsFib)
    }

    pub fn apply(self, n: i64) -> Computed {
        Ok(match self {
            Self::Abs => n.checked_abs().ok_or(OVERFLOW)?,
            Self::Isqrt => n.checked_isqrt().ok_or("`isqrt` of a negative number")?,
            Self::Popcount if n < 0 => return Err("`popcount` of a negative number"),
            Self::Popcount => n.count_ones().into(),
            Self::V2 if n == 0 => return Err("`v2(0)` is undefined"),
            Self::V2 => n.trailing_zeros().into(),
            Self::IsPrime => (n > 1 && num_prime::nt_funcs::is_prime64(n as u64)).into(),
            Self::IsSquare => n.checked_isqrt().is_some_and(|root| root * root == n).into(),
            Self::IsPow2 => (n > 0 && n.count_ones() == 1).into(),
            Self::IsFib => FIBONACCI.binary_search(&n).is_ok().into(),
        })
    }
}

const FIBONACCI: [i64; 93] = {
    let mut numbers = [1; 93];
    numbers[0] = 0;
    let mut index = 2;
    while index < numbers.len() {
        numbers[index] = numbers[index - 1] + numbers[index - 2];
        index += 1;
    }
    numbers
};

/// A function from an integer to a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expansion {
    Divisors,
    Factors,
    Digits,
}

impl Expansion {
    pub const ALL: [(&'static str, Self); 3] =
        [("divisors", Self::Divisors), ("factors", Self::Factors), ("digits", Self::Digits)];

    pub fn apply(self, n: i64) -> Computed<smallvec::SmallVec<[i64; 64]>> {
        match self {
            Self::Divisors if n < 1 => Err("`divisors` needs a number from 1 up"),
            Self::Divisors => Ok(numbers::divisors(n as u64)),
            Self::Factors if n < 1 => Err("`factors` needs a number from 1 up"),
            Self::Factors => Ok(numbers::factors(n as u64)[..].into()),
            Self::Digits if n < 0 => Err("`digits` of a negative number"),
            Self::Digits => {
                let places = (0..=n.checked_ilog10().unwrap_or(0)).rev();
                Ok(places.map(|place| n / 10i64.pow(place) % 10).collect())
            }
        }
    }
}
