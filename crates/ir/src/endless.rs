//! Rules under which play can't end, and can't come back either, so that no search would finish.

use std::sync::Arc;

use super::runaway::ADVICE;
use super::termination::Side;
use super::{Facts, is_modest};
use caniwin_core::runtime::{Error, ErrorKind, Result};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::interval_arithmetic::binary;
use caniwin_lang::{Declaration, Expr, Extent, Instance, Interval, MoveRule, Op, State, Type};

/// Fails if, from `start` on, no ending can hold and the player to move can always take one field
/// farther the same way. Then no position is won or lost, and there is no last one to show a draw.
pub fn require_some_end(instance: &Arc<Instance>, start: &State) -> Result<()> {
    let program = &instance.program;
    let is_scalar = |field: &Declaration| matches!(field.ty, Type::Int | Type::Bool);
    if !program.fields().all(is_scalar) || program.splits() || !is_modest(program) {
        return Ok(());
    }
    let facts = Facts::new(instance, &Extent::all_of(start));
    let mut ways = program.fields().flat_map(|field| Side::BOTH.map(|side| (field, side)));
    match ways.find(|&(field, side)| facts.can_always_move(field, side)) {
        Some((field, side)) if !facts.may_reach_an_ending() => {
            let (game, name, side) = (&program.name, &field.name, side.name());
            let cause = format!(
                "in {game}, play never ends: `{name}` has no {side} bound, so there is always a move"
            );
            Err(Error::new(ErrorKind::Rules, cause).with_note(ADVICE))
        }
        _ => Ok(()),
    }
}

impl Facts {
    /// Whether in every position each player has a move that takes `field` towards `side`.
    fn can_always_move(&self, field: &Declaration, side: Side) -> bool {
        let range = self.instance.ranges[field.index];
        let is_open = match side {
            Side::Upper => range.high == i64::MAX,
            Side::Lower => range.low == i64::MIN,
        };
        let drives = |rule: &MoveRule, changes: &[Interval]| {
            let change = changes[field.index];
            let is_free =
                |other| other == field.index || self.instance.ranges[other] == Interval::ALL;
            !change.is_empty()
                && side.steps().covers(change)
                && rule.assignments().iter().all(|assignment| is_free(assignment.field))
        };
        let has_move = |turn| {
            let mut rules = self.instance.program.moves.iter().zip(&self.changes);
            rules.any(|(rule, changes)| drives(rule, changes) && self.always_passes(rule, turn))
        };
        field.ty == Type::Int
            && is_open
            && !self.is_bounded(field, side)
            && has_move(0)
            && has_move(1)
    }

    /// Whether the clauses of `rule` let some move through in every position, on this `turn`.
    fn always_passes(&self, rule: &MoveRule, turn: i64) -> bool {
        let has_items = |source: &Expr| match source.op {
            Op::Range => self.always_compares(Compare::Le, &source.args, turn),
            Op::Const(_) | Op::List | Op::Param(_) => self.extent(source).len.low > 0,
            _ => false,
        };
        rule.loops().all(|(_, source)| has_items(source))
            && rule.conditions().all(|condition| match condition.op {
                Op::Compare(op) => self.always_compares(op, &condition.args, turn),
                _ => false,
            })
    }

    /// A clause is judged given those before it, which is sound once they always hold too.
    fn always_compares(&self, op: Compare, sides: &[Expr], turn: i64) -> bool {
        let range = |expr: &Expr| {
            if expr.op == Op::Turn { Interval::point(turn) } else { self.range(expr) }
        };
        let (a, b) = (range(&sides[0]), range(&sides[1]));
        let holds = match op {
            Compare::Eq => a.count() == 1 && a == b,
            Compare::Ne => a.meet(b).is_empty(),
            Compare::Lt | Compare::Le => op.apply(a.high, b.low),
            Compare::Gt | Compare::Ge => op.apply(a.low, b.high),
        };
        holds && sides[0].ty == Type::Int && !a.is_empty() && !b.is_empty()
    }

    /// The box leaves out the positions where play ends, so this looks one move beyond it.
    fn may_reach_an_ending(&self) -> bool {
        let program = &self.instance.program;
        let reach = |field: &Declaration| {
            let changes = self.changes.iter().map(|changes| changes[field.index]);
            let change = changes.fold(Interval::point(0), Interval::join);
            Extent::inside(binary(Arith::Add, self.fields[field.index].items, change).0, &field.ty)
        };
        self.may_end_in(&Vec::from_iter(program.fields().map(reach)))
    }
}
