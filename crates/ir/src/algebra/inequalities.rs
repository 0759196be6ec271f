//! Shows that linear inequalities have no solution in integers, by Fourier-Motzkin elimination.
//!
//! It is sound but not complete: a system that is too large, or solved by fractions, counts as solvable.

use num_integer::Integer;
use smallvec::SmallVec;

use super::Allowance;

const MOST_ROWS: usize = 256;
/// How many choices among alternatives one question may try.
const MOST_BRANCHES: usize = 48;

/// `constant` plus the multiples of the unknowns is at least zero.
#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub constant: i128,
    /// Each unknown's number, and its multiple.
    pub terms: SmallVec<[(usize, i128); 4]>,
}

#[derive(Clone)]
pub(super) enum Formula {
    Row(Row),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Row {
    fn multiple(&self, unknown: usize) -> i128 {
        self.terms.iter().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    /// With a common factor taken out. Rounding the constant down keeps every solution in integers.
    fn reduced(mut self) -> Self {
        self.terms.retain(|term| term.1 != 0);
        self.terms.sort_unstable();
        let factor = self.terms.iter().fold(0, |factor, term| term.1.gcd(&factor));
        if factor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= factor);
            self.constant = self.constant.div_euclid(factor);
        }
        self
    }

    /// What follows from a lower and an upper bound on `unknown`, unless its numbers are too large.
    fn joining(lower: &Self, upper: &Self, unknown: usize) -> Option<Self> {
        let mut sum = Self { constant: 0, terms: SmallVec::new() };
        for (row, times) in [(lower, -upper.multiple(unknown)), (upper, lower.multiple(unknown))] {
            let scaled =
                |value: i128| value.checked_mul(times).filter(|it| it.abs_diff(0) < 1 << 120);
            sum.constant += scaled(row.constant)?;
            for &(other, multiple) in &row.terms {
                match sum.terms.iter_mut().find(|term| term.0 == other) {
                    Some(term) => term.1 += scaled(multiple)?,
                    None => sum.terms.push((other, scaled(multiple)?)),
                }
            }
        }
        Some(sum.reduced())
    }
}

/// Whether the `formulas` can't all hold. The alternatives of the last are tried first.
pub(super) fn contradict<'a>(
    formulas: impl Iterator<Item = &'a Formula>,
    allowance: &Allowance,
) -> bool {
    let mut system = System::default();
    formulas.for_each(|formula| system.add(formula));
    system.leads_to_contradiction(&mut { MOST_BRANCHES }, allowance)
}

#[derive(Clone, Default)]
struct System<'a> {
    rows: Vec<&'a Row>,
    choices: Vec<&'a [Formula]>,
}

impl<'a> System<'a> {
    fn add(&mut self, formula: &'a Formula) {
        match formula {
            Formula::Row(row) => self.rows.push(row),
            Formula::All(each) => each.iter().for_each(|formula| self.add(formula)),
            Formula::Any(alternatives) => self.choices.push(alternatives),
        }
    }

    fn leads_to_contradiction(mut self, branches_left: &mut usize, allowance: &Allowance) -> bool {
        if *branches_left == 0 || allowance.spend(1 + self.rows.len()).is_none() {
            return false;
        }
        *branches_left -= 1;
        if have_no_solution(self.rows.iter().map(|&row| row.clone().reduced()).collect()) {
            return true;
        }
        self.choices.pop().is_some_and(|alternatives| {
            alternatives.iter().all(|alternative| {
                let mut branch = self.clone();
                branch.add(alternative);
                branch.leads_to_contradiction(branches_left, allowance)
            })
        })
    }
}

fn have_no_solution(mut rows: Vec<Row>) -> bool {
    loop {
        if rows.iter().any(|row| row.terms.is_empty() && row.constant < 0) {
            return true;
        }
        let Some(unknown) = cheapest_unknown(&rows) else { return false };
        let lowers: Vec<Row> = rows.extract_if(.., |row| row.multiple(unknown) > 0).collect();
        let uppers: Vec<Row> = rows.extract_if(.., |row| row.multiple(unknown) < 0).collect();
        if rows.len() + lowers.len() * uppers.len() > MOST_ROWS {
            return false;
        }
        for lower in &lowers {
            for new in uppers.iter().filter_map(|upper| Row::joining(lower, upper, unknown)) {
                match rows.iter_mut().find(|old| old.terms == new.terms) {
                    Some(old) => old.constant = old.constant.min(new.constant),
                    None => rows.push(new),
                }
            }
        }
    }
}

/// The one whose elimination makes the fewest new rows.
fn cheapest_unknown(rows: &[Row]) -> Option<usize> {
    let mut bounds: SmallVec<[[usize; 2]; 16]> = SmallVec::new();
    for &(unknown, multiple) in rows.iter().flat_map(|row| &row.terms) {
        bounds.resize(bounds.len().max(unknown + 1), [0; 2]);
        bounds[unknown][usize::from(multiple < 0)] += 1;
    }
    let present = bounds.iter().enumerate().filter(|(_, counts)| **counts != [0; 2]);
    present.min_by_key(|(_, [lowers, uppers])| lowers * uppers).map(|(unknown, _)| unknown)
}
