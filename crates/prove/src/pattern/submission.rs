//! A pattern as code: one function, or a whole program for a contest.

use super::{DrawFormula, Pattern, show_inputs};
use crate::formula::{Helpers, Language, Printing, SampleLearner, emit_main, function_name};
use crate::proof::Standing;
use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::{ContestFormat, Layout, Output, Piece, Program, Verdicts};
use caniwin_solve::cases::Asked;
use caniwin_solve::space::{Quantity, Space};
use caniwin_solve::{Inputs, Planner};

impl Pattern {
    /// A function of the inputs that vary, called `wins`, `grundy` or `score`: the formula, or with none
    /// the automaton.
    pub fn code(&self, language: Language) -> Option<String> {
        self.functions(language, None, Helpers::default())
    }

    fn functions(
        &self,
        language: Language,
        draws: Option<&DrawFormula>,
        mut helpers: Helpers,
    ) -> Option<String> {
        let (comment, mut pieces) = (language.comment(), Vec::new());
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
    /// Unless it prints a number.
    verdicts: Option<Verdicts>,
    /// What the formula must be for.
    pub quantity: Quantity,
}

impl<'a> Submission<'a> {
    /// A sum needs the Grundy values of its parts, and a score in the output its own formula, whatever is `asked`.
    pub fn new(
        program: &Program,
        format: &ContestFormat,
        layout: &'a Layout,
        asked: Quantity,
    ) -> Result<Self> {
        let verdicts = match &format.output {
            Some(Output::Total) => {
                return Err(Refusal::TotalOfFormula.into());
            }
            _ if asked == Quantity::Grundy => None,
            Some(Output::Words(verdicts)) => Some(verdicts.clone()),
            None if program.scores() => None,
            None => {
                Some(Verdicts { win: "win".into(), loss: "loss".into(), draw: Some("draw".into()) })
            }
        };
        let outcomes = [Outcome::Win, Outcome::Loss, Outcome::Draw];
        let pieces: Vec<Piece> = verdicts
            .iter()
            .flat_map(|it| outcomes.map(|outcome| it.pieces(outcome)))
            .flatten()
            .collect();
        if pieces.iter().any(|piece| matches!(piece, Piece::Variable(_))) {
            return Err(Refusal::MoveOfFormula.into());
        }
        let quantity = match asked {
            Quantity::Wins if layout.parts().is_some() => Quantity::Grundy,
            Quantity::Wins if verdicts.is_none() || pieces.contains(&Piece::Score) => {
                Quantity::Score
            }
            asked => asked,
        };
        Ok(Self { layout, verdicts, quantity })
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
        let draws = match &self.verdicts {
            Some(verdicts) if self.quantity != Quantity::Score => {
                Self::draws(verdicts, planner, &space, pattern)?
            }
            _ => None,
        };
        let (draws, sign) = (draws.as_ref(), space.program.score_sign(inputs.turn));
        let printing = match (self.quantity, self.verdicts.as_ref()) {
            (Quantity::Score, verdicts) => Printing::Score { verdicts, sign },
            (_, Some(verdicts)) => Printing::Words { verdicts, has_draws: draws.is_some() },
            (_, None) => Printing::Grundy,
        };
        if let Printing::Score { verdicts: Some(Verdicts { draw: None, .. }), .. } = printing
            && let Some(first) = &pattern.first_tie
        {
            return Err(Refusal::DrawAt(show_inputs(first)).into());
        }
        let mut helpers = Helpers::default();
        let arguments: Vec<usize> = space.free.iter().map(|free| free.slot).collect();
        let main =
            emit_main(&space.program, self.layout, &arguments, printing, language, &mut helpers)?;
        Ok(pattern
            .functions(language, draws, helpers)
            .map(|functions| format!("{functions}{}{main}", language.gap())))
    }

    /// The formula that tells draws from losses, if the program needs one.
    fn draws(
        verdicts: &Verdicts,
        planner: &mut Planner,
        space: &Space,
        pattern: &Pattern,
    ) -> Result<Option<DrawFormula>> {
        let formula = match (&pattern.draws, &verdicts.draw) {
            (_, Some(word)) if *word == verdicts.loss => return Ok(None),
            (Some(draws), None) => {
                return Err(Refusal::DrawAt(show_inputs(&draws.first)).into());
            }
            // That draw may lie beyond every input that was tried.
            (None, None) if space.program.has_drawn_ending() => {
                return Err(Refusal::DrawInRules.into());
            }
            (Some(draws), Some(_)) => draws.formula.clone(),
            (None, Some(_)) if may_have_draws(&space.program, pattern) => {
                let mut learner = SampleLearner::new(planner, space, Asked::Outcome);
                learner.add_smallest()?;
                DrawFormula::learn(&mut learner, planner)?
            }
            (None, _) => return Ok(None),
        };
        Ok(Some(formula.ok_or(Refusal::NoFormulaForDraws)?))
    }
}

fn may_have_draws(program: &Program, pattern: &Pattern) -> bool {
    let may_end_drawn = program.scores() || program.has_drawn_ending();
    let play_ends = pattern.evidence.shows_that_play_ends() || pattern.automaton.is_some();
    pattern.quantity == Quantity::Wins && (may_end_drawn || !play_ends)
}
