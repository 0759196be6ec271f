//! Answers many cases of one game: by the engines, and by a theorem once they prove too slow.

use super::oracle::Proved;
use super::seek::{self, Found};
use super::{PROVED_FORMULA, beyond_tables, items};
use crate::proof;
use caniwin_core::runtime::work::SECOND;
use caniwin_core::runtime::{Budget, Error, Result, Work};
use caniwin_core::values::Measured;
use caniwin_engines::oracle::Description;
use caniwin_lang::{Claim, Value};
use caniwin_solve::cases::{Asked, CaseSolver, Reached, Truth};
use caniwin_solve::space::{Case, Quantity, Space};
use caniwin_solve::{Given, Inputs, Part, Planner, Position};

const WORK_FOR_A_THEOREM: Work = 10 * SECOND;
/// A case that is unlikely to be solved at all gets this part of the engines' first try.
const SHARE_IF_LARGE: Work = 12;

/// Just to read a position.
const WORK_PER_PART: Work = 100;
const WORK_PER_BYTE: Work = 4;

/// What is proved of every start.
enum OfStarts {
    Formula(Claim, Quantity),
    /// It holds of the positions of play too.
    Positions(Proved),
}

pub(crate) struct Referee<'a> {
    pub cases: CaseSolver<'a>,
    /// The inputs that a theorem must cover.
    inputs: Inputs,
    /// A theorem is looked for at most once.
    may_seek: bool,
    proved: Option<OfStarts>,
}

impl OfStarts {
    fn at(&self, Part { instance, state }: &Part, budget: &Budget) -> Result<Measured> {
        match self {
            Self::Formula(claim, quantity) => {
                proof::value_by_formula(claim, *quantity, instance, state, budget)
            }
            Self::Positions(proved) => proved.value(instance, state, budget),
        }
    }

    fn description(&self) -> Description {
        match self {
            Self::Formula(claim, quantity) => {
                let text = claim.program.quote(&claim.content);
                Description::new(PROVED_FORMULA, quantity.statement(&text))
            }
            Self::Positions(proved) => proved.description.clone(),
        }
    }

    /// `None` where a value passes 64 bits.
    fn truth(&self, space: &Space, position: &Position, budget: &Budget) -> Option<Truth> {
        let measure = space.measure();
        let mut values =
            position.parts.iter().map(|part| self.at(part, budget).ok()?.code_in(measure));
        let first = values.next()??;
        let value = values.try_fold(first, |sum, value| measure.valuation().add(sum, value?))?;
        Some(Truth { value, outcome: measure.outcome(value), number: None })
    }
}

impl<'a> Referee<'a> {
    pub fn new(planner: &Planner, space: &'a Space, asked: Asked, work_per_case: Work) -> Self {
        let cases = CaseSolver::new(planner, space, asked, work_per_case);
        let may_seek = asked == Asked::Outcome && !space.program.scores() && planner.may_prove();
        Self { cases, inputs: space.inputs.clone(), may_seek, proved: None }
    }

    pub fn keep_to_engines(&mut self) {
        self.may_seek = false;
    }

    /// Within the allowance for one case.
    pub fn solve(&mut self, planner: &mut Planner, case: &Case) -> Result<Reached> {
        let (space, budget) = (self.cases.space, self.cases.planner.budget().clone());
        let reached = self
            .cases
            .solve_with(case, |position| self.proved.as_ref()?.truth(space, position, &budget))?;
        if matches!(reached, Reached::OutOfReach) && self.seek(planner, case)? {
            return self.solve(planner, case);
        }
        Ok(reached)
    }

    /// Looks for a theorem, once. True if there is a new one.
    fn seek(&mut self, planner: &mut Planner, case: &Case) -> Result<bool> {
        let space = self.cases.space;
        if !std::mem::take(&mut self.may_seek) {
            return Ok(false);
        }
        let sample = space
            .position(case, planner.budget())?
            .ok()
            .and_then(|mut position| position.parts.pop());
        let Some(quantity) = Quantity::standing_in_for(space.method) else {
            return Ok(false);
        };
        let (Some(sample), Ok(covered)) = (sample, Space::new(&self.inputs, quantity)) else {
            return Ok(false);
        };
        self.proved = seek::within(planner, WORK_FOR_A_THEOREM, |it| prove(it, &covered, &sample))?;
        if let Some(Description { name, reason }) = self.proved.as_ref().map(OfStarts::description)
        {
            planner.credit(&name, reason);
        }
        Ok(self.proved.is_some())
    }
}

