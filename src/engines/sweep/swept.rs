//! A sweep over a box, of the kind that the moves allow.

use std::sync::Arc;

use super::segments::Segments;
use super::shifts;
use super::{Lines, Marking, Sweep, Windows};
use crate::analysis::{Facts, Lattice};
use crate::engines::oracle::Description;
use crate::language::State;
use crate::runtime::{Budget, ErrorKind, Result, Stop};
use crate::values::Measure;

/// With fewer moves than this, losses are too common for marking to pay.
const FEWEST_MOVES_TO_MARK: u128 = if cfg!(all(feature = "jit", not(test))) { 12 } else { 1 };

pub(crate) struct Swept {
    pub facts: Arc<Facts>,
    lattice: Lattice,
    sweep: Box<dyn Sweep>,
    description: (&'static str, &'static str),
}

type Choice = Option<(Box<dyn Sweep>, (&'static str, &'static str))>;

impl Swept {
    pub fn new(
        facts: &Arc<Facts>,
        lattice: &Lattice,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let special = special(facts, lattice, measure, budget);
        let choice = match special {
            Ok(None) => compiled(facts, lattice, measure, budget)?,
            // The compiled sweep may get by with a few rows.
            Err(error) if error.kind() == ErrorKind::Memory => {
                compiled(facts, lattice, measure, budget).map_err(|_| error)?
            }
            other => other?,
        };
        Ok(choice.map(|(sweep, description)| Self {
            facts: facts.clone(),
            lattice: lattice.clone(),
            sweep,
            description,
        }))
    }

    pub fn cells(&self) -> u64 {
        self.lattice.len
    }

    pub fn description(&self) -> Description {
        let (name, reason) = self.description;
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
            return self.sweep.read(start, values);
        }
        let cells = (0..).map(|offset| start.wrapping_add_signed(offset * step));
        cells
            .zip(values)
            .try_for_each(|(cell, value)| self.sweep.read(cell, std::slice::from_mut(value)))
    }
}

fn special(facts: &Facts, lattice: &Lattice, measure: Measure, budget: &Budget) -> Result<Choice> {
    if !matches!(measure, Measure::Outcome | Measure::Grundy) {
        return Ok(None);
    }
    let misere = facts.instance.program.misere;
    if let Some(mut segments) = Segments::find(facts, lattice, budget) {
        let reach = Box::new(move |at, reached: &mut _| segments.from(at, reached));
        let sweep = Windows::new(lattice.len, reach, measure, misere, budget)?;
        return Ok(Some((
            Box::new(sweep),
            ("windows", "each rule's moves reach a whole interval"),
        )));
    }
    if facts.most_moves < FEWEST_MOVES_TO_MARK {
        return Ok(None);
    }
    let Some(shifts) = shifts::find(facts, lattice, budget)? else { return Ok(None) };
    if measure == Measure::Outcome {
        let sweep = Marking::new(lattice.sizes(), shifts, misere, budget)?;
        return Ok(Some((Box::new(sweep), ("marking", "every position has the same moves"))));
    }
    let sweep = Lines::new(lattice.sizes(), &shifts, budget)?;
    Ok(sweep.map(|sweep| {
        (Box::new(sweep) as _, ("lines", "moves go any distance along rows, columns or diagonals"))
    }))
}

#[cfg(feature = "jit")]
fn compiled(
    facts: &Arc<Facts>,
    lattice: &Lattice,
    measure: Measure,
    budget: &Budget,
) -> Result<Choice> {
    let kernel = crate::jit::Filler::new(facts, lattice, measure, budget)?;
    let sweep = super::Rolling::new(kernel, lattice.len, lattice.reach(facts), budget)?;
    Ok(Some((Box::new(sweep), ("compiled", "moves lead to earlier ones"))))
}

#[cfg(not(feature = "jit"))]
fn compiled(_: &Arc<Facts>, _: &Lattice, _: Measure, _: &Budget) -> Result<Choice> {
    Ok(None)
}
