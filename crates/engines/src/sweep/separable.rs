//! Recognises scores that are a part for where a move starts plus a part for where it ends.

use caniwin_ir::linear::{Constants, Linear};
use caniwin_ir::{Facts, Lattice};
use caniwin_lang::{Builtin, Expr, MoveRule, Op, Type};

const FIELD: Op = Op::Field(0);

/// For a rule that reaches an interval of the only field.
pub(super) fn has_separable_score(
    rule: &MoveRule,
    facts: &Facts,
    lattice: &Lattice,
    constants: &Constants,
) -> bool {
    let (Some(score), Some((slots, _))) = (&rule.score, rule.loops().next()) else { return true };
    let separation = Separation {
        constants,
        variable: Op::Local(slots[0]),
        target: constants.linear(&rule.assignments()[0].value),
        step: lattice.dimensions[0].step,
    };
    // Most moves are never valued, so no sum of terms may be left to fail.
    adds_safely(score, facts)
        && constants.linear(score).terms.iter().all(|(term, _)| separation.admits(term))
}

fn adds_safely(expr: &Expr, facts: &Facts) -> bool {
    match expr.op {
        Op::Arith(_) => {
            !facts.can_fail(expr) && expr.args.iter().all(|arg| adds_safely(arg, facts))
        }
        Op::Call(Builtin::Sum) => !facts.can_fail(expr),
        _ => true,
    }
}

struct Separation<'a> {
    constants: &'a Constants,
    /// Of the loop.
    variable: Op,
    /// The field after the move, in which the variable has the multiple 1 or -1.
    target: Linear<'a>,
    /// What the field goes down by when a move goes back one cell.
    step: i64,
}

impl<'a> Separation<'a> {
    fn admits(&self, term: &'a Expr) -> bool {
        term.op == self.variable || self.is_of_one_end(term) || self.is_sum_between_ends(term)
    }

    fn is_of_one_end(&self, expr: &'a Expr) -> bool {
        !expr.uses(&self.variable) || self.is_of_target(expr)
    }

    /// Whether the field after the move decides `expr`.
    fn is_of_target(&self, expr: &'a Expr) -> bool {
        let is_fixed = |expr: &Expr| !expr.uses(&self.variable) && !expr.uses(&FIELD);
        let slope =
            |sum: &Linear| sum.clone().split(&self.variable).map_or(0, |(multiple, _)| multiple);
        let is_linear_in_it = || {
            let own = self.constants.linear(expr);
            let times = slope(&own) * slope(&self.target);
            own.plus(&self.target, -times).terms.iter().all(|(term, _)| is_fixed(term))
        };
        is_fixed(expr)
            || expr.ty == Type::Int && is_linear_in_it()
            || !expr.args.is_empty() && expr.args.iter().all(|arg| self.is_of_target(arg))
    }

    /// The sum of a slice of a fixed list is a difference of running sums, unless its ends cross.
    fn is_sum_between_ends(&self, term: &'a Expr) -> bool {
        let (Op::Call(Builtin::Sum), [slice]) = (&term.op, &term.args[..]) else { return false };
        let (Op::Slice, [list, from, to]) = (&slice.op, &slice.args[..]) else { return false };
        let length = self.constants.linear(to).plus(&self.constants.linear(from), -1);
        // A move goes back `step * (field - target)` cells, which is at least one.
        let beyond_move = length.plus(&self.target, self.step.into()).over([&FIELD]);
        let never_cross = beyond_move
            .is_some_and(|([multiple], rest)| multiple == self.step.into() && rest >= -1);
        list.is_fixed() && self.is_of_one_end(from) && self.is_of_one_end(to) && never_cross
    }
}
