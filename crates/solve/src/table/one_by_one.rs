//! A table whose rows are asked one by one: so that each has the whole budget, or as they lie far apart.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::Row;
use crate::inputs::RowExpression;
use crate::refusal::Refusal;
use crate::space::points;
use crate::{Given, Inputs, Planner, Question};
use caniwin_core::runtime::{Error, ErrorKind, Result};
use caniwin_lang::Interval;

#[derive(Clone, Copy)]
pub struct OneByOne<'a> {
    /// Each row has the whole budget, and one that runs out of it is left unknown.
    pub keeps_going: bool,
    /// For some ranges, by the names of their columns: the only values to take.
    pub members: &'a BTreeMap<String, Vec<i64>>,
}

/// The values that one range takes, rising.
enum Axis {
    All(Interval),
    Only(Vec<i64>),
}

impl Axis {
    fn indices(&self) -> Interval {
        match self {
            Self::All(range) => *range,
            Self::Only(members) => Interval::new(0, members.len() as i64 - 1),
        }
    }

    fn at(&self, index: i64) -> i64 {
        if let Self::Only(members) = self { members[index as usize] } else { index }
    }
}

impl OneByOne<'_> {
    fn axes(self, inputs: &Inputs) -> Result<Vec<Axis>> {
        let names = inputs.columns();
        let varying =
            Vec::from_iter(inputs.varying_columns().into_iter().map(|column| &names[column]));
        if let Some(name) = self.members.keys().find(|name| !varying.contains(name)) {
            return Err(Refusal::MembersWithoutRange(name.clone()).into());
        }
        let axis = |(name, range): (&&String, Interval)| match self.members.get(*name) {
            None => Axis::All(range),
            Some(members) => {
                let inside =
                    members.iter().copied().filter(|&it| range.covers(Interval::point(it)));
                Axis::Only(BTreeSet::from_iter(inside).into_iter().collect())
            }
        };
        Ok(varying.iter().zip(inputs.ranges()).map(axis).collect())
    }
}

impl Planner {
    /// [`Planner::table`]. If any row is unknown it fails at the end, as the first of them did.
    pub fn table_one_by_one(
        &mut self,
        inputs: &Inputs,
        question: Question,
        columns: &[RowExpression],
        manner: OneByOne,
        mut visit: impl FnMut(Row) -> ControlFlow<()>,
    ) -> Result<()> {
        let (mut shown, varying) = (inputs.first_row(), inputs.varying_columns());
        let (mut unknown, mut first_failure) = (0u64, None);
        let axes = manner.axes(inputs)?;
        for indices in points(&Vec::from_iter(axes.iter().map(Axis::indices))) {
            let point =
                Vec::from_iter(axes.iter().zip(&indices).map(|(axis, &index)| axis.at(index)));
            for (&column, &value) in varying.iter().zip(&point) {
                shown[column] = value.into();
            }
            let own =
                inputs.replacing_ranges(point.iter().map(|&at| Given::Range(Interval::point(at))));
            let mut flow = ControlFlow::Continue(());
            let mut solve = |planner: &mut Self| {
                planner.table(&own, question, columns, |row| {
                    flow = visit(row);
                    ControlFlow::Break(())
                })
            };
            match if manner.keeps_going { self.with_whole_budget(solve) } else { solve(self) } {
                Err(error) if manner.keeps_going && error.is_over_budget() => {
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
