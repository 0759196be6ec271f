//! Answers for positions too large to compute, from a formula or an automaton that has been proved.

use std::sync::Arc;

use super::automaton_oracle::{ByAutomaton, PROVED_AUTOMATON};
use super::collections;
use super::list_oracle::ByListFormula;
use super::oracle::{PROVED_FORMULA, Proved};
use crate::formula::{self, Formula};
use crate::proof::{self, Prover, Solved, Statement, Theorem};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{ErrorCode, ErrorKind, Result, Work};
use caniwin_core::values::Measure;
use caniwin_engines::oracle::Description;
use caniwin_ir::normal::{NormalForm, Translation};
use caniwin_lang::{Declaration, Interval, Type, Value};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{
    Given, Inputs, Method, Move, Part, Patience, Planner, Position, Question, Solution,
};

const WORK_FOR_A_FORMULA: Work = 20 * SECOND;
/// A parameter up to this is taken as a constant of the rules.
pub(super) const SMALL: u64 = 64;
/// In one sum.
const MOST_GAMES: usize = 8;

/// A part as the engines take it.
struct Engaged {
    part: Part,
    /// Unless it is as written.
    form: Option<Arc<NormalForm>>,
}

impl Engaged {
    fn new(planner: &mut Planner, part: &Part, quantity: Quantity) -> Self {
        match planner.translation(part, quantity.measure()) {
            Some(Translation { form, instance, state, .. }) => {
                Self { part: Part { instance, state }, form: Some(form) }
            }
            None => Self { part: part.clone(), form: None },
        }
    }
}

fn has_sought(planner: &Planner, part: &Part, quantity: Quantity) -> bool {
    planner.context.formulas_sought.contains(&(part.instance.clone(), quantity.measure()))
}

/// Who wins, and with which moves.
pub fn solve(planner: &mut Planner, position: &Position, question: Question) -> Result<Solution> {
    beyond_tables(planner, position, question.grundy, |planner| {
        planner.solve_by_engines(position, question, &mut None)
    })
}

/// A move of best play, or `None` if the game is over. Winning moves always make progress.
pub fn best_move(planner: &mut Planner, position: &Position) -> Result<Option<Move>> {
    beyond_tables(planner, position, false, |planner| planner.best_by_engines(position))
}

/// Runs `job`, which asks about `position`. If that is too large to compute, it first looks for a
/// formula or an automaton and proves it. A formula that is only checked is never used.
pub fn beyond_tables<T>(
    planner: &mut Planner,
    position: &Position,
    grundy: bool,
    mut job: impl FnMut(&mut Planner) -> Result<T>,
) -> Result<T> {
    if !planner.may_prove() || planner.context.is_beyond_tables {
        return job(planner);
    }
    planner.context.is_beyond_tables = true;
    let quantity = position.method(grundy).ok().and_then(Quantity::standing_in_for);
    let answer = match (&position.parts[..], quantity) {
        ([part], Some(quantity)) => answer(planner, part, quantity, &mut job),
        (parts, Some(Quantity::Grundy)) => answer_for_sum(planner, parts, &mut job),
        _ => job(planner),
    };
    planner.context.is_beyond_tables = false;
    answer
}

