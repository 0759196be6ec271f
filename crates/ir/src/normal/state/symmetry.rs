//! Two numbers that the rules see only as the smaller and the larger.

use crate::algebra::spell::{all, at_most, compare};
use crate::normal::draft::Draft;
use crate::normal::family::{Binder, Family, Scene};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Expr, Op, Type};

/// Swapping such numbers changes no value, so a move may leave the one that it doesn't lower in its place.
pub(super) fn pair_in_either_order(draft: &Draft) -> Option<Draft> {
    let [first, second] = &draft.frame.fields[..] else { return None };
    let range = |index: usize| {
        (&draft.frame.fields[index].declared.low, &draft.frame.fields[index].declared.high)
    };
    let writes_both = |family: &Family| family.effect.assignments().len() == 2;
    let are_alike = draft.frame.fields_of(Type::Int).count() == 2 && range(0) == range(1);
    (are_alike && draft.families.iter().all(writes_both)).then_some(())?;
    let pair = [first.expr(), second.expr()];
    let swapped = |part: &Expr| {
        if let Op::Field(field) = part.op { Some(pair[1 - field].clone()) } else { None }
    };
    let known = draft.frame.known();
    let is_symmetric = |expr: &Expr| {
        let (own, other) = (known.simplified(expr), known.simplified(&expr.replacing(&swapped)));
        let implies = |one: &Expr, other: &Expr| known.assuming([one]).implies(other);
        own == other || own.ty == Type::Bool && implies(&own, &other) && implies(&other, &own)
    };
    let is_blind = |family: &Family| {
        // `x > 0` and `y > 0` are symmetric only together.
        let (on_position, on_loops): (Vec<&Expr>, Vec<&Expr>) =
            family.guards.iter().partition(|guard| guard.free_locals().is_empty());
        let sources = family.binders.iter().filter_map(Binder::source);
        let mut others = sources.chain(on_loops).chain(family.effect.exprs()).chain(&family.score);
        others.all(is_symmetric) && is_symmetric(&all(on_position.into_iter().cloned()))
    };
    (draft.families.iter().all(is_blind) && draft.final_exprs().all(is_symmetric)).then_some(())?;

    let (scene, mut families) = (draft.scene(), Vec::new());
    for family in &draft.families {
        for larger in 0..2 {
            let mut case = unsorted(family);
            case.guards.insert(0, at_most(&pair[1 - larger], &pair[larger]));
            let Some(case) = case.tidied(&scene) else { continue };
            families.push(lowering(case, larger, &pair, &scene)?);
        }
    }
    let mut sorted = Draft { families, ..draft.clone() };
    sorted.findings.push(format!("`{}` and `{}` may change places", draft.name(0), draft.name(1)));
    Some(sorted)
}

/// With `a` and `b` for new values that are `min(a, b)` and `max(a, b)`.
fn unsorted(family: &Family) -> Family {
    let mut family = family.clone();
    let [first, second] = &mut family.assignments_mut()[..] else { unreachable!("it writes both") };
    let is_either = |op| first.value.op == Op::Arith(op) || second.value.op == Op::Arith(op);
    if is_either(Arith::Min) && is_either(Arith::Max) && first.value.args == second.value.args {
        (first.value, second.value) = (second.value.args[0].clone(), second.value.args[1].clone());
    }
    family
}

/// The move as one that lowers the field `larger` and keeps the other. Play then has no cycle, in which
/// a move and its mirror image would differ in whether they make progress.
fn lowering(mut case: Family, larger: usize, pair: &[Expr; 2], scene: &Scene) -> Option<Family> {
    let value =
        |field: usize| case.assignment_to(field).map_or(&pair[field], |it| &it.value).clone();
    let values = [value(0), value(1)];
    let kept = values.iter().position(|value| *value == pair[1 - larger])?;
    let lowered = values[1 - kept].clone();
    let falls = case.known(&scene.known).implies(&compare(&lowered, Compare::Lt, &pair[larger]));
    let assignments = case.assignments_mut();
    assignments.truncate(1);
    (assignments[0].field, assignments[0].value) = (larger, lowered);
    falls.then_some(case)
}
