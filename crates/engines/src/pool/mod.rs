//! Pool games: players take unused numbers, and whoever brings the sum to a total ends the game.

mod layers;
pub mod oracle;
mod outer;
mod pruned;
mod recognise;
#[cfg(test)]
mod tests;
mod tile;
mod word;

use layers::{Estimate, Sliced, Workspace};
use pruned::Pruned;
use tile::Shape;

use caniwin_core::runtime::{Budget, Result, numbers};
use caniwin_core::values::Outcome;

/// A position: the unused numbers, and how much more the sum must grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pile {
    pub free: u128,
    pub need: i64,
}

impl Pile {
    fn sum(self) -> i64 {
        numbers::members(self.free).map(i64::from).sum()
    }

    fn after(self, taken: u32) -> Self {
        Self { free: self.free & !(1 << taken), need: self.need - i64::from(taken) }
    }
}

/// A position visited by pruned search takes as long as this many subsets of a table.
const SUBSETS_PER_VISIT: f64 = 16384.0;
/// Tables this small are filled before pruned search could get going.
const SMALL_TABLE: f64 = (1u64 << 24) as f64;
/// How many positions pruned search may visit when it has no real prospect of finishing.
const HOPELESS_VISITS: f64 = 3e6;

/// Solves pool positions by whichever of two methods is cheaper.
pub(crate) struct PoolEngine {
    misere: bool,
    budget: Budget,
    /// The positions within two moves of the last one solved by table.
    near: Option<Sliced>,
    pruned: Pruned,
    used_table: bool,
}

impl PoolEngine {
    /// In misère play, whoever reaches the total loses.
    pub fn new(misere: bool, budget: &Budget) -> Self {
        let pruned = Pruned::new(misere, budget);
        Self { misere, budget: budget.clone(), near: None, pruned, used_table: false }
    }

    pub fn name(&self) -> &'static str {
        if self.used_table { "pool (bit-sliced)" } else { "pool (pruned search)" }
    }

    /// The outcome where play has not ended: if the total is already reached, the next move ends it.
    pub fn outcome(&mut self, pile: Pile, workspace: &mut Workspace) -> Result<Outcome> {
        self.known(pile).map_or_else(|| self.solve(pile, workspace).map(Outcome::win_if), Ok)
    }

    /// The outcome, if it takes no work.
    pub fn known(&mut self, pile: Pile) -> Option<Outcome> {
        if pile.free == 0 || pile.sum() < pile.need {
            return Some(Outcome::Draw);
        }
        if pile.need <= 0 {
            return Some(Outcome::win_if(!self.misere));
        }
        let near = self.near.as_ref().and_then(|near| near.wins(pile));
        near.or_else(|| self.pruned.wins(pile, 0).ok()?).map(Outcome::win_if)
    }

    fn solve(&mut self, pile: Pile, workspace: &mut Workspace) -> Result<bool> {
        let count = pile.free.count_ones();
        let slack = pile.sum() - pile.need;
        let passes =
            numbers::members(pile.free).filter(|&number| i64::from(number) > slack).count() as u32;
        // Outside the tile, only the count of passes matters.
        let shape =
            Shape::fastest(if passes > 2 { count - passes } else { count }, self.budget.simd());
        let estimate = Estimate::of(pile, self.misere, shape);
        let room = (self.budget.free_memory() + workspace.bytes()) as f64;
        let visits = if estimate.subsets <= SMALL_TABLE {
            64.0
        } else if estimate.bytes <= room {
            // Pruned search is often lucky, so it gets a small part of the table's time.
            estimate.subsets / SUBSETS_PER_VISIT / 16.0
        } else if pruned::positions(pile) <= (1000.0 * room).min(f64::from(count).exp2() / 100.0) {
            f64::INFINITY
        } else {
            HOPELESS_VISITS
        };
        if let Some(wins) = self.pruned.wins(pile, visits as u64)? {
            return Ok(wins);
        }
        self.pruned = Pruned::new(self.misere, &self.budget);
        let sliced = layers::solve(pile, self.misere, shape, workspace, &self.budget)?;
        self.used_table = true;
        Ok(self.near.insert(sliced).root_wins())
    }
}
