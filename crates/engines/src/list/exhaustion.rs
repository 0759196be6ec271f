//! Endings that only say that whoever takes the last counter wins.
//!
//! If such an ending holds only where no move is left, normal play gives the same result without it.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::inline;
use caniwin_core::runtime::Budget;
use caniwin_core::values::Outcome;
use caniwin_ir::Facts;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{
    Builtin, Expr, Extent, Instance, Interval, Machine, Op, Program, State, Value, Who,
};

/// Whether every ending of `program` could be left out, for a start that is not empty and has no
/// negative item. `heap` is the game of one item.
pub(super) fn endings_are_idle(program: &Program, heap: &Arc<Instance>, budget: &Budget) -> bool {
    let all_say_exhausted = program.endings.iter().all(|ending| {
        matches!(ending.who, Who::Mover | Who::Next)
            && program.result_of(ending, 0) == Outcome::Loss
            && says_exhausted(&inline::expression(&ending.condition), &heap.program)
    });
    all_say_exhausted && !program.misere && stays_from_zero(heap) && zero_has_no_move(heap, budget)
}

/// Whether `condition` holds only where every item is 0, if none is negative.
fn says_exhausted(condition: &Expr, heap: &Program) -> bool {
    let is_list = |expr: &Expr| matches!(expr.op, Op::Field(_));
    match (&condition.op, &condition.args[..]) {
        (Op::Call(Builtin::All), [Expr { op: Op::For(slots), args, .. }]) => {
            let [source, body] = &args[..] else { return false };
            let is_item = |expr: &Expr| matches!(expr.op, Op::Local(slot) if slots[..] == [slot]);
            is_list(source)
                && body.op == Op::Yield
                && equal_to_zero(&body.args[0]).is_some_and(is_item)
        }
        _ => equal_to_zero(condition).is_some_and(|measure| match measure.op {
            Op::Call(Builtin::Sum | Builtin::Len) => is_list(&measure.args[0]),
            // An empty list has no greatest item.
            Op::Call(Builtin::Max) => is_list(&measure.args[0]) && !heap.splits(),
            _ => false,
        }),
    }
}

/// The `x` of `x == 0`.
fn equal_to_zero(condition: &Expr) -> Option<&Expr> {
    match (&condition.op, &condition.args[..]) {
        (Op::Compare(Compare::Eq), [left, right]) if right.op == Op::Const(Value::Int(0)) => {
            Some(left)
        }
        _ => None,
    }
}

fn stays_from_zero(heap: &Arc<Instance>) -> bool {
    let starts = [Extent::scalar(Interval::new(0, i64::MAX))];
    heap.ranges[0].low >= 0 || Facts::new(heap, &starts).fields[0].items.low >= 0
}

fn zero_has_no_move(heap: &Arc<Instance>, budget: &Budget) -> bool {
    let mut has_move = false;
    let tried = Machine::new(heap, budget).moves(&State::heap(0), &mut |_| {
        has_move = true;
        Ok(ControlFlow::Break(()))
    });
    tried.is_ok() && !has_move
}
