//! The public handle on a game's rules.

use std::path::Path;
use std::sync::Arc;

use super::words::read_text;
use super::{catalogue, family};
use crate::language::{MOST_SOURCE_BYTES, Program, Value};
use crate::runtime::{Budget, Error, Result};
use crate::solve::{Given, Inputs, Position};

/// A game's rules, checked and ready to solve. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) program: Arc<Program>,
}

impl Rules {
    /// Reads rules from text.
    ///
    /// ```
    /// use caniwin::{Outcome, Question, Rules, Solver};
    ///
    /// let rules = Rules::parse("state n in 0..; move n -= x for x in [2, 3, 5]")?;
    /// let solution = Solver::default().solve(&rules.start([8])?, Question::default())?;
    /// assert_eq!(solution.outcome, Outcome::Loss);
    /// # Ok::<(), caniwin::Error>(())
    /// ```
    pub fn parse(source: &str) -> Result<Self> {
        Self::compile("the game", source)
    }

    /// Reads a rules file, in UTF-8 or UTF-16.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::compile(&path.display().to_string(), &read_text(path, MOST_SOURCE_BYTES as u64)?)
    }

    /// A game of the [`catalogue`](fn@crate::catalogue) by any of its names, or one of a family:
    /// `octal:0.77`, `subtract:2,3,5`.
    pub fn named(name: &str) -> Result<Self> {
        match family::expand(name) {
            Some(source) => Self::compile(name, &source?),
            None => catalogue::find(name).and_then(|entry| Self::compile(entry.name, entry.source)),
        }
    }

    fn compile(name: &str, source: &str) -> Result<Self> {
        Ok(Self { program: Arc::new(crate::language::compile(name, source)?) })
    }

    /// The same rules in misère play: win and loss change places at every ending.
    pub fn misere(self) -> Result<Self> {
        let mut program = Arc::unwrap_or_clone(self.program);
        if program.scores() {
            return Err(Error::input(format!(
                "scoring can't go with misère play, and {} is scored",
                program.name
            )));
        }
        program.misere = true;
        Ok(Self { program: Arc::new(program) })
    }

    /// The catalogue or file name.
    pub fn name(&self) -> &str {
        &self.program.name
    }

    /// The text of the rules.
    pub fn source(&self) -> &str {
        &self.program.source
    }

    /// The names of the inputs, in declared order.
    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.program.declarations.iter().filter(|it| it.is_input()).map(|it| &*it.name)
    }

    /// Whether some input is text, which could be mistaken for a name.
    pub fn takes_text(&self) -> bool {
        self.program.declarations.iter().any(|it| it.is_input() && it.is_text)
    }

    /// Reads inputs written as on the command line.
    pub fn inputs(&self, words: &[impl AsRef<str>]) -> Result<Inputs> {
        Inputs::bind(self, words, false)
    }

    /// The start position for these values of the inputs, in declared order.
    pub fn start(&self, values: impl IntoIterator<Item = impl Into<Value>>) -> Result<Position> {
        let mut values = values.into_iter().map(Into::into);
        let mut given = Vec::new();
        for declaration in &self.program.declarations {
            let value = declaration.is_input().then(|| values.next()).flatten();
            given.push(match value.map(|value: Value| value.conform(&declaration.ty)) {
                None => Given::Nothing,
                Some(Some(value)) => Given::One(value),
                Some(None) => {
                    return Err(Error::input(format!(
                        "{} must be {}",
                        declaration.name, declaration.ty
                    )));
                }
            });
        }
        if let Some(extra) = values.next() {
            return Err(Error::input(format!("{extra:#} is one input too many")));
        }
        Inputs::of(self.program.clone(), given).position(&Budget::default())
    }
}
