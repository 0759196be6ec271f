//! Orders the tiles of a large pool, shares them among threads, and keeps only the live ones.
//!
//! A tile is named by the *outer* numbers, those too large for a tile, that have been taken. It
//! needs only tiles with one more taken, so tiles with equally many are independent. Taken in
//! rising order within such a layer, a tile is last needed by the one without its lowest number,
//! and little more than one layer is ever alive. Tiles whose outer numbers reach the total are
//! never stored. In normal play, a tile whose largest free number reaches the total is won with no
//! look at its children, so tiles that only such tiles lead to are left out too.

use std::cmp::Reverse;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Pile;
use super::outer::Outer;
use super::tile::{Frontier, Shape, Tile, Tiling};
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::{Budget, Result, numbers};

/// Memory and tables that one job leaves for the next.
#[derive(Default)]
pub struct Workspace {
    buffer: Option<Buffer<u64>>,
    tiling: Option<Tiling>,
}

impl Workspace {
    pub(super) fn bytes(&self) -> u64 {
        self.buffer.as_ref().map_or(0, |buffer| size_of_val(&buffer[..]) as u64)
    }
}

/// The size of a job, known before it starts.
pub(super) struct Estimate {
    pub subsets: f64,
    pub bytes: f64,
}

impl Estimate {
    pub fn of(pile: Pile, misere: bool, shape: Shape) -> Self {
        let outer = Outer::of(pile, shape);
        let counted: Vec<u32> = numbers::members(outer.all & !outer.passes).collect();
        let need = (pile.need as usize).min(1 + counted.iter().sum::<u32>() as usize);
        // ways[k][s] counts the sets of k of them with sum s.
        let mut ways = vec![vec![0.0; need]; counted.len() + 1];
        ways[0][0] = 1.0;
        for (index, &number) in counted.iter().enumerate() {
            for size in (0..=index).rev() {
                let short =
                    (pile.need as usize).saturating_sub(reach(number, pile.free, misere) as usize);
                for sum in 0..short.min(need.saturating_sub(number as usize)) {
                    ways[size + 1][sum + number as usize] += ways[size][sum];
                }
            }
        }
        let mut layers = vec![0.0; outer.all.count_ones() as usize + 1];
        for (size, sets) in ways.iter().enumerate() {
            let with_passes = &mut layers[size..=size + outer.passes.count_ones() as usize];
            let count: f64 = sets.iter().sum();
            with_passes.iter_mut().for_each(|layer| *layer += count);
        }
        let tile_bytes = shape.tile_len() as f64 * 8.0;
        Self {
            subsets: layers.iter().sum::<f64>() * tile_bytes * 8.0,
            bytes: layers.into_iter().fold(0.0, f64::max) * tile_bytes,
        }
    }
}

/// What a solved table leaves behind: the positions within two moves of its root.
pub(super) struct Sliced {
    root: Pile,
    outer: Outer,
    /// Whether the player to move loses, at the [`Self::place`] of the numbers taken since the root.
    loses: Vec<Option<bool>>,
}

impl Sliced {
    pub fn root_wins(&self) -> bool {
        self.loses[0] == Some(false)
    }

    pub fn wins(&self, pile: Pile) -> Option<bool> {
        let taken = Pile { free: self.root.free ^ pile.free, need: 0 };
        let follows = pile.free & !self.root.free == 0 && self.root.need - taken.sum() == pile.need;
        let is_near = follows && taken.free.count_ones() <= 2;
        let loses =
            is_near.then(|| self.loses[Self::place(self.outer.with_least_passes(taken.free))]);
        loses.flatten().map(|loses| !loses)
    }

    /// Numbers the sets of up to two numbers from 0 up.
    fn place(taken: u128) -> usize {
        let largest = (128 - taken.leading_zeros()) as usize;
        let other = if taken.count_ones() > 1 { taken.trailing_zeros() as usize + 1 } else { 0 };
        largest * (largest + 1) / 2 + other
    }
}

/// The tiles in solving order, cut into batches of independent ones.
struct Schedule {
    /// The outer numbers taken, as a set.
    tiles: Vec<u128>,
    batch: usize,
}

impl Schedule {
    fn new(outer: Outer, need: i64, misere: bool, batch: usize) -> Self {
        let mut tiles = vec![(0, 0)];
        for number in numbers::members(outer.all) {
            for index in 0..tiles.len() {
                let (taken, sum) = tiles[index];
                if outer.moves(taken) >> number & 1 == 1
                    && sum + i64::from(reach(number, outer.all, misere)) < need
                {
                    tiles.push((taken | 1 << number, sum + i64::from(number)));
                }
            }
        }
        let mut tiles: Vec<u128> = tiles.into_iter().map(|(taken, _)| taken).collect();
        tiles.sort_unstable_by_key(|&taken| (Reverse(taken.count_ones()), taken));
        Self { tiles, batch }
    }

    fn batches(&self) -> impl Iterator<Item = &[u128]> {
        let layers = self.tiles.chunk_by(|a, b| a.count_ones() == b.count_ones());
        layers.flat_map(|layer| layer.chunks(self.batch))
    }

