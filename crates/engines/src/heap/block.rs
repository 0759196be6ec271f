//! The heaps of one block, taken in order once the planes have marked what they can.
//!
//! Where scans are long, threads take a *group* of heaps at once, each as if the group's other heaps
//! had no values. That gives a floor for its own, which is exact unless a move to one of those reaches it.

use std::sync::Mutex;

use super::kernel::{LANES, Row};
use super::mex::{Charge, Mex};
use super::splitting::Splitting;
use caniwin_core::runtime::{Stop, Threshold, bits, simd};

const GROUP: usize = 128;
/// Stands for the value of a heap of the group. Its xor with a real value is no candidate.
const PENDING: u16 = 0x7FFF;
/// Below this, no xor with `PENDING` can be taken for a value.
const MOST_VALUES_TO_SHARE: usize = 1 << 13;
/// What the scans of a heap must cost, in rough processor cycles, for a group to be worth sharing.
const LEAST_EFFORT_TO_SHARE: Threshold<usize> = Threshold { tuned: 2000, low: 1 };
const MOST_THREADS: usize = 16;

impl Splitting {
    /// Adds a multiple of 8 values, up to `step`.
    pub fn extend(&mut self, values: &mut Vec<u16>, step: usize) -> Result<(), Stop> {
        let start = values.len();
        let end = start + step.min(LANES - self.lead);
        self.begin_block(values)?;
        let marks = std::mem::take(&mut self.marks);
        let mut team = simd::run_wide(
            self.budget.simd(),
            #[inline(always)]
            |_| solve(self, values, end, marks),
        )?;
        let charges: Vec<Charge> = team.iter_mut().flat_map(|mex| mex.charges.drain(..)).collect();
        self.marks = team.swap_remove(0).marks;
        for Charge { xor, cost, found } in charges {
            self.targets.get_mut(xor).into_iter().for_each(|target| target.charge(cost, found));
        }
        Ok(self.end_block(values, start)?)
    }
}

/// Adds values up to `end`, and gives the team that found them. `marks` has a row for each xor,
/// with a bit for each sum.
#[inline(always)]
fn solve<'a>(
    game: &'a Splitting,
    values: &mut Vec<u16>,
    end: usize,
    mut marks: Vec<[Row; 64]>,
) -> Result<Vec<Mex<'a>>, Stop> {
    for square in &mut marks {
        bits::transpose(square);
    }
    let (start, patience) = (values.len(), (1 << 25) + 32 * game.terms());
    let may_share = (1..MOST_VALUES_TO_SHARE).contains(&game.targets.len());
    let threads = if may_share { game.budget.threads().min(MOST_THREADS) } else { 1 };
    let mut team = vec![Mex::new(game, start, marks)];
    while values.len() < end {
        let (first, effort) = (values.len(), team.iter().map(|mex| mex.effort).sum::<usize>());
        // Better plans are overdue.
        if effort > patience {
            break;
        }
        let is_shared =
            threads > 1 && effort > LEAST_EFFORT_TO_SHARE.under(&game.budget) * (first - start);
        while is_shared && team.len() < threads {
            let mut helper = Mex::new(game, start, team[0].marks.clone());
            values[start..].iter().for_each(|&value| helper.note(value.into()));
            team.push(helper);
        }
        let group = first..end.min(first + if is_shared { GROUP } else { 8 });
        let floors = is_shared.then(|| floors(game, &mut team, values, group.end));
        for heap in group {
            let floor = floors.as_ref().map(|floors| floors[heap - first]);
            let value = match floor.filter(|&floor| floor < MOST_VALUES_TO_SHARE) {
                Some(floor) if !reaches_in_group(game, values, first, floor) => floor,
                floor => team[0].least_missing(values, heap, floor.unwrap_or(0)),
            };
            values.push(value.try_into().map_err(|_| Stop::Unfit)?);
            team.iter_mut().for_each(|mex| mex.note(value));
        }
    }
    Ok(team)
}

/// For each heap from the next up to `end`, the least value that it can't reach without those heaps.
fn floors(game: &Splitting, team: &mut [Mex], values: &mut Vec<u16>, end: usize) -> Vec<usize> {
    let (first, simd) = (values.len(), game.budget.simd());
    values.resize(end, PENDING);
    let (known, mut floors) = (&values[..], vec![0; end - first]);
    let queue = Mutex::new(floors.iter_mut().zip(first..));
    let next = || queue.lock().ok()?.next();
    game.budget.each(team, |mex| {
        while let Some((floor, heap)) = next() {
            *floor = simd::run_wide(
                simd,
                #[inline(always)]
                |_| mex.least_missing(known, heap, 0),
            );
        }
    });
    values.truncate(first);
    floors
}

/// Whether the next heap reaches `value` by a move that leaves a heap from `first` on.
#[inline(always)]
fn reaches_in_group(game: &Splitting, values: &[u16], first: usize, value: usize) -> bool {
    let (heap, value) = (values.len(), value as u16);
    let mut leaving_one = game.takes_some.iter().take_while(|&&taken| first + taken <= heap);
    let mut sums = game.splits.iter().filter_map(|&taken| heap.checked_sub(taken));
    leaving_one.any(|taken| values[heap - taken] == value)
        || sums.any(|sum| (first..sum).any(|large| values[large] ^ values[sum - large] == value))
}
