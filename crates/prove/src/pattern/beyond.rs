//! Decides when a theorem is looked for: where a position is too large for the engines. One that is
//! proved then leads the game's portfolio. A formula that is only checked is never used.

use std::sync::Arc;

use super::seek;
use crate::proof::{self, Prover};
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{ErrorCode, ErrorKind, Result, Work};
use caniwin_ir::normal::{NormalForm, Translation};
use caniwin_lang::{Declaration, Interval, Type, Value};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{
    Given, Inputs, Method, Move, Part, Patience, Planner, Position, Question, Solution,
    require_values,
};

const WORK_FOR_A_THEOREM: Work = 20 * SECOND;
/// A parameter up to this is taken as a constant of the rules.
pub(super) const SMALL: u64 = 64;
/// In one sum.
const MOST_GAMES: usize = 8;
/// A table is left to the engines unless its rows depend on so many times as many positions as they
/// are, and as make one position large.
const FARTHER_IN_TABLES: f64 = 1000.0;

/// A part as the engines take it, in a game for which no theorem has been sought.
struct Candidate {
    part: Part,
    /// Unless it is as written.
    form: Option<Arc<NormalForm>>,
    quantity: Quantity,
}

/// The positions that a prover can speak of.
enum Domain {
    Integers(Space),
    Lists(Space),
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

/// Runs `job`, which asks about `position`, with a theorem if it needs one.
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
    let answer = match (&position.parts[..], quantity_for(position, grundy)) {
        ([part], Some(quantity)) => answer(planner, part, quantity, &mut job),
        (parts, Some(quantity)) => {
            prove_for_parts(planner, parts, quantity).and_then(|()| job(planner))
        }
        (_, None) => job(planner),
    };
    planner.context.is_beyond_tables = false;
    answer
}

/// What a theorem on a part must be about.
fn quantity_for(position: &Position, grundy: bool) -> Option<Quantity> {
    match position.method(grundy).ok()? {
        Method::NORMAL_SUM => Some(Quantity::Grundy),
        method => Quantity::standing_in_for(method),
    }
}

/// For one part, the engines' first try is at the whole job, as to name a move may be the slow part.
fn answer<T>(
    planner: &mut Planner,
    part: &Part,
    quantity: Quantity,
    job: &mut impl FnMut(&mut Planner) -> Result<T>,
) -> Result<T> {
    let Some(candidate) = Candidate::new(planner, part, quantity) else { return job(planner) };
    match candidate.domain_if_far(planner) {
        Some(domain @ Domain::Integers(_)) => {
            if let Some(answer) = planner.attempt(planner.context.patience.first_try, &mut *job)? {
                return Ok(answer);
            } else if !candidate.is_counted(planner)? {
                candidate.prove(planner, &domain)?;
            }
            return job(planner);
        }
        Some(domain) => {
            return candidate.prove_if_slow(planner, &domain).and_then(|()| job(planner));
        }
        None => {}
    }
    let error = match job(planner) {
        Err(error) if error.kind() == ErrorKind::Memory => error,
        result => return result,
    };
    let Some(domain) = candidate.integers(planner) else { return Err(error) };
    planner.forget();
    if candidate.prove(planner, &domain)? {
        job(planner)
    } else if Prover::new(planner).has_z3() {
        Err(error)
    } else {
        let advice = "with Z3 (`pip install z3-solver`), a proved formula might answer";
        Err(error.with_note(advice).with_code(ErrorCode::LacksZ3))
    }
}

/// Looks for a theorem on each game that has a part too large for its engines.
fn prove_for_parts(planner: &mut Planner, parts: &[Part], quantity: Quantity) -> Result<()> {
    let (patience, mut seen) = (planner.context.patience, Vec::new());
    let has_value = |part: &Part| quantity != Quantity::Grundy || !part.instance.program.uses_turn;
    for part in parts.iter().filter(|part| is_large(part, patience) && has_value(part)) {
        if seen.len() < MOST_GAMES
            && planner.may_prove()
            && let Some(candidate) = Candidate::new(planner, part, quantity)
            && !seen.contains(&candidate.part.instance)
        {
            seen.push(candidate.part.instance.clone());
            if !candidate.is_counted(planner)?
                && let Some(domain) = candidate.integers(planner)
            {
                candidate.prove_if_slow(planner, &domain)?;
            }
        }
    }
    Ok(())
}

/// Looks for theorems that give the partisan value of `position`, if it has one.
pub fn prove_for_value(planner: &mut Planner, position: &Position) -> Result<()> {
    match require_values(position.parts.iter().map(|part| &*part.instance.program)) {
        Ok(()) => prove_for_parts(planner, &position.parts, Quantity::Grundy),
        Err(_) => Ok(()),
    }
}

