//! A token on a tree that visits no vertex twice can go anywhere but back.

use crate::algebra::spell::{
    all, any, at_most, call, contains, equal, int, len, list, local, not, sets, singleton, those,
    typed,
};
use crate::normal::draft::Draft;
use crate::normal::family::{Binder, Family};
use caniwin_lang::{Builtin, Expr, Notation, Op, Type};

/// No vertex has this number.
const NOWHERE: i64 = -1;

/// How one family walks.
#[derive(PartialEq)]
struct Walk {
    tree: Expr,
    /// The field of the token.
    token: usize,
    /// Whether the set holds the vertices that are left, rather than those visited.
    is_of_free: bool,
    /// Whether a vertex is marked when the token comes to it, rather than when it leaves.
    marks_on_arrival: bool,
}

pub(super) fn trail_on_a_tree(draft: &Draft) -> Option<Draft> {
    draft.frame.fields_of(Type::Set).find_map(|field| as_last_vertex(draft, field))
}

fn as_last_vertex(draft: &Draft, field: usize) -> Option<Draft> {
    let (frame, mut walked) = (&draft.frame, draft.clone());
    let (declared, set) = (&frame.fields[field].declared, frame.fields[field].expr());
    (declared.low.is_none() && declared.high.is_none()).then_some(())?;
    let (mut walk, mut others) = (None, Vec::new());
    for family in &mut walked.families {
        if family.assignment_to(field).is_none() {
            others.push(family.clone());
            continue;
        }
        let own = walk_back_no_more(family, field, &set)?;
        walk.as_ref().is_none_or(|walk| *walk == own).then_some(())?;
        walk = Some(own);
    }
    let Walk { tree, token, is_of_free, marks_on_arrival } = walk?;
    let is_tree = matches!(tree.op, Op::Param(index) if frame.params[index].declared.notation == Notation::Tree);
    let reads_set = |expr: &Expr| has_part(expr, &|part| part.op == set.op && part.ty == Type::Set);
    let leaves_token = others.iter().all(|family| family.assignment_to(token).is_none());
    (is_tree && leaves_token && !walked.exprs().chain(&frame.invariants).any(reads_set))
        .then_some(())?;

    // The marked vertices must all lie behind one neighbour.
    let (here, slot) = (frame.fields[token].expr(), frame.fresh_slot());
    let of_tree =
        |builtin, rest: &[&Expr]| typed(Op::Call(builtin), &[&[&tree], rest].concat(), Type::Set);
    let marked = if is_of_free {
        sets(&of_tree(Builtin::Vertices, &[]), Op::Difference, &set)
    } else {
        set.clone()
    };
    let behind = sets(&marked, Op::Difference, &singleton(&here));
    let beside =
        those(slot, &behind, &contains(&of_tree(Builtin::Neighbours, &[&here]), &local(slot)));
    let joined = of_tree(Builtin::Reachable, &[&here, &behind]);
    let is_joined = any([
        equal(&len(&behind), &len(&beside)),
        at_most(&len(&behind), &len(&sets(&joined, Op::Intersection, &behind))),
    ]);
    let is_marked = marks_on_arrival.then(|| contains(&marked, &here));
    walked
        .frame
        .require(&all(is_marked.into_iter().chain([at_most(&len(&beside), &int(1)), is_joined])));
    let last =
        call(Builtin::Max, &typed(Op::Concat, &[&beside, &list([int(NOWHERE)])], Type::ints()));
    walked.frame.retype(field, &last);
    walked.findings.push(format!(
        "on a tree, `{}` only keeps `{}` from going back",
        draft.name(field),
        draft.name(token)
    ));
    Some(walked)
}

fn has_part(expr: &Expr, test: &impl Fn(&Expr) -> bool) -> bool {
    test(expr) || expr.args.iter().any(|arg| has_part(arg, test))
}

/// Rewrites a family that steps to an unmarked neighbour, for a `field` that holds the last vertex in place of the `set`.
fn walk_back_no_more(family: &mut Family, field: usize, set: &Expr) -> Option<Walk> {
    let (next, around) = family.binders.iter().find_map(|binder| {
        let source = binder.source().filter(|source| source.op == Op::Call(Builtin::Neighbours))?;
        matches!(binder, Binder::Each(..)).then(|| (local(binder.slots()[0]), source.clone()))
    })?;
    let [tree, here @ Expr { op: Op::Field(token), .. }] = &around.args[..] else { return None };
    (family.assignment_to(*token)?.value == next).then_some(())?;
    let new_set = &family.assignment_to(field)?.value;
    let (Op::Union | Op::Difference, [first, second]) = (&new_set.op, &new_set.args[..]) else {
        return None;
    };
    let is_of_free = new_set.op == Op::Difference;
    let mark =
        if first == set { second } else { Some(first).filter(|_| second == set && !is_of_free)? };
    let marks_on_arrival = *mark == singleton(&next);
    (marks_on_arrival || *mark == singleton(here)).then_some(())?;

    let is_unmarked = if is_of_free { contains(set, &next) } else { not(&contains(set, &next)) };
    let last = typed(Op::Field(field), &[], Type::Int);
    *family.guards.iter_mut().find(|guard| **guard == is_unmarked)? = not(&equal(&next, &last));
    family.assignments_mut().iter_mut().find(|it| it.field == field)?.value = here.clone();
    Some(Walk { tree: tree.clone(), token: *token, is_of_free, marks_on_arrival })
}
