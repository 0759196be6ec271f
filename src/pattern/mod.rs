//! The closed form of a game: learned from a table, confirmed on a larger one, then proved if it can be.

mod beyond;
mod period;

use std::ops::ControlFlow;

pub use period::{Period, Periodicity};

use crate::formula::{self, Head, Language, Term, Vocabulary};
use crate::language::arithmetic::Compare;
use crate::language::{Claim, Interval, Type, Value};
use crate::proof::Standing;
use crate::proof::{self, Attempt, Evidence, Statement};
use crate::runtime::Work;
use crate::runtime::work::SECOND;
use crate::runtime::{Error, ErrorKind, Result};
use crate::solve::domain::{Coverage, Domain, Table};
use crate::solve::{Inputs, Question, Solver};

/// Tables grow to about this many rows, first to find a formula and then, unless it is proved, to test it.
const ROWS: [u64; 2] = [1 << 16, 1 << 20];
const WORK_FOR_TABLES: Work = 2 * SECOND;

/// A formula for a game, if one was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// In the rule language: when the first player wins, or the Grundy value if that was asked for.
    pub formula: Option<String>,
    /// How far it is known to hold.
    pub evidence: Evidence,
    /// With no formula, the smallest inputs at which the first player doesn't win.
    pub first_losses: Vec<Vec<(String, Value)>>,
    /// With no formula for the Grundy value, the smallest inputs, each with its value.
    pub first_values: Vec<(Vec<(String, Value)>, u64)>,
    term: Option<Term>,
    names: Vec<String>,
    is_condition: bool,
}

impl Pattern {
    /// The formula as a function of the inputs that vary, called `wins` or `grundy`.
    pub fn code(&self, language: Language) -> Option<String> {
        let Evidence { standing, checked, .. } = &self.evidence;
        let comment = if language == Language::Python { "#" } else { "//" };
        let heading = match standing {
            Standing::Proved => "Proved for every input.".into(),
            _ => format!("Not proved. Checked on {checked}."),
        };
        Some(format!(
            "{comment} {heading}\n{}",
            self.term.as_ref()?.emit(&self.names, self.is_condition, language)
        ))
    }
}

/// Tables over growing boxes, and the search over them.
struct Learner<'a> {
    domain: &'a Domain,
    vocabulary: Vocabulary,
    tables: Vec<Table>,
    /// The size asked of the last table.
    rows: u64,
}

impl<'a> Learner<'a> {
    fn new(solver: &mut Solver, domain: &'a Domain) -> Result<Self> {
        let first = domain.table(solver, &domain.boxed(16, true), |it| domain.expected(it))?;
        Ok(Self {
            domain,
            vocabulary: Vocabulary::of(&domain.program, domain.fixed_params()),
            tables: vec![first],
            rows: 16,
        })
    }

    fn largest(&self) -> &Table {
        &self.tables[self.tables.len() - 1]
    }

    fn is_whole(&self) -> bool {
        self.largest()
            .ranges
            .iter()
            .zip(&self.domain.variables)
            .all(|(range, it)| *range == it.range)
    }

    /// Adds larger tables, up to `rows`. False if time ran out first.
    fn grow(&mut self, solver: &mut Solver, rows: u64) -> Result<bool> {
        let domain = self.domain;
        while self.rows < rows && !self.is_whole() {
            let (ranges, left) = (domain.boxed(4 * self.rows, true), WORK_FOR_TABLES);
            let Some(table) =
                solver.attempt(left, |it| domain.table(it, &ranges, |it| domain.expected(it)))?
            else {
                return Ok(false);
            };
            self.tables.push(table);
            self.rows *= 4;
        }
        Ok(true)
    }

    fn fits(table: &Table, term: &Term) -> bool {
        table.rows().all(|(point, value)| term.value(point) == Some(value))
    }

