//! The loops of a move that pick items of a list by their indices.

use caniwin_ir::linear::Constants;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// What the clauses read so far say of the indices. Each is known by the slot of its variable.
#[derive(Clone)]
pub(super) struct Picks<'a> {
    /// The list.
    pub field: usize,
    pub constants: &'a Constants,
    pub loops: Vec<IndexLoop>,
    pub orders: Vec<Order>,
    /// Pairs that a condition keeps apart.
    unequal: Vec<[usize; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct IndexLoop {
    pub slot: usize,
    /// How many indices it leaves out at each end of the list.
    pub skipped_first: usize,
    pub skipped_last: usize,
}

/// One index is below another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Order {
    pub lower: usize,
    pub higher: usize,
}

/// An integer as a distance from a place in the list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Start(i64),
    Length(i64),
    Pick { slot: usize, offset: i64 },
}

impl<'a> Picks<'a> {
    pub fn new(field: usize, constants: &'a Constants) -> Self {
        Self { field, constants, loops: Vec::new(), orders: Vec::new(), unequal: Vec::new() }
    }

    pub fn is_list(&self, expr: &Expr) -> bool {
        expr.op == Op::Field(self.field)
    }

    /// The slot of `expr`, if it is an index.
    pub fn index(&self, expr: &Expr) -> Option<usize> {
        let mut slots = self.loops.iter().map(|pick| pick.slot);
        slots.find(|&slot| expr.op == Op::Local(slot))
    }

    /// The slot of `i`, if `expr` is `a[i]`.
    pub fn item(&self, expr: &Expr) -> Option<usize> {
        match (&expr.op, &expr.args[..]) {
            (Op::Index, [list, index]) if self.is_list(list) => self.index(index),
            _ => None,
        }
    }

    /// Only spellings that can't fail are read, since derived rules leave them out.
    pub fn place(&self, expr: &Expr) -> Option<Place> {
        if expr.ty != Type::Int {
            return None;
        } else if let Some(distance) = self.constants.int(expr) {
            return Some(Place::Start(distance));
        }
        let small = |expr| self.constants.int(expr).filter(|offset| (-64..=64).contains(offset));
        let (origin, offset) = match (&expr.op, &expr.args[..]) {
            (Op::Arith(Arith::Sub), [origin, offset]) => (origin, -small(offset)?),
            (Op::Arith(Arith::Add), [origin, offset] | [offset, origin])
                if let Some(offset) = small(offset) =>
            {
                (origin, offset)
            }
            _ => (expr, 0),
        };
        if origin.op == Op::Call(Builtin::Len) && self.is_list(&origin.args[0]) {
            return Some(Place::Length(offset));
        }
        Some(Place::Pick { slot: self.index(origin)?, offset })
    }

    /// The first and last value of a loop over a range, in either direction.
    fn ends(&self, source: &Expr) -> Option<[Place; 2]> {
        match (&source.op, &source.args[..]) {
            (Op::Reversed, [range]) => self.ends(range),
            (Op::Range, [low, high]) => Some([self.place(low)?, self.place(high)?]),
            _ => None,
        }
    }

    pub fn is_every_index(&self, source: &Expr) -> bool {
        self.ends(source) == Some([Place::Start(0), Place::Length(-1)])
    }

    /// Takes note of a loop if all its values are indices, and says whether they are.
    pub fn enter_loop(&mut self, slot: usize, source: &Expr) -> bool {
        let Some([first, last]) = self.ends(source) else { return false };
        let mut pick = IndexLoop { slot, skipped_first: 0, skipped_last: 0 };
        let mut orders = Vec::new();
        match first {
            Place::Start(skipped @ 0..64) => pick.skipped_first = skipped as usize,
            Place::Pick { slot: lower, offset: 1 } => {
                orders.push(Order { lower, higher: slot });
            }
            _ => return false,
        }
        match last {
            Place::Length(offset @ -64..0) => pick.skipped_last = (-1 - offset) as usize,
            Place::Pick { slot: higher, offset: -1 } => {
                orders.push(Order { lower: slot, higher });
            }
            _ => return false,
        }
        self.loops.push(pick);
        self.orders.extend(orders);
        true
    }

    /// Takes note of a condition that holds from here on, and says whether it orders two indices.
    pub fn assume(&mut self, condition: &Expr) -> bool {
        let (Op::Compare(relation), [left, right]) = (&condition.op, &condition.args[..]) else {
            return false;
        };
        let (Some(left), Some(right)) = (self.index(left), self.index(right)) else { return false };
        let order = match relation {
            Compare::Lt => Order { lower: left, higher: right },
            Compare::Gt => Order { lower: right, higher: left },
            Compare::Ne => {
                self.unequal.push([left, right]);
                return false;
            }
            Compare::Eq | Compare::Le | Compare::Ge => return false,
        };
        if !self.orders.contains(&order) {
            self.orders.push(order);
        }
        true
    }

    pub fn is_below(&self, lower: usize, higher: usize) -> bool {
        let mut reached = vec![lower];
        for _ in &self.orders {
            let is_next =
                |order: &&Order| reached.contains(&order.lower) && !reached.contains(&order.higher);
            let next = self.orders.iter().find(is_next);
            reached.extend(next.map(|order| order.higher));
        }
        reached[1..].contains(&higher)
    }

    /// Whether these are all indices, and no two can be equal.
    pub fn are_distinct(&self, indices: &[Expr]) -> bool {
        let slots: Option<Vec<usize>> = indices.iter().map(|index| self.index(index)).collect();
        let differ = |one: usize, other: usize| {
            self.is_below(one, other)
                || self.is_below(other, one)
                || self.unequal.contains(&[one, other])
                || self.unequal.contains(&[other, one])
        };
        slots.is_some_and(|slots| {
            (0..slots.len()).all(|at| slots[..at].iter().all(|&other| differ(slots[at], other)))
        })
    }
}
