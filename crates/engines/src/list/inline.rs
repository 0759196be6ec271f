//! Writes shorthands out, so that the shape of a move shows whatever it was named.

use caniwin_lang::{Clause, Effect, Expr, MoveRule, Op};

/// Each level of shorthands can double an expression, so one may add only this much.
const MOST_GROWTH: usize = 2000;

/// The same moves, which fail in the same positions.
pub(super) fn rule(rule: &MoveRule) -> MoveRule {
    let mut rule = rule.clone();
    exprs_mut(&mut rule).for_each(|expr| *expr = expression(expr));
    let mut at = 0;
    while let Some(clause) = rule.clauses.get(at).cloned() {
        at += 1;
        if let Clause::Let(slot, value) = clause
            && is_copyable(&value, rule.exprs().map(|expr| uses(expr, slot)).sum())
        {
            // Otherwise the clause stays, since nothing else would show a fault in its value.
            if is_read_at_once(&rule, at, slot) {
                at -= 1;
                rule.clauses.remove(at);
            }
            exprs_mut(&mut rule).for_each(|expr| substitute(expr, slot, &value));
        }
    }
    rule
}

pub(super) fn expression(expr: &Expr) -> Expr {
    let mut args: Vec<Expr> = expr.args.iter().map(expression).collect();
    if let (Op::Let(slot), [value, body]) = (&expr.op, &mut args[..])
        && always_reads(body, *slot)
        && is_copyable(value, uses(body, *slot))
    {
        substitute(body, *slot, value);
        return args.remove(1);
    }
    with_args(expr, args)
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

fn uses(expr: &Expr, slot: usize) -> usize {
    let inside: usize = expr.args.iter().map(|arg| uses(arg, slot)).sum();
    inside + usize::from(expr.op == Op::Local(slot))
}

/// The operation of `expr` on other arguments.
pub(super) fn with_args(expr: &Expr, args: impl Into<Vec<Expr>>) -> Expr {
    Expr::new(expr.op.clone(), args, expr.ty.clone(), expr.span)
}

fn substitute(expr: &mut Expr, slot: usize, value: &Expr) {
    if expr.op == Op::Local(slot) {
        *expr = value.clone();
    } else {
        expr.args.iter_mut().for_each(|arg| substitute(arg, slot, value));
    }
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

fn exprs_mut(rule: &mut MoveRule) -> impl Iterator<Item = &mut Expr> {
    let mut exprs: Vec<&mut Expr> = rule.clauses.iter_mut().map(clause_expr_mut).collect();
    match &mut rule.effect {
        Effect::Into(parts) => exprs.push(parts),
        Effect::Assign(assignments) => {
            for assignment in assignments {
                exprs.extend(&mut assignment.cells);
                exprs.push(&mut assignment.value);
            }
        }
    }
    exprs.into_iter().chain(&mut rule.score)
}

pub(super) fn clause_expr_mut(clause: &mut Clause) -> &mut Expr {
    let (Clause::For(_, expr) | Clause::If(expr) | Clause::Let(_, expr)) = clause;
    expr
}