fn answer<T>(
    planner: &mut Planner,
    part: &Part,
    quantity: Quantity,
    job: &mut impl FnMut(&mut Planner) -> Result<T>,
) -> Result<T> {
    let engaged = Engaged::new(planner, part, quantity);
    let part = &engaged.part;
    if has_sought(planner, part, quantity) {
        return job(planner);
    }
    let patience = planner.context.patience;
    if has_long_list(part)
        && let Some(space) =
            starts_of(part, quantity).filter(|it| proof::takes_lists(it, planner.budget()))
    {
        let (whole, method) = (std::slice::from_ref(part), Method::Whole(Measure::Outcome));
        // The job will report a fault of the rules in their own terms.
        if let Ok(None) = planner.attempt(patience.first_try, |it| it.value_of(whole, method)) {
            adopt_list_theorem(planner, part, &space)?;
        }
        return job(planner);
    } else if is_large(part, patience)
        && let Some(space) = provable_domain(part, quantity, planner)
    {
        if let Some(answer) = planner.attempt(patience.first_try, &mut *job)? {
            return Ok(answer);
        } else if !has_closed_form(planner, part, space.measure())? {
            adopt_theorem(planner, &engaged, &space)?;
        }
        return job(planner);
    }
    let error = match job(planner) {
        Err(error) if error.kind() == ErrorKind::Memory => error,
        result => return result,
    };
    let Some(space) = provable_domain(part, quantity, planner) else { return Err(error) };
    planner.forget();
    if adopt_theorem(planner, &engaged, &space)? {
        job(planner)
    } else if Prover::new(planner).has_z3() {
        Err(error)
    } else {
        let advice = "with Z3 (`pip install z3-solver`), a proved formula might answer";
        Err(error.with_note(advice).with_code(ErrorCode::LacksZ3))
    }
}

fn adopt_list_theorem(planner: &mut Planner, part: &Part, space: &Space) -> Result<()> {
    let found = match planner.attempt(WORK_FOR_A_FORMULA, |it| collections::theorem(it, space)) {
        Err(error) if error.is_interruption() => return Err(error),
        other => other.ok().flatten().flatten(),
    };
    let (instance, budget) = (part.instance.clone(), planner.budget().clone());
    if let Some(theorem) = found {
        planner.forget();
        let oracle = ByListFormula { theorem, instance: instance.clone(), budget };
        planner.adopt(&instance, Measure::Outcome, Box::new(oracle));
    }
    planner.context.formulas_sought.push((instance, Measure::Outcome));
    Ok(())
}

/// Whether an engine has a period or a theorem of its own for `part`. It then names moves best.
fn has_closed_form(planner: &mut Planner, part: &Part, measure: Measure) -> Result<bool> {
    let found = planner.attempt(planner.context.patience.first_try, |planner| {
        let portfolio = planner.portfolio(&part.instance, measure);
        Ok(portfolio.can_count()? && portfolio.value(&part.state).map(|_| true)?)
    })?;
    Ok(found == Some(true))
}

/// Looks for a theorem on the Grundy values of each game that has a part too large for its engine.
fn answer_for_sum<T>(
    planner: &mut Planner,
    parts: &[Part],
    job: &mut impl FnMut(&mut Planner) -> Result<T>,
) -> Result<T> {
    let patience = planner.context.patience;
    let mut seen = foldhash::HashSet::default();
    for part in parts.iter().filter(|part| is_large(part, patience)) {
        let engaged = Engaged::new(planner, part, Quantity::Grundy);
        let part = &engaged.part;
        if seen.len() == MOST_GAMES {
            break;
        } else if !seen.insert(part.instance.clone()) {
            continue;
        }
        let value = |planner: &mut Planner| {
            planner.portfolio(&part.instance, Measure::Grundy).value(&part.state)
        };
        if !has_sought(planner, part, Quantity::Grundy)
            && let Some(space) = provable_domain(part, Quantity::Grundy, planner)
            && planner.attempt(patience.first_try, value)?.is_none()
        {
            adopt_theorem(planner, &engaged, &space)?;
        }
    }
    job(planner)
}

