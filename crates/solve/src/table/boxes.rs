//! The rows of a box of inputs.

use std::ops::ControlFlow;

use crate::Planner;
use crate::inputs::missing;
use crate::space::{Space, points, row_count};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::{MICROSECOND, MILLISECOND, SECOND};
use caniwin_core::runtime::{Budget, ErrorKind, Result, Work};
use caniwin_lang::Interval;

/// The most rows of a box that are solved one by one.
const MOST_SINGLE_ROWS: usize = 1 << 14;
/// One such row may use this part of the work for the whole box.
const SHARES: Work = 32;
const MOST_WORK_TO_REACH: Work = 700 * MILLISECOND;

/// What a side job may spend on a table. Play that never ends takes all that it is given, so a
/// small table gets little.
pub fn work_for_rows(rows: u64) -> Work {
    rows.saturating_mul(100 * MICROSECOND).saturating_add(50 * MILLISECOND)
}

/// The work for a box away from the origin, and for some of the smaller positions that it depends on.
pub fn work_to_reach(ranges: &[Interval]) -> Work {
    let below = ranges.iter().map(|range| range.high.clamp(0, 1 << 12) as u64).max().unwrap_or(0);
    work_for_rows(row_count(ranges).saturating_add(below)).min(MOST_WORK_TO_REACH)
}

/// The rows of a box that the rules allow, each with a value.
pub struct BoxTable {
    pub ranges: Vec<Interval>,
    points: Vec<i64>,
    pub values: Vec<i64>,
    /// The rows that are drawn, once the values say only who wins.
    pub draws: Vec<usize>,
    /// Where each variable's size is measured from. One with a given range has no size.
    origins: Vec<Option<i64>>,
    lease: Lease,
}

impl BoxTable {
    fn empty(space: &Space, ranges: &[Interval], budget: &Budget) -> Self {
        let origin = |range: &Interval| if range.contains(0) { 0 } else { range.low };
        let sides = space.variables().into_iter().zip(ranges);
        Self {
            ranges: ranges.into(),
            points: Vec::new(),
            values: Vec::new(),
            draws: Vec::new(),
            origins: sides.map(|(side, range)| side.is_left_out.then(|| origin(range))).collect(),
            lease: budget.lease(),
        }
    }

    /// A table of any rows, in which no variable has a size.
    pub fn of_rows(
        width: usize,
        rows: impl Iterator<Item = (Vec<i64>, i64)>,
        budget: &Budget,
    ) -> Result<Self> {
        let (ranges, origins) = (vec![Interval::ALL; width], vec![None; width]);
        let (points, values, draws) = Default::default();
        let mut table = Self { ranges, points, values, draws, origins, lease: budget.lease() };
        for (point, value) in rows {
            let _ = table.push(&point, value)?;
        }
        Ok(table)
    }

    fn push(&mut self, point: &[i64], value: i64) -> Result<ControlFlow<()>> {
        self.points.extend(point);
        self.values.push(value);
        let rows = self.values.len();
        let bytes = 16 * (self.points.len() + 2 * rows) as u64;
        self.lease.cover(bytes, || format!("a table of {rows} rows"))?;
        Ok(ControlFlow::Continue(()))
    }

    pub fn point(&self, row: usize) -> &[i64] {
        &self.points[row * self.ranges.len()..][..self.ranges.len()]
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[i64], i64)> {
        self.values.iter().enumerate().map(|(row, &value)| (self.point(row), value))
    }

    /// The first number, if the rows are one variable counting up with no gap.
    pub fn first_of_run(&self) -> Option<i64> {
        let run = Interval::new(*self.points.first()?, *self.points.last()?);
        (self.ranges.len() == 1 && run.count() == self.values.len() as u128).then_some(run.low)
    }

    fn size(&self, point: &[i64]) -> Option<u64> {
        let sides = point.iter().zip(&self.origins);
        sides.filter_map(|(value, origin)| origin.map(|origin| value.abs_diff(origin))).max()
    }

