//! Recognises a row that is taken from both ends, where every line of play scores each item once.

use crate::Part;
use caniwin_core::runtime::Budget;
use caniwin_ir::linear::Constants;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Clause, Effect, Expr, MoveRule, Op};

/// A move that shifts one field by one, and scores the item at that field plus an offset.
struct End<'a> {
    field: usize,
    step: i128,
    row: &'a Expr,
    offset: i128,
    guard: &'a Expr,
}

/// Whether the two totals have the same sum however the game is played. `false` proves nothing.
pub(super) fn has_fixed_sum(start: &Part, budget: &Budget) -> bool {
    let program = &start.instance.program;
    let constants = Constants::new(&start.instance, budget);
    let has_fixed_payoff = program.payoff.as_ref().is_none_or(Expr::is_fixed);
    let [one, other] = &program.moves[..] else { return false };
    let Some((one, other)) = End::of(one, &constants).zip(End::of(other, &constants)) else {
        return false;
    };
    let meet = one.meets(&other, &constants) || other.meets(&one, &constants);
    has_fixed_payoff && meet && one.may_pass(&other, start) && other.may_pass(&one, start)
}

impl<'a> End<'a> {
    fn of(rule: &'a MoveRule, constants: &Constants) -> Option<Self> {
        let ([Clause::If(guard)], Effect::Assign(assignments)) = (&rule.clauses[..], &rule.effect)
        else {
            return None;
        };
        let ([assignment], Some(score)) = (&assignments[..], &rule.score) else { return None };
        let (Op::Index, [row, index]) = (&score.op, &score.args[..]) else { return None };
        let field = assignment.field;
        let beyond_field = |expr| match constants.linear(expr).over([&Op::Field(field)])? {
            ([1], constant) => Some(constant),
            _ => None,
        };
        let (step, offset) = (beyond_field(&assignment.value)?, beyond_field(index)?);
        row.is_fixed().then_some(Self { field, step, row, offset, guard })
    }

    /// Whether its declared range lets this end take every item, up to the first of the `other`.
    fn may_pass(&self, other: &Self, start: &Part) -> bool {
        let last_item = i128::from(start.state.fields[other.field].int()) + other.offset;
        let farthest = i64::try_from(last_item - self.offset + self.step);
        farthest.is_ok_and(|farthest| start.instance.ranges[self.field].contains(farthest))
    }

    /// Whether this end rises and `high` falls, until the last item is taken by either.
    fn meets(&self, high: &Self, constants: &Constants) -> bool {
        let fields = [&Op::Field(self.field), &Op::Field(high.field)];
        // The index of this end is at most that of the other.
        let while_items_are_left = Some(([-1, 1], high.offset - self.offset));
        let lasts = |end: &Self| match constants.comparison(end.guard) {
            Some((sum, Compare::Ge)) => sum.over(fields) == while_items_are_left,
            _ => false,
        };
        [self.step, high.step] == [1, -1] && self.row == high.row && lasts(self) && lasts(high)
    }
}
