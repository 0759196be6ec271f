//! Outcomes where moves go any distance along lines, in two fields or more.
//!
//! A loss makes every later cell of its lines a win, so each line needs one flag. The cells of a row
//! lie on consecutive lines of each direction, and so the wins of a whole row are the union of a few
//! windows of flags. Only the losses are kept, of which a line has at most one.

use super::pencils::{Pencil, Pencils};
use super::{Sweep, advance, fits, offset};
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_core::runtime::{Budget, Result, Stop, Ticker, Work, bits, simd};

const WORK_PER_WINDOW: Work = 8;

/// The lines of a direction that leaves the row.
struct Crossing {
    pencil: Pencil,
    /// That through the first cell of the present row.
    line: usize,
    /// What that changes by from one row to the next of the same plane, if it is always the same.
    stride: Option<isize>,
}

/// A move to another row that is on no whole line.
struct Jump {
    shift: Vec<u64>,
    /// In cells.
    distance: u64,
    /// The first loss that it has not yet passed.
    cursor: usize,
}

pub(crate) struct Rays {
    sizes: Vec<u64>,
    width: usize,
    crossings: Vec<Crossing>,
    jumps: Vec<Jump>,
    /// Within a row: the step of each line, and the length of each other move.
    steps: Vec<usize>,
    hops: Vec<usize>,
    /// The least move of each kind. In misère play, a cell where none fits is a win.
    least_moves: Option<Vec<Vec<u64>>>,
    /// Whether each line has had its loss.
    flags: Buffer<u64>,
    /// The wins of the present row.
    row: Buffer<u64>,
    /// Of its first cell.
    at: Vec<u64>,
    done: u64,
    /// Rising, with room for one on each line of some direction.
    losses: Buffer<u64>,
    found: usize,
    budget: Budget,
}

