//! The values of all positions whose tracks are small.

use std::ops::ControlFlow;

use super::setting::{Setting, Track};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::MICROSECOND;
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::Code;
use caniwin_lang::{Interval, Op, Type, Value};
use caniwin_solve::Planner;
use caniwin_solve::space::{Filling, Space};

const WORK_PER_FILLING: Work = 5 * MICROSECOND;
/// Each value of a parameter is another game.
const MOST_GAMES_KEPT: usize = 16;
/// In a cell that is no position.
const NOTHING: i32 = i32::MIN;

pub(super) struct TrackTable {
    /// How many values of each track it holds.
    pub sides: Vec<i64>,
    /// Whether those are all that the track can have.
    pub is_whole: Vec<bool>,
    /// The first track varies fastest.
    cells: Vec<i32>,
    _lease: Lease,
}

impl Setting {
    fn value_counts(&self) -> impl Iterator<Item = i64> {
        self.tracks.iter().map(|track| i64::try_from(track.side().high + 1).unwrap_or(i64::MAX))
    }

    /// Whether a track is a parameter that has no bearing on play once it has started.
    fn only_starts_read(&self, track: &Track) -> bool {
        let program = self.program();
        let declaration = track.slot.map(|slot| &program.declarations[slot]);
        declaration.filter(|it| it.is_param).is_some_and(|param| {
            let read = Op::Param(param.index);
            let starts = program.fields().flat_map(|field| &field.start);
            program.exprs().filter(|it| it.uses(&read)).count()
                == starts.filter(|it| it.uses(&read)).count()
        })
    }

    /// Equal sides, as far as the tracks allow, for about `cells` cells.
    pub(super) fn sides(&self, cells: u64) -> Vec<i64> {
        let sides = |side: i64| self.value_counts().map(move |count| count.min(side));
        let fits = |side: i64| cell_count(&Vec::from_iter(sides(side))) <= cells;
        let steps = (0..=cells.ilog2()).rev().map(|power| 1 << power);
        sides(steps.fold(2, |side, step| if fits(side + step) { side + step } else { side }))
            .collect()
    }

    /// `sides`, stretched to hold a position with a few digits to spare.
    pub(super) fn sides_around(&self, sides: &[i64], position: &[u128]) -> Vec<i64> {
        let wanted = position.iter().map(|&it| i64::try_from(8 * it).unwrap_or(i64::MAX));
        let limits = sides.iter().zip(self.value_counts());
        wanted.zip(limits).map(|(wanted, (&side, count))| wanted.max(side).min(count)).collect()
    }
}

pub(super) fn cell_count(sides: &[i64]) -> u64 {
    sides.iter().fold(1, |count: u64, &side| count.saturating_mul(side as u64))
}

