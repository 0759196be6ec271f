//! A check under way: its stages in order, the attempt at a proof, and what they have shown.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::blunder::Failure;
use super::judge::{Judge, Sitting};
use super::{Randomness, Report};
use crate::pattern;
use crate::proof::{self, Attempt, Evidence, Prover, Refutation};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::Code;
use caniwin_lang::Interval;
use caniwin_solve::cases::Truth;
use caniwin_solve::space::{Case, Coverage, Filling, Quantity, Space, Tally};
use caniwin_solve::{Part, Planner};

/// For the rounds before the attempt at a proof, and for those after it.
const WORK_BEFORE_PROOF: Work = SECOND / 4;
const WORK_AFTER_PROOF: Work = 3 * SECOND;
const ONLY_RUN: &str = "a program can only be run";

/// The inputs of one round, which hold those of all before it.
pub(super) struct Round {
    pub fillings: Vec<Filling>,
    pub has_every_filling: bool,
    /// The box of integers that the first filling was tried with, and the one that all were.
    pub largest_box: Vec<Interval>,
    pub smallest_box: Vec<Interval>,
    pub _lease: Lease,
}

/// What the cases have shown.
#[derive(Default)]
pub(super) struct Findings {
    /// The first start.
    pub sample: Option<Part>,
    pub failure: Option<Failure>,
}

