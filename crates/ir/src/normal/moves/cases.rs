//! Several moves that are written as one, and one item that is written as a whole list.

use crate::algebra::Known;
use crate::algebra::spell::{indices, int, item, local, not, typed};
use crate::linear::Linear;
use crate::normal::family::{Binder, Family, Scene, UnitSum};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Assignment, Effect, Expr, Op, Type};

const LONGEST_UNROLLED: usize = 8;

/// A short loop whose items choose among kinds of move, as `for dx, dy in [(1, 0), (0, 1)]` does.
pub(super) fn unroll(family: &Family, _: &Scene) -> Option<Vec<Family>> {
    // The board engine unrolls for itself.
    family.effect.assignments().iter().all(|it| it.cells.is_empty()).then_some(())?;
    family.binders.iter().enumerate().find_map(|(at, binder)| {
        let slots = binder.slots();
        let is_factor = || family.effect.exprs().any(|expr| is_in_product(expr, slots[0]));
        let items: Vec<Expr> = match binder {
            Binder::Each(_, list) if list.op == Op::List && list.args.len() <= LONGEST_UNROLLED => {
                let is_of_amounts = list.ty == Type::ints() && list.is_fixed();
                (!is_of_amounts || is_factor()).then(|| list.args.clone())?
            }
            Binder::Integer(slot) => {
                let range = family.literal_range(*slot);
                let is_short = range.count() <= LONGEST_UNROLLED as u128 / 2;
                (is_short && is_factor()).then(|| (range.low..=range.high).map(int).collect())?
            }
            Binder::Each(..) | Binder::Let(..) => return None,
        };
        let with_item = |item: &Expr| {
            let value = |place: usize| match &item.ty {
                Type::Tuple(types) if slots.len() > 1 => {
                    typed(Op::Member(place), &[item], types[place].clone())
                }
                _ => item.clone(),
            };
            let lets =
                slots.iter().enumerate().map(|(place, &slot)| Binder::Let(slot, value(place)));
            let mut one = family.clone();
            one.binders.splice(at..=at, lets);
            one
        };
        Some(items.iter().map(with_item).collect())
    })
}

/// Whether a local is multiplied by something that is no number.
fn is_in_product(expr: &Expr, slot: usize) -> bool {
    match expr.op {
        Op::Arith(Arith::Mul) if expr.args.iter().all(|arg| arg.as_int().is_none()) => {
            expr.uses(&Op::Local(slot))
        }
        _ => expr.args.iter().any(|arg| is_in_product(arg, slot)),
    }
}

/// `into ([a] if c else [])` is one move where c holds, and another where it doesn't.
pub(super) fn split_parts(family: &Family, _: &Scene) -> Option<Vec<Family>> {
    fn first_choice(parts: &Expr) -> Option<&Expr> {
        match parts.op {
            Op::If => Some(parts),
            Op::Concat => parts.args.iter().find_map(first_choice),
            _ => None,
        }
    }
    let Effect::Into(parts) = &family.effect else { return None };
    let choice = first_choice(parts)?;
    let [holds, then, otherwise] = &choice.args[..] else { return None };
    let case = |guard: Expr, branch: &Expr| {
        let mut one = family.clone();
        one.effect =
            Effect::Into(parts.replacing(&|part| (part == choice).then(|| branch.clone())));
        one.guards.push(guard);
        one
    };
    Some(vec![case(holds.clone(), then), case(not(holds), otherwise)])
}

/// An `or` of which each side pins down a loop variable. A move that meets two sides comes twice.
pub(super) fn split_disjunction(family: &Family, _: &Scene) -> Option<Vec<Family>> {
    let pins_a_variable = |test: &Expr| match (Linear::of_comparison(test), &test.op) {
        (Some((sum, Compare::Eq)), _) => family.solvable(&sum).is_some(),
        (_, Op::Contains) => family.solvable(&Linear::of(&test.args[0])).is_some(),
        _ => false,
    };
    let is_worth_splitting = |guard: &Expr| {
        guard.op == Op::Or
            && guard.args.iter().all(|side| side.conjuncts().into_iter().any(pins_a_variable))
    };
    let at = family.guards.iter().position(is_worth_splitting)?;
    let case = |side: &Expr| {
        let mut one = family.clone();
        one.guards[at] = side.clone();
        one
    };
    Some(family.guards[at].args.iter().map(case).collect())
}

/// `a = a[:i] + [x] + a[i + 1:]` and `a = [x if j == i else a[j] for j in indices(a)]` are `a[i] = x`.
pub(super) fn write_one_item(family: &Family, scene: &Scene) -> Option<Vec<Family>> {
    family.effect.assignments().iter().enumerate().find_map(|(at, assignment)| {
        (assignment.cells.is_empty() && assignment.value.ty == Type::ints()).then_some(())?;
        let (list, known) =
            (scene.frame.fields[assignment.field].expr(), family.known(&scene.known));
        let Write { index, value } = spliced(&assignment.value, &list, &known)
            .or_else(|| rebuilt(&assignment.value, &list))?;
        known.is_index(&index, &list).then(|| {
            let mut written = family.clone();
            written.assignments_mut()[at] =
                Assignment { cells: vec![index], value, ..assignment.clone() };
            vec![written]
        })
    })
}

struct Write {
    index: Expr,
    value: Expr,
}

fn spliced(new: &Expr, list: &Expr, known: &Known) -> Option<Write> {
    let (Op::Concat, [front, after]) = (&new.op, &new.args[..]) else { return None };
    let (Op::Concat, [before, middle]) = (&front.op, &front.args[..]) else { return None };
    let (Op::List, [value]) = (&middle.op, &middle.args[..]) else { return None };
    let (whole, index) = known.around(before, after)?;
    (whole == list).then(|| Write { index: index.clone(), value: value.clone() })
}

fn rebuilt(new: &Expr, list: &Expr) -> Option<Write> {
    let (Op::For(slots), [source, body]) = (&new.op, &new.args[..]) else { return None };
    let (Op::Yield, [Expr { op: Op::If, args, .. }]) = (&body.op, &body.args[..]) else {
        return None;
    };
    let (value, kept) = match Linear::of_comparison(&args[0])?.1 {
        Compare::Eq => (&args[1], &args[2]),
        Compare::Ne => (&args[2], &args[1]),
        _ => return None,
    };
    let index = UnitSum::of(&Linear::of_comparison(&args[0])?.0, slots[0])?.solution(&int(0));
    let keeps_others = *source == indices(list) && *kept == item(list, &local(slots[0]));
    keeps_others.then(|| Write { value: value.substituting(&Op::Local(slots[0]), &index), index })
}
