//! The closed form of a game: learned from a table, confirmed on a larger one, then proved if it can be.

mod automaton;
mod automaton_oracle;
mod beyond;
mod collections;
mod draws;
mod finder;
pub(crate) mod items;
mod oracle;
mod period;
mod referee;
mod submission;

pub use automaton::AutomatonAnswer;
pub use automaton_oracle::PROVED_AUTOMATON;
pub use beyond::{best_move, beyond_tables, solve};
use collections::CollectionFinder;
pub use draws::{DrawFormula, Draws};
use finder::Finder;
pub use oracle::PROVED_FORMULA;
pub use period::{Period, Periodicity};
pub use period::{allows_some_heap, find_period, free_heap};
pub(crate) use referee::Referee;
pub use referee::judge_cases;
pub use submission::Submission;

use crate::formula::{Formula, MOST_VARIABLES};
use crate::proof::{Attempt, Evidence};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{Structure, Value};
pub use caniwin_solve::inputs::show_inputs;
use caniwin_solve::space::{Coverage, Quantity, Space};
use caniwin_solve::{Inputs, Planner, Question};

const LOSSES_SHOWN: usize = 20;
const VALUES_SHOWN: usize = 40;
const NONE_FITS: &str = "no short formula fits";
const CUT_SHORT: &str = "the search was cut short";

/// A formula for a game, if one was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// In the rule language: when the first player wins, or the Grundy value if that was asked for.
    pub formula: Option<String>,
    /// How far it is known to hold.
    pub evidence: Evidence,
    /// Inputs outside the ranges that were given, at which the formula is known to be wrong.
    pub fails_at: Option<Vec<(String, Value)>>,
    /// With no formula, the smallest inputs at which the first player doesn't win.
    pub first_losses: Vec<Vec<(String, Value)>>,
    /// With no formula for the Grundy value, the smallest inputs, each with its value.
    pub first_values: Vec<(Vec<(String, Value)>, u64)>,
    /// An automaton that is proved to give the answer, whether or not there is a formula.
    pub automaton: Option<AutomatonAnswer>,
    found: Option<Formula>,
    #[doc(hidden)]
    pub draws: Option<Draws>,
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
        let losses = cases.clone().filter(|&(_, value)| value == 0).take(LOSSES_SHOWN);
        pattern.first_losses = losses.map(|(case, _)| inputs(case)).collect();
        if space.quantity == Quantity::Grundy {
            let first = cases.take(VALUES_SHOWN);
            pattern.first_values =
                first.map(|(case, value)| (inputs(case), value as u64)).collect();
        }
        pattern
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
    let is_sequence = |input| matches!(Structure::of(input), Structure::List | Structure::Text);
    if let Some(input) = space.unfilled().find(|input| !is_sequence(input)) {
        let (name, kind) = (&input.name, input.type_name());
        let cause = format!(
            "a formula is over integers, lists and texts, so {name} needs a value: it is {kind}"
        );
        return Err(Error::input(cause));
    } else if space.variables().is_empty() && space.unfilled().next().is_none() {
        return Err(Error::input("a formula needs an input that is left out or given a range"));
    }
    Ok(())
}

/// Looks for a short formula for the wins, or for the Grundy value, and tries to prove it.
///
/// It is over the integers, lists and texts that were left out or given a range.
/// It leaves in `established` what it knew when it was cut short.
pub fn find_pattern(
    planner: &mut Planner,
    inputs: &Inputs,
    question: Question,
    established: &mut Option<Pattern>,
) -> Result<Pattern> {
    let mut space = Space::new(inputs, Quantity::grundy_if(question.grundy))?;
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
