//! Holds a candidate against the true value of one start.

use super::blunder::{Blunder, Failure};
use super::examiner::Examiner;
use super::program::Runner;
use super::{Candidate, Function};
use crate::proof::Statement;
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result, Ticker, Work};
use caniwin_core::values::Outcome;
use caniwin_lang::{Choice, Claim, Evaluator, Program};
use caniwin_solve::Planner;
use caniwin_solve::cases::{Asked, Known, Truth};
use caniwin_solve::space::{Case, Quantity, Space};

/// Making a start, and evaluating a claim there.
const WORK_PER_ROW: Work = 600;

pub(super) enum Judge<'a> {
    Claim(Claim),
    Strategy(Examiner),
    Program(Runner<'a>),
    Function(&'a Function),
}

impl<'a> Judge<'a> {
    pub fn new(candidate: Candidate<'a>, rules: &Program, planner: &Planner) -> Result<Self> {
        Ok(match candidate {
            Candidate::Claim(text, quantity) => {
                Self::Claim(Claim::read(rules, "the claim", text, &quantity.ty())?)
            }
            Candidate::Strategy(text) => {
                Self::Strategy(Examiner::new(Choice::read(rules, text)?, planner.budget()))
            }
            Candidate::Program(command, limit) => {
                Self::Program(Runner::new(planner, command, limit))
            }
            Candidate::Function(function, _) => Self::Function(function),
        })
    }

    /// Whether it is code of the user's, which may be slow and has not been told of any limits.
    pub fn is_foreign(&self) -> bool {
        matches!(self, Self::Program(_) | Self::Function(_))
    }

    pub fn statement(&self) -> Statement<'_> {
        match self {
            Self::Claim(claim) => Statement::Claim(claim),
            Self::Strategy(examiner) => Statement::Strategy(&examiner.strategy),
            Self::Program(_) | Self::Function(_) => Statement::Program,
        }
    }

    /// Gets ready for cases of `space`, on the budget of `planner`.
    pub fn sit<'s>(&'s mut self, space: &'s Space, planner: &Planner) -> Sitting<'s, 'a> {
        let budget = planner.budget().clone();
        let test = match self {
            Self::Claim(claim) => Test::Claim(claim.evaluator(&budget)),
            Self::Strategy(examiner) => Test::Strategy(examiner, Box::new(planner.worker())),
            Self::Program(runner) => Test::Program(runner),
            Self::Function(function) => Test::Function(function),
        };
        Sitting { space, test, budget, ticker: Ticker::default() }
    }
}

enum Test<'s, 'a> {
    Claim(Evaluator<'s>),
    /// With a planner of its own, as it works while a table is being made.
    Strategy(&'s mut Examiner, Box<Planner>),
    Program(&'s mut Runner<'a>),
    Function(&'a Function),
}

/// A judge at work on one allowance.
pub(super) struct Sitting<'s, 'a> {
    pub space: &'s Space,
    test: Test<'s, 'a>,
    pub budget: Budget,
    ticker: Ticker,
}

impl Sitting<'_, '_> {
    pub fn judge(&mut self, case: &Case, truth: Truth) -> Result<Option<Failure>> {
        let (space, budget) = (self.space, &self.budget);
        self.ticker.tick(WORK_PER_ROW, budget)?;
        let blunder = match &mut self.test {
            Test::Claim(evaluator) => {
                let Some(start) = space.start_of(case, budget)? else { return Ok(None) };
                let claimed = evaluator.value(&start.instance, &start.state)?;
                wrong_value("the claim is", claimed, space, truth.value)
            }
            Test::Function(function) => {
                let reply = function.ask(&space.bindings(case))?;
                let blunder =
                    wrong_value("the function returns", reply.claimed, space, truth.value);
                // A counterexample stands, however long it took.
                if blunder.is_none() {
                    budget.spend(reply.work)?;
                }
                blunder
            }
            Test::Strategy(..) if truth.outcome != Outcome::Win => None,
            Test::Strategy(examiner, planner) => {
                let Some(start) = space.start_of(case, budget)? else { return Ok(None) };
                examiner.examine(planner, start)?
            }
            Test::Program(runner) => {
                let score = || space.program.score_sign(space.inputs.turn) * truth.value;
                let truth = Truth { number: (space.asked() == Asked::Score).then(score), ..truth };
                return runner.failure(space, &[Known { case: case.clone(), truth }], budget);
            }
        };
        Ok(blunder
            .map(|blunder| Failure { cases: vec![Known { case: case.clone(), truth }], blunder }))
    }

    /// Whether an error on an outlying input is the fault of the rules or of 64 bits, rather
    /// than of the candidate.
    pub fn excuses(&self, error: &Error) -> bool {
        let is_in_the_rules = match self.test {
            // The row was solved, so all that is left to fail is the claim.
            Test::Claim(_) | Test::Program(_) | Test::Function(_) => false,
            Test::Strategy(..) => error.span().is_none_or(|span| span.source != Choice::NAME),
        };
        error.kind() == ErrorKind::Rules && (is_in_the_rules || error.is_overflow())
    }
}

/// `None` if `claimed` agrees with the engine's `value`. The problem starts with `opening`.
fn wrong_value(opening: &str, claimed: i64, space: &Space, value: i64) -> Option<Blunder> {
    let truth = space.expected(value);
    let problem = || match space.quantity {
        Quantity::Wins => format!("{opening} {}", claimed == 1),
        Quantity::Grundy => format!("{opening} {claimed} where the Grundy value is {truth}"),
        Quantity::Score => format!("{opening} {claimed} where the score is {truth}"),
    };
    (claimed != truth).then(problem).map(Blunder::plain)
}
