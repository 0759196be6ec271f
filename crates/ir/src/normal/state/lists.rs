//! Lists that are sets: one of flags, and one of rising numbers that only loses items.

use crate::algebra::spell::{
    all, at_least, at_most, choose, compare, contains, equal, indices, int, item, len, list, local,
    sets, singleton, sub, those, to_set, typed,
};
use crate::algebra::within_range;
use crate::normal::draft::Draft;
use crate::normal::family::{Binder, Family};
use crate::normal::frame::{Frame, plain};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Builtin, Expr, Notation, Op, SMALL_MEMBERS, Type};

/// `all(test(x) for x in source)`
fn for_all(frame: &Frame, source: &Expr, test: impl Fn(&Expr) -> Expr) -> Expr {
    let (slot, tests) = (frame.fresh_slot(), Type::list(Type::Bool));
    let body = typed(Op::Yield, &[&test(&local(slot))], tests.clone());
    typed(
        Op::Call(Builtin::All),
        &[&typed(Op::For(vec![slot]), &[source, &body], tests)],
        Type::Bool,
    )
}

fn plain_lists(draft: &Draft) -> impl Iterator<Item = usize> {
    let is_plain = |&field: &usize| draft.frame.fields[field].declared.notation == Notation::Plain;
    draft
        .frame
        .fields_of(Type::ints())
        .filter(is_plain)
        .filter(|&field| draft.writes(field).next().is_some())
}

/// Whether a list is still read as one, after its uses as a set have been replaced.
fn is_read_as_list(draft: &Draft, field: usize) -> bool {
    fn has_list(expr: &Expr, field: usize) -> bool {
        expr.op == Op::Field(field) && expr.ty != Type::Set
            || expr.args.iter().any(|arg| has_list(arg, field))
    }
    draft.exprs().any(|expr| has_list(expr, field))
}

/// A list of 0 and 1, of which each move writes one item, is the set of the indices of the 1s. Alone
/// it is a row of cells, which the board engine takes as it is.
pub(super) fn flags_as_set(draft: &Draft) -> Option<Draft> {
    draft.frame.fields_of(Type::Int).next()?;
    plain_lists(draft).find_map(|field| {
        let (variable, mut flagged) = (&draft.frame.fields[field], draft.clone());
        let (flags, set) = (variable.expr(), typed(Op::Field(field), &[], Type::Set));
        let is_allowed =
            |flag: i64| draft.frame.known().implies(&within_range(&int(flag), &variable.declared));
        for family in &mut flagged.families {
            let mut own = family.assignments_mut().iter_mut().filter(|it| it.field == field);
            let Some(assignment) = own.next() else { continue };
            let flag = assignment
                .value
                .as_int()
                .filter(|&flag| matches!(flag, 0 | 1) && is_allowed(flag))?;
            let op = if flag == 1 { Op::Union } else { Op::Difference };
            assignment.value = sets(&set, op, &singleton(&assignment.cells.pop()?));
            own.next().is_none().then_some(())?;
        }
        let count = flagged.frame.add_param(
            plain("the number of flags", &Type::Int),
            draft.frame.as_written(&len(&flags)),
        );
        for expr in flagged.exprs_mut() {
            *expr = over_set(expr, &flags, &set, &count);
        }
        (!is_read_as_list(&flagged, field)).then_some(())?;

        let frame = &mut flagged.frame;
        frame.require(&for_all(frame, &flags, |flag| contains(&list([int(0), int(1)]), flag)));
        frame.require(&at_most(&len(&flags), &int(SMALL_MEMBERS.high + 1)));
        let slot = frame.fresh_slot();
        let is_set = equal(&item(&flags, &local(slot)), &int(1));
        frame.retype(field, &to_set(&those(slot, &indices(&flags), &is_set)));
        flagged.findings.push(format!("the flags in `{}` are a set", draft.name(field)));
        Some(flagged)
    })
}

fn over_set(expr: &Expr, flags: &Expr, set: &Expr, count: &Expr) -> Expr {
    let is_flags = |expr: &Expr| expr == flags && expr.ty == flags.ty;
    expr.replacing(&|part| match (&part.op, &part.args[..]) {
        (Op::Index, [own, index]) if is_flags(own) => {
            Some(choose(&contains(set, &over_set(index, flags, set, count)), &int(1), &int(0)))
        }
        (Op::Call(Builtin::Len), [own]) if is_flags(own) => Some(count.clone()),
        (Op::Call(Builtin::Sum), [own]) if is_flags(own) => Some(len(set)),
        (Op::Call(Builtin::Count), [own, flag]) if is_flags(own) => match flag.as_int()? {
            0 => Some(sub(count, &len(set))),
            flag => (flag == 1).then(|| len(set)),
        },
        _ => None,
    })
}

