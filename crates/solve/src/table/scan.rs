//! Walks the rows of a space in table order, sharing work within a game and threads across games.
//!
//! The free inputs are its *axes*. The leading ones that are parameters split it into *blocks*, each a game of its own.

use std::ops::ControlFlow;
use std::sync::Mutex;

use crate::inputs::RowEvaluator;
use crate::portfolio::Found;
use crate::space::{Space, advance, combinations};
use crate::{Method, Part, Planner, Position};
use caniwin_core::runtime::work::{MILLISECOND, Pace, Work};
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result, Ticker};
use caniwin_ir::normal::Reach;
use caniwin_lang::{Interval, Value};

/// The values of consecutive rows along the last axis.
pub struct Stretch<'a> {
    /// The value on each axis in the first row.
    pub first: &'a [i64],
    pub values: &'a [i64],
}

/// The rows along the last axis, where they differ only in one field of one part.
struct Line<'a, 'e> {
    /// The value on each axis.
    first: Vec<i64>,
    range: Interval,
    field: usize,
    position: &'a mut Position,
    filter: Option<&'a mut RowEvaluator<'e>>,
    /// These two are kept from line to line.
    values: &'a mut Vec<i64>,
    pace: &'a mut Pace,
}

/// How far a scan has come. Rows that are skipped count too.
#[derive(Clone, Copy, Default)]
pub(super) struct RowCount {
    pub done: u128,
    pub total: u128,
}

impl RowCount {
    fn report(self, budget: &Budget) {
        budget.report_rows(self.done, self.total);
    }

    /// Quick rows are reported only now and then, but a time-out must count them all.
    pub fn stopped_by(self, error: Error, budget: &Budget) -> Error {
        if self.done > 0 {
            self.report(budget);
        }
        budget.restated(error)
    }
}

type Sink<'a> = dyn FnMut(Stretch) -> ControlFlow<()> + 'a;

const LONGEST_STRETCH: u64 = 4096;
/// Blocks up to this many rows are buffered, so that threads can solve them out of order.
const LARGEST_SHARED_BLOCK: u128 = 1 << 14;
/// Finding the start of a row, and reading one value of a stretch.
const WORK_PER_START: Work = 400;
const WORK_PER_VALUE: Work = 5;
const WORK_PER_FILTER: Work = 40;
/// A table may be of a few slow rows, so each of these first ones is reported.
const REPORTED_SINGLY: u128 = 256;
/// Blocks are shared out in batches that grow up to about this much work, so that rows still stream.
const BATCH_WORK: Work = 50 * MILLISECOND;

/// A table over parameters drops the solved positions of its games after this many.
pub(super) const MOST_GAMES_KEPT: usize = 1024;

struct Block {
    point: Vec<i64>,
    stretches: Vec<(Vec<i64>, Vec<i64>)>,
    rows: RowCount,
    result: Result<()>,
}

impl Planner {
    /// Only integers may be free.
    pub fn scan(&mut self, space: &Space, sink: &mut Sink) -> Result<()> {
        let normal = (!self.has_theorem_on(space)).then(|| self.normal_space(space, Reach::Rows));
        let Some(normal) = normal.flatten() else {
            return self.scan_as_spelt(space, sink);
        };
        let mut given = 0;
        let scanned = self.scan_as_spelt(&normal.space, &mut |stretch| {
            given += stretch.values.len();
            sink(stretch)
        });
        if !scanned.as_ref().is_err_and(|error| error.kind() == ErrorKind::Rules) {
            return scanned;
        }
        // What is wrong with the rules is found again in their own terms.
        self.scan_as_spelt(space, &mut |Stretch { first, values }| {
            let (skipped, mut first) = (values.len().min(given), first.to_vec());
            given -= skipped;
            if skipped == values.len() {
                return ControlFlow::Continue(());
            }
            first.last_mut().into_iter().for_each(|last| *last += skipped as i64);
            sink(Stretch { first: &first, values: &values[skipped..] })
        })
    }

    /// A theorem is about the normal form of single positions, so the rows must then be asked as such.
    fn has_theorem_on(&mut self, space: &Space) -> bool {
        let last = (!self.context.theorems.is_empty()).then(|| space.last_position(self.budget()));
        last.flatten().is_some_and(|last| {
            last.parts.iter().any(|part| {
                let normal = self.normal(part, space.measure());
                self.context.theorems.proof(&normal.instance, space.measure()).is_some()
            })
        })
    }

    fn scan_as_spelt(&mut self, space: &Space, sink: &mut Sink) -> Result<()> {
        let mut rows = RowCount { done: 0, total: space.row_count() };
        let scanned = self.scan_blocks(space, &mut rows, sink);
        scanned.map_err(|error| rows.stopped_by(error, self.budget()))?;
        self.budget().forget_progress();
        Ok(())
    }

