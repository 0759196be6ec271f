//! Ranges of integers.

use std::fmt;

/// The integers from `low` to `high`, both included. It is empty when `high` is below `low`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);
    pub const EMPTY: Self = Self::new(i64::MAX, i64::MIN);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    pub const fn from(low: i64) -> Self {
        Self::new(low, i64::MAX)
    }

    pub const fn up_to(high: i64) -> Self {
        Self::new(i64::MIN, high)
    }

    pub fn is_empty(self) -> bool {
        self.high < self.low
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn covers(self, other: Self) -> bool {
        other.is_empty() || (self.low <= other.low && other.high <= self.high)
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The least interval that covers both.
    pub fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    /// The same numbers, in rising runs that don't touch.
    pub fn merge(mut runs: Vec<Self>) -> Vec<Self> {
        runs.retain(|run| !run.is_empty());
        runs.sort_unstable_by_key(|run| run.low);
        runs.dedup_by(|later, earlier| {
            let touches = later.low <= earlier.high.saturating_add(1);
            earlier.high = if touches { earlier.high.max(later.high) } else { earlier.high };
            touches
        });
        runs
    }

    pub fn count(self) -> u128 {
        (i128::from(self.high) - i128::from(self.low) + 1).max(0) as u128
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |value: i64, open| if value == open { String::new() } else { value.to_string() };
        write!(f, "{}..{}", end(self.low, i64::MIN), end(self.high, i64::MAX))
    }
}