impl Rays {
    /// `None` unless nearly all of the sorted `shifts` make up whole lines, and those fit in memory.
    pub fn new(
        sizes: Vec<u64>,
        shifts: &[Vec<u64>],
        misere: bool,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(Pencils { pencils, others, lines }) =
            Pencils::of(&sizes, shifts, budget).filter(|_| sizes.len() > 1)
        else {
            return Ok(None);
        };
        let (last, width) = (sizes.len() - 1, sizes[sizes.len() - 1]);
        let most_losses = pencils.iter().map(|pencil| pencil.lines_in(&sizes)).min().unwrap_or(0);
        let room = (
            Buffer::zeroed(lines / 64 + 3, budget, "a flag for each line"),
            Buffer::zeroed(most_losses, budget, "a list of losses"),
        );
        let (Ok(flags), Ok(losses)) = room else { return Ok(None) };
        let directions = pencils.iter().map(|pencil| pencil.direction.clone());
        let least_moves = misere.then(|| directions.chain(others.iter().cloned()).collect());
        let (along, across): (Vec<_>, Vec<_>) =
            pencils.into_iter().partition(|pencil| pencil.pivot == last);
        let (hops, jumps): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|shift| shift[..last].iter().all(|&step| step == 0));
        let crossing = |pencil: Pencil| {
            let mut at = vec![0; sizes.len()];
            let line = pencil.line(&at);
            at[last - 1] = 1;
            let is_steady = pencil.pivot != last - 1 || pencil.direction[last - 1] == 1;
            Crossing {
                stride: is_steady.then(|| pencil.line(&at) as isize - line as isize),
                line,
                pencil,
            }
        };
        Ok(Some(Self {
            width: width as usize,
            crossings: across.into_iter().map(crossing).collect(),
            jumps: jumps
                .into_iter()
                .map(|shift| Jump { distance: offset(&shift, &sizes), shift, cursor: 0 })
                .collect(),
            steps: along.iter().map(|pencil| clamped_index(pencil.direction[last])).collect(),
            hops: hops.iter().map(|shift| clamped_index(shift[last])).collect(),
            least_moves,
            flags,
            row: Buffer::zeroed(width.div_ceil(64), budget, "a row of positions")?,
            at: vec![0; sizes.len()],
            done: 0,
            losses,
            found: 0,
            budget: budget.clone(),
            sizes,
        }))
    }

    pub fn most_losses(&self) -> usize {
        self.losses.len()
    }

    /// The losses, at least as far as the cell `end`.
    pub fn losses(&mut self, end: u64) -> Result<&[u64]> {
        let work_per_row = (WORK_PER_WINDOW + self.row.len() as Work / 2)
            * (2 + self.crossings.len() + self.jumps.len()) as Work;
        let mut ticker = Ticker::default();
        simd::run(
            self.budget.simd(),
            #[inline(always)]
            |_| {
                while self.done < end {
                    if let Some(work) = ticker.due(work_per_row) {
                        self.budget.report(
                            self.done,
                            Some(self.sizes.iter().product()),
                            "positions",
                        );
                        self.budget.spend(work)?;
                    }
                    self.mark_from_earlier_rows();
                    self.find_losses();
                    self.next_row();
                }
                Result::<_>::Ok(())
            },
        )?;
        Ok(&self.losses[..self.found])
    }

    #[inline(always)]
    fn mark_from_earlier_rows(&mut self) {
        let (row, flags) = (&mut self.row[..], &self.flags[..]);
        row.fill(0);
        for Crossing { line, .. } in &self.crossings {
            let (window, bit) = (&flags[line / 64..][..row.len() + 1], line % 64);
            for ((wins, low), high) in row.iter_mut().zip(window).zip(&window[1..]) {
                *wins |= low >> bit | high << 1 << (63 - bit);
            }
        }
        let last = self.at.len() - 1;
        for jump in self.jumps.iter_mut().filter(|jump| fits(&jump.shift[..last], &self.at)) {
            // The cells that it reaches from this row, of which the first is at its own length.
            let first = self.done + jump.shift[last] - jump.distance;
            let end = self.done + self.width as u64 - jump.distance;
            while let Some(&loss) =
                self.losses[..self.found].get(jump.cursor).filter(|&&loss| loss < end)
            {
                if loss >= first {
                    bits::set(row, (loss + jump.distance - self.done) as usize);
                }
                jump.cursor += 1;
            }
        }
    }

    #[inline(always)]
    fn find_losses(&mut self) {
        let (row, width) = (&mut self.row[..], self.width);
        for word in 0..row.len() {
            while row[word] != u64::MAX {
                let column = 64 * word + row[word].trailing_ones() as usize;
                if column >= width {
                    return;
                }
                bits::set(row, column);
                if let Some(moves) = &self.least_moves {
                    let cell = [&self.at[..self.at.len() - 1], &[column as u64]].concat();
                    if !moves.iter().any(|shift| fits(shift, &cell)) {
                        continue;
                    }
                }
                self.losses[self.found] = self.done + column as u64;
                self.found += 1;
                self.crossings
                    .iter()
                    .for_each(|crossing| bits::set(&mut self.flags, crossing.line + column));
                if self.steps.contains(&1) {
                    return;
                }
                let on_lines =
                    self.steps.iter().flat_map(|&step| (column + step..width).step_by(step));
                let by_hops =
                    self.hops.iter().map(|hop| column + hop).filter(|&later| later < width);
                on_lines.chain(by_hops).for_each(|later| bits::set(row, later));
            }
        }
    }

    #[inline(always)]
    fn next_row(&mut self) {
        let last = self.at.len() - 1;
        self.done += self.width as u64;
        advance(&mut self.at[..last], &self.sizes[..last]);
        let is_same_plane = self.at[last - 1] > 0;
        for Crossing { pencil, line, stride } in &mut self.crossings {
            *line = match stride {
                Some(stride) if is_same_plane => line.wrapping_add_signed(*stride),
                _ => pencil.line(&self.at),
            };
        }
    }
}

impl Sweep for Rays {
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop> {
        let end = first + values.len() as u64;
        let losses = self.losses(end)?;
        values.fill(1);
        let inside = losses[losses.partition_point(|&loss| loss < first)..].iter();
        inside
            .take_while(|&&loss| loss < end)
            .for_each(|loss| values[(loss - first) as usize] = -1);
        Ok(())
    }
}
