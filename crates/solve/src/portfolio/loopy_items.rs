//! Smith's values of the items of a list, where play can return to an item, and the moves that win their sum.

use std::ops::ControlFlow;

use foldhash::HashMap;

use caniwin_core::runtime::{Budget, Result, Ticker, Work};
use caniwin_core::values::{Outcome, Smith};
use caniwin_engines::list::HeapGame;
use caniwin_engines::oracle::cover_winning_moves;
use caniwin_engines::sums::{LoopyParts, SmithValues, Stamped};
use caniwin_lang::{Machine, Origin, State, Value};

const WORK_PER_ITEM: Work = 100;

pub(super) struct LoopyItems {
    parts: LoopyParts<SmithValues>,
    smith_values: SmithValues,
    /// Of the items that lists have had. Reading these spends no share, so a solved list never pauses.
    known: HashMap<i64, Smith>,
    budget: Budget,
}

/// A winning move.
pub(super) struct Win {
    pub origin: Origin,
    pub progress: Progress,
}

/// To take the least each time ends the game, as `docs/cycles.md` shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Progress {
    /// Play never returns to the item.
    ForGood,
    /// What it leaves was solved this much later than the item.
    Undoable { later_by: i128 },
}

impl LoopyItems {
    pub fn new(game: &HeapGame, share: &Budget, budget: &Budget) -> Self {
        let parts = LoopyParts::new(&game.instance, share);
        let smith_values = SmithValues::new(share);
        Self { parts, smith_values, known: HashMap::default(), budget: budget.clone() }
    }

    fn of(&mut self, heap: &State) -> Result<Stamped> {
        self.parts.value(heap, &mut self.smith_values)
    }

    fn values(&mut self, items: &[Value]) -> Result<Vec<Smith>> {
        let (mut values, mut ticker) = (Vec::with_capacity(items.len()), Ticker::default());
        for item in items.iter().map(Value::int) {
            ticker.tick(WORK_PER_ITEM, &self.budget)?;
            if !self.known.contains_key(&item) {
                let smith = self.of(&State::heap(item))?.smith;
                self.known.insert(item, smith);
            }
            values.push(self.known[&item].clone());
        }
        Ok(values)
    }

    pub fn outcome(&mut self, items: &[Value]) -> Result<Outcome> {
        Ok(self.values(items)?.iter().fold(Smith::ZERO, |sum, value| sum.plus(value)).outcome())
    }

    /// In the order of the items.
    pub fn wins(&mut self, game: &HeapGame, items: &[Value]) -> Result<Vec<Win>> {
        let values = self.values(items)?;
        let (mut wins, mut lease) = (Vec::new(), self.budget.lease());
        let mut machine = Machine::new(&game.instance, &self.budget);
        for (index, target) in Smith::targets(&values) {
            let heap = State::heap(items[index].int());
            machine.moves(&heap, &mut |played| {
                if let Some(progress) = self.progress_to(target, &heap, played.successor.parts())? {
                    wins.push(Win { origin: game.origin(&played, index), progress });
                    cover_winning_moves(&mut lease, wins.len())?;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(wins)
    }

    /// `None` unless what a move has `left` of `heap` has the value `target`.
    fn progress_to(
        &mut self,
        target: u64,
        heap: &State,
        left: &[State],
    ) -> Result<Option<Progress>> {
        let (before, component) = (self.of(heap)?.solved_at, self.parts.component(heap)?);
        let (mut sum, mut progress) = (Smith::ZERO, Progress::ForGood);
        for part in left {
            let Stamped { smith, solved_at } = self.of(part)?;
            sum = sum.plus(&smith);
            if self.parts.component(part)? == component {
                progress =
                    Progress::Undoable { later_by: i128::from(solved_at) - i128::from(before) };
            }
        }
        Ok((sum == Smith::Finite(target)).then_some(progress))
    }
}
