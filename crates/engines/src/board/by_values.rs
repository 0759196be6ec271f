//! Who wins a partisan position that soon falls apart: small parts by value, and the rest by search.

use fastrand::Rng;

use crate::sums::{GameId, OptionStack, PartId, PartisanSums, Parts, Piece, Term};
use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::partisan::Player;
use caniwin_lang::State;

const PLAYOUTS: u32 = 24;
/// The share of the moves that must be left when a position falls apart, in hundredths. With less,
/// search of the whole on bitboards is quicker.
const LEAST_LEFT: u32 = 45;

pub(super) struct ByValues {
    sums: PartisanSums,
    game: GameId,
}

impl ByValues {
    /// `None` unless it suits positions like `state`. `parts` gets the budget that they must spend.
    pub fn new(
        state: &State,
        budget: &Budget,
        parts: impl FnOnce(&Budget) -> Option<Box<dyn Parts>>,
    ) -> Result<Option<Self>> {
        let mut sums = PartisanSums::new(budget);
        let Some(mut parts) = parts(sums.games.share()) else { return Ok(None) };
        let start = parts.split(state)?.expect("the layout was made for this position");
        let (mut rng, mut left) = (Rng::with_seed(0), 0);
        for _ in 0..PLAYOUTS {
            left += left_when_apart(&mut *parts, start.clone(), &mut rng, budget)?;
        }
        let falls_apart = left >= LEAST_LEFT * PLAYOUTS;
        Ok(falls_apart.then(|| Self { game: sums.games.add(parts), sums }))
    }

    fn terms(&mut self, state: &State) -> Result<Vec<Term>> {
        let (game, parts) = (self.game, self.sums.games.parts(self.game).split(state)?);
        let parts = parts.expect("the layout was prepared for this position");
        Ok(parts.into_iter().map(|part| Term::Unknown(Piece { game, part })).collect())
    }

    pub fn wins(&mut self, state: &State) -> Result<bool> {
        let terms = self.terms(state)?;
        self.sums.wins(&terms, Player::of_turn(state.turn))
    }

    pub fn is_at_hand(&mut self, state: &State) -> Result<bool> {
        let terms = self.terms(state)?;
        Ok(self.sums.known(&terms, Player::of_turn(state.turn))?.is_some())
    }
}

/// Plays at random in the largest part until the others hold a third of the legal moves. Gives how
/// many moves there are then, in hundredths of those at the start.
fn left_when_apart(
    parts: &mut dyn Parts,
    mut position: Vec<PartId>,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<u32> {
    let (mut at_start, mut stack) = (None, OptionStack::new(budget));
    loop {
        position.sort_by_cached_key(|&part| parts.outlook(part).moves);
        let moves: u32 = position.iter().map(|&part| parts.outlook(part).moves).sum();
        let left = 100 * moves / *at_start.get_or_insert(moves.max(1));
        let Some(largest) = position.pop().filter(|_| left >= LEAST_LEFT / 2) else { return Ok(0) };
        if 3 * parts.outlook(largest).moves <= 2 * moves {
            return Ok(left.min(100));
        }
        stack.truncate(0);
        Player::BOTH
            .into_iter()
            .try_for_each(|player| parts.options(largest, player, &mut stack))?;
        position.extend(stack.get(rng.u32(..stack.len() as u32) as usize));
    }
}
