//! Runs one search on several threads that share a table.
//!
//! Every thread starts at the root, and follows the others into each option that may well settle its
//! position. Elsewhere they take different ones. Whenever something has changed under a thread, it just starts
//! again from the root, and the table brings it back at once.

mod trail;

use trail::Signpost;
pub use trail::{Trail, Tries};

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::transpositions::{Key, Knowledge, Packed, Table};
use super::{Budget, Error, ErrorKind, Result, Threshold, Work};

const FIRST_SLOTS: Threshold<usize> = Threshold { tuned: 1 << 10, low: 8 };
/// The table grows fourfold up to this size, and then doubles.
const SMALL_TABLE: usize = 1 << 18;
/// Beyond this size a frugal table grows only once so many positions have been entered for each slot.
const LARGE_TABLE: usize = 1 << 22;
const NODES_PER_SLOT: u64 = 8;
/// Smaller searches don't pay for starting threads.
const FEWEST_SLOTS_TO_SHARE: Threshold<usize> = Threshold { tuned: 1 << 14, low: 0 };
/// A power of two.
const NODES_BETWEEN_POLLS: Threshold<u64> = Threshold { tuned: 256, low: 8 };

/// Why a thread left its search unfinished.
pub enum Halt {
    Failed(Error),
    /// Another thread has the answer, or the table must grow.
    Recalled,
    /// Another thread has learnt something about a position that this one is in.
    Outdated,
}

pub struct Team<P> {
    table: Table<P>,
    filled: AtomicU64,
    can_grow: bool,
    is_trial: bool,
    is_frugal: bool,
    nodes: AtomicU64,
    is_recalled: AtomicBool,
    /// One for each thread, or none for a single one.
    signposts: Vec<Signpost>,
    work_per_node: Work,
    budget: Budget,
}

/// One thread of a team.
pub struct Member<'a, P> {
    pub table: &'a Table<P>,
    pub trail: Trail<'a, P>,
    pub nodes: u64,
    team: &'a Team<P>,
    nodes_between_polls: u64,
    filled: u64,
}

impl<P: Packed> Team<P> {
    pub fn new(work_per_node: Work, budget: &Budget) -> Result<Self> {
        Self::with_slots(FIRST_SLOTS.under(budget), work_per_node, budget)
    }

    /// For a search that loses little by forgetting its cheapest positions.
    pub fn frugal(self) -> Self {
        Self { is_frugal: true, ..self }
    }

    /// One thread, with a table that stays as it is, and that reports no progress.
    pub fn for_trial(work_per_node: Work, nodes: u64, budget: &Budget) -> Result<Self> {
        let slots = (nodes as usize).min(Table::<P>::slots_in(budget.free_memory() / 2));
        Ok(Self { is_trial: true, ..Self::with_slots(slots.max(1), work_per_node, budget)? })
    }

    fn with_slots(slots: usize, work_per_node: Work, budget: &Budget) -> Result<Self> {
        Ok(Self {
            table: Table::new(slots, budget)?,
            is_trial: false,
            is_frugal: false,
            filled: AtomicU64::new(0),
            can_grow: true,
            nodes: AtomicU64::new(0),
            is_recalled: AtomicBool::new(false),
            signposts: Vec::new(),
            budget: budget.clone(),
            work_per_node,
        })
    }

    pub fn run<T: Send>(
        &mut self,
        search: impl Fn(&mut Member<P>) -> Result<T, Halt> + Sync,
    ) -> Result<T> {
        self.can_grow = !self.is_trial;
        loop {
            let is_large = self.table.slots() > FEWEST_SLOTS_TO_SHARE.under(&self.budget);
            let threads = if is_large && !self.is_trial { self.budget.threads() } else { 1 };
            self.signposts.resize_with(if threads > 1 { threads } else { 0 }, Signpost::default);
            self.is_recalled.store(false, Relaxed);
            let mut jobs: Vec<_> =
                (0..threads).map(|thread| (thread, Err(Halt::Recalled))).collect();
            self.budget.each(&mut jobs, |(thread, result)| *result = self.work(*thread, &search));
            jobs.sort_by_key(|(_, result)| result.is_err());
            for (_, result) in jobs {
                match result {
                    Ok(answer) => return Ok(answer),
                    Err(Halt::Failed(error)) => return Err(error),
                    Err(Halt::Recalled | Halt::Outdated) => {}
                }
            }
            self.grow()?;
        }
    }

    fn work<T>(
        &self,
        thread: usize,
        search: &impl Fn(&mut Member<P>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let mut member = Member {
            table: &self.table,
            trail: Trail::new(&self.table, &self.signposts, thread),
            nodes: 0,
            team: self,
            nodes_between_polls: NODES_BETWEEN_POLLS.under(&self.budget),
            filled: 0,
        };
        let mut result = Err(Halt::Outdated);
        while let Err(Halt::Outdated) = result {
            result = search(&mut member);
            member.trail.return_to_root();
        }
        self.filled.fetch_add(member.filled, Relaxed);
        self.is_recalled.store(true, Relaxed);
        self.budget
            .spend(member.nodes % member.nodes_between_polls * self.work_per_node)
            .map_err(Halt::Failed)?;
        result
    }

    fn is_crowded(&self) -> bool {
        let slots = self.table.slots() as u64;
        let may_wait = self.is_frugal
            && slots >= LARGE_TABLE as u64
            && self.nodes.load(Relaxed) < NODES_PER_SLOT * slots;
        self.can_grow && 2 * self.filled.load(Relaxed) > slots && !may_wait
    }

    /// Where memory allows no larger table, the search goes on by replacing entries.
    fn grow(&mut self) -> Result<()> {
        let slots = self.table.slots();
        let room = Table::<P>::slots_in(self.budget.free_memory() / 8 * 7);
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
}

impl<P: Packed> Member<'_, P> {
    pub fn budget(&self) -> &Budget {
        &self.team.budget
    }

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
        if !team.is_trial {
            let done = team.nodes.fetch_add(self.nodes_between_polls, Relaxed);
            team.budget.report(done, None, "positions");
        }
        team.budget.spend(self.nodes_between_polls * team.work_per_node).map_err(Halt::Failed)?;
        if team.is_recalled.load(Relaxed) || team.is_crowded() {
            return Err(Halt::Recalled);
        }
        // A table that loses entries could send a thread back again and again.
        if self.trail.has_news() && team.can_grow { Err(Halt::Outdated) } else { Ok(()) }
    }

    /// Stores what was learnt about `key` since the count of nodes was `since`.
    pub fn learn(
        &mut self,
        key: Key<P>,
        since: u64,
        learn: impl FnOnce(Option<Knowledge>) -> Knowledge,
    ) {
        self.filled += u64::from(self.table.update(key, self.nodes - since, learn));
        self.trail.note_own_learning();
    }
}
