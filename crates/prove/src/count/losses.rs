//! Counts where losses are rare: those one by one, and the wins as all rows less those.

use std::sync::Arc;

use super::Totals;
use super::census_by_automata;
use caniwin_automata::Total;
use caniwin_core::runtime::{Result, Ticker, Work};
use caniwin_core::values::{Measure, Outcome};
use caniwin_ir::normal::Reach;
use caniwin_lang::{Extent, Program, Value};
use caniwin_solve::inputs::RowExpression;
use caniwin_solve::space::Space;
use caniwin_solve::{Inputs, Method, Planner};

/// A smaller table is gone through in no time.
const FEWEST_ROWS: u128 = 1 << 12;
const WORK_PER_LOSS: Work = 200;

/// `None` unless the rows are a box of one game's positions, and an engine lists its losses.
pub(super) fn census_by_losses(
    planner: &mut Planner,
    space: &Space,
    summand: Option<&RowExpression>,
) -> Result<Option<Totals>> {
    let is_box = space.free.iter().all(|axis| {
        space.program.is_plain_input(axis.slot)
            && space.declaration(axis).constant_range().is_some()
    });
    if space.method != Method::Whole(Measure::Outcome)
        || !is_box
        || space.free.len() < 2
        || space.row_count() < FEWEST_ROWS
    {
        return Ok(None);
    }
    let normal = planner.normal_space(space, Reach::Rows).filter(|normal| normal.form.keeps_state);
    let space = normal.as_ref().map_or(space, |normal| &normal.space);
    let budget = planner.budget().clone();
    let corner: Vec<i64> = space.free.iter().map(|axis| axis.range.low).collect();
    let Ok(mut position) = space.position_at(&corner, &budget)? else { return Ok(None) };
    let mut starts = Extent::all_of(&position.parts[0].state);
    for axis in &space.free {
        starts[space.declaration(axis).index] = Extent::scalar(axis.range);
    }
    let portfolio = planner.portfolio(&position.parts[0].instance, Measure::Outcome);
    let Some(mut losses) = portfolio.rare_losses(&starts)? else { return Ok(None) };
    let Some(all) = total_of_rows(planner, space, summand)? else { return Ok(None) };

    let counts_all = space.inputs.filter.is_none() && summand.is_none();
    let mut filter = space.inputs.filter.as_ref().map(|filter| filter.evaluator(&budget));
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
    space: &Space,
    summand: Option<&RowExpression>,
) -> Result<Option<Total>> {
    if space.inputs.filter.is_none() && summand.is_none() {
        return Ok(Some(Total { count: space.row_count().into(), ..Total::default() }));
    }
    let mut inputs: Inputs = space.inputs.clone();
    let rules = Program::clone(&inputs.parts[0].program);
    inputs.parts[0].program = Arc::new(Program { moves: Vec::new(), misere: false, ..rules });
    let mut helper = planner.helper(planner.budget().clone());
    Ok(census_by_automata(&mut helper, &Space::of_rows(&inputs, false)?, summand)?
        .map(|totals| totals[Outcome::Loss].clone()))
}
