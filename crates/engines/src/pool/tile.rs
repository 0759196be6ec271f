//! Backward induction over all subsets of the smallest numbers, one bit a subset.
//!
//! A bit is set when the player to move loses with that subset still free. The numbers are split
//! into three groups: the *lane* numbers index the bits of a word, the *word* numbers index the
//! words of a block, and the *block* numbers index the blocks. Taking a word or block number is an
//! OR of whole words. Taking a lane number stays inside a word, which would need a round of shifts
//! for each lane number. So the lanes are skewed instead: in block `t`, a lane with `p` free
//! numbers holds the block subset `t - p`. Its lane moves then lead into block `t - 1`, which is
//! finished, and one round is enough. Lanes whose `t - p` is out of range hold noise that no
//! real lane reads.
//!
//! Where the [`Frontier`] is of wins, a block is left unwritten if it, and every block that reads
//! it, is wholly won.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::word::{Portable, Word, lane_numbers};
use caniwin_core::runtime::{Simd, bits, simd};

/// Words that are kept in registers together: all subsets of the first three word numbers.
const ROW: usize = 8;
const MOST_BLOCK_NUMBERS: usize = 7;

/// A pool with no more numbers than this is one tile.
const FEWEST_TO_CUT: u32 = 18;
/// Of a larger pool, up to this many are left out of the tile even if they would fit.
const OUTER_NUMBERS: u32 = 2;

/// How many numbers go to each group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub simd: Simd,
    /// At least 3.
    pub word_numbers: u32,
    pub block_numbers: u32,
}

impl Shape {
    /// Blocks of up to 4 KiB and tiles of about half a MiB, which stay in the nearest caches.
    pub fn fastest(count: u32, simd: Simd) -> Self {
        // A tile is quicker while a larger number is free, which is so in all tiles but one.
        let outer = count.saturating_sub(FEWEST_TO_CUT).min(OUTER_NUMBERS);
        let spare = (count - outer).saturating_sub(lane_numbers(simd) + 3);
        let block_numbers = spare.min(MOST_BLOCK_NUMBERS as u32);
        let word_numbers = (3 + spare - block_numbers).min(15 - lane_numbers(simd));
        Self { simd, word_numbers, block_numbers }
    }

    pub fn numbers(self) -> u32 {
        lane_numbers(self.simd) + self.word_numbers + self.block_numbers
    }

    /// The size of a tile in `u64`s.
    pub fn tile_len(self) -> usize {
        self.blocks() * (self.word_len() << self.word_numbers)
    }

    fn blocks(self) -> usize {
        (1 << self.block_numbers) + lane_numbers(self.simd) as usize
    }

    fn word_len(self) -> usize {
        1 << (lane_numbers(self.simd) - 6)
    }
}

/// The subsets of a tile that need no look at their moves.
#[derive(Clone, Copy)]
pub(super) struct Frontier {
    /// Their free numbers sum to no more than this.
    pub slack: i32,
    /// For the player to move.
    pub is_won: bool,
}

/// One tile to solve: a fixed subset of the larger numbers is free.
pub(super) struct Tile<'a> {
    pub bits: &'a mut [u64],
    pub frontier: Frontier,
    /// The solved tiles that taking a larger number leads to.
    pub children: &'a [(&'a [u64], Frontier)],
}

impl Frontier {
    /// A block is unwritten if its [`Block::largest_reader`] is no more than this.
    fn unwritten(self) -> i32 {
        if self.is_won { self.slack } else { i32::MIN }
    }
}

/// A set of lanes, wide and aligned enough for any word.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Lanes([u64; 8]);

impl Lanes {
    fn insert(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(mine, theirs)| *mine |= theirs);
    }

    #[inline(always)]
    fn word<W: Word>(&self) -> W {
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&self.0)[..size_of::<W>()])
    }
}

/// What is fixed about one block, whatever the total.
struct Block {
    /// For each block move: how many blocks back it leads, and the lanes that have it.
    moves: SmallVec<[(usize, Lanes); MOST_BLOCK_NUMBERS]>,
    /// The least sum of free lane and block numbers among the lanes.
    least_sum: i32,
    /// The largest sum of a subset in it, or in a block that has a move to it.
    largest_reader: i32,
    /// Indexes [`Tiling::ladders`].
    ladder: usize,
}

/// The tables that solve any tile over the same smallest numbers.
pub(super) struct Tiling {
    pub shape: Shape,
    pub numbers: Vec<i32>,
    blocks: Vec<Block>,
    word_sums: Vec<[i32; ROW]>,
    /// For each row of each block, the largest sum of a subset in it.
    largest_sums: Vec<i32>,
    /// Rung `i` holds the lanes whose sum is below the block's least sum plus `i`.
    ladders: Vec<Vec<Lanes>>,
}

