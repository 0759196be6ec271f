//! Left and Right, and who of them wins.

use std::fmt;
use std::ops::{Index, IndexMut};

/// Left is the first player, whose `turn` is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    Left,
    Right,
}

impl Player {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn of_turn(turn: u8) -> Self {
        Self::BOTH[usize::from(turn)]
    }

    pub fn turn(self) -> u8 {
        self as u8
    }

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// One `T` for each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair<T> {
    pub left: T,
    pub right: T,
}

impl<T> Pair<T> {
    pub fn from_fn(mut of: impl FnMut(Player) -> T) -> Self {
        Self { left: of(Player::Left), right: of(Player::Right) }
    }
}

impl<T> Index<Player> for Pair<T> {
    type Output = T;

    #[inline]
    fn index(&self, player: Player) -> &T {
        match player {
            Player::Left => &self.left,
            Player::Right => &self.right,
        }
    }
}

impl<T> IndexMut<Player> for Pair<T> {
    #[inline]
    fn index_mut(&mut self, player: Player) -> &mut T {
        match player {
            Player::Left => &mut self.left,
            Player::Right => &mut self.right,
        }
    }
}

/// Who wins in normal play, for either player starting. Left is the first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum OutcomeClass {
    /// Left wins, whoever starts.
    #[serde(rename = "L")]
    Left,
    /// Right wins, whoever starts.
    #[serde(rename = "R")]
    Right,
    /// Whoever starts wins.
    #[serde(rename = "N")]
    Next,
    /// Whoever starts loses.
    #[serde(rename = "P")]
    Previous,
}

impl OutcomeClass {
    /// `"L"`, `"R"`, `"N"` or `"P"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Left => "L",
            Self::Right => "R",
            Self::Next => "N",
            Self::Previous => "P",
        }
    }

    pub(crate) fn new(wins_starting: Pair<bool>) -> Self {
        match (wins_starting.left, wins_starting.right) {
            (true, true) => Self::Next,
            (true, false) => Self::Left,
            (false, true) => Self::Right,
            (false, false) => Self::Previous,
        }
    }
}

impl fmt::Display for OutcomeClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
