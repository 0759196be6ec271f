//! Answers over ranges of inputs.

mod expression;
mod grid;
mod keep_going;
mod scan;
mod summary;

use std::ops::ControlFlow;

pub use expression::RowExpression;
pub(crate) use grid::columns;
pub use grid::{Axis, Grid};
pub use scan::Stretch;
pub use summary::Summary;
pub use summary::require_reachable;

use super::partisan::require_values;
use super::{Inputs, Method, Planner, Question};
use caniwin_core::runtime::Result;
use caniwin_core::values::Remoteness;
use caniwin_core::values::{Measure, Outcome, OutcomeClass};
use caniwin_engines::oracle::Tally;
use caniwin_lang::Value;

/// The answer for one combination of inputs.
#[derive(Clone, Copy, Debug)]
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
    /// The columns that a request has added.
    pub columns: &'a [Value],
    /// Only in a request that keeps going: the row ran out of budget, and all but its inputs is void.
    pub is_unknown: bool,
}

impl<'a> Row<'a> {
    fn unknown(inputs: &'a [Value]) -> Self {
        let (grundy, score, remoteness, value, class) = Default::default();
        Self {
            inputs,
            outcome: Outcome::Draw,
            grundy,
            score,
            remoteness,
            value,
            class,
            columns: &[],
            is_unknown: true,
        }
    }
}

/// What is found of one row beside the measure of its scan.
#[derive(Default)]
struct Extras {
    grundy: Option<u64>,
    value: Option<String>,
    class: Option<OutcomeClass>,
    columns: Vec<Value>,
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

impl Planner {
    /// Visits the answer for each combination of inputs, the last varying fastest.
    ///
    /// Inputs that the rules exclude are skipped. The rows share their work.
    pub fn table(
        &mut self,
        inputs: &Inputs,
        question: Question,
        columns: &[RowExpression],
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
        let mut beside = (extra.grundy || extra.value || !columns.is_empty())
            .then(|| (self.worker(), inputs.clone()));
        let measure = method.measure();
        let score_sign = inputs.parts[0].program.score_sign(inputs.turn);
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
                        match helper.extras(inputs, extra, columns) {
                            Ok(extras) => extras,
                            Err(error) => {
                                failure = Err(error);
                                return ControlFlow::Break(());
                            }
                        }
                    }
                    None => Extras::default(),
                };
                let grundy = extras.grundy.or(question.grundy.then_some(value as u64));
                let score = (measure == Measure::Score).then(|| score_sign * value);
                let remoteness = Remoteness(value).moves().filter(|_| question.remoteness);
                visit(Row {
                    inputs: &shown,
                    outcome: measure.outcome(value),
                    grundy,
                    score,
                    remoteness,
                    value: extras.value.as_deref(),
                    class: extras.class,
                    columns: &extras.columns,
                    is_unknown: false,
                })
            })
        })?;
        beside.into_iter().for_each(|(helper, _)| self.absorb(helper));
        failure.map_err(|error| {
            let rows = scan::RowCount { done: grid.rows_before(&point), total: grid.row_count() };
            rows.stopped_by(error, self.budget())
        })
    }

    fn extras(
        &mut self,
        inputs: &Inputs,
        question: Question,
        columns: &[RowExpression],
    ) -> Result<Extras> {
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
        let mut winning_moves = Vec::new();
        if columns.iter().any(RowExpression::needs_winning_moves) {
            self.context.only_prints_moves = true;
            winning_moves = self
                .solve_by_engines(&position, Question::default().all_moves(true), &mut None)?
                .winning_moves;
        }
        for column in columns {
            extras.columns.push(column.evaluator(self.budget()).value(&position, &winning_moves)?);
        }
        Ok(extras)
    }

    /// Counts the outcomes of [`Planner::table`], without the cost of visiting each row.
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

    fn count_rows(&mut self, grid: Grid, method: Method, mut summary: Summary) -> Result<Summary> {
        self.tally_rows(grid, method, &mut summary)?;
        Ok(summary)
    }

    /// Gives `tally` the value of every row.
    pub fn tally_rows(
        &mut self,
        mut grid: Grid,
        method: Method,
        tally: &mut dyn Tally,
    ) -> Result<()> {
        if let Some((instance, range)) = grid.as_heaps(method, self.budget())? {
            let plan = self.oracle(&instance, method.measure());
            grid.axes[0].range = plan.count(range, tally)?;
            // An engine that counts may cover only part of the range.
            if plan.can_count()? {
                require_reachable(grid.row_count())?;
            }
        }
        self.scan(&grid, method, &mut |stretch| {
            tally.add(stretch.values, method.measure(), 1);
            ControlFlow::Continue(())
        })
    }

    /// Whether an engine may count the rows without going through them.
    pub fn may_count_at_once(&mut self, grid: &Grid, method: Method) -> Result<bool> {
        let Some((instance, _)) = grid.as_heaps(method, self.budget())? else { return Ok(false) };
        self.oracle(&instance, method.measure()).can_count()
    }
}
