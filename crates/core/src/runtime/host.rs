//! The one way in which the core reaches other programs: Z3, and a program that is being checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::system::process::{self, Finished};
use super::{Budget, Cause, Result};

/// What a solver may run.
#[derive(Clone, Debug)]
pub enum Host {
    System {
        z3: Option<Arc<Path>>,
    },
    /// Nothing, as in a browser.
    Isolated,
}

impl Default for Host {
    fn default() -> Self {
        if cfg!(target_family = "wasm") { Self::Isolated } else { Self::System { z3: None } }
    }
}

impl Host {
    /// The program that `CANIWIN_Z3` names, or else the host's own, or else `z3` on the `PATH`.
    pub fn find_z3(&self) -> Option<PathBuf> {
        match self {
            Self::System { z3 } => {
                process::find("CANIWIN_Z3", z3.as_deref().unwrap_or("z3".as_ref()))
            }
            Self::Isolated => None,
        }
    }

    /// Runs `program` with `input` on its standard input, and ends it after `limit`.
    pub fn run(
        &self,
        program: impl AsRef<std::ffi::OsStr>,
        arguments: &[&str],
        input: String,
        limit: Duration,
        budget: &Budget,
    ) -> Result<Finished> {
        match self {
            Self::System { .. } => {
                process::run(program.as_ref(), arguments, input, limit, || budget.check())
            }
            Self::Isolated => Err(Cause::Isolated.into()),
        }
    }
}
