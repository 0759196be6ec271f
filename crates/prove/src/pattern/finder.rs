//! The search for a pattern: tables, a formula, a proof, and with no proof larger tables.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{AutomatonAnswer, CUT_SHORT, DrawFormula, Draws, NONE_FITS, Pattern, show_inputs};
use crate::formula::{Formula, Growth, Learner, ROWS_TO_FIND, Term, Thoroughness, constants_of};
use crate::proof::{Attempt, Prover, Solved, Statement};
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Result, Work};
use caniwin_lang::{Interval, Value};
use caniwin_solve::Planner;
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::table::work_to_reach;

/// A formula that isn't proved is tested on about this many rows.
const ROWS_TO_TEST: u64 = 1 << 20;
/// Periods mostly show, and can be proved, on this many.
const ROWS_FOR_CASES: u64 = 1 << 12;
/// Where a formula fits that no automaton can express, there seldom is one.
const WORK_BESIDE_A_FORMULA: Work = 600 * MILLISECOND;
const WORK_FOR_WEAK_SPOTS: Work = SECOND;
const WORK_PER_WEAK_SPOT: Work = 150 * MILLISECOND;

/// A formula that has fitted every table so far.
#[derive(Clone)]
struct Fit {
    formula: Formula,
    /// The same, for large tables.
    term: Term,
    attempt: Attempt,
}

pub(super) struct Finder<'a> {
    space: &'a Space,
    learner: Learner<'a>,
    prover: Prover,
    fit: Option<Fit>,
    /// The first in a given range that is longer than the tables.
    late_draw: Option<Vec<i64>>,
}

impl<'a> Finder<'a> {
    pub fn new(planner: &mut Planner, space: &'a Space) -> Result<Self> {
        let learner = Learner::new(planner, space)?;
        let prover = Prover::new(planner).in_any_spelling();
        Ok(Self { space, learner, prover, fit: None, late_draw: None })
    }

    pub fn run(&mut self, planner: &mut Planner) -> Result<Pattern> {
        if self.learner.has_cases() {
            self.learner.grow(planner, ROWS_FOR_CASES)?;
            if !self.learner.largest().values.is_empty() {
                self.look(planner, Thoroughness::Full)?;
            }
            if let Some(fit) = self.fit.take().filter(|fit| fit.attempt.is_proof()) {
                self.fit = Some(fit);
                return self.conclude(planner);
            }
        }
        let growth = self.learner.grow(planner, ROWS_TO_FIND)?;
        if self.learner.largest().values.is_empty() {
            return Err(self.learner.coverage().nothing_allowed());
        }
        self.look(planner, Thoroughness::Full)?;
        let is_proved = self.fit.as_ref().is_some_and(|fit| fit.attempt.is_proof());
        if growth == Growth::Complete && !is_proved {
            self.test_on_larger_tables(planner)?;
        }
        self.conclude(planner)
    }

    /// What is known when the work is cut short.
    pub fn so_far(&mut self) -> Pattern {
        match self.fit.take().filter(|fit| fit.term.fits(self.learner.largest())) {
            Some(fit) => self.with_formula(fit),
            None => self.without_formula(CUT_SHORT),
        }
    }

    /// Of the formula in the pattern that was found, if that has one.
    pub fn into_term(self) -> Option<Term> {
        self.fit.map(|fit| fit.term)
    }

    /// Keeps the first formula that can be proved, or else the first.
    fn look(&mut self, planner: &mut Planner, thoroughness: Thoroughness) -> Result<()> {
        let first_start = self.space.start(self.learner.largest().point(0), planner.budget())?;
        let Some(sample) = first_start else { return Ok(()) };
        for term in self.learner.learn(planner, thoroughness)? {
            let term = self.learner.guarded(planner, term)?;
            let formula = self.learner.read(&term)?;
            let fit = Fit { formula, term, attempt: Attempt::stopped(CUT_SHORT) };
            let is_first = self.fit.is_none();
            self.fit.get_or_insert_with(|| fit.clone());
            let statement = Statement::Claim(&fit.formula.claim);
            let attempt = self.prover.prove(planner, self.space, &sample, statement)?;
            let is_proof = attempt.is_proof();
            if attempt.counterexample().is_some_and(|it| self.space.is_in_given_ranges(&it.point)) {
                self.fit.take_if(|_| is_first);
            } else if is_first || is_proof {
                self.fit = Some(Fit { attempt, ..fit });
            }
            if is_proof {
                break;
            }
        }
        Ok(())
    }

