//! Fields, parameters and ends of ranges that make no difference to play.

use crate::algebra::spell::{all, any, at_most, choose, int, not, sub, truth, turn};
use crate::algebra::within_range;
use crate::normal::draft::Draft;
use crate::normal::family::Family;
use caniwin_lang::{Assignment, Expr, Op, Span, Type};

impl Family {
    /// Whether anything reads a field, but for its own new value.
    fn reads_elsewhere(&self, field: usize) -> bool {
        let others = self.effect.assignments().iter().filter(|it| it.field != field);
        let results = others.flat_map(|it| it.cells.iter().chain([&it.value]));
        self.clause_exprs()
            .chain(results)
            .chain(&self.score)
            .any(|expr| expr.uses(&Op::Field(field)))
    }
}

impl Draft {
    /// Whether the range of an integer or a condition rules out no move.
    fn is_unchecked(&self, field: usize) -> bool {
        self.always_leaves(field, |value| within_range(value, &self.frame.fields[field].declared))
    }
}

/// A number that only keeps a record.
pub(super) fn unread_field(draft: &Draft) -> Option<Draft> {
    let is_unread = |&field: &usize| {
        let does_more =
            |family: &Family| family.effect.assignments().iter().any(|it| it.field != field);
        draft.families.iter().all(|family| !family.reads_elsewhere(field) && does_more(family))
            && !draft.final_exprs().any(|expr| expr.uses(&Op::Field(field)))
            && draft.is_unchecked(field)
    };
    let field = draft
        .frame
        .fields_of(Type::Int)
        .chain(draft.frame.fields_of(Type::Bool))
        .find(is_unread)?;
    let mut fewer = draft.clone();
    fewer.remove_field(field);
    fewer.findings.push(format!("`{}` makes no difference to play", draft.name(field)));
    Some(fewer)
}

/// An end of a range that depends on a parameter, and that no move would pass.
pub(super) fn unreached_end(draft: &Draft) -> Option<Draft> {
    draft.frame.is_numeric().then_some(())?;
    let field = draft.frame.fields_of(Type::Int).find(|&field| {
        let high =
            draft.frame.fields[field].declared.high.as_ref().filter(|high| high.as_int().is_none());
        high.is_some_and(|high| draft.always_leaves(field, |value| at_most(value, high)))
    })?;
    let mut open = draft.clone();
    open.frame.fields[field].declared.high = None;
    Some(open)
}

/// A parameter that only starts a field. All its values then share one game.
pub(super) fn unread_param(draft: &Draft) -> Option<Draft> {
    draft.frame.is_numeric().then_some(())?;
    let ranges =
        || draft.frame.fields.iter().flat_map(|it| it.declared.low.iter().chain(&it.declared.high));
    let is_read = |param: usize| {
        draft
            .exprs()
            .chain(ranges())
            .chain(&draft.frame.invariants)
            .any(|it| it.uses(&Op::Param(param)))
    };
    let param = (0..draft.frame.params.len()).find(|&param| !is_read(param))?;
    let mut fewer = draft.clone();
    fewer.remove_param(param);
    let name = &draft.frame.params[param].declared.name;
    fewer
        .findings
        .push(format!("`{name}` matters only at the start, so one game serves all its values"));
    Some(fewer)
}

/// A number that is sure to be overwritten before it is read gets one fixed value.
pub(super) fn dead_values(draft: &Draft) -> Option<Draft> {
    let is_as_declared = |field: &usize| matches!(draft.frame.fields[*field].view.op, Op::Field(_));
    draft.frame.fields_of(Type::Int).filter(is_as_declared).find_map(|field| {
        let variable = &draft.frame.fields[field];
        let blank =
            variable.declared.low.clone().or(variable.declared.high.clone()).unwrap_or(int(0));
        let matters = may_matter(draft, field).filter(|it| !it.uses(&Op::Field(field)))?;
        let (mut blanked, scene, mut is_ever_dead) = (draft.clone(), draft.scene(), false);
        for family in blanked.families.iter_mut().filter(|it| it.assignment_to(field).is_none()) {
            let later = family.known_if_legal(&scene).simplified(&after(&matters, family)?);
            if later != truth(true) {
                let value = choose(&later, &variable.expr(), &blank);
                let assignment =
                    Assignment { field, cells: Vec::new(), value, span: Span::default() };
                family.assignments_mut().push(assignment);
                is_ever_dead = true;
            }
        }
        let view = draft.frame.as_written(&choose(&matters, &variable.expr(), &blank));
        blanked.frame.fields[field].view = view;
        blanked.findings.push(format!("`{}` often no longer matters", draft.name(field)));
        is_ever_dead.then_some(blanked)
    })
}

/// A condition that holds of each position whose value can depend on a field.
fn may_matter(draft: &Draft, field: usize) -> Option<Expr> {
    let variable = Op::Field(field);
    let overwrites = |family: &Family| {
        family.assignment_to(field).is_some() && !family.exprs().any(|it| it.uses(&variable))
    };
    let is_in_ending = draft.endings.iter().any(|ending| ending.condition.uses(&variable));
    (draft.families.iter().any(overwrites)
        && !is_in_ending
        && draft.frame.invariants.iter().all(|it| !it.uses(&variable)))
    .then_some(())?;
    let may_move = |family: &Family| {
        all(family.guards.iter().filter(|it| it.free_locals().is_empty()).cloned())
    };
    let is_stuck = not(&any(draft.families.iter().map(|family| family.sure_to_move(&draft.frame))));
    let in_payoff =
        draft.payoff.iter().filter(|payoff| payoff.uses(&variable)).map(|_| is_stuck.clone());
    let in_moves = draft.families.iter().filter(|family| !overwrites(family)).map(may_move);
    Some(draft.frame.known().simplified(&any(in_moves.chain(in_payoff))))
}

/// `condition` at the position that a move leaves, unless that writes only part of a field.
fn after(condition: &Expr, family: &Family) -> Option<Expr> {
    family.effect.assignments().iter().all(|it| it.cells.is_empty()).then(|| {
        condition.replacing(&|part| match part.op {
            Op::Field(field) => family.assignment_to(field).map(|it| it.value.clone()),
            Op::Turn => Some(sub(&int(1), &turn())),
            _ => None,
        })
    })
}
