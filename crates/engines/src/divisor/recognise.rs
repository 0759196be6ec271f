//! Recognises the Divisor Game in normal form.

use caniwin_ir::linear::Constants;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Builtin, Expr, Instance, Op};

/// Whether, from every n ≥ 1, the moves subtract exactly the divisors below n.
pub fn is_divisor_game(instance: &Instance, constants: &Constants) -> bool {
    let program = &instance.program;
    let ([rule], [range]) = (&program.moves[..], &instance.ranges[..]) else { return false };
    let [(&[slot], source)] = rule.loops().collect::<Vec<_>>()[..] else { return false };
    let (n, x) = (Op::Field(0), Op::Local(slot));
    // That `n`, or `n - x`, is at least 1.
    let is_positive = |condition: &Expr, multiples| match constants.comparison(condition) {
        Some((sum, Compare::Ge)) => sum.over([&n, &x]) == Some((multiples, -1)),
        _ => false,
    };
    let excludes_n = range.low == 1 || rule.conditions().any(|it| is_positive(it, [1, -1]));
    let subtracts = |value| constants.linear(value).over([&n, &x]) == Some(([1, -1], 0));
    source.op == Op::Call(Builtin::Divisors)
        && source.args[0].op == n
        && rule.value_of(0).is_some_and(subtracts)
        && rule.conditions().all(|it| is_positive(it, [1, 0]) || is_positive(it, [1, -1]))
        && excludes_n
        && range.low <= 1
        && !rule.has_lets()
        && program.obstacle_to_nimbers().is_none()
}
