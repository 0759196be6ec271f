//! Moves that change a set by exactly one member.

use caniwin_lang::{Expr, MoveRule, Op};

/// A move that takes one number out of a set, or puts one in that was not there.
pub struct Taking<'a> {
    /// The loop variable.
    pub number: &'a Op,
    /// The set holds the numbers used, not those left.
    pub collects: bool,
}

pub fn taking(rule: &MoveRule, field: usize) -> Option<Taking<'_>> {
    let (value, set) = (rule.value_of(field)?, Op::Field(field));
    let collects = value.op == Op::Union;
    let [old, Expr { op: Op::ToSet, args: items, .. }] = &value.args[..] else { return None };
    let (Op::List, [Expr { op: number @ Op::Local(slot), .. }]) =
        (&items[0].op, &items[0].args[..])
    else {
        return None;
    };
    let is_member =
        |it: &Expr| it.op == Op::Contains && it.args[0].op == *number && it.args[1].op == set;
    let is_guarded = rule.conditions().any(|it| {
        if collects { it.op == Op::Not && is_member(&it.args[0]) } else { is_member(it) }
    });
    let source = rule.loops().find(|(slots, _)| *slots == [*slot])?.1;
    let looped = if collects {
        source.op == Op::Difference && source.args[1].op == set
    } else {
        source.op == set
    };
    let shape = old.op == set && (collects || value.op == Op::Difference);
    (shape && (looped || is_guarded)).then_some(Taking { number, collects })
}
