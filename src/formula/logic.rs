//! Joins atoms into a condition such as `a and (b or c)`, in which each but the last settles some rows.

use super::atoms::{Atom, Rows};
use super::bank::Bank;
use super::{Head, LEAF, Term};
use crate::runtime::{Budget, Result};

/// An atom or its negation, and the answer wherever that holds.
#[derive(Clone, Copy)]
struct Step<'a> {
    atom: &'a Atom,
    holds: bool,
    answer: bool,
}

pub(super) struct Joiner<'a> {
    pub bank: &'a Bank<'a>,
    /// Cheapest first.
    pub atoms: &'a [Atom],
    pub target: Rows,
    /// How many ways on are tried after each number of steps.
    pub widths: &'a [usize],
    /// Only a condition that costs less is of use. It falls as they are found.
    pub bound: u32,
    /// Tests a condition on more than the sample, and keeps it if it passes.
    pub accept: &'a mut dyn FnMut(Term) -> bool,
    pub budget: &'a Budget,
}

impl<'a> Joiner<'a> {
    /// Looks for conditions that equal the target on the rows in `care`.
    pub fn run(&mut self, care: Rows) -> Result<()> {
        // Short conditions first, as they lower the bound for the others.
        (0..=self.widths.len()).try_for_each(|length| self.extend(&mut Vec::new(), care, 0, length))
    }

    fn extend(
        &mut self,
        steps: &mut Vec<Step<'a>>,
        care: Rows,
        spent: u32,
        length: usize,
    ) -> Result<()> {
        self.budget.check()?;
        let (yes, no) = (care.and(self.target), care.and(self.target.complement()));
        let is_last = steps.len() == length;
        let to_come = (length - steps.len()) as u32 * 4 * LEAF;
        // For each answer, the atoms that settle more rows than any cheaper one.
        let (mut ways, mut most) = (Vec::new(), [0; 2]);
        let mut tries = 0;
        for atom in self.atoms {
            if spent + atom.cost + to_come >= self.bound || tries == 4 {
                break;
            }
            for (holds, rows) in [(true, atom.rows), (false, atom.rows.complement())] {
                if is_last {
                    if rows.and(care) == yes {
                        tries += 1;
                        self.offer(steps, Step { atom, holds, answer: true }, spent + atom.cost);
                    }
                    continue;
                }
                for (answer, own, other) in [(true, yes, no), (false, no, yes)] {
                    let settled = if rows.and(other).is_empty() { rows.and(own).len() } else { 0 };
                    let is_cheap = atom.cost <= 4 * LEAF && settled > 0;
                    if settled > most[usize::from(answer)]
                        || is_cheap && self.widths[steps.len()] > 8
                    {
                        most[usize::from(answer)] = most[usize::from(answer)].max(settled);
                        let worth = (u64::from(settled) << 20) / u64::from(own.len() * atom.cost);
                        ways.push((
                            worth,
                            Step { atom, holds, answer },
                            care.and(rows.complement()),
                        ));
                    }
                }
            }
        }
        ways.sort_by_key(|way| std::cmp::Reverse(way.0));
        for (_, step, rest) in
            ways.into_iter().take(self.widths.get(steps.len()).map_or(0, |&it| it))
        {
            steps.push(step);
            self.extend(steps, rest, spent + step.atom.cost + LEAF, length)?;
            steps.pop();
        }
        Ok(())
    }

    fn offer(&mut self, steps: &[Step], last: Step, cost: u32) {
        let condition = |step: &Step| {
            let term = step.atom.term(self.bank);
            if step.holds == step.answer { term } else { term.negated() }
        };
        let join = |rest, step: &Step| {
            condition(step).join(if step.answer { Head::Or } else { Head::And }, rest)
        };
        if (self.accept)(steps.iter().rev().fold(condition(&last), join)) {
            self.bound = cost;
        }
    }
}
