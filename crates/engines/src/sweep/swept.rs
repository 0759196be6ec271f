//! A sweep over a box, of the kind that the moves allow.

use std::sync::Arc;

use super::leaps::Leaps;
use super::lines::Lines;
use super::marking::Marking;
use super::maxima::Maxima;
use super::multiples::Multiples;
use super::rays::Rays;
use super::segments::Segments;
use super::strides::Strides;
use super::windows::Windows;
use super::{Sweep, shifts};
use crate::oracle::Description;
use caniwin_core::runtime::{Budget, ErrorKind, Result, Stop, Threshold};
use caniwin_core::values::Measure;
use caniwin_ir::{Facts, Lattice};
use caniwin_lang::State;

/// With fewer moves than this, losses are too common for marking to pay.
const FEWEST_MOVES_TO_MARK: Threshold<u128> =
    Threshold { tuned: if cfg!(feature = "jit") { 12 } else { 1 }, low: 1 };

pub(super) struct Swept {
    pub facts: Arc<Facts>,
    lattice: Lattice,
    choice: Choice,
}

struct Choice {
    sweep: Box<dyn Sweep>,
    name: &'static str,
    reason: &'static str,
}

impl Choice {
    fn of(sweep: impl Sweep + 'static, name: &'static str, reason: &'static str) -> Self {
        Self { sweep: Box::new(sweep), name, reason }
    }
}

impl Swept {
    pub fn new(
        facts: &Arc<Facts>,
        lattice: &Lattice,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let choice = match special(facts, lattice, measure, budget) {
            Ok(None) => compiled(facts, lattice, measure, budget)?,
            // The compiled sweep may get by with a few rows.
            Err(error) if error.kind() == ErrorKind::Memory => {
                compiled(facts, lattice, measure, budget).map_err(|_| error)?
            }
            other => other?,
        };
        Ok(choice.map(|choice| Self { facts: facts.clone(), lattice: lattice.clone(), choice }))
    }

    /// Outcomes by rays, which may pay even where search needs little of the box.
    pub fn by_rays(facts: &Arc<Facts>, budget: &Budget) -> Result<Option<Self>> {
        let Some(lattice) = Lattice::new(facts).filter(|it| it.dimensions.len() > 1) else {
            return Ok(None);
        };
        let Some(shifts) = shifts::find(facts, &lattice, budget)? else { return Ok(None) };
        let choice = rays(facts, &lattice, &shifts, budget)?;
        Ok(choice.map(|choice| Self { facts: facts.clone(), lattice, choice }))
    }

    pub fn cells(&self) -> u64 {
        self.lattice.len
    }

    pub fn description(&self) -> Description {
        let Choice { name, reason, .. } = self.choice;
        let reason =
            format!("the fields lie in a box of {} positions, and {reason}", self.lattice.len);
        Description::new(format!("sweep ({name})"), reason)
    }

    /// The values at `first` and at the states that follow as one field counts up, all in the box.
    pub fn read(&mut self, first: &State, field: usize, values: &mut [i64]) -> Result<(), Stop> {
        let start = self.lattice.index(first);
        let along = (values.len() > 1).then(|| self.lattice.along(field));
        let step = along.map_or(1, |it| it.step * it.stride as i64);
        if step == 1 {
            return self.choice.sweep.read(start, values);
        }
        let cells = (0..).map(|offset| start.wrapping_add_signed(offset * step));
        cells
            .zip(values)
            .try_for_each(|(cell, value)| self.choice.sweep.read(cell, std::slice::from_mut(value)))
    }
}

fn special(
    facts: &Arc<Facts>,
    lattice: &Lattice,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<Choice>> {
    if measure == Measure::Score {
        return Ok(Maxima::new(facts, lattice, budget)?
            .map(|it| Choice::of(it, "running maxima", Maxima::REASON)));
    }
    let is_one_row = lattice.dimensions.len() == 1;
    if let Some(segments) = is_one_row.then(|| Segments::find(facts, budget)).flatten() {
        return of_intervals(segments, facts, lattice, measure, budget);
    } else if !matches!(measure, Measure::Outcome | Measure::Grundy)
        || facts.most_moves < FEWEST_MOVES_TO_MARK.under(budget)
    {
        return Ok(None);
    }
    let misere = facts.instance.program.misere;
    Ok(match (shifts::find(facts, lattice, budget)?, measure) {
        (Some(shifts), Measure::Outcome)
            if let Some(rays) = rays(facts, lattice, &shifts, budget)? =>
        {
            Some(rays)
        }
        (Some(shifts), Measure::Outcome) => {
            let marking = Marking::new(lattice.sizes(), shifts, misere, budget)?;
            Some(Choice::of(marking, "marking", "every position has the same moves"))
        }
        (Some(shifts), _) => Lines::new(lattice.sizes(), &shifts, budget)?.map(|lines| {
            Choice::of(lines, "lines", "moves go any distance along rows, columns or diagonals")
        }),
        (None, Measure::Outcome) if let Some(rules) = Multiples::find(facts, lattice, budget) => {
            let reason = "each field goes down by any multiple of a step that the other decides";
            Some(Choice::of(Strides::new(rules, misere, budget)?, "strides", reason))
        }
        (None, _) => None,
    })
}

fn rays(
    facts: &Facts,
    lattice: &Lattice,
    shifts: &[Vec<u64>],
    budget: &Budget,
) -> Result<Option<Choice>> {
    let rays = Rays::new(lattice.sizes(), shifts, facts.instance.program.misere, budget)?;
    Ok(rays.map(|rays| Choice::of(rays, "rays", "moves go any distance along lines")))
}

fn of_intervals(
    segments: Segments,
    facts: &Facts,
    lattice: &Lattice,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<Choice>> {
    let program = &facts.instance.program;
    Ok(match measure {
        _ if segments.step != lattice.dimensions[0].step => None,
        Measure::Score | Measure::Remoteness => None,
        _ if !facts.is_plain() => None,
        Measure::Outcome if let Some(leaps) = Leaps::new(facts, budget) => {
            Some(Choice::of(leaps, Leaps::NAME, Segments::REASON))
        }
        Measure::Outcome | Measure::Grundy => {
            let windows = Windows::new(lattice.len, segments, measure, program.misere, budget)?;
            Some(Choice::of(windows, "windows", Segments::REASON))
        }
    })
}

#[cfg(feature = "jit")]
fn compiled(
    facts: &Arc<Facts>,
    lattice: &Lattice,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<Choice>> {
    let rolling = super::rolling::Rolling::new(facts, lattice, measure, budget)?;
    Ok(Some(Choice::of(rolling, "compiled", "moves lead to earlier ones")))
}

#[cfg(not(feature = "jit"))]
fn compiled(_: &Arc<Facts>, _: &Lattice, _: Measure, _: &Budget) -> Result<Option<Choice>> {
    Ok(None)
}
