//! One thread's search on bitboards.

use super::Child;
use super::splitting::Splitter;
use crate::board::bitboards::Board;
use crate::board::bits::{Planes, Sites};
use caniwin_core::runtime::team::{Halt, Member, Tries};
use caniwin_core::runtime::transpositions::{Key, Table};

pub struct Worker<'a, 'team, S, const P: usize> {
    pub board: &'a Board<S, P>,
    pub table: &'team Table<Planes<S, P>>,
    pub member: &'a mut Member<'team, Planes<S, P>>,
    /// The options of every position on the way down.
    pub children: Vec<Child<S, P>>,
    pub splitter: Splitter<S, P>,
}

impl<'a, 'team, S: Sites, const P: usize> Worker<'a, 'team, S, P> {
    pub fn new(board: &'a Board<S, P>, member: &'a mut Member<'team, Planes<S, P>>) -> Self {
        let (children, splitter) = (Vec::new(), Splitter::new(member.budget()));
        Self { board, table: member.table, member, children, splitter }
    }

    /// Tries the children from `first` on in order of rank, until `settles` says that no more are
    /// needed, and drops them. `turn` is to move in each.
    #[inline(always)]
    pub fn try_children(
        &mut self,
        first: usize,
        turn: usize,
        mut settles: impl FnMut(&mut Self, Child<S, P>) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        let key = |child: &Child<S, P>| Key { position: child.position, turn };
        self.children[first..].sort_unstable();
        let mut is_settled = false;
        for place in first..self.children.len() {
            if place > first && self.children[place] == self.children[place - 1] {
                continue;
            }
            let (rest, trail) = (&mut self.children[place..], &mut self.member.trail);
            let tries = Tries { failed: place - first, left: rest.len() };
            if trail.is_shared() {
                let chosen = trail.choose(&Vec::from_iter(rest.iter().map(key)), tries);
                rest[..=chosen].rotate_right(1);
            } else {
                trail.descend(key(&rest[0]), tries);
            }
            is_settled = settles(self, self.children[place])?;
            self.member.trail.ascend();
            if is_settled {
                break;
            }
        }
        self.children.truncate(first);
        Ok(is_settled)
    }
}
