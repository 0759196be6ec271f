//! The cases of a trial that are solved one by one: a contest's smallest, random ones, probes, and
//! those that a failure shrinks to.

use indexmap::IndexMap;

use super::Randomness;
use super::blunder::Failure;
use super::judge::Judge;
use super::near_misses::NearMisses;
use super::trial::Trial;
use crate::pattern::Referee;
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Result, Work};
use caniwin_solve::Planner;
use caniwin_solve::cases::{
    Asked, CANDIDATES_PER_CASE, Characters, Header, Known, Reached, probes,
};
use caniwin_solve::space::{Signs, Space};

const WORK_PER_CASE: Work = 40 * MILLISECOND;
/// For the small cases, for the random ones, and for shrinking.
const WORK_PER_STAGE: Work = 2 * SECOND;
const WORK_PER_CASE_ASKED_FOR: Work = 10 * MILLISECOND;
/// Contests allow at least this many cases in one input.
const CASES_PER_RUN: usize = 50;
/// A run gets no further case once it has this much.
const BYTES_PER_RUN: u64 = 16 << 20;
/// Ranges that are given for every input are gone through whole, up to this many times the usual count.
const LONGEST_RANGE: usize = 50;

impl<'a> Trial<'a> {
    pub fn referee(&self, planner: &Planner) -> Referee<'a> {
        let space = self.space;
        let asked = if self.is_contest() { space.asked() } else { Asked::of(space.quantity) };
        Referee::new(planner, space, asked, WORK_PER_CASE)
    }

    /// Outside contests, random cases come unasked only for collections, which the rounds keep short
    /// and small. A function or a program gets none, as it has not been told their limits.
    fn usual_count(&self) -> usize {
        if self.is_contest() {
            return if self.space.takes_many_cases() { 2000 } else { 200 };
        }
        let is_exhausted = self.last_round().is_some_and(|round| round.has_every_filling);
        if self.space.has_collections() && !is_exhausted && !self.judge.is_foreign() {
            500
        } else {
            0
        }
    }

    fn cases_per_run(&self) -> usize {
        if self.space.takes_many_cases() { CASES_PER_RUN } else { 1 }
    }

    pub fn try_cases(
        &mut self,
        planner: &mut Planner,
        Randomness { count, seed }: Randomness,
    ) -> Result<()> {
        let (space, wanted) = (self.space, count.unwrap_or(self.usual_count() as u64));
        if self.is_refuted() || wanted == 0 && !self.is_contest() {
            return Ok(());
        }
        let mut referee = self.referee(planner);
        if count.is_none() && !self.is_contest() {
            referee.keep_to_engines();
        }
        let characters = if self.judge.is_foreign() { Characters::Named } else { Characters::Any };
        let mut random = NearMisses::new(space, characters, seed, planner.budget());
        if self.is_contest() {
            let small = small_cases(planner, &mut referee, space, self.usual_count())?;
            small.iter().for_each(|known| _ = random.exclude(&known.case));
            self.findings.failure = self.first_failure(planner, small)?;
        } else if space.variables().is_empty() {
            let in_round = self.last_round().into_iter().flat_map(|round| &round.fillings);
            for filling in in_round.chain(self.outliers.keys()) {
                random.exclude(&space.join(filling, &[]));
            }
        }
        let more_work = count.unwrap_or(0).saturating_mul(WORK_PER_CASE_ASKED_FOR);
        referee.cases.allow(WORK_PER_STAGE.saturating_add(more_work));
        self.try_random(planner, &mut referee, &mut random, wanted)?;
        if !self.is_refuted() && self.findings.sample.is_none() && self.singles.positions == 0 {
            if self.is_contest() {
                return Err(referee.cases.nothing_solved());
            }
            referee.cases.first_failure.take().map_or(Ok(()), Err)?;
        }
        if !self.is_refuted() && matches!(self.judge, Judge::Claim(_)) {
            let mut probes = probes(&mut referee.cases, &self.landmarks())?;
            probes.retain(|known| random.exclude(&known.case));
            self.findings.failure = self.first_failure(planner, probes)?;
        }
        self.shrink(planner, &mut referee)
    }

    fn try_random(
        &mut self,
        planner: &mut Planner,
        referee: &mut Referee,
        random: &mut NearMisses,
        mut left: u64,
    ) -> Result<()> {
        while !self.is_refuted() && left > 0 {
            let (mut cases, mut lease, mut bytes) = (Vec::new(), planner.budget().lease(), 0);
            while cases.len() < self.cases_per_run() && bytes < BYTES_PER_RUN && left > 0 {
                let known = random.next(planner, referee)?;
                left = if known.is_some() { left - 1 } else { 0 };
                // Each is held as values, and as the program's input.
                bytes += known.as_ref().map_or(0, |known| 2 * self.space.bytes_of(&known.case));
                lease.cover(bytes, || "the input of one run".into())?;
                cases.extend(known);
            }
            self.findings.failure = self.first_failure(planner, cases)?;
        }
        Ok(())
    }

    fn first_failure(
        &mut self,
        planner: &mut Planner,
        cases: Vec<Known>,
    ) -> Result<Option<Failure>> {
        let mut by_header = IndexMap::<Header, Vec<Known>>::new();
        for known in cases {
            by_header.entry(self.space.header(&known.case)).or_default().push(known);
        }
        let per_run = self.cases_per_run();
        for run in by_header.values().flat_map(|alike| alike.chunks(per_run)) {
            if let Some(failure) = self.try_run(planner, run)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// Only a contest has more than one case in a run. Any other case is left out if it takes too
    /// long to judge.
    fn try_run(&mut self, planner: &mut Planner, run: &[Known]) -> Result<Option<Failure>> {
        let space = self.space;
        if self.is_contest()
            && let Judge::Program(runner) = &mut self.judge
        {
            let failure = runner.failure(space, run, planner.budget())?;
            if failure.is_none() {
                run.iter().for_each(|known| self.singles.add(space, &known.case));
            }
            return Ok(failure);
        }
        let Known { case, truth } = &run[0];
        let judged = planner.attempt(WORK_PER_CASE, |planner| {
            let mut sitting = self.judge.sit(space, planner);
            match sitting.judge(case, *truth) {
                Err(error) if sitting.excuses(&error) => Ok(None),
                judged => judged.inspect(|_| self.singles.add(space, case)),
            }
        })?;
        Ok(judged.flatten())
    }

    /// Makes the failure that was found, if any, as small as the budget allows.
    pub fn shrink(&mut self, planner: &mut Planner, referee: &mut Referee) -> Result<()> {
        let Some(mut failure) = self.findings.failure.take() else { return Ok(()) };
        let shrunk = self.shrink_failure(planner, referee, &mut failure);
        if self.is_contest() {
            self.singles.add(self.space, &failure.culprit().case);
        }
        self.findings.failure = Some(failure);
        match shrunk {
            Err(error) if error.is_over_budget() => Ok(()),
            other => other,
        }
    }

    fn shrink_failure(
        &mut self,
        planner: &mut Planner,
        referee: &mut Referee,
        failure: &mut Failure,
    ) -> Result<()> {
        let (space, is_contest) = (self.space, self.is_contest());
        // With a contest's limit, each further time-out would take long.
        let can_shrink =
            |it: &Failure| it.cases.len() == 1 && !(is_contest && it.blunder.is_too_slow);
        if can_shrink(failure) {
            referee.cases.allow(WORK_PER_STAGE);
            space.shrink(failure.cases[0].case.clone(), self.cases_per_run(), &mut |cases| {
                let mut known = Vec::new();
                for case in cases {
                    if let Reached::Known(truth) = referee.solve(planner, case)? {
                        known.push(Known { case: case.clone(), truth });
                    }
                }
                let Some(smaller) = self.first_failure(planner, known)?.filter(can_shrink) else {
                    return Ok(None);
                };
                *failure = smaller;
                Ok(cases.iter().position(|case| *case == failure.cases[0].case))
            })?;
        } else if let Judge::Program(runner) = &mut self.judge {
            runner.drop_cases(space, failure, planner.budget())?;
        }
        Ok(())
    }
}

fn small_cases(
    planner: &mut Planner,
    referee: &mut Referee,
    space: &Space,
    usual: usize,
) -> Result<Vec<Known>> {
    let counts = space.free.iter().map(|free| free.shape.items.count());
    let rows = counts.fold(1, u128::saturating_mul);
    let is_whole = !space.has_collections() && rows <= (LONGEST_RANGE * usual) as u128;
    let most = if is_whole { rows as usize } else { usual };
    referee.cases.allow(WORK_PER_STAGE);
    let (mut cases, mut out_of_reach) = (Vec::new(), 0);
    for case in space.smallest(Signs::Both, most.max(CANDIDATES_PER_CASE * usual)) {
        match space.holds(&case).then(|| referee.solve(planner, &case)).transpose()? {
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
