//! The functions of a board's shape. A grid counts as a board, even if its rows differ in length.

use crate::Fault;
use crate::arithmetic::Computed;
use crate::{Extent, Interval, MOST_ITEMS, Value};

/// From a cell to its neighbours, in the order of `cells`.
pub type Steps = &'static [[i64; 2]];

/// For the argument that says how many cells touch one, if it is given.
pub fn steps(touching: Option<i64>) -> Computed<Steps> {
    match touching {
        None | Some(4) => Ok(&[[-1, 0], [0, -1], [0, 1], [1, 0]]),
        Some(6) => Ok(&[[-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0]]),
        Some(8) => Ok(&[[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]]),
        Some(_) => Err(Fault::OtherNeighbours),
    }
}

pub(super) fn pair(members: [i64; 2]) -> Value {
    members.into_iter().collect()
}

pub(super) fn is_inside(board: &Value, [row, column]: [i64; 2]) -> bool {
    let row = usize::try_from(row).ok().and_then(|row| board.items().get(row));
    row.is_some_and(|row| (0..row.items().len() as i64).contains(&column))
}

/// Row by row.
pub(super) fn cells_of(board: &Value) -> impl Iterator<Item = [i64; 2]> {
    (0..)
        .zip(board.items())
        .flat_map(|(row, cells)| (0..cells.items().len() as i64).map(move |column| [row, column]))
}

/// Of a cell that is on the board.
pub(super) fn cells_around(
    board: &Value,
    [row, column]: [i64; 2],
    steps: Steps,
) -> impl Iterator<Item = [i64; 2]> {
    let near = steps.iter().map(move |[down, right]| [row + down, column + right]);
    near.filter(|&cell| is_inside(board, cell))
}

pub(super) fn width(of: &[Value]) -> Computed<Value> {
    let mut widths = of[0].items().iter().map(|row| row.items().len() as i64);
    let first = widths.next().unwrap_or(0);
    match widths.all(|width| width == first) {
        true => Ok(first.into()),
        false => Err(Fault::RaggedRows),
    }
}

pub(super) fn cells(of: &[Value]) -> Computed<Value> {
    Ok(cells_of(&of[0]).map(pair).collect())
}

pub(super) fn inside(of: &[Value]) -> Computed<Value> {
    Ok(is_inside(&of[0], [of[1].int(), of[2].int()]).into())
}

pub(super) fn neighbours(of: &[Value]) -> Computed<Value> {
    let (cell, steps) = ([of[1].int(), of[2].int()], steps(of.get(3).map(Value::int))?);
    match is_inside(&of[0], cell) {
        true => Ok(cells_around(&of[0], cell, steps).map(pair).collect()),
        false => Err(Fault::OffTheBoard),
    }
}

/// It ends at the edge, or before a cell that holds none of the last argument, if that is given.
pub(super) fn ray(of: &[Value]) -> Computed<Value> {
    let (board, [row, column, down, right]) = (&of[0], [1, 2, 3, 4].map(|at| of[at].int()));
    if !is_inside(board, [row, column]) {
        return Err(Fault::OffTheBoard);
    } else if [down, right] == [0, 0] {
        return Err(Fault::NoDirection);
    }
    let next = |&[row, column]: &[i64; 2]| {
        let cell = [row.checked_add(down)?, column.checked_add(right)?];
        is_inside(board, cell).then_some(cell)
    };
    let is_open = |&[row, column]: &[i64; 2]| {
        let content = &board.items()[row as usize].items()[column as usize];
        of.get(5).is_none_or(|within| within.items().contains(content))
    };
    Ok(std::iter::successors(next(&[row, column]), next).take_while(is_open).map(pair).collect())
}

/// What a list of all its cells counts as.
pub(super) fn size(of: &[Value]) -> u128 {
    of[0].items().iter().map(|row| 2 * row.items().len() as u128).sum()
}

// Bounds.

pub(super) fn width_bounds(of: &[Extent]) -> Extent {
    let without_rows = if of[0].len.low < 1 { Interval::point(0) } else { Interval::EMPTY };
    Extent::scalar(of[0].inner.join(without_rows))
}

/// Any list of different cells.
pub(super) fn some_cells(of: &[Extent]) -> Extent {
    let (height, width) = (of[0].len.high.max(0), of[0].inner.high.max(0));
    Extent {
        items: Interval::new(0, height.max(width) - 1),
        len: Interval::new(0, height.saturating_mul(width)),
        inner: Interval::point(2),
    }
}

pub(super) fn may_be_too_large(of: &[Extent]) -> bool {
    some_cells(of).len.high > MOST_ITEMS as i64 / 2
}

pub(super) fn some_neighbours(of: &[Extent]) -> Extent {
    some_cells(of).resized(Interval::new(0, if of.len() > 3 { 8 } else { 4 }))
}

pub(super) fn neighbours_may_fail(of: &[Extent]) -> bool {
    let is_known =
        |touching: &Extent| touching.items.count() == 1 && steps(Some(touching.items.low)).is_ok();
    may_be_off_the_board(of) || !of.get(3).is_none_or(is_known)
}

fn may_be_off_the_board(of: &[Extent]) -> bool {
    let is_index =
        |index: Extent, len: Interval| index.items.low >= 0 && index.items.high < len.low;
    !(is_index(of[1], of[0].len) && is_index(of[2], of[0].inner))
}
