//! Numbers that count towards a limit, as heaps that count down to zero.

use crate::algebra::spell::{at_least, at_most, int, sub};
use crate::linear::Linear;
use crate::normal::draft::Draft;
use crate::normal::family::Family;
use crate::normal::frame::Variable;
use caniwin_lang::{Expr, Op, Type};

impl Draft {
    /// Each family that writes a field, with the new value.
    pub(super) fn writes(&self, field: usize) -> impl Iterator<Item = (&Family, &Expr)> {
        self.families
            .iter()
            .filter_map(move |family| Some((family, &family.assignment_to(field)?.value)))
    }

    /// Whether moves only add terms to a field, or with a `sign` of -1 only take them away.
    fn counts(&self, field: usize, sign: i128) -> bool {
        let goes_that_way =
            |(_, value): (_, &Expr)| match Linear::of(value).split(&Op::Field(field)) {
                Some((1, change)) => {
                    change.constant * sign >= 0 && change.terms.iter().all(|term| term.1 * sign > 0)
                }
                _ => false,
            };
        self.writes(field).next().is_some() && self.writes(field).all(goes_that_way)
    }

    /// Whether `holds` is true of the field after every legal move that writes it.
    pub(super) fn always_leaves(&self, field: usize, holds: impl Fn(&Expr) -> Expr) -> bool {
        let known = self.scene().known;
        self.writes(field).all(|(family, value)| family.known(&known).implies(&holds(value)))
    }

    /// What a field counts up to: the end of its range, or a limit in the guards or in an ending.
    fn limit_of(&self, field: usize) -> Option<Expr> {
        let variable = &self.frame.fields[field];
        let (family, value) = self.writes(field).next()?;
        let in_guard = |guard| {
            let limit = Linear::of_comparison(guard)?.0.plus(&Linear::of(value), 1).spelt();
            (limit.is_fixed() && self.always_leaves(field, |value| at_most(value, &limit)))
                .then_some(limit)
        };
        let in_ending =
            |condition| match Linear::of_comparison(condition)?.0.split(&Op::Field(field))? {
                (1, rest) => Some(rest.times(-1).spelt()).filter(Expr::is_fixed),
                _ => None,
            };
        let guarded = || family.guards.iter().find_map(in_guard);
        let ended = || self.endings.iter().find_map(|ending| in_ending(&ending.condition));
        variable.declared.high.clone().or_else(guarded).or_else(ended)
    }
}

/// A field that counts up to a limit is what is left to count.
pub(super) fn count_down(draft: &Draft) -> Option<Draft> {
    draft.frame.is_numeric().then_some(())?;
    let mut counters = draft.frame.fields_of(Type::Int).filter(|&field| {
        draft.frame.fields[field].meaning.is_none()
            && draft.counts(field, 1)
            && !draft.exprs().any(|expr| is_in_index(expr, &Op::Field(field)))
    });
    let (field, limit) = counters.find_map(|field| Some((field, draft.limit_of(field)?)))?;
    let (old, known) = (&draft.frame.fields[field], draft.frame.known());
    let left = |value: &Expr| sub(&limit, value);
    let mut down = draft.clone();
    down.substitute(&Op::Field(field), &left(&old.expr()));
    for assignment in
        down.families.iter_mut().flat_map(Family::assignments_mut).filter(|it| it.field == field)
    {
        assignment.value = left(&assignment.value);
    }
    down.frame.retype(field, &left(&old.expr()));
    let [low, high] = [&old.declared.high, &old.declared.low]
        .map(|end| Some(known.simplified(&left(end.as_ref()?))));
    (down.frame.fields[field].declared.low, down.frame.fields[field].declared.high) = (low, high);
    let (name, limit) = (draft.name(field), draft.frame.quote(&limit)?);
    down.findings
        .push(format!("`{name}` counts up to `{limit}`, so it is a heap of `{limit} - {name}`"));
    down.frame.fields[field].meaning = Some(format!("({limit} - {name})"));
    Some(down)
}

/// Running sums and sweeps need a place in a list as it is.
fn is_in_index(expr: &Expr, variable: &Op) -> bool {
    match expr.op {
        Op::Index | Op::Slice => expr.uses(variable),
        _ => expr.args.iter().any(|arg| is_in_index(arg, variable)),
    }
}

/// Guards that keep a heap from going below zero are its range.
pub(super) fn guards_as_floor(draft: &Draft) -> Option<Draft> {
    draft.frame.is_numeric().then_some(())?;
    let field = draft.frame.fields_of(Type::Int).find(|&field| {
        draft.frame.fields[field].declared.low.is_none()
            && draft.counts(field, -1)
            && draft.always_leaves(field, |value| at_least(value, 0))
    })?;
    let mut floored = draft.clone();
    floored.frame.fields[field].declared.low = Some(int(0));
    floored
        .findings
        .push(format!("the guards keep the heap `{}` from going below 0", draft.name(field)));
    Some(floored)
}

/// A field that never goes back past its start has that for an end of its range.
pub(super) fn start_as_end(draft: &Draft) -> Option<Draft> {
    draft.frame.is_numeric().then_some(())?;
    let mut fields = draft.frame.fields_of(Type::Int);
    fields.find_map(|field| start_as_floor(draft, field).or_else(|| start_as_ceiling(draft, field)))
}

/// Such an end is of use only where it lets the moves do without one of these.
fn params_in_moves(draft: &Draft) -> impl Iterator<Item = &Variable> {
    let is_read = |param: &&Variable| {
        draft.families.iter().flat_map(Family::exprs).any(|it| it.uses(&param.declared.op()))
    };
    draft.frame.params.iter().filter(is_read)
}

fn start_as_floor(draft: &Draft, field: usize) -> Option<Draft> {
    let (declared, old) = (&draft.frame.fields[field].declared, draft.frame.fields[field].expr());
    let start = declared
        .start
        .clone()
        .filter(|start| start.as_int().is_some() && declared.low.is_none())?;
    params_in_moves(draft).next()?;
    draft.limit_of(field)?;
    draft.always_leaves(field, |value| at_most(&old, value)).then_some(())?;
    let mut ended = draft.clone();
    // A field may be given another value than its start, and a later rewrite may drop the end.
    ended.frame.require(&at_most(&start, &old));
    let own = &mut ended.frame.fields[field].declared;
    (own.low, own.start) = (Some(start), None);
    Some(ended)
}

fn start_as_ceiling(draft: &Draft, field: usize) -> Option<Draft> {
    let (declared, old) = (&draft.frame.fields[field].declared, draft.frame.fields[field].expr());
    let start = declared.start.as_ref().filter(|_| declared.high.is_none())?;
    let param = params_in_moves(draft).find(|param| param.view == *start)?.expr();
    draft.always_leaves(field, |value| at_most(value, &old)).then_some(())?;
    let mut ended = draft.clone();
    ended.frame.require(&at_most(&old, &param));
    let own = &mut ended.frame.fields[field].declared;
    (own.high, own.start) = (Some(param), None);
    Some(ended)
}
