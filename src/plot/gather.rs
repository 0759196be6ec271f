//! Chooses the kind of picture for a table, and gathers its rows into cells.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::{Axis, Canvas, Cell, Kind, Picture};
use caniwin_core::runtime::{Error, Result};
use caniwin_core::values::Outcome;
use caniwin_lang::Interval;
use caniwin_solve::space::Space;
use caniwin_solve::{Inputs, Planner, Question};

/// A range of the table that is drawn.
struct Side {
    /// Its place among the table's ranges.
    place: usize,
    name: String,
    range: Interval,
}

/// The most cells that a canvas has room for.
struct Room {
    columns: usize,
    rows: usize,
    rows_of_a_scatter: usize,
}

impl Room {
    fn of(canvas: Canvas) -> Self {
        match canvas {
            Canvas::Terminal(width) => {
                Self { columns: width.clamp(32, 500) - 12, rows: 64, rows_of_a_scatter: 20 }
            }
            Canvas::Svg | Canvas::Png => Self { columns: 1200, rows: 1024, rows_of_a_scatter: 512 },
        }
    }

    /// A round length of row, if `range` is too long for one line of text but fits on several.
    fn line_length(&self, range: Interval) -> Option<u64> {
        let length = self.columns as u64 / 10 * 10;
        let most = u128::from(length) * (self.rows as u128 - 1);
        (self.columns as u128 + 1..=most).contains(&range.count()).then_some(length)
    }
}

/// The longest range first. One with a single value is only drawn for want of another.
fn sides(inputs: &Inputs) -> Result<Vec<Side>> {
    let names = inputs.columns();
    let mut sides = Vec::new();
    for (place, (column, range)) in
        inputs.varying_columns().into_iter().zip(inputs.ranges()).enumerate()
    {
        let name = names[column].clone();
        if range.is_empty() {
            return Err(Error::input(format!("the rules allow no {name} in the range given")));
        }
        sides.push(Side { place, name, range });
    }
    sides.sort_by_key(|side| std::cmp::Reverse(side.range.count()));
    sides.truncate(sides.iter().filter(|side| side.range.count() > 1).count().max(1));
    Ok(sides)
}

fn choose_kind(sides: &[Side], grundy: bool, wrap: Option<u64>, canvas: Canvas) -> Result<Kind> {
    Ok(match (sides, wrap) {
        ([_], Some(length @ 1..)) => Kind::Folded { length },
        ([_], None) if grundy => Kind::Scatter,
        ([only], None) => match (canvas, Room::of(canvas).line_length(only.range)) {
            (Canvas::Terminal(_), Some(length)) => Kind::Folded { length },
            _ => Kind::Strip,
        },
        ([_, _], None) => Kind::Map,
        ([_] | [_, _], Some(_)) => {
            return Err(Error::input("wrapping folds one range into rows of at least 1"));
        }
        _ => {
            let need = "a plot needs one or two ranges such as 1..100";
            return Err(Error::input(format!("{need}, but has {}", sides.len())));
        }
    })
}

/// The axis across, and the one up.
fn axes(kind: Kind, sides: &[Side], room: &Room) -> (Axis, Axis) {
    let Side { name, range, .. } = &sides[0];
    let across = Axis::over(name, *range, room.columns);
    match kind {
        Kind::Strip => (across, Axis::new("", 0, 1, 1, 1)),
        Kind::Scatter => {
            let rows = room.rows_of_a_scatter;
            (across, Axis::new("Grundy value", 0, rows as u128, 1, rows))
        }
        Kind::Map => (across, Axis::over(&sides[1].name, sides[1].range, room.rows)),
        Kind::Folded { length } => {
            let row_of = |number: i64| i128::from(number).div_euclid(length.into());
            let rows = (row_of(range.high) - row_of(range.low) + 1) as u128;
            let first = row_of(range.low) * i128::from(length);
            let across =
                Axis::new(&format!("{name} % {length}"), 0, length.into(), 1, room.columns);
            (across, Axis::new(name, first, rows, length, room.rows))
        }
    }
}

