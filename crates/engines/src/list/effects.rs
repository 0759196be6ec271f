//! What a move does to the length and the sum of a list.

use super::blind::BlindMove;
use super::picks::Picks;
use caniwin_ir::linear::Linear;
use caniwin_lang::{Builtin, Expr, Op, Type};

const MOST_NEW_ITEMS: usize = 64;

/// What moves can do to the length of the list. Each allows those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lengths {
    Kept,
    Shrinking,
    Growing,
}

/// An upper bound on a length: `lists` times that of the old list, plus `added`, less `removed`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Size {
    lists: usize,
    added: usize,
    removed: usize,
    may_be_less: bool,
}

impl Lengths {
    /// For a move that leaves `list`, unless it may add more than a few items.
    pub fn of(list: &Expr, picks: &Picks) -> Option<Self> {
        let size = Size::of(list, picks)?;
        (size.lists <= 1 && size.added <= MOST_NEW_ITEMS).then_some(())?;
        Some(if size.added > size.removed {
            Self::Growing
        } else if size.lists == 1 && size.added == size.removed && !size.may_be_less {
            Self::Kept
        } else {
            Self::Shrinking
        })
    }
}

impl Size {
    fn of(list: &Expr, picks: &Picks) -> Option<Self> {
        if let Some(left_out) = picks.left_out(list) {
            return Some(Self { lists: 1, removed: left_out.len(), ..Self::default() });
        }
        let of = |expr| Self::of(expr, picks);
        match (&list.op, &list.args[..]) {
            _ if picks.is_every_index(list) => Some(Self { lists: 1, ..Self::default() }),
            (Op::List | Op::Yield, items) => Some(Self { added: items.len(), ..Self::default() }),
            (Op::Call(Builtin::Sorted) | Op::Reversed | Op::Let(_), [.., inner]) => of(inner),
            (Op::Concat, pieces) => {
                pieces.iter().try_fold(Self::default(), |all, piece| Some(all.plus(of(piece)?)))
            }
            (Op::If, [_, then, otherwise]) => Some(of(then)?.either(of(otherwise)?)),
            (Op::Filter, [_, body]) => Some(Self { may_be_less: true, ..of(body)? }),
            (Op::For(_), [source, body]) => {
                let (rounds, each) = (of(source)?, of(body)?);
                let may_be_less = rounds.may_be_less || each.may_be_less;
                (each.lists == 0 && each.added == 1).then_some(Self { may_be_less, ..rounds })
            }
            _ => None,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            lists: self.lists + other.lists,
            added: self.added + other.added,
            removed: self.removed + other.removed,
            may_be_less: self.may_be_less || other.may_be_less,
        }
    }

    fn either(self, other: Self) -> Self {
        Self {
            lists: self.lists.max(other.lists),
            added: self.added.max(other.added),
            removed: self.removed.min(other.removed),
            may_be_less: self.may_be_less || self != other,
        }
    }
}

/// Whether the new items of `list` add up to no more than those it leaves out, if none is negative.
pub(super) fn never_raises_sum(list: &Expr, blind: &BlindMove) -> bool {
    let picks = &blind.picks;
    let (mut pending, mut added, mut removed) = (vec![list], Linear::default(), Vec::new());
    while let Some(piece) = pending.pop() {
        match (picks.left_out(piece), &piece.op) {
            (Some(indices), _) => removed.extend(indices.iter().filter_map(|at| picks.index(at))),
            (_, Op::Concat | Op::Reversed | Op::Call(Builtin::Sorted)) => {
                pending.extend(&piece.args);
            }
            (_, Op::List) if piece.ty == Type::ints() => {
                for item in &piece.args {
                    added = added.plus(&picks.constants.linear(item), 1);
                }
            }
            _ => return false,
        }
    }
    let is_natural = |term: &Expr| {
        blind.loops.iter().any(|own| {
            term.op == Op::Local(own.slots[0])
                && own.source.op == Op::Range
                && picks.constants.int(&own.source.args[0]).is_some_and(|low| low >= 0)
        })
    };
    added.constant <= 0
        && added.terms.iter().all(|&(term, multiple)| match picks.item(term) {
            Some(slot) => multiple <= removed.contains(&slot).into(),
            None => multiple < 0 && is_natural(term),
        })
}
