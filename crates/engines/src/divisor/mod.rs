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
    use super::*;
    use caniwin_core::runtime::numbers::mex;

    #[test]
    fn closed_forms_match_the_definition() {
        let (mut values, mut misere_wins) = (vec![0], vec![false]);
        for n in 1..5000 {
            let options: Vec<usize> = (1..n).filter(|x| n % x == 0).map(|x| n - x).collect();
            values.push(mex(&options.iter().map(|&left| values[left]).collect::<Vec<_>>()));
            misere_wins.push(options.is_empty() || options.iter().any(|&left| !misere_wins[left]));
            assert_eq!(grundy(n as i64), values[n], "{n}");
            assert_eq!(outcome(n as i64, false), Outcome::win_if(values[n] != 0), "{n}");
            assert_eq!(outcome(n as i64, true), Outcome::win_if(misere_wins[n]), "{n}");
        }
    }
}
