//! Lifting rules to logic, as a step of an engine.

use crate::race::Step;
use caniwin_circuit::Stop;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Work};

pub fn step<T>(result: Result<T, Stop>) -> Result<Step<T>> {
    match result {
        Ok(found) => Ok(Step::Done(found)),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Unfit(reason)) => Ok(Step::Declined(reason)),
        Err(Stop::Split(_)) => unreachable!("it never leaves the lifting"),
    }
}

/// Runs `lifting` on a budget of its own, and pauses once that is spent. It declines if `most` is not enough.
pub fn within<T>(
    budget: &Budget,
    allowance: Work,
    most: Work,
    lifting: impl FnOnce(&Budget) -> Result<Step<T>>,
) -> Result<Step<T>> {
    match lifting(&budget.within(allowance)) {
        Err(error) if error.kind() == ErrorKind::Time => {
            budget.check().map(|()| match allowance < most {
                true => Step::Paused,
                false => Step::Declined("the rules take too long to lift"),
            })
        }
        other => other,
    }
}
