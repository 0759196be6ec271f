//! Who wins a sum, by depth-first search. A position is the sorted row of its terms.

use std::hash::Hash;
use std::ops::{ControlFlow, Range};

use crate::shared::costs::Costs;
use crate::shared::descent::{Stopped, descend};
use caniwin_core::runtime::slices::SliceSet;
use caniwin_core::runtime::{Budget, Result, Stop, Work};
use caniwin_core::values::partisan::{Pair, Player};

const WORK_PER_OPTION: Work = 60;
const WORK_PER_TERM: Work = 10;

/// `Break` once a move is known to win.
pub(super) type Flow = Result<ControlFlow<()>, Stop>;

pub(super) trait Sum {
    type Term: Copy + Eq + Hash;

    /// Who moves after `player`. Where the players are alike, Left can stand for both.
    fn next(&self, player: Player) -> Player;

    /// Offers each option of `row` that might win, and breaks as soon as `player` is known to win.
    fn offer_options(
        &mut self,
        row: &[Self::Term],
        player: Player,
        search: &mut RowSearch<Self::Term>,
    ) -> Flow;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Unknown,
    /// On the stack.
    Open,
    Win,
    Loss,
}

/// The positions in which one player is to move.
struct Table<Term> {
    rows: SliceSet<Term>,
    verdicts: Vec<Verdict>,
}

/// An option that waits to be searched.
struct Child {
    rank: i64,
    terms: Range<usize>,
}

struct Frame {
    player: Player,
    row: u32,
    /// Where its entries start among the children and their terms.
    first_child: usize,
    first_term: usize,
}

enum Entered {
    Solved(Verdict),
    Open(Frame),
}

pub(super) struct RowSearch<Term> {
    tables: Pair<Table<Term>>,
    /// How many positions are open.
    depth: usize,
    /// Of each frame, the most promising last.
    children: Vec<Child>,
    terms: Vec<Term>,
    watcher: Budget,
    costs: Costs,
}

impl<Term: Copy + Eq + Hash> RowSearch<Term> {
    /// It spends `budget`, and `watcher` hears of its progress.
    pub fn new(budget: &Budget, watcher: &Budget) -> Self {
        Self {
            tables: Pair::from_fn(|_| Table { rows: SliceSet::default(), verdicts: Vec::new() }),
            depth: 0,
            children: Vec::new(),
            terms: Vec::new(),
            watcher: watcher.clone(),
            costs: Costs::new(budget),
        }
    }

    /// Whether `player` wins by starting, if that has been found.
    #[inline]
    pub fn known(&self, row: &[Term], player: Player) -> Option<bool> {
        let table = &self.tables[player];
        match table.verdicts[table.rows.find(row)? as usize] {
            Verdict::Win => Some(true),
            Verdict::Loss => Some(false),
            Verdict::Unknown | Verdict::Open => None,
        }
    }

    /// Takes an option in which `next` is to move. All are looked up before any is searched, and
    /// then those of the lowest rank go first.
    #[inline]
    pub fn offer(&mut self, row: &[Term], next: Player, rank: i64) -> Flow {
        self.spend(WORK_PER_OPTION + WORK_PER_TERM * row.len() as Work)?;
        match self.known(row, next) {
            Some(false) => return Ok(ControlFlow::Break(())),
            Some(true) => {}
            None => {
                let start = self.terms.len();
                self.terms.extend_from_slice(row);
                self.children.push(Child { rank, terms: start..self.terms.len() });
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// What is solved is kept after a stop. A cycle makes the sum unfit.
    pub fn wins(
        &mut self,
        sum: &mut impl Sum<Term = Term>,
        row: &[Term],
        player: Player,
    ) -> Result<bool, Stop> {
        let first = match self.enter(sum, row, player)? {
            Entered::Solved(verdict) => return Ok(verdict == Verdict::Win),
            Entered::Open(frame) => frame,
        };
        // The verdict is that of the option that was tried last, or `Open` before the first.
        let (mut verdict, mut row) = (Verdict::Open, Vec::new());
        let searched = descend(first, |frame, _| {
            while verdict != Verdict::Loss && self.children.len() > frame.first_child {
                let child = self.children.pop().expect("it has a child");
                self.terms[child.terms].clone_into(&mut row);
                match self.enter(sum, &row, sum.next(frame.player))? {
                    Entered::Solved(known) => verdict = known,
                    Entered::Open(next) => {
                        verdict = Verdict::Open;
                        return Ok(Some(next));
                    }
                }
            }
            verdict = if verdict == Verdict::Loss { Verdict::Win } else { Verdict::Loss };
            self.leave(frame, verdict);
            Ok(None)
        });
        let Err(Stopped { reason, line }) = searched else { return Ok(verdict == Verdict::Win) };
        line.iter().rev().for_each(|frame| self.leave(frame, Verdict::Unknown));
        Err(reason)
    }

    fn enter(
        &mut self,
        sum: &mut impl Sum<Term = Term>,
        terms: &[Term],
        player: Player,
    ) -> Result<Entered, Stop> {
        let table = &mut self.tables[player];
        let row = table.rows.intern(terms)?;
        table.verdicts.resize(table.rows.len(), Verdict::Unknown);
        match table.verdicts[row as usize] {
            Verdict::Unknown => table.verdicts[row as usize] = Verdict::Open,
            Verdict::Open => return Err(Stop::Unfit),
            known => return Ok(Entered::Solved(known)),
        }
        let (first_child, first_term) = (self.children.len(), self.terms.len());
        let frame = Frame { player, row, first_child, first_term };
        self.depth += 1;
        let offered = sum.offer_options(terms, player, self);
        if offered.inspect_err(|_| self.leave(&frame, Verdict::Unknown))?.is_break() {
            self.leave(&frame, Verdict::Win);
            return Ok(Entered::Solved(Verdict::Win));
        }
        let children = &mut self.children[first_child..];
        children.sort_unstable_by_key(|child| std::cmp::Reverse((child.rank, child.terms.start)));
        Ok(Entered::Open(frame))
    }

    fn leave(&mut self, frame: &Frame, verdict: Verdict) {
        self.depth -= 1;
        self.tables[frame.player].verdicts[frame.row as usize] = verdict;
        self.children.truncate(frame.first_child);
        self.terms.truncate(frame.first_term);
    }

    /// Counts work, and now and then the memory that the search has come to need.
    #[inline]
    pub fn spend(&mut self, work: Work) -> Result<()> {
        self.costs.tick_with(work, |lease| {
            let Pair { left, right } = &self.tables;
            let positions = left.verdicts.len() + right.verdicts.len();
            let stacks = self.depth * size_of::<Frame>()
                + size_of_val(&self.children[..])
                + size_of_val(&self.terms[..]);
            let bytes = left.rows.bytes() + right.rows.bytes() + (positions + stacks) as u64;
            self.watcher.report(positions as u64, None, "positions");
            lease.cover(bytes, || format!("the search, unfinished after {positions} sums,"))
        })
    }
}