    fn test_on_larger_tables(&mut self, planner: &mut Planner) -> Result<()> {
        let earlier = self.learner.largest().ranges.clone();
        self.learner.grow(planner, ROWS_TO_TEST)?;
        let largest = self.learner.largest();
        if largest.ranges == earlier {
            return Ok(());
        }
        match &self.fit {
            Some(fit) if fit.term.fits(largest) => Ok(()),
            Some(_) => {
                self.fit = None;
                self.look(planner, Thoroughness::Full)
            }
            // A longer period may show now, but the full search has failed on fewer rows.
            None => self.look(planner, Thoroughness::Quick),
        }
    }

    /// The automaton that a proof has made, or else one from tables.
    fn automaton(&mut self, planner: &mut Planner) -> Result<Option<Arc<Solved>>> {
        if let Some(fit) = &self.fit {
            if let Ok(theorem) = &fit.attempt.result {
                return Ok(theorem.automaton().cloned());
            }
            // The formula has shown which numeration suits the game, and that has been tried.
            if self.prover.has_tried_automata_on(&fit.formula.claim, planner.budget()) {
                return Ok(None);
            }
        }
        let first = self.space.start(self.learner.largest().point(0), planner.budget())?;
        let Some(sample) = first else { return Ok(None) };
        let work = if self.fit.is_some() { WORK_BESIDE_A_FORMULA } else { Work::MAX };
        Ok(planner
            .attempt(work, |planner| self.prover.solve(planner, self.space, &sample))?
            .flatten())
    }

    fn conclude(&mut self, planner: &mut Planner) -> Result<Pattern> {
        let solved = self.automaton(planner)?;
        let mut pattern = self.settle_formula(planner)?;
        if pattern.formula.is_some() || solved.is_some() {
            pattern.note_draws(self.draws(planner)?);
        }
        if let Some(solved) = solved {
            let answer = |starts| AutomatonAnswer::new(starts, &solved);
            pattern.automaton = solved.on_starts(planner.budget())?.map(answer);
        }
        Ok(pattern)
    }

    fn settle_formula(&mut self, planner: &mut Planner) -> Result<Pattern> {
        let Fit { formula, term, attempt } = match self.fit.clone() {
            None => return Ok(self.without_formula(NONE_FITS)),
            Some(fit) if fit.attempt.is_proof() => return Ok(self.with_formula(fit)),
            Some(fit) => fit,
        };
        let failure = self.failure(planner, &term, &attempt)?;
        if let Some(point) = failure.as_ref().filter(|it| self.space.is_in_given_ranges(it)) {
            let place = show_inputs(&self.inputs(point));
            return Ok(
                self.without_formula(&format!("the formula that fits the tables fails at {place}"))
            );
        }
        let mut ranges = self.learner.largest().ranges.clone();
        for (range, variable) in ranges.iter_mut().zip(self.space.variables()) {
            if !variable.is_left_out {
                *range = variable.range;
            }
        }
        let Some(rows) = self.rows_if_it_fits(planner, &term, &ranges)? else {
            return Ok(self.without_formula(NONE_FITS));
        };
        let statement = Statement::Claim(&formula.claim);
        let attempt = attempt.or_by_exhaustion(planner, self.space, statement, &ranges)?;
        let checked = self.space.coverage(&ranges, rows);
        let pattern = Pattern::of_formula(formula, attempt, checked, self.space);
        Ok(Pattern { fails_at: failure.map(|point| self.inputs(&point)), ..pattern })
    }

