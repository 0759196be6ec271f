//! A pattern as code: one function, or a whole program for a contest.

use super::Pattern;
use super::collections::Draws;
use crate::formula::{Helpers, Language, Printing, Returns, SampleLearner, emit_main};
use crate::language::{ContestFormat, Layout, Output, Program, Verdicts};
use crate::proof::Standing;
use crate::runtime::{Error, Result};
use crate::solve::cases::{Asked, Space};
use crate::solve::domain::Quantity;
use crate::solve::{Inputs, Question, Solver};
use crate::values::Outcome;

impl Pattern {
    /// A function of the inputs that vary, called `wins` or `grundy`: the formula, or with none
    /// the automaton.
    pub fn code(&self, language: Language) -> Option<String> {
        self.functions(language, None)
    }

    fn functions(&self, language: Language, draws: Option<&Draws>) -> Option<String> {
        let (comment, mut helpers, mut pieces) =
            (language.comment(), Helpers::default(), Vec::new());
        let mut heading = String::new();
        if let Some(expression) = &self.expression {
            let evidence = &self.evidence;
            heading = match evidence.standing {
                Standing::Proved => {
                    format!("{comment} Proved for every input{}.\n", evidence.setting)
                }
                _ => format!("{comment} Not proved. {}.\n", evidence.checked_on(&evidence.checked)),
            };
            let (name, returns) = Returns::of(self.quantity);
            pieces.push(expression.function(name, returns, language, &mut helpers));
        } else {
            pieces.push(self.automaton.as_ref()?.code(language));
        }
        if let Some(Draws { expression, checked }) = draws {
            let function = expression.function("draws", Returns::Truth, language, &mut helpers);
            pieces.push(format!("{comment} Not proved. Checked on {checked}.\n{function}"));
        }
        Some(heading + &helpers.before(&pieces, language))
    }
}

/// What `--main` must read and print.
pub(crate) struct Submission<'a> {
    layout: &'a Layout,
    verdicts: Verdicts,
    /// Whether it prints Grundy values.
    is_grundy: bool,
}

impl<'a> Submission<'a> {
    pub fn new(
        program: &Program,
        format: &ContestFormat,
        layout: &'a Layout,
        is_grundy: bool,
    ) -> Result<Self> {
        let verdicts = match &format.output {
            Some(Output::Words(verdicts)) => verdicts.clone(),
            None if !program.scores() => {
                Verdicts { win: "win".into(), loss: "loss".into(), draw: Some("draw".into()) }
            }
            None | Some(Output::Total) => {
                return Err(Error::input(
                    "a formula says who wins, but this contest wants a score: `judge` gives that",
                ));
            }
        };
        Ok(Self { layout, verdicts, is_grundy })
    }

    /// A sum needs the Grundy values of its parts.
    pub fn question(&self) -> Question {
        Question::default().grundy(self.is_grundy || self.layout.parts().is_some())
    }

    /// `None` if `pattern` has no formula or automaton.
    pub fn program(
        &self,
        solver: &mut Solver,
        inputs: &Inputs,
        pattern: &mut Pattern,
        language: Language,
    ) -> Result<Option<String>> {
        let space = Space::plain(inputs)?;
        let wants_draws = self.verdicts.draw.is_some() && pattern.quantity == Quantity::Wins;
        if wants_draws && pattern.draws.is_none() && pattern.code(language).is_some() {
            pattern.draws = find_draws(solver, &space, pattern)?;
        }
        let draws = pattern.draws.as_ref().filter(|_| wants_draws);
        let printing = match self.is_grundy {
            true => Printing::Grundy,
            false => Printing::Words { verdicts: &self.verdicts, has_draws: draws.is_some() },
        };
        let arguments: Vec<usize> = space.free.iter().map(|free| free.slot).collect();
        let main = emit_main(&space.program, self.layout, &arguments, printing, language)?;
        Ok(pattern
            .functions(language, draws)
            .map(|functions| format!("{functions}{}{main}", language.gap())))
    }
}

/// `None` if there can be no draw. It fails if no formula fits those that there are.
fn find_draws(solver: &mut Solver, space: &Space, pattern: &Pattern) -> Result<Option<Draws>> {
    let program = &space.program;
    let may_end_drawn =
        program.scores() || program.endings.iter().any(|ending| ending.result == Outcome::Draw);
    let play_ends = pattern.evidence.shows_that_play_ends() || pattern.automaton.is_some();
    if play_ends && !may_end_drawn {
        return Ok(None);
    }
    let mut learner = SampleLearner::new(solver, space, Asked::Outcome)?;
    learner.add_smallest()?;
    let none =
        || Error::input("no formula was found for the draws, which have a word of their own");
    Draws::learn(&mut learner, solver)?.ok_or_else(none).map(Some)
}
