//! Gives a part a value from those of all its options, depth first and on an explicit stack.

use std::ops::Range;

use super::{Fold, OptionStack, PartId, Parts};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Error, Result, Ticker, Work};
use caniwin_core::values::partisan::{Pair, Player};

const WORK_PER_PART: Work = 200;

#[derive(Clone, Copy)]
enum Slot<Value> {
    Unknown,
    /// On the stack.
    Open,
    Known(Value),
}

/// A part whose options are being solved.
struct Frame {
    part: PartId,
    /// Its places on the stack of options. Impartial players share theirs.
    options: Pair<Range<usize>>,
    /// How many of the parts in those are solved.
    solved: usize,
}

/// The options of a part, with the value of every part in them.
pub struct Solved<'a, Value> {
    stack: &'a OptionStack,
    options: &'a Pair<Range<usize>>,
    slots: &'a [Slot<Value>],
}

impl<Value: Copy> Solved<'_, Value> {
    pub fn options(&self, player: Player) -> impl Iterator<Item = impl Iterator<Item = Value>> {
        let value = |part: &PartId| match self.slots[part.0 as usize] {
            Slot::Known(value) => value,
            Slot::Unknown | Slot::Open => unreachable!("a part is left once its options are known"),
        };
        self.options[player].clone().map(move |option| self.stack.get(option).iter().map(value))
    }
}

/// The values of one game's parts.
pub(super) struct Walk<Value> {
    slots: Vec<Slot<Value>>,
    frames: Vec<Frame>,
    stack: OptionStack,
    /// How many parts are known.
    pub count: u64,
    budget: Budget,
    lease: Lease,
    ticker: Ticker,
}

impl<Value: Copy> Walk<Value> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            slots: Vec::new(),
            frames: Vec::new(),
            stack: OptionStack::new(budget),
            count: 0,
            budget: budget.clone(),
            lease: budget.lease(),
            ticker: Ticker::default(),
        }
    }

    #[inline]
    fn slot(&self, part: PartId) -> Slot<Value> {
        self.slots.get(part.0 as usize).copied().unwrap_or(Slot::Unknown)
    }

    #[inline]
    pub fn known(&self, part: PartId) -> Option<Value> {
        if let Slot::Known(value) = self.slot(part) { Some(value) } else { None }
    }

    /// What is solved is kept after an error. `watcher` hears of the progress.
    pub fn value(
        &mut self,
        root: PartId,
        parts: &mut dyn Parts,
        fold: &mut impl Fold<Value = Value>,
        watcher: &Budget,
    ) -> Result<Value> {
        if self.known(root).is_none()
            && let Err(error) = self.solve(root, parts, fold, watcher)
        {
            let error = self.diagnose(error, parts);
            for frame in std::mem::take(&mut self.frames) {
                self.slots[frame.part.0 as usize] = Slot::Unknown;
            }
            self.stack = OptionStack::new(&self.budget);
            return Err(error);
        }
        Ok(self.known(root).expect("it is solved"))
    }

    fn solve(
        &mut self,
        root: PartId,
        parts: &mut dyn Parts,
        fold: &mut impl Fold<Value = Value>,
        watcher: &Budget,
    ) -> Result<()> {
        self.enter(root, parts, watcher)?;
        while let Some(frame) = self.frames.last() {
            let Frame { part, ref options, solved } = *frame;
            let unseen = &self.stack.parts_of(options.left.start..options.right.end)[solved..];
            let Some(place) = unseen.iter().position(|&next| self.known(next).is_none()) else {
                let value =
                    fold.combine(Solved { stack: &self.stack, options, slots: &self.slots })?;
                self.slots[part.0 as usize] = Slot::Known(value);
                self.stack.truncate(options.left.start);
                self.frames.pop();
                self.count += 1;
                continue;
            };
            let next = unseen[place];
            if let Slot::Open = self.slot(next) {
                let problem = "play can return to a position if the players need not alternate, \
                               and values and sums need rules with no cycle";
                return Err(parts.fault(next, problem));
            }
            self.frames.last_mut().expect("there is one").solved += place + 1;
            self.enter(next, parts, watcher)?;
        }
        Ok(())
    }

    fn enter(&mut self, part: PartId, parts: &mut dyn Parts, watcher: &Budget) -> Result<()> {
        let start = self.stack.len();
        parts.options(part, Player::Left, &mut self.stack)?;
        let left = start..self.stack.len();
        let right = if parts.is_impartial() {
            left.clone()
        } else {
            parts.options(part, Player::Right, &mut self.stack)?;
            left.end..self.stack.len()
        };
        self.slots.resize(self.slots.len().max(part.0 as usize + 1), Slot::Unknown);
        self.slots[part.0 as usize] = Slot::Open;
        self.frames.push(Frame { part, options: Pair { left, right }, solved: 0 });
        if let Some(work) = self.ticker.due(WORK_PER_PART) {
            let (bytes, count) =
                (size_of_val(&self.slots[..]) + size_of_val(&self.frames[..]), self.count);
            self.lease
                .cover(bytes as u64, || format!("the value, unfinished after {count} parts,"))?;
            watcher.report(count + self.frames.len() as u64, None, "parts");
            self.budget.spend(work)?;
        }
        Ok(())
    }

    /// Adds to a spent budget's error the reason why the game may never end.
    fn diagnose(&self, error: Error, parts: &dyn Parts) -> Error {
        let depth = self.frames.len();
        let line = || [0, depth / 2, depth - 1].map(|at| self.frames[at].part);
        let reason = (error.is_over_budget() && depth > 2).then(|| parts.runaway(depth, line()));
        reason.flatten().into_iter().fold(error, Error::with_note)
    }
}
