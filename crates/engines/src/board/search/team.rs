//! Runs one search on several threads that share a table.
//!
//! Every thread starts at the root. A thread puts off a large option that another is already in, so
//! they spread out, as in ABDADA. Whenever something has changed under a thread, it just starts
//! again from the root, and the table brings it back at once.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Child;
use super::splitting::Splitter;
use crate::board::bitboards::Board;
use crate::board::bits::Sites;
use crate::board::table::{Key, Knowledge, Table};
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result, Threshold, Work};

const FIRST_SLOTS: Threshold<usize> = Threshold { tuned: 1 << 10, low: 8 };
/// The table grows fourfold up to this size, and then doubles.
const SMALL_TABLE: usize = 1 << 18;
/// Smaller searches don't pay for starting threads.
const FEWEST_SLOTS_TO_SHARE: Threshold<usize> = Threshold { tuned: 1 << 14, low: 0 };
const MARKS: usize = 1 << 12;
/// A power of two.
const NODES_BETWEEN_POLLS: Threshold<u64> = Threshold { tuned: 256, low: 8 };
const WORK_PER_NODE: Work = 1000;
/// A position is worth sharing out if it has this many options.
const FEWEST_OPTIONS_TO_SHARE: usize = 3;

/// Why a thread left its search unfinished.
pub enum Halt {
    Failed(Error),
    /// Another thread has the answer, or the table must grow.
    Recalled,
    /// Another thread has learnt something about a position that this one is in.
    Outdated,
}

pub struct Team<S, const P: usize> {
    pub board: Board<S, P>,
    table: Table<S, P>,
    filled: AtomicU64,
    can_grow: bool,
    nodes: AtomicU64,
    is_recalled: AtomicBool,
    /// The hashes of positions that some thread is in.
    marks: Vec<AtomicU64>,
    budget: Budget,
}

pub struct Worker<'a, S, const P: usize> {
    pub board: &'a Board<S, P>,
    pub table: &'a Table<S, P>,
    /// The options of every position on the way down.
    pub children: Vec<Child<S, P>>,
    pub splitter: Splitter<S, P>,
    pub nodes: u64,
    team: &'a Team<S, P>,
    nodes_between_polls: u64,
    is_alone: bool,
    filled: u64,
    /// The positions that it has marked, with what was known of each then.
    path: Vec<(Key<S, P>, Option<Knowledge>)>,
}

impl<S: Sites, const P: usize> Team<S, P> {
    pub fn new(board: Board<S, P>, budget: &Budget) -> Result<Self> {
        Ok(Self {
            table: Table::new(FIRST_SLOTS.under(budget), budget)?,
            filled: AtomicU64::new(0),
            can_grow: true,
            nodes: AtomicU64::new(0),
            is_recalled: AtomicBool::new(false),
            marks: Vec::new(),
            budget: budget.clone(),
            board,
        })
    }

    pub fn run<T: Send>(
        &mut self,
        search: impl Fn(&mut Worker<S, P>) -> Result<T, Halt> + Sync,
    ) -> Result<T> {
        self.can_grow = true;
        loop {
            let threads = if self.table.slots() > FEWEST_SLOTS_TO_SHARE.under(&self.budget) {
                self.budget.threads()
            } else {
                1
            };
            self.marks =
                (0..if threads > 1 { MARKS } else { 0 }).map(|_| AtomicU64::new(0)).collect();
            self.is_recalled.store(false, Relaxed);
            let mut results: Vec<Result<T, Halt>> =
                (0..threads).map(|_| Err(Halt::Recalled)).collect();
            self.budget.each(&mut results, |result| *result = self.work(&search));
            results.sort_by_key(Result::is_err);
            for result in results {
                match result {
                    Ok(answer) => return Ok(answer),
                    Err(Halt::Failed(error)) => return Err(error),
                    Err(Halt::Recalled | Halt::Outdated) => {}
                }
            }
            self.grow()?;
        }
    }

    fn work<T>(&self, search: &impl Fn(&mut Worker<S, P>) -> Result<T, Halt>) -> Result<T, Halt> {
        let (board, table, is_alone) = (&self.board, &self.table, self.marks.is_empty());
        let mut worker = Worker {
            board,
            table,
            children: Vec::new(),
            splitter: Splitter::new(&self.budget),
            nodes: 0,
            team: self,
            nodes_between_polls: NODES_BETWEEN_POLLS.under(&self.budget),
            is_alone,
            filled: 0,
            path: Vec::new(),
        };
        let mut result = Err(Halt::Outdated);
        while let Err(Halt::Outdated) = result {
            worker.children.clear();
            worker.splitter.waiting.clear();
            result = search(&mut worker);
        }
        self.filled.fetch_add(worker.filled, Relaxed);
        self.is_recalled.store(true, Relaxed);
        self.budget
            .spend(worker.nodes % worker.nodes_between_polls * WORK_PER_NODE)
            .map_err(Halt::Failed)?;
        result
    }

