//! Scores in one number, where each rule reaches an interval.
//!
//! If a move's score is a part for where it starts plus a part for where it ends, every position
//! ranks any two targets alike. So the best target is a running maximum.

use std::collections::VecDeque;
use std::ops::Range;

use super::Sweep;
use super::segments::Segments;
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Stop, Ticker, Work};

const WORK_PER_MOVE: Work = 60;

pub(crate) struct Maxima {
    segments: Segments,
    values: Cells,
    done: u64,
    /// Of each rule.
    windows: Vec<Window>,
    ticker: Ticker,
    lease: Lease,
    budget: Budget,
}

#[derive(Clone, Default)]
struct Window {
    cells: Range<u64>,
    /// Those that are better than all later ones, so the best is first.
    leaders: VecDeque<Leader>,
}

#[derive(Clone, Copy)]
struct Leader {
    cell: u64,
    /// What a move to it is worth, but for an amount that is the same for the whole window.
    rank: i128,
}

impl Maxima {
    pub fn new(len: u64, segments: Segments, budget: &Budget) -> Result<Self> {
        Ok(Self {
            windows: vec![Window::default(); segments.rules()],
            segments,
            values: Cells::zeroed(len, 1, budget)?,
            done: 0,
            ticker: Ticker::default(),
            lease: budget.lease(),
            budget: budget.clone(),
        })
    }

    fn solve(&mut self, end: u64) -> Result<(), Stop> {
        while self.done < end {
            self.segments.go_to(self.done)?;
            let mut best = None;
            for rule in 0..self.windows.len() {
                best = best.max(self.best_of(rule)?);
            }
            let value = best.map_or_else(|| self.segments.stuck(), Ok)?;
            self.values.push(self.done as usize, value, &self.budget)?;
            self.done += 1;
            self.count_work()?;
        }
        Ok(())
    }

    fn best_of(&mut self, rule: usize) -> Result<Option<i64>, Stop> {
        let reached = self.segments.reached(rule);
        if reached.is_empty() {
            return Ok(None);
        }
        // A window that is interrupted here starts afresh, as does one that moves backwards.
        let mut window = std::mem::take(&mut self.windows[rule]);
        if reached.start < window.cells.start || reached.end < window.cells.end {
            window = Window::default();
        }
        while window.leaders.pop_front_if(|leader| leader.cell < reached.start).is_some() {}
        let amount = match window.leaders.front() {
            Some(leader) => i128::from(self.worth(rule, leader.cell)?) - leader.rank,
            None => 0,
        };
        for cell in reached.start.max(window.cells.end)..reached.end {
            let rank = i128::from(self.worth(rule, cell)?) - amount;
            while window.leaders.pop_back_if(|last| last.rank <= rank).is_some() {}
            window.leaders.push_back(Leader { cell, rank });
        }
        // The best is one of those that were just valued.
        let best = (window.leaders[0].rank + amount) as i64;
        let bytes = self.windows.len() * window.leaders.capacity() * size_of::<Leader>();
        self.lease.cover(bytes as u64, || "the running maxima".into())?;
        self.windows[rule] = Window { cells: reached, ..window };
        Ok(Some(best))
    }

    fn worth(&mut self, rule: usize, cell: u64) -> Result<i64, Stop> {
        self.count_work()?;
        let worth = self.segments.gain(rule, cell)?.checked_sub(self.values.get(cell as usize));
        // Near the limits of a word, a move that is never valued here might overflow.
        worth.filter(|worth| worth.unsigned_abs() < 1 << 60).ok_or(Stop::Unfit)
    }

    fn count_work(&mut self) -> Result<()> {
        let Some(work) = self.ticker.due(WORK_PER_MOVE) else { return Ok(()) };
        self.budget.report(self.done, Some(self.values.len() as u64), "positions");
        self.budget.spend(work)
    }
}

impl Sweep for Maxima {
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop> {
        self.solve(first + values.len() as u64)?;
        self.values.read(first as usize, values);
        Ok(())
    }
}
