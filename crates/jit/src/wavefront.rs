//! Threads within one compiled sweep.
//!
//! The first two dimensions are cut into *bands* of rows and *strips* of columns, which cross in
//! tiles. Where no move leads to a later column, a tile needs only tiles of earlier diagonals. So
//! those of one diagonal go to threads.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::sweep::{Filled, Filler, Table};
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::{Budget, Instant, Stop, Threshold};
use caniwin_ir::{Dimension, Facts, Lattice};
use caniwin_lang::Interval;

/// Smaller sweeps, rows and tiles don't pay for waking a thread.
const FEWEST_CELLS: Threshold<u64> = Threshold { tuned: 1 << 20, low: 64 };
const SHORTEST_ROW: Threshold<u64> = Threshold { tuned: 1 << 9, low: 8 };
const TILE_CELLS: Threshold<u64> = Threshold { tuned: 1 << 13, low: 4 };
const MOST_THREADS: usize = 8;
const STRIPS_PER_THREAD: usize = 4;
const FEWEST_BANDS: u64 = 4;

pub struct Wavefront {
    /// The cells of a row.
    row: u64,
    columns: Dimension,
    /// The first column of each strip, and then the end.
    edges: Vec<u64>,
    /// For the threads beyond the first.
    twins: Vec<Filler>,
    budget: Budget,
}

struct Tile {
    strip: usize,
    rows: Range<u64>,
    filled: Result<Filled, Stop>,
    seconds: f64,
}

impl Wavefront {
    /// `None` unless the sweep can be shared, and is worth it.
    pub fn new(facts: &Facts, lattice: &Lattice, budget: &Budget) -> Option<Self> {
        let threads = budget.threads().min(MOST_THREADS);
        let strips = (STRIPS_PER_THREAD * threads) as u64;
        let [rows, columns, ..] = lattice.dimensions[..] else { return None };
        let (field, backwards) = (
            columns.field?,
            if columns.step == 1 { Interval::up_to(0) } else { Interval::from(0) },
        );
        let is_large = lattice.len >= FEWEST_CELLS.under(budget)
            && rows.stride >= SHORTEST_ROW.under(budget)
            && columns.size >= strips;
        (threads > 1
            && is_large
            && facts.changes.iter().all(|changes| backwards.covers(changes[field])))
        .then(|| Self {
            row: rows.stride,
            columns,
            edges: (0..=strips).map(|strip| columns.size * strip / strips).collect(),
            twins: Vec::new(),
            budget: budget.clone(),
        })
    }

    pub fn row(&self) -> u64 {
        self.row
    }

    fn strips(&self) -> usize {
        self.edges.len() - 1
    }

    fn rows_per_band(&self) -> u64 {
        (TILE_CELLS.under(&self.budget) * self.strips() as u64).div_ceil(self.row)
    }

    /// How many rows at a time keep the threads busy, at least and at best.
    pub fn rows_wanted(&self) -> Range<u64> {
        FEWEST_BANDS * self.rows_per_band()..2 * self.strips() as u64 * self.rows_per_band()
    }

    /// Solves whole rows, where `cells` starts with the one numbered `base` and `filler` has solved all before them.
    pub fn fill(
        &mut self,
        filler: &mut Filler,
        cells: &mut Cells,
        base: u64,
        rows: Range<u64>,
    ) -> Result<(), Stop> {
        assert!(base <= rows.start * self.row && rows.end * self.row - base <= cells.len() as u64);
        let (strips, height) = (self.strips(), self.rows_per_band());
        while STRIPS_PER_THREAD * (1 + self.twins.len()) < strips {
            self.twins.push(filler.twin()?);
        }
        let bands = (rows.end - rows.start).div_ceil(height) as usize;
        let (mut diagonal, mut seconds) = (0, vec![0.0; strips]);
        while diagonal + 1 < bands + strips {
            let tile = |strip| {
                let first = rows.start + (diagonal - strip) as u64 * height;
                Tile {
                    strip,
                    rows: first..rows.end.min(first + height),
                    filled: Ok(Filled::All),
                    seconds: 0.0,
                }
            };
            let mut tiles: Vec<Tile> = ((diagonal + 1).saturating_sub(bands)
                ..strips.min(diagonal + 1))
                .map(tile)
                .collect();
            self.fill_diagonal(filler, Table::of(cells, base), &mut tiles)?;
            let mut is_whole = true;
            for tile in tiles {
                is_whole &= matches!(tile.filled?, Filled::All);
                seconds[tile.strip] += tile.seconds;
            }
            if is_whole {
                diagonal += 1;
            } else if !filler.make_room(cells)? {
                cells.widen_if_narrow((rows.end * self.row - base) as usize, &self.budget)?;
            }
        }
        self.balance(&seconds);
        Ok(())
    }

    fn fill_diagonal(
        &mut self,
        filler: &mut Filler,
        table: Table,
        tiles: &mut [Tile],
    ) -> Result<(), Stop> {
        self.twins.iter_mut().try_for_each(|twin| twin.keep_up_with(filler))?;
        let Self { row, columns, edges, twins, budget } = self;
        let queue = Mutex::new(tiles.iter_mut());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let mut fillers: Vec<&mut Filler> = twins.iter_mut().chain([filler]).collect();
        budget.each(&mut fillers, |filler| {
            while let Some(tile) = next() {
                let began = Instant::now();
                let [from, to] =
                    [tile.strip, tile.strip + 1].map(|edge| edges[edge] * columns.stride);
                let mut runs = tile.rows.clone().map(|number| {
                    budget.check()?;
                    // SAFETY: `fill` has checked that the table holds the row. A move reaches only
                    // this tile and those of earlier diagonals, and all fillers allow the same values.
                    unsafe { filler.run(table, number * *row + from..number * *row + to) }
                });
                tile.filled =
                    runs.find(|run| !matches!(run, Ok(Filled::All))).unwrap_or(Ok(Filled::All));
                tile.seconds = began.elapsed().as_secs_f64();
            }
        });
        Ok(())
    }

    /// Moves the edges so that the strips would have taken equally long. That never changes an answer.
    fn balance(&mut self, seconds: &[f64]) {
        let (old, strips) = (self.edges.clone(), self.strips());
        let share = seconds.iter().sum::<f64>() / strips as f64;
        let (mut strip, mut before) = (0, 0.0);
        for edge in 1..strips {
            while strip + 1 < strips && before + seconds[strip] < edge as f64 * share {
                before += seconds[strip];
                strip += 1;
            }
            let part = ((edge as f64 * share - before) / seconds[strip]).min(1.0);
            let column = old[strip] + (part * (old[strip + 1] - old[strip]) as f64) as u64;
            self.edges[edge] =
                column.clamp(self.edges[edge - 1] + 1, self.columns.size - (strips - edge) as u64);
        }
    }
}
