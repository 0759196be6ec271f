//! The Divisor Game by its closed forms, which `docs/engines.md` proves.

pub(crate) mod oracle;
pub(crate) mod recognise;

use std::ops::ControlFlow;

use crate::engines::search::Game;
use crate::runtime::numbers;
use crate::values::Outcome;

/// The Divisor Game (LeetCode 1025): subtract a divisor of n that is below n.
///
/// A position is n, which is at least 1 and below 2^63.
#[derive(Clone, Copy, Debug, Default)]
pub struct DivisorGame {
    misere: bool,
}

impl DivisorGame {
    /// Normal play: whoever can't move loses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Misère play: whoever can't move wins.
    pub fn misere(self) -> Self {
        Self { misere: true }
    }
}

impl Game for DivisorGame {
    type Position = i64;
    type Move = i64;

    fn moves(
        &self,
        &n: &i64,
        mut visit: impl FnMut(i64, i64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let divisors = numbers::divisors(n.max(1) as u64);
        divisors.into_iter().filter(|&x| x < n).try_for_each(|x| visit(x, n - x))
    }

    fn without_a_move(&self) -> Outcome {
        Outcome::win_if(self.misere)
    }
}

pub(crate) fn outcome(n: i64, misere: bool) -> Outcome {
    // Misère play turns 1, 2 and 3 around and leaves the rest as they are.
    Outcome::win_if((n % 2 == 0) != (misere && n <= 3))
}

pub(crate) fn grundy(n: i64) -> i64 {
    n.trailing_zeros().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Budget, Search};

    #[test]
    fn closed_forms_match_search() {
        let mut normal = Search::new(DivisorGame::new(), &Budget::default());
        let mut misere = Search::new(DivisorGame::new().misere(), &Budget::default());
        for n in 1..5000 {
            assert_eq!(normal.outcome(&n), Ok(outcome(n, false)), "{n}");
            assert_eq!(normal.grundy(&n), Ok(grundy(n) as u64), "{n}");
            assert_eq!(misere.outcome(&n), Ok(outcome(n, true)), "{n}");
        }
    }
}
