//! Answers over ranges of inputs.

mod grid;
mod scan;

use std::ops::ControlFlow;

pub(crate) use grid::Grid;
pub(crate) use scan::Stretch;

use super::{Inputs, Method, Question, Solver};
use crate::language::Value;
use crate::runtime::Result;
use crate::values::{Measure, Outcome};

/// The answer for one combination of inputs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The inputs, in the order of [`Inputs::columns`].
    pub inputs: &'a [Value],
    /// The result for the first player.
    pub outcome: Outcome,
    /// The Grundy value, if it was asked for.
    pub grundy: Option<u64>,
    /// The first player's margin, in a scoring game.
    pub score: Option<i64>,
}

/// Counts over a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Rows that the first player wins.
    pub wins: u128,
    /// Rows that the first player loses.
    pub losses: u128,
    /// Rows that are drawn.
    pub draws: u128,
    /// The largest Grundy value, if they were asked for.
    pub grundy_max: Option<u64>,
    /// The sum of the Grundy values, if they were asked for.
    pub grundy_sum: Option<u128>,
}

impl Summary {
    /// All rows.
    pub fn positions(&self) -> u128 {
        self.wins + self.losses + self.draws
    }

    /// Counts `times` rows for each of `values`.
    pub(crate) fn add(&mut self, values: &[i64], measure: Measure, times: u128) {
        // Shifts and adds, unlike 64-bit comparisons, are vectorised on every processor.
        let count =
            |sign: fn(i64) -> i64| values.iter().map(|&it| sign(it) as u64 >> 63).sum::<u64>();
        let wins = count(|value| value.wrapping_neg() & !value);
        let others = values.len() as u64 - wins;
        let losses = if measure == Measure::Grundy { others } else { count(|value| value) };
        self.wins += u128::from(wins) * times;
        self.losses += u128::from(losses) * times;
        self.draws += u128::from(others - losses) * times;
        if let (Some(max), Some(sum), 1..) = (&mut self.grundy_max, &mut self.grundy_sum, times) {
            if values.iter().fold(0, |above, value| above | (*max as i64 - value)) < 0 {
                *max = values.iter().fold(*max, |max, &value| max.max(value as u64));
            }
            *sum += times
                * match max.checked_mul(values.len() as u64) {
                    Some(_) => values.iter().map(|&value| value as u64).sum::<u64>().into(),
                    None => values.iter().map(|&value| value as u128).sum::<u128>(),
                };
        }
    }

    /// Counts heaps whose Grundy value is their size modulo `modulus`, and that lose at `losing`.
    pub(crate) fn add_residues(
        &mut self,
        heaps: std::ops::Range<u128>,
        modulus: u128,
        losing: u128,
    ) {
        let losses = |end: u128| (end + modulus - 1 - losing) / modulus;
        let triangle = |end: u128| end * end.saturating_sub(1) / 2;
        let total = |end: u128| end / modulus * triangle(modulus) + triangle(end % modulus);
        let lost = losses(heaps.end) - losses(heaps.start);
        (self.wins, self.losses) = (self.wins + heaps.end - heaps.start - lost, self.losses + lost);
        if let (Some(max), Some(sum)) = (&mut self.grundy_max, &mut self.grundy_sum) {
            let unwrapped = heaps.start % modulus + (heaps.end - 1 - heaps.start);
            *max = (*max).max(unwrapped.min(modulus - 1) as u64);
            *sum += total(heaps.end) - total(heaps.start);
        }
    }
}

impl Inputs {
    /// The names of a table's input columns. In a sum, later parts add `_2`, `_3` and so on.
    pub fn columns(&self) -> Vec<String> {
        let name = |(part, slot): (usize, usize)| {
            let name = &self.parts[part].program.declarations[slot].name;
            if part == 0 { name.to_string() } else { format!("{name}_{}", part + 1) }
        };
        grid::columns(self).into_iter().map(name).collect()
    }

    /// The columns that run over a range, by their places in [`Inputs::columns`].
    pub fn varying_columns(&self) -> Vec<usize> {
        Grid::new(self).axes.iter().map(|axis| axis.column).collect()
    }

    /// Whether answers for these inputs carry a score.
    pub fn is_scored(&self) -> bool {
        self.parts.iter().any(|part| part.program.scores())
    }
}

impl Solver {
    /// Visits the answer for each combination of inputs, the last varying fastest.
    ///
    /// Inputs that the rules exclude are skipped. The rows share their work.
    pub fn table(
        &mut self,
        inputs: &Inputs,
        question: Question,
        mut visit: impl FnMut(Row) -> ControlFlow<()>,
    ) -> Result<()> {
        let grid = Grid::new(inputs);
        let method = grid.method(question.grundy)?;
        let measure = method.measure();
        let mut shown = grid.first_row();
        self.context.streams = true;
        self.scan(&grid, method, &mut |Stretch { first, values }| {
            for (axis, &value) in grid.axes.iter().zip(first) {
                shown[axis.column] = value.into();
            }
            values.iter().enumerate().try_for_each(|(offset, &value)| {
                if let (Some(axis), Some(first)) = (grid.axes.last(), first.last()) {
                    shown[axis.column] = Value::Int(first + offset as i64);
                }
                let grundy = question.grundy.then_some(value as u64);
                let score = (measure == Measure::Score).then_some(value);
                visit(Row { inputs: &shown, outcome: measure.outcome(value), grundy, score })
            })
        })
    }

    /// Counts the outcomes of [`Solver::table`], without the cost of visiting each row.
    pub fn summary(&mut self, inputs: &Inputs, question: Question) -> Result<Summary> {
        let grid = Grid::new(inputs);
        let method = grid.method(question.grundy)?;
        self.context.streams = false;
        let grundy_max = question.grundy.then_some(0);
        let mut summary =
            Summary { grundy_max, grundy_sum: grundy_max.map(u128::from), ..Summary::default() };
        if !self.summarise_heaps(&grid, method, &mut summary)? {
            self.scan(&grid, method, &mut |stretch| {
                summary.add(stretch.values, method.measure(), 1);
                ControlFlow::Continue(())
            })?;
        }
        Ok(summary)
    }

    /// Counts a range of heaps of one heap game without visiting each. False for any other table.
    fn summarise_heaps(
        &mut self,
        grid: &Grid,
        method: Method,
        summary: &mut Summary,
    ) -> Result<bool> {
        let ([axis], [part]) = (&grid.axes[..], &grid.inputs.parts[..]) else { return Ok(false) };
        let mut inputs = grid.inputs.clone();
        grid.place(&mut inputs, &[axis.range.low]);
        if method == Method::MisereSum
            || !part.program.is_plain_input(axis.slot)
            || axis.range.is_empty()
        {
            return Ok(false);
        }
        let Ok(position) = inputs.position_or_refusal(self.budget())? else { return Ok(false) };
        let instance = &position.parts[0].instance;
        let heap = self.oracle(instance, method.measure()).as_heap();
        heap.map_or(Ok(false), |heap| heap.summarise(axis.range.meet(instance.ranges[0]), summary))
    }
}
