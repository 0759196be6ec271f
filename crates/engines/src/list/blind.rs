//! Whether rules ignore the order of a list's items.
//!
//! Reorder the list, and let each picked index follow its item. An expression is *blind* if its
//! value then stays the same. It is a *bag* if it keeps its items, perhaps in another order.

use super::picks::Picks;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Builtin, Clause, Expr, MoveRule, Op, Type};

/// Functions whose result doesn't depend on the order of their first argument.
const SYMMETRIC: &[Builtin] = &[
    Builtin::Len,
    Builtin::Count,
    Builtin::Sum,
    Builtin::Xor,
    Builtin::Min,
    Builtin::Max,
    Builtin::Gcd,
    Builtin::Any,
    Builtin::All,
    Builtin::Mex,
    Builtin::Distinct,
    Builtin::Sorted,
];

/// A move that is blind, but for the order that it may ask of its indices.
pub(super) struct BlindMove<'a> {
    pub picks: Picks<'a>,
    /// Those that are not over indices. A `let` clause is a loop over one value.
    pub loops: Vec<Loop>,
    pub conditions: Vec<Expr>,
    /// The items after the move, if it changes the list.
    pub list: Option<Expr>,
    /// What it writes to other fields, and its score.
    pub results: Vec<Expr>,
}

pub(super) struct Loop {
    pub slots: Vec<usize>,
    pub source: Expr,
}

impl<'a> BlindMove<'a> {
    pub fn read(rule: &MoveRule, picks: Picks<'a>) -> Option<Self> {
        let (loops, conditions, results) = Default::default();
        let mut read = Self { picks, loops, conditions, list: None, results };
        for clause in &rule.clauses {
            if !read.picks.is_idle(clause, rule) {
                read.clause(clause)?;
            }
        }
        let (to_list, to_others): (Vec<_>, Vec<_>) =
            rule.assignments().iter().partition(|assignment| assignment.field == read.picks.field);
        if !to_list.is_empty() {
            read.list = Some(read.picks.new_list(&to_list).filter(|list| read.picks.is_bag(list))?);
        }
        // Writing a cell of another list can fail, which the analysis of faults doesn't see.
        for assignment in to_others {
            read.results.push(read.picks.blind(&assignment.value)?);
            assignment.cells.is_empty().then_some(())?;
        }
        if let Some(score) = &rule.score {
            read.results.push(read.picks.blind(score)?);
        }
        Some(read)
    }

    fn clause(&mut self, clause: &Clause) -> Option<()> {
        match clause {
            Clause::For(slots, source) if self.picks.enter_loop(slots[0], source) => {}
            Clause::For(slots, source) => {
                let source = self.picks.with_rests(source);
                self.picks.is_bag(&source).then_some(())?;
                self.loops.push(Loop { slots: slots.clone(), source });
            }
            Clause::Let(slot, value) => {
                let (ty, span) = (Type::list(value.ty.clone()), value.span);
                let source = Expr::new(Op::List, [self.picks.blind(value)?], ty, span);
                self.loops.push(Loop { slots: vec![*slot], source });
            }
            Clause::If(condition) => {
                for conjunct in condition.conjuncts() {
                    if !self.picks.assume(conjunct) {
                        self.conditions.push(self.picks.blind(conjunct)?);
                    }
                }
            }
        }
        Some(())
    }
}

impl Picks<'_> {
    /// `expr` in its usual spelling, if it is blind.
    pub fn blind(&self, expr: &Expr) -> Option<Expr> {
        Some(self.with_rests(expr)).filter(|expr| self.is_blind(expr))
    }

    fn is_blind(&self, expr: &Expr) -> bool {
        let all_blind = |args: &[Expr]| args.iter().all(|arg| self.is_blind(arg));
        let is_index = |expr: &Expr| self.index(expr).is_some();
        match (&expr.op, &expr.args[..]) {
            _ if self.item(expr).is_some() => true,
            _ if self.is_list(expr) || is_index(expr) => false,
            (Op::Compare(Compare::Eq | Compare::Ne), sides) if sides.iter().all(is_index) => true,
            (Op::Call(builtin), [items, others @ ..]) if SYMMETRIC.contains(builtin) => {
                self.is_bag(items) && all_blind(others)
            }
            (Op::ToSet, [items]) => self.is_bag(items),
            (Op::Contains, [item, items]) => self.is_blind(item) && self.is_bag(items),
            (_, args) => all_blind(args),
        }
    }

    fn is_bag(&self, expr: &Expr) -> bool {
        let all_bags = |args: &[Expr]| args.iter().all(|arg| self.is_bag(arg));
        match (&expr.op, &expr.args[..]) {
            _ if self.left_out(expr).is_some() => true,
            (Op::Concat | Op::Reversed, pieces) => all_bags(pieces),
            (Op::If | Op::Filter | Op::Let(_), [first, bodies @ ..]) => {
                self.is_blind(first) && all_bags(bodies)
            }
            (Op::For(slots), [source, body]) if self.is_every_index(source) => {
                let mut inner = self.clone();
                inner.enter_loop(slots[0], source) && inner.is_bag(body)
            }
            (Op::For(_), source_and_body) => all_bags(source_and_body),
            _ => self.is_blind(expr),
        }
    }
}
