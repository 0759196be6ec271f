//! Solves many cases, each within an allowance of work, and keeps what they share.

use crate::refusal::Refusal;
use crate::space::{Case, Quantity, Space};
use crate::{Engine, Planner, Position};
use caniwin_core::runtime::work::MICROSECOND;
use caniwin_core::runtime::{Error, ErrorKind, Result, Work};
use caniwin_core::values::{Code, Outcome};
use caniwin_lang::Output;

/// Cases with different parameters are different games, which share nothing.
const MOST_GAMES_KEPT: usize = 64;
const WORK_PER_CASE: Work = 2000;
/// A tiny case is searched in less than it takes to study its rules.
const WORK_IF_TINY: Work = 300 * MICROSECOND;
/// Plain search is tried first while it has failed on no more cases than this, plus those it has solved.
const SPARE_MISSES: i64 = 32;

/// What is wanted of a case besides its outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum Asked {
    Outcome,
    Grundy,
    Score,
    /// The first player's own total, where this is the `turn` of whoever starts.
    Total {
        starter: u8,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Truth {
    /// In the measure of the space's method.
    pub value: Code,
    pub outcome: Outcome,
    /// What was asked, unless that is the outcome.
    pub number: Option<i64>,
}

#[derive(Clone)]
pub struct Known {
    pub case: Case,
    pub truth: Truth,
}

pub enum Reached {
    Known(Truth),
    /// The rules don't allow the case.
    Refused,
    /// The rules fail on it.
    Failed(Error),
    /// It needs more than one case may take.
    OutOfReach,
    /// The work for all the cases is used up.
    OutOfWork,
}

impl Asked {
    /// Enough for a formula. A score is the value itself, up to its sign.
    pub fn of(quantity: Quantity) -> Self {
        if quantity == Quantity::Grundy { Self::Grundy } else { Self::Outcome }
    }
}

impl Space {
    /// What the contest wants printed.
    pub fn asked(&self) -> Asked {
        match self.format.output {
            Some(Output::Total) => Asked::Total { starter: self.inputs.turn },
            None if self.program.scores() => Asked::Score,
            Some(Output::Words(_)) | None => Asked::Outcome,
        }
    }
}

impl Planner {
    pub fn truth(&mut self, position: &Position, asked: Asked) -> Result<Truth> {
        if self.games() > MOST_GAMES_KEPT {
            self.forget();
        }
        let valued = self.evaluate(position, asked == Asked::Grundy)?;
        let number = match asked {
            Asked::Outcome => None,
            Asked::Grundy => Some(valued.value),
            Asked::Score => valued.score(),
            Asked::Total { starter } => {
                Some(self.sure_totals(position, starter)?[usize::from(starter)])
            }
        };
        Ok(Truth { value: valued.value, outcome: valued.outcome(), number })
    }
}

pub struct CaseSolver<'a> {
    pub space: &'a Space,
    pub asked: Asked,
    /// Its budget is renewed for each case.
    pub planner: Planner,
    pub work_per_case: Work,
    plain: Planner,
    plain_credit: i64,
    /// The reading of its budget at which all work stops.
    deadline: Work,
    /// The first fault of the rules or lack of memory, which explains it if no case can be solved.
    pub first_failure: Option<Error>,
}

impl<'a> CaseSolver<'a> {
    pub fn new(planner: &Planner, space: &'a Space, asked: Asked, work_per_case: Work) -> Self {
        let planner = planner.helper(planner.budget().within(0));
        let plain = planner.helper(planner.budget().within(0)).with_engine(Engine::Reference);
        let plain_credit = if planner.context.engine == Engine::Auto { SPARE_MISSES } else { 0 };
        Self {
            space,
            asked,
            planner,
            plain,
            plain_credit,
            work_per_case,
            deadline: Work::MAX,
            first_failure: None,
        }
    }

    /// Lists the engines that it has used among those of `planner`.
    pub fn credit(self, planner: &mut Planner) {
        planner.absorb(self.plain);
        planner.absorb(self.planner);
    }

    fn spent(&self) -> Work {
        self.planner.budget().effort()
    }

    /// Lets the cases from now on take `work` between them.
    pub fn allow(&mut self, work: Work) {
        self.deadline = self.spent().saturating_add(work);
    }

    pub fn solve(&mut self, case: &Case) -> Result<Reached> {
        self.solve_with(case, |_| None)
    }

    /// `shortcut` may know the answer without the engines.
    pub fn solve_with(
        &mut self,
        case: &Case,
        shortcut: impl FnOnce(&Position) -> Option<Truth>,
    ) -> Result<Reached> {
        if self.spent() >= self.deadline {
            return Ok(Reached::OutOfWork);
        }
        let budget = self.planner.budget().clone();
        budget.renew(self.work_per_case);
        let solved = (|| {
            budget.spend(WORK_PER_CASE)?;
            let Ok(position) = self.space.position(case, &budget)? else {
                return Ok(Reached::Refused);
            };
            shortcut(&position)
                .or_else(|| self.if_tiny(&position))
                .map_or_else(|| self.planner.truth(&position, self.asked), Ok)
                .map(Reached::Known)
        })();
        let Err(error) = solved else { return solved };
        // The tables of a case that was given up would be the start of every later one.
        self.planner.forget();
        budget.renew(self.work_per_case);
        budget.check()?;
        match error.kind() {
            ErrorKind::Rules => {
                self.first_failure.get_or_insert_with(|| error.clone());
                Ok(Reached::Failed(error))
            }
            ErrorKind::Memory => {
                self.first_failure.get_or_insert(error);
                Ok(Reached::OutOfReach)
            }
            ErrorKind::Time => Ok(Reached::OutOfReach),
            _ => Err(error),
        }
    }

    /// The answer, if plain search finds it at once.
    pub fn if_tiny(&mut self, position: &Position) -> Option<Truth> {
        if self.plain_credit == 0 {
            return None;
        }
        self.planner.budget().renew(self.work_per_case);
        self.plain.budget().renew(WORK_IF_TINY);
        let truth = self.plain.truth(position, self.asked).ok();
        if truth.is_none() {
            self.plain.forget();
        }
        self.plain_credit += if truth.is_some() { 1 } else { -1 };
        truth
    }

    /// The error for a job that has found no case to work with.
    pub fn nothing_solved(&mut self) -> Error {
        self.first_failure.take().unwrap_or_else(|| Refusal::NoneSolved.into())
    }
}
