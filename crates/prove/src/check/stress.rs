//! Tests a program in a contest's format: on the smallest cases, then on random ones.

use indexmap::IndexMap;

use super::near_misses::NearMisses;
use super::program::{Fault, Runner};
use super::{Counterexample, Randomness, Report};
use crate::pattern::Referee;
use crate::proof::{Attempt, Evidence};
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Result, Work};
use caniwin_solve::Planner;
use caniwin_solve::cases::{Characters, Header, Known, Reached};
use caniwin_solve::space::{Signs, Space, Tally};

pub(super) const WORK_PER_CASE: Work = 40 * MILLISECOND;
/// For the small cases, for the random ones, and for shrinking.
pub(super) const WORK_PER_STAGE: Work = 2 * SECOND;
/// Contests allow at least this many cases in one input.
const CASES_PER_RUN: usize = 50;
/// A run gets no further case once it has this much.
const BYTES_PER_RUN: u64 = 16 << 20;
/// The rules and the layout may refuse most of the small inputs.
const CANDIDATES_PER_CASE: usize = 20;
/// Ranges that are given for every input are gone through whole, up to this many times the usual count.
const LONGEST_RANGE: usize = 50;

/// Cases on which one run goes wrong.
struct Failure {
    cases: Vec<Known>,
    fault: Fault,
}

pub(super) struct Stress<'a> {
    space: &'a Space,
    runner: Runner<'a>,
    referee: Referee<'a>,
    tally: Tally,
}

impl<'a> Stress<'a> {
    pub fn new(planner: &Planner, space: &'a Space, runner: Runner<'a>) -> Result<Self> {
        let referee = Referee::new(planner, space, space.asked(), WORK_PER_CASE)?;
        Ok(Self { space, runner, referee, tally: Tally::new(space) })
    }

    pub fn so_far(&self) -> Option<Report> {
        let evidence = Evidence::of(
            Attempt::stopped("a program can only be run"),
            self.tally.coverage(self.space),
        );
        (self.tally.positions > 0).then_some(Report { evidence, counterexample: None })
    }

    pub fn run(&mut self, planner: &mut Planner, randomness: Randomness) -> Result<Report> {
        let usual = if self.space.takes_many_cases() { 2000 } else { 200 };
        let mut random =
            NearMisses::new(self.space, Characters::Named, randomness.seed, planner.budget());
        let small = self.small_cases(planner, usual)?;
        small.iter().for_each(|known| _ = random.exclude(&known.case));
        let mut failure = self.first_failure(planner, small)?;
        let mut left = randomness.count.unwrap_or(usual as u64);
        self.referee.cases.allow(randomness.work());
        while failure.is_none() && left > 0 {
            let (mut cases, mut lease, mut bytes) = (Vec::new(), planner.budget().lease(), 0);
            while cases.len() < CASES_PER_RUN && bytes < BYTES_PER_RUN && left > 0 {
                let known = random.next(planner, &mut self.referee)?;
                left = if known.is_some() { left - 1 } else { 0 };
                // Each is held as values, and as the program's input.
                bytes += known.as_ref().map_or(0, |known| 2 * self.space.bytes_of(&known.case));
                lease.cover(bytes, || "the input of one run".into())?;
                cases.extend(known);
            }
            failure = self.first_failure(planner, cases)?;
        }
        match failure {
            Some(failure) => self.shrunk(planner, failure).map(|failure| self.refutation(failure)),
            None => self.so_far().ok_or_else(|| self.referee.cases.nothing_solved()),
        }
    }

    fn small_cases(&mut self, planner: &mut Planner, usual: usize) -> Result<Vec<Known>> {
        let counts = self.space.free.iter().map(|free| free.shape.items.count());
        let rows = counts.fold(1, u128::saturating_mul);
        let is_whole = !self.space.has_collections() && rows <= (LONGEST_RANGE * usual) as u128;
        let most = if is_whole { rows as usize } else { usual };
        self.referee.cases.allow(WORK_PER_STAGE);
        let (mut cases, mut out_of_reach) = (Vec::new(), 0);
        for case in self.space.smallest(Signs::Both, most.max(CANDIDATES_PER_CASE * usual)) {
            match self.space.holds(&case).then(|| self.referee.solve(planner, &case)).transpose()? {
                Some(Reached::Known(truth)) => cases.push(Known { case, truth }),
                Some(Reached::OutOfReach) => out_of_reach += 1,
                Some(Reached::OutOfWork) => break,
                Some(Reached::Refused | Reached::Failed(_)) | None => {}
            }
            if cases.len() == most || out_of_reach > cases.len() + 8 {
                break;
            }
        }
        Ok(cases)
    }

