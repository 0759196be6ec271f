//! Formulas for a sequence that repeats, with its exceptions.

use super::{Head, Term};
use crate::engines::heap::repeat;
use crate::language::arithmetic::{Arith, Compare};

const MOST_EXCEPTIONS: usize = 60;
const LONGEST_LIST: usize = 1000;

/// Whether `subject` is one of `items`, which rise.
fn among(subject: Term, items: Vec<i64>) -> Term {
    match items[..] {
        [] => Head::Truth(false).of([]),
        [only] => subject.compare(Compare::Eq, only),
        _ => Head::Among(items, true).of([subject]),
    }
}

/// Whether the remainder of `subject`, modulo the length of `chosen`, is one of those chosen.
pub(super) fn remainders(subject: Term, chosen: &[bool]) -> Term {
    let remainder = subject.arith(Arith::Mod, chosen.len() as i64);
    let those = |wanted: bool| {
        (0..).zip(chosen).filter(|it| *it.1 == wanted).map(|it| it.0).collect::<Vec<i64>>()
    };
    let (inside, outside) = (those(true), those(false));
    match inside.len().min(outside.len()) {
        2.. if chosen.is_sorted() => remainder.compare(Compare::Ge, inside[0]),
        2.. if chosen.iter().rev().is_sorted() => remainder.compare(Compare::Lt, outside[0]),
        least if least == inside.len() => among(remainder, inside),
        _ => among(remainder, outside).negated(),
    }
}

/// A formula for `values`, which belong to `first` and the numbers after it.
pub(super) fn fit(first: i64, values: &[i64], is_condition: bool) -> Option<Term> {
    let (repeat, saltus) = repeat::observe(values)?;
    let (period, n) = (repeat.period as i64, || Head::Variable(0).of([]));
    let rows = || values.iter().enumerate().map(|(index, &value)| (first + index as i64, value));
    let mut round = vec![0; repeat.period];
    for (at, value) in rows().skip(repeat.preperiod).take(repeat.period) {
        round[at.rem_euclid(period) as usize] =
            value.checked_sub(saltus.checked_mul(at.div_euclid(period))?)?;
    }
    let regular = |at: i64| {
        round[at.rem_euclid(period) as usize]
            .wrapping_add(saltus.wrapping_mul(at.div_euclid(period)))
    };
    let exceptions: Vec<_> =
        rows().take(repeat.preperiod).filter(|&(at, value)| value != regular(at)).collect();
    if is_condition {
        let wins = round.iter().filter(|&&value| value == 1).count();
        let mut term = remainders(n(), &round.iter().map(|&value| value == 1).collect::<Vec<_>>());
        for (head, wanted) in [(Head::And, 0), (Head::Or, 1)] {
            let those =
                among(n(), exceptions.iter().filter(|it| it.1 == wanted).map(|it| it.0).collect());
            let end = exceptions.iter().rfind(|it| it.1 == wanted).map_or(first, |it| it.0 + 1);
            let is_prefix = rows().take((end - first) as usize).all(|it| it.1 == wanted);
            let those =
                if is_prefix && end > first + 1 { n().compare(Compare::Lt, end) } else { those };
            term = if wanted == 0 { those.negated() } else { those }.join(head, term);
        }
        let is_short = term.cost() as usize
            <= 4 * (MOST_EXCEPTIONS + wins.min(round.len() - wins).min(LONGEST_LIST) + 10);
        return is_short.then_some(term);
    }
    let remainder = || n().arith(Arith::Mod, period);
    let mut term = if period == 1 {
        Term::number(round[0])
    } else {
        Head::Lookup(round.clone()).of([remainder()])
    };
    if saltus != 0 {
        let rounds =
            Head::Arith(Arith::Mul).of([Term::number(saltus), n().arith(Arith::Div, period)]);
        term = Head::Arith(Arith::Add).of([term, rounds]);
    }
    if exceptions.len() <= 8 {
        let except = |rest, &(at, value): &(i64, i64)| {
            Head::If.of([n().compare(Compare::Eq, at), Term::number(value), rest])
        };
        term = exceptions.iter().rev().fold(term, except);
    } else {
        let index = if first == 0 { n() } else { n().arith(Arith::Sub, first) };
        let early = Head::Lookup(values[..repeat.preperiod].into()).of([index]);
        term =
            Head::If.of([n().compare(Compare::Lt, first + repeat.preperiod as i64), early, term]);
    }
    (term.cost() as usize <= 4 * LONGEST_LIST).then_some(term)
}
