//! Holds a candidate against the true value of one start.

use super::examiner::Examiner;
use super::program::{Runner, excerpt};
use super::{Candidate, Counterexample, Function};
use crate::proof::Statement;
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result, Ticker, Work};
use caniwin_core::values::Outcome;
use caniwin_lang::{Choice, Claim, Evaluator, Program};
use caniwin_solve::cases::{Asked, Known, Truth};
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Move, Planner, Position};

/// Making a start, and evaluating a claim there.
const WORK_PER_ROW: Work = 600;

/// Where a candidate goes wrong.
pub(super) struct Blunder {
    pub problem: String,
    pub line: Vec<(Move, Position)>,
    pub winning_move: Option<Move>,
}

impl Blunder {
    fn plain(problem: String) -> Self {
        Self { problem, line: Vec::new(), winning_move: None }
    }

    /// `None` if `claimed` agrees with the engine's `value`. The problem starts with `opening`.
    fn of_value(opening: &str, claimed: i64, domain: &Space, value: i64) -> Option<Self> {
        let truth = domain.expected(value);
        let problem = || match domain.quantity {
            Quantity::Wins => format!("{opening} {}", claimed == 1),
            Quantity::Grundy => format!("{opening} {claimed} where the Grundy value is {truth}"),
            Quantity::Score => format!("{opening} {claimed} where the score is {truth}"),
        };
        (claimed != truth).then(problem).map(Self::plain)
    }
}

pub(super) enum Judge<'a> {
    Claim(Claim),
    Strategy(Examiner),
    Program(Runner<'a>),
    Function(&'a Function),
}

impl<'a> Judge<'a> {
    pub fn new(candidate: Candidate<'a>, rules: &Program, planner: &Planner) -> Result<Self> {
        Ok(match candidate {
            Candidate::Claim(text) | Candidate::Grundy(text) | Candidate::Score(text) => {
                Self::Claim(Claim::read(rules, "the claim", text, &candidate.quantity().ty())?)
            }
            Candidate::Strategy(text) => {
                Self::Strategy(Examiner::new(Choice::read(rules, text)?, planner.budget()))
            }
            Candidate::Program(command, limit) => {
                Self::Program(Runner::new(planner.context.host.clone(), command, limit))
            }
            Candidate::Function(function)
            | Candidate::GrundyFunction(function)
            | Candidate::ScoreFunction(function) => Self::Function(function),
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

    /// Gets ready for rows of `domain`, on the budget of `planner`.
    pub fn sit<'s>(&'s mut self, domain: &'s Space, planner: &Planner) -> Sitting<'s, 'a> {
        let budget = planner.budget().clone();
        let test = match self {
            Self::Claim(claim) => Test::Claim(claim.evaluator(&budget)),
            Self::Strategy(examiner) => Test::Strategy(examiner, Box::new(planner.worker())),
            Self::Program(runner) => Test::Program(runner),
            Self::Function(function) => Test::Function(function),
        };
        Sitting { domain, test, budget, ticker: Ticker::default() }
    }
}

enum Test<'s, 'a> {
    Claim(Evaluator<'s>),
    /// With a planner of its own, as it works while a table is being made.
    Strategy(&'s mut Examiner, Box<Planner>),
    Program(&'s mut Runner<'a>),
    Function(&'a Function),
}

/// A judge at work on one box of inputs.
pub(super) struct Sitting<'s, 'a> {
    pub domain: &'s Space,
    test: Test<'s, 'a>,
    pub budget: Budget,
    ticker: Ticker,
}

impl Sitting<'_, '_> {
    /// `value` is the engine's own, at the start that `point` gives.
    pub fn judge(&mut self, point: &[i64], value: i64) -> Result<Option<Counterexample>> {
        let Self { domain, test, budget, ticker } = self;
        ticker.tick(WORK_PER_ROW, budget)?;
        let outcome = domain.measure().outcome(value);
        let blunder = match test {
            Test::Claim(evaluator) => {
                let Some(start) = domain.start(point, budget)? else { return Ok(None) };
                let claimed = evaluator.value(&start.instance, &start.state)?;
                Blunder::of_value("the claim is", claimed, domain, value)
            }
            Test::Function(function) => {
                let reply = function.ask(&domain.bindings(&domain.join(&[], point)))?;
                let blunder =
                    Blunder::of_value("the function returns", reply.claimed, domain, value);
                // A counterexample stands, however long it took.
                if blunder.is_none() {
                    budget.spend(reply.work)?;
                }
                blunder
            }
            Test::Strategy(..) if outcome != Outcome::Win => None,
            Test::Strategy(examiner, planner) => {
                let Some(start) = domain.start(point, budget)? else { return Ok(None) };
                examiner.examine(planner, start)?
            }
            Test::Program(runner) => {
                let space = *domain;
                let number = (space.asked() == Asked::Score)
                    .then(|| domain.program.score_sign(domain.inputs.turn) * value);
                let known = [Known {
                    case: space.join(&[], point),
                    truth: Truth { value, outcome, number },
                }];
                runner.fault(space, &known, budget)?.map(|fault| {
                    let line = excerpt(&space.write([&known[0].case].into_iter()));
                    Blunder::plain(format!("given {line}, the program {}", fault.problem))
                })
            }
        };
        Ok(blunder.map(|Blunder { problem, line, winning_move }| Counterexample {
            inputs: domain.bindings(&domain.join(&[], point)),
            outcome,
            problem,
            line,
            winning_move,
            input: None,
        }))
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
