//! A set from which the only move takes one number, whether the rules keep those used or those free.

use crate::algebra::spell::{
    add, all, call, contains, equal, int, len, local, not, range, sets, singleton, sub, those,
    to_set, typed,
};
use crate::algebra::{listed_members, within_range};
use crate::linear::Linear;
use crate::normal::draft::Draft;
use crate::normal::family::{Binder, Family, UnitSum};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Builtin, Expr, Op, Type};

/// The only move, which adds the local in `slot` to a set or takes it away.
struct Pick {
    family: Family,
    field: usize,
    set: Expr,
    slot: usize,
    is_of_used: bool,
}

impl Pick {
    fn of(draft: &Draft) -> Option<Self> {
        let [family] = &draft.families[..] else { return None };
        let field = draft.frame.fields_of(Type::Set).next()?;
        let set = draft.frame.fields[field].expr();
        let value = &family.assignment_to(field)?.value;
        let (Op::Union | Op::Difference, [old, picked]) = (&value.op, &value.args[..]) else {
            return None;
        };
        let ([member], [binder]) = (listed_members(picked)?, &family.binders[..]) else {
            return None;
        };
        let (family, slot) = match binder {
            Binder::Integer(_) => {
                family.with_variable_for(&family.solvable(&Linear::of(member))?, &draft.frame)
            }
            _ => (
                family.clone(),
                binder.slots().iter().copied().find(|&slot| *member == local(slot))?,
            ),
        };
        let is_of_used = value.op == Op::Union;
        let family = family.tidied(&draft.scene())?;
        (*old == set && binder.slots().len() == 1).then_some(Self {
            family,
            field,
            set,
            slot,
            is_of_used,
        })
    }

    /// Takes out the guards that don't depend on the position, and the one that the number is free. It
    /// gives the numbers that those and the loop offer, as a comprehension over the local in `spare`.
    fn take_offer(&mut self, spare: usize) -> Option<Expr> {
        let (number, guards) = (local(self.slot), &mut self.family.guards);
        let is_member = contains(&self.set, &number);
        let is_free = if self.is_of_used { not(&is_member) } else { is_member };
        let is_guarded = guards.extract_if(.., |guard| *guard == is_free).count() > 0;
        let is_test = |guard: &mut Expr| guard.uses(&number.op) && !guard.depends_on_state();
        let tests: Vec<Expr> = guards.extract_if(.., is_test).collect();
        let end = |sign: i128| {
            let sums =
                tests.iter().filter_map(Linear::of_comparison).filter(|it| it.1 == Compare::Ge);
            let unit = sums
                .filter_map(|(sum, _)| UnitSum::of(&sum, self.slot))
                .find(|it| it.sign == sign)?;
            Some(unit.solution(&int(0)))
        };
        let source = match self.family.binders[0].source() {
            None if is_guarded => range(&end(1)?, &end(-1)?),
            Some(source) if is_guarded && source.is_fixed() => source.clone(),
            Some(source) if !self.is_of_used && *source == self.set && !tests.is_empty() => {
                source.clone()
            }
            Some(Expr { op: Op::Difference, args, .. })
                if self.is_of_used && args[1] == self.set && args[0].is_fixed() =>
            {
                args[0].clone()
            }
            _ => return None,
        };
        Some(to_set(&those(spare, &source, &all(tests).substituting(&number.op, &local(spare)))))
    }
}

/// The loop goes over the free numbers themselves: those on offer, less those that are used.
pub(super) fn free_numbers(draft: &Draft) -> Option<Draft> {
    let mut pick = Pick::of(draft)?;
    let offer = pick.take_offer(draft.frame.fresh_slot())?;
    let Pick { family, field, set, slot, is_of_used } = pick;
    let mut pool = Draft { families: vec![family], ..draft.clone() };
    pool.frame.require(&equal(&len(&sets(&set, Op::Difference, &offer)), &int(0)));
    if is_of_used {
        // To use a number out of the set's range would not be legal.
        let (slot, declared) = (draft.frame.fresh_slot(), &draft.frame.fields[field].declared);
        let outside = those(slot, &offer, &not(&within_range(&local(slot), declared)));
        pool.frame.require(&equal(&len(&outside), &int(0)));
        let others = sets(&offer, Op::Difference, &set);
        pool.replace(&|part| match (&part.op, &part.args[..]) {
            (Op::Call(fold @ (Builtin::Sum | Builtin::Len)), [used]) if *used == set => {
                Some(sub(&call(*fold, &offer), &call(*fold, &set)))
            }
            (Op::Compare(Compare::Eq), [used, full] | [full, used])
                if *used == set && full.is_fixed() =>
            {
                let is_on_offer = equal(&len(&sets(full, Op::Difference, &offer)), &int(0));
                Some(all([is_on_offer, equal(&set, &sets(&offer, Op::Difference, full))]))
            }
            _ => (*part == set).then(|| others.clone()),
        });
        pool.frame.retype(field, &others);
        pool.findings.push(format!("`{}` is what has been taken from a pool", draft.name(field)));
    }
    take_from(&mut pool.families[0], &set, slot);
    Some(pool)
}

/// With `total += x + 1` for the member x, the pool is of the amounts.
pub(super) fn pool_of_amounts(draft: &Draft) -> Option<Draft> {
    let Pick { family, field, set, slot, is_of_used: false } = Pick::of(draft)? else {
        return None;
    };
    (family.binders[0].source() == Some(&set)).then_some(())?;
    let [change] = &family.changes(&draft.frame)[..] else { return None };
    let UnitSum { sign, rest, .. } = UnitSum::of(&Linear::of(change), slot)?;
    let offset =
        int(rest.as_constant().filter(|&it| it != 0)?.checked_mul(sign)?.try_into().ok()?);
    let moved = |source: &Expr, by: &Expr| {
        let member = draft.frame.fresh_slot();
        let body = typed(Op::Yield, &[&add(&local(member), by)], Type::ints());
        to_set(&typed(Op::For(vec![member]), &[source, &body], Type::ints()))
    };
    let family = family.substituting(slot, &sub(&local(slot), &offset), &draft.frame);
    let (mut pool, as_before) =
        (Draft { families: vec![family], ..draft.clone() }, moved(&set, &sub(&int(0), &offset)));
    pool.replace(&|part| match (&part.op, &part.args[..]) {
        (Op::Call(Builtin::Len), [own]) if *own == set => Some(part.clone()),
        (Op::Compare(Compare::Eq), [own, other]) if *own == set && other.is_fixed() => {
            Some(equal(&set, &moved(other, &offset)))
        }
        _ => (*part == set).then(|| as_before.clone()),
    });
    pool.frame.retype(field, &moved(&set, &offset));
    take_from(&mut pool.families[0], &set, slot);
    pool.findings.push(format!("each member of `{}` stands for an amount", draft.name(field)));
    Some(pool)
}

/// Makes a move `set -= {x} for x in set`, where x is the local in `slot`.
fn take_from(family: &mut Family, set: &Expr, slot: usize) {
    family.binders[0] = Binder::Each(vec![slot], set.clone());
    for assignment in family.assignments_mut().iter_mut().filter(|it| Op::Field(it.field) == set.op)
    {
        assignment.value = sets(set, Op::Difference, &singleton(&local(slot)));
    }
}
