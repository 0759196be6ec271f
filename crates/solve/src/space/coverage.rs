//! Which inputs were tried.

use std::fmt;

use super::Space;
use crate::refusal::Refusal;
use caniwin_core::runtime::Error;
use caniwin_lang::{Interval, show_character};

/// Of the characters of a text.
const MOST_LISTED: usize = 26;

/// The inputs that a statement was checked on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// The name, least and greatest value of each integer input that varied. For a list or set `a`
    /// that varied, `len(a)` is its length and `a[]` its items.
    pub ranges: Vec<(String, i64, i64)>,
    /// For each of those that holds the codes of a text or a board, the characters that occurred.
    pub characters: Vec<(String, String)>,
    /// How many combinations of inputs there were.
    pub positions: u64,
    /// Whether only some of the combinations within those ranges were tried.
    pub is_sparse: bool,
}

impl Coverage {
    pub(super) fn add_range(&mut self, name: String, range: Interval) {
        self.ranges.push((name, range.low, range.high));
    }

    /// The characters behind one of its ranges, in rising order, if it is of a text or a board.
    #[doc(hidden)]
    pub fn characters_of(&self, name: &str) -> Option<&str> {
        self.characters.iter().find(|(own, _)| own == name).map(|(_, met)| met.as_str())
    }

    /// `n in 0..20, s[] in "ab"`
    #[doc(hidden)]
    pub fn show_ranges(&self) -> String {
        let show = |(name, low, high): &(String, i64, i64)| match self.characters_of(name) {
            Some(met) if met.chars().count() <= MOST_LISTED => format!("{name} in {met:?}"),
            Some(met) => {
                let [low, high] = [*low, *high].map(show_character);
                format!("{name} among {} characters in {low}..{high}", met.chars().count())
            }
            None => format!("{name} in {low}..{high}"),
        };
        self.ranges.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    /// The error for a statement that nothing tested.
    #[doc(hidden)]
    pub fn nothing_allowed(&self) -> Error {
        Refusal::NoneAllowed(self.to_string()).into()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} position{}", self.positions, if self.positions == 1 { "" } else { "s" })?;
        if !self.ranges.is_empty() {
            write!(f, ", {}", self.show_ranges())?;
        }
        if self.is_sparse {
            f.write_str(", but not every combination of those")?;
        }
        Ok(())
    }
}

impl Space {
    /// A whole box, in which the rules allow this many `positions`.
    pub fn coverage(&self, ranges: &[Interval], positions: u64) -> Coverage {
        let mut coverage = Coverage { positions, ..Coverage::default() };
        for (name, &range) in self.names().into_iter().zip(ranges) {
            coverage.add_range(name, range);
        }
        coverage
    }
}
