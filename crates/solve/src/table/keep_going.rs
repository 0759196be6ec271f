//! A table in which each row has the whole budget, and one that runs out of it is left unknown.

use std::ops::ControlFlow;

use super::Row;
use crate::inputs::RowExpression;
use crate::space::points;
use crate::{Given, Inputs, Planner, Question};
use caniwin_core::runtime::{Error, ErrorKind, Result};
use caniwin_lang::Interval;

impl Planner {
    /// [`Planner::table`]. If any row is unknown it fails at the end, as the first of them did.
    pub fn table_keeping_going(
        &mut self,
        inputs: &Inputs,
        question: Question,
        columns: &[RowExpression],
        mut visit: impl FnMut(Row) -> ControlFlow<()>,
    ) -> Result<()> {
        let (mut shown, varying) = (inputs.first_row(), inputs.varying_columns());
        let (mut unknown, mut first_failure) = (0u64, None);
        for point in points(&inputs.ranges()) {
            for (&column, &value) in varying.iter().zip(&point) {
                shown[column] = value.into();
            }
            let own =
                inputs.replacing_ranges(point.iter().map(|&at| Given::Range(Interval::point(at))));
            let mut flow = ControlFlow::Continue(());
            let solved = self.with_whole_budget(|planner| {
                planner.table(&own, question, columns, |row| {
                    flow = visit(row);
                    ControlFlow::Break(())
                })
            });
            match solved {
                Err(error) if error.is_over_budget() => {
                    unknown += 1;
                    first_failure.get_or_insert(error);
                    flow = visit(Row::unknown(&shown));
                }
                other => other?,
            }
            if flow.is_break() {
                break;
            }
        }
        first_failure.map_or(Ok(()), |first| {
            let rows = if unknown == 1 { "1 row is".into() } else { format!("{unknown} rows are") };
            Err(Error::new(first.kind(), format!("{rows} unknown"))
                .with_note(format_args!("the first: {first}")))
        })
    }

    /// Runs `job` with the time counted afresh, and with all the memory if it needs that.
    fn with_whole_budget(&mut self, mut job: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            let is_crowded = self.games() > 0;
            self.set_budget(&self.budget().with_time_restarted());
            let Err(error) = job(self) else { return Ok(()) };
            // An engine that was made for too large a row would hold up the next.
            self.forget();
            if !is_crowded || error.kind() != ErrorKind::Memory {
                return Err(error);
            }
        }
    }
}
