//! Counts and sums over a box of starts, from the proved values.

use super::game::Among;
use super::setting::Track;
use super::solution::Solved;
use super::translator::{Made, Translator};
use crate::proof::{Halt, Proving, settled};
use caniwin_automata::{Automaton, Linear, Side, Total};
use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::Outcome;
use caniwin_lang::{Claim, Interval};

impl Solved {
    /// Over the starts in `ranges` that have `outcome` and pass `filter`: how many there are, and the
    /// sum of `summand`. `None` if automata can't say.
    pub fn total(
        &self,
        ranges: &[Interval],
        outcome: Outcome,
        filter: Option<&Claim>,
        summand: Option<&Claim>,
        budget: &Budget,
    ) -> Result<Option<Total>> {
        let side = |(input, range): (&Track, &Interval)| {
            Some(Side { low: input.natural(range.low)?, high: input.natural(range.high)? })
        };
        let Some(sides) =
            self.setting.inputs.iter().zip(ranges).map(side).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let mut translator = self.translator(budget);
        let counted = translator.among(Among::Starts { below_zero: &[] }, &mut |it, ()| {
            let passes =
                filter.map_or(it.truth(true), |claim| it.reading(claim, Translator::condition))?;
            it.given(passes, |it| it.has_outcome(&self.values, false, outcome))
        });
        Ok(settled(counted.and_then(|counted| translator.total(&counted, &sides, summand)))?.ok())
    }
}

impl Translator<'_> {
    fn total(
        &mut self,
        starts: &Automaton,
        sides: &[Side],
        summand: Option<&Claim>,
    ) -> Proving<Total> {
        let plain = self.logic.total(starts, sides, &Linear::default())?;
        let Some(summand) = summand else { return Ok(plain) };
        // The summand is linear case by case, and each start fixes the helper variables of its case.
        let mut all = Total::default();
        let mut add = |it: &mut Self, form: &Linear| -> Made {
            let own = it.logic.total(&it.in_context(starts)?, sides, form)?;
            all.count += own.count;
            all.sum += own.sum;
            it.truth(false)
        };
        self.among(Among::Starts { below_zero: &[] }, &mut |it, ()| {
            it.given(starts.clone(), |it| {
                it.reading(summand, |it, expr| it.int(expr, &mut |it, int| add(it, &int.form)))
            })
        })?;
        // A start is missing if one of its helper variables is too large to be counted.
        if all.count == plain.count {
            Ok(all)
        } else {
            Err(Halt::because("the sum passes 64 bits"))
        }
    }
}
