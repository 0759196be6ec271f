//! Is a user's formula, strategy or program right?

mod fillings;
mod program;
mod strategy;

use std::ops::ControlFlow;
use std::time::Duration;

use foldhash::HashSet;
use strategy::{Blunder, Examiner};
pub use strategy::{SelfPlay, Strategy};

use crate::language::{Choice, Claim, Interval, Type, Value};
use crate::proof::Standing;
use crate::proof::{self, Attempt, Evidence, Statement};
use crate::runtime::Host;
use crate::runtime::Work;
use crate::runtime::work::{MILLISECOND, SECOND};
use crate::runtime::{Budget, ErrorKind, Result};
use crate::solve::domain::{Domain, Variable};
use crate::solve::{Inputs, Move, Part, Position, Solver};
use crate::values::{Measure, Outcome};

/// An answer to be checked.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Candidate<'a> {
    /// A condition that should be true exactly on the first player's wins.
    Claim(&'a str),
    /// A [`Strategy`] that should win every winning start against every defence.
    Strategy(&'a str),
    /// A shell command that reads the inputs and prints who wins, and its time limit for each input.
    Program(&'a str, Duration),
}

/// Inputs at which a candidate is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// Every input, by name.
    pub inputs: Vec<(String, Value)>,
    /// The true result there, for the first player.
    pub outcome: Outcome,
    /// What the candidate did, for people.
    pub problem: String,
    /// For a strategy, the moves that lead to its mistake, each with the position it leaves.
    pub line: Vec<(Move, Position)>,
    /// For a strategy, the move that would have won instead.
    pub winning_move: Option<Move>,
}

/// The result of a check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How far the candidate is known to be right.
    pub evidence: Evidence,
    /// The smallest counterexample, if there is one.
    pub counterexample: Option<Counterexample>,
}

enum Judge<'a> {
    Claim(Claim),
    /// With a solver of its own, as it works while a table is being made.
    Strategy(Examiner, Box<Solver>),
    /// With the input lines that it has passed.
    Program(&'a str, Duration, HashSet<String>),
}

impl Judge<'_> {
    fn judge(
        &mut self,
        domain: &Domain,
        point: &[i64],
        value: i64,
        host: Host,
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let plain = |problem| Blunder { problem, line: Vec::new(), winning_move: None };
        let blunder = match self {
            Self::Claim(claim) => {
                let Some(Part { instance, state }) = domain.start(point, budget)? else {
                    return Ok(None);
                };
                let (condition, machine) = claim.with(&instance, budget);
                let holds = machine.evaluate(&state, condition)? == true.into();
                (holds != (value > 0)).then(|| plain(format!("the claim is {holds}")))
            }
            Self::Strategy(examiner, solver) => {
                match domain.start(point, budget)?.filter(|_| value > 0) {
                    Some(part) => examiner.examine(solver, Position::of(vec![part]), budget)?,
                    None => None,
                }
            }
            Self::Program(command, limit, passed) => {
                let line = domain
                    .bindings(point)
                    .iter()
                    .map(|it| program::words(&it.1))
                    .collect::<Vec<_>>()
                    .join(" ");
                let right = (value, domain.measure() == Measure::Score);
                let is_new = passed.insert(line.clone());
                is_new
                    .then(|| program::fault(host, command, *limit, &line, right, budget))
                    .transpose()?
                    .flatten()
                    .map(plain)
            }
        };
        Ok(blunder.map(|Blunder { problem, line, winning_move }| Counterexample {
            inputs: domain.bindings(point),
            outcome: domain.measure().outcome(value),
            problem,
            line,
            winning_move,
        }))
    }
}

/// A check under way.
struct Trial<'a> {
    domain: Domain,
    judge: Judge<'a>,
    /// The largest box that has passed, and how many rows it has.
    passed: (Vec<Interval>, u64),
    /// How many boxes have been tried.
    round: u32,
    sample: Option<Part>,
    found: Option<Counterexample>,
}

