//! A move that waits to be searched.

use caniwin_core::runtime::transpositions::Key;

/// A position with the player to move.
pub type Node<const W: usize> = Key<[u64; W]>;

/// A legal move, and what it leaves.
#[derive(Clone, Copy)]
pub struct Child<const W: usize> {
    position: [u64; W],
    /// What the table knows it by.
    image: [u64; W],
    turn: u8,
    turn_of_image: u8,
    pub again: bool,
    place: u16,
    pub gain: i32,
    /// The highest goes first.
    pub rank: i32,
}

impl<const W: usize> Child<W> {
    #[inline(always)]
    pub fn new(node: Node<W>, place: u16, gain: i32, again: bool) -> Self {
        let (position, turn) = (node.position, node.turn as u8);
        Self { position, image: position, turn, turn_of_image: turn, again, place, gain, rank: 0 }
    }

    #[inline(always)]
    pub fn set_key(&mut self, key: Node<W>) {
        (self.image, self.turn_of_image) = (key.position, key.turn as u8);
    }

    #[inline(always)]
    pub fn node(&self) -> Node<W> {
        Node { position: self.position, turn: self.turn.into() }
    }

    #[inline(always)]
    pub fn key(&self) -> Node<W> {
        Node { position: self.image, turn: self.turn_of_image.into() }
    }

    /// The move's place among its player's.
    #[inline(always)]
    pub fn place(&self) -> usize {
        self.place.into()
    }

    /// For the mover, if `value` is that of the position left.
    #[inline(always)]
    pub fn worth(&self, value: i32) -> i32 {
        self.gain + if self.again { value } else { -value }
    }
}
