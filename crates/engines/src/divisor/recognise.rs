//! Recognises the Divisor Game.

use caniwin_ir::linear::Constants;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Instance, Op, dividend};

/// Whether, from every n ≥ 1, the moves subtract exactly the divisors below n.
pub fn is_divisor_game(instance: &Instance, constants: &Constants) -> bool {
    matches(instance, constants).unwrap_or(false)
}

fn matches(instance: &Instance, constants: &Constants) -> Option<bool> {
    let program = &instance.program;
    let ([rule], [range], None) =
        (&program.moves[..], &instance.ranges[..], program.obstacle_to_nimbers())
    else {
        return None;
    };
    let [(&[slot], source)] = rule.loops().collect::<Vec<_>>()[..] else { return None };
    let (n, x) = (Op::Field(0), Op::Local(slot));
    let form = |expr| constants.linear(expr).over([&n, &x]);
    let is_half = |it: &Expr| {
        it.op == Op::Arith(Arith::Div) && it.args[0].op == n && it.args[1].as_int() == Some(2)
    };
    let mut excludes_n = range.low == 1;
    match (&source.op, &source.args[..]) {
        (Op::Call(Builtin::Divisors), [of]) if of.op == n => {}
        (Op::Candidates, [low, high, of]) if low.as_int() == Some(1) && of.op == n => {
            match form(high) {
                Some(([1, 0], 0)) => {}
                Some(([1, 0], -1)) => excludes_n = true,
                _ if is_half(high) => excludes_n = true,
                _ => return None,
            }
        }
        _ => return None,
    }
    for condition in rule.conditions().filter(|it| dividend(it, slot).is_none_or(|of| of.op != n)) {
        let (sum, relation) = constants.comparison(condition)?;
        match (sum.over([&n, &x])?, relation) {
            (([1, -1], -1), Compare::Ge) | (([1, -1] | [-1, 1], 0), Compare::Ne) => {
                excludes_n = true
            }
            (([0, 1], -1..), Compare::Ge) => {}
            _ => return None,
        }
    }
    Some(
        !rule.has_lets()
            && excludes_n
            && range.low <= 1
            && form(rule.value_of(0)?)? == ([1, -1], 0),
    )
}
