//! Guards on remainders, as loops over divisors or over multiples.

use crate::algebra::Known;
use crate::algebra::spell::{add, arith, at_least, at_most, compare, int, local, typed};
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
        let unit = family.solvable(&Linear::of(modulus))?;
        let (place, known) = (family.place_of(unit.slot), family.known(&scene.known));
        let is_outside = family.is_bound_before(dividend, place);
        (is_outside && known.is_at_least(modulus, 1) && known.is_at_least(dividend, 1))
            .then_some(())?;
        let (mut named, slot) = family.with_variable_for(&unit, scene.frame);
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
        named.add_guards_on(slot, [at_least(dividend, 1)]);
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
        let unit = family.solvable(&sum.times(if is_negative { -1 } else { 1 }))?;
        let place = family.place_of(unit.slot);
        let is_outside = family.is_bound_before(modulus, place);
        let is_remainder =
            remainder >= 0 && known.implies(&compare(&int(remainder), Compare::Lt, modulus));
        (is_outside && is_remainder).then(|| {
            let slot = scene.frame.fresh_slot();
            let multiple = add(&arith(&local(slot), Arith::Mul, modulus), &int(remainder));
            let mut stepped =
                family.substituting(unit.slot, &unit.solution(&multiple), scene.frame);
            stepped.guards.remove(at);
            stepped.add_guards_on(slot, [compare(&int(remainder), Compare::Lt, modulus)]);
            stepped.binders[place] = Binder::Integer(slot);
            vec![stepped]
        })
    })
}

/// The binder of a loop over `divisors(whole)`.
struct Divisors<'a> {
    place: usize,
    slot: usize,
    source: &'a Expr,
    whole: &'a Expr,
    /// Of its variable.
    known: Known,
}

impl<'a> Divisors<'a> {
    fn all(family: &'a Family, scene: &Scene) -> impl Iterator<Item = Self> {
        family.binders.iter().enumerate().filter_map(|(place, binder)| {
            let source = binder.source().filter(|it| it.op == Op::Call(Builtin::Divisors))?;
            let Binder::Each(slots, _) = binder else { return None };
            let mut known = scene.known.clone();
            binder.add_facts_to(&mut known);
            Some(Self { place, slot: slots[0], source, whole: &source.args[0], known })
        })
    }

    /// That `divisor` is not 1, and that it is not the whole.
    fn exclusions(&self, divisor: &Expr) -> [Expr; 2] {
        [at_least(divisor, 2), compare(divisor, Compare::Lt, self.whole)]
    }

    /// The place among the exclusions of the one that `guard` amounts to.
    fn exclusion_by(&self, guard: &Expr) -> Option<usize> {
        let is_same = |other: &Expr| {
            self.known.assuming([guard]).implies(other)
                && self.known.assuming([other]).implies(guard)
        };
        let is_of_divisor = guard.uses(&Op::Local(self.slot));
        self.exclusions(&local(self.slot)).iter().position(|it| is_of_divisor && is_same(it))
    }
}

/// For a divisor x of n, `x <= n // 2` and `n // x > 1` are `x < n`.
pub(super) fn spell_proper_divisors(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    Divisors::all(family, scene).find_map(|divisors| {
        let is_roundabout = |guard: &Expr| {
            guard.mentions(&|op| matches!(op, Op::Arith(Arith::Div | Arith::Mul | Arith::Shr)))
        };
        let plain = divisors.exclusions(&local(divisors.slot));
        let mut guards = family
            .guards
            .iter()
            .enumerate()
            .filter(|(_, guard)| is_roundabout(guard) && !is_roundabout(divisors.whole));
        let (at, exclusion) =
            guards.find_map(|(at, guard)| Some((at, divisors.exclusion_by(guard)?)))?;
        let mut spelt = family.clone();
        spelt.guards[at] = plain[exclusion].clone();
        Some(vec![spelt])
    })
}

/// A move that uses only `n // d`, for `d` in `divisors(n)`, may go over those quotients themselves.
pub(super) fn use_cofactor(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    Divisors::all(family, scene).find_map(|divisors| {
        let (divisor, slot) = (local(divisors.slot), scene.frame.fresh_slot());
        let (cofactor, quotient) = (local(slot), arith(divisors.whole, Arith::Div, &divisor));
        let mut flipped = family.replacing(&|part| (*part == quotient).then(|| cofactor.clone()));
        flipped.effect.exprs().any(|expr| expr.uses(&cofactor.op)).then_some(())?;
        // The cofactor of 1 is the whole, and the reverse.
        for guard in &mut flipped.guards {
            if let Some(exclusion) = divisors.exclusion_by(guard) {
                *guard = divisors.exclusions(&cofactor)[1 - exclusion].clone();
            }
        }
        (!flipped.exprs().any(|expr| expr.uses(&divisor.op))).then_some(())?;
        flipped.binders[divisors.place] = Binder::Each(vec![slot], divisors.source.clone());
        let written = arith(divisors.whole, Arith::Div, &cofactor);
        Some(vec![flipped.substituting(divisors.slot, &written, scene.frame)])
    })
}