impl Findings {
    /// Judges a case with the engine's own `value`. Breaks at a failure.
    pub fn try_row(
        &mut self,
        sitting: &mut Sitting,
        case: &Case,
        value: Code,
    ) -> Result<ControlFlow<()>> {
        let space = sitting.space;
        if self.sample.is_none() {
            self.sample = space.start_of(case, &sitting.budget)?;
        }
        let truth = Truth { value, outcome: space.measure().outcome(value), number: None };
        self.failure = sitting.judge(case, truth)?;
        Ok(if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

pub(super) struct Trial<'a> {
    pub space: &'a Space,
    pub judge: Judge<'a>,
    pub findings: Findings,
    /// How many rounds have passed, and the last of them.
    pub rounds: u32,
    pub passed: Option<(Round, Tally)>,
    /// Of the round under way.
    pub current: Tally,
    /// The collections that have passed outside any round.
    pub outliers: HashMap<Filling, Tally>,
    /// The cases that were solved one by one.
    pub singles: Tally,
}

impl<'a> Trial<'a> {
    pub fn new(space: &'a Space, judge: Judge<'a>) -> Self {
        Self {
            space,
            judge,
            findings: Findings::default(),
            rounds: 0,
            passed: None,
            current: Tally::new(space),
            outliers: HashMap::default(),
            singles: Tally::new(space),
        }
    }

    pub fn is_refuted(&self) -> bool {
        self.findings.failure.is_some()
    }

    /// Whether it is of a program in a contest's format, whose cases no table holds.
    pub fn is_contest(&self) -> bool {
        self.space.format.is_given()
    }

    pub fn last_round(&self) -> Option<&Round> {
        self.passed.as_ref().map(|(round, _)| round)
    }

    pub fn run(&mut self, planner: &mut Planner, randomness: Randomness) -> Result<Report> {
        if self.is_contest() {
            self.try_cases(planner, randomness)?;
            return Ok(self.report(Attempt::stopped(ONLY_RUN)));
        }
        // A strategy or a function is slower to judge than a claim, and a program slower still.
        let (rounds_before_proof, rounds_in_all) = match self.judge {
            Judge::Claim(_) => (5, 9),
            Judge::Strategy(_) | Judge::Function(_) => (4, 7),
            Judge::Program(_) => (1, 4),
        };
        let early =
            self.passes_corner_of_long_ranges(planner)?.then(|| self.prove(planner)).transpose()?;
        if let Some(proof) = early.clone().filter(Attempt::is_proof) {
            return Ok(self.report(proof));
        }
        (self.rounds, self.passed) = (0, None);
        self.advance(planner)?;
        self.grow(planner, rounds_before_proof, WORK_BEFORE_PROOF)?;
        self.try_outliers(planner)?;
        let mut attempt = match early {
            Some(failed) => failed,
            None => self.prove(planner)?,
        };
        if let Err(obstacle) = &attempt.result {
            if let Judge::Program(runner) = &mut self.judge {
                runner.begin_extra_runs();
            }
            self.grow(planner, rounds_in_all, WORK_AFTER_PROOF)?;
            match (&obstacle.suspect, obstacle.truth) {
                // A failure outside the ranges that were given rules a proof out, but refutes nothing.
                (Some(suspect), Some(truth)) if self.space.is_in_given_ranges(&suspect.point) => {
                    self.try_refutation(planner, suspect, truth)?
                }
                (suspect, _) => self.try_suspects(planner, suspect.as_ref())?,
            }
            if let Judge::Program(runner) = &mut self.judge {
                runner.end_extra_runs();
            }
            self.try_cases(planner, randomness)?;
        }
        if let Some((round, tally)) = self.passed.as_ref().filter(|_| !self.is_refuted()) {
            let tried = &round.smallest_box;
            if tally.positions + self.singles.positions == 0 && self.outliers.is_empty() {
                return Err(self.space.coverage(tried, 0).nothing_allowed());
            } else if round.has_every_filling {
                let statement = self.judge.statement();
                attempt = attempt.or_by_exhaustion(planner, self.space, statement, tried)?;
            }
        }
        let lengths = self.prove_lengths(planner, &attempt)?;
        let mut report = self.report(attempt);
        report.evidence.proved_lengths = lengths;
        Ok(report)
    }

    /// Where a claim is not proved for lists of every length, those for which it is.
    fn prove_lengths(
        &mut self,
        planner: &mut Planner,
        attempt: &Attempt,
    ) -> Result<Option<[u64; 2]>> {
        let Judge::Claim(claim) = &self.judge else { return Ok(None) };
        if attempt.is_proof() || self.is_refuted() {
            return Ok(None);
        }
        let lengths = proof::by_lengths(planner, self.space, claim)?;
        if let Some(Refutation { start, truth }) = &lengths.refutation {
            self.try_refutation(planner, start, *truth)?;
        }
        Ok(lengths.proved.filter(|_| !self.is_refuted()))
    }

    fn report(&mut self, attempt: Attempt) -> Report {
        let evidence = match self.is_refuted() {
            true => Evidence::refuted(self.furthest_coverage()),
            false => Evidence::of(attempt, self.coverage()),
        };
        let failure = self.findings.failure.take();
        Report { evidence, counterexample: failure.map(|it| it.into_counterexample(self.space)) }
    }

    /// What is known when the work is cut short, unless nothing is.
    pub fn so_far(&self) -> Option<Report> {
        let checked = Some(self.furthest_coverage())
            .filter(|checked| checked.positions > 0 && !self.is_refuted())?;
        let reason = if self.is_contest() { ONLY_RUN } else { "the check was cut short" };
        let evidence = Evidence::of(Attempt::stopped(reason), checked);
        Some(Report { evidence, counterexample: None })
    }

    /// The last round that passed, with the cases outside it.
    fn coverage(&self) -> Coverage {
        let Some((round, tally)) = &self.passed else { return self.singles.coverage(self.space) };
        let mut coverage = self.space.coverage(&round.smallest_box, tally.positions);
        if self.space.has_collections() || self.singles.positions > 0 {
            let in_round: HashSet<&Filling> = round.fillings.iter().collect();
            let mut all = tally.clone();
            for (_, outlier) in self.outliers.iter().filter(|(own, _)| !in_round.contains(own)) {
                all.absorb(outlier);
            }
            all.absorb(&self.singles);
            coverage = all.coverage(self.space);
        }
        coverage.is_sparse = self.singles.positions > 0
            || !round.has_every_filling
            || round.smallest_box != round.largest_box;
        coverage
    }

    /// That, or the round under way if it has got further.
    fn furthest_coverage(&self) -> Coverage {
        let passed = self.coverage();
        if self.current.positions > passed.positions {
            self.current.coverage(self.space)
        } else {
            passed
        }
    }

    fn prove(&self, planner: &mut Planner) -> Result<Attempt> {
        match (&self.judge, &self.findings.sample) {
            _ if self.is_refuted() => Ok(Attempt::stopped("it is refuted")),
            (Judge::Program(_), _) => Ok(Attempt::stopped(ONLY_RUN)),
            (Judge::Function(_), _) => Ok(Attempt::stopped("a function can only be called")),
            _ if self.space.quantity == Quantity::Score => {
                Ok(Attempt::stopped("the prover knows no rules with scoring"))
            }
            _ if self.space.variables().is_empty() && !self.space.has_collections() => {
                Ok(Attempt::stopped("a proof needs an integer input that is free or has a range"))
            }
            (_, None) => Ok(Attempt::stopped("none of the smallest inputs is allowed")),
            (judge, Some(sample)) => {
                let on_lists = match judge {
                    Judge::Claim(claim) if self.space.has_collections() => {
                        pattern::items::prove(planner, self.space, sample, claim)?
                    }
                    _ => None,
                };
                if let Some(attempt) = on_lists {
                    return Ok(attempt);
                }
                let mut prover = Prover::new(planner).in_any_spelling();
                prover.prove(planner, self.space, sample, judge.statement())
            }
        }
    }
}
