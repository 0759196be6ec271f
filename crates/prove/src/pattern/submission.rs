//! A pattern as code: one function, or a whole program for a contest.

use super::{DrawFormula, Pattern, show_inputs};
use crate::formula::{Helpers, Language, Printing, SampleLearner, emit_main, function_name};
use crate::proof::Standing;
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{ContestFormat, Layout, Output, Program, Verdicts};
use caniwin_solve::cases::Asked;
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Inputs, Planner, Question};

impl Pattern {
    /// A function of the inputs that vary, called `wins` or `grundy`: the formula, or with none
    /// the automaton.
    pub fn code(&self, language: Language) -> Option<String> {
        self.functions(language, None)
    }

    fn functions(&self, language: Language, draws: Option<&DrawFormula>) -> Option<String> {
        let (comment, mut helpers, mut pieces) =
            (language.comment(), Helpers::default(), Vec::new());
        if let Some(formula) = &self.found {
            pieces.push(formula.function(function_name(self.quantity), language, &mut helpers));
        } else {
            pieces.push(self.automaton.as_ref()?.code(language));
        }
        if let Some(DrawFormula { formula, checked }) = draws {
            let function = formula.function("draws", language, &mut helpers);
            let checked = self.evidence.checked_on(checked);
            pieces.push(format!("{comment} Not proved. {checked}.\n{function}"));
        }
        let mut remarks = self.standing_in_words();
        if let (Some(first), None) = (self.first_draw(), draws) {
            remarks.push(format!("Not all the rest are losses: {} is a draw.", show_inputs(first)));
        }
        let heading: String = remarks.iter().map(|line| format!("{comment} {line}\n")).collect();
        Some(heading + &helpers.before(&pieces, language))
    }

    /// Of the formula. An automaton's code says this itself.
    fn standing_in_words(&self) -> Vec<String> {
        let evidence = &self.evidence;
        let standing = match evidence.standing {
            Standing::Proved => format!("Proved for every input{}.", evidence.setting),
            Standing::Checked => format!("Not proved. {}.", evidence.checked_on(&evidence.checked)),
            Standing::Refuted | Standing::None => return Vec::new(),
        };
        let failure =
            |inputs| format!("Outside that range it fails, as at {}.", show_inputs(inputs));
        [standing].into_iter().chain(self.fails_at.as_deref().map(failure)).collect()
    }
}

/// What `--main` must read and print.
pub struct Submission<'a> {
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
        planner: &mut Planner,
        inputs: &Inputs,
        pattern: &Pattern,
        language: Language,
    ) -> Result<Option<String>> {
        if pattern.code(language).is_none() {
            return Ok(None);
        }
        let space = Space::new(inputs, Quantity::Wins)?;
        space.require_sound_bounds()?;
        let draws = self.draws(planner, &space, pattern)?;
        let draws = draws.as_ref();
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

    /// The formula that tells draws from losses, if the program needs one.
    fn draws(
        &self,
        planner: &mut Planner,
        space: &Space,
        pattern: &Pattern,
    ) -> Result<Option<DrawFormula>> {
        const NO_WORD: &str =
            "but `output` has no word for one: add a third, which may repeat the second";
        let formula = match (&pattern.draws, &self.verdicts.draw) {
            (_, Some(word)) if *word == self.verdicts.loss => return Ok(None),
            (Some(draws), None) => {
                return Err(Error::input(format!(
                    "{} is a draw, {NO_WORD}",
                    show_inputs(&draws.first)
                )));
            }
            // That draw may lie beyond every input that was tried.
            (None, None) if space.program.has_drawn_ending() => {
                return Err(Error::input(format!("the rules have a draw, {NO_WORD}")));
            }
            (Some(draws), Some(_)) => draws.formula.clone(),
            (None, Some(_)) if may_have_draws(&space.program, pattern) => {
                let mut learner = SampleLearner::new(planner, space, Asked::Outcome);
                learner.add_smallest()?;
                DrawFormula::learn(&mut learner, planner)?
            }
            (None, _) => return Ok(None),
        };
        let none =
            || Error::input("no formula was found for the draws, which have a word of their own");
        formula.ok_or_else(none).map(Some)
    }
}

fn may_have_draws(program: &Program, pattern: &Pattern) -> bool {
    let may_end_drawn = program.scores() || program.has_drawn_ending();
    let play_ends = pattern.evidence.shows_that_play_ends() || pattern.automaton.is_some();
    pattern.quantity == Quantity::Wins && (may_end_drawn || !play_ends)
}
