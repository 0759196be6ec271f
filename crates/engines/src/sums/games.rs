//! The games in a sum, with one kind of value for their parts.

use super::walk::{Fold, Walk};
use super::{PartId, Parts};
use crate::oracle::Description;
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result, Work};
use caniwin_lang::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(u32);

/// A part of one of the games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub game: GameId,
    pub part: PartId,
}

struct Game<Value> {
    parts: Box<dyn Parts>,
    walk: Walk<Value>,
}

pub struct Games<F: Fold> {
    pub fold: F,
    games: Vec<Game<F::Value>>,
    /// The caller's.
    budget: Budget,
    /// What every game and the fold must spend, so that [`Self::within`] can limit them.
    share: Budget,
}

impl<F: Fold> Games<F> {
    pub fn new(budget: &Budget, fold: impl FnOnce(&Budget) -> F) -> Self {
        let share = budget.within(Work::MAX);
        Self { fold: fold(&share), games: Vec::new(), budget: budget.clone(), share }
    }

    pub fn share(&self) -> &Budget {
        &self.share
    }

    pub fn add(&mut self, parts: Box<dyn Parts>) -> GameId {
        self.games.push(Game { parts, walk: Walk::new(&self.share) });
        GameId(self.games.len() as u32 - 1)
    }

    pub fn description(&self, game: GameId) -> Description {
        self.games[game.0 as usize].parts.description()
    }

    pub fn covers(&self, game: GameId, state: &State) -> bool {
        self.games[game.0 as usize].parts.covers(state)
    }

    pub fn parts(&mut self, game: GameId) -> &mut dyn Parts {
        &mut *self.games[game.0 as usize].parts
    }

    #[inline]
    pub fn known(&self, piece: Piece) -> Option<F::Value> {
        self.games[piece.game.0 as usize].walk.known(piece.part)
    }

    pub fn value(&mut self, piece: Piece) -> Result<F::Value> {
        let Game { parts, walk } = &mut self.games[piece.game.0 as usize];
        walk.value(piece.part, &mut **parts, &mut self.fold, &self.budget)
    }

    /// Runs `job`, or gives `None` once it has done `allowance` of work.
    pub fn within<T>(
        &mut self,
        allowance: Work,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.share.renew(allowance);
        let result = job(self);
        self.share.renew(Work::MAX);
        match result {
            Err(error) if error.kind() == ErrorKind::Time => {
                // Where the caller's own time is up, `error` may also say why.
                let fuller = |own: Error| if own.code() == error.code() { error } else { own };
                self.budget.check().map(|()| None).map_err(fuller)
            }
            other => other.map(Some),
        }
    }

    /// Works on the values of `pieces`, which share `allowance` alike. True if all are then known.
    pub fn solve_within(&mut self, allowance: Work, pieces: &[Piece]) -> Result<bool> {
        let mut unknown = pieces.to_vec();
        unknown.retain(|&piece| self.known(piece).is_none());
        unknown.sort_unstable();
        unknown.dedup();
        for &piece in &unknown {
            self.within(allowance / unknown.len() as Work, |games| games.value(piece))?;
        }
        Ok(unknown.iter().all(|&piece| self.known(piece).is_some()))
    }
}
