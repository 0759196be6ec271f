//! General memoised search, which every faster engine is tested against.

mod cycles;
mod game;
mod memo;
mod typed;

use std::hash::Hash;
use std::ops::ControlFlow;

pub use game::Game;
pub(crate) use memo::Memo;
pub use typed::Search;

use crate::runtime::{Error, ErrorKind, Result};
use crate::values::Outcome;

/// Where a move leads.
#[derive(Clone, Debug)]
pub(crate) enum Step<Node> {
    /// To a position, scoring this much for the mover.
    To(Node, i64),
    /// To a sum of positions.
    Into(Vec<Node>),
    /// To the end of the game, with this result for the player who would move next.
    Ends(Outcome),
}

/// A game as the search sees it: any kind of move, and rules that may fail.
pub(crate) trait Graph {
    type Node: Clone + Eq + Hash;

    /// The result for the player to move, if the game is over.
    fn ending(&mut self, node: &Self::Node) -> Result<Option<Outcome>>;

    /// Visits the moves, always in the same order, until `visit` breaks.
    fn steps(
        &mut self,
        node: &Self::Node,
        visit: &mut dyn FnMut(Step<Self::Node>) -> ControlFlow<()>,
    ) -> Result<()>;

    /// The value of a position with no move: an outcome's sign, or a payoff.
    fn stuck(&mut self, node: &Self::Node) -> Result<i64>;

    /// The bytes that a node owns on the heap.
    fn heap_bytes(&self, node: &Self::Node) -> usize;

    /// Whether play that returns to a position is a draw rather than an error.
    fn allows_cycles(&self) -> bool {
        true
    }

    /// The error for a `problem` met at `node`.
    fn fault(&self, _node: &Self::Node, problem: &str) -> Error {
        Error::new(ErrorKind::Rules, problem)
    }

    /// Why the line of play from `first` through `middle` to `last` may never end.
    fn runaway(&self, _line: [&Self::Node; 3]) -> Option<String> {
        None
    }
}