/// Looks for theorems, if the rows of a table are few and far out. The table reports any fault.
pub fn prove_for_rows(planner: &mut Planner, inputs: &Inputs, question: Question) -> Result<()> {
    let Ok(space) = Space::of_rows(inputs, question.grundy) else { return Ok(()) };
    let Some(last) = space.last_position(planner.budget()) else { return Ok(()) };
    let near = planner.context.patience.large_box.max(space.row_count() as f64);
    if question.remoteness || last.parts.iter().all(|it| positions(it) <= FARTHER_IN_TABLES * near)
    {
        return Ok(());
    } else if question.value {
        prove_for_value(planner, &last)?;
    }
    quantity_for(&last, question.grundy)
        .map_or(Ok(()), |it| prove_for_parts(planner, &last.parts, it))
}

impl Candidate {
    fn new(planner: &mut Planner, part: &Part, quantity: Quantity) -> Option<Self> {
        let (part, form) = match planner.translation(part, quantity.measure()) {
            Some(Translation { form, instance, state, .. }) => {
                (Part { instance, state }, Some(form))
            }
            None => (part.clone(), None),
        };
        let is_new = !planner.context.theorems.were_sought(&part.instance, quantity.measure());
        is_new.then_some(Self { part, form, quantity })
    }

    fn domain_if_far(&self, planner: &Planner) -> Option<Domain> {
        let lists = || self.starts().filter(|it| proof::takes_lists(it, planner.budget()));
        match has_long_list(&self.part).then(lists).flatten() {
            Some(space) => Some(Domain::Lists(space)),
            None if is_large(&self.part, planner.context.patience) => self.integers(planner),
            None => None,
        }
    }

    /// The starts of this game, with its large parameters left free.
    fn starts(&self) -> Option<Space> {
        let instance = &self.part.instance;
        let given = |declaration: &Declaration| match declaration
            .is_param
            .then(|| &instance.params[declaration.index])
        {
            Some(&Value::Int(large)) if large.unsigned_abs() > SMALL => {
                Given::Range(Interval::point(large))
            }
            Some(value) => Given::One(value.clone()),
            None => Given::Nothing,
        };
        let given = instance.program.declarations.iter().map(given).collect();
        Space::new(&Inputs::of(instance.program.clone(), given), self.quantity).ok()
    }

    fn integers(&self, planner: &Planner) -> Option<Domain> {
        let space = self.starts()?.of_positions().ok()?;
        seek::is_in_reach(planner, &space, &self.part).then_some(Domain::Integers(space))
    }

    /// Whether an engine with a period or a theorem of its own soon has the value. It then names moves best.
    fn is_counted(&self, planner: &mut Planner) -> Result<bool> {
        let first_try = planner.context.patience.first_try;
        let portfolio = planner.portfolio(&self.part.instance, self.quantity.measure());
        if first_try == 0 || !portfolio.can_count()? {
            return Ok(false);
        }
        match portfolio.gets_ready(&self.part.state, first_try) {
            Err(error) if error.kind() == ErrorKind::Memory => Ok(false),
            is_ready => is_ready,
        }
    }

    /// A fault is left to the job, which reports it in the rules' own terms.
    fn prove_if_slow(&self, planner: &mut Planner, domain: &Domain) -> Result<()> {
        let Part { instance, state } = &self.part;
        let value = |it: &mut Planner| it.portfolio(instance, self.quantity.measure()).value(state);
        if let Ok(None) = planner.attempt(planner.context.patience.first_try, value) {
            self.prove(planner, domain)?;
        }
        Ok(())
    }

    /// Whether something was proved, and now answers for the game in its own measure.
    fn prove(&self, planner: &mut Planner, domain: &Domain) -> Result<bool> {
        let proved = seek::within(planner, WORK_FOR_A_THEOREM, |planner| match domain {
            Domain::Lists(space) => seek::on_lists(planner, space),
            Domain::Integers(space) => {
                let found = seek::on_integers(planner, space, &self.part)?;
                Ok(found.map(|found| found.for_positions(planner, space, self.form.as_deref())))
            }
        })?;
        // An automaton may be for another measure, and the search is then not made again.
        planner.context.theorems.add(&self.part.instance, self.quantity.measure(), None);
        let Some(proved) = proved else { return Ok(false) };
        planner.adopt(&self.part.instance, proved.measure(), Arc::new(proved));
        Ok(true)
    }
}

/// How many there are in the box below `part`.
fn positions(part: &Part) -> f64 {
    let size = |value: &Value| value.as_int().unwrap_or(0).unsigned_abs() as f64 + 1.0;
    part.instance.params.iter().chain(&part.state.fields).map(size).product()
}

pub(super) fn is_large(part: &Part, patience: Patience) -> bool {
    positions(part) > patience.large_box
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
