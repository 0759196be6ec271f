//! Lists that are sets: one of flags, one that only gains items, and one that only loses them.

use crate::algebra::spell::{
    add, all, arith, at_least, at_most, choose, compare, contains, equal, indices, int, item, len,
    list, local, not, sets, singleton, sub, those, to_set, typed,
};
use crate::normal::draft::Draft;
use crate::normal::family::{Binder, Family};
use crate::normal::frame::{Frame, name_of, plain};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, SMALL_MEMBERS, Type};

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

fn changing_lists(draft: &Draft) -> impl Iterator<Item = usize> {
    draft.frame.fields_of(Type::ints()).filter(|&field| draft.writes(field).next().is_some())
}

/// Whether a list is still read as one, after its uses as a set have been replaced.
fn is_read_as_list(draft: &Draft, field: usize) -> bool {
    fn has_list(expr: &Expr, field: usize) -> bool {
        expr.op == Op::Field(field) && expr.ty != Type::Set
            || expr.args.iter().any(|arg| has_list(arg, field))
    }
    draft.exprs().any(|expr| has_list(expr, field))
}

/// A list of two values, of which moves write only one, one item at a time.
struct Flags {
    list: Expr,
    /// The indices of the items that are `on`.
    set: Expr,
    count: Expr,
    on: Expr,
    off: Expr,
}

/// Alone, such a list is a row of cells, which the board engine takes as it is.
pub(super) fn flags_as_set(draft: &Draft) -> Option<Draft> {
    draft.frame.fields_of(Type::Int).next()?;
    changing_lists(draft).find_map(|field| {
        let (variable, mut flagged) = (&draft.frame.fields[field], draft.clone());
        let (items, set) = (variable.expr(), typed(Op::Field(field), &[], Type::Set));
        let on = draft.writes(field).next()?.1.as_int()?;
        let is_legal = variable.declared.allows(&on.into(), variable.declared.constant_range()?);
        let off =
            draft.exprs().find_map(|it| compared_with(it, &items, on)).or(1i64.checked_sub(on))?;
        for family in &mut flagged.families {
            let mut own = family.assignments_mut().iter_mut().filter(|it| it.field == field);
            let Some(assignment) = own.next() else { continue };
            (is_legal && assignment.value == int(on) && own.next().is_none()).then_some(())?;
            assignment.value = sets(&set, Op::Union, &singleton(&assignment.cells.pop()?));
        }
        let count = draft.frame.as_written(&len(&items));
        let count = flagged.frame.add_param(plain("the number of flags", &Type::Int), count);
        let flags = Flags { list: items, set, count, on: int(on), off: int(off) };
        flagged.exprs_mut().for_each(|expr| *expr = flags.over_set(expr));
        (!is_read_as_list(&flagged, field)).then_some(())?;

        let (frame, Flags { list: items, on, off, .. }) = (&mut flagged.frame, &flags);
        frame.require(&for_all(frame, items, |flag| {
            contains(&list([on.clone(), off.clone()]), flag)
        }));
        frame.require(&at_most(&len(items), &int(SMALL_MEMBERS.high + 1)));
        let slot = frame.fresh_slot();
        frame.retype(
            field,
            &to_set(&those(slot, &indices(items), &equal(&item(items, &local(slot)), on))),
        );
        flagged.findings.push(format!("the flags in `{}` are a set", draft.name(field)));
        Some(flagged)
    })
}

/// A number other than `on` that `expr` compares one of the `items` with.
fn compared_with(expr: &Expr, items: &Expr, on: i64) -> Option<i64> {
    match (&expr.op, &expr.args[..]) {
        (Op::Compare(Compare::Eq), [own, other])
            if own.op == Op::Index && own.args[0] == *items =>
        {
            other.as_int().filter(|&it| it != on)
        }
        (_, args) => args.iter().find_map(|arg| compared_with(arg, items, on)),
    }
}

impl Flags {
    fn over_set(&self, expr: &Expr) -> Expr {
        let is_list = |expr: &Expr| *expr == self.list && expr.ty == self.list.ty;
        let (ons, offs) = (len(&self.set), sub(&self.count, &len(&self.set)));
        expr.replacing(&|part| match (&part.op, &part.args[..]) {
            (Op::Index, [own, index]) if is_list(own) => {
                Some(choose(&contains(&self.set, &self.over_set(index)), &self.on, &self.off))
            }
            (Op::Call(Builtin::Len), [own]) if is_list(own) => Some(self.count.clone()),
            (Op::Call(Builtin::Sum), [own]) if is_list(own) => {
                Some(add(&arith(&self.on, Arith::Mul, &ons), &arith(&self.off, Arith::Mul, &offs)))
            }
            (Op::Call(Builtin::Count), [own, flag]) if is_list(own) && *flag == self.on => {
                Some(ons.clone())
            }
            (Op::Call(Builtin::Count), [own, flag]) if is_list(own) && *flag == self.off => {
                Some(offs.clone())
            }
            _ => None,
        })
    }
}

/// A list to which moves only add a number that it lacks, and whose order nothing reads, is a set.
pub(super) fn growing_list_as_set(draft: &Draft) -> Option<Draft> {
    changing_lists(draft).find_map(|field| {
        let (declared, mut grown) = (&draft.frame.fields[field].declared, draft.clone());
        let (items, set) = (name_of(declared), typed(Op::Field(field), &[], Type::Set));
        (declared.low.is_none() && declared.high.is_none()).then_some(())?;
        for family in &mut grown.families {
            let guards = family.guards.clone();
            for assignment in family.assignments_mut().iter_mut().filter(|it| it.field == field) {
                let (Op::Concat, [old, new]) = (&assignment.value.op, &assignment.value.args[..])
                else {
                    return None;
                };
                let (Op::List, [member]) = (&new.op, &new.args[..]) else { return None };
                (*old == items && guards.contains(&not(&contains(&items, member)))).then_some(())?;
                assignment.value = sets(&set, Op::Union, &singleton(member));
            }
        }
        grown.exprs_mut().for_each(|expr| *expr = walking(expr, &set, Order::Ignored));
        (!is_read_as_list(&grown, field)).then_some(())?;
        grown.frame.require(&equal(&len(&to_set(&items)), &len(&items)));
        grown.frame.retype(field, &to_set(&items));
        grown
            .findings
            .push(format!("`{}` only gains new items, so it is a set", draft.name(field)));
        Some(grown)
    })
}

/// A list of rising numbers from which moves only take items is the set of those numbers.
pub(super) fn shrinking_list_as_set(draft: &Draft) -> Option<Draft> {
    changing_lists(draft).find_map(|field| {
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
        shrunk.exprs_mut().for_each(|expr| *expr = walking(expr, &set, Order::Rising));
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

/// What is known of the order of a list that stands for a set.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Rising,
    Ignored,
}

/// With `set` for the list of the same field wherever only its items are gone through.
fn walking(expr: &Expr, set: &Expr, order: Order) -> Expr {
    let walked = match expr.op {
        Op::For(_) if order == Order::Rising => Some(0),
        Op::Contains => Some(1),
        Op::Call(builtin) if builtin.is_fold() => Some(0),
        _ => None,
    };
    let arg = |(place, arg): (usize, &Expr)| match walked == Some(place) && arg.op == set.op {
        true => set.clone(),
        false => walking(arg, set, order),
    };
    expr.with_args(Vec::from_iter(expr.args.iter().enumerate().map(arg)))
}
