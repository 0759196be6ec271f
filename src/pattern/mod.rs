//! The closed form of a game: learned from a table, confirmed on a larger one, then proved if it can be.

mod automaton;
mod automaton_oracle;
mod beyond;
mod finder;
mod oracle;
mod period;

pub use automaton::AutomatonAnswer;
use finder::Finder;
pub use period::{Period, Periodicity};
pub(crate) use period::{allows_some_heap, free_heap};

use crate::formula::{Language, MOST_VARIABLES, Term};
use crate::language::Value;
use crate::proof::{Evidence, Standing};
use crate::runtime::{Error, Result};
use crate::solve::domain::{Domain, Quantity};
use crate::solve::{Inputs, Question, Solver};

/// A formula for a game, if one was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// In the rule language: when the first player wins, or the Grundy value if that was asked for.
    pub formula: Option<String>,
    /// How far it is known to hold.
    pub evidence: Evidence,
    /// With no formula, the smallest inputs at which the first player doesn't win.
    pub first_losses: Vec<Vec<(String, Value)>>,
    /// With no formula for the Grundy value, the smallest inputs, each with its value.
    pub first_values: Vec<(Vec<(String, Value)>, u64)>,
    /// An automaton that is proved to give the answer, whether or not there is a formula.
    pub automaton: Option<AutomatonAnswer>,
    term: Option<Term>,
    names: Vec<String>,
    quantity: Quantity,
}

impl Pattern {
    /// A function of the inputs that vary, called `wins` or `grundy`: the formula, or with none
    /// the automaton.
    pub fn code(&self, language: Language) -> Option<String> {
        if let (None, Some(automaton)) = (&self.term, &self.automaton) {
            return Some(automaton.code(language));
        }
        let function = self.term.as_ref()?.emit(&self.names, self.quantity, language);
        let heading = match self.evidence.standing {
            Standing::Proved => "Proved for every input.".into(),
            _ => format!("Not proved. Checked on {}.", self.evidence.checked),
        };
        Some(format!("{} {heading}\n{function}", language.comment()))
    }

    /// What is known, for the error that cut the search short.
    fn progress(&self) -> String {
        let checked = &self.evidence.checked;
        match &self.formula {
            Some(formula) => format!("so far, on {checked}: {}", self.quantity.statement(formula)),
            None => format!("no formula so far, after {checked}"),
        }
    }
}

fn require_a_few_integers(domain: &Domain) -> Result<()> {
    if let Some(input) = domain.unfilled().next() {
        let (name, kind) = (&input.name, input.type_name());
        let cause = format!("a formula is over integers, so {name} needs a value: it is {kind}");
        return Err(Error::input(cause));
    }
    match domain.variables.len() {
        1..=MOST_VARIABLES => Ok(()),
        count => Err(Error::input(format!(
            "a formula is over 1 to {MOST_VARIABLES} integer inputs, but {count} are left out or given a range"
        ))),
    }
}

impl Solver {
    /// Looks for a short formula for the wins, or for the Grundy value, and tries to prove it.
    ///
    /// It is over the one to eight integer inputs that were left out or given a range.
    pub fn pattern(&mut self, inputs: &Inputs, question: Question) -> Result<Pattern> {
        self.find_pattern(inputs, question, &mut None)
    }

    /// [`Solver::pattern`], which leaves in `established` what it knew when it was cut short.
    pub(crate) fn find_pattern(
        &mut self,
        inputs: &Inputs,
        question: Question,
        established: &mut Option<Pattern>,
    ) -> Result<Pattern> {
        let mut domain = Domain::new(inputs, Quantity::grundy_if(question.grundy))?;
        require_a_few_integers(&domain)?;
        domain.avoid_failing_zero(self);
        let mut finder = Finder::new(self, &domain)?;
        match finder.run(self) {
            Err(error) if error.is_interruption() => {
                Err(error.with_note(established.insert(finder.so_far()).progress()))
            }
            result => result,
        }
    }
}
