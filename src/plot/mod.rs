//! Pictures of tables. Rows are gathered into a bounded grid as they come, so any table fits.

mod layout;
mod palette;
mod render;
mod terminal;

use std::ops::ControlFlow;
use std::path::Path;

use crate::language::Interval;
use crate::runtime::memory::Lease;
use crate::runtime::system::files;
use crate::runtime::{Error, Result};
use crate::solve::table::{Grid, Stretch};
use crate::solve::{Inputs, Question, Solver};
use crate::values::Outcome;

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
        match path
            .as_ref()
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            _ => Err(Error::input(format!("{} must end in .svg or .png", path.as_ref().display()))),
        }
    }
}

/// One direction of the grid.
#[derive(Clone, Default)]
struct Axis {
    name: String,
    /// The number at the first cell.
    first: i128,
    /// What the number grows by from one position to the next, and from one cell to the next.
    stride: i128,
    step: i128,
    per_cell: u128,
    cells: usize,
}

impl Axis {
    /// For `count` positions that are `stride` apart.
    fn new(name: &str, first: i128, (count, stride): (u128, u64), most: usize) -> Self {
        let per_cell = count.div_ceil(most as u128);
        let step = per_cell as i128 * i128::from(stride);
        Self {
            name: name.into(),
            first,
            stride: stride.into(),
            step,
            per_cell,
            cells: count.div_ceil(per_cell) as usize,
        }
    }

    fn over(name: &str, range: Interval, most: usize) -> Self {
        Self::new(name, range.low.into(), (range.count(), 1), most)
    }

    fn cell(&self, number: i64) -> usize {
        let offset = (i128::from(number) - self.first) as u128;
        (if self.step == 1 { offset } else { offset / self.step as u128 }) as usize
    }

    fn number(&self, cell: usize) -> i128 {
        self.first + cell as i128 * self.step
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Strip,
    Scatter,
    Map,
    /// A sequence in rows, the first at the top.
    Folded,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// How many losses, draws and wins it holds.
    counts: [u32; 3],
    largest: i64,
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
    /// Writes the file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.bytes()?;
        files::write_whole(path.as_ref(), |file| file.write_all(&bytes))
    }

    /// The contents of the file.
    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self.canvas {
            Canvas::Svg => self.scene().write_svg(&mut bytes)?,
            Canvas::Png => self.scene().write_png(&mut bytes)?,
            Canvas::Terminal(_) => bytes = self.text(false).into_bytes(),
        }
        Ok(bytes)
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

    /// Makes each row of a scatter hold twice as many values.
    fn halve_rows(&mut self) {
        let width = self.across.cells;
        for index in width..self.cells.len() {
            let (cell, target) =
                (std::mem::take(&mut self.cells[index]), index / width / 2 * width + index % width);
            self.cells[target].counts[0] |= cell.counts[0];
        }
        self.up.step *= 2;
    }
}

fn title(inputs: &Inputs, grid: &Grid, question: Question) -> String {
    let games: indexmap::IndexSet<&str> =
        inputs.parts.iter().map(|part| part.program.name.as_str()).collect();
    let mut title = games.into_iter().collect::<Vec<_>>().join(" + ");
    if inputs.parts.iter().any(|part| part.program.misere) {
        title += " (misère)";
    }
    for (column, (name, value)) in inputs.columns().into_iter().zip(grid.first_row()).enumerate() {
        match grid.axes.iter().find(|axis| axis.column == column) {
            Some(axis) if axis.range.count() > 1 => {}
            Some(axis) => title += &format!(", {name} = {}", axis.range.low),
            None => title += &format!(", {name} = {value:#}"),
        }
    }
    let title = format!("{title}: {}", if question.grundy { "Grundy values" } else { "who wins" });
    title.replace(|it: char| it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}'), " ")
}

