//! Smith's values: Grundy values for impartial games in which play may go on for ever.

use std::fmt;
use std::sync::Arc;

use super::Outcome;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Smith {
    /// The game equals a Nim heap of this size.
    Finite(u64),
    /// It equals none. These are the finite values of its options, rising.
    Infinite(Arc<[u64]>),
}

impl Smith {
    pub const ZERO: Self = Self::Finite(0);

    pub fn infinite(options: impl IntoIterator<Item = u64>) -> Self {
        let mut values = Vec::from_iter(options);
        values.sort_unstable();
        values.dedup();
        Self::Infinite(values.into())
    }

    pub fn finite(&self) -> Option<u64> {
        if let Self::Finite(value) = *self { Some(value) } else { None }
    }

    /// The finite values of the options, if its own is infinite.
    pub fn loopy(&self) -> Option<&[u64]> {
        if let Self::Infinite(options) = self { Some(options) } else { None }
    }

    /// Whether a move is sure to lead to `value`.
    pub fn can_reach(&self, value: u64) -> bool {
        match self {
            Self::Finite(own) => value < *own,
            Self::Infinite(options) => options.binary_search(&value).is_ok(),
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Finite(first), Self::Finite(second)) => Self::Finite(first ^ second),
            (Self::Finite(heap), Self::Infinite(options))
            | (Self::Infinite(options), Self::Finite(heap)) => {
                Self::infinite(options.iter().map(|option| option ^ heap))
            }
            (Self::Infinite(_), Self::Infinite(_)) => Self::infinite([]),
        }
    }

    /// The parts of a sum in which a move may win, each with the value that it must leave there.
    pub fn targets(parts: &[Self]) -> impl Iterator<Item = (usize, u64)> {
        let xor = parts.iter().filter_map(Self::finite).fold(0, |xor, value| xor ^ value);
        let infinite = parts.iter().filter(|value| value.finite().is_none()).count();
        // A winning move leaves no infinite part.
        parts.iter().enumerate().filter_map(move |(index, own)| match (own.finite(), infinite) {
            (Some(own), 0) => Some((index, xor ^ own)),
            (None, 1) => Some((index, xor)),
            _ => None,
        })
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Infinite(_) if !self.can_reach(0) => Outcome::Draw,
            _ => Outcome::win_if(self.can_reach(0)),
        }
    }
}

/// Shows an infinite value by the finite values of its options: `∞`, `∞(0)`, `∞(1,2)`.
pub struct Infinity<'a>(pub &'a [u64]);

impl fmt::Display for Infinity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => f.write_str("∞"),
            options => {
                write!(f, "∞({})", Vec::from_iter(options.iter().map(u64::to_string)).join(","))
            }
        }
    }
}