/// Whether a formula or an automaton was proved, and now answers for the game of `part`.
fn adopt_theorem(planner: &mut Planner, engaged: &Engaged, space: &Space) -> Result<bool> {
    let Engaged { part, form } = engaged;
    let found =
        match planner.attempt(WORK_FOR_A_FORMULA, |planner| find_theorem(planner, part, space)) {
            Err(error) if error.is_interruption() => return Err(error),
            // Rules may fail in positions that play from this one doesn't reach.
            other => other.ok().flatten().flatten(),
        };
    planner.context.formulas_sought.push((part.instance.clone(), space.quantity.measure()));
    // Each answers only in the measure of its own theorem.
    let instance = &part.instance;
    let (solved, description) = match found {
        None => return Ok(false),
        Some(Found::Formula { theorem, formula: Formula { text, .. } }) => {
            let text = form.as_ref().map_or(text.clone(), |form| form.in_written_terms(&text));
            let Some(solved) = theorem.automaton() else {
                let oracle = Proved::new(*theorem, &text, space, instance, planner);
                planner.adopt(instance, space.quantity.measure(), Box::new(oracle));
                return Ok(true);
            };
            (solved.clone(), Description::new(PROVED_FORMULA, space.quantity.statement(&text)))
        }
        Some(Found::Automaton(solved)) => {
            let description = Description::new(PROVED_AUTOMATON, solved.describe());
            (solved, description)
        }
    };
    let measure = solved.measure();
    let oracle = ByAutomaton::new(solved, description, instance, planner.budget());
    planner.adopt(instance, measure, Box::new(oracle));
    Ok(true)
}

pub(super) enum Found {
    Formula { theorem: Box<Theorem>, formula: Formula },
    Automaton(Arc<Solved>),
}

/// A formula says more, so it comes first.
pub(super) fn find_theorem(
    planner: &mut Planner,
    part: &Part,
    space: &Space,
) -> Result<Option<Found>> {
    let mut prover = Prover::new(planner);
    if let Some(formula) = formula::guess(planner, space)?
        && let Ok(theorem) =
            prover.prove(planner, space, part, Statement::Claim(&formula.claim))?.result
    {
        return Ok(Some(Found::Formula { theorem: Box::new(theorem), formula }));
    }
    Ok(prover.solve(planner, space, part)?.map(Found::Automaton))
}

pub(super) fn is_large(part: &Part, patience: Patience) -> bool {
    let size = |value: &Value| value.as_int().unwrap_or(0).unsigned_abs() as f64 + 1.0;
    let positions: f64 = part.instance.params.iter().chain(&part.state.fields).map(size).product();
    positions > patience.large_box
}

/// Whether its lists could be filled in more ways than any search gets through.
pub(super) fn has_long_list(part: &Part) -> bool {
    const MOST_BITS: u32 = 64;
    let lists =
        part.instance.program.fields().zip(&part.state.fields).filter(|it| it.0.ty == Type::ints());
    let bits = |(field, list): (&Declaration, &Value)| {
        let of_item = |item: &Value| {
            if field.alphabet.is_some() { 1 } else { (item.int().unsigned_abs() | 2).ilog2() }
        };
        list.items().iter().take(MOST_BITS as usize).map(of_item).sum::<u32>()
    };
    lists.map(bits).sum::<u32>() >= MOST_BITS
}

/// The starts of this game, with its large parameters left free.
fn starts_of(part: &Part, quantity: Quantity) -> Option<Space> {
    let program = &part.instance.program;
    let mut given = vec![Given::Nothing; program.declarations.len()];
    for (declaration, given) in program.declarations.iter().zip(&mut given) {
        if declaration.is_param {
            *given = match part.instance.params[declaration.index] {
                Value::Int(large) if large.unsigned_abs() > SMALL => {
                    Given::Range(Interval::point(large))
                }
                ref value => Given::One(value.clone()),
            };
        }
    }
    Space::new(&Inputs::of(program.clone(), given), quantity).ok()
}

/// Every position of this game, if a prover can speak of them.
fn provable_domain(part: &Part, quantity: Quantity, planner: &Planner) -> Option<Space> {
    let space = starts_of(part, quantity)?.of_positions().ok()?;
    let budget = planner.budget();
    let is_in_reach = proof::is_expressible(&space, &part.instance, budget)
        || proof::is_automatic(&space, part, budget);
    is_in_reach.then_some(space)
}
