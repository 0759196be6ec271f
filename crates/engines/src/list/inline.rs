//! Writes shorthands out, so that the shape of a move shows whatever it was named.

use caniwin_lang::{Clause, Expr, MoveRule, Op};

/// Each level of shorthands can double an expression, so one may add only this much.
const MOST_GROWTH: usize = 2000;

/// The same moves, which fail in the same positions.
pub(super) fn rule(rule: &MoveRule) -> MoveRule {
    let mut rule = rule.clone();
    rule.exprs_mut().for_each(|expr| *expr = expression(expr));
    let mut at = 0;
    while let Some(clause) = rule.clauses.get(at).cloned() {
        at += 1;
        if let Clause::Let(slot, value) = clause
            && is_copyable(&value, rule.exprs().map(|expr| expr.count_uses(&Op::Local(slot))).sum())
        {
            // Otherwise the clause stays, since nothing else would show a fault in its value.
            if is_read_at_once(&rule, at, slot) {
                at -= 1;
                rule.clauses.remove(at);
            }
            rule.exprs_mut().for_each(|expr| *expr = expr.substituting(&Op::Local(slot), &value));
        }
    }
    rule
}

pub(super) fn expression(expr: &Expr) -> Expr {
    let args: Vec<Expr> = expr.args.iter().map(expression).collect();
    if let (Op::Let(slot), [value, body]) = (&expr.op, &args[..])
        && always_reads(body, *slot)
        && is_copyable(value, body.count_uses(&Op::Local(*slot)))
    {
        return body.substituting(&Op::Local(*slot), value);
    }
    expr.with_args(args)
}

/// Whether a local is read by every move that gets as far as the clause `from`.
fn is_read_at_once(rule: &MoveRule, from: usize, slot: usize) -> bool {
    for clause in &rule.clauses[from..] {
        if always_reads(clause.expr(), slot) {
            return true;
        } else if !matches!(clause, Clause::Let(..)) {
            return false;
        }
    }
    rule.assignments().iter().any(|assignment| always_reads(&assignment.value, slot))
}

/// A copy of a range or a comprehension might be walked only in part, which could hide a fault.
fn is_copyable(value: &Expr, copies: usize) -> bool {
    let is_lazy = value.mentions(&|op| matches!(op, Op::Range | Op::For(_)));
    !is_lazy && value.size() * copies <= MOST_GROWTH
}

fn always_reads(expr: &Expr, slot: usize) -> bool {
    let evaluated = match expr.op {
        Op::And | Op::Or | Op::If | Op::Filter | Op::For(_) => &expr.args[..1],
        _ => &expr.args[..],
    };
    expr.op == Op::Local(slot) || evaluated.iter().any(|arg| always_reads(arg, slot))
}