    fn is_crowded(&self) -> bool {
        self.can_grow && 2 * self.filled.load(Relaxed) > self.table.slots() as u64
    }

    /// Where memory allows no larger table, the search goes on by replacing entries.
    fn grow(&mut self) -> Result<()> {
        let slots = self.table.slots();
        let room = Table::<S, P>::slots_in(self.budget.free_memory() / 8 * 7);
        // The old table stays while it is copied, so a last step comes early and takes all the room.
        let wanted = if slots < SMALL_TABLE { 4 * slots } else { 2 * slots };
        let larger = if room + slots < 3 * wanted { room } else { wanted };
        self.can_grow = larger > slots + slots / 4;
        match self.can_grow.then(|| self.table.enlarged(larger, &self.budget)) {
            Some(Ok(table)) => self.table = table,
            Some(Err(error)) if error.kind() != ErrorKind::Memory => return Err(error),
            Some(Err(_)) | None => self.can_grow = false,
        }
        Ok(())
    }

    fn mark(&self, hash: u64) -> &AtomicU64 {
        &self.marks[hash as usize >> 8 & (MARKS - 1)]
    }
}

impl<S: Sites, const P: usize> Worker<'_, S, P> {
    /// Counts a position whose options are about to be made.
    #[inline(always)]
    pub fn enter(&mut self) -> Result<(), Halt> {
        self.nodes += 1;
        if self.nodes & (self.nodes_between_polls - 1) == 0 { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        let team = self.team;
        team.filled.fetch_add(std::mem::take(&mut self.filled), Relaxed);
        team.budget.report(
            team.nodes.fetch_add(self.nodes_between_polls, Relaxed),
            None,
            "positions",
        );
        team.budget.spend(self.nodes_between_polls * WORK_PER_NODE).map_err(Halt::Failed)?;
        if team.is_recalled.load(Relaxed) || team.is_crowded() {
            return Err(Halt::Recalled);
        }
        // A table that loses entries could send a thread back again and again.
        let has_news = |&(key, known): &(Key<S, P>, _)| {
            self.table.get(key).is_some_and(|now| Some(now) != known)
        };
        if team.can_grow && self.path.iter().any(has_news) { Err(Halt::Outdated) } else { Ok(()) }
    }

    /// Stores what was learnt about `key` since the count of nodes was `since`.
    pub fn learn(
        &mut self,
        key: Key<S, P>,
        since: u64,
        learn: impl FnOnce(Option<Knowledge>) -> Knowledge,
    ) {
        self.filled += u64::from(self.table.update(key, self.nodes - since, learn));
    }

    /// Tries the children from `first` on in order of rank, until `settles` says that no more are
    /// needed, and drops them. They are the options of `parent`, with `turn` to move in each.
    #[inline(always)]
    pub fn try_children(
        &mut self,
        parent: Key<S, P>,
        first: usize,
        turn: usize,
        mut settles: impl FnMut(&mut Self, Child<S, P>) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        self.children[first..].sort_unstable();
        let count = self.children.len();
        let is_shared = !self.is_alone && count - first >= FEWEST_OPTIONS_TO_SHARE;
        if is_shared {
            self.team.mark(parent.hash()).store(parent.hash(), Relaxed);
            self.path.push((parent, self.table.get(parent)));
        }
        let (mut next, mut result) = (first, Ok(false));
        while let (Some(&child), Ok(false)) = (self.children.get(next), &result) {
            let is_repeat = next > first && next < count && child == self.children[next - 1];
            let is_taken = |hash: u64| self.team.mark(hash).load(Relaxed) == hash;
            // The first option is likely to settle the matter, so all threads help with that.
            if is_shared
                && next > first
                && next < count
                && is_taken(Key { position: child.position, turn }.hash())
            {
                self.children.push(child);
            } else if !is_repeat {
                result = settles(self, child);
            }
            next += 1;
        }
        if is_shared {
            self.path.pop();
            let _ =
                self.team.mark(parent.hash()).compare_exchange(parent.hash(), 0, Relaxed, Relaxed);
        }
        self.children.truncate(first);
        result
    }
}
