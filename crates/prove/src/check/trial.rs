//! A check under way: rounds of ever more inputs, and an attempt at a proof.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::judge::{Judge, Sitting};
use super::{Candidate, Counterexample, Randomness, Report};
use crate::pattern;
use crate::proof::{self, Attempt, Evidence, Prover, Refutation};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::{MICROSECOND, SECOND};
use caniwin_core::runtime::{ErrorKind, Result, Work};
use caniwin_lang::{Interval, Value};
use caniwin_solve::space::{Case, Coverage, Filling, Quantity, Signs, Space, Tally, row_count};
use caniwin_solve::{Inputs, Part, Planner};

/// Each round has four times as many rows as the one before.
const FIRST_ROWS: u64 = 16;
const MOST_FILLINGS: u64 = 200_000;
const BYTES_PER_FILLING: u64 = 400;
const WORK_PER_FILLING: Work = 5 * MICROSECOND;
/// For the rounds before the attempt at a proof, and for those after it.
const WORK_BEFORE_PROOF: Work = SECOND / 4;
const WORK_AFTER_PROOF: Work = 3 * SECOND;
/// A proof is tried before going through given ranges with more rows than this.
const LONG_RANGE: u64 = 1 << 20;

/// The inputs of one round.
struct Round {
    fillings: Vec<Filling>,
    has_every_filling: bool,
    boxes: Boxes,
    _lease: Lease,
}

/// The box of integers that goes with each filling.
enum Boxes {
    Same(Vec<Interval>),
    /// The k-th filling gets a k-th of `rows`, so that integers grow without waiting for collections.
    Shrinking {
        rows: u64,
        fewest: u64,
    },
}

impl Round {
    fn ranges(&self, domain: &Space, filling: usize) -> Vec<Interval> {
        match self.boxes {
            Boxes::Same(ref ranges) => ranges.clone(),
            Boxes::Shrinking { rows, fewest } => {
                domain.boxed_where_free(fewest.max(rows / (filling as u64 + 1)))
            }
        }
    }

    /// The box that every filling was tried with.
    fn smallest_box(&self, domain: &Space) -> Vec<Interval> {
        self.ranges(domain, self.fillings.len().saturating_sub(1))
    }

    fn adds_to(&self, earlier: &Self, domain: &Space) -> bool {
        self.fillings.len() > earlier.fillings.len()
            || self.ranges(domain, 0) != earlier.ranges(domain, 0)
            || self.smallest_box(domain) != earlier.smallest_box(domain)
    }
}

/// What the rows have shown.
#[derive(Default)]
pub(super) struct Findings {
    /// The first start.
    pub sample: Option<Part>,
    pub counterexample: Option<Counterexample>,
}

impl Findings {
    /// Breaks at a counterexample.
    pub fn try_row(
        &mut self,
        sitting: &mut Sitting,
        point: &[i64],
        value: i64,
    ) -> Result<ControlFlow<()>> {
        if self.sample.is_none() {
            self.sample = sitting.domain.start(point, &sitting.budget)?;
        }
        self.counterexample = sitting.judge(point, value)?;
        Ok(if self.counterexample.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }
}

pub(super) struct Trial<'a> {
    pub domain: Space,
    pub judge: Judge<'a>,
    pub findings: Findings,
    /// How many rounds have passed, and the last of them. Each holds all that came before it.
    rounds: u32,
    passed: Option<(Round, Tally)>,
    /// Of the round under way.
    current: Tally,
    /// The collections that have passed outside any round.
    pub outliers: HashMap<Filling, Tally>,
    pub random: Tally,
    /// A counterexample that may not be the smallest.
    pub outlying: Option<Case>,
}

impl<'a> Trial<'a> {
    pub fn new(planner: &mut Planner, inputs: &Inputs, candidate: Candidate<'a>) -> Result<Self> {
        let mut domain = Space::new(inputs, candidate.quantity())?;
        let judge = Judge::new(candidate, &domain.program, planner)?;
        domain.require_sound_bounds()?;
        domain.avoid_failing_zero(planner);
        Ok(Self {
            current: Tally::new(&domain),
            random: Tally::new(&domain),
            outlying: None,
            domain,
            judge,
            findings: Findings::default(),
            rounds: 0,
            passed: None,
            outliers: HashMap::default(),
        })
    }

    pub fn is_refuted(&self) -> bool {
        self.findings.counterexample.is_some()
    }

    pub fn has_collections(&self) -> bool {
        self.domain.has_collections()
    }

    pub fn has_tried_every_filling(&self) -> bool {
        self.passed.as_ref().is_some_and(|(round, _)| round.has_every_filling)
    }