    /// Formulas that hold on a table at least ten times the size of the one they came from, or on all there is.
    fn learn(&self, solver: &Solver, thorough: bool) -> Result<Vec<Term>> {
        let largest = self.largest();
        let source = self
            .tables
            .iter()
            .rfind(|it| self.is_whole() || 10 * it.values.len() <= largest.values.len());
        let Some(source) = source else { return Ok(Vec::new()) };
        let mut terms = formula::search(
            source,
            self.domain.is_condition,
            &self.vocabulary,
            thorough,
            solver.budget(),
        )?;
        terms.retain(|term| Self::fits(largest, term));
        Ok(terms)
    }

    /// The formula, with a guard if it needs one below 0 in inputs that have no least value.
    fn guarded(&self, solver: &mut Solver, term: Term) -> Result<Term> {
        let domain = self.domain;
        let Some(ranges) = domain.below_zero(256) else { return Ok(term) };
        let table = match solver
            .attempt(WORK_FOR_TABLES / 4, |it| domain.table(it, &ranges, |it| domain.expected(it)))
        {
            Ok(Some(table)) => table,
            Err(error) if error.kind() != ErrorKind::Rules => return Err(error),
            _ => return Ok(term),
        };
        let signs = (0..ranges.len()).filter(|&it| ranges[it].low < domain.variables[it].range.low);
        let signs = signs.map(|it| Head::Variable(it).of([]).compare(Compare::Ge, 0));
        let guard = signs.fold(Head::Truth(true).of([]), |all, it| all.join(Head::And, it));
        let guarded = match domain.is_condition {
            true => vec![
                guard.clone().join(Head::And, term.clone()),
                guard.negated().join(Head::Or, term.clone()),
            ],
            false => vec![Head::If.of([guard, term.clone(), Term::number(0)])],
        };
        Ok([term.clone()]
            .into_iter()
            .chain(guarded)
            .find(|it| Self::fits(&table, it))
            .unwrap_or(term))
    }

    fn read(&self, term: &Term) -> Result<(String, Claim)> {
        let (text, ty) = (
            term.show(&self.domain.names()),
            if self.domain.is_condition { Type::Bool } else { Type::Int },
        );
        Claim::read(&self.domain.program, "the formula", &text, &ty).map(|claim| (text, claim))
    }

