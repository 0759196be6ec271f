//! Rules out faults in rules that ignore the order of a list.
//!
//! Intervals can't tell that an index is inside a list of varying length. Here they needn't: such
//! rules use the list only at indices that loops over it have picked.

use super::picks::Picks;
use caniwin_ir::Facts;
use caniwin_lang::{Builtin, Clause, Expr, MOST_ITEMS, MoveRule, Notation, Op};

/// Whether nothing fails inside the box of `facts`. `picks` has no loop yet.
pub(super) fn cannot_fail(facts: &Facts, picks: Picks) -> bool {
    let program = &facts.instance.program;
    let check = Check { facts, picks };
    let mut at_ends = program.endings.iter().map(|ending| &ending.condition).chain(&program.payoff);
    // A move fails if it leaves a board ragged.
    program.fields().all(|field| field.notation != Notation::Board)
        && at_ends.all(|expr| check.is_safe(expr))
        && program.moves.iter().all(|rule| check.clone().passes_rule(rule))
}

#[derive(Clone)]
struct Check<'a> {
    facts: &'a Facts,
    picks: Picks<'a>,
}

impl Check<'_> {
    fn passes_rule(mut self, rule: &MoveRule) -> bool {
        for clause in &rule.clauses {
            let is_safe = match clause {
                // A loop's range is never stored, so it may be of any length.
                Clause::For(slots, source) if matches!(source.op, Op::Range | Op::Candidates) => {
                    let has_safe_ends = source.args.iter().all(|end| self.is_safe(end));
                    self.picks.enter_loop(slots[0], source);
                    has_safe_ends
                }
                _ => self.is_safe(clause.expr()),
            };
            if !is_safe {
                return false;
            }
        }
        rule.exprs().skip(rule.clauses.len()).all(|expr| self.is_safe(expr))
    }

    fn is_safe(&self, expr: &Expr) -> bool {
        let has_an_item =
            !self.picks.loops.is_empty() || self.facts.fields[self.picks.field].len.low > 0;
        let succeeds = match expr.op {
            Op::Index | Op::Without if self.is_taken_from_list(&expr.args[0]) => true,
            Op::Call(Builtin::Min | Builtin::Max) if self.picks.is_list(&expr.args[0]) => {
                has_an_item
            }
            Op::Call(builtin) if builtin.lists_vertices() => self.facts.is_safe(expr, false),
            Op::Range | Op::For(_) => self.facts.extent(expr).len.high <= MOST_ITEMS as i64,
            _ => !self.facts.can_fail(expr),
        };
        succeeds && expr.args.iter().all(|arg| self.is_safe(arg))
    }

    fn is_taken_from_list(&self, expr: &Expr) -> bool {
        self.picks.is_list(expr) || expr.op == Op::Without && self.is_taken_from_list(&expr.args[0])
    }
}
