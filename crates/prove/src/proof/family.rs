//! The theorem that a recognised family of games brings with it.

use super::Goal;
use super::derivation::{Admitted, Derivation, PositionFormula, ProofMethod, Scope};
use caniwin_core::runtime::Budget;
use caniwin_engines::divisor::recognise::is_divisor_game;
use caniwin_ir::linear::Constants;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Claim, Expr, Op};
use caniwin_solve::space::Quantity;

fn is_heap(expr: &Expr) -> bool {
    expr.op == Op::Field(0)
}

/// `n % 2 == 0`, or `n % 2 != 1`.
fn says_even(claim: &Expr) -> bool {
    let (Op::Compare(relation), [remainder, number]) = (&claim.op, &claim.args[..]) else {
        return false;
    };
    let is_parity = remainder.op == Op::Arith(Arith::Mod)
        && is_heap(&remainder.args[0])
        && remainder.args[1].as_int() == Some(2);
    is_parity
        && matches!((relation, number.as_int()), (Compare::Eq, Some(0)) | (Compare::Ne, Some(1)))
}

/// `None` unless the rules are the Divisor Game in normal play, and the claim is its closed form.
pub(super) fn derive(goal: Goal, claim: &Claim, budget: &Budget) -> Option<Derivation> {
    let (space, instance, stated) = (goal.space, &goal.sample.instance, &claim.content);
    let slot = space.program.heap_slot()?;
    let is_closed_form = match space.quantity {
        Quantity::Grundy => stated.op == Op::Call(Builtin::V2) && is_heap(&stated.args[0]),
        Quantity::Wins => says_even(stated),
        Quantity::Score => false,
    };
    let is_the_game =
        || !space.program.misere && is_divisor_game(instance, &Constants::new(instance, budget));
    if !is_closed_form || instance.ranges[0].low < 1 || !is_the_game() {
        return None;
    }
    let mut scope = Scope::fixed(space);
    scope.widen(slot, Admitted::Any);
    let mut derivation = Derivation::new(scope, ProofMethod::DivisorGame);
    derivation.say("taking a divisor never keeps the number of factors 2, and taking 2^k leaves k of them for each smaller k");
    derivation.say("so that number is the Grundy value, and the losses are the odd numbers");
    derivation.positions = Some(PositionFormula::plain(claim));
    // A parameter that varies may make it another game.
    derivation.scope.covers(goal.space).then_some(derivation)
}
