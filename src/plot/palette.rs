//! Colours that differ in lightness as well as hue, so that colour-blind readers can tell them apart.

use super::{Cell, Picture};
use caniwin_core::values::Outcome;

pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [0x22; 3];
pub(super) const PAPER: Colour = [0xFF; 3];
pub(super) const DOT: Colour = [0x00, 0x5A, 0x9C];

/// How an outcome is shown.
pub(super) struct Style {
    pub outcome: Outcome,
    pub name: &'static str,
    pub colour: Colour,
    pub character: char,
}

/// In the order of a legend.
pub(super) static STYLES: [Style; 3] = [
    Style {
        outcome: Outcome::Win,
        name: "first player wins",
        colour: [0xF5, 0xB0, 0x41],
        character: '.',
    },
    Style {
        outcome: Outcome::Loss,
        name: "second player wins",
        colour: [0x08, 0x30, 0x6B],
        character: '#',
    },
    Style { outcome: Outcome::Draw, name: "draw", colour: [0xE4, 0xE4, 0xE4], character: '=' },
];

/// Five stops of Viridis, by van der Walt and Smith (CC0).
const RAMP: [Colour; 5] =
    [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

fn mix(parts: impl Iterator<Item = (Colour, f64)> + Clone) -> Colour {
    let total: f64 = parts.clone().map(|(_, weight)| weight).sum();
    let channel = |at: usize| {
        parts.clone().map(|(colour, weight)| f64::from(colour[at]) * weight).sum::<f64>()
    };
    std::array::from_fn(|at| (channel(at) / total).round() as u8)
}

/// `share` goes from 0 to 1. Keeping to 64 shades keeps files small.
pub(super) fn ramp(share: f64) -> Colour {
    let share = (share * 63.0).round() / 63.0;
    let weight = |stop: usize| (1.0 - (4.0 * share - stop as f64).abs()).max(0.0);
    mix(RAMP.into_iter().enumerate().map(|(stop, colour)| (colour, weight(stop))))
}

impl Picture {
    /// `None` for a cell with no position.
    pub(super) fn colour(&self, cell: &Cell, largest: i64) -> Option<Colour> {
        if cell.is_empty() {
            return None;
        } else if self.shows_grundy {
            return Some(ramp(cell.largest as f64 / largest.max(1) as f64));
        }
        let total: f64 = cell.counts.iter().map(|&count| f64::from(count)).sum();
        // A result that is rare in a cell still shows.
        let weight = |count: u32| if count == 0 { 0.0 } else { 0.5 + f64::from(count) / total };
        Some(mix(STYLES.iter().map(|style| (style.colour, weight(cell.count(style.outcome))))))
    }

    /// The styles of the outcomes that occur.
    pub(super) fn legend(&self) -> impl Iterator<Item = &'static Style> {
        STYLES.iter().filter(|style| self.cells.iter().any(|cell| cell.count(style.outcome) > 0))
    }
}
