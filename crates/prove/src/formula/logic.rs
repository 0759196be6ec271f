//! Joins atoms into a condition such as `a and (b or c)`, in which each but the last settles some rows.

use std::cmp::Reverse;

use super::atoms::Atom;
use super::bank::Bank;
use super::rows::Rows;
use super::term::{Head, LEAF, Term};
use caniwin_core::runtime::{Budget, Result, Work};

/// What the cheapest atom costs, with the word that joins it.
const CHEAPEST_CASE: u32 = 4 * LEAF;
/// How many last atoms are tested on the whole table, after the same earlier ones.
const MOST_ENDINGS: usize = 4;
/// How many conditions are tried for a choice, and how many rows each must leave to either branch.
const MOST_TESTS: usize = 1000;
const FEWEST_IN_BRANCH: u32 = 12;
const WORK_PER_ATOM: Work = 6;

/// An atom or its negation, and the answer wherever that holds.
#[derive(Clone, Copy)]
struct Case<'a> {
    atom: &'a Atom,
    holds: bool,
    answer: bool,
}

impl Case<'_> {
    fn rows(&self) -> Rows {
        if self.holds { self.atom.rows } else { self.atom.rows.complement() }
    }
}

pub(super) struct Joiner<'a> {
    pub bank: &'a Bank<'a>,
    /// Cheapest first.
    pub atoms: &'a [Atom],
    pub target: Rows,
    /// How many ways on are tried after each number of cases.
    pub widths: &'a [usize],
    /// Only a condition that costs less is of use. It falls as they are found.
    pub bound: u32,
    /// Tests a condition on more than the sample, and keeps it if it passes.
    pub accept: &'a mut dyn FnMut(Term) -> Result<bool>,
    pub budget: &'a Budget,
}

impl<'a> Joiner<'a> {
    /// Looks for conditions that equal the target on the rows in `open`.
    pub fn run(&mut self, open: Rows) -> Result<()> {
        // Short conditions first, as they lower the bound for the others.
        (0..=self.widths.len()).try_for_each(|length| self.extend(&mut Vec::new(), open, length))
    }

    /// Looks for `a if b else c` on all rows.
    pub fn try_choices(&mut self) -> Result<()> {
        let splits_well = |atom: &&Atom| {
            (FEWEST_IN_BRANCH..=Rows::ALL.len() - FEWEST_IN_BRANCH).contains(&atom.rows.len())
        };
        for test in self.atoms.iter().filter(splits_well).take(MOST_TESTS) {
            let spent = test.cost + LEAF;
            let Some(then) = self.cheapest_on(test.rows, spent + CHEAPEST_CASE - LEAF)? else {
                continue;
            };
            let spent = spent + then.atom.cost;
            let Some(otherwise) = self.cheapest_on(test.rows.complement(), spent)? else {
                continue;
            };
            let [then_term, otherwise_term] =
                [then, otherwise].map(|branch| self.join(&[], branch));
            if (self.accept)(Head::If.of([test.term(self.bank), then_term, otherwise_term]))? {
                self.bound = spent + otherwise.atom.cost;
            }
        }
        Ok(())
    }

    /// The first atom or negation that equals the target on `rows`, and is affordable after `spent`.
    fn cheapest_on(&self, rows: Rows, spent: u32) -> Result<Option<Case<'a>>> {
        let atoms =
            &self.atoms[..self.atoms.partition_point(|atom| spent + atom.cost < self.bound)];
        self.budget.spend(WORK_PER_ATOM / 2 * atoms.len() as Work)?;
        let (yes, no) = (rows.and(self.target), rows.and(self.target.complement()));
        Ok(atoms.iter().find_map(|atom| {
            let own = atom.rows.and(rows);
            (own == yes || own == no).then_some(Case { atom, holds: own == yes, answer: true })
        }))
    }

    /// Adds to `cases` until there are `length` of them, and then a last atom.
    fn extend(&mut self, cases: &mut Vec<Case<'a>>, open: Rows, length: usize) -> Result<()> {
        let spent: u32 = cases.iter().map(|case| case.atom.cost + LEAF).sum();
        let reserved = spent + (length - cases.len()) as u32 * CHEAPEST_CASE;
        let affordable = self.atoms.partition_point(|atom| reserved + atom.cost < self.bound);
        let atoms = &self.atoms[..affordable];
        self.budget.spend(WORK_PER_ATOM * affordable as Work)?;
        if cases.len() == length {
            return self.finish(cases, atoms, open, spent);
        }
        for case in self.best_cases(atoms, open, self.widths[cases.len()]) {
            cases.push(case);
            self.extend(cases, open.and(case.rows().complement()), length)?;
            cases.pop();
        }
        Ok(())
    }

    /// The `width` cases that settle the most open rows for their cost.
    fn best_cases(&self, atoms: &'a [Atom], open: Rows, width: usize) -> Vec<Case<'a>> {
        let (yes, no) = (open.and(self.target), open.and(self.target.complement()));
        let mut found = Vec::new();
        // For each answer, the most rows that a cheaper atom settles.
        let mut records = [0; 2];
        for atom in atoms {
            for (holds, rows) in [(true, atom.rows), (false, atom.rows.complement())] {
                for (answer, right, wrong) in [(true, yes, no), (false, no, yes)] {
                    if !rows.and(wrong).is_empty() {
                        continue;
                    }
                    let settled = rows.and(right).len();
                    let record = &mut records[usize::from(answer)];
                    let is_worth_a_try = settled > 0 && atom.cost <= CHEAPEST_CASE && width > 8;
                    if settled > *record || is_worth_a_try {
                        *record = settled.max(*record);
                        let worth = (u64::from(settled) << 20) / u64::from(right.len() * atom.cost);
                        found.push((worth, Case { atom, holds, answer }));
                    }
                }
            }
        }
        found.sort_by_key(|&(worth, _)| Reverse(worth));
        found.into_iter().take(width).map(|(_, case)| case).collect()
    }

    /// Offers `cases` with each atom that settles all the rows they leave open.
    fn finish(&mut self, cases: &[Case], atoms: &[Atom], open: Rows, spent: u32) -> Result<()> {
        let yes = open.and(self.target);
        let mut offered = 0;
        for atom in atoms {
            if spent + atom.cost >= self.bound || offered == MOST_ENDINGS {
                break;
            }
            for holds in [true, false] {
                let last = Case { atom, holds, answer: true };
                if last.rows().and(open) == yes {
                    offered += 1;
                    let condition = self.join(cases, last);
                    if (self.accept)(condition)? {
                        self.bound = spent + atom.cost;
                    }
                }
            }
        }
        Ok(())
    }

    fn join(&self, cases: &[Case], last: Case) -> Term {
        let condition = |case: &Case| {
            let term = case.atom.term(self.bank);
            if case.holds == case.answer { term } else { term.negated() }
        };
        cases.iter().rev().fold(condition(&last), |rest, case| {
            condition(case).join(if case.answer { Head::Or } else { Head::And }, rest)
        })
    }
}
