//! Spellings that mean the same moves in the same order, but are quicker to run.

use super::arithmetic::{Arith, Compare};
use super::{Clause, Expr, Op, Program};

impl Program {
    /// Takes `moves` as the written ones, and turns each `for x in 1..b if n % x == 0` into a loop
    /// over the divisors of `n` in that range.
    ///
    /// The condition stays, so where `n` is below 1 the loop can keep to the range.
    pub fn with_quicker_moves(mut self) -> Self {
        self.written_moves = self.moves.clone();
        for rule in &mut self.moves {
            for at in 1..rule.clauses.len() {
                let [Clause::For(slots, source), Clause::If(condition)] =
                    &mut rule.clauses[at - 1..=at]
                else {
                    continue;
                };
                let from_one =
                    source.op == Op::Range && source.args[0].as_int().is_some_and(|low| low >= 1);
                if let Some(n) = dividend(condition.conjuncts()[0], slots[0]).filter(|_| from_one) {
                    source.op = Op::Candidates;
                    source.args.push(n.clone());
                }
            }
        }
        self
    }
}

/// The `n` of `n % x == 0`, where `n` is a plain variable.
pub fn dividend(condition: &Expr, x: usize) -> Option<&Expr> {
    let [remainder, zero] = &condition.args[..] else { return None };
    let [n, divisor] = &remainder.args[..] else { return None };
    let shape = (&condition.op, &remainder.op, zero.as_int())
        == (&Op::Compare(Compare::Eq), &Op::Arith(Arith::Mod), Some(0));
    (shape && divisor.op == Op::Local(x) && n.args.is_empty() && n.op != divisor.op).then_some(n)
}
