//! Leaves out the end of a range that only restates a field's floor.
//!
//! With `n in 0..`, `move n -= x for x in 1..min(k, n)` has the moves of `for x in 1..k`. A normal form
//! keeps that end for the sake of loops. An analysis that runs none is better off without it.

use std::sync::Arc;

use super::Facts;
use super::linear::Linear;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Clause, Expr, Op, Program, Type};

/// Facts of the same game, in the same box or a larger one.
pub fn without_restated_floors(facts: &Facts) -> Facts {
    let instance = &facts.instance;
    let mut program = Program::clone(&instance.program);
    for (rule, written) in program.moves.iter_mut().zip(&instance.program.moves) {
        for clause in &mut rule.clauses {
            let Clause::For(slots, Expr { op: Op::Range, args: ends, span, .. }) = clause else {
                continue;
            };
            let variable = Expr::new(Op::Local(slots[0]), [], Type::Int, *span);
            // Whether a legal move leaves a field at or above its floor only if the variable is at most `limit`.
            let is_restated = |limit: &Expr| {
                let room = Linear::of(limit).plus(&Linear::of(&variable), -1);
                written
                    .assignments()
                    .iter()
                    .filter(|it| it.cells.is_empty() && it.value.ty == Type::Int)
                    .any(|it| {
                        let surplus = room.clone().plus(&Linear::of(&it.value), -1).as_constant();
                        surplus.is_some_and(|surplus| {
                            i128::from(instance.ranges[it.field].low) + surplus >= 0
                        })
                    })
            };
            if ends[1].op == Op::Arith(Arith::Min)
                && let Some(place) = ends[1].args.iter().position(is_restated)
            {
                ends[1] = ends[1].args[1 - place].clone();
            }
        }
    }
    Facts::new(&Arc::new(instance.under(Arc::new(program))), &facts.fields)
}