    /// The same row by row, each with its point.
    pub fn each_row(
        &mut self,
        space: &Space,
        mut visit: impl FnMut(&[i64], i64) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut point = Vec::new();
        let mut flow = Ok(ControlFlow::Continue(()));
        self.scan(space, &mut |Stretch { first, values }| {
            first.clone_into(&mut point);
            for &value in values {
                flow = visit(&point, value);
                let Ok(ControlFlow::Continue(())) = flow else { return ControlFlow::Break(()) };
                if let Some(last) = point.last_mut() {
                    *last = last.wrapping_add(1);
                }
            }
            ControlFlow::Continue(())
        })?;
        flow.map(drop)
    }

    fn scan_blocks(&mut self, space: &Space, rows: &mut RowCount, sink: &mut Sink) -> Result<()> {
        let split = space.free.iter().take_while(|axis| space.declaration(axis).is_param).count();
        let ranges = space.ranges();
        let (outer, inner) = ranges.split_at(split);
        let mut point: Vec<i64> = ranges.iter().map(|range| range.low).collect();
        let threads = self.budget().threads();
        let shared = threads > 1
            && self.context.checkpoint.is_none()
            && combinations(outer) >= threads as u128
            && combinations(inner) <= LARGEST_SHARED_BLOCK;
        let mut workers: Vec<Self> =
            (0..threads).filter(|_| shared).map(|_| self.worker()).collect();
        let mut batch = if shared { 8 * threads } else { 1 };
        let mut more = rows.total > 0;
        'blocks: while more {
            rows.report(self.budget());
            self.budget().check()?;
            let mut blocks = Vec::new();
            while more && blocks.len() < batch {
                let (stretches, rows) = Default::default();
                blocks.push(Block { point: point.clone(), stretches, rows, result: Ok(()) });
                more = advance(outer, &mut point[..split]);
            }
            let began = self.budget().effort();
            let solved = !workers.is_empty();
            self.share_out(&mut workers, &mut blocks, space, split);
            if solved
                && self.budget().effort() - began < BATCH_WORK
                && batch as u128 * combinations(inner) < 1 << 16
            {
                batch *= 4;
            }
            for block in blocks {
                // A block may have failed only because others held memory at the same time.
                let crowded =
                    block.result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory);
                let flow = if solved && !crowded {
                    let mut stretches = block.stretches.iter();
                    let flow =
                        stretches.try_for_each(|(first, values)| sink(Stretch { first, values }));
                    rows.done = rows.done.saturating_add(block.rows.done);
                    if flow.is_continue() { block.result.map(|()| flow)? } else { flow }
                } else {
                    workers.drain(..).for_each(|worker| self.absorb(worker));
                    self.scan_block(space, split, block.point, rows, sink)?
                };
                if flow.is_break() {
                    break 'blocks;
                }
            }
        }
        workers.into_iter().for_each(|worker| self.absorb(worker));
        Ok(())
    }

    fn share_out(&self, workers: &mut [Self], blocks: &mut [Block], space: &Space, split: usize) {
        let queue = Mutex::new(blocks.iter_mut());
        let next = || queue.lock().ok()?.next();
        self.budget().each(workers, |worker| {
            while let Some(Block { point, stretches, rows, result }) = next() {
                let keep = &mut |stretch: Stretch| {
                    stretches.push((stretch.first.to_vec(), stretch.values.to_vec()));
                    ControlFlow::Continue(())
                };
                *result = worker.scan_block(space, split, point.clone(), rows, keep).map(drop);
            }
        });
    }

    fn scan_block(
        &mut self,
        space: &Space,
        split: usize,
        mut point: Vec<i64>,
        rows: &mut RowCount,
        sink: &mut Sink,
    ) -> Result<ControlFlow<()>> {
        self.budget().spend(10 * WORK_PER_START)?;
        if split > 0 {
            self.forget();
        }
        let (method, ranges) = (space.method, space.ranges());
        let alone = space.inputs.parts.len() == 1
            && !matches!(method, Method::Jointly { .. })
            && !self.has_theorem_on(space);
        // Along such an axis, rows differ only in one field, so an engine can fill many at once.
        let plain = space.free[split..].last().filter(|axis| {
            alone
                && space.program.is_plain_input(axis.slot)
                && space.inputs.parts[0].allows_all(axis.slot, axis.range)
        });
        let stepped = split..space.free.len() - usize::from(plain.is_some());
        let rows_per_step = plain.map_or(1, |axis| axis.range.count());
        let mut filter = space.inputs.filter.as_ref().map(|filter| filter.evaluator(self.budget()));
        let mut announced = None;
        let mut ticker = Ticker::default();
        let (mut values, mut pace) = (Vec::new(), Pace::new(1, LONGEST_STRETCH));
        loop {
            let done_after_step = rows.done.saturating_add(rows_per_step);
            if let Ok(mut position) = space.position_at(&point, self.budget())? {
                if alone && announced.as_ref() != Some(&position.parts[0].instance) {
                    self.announce(space, &position.parts[0]);
                    announced = Some(position.parts[0].instance.clone());
                }
                if let Some(axis) = plain {
                    let line = Line {
                        first: point.clone(),
                        range: axis.range,
                        field: space.declaration(axis).index,
                        position: &mut position,
                        filter: filter.as_mut(),
                        values: &mut values,
                        pace: &mut pace,
                    };
                    if self.scan_line(line, method, rows, sink)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                } else if filter.as_mut().map_or(Ok(1), |filter| filter.int(&position))? == 1 {
                    let value = self.value_making_room(&position, method)?;
                    if sink(Stretch { first: &point, values: &[value] }).is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
            rows.done = done_after_step;
            let due = ticker.due(WORK_PER_START);
            if due.is_some() || rows.done <= REPORTED_SINGLY {
                rows.report(self.budget());
            }
            if let Some(work) = due {
                self.budget().spend(work)?;
                if self.games() > MOST_GAMES_KEPT {
                    self.forget();
                }
            }
            if !advance(&ranges[stepped.clone()], &mut point[stepped.clone()]) {
                return Ok(ControlFlow::Continue(()));
            }
        }
    }

    fn scan_line(
        &mut self,
        Line { mut first, range, field, position, mut filter, values, pace }: Line,
        method: Method,
        rows: &mut RowCount,
        sink: &mut Sink,
    ) -> Result<ControlFlow<()>> {
        let along = first.len() - 1;
        let mut left = range.count();
        while left > 0 {
            values.resize(left.min(pace.begin(self.budget()).into()) as usize, 0);
            first[along] = (i128::from(range.high) - left as i128 + 1) as i64;
            if let Some(filter) = &mut filter {
                let run = Interval::new(first[along], first[along] + (values.len() as i64 - 1));
                let admitted = first_admitted(filter, position, field, run)?;
                let skipped = if admitted.is_empty() {
                    run.count()
                } else {
                    (admitted.low - run.low) as u128
                };
                left -= skipped;
                rows.done += skipped;
                first[along] = admitted.low;
                values.truncate(admitted.count() as usize);
                self.budget().spend(skipped as Work * WORK_PER_FILTER)?;
                if admitted.is_empty() {
                    pace.end(run.count() as u64, self.budget());
                    continue;
                }
            }
            let Part { instance, state } = &mut position.parts[0];
            state.fields[field] = Value::Int(first[along]);

            let Found { count: found, result } =
                self.portfolio(instance, method.measure()).run(state, field, values);
            pace.end(values.len() as u64, self.budget());
            if sink(Stretch { first: &first, values: &values[..found] }).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            rows.done += found as u128;
            result?;
            left -= found as u128;
            rows.report(self.budget());
            self.budget().spend(found as Work * WORK_PER_VALUE)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Games of earlier rows may be holding the memory that this one needs.
    fn value_making_room(&mut self, position: &Position, method: Method) -> Result<i64> {
        match self.value_of(&position.parts, method) {
            Err(error)
                if error.kind() == ErrorKind::Memory && self.games() > position.parts.len() =>
            {
                self.forget();
                self.value_of(&position.parts, method)
            }
            other => other,
        }
    }

    /// Tells the oracle of `first` which fields the table will vary.
    fn announce(&mut self, space: &Space, first: &Part) {
        let mut ranges = vec![None; first.state.fields.len()];
        for axis in space.free.iter().filter(|axis| !space.declaration(axis).is_param) {
            ranges[space.declaration(axis).index] = Some(axis.range);
        }
        if ranges.iter().any(Option::is_some) {
            let starts = caniwin_ir::starts(&first.instance, &first.state, &ranges);
            let count = ranges
                .iter()
                .flatten()
                .fold(1u128, |count, range| count.saturating_mul(range.count()));
            self.portfolio(&first.instance, space.measure()).expect(&starts, count);
        }
    }
}

/// The first unbroken run of values of `field`, within `run`, that pass `filter`.
fn first_admitted(
    filter: &mut RowEvaluator,
    position: &mut Position,
    field: usize,
    run: Interval,
) -> Result<Interval> {
    let mut admitted = Interval::EMPTY;
    for value in run.low..=run.high {
        position.parts[0].state.fields[field] = Value::Int(value);
        if filter.int(position)? == 1 {
            admitted = admitted.join(Interval::point(value));
        } else if !admitted.is_empty() {
            break;
        }
    }
    Ok(admitted)
}
