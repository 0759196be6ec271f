//! Sorts the moves that every position has into whole lines, and the few that are left.

use caniwin_core::runtime::{Budget, Threshold};
use foldhash::HashSet;

/// Lines are only worth keeping if they stand for this many moves, and few other moves remain.
const FEWEST_MOVES: Threshold<u64> = Threshold { tuned: 8, low: 3 };
const MOST_OTHER_MOVES: usize = 64;

/// All the lines of one direction.
pub(super) struct Pencil {
    pub direction: Vec<u64>,
    /// The first dimension in which the direction moves.
    pub pivot: usize,
    /// How many steps fit in the box along that.
    most_steps: u64,
    /// How many lines there are along each dimension.
    sizes: Vec<u64>,
    first_line: u64,
}

impl Pencil {
    fn new(direction: &[u64], box_sizes: &[u64], first_line: u64) -> Self {
        let pivot = direction.iter().take_while(|&&step| step == 0).count();
        let most_steps = box_sizes[pivot] / direction[pivot];
        let span = |index: usize| match index == pivot {
            true => direction[pivot],
            false => box_sizes[index].saturating_add(most_steps.saturating_mul(direction[index])),
        };
        let sizes = (0..box_sizes.len()).map(span).collect();
        Self { direction: direction.into(), pivot, most_steps, sizes, first_line }
    }

    /// How many of them meet the box: its cells from which no step can be taken.
    pub fn lines_in(&self, box_sizes: &[u64]) -> u64 {
        let with_a_step = box_sizes.iter().zip(&self.direction).map(|(size, step)| size - step);
        box_sizes.iter().product::<u64>() - with_a_step.product::<u64>()
    }

    /// The number of the line through a cell. Unless the pivot is the last dimension, the cells of
    /// a row lie on consecutive lines.
    pub fn line(&self, at: &[u64]) -> usize {
        let steps = at[self.pivot] / self.direction[self.pivot];
        let mut line = 0;
        for (index, (&size, &direction)) in self.sizes.iter().zip(&self.direction).enumerate() {
            let lift = if index == self.pivot { 0 } else { self.most_steps * direction };
            line = line * size + at[index] + lift - steps * direction;
        }
        (self.first_line + line) as usize
    }
}

pub(super) struct Pencils {
    pub pencils: Vec<Pencil>,
    /// The moves that are on no whole line.
    pub others: Vec<Vec<u64>>,
    /// Of all the pencils together.
    pub lines: u64,
}

impl Pencils {
    /// `None` unless nearly all of the sorted `shifts` make up whole lines.
    pub fn of(sizes: &[u64], shifts: &[Vec<u64>], budget: &Budget) -> Option<Self> {
        let mut left: HashSet<&[u64]> = shifts.iter().map(|shift| &shift[..]).collect();
        let mut found = Self { pencils: Vec::new(), others: Vec::new(), lines: 0 };
        for shift in shifts {
            if !left.contains(&shift[..]) {
                continue;
            }
            let steps_inside =
                shift.iter().zip(sizes).filter_map(|(&step, size)| (size - 1).checked_div(step));
            let most = steps_inside.min().unwrap_or(0);
            let multiples =
                (1..=most).map(|times| shift.iter().map(|step| step * times).collect::<Vec<_>>());
            if most >= FEWEST_MOVES.under(budget)
                && multiples.clone().all(|multiple| shifts.binary_search(&multiple).is_ok())
            {
                multiples.for_each(|multiple| _ = left.remove(&multiple[..]));
                let pencil = Pencil::new(shift, sizes, found.lines);
                found.lines = found
                    .lines
                    .saturating_add(pencil.sizes.iter().copied().fold(1, u64::saturating_mul));
                found.pencils.push(pencil);
            } else {
                found.others.push(shift.clone());
            }
            if found.others.len() + found.pencils.len() > MOST_OTHER_MOVES {
                return None;
            }
        }
        (!found.pencils.is_empty()).then_some(found)
    }
}
