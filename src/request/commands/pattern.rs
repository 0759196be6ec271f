//! `pattern`

use std::fmt::{self, Formatter};

use serde::Serialize;
use serde::ser::SerializeMap;

use super::Script;
use super::contest::layout_of;
use super::job::Job;
use crate::request::json::{Array, Keys, Written};
use crate::request::options::options;
#[cfg(feature = "cli")]
use crate::request::parse;
use crate::request::refusal::Refusal;
use crate::request::{Answer, Side, Subject, prose};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::Value;
use caniwin_prove::formula::Language;
use caniwin_prove::pattern;
use caniwin_prove::pattern::{DrawFormula, Draws, Pattern, Submission, show_inputs};
use caniwin_prove::proof::Standing;
use caniwin_solve::Bindings;
use caniwin_solve::space::Quantity;

options! {
    /// What is the closed form, and is it proved?
    ///
    /// The formula is over the inputs that are left out or given a range.
    #[command(after_help = "\
Examples:
  caniwin pattern divisor
  caniwin pattern divisor --grundy --emit cpp
  caniwin pattern -e 'param k in 1..; state n in 0..; move n -= x for x in 1..k' --smt proof.smt2")]
    pub struct PatternRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// Look for the Grundy value rather than who wins
        #[arg(long)]
        pub grundy: bool,
        /// Look for the score rather than who wins
        #[arg(long, conflicts_with = "grundy")]
        pub score: bool,
        /// Print the formula as a function in this language
        #[arg(long, value_name = "LANGUAGE", value_parser = parse::choice(&[
            ("cpp", Language::Cpp), ("python", Language::Python), ("rust", Language::Rust),
        ]))]
        pub emit: Option<Language>,
        /// Print a whole program, which follows the rules' `input` and `output`
        #[arg(long, requires = "emit")]
        pub main: bool,
        /// Asks for the queries of the proof.
        #[both(flatten)]
        pub smt: Script,
        /// Draw the automaton in a .svg or .png file
        #[cfg(feature = "plot")]
        #[arg(short, long, value_name = "FILE", conflicts_with = "smt")]
        pub output: Option<std::path::PathBuf>,
    }
}

/// A formula, if one was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PatternAnswer {
    /// The formula, and how far it holds.
    pub pattern: Pattern,
    /// The formula in the language that was asked for.
    pub code: Option<String>,
    quantity: Quantity,
}

impl PatternRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        #[cfg(feature = "plot")]
        let canvas = match &self.output {
            Some(_) if self.smt.is_wanted() => {
                return Err(Refusal::TwoFiles.into());
            }
            output => output.as_ref().map(crate::plot::Canvas::for_file).transpose()?,
        };
        let inputs = job.inputs(&self.subject)?;
        let program = &inputs.parts[0].program;
        let asked = match (self.grundy, self.score) {
            (true, true) => {
                return Err(Refusal::FormulaOfBoth.into());
            }
            (false, true) => Quantity::Score,
            (grundy, false) => Quantity::grundy_if(grundy),
        };
        let submission = match (self.main, self.emit) {
            (false, _) => None,
            (true, None) => return Err(Refusal::NeedsEmit.into()),
            (true, Some(_)) => {
                Some(Submission::new(program, &program.format, layout_of(&program.format)?, asked)?)
            }
        };
        let quantity = submission.as_ref().map_or(asked, |submission| submission.quantity);
        let answer =
            |pattern, code| Answer::Pattern(Box::new(PatternAnswer { pattern, code, quantity }));
        let function = |pattern: &Pattern| {
            self.emit.filter(|_| !self.main).and_then(|language| pattern.code(language))
        };
        let mut established = None;
        let found = pattern::find_pattern(job.planner, &inputs, quantity, &mut established);
        job.answer = established.map(|pattern| answer(pattern.clone(), function(&pattern)));
        let pattern = found?;
        let code = match submission.zip(self.emit) {
            Some((submission, language)) => {
                submission.program(job.planner, &inputs, &pattern, language)?
            }
            None => function(&pattern),
        };
        if self.emit.is_some() && code.is_none() {
            let cause = format!(
                "no formula was found for {}, so there is no code",
                pattern.evidence.checked
            );
            return Err(Error::input(cause).with_note("without `emit`, it shows the first values"));
        }
        job.file = self.smt.of(&pattern.evidence);
        #[cfg(feature = "plot")]
        if let Some(canvas) = canvas {
            let automaton = pattern.automaton.as_ref().ok_or(Refusal::NoAutomaton)?;
            job.file = Some(crate::plot::draw_automaton(automaton, canvas)?);
        }
        job.answer = Some(answer(pattern, code));
        Ok(())
    }
}

#[derive(Serialize)]
struct ValueObject<I> {
    inputs: I,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<i64>,
}

#[derive(Serialize)]
struct AutomatonObject {
    numeration: String,
    states: usize,
    standing: &'static str,
}