fn subset_sums(numbers: &[i32]) -> Vec<i32> {
    numbers.iter().fold(vec![0], |mut sums, number| {
        sums.extend_from_within(..);
        let half = sums.len() / 2;
        sums[half..].iter_mut().for_each(|sum| *sum += number);
        sums
    })
}

impl Tiling {
    pub fn new(shape: Shape, numbers: Vec<i32>) -> Self {
        let (for_lanes, rest) = numbers.split_at(lane_numbers(shape.simd) as usize);
        let (for_words, for_blocks) = rest.split_at(shape.word_numbers as usize);
        let (lane_sums, block_sums) = (subset_sums(for_lanes), subset_sums(for_blocks));
        let mut by_size = vec![Lanes::default(); for_lanes.len() + 1];
        for lane in 0..lane_sums.len() {
            by_size[lane.count_ones() as usize].0[lane / 64] |= 1 << (lane % 64);
        }

        let mut ladders = Vec::new();
        let mut ladder_of = HashMap::default();
        let block = |time: usize| {
            let subset = |size: usize| time.saturating_sub(size).min(block_sums.len() - 1);
            let sums = (0..by_size.len()).map(|size| block_sums[subset(size)]);
            let least_sum = sums.clone().min().unwrap_or(0);
            let offsets: SmallVec<[i32; 10]> = sums.map(|sum| sum - least_sum).collect();
            let ladder = *ladder_of.entry(offsets).or_insert_with_key(|offsets| {
                ladders.push(ladder(&lane_sums, offsets));
                ladders.len() - 1
            });
            let moves = (0..for_blocks.len()).filter_map(|member| {
                let mut lanes = Lanes::default();
                let having = (0..by_size.len()).filter(|&size| subset(size) >> member & 1 == 1);
                having.for_each(|size| lanes.insert(&by_size[size]));
                (lanes.0 != [0; 8]).then_some((1 << member, lanes))
            });
            Block { moves: moves.collect(), least_sum, largest_reader: i32::MIN, ladder }
        };
        let mut blocks: Vec<Block> = (0..shape.blocks()).map(block).collect();
        let word_sums: Vec<[i32; ROW]> = subset_sums(for_words).as_chunks().0.to_vec();
        let largest_in = |block: &Block| block.least_sum + ladders[block.ladder].len() as i32 - 2;
        let largest_sums: Vec<i32> = blocks
            .iter()
            .map(largest_in)
            .flat_map(|sum| word_sums.iter().map(move |row| sum + row[ROW - 1]))
            .collect();
        for (time, in_rows) in largest_sums.chunks(word_sums.len()).enumerate() {
            let backs: SmallVec<[usize; 9]> =
                blocks[time].moves.iter().map(|&(back, _)| back).chain([0, 1]).collect();
            for read in backs.into_iter().filter_map(|back| time.checked_sub(back)) {
                blocks[read].largest_reader =
                    blocks[read].largest_reader.max(in_rows[in_rows.len() - 1]);
            }
        }
        Self { shape, numbers, blocks, word_sums, largest_sums, ladders }
    }

    /// Whether the player to move loses in a solved tile when the subset `free` is free.
    pub fn loses(&self, bits: &[u64], frontier: Frontier, free: u32) -> bool {
        let lanes = lane_numbers(self.shape.simd);
        let in_block = lanes + self.shape.word_numbers;
        let time = (free >> in_block) + (free % (1 << lanes)).count_ones();
        let bit = ((time << in_block) + free % (1 << in_block)) as usize;
        self.blocks[time as usize].largest_reader > frontier.unwritten() && bits::get(bits, bit)
    }

    /// Solves a tile with the instructions that its shape was laid out for.
    pub fn solve(&self, tile: &mut Tile) {
        assert!(self.shape.simd <= Simd::detect());
        simd::run_wide(
            self.shape.simd,
            #[inline(always)]
            |level| match level {
                #[cfg(target_arch = "x86_64")]
                Simd::Avx512 => self.solve_in::<std::arch::x86_64::__m512i>(tile),
                #[cfg(target_arch = "x86_64")]
                Simd::Avx2 => self.solve_in::<std::arch::x86_64::__m256i>(tile),
                _ => self.solve_in::<Portable>(tile),
            },
        )
    }

    #[inline(always)]
    fn solve_in<W: Word>(&self, tile: &mut Tile) {
        if tile.frontier.is_won {
            self.sweep::<W, true>(tile)
        } else {
            self.sweep::<W, false>(tile)
        }
    }

