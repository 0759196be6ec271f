//! Counts and sums over a table, at any size: by histograms, periods, the losses alone, automata, or row by row.

mod addends;
mod histogram;
mod losses;
mod powers;
mod rounds;
mod transform;

use std::ops::{ControlFlow, Index, IndexMut};

use histogram::Histogram;
use num_bigint::BigInt;
use num_integer::Integer;

use crate::pattern::{PROVED_AUTOMATON, prove_for_rows};
use crate::proof::Prover;
use caniwin_automata::Total;
use caniwin_core::runtime::work::{MILLISECOND, SECOND};
use caniwin_core::runtime::{Error, ErrorKind, Result, Work};
use caniwin_core::values::{Measure, Outcome, OutcomeClass};
use caniwin_lang::Value;
use caniwin_solve::inputs::{PartInputs, RowExpression};
use caniwin_solve::space::{Free, Quantity, Space, combinations};
use caniwin_solve::table::{Stretch, require_reachable};
use caniwin_solve::{Given, Inputs, Method, Planner, Question, Summary};
use losses::census_by_losses;
use rounds::{Rows, each_round};

/// What a row costs at least: in a run along a field, and where it is made by itself.
const WORK_PER_PLAIN_ROW: Work = 4;
const WORK_PER_OTHER_ROW: Work = 300;
/// Automata get this part of the work of the rows, within these bounds.
const SHARE_OF_AUTOMATA: u128 = 8;
const LEAST_FOR_AUTOMATA: Work = 50 * MILLISECOND;
const MOST_FOR_AUTOMATA: Work = 20 * SECOND;

/// What is to be counted.
#[derive(Clone, Copy, Default)]
pub struct Census<'a> {
    /// It is added up over the rows, or with copies over their parts too.
    pub summand: Option<&'a RowExpression>,
    pub copies: Option<Copies>,
    /// At least 1.
    pub modulus: Option<u64>,
}

/// Sums of `count` parts, each of which is a row.
#[derive(Clone, Copy)]
pub struct Copies {
    pub count: u64,
    pub is_unordered: bool,
}

/// The count and the sum over the rows of each outcome.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    by_outcome: [Total; 3],
    /// For sums of partisan copies: how many are in each class that has any.
    pub classes: Option<Vec<(OutcomeClass, BigInt)>>,
}

fn place_of(outcome: Outcome) -> usize {
    match outcome {
        Outcome::Loss => 0,
        Outcome::Draw => 1,
        Outcome::Win => 2,
    }
}

impl Index<Outcome> for Totals {
    type Output = Total;

    fn index(&self, outcome: Outcome) -> &Total {
        &self.by_outcome[place_of(outcome)]
    }
}

impl IndexMut<Outcome> for Totals {
    fn index_mut(&mut self, outcome: Outcome) -> &mut Total {
        &mut self.by_outcome[place_of(outcome)]
    }
}

impl From<&Summary> for Totals {
    fn from(summary: &Summary) -> Self {
        let counts = [summary.losses, summary.draws, summary.wins];
        let by_outcome = counts.map(|count| Total { count: count.into(), sum: BigInt::ZERO });
        Self { by_outcome, classes: None }
    }
}

impl Census<'_> {
    pub fn reduced(&self, number: &BigInt) -> BigInt {
        self.modulus.map_or_else(|| number.clone(), |modulus| number.mod_floor(&modulus.into()))
    }
}

/// The totals are right modulo the modulus, but may not be reduced.
pub fn census(planner: &mut Planner, inputs: &Inputs, census: Census) -> Result<Totals> {
    planner.context.streams = false;
    if let Some(copies) = census.copies {
        let is_partisan =
            |part: &PartInputs| part.program.uses_turn && part.program.obstacle_to_sums().is_none();
        let histogram = (!inputs.parts.iter().any(is_partisan))
            .then(|| histogram(planner, inputs, census.summand));
        return match histogram {
            Some(Ok(histogram)) => {
                transform::of_copies(histogram, copies, census.modulus, planner.budget())
            }
            Some(Err(error)) if !error.is_cycle() => Err(error),
            Some(Err(_)) | None => addends::of_copies(planner, inputs, census, copies),
        };
    }
    let space = Space::of_rows(inputs, false)?;
    match (census_of_rows(planner, space.clone(), census), space.allowing_cycles()) {
        (Err(error), Some(space)) if error.is_cycle() => census_of_rows(planner, space, census),
        (totals, _) => totals,
    }
}

