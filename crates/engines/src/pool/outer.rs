//! The numbers that are too large for a tile, and the moves that take them.

use super::Pile;
use super::tile::Shape;
use caniwin_core::runtime::numbers;

#[derive(Clone, Copy)]
pub(super) struct Outer {
    pub all: u128,
    /// Those above the *slack*, the pool's sum less the total. The total is not reached while one of
    /// them is free, so only their count matters, and they are taken least first.
    pub passes: u128,
}

impl Outer {
    pub fn of(pile: Pile, shape: Shape) -> Self {
        let slack = pile.sum() - pile.need;
        let members = numbers::members(pile.free).skip(shape.numbers() as usize);
        let passes = members.clone().filter(|&number| i64::from(number) > slack);
        Self { all: set_of(members), passes: set_of(passes) }
    }

    /// The numbers worth taking next.
    pub fn moves(self, taken: u128) -> u128 {
        let passes_left = self.passes & !taken;
        self.all & !taken & !(passes_left & passes_left.wrapping_sub(1))
    }

    /// `taken`, with the least passes in place of its own.
    pub fn with_least_passes(self, taken: u128) -> u128 {
        let count = (taken & self.passes).count_ones() as usize;
        taken & !self.passes | set_of(numbers::members(self.passes).take(count))
    }

    /// The tiles that nothing needs once the tile `taken` is solved.
    pub fn last_needed_by(self, taken: u128) -> impl Iterator<Item = u128> {
        let lower = if taken & !self.passes == 0 { u128::MAX } else { taken - 1 };
        numbers::members(self.moves(taken) & lower).map(move |number| taken | 1 << number)
    }
}

fn set_of(members: impl Iterator<Item = u32>) -> u128 {
    members.fold(0, |set, number| set | 1 << number)
}
