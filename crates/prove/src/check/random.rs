//! The random inputs of a trial, and the shrinking of a counterexample among them.

use std::ops::ControlFlow;

use super::judge::Judge;
use super::near_misses::NearMisses;
use super::stress::{WORK_PER_CASE, WORK_PER_STAGE};
use super::trial::Trial;
use super::{Counterexample, Randomness};
use crate::pattern::Referee;
use caniwin_core::runtime::Result;
use caniwin_solve::Planner;
use caniwin_solve::cases::{Asked, Characters, Known, Reached, Truth, probes};
use caniwin_solve::space::Case;

const USUAL_COUNT: u64 = 500;

impl Trial<'_> {
    /// Unasked, only for collections, which the growing rounds keep short and small. A function, or a
    /// program that reads plain lines, gets none unasked, as it has not been told their limits.
    pub fn try_random(&mut self, planner: &mut Planner, randomness: Randomness) -> Result<()> {
        let is_unasked =
            self.has_collections() && !self.has_tried_every_filling() && !self.judge.is_foreign();
        let count = randomness.count.unwrap_or(if is_unasked { USUAL_COUNT } else { 0 });
        if count == 0 || self.is_refuted() {
            return Ok(());
        }
        let space = self.domain.clone();
        let mut referee =
            Referee::new(planner, &space, Asked::of(self.domain.quantity), WORK_PER_CASE)?;
        if randomness.count.is_none() {
            referee.keep_to_engines();
        }
        referee.cases.allow(randomness.work());
        let characters = if self.judge.is_foreign() { Characters::Named } else { Characters::Any };
        let mut random = NearMisses::new(&space, characters, randomness.seed, planner.budget());
        if self.domain.variables().is_empty() {
            self.fillings_tried().for_each(|filling| _ = random.exclude(&space.join(filling, &[])));
        }
        for _ in 0..count {
            let Some(known) = random.next(planner, &mut referee)? else { break };
            if self.try_and_shrink(planner, &mut referee, known)?.is_break() {
                return Ok(());
            }
        }
        if self.findings.sample.is_none() && self.random.positions == 0 {
            referee.cases.first_failure.take().map_or(Ok(()), Err)?;
        }
        if let Judge::Claim(_) = self.judge {
            for known in probes(&mut referee.cases, &self.landmarks())? {
                let is_new = random.exclude(&known.case);
                if is_new && self.try_and_shrink(planner, &mut referee, known)?.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Breaks at a counterexample.
    fn try_and_shrink(
        &mut self,
        planner: &mut Planner,
        referee: &mut Referee,
        known: Known,
    ) -> Result<ControlFlow<()>> {
        self.findings.counterexample = self.try_case(planner, &known.case, known.truth)?;
        if !self.is_refuted() {
            return Ok(ControlFlow::Continue(()));
        }
        referee.cases.allow(WORK_PER_STAGE);
        self.shrink(planner, referee, known.case).map(ControlFlow::Break)
    }

    pub fn shrink_outlier(&mut self, planner: &mut Planner) -> Result<()> {
        let Some(case) = self.outlying.take().filter(|_| self.has_collections()) else {
            return Ok(());
        };
        let space = self.domain.clone();
        let mut referee =
            Referee::new(planner, &space, Asked::of(self.domain.quantity), WORK_PER_CASE)?;
        referee.keep_to_engines();
        referee.cases.allow(WORK_PER_STAGE);
        self.shrink(planner, &mut referee, case)
    }

    fn shrink(&mut self, planner: &mut Planner, referee: &mut Referee, case: Case) -> Result<()> {
        let space = referee.cases.space;
        space.shrink(case, 1, &mut |cases| {
            let [case] = cases else { return Ok(None) };
            let Reached::Known(truth) = referee.solve(planner, case)? else { return Ok(None) };
            let Some(found) = self.try_case(planner, case, truth)? else { return Ok(None) };
            self.findings.counterexample = Some(found);
            Ok(Some(0))
        })
    }

    /// A case that takes too long to judge is left out.
    fn try_case(
        &mut self,
        planner: &mut Planner,
        case: &Case,
        truth: Truth,
    ) -> Result<Option<Counterexample>> {
        let values = || self.domain.values(case);
        let filling: Vec<_> = values().filter(|value| value.as_int().is_none()).cloned().collect();
        let point: Vec<i64> = values().filter_map(|value| value.as_int()).collect();
        let domain = self.domain.filled(&filling);
        let judged = planner.attempt(WORK_PER_CASE, |planner| {
            let mut sitting = self.judge.sit(&domain, planner);
            match sitting.judge(&point, truth.value) {
                Err(error) if sitting.excuses(&error) => Ok(None),
                judged => judged.inspect(|_| self.random.add(&self.domain, case)),
            }
        })?;
        Ok(judged.flatten())
    }
}