impl TrackTable {
    /// `positions` is the domain of all the positions of `setting`.
    pub fn new(
        planner: &mut Planner,
        setting: &Setting,
        positions: &Space,
        sides: Vec<i64>,
    ) -> Result<Self> {
        let (count, mut lease) = (cell_count(&sides), planner.budget().lease());
        lease.cover(count * size_of::<i32>() as u64, || format!("a table of {count} positions"))?;
        let is_whole =
            sides.iter().zip(setting.value_counts()).map(|(&side, count)| side == count).collect();
        let mut table =
            Self { sides, is_whole, cells: vec![NOTHING; count as usize], _lease: lease };

        // Engines run over the integers. Booleans, lists and the turn are set one by one.
        let is_integer = |&track: &usize| {
            let slot = setting.tracks[track].slot;
            slot.is_some_and(|slot| setting.program().declarations[slot].ty == Type::Int)
        };
        let (integers, others): (Vec<usize>, Vec<usize>) =
            (0..setting.tracks.len()).partition(is_integer);
        let range = |&index: &usize| {
            let track = &setting.tracks[index];
            let last = track.value(table.sides[index] as u128 - 1);
            Interval::new(if setting.only_starts_read(track) { last } else { track.floor }, last)
        };
        let ranges: Vec<Interval> = integers.iter().map(range).collect();
        let mut naturals = vec![0; setting.tracks.len()];
        // The largest comes first, so that an engine made for it serves the rest.
        let fillings: i64 = others.iter().map(|&track| table.sides[track]).product();
        for mut number in (0..fillings).rev() {
            for &track in &others {
                (naturals[track], number) =
                    (number % table.sides[track], number / table.sides[track]);
            }
            let turn =
                naturals.last().filter(|_| setting.program().uses_turn).map_or(0, |&it| it as u8);
            planner.budget().spend(WORK_PER_FILLING)?;
            if planner.games() > MOST_GAMES_KEPT {
                planner.forget();
            }
            let filled =
                positions.filled(&filling(setting, positions, &naturals)).starting_with(turn);
            filled.each_row(planner, &ranges, |point, value| {
                for (&track, &coordinate) in integers.iter().zip(point) {
                    naturals[track] = coordinate - setting.tracks[track].floor;
                }
                let cell = table.place(naturals.iter().copied()).expect("it is in the box");
                table.cells[cell] = value.try_into().unwrap_or(i32::MAX);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        for &index in integers.iter().filter(|&&it| setting.only_starts_read(&setting.tracks[it])) {
            table.copy_along(index, &setting.tracks[index]);
        }
        Ok(table)
    }

    /// Gives every value of a track the cells of its last.
    fn copy_along(&mut self, index: usize, track: &Track) {
        let stride = cell_count(&self.sides[..index]) as usize;
        for slab in self.cells.chunks_mut(stride * self.sides[index] as usize) {
            let (earlier, last) = slab.split_at_mut(slab.len() - stride);
            for (natural, cells) in earlier.chunks_mut(stride).enumerate() {
                if track.range.contains(track.value(natural as u128)) {
                    cells.copy_from_slice(last);
                }
            }
        }
    }

    #[inline]
    fn place(
        &self,
        naturals: impl DoubleEndedIterator<Item = i64> + ExactSizeIterator,
    ) -> Option<usize> {
        naturals.zip(&self.sides).try_rfold(0, |place, (natural, &side)| {
            (natural < side).then(|| place * side as usize + natural as usize)
        })
    }

    /// `None` beyond the table, and `Some(None)` for a cell that is no position.
    #[inline]
    pub fn get(
        &self,
        naturals: impl DoubleEndedIterator<Item = i64> + ExactSizeIterator,
    ) -> Option<Option<Code>> {
        let cell = self.cells[self.place(naturals)?];
        Some((cell != NOTHING).then_some(cell.into()))
    }

    pub fn largest_value(&self) -> Code {
        self.cells.iter().copied().max().unwrap_or(0).max(0).into()
    }

    /// About `most` positions from all over it, with their values.
    pub fn sample(&self, most: usize) -> impl Iterator<Item = (Vec<u64>, Code)> {
        let mut rng = fastrand::Rng::with_seed(0);
        (0..most.min(self.cells.len())).filter_map(move |_| {
            let naturals: Vec<i64> = self.sides.iter().map(|&side| rng.i64(0..side)).collect();
            let value = self.get(naturals.iter().copied())??;
            Some((naturals.into_iter().map(|it| it as u64).collect(), value))
        })
    }
}

/// The booleans and lists of a position.
fn filling(setting: &Setting, positions: &Space, naturals: &[i64]) -> Filling {
    let value = |slot: usize| {
        let own = setting.tracks.iter().zip(naturals).filter(|(track, _)| track.slot == Some(slot));
        let mut values = own.map(|(track, &natural)| track.value(natural as u128));
        match setting.program().declarations[slot].ty {
            Type::Bool => Value::Bool(values.next() == Some(1)),
            _ => values.collect(),
        }
    };
    positions.unfilled_slots().map(value).collect()
}
