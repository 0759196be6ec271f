//! The queries of a proof by induction. Each is unsatisfiable when its obligation holds.

mod moves;

pub(super) use moves::Way;

use super::encode::Encoder;
use super::rank::Rank;
use super::setting::{Among, Setting};
use super::smt::{all, any, not};
use super::steps::{Reach, Transition};
use caniwin_core::values::Outcome;
use caniwin_lang::Expr;
use caniwin_solve::space::Quantity;

/// A formula for the value of every position: a condition for the wins, or the Grundy value.
pub(super) struct Obligations<'a> {
    pub setting: Setting<'a>,
    pub formula: &'a Expr,
}

/// Any position. What the encoder meets from now on is evaluated only if play goes on there.
struct Here<'a> {
    encoder: Encoder<'a>,
    /// What the formula gives.
    value: String,
    goes_on: String,
}

/// What a move is asked to leave for the opponent.
#[derive(Clone, Copy)]
enum Leaving<'a> {
    Win,
    Loss,
    Value(&'a str),
}

impl<'a> Obligations<'a> {
    fn quantity(&self) -> Quantity {
        self.setting.space.quantity
    }

    fn here(&self) -> Option<Here<'a>> {
        let mut encoder = self.setting.encoder();
        encoder.path.push(all(self.setting.assumptions.clone()));
        let value = encoder.expr(self.formula)?;
        let goes_on = encoder.endings_here()?.none_holds;
        encoder.path.push(goes_on.clone());
        Some(Here { encoder, value, goes_on })
    }

    /// Whether a move is legal and leaves what is `wanted`.
    fn leaves(&self, encoder: &mut Encoder, step: &Transition, wanted: Leaving) -> Option<String> {
        encoder.under(step.legal.clone(), |encoder| {
            let endings = encoder.endings_after(step)?;
            let goes_on = endings.none_holds;
            let value =
                encoder.under(goes_on.clone(), |encoder| encoder.at(&step.after, self.formula))?;
            let (by_formula, result) = match wanted {
                Leaving::Win => (value, Some(Outcome::Win)),
                Leaving::Loss => (not(&value), Some(Outcome::Loss)),
                Leaving::Value(goal) => (format!("(= {value} {goal})"), None),
            };
            let by_ending = endings.cases.into_iter().filter(|&(_, own)| Some(own) == result);
            let ways = by_ending.map(|(holds, _)| holds).chain([all([goes_on, by_formula])]);
            Some(all([step.legal.clone(), any(ways)]))
        })
    }

    /// Neither the rules nor the formula can fail, as by dividing by zero.
    pub fn is_defined(&self) -> Option<String> {
        let mut encoder = self.here()?.encoder;
        let steps = encoder.transitions(Reach::Every("x"))?;
        for step in &steps.all {
            // Only for what it needs.
            self.leaves(&mut encoder, step, Leaving::Win)?;
        }
        Some(self.setting.query_needs(&encoder, &steps.variables))
    }

    /// Where an ending holds, the formula has its result, and that is no draw.
    pub fn endings_agree(&self) -> Option<String> {
        let Here { mut encoder, value, .. } = self.here()?;
        let disagrees = |(holds, result): (String, Outcome)| match result {
            Outcome::Win => all([holds, not(&value)]),
            Outcome::Loss => all([holds, value.clone()]),
            Outcome::Draw => holds,
        };
        let failure = any(encoder.endings_here()?.cases.into_iter().map(disagrees));
        Some(self.setting.query(&encoder, &failure, &[], &[]))
    }

    pub fn is_never_negative(&self) -> Option<String> {
        let Here { encoder, value, .. } = self.here()?;
        Some(self.setting.query(&encoder, &format!("(< {value} 0)"), &[], &[]))
    }

    /// From a losing position every move leaves a win. No move keeps a Grundy value.
    pub fn has_no_escape(&self) -> Option<String> {
        let Here { mut encoder, value, goes_on } = self.here()?;
        let steps = encoder.transitions(Reach::Every("x"))?;
        let mut escapes = Vec::new();
        for step in &steps.all {
            escapes.push(match self.quantity() {
                Quantity::Wins => {
                    let leaves_a_win = self.leaves(&mut encoder, step, Leaving::Win)?;
                    all([step.legal.clone(), not(&value), not(&leaves_a_win)])
                }
                Quantity::Grundy | Quantity::Score => {
                    self.leaves(&mut encoder, step, Leaving::Value(&value))?
                }
            });
        }
        Some(self.setting.query(&encoder, &all([goes_on, any(escapes)]), &steps.variables, &[]))
    }

    /// `holds` of every move after which play goes on, given the fields before and after.
    pub fn every_move(&self, holds: impl Fn(&[String], &[String]) -> String) -> Option<String> {
        let Here { mut encoder, goes_on, .. } = self.here()?;
        let steps = encoder.transitions(Reach::Every("x"))?;
        let mut failures = Vec::new();
        for step in steps.all {
            let still_goes_on = encoder.endings_after(&step)?.none_holds;
            failures.push(all([
                step.legal,
                still_goes_on,
                not(&holds(&encoder.fields, &step.after)),
            ]));
        }
        Some(self.setting.query(&encoder, &all([goes_on, any(failures)]), &steps.variables, &[]))
    }

    pub fn rank_falls(&self, rank: &Rank) -> Option<String> {
        self.every_move(|before, after| rank.falls(before, after, &self.setting.floor()))
    }

    /// `holds` can be evaluated, and is true, in every start position.
    pub fn at_every_start(
        &self,
        holds: impl FnOnce(&mut Encoder) -> Option<String>,
    ) -> Option<String> {
        let mut encoder = self.setting.encoder();
        encoder.path = self.setting.declared(&mut encoder, Among::Starts)?;
        // What the declarations themselves need has been shown already.
        encoder.needs.clear();
        let holds = holds(&mut encoder)?;
        encoder.need(holds);
        Some(self.setting.query_needs(&encoder, &[]))
    }
}