    #[inline(always)]
    fn sweep<W: Word, const IS_WON: bool>(&self, tile: &mut Tile) {
        let (none, all) = (W::zeroed(), Lanes([!0; 8]).word::<W>());
        let (rows, no_losses, slack) = (self.word_sums.len(), [none; ROW], tile.frontier.slack);
        let bits: &mut [[W; ROW]] = cast_slice_mut(tile.bits);
        let mut children: SmallVec<[&[[W; ROW]]; 24]> = SmallVec::new();
        for (time, block) in self.blocks.iter().enumerate() {
            if block.largest_reader <= tile.frontier.unwritten() {
                continue;
            }
            let (earlier, own) = bits.split_at_mut(time * rows);
            let (own, largest_sums) = (&mut own[..rows], &self.largest_sums[time * rows..][..rows]);
            let mut moves = [(&earlier[..0], none); MOST_BLOCK_NUMBERS];
            for (slot, (back, lanes)) in moves.iter_mut().zip(&block.moves) {
                *slot = (&earlier[(time - back) * rows..], lanes.word());
            }
            let (moves, previous) =
                (&moves[..block.moves.len()], &earlier[time.saturating_sub(1) * rows..]);
            children.clear();
            for (bits, _) in tile
                .children
                .iter()
                .filter(|(_, frontier)| block.largest_reader > frontier.unwritten())
            {
                children.push(&cast_slice(bits)[time * rows..]);
            }
            let (children, ladder) = (&children[..], &self.ladders[block.ladder][..]);
            let (Some(top_rung), reach) =
                (ladder.len().checked_sub(1), slack - block.least_sum + 1)
            else {
                continue;
            };

            for (row, sums) in self.word_sums.iter().enumerate() {
                if largest_sums[row] <= slack {
                    own[row] = [if IS_WON { none } else { all }; ROW];
                    continue;
                }
                let mut wins = parents(previous.get(row).unwrap_or(&no_losses));
                for (block, lanes) in moves {
                    merge(&mut wins, &block[row], *lanes);
                }
                for child in children {
                    merge(&mut wins, &child[row], all);
                }
                let mut members = row;
                while members != 0 {
                    merge(&mut wins, &own[row ^ (members & members.wrapping_neg())], all);
                    members &= members - 1;
                }
                own[row] = if reach > sums[0] {
                    let mut beyond = [none; ROW];
                    for index in 0..ROW {
                        beyond[index] =
                            ladder[((reach - sums[index]).max(0) as usize).min(top_rung)].word();
                    }
                    finish_row::<W, IS_WON>(wins, beyond, all)
                } else {
                    finish_row::<W, IS_WON>(wins, no_losses, all)
                };
            }
        }
    }
}

/// Written out, since a loop this large would not be unrolled, and the row would leave its registers.
#[inline(always)]
fn parents<W: Word>(&[a, b, c, d, e, f, g, h]: &[W; ROW]) -> [W; ROW] {
    [
        a.parents(),
        b.parents(),
        c.parents(),
        d.parents(),
        e.parents(),
        f.parents(),
        g.parents(),
        h.parents(),
    ]
}

#[inline(always)]
fn merge<W: Word>(wins: &mut [W; ROW], losses: &[W; ROW], lanes: W) {
    for index in 0..ROW {
        wins[index] = wins[index].or(losses[index].and(lanes));
    }
}

/// Adds the moves inside a row, and turns wins into losses.
#[inline(always)]
fn finish_row<W: Word, const IS_WON: bool>(wins: [W; ROW], beyond: [W; ROW], all: W) -> [W; ROW] {
    let mut losses = <[W; ROW]>::zeroed();
    for index in 0..ROW {
        let mut won = wins[index];
        for member in [1, 2, 4] {
            if index & member != 0 {
                won = won.or(losses[index ^ member]);
            }
        }
        losses[index] =
            if IS_WON { won.or(beyond[index]).xor(all) } else { won.xor(all).or(beyond[index]) };
    }
    losses
}

/// Rung `i` holds the lanes whose sum, plus the offset for their size, is below `i`.
fn ladder(lane_sums: &[i32], offsets: &[i32]) -> Vec<Lanes> {
    let mut rungs = Vec::new();
    for (lane, sum) in lane_sums.iter().enumerate() {
        let rung = (sum + offsets[lane.count_ones() as usize]) as usize + 1;
        rungs.resize(rungs.len().max(rung + 1), Lanes::default());
        rungs[rung].0[lane / 64] |= 1 << (lane % 64);
    }
    for rung in 1..rungs.len() {
        let lower = rungs[rung - 1];
        rungs[rung].insert(&lower);
    }
    rungs
}
