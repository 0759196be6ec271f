//! Memoised search that skips hopeless moves, for totals that few numbers reach.
//!
//! In normal play a position is won at once if its largest number reaches the total, and a move
//! that hands the opponent such a position is never tried. In misère play a number that reaches
//! the total is never taken by choice, so it is dropped from the pool.

use foldhash::HashMap;

use super::Pile;
use crate::shared::costs::Costs;
use caniwin_core::runtime::{Budget, Result, Work, numbers};

pub(super) struct Pruned {
    misere: bool,
    known: HashMap<([u64; 2], u16), bool>,
    visits_left: u64,
    costs: Costs,
}

/// An entry, the table's spare room, and the old table while it grows.
const BYTES_PER_POSITION: u64 = 120;
const WORK_PER_VISIT: Work = 150;

impl Pruned {
    pub fn new(misere: bool, budget: &Budget) -> Self {
        Self { misere, known: HashMap::default(), visits_left: 0, costs: Costs::new(budget) }
    }

    /// Whether the player to move wins, or `None` if that takes too many visits or too much memory.
    ///
    /// The total must be within reach and not yet reached.
    pub fn wins(&mut self, pile: Pile, visits: u64) -> Result<Option<bool>> {
        self.visits_left = visits;
        self.search(pile)
    }

    // Each level takes a number, so this recursion is at most 128 deep.
    fn search(&mut self, mut pile: Pile) -> Result<Option<bool>> {
        let mut choices = pile.free;
        if self.misere {
            pile.free &= below(pile.need);
            choices = pile.free;
        } else {
            let largest = pile.free.ilog2();
            if i64::from(largest) >= pile.need {
                return Ok(Some(true));
            }
            choices &= below(pile.need - i64::from(largest));
            let rest = pile.after(largest);
            if rest.free & !below(rest.need) == 0 {
                choices |= 1 << largest;
            }
        }
        if choices == 0 {
            return Ok(Some(false));
        }
        let key = ([pile.free as u64, (pile.free >> 64) as u64], pile.need as u16);
        if let Some(&wins) = self.known.get(&key) {
            return Ok(Some(wins));
        }
        let bytes = (self.known.len() as u64 * BYTES_PER_POSITION).next_multiple_of(1 << 14);
        if self.visits_left == 0 || self.costs.lease.cover(bytes, String::new).is_err() {
            return Ok(None);
        }
        self.visits_left -= 1;
        self.costs.tick_at(WORK_PER_VISIT, self.known.len())?;
        let mut wins = false;
        // Leaving a multiple of (smallest + largest) is how the game is won with repeats allowed.
        let stride = i64::from(pile.free.ilog2() + pile.free.trailing_zeros()).max(1);
        let natural = (pile.need - i64::from(self.misere)) % stride;
        let mut first = 1u128.checked_shl(natural as u32).unwrap_or(0) & choices;
        while choices != 0 && !wins {
            let number = if first != 0 { first } else { choices }.ilog2();
            (first, choices) = (0, choices & !(1 << number));
            let Some(reply_wins) = self.search(pile.after(number))? else { return Ok(None) };
            wins = !reply_wins;
        }
        self.known.insert(key, wins);
        Ok(Some(wins))
    }
}

/// The set of all numbers below `limit`.
fn below(limit: i64) -> u128 {
    1u128.checked_shl(limit.clamp(0, 128) as u32).map_or(u128::MAX, |bit| bit - 1)
}

/// How many subsets fall short of the total: the most positions that search could visit.
pub(super) fn positions(pile: Pile) -> f64 {
    let mut ways = vec![0.0; pile.need as usize];
    ways[0] = 1.0;
    for number in numbers::members(pile.free).map(|number| number as usize) {
        for sum in (number..ways.len()).rev() {
            ways[sum] += ways[sum - number];
        }
    }
    ways.iter().sum()
}
