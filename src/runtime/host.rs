//! The one way in which the core reaches other programs: Z3, and a program that is being checked.

use std::path::PathBuf;
use std::time::Duration;

use super::system::process::{self, Finished};
use super::{Budget, Error, Result};

/// What a solver may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Host {
    System,
    /// Nothing, as in a browser.
    Isolated,
}

impl Default for Host {
    fn default() -> Self {
        if cfg!(target_family = "wasm") { Self::Isolated } else { Self::System }
    }
}

impl Host {
    /// The program that `CANIWIN_Z3` names, or else `z3` on the `PATH`.
    pub fn find_z3(self) -> Option<PathBuf> {
        (self == Self::System).then(|| process::find("CANIWIN_Z3", "z3"))?
    }

    /// Runs `program` with `input` on its standard input, and ends it after `limit`.
    pub fn run(
        self,
        program: impl AsRef<std::ffi::OsStr>,
        arguments: &[&str],
        input: String,
        limit: Duration,
        budget: &Budget,
    ) -> Result<Finished> {
        match self {
            Self::System => process::run(program.as_ref(), arguments, input, limit, budget),
            Self::Isolated => Err(Error::input("other programs can't be run from here")),
        }
    }
}
