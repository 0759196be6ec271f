//! One thread's search on bitboards.

use super::Child;
use super::splitting::Splitter;
use crate::board::bitboards::Board;
use crate::board::bits::{Planes, Sites};
use caniwin_core::runtime::team::{Halt, Member};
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
    /// needed, and drops them. They are the options of `parent`, with `turn` to move in each.
    #[inline(always)]
    pub fn try_children(
        &mut self,
        parent: Key<Planes<S, P>>,
        first: usize,
        turn: usize,
        mut settles: impl FnMut(&mut Self, Child<S, P>) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        self.children[first..].sort_unstable();
        let count = self.children.len();
        let is_shared = self.member.claim(parent, count - first);
        let (mut next, mut result) = (first, Ok(false));
        while let (Some(&child), Ok(false)) = (self.children.get(next), &result) {
            // The first option is likely to settle the matter, so all threads help with that.
            let is_later = next > first && next < count;
            if is_shared && is_later && self.member.is_taken(Key { position: child.position, turn })
            {
                self.children.push(child);
            } else if !is_later || child != self.children[next - 1] {
                result = settles(self, child);
            }
            next += 1;
        }
        if is_shared {
            self.member.release(parent);
        }
        self.children.truncate(first);
        result
    }
}
