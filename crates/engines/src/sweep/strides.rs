//! Outcomes in two fields, each of which goes down by any multiple of a step that the other decides.
//!
//! A flag at each cell says whether its line has had a loss, there or before. A position wins if the
//! flag one step back is set, in its row or its column. Flags of columns are kept column by column,
//! so that a step of either kind is a shift, and squares of 64 by 64 cells are solved a word at a time.

use std::array::from_fn;

use super::Sweep;
use super::multiples::{Multiples, Step};
use caniwin_core::runtime::bits::{self, BitMatrix};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Stop, Ticker, Work, simd};
use caniwin_core::values::Outcome;

const SIDE: usize = 64;
const WORK_PER_SQUARE: Work = 1000;
const WORK_PER_CELL: Work = 8;
const WORK_PER_STEP: Work = 50;

/// A word for each row, or for each column.
type Square = [u64; SIDE];

pub(crate) struct Strides {
    rules: Multiples,
    misere: bool,
    losses: BitMatrix,
    /// The flags of each column, and of each row of the present band of squares.
    down: BitMatrix,
    across: BitMatrix,
    steps_down: Vec<Step>,
    /// The rows that are solved.
    done: usize,
    _lease: Lease,
    budget: Budget,
}

impl Strides {
    pub fn new(mut rules: Multiples, misere: bool, budget: &Budget) -> Result<Self> {
        let [rows, columns] = rules.sizes();
        let what = format!("a table of {} positions", rows * columns);
        let losses = BitMatrix::zeroed(rows, columns, budget, &what)?;
        let down = BitMatrix::zeroed(columns, rows, budget, &what)?;
        let across = BitMatrix::zeroed(rows.min(SIDE as u64), columns, budget, &what)?;
        let mut lease = budget.lease();
        lease.cover(columns * size_of::<Step>() as u64, || what)?;
        let mut ticker = Ticker::default();
        let step = |column| ticker.tick(WORK_PER_STEP, budget).and_then(|()| rules.step(0, column));
        let steps_down = (0..columns).map(step).collect::<Result<_>>()?;
        Ok(Self {
            rules,
            misere,
            losses,
            down,
            across,
            steps_down,
            done: 0,
            _lease: lease,
            budget: budget.clone(),
        })
    }

    /// Solves the next 64 rows. It starts again if it is interrupted.
    #[inline(always)]
    fn solve_band(&mut self) -> Result<(), Stop> {
        let [rows, columns] = self.rules.sizes().map(|size| size as usize);
        let band = self.done..rows.min(self.done + SIDE);
        let steps_across: Vec<Step> =
            band.map(|row| self.rules.step(1, row as u64)).collect::<Result<_>>()?;
        let leave_square = |steps: &[Step]| {
            steps.len() == SIDE
                && steps.iter().all(|step| matches!(step, Step::Of(64..) | Step::NoMove))
        };
        let is_plain_band = self.done as u64 >= self.rules.rim && leave_square(&steps_across);
        let mut ticker = Ticker::default();
        self.across.clear();
        for first in (0..columns).step_by(SIDE) {
            let end = columns.min(first + SIDE);
            if is_plain_band
                && first as u64 >= self.rules.rim
                && leave_square(&self.steps_down[first..end])
            {
                self.solve_square(first, &steps_across);
                ticker.tick(WORK_PER_SQUARE, &self.budget)?;
                continue;
            }
            for (index, &step_across) in steps_across.iter().enumerate() {
                (first..end).try_for_each(|column| {
                    self.solve_cell(self.done + index, column, step_across)
                })?;
            }
            ticker.tick(WORK_PER_CELL * (SIDE * (end - first)) as Work, &self.budget)?;
        }
        self.done += steps_across.len();
        self.budget.report(self.done as u64, Some(rows as u64), "rows of positions");
        Ok(self.budget.spend(SIDE as Work * WORK_PER_STEP)?)
    }