    /// A point outside the tables where a formula that isn't proved is wrong. It is looked for
    /// where the proof failed, at the numbers in the formula and the rules, and far along each input.
    fn failure(
        &mut self,
        planner: &mut Planner,
        term: &Term,
        attempt: &Attempt,
    ) -> Result<Option<Vec<i64>>> {
        let space = self.space;
        let fixed = space.fixed_params().filter_map(|value| value.as_int());
        let landmarks: Vec<i64> =
            term.numbers().into_iter().chain(constants_of(&space.program)).chain(fixed).collect();
        let suspect = attempt.result.as_ref().err().and_then(|obstacle| obstacle.suspect.as_ref());
        let mut spots = Vec::from_iter(suspect.map(|suspect| space.around(&suspect.point)));
        spots.extend(space.weak_spots(&self.learner.largest().ranges, &landmarks));

        let mut failure = attempt.counterexample().map(|found| found.point.clone());
        planner.attempt(WORK_FOR_WEAK_SPOTS, |planner| {
            for spot in spots {
                let work = work_to_reach(&spot).min(WORK_PER_WEAK_SPOT);
                let table = space.solvable_rows(planner, &spot, work)?.into_expected(space);
                if let (None, Some(&row)) = (&self.late_draw, table.draws.first()) {
                    self.late_draw = Some(table.point(row).into());
                }
                // Where the formula overflows, it is not thereby wrong.
                let is_wrong = |&(point, value): &(&[i64], i64)| {
                    term.value(point).is_some_and(|own| own != value)
                };
                for (point, _) in table.rows().filter(is_wrong) {
                    if space.is_in_given_ranges(point) {
                        failure = Some(point.into());
                        return Ok(());
                    }
                    failure.get_or_insert(point.into());
                }
            }
            Ok(())
        })?;
        Ok(failure)
    }

    fn draws(&self, planner: &Planner) -> Result<Option<Draws>> {
        let table = self.learner.largest();
        if table.draws.is_empty() {
            let first = self.late_draw.as_ref().map(|point| self.inputs(point));
            return Ok(first.map(|first| Draws { first, formula: None }));
        }
        let first = table.by_size().into_iter().find(|row| table.draws.binary_search(row).is_ok());
        let formula = match self.space.quantity {
            Quantity::Score => None,
            Quantity::Wins | Quantity::Grundy => self.learner.learn_draws(planner)?,
        };
        let formula =
            formula.map(|formula| DrawFormula { formula, checked: self.learner.coverage() });
        Ok(first.map(|row| Draws { first: self.inputs(table.point(row)), formula }))
    }

    fn inputs(&self, point: &[i64]) -> Vec<(String, Value)> {
        self.space.names().into_iter().zip(point.iter().copied().map(Value::Int)).collect()
    }

    /// Checks a formula on a box that holds the largest table. `None` if it fails there.
    fn rows_if_it_fits(
        &mut self,
        planner: &mut Planner,
        term: &Term,
        ranges: &[Interval],
    ) -> Result<Option<u64>> {
        let largest = self.learner.largest();
        if ranges == largest.ranges {
            return Ok(Some(largest.values.len() as u64));
        }
        let mut rows = Some(0);
        self.space.each_row(planner, ranges, |point, value| {
            let fits = term.value(point) == Some(self.space.expected(value));
            if self.late_draw.is_none() && self.space.is_draw(value) {
                self.late_draw = Some(point.into());
            }
            rows = rows.filter(|_| fits).map(|rows| rows + 1);
            Ok(if fits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(rows)
    }

    fn with_formula(&self, fit: Fit) -> Pattern {
        Pattern::of_formula(fit.formula, fit.attempt, self.learner.coverage(), self.space)
    }

    fn without_formula(&self, reason: &str) -> Pattern {
        let table = self.learner.largest();
        let cases = table.by_size().into_iter().map(|row| (table.point(row), table.values[row]));
        let inputs = |point| self.inputs(point);
        Pattern::of_nothing(reason, self.learner.coverage(), self.space, cases, inputs)
    }
}
