//! Counts where losses are rare: those one by one, and the wins as all rows less those.

use std::sync::Arc;

use super::Totals;
use super::census_by_automata;
use caniwin_automata::Total;
use caniwin_core::runtime::{Result, Ticker, Work};
use caniwin_core::values::{Measure, Outcome};
use caniwin_lang::{Extent, Program, Value};
use caniwin_solve::table::{Grid, RowExpression};
use caniwin_solve::{Inputs, Method, Planner};

/// A smaller table is gone through in no time.
const FEWEST_ROWS: u128 = 1 << 12;
const WORK_PER_LOSS: Work = 200;

/// `None` unless the rows are a box of one game's positions, and an engine lists its losses.
pub(super) fn census_by_losses(
    planner: &mut Planner,
    grid: &Grid,
    method: Method,
    summand: Option<&RowExpression>,
) -> Result<Option<Totals>> {
    let program = &grid.inputs.parts[0].program;
    let is_box = grid.axes.iter().all(|axis| {
        program.is_plain_input(axis.slot) && grid.declaration(axis).constant_range().is_some()
    });
    if method != Method::Whole(Measure::Outcome)
        || !is_box
        || grid.axes.len() < 2
        || grid.row_count() < FEWEST_ROWS
    {
        return Ok(None);
    }
    let (budget, mut inputs) = (planner.budget().clone(), grid.inputs.clone());
    grid.place(&mut inputs, &Vec::from_iter(grid.axes.iter().map(|axis| axis.range.low)));
    let Ok(mut position) = inputs.position_or_refusal(&budget)? else { return Ok(None) };
    let mut starts = Extent::all_of(&position.parts[0].state);
    for axis in &grid.axes {
        starts[grid.declaration(axis).index] = Extent::scalar(axis.range);
    }
    let plan = planner.oracle(&position.parts[0].instance, Measure::Outcome);
    let Some(mut losses) = plan.rare_losses(&starts)? else { return Ok(None) };
    let Some(all) = total_of_rows(planner, grid, summand)? else { return Ok(None) };

    let counts_all = grid.inputs.filter.is_none() && summand.is_none();
    let mut filter = grid.inputs.filter.as_ref().map(|filter| filter.evaluator(&budget));
    let mut summand = summand.map(|summand| summand.evaluator(&budget));
    let (mut count, mut sum, mut ticker) = (0u64, 0i128, Ticker::default());
    let mut add = |fields: &[i64]| {
        ticker.tick(WORK_PER_LOSS, &budget)?;
        if !starts.iter().zip(fields).all(|(start, &field)| start.items.contains(field)) {
            return Ok(());
        }
        position.parts[0]
            .state
            .fields
            .iter_mut()
            .zip(fields)
            .for_each(|(own, &field)| *own = Value::Int(field));
        if filter.as_mut().map_or(Ok(1), |filter| filter.int(&position))? == 1 {
            count += 1;
            sum += i128::from(summand.as_mut().map_or(Ok(0), |summand| summand.int(&position))?);
        }
        Ok(())
    };
    match losses.count()? {
        Some(all) if counts_all => count = all,
        _ => losses.each(&mut add)?,
    }
    let description = losses.description();
    planner.credit(&description.name, description.reason);
    let mut totals = Totals::default();
    totals[Outcome::Win] = Total { count: all.count - count, sum: all.sum - sum };
    totals[Outcome::Loss] = Total { count: count.into(), sum: sum.into() };
    Ok(Some(totals))
}

/// Over all rows. With a condition or a summand, they are the losses of the same game with no move.
fn total_of_rows(
    planner: &mut Planner,
    grid: &Grid,
    summand: Option<&RowExpression>,
) -> Result<Option<Total>> {
    if grid.inputs.filter.is_none() && summand.is_none() {
        return Ok(Some(Total { count: grid.row_count().into(), ..Total::default() }));
    }
    let mut inputs: Inputs = grid.inputs.clone();
    let rules = Program::clone(&inputs.parts[0].program);
    inputs.parts[0].program =
        Arc::new(Program { moves: Vec::new(), written_moves: Vec::new(), misere: false, ..rules });
    let mut helper = planner.helper(planner.budget().clone());
    Ok(census_by_automata(&mut helper, &Grid::new(&inputs), summand)?
        .map(|totals| totals[Outcome::Loss].clone()))
}
