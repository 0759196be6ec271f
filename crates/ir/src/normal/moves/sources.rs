//! What a loop goes over: ranges, comprehensions, and collections that a guard names.

use crate::algebra::spell::{
    arith, at_least, at_most, compare, equal, int, len, local, sub, truth, typed,
};
use crate::linear::Linear;
use crate::normal::family::{Binder, Family, Scene};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// `for x in a..b` is any integer x with `a <= x <= b`. The order of a source doesn't matter.
pub(super) fn open_range(family: &Family, _: &Scene) -> Option<Vec<Family>> {
    family.binders.iter().enumerate().find_map(|(at, binder)| {
        let Binder::Each(slots, source) = binder else { return None };
        let mut opened = family.clone();
        match (&source.op, &source.args[..]) {
            (Op::Range, _) => {
                opened.binders[at] = Binder::Integer(slots[0]);
                opened.add_guards_on(slots[0], within(slots[0], source));
            }
            (Op::Reversed | Op::ToSet | Op::Call(Builtin::Sorted), [items]) => {
                opened.binders[at] = Binder::Each(slots.clone(), items.clone());
            }
            _ => return None,
        }
        Some(vec![opened])
    })
}

fn within(slot: usize, range: &Expr) -> [Expr; 2] {
    [at_most(&range.args[0], &local(slot)), at_most(&local(slot), &range.args[1])]
}

/// `divisors(n)[1:-1]` leaves out 1 and n.
pub(super) fn open_slice_of_divisors(family: &Family, _: &Scene) -> Option<Vec<Family>> {
    family.binders.iter().enumerate().find_map(|(at, binder)| {
        let Binder::Each(slots, source) = binder else { return None };
        let slice = match (&source.op, &source.args[..]) {
            (Op::Let(name), [list, body]) if body.op == Op::Slice => {
                &body.substituting(&Op::Local(*name), list)
            }
            _ => source,
        };
        let (Op::Slice, [list, from, to]) = (&slice.op, &slice.args[..]) else { return None };
        let (Op::Call(Builtin::Divisors), [whole]) = (&list.op, &list.args[..]) else {
            return None;
        };
        let divisor = local(slots[0]);
        let least = from.as_int().filter(|skipped| (0..=1).contains(skipped))? + 1;
        let below_whole = match Linear::of(&sub(to, &len(list))).as_constant() {
            Some(-1) => compare(&divisor, Compare::Lt, whole),
            _ => (to.as_int() == Some(i64::MAX)).then(|| truth(true))?,
        };
        let mut opened = family.clone();
        opened.binders[at] = Binder::Each(slots.clone(), list.clone());
        opened.add_guards_on(slots[0], [at_least(&divisor, least), below_whole]);
        Some(vec![opened])
    })
}

/// `for s in [k * k for k in ks if c]` is `for k in ks if c let s = k * k`. A constant is left whole.
pub(super) fn open_comprehension(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.binders.iter().enumerate().find_map(|(at, binder)| {
        let Binder::Each(slots, source) = binder else { return None };
        (matches!(source.op, Op::For(_)) && !source.is_fixed()).then_some(())?;
        let Opened { mut binders, guards, item } = Opened::of(source, scene)?;
        match (&slots[..], &item.ty) {
            (&[slot], _) => binders.push(Binder::Let(slot, item)),
            (_, Type::Tuple(types)) => {
                let member =
                    |place: usize| typed(Op::Member(place), &[&item], types[place].clone());
                binders.extend(
                    slots.iter().enumerate().map(|(place, &slot)| Binder::Let(slot, member(place))),
                );
            }
            _ => return None,
        }
        let mut opened = family.clone();
        opened.binders.splice(at..=at, binders);
        opened.add_guards_on(slots[0], guards);
        Some(vec![opened])
    })
}

/// `for x in a..b if n - x in xs` is a loop over `xs`.
pub(super) fn loop_over_members(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.guards.iter().enumerate().find_map(|(at, guard)| {
        let (Op::Contains, [member, source]) = (&guard.op, &guard.args[..]) else { return None };
        let unit = family.solvable(&Linear::of(member))?;
        let place = family.place_of(unit.slot);
        let is_outside = family.is_bound_before(source, place);
        is_outside.then(|| {
            let (mut named, slot) = family.with_variable_for(&unit, scene.frame);
            named.guards.remove(at);
            named.binders[place] = Binder::Each(vec![slot], source.clone());
            vec![named]
        })
    })
}

/// `is_square(x)` and `any(k * k == x for k in ks)` say that some k solves an equation, which then gives x.
pub(super) fn loop_over_witnesses(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.guards.iter().enumerate().find_map(|(at, guard)| {
        let witness = match (&guard.op, &guard.args[..]) {
            (Op::Call(Builtin::Any), [conditions]) => Opened::of(conditions, scene)?,
            (Op::Call(Builtin::IsSquare), [square]) => {
                let slot = scene.frame.fresh_slot();
                let (root, binders) = (local(slot), vec![Binder::Integer(slot)]);
                let item = equal(square, &arith(&root, Arith::Mul, &root));
                Opened { binders, guards: vec![at_least(&root, 0)], item }
            }
            _ => return None,
        };
        let (sum, Compare::Eq) = Linear::of_comparison(&witness.item)? else { return None };
        let mut opened = family.clone();
        opened.binders.splice(0..0, witness.binders);
        opened.guards.splice(at..=at, witness.guards);
        let unit = opened.solvable(&sum)?;
        let is_the_moves_own = family.integers().any(|slot| slot == unit.slot);
        let value = unit.solution(&int(0));
        let is_used_by_source =
            |binder: &Binder| binder.source().is_some_and(|it| it.uses(&Op::Local(unit.slot)));
        (is_the_moves_own && !opened.binders.iter().any(is_used_by_source))
            .then(|| vec![opened.with_value_of(unit.slot, &value, scene.frame)])
    })
}

/// A comprehension as clauses, with locals of their own.
struct Opened {
    binders: Vec<Binder>,
    guards: Vec<Expr>,
    item: Expr,
}

impl Opened {
    fn of(comprehension: &Expr, scene: &Scene) -> Option<Self> {
        let (mut binders, mut guards, mut rest) = (Vec::new(), Vec::new(), comprehension.clone());
        let renamed = |slot: &usize, body: &mut Expr| {
            let fresh = scene.frame.fresh_slot();
            let as_fresh = |part: &Expr| Expr { op: Op::Local(fresh), ..part.clone() };
            *body = body.replacing(&|part| (part.op == Op::Local(*slot)).then(|| as_fresh(part)));
            fresh
        };
        while let [first, body] = &rest.args[..] {
            let (first, mut body) = (first.clone(), body.clone());
            match &rest.op {
                Op::For(slots) if first.op == Op::Range => {
                    let slot = renamed(&slots[0], &mut body);
                    guards.extend(within(slot, &first));
                    binders.push(Binder::Integer(slot));
                }
                Op::For(slots) => {
                    let slots = slots.iter().map(|slot| renamed(slot, &mut body)).collect();
                    binders.push(Binder::Each(slots, first));
                }
                Op::Let(slot) => binders.push(Binder::Let(renamed(slot, &mut body), first)),
                Op::Filter => guards.push(first),
                _ => return None,
            }
            rest = body;
        }
        (rest.op == Op::Yield).then(|| Self { binders, guards, item: rest.args.remove(0) })
    }
}
