//! The symmetries of ground rules.

mod automorphisms;
mod folding;
mod lattice;

pub(super) use folding::{Folded, Folding};
use lattice::Lattice;

use super::model::{Action, Model};

/// What the tables for permutations may take, so that they stay quick to build and to read.
const MOST_TABLE_BYTES: usize = 4 << 20;

pub(super) enum Symmetry {
    Lattice(Lattice),
    /// The images of each site. Any of the automorphisms will do: with fewer, fewer positions meet.
    Permutations(Vec<Vec<usize>>),
}

impl Symmetry {
    /// Also numbers the sites of `model` from 0.
    pub fn find(model: &mut Model) -> Self {
        let sites = model.sites();
        // Holes in the rectangle may not make the bitboards wider than they would have been anyway.
        let room = [64, 128, 256, 1024]
            .into_iter()
            .find(|&room| room >= sites.len())
            .unwrap_or(0)
            .max(128);
        if let Some(lattice) = Lattice::find(model, room) {
            return Self::Lattice(lattice);
        }
        model.renumber(|site| sites.partition_point(|&earlier| earlier < site));
        let bytes_each =
            sites.len().div_ceil(8) * 256 * sites.len().next_power_of_two().max(64) / 8;
        Self::Permutations(automorphisms::find(model, sites.len(), MOST_TABLE_BYTES / bytes_each))
    }

    pub fn sites(&self) -> usize {
        match self {
            Self::Lattice(lattice) => lattice.rows * lattice.columns,
            Self::Permutations(permutations) => permutations[0].len(),
        }
    }

    /// The actions of a turn, on every site that an image can reach.
    pub fn actions<'a>(&'a self, model: &'a Model, turn: usize) -> &'a [Action] {
        match self {
            Self::Lattice(lattice) => &lattice.actions[turn],
            Self::Permutations(_) => &model.turns[turn],
        }
    }

    pub fn is_line(&self) -> bool {
        matches!(self, Self::Lattice(Lattice { columns: 1, .. }))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Lattice(Lattice { rows, columns: 1, isometries, .. }) => {
                let reverses =
                    isometries.iter().any(|isometry| isometry.flips_rows && !isometry.transposes);
                format!(
                    "they are the same {}along a line of {rows}",
                    if reverses { "both ways " } else { "all " }
                )
            }
            Self::Lattice(Lattice { rows, columns, isometries, .. }) => format!(
                "they are the same all over a lattice of {columns} by {rows}, in {} of its 8 orientations",
                isometries.len()
            ),
            Self::Permutations(permutations) if permutations.len() == 1 => {
                "they have no symmetry".into()
            }
            Self::Permutations(permutations) => {
                format!("{} symmetries carry them to themselves", permutations.len())
            }
        }
    }
}
