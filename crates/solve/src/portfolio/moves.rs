//! What the engines know of a position's moves, once they have its value.

use super::rivals::Rivals;
use super::{Answerer, Lead, Portfolio, Role};
use caniwin_core::runtime::Result;
use caniwin_engines::oracle::{Goal, Oracle, Wanted};
use caniwin_lang::{Narrowing, Origin, State};

impl Portfolio {
    /// Asks the family that is ready for `state` with no more work, if one is.
    fn ask_ready<T>(
        &mut self,
        state: &State,
        ask: impl FnOnce(&mut (dyn Oracle + 'static)) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Lead::Ready(place) = self.family_for(state, 0)? else { return Ok(None) };
        self.credit(Answerer::Family(place));
        self.places[place].seat.oracle_mut().map_or(Ok(None), ask)
    }

    /// A move that reaches `goal`, if the engine names its own.
    pub(crate) fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        self.ask_ready(state, |oracle| oracle.best_move(state, goal))
    }

    /// All the moves that reach `goal`, if the engine names its own.
    pub(crate) fn winning_moves(
        &mut self,
        state: &State,
        goal: Goal,
    ) -> Result<Option<Vec<Origin>>> {
        self.ask_ready(state, |oracle| oracle.winning_moves(state, goal))
    }

    /// Cuts the loops at `state` down to where the `wanted` moves to `goal` are.
    pub(crate) fn narrowing(
        &mut self,
        state: &State,
        goal: Goal,
        wanted: Wanted,
    ) -> Result<Option<Narrowing>> {
        self.ask_ready(state, |oracle| oracle.narrowing(state, goal, wanted))
    }

    /// Cuts the loops at `state` down to where a winning move is likely to be at hand.
    pub(crate) fn hint(&mut self, state: &State) -> Option<Narrowing> {
        self.rivals.hint(state)
    }

    /// The size of the Nim heap that has exactly the moves of `state`, if there is one.
    pub fn nim_heap(&mut self, state: &State) -> Result<Option<i64>> {
        let Some(place) = self.first_family()? else { return Ok(None) };
        let size = self.places[place].seat.covering(state).and_then(|it| it.nim_heap(state));
        Ok(size.inspect(|_| self.credit(Answerer::Family(place))))
    }

    /// False where finding this value would be a large job of its own.
    pub(crate) fn is_at_hand(&mut self, state: &State) -> Result<bool> {
        Ok(match self.family_for(state, 0)? {
            Lead::Ready(place) => self.places[place].seat.is_at_hand(state),
            Lead::Preparing => self.rivals.knows(state),
            Lead::NoFamily => self.search_knows(state),
        })
    }

    pub(super) fn search_knows(&mut self, state: &State) -> bool {
        self.searcher().is_some_and(|place| self.places[place].seat.is_at_hand(state))
            || self.rivals.knows(state)
            || !matches!(self.machine.ending(state), Ok(None))
    }

    /// False where following a line of play from the last start would be a large job of its own.
    pub(crate) fn can_retrace(&self) -> bool {
        self.places.iter().filter_map(|place| place.seat.oracle()).all(Oracle::can_retrace)
    }

    /// When `state` was solved, in games where a winning move may go round in a circle.
    pub(crate) fn solved_at(&mut self, state: &State) -> Result<u64> {
        if self.machine.ending(state)?.is_some() {
            // An engine may see an ending as it makes the move, and keep nothing of the position.
            return Ok(0);
        } else if !self.rivals.is_standing_in() {
            let mut families = self.places[..self.families].iter_mut();
            if let Some(oracle) = families.find_map(|place| place.seat.covering(state)) {
                return oracle.solved_at(state);
            }
            let is_in_box = |place: usize| self.places[place].leader.role == Role::InBox;
            if self.demand.lessons.has_cycle || !self.searcher().is_some_and(is_in_box) {
                self.value(state)?;
            }
        }
        if let Some(time) = self.rivals.solved_at(state)? {
            return Ok(time);
        }
        let searcher = self.searcher().and_then(|place| self.places[place].seat.oracle_mut());
        searcher.map_or(Ok(0), |oracle| oracle.solved_at(state)).map(Rivals::after_all)
    }
}
