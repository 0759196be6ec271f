//! Inputs outside the growing boxes, where a wrong candidate is likely to fail: below 0, with large
//! items, and near a failed step of the proof.
//!
//! The rules may not be meant for these, so a row where they fail or never end is left out. An
//! error in the candidate itself is reported like any other.

use fastrand::Rng;
use indexmap::IndexSet;

use super::judge::Judge;
use super::trial::Trial;
use crate::formula::constants_of;
use crate::proof::Suspect;
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::Code;
use caniwin_lang::{Extent, Interval, Structure, Value};
use caniwin_solve::Planner;
use caniwin_solve::space::{Filling, Free, Signs, Tally, draw_integer, row_count};
use caniwin_solve::table::work_to_reach;

const SEED: u64 = 0x5EED;
/// How many fillings go with a box of outlying integers.
const FILLINGS_PER_BOX: usize = 8;
/// How many outlying collections of each kind are tried, with how many rows and how much work each.
const COLLECTIONS: usize = 256;
const ROWS_PER_COLLECTION: u64 = 16;
const WORK_PER_COLLECTION: Work = 5 * MILLISECOND;
const WORK_FOR_WEAK_SPOTS: Work = 2 * SECOND;

impl Trial<'_> {
    /// Below 0, and with large items. A program or function is only given what it would expect.
    pub fn try_outliers(&mut self, planner: &mut Planner) -> Result<()> {
        if self.judge.is_foreign() || self.is_refuted() {
            return Ok(());
        }
        if let Some(ranges) = self.space.below_zero(256) {
            self.try_with_first_fillings(planner, &ranges)?;
        }
        if self.space.has_collections() {
            self.try_collections(planner, self.with_negative_items())?;
        }
        let is_of_numbers = |free: &Free| {
            matches!(
                free.shape.structure,
                Structure::Int | Structure::Bool | Structure::List | Structure::Set
            )
        };
        if self.space.has_collections() && self.space.free.iter().all(is_of_numbers) {
            self.try_collections(planner, self.with_large_items())?;
        }
        if self.space.has_collections() && self.is_refuted() {
            let mut referee = self.referee(planner);
            referee.keep_to_engines();
            self.shrink(planner, &mut referee)?;
        }
        Ok(())
    }

    /// Around a failed step of the proof, around the numbers in a claim or its rules, and far
    /// along each integer.
    pub fn try_suspects(&mut self, planner: &mut Planner, step: Option<&Suspect>) -> Result<()> {
        if let Some(Suspect { filling, point }) = step {
            let ranges = self.space.within_given_ranges(&self.space.around(point));
            self.try_outlying_box(planner, filling, &ranges, work_to_reach(&ranges))?;
        }
        let (Judge::Claim(_), Some(round)) = (&self.judge, self.last_round()) else {
            return Ok(());
        };
        let spots = self.space.weak_spots(&round.smallest_box, &self.landmarks());
        planner.attempt(WORK_FOR_WEAK_SPOTS, |planner| {
            for spot in spots {
                self.try_with_first_fillings(planner, &self.space.within_given_ranges(&spot))?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Tries a start that needs no solving, as its value is proved.
    pub fn try_refutation(
        &mut self,
        planner: &Planner,
        start: &Suspect,
        truth: Code,
    ) -> Result<()> {
        if self.is_refuted() {
            return Ok(());
        }
        let case = self.space.join(&start.filling, &start.point);
        self.findings.try_row(&mut self.judge.sit(self.space, planner), &case, truth).map(drop)
    }

    /// The numbers that are written in a claim, and then those in the rules.
    pub fn landmarks(&self) -> Vec<i64> {
        let in_claim = match &self.judge {
            Judge::Claim(claim) => claim.program.literals(&claim.content).numbers,
            Judge::Strategy(_) | Judge::Program(_) | Judge::Function(_) => Vec::new(),
        };
        in_claim.into_iter().chain(constants_of(&self.space.program)).collect()
    }

    fn with_negative_items(&self) -> Vec<Filling> {
        let has_negative =
            |filling: &Filling| filling.iter().any(|value| Extent::of(value).items.low < 0);
        let mut lightest = self.space.fillings(Signs::Both, COLLECTIONS).lightest;
        lightest.retain(has_negative);
        lightest
    }

    /// Short collections, whose items are large or lie next to a number in the rules or the claim.
    fn with_large_items(&self) -> Vec<Filling> {
        let written: IndexSet<i64> = self.landmarks().into_iter().collect();
        let draw_item = |rng: &mut Rng, range: Interval| {
            let number = written.get_index(rng.u32(..2 * written.len() as u32 + 1) as usize);
            let next_to_it = number.map(|number| number.saturating_add(rng.i64(-1..=1)));
            next_to_it
                .filter(|&item| range.contains(item))
                .unwrap_or_else(|| draw_integer(rng, range, 7))
        };
        let mut rng = Rng::with_seed(SEED);
        let mut drawn: IndexSet<Filling> =
            (0..COLLECTIONS).map(|_| self.space.draw_filling(&mut rng, draw_item)).collect();
        drawn.retain(|filling| {
            self.space.non_integers().zip(filling).all(|(free, value)| free.shape.holds(value))
        });
        drawn.sort_by_cached_key(|filling| filling.iter().map(size).fold(0, u64::saturating_add));
        drawn.into_iter().collect()
    }

    fn try_collections(&mut self, planner: &mut Planner, fillings: Vec<Filling>) -> Result<()> {
        let ranges = self.space.boxed(ROWS_PER_COLLECTION);
        planner.attempt(SECOND / 2, |planner| {
            for filling in fillings {
                let tally =
                    self.try_outlying_box(planner, &filling, &ranges, WORK_PER_COLLECTION)?;
                if tally.positions > 0 {
                    self.outliers.insert(filling, tally);
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    fn try_with_first_fillings(
        &mut self,
        planner: &mut Planner,
        ranges: &[Interval],
    ) -> Result<()> {
        let first = self.space.fillings(Signs::FromZero, FILLINGS_PER_BOX).lightest;
        let work = work_to_reach(ranges) / first.len().max(1) as Work;
        for filling in &first {
            self.try_outlying_box(planner, filling, ranges, work)?;
        }
        Ok(())
    }

    /// Solves what it can of a box within `work`, and may spend as much again to judge those rows.
    fn try_outlying_box(
        &mut self,
        planner: &mut Planner,
        filling: &[Value],
        ranges: &[Interval],
        work: Work,
    ) -> Result<Tally> {
        let mut tally = Tally::new(self.space);
        if self.is_refuted() || row_count(ranges) == 0 {
            return Ok(tally);
        }
        let table = self.space.filled(filling).solvable_rows(planner, ranges, work)?;
        planner.attempt(work, |planner| {
            let mut sitting = self.judge.sit(self.space, planner);
            for row in table.by_size() {
                let case = self.space.join(filling, table.point(row));
                match self.findings.try_row(&mut sitting, &case, table.values[row]) {
                    Err(error) if sitting.excuses(&error) => {}
                    Err(error) => return Err(error),
                    Ok(flow) if flow.is_break() => break,
                    Ok(_) => tally.add(self.space, &case),
                }
            }
            Ok(())
        })?;
        Ok(tally)
    }
}

/// The number of items, and the size of each.
fn size(value: &Value) -> u64 {
    match value {
        Value::List(items) => items.iter().map(size).fold(0, u64::saturating_add),
        set if set.is_set() => set.members().map(|item| 1 + item as u64).sum(),
        scalar => 1 + scalar.int().unsigned_abs(),
    }
}