    /// Checks a formula on the rest of the ranges that were given. `None` if it fails there.
    fn coverage(
        &self,
        solver: &mut Solver,
        term: &Term,
    ) -> Result<Option<(Vec<Interval>, Coverage)>> {
        let (domain, table) = (self.domain, self.largest());
        let side = |(it, range): (&crate::solve::domain::Variable, &Interval)| {
            if it.is_free { *range } else { it.range }
        };
        let ranges: Vec<Interval> = domain.variables.iter().zip(&table.ranges).map(side).collect();
        let (mut count, mut holds) = (0, true);
        if ranges == table.ranges {
            count = table.values.len() as u64;
        } else {
            domain.each_row(solver, &ranges, |point, value| {
                (count, holds) = (count + 1, term.value(point) == Some(domain.expected(value)));
                Ok(if holds { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            })?;
        }
        let coverage = domain.coverage(&ranges, count);
        Ok(holds.then_some((ranges, coverage)))
    }

    /// The first of `terms` that can be proved, or else the first, with the attempt.
    fn settle(&self, solver: &mut Solver, terms: Vec<Term>) -> Result<Option<(Term, Attempt)>> {
        let Some(sample) = self.domain.start(self.largest().point(0), solver.budget())? else {
            return Ok(None);
        };
        let mut first = None;
        for term in terms {
            let term = self.guarded(solver, term)?;
            let attempt =
                proof::prove(solver, self.domain, &sample, Statement::Claim(&self.read(&term)?.1))?;
            if attempt.method.is_some() {
                return Ok(Some((term, attempt)));
            }
            first.get_or_insert((term, attempt));
        }
        Ok(first)
    }
}

/// A formula for the prover that fits a large table of `domain`, as text and as read.
pub(crate) fn guess(solver: &mut Solver, domain: &Domain) -> Result<Option<(String, Claim)>> {
    if domain.unfilled().next().is_some() || !(1..=3).contains(&domain.variables.len()) {
        return Ok(None);
    }
    let Some(mut learner) = solver.attempt(WORK_FOR_TABLES, |it| Learner::new(it, domain))? else {
        return Ok(None);
    };
    learner.vocabulary.keep_linear();
    learner.grow(solver, ROWS[0])?;
    let Some(term) = learner.learn(solver, true)?.into_iter().next() else { return Ok(None) };
    learner.read(&learner.guarded(solver, term)?).map(Some)
}

impl Solver {
    /// Looks for a short formula for the wins, or for the Grundy value, and tries to prove it.
    ///
    /// It is over the one to three integer inputs that were left out or given a range.
    pub fn pattern(&mut self, inputs: &Inputs, question: Question) -> Result<Pattern> {
        self.find_pattern(inputs, question, &mut None)
    }

    /// [`Solver::pattern`], which leaves in `established` what it knew when it was cut short.
    pub(crate) fn find_pattern(
        &mut self,
        inputs: &Inputs,
        question: Question,
        established: &mut Option<Pattern>,
    ) -> Result<Pattern> {
        let mut domain = Domain::new(inputs, question.grundy)?;
        if let Some((_, input)) = domain.unfilled().next() {
            return Err(Error::input(format!(
                "a formula is over integers, so {} needs a value: it is {}",
                input.name,
                input.type_name()
            )));
        } else if !(1..=3).contains(&domain.variables.len()) {
            let count = domain.variables.len();
            return Err(Error::input(format!(
                "a formula is over one to three integer inputs, but {count} are left out or given a range"
            )));
        }
        domain.avoid_failing_zero(self);
        let mut learner = Learner::new(self, &domain)?;
        let mut found: Option<(Term, Attempt)> = None;
        for rows in ROWS {
            let (before, in_time) = (learner.tables.len(), learner.grow(self, rows)?);
            if learner.largest().values.is_empty() {
                return Err(domain.nothing_allowed(&learner.largest().ranges));
            }
            let is_refuted = found.take_if(|it| !Learner::fits(learner.largest(), &it.0)).is_some();
            if found.is_none() && (rows == ROWS[0] || learner.tables.len() > before) {
                let terms = learner.learn(self, rows == ROWS[0] || is_refuted)?;
                found = learner.settle(self, terms)?;
            }
            if !in_time || found.as_ref().is_some_and(|it| it.1.method.is_some()) {
                break;
            }
        }

        let table = learner.largest();
        let searched = domain.coverage(&table.ranges, table.values.len() as u64);
        let checked = match &found {
            Some((_, Attempt { method: Some(_), .. })) => {
                Some((table.ranges.clone(), searched.clone()))
            }
            Some((term, _)) => learner.coverage(self, term)?,
            None => None,
        };
        let mut pattern = Pattern {
            formula: None,
            evidence: Evidence::plain(Standing::None, "no short formula fits", searched),
            first_losses: Vec::new(),
            first_values: Vec::new(),
            term: None,
            names: domain.names(),
            is_condition: domain.is_condition,
        };
        if let Some(((term, attempt), (ranges, checked))) = found.zip(checked) {
            pattern.evidence = Evidence::of(attempt, checked, domain.is_exhausted_by(&ranges));
            (pattern.formula, pattern.term) = (Some(learner.read(&term)?.0), Some(term));
        } else {
            let losses = table.by_size().into_iter().filter(|&row| table.values[row] == 0).take(20);
            let named = |row| {
                domain
                    .names()
                    .into_iter()
                    .zip(table.point(row).iter().map(|&it| it.into()))
                    .collect()
            };
            pattern.first_losses = losses.map(named).collect();
            let smallest = table.by_size().into_iter().take(if question.grundy { 40 } else { 0 });
            pattern.first_values =
                smallest.map(|row| (named(row), table.values[row] as u64)).collect();
        }
        *established = Some(pattern.clone());
        Ok(pattern)
    }
}