impl Trial<'_> {
    /// Tries every row of a box, smallest first, and gives their number.
    fn run(&mut self, solver: &mut Solver, domain: &Domain, ranges: &[Interval]) -> Result<u64> {
        let (budget, mut count) = (solver.budget().clone(), 0);
        let host = solver.context.host;
        let mut visit = |point: &[i64], value| {
            if count % 256 == 0 {
                budget.check()?;
            }
            if self.sample.is_none() {
                self.sample = domain.start(point, &budget)?;
            }
            (self.found, count) =
                (self.judge.judge(domain, point, value, host, &budget)?, count + 1);
            Ok(if self.found.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        let counts_up = matches!((&domain.variables[..], ranges), ([only], [range]) if only.range.low == range.low);
        if counts_up || domain.variables.iter().all(|it| !it.is_free) {
            domain.each_row(solver, ranges, visit)?;
        } else {
            let table = domain.table(solver, ranges, |value| value)?;
            for row in table.by_size() {
                if visit(table.point(row), table.values[row])?.is_break() {
                    break;
                }
            }
        }
        Ok(count)
    }

    /// Tries the next box. False if there is none.
    fn advance(&mut self, solver: &mut Solver) -> Result<bool> {
        let (mut domain, has_collections) =
            (self.domain.clone(), self.domain.unfilled().next().is_some());
        let size = self.round as usize + 2;
        let ranges = match has_collections {
            true => {
                domain.boxed((size as u64).saturating_pow(domain.variables.len() as u32), false)
            }
            false => domain.boxed(16 << (2 * self.round), false),
        };
        let Some(fillings) = fillings::fillings(&domain, size)? else { return Ok(false) };
        let is_new = self.round == 0
            || ranges != self.passed.0
            || self.domain.unfilled().any(|it| it.1.ty != Type::Bool);
        let mut count = 0;
        for given in fillings.into_iter().filter(|_| is_new) {
            domain.given = given;
            count += self.run(solver, &domain, &ranges)?;
            if self.found.is_some() {
                break;
            }
        }
        if is_new {
            (self.passed, self.round) = ((ranges, count), self.round + 1);
        }
        Ok(is_new)
    }

    /// Tries larger boxes, for up to `rounds` in all each within `work`.
    fn grow(&mut self, solver: &mut Solver, rounds: u32, work: Work) -> Result<()> {
        while self.found.is_none() && self.round < rounds {
            if solver.attempt(work, |solver| self.advance(solver))? != Some(true) {
                break;
            }
        }
        Ok(())
    }

    /// Tries a box outside the growing ones. Rules that fail or never end there are not the candidate's fault.
    fn probe(&mut self, solver: &mut Solver, ranges: &[Interval]) -> Result<()> {
        let domain = self.domain.clone();
        let is_wanted = self.found.is_none() && domain.unfilled().next().is_none();
        match is_wanted
            .then(|| solver.attempt(700 * MILLISECOND, |solver| self.run(solver, &domain, ranges)))
        {
            Some(Err(error)) if error.kind() != ErrorKind::Rules => Err(error),
            _ => Ok(()),
        }
    }

    /// Tries the inputs around a failed step of the proof, and around a claim's large numbers.
    fn probe_suspects(&mut self, solver: &mut Solver, step: Option<Vec<i64>>) -> Result<()> {
        let numbers = match (&self.judge, self.domain.variables.len()) {
            (Judge::Claim(claim), 1) => claim.content.numbers(),
            _ => Vec::new(),
        };
        let large =
            numbers.into_iter().filter(|it| it.unsigned_abs() > 1000).take(4).map(|it| vec![it]);
        for point in step.into_iter().chain(large) {
            let near =
                |(&at, it): (&i64, &Variable)| {
                    Interval::new(at.saturating_sub(16), at.saturating_add(16))
                        .meet(if it.is_free { Interval::ALL } else { it.range })
                };
            self.probe(
                solver,
                &point.iter().zip(&self.domain.variables).map(near).collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }

    /// Where the ranges given are very long, a proof may spare going through them.
    fn prove_first(&mut self, solver: &mut Solver) -> Result<Option<Report>> {
        let domain = self.domain.clone();
        let rows =
            domain.boxed(16, false).iter().fold(1u128, |all, it| all.saturating_mul(it.count()));
        if rows <= 1 << 20
            || domain.unfilled().next().is_some()
            || matches!(self.judge, Judge::Program(..))
        {
            return Ok(None);
        }
        let ranges = domain.boxed(256, true);
        let count = self.run(solver, &domain, &ranges)?;
        let attempt =
            if self.found.take().is_none() { self.prove(solver)? } else { Attempt::default() };
        let evidence =
            attempt.method.map(|_| Evidence::of(attempt, domain.coverage(&ranges, count), false));
        Ok(evidence.map(|evidence| Report { evidence, counterexample: None }))
    }

    fn prove(&self, solver: &mut Solver) -> Result<Attempt> {
        let statement = match &self.judge {
            Judge::Claim(claim) => Statement::Claim(claim),
            Judge::Strategy(examiner, _) => Statement::Strategy(&examiner.strategy.0),
            Judge::Program(..) => return Ok(Attempt::stopped("a program can only be run")),
        };
        match &self.sample {
            Some(sample) if !self.domain.variables.is_empty() => {
                proof::prove(solver, &self.domain, sample, statement)
            }
            _ => Ok(Attempt::stopped("a proof needs an integer input that is free or has a range")),
        }
    }
}

impl Solver {
    /// Compares a candidate with the truth, and tries to prove it right for every input.
    ///
    /// An input that was left out is tried in growing boxes, and one with a range on that range.
    pub fn check(&mut self, inputs: &Inputs, candidate: Candidate) -> Result<Report> {
        self.run_check(inputs, candidate, &mut None)
    }

    /// [`Solver::check`], which leaves in `established` what it knew when it was cut short.
    pub(crate) fn run_check(
        &mut self,
        inputs: &Inputs,
        candidate: Candidate,
        established: &mut Option<Report>,
    ) -> Result<Report> {
        let mut domain = Domain::new(inputs, false)?;
        domain.avoid_failing_zero(self);
        // The rounds before and after the attempt at a proof. The first has 16 rows, and each next 4 times as many.
        let (judge, rounds) = match candidate {
            Candidate::Claim(text) => (
                Judge::Claim(Claim::read(&domain.program, "the claim", text, &Type::Bool)?),
                [5, 9],
            ),
            Candidate::Strategy(text) => {
                let (strategy, helper) =
                    (Strategy(Choice::read(&domain.program, text)?), self.worker());
                (Judge::Strategy(Examiner::new(strategy, self), Box::new(helper)), [4, 7])
            }
            Candidate::Program(command, limit) => {
                (Judge::Program(command, limit, HashSet::default()), [0, 4])
            }
        };
        let is_program = matches!(judge, Judge::Program(..));
        let mut trial =
            Trial { domain, judge, passed: (Vec::new(), 0), round: 0, sample: None, found: None };
        if let Some(report) = trial.prove_first(self)? {
            return Ok(report);
        }
        trial.advance(self)?;
        trial.grow(self, rounds[0], SECOND)?;
        if trial.found.is_none() {
            let checked = trial.domain.coverage(&trial.passed.0, trial.passed.1);
            let evidence = Evidence::plain(Standing::Checked, "the check was cut short", checked);
            *established = Some(Report { evidence, counterexample: None });
        }
        if let Some(ranges) = trial.domain.below_zero(256).filter(|_| !is_program) {
            trial.probe(self, &ranges)?;
        }
        let attempt = if trial.found.is_none() { trial.prove(self)? } else { Attempt::default() };
        if attempt.method.is_none() {
            // A program that hangs must be given its whole time limit.
            let time = if let Candidate::Program(_, limit) = candidate {
                2 * limit.as_secs() * SECOND
            } else {
                3 * SECOND
            };
            trial.grow(self, rounds[1], time)?;
            trial.probe_suspects(self, attempt.suspect.clone())?;
        }

        let (ranges, count) = &trial.passed;
        let checked = trial.domain.coverage(ranges, *count);
        let evidence = match trial.found {
            Some(_) => Evidence::plain(Standing::Refuted, "by a counterexample", checked),
            None if *count == 0 => {
                return Err(trial.domain.nothing_allowed(ranges));
            }
            None => {
                let is_finite = trial.domain.unfilled().all(|it| it.1.ty == Type::Bool);
                Evidence::of(attempt, checked, is_finite && trial.domain.is_exhausted_by(ranges))
            }
        };
        Ok(Report { evidence, counterexample: trial.found })
    }
}