impl Solver {
    /// Draws a table over one or two ranges. `wrap` folds one range into rows of that length.
    pub fn plot(
        &mut self,
        inputs: &Inputs,
        question: Question,
        wrap: Option<u64>,
        canvas: Canvas,
    ) -> Result<Picture> {
        let (grid, names) = (Grid::new(inputs), inputs.columns());
        let method = grid.method(question.grundy)?;
        if let Some(axis) = grid.axes.iter().find(|axis| axis.range.is_empty()) {
            return Err(Error::input(format!(
                "the rules allow no {} in the range given",
                names[axis.column]
            )));
        }
        // The longer range goes across. One with a single value is only drawn for want of another.
        let mut drawn: Vec<usize> = (0..grid.axes.len()).collect();
        drawn.sort_by_key(|&it| std::cmp::Reverse(grid.axes[it].range.count()));
        drawn.truncate(grid.axes.iter().filter(|axis| axis.range.count() > 1).count().max(1));
        let side =
            |place: usize| (&*names[grid.axes[drawn[place]].column], grid.axes[drawn[place]].range);
        let (columns, rows, heights) = match canvas {
            Canvas::Terminal(columns) => (columns.clamp(32, 500) - 12, 64, 20),
            _ => (1200, 1024, 512),
        };
        let is_long_line =
            matches!(canvas, Canvas::Terminal(_)) && !question.grundy && drawn.len() == 1;
        let line = (is_long_line && side(0).1.count() > columns as u128)
            .then_some(columns as u64 / 10 * 10);
        let wrap = wrap
            .or(line.filter(|&line| side(0).1.count() <= u128::from(line) * (rows as u128 - 1)));
        let (kind, across, up) = match (drawn.len(), wrap) {
            (1, Some(period @ 1..)) => {
                let ((name, range), length) = (side(0), i128::from(period));
                let [first, last] =
                    [range.low, range.high].map(|end| i128::from(end).div_euclid(length));
                let across =
                    Axis::new(&format!("{name} % {period}"), 0, (period.into(), 1), columns);
                (
                    Kind::Folded,
                    across,
                    Axis::new(name, first * length, ((last - first + 1) as u128, period), rows),
                )
            }
            (1, None) if question.grundy => {
                let up = Axis::new("Grundy value", 0, (heights as u128, 1), heights);
                (Kind::Scatter, Axis::over(side(0).0, side(0).1, columns), up)
            }
            (1, None) => (
                Kind::Strip,
                Axis::over(side(0).0, side(0).1, columns),
                Axis::new("", 0, (1, 1), 1),
            ),
            (2, None) => (
                Kind::Map,
                Axis::over(side(0).0, side(0).1, columns),
                Axis::over(side(1).0, side(1).1, rows),
            ),
            (1 | 2, Some(_)) => {
                return Err(Error::input("wrapping folds one range into rows of at least 1"));
            }
            (count, _) => {
                return Err(Error::input(format!(
                    "a plot needs one or two ranges such as 1..100, but has {count}"
                )));
            }
        };
        let (count, mut lease) = (across.cells * up.cells, self.budget().lease());
        lease.cover(64 * count as u64, || "the picture".into())?;
        let (title, cells) = (title(inputs, &grid, question), vec![Cell::default(); count]);
        let mut picture = Picture {
            title,
            kind,
            shows_grundy: question.grundy,
            across,
            up,
            cells,
            canvas,
            _lease: lease,
        };

        self.scan(&grid, method, &mut |Stretch { first, values }| {
            for (offset, &value) in values.iter().enumerate() {
                let at = |place: usize| {
                    first[drawn[place]]
                        + if drawn[place] + 1 == first.len() { offset as i64 } else { 0 }
                };
                while kind == Kind::Scatter && picture.up.cell(value) >= picture.up.cells {
                    picture.halve_rows();
                }
                let (across, up) = match (kind, wrap) {
                    (Kind::Scatter, _) => (at(0), value),
                    (Kind::Map, _) => (at(0), at(1)),
                    (_, Some(period)) => {
                        (i128::from(at(0)).rem_euclid(period.into()) as i64, at(0))
                    }
                    _ => (at(0), 0),
                };
                let cell = &mut picture.cells
                    [picture.up.cell(up) * picture.across.cells + picture.across.cell(across)];
                let outcome = if kind == Kind::Scatter {
                    Outcome::Loss
                } else {
                    method.measure().outcome(value)
                };
                let count = &mut cell.counts[(outcome as isize + 1) as usize];
                (*count, cell.largest) = (count.saturating_add(1), cell.largest.max(value));
            }
            ControlFlow::Continue(())
        })?;
        let last = picture.cells.iter().rposition(|cell| cell.counts != [0; 3]);
        let last =
            last.ok_or(Error::input("the rules allow none of the inputs in these ranges"))?;
        if kind == Kind::Scatter {
            picture.up.cells = last / picture.across.cells + 1;
            picture.cells.truncate(picture.up.cells * picture.across.cells);
        }
        Ok(picture)
    }
}
