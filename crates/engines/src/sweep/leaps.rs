//! Outcomes where each rule reaches an interval of one field, and later cells of a row keep every move.
//!
//! A position that reaches a loss, and can move as far as d, is followed by wins up to d beyond that
//! loss. So only a few positions are looked at for each loss. Rows are solved as far as others need them.

use std::ops::Range;

use indexmap::IndexMap;

use super::segments::Segments;
use super::{Sweep, shifts};
use crate::oracle::Description;
use crate::shared::descent::{Stopped, descend};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Stop, Ticker, Work};
use caniwin_core::values::Outcome;
use caniwin_ir::linear::Constants;
use caniwin_ir::{Facts, Trend};
use caniwin_lang::{MoveRule, Op, State};

const WORK_PER_RULE: Work = 100;
const BYTES_PER_ROW: u64 = 512;

pub struct Leaps {
    segments: Segments,
    misere: bool,
    /// Whether every cell of a row has the same moves, so that losses too can be leapt over.
    is_uniform: bool,
    rows: IndexMap<State, Row, foldhash::fast::RandomState>,
    bytes: u64,
    lease: Lease,
    budget: Budget,
}

struct Row {
    /// Rising, with wins between.
    losses: Vec<Range<u64>>,
    done: u64,
    /// For each rule.
    links: Vec<Link>,
    /// Whether it is waiting for another row.
    is_open: bool,
}

#[derive(Clone, Copy)]
enum Link {
    Unknown,
    OutOfRange,
    To(usize),
}

/// A row, and the cell before which it must be solved.
#[derive(Clone, Copy)]
struct Need {
    row: usize,
    end: u64,
}

impl Leaps {
    /// Valid for the positions that `facts` cover.
    pub fn new(facts: &Facts, budget: &Budget) -> Option<Self> {
        let (segments, program) = (Segments::find(facts, budget)?, &facts.instance.program);
        let (along, constants) =
            (Op::Field(segments.field), Constants::new(&facts.instance, budget));
        let growing = |op: &Op| match *op == along {
            true if segments.step == 1 => Trend::Rising,
            true => Trend::Falling,
            false => Trend::Flat,
        };
        let keeps_moves = |rule: &MoveRule| {
            let value = rule.value_of(segments.field);
            let is_shift = value.is_none_or(|value| {
                constants.linear(value).split(&along).is_some_and(|it| it.0 == 1)
            });
            // Most cells are never looked at, so nothing that varies along a row may fail.
            let is_safe =
                rule.exprs().filter(|expr| expr.uses(&along)).all(|expr| facts.is_safe(expr, true));
            is_shift && is_safe && shifts::allows_more(rule, facts, &growing)
        };
        let is_uniform =
            program.moves.iter().flat_map(|rule| &rule.clauses).all(|it| !it.expr().uses(&along));
        (!program.scores() && facts.has_no_cycle() && program.moves.iter().all(keeps_moves)).then(
            || Self {
                segments,
                misere: program.misere,
                is_uniform,
                rows: IndexMap::default(),
                bytes: 0,
                lease: budget.lease(),
                budget: budget.clone(),
            },
        )
    }

    pub const NAME: &str = "leaps";

    pub fn description() -> Description {
        Description::new(format!("sweep ({})", Self::NAME), Segments::REASON)
    }

    pub fn knows(&self, state: &State) -> bool {
        let (row, cell) = self.segments.locate(state);
        self.rows.get(&row).is_some_and(|row| cell < row.done)
    }

    pub fn value(&mut self, state: &State) -> Result<Outcome, Stop> {
        let (row, cell) = self.segments.locate(state);
        let row = self.row(row);
        self.solve(Need { row, end: cell + 1 })?;
        Ok(Outcome::win_if(self.rows[row].last_loss_in(&(cell..cell + 1)).is_none()))
    }

    /// For a position that it knows: values of loop variables, among which is that of a winning move.
    pub fn winning_values(&mut self, state: &State) -> Result<Vec<i64>, Stop> {
        let (key, cell) = self.segments.locate(state);
        self.segments.go_to_row(&key);
        self.segments.go_to(cell)?;
        let (row, mut values) = (self.row(key), Vec::new());
        for rule in 0..self.segments.rules() {
            let reached = self.segments.reached(rule);
            let link = if reached.is_empty() { None } else { self.follow(row, rule)? };
            let loss = link.and_then(|link| self.rows[link].last_loss_in(&reached));
            values.extend(
                loss.and_then(|loss| self.segments.variable(rule, loss)).map(|(_, value)| value),
            );
        }
        Ok(values)
    }

    fn row(&mut self, key: State) -> usize {
        let entry = self.rows.entry(key);
        let index = entry.index();
        entry.or_insert_with(|| {
            self.bytes += BYTES_PER_ROW;
            Row {
                losses: Vec::new(),
                done: 0,
                links: vec![Link::Unknown; self.segments.rules()],
                is_open: false,
            }
        });
        index
    }

