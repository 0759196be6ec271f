//! A field that says who is to move.

use crate::algebra::spell::{add, any, arith, choose, equal, int, sub, truth, turn};
use crate::algebra::within_range;
use crate::normal::draft::Draft;
use crate::normal::family::Family;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Expr, Op, Type};

/// A field that every move takes from one of two values to the other is `turn`.
pub(super) fn mark_as_turn(draft: &Draft) -> Option<Draft> {
    let mut fields = draft.frame.fields_of(Type::Int).chain(draft.frame.fields_of(Type::Bool));
    let (field, [first, second]) = fields.find_map(|field| Some((field, marks(draft, field)?)))?;
    let (mark, is_first) = (draft.frame.fields[field].expr(), equal(&turn(), &int(0)));
    let by_turn = match mark.ty {
        Type::Int => add(&first, &arith(&sub(&second, &first), Arith::Mul, &turn())),
        _ => equal(&is_first, &first),
    };
    let mut marked = draft.clone();
    if draft.frame.turn.is_some() {
        marked.frame.require(&equal(&mark, &by_turn));
    } else {
        marked.frame.require(&any([equal(&mark, &first), equal(&mark, &second)]));
        marked.frame.turn =
            Some(draft.frame.as_written(&choose(&equal(&mark, &first), &int(0), &int(1))));
    }
    marked.substitute(&mark.op, &by_turn);
    marked.remove_field(field);
    marked.findings.push(format!("`{}` says who is to move, as `turn` does", draft.name(field)));
    Some(marked)
}

/// The two values that a field takes in turn, from the one that it starts with.
fn marks(draft: &Draft, field: usize) -> Option<[Expr; 2]> {
    let is_written = |family: &Family| {
        family.assignment_to(field).is_some() && family.effect.assignments().len() > 1
    };
    draft.families.iter().all(is_written).then_some(())?;
    let declared = &draft.frame.fields[field].declared;
    let plainest = if declared.ty == Type::Bool { truth(false) } else { int(0) };
    let first = declared.start.clone().or(declared.low.clone()).unwrap_or(plainest);
    let known = draft.frame.known();
    // The one value that all the moves from `mark` leave.
    let next = |mark: &Expr| {
        matches!(mark.op, Op::Const(_)).then_some(())?;
        let at_mark = |expr: &Expr| known.simplified(&expr.substituting(&Op::Field(field), mark));
        let made = draft
            .writes(field)
            .filter(|(family, _)| family.guards.iter().all(|it| at_mark(it) != truth(false)));
        let mut values = made.map(|(_, value)| at_mark(value));
        let value = values.next()?;
        (values.all(|other| other == value) && known.implies(&within_range(mark, declared)))
            .then_some(value)
    };
    let second = next(&first)?;
    (second != first && next(&second)? == first).then_some([first, second])
}
