//! Can I Win, written against the [`Game`] trait.

use std::ops::ControlFlow;

use super::Pile;
use crate::engines::search::Game;
use crate::runtime::{Error, Result, numbers};
use crate::values::Outcome;

/// Can I Win (LeetCode 464): take unused numbers until their sum reaches a total.
#[derive(Clone, Copy, Debug)]
pub struct PickGame {
    total: i64,
    misere: bool,
}

/// A position of [`PickGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PickPosition {
    pub(crate) pile: Pile,
    over: bool,
}

impl PickGame {
    /// Whoever makes the sum reach or pass `total` wins.
    pub fn new(total: u32) -> Self {
        Self { total: total.into(), misere: false }
    }

    /// Whoever makes the sum reach or pass the total loses.
    pub fn misere(self) -> Self {
        Self { misere: true, ..self }
    }

    /// The start of a game with these numbers, which must lie in 0..=127.
    pub fn start(&self, pool: impl IntoIterator<Item = u32>) -> Result<PickPosition> {
        let free = pool.into_iter().try_fold(0u128, |free, number| {
            let outside = || Error::input(format!("a pool holds 0..127, so not {number}"));
            1u128.checked_shl(number).map(|bit| free | bit).ok_or_else(outside)
        })?;
        Ok(PickPosition { pile: Pile { free, need: self.total }, over: false })
    }
}

impl Game for PickGame {
    type Position = PickPosition;
    type Move = u32;

    fn moves(
        &self,
        position: &PickPosition,
        mut visit: impl FnMut(u32, PickPosition) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        numbers::members(position.pile.free).try_for_each(|number| {
            let pile = position.pile.after(number);
            visit(number, PickPosition { pile, over: pile.need <= 0 })
        })
    }

    fn ending(&self, position: &PickPosition) -> Option<Outcome> {
        position.over.then(|| Outcome::win_if(self.misere))
    }

    fn without_a_move(&self) -> Outcome {
        Outcome::Draw
    }
}