fn census_of_rows(planner: &mut Planner, space: Space, census: Census) -> Result<Totals> {
    if let Some(parts) = independent_parts(&space).filter(|_| census.summand.is_none()) {
        let histograms =
            parts.iter().map(|part| histogram(planner, part, None)).collect::<Result<_>>()?;
        return transform::of_parts(histograms, planner.budget());
    }
    if census.summand.is_none() && planner.may_count_at_once(&space)? {
        return counted_outcomes(planner, space);
    }
    // A row adds at most 2^63, and there are at most 2^63 rows.
    let mut added = [(0u128, 0i128); 3];
    let mut add = |rows: Rows| {
        let (count, sum) = &mut added[place_of(space.measure().outcome(rows.value))];
        (*count, *sum) = (*count + rows.count, *sum + rows.sum);
    };
    let is_periodic = each_round(planner, &space, census.summand, &mut add)?;
    if !is_periodic {
        if let Some(totals) = census_without_rows(planner, &space, census.summand)? {
            return Ok(totals);
        }
        require_reachable(space.row_count())?;
        prove_for_rows(planner, &space.inputs, Question::default())?;
        let Some(summand) = census.summand else { return counted_outcomes(planner, space) };
        each_summand(planner, &space, summand, &mut add)?;
    }
    let by_outcome = added.map(|(count, sum)| Total { count: count.into(), sum: sum.into() });
    Ok(Totals { by_outcome, classes: None })
}

fn counted_outcomes(planner: &mut Planner, space: Space) -> Result<Totals> {
    let mut summary = Summary::default();
    planner.tally_rows(space, &mut summary)?;
    Ok(Totals::from(&summary))
}

fn census_without_rows(
    planner: &mut Planner,
    space: &Space,
    summand: Option<&RowExpression>,
) -> Result<Option<Totals>> {
    if summand.is_some_and(RowExpression::needs_winning_moves) {
        return Ok(None);
    }
    match census_by_losses(planner, space, summand)? {
        None => census_by_automata(planner, space, summand),
        counted => Ok(counted),
    }
}

/// [`Planner::summary`], unless that would go through too many rows.
pub fn reachable_summary(
    planner: &mut Planner,
    inputs: &Inputs,
    question: Question,
) -> Result<Summary> {
    let space = Space::of_rows(inputs, question.grundy)?;
    if question.remoteness || !planner.may_count_at_once(&space)? {
        require_reachable(space.row_count())?;
        prove_for_rows(planner, inputs, question)?;
    }
    planner.summary(inputs, question)
}