    /// For a square in which no move stays, and no ending holds.
    #[inline(always)]
    fn solve_square(&mut self, first_column: usize, steps_across: &[Step]) {
        let (first_row, steps_down) = (self.done, &self.steps_down[first_column..][..SIDE]);
        let (mut above, mut before) = ([0; SIDE], [0; SIDE]);
        for index in 0..SIDE {
            above[index] =
                one_step_back(self.down.row(first_column + index), first_row, steps_down[index]);
            before[index] =
                one_step_back(self.across.row(index), first_column, steps_across[index]);
        }
        let mut lost = transposed(above);
        for index in 0..SIDE {
            lost[index] = !(lost[index] | before[index]);
        }
        if self.misere {
            let can_go_up = transposed(from_fn(|index| can_move(first_row, steps_down[index])));
            for index in 0..SIDE {
                lost[index] &= can_go_up[index] | can_move(first_column, steps_across[index]);
            }
        }
        let lost_by_column = transposed(lost);
        for index in 0..SIDE {
            self.losses.row_mut(first_row + index)[first_column / SIDE] = lost[index];
            self.across.row_mut(index)[first_column / SIDE] = before[index] | lost[index];
            self.down.row_mut(first_column + index)[first_row / SIDE] =
                above[index] | lost_by_column[index];
        }
    }

    #[inline(always)]
    fn solve_cell(&mut self, row: usize, column: usize, step_across: Step) -> Result<(), Stop> {
        let flag = |flags: &[u64], at: usize, step| match step {
            Step::Of(step) if step <= at as u64 => Some(bits::get(flags, at - step as usize)),
            Step::Of(_) | Step::NoMove | Step::Invalid => None,
        };
        let step_down = self.steps_down[column];
        let above = flag(self.down.row(column), row, step_down);
        let before = flag(self.across.row(row % SIDE), column, step_across);
        let is_on_rim = (row.min(column) as u64) < self.rules.rim;
        let ending = if is_on_rim { self.rules.ending([row as u64, column as u64])? } else { None };
        let is_lost = match (ending, above.max(before)) {
            (Some(outcome), _) => outcome == Outcome::Loss,
            _ if matches!((step_down, step_across), (Step::Invalid, _) | (_, Step::Invalid)) => {
                return Err(Stop::Unfit);
            }
            (None, Some(reaches_loss)) => !reaches_loss,
            (None, None) => !self.misere,
        };
        bits::set_if(self.losses.row_mut(row), column, is_lost);
        bits::set_if(self.down.row_mut(column), row, is_lost | (above == Some(true)));
        bits::set_if(self.across.row_mut(row % SIDE), column, is_lost | (before == Some(true)));
        Ok(())
    }
}

/// The flags one step before each of the 64 cells from `first` on.
#[inline(always)]
fn one_step_back(flags: &[u64], first: usize, step: Step) -> u64 {
    let Step::Of(step) = step else { return 0 };
    match (first as u64).checked_sub(step) {
        Some(from) => bits::word_at(flags, from as usize),
        None => flags[0].unbounded_shl((step - first as u64).min(64) as u32),
    }
}

/// Which of the 64 cells from `first` on have room for a step.
fn can_move(first: usize, step: Step) -> u64 {
    let Step::Of(step) = step else { return 0 };
    u64::MAX.unbounded_shl(step.saturating_sub(first as u64).min(64) as u32)
}

#[inline(always)]
fn transposed(square: Square) -> Square {
    let mut rows = bytemuck::cast::<Square, [[u64; 1]; SIDE]>(square);
    bits::transpose(&mut rows);
    bytemuck::cast(rows)
}

impl Sweep for Strides {
    fn read(&mut self, mut first: u64, mut values: &mut [i64]) -> Result<(), Stop> {
        let [top, left] = self.rules.margins();
        let width = self.rules.sizes()[1] - left;
        simd::run(
            self.budget.simd(),
            #[inline(always)]
            |_| {
                while !values.is_empty() {
                    let (row, column) = ((top + first / width) as usize, first % width);
                    while self.done <= row {
                        self.solve_band()?;
                    }
                    let count = values.len().min((width - column) as usize);
                    let in_row = values.split_off_mut(..count).expect("there are as many");
                    for (chunk, from) in
                        in_row.chunks_mut(SIDE).zip((left + column..).step_by(SIDE))
                    {
                        let lost = bits::word_at(self.losses.row(row), from as usize);
                        for (place, value) in chunk.iter_mut().enumerate() {
                            *value = 1 - 2 * (lost >> place & 1) as i64;
                        }
                    }
                    first += count as u64;
                }
                Ok(())
            },
        )
    }
}
