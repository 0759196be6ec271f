//! A game as a graph of numbered parts, in which either player may move at any time.

use std::ops::Range;

use crate::oracle::Description;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result};
use caniwin_core::values::partisan::{Pair, Player};
use caniwin_lang::State;

/// Parts are numbered from 0 as they are met. Equal games may share a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub u32);

/// What can be said of a part in normal play without searching it.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// For each player, an integer that the part is worth at least.
    pub floor: Option<Pair<i32>>,
    /// A guess at its worth to Left, in quarters of a move.
    pub lead: i32,
    /// Its legal moves, of both players.
    pub moves: u32,
    /// No play of it is longer, in any order of moves.
    pub longest_play: Option<u64>,
    /// Whether finding its value is cheaper than searching it as part of a sum.
    pub is_small: bool,
}

/// Valid for rules with no ending and no scoring.
pub trait Parts: Send {
    fn description(&self) -> Description;

    /// Whether both players have the same moves.
    fn is_impartial(&self) -> bool;

    fn covers(&self, _state: &State) -> bool {
        true
    }

    /// The independent parts of `state`, whoever is to move. `None` outside the region that it covers.
    fn split(&mut self, state: &State) -> Result<Option<Vec<PartId>>>;

    /// Pushes the parts that each move of `player` leaves.
    fn options(&mut self, part: PartId, player: Player, stack: &mut OptionStack) -> Result<()>;

    fn outlook(&self, _part: PartId) -> Outlook {
        Outlook::default()
    }

    /// The error for a `problem` met at `part`.
    fn fault(&self, _part: PartId, problem: &str) -> Error {
        Error::new(ErrorKind::Rules, problem)
    }

    /// Why a line of play, `depth` moves long so far, may never end. It gets the first, middle and last part.
    fn runaway(&self, _depth: usize, _line: [PartId; 3]) -> Option<String> {
        None
    }
}

/// A stack of options, each of which is a list of parts.
pub struct OptionStack {
    parts: Vec<PartId>,
    /// Where each option starts, and then where the last ends.
    starts: Vec<usize>,
    lease: Lease,
}

impl OptionStack {
    pub fn new(budget: &Budget) -> Self {
        Self { parts: Vec::new(), starts: vec![0], lease: budget.lease() }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Adds to the option that is being made.
    #[inline(always)]
    pub fn push_part(&mut self, part: PartId) {
        self.parts.push(part);
    }

    #[inline(always)]
    pub fn end_option(&mut self) -> Result<()> {
        self.starts.push(self.parts.len());
        let count = self.starts.len();
        let bytes = self.starts.capacity() * size_of::<usize>()
            + self.parts.capacity() * size_of::<PartId>();
        self.lease.cover(bytes as u64, || format!("a list of {count} moves"))
    }

    #[inline]
    pub fn get(&self, option: usize) -> &[PartId] {
        self.parts_of(option..option + 1)
    }

    /// The parts of several options, end to end.
    #[inline]
    pub fn parts_of(&self, options: Range<usize>) -> &[PartId] {
        &self.parts[self.starts[options.start]..self.starts[options.end]]
    }

    pub fn truncate(&mut self, len: usize) {
        self.parts.truncate(self.starts[len]);
        self.starts.truncate(len + 1);
    }
}
