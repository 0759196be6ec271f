//! Games that don't split: those with endings, scores or misère play.
//!
//! Threats only suggest which moves to try. Every ending that a value rests on is tested in full.

use super::Child;
use super::worker::Worker;
use crate::board::bitboards::Move;
use crate::board::bits::{Planes, Sites};
use caniwin_core::runtime::team::Halt;
use caniwin_core::runtime::transpositions::{Key, Knowledge};
use caniwin_core::values::Outcome;

/// No score may come near this, so that two bounds fit one entry of the table.
pub const LARGEST_SCORE: i32 = i16::MAX as i32;

/// What the values of a game are.
#[derive(Clone, Copy)]
pub struct Stakes {
    /// No value is beyond this, on either side.
    pub most: i32,
    /// For a player with no move, beside the payoff.
    pub stuck: i32,
}

/// The least and the greatest that a value can be, or that is of interest.
#[derive(Clone, Copy)]
pub struct Window {
    pub low: i32,
    pub high: i32,
}

impl Window {
    fn from_knowledge(known: Knowledge) -> Self {
        Self { low: (known as i16).into(), high: ((known >> 16) as i16).into() }
    }

    fn knowledge(self) -> Knowledge {
        Knowledge::from(self.low as u16) | Knowledge::from(self.high as u16) << 16
    }

    fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// For the opponent, after a move that scores `gain`.
    pub fn after(self, gain: i32) -> Self {
        Self { low: gain - self.high, high: gain - self.low }
    }
}

impl<S: Sites, const P: usize> Worker<'_, '_, S, P> {
    /// The sites where one more fact would let `turn` win by moving.
    fn threats(&self, position: Planes<S, P>, turn: usize) -> S {
        let board = self.board;
        let wins = board.players[board.next(turn)]
            .endings
            .iter()
            .filter(|(result, _)| *result == Outcome::Loss);
        wins.fold(S::NONE, |all, (_, patterns)| all | patterns.gaps(position))
            & (position & board.used_up).sites()
    }

    /// Whether `turn` has a move at one of `threats` that wins at once.
    #[inline(always)]
    fn wins_at_once(&self, position: Planes<S, P>, turn: usize, threats: S) -> bool {
        let (board, mut wins) = (self.board, false);
        if !threats.is_empty() {
            board.players[turn].each_move(position, |choice| {
                let is_aimed = !wins && !(choice.set.sites() & threats).is_empty();
                wins |= is_aimed
                    && board.players[board.next(turn)].ending(choice.apply(position))
                        == Some(Outcome::Loss);
            });
        }
        wins
    }

    /// Moves that score, make threats and leave few replies go first.
    pub fn scored_child(
        &self,
        position: Planes<S, P>,
        turn: usize,
        choice: &Move<S, P>,
    ) -> Child<S, P> {
        let (board, position) = (self.board, choice.apply(position));
        let outlook = match board.is_decided_by_moves {
            true => -(board.players[board.next(turn)].legal.count(position) as i32),
            false => 64 * self.threats(position, turn).count() as i32 + choice.promise,
        };
        Child { rank: -(256 * choice.gain + outlook), position, extra: choice.gain }
    }

    /// What a move is worth to `turn`, who makes it. Outside `window`, it is only a bound.
    pub fn worth(
        &mut self,
        child: Child<S, P>,
        turn: usize,
        window: Window,
        stakes: Stakes,
    ) -> Result<i32, Halt> {
        let next = self.board.next(turn);
        match self.board.players[next].ending(child.position) {
            Some(result) => Ok(-(result as i32)),
            None => Ok(child.extra
                - self.value(child.position, next, window.after(child.extra), stakes)?),
        }
    }

    /// Of a position that is not over. Outside `window`, it is only a bound.
    pub fn value(
        &mut self,
        position: Planes<S, P>,
        turn: usize,
        window: Window,
        stakes: Stakes,
    ) -> Result<i32, Halt> {
        let key = Key { position: self.board.key(self.board.alive(position)), turn };
        self.key_value(key, window, stakes)
    }

    fn key_value(
        &mut self,
        key: Key<Planes<S, P>>,
        window: Window,
        stakes: Stakes,
    ) -> Result<i32, Halt> {
        let anything = Window { low: -stakes.most, high: stakes.most };
        let known = self.table.get(key).map_or(anything, Window::from_knowledge);
        if known.low >= window.high || known.low == known.high {
            return Ok(known.low);
        } else if known.high <= window.low {
            return Ok(known.high);
        }
        let (window, since) = (window.meet(known), self.member.nodes);
        let best = self.best_worth(key, window, stakes)?;
        let low = if best > window.low { best } else { known.low };
        let found = Window { low, high: if best < window.high { best } else { known.high } };
        self.member.learn(key, since, |known| {
            known.map_or(found, |known| Window::from_knowledge(known).meet(found)).knowledge()
        });
        Ok(best)
    }

    fn best_worth(
        &mut self,
        key: Key<Planes<S, P>>,
        window: Window,
        stakes: Stakes,
    ) -> Result<i32, Halt> {
        self.member.enter()?;
        let (board, Key { position, turn }, first) = (self.board, key, self.children.len());
        let (mover, next) = (&board.players[turn], board.next(turn));
        if self.wins_at_once(position, turn, self.threats(position, turn)) {
            return Ok(Outcome::Win as i32);
        }
        let (dangers, mut best) = (self.threats(position, next), None);
        mover.each_move(position, |choice| {
            let after = choice.apply(position);
            if let Some(result) = board.players[next].ending(after) {
                best = best.max(Some(-(result as i32)));
            } else if self.wins_at_once(after, next, dangers & !choice.set.sites()) {
                best = best.max(Some(Outcome::Loss as i32));
            } else {
                let mut child = self.scored_child(position, turn, choice);
                child.position = board.key(board.alive(after));
                self.table.prefetch(Key { position: child.position, turn: next });
                self.children.push(child);
            }
        });
        if best.is_none() && self.children.len() == first {
            let payoff = mover
                .payoff
                .iter()
                .filter(|term| position.includes(term.need))
                .map(|term| term.gain);
            return Ok(stakes.stuck + payoff.sum::<i32>());
        }

        // Every option is looked up before any is searched.
        let mut best = best.unwrap_or(-stakes.most);
        for child in &self.children[first..] {
            let known = self.table.get(Key { position: child.position, turn: next });
            best = known
                .map_or(best, |known| best.max(child.extra - Window::from_knowledge(known).high));
        }
        if best >= window.high {
            self.children.truncate(first);
        }
        self.try_children(key, first, next, |worker, child| {
            let rest = Window { low: window.low.max(best), ..window }.after(child.extra);
            best = best.max(
                child.extra
                    - worker.key_value(
                        Key { position: child.position, turn: next },
                        rest,
                        stakes,
                    )?,
            );
            Ok(best >= window.high)
        })?;
        Ok(best)
    }
}