/// Visits the value of each row, and that of `summand` there.
fn each_summand(
    planner: &mut Planner,
    space: &Space,
    summand: &RowExpression,
    visit: &mut dyn FnMut(Rows),
) -> Result<()> {
    let budget = planner.budget().clone();
    let mut evaluator = summand.evaluator(&budget);
    let mut mover = summand.needs_winning_moves().then(|| planner.worker());
    let mut add_stretch = |Stretch { first, values }: Stretch| {
        let mut position = space.position_at(first, &budget)?.map_err(Error::input)?;
        for (offset, &value) in values.iter().enumerate() {
            // Rows only come in runs along a field of a single part.
            if let (1.., Some(axis), Some(start)) = (offset, space.free.last(), first.last()) {
                position.parts[0].state.fields[space.declaration(axis).index] =
                    Value::Int(start + offset as i64);
            }
            let moves = mover.as_mut().map(|it| it.moves_for_a_column(&position)).transpose()?;
            let sum = evaluator.value(&position, &moves.unwrap_or_default())?.int().into();
            visit(Rows { value, count: 1, sum });
        }
        Ok(())
    };
    let mut added = Ok(());
    planner.scan(space, &mut |stretch| {
        added = if stretch.values.is_empty() { Ok(()) } else { add_stretch(stretch) };
        if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    added
}

/// How many rows have each Grundy value.
fn histogram(
    planner: &mut Planner,
    inputs: &Inputs,
    summand: Option<&RowExpression>,
) -> Result<Histogram> {
    let space = Space::of_rows(inputs, true)
        .map_err(|error| error.with_note("sums of copies are counted by their Grundy values"))?;
    let mut histogram = Histogram::new(planner.budget());
    if summand.is_none() && planner.may_count_at_once(&space)? {
        planner.tally_rows(space, &mut histogram)?;
    } else if !each_round(planner, &space, summand, &mut |it| histogram.add_rows(it))? {
        require_reachable(space.row_count())?;
        match summand {
            Some(summand) => {
                each_summand(planner, &space, summand, &mut |it| histogram.add_rows(it))?
            }
            None => planner.tally_rows(space, &mut histogram)?,
        }
    }
    planner.credit(
        "histogram",
        "a sum is lost where the Grundy values of its parts have xor 0".into(),
    );
    histogram.finished()
}

/// `None` unless an automaton is proved for less work than the rows would take.
fn census_by_automata(
    planner: &mut Planner,
    space: &Space,
    summand: Option<&RowExpression>,
) -> Result<Option<Totals>> {
    let inputs = &space.inputs;
    let is_plain = |axis: &&Free| inputs.parts[axis.part].program.is_plain_input(axis.slot);
    let has_runs = space.free.last().filter(is_plain).is_some()
        && summand.is_none()
        && inputs.filter.is_none();
    let per_row = if has_runs { WORK_PER_PLAIN_ROW } else { WORK_PER_OTHER_ROW };
    let share = space.row_count().saturating_mul(per_row.into()) / SHARE_OF_AUTOMATA;
    let work = share.min(MOST_FOR_AUTOMATA.into()) as Work;
    let Some(of_wins) = Space::new(inputs, Quantity::Wins)
        .ok()
        .filter(|_| work >= LEAST_FOR_AUTOMATA && planner.may_prove())
    else {
        return Ok(None);
    };
    let counted = planner.attempt(work, |planner| {
        let ranges = of_wins.ranges();
        let Some(sample) = of_wins.first_start(planner.budget())? else { return Ok(None) };
        let filter = inputs.filter.as_ref().map(|filter| &filter.claim);
        let summand = summand.map(|summand| &summand.claim);
        let mut prover = Prover::new(planner).able_to_express(filter.into_iter().chain(summand));
        let Some(solved) = prover.solve(planner, &of_wins, &sample)? else { return Ok(None) };
        let mut totals = Totals::default();
        for outcome in [Outcome::Win, Outcome::Loss, Outcome::Draw] {
            let total = solved.total(&ranges, outcome, filter, summand, planner.budget())?;
            let Some(total) = total else { return Ok(None) };
            totals[outcome] = total;
        }
        planner.credit(PROVED_AUTOMATON, solved.describe());
        Ok(Some(totals))
    });
    match counted {
        // The rows will say where the rules fail.
        Err(error) if error.kind() == ErrorKind::Rules => Ok(None),
        other => other.map(Option::flatten),
    }
}

/// The parts of a sum whose rows are every combination of theirs, if that saves going through those.
fn independent_parts(space: &Space) -> Option<Vec<Inputs>> {
    const FEWEST_ROWS: u128 = 1 << 12;
    let Inputs { parts, filter, turn } = &space.inputs;
    let mut alone: Vec<Inputs> = Vec::new();
    for part in parts {
        let mut part = part.clone();
        for (slot, given) in
            part.given.iter_mut().enumerate().filter(|(_, given)| matches!(given, Given::Inherited))
        {
            *given = Some(alone.last()?.parts[0].given[slot].clone())
                .filter(|it| !matches!(it, Given::Range(_)))?;
        }
        alone.push(Inputs { parts: vec![part], turn: *turn, filter: None });
    }
    let largest = alone.iter().map(|part| combinations(&part.ranges())).max()?;
    let saves = space.row_count() > FEWEST_ROWS.max(largest);
    (saves && filter.is_none() && space.method == Method::ByParts(Measure::Grundy)).then_some(alone)
}
