//! Pictures of tables. Rows are gathered into a bounded grid as they come, so any table fits.

mod automaton;
mod axis;
mod gather;
mod layout;
mod palette;
mod render;
mod terminal;
mod thermograph;

use std::path::Path;

pub(crate) use automaton::draw_automaton;
use axis::Axis;
pub(crate) use gather::gather;
pub(crate) use thermograph::draw_thermograph;

use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Error, Result};
use caniwin_core::values::Outcome;

/// What a picture is drawn for, which decides how fine it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Canvas {
    /// An SVG file.
    Svg,
    /// A PNG file.
    Png,
    /// Text, this many columns wide.
    Terminal(usize),
}

impl Canvas {
    /// The format that a file's ending asks for.
    pub fn for_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match ending.as_str() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            _ => Err(Error::input(format!("{} must end in .svg or .png", path.display()))),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Strip,
    Scatter,
    Map,
    /// A sequence in rows of this length, the first at the top.
    Folded {
        length: u64,
    },
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// How many losses, draws and wins it holds.
    counts: [u32; 3],
    largest: i64,
}

impl Cell {
    fn place(outcome: Outcome) -> usize {
        (outcome as isize - Outcome::Loss as isize) as usize
    }

    fn count(&self, outcome: Outcome) -> u32 {
        self.counts[Self::place(outcome)]
    }

    fn is_empty(&self) -> bool {
        self.counts == [0; 3]
    }

    fn add(&mut self, outcome: Outcome, value: i64) {
        let count = &mut self.counts[Self::place(outcome)];
        *count = count.saturating_add(1);
        self.largest = self.largest.max(value);
    }

    fn absorb(&mut self, other: Self) {
        for (count, more) in self.counts.iter_mut().zip(other.counts) {
            *count = count.saturating_add(more);
        }
        self.largest = self.largest.max(other.largest);
    }
}

/// A table, ready to be drawn.
pub struct Picture {
    title: String,
    kind: Kind,
    shows_grundy: bool,
    across: Axis,
    up: Axis,
    cells: Vec<Cell>,
    canvas: Canvas,
    _lease: Lease,
}

impl Picture {
    /// The contents of the file.
    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        match self.canvas {
            Canvas::Terminal(_) => Ok(self.text(false).into_bytes()),
            canvas => self.scene().file(canvas),
        }
    }

    fn rows(&self) -> impl DoubleEndedIterator<Item = (usize, &[Cell])> {
        self.cells.chunks(self.across.cells).enumerate()
    }

    fn largest(&self) -> i64 {
        self.cells.iter().map(|cell| cell.largest).max().unwrap_or(0)
    }

    /// What a cell stands for, where that is more than one position.
    fn caption(&self) -> Option<String> {
        let positions = self.across.per_cell * self.up.per_cell;
        let shown =
            if self.shows_grundy { "shows their largest value" } else { "mixes their results" };
        (positions > 1 && self.kind != Kind::Scatter)
            .then(|| format!("Each cell holds up to {positions} positions and {shown}."))
    }

    fn is_folded(&self) -> bool {
        matches!(self.kind, Kind::Folded { .. })
    }
}