fn prove(planner: &mut Planner, space: &Space, sample: &Part) -> Result<Option<OfStarts>> {
    if space.unfilled().next().is_some() {
        let by_items =
            items::formula(planner, space, sample)?.filter(|found| found.attempt.is_proof());
        return Ok(match by_items {
            Some(found) => Some(OfStarts::Formula(found.formula.claim, space.quantity)),
            None => seek::on_lists(planner, space)?.map(OfStarts::Positions),
        });
    } else if !seek::is_in_reach(planner, space, sample) {
        return Ok(None);
    }
    // A formula for the wins says nothing of draws.
    let has_draws = space.program.has_drawn_ending();
    let solved = match seek::on_integers(planner, space, sample)? {
        Some(Found::Formula { formula, .. }) if !has_draws => {
            return Ok(Some(OfStarts::Formula(formula.claim, space.quantity)));
        }
        Some(Found::Formula { theorem, .. }) => theorem.automaton().cloned(),
        Some(Found::Automaton(solved)) => Some(solved),
        None => None,
    };
    Ok(solved.map(Proved::by_automaton).map(OfStarts::Positions))
}

/// The answer to each of `cases`, which the rules allow, whatever it takes.
pub fn judge_cases(
    planner: &mut Planner,
    space: &Space,
    cases: &[Case],
    answers: &mut Vec<Truth>,
) -> Result<()> {
    // The engines get one first try for all the cases, before a theorem is looked for.
    let first_try = planner.context.patience.first_try;
    let mut referee = Referee::new(planner, space, space.asked(), first_try);
    referee.inputs = with_shared_parameters(space, cases);
    referee.cases.allow(first_try);
    for case in cases {
        planner.budget().report(answers.len() as u64, Some(cases.len() as u64), "cases");
        let in_case = |error: Error| error.with_note(format_args!("in case {}", answers.len() + 1));
        let truth = judge_case(planner, &mut referee, case).map_err(in_case)?;
        answers.push(truth);
    }
    referee.cases.credit(planner);
    Ok(())
}

/// By the engines on an allowance, then by a theorem, and last by the engines with none.
fn judge_case(planner: &mut Planner, referee: &mut Referee, case: &Case) -> Result<Truth> {
    let (space, asked) = (referee.cases.space, referee.cases.asked);
    let position = space.position(case, planner.budget())?.map_err(Error::input)?;
    if referee.may_seek {
        let patience = planner.context.patience;
        let is_large = position.parts.iter().any(|part| super::beyond::is_large(part, patience));
        let reading = position
            .parts
            .iter()
            .map(|part| WORK_PER_PART + WORK_PER_BYTE * part.state.heap_bytes())
            .sum::<Work>();
        referee.cases.work_per_case =
            reading + patience.first_try / if is_large { SHARE_IF_LARGE } else { 1 };
        match referee.cases.solve(case)? {
            Reached::Known(truth) => return Ok(truth),
            Reached::Failed(error) => return Err(error),
            Reached::OutOfReach | Reached::OutOfWork | Reached::Refused => {
                _ = referee.seek(planner, case)?
            }
        }
    }
    let proved =
        referee.proved.as_ref().and_then(|it| it.truth(space, &position, planner.budget()));
    match proved.or_else(|| referee.cases.if_tiny(&position)) {
        Some(truth) => planner.budget().check().map(|()| truth),
        // Theorems on lists are left to the referee, which keeps one for all cases.
        None if position
            .parts
            .iter()
            .any(|part| super::beyond::has_long_list(&planner.normal(part, space.measure()))) =>
        {
            planner.truth(&position, asked)
        }
        None => beyond_tables(planner, &position, false, |planner| planner.truth(&position, asked)),
    }
}

/// A parameter that is the same in all cases is a constant of the rules, unless it is large.
fn with_shared_parameters(space: &Space, cases: &[Case]) -> Inputs {
    let mut inputs = space.inputs.clone();
    for free in space.free.iter().filter(|free| space.declaration(free).is_param) {
        let Some(Some(first)) = cases.first().map(|case| &case[free.slot]) else { continue };
        let is_large =
            matches!(first, Value::Int(number) if number.unsigned_abs() > super::beyond::SMALL);
        if !is_large && cases.iter().all(|case| case[free.slot].as_ref() == Some(first)) {
            inputs.parts[0].given[free.slot] = Given::One(first.clone());
        }
    }
    inputs
}