    /// The most tiles alive at once.
    fn peak(&self, outer: Outer) -> usize {
        let mut alive = foldhash::HashSet::default();
        let peaks = self.batches().map(|batch| {
            alive.extend(batch.iter().copied());
            let peak = alive.len();
            for spent in batch.iter().flat_map(|&taken| outer.last_needed_by(taken)) {
                alive.remove(&spent);
            }
            peak
        });
        peaks.max().unwrap_or(0)
    }
}

/// A tile whose largest taken number is `number` is needed only if its others, plus this, fall short.
fn reach(number: u32, outer: u128, misere: bool) -> u32 {
    if misere { number } else { outer.ilog2() }
}

/// Solves a pile whose total is within reach and not yet reached.
pub(super) fn solve(
    pile: Pile,
    misere: bool,
    shape: Shape,
    workspace: &mut Workspace,
    budget: &Budget,
) -> Result<Sliced> {
    let inner: Vec<u32> = numbers::members(pile.free).take(shape.numbers() as usize).collect();
    let outer = Outer::of(pile, shape);
    let what = format!("a table of the subsets of {} numbers", pile.free.count_ones());
    let estimate = Estimate::of(pile, misere, shape);
    if estimate.bytes > (budget.free_memory() + workspace.bytes()) as f64 {
        workspace.buffer = None;
        return Err(budget.lease().refusal(estimate.bytes, &what));
    }
    let per_thread = if outer.all.count_ones() > 10 { 16 } else { 2 };
    let schedule = Schedule::new(outer, pile.need, misere, per_thread * budget.threads());
    let len = schedule.peak(outer) * shape.tile_len();
    let buffer = match workspace.buffer.take().filter(|buffer| buffer.len() >= len) {
        Some(buffer) => buffer,
        None => Buffer::zeroed(len as u64, budget, &what)?,
    };
    let buffer = workspace.buffer.insert(buffer);
    // A pool smaller than a tile is padded with numbers that are never free.
    let mut padded: Vec<i32> = inner.iter().map(|&number| number as i32).collect();
    padded.resize(shape.numbers() as usize, 0);
    let reusable = workspace.tiling.take().filter(|it| it.shape == shape && it.numbers == padded);
    let tiling = &*workspace.tiling.insert(reusable.unwrap_or_else(|| Tiling::new(shape, padded)));

    let inner_sum: i64 = inner.iter().copied().map(i64::from).sum();
    let frontier = |taken: u128| {
        let slack = (inner_sum + Pile { free: taken, need: 0 }.sum() - pile.need) as i32;
        // Where the largest free number is the same throughout, normal play is decided a move before it ends.
        let largest = (outer.all & !taken).checked_ilog2().filter(|_| !misere);
        Frontier { slack: slack + largest.unwrap_or(0) as i32, is_won: misere || largest.is_some() }
    };
    let mut vacant: Vec<&mut [u64]> = buffer.chunks_exact_mut(shape.tile_len()).rev().collect();
    let mut alive: HashMap<u128, &mut [u64]> = HashMap::default();
    let mut sliced = Sliced {
        root: pile,
        outer,
        loses: vec![None; Sliced::place(1 << pile.free.ilog2()) + 129],
    };
    let mut done = 0;
    for batch in schedule.batches() {
        budget.report(done, Some(schedule.tiles.len() as u64), "tiles");
        budget.spend(4 * (batch.len() * shape.tile_len()) as u64)?;
        let slots = vacant.split_off(vacant.len() - batch.len());
        let mut jobs: Vec<_> = batch.iter().copied().zip(slots).collect();
        budget.each(&mut jobs, |(taken, bits)| {
            let options = numbers::members(outer.moves(*taken)).map(|number| *taken | 1 << number);
            let children: SmallVec<[_; 24]> = options
                .filter_map(|child| Some((&**alive.get(&child)?, frontier(child))))
                .collect();
            tiling.solve(&mut Tile { bits, frontier: frontier(*taken), children: &children });
        });
        for (taken, bits) in jobs {
            keep_near_root(&mut sliced, taken, &inner, |free| {
                tiling.loses(bits, frontier(taken), free)
            });
            alive.insert(taken, bits);
            vacant.extend(outer.last_needed_by(taken).filter_map(|spent| alive.remove(&spent)));
        }
        done += batch.len() as u64;
    }
    Ok(sliced)
}

/// Records the positions of one tile that have at most two numbers taken.
fn keep_near_root(sliced: &mut Sliced, taken: u128, inner: &[u32], loses: impl Fn(u32) -> bool) {
    let all = (1 << inner.len()) - 1;
    let spare = 2 - taken.count_ones() as i32;
    if spare >= 0 {
        sliced.loses[Sliced::place(taken)] = Some(loses(all));
    }
    for (index, first) in inner.iter().enumerate().filter(|_| spare >= 1) {
        let (taken, free) = (taken | 1 << first, all ^ 1 << index);
        sliced.loses[Sliced::place(taken)] = Some(loses(free));
        for (index, second) in inner[..index].iter().enumerate().filter(|_| spare >= 2) {
            sliced.loses[Sliced::place(taken | 1 << second)] = Some(loses(free ^ 1 << index));
        }
    }
}
