//! The Divisor Game by its closed forms, which `docs/shortcuts.md` proves.

pub mod oracle;
pub mod recognise;

use caniwin_core::values::Outcome;

pub(crate) fn outcome(n: i64, misere: bool) -> Outcome {
    // Misère play turns 1, 2 and 3 around and leaves the rest as they are.
    Outcome::win_if((n % 2 == 0) != (misere && n <= 3))
}

pub(crate) fn grundy(n: i64) -> i64 {
    n.trailing_zeros().into()
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::search::{Game, Search};
    use caniwin_core::runtime::Budget;

    struct Divisor {
        misere: bool,
    }

    impl Game for Divisor {
        type Position = i64;
        type Move = ();

        fn moves(
            &self,
            &n: &i64,
            mut visit: impl FnMut((), i64) -> ControlFlow<()>,
        ) -> ControlFlow<()> {
            (1..n).filter(|x| n % x == 0).try_for_each(|x| visit((), n - x))
        }

        fn without_a_move(&self) -> Outcome {
            Outcome::win_if(self.misere)
        }
    }

    #[test]
    fn closed_forms_match_search() {
        let mut normal = Search::new(Divisor { misere: false }, &Budget::default());
        let mut misere = Search::new(Divisor { misere: true }, &Budget::default());
        for n in 1..5000 {
            assert_eq!(normal.outcome(&n), Ok(outcome(n, false)), "{n}");
            assert_eq!(normal.grundy(&n), Ok(grundy(n) as u64), "{n}");
            assert_eq!(misere.outcome(&n), Ok(outcome(n, true)), "{n}");
        }
    }
}
