//! Writes sums as people do: `2 * n + 1` rather than `n + (n + 1)`.

use super::term::{Head, Term};
use caniwin_lang::arithmetic::Arith;

#[derive(Default)]
struct Sum {
    /// Each term that is no sum, with its multiple.
    multiples: Vec<(Term, i64)>,
    constant: i64,
}

impl Sum {
    /// `None` on an overflow.
    fn add(&mut self, term: &Term, times: i64) -> Option<()> {
        let number = |index: usize| {
            if let Head::Number(number) = term.args[index].head { Some(number) } else { None }
        };
        match term.head {
            Head::Number(number) => {
                self.constant = self.constant.checked_add(number.checked_mul(times)?)?
            }
            Head::Arith(op @ (Arith::Add | Arith::Sub)) => {
                self.add(&term.args[0], times)?;
                self.add(
                    &term.args[1],
                    if op == Arith::Add { times } else { times.checked_neg()? },
                )?;
            }
            Head::Arith(Arith::Mul) if let Some(factor) = number(0) => {
                self.add(&term.args[1], times.checked_mul(factor)?)?
            }
            Head::Arith(Arith::Mul) if let Some(factor) = number(1) => {
                self.add(&term.args[0], times.checked_mul(factor)?)?
            }
            _ => match self.multiples.iter_mut().find(|(known, _)| known == term) {
                Some((_, multiple)) => *multiple = multiple.checked_add(times)?,
                None => self.multiples.push((term.clone(), times)),
            },
        }
        Some(())
    }

    /// What is added comes before what is taken away. `None` if nothing is added.
    fn term(self) -> Option<Term> {
        let scaled = |(term, multiple): (Term, i64)| match multiple.abs() {
            1 => (term, multiple),
            size => (Head::Arith(Arith::Mul).of([Term::number(size), term]), multiple),
        };
        let constant = (Term::number(self.constant.checked_abs()?), self.constant);
        let terms = self.multiples.into_iter().map(scaled).chain([constant]);
        let mut terms: Vec<(Term, i64)> = terms.filter(|&(_, sign)| sign != 0).collect();
        terms.sort_by_key(|&(_, sign)| sign < 0);
        let mut terms = terms.into_iter();
        let (first, _) = terms.next().filter(|&(_, sign)| sign > 0)?;
        Some(terms.fold(first, |sum, (term, sign)| {
            Head::Arith(if sign > 0 { Arith::Add } else { Arith::Sub }).of([sum, term])
        }))
    }
}

impl Term {
    pub(super) fn tidied(&self) -> Self {
        let inside = self.head.clone().of(self.args.iter().map(Self::tidied).collect::<Vec<_>>());
        let mut sum = Sum::default();
        let is_sum = matches!(self.head, Head::Arith(Arith::Add | Arith::Sub));
        is_sum.then(|| sum.add(&inside, 1).and_then(|()| sum.term())).flatten().unwrap_or(inside)
    }
}