    /// The box of integers that every filling has passed with.
    pub fn box_tried(&self) -> Option<Vec<Interval>> {
        self.passed.as_ref().map(|(round, _)| round.smallest_box(&self.domain))
    }

    pub fn fillings_tried(&self) -> impl Iterator<Item = &Filling> {
        self.passed.iter().flat_map(|(round, _)| &round.fillings).chain(self.outliers.keys())
    }

    pub fn run(&mut self, planner: &mut Planner, randomness: Randomness) -> Result<Report> {
        // A strategy or a function is slower to judge than a claim, and a program slower still.
        let (rounds_before_proof, rounds_in_all) = match self.judge {
            Judge::Claim(_) => (5, 9),
            Judge::Strategy(_) | Judge::Function(_) => (4, 7),
            Judge::Program(_) => (1, 4),
        };
        let early = self.prove_instead_of_long_ranges(planner)?;
        if let Some(proof) = early.clone().filter(Attempt::is_proof) {
            return Ok(self.report(proof));
        }
        (self.rounds, self.passed) = (0, None);
        self.advance(planner)?;
        self.grow(planner, rounds_before_proof, WORK_BEFORE_PROOF)?;
        self.try_outliers(planner)?;
        self.shrink_outlier(planner)?;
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
                (Some(suspect), Some(truth)) if self.domain.is_in_given_ranges(&suspect.point) => {
                    self.try_refutation(planner, suspect, truth)?
                }
                (suspect, _) => self.try_suspects(planner, suspect.as_ref())?,
            }
            if let Judge::Program(runner) = &mut self.judge {
                runner.end_extra_runs();
            }
            self.try_random(planner, randomness)?;
        }
        if let Some((round, tally)) = self.passed.as_ref().filter(|_| !self.is_refuted()) {
            let tried = round.smallest_box(&self.domain);
            if tally.positions + self.random.positions == 0 && self.outliers.is_empty() {
                return Err(self.domain.coverage(&tried, 0).nothing_allowed());
            } else if round.has_every_filling {
                let statement = self.judge.statement();
                attempt = attempt.or_by_exhaustion(planner, &self.domain, statement, &tried)?;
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
        let lengths = proof::by_lengths(planner, &self.domain, claim)?;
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
        Report { evidence, counterexample: self.findings.counterexample.take() }
    }

    /// What is known when the work is cut short, unless nothing is.
    pub fn so_far(&self) -> Option<Report> {
        let checked = Some(self.furthest_coverage()).filter(|checked| checked.positions > 0)?;
        let evidence = Evidence::of(Attempt::stopped("the check was cut short"), checked);
        Some(Report { evidence, counterexample: None })
    }

    /// The last round that passed, with the outliers.
    fn coverage(&self) -> Coverage {
        let Some((round, tally)) = &self.passed else { return Coverage::default() };
        let ranges = round.smallest_box(&self.domain);
        let mut coverage = self.domain.coverage(&ranges, tally.positions);
        if self.has_collections() || self.random.positions > 0 {
            let in_round: HashSet<&Filling> = round.fillings.iter().collect();
            let mut all = tally.clone();
            for (_, outlier) in self.outliers.iter().filter(|(own, _)| !in_round.contains(own)) {
                all.absorb(outlier);
            }
            all.absorb(&self.random);
            coverage = all.coverage(&self.domain);
        }
        coverage.is_sparse = self.random.positions > 0
            || !round.has_every_filling
            || ranges != round.ranges(&self.domain, 0);
        coverage
    }

    /// That, or the round under way if it has got further.
    fn furthest_coverage(&self) -> Coverage {
        let passed = self.coverage();
        if self.current.positions > passed.positions {
            self.current.coverage(&self.domain)
        } else {
            passed
        }
    }

    fn round_of(&self, planner: &Planner, fillings: u64, boxes: Boxes) -> Result<Round> {
        let most =
            if self.domain.unfilled().next().is_some() { fillings.min(MOST_FILLINGS) } else { 1 };
        let mut lease = planner.budget().lease();
        lease.cover(BYTES_PER_FILLING * most, || format!("a list of {most} inputs"))?;
        let found = self.domain.fillings(Signs::FromZero, most as usize);
        Ok(Round {
            fillings: found.lightest,
            has_every_filling: found.is_complete,
            boxes,
            _lease: lease,
        })
    }

    /// Tries the next round. False if there is none.
    fn advance(&mut self, planner: &mut Planner) -> Result<bool> {
        let rows = FIRST_ROWS << (2 * self.rounds);
        let round = if self.has_collections() {
            let free =
                self.domain.variables().iter().filter(|variable| variable.is_left_out).count();
            let fewest = 4u64.pow(free.min(3) as u32);
            self.round_of(planner, (rows / fewest).max(8), Boxes::Shrinking { rows, fewest })?
        } else {
            self.round_of(planner, rows, Boxes::Same(self.domain.boxed_where_free(rows)))?
        };
        if self.passed.as_ref().is_some_and(|(earlier, _)| !round.adds_to(earlier, &self.domain)) {
            return Ok(false);
        }
        self.try_round(planner, round)?;
        Ok(true)
    }

    /// Tries more rounds, until there have been `rounds` or the `work` for them all is used up.
    fn grow(&mut self, planner: &mut Planner, rounds: u32, work: Work) -> Result<()> {
        planner.budget().forget_progress();
        planner.attempt(work, |planner| {
            while !self.is_refuted() && self.rounds < rounds && self.advance(planner)? {
                // The tactic that suited a small box may not suit the next.
                planner.forget();
            }
            Ok(())
        })?;
        Ok(())
    }

    fn try_round(&mut self, planner: &mut Planner, round: Round) -> Result<()> {
        self.current = Tally::new(&self.domain);
        for (index, filling) in round.fillings.iter().enumerate() {
            planner.budget().spend(WORK_PER_FILLING)?;
            let has_empty =
                filling.iter().any(|value| matches!(value, Value::List(items) if items.is_empty()));
            match self.try_box(planner, filling, &round.ranges(&self.domain, index)) {
                Err(error) if has_empty && error.kind() == ErrorKind::Rules => {
                    return Err(error.with_note(
                        "a `require`, or a bound such as 'len(a)=1..9', leaves the empty list out",
                    ));
                }
                tried => tried?,
            }
            if self.is_refuted() {
                return Ok(());
            } else if !filling.is_empty() {
                // The next filling is most likely another game.
                planner.forget();
            }
        }
        self.rounds += 1;
        self.passed = Some((round, self.current.clone()));
        Ok(())
    }

    /// Tries every row of a box, smallest first.
    fn try_box(
        &mut self,
        planner: &mut Planner,
        filling: &[Value],
        ranges: &[Interval],
    ) -> Result<()> {
        let domain = self.domain.filled(filling);
        let mut sitting = self.judge.sit(&domain, planner);
        let mut try_row = |point: &[i64], value| {
            let flow = self.findings.try_row(&mut sitting, point, value)?;
            self.current.add(&self.domain, &self.domain.join(filling, point));
            Ok(flow)
        };
        let is_in_table_order = match &domain.variables()[..] {
            [_] => true,
            variables => variables.iter().all(|variable| !variable.is_left_out),
        };
        if is_in_table_order {
            return domain.each_row(planner, ranges, try_row);
        }
        let table = domain.table(planner, ranges)?;
        for row in table.by_size() {
            if try_row(table.point(row), table.values[row])?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The attempt at a proof, if the ranges given are so long that it is made first.
    fn prove_instead_of_long_ranges(&mut self, planner: &mut Planner) -> Result<Option<Attempt>> {
        let is_long = row_count(&self.domain.boxed_where_free(FIRST_ROWS)) > LONG_RANGE;
        if !is_long || self.has_collections() || self.judge.is_foreign() {
            return Ok(None);
        }
        let round = self.round_of(planner, FIRST_ROWS, Boxes::Same(self.domain.boxed(256)))?;
        self.try_round(planner, round)?;
        // A counterexample in this corner may not be the first in table order.
        if self.findings.counterexample.take().is_some() || self.findings.sample.is_none() {
            return Ok(None);
        }
        self.prove(planner).map(Some)
    }

    fn prove(&self, planner: &mut Planner) -> Result<Attempt> {
        match (&self.judge, &self.findings.sample) {
            _ if self.is_refuted() => Ok(Attempt::stopped("it is refuted")),
            (Judge::Program(_), _) => Ok(Attempt::stopped("a program can only be run")),
            (Judge::Function(_), _) => Ok(Attempt::stopped("a function can only be called")),
            _ if self.domain.quantity == Quantity::Score => {
                Ok(Attempt::stopped("the prover knows no rules with scoring"))
            }
            _ if self.domain.variables().is_empty() && !self.has_collections() => {
                Ok(Attempt::stopped("a proof needs an integer input that is free or has a range"))
            }
            (_, None) => Ok(Attempt::stopped("none of the smallest inputs is allowed")),
            (judge, Some(sample)) => {
                if let Judge::Claim(claim) = judge
                    && let Some(found) = pattern::items::formula(planner, &self.domain, sample)?
                    && found.claim.content == claim.content
                    && found.attempt.is_proof()
                {
                    return Ok(found.attempt);
                }
                Prover::new(planner).prove(planner, &self.domain, sample, judge.statement())
            }
        }
    }
}
