//! The closed form of a game: learned from a table, confirmed on a larger one, then proved if it can be.

mod automaton;
mod beyond;
mod collections;
mod draws;
mod finder;
pub(crate) mod items;
mod oracle;
mod period;
mod quotient;
mod referee;
mod seek;
mod submission;
mod wording;

pub use automaton::AutomatonAnswer;
pub use beyond::{best_move, beyond_tables, prove_for_rows, prove_for_value, solve};
use collections::CollectionFinder;
pub use draws::{DrawFormula, Draws};
use finder::Finder;
pub use oracle::{PROVED_AUTOMATON, PROVED_FORMULA};
pub use period::{Period, Periodicity};
pub use period::{allows_some_heap, find_period, free_heap, free_heap_for};
pub use quotient::{MisereQuotient, find_quotient};
pub(crate) use referee::Referee;
pub use referee::judge_cases;
pub use submission::Submission;
pub use wording::answer;
pub(crate) use wording::find_answer;

use crate::formula::{Formula, MOST_VARIABLES};
use crate::proof::{Attempt, Evidence};
use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_lang::{Structure, Value};
pub use caniwin_solve::inputs::show_inputs;
use caniwin_solve::space::{Coverage, Quantity, Space};
use caniwin_solve::{Inputs, Planner};

const LOSSES_SHOWN: usize = 20;
const VALUES_SHOWN: usize = 40;
const NONE_FITS: &str = "no short formula fits";
const CUT_SHORT: &str = "the search was cut short";

/// A formula for a game, if one was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// In the rule language: when the first player wins, or the Grundy value or the score if that was asked for.
    pub formula: Option<String>,
    /// How far it is known to hold.
    pub evidence: Evidence,
    /// Inputs outside the ranges that were given, at which the formula is known to be wrong.
    pub fails_at: Option<Vec<(String, Value)>>,
    /// With no formula, the smallest inputs at which the first player doesn't win.
    pub first_losses: Vec<Vec<(String, Value)>>,
    /// With no formula for the Grundy value or the score, the smallest inputs, each with its value.
    pub first_values: Vec<(Vec<(String, Value)>, i64)>,
    /// An automaton that is proved to give the answer, whether or not there is a formula.
    pub automaton: Option<AutomatonAnswer>,
    found: Option<Formula>,
    #[doc(hidden)]
    pub draws: Option<Draws>,
    /// Beside a formula for the score, the first inputs that were seen to have the score 0.
    first_tie: Option<Vec<(String, Value)>>,
    quantity: Quantity,
}

impl Pattern {
    fn new(evidence: Evidence, space: &Space) -> Self {
        Self {
            formula: None,
            evidence,
            fails_at: None,
            first_losses: Vec::new(),
            first_values: Vec::new(),
            automaton: None,
            found: None,
            draws: None,
            first_tie: None,
            quantity: space.quantity,
        }
    }

    fn of_formula(formula: Formula, attempt: Attempt, checked: Coverage, space: &Space) -> Self {
        let pattern = Self::new(Evidence::of(attempt, checked), space);
        Self { formula: Some(formula.text.clone()), found: Some(formula), ..pattern }
    }

    /// `cases` are those that were searched, smallest first, each with what a formula must give.
    fn of_nothing<Case>(
        reason: &str,
        searched: Coverage,
        space: &Space,
        cases: impl Iterator<Item = (Case, i64)> + Clone,
        inputs: impl Fn(Case) -> Vec<(String, Value)>,
    ) -> Self {
        let mut pattern = Self::new(Evidence::of_nothing(reason, searched), space);
        let losses = cases.clone().filter(|&(_, value)| space.is_no_win(value)).take(LOSSES_SHOWN);
        pattern.first_losses = losses.map(|(case, _)| inputs(case)).collect();
        if space.quantity != Quantity::Wins {
            let first = cases.take(VALUES_SHOWN);
            pattern.first_values = first.map(|(case, value)| (inputs(case), value)).collect();
        }
        pattern
    }

    /// A formula for the score says itself where the draws are.
    fn note_draws(&mut self, draws: Option<Draws>) {
        match self.quantity {
            Quantity::Score => self.first_tie = draws.map(|draws| draws.first),
            Quantity::Wins | Quantity::Grundy => self.draws = draws,
        }
    }

    /// When it is a draw, in a game that has draws. This is only checked.
    pub fn draws_when(&self) -> Option<String> {
        Some(self.draws.as_ref()?.formula.as_ref()?.formula.text.clone())
    }

    /// Beside a formula for the wins, the smallest inputs that are drawn, if any were met.
    pub fn first_draw(&self) -> Option<&[(String, Value)]> {
        self.draws.as_ref().map(|draws| &draws.first[..])
    }

    /// With what `inputs` fix, which every statement of how far it holds must name.
    fn in_setting_of(mut self, inputs: &Inputs) -> Self {
        self.evidence.setting = inputs.setting();
        self.automaton.iter_mut().for_each(|automaton| automaton.setting = inputs.setting());
        self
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

fn require_formula_inputs(space: &Space) -> Result<()> {
    let has_no_features = |input| matches!(Structure::of(input), Structure::Bool | Structure::Set);
    if let Some(input) = space.unfilled().find(|input| has_no_features(input)) {
        return Err(Refusal::NoFeatures(input.type_name(), input.name.to_string()).into());
    } else if space.variables().is_empty() && space.unfilled().next().is_none() {
        return Err(Refusal::NothingFree.into());
    }
    Ok(())
}

/// Looks for a short formula for `quantity`, and tries to prove it.
///
/// It is over the inputs that were left out or given a range.
/// It leaves in `established` what it knew when it was cut short.
pub fn find_pattern(
    planner: &mut Planner,
    inputs: &Inputs,
    quantity: Quantity,
    established: &mut Option<Pattern>,
) -> Result<Pattern> {
    let mut space = Space::new(inputs, quantity)?;
    require_formula_inputs(&space)?;
    // Boxes of many integers are too thin to learn from, so those are sampled like lists.
    let (result, so_far) =
        if space.unfilled().next().is_some() || space.variables().len() > MOST_VARIABLES {
            space.require_sound_bounds()?;
            let mut finder = CollectionFinder::new(planner, &space);
            (finder.run(planner), finder.without_formula(CUT_SHORT))
        } else {
            space.avoid_failing_zero(planner);
            let mut finder = Finder::new(planner, &space)?;
            match finder.run(planner) {
                Ok(pattern) => return Ok(pattern.in_setting_of(inputs)),
                failure => (failure, finder.so_far()),
            }
        };
    match result {
        Err(error) if error.is_interruption() => {
            Err(error.with_note(established.insert(so_far.in_setting_of(inputs)).progress()))
        }
        result => result.map(|pattern| pattern.in_setting_of(inputs)),
    }
}