impl PatternAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        let pattern = &self.pattern;
        keys.put_evidence(&pattern.evidence)?;
        let key = match self.quantity {
            Quantity::Wins => "wins_when",
            Quantity::Grundy => "grundy_formula",
            Quantity::Score => "score_formula",
        };
        keys.put(key, &pattern.formula)?;
        keys.put_some("draws_when", pattern.draws_when())?;
        keys.put_some("first_draw", pattern.first_draw().map(Bindings))?;
        keys.put_some("fails_at", pattern.fails_at.as_deref().map(Bindings))?;
        if pattern.formula.is_none() {
            let losses = pattern.first_losses.iter().map(|inputs| Bindings(inputs));
            keys.put("first_losses", Array(losses))?;
        }
        if pattern.formula.is_none() && self.quantity != Quantity::Wins {
            let values = pattern.first_values.iter().map(|(inputs, value)| ValueObject {
                inputs: Bindings(inputs),
                grundy: (self.quantity == Quantity::Grundy).then_some(*value),
                score: (self.quantity == Quantity::Score).then_some(*value),
            });
            keys.put("first_values", Array(values))?;
        }
        let automaton = pattern.automaton.as_ref().map(|automaton| AutomatonObject {
            numeration: automaton.numeration(),
            states: automaton.states(),
            standing: automaton.standing().as_str(),
        });
        keys.put_found("automaton", automaton)?;
        keys.put_some("code", self.code.as_ref())
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter, starter: Side) -> fmt::Result {
        if let Some(code) = &self.code {
            return f.write_str(code);
        }
        let pattern = &self.pattern;
        let Some(formula) = &pattern.formula else {
            writeln!(f, "No formula found for {}.", pattern.evidence.checked)?;
            if self.quantity != Quantity::Wins {
                self.print_values(f)?
            } else {
                self.print_losses(f)?
            }
            pattern.automaton.iter().try_for_each(|automaton| write!(f, "{automaton}"))?;
            return self.print_draws(f);
        };
        let opening = match pattern.fails_at {
            Some(_) => format!("For {}, the", pattern.evidence.checked.show_ranges()),
            None => "The".into(),
        };
        match self.quantity {
            Quantity::Grundy => writeln!(f, "{opening} Grundy value is {formula}")?,
            Quantity::Score => writeln!(f, "{opening} score is {formula}")?,
            Quantity::Wins => {
                writeln!(f, "{opening} {} player wins exactly when {formula}", starter.name())?
            }
        }
        if let Some(inputs) = &pattern.fails_at {
            writeln!(f, "Outside that range it fails, as at {}.", show_inputs(inputs))?;
        }
        prose::print_evidence(f, &pattern.evidence)?;
        let instead =
            pattern.automaton.as_ref().filter(|_| pattern.evidence.standing != Standing::Proved);
        instead.map_or(Ok(()), |automaton| write!(f, "{automaton}"))?;
        self.print_draws(f)
    }

    /// Apart from the wins, since what is proved of those is not proved of these.
    fn print_draws(&self, f: &mut Formatter) -> fmt::Result {
        let Some(Draws { first, formula }) = &self.pattern.draws else { return Ok(()) };
        let Some(DrawFormula { formula, checked }) = formula else {
            let first = show_inputs(first);
            return writeln!(
                f,
                "There are draws too, as at {first}. No formula was found for them."
            );
        };
        writeln!(f, "It is a draw exactly when {}", formula.text)?;
        writeln!(f, "{}.", self.pattern.evidence.checked_on(checked))
    }

    fn print_losses(&self, f: &mut Formatter) -> fmt::Result {
        let Some(first) = self.pattern.first_losses.first() else { return Ok(()) };
        let losses: Vec<_> =
            self.pattern.first_losses.iter().map(|inputs| values(inputs)).collect();
        writeln!(f, "The first positions that are no win: {} = {}", names(first), losses.join(", "))
    }

    fn print_values(&self, f: &mut Formatter) -> fmt::Result {
        let Some((first, _)) = self.pattern.first_values.first() else { return Ok(()) };
        let rows = self.pattern.first_values.iter();
        let shown: Vec<_> =
            rows.map(|(inputs, grundy)| format!("{}: {grundy}", values(inputs))).collect();
        let noun = if self.quantity == Quantity::Score { "scores" } else { "Grundy values" };
        writeln!(f, "The first {noun}, by {}: {}", names(first), shown.join(", "))
    }
}

fn names(inputs: &[(String, Value)]) -> String {
    tuple(inputs.iter().map(|(name, _)| name.clone()).collect())
}

fn values(inputs: &[(String, Value)]) -> String {
    tuple(inputs.iter().map(|(_, value)| value.to_string()).collect())
}

fn tuple(items: Vec<String>) -> String {
    if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
}
