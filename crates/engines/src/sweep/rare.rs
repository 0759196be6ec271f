//! The losses of a box as a list, for games that have far fewer of them than positions.

use std::sync::Arc;

use super::rays::Rays;
use super::shifts;
use crate::oracle::Description;
use caniwin_core::runtime::{Budget, Result};
use caniwin_ir::{Facts, Lattice};
use caniwin_lang::{Extent, Instance};

/// Beyond these, a sweep takes more than a few seconds, and a proof may be quicker.
const MOST_CELLS: u64 = 1 << 36;
const MOST_LOSSES: usize = 1 << 24;
const MOST_MOVES: u128 = 1 << 20;

pub struct RareLosses {
    lattice: Lattice,
    rays: Rays,
    are_all_starts: bool,
}

impl RareLosses {
    /// `None` unless the moves from a box around `starts` go along lines.
    pub fn find(
        instance: &Arc<Instance>,
        starts: &[Extent],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let facts = Facts::new(instance, starts);
        let is_worthwhile = |lattice: &Lattice| {
            lattice.len <= MOST_CELLS
                && lattice.dimensions.len() > 1
                && facts.most_moves <= MOST_MOVES
        };
        let Some(lattice) = Lattice::new(&facts).filter(is_worthwhile) else { return Ok(None) };
        let Some(shifts) = shifts::find(&facts, &lattice, budget)? else { return Ok(None) };
        let rays = Rays::new(lattice.sizes(), &shifts, instance.program.misere, budget)?;
        let are_all_starts =
            starts.iter().zip(&facts.fields).all(|(start, field)| start.items == field.items);
        Ok(rays.filter(|rays| rays.most_losses() <= MOST_LOSSES).map(|rays| Self {
            lattice,
            rays,
            are_all_starts,
        }))
    }

    pub fn description(&self) -> Description {
        Description::new(
            "sweep (rays)",
            "moves go any distance along lines, so only the losses are listed",
        )
    }

    /// How many losses there are among the starts, if those are the whole box.
    pub fn count(&mut self) -> Result<Option<u64>> {
        let losses = self.rays.losses(self.lattice.len)?;
        Ok(self.are_all_starts.then_some(losses.len() as u64))
    }

    /// Visits the fields of every loss of the box, which may hold more than the starts. All else in it is a win.
    pub fn each(&mut self, mut visit: impl FnMut(&[i64]) -> Result<()>) -> Result<()> {
        let mut fields = vec![0; self.lattice.dimensions.len()];
        for &loss in self.rays.losses(self.lattice.len)? {
            let mut rest = loss;
            for dimension in &self.lattice.dimensions {
                fields[dimension.field.expect("these rules have no turn")] =
                    dimension.value_at(rest / dimension.stride);
                rest %= dimension.stride;
            }
            visit(&fields)?;
        }
        Ok(())
    }
}
