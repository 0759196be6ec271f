//! Answers over ranges of inputs.

mod grid;
mod scan;
mod summary;

use std::ops::ControlFlow;

pub(crate) use grid::{Grid, columns};
pub(crate) use scan::Stretch;
pub use summary::Summary;

use super::partisan::require_values;
use super::{Inputs, Method, Question, Solver};
use crate::engines::oracle::Tally;
use crate::language::Interval;
use crate::language::Value;
use crate::runtime::Result;
use crate::values::Remoteness;
use crate::values::{Measure, Outcome, OutcomeClass};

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
    /// The remoteness, if it was asked for and the game is no draw.
    pub remoteness: Option<u64>,
    /// The partisan value in the usual notation, if it was asked for.
    pub value: Option<&'a str>,
    /// Who wins, for either player starting, if the value was asked for.
    pub class: Option<OutcomeClass>,
}

/// What is found of one row beside the measure of its scan.
#[derive(Default)]
struct Extras {
    grundy: Option<u64>,
    value: Option<String>,
    class: Option<OutcomeClass>,
}

impl Inputs {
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
        let mut method = grid.method(question.grundy)?;
        if question.value {
            require_values(inputs.parts.iter().map(|part| &*part.program))?;
        }
        if question.remoteness {
            method = grid.method(false)?.for_remoteness()?;
        }
        // One scan has one measure, so whatever else is asked comes row by row from a helper.
        let extra = Question::default()
            .grundy(question.grundy && question.remoteness)
            .value(question.value);
        let mut beside = (extra.grundy || extra.value).then(|| (self.worker(), inputs.clone()));
        let measure = method.measure();
        let (mut shown, mut point, mut failure) = (grid.first_row(), Vec::new(), Ok(()));
        self.context.streams = true;
        self.scan(&grid, method, &mut |Stretch { first, values }| {
            first.clone_into(&mut point);
            for (axis, &value) in grid.axes.iter().zip(first) {
                shown[axis.column] = value.into();
            }
            values.iter().enumerate().try_for_each(|(offset, &value)| {
                if let Some(axis) = grid.axes.last() {
                    let last = point.len() - 1;
                    point[last] = first[last] + offset as i64;
                    shown[axis.column] = Value::Int(point[last]);
                }
                let extras = match &mut beside {
                    Some((helper, inputs)) => {
                        grid.place(inputs, &point);
                        let extras =
                            helper.extras(inputs, extra).map_err(|error| failure = Err(error));
                        extras.map_or(ControlFlow::Break(()), ControlFlow::Continue)?
                    }
                    None => Extras::default(),
                };
                let grundy = extras.grundy.or(question.grundy.then_some(value as u64));
                let score = (measure == Measure::Score).then_some(value);
                let remoteness = Remoteness(value).moves().filter(|_| question.remoteness);
                visit(Row {
                    inputs: &shown,
                    outcome: measure.outcome(value),
                    grundy,
                    score,
                    remoteness,
                    value: extras.value.as_deref(),
                    class: extras.class,
                })
            })
        })?;
        beside.into_iter().for_each(|(helper, _)| self.absorb(helper));
        failure
    }

    fn extras(&mut self, inputs: &Inputs, question: Question) -> Result<Extras> {
        if self.games() > scan::MOST_GAMES_KEPT {
            self.forget();
        }
        let position = inputs.position(self.budget())?;
        let mut extras = Extras::default();
        if question.grundy {
            extras.grundy = Some(self.evaluate(&position, true)?.value as u64);
        }
        if question.value {
            let form = self.form(&position)?;
            let forms = self.sums().forms();
            (extras.value, extras.class) = (Some(forms.text(form)?), Some(forms.class(form)?));
        }
        Ok(extras)
    }

    /// Counts the outcomes of [`Solver::table`], without the cost of visiting each row.
    pub fn summary(&mut self, inputs: &Inputs, question: Question) -> Result<Summary> {
        let grid = Grid::new(inputs);
        let method = grid.method(question.grundy)?;
        self.context.streams = false;
        let grundy_max = question.grundy.then_some(0);
        let mut summary =
            Summary { grundy_max, grundy_sum: grundy_max.map(u128::from), ..Summary::default() };
        if !question.remoteness {
            return self.count_rows(grid, method, summary);
        }
        let by_remoteness = grid.method(false)?.for_remoteness()?;
        let lengths = self.count_rows(Grid::new(inputs), by_remoteness, Summary::default())?;
        summary.remoteness_max = lengths.remoteness_max;
        if question.grundy { self.count_rows(grid, method, summary) } else { Ok(lengths) }
    }

    fn count_rows(
        &mut self,
        mut grid: Grid,
        method: Method,
        mut summary: Summary,
    ) -> Result<Summary> {
        if let Some(rest) = self.count_without_rows(&grid, method, &mut summary)? {
            grid.axes[0].range = rest;
        }
        self.scan(&grid, method, &mut |stretch| {
            summary.add(stretch.values, method.measure(), 1);
            ControlFlow::Continue(())
        })?;
        Ok(summary)
    }

    /// For a table over the only field of one game: lets its engine count what it can, and gives the rest.
    fn count_without_rows(
        &mut self,
        grid: &Grid,
        method: Method,
        summary: &mut Summary,
    ) -> Result<Option<Interval>> {
        let ([axis], [part]) = (&grid.axes[..], &grid.inputs.parts[..]) else { return Ok(None) };
        let is_heap =
            part.program.heap_slot() == Some(axis.slot) && part.program.is_plain_input(axis.slot);
        if !is_heap || axis.range.is_empty() || matches!(method, Method::Jointly { .. }) {
            return Ok(None);
        }
        let mut inputs = grid.inputs.clone();
        grid.place(&mut inputs, &[axis.range.low]);
        let Ok(position) = inputs.position_or_refusal(self.budget())? else { return Ok(None) };
        let instance = &position.parts[0].instance;
        let range = axis.range.meet(instance.ranges[0]);
        self.oracle(instance, method.measure()).count(range, summary).map(Some)
    }
}
