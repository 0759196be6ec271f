//! Conveniences that read the files that they are given by name, and then do as a request does.

use std::path::Path;
use std::sync::Arc;

use super::family;
use super::files::{self, Content, Fetcher, Files};
use super::rules::Rules;
use super::words::{self, Parameters, Reader};
use crate::language::Program;
use crate::runtime::{Budget, Result, read_file};
use crate::solve::{Inputs, Position};

impl Rules {
    /// Reads a rules file, in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let files = read_path(path.as_ref(), &name, Content::Rules, &Budget::default())?;
        Self::compile(&name, files::text(&files, &name)?)
    }

    /// A game of the [`catalogue`](fn@crate::catalogue) by any of its names, or one of a family:
    /// `octal:0.77`, `subtract:2,3,5`.
    pub fn named(name: &str) -> Result<Self> {
        let budget = Budget::default();
        let files = read_inputs(family::file_named(name), &budget)?;
        Self::by_name(name, &mut Reader::new(&files, &budget)?)
    }

    /// Reads inputs written as on the command line.
    pub fn inputs(&self, words: &[impl AsRef<str>]) -> Result<Inputs> {
        inputs(&self.program, words, Parameters::Own)
    }
}

impl Inputs {
    /// Adds a part with the game and parameters of the last one. Plain words fill its state inputs.
    pub fn plus_another(self, words: &[impl AsRef<str>]) -> Result<Self> {
        let program = &self.parts[self.parts.len() - 1].program;
        let part = inputs(program, words, Parameters::Inherited)?;
        Ok(self.plus(part))
    }

    /// A sum with one part for each number in a file (`-` is standard input).
    ///
    /// The last game of these inputs must have one integer field, with no value given.
    pub fn heaps(&self, file: &Path, budget: &Budget) -> Result<Position> {
        let name = file.display().to_string();
        let files = read_path(file, &name, Content::Input, budget)?;
        Reader::new(&files, budget)?.heaps(self, &name)
    }
}

fn inputs(
    program: &Arc<Program>,
    words: &[impl AsRef<str>],
    parameters: Parameters,
) -> Result<Inputs> {
    let budget = Budget::default();
    let files = read_inputs(words::files_named(program, words, parameters)?, &budget)?;
    Reader::new(&files, &budget)?.inputs(program, words, parameters)
}

fn read_inputs<'a>(names: impl IntoIterator<Item = &'a str>, budget: &Budget) -> Result<Files> {
    let read = &mut |name: &str, most_bytes| read_file(name, most_bytes);
    let mut fetcher = Fetcher { files: Files::new(), budget, read };
    names.into_iter().try_for_each(|name| fetcher.fetch(name, Content::Input))?;
    Ok(fetcher.files)
}

/// A path need not be UTF-8, so it is kept apart from its `name`.
fn read_path(path: &Path, name: &str, content: Content, budget: &Budget) -> Result<Files> {
    let read = &mut |_: &str, most_bytes| read_file(path, most_bytes);
    let mut fetcher = Fetcher { files: Files::new(), budget, read };
    fetcher.fetch(name, content)?;
    Ok(fetcher.files)
}
