//! Bounds on the moves that each player has left.

use super::bitboards::{Board, Player};
use super::bits::{Planes, Sites};

/// How many more moves one player can make, in a game that only uses facts up.
#[derive(Clone, Copy)]
pub(super) struct Reserve {
    /// Whatever the opponent does.
    pub least: u32,
    pub most: u32,
}

impl<S: Sites, const P: usize> Player<S, P> {
    /// Each legal move is charged to one fact that it needs and clears, and no fact is cleared twice.
    /// Also gives every fact that the player could clear.
    #[inline(always)]
    fn most_moves(&self, position: Planes<S, P>) -> (u32, Planes<S, P>) {
        let (mut charged, mut count, mut threatened) = (Planes::NONE, 0, Planes::NONE);
        self.each_move(position, |choice| {
            let is_new = (choice.need & choice.clear & charged).is_empty();
            charged |= if is_new { choice.last_used_up } else { Planes::NONE };
            count += u32::from(is_new);
            threatened |= choice.clear;
        });
        (count, threatened)
    }

    /// The length of one sequence of moves that needs only the facts of `safe`.
    #[inline(always)]
    fn safe_moves(&self, mut safe: Planes<S, P>) -> u32 {
        let mut count = 0;
        self.each_move(safe, |choice| {
            let is_legal = safe.includes(choice.need);
            safe = if is_legal { choice.apply(safe) } else { safe };
            count += u32::from(is_legal);
        });
        count
    }
}

impl<S: Sites, const P: usize> Board<S, P> {
    /// Of the player to move, and of the other.
    #[inline]
    pub fn reserves(&self, position: Planes<S, P>, turn: usize) -> [Reserve; 2] {
        let (mover, other) = (&self.players[turn], &self.players[1 - turn]);
        let ((own_most, by_mover), (other_most, by_other)) =
            (mover.most_moves(position), other.most_moves(position));
        [
            Reserve { least: mover.safe_moves(position & !by_other), most: own_most },
            Reserve { least: other.safe_moves(position & !by_mover), most: other_most },
        ]
    }
}