    /// The rows in the order of growing boxes.
    pub fn by_size(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.values.len()).collect();
        rows.sort_by_cached_key(|&row| self.size(self.point(row)));
        rows
    }

    /// With what a formula must give in place of each engine's value.
    pub fn into_expected(mut self, space: &Space) -> Self {
        self.draws =
            (0..self.values.len()).filter(|&row| space.is_draw(self.values[row])).collect();
        self.values.iter_mut().for_each(|value| *value = space.expected(*value));
        self
    }

    /// The same rows, with 1 for a draw and 0 for any other.
    pub fn of_draws(&self, budget: &Budget) -> Result<Self> {
        let rows = self.rows().enumerate();
        let rows = rows
            .map(|(row, (point, _))| (point.into(), self.draws.binary_search(&row).is_ok().into()));
        let table = Self::of_rows(self.ranges.len(), rows, budget)?;
        Ok(Self { ranges: self.ranges.clone(), origins: self.origins.clone(), ..table })
    }
}

impl Space {
    /// Visits the rows of a box in table order, with the engine's own values.
    pub fn each_row(
        &self,
        planner: &mut Planner,
        ranges: &[Interval],
        visit: impl FnMut(&[i64], i64) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        match self.unfilled().next() {
            Some(input) => Err(missing(&self.program, input)),
            None => planner.each_row(&self.within(ranges), visit),
        }
    }

    /// The rows of a box in table order, with the engine's own values.
    pub fn table(&self, planner: &mut Planner, ranges: &[Interval]) -> Result<BoxTable> {
        let mut table = BoxTable::empty(self, ranges, planner.budget());
        self.each_row(planner, ranges, |point, value| table.push(point, value))?;
        Ok(table)
    }

    /// Those rows of a box that can be solved within about `work`. It is for inputs that the rules
    /// may not be meant for, so a row that fails or never ends is left out, and hides no other.
    pub fn solvable_rows(
        &self,
        planner: &mut Planner,
        ranges: &[Interval],
        work: Work,
    ) -> Result<BoxTable> {
        match planner.attempt(work, |planner| self.table(planner, ranges)) {
            Ok(Some(table)) => return Ok(table),
            Err(error) if error.kind() != ErrorKind::Rules => return Err(error),
            Ok(None) | Err(_) => {}
        }
        let mut table = BoxTable::empty(self, ranges, planner.budget());
        let mut points: Vec<_> = points(ranges).take(MOST_SINGLE_ROWS).collect();
        if points.len() > 1 {
            points.sort_by_key(|point| table.size(point));
            planner.attempt(work, |planner| self.add_rows(planner, &points, work, &mut table))?;
        }
        Ok(table)
    }

    fn add_rows(
        &self,
        planner: &mut Planner,
        points: &[Vec<i64>],
        work: Work,
        table: &mut BoxTable,
    ) -> Result<()> {
        let mut helper = planner.helper(planner.budget().within(0));
        for point in points {
            helper.budget().renew(work / SHARES);
            let row: Vec<Interval> = point.iter().copied().map(Interval::point).collect();
            match self.each_row(&mut helper, &row, |point, value| table.push(point, value)) {
                Err(error) if error.kind() == ErrorKind::Rules || error.is_over_budget() => {
                    helper.forget();
                    planner.budget().check()?;
                }
                other => other?,
            }
        }
        Ok(())
    }

    /// Starts inputs that have no declared least value from 1, if the rules fail on 0.
    pub fn avoid_failing_zero(&mut self, planner: &mut Planner) {
        if self.below_zero(1).is_none() {
            return;
        }
        let smallest = planner.attempt(SECOND, |planner| self.table(planner, &self.boxed(1)));
        if smallest.is_err_and(|error| error.kind() == ErrorKind::Rules) {
            for variable in self.free.iter_mut().filter(|free| free.is_integer()) {
                if variable.is_left_out && self.program.declarations[variable.slot].low.is_none() {
                    variable.range.low = variable.range.high.min(1);
                }
            }
        }
    }
}