/// A list of rising numbers from which moves only take items is the set of those numbers.
pub(super) fn shrinking_list_as_set(draft: &Draft) -> Option<Draft> {
    plain_lists(draft).find_map(|field| {
        let (items, set) =
            (draft.frame.fields[field].expr(), typed(Op::Field(field), &[], Type::Set));
        let mut shrunk = draft.clone();
        for family in &mut shrunk.families {
            *family = by_items(family, &items, &shrunk.frame).unwrap_or_else(|| family.clone());
            for assignment in family.assignments_mut().iter_mut().filter(|it| it.field == field) {
                (assignment.cells.is_empty() && only_takes(&assignment.value, &items))
                    .then_some(())?;
                assignment.value = to_set(&assignment.value);
            }
            // A set is walked in rising order, as the list is.
            for binder in &mut family.binders {
                if let Binder::Each(_, source) = binder
                    && *source == items
                {
                    *source = set.clone();
                }
            }
        }
        shrunk.exprs_mut().for_each(|expr| *expr = walking(expr, &set));
        (!is_read_as_list(&shrunk, field)).then_some(())?;

        let frame = &mut shrunk.frame;
        let is_in_order = |index: &Expr| {
            let (own, before) = (item(&items, index), item(&items, &sub(index, &int(1))));
            let rises = choose(
                &at_least(index, 1),
                &compare(&before, Compare::Lt, &own),
                &at_least(&own, 0),
            );
            all([rises, at_most(&own, &int(SMALL_MEMBERS.high))])
        };
        frame.require(&for_all(frame, &indices(&items), is_in_order));
        frame.retype(field, &to_set(&items));
        shrunk.findings.push(format!("`{}` only loses items, so it is a set", draft.name(field)));
        Some(shrunk)
    })
}

/// A loop over the indices of `items`, as one over the items themselves.
fn by_items(family: &Family, items: &Expr, frame: &Frame) -> Option<Family> {
    let known = frame.known();
    let slot =
        family.integers().find(|&slot| family.exprs().any(|it| takes_at(it, items, slot)))?;
    let (index, own, other) = (local(slot), frame.fresh_slot(), frame.fresh_slot());
    let others = those(other, items, &compare(&local(other), Compare::Ne, &local(own)));
    let mut by_item = family.replacing(&|part| match (&part.op, &part.args[..]) {
        (Op::Index, [list, at]) if list == items && *at == index => Some(local(own)),
        (Op::Without, [list, at]) if list == items && *at == index => Some(others.clone()),
        _ => None,
    });
    let is_index = all([at_least(&index, 0), compare(&index, Compare::Lt, &len(items))]);
    let of_indices = known.assuming([&is_index]);
    by_item.guards.retain(|guard| !guard.uses(&index.op) || !of_indices.implies(guard));
    let is_only_an_index =
        family.known(&known).implies(&is_index) && !by_item.exprs().any(|it| it.uses(&index.op));
    by_item.binders[family.place_of(slot)] = Binder::Each(vec![own], items.clone());
    let smaller = those(other, items, &compare(&local(other), Compare::Lt, &local(own)));
    is_only_an_index.then(|| by_item.substituting(slot, &len(&smaller), frame))
}

/// Whether `expr` holds `without(items, i)`, where i is the local in `slot`.
fn takes_at(expr: &Expr, items: &Expr, slot: usize) -> bool {
    expr.op == Op::Without && expr.args[0] == *items && expr.args[1] == local(slot)
        || expr.args.iter().any(|arg| takes_at(arg, items, slot))
}

/// Whether `value` is `[x for x in items if ...]`.
fn only_takes(value: &Expr, items: &Expr) -> bool {
    let (Op::For(slots), [source, body]) = (&value.op, &value.args[..]) else { return false };
    let mut body = body;
    while body.op == Op::Filter {
        body = &body.args[1];
    }
    source == items && body.op == Op::Yield && body.args[0] == local(slots[0])
}

/// With `set` for the list of the same field wherever only its items are gone through.
fn walking(expr: &Expr, set: &Expr) -> Expr {
    let walked = match expr.op {
        Op::For(_) => Some(0),
        Op::Contains => Some(1),
        Op::Call(builtin) if builtin.is_fold() => Some(0),
        _ => None,
    };
    let arg = |(place, arg): (usize, &Expr)| match walked == Some(place) && arg.op == set.op {
        true => set.clone(),
        false => walking(arg, set),
    };
    expr.with_args(Vec::from_iter(expr.args.iter().enumerate().map(arg)))
}
