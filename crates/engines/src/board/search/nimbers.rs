//! Impartial games in normal play, part by part.
//!
//! Rather than find the value of every option, it asks whether a part has one given value. That
//! fails as soon as one option has the value, as in the method of Lemoine and Viennot.

use std::ops::Range;

use super::Child;
use super::worker::Worker;
use crate::board::bitboards::BATCH;
use crate::board::bits::{Planes, Sites};
use caniwin_core::runtime::numbers;
use caniwin_core::runtime::team::Halt;
use caniwin_core::runtime::transpositions::{Key, Knowledge};

/// Marks knowledge whose other bits are the value. Without it, they are values that the part doesn't have.
const EXACT: Knowledge = 1 << VALUE_BITS;
const VALUE_BITS: u32 = 31;
const RANK_OF_EXCLUDED_VALUE: i32 = -100;

/// Whether a part has `value`, if that is known.
#[inline(always)]
fn verdict(known: Knowledge, value: u32) -> Option<bool> {
    if known & EXACT != 0 {
        Some(known ^ EXACT == value)
    } else {
        (known & bit(value) != 0).then_some(false)
    }
}

#[inline(always)]
fn bit(value: u32) -> Knowledge {
    if value < VALUE_BITS { 1 << value } else { 0 }
}

/// A part is likelier to have `value` for each other value that it is known not to have. A smaller
/// one counts twice, as it would have to be ruled out too.
#[inline(always)]
fn rank_of_knowledge(known: Knowledge, value: u32) -> i32 {
    let smaller = known & bit(value).wrapping_sub(1);
    RANK_OF_EXCLUDED_VALUE * (known.count_ones() + smaller.count_ones()) as i32
}

impl<S: Sites, const P: usize> Worker<'_, '_, S, P> {
    /// A position as its largest part, plus the Nim heap that the others add up to.
    pub fn reduce(&mut self, position: Planes<S, P>) -> Result<Child<S, P>, Halt> {
        let first = self.children.len();
        self.children.push(Child { rank: 0, position, extra: 0 });
        self.reduce_children(first..first + 1)?;
        Ok(self.children.remove(first))
    }

    /// Of at most one batch.
    #[inline(always)]
    fn reduce_children(&mut self, places: Range<usize>) -> Result<(), Halt> {
        let outer = self.splitter.waiting.len();
        self.splitter.split(
            self.board,
            self.table,
            &mut self.children[places.clone()],
            places.start,
        );
        for index in outer..self.splitter.waiting.len() {
            let part = self.splitter.waiting[index];
            let value = self.nimber_of_part(part.key)? as i32;
            self.children[part.child].extra ^= value;
            self.splitter.remember(part.as_it_lies, value);
        }
        self.splitter.waiting.truncate(outer);
        Ok(())
    }

    pub fn nimber(&mut self, position: Planes<S, P>) -> Result<u32, Halt> {
        let Child { position, extra, .. } = self.reduce(position)?;
        Ok(self.nimber_of_part(position)? ^ extra as u32)
    }

    pub fn has_nimber(&mut self, reduced: Child<S, P>, value: u32) -> Result<bool, Halt> {
        self.part_has(reduced.position, value ^ reduced.extra as u32)
    }

    #[inline]
    fn nimber_of_part(&mut self, part: Planes<S, P>) -> Result<u32, Halt> {
        let known = self.knowledge(part);
        if known & EXACT != 0 {
            return Ok(known ^ EXACT);
        }
        let since = self.member.nodes;
        for value in (0..VALUE_BITS).filter(|&value| verdict(known, value).is_none()) {
            if !self.has_option(part, value)? {
                self.member.learn(Key::impartial(part), since, |_| EXACT | value);
                return Ok(value);
            }
        }
        self.large_nimber(part)
    }

    #[inline(always)]
    fn knowledge(&self, part: Planes<S, P>) -> Knowledge {
        self.table.get(Key::impartial(part)).unwrap_or(0)
    }

    /// By the definition, for values that the table can't rule out one by one.
    #[cold]
    fn large_nimber(&mut self, part: Planes<S, P>) -> Result<u32, Halt> {
        let (since, mut options) = (self.member.nodes, Vec::new());
        self.board.players[0].each_move(part, |choice| options.push(choice.apply(part)));
        let values: Vec<i64> = options
            .into_iter()
            .map(|option| self.nimber(option).map(i64::from))
            .collect::<Result<_, _>>()?;
        let value = numbers::mex(&values) as u32;
        self.member.learn(Key::impartial(part), since, |_| EXACT | value);
        Ok(value)
    }

    fn part_has(&mut self, part: Planes<S, P>, value: u32) -> Result<bool, Halt> {
        if let Some(verdict) = verdict(self.knowledge(part), value) {
            return Ok(verdict);
        } else if value >= VALUE_BITS {
            return Ok(self.nimber_of_part(part)? == value);
        }
        let since = self.member.nodes;
        if self.has_option(part, value)? {
            return Ok(false);
        }
        // The part's value is the least that no option has, so it is at most `value`.
        let mut least = value;
        for smaller in 0..value {
            let known =
                self.table.get(Key::impartial(part)).and_then(|known| verdict(known, smaller));
            if known.map_or_else(|| self.has_option(part, smaller).map(|has| !has), Ok)? {
                least = smaller;
                break;
            }
        }
        self.member.learn(Key::impartial(part), since, |_| EXACT | least);
        Ok(least == value)
    }

    /// Whether some option of a part has `value`.
    fn has_option(&mut self, part: Planes<S, P>, value: u32) -> Result<bool, Halt> {
        self.member.enter()?;
        let (board, first, since) = (self.board, self.children.len(), self.member.nodes);
        board.players[0].each_move(part, |choice| {
            self.children.push(Child { rank: 0, position: choice.apply(part), extra: 0 })
        });
        let end = self.children.len();

        // Every option is looked up before any is searched. Mostly that settles it, well before the last.
        let (mut reached, mut kept) = (0, first);
        for index in first..end {
            if (index - first) % BATCH == 0 {
                if reached & bit(value) != 0 {
                    break;
                }
                self.reduce_children(index..end.min(index + BATCH))?;
            }
            let child = self.children[index];
            let known = if child.position.is_empty() {
                EXACT
            } else {
                self.table.get(Key::impartial(child.position)).unwrap_or(0)
            };
            if known & EXACT != 0 {
                reached |= bit(known ^ EXACT ^ child.extra as u32);
            } else if verdict(known, value ^ child.extra as u32).is_none() {
                let rank = child.rank + rank_of_knowledge(known, value ^ child.extra as u32);
                self.children[kept] = Child { rank, ..child };
                kept += 1;
            }
        }
        self.children.truncate(if reached & bit(value) != 0 { first } else { kept });
        self.splitter.rank(board, &mut self.children[first..]);
        if self.try_children(first, 0, |worker, child| worker.has_nimber(child, value))? {
            reached |= bit(value);
        }
        self.member.learn(Key::impartial(part), since, |known| {
            known.map_or(reached, |known| if known & EXACT != 0 { known } else { known | reached })
        });
        Ok(reached & bit(value) != 0)
    }
}
