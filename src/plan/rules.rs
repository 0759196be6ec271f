//! The public handle on a game's rules.

use std::sync::Arc;

use super::input::{Given, PartInputs};
use super::{Inputs, Position, catalogue};
use crate::game::{Budget, Error, Result};
use crate::rules::{Program, Value};

/// A game's rules, checked and ready to solve. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) program: Arc<Program>,
}

impl Rules {
    /// A game of the [`catalogue`](fn@crate::catalogue), by any of its names.
    pub fn named(name: &str) -> Result<Self> {
        let entry = catalogue::find(name)?;
        Ok(Self { program: Arc::new(Program::builtin(entry.name, entry.source)) })
    }

    /// The same rules in misère play: win and loss change places at every ending.
    pub fn misere(self) -> Result<Self> {
        let mut program = Arc::unwrap_or_clone(self.program);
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
        let part = PartInputs { program: self.program.clone(), given };
        Inputs { parts: vec![part] }.position(&Budget::default())
    }
}
