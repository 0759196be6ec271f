//! A candidate that is a function of the calling program.

use std::fmt;
use std::sync::Arc;

use caniwin_core::runtime::{Instant, Result, Work};
use caniwin_lang::Value;

type Call = dyn Fn(&[(String, Value)]) -> Result<i64> + Send + Sync;

/// A function to check. It gets every input by name, in declared order. It gives 1 if the first
/// player wins and otherwise 0, or the Grundy value or the score where that is asked for.
#[derive(Clone)]
pub struct Function(Arc<Call>);

/// What a function said, and what that cost.
pub(super) struct Reply {
    pub claimed: i64,
    /// The work of another's code can't be counted, so this goes by the clock.
    pub work: Work,
}

impl Function {
    /// An error from `call` ends the check.
    pub fn new(call: impl Fn(&[(String, Value)]) -> Result<i64> + Send + Sync + 'static) -> Self {
        Self(Arc::new(call))
    }

    pub(super) fn ask(&self, inputs: &[(String, Value)]) -> Result<Reply> {
        let began = Instant::now();
        let claimed = (self.0)(inputs)?;
        Ok(Reply { claimed, work: began.elapsed().as_nanos() as Work })
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Function").finish_non_exhaustive()
    }
}
