//! Who wins in normal play, where the players have different moves.

use smallvec::SmallVec;

use super::Child;
use super::worker::Worker;
use crate::board::bits::{Planes, Sites};
use caniwin_core::runtime::team::Halt;
use caniwin_core::runtime::transpositions::Key;

// The ranks of options that counting moves decides, for the player who chooses them.
const SURELY_WINNING: i32 = i32::MIN;
const SURELY_LOSING: i32 = i32::MAX;

impl<S: Sites, const P: usize> Worker<'_, '_, S, P> {
    /// An option in which `turn` is to move. Its rank is low where it looks good for the player who chose it.
    pub fn partisan_child(&self, position: Planes<S, P>, turn: usize) -> Child<S, P> {
        let [next, mover] =
            [turn, 1 - turn].map(|turn| self.board.players[turn].legal.count(position) as i32);
        if !self.board.only_uses_up {
            return Child { rank: next, position, extra: 0 };
        }
        let [own, other] = self.board.reserves(position, turn);
        let rank = match () {
            () if own.least > other.most => SURELY_LOSING,
            () if other.least >= own.most => SURELY_WINNING,
            () => {
                4 * ((own.least + own.most) as i32 - (other.least + other.most) as i32) + next
                    - mover
            }
        };
        Child { rank, position, extra: 0 }
    }

    pub fn wins(&mut self, position: Planes<S, P>, turn: usize) -> Result<bool, Halt> {
        let simplest = self.simplify(position)?;
        self.key_wins(Key { position: simplest, turn })
    }

    /// The key of an equal game. A part that whoever starts loses is worth 0, and is left out.
    fn simplify(&mut self, position: Planes<S, P>) -> Result<Planes<S, P>, Halt> {
        let board = self.board;
        // Such games are mostly settled by counting moves, which costs less than finding parts.
        if board.only_uses_up && !board.has_walls {
            return Ok(board.key(board.alive(position)));
        }
        let mut parts = SmallVec::<[Planes<S, P>; 16]>::new();
        board.each_part(position, |part| parts.push(part));
        let is_sum = parts.len() > 1;
        let (mut kept, mut keys) = (Planes::NONE, SmallVec::<[Planes<S, P>; 16]>::new());
        for part in parts {
            let key = board.key(part);
            if !is_sum
                || self.key_wins(Key { position: key, turn: 0 })?
                || self.key_wins(Key { position: key, turn: 1 })?
            {
                kept |= part;
                keys.push(key);
            }
        }
        Ok(if board.has_walls {
            lined_up(&mut keys, board.sites).unwrap_or(kept)
        } else {
            board.key(kept)
        })
    }

    fn key_wins(&mut self, key: Key<Planes<S, P>>) -> Result<bool, Halt> {
        if let Some(known) = self.table.get(key) {
            return Ok(known == 1);
        }
        self.member.enter()?;
        let (Key { position, turn }, first, since) = (key, self.children.len(), self.member.nodes);
        let board = self.board;
        let mut wins = false;
        board.players[turn].each_move(position, |choice| {
            let child = self.partisan_child(choice.apply(position), 1 - turn);
            wins |= child.rank == SURELY_WINNING;
            self.children.extend((child.rank < SURELY_LOSING).then_some(child));
        });

        // Every option is looked up before any is searched.
        let end = if wins { first } else { self.children.len() };
        for index in first..end {
            self.children[index].position = self.simplify(self.children[index].position)?;
            self.table.prefetch(Key { position: self.children[index].position, turn: 1 - turn });
        }
        let mut kept = first;
        for index in first..end {
            match self.table.get(Key { position: self.children[index].position, turn: 1 - turn }) {
                Some(known) => wins |= known == 0,
                None => {
                    self.children[kept] = self.children[index];
                    kept += 1;
                }
            }
        }
        self.children.truncate(if wins { first } else { kept });
        wins |= self.try_children(first, 1 - turn, |worker, child| {
            Ok(!worker.key_wins(Key { position: child.position, turn: 1 - turn })?)
        })?;
        self.member.learn(key, since, |_| wins.into());
        Ok(wins)
    }
}

/// The parts of a line in order, with a wall between each two, so that their places don't matter.
/// `None` if they don't fit.
fn lined_up<S: Sites, const P: usize>(
    parts: &mut [Planes<S, P>],
    sites: u32,
) -> Option<Planes<S, P>> {
    parts.sort_unstable();
    let (mut line, mut length) = (Planes::NONE, 0);
    for part in parts {
        let last = Some(length + part.sites().highest()).filter(|&last| last < sites)?;
        line |= part.map(|plane| plane << length);
        length = last + 2;
    }
    Some(line)
}
