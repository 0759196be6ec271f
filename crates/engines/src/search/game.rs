//! The trait for games that are written in Rust.

use std::hash::Hash;
use std::ops::ControlFlow;

use caniwin_core::values::Outcome;

/// A two-player game of alternating moves, for [`Search`](super::Search) to solve.
///
/// The implementing value holds the rules, and positions are plain data.
pub trait Game {
    /// Everything that can change during play.
    type Position: Clone + Eq + Hash;
    /// What a player chooses.
    type Move;

    /// Calls `visit` with each legal move and the position it leaves, until `visit` breaks.
    ///
    /// The order must be the same on every call.
    fn moves(
        &self,
        position: &Self::Position,
        visit: impl FnMut(Self::Move, Self::Position) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// The result for the player to move, if the game is over even though moves may remain.
    fn ending(&self, _position: &Self::Position) -> Option<Outcome> {
        None
    }

    /// The result for a player who has no move.
    fn without_a_move(&self) -> Outcome {
        Outcome::Loss
    }

    /// Bytes that a position owns on the heap, so that the memory budget can count them.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}
