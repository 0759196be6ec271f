//! The choice that users have.

use crate::refusal::Refusal;
use caniwin_core::runtime::{Error, Result};

/// Which engines may be used. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that fits the rules.
    #[default]
    Auto,
    /// Only the engines for any rules, and none for a family of games.
    Search,
    /// Plain memoised search on the interpreter.
    Reference,
}

impl Engine {
    /// Each with the name that users give it.
    pub const NAMED: [(&str, Self); 3] =
        [("auto", Self::Auto), ("search", Self::Search), ("reference", Self::Reference)];
}

impl std::str::FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::NAMED.into_iter().find(|&(known, _)| known == name);
        let unknown = || Refusal::UnknownEngine(name.into()).into();
        named.map(|(_, engine)| engine).ok_or_else(unknown)
    }
}
