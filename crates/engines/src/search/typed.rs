//! The search's public face, for games written against the [`Game`] trait.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Graph, Memo, Step};
use crate::search::Game;
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_core::values::{Measure, Outcome};

/// Memoised search over any [`Game`]. Later questions reuse the work of earlier ones.
///
/// It never recurses, so games may be millions of moves deep. Play that can go on for ever, with
/// neither player able to force a win, is a draw.
pub struct Search<G: Game> {
    game: Arc<G>,
    outcomes: Memo<Adapter<G>>,
    grundy: Memo<Adapter<G>>,
}

impl<G: Game> Search<G> {
    /// A search that knows nothing yet.
    pub fn new(game: G, budget: &Budget) -> Self {
        let game = Arc::new(game);
        let memo = |measure| Memo::new(Adapter(game.clone()), measure, budget);
        Self { outcomes: memo(Measure::Outcome), grundy: memo(Measure::Grundy), game }
    }

    /// The result of best play, for the player to move.
    pub fn outcome(&mut self, position: &G::Position) -> Result<Outcome> {
        self.outcomes.value(position).map(Outcome::from_sign)
    }

    /// The Grundy value. The game must be in normal play, with no ending and no cycle.
    pub fn grundy(&mut self, position: &G::Position) -> Result<u64> {
        if self.game.without_a_move() != Outcome::Loss {
            return Err(Error::input("Grundy values need normal play"));
        }
        self.grundy.value(position).map(|value| value as u64)
    }

    /// Every move that leaves the opponent lost, in the game's order.
    pub fn winning_moves(&mut self, position: &G::Position) -> Result<Vec<G::Move>> {
        let mut found = Ok(Vec::new());
        if self.game.ending(position).is_none() {
            let _ = self.game.moves(position, |choice, next| {
                match (self.outcomes.value(&next), &mut found) {
                    (Ok(..0), Ok(moves)) => moves.push(choice),
                    (Ok(_), _) => {}
                    (Err(error), _) => found = Err(error),
                }
                if found.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        found
    }
}

struct Adapter<G>(Arc<G>);

impl<G: Game> Graph for Adapter<G> {
    type Node = G::Position;

    fn ending(&mut self, node: &Self::Node) -> Result<Option<Outcome>> {
        Ok(self.0.ending(node))
    }

    fn steps(
        &mut self,
        node: &Self::Node,
        visit: &mut dyn FnMut(Step<Self::Node>) -> ControlFlow<()>,
    ) -> Result<()> {
        let _ = self.0.moves(node, |_, next| visit(Step::To(next, 0)));
        Ok(())
    }

    fn stuck(&mut self, _: &Self::Node) -> Result<i64> {
        Ok(self.0.without_a_move() as i64)
    }

    fn heap_bytes(&self, node: &Self::Node) -> usize {
        self.0.heap_bytes(node)
    }
}
