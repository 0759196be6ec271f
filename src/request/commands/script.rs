//! The option `smt`, which `pattern` and `check` share.

use std::path::PathBuf;

use crate::request::options::options;
use caniwin_prove::proof::Evidence;

options! {
    /// Asks for the queries of a proof, as the response's file.
    pub struct Script {
        /// How JSON asks for them.
        #[serde(rename = "smt")]
        #[arg(skip)]
        pub is_asked_for: bool,
        /// Save the queries of the proof as SMT-LIB, for anyone to check again
        #[serde(skip)]
        #[arg(id = "smt", long, value_name = "FILE")]
        pub path: Option<PathBuf>,
    }
}

impl Script {
    pub(super) fn is_wanted(&self) -> bool {
        self.is_asked_for || self.path.is_some()
    }

    pub(super) fn of(&self, evidence: &Evidence) -> Option<Vec<u8>> {
        self.is_wanted().then(|| evidence.script().into_bytes())
    }
}