fn title(inputs: &Inputs, grundy: bool) -> String {
    let games: IndexSet<&str> =
        inputs.parts.iter().map(|part| part.program.name.as_str()).collect();
    let mut title = Vec::from_iter(games).join(" + ");
    if inputs.parts.iter().any(|part| part.program.misere) {
        title += " (misère)";
    }
    let (varying, mut ranges) = (inputs.varying_columns(), inputs.ranges().into_iter());
    for (column, (name, value)) in inputs.columns().into_iter().zip(inputs.first_row()).enumerate()
    {
        match varying.contains(&column).then(|| ranges.next()).flatten() {
            Some(range) if range.count() > 1 => {}
            Some(range) => title += &format!(", {name} = {}", range.low),
            None => title += &format!(", {name} = {value:#}"),
        }
    }
    if inputs.turn == 1 {
        title += ", the second player starting";
    }
    title += if grundy { ": Grundy values" } else { ": who wins" };
    let is_barred_from_xml =
        |character: char| character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}');
    title.replace(is_barred_from_xml, " ")
}

impl Picture {
    /// Adds the row of the table at `point`.
    fn add(&mut self, sides: &[Side], point: &[i64], value: i64, outcome: Outcome) {
        let number = point[sides[0].place];
        let (across, up) = match self.kind {
            Kind::Strip => (number, 0),
            Kind::Scatter => (number, value),
            Kind::Map => (number, point[sides[1].place]),
            Kind::Folded { length } => {
                (i128::from(number).rem_euclid(length.into()) as i64, number)
            }
        };
        while self.kind == Kind::Scatter && self.up.cell(value) >= self.up.cells {
            self.halve_rows();
        }
        self.cells[self.up.cell(up) * self.across.cells + self.across.cell(across)]
            .add(outcome, value);
    }

    /// Makes each row of a scatter hold twice as many values.
    fn halve_rows(&mut self) {
        let width = self.across.cells;
        for index in width..self.cells.len() {
            let (row, column) = (index / width, index % width);
            let cell = std::mem::take(&mut self.cells[index]);
            self.cells[row / 2 * width + column].absorb(cell);
        }
        self.up.step *= 2;
    }

    /// Drops the rows of a scatter that lie above every value.
    fn finish(mut self) -> Result<Self> {
        let Some(last) = self.cells.iter().rposition(|cell| !cell.is_empty()) else {
            return Err(Error::input("the rules allow none of the inputs in these ranges"));
        };
        if self.kind == Kind::Scatter {
            self.up.cells = last / self.across.cells + 1;
            self.cells.truncate(self.up.cells * self.across.cells);
        }
        Ok(self)
    }
}

pub(crate) fn gather(
    planner: &mut Planner,
    inputs: &Inputs,
    question: Question,
    wrap: Option<u64>,
    canvas: Canvas,
) -> Result<Picture> {
    let space = Space::of_rows(inputs, question.grundy)?;
    let sides = sides(inputs)?;
    let kind = choose_kind(&sides, question.grundy, wrap, canvas)?;
    let (across, up) = axes(kind, &sides, &Room::of(canvas));
    let count = across.cells * up.cells;
    let mut lease = planner.budget().lease();
    lease.cover(64 * count as u64, || "the picture".into())?;
    let mut picture = Picture {
        title: title(inputs, question.grundy),
        kind,
        shows_grundy: question.grundy,
        across,
        up,
        cells: vec![Cell::default(); count],
        canvas,
        _lease: lease,
    };
    let measure = space.measure();
    planner.each_row(&space, |point, value| {
        // The legend names the players, whoever starts.
        let outcome = measure.outcome(value);
        let for_first = if inputs.turn == 0 { outcome } else { outcome.opposite() };
        picture.add(&sides, point, value, for_first);
        Ok(ControlFlow::Continue(()))
    })?;
    picture.finish()
}
