//! The values of partisan games with cycles. `docs/cycles.md` has the proofs.
//!
//! A *stopper* has no endless line in which the players alternate, and has one canonical graph. Any
//! other game is known by its *sides*: the stoppers that it equals if endless play is a win for Left,
//! and if it is one for Right.

mod arithmetic;
mod canonical;
mod names;
mod print;
mod sides;
mod stops;
mod survival;
#[cfg(test)]
mod tests;

use foldhash::HashMap;
use indexmap::IndexSet;

pub(in crate::values) use names::Name;
pub use sides::FoundSide;

use super::{Form, Forms};
use crate::runtime::{Result, Work};
use crate::values::Outcome;
use crate::values::partisan::{OutcomeClass, Pair, Player};
use survival::Claim;

const WORK_PER_OPTION: Work = 20;
/// A row is kept twice.
const BYTES_PER_OPTION: u64 = 32;
const BYTES_PER_ENTRY: usize = 200;

/// A stopper among some [`Forms`]. Each value is held once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stopper {
    Short(Form),
    /// It can reach a cycle.
    Loopy(u32),
}

impl Stopper {
    pub const ZERO: Self = Self::Short(Form::ZERO);

    pub fn short(self) -> Option<Form> {
        if let Self::Short(form) = self { Some(form) } else { None }
    }
}

/// The onside, which favours Left, and the offside. A stopper is both of its own sides.
pub type Sides = Pair<Stopper>;

impl From<Stopper> for Sides {
    fn from(stopper: Stopper) -> Self {
        Self::from_fn(|_| stopper)
    }
}

impl From<Form> for Sides {
    fn from(form: Form) -> Self {
        Stopper::Short(form).into()
    }
}

impl Sides {
    pub fn stopper(self) -> Option<Stopper> {
        (self.left == self.right).then_some(self.left)
    }

    pub fn short(self) -> Option<Form> {
        self.stopper()?.short()
    }
}

/// The options of each player, in order.
type Row = Pair<Vec<Stopper>>;

/// What a store keeps of stoppers that are not short.
#[derive(Default)]
pub(super) struct Loopy {
    rows: IndexSet<Row, foldhash::fast::RandomState>,
    /// Those that lie on a cycle, by their options that are short.
    on_cycles: HashMap<Pair<Vec<Form>>, Vec<Stopper>>,
    claims: HashMap<Claim, bool>,
    /// A side of the sum of two.
    sums: HashMap<([Stopper; 2], Player), Stopper>,
    unsettled: Pair<sides::Unsettled>,
}

impl Loopy {
    pub fn bytes(&self) -> usize {
        let unsettled = self.unsettled.left.entries() + self.unsettled.right.entries();
        BYTES_PER_ENTRY * (unsettled + 2 * self.rows.len() + self.claims.len() + self.sums.len())
    }

    fn is_on_or_off(&self, place: u32) -> bool {
        let Row { left, right } = self.row(place);
        left.iter().chain(right).eq([&Stopper::Loopy(place)])
    }

    fn row(&self, place: u32) -> &Row {
        &self.rows[place as usize]
    }
}

impl Forms {
    fn count_options(&self, stopper: Stopper, player: Player) -> u64 {
        match stopper {
            Stopper::Short(form) => self.option_count(form, player),
            Stopper::Loopy(place) => self.loopy.row(place)[player].len() as u64,
        }
    }

    fn nth_option(&mut self, stopper: Stopper, player: Player, index: u64) -> Result<Stopper> {
        self.spend(WORK_PER_OPTION)?;
        match stopper {
            Stopper::Short(form) => self.option(form, player, index).map(Stopper::Short),
            Stopper::Loopy(place) => Ok(self.loopy.row(place)[player][index as usize]),
        }
    }

    fn options_of(&mut self, stopper: Stopper, player: Player) -> Result<Vec<Stopper>> {
        let count = self.count_options(stopper, player);
        (0..count).map(|index| self.nth_option(stopper, player, index)).collect()
    }

    /// The options of a game that has these sides. In `S & T`, Left moves to `S' & off` or to `T'`.
    pub(in crate::values) fn options_of_sides(
        &mut self,
        sides: Sides,
        player: Player,
    ) -> Result<Vec<Sides>> {
        let unfavoured = self.options_of(sides[player.other()], player)?;
        let mut options: Vec<Sides> = unfavoured.into_iter().map(Sides::from).collect();
        if sides.stopper().is_none() {
            let mut option = Sides::from(self.best_game(player.other())?);
            for favoured in self.options_of(sides[player], player)? {
                option[player] = favoured;
                options.extend((!options.contains(&option)).then_some(option));
            }
        }
        Ok(options)
    }

    /// The result for `player`, who starts.
    pub fn outcome(&mut self, sides: Sides, player: Player) -> Result<Outcome> {
        let other = player.other();
        Ok(if self.favours(other, sides[player], Stopper::ZERO)? {
            Outcome::Loss
        } else if self.favours(other, sides[other], Stopper::ZERO)? {
            Outcome::Draw
        } else {
            Outcome::Win
        })
    }

    pub fn class_of(&mut self, sides: Sides) -> Result<OutcomeClass> {
        let (left, right) =
            (self.outcome(sides, Player::Left)?, self.outcome(sides, Player::Right)?);
        Ok(OutcomeClass::new(Pair { left, right }))
    }
}
