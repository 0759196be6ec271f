//! Guards on remainders, as loops over divisors or over multiples.

use crate::algebra::spell::{add, arith, at_least, at_most, compare, int, local, not, typed};
use crate::linear::Linear;
use crate::normal::family::{Binder, Family, Scene};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// `dividend % modulus == remainder`
pub(in crate::normal) struct Congruence<'a> {
    pub dividend: &'a Expr,
    pub modulus: &'a Expr,
    pub remainder: i64,
}

impl<'a> Congruence<'a> {
    /// Of a guard that is simplified.
    pub fn of(guard: &'a Expr) -> Option<Self> {
        let (Op::Compare(Compare::Eq), [left, right]) = (&guard.op, &guard.args[..]) else {
            return None;
        };
        let (Op::Arith(Arith::Mod), [dividend, modulus]) = (&left.op, &left.args[..]) else {
            return None;
        };
        Some(Self { dividend, modulus, remainder: right.as_int()? })
    }
}

/// `for x in 1..n - 1 if n % x == 0` is a loop over `divisors(n)`, unless its range is fixed.
pub(super) fn loop_over_divisors(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.guards.iter().enumerate().find_map(|(at, guard)| {
        let Congruence { dividend, modulus, remainder: 0 } = Congruence::of(guard)? else {
            return None;
        };
        let slope = family.solvable(&Linear::of(modulus))?;
        let (place, known) = (family.place_of(slope.slot), family.known(&scene.known));
        let is_outside =
            dividend.free_locals().into_iter().all(|slot| family.place_of(slot) < place);
        (is_outside && known.is_at_least(modulus, 1) && known.is_at_least(dividend, 1))
            .then_some(())?;
        let (mut named, slot) = family.naming(&slope, scene.frame);
        let is_fixed_limit = |guard: &Expr| match Linear::of_comparison(guard) {
            Some((sum, Compare::Ge)) => {
                sum.split(&Op::Local(slot)).is_some_and(|(multiple, rest)| {
                    multiple < 0 && rest.terms.iter().all(|term| term.0.is_fixed())
                })
            }
            _ => false,
        };
        (!named.guards.iter().any(is_fixed_limit)).then_some(())?;
        named.guards.remove(at);
        named.bound(slot, [at_least(dividend, 1)]);
        let divisors = typed(Op::Call(Builtin::Divisors), &[dividend], Type::ints());
        named.binders[place] = Binder::Each(vec![slot], divisors);
        Some(vec![named])
    })
}

/// `for c in a..b if (x - c) % y == 0` is a loop over the k of `x - c == k * y`.
pub(super) fn loop_over_multiples(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.guards.iter().enumerate().find_map(|(at, guard)| {
        let Congruence { dividend, modulus, remainder } = Congruence::of(guard)?;
        let (sum, known) = (Linear::of(dividend), family.known(&scene.known));
        // Where the remainder is 0, the multiples are counted from 0 up.
        let is_negative = remainder == 0 && known.implies(&at_most(dividend, &int(0)));
        let slope = family.solvable(&sum.times(if is_negative { -1 } else { 1 }))?;
        let place = family.place_of(slope.slot);
        let is_outside =
            modulus.free_locals().into_iter().all(|slot| family.place_of(slot) < place);
        let is_remainder =
            remainder >= 0 && known.implies(&compare(&int(remainder), Compare::Lt, modulus));
        (is_outside && is_remainder).then(|| {
            let slot = scene.frame.fresh_slot();
            let multiple = add(&arith(&local(slot), Arith::Mul, modulus), &int(remainder));
            let mut stepped =
                family.substituting(slope.slot, &slope.solution(&multiple), scene.frame);
            stepped.guards.remove(at);
            stepped.bound(slot, [compare(&int(remainder), Compare::Lt, modulus)]);
            stepped.binders[place] = Binder::Integer(slot);
            vec![stepped]
        })
    })
}

/// A move that uses only `n // d`, for `d` in `divisors(n)`, may go over those quotients themselves.
pub(super) fn use_cofactor(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.binders.iter().enumerate().find_map(|(place, binder)| {
        let Binder::Each(slots, source) = binder else { return None };
        let (Op::Call(Builtin::Divisors), [whole]) = (&source.op, &source.args[..]) else {
            return None;
        };
        let (divisor, slot) = (local(slots[0]), scene.frame.fresh_slot());
        let (cofactor, quotient) = (local(slot), arith(whole, Arith::Div, &divisor));
        let mut flipped = family.replacing(&|part| (*part == quotient).then(|| cofactor.clone()));
        flipped.effect.exprs().any(|expr| expr.uses(&cofactor.op)).then_some(())?;

        let mut known = scene.known.clone();
        binder.tell(&mut known);
        let is_not_one = |divisor: &Expr| at_least(divisor, 2);
        let is_not_whole = |divisor: &Expr| compare(divisor, Compare::Lt, whole);
        for guard in &mut flipped.guards {
            let says = |same: Expr| {
                known.assuming([&*guard]).implies(&same)
                    && known.assuming([&not(guard)]).refutes(&same)
            };
            if guard.uses(&divisor.op) && says(is_not_one(&divisor)) {
                *guard = is_not_whole(&cofactor);
            } else if guard.uses(&divisor.op) && says(is_not_whole(&divisor)) {
                *guard = is_not_one(&cofactor);
            }
        }
        (!flipped.exprs().any(|expr| expr.uses(&divisor.op))).then_some(())?;
        flipped.binders[place] = Binder::Each(vec![slot], source.clone());
        Some(vec![flipped.substituting(
            slots[0],
            &arith(whole, Arith::Div, &cofactor),
            scene.frame,
        )])
    })
}
