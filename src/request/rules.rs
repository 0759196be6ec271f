//! The public handle on a game's rules.

use std::sync::Arc;

use super::files::Files;
use super::words::Reader;
use super::{catalogue, family};
use crate::request::refusal::Refusal;
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::{Program, Value};
use caniwin_solve::{Given, Inputs, Position};

/// What messages call rules that are given as text.
pub(super) const NAMELESS: &str = "the game";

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
        Self::compile(NAMELESS, source)
    }

    /// A game of the [`catalogue`](fn@crate::catalogue) by any of its names, or one of a family:
    /// `octal:0.77`, `subtract:2,3,5`.
    pub fn named(name: &str) -> Result<Self> {
        Self::by_name(name, &mut Reader::new(&Files::new(), &Budget::default())?)
    }

    /// Reads inputs written as on the command line.
    #[cfg(test)]
    pub(crate) fn inputs(&self, words: &[impl AsRef<str>]) -> Result<Inputs> {
        let parameters = super::words::Parameters::Own;
        let words = Vec::from_iter(words.iter().map(|word| word.as_ref().into()));
        Reader::new(&Files::new(), &Budget::default())?.inputs(&self.program, &words, parameters)
    }

    pub(super) fn by_name(name: &str, reader: &mut Reader) -> Result<Self> {
        if name.contains(':') {
            let mut program = caniwin_lang::compile(name, &family::expand(name, reader)?)?;
            program.spells_value = family::is_value(name);
            return Ok(Self { program: Arc::new(program) });
        }
        let entry = catalogue::find(name)?;
        Self::known_or_compiled(entry.name, entry.source, reader)
    }

    /// Compiling takes longer than answering a small question that is solved already.
    pub(super) fn known_or_compiled(name: &str, source: &str, reader: &Reader) -> Result<Self> {
        match reader.known.iter().find(|known| *known.name == *name && *known.source == *source) {
            Some(known) => Ok(Self { program: known.clone() }),
            None => Self::compile(name, source),
        }
    }

    pub(super) fn compile(name: &str, source: &str) -> Result<Self> {
        Ok(Self { program: Arc::new(caniwin_lang::compile(name, source)?) })
    }

    /// The same rules in misère play: win and loss change places at every ending.
    pub fn misere(self) -> Result<Self> {
        if self.program.misere {
            return Ok(self);
        }
        let mut program = Arc::unwrap_or_clone(self.program);
        if program.scores() {
            return Err(Refusal::MisereScore(program.name.to_string()).into());
        } else if program.spells_value {
            return Err(Refusal::MisereValue.into());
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
        self.program.input_names()
    }

    /// Whether they are played for a score.
    pub fn is_scored(&self) -> bool {
        self.program.scores()
    }

    /// Whether both players add to one total.
    pub fn shares_a_total(&self) -> bool {
        self.program.objective.is_some()
    }

    /// Whether their positions have partisan values.
    pub fn has_values(&self) -> bool {
        self.program.obstacle_to_sums().is_none() && !self.program.misere
    }

    /// The characters of the first player and of the second, if the players have their own.
    pub fn pieces(&self) -> Option<[char; 2]> {
        self.program.pieces()
    }

    /// The start position for these values of the inputs, in declared order.
    pub fn start(&self, values: impl IntoIterator<Item = impl Into<Value>>) -> Result<Position> {
        let mut values = values.into_iter().map(Into::into);
        let mut given = Vec::new();
        for declaration in &self.program.declarations {
            let value: Option<Value> = if declaration.is_input() { values.next() } else { None };
            let Some(value) = value else {
                given.push(Given::Nothing);
                continue;
            };
            given.push(Given::One(declaration.conform(&value)?));
        }
        if let Some(extra) = values.next() {
            return Err(Refusal::ExtraInput(extra).into());
        }
        Inputs::of(self.program.clone(), given).position(&Budget::default())
    }
}