    fn first_failure(&mut self, planner: &Planner, cases: Vec<Known>) -> Result<Option<Failure>> {
        let mut by_header = IndexMap::<Header, Vec<Known>>::new();
        for known in cases {
            by_header.entry(self.space.header(&known.case)).or_default().push(known);
        }
        let per_run = self.cases_per_run();
        for run in by_header.values().flat_map(|alike| alike.chunks(per_run)) {
            if let Some(failure) = self.failure_among(planner, run)? {
                return Ok(Some(failure));
            }
            run.iter().for_each(|known| self.tally.add(self.space, &known.case));
        }
        Ok(None)
    }

    /// The first case that fails alone, or else cases that only fail together.
    fn failure_among(&mut self, planner: &Planner, cases: &[Known]) -> Result<Option<Failure>> {
        let Some(fault) = self.runner.fault(self.space, cases, planner.budget())? else {
            return Ok(None);
        };
        if cases.len() > 1 {
            let (first, second) = cases.split_at(cases.len() / 2);
            let first_wrong = fault.case.map(|place| &cases[place..=place]);
            for fewer in first_wrong.into_iter().chain([first, second]) {
                if let Some(failure) = self.failure_among(planner, fewer)? {
                    return Ok(Some(failure));
                }
            }
        }
        // The limit is on one case.
        Ok((cases.len() == 1 || !fault.is_too_slow).then(|| Failure { cases: cases.into(), fault }))
    }

    fn shrunk(&mut self, planner: &mut Planner, mut failure: Failure) -> Result<Failure> {
        if failure.cases.len() > 1 {
            return self.with_fewer_cases(planner, failure);
        } else if failure.fault.is_too_slow {
            // Each further time-out would take the whole limit again.
            return Ok(failure);
        }
        let space = self.space;
        self.referee.cases.allow(WORK_PER_STAGE);
        space.shrink(failure.cases[0].case.clone(), self.cases_per_run(), &mut |cases| {
            let mut known = Vec::new();
            for case in cases {
                if let Reached::Known(truth) = self.referee.solve(planner, case)? {
                    known.push(Known { case: case.clone(), truth });
                }
            }
            let is_simple = |found: &Failure| found.cases.len() == 1 && !found.fault.is_too_slow;
            let Some(smaller) = self.first_failure(planner, known)?.filter(is_simple) else {
                return Ok(None);
            };
            failure = smaller;
            Ok(cases.iter().position(|case| *case == failure.cases[0].case))
        })?;
        Ok(failure)
    }

    /// For a program that carries something over from one case to the next.
    fn with_fewer_cases(&mut self, planner: &Planner, mut failure: Failure) -> Result<Failure> {
        for place in (0..failure.cases.len()).rev() {
            let mut cases = failure.cases.clone();
            cases.remove(place);
            if !cases.is_empty()
                && let Some(fault) = self.runner.fault(self.space, &cases, planner.budget())?
            {
                failure = Failure { cases, fault };
            }
        }
        Ok(failure)
    }

    fn cases_per_run(&self) -> usize {
        if self.space.takes_many_cases() { CASES_PER_RUN } else { 1 }
    }

    fn refutation(&mut self, Failure { cases, fault }: Failure) -> Report {
        let last = &cases[fault.case.unwrap_or(cases.len() - 1)];
        self.tally.add(self.space, &last.case);
        let counterexample = Counterexample {
            inputs: self.space.bindings(&last.case),
            outcome: last.truth.outcome,
            problem: format!("the program {}", fault.problem),
            line: Vec::new(),
            winning_move: None,
            input: Some(self.space.write(cases.iter().map(|known| &known.case))),
        };
        Report {
            evidence: Evidence::refuted(self.tally.coverage(self.space)),
            counterexample: Some(counterexample),
        }
    }
}
