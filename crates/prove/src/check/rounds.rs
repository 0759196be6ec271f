//! The rounds of a trial: ever larger boxes of integers, for ever more values of the other inputs.

use super::trial::{Round, Trial};
use caniwin_core::runtime::work::MICROSECOND;
use caniwin_core::runtime::{ErrorKind, Result, Work};
use caniwin_lang::{Interval, Value};
use caniwin_solve::Planner;
use caniwin_solve::space::{Signs, Tally, row_count};

/// Each round has four times as many rows as the one before.
const FIRST_ROWS: u64 = 16;
const MOST_FILLINGS: u64 = 200_000;
const BYTES_PER_FILLING: u64 = 400;
const WORK_PER_FILLING: Work = 5 * MICROSECOND;
/// A proof is tried before going through given ranges with more rows than this.
const LONG_RANGE: u64 = 1 << 20;

impl Trial<'_> {
    /// Tries the next round. False if there is none.
    pub fn advance(&mut self, planner: &mut Planner) -> Result<bool> {
        let (space, rows) = (self.space, FIRST_ROWS << (2 * self.rounds));
        if !space.has_collections() {
            return self.try_round(planner, rows, |_| space.boxed_where_free(rows));
        }
        let left_out = space.variables().iter().filter(|variable| variable.is_left_out).count();
        let fewest = 4u64.pow(left_out.min(3) as u32);
        // The k-th filling gets a k-th of the rows, so that integers grow without waiting for collections.
        let box_of = |index: usize| space.boxed_where_free(fewest.max(rows / (index as u64 + 1)));
        self.try_round(planner, (rows / fewest).max(8), box_of)
    }

    /// Tries more rounds, until there have been `rounds` or the `work` for them all is used up.
    pub fn grow(&mut self, planner: &mut Planner, rounds: u32, work: Work) -> Result<()> {
        planner.budget().forget_progress();
        planner.attempt(work, |planner| {
            while !self.is_refuted() && self.rounds < rounds && self.advance(planner)? {
                // The engine that suited a small box may not suit the next.
                planner.forget();
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Whether the ranges given are so long that a proof comes first, and their first rows pass.
    pub fn passes_corner_of_long_ranges(&mut self, planner: &mut Planner) -> Result<bool> {
        let space = self.space;
        let is_long = row_count(&space.boxed_where_free(FIRST_ROWS)) > LONG_RANGE;
        if !is_long || space.has_collections() || self.judge.is_foreign() {
            return Ok(false);
        }
        self.try_round(planner, FIRST_ROWS, |_| space.boxed(256))?;
        // A counterexample in this corner may not be the first in table order.
        Ok(self.findings.failure.take().is_none() && self.findings.sample.is_some())
    }

    /// Tries each of the `most` lightest fillings with its box. False if the last round had all that.
    fn try_round(
        &mut self,
        planner: &mut Planner,
        most: u64,
        box_of: impl Fn(usize) -> Vec<Interval>,
    ) -> Result<bool> {
        let most = if self.space.unfilled().next().is_some() { most.min(MOST_FILLINGS) } else { 1 };
        let mut lease = planner.budget().lease();
        lease.cover(BYTES_PER_FILLING * most, || format!("a list of {most} inputs"))?;
        let found = self.space.fillings(Signs::FromZero, most as usize);
        let round = Round {
            largest_box: box_of(0),
            smallest_box: box_of(found.lightest.len().saturating_sub(1)),
            fillings: found.lightest,
            has_every_filling: found.is_complete,
            _lease: lease,
        };
        let is_repeated = self.last_round().is_some_and(|last| {
            last.fillings.len() >= round.fillings.len()
                && last.largest_box == round.largest_box
                && last.smallest_box == round.smallest_box
        });
        if is_repeated {
            return Ok(false);
        }
        self.current = Tally::new(self.space);
        for (index, filling) in round.fillings.iter().enumerate() {
            planner.budget().spend(WORK_PER_FILLING)?;
            let has_empty =
                filling.iter().any(|value| matches!(value, Value::List(items) if items.is_empty()));
            match self.try_box(planner, filling, &box_of(index)) {
                Err(error) if has_empty && error.kind() == ErrorKind::Rules => {
                    return Err(error.with_note(
                        "a `require`, or a bound such as 'len(a)=1..9', leaves the empty list out",
                    ));
                }
                tried => tried?,
            }
            if self.is_refuted() {
                return Ok(true);
            } else if !filling.is_empty() {
                // The next filling is most likely another game.
                planner.forget();
            }
        }
        self.rounds += 1;
        self.passed = Some((round, self.current.clone()));
        Ok(true)
    }

    /// Tries every row of a box, smallest first.
    fn try_box(
        &mut self,
        planner: &mut Planner,
        filling: &[Value],
        ranges: &[Interval],
    ) -> Result<()> {
        let (space, filled) = (self.space, self.space.filled(filling));
        let mut sitting = self.judge.sit(space, planner);
        let mut try_row = |point: &[i64], value| {
            let case = space.join(filling, point);
            let flow = self.findings.try_row(&mut sitting, &case, value)?;
            self.current.add(space, &case);
            Ok(flow)
        };
        if filled.free.len() == 1 || filled.free.iter().all(|variable| !variable.is_left_out) {
            // Table order is the order of size.
            return filled.each_row(planner, ranges, try_row);
        }
        let table = filled.table(planner, ranges)?;
        for row in table.by_size() {
            if try_row(table.point(row), table.values[row])?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