    fn solve(&mut self, first: Need) -> Result<(), Stop> {
        let (mut ticker, mut present) = (Ticker::default(), None);
        let solved = descend(first, |&mut need, before| {
            loop {
                let (key, row) = self.rows.get_index_mut(need.row).expect("rows are never dropped");
                row.is_open = row.done < need.end;
                if !row.is_open {
                    return Ok(None);
                }
                if present.replace(need.row) != Some(need.row) {
                    self.segments.go_to_row(key);
                }
                let next = self.leap(need)?;
                if let Some(work) = ticker.due(WORK_PER_RULE * self.segments.rules() as Work) {
                    self.budget.report(self.rows[first.row].done, Some(first.end), "positions");
                    self.budget.spend(work)?;
                    let bytes = self.bytes + 2 * size_of_val(before) as u64;
                    self.lease.cover(bytes, || "the list of losses".into())?;
                }
                if next.is_some() {
                    return Ok(next);
                }
            }
        });
        let Err(Stopped { reason, line }) = solved else { return Ok(()) };
        line.iter().for_each(|need| self.rows[need.row].is_open = false);
        Err(reason)
    }

    /// Solves the next cell of a row, and those that must be like it. Or gives what is needed first.
    fn leap(&mut self, Need { row, end }: Need) -> Result<Option<Need>, Stop> {
        let cell = self.rows[row].done;
        self.segments.go_to(cell)?;
        let (mut last_win, mut has_move) = (None, false);
        let mut end_of_losses = if self.is_uniform { end } else { cell + 1 };
        for rule in 0..self.segments.rules() {
            let reached = self.segments.reached(rule);
            let link = if reached.is_empty() { None } else { self.follow(row, rule)? };
            let Some(link) = link else {
                end_of_losses = cell + 1;
                continue;
            };
            let (other, shortest) = (&self.rows[link], cell + 1 - reached.end);
            if other.done < reached.end {
                // Rows that wait for each other must take turns.
                return Ok(Some(Need {
                    row: link,
                    end: if other.is_open { reached.end } else { end - shortest },
                }));
            }
            has_move = true;
            last_win = last_win.max(
                other.last_loss_in(&reached).map(|loss| loss + self.segments.longest_move(rule)),
            );
            if end_of_losses > cell + 1 {
                end_of_losses = end_of_losses.min(other.next_possible_loss(reached.end) + shortest);
            }
        }
        let row = &mut self.rows[row];
        let last_win = last_win.or((self.misere && !has_move).then_some(cell));
        row.done = last_win.map_or(end_of_losses, |last| last + 1);
        match (last_win, row.losses.last_mut()) {
            (Some(_), _) => {}
            (None, Some(run)) if run.end == cell => run.end = row.done,
            (None, _) => {
                row.losses.push(cell..row.done);
                self.bytes += 2 * size_of::<Range<u64>>() as u64;
            }
        }
        Ok(None)
    }

    /// The row that a rule leads to from the present one.
    fn follow(&mut self, row: usize, rule: usize) -> Result<Option<usize>> {
        if matches!(self.rows[row].links[rule], Link::Unknown) {
            let link = self
                .segments
                .row_reached(rule)?
                .map_or(Link::OutOfRange, |key| Link::To(self.row(key)));
            self.rows[row].links[rule] = link;
        }
        Ok(if let Link::To(other) = self.rows[row].links[rule] { Some(other) } else { None })
    }
}

impl Row {
    /// How many runs of losses begin before `cell`.
    fn runs_before(&self, cell: u64) -> usize {
        match self.losses.last() {
            Some(latest) if latest.start >= cell => {
                self.losses.partition_point(|run| run.start < cell)
            }
            _ => self.losses.len(),
        }
    }

    fn last_loss_in(&self, cells: &Range<u64>) -> Option<u64> {
        let run = self.losses[..self.runs_before(cells.end)].last()?;
        Some(run.end.min(cells.end) - 1).filter(|&loss| loss >= cells.start)
    }

    /// The first cell from `first` on that is not known to be a win.
    fn next_possible_loss(&self, first: u64) -> u64 {
        let later = &self.losses[self.runs_before(first).saturating_sub(1)..];
        later.iter().find(|run| run.end > first).map_or(self.done, |run| run.start.max(first))
    }
}

/// For a game of one row.
impl Sweep for Leaps {
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop> {
        let (row, end) = (self.row(State::heap(0)), first + values.len() as u64);
        self.solve(Need { row, end })?;
        values.fill(1);
        let losses = &self.rows[row].losses;
        let later = &losses[losses.partition_point(|run| run.end <= first)..];
        for run in later.iter().take_while(|run| run.start < end) {
            values[(run.start.max(first) - first) as usize..(run.end.min(end) - first) as usize]
                .fill(-1);
        }
        Ok(())
    }
}
