//! A list that only loses items at its ends, as two indices into a constant.

use crate::algebra::Allowance;
use crate::algebra::spell::{add, arith, at_most, choose, int, item, len, local, sub, typed};
use crate::linear::Linear;
use crate::normal::draft::Draft;
use crate::normal::family::Family;
use crate::normal::frame::{End, Variable, Window, plain};
use caniwin_lang::arithmetic::Arith::{Max, Min};
use caniwin_lang::{Assignment, Builtin, Declaration, Expr, Op, Type};

/// The items of the constant from `from` up to before `to`.
#[derive(Clone)]
struct Stretch {
    from: Expr,
    to: Expr,
}

struct SliceReader {
    field: usize,
    base: Expr,
    whole: Stretch,
    allowance: Allowance,
}

pub(super) fn slices_as_indices(draft: &Draft) -> Option<Draft> {
    draft.frame.window.is_none().then_some(())?;
    draft.frame.fields_of(Type::ints()).find_map(|field| as_indices(draft, field))
}

fn as_indices(draft: &Draft, field: usize) -> Option<Draft> {
    let list = &draft.frame.fields[field];
    let Op::Field(written) = list.view.op else { return None };
    draft.writes(field).next()?;
    let (mut indexed, last) = (draft.clone(), draft.frame.fields.len());
    let frame = &mut indexed.frame;
    let (base_slot, offset_slot) = (frame.fresh_slot(), frame.fresh_slot());
    let base =
        frame.add_param(list.declared.clone(), typed(Op::Local(base_slot), &[], Type::ints()));
    let index = |index, end: &str, view| {
        let declared = plain(&format!("the {end} of {}", list.declared.name), &Type::Int);
        Variable { declared: Declaration { index, ..declared }, view, meaning: None, written: None }
    };
    frame.fields[field] = index(field, "start", local(offset_slot));
    frame.fields.push(index(last, "end", add(&local(offset_slot), &len(&list.view))));
    let whole = Stretch { from: frame.fields[field].expr(), to: frame.fields[last].expr() };
    let reader = SliceReader { field, base, whole, allowance: frame.allowance.clone() };

    for family in &mut indexed.families {
        *family = reader.family(family, last)?;
    }
    indexed.final_exprs_mut().for_each(|expr| *expr = reader.expr(expr));
    // What was not read may still mention the list.
    reader.allowance.spend(0)?;
    let SliceReader { base, whole: Stretch { from, to }, .. } = &reader;
    indexed.frame.invariants.extend([
        at_most(&int(0), from),
        at_most(from, to),
        at_most(to, &len(base)),
    ]);

    let mut indexed = indexed.settled();
    let ends = [(End::Back, last, len(base)), (End::Front, field, int(0))];
    let anchor = ends.into_iter().find(|(_, index, _)| indexed.writes(*index).next().is_none());
    if let Some((_, index, place)) = &anchor {
        indexed.substitute(&Op::Field(*index), place);
        indexed.remove_field(*index);
    }
    indexed.frame.window =
        Some(Window { field: written, base_slot, offset_slot, anchor: anchor.map(|it| it.0) });
    indexed.findings.push(format!(
        "`{}` only loses items at its ends, so two indices say what is left",
        draft.name(field)
    ));
    Some(indexed)
}

impl SliceReader {
    /// `last` is the field of the second index.
    fn family(&self, family: &Family, last: usize) -> Option<Family> {
        let mut read = family.clone();
        let own =
            read.assignments_mut().extract_if(.., |it| it.field == self.field).collect::<Vec<_>>();
        read.exprs_mut().for_each(|expr| *expr = self.expr(expr));
        for assignment in own {
            let Stretch { from, to } =
                self.stretch(&assignment.value).filter(|_| assignment.cells.is_empty())?;
            let write = |(field, value)| Assignment { field, value, ..assignment.clone() };
            read.assignments_mut().extend([(self.field, from), (last, to)].map(write));
        }
        Some(read)
    }

    fn expr(&self, expr: &Expr) -> Expr {
        expr.replacing(&|part| match (&part.op, &part.args[..]) {
            (Op::Call(Builtin::Len), [list]) => self.stretch(list).map(|it| sub(&it.to, &it.from)),
            (Op::Index, [list, index]) => {
                self.stretch(list).map(|it| item(&self.base, &add(&it.from, &self.expr(index))))
            }
            _ => self
                .stretch(part)
                .map(|it| typed(Op::Slice, &[&self.base, &it.from, &it.to], Type::ints())),
        })
    }

    /// What `list` is of the constant, if it is sure to be a stretch of it.
    fn stretch(&self, list: &Expr) -> Option<Stretch> {
        self.allowance.spend(1)?;
        match (&list.op, &list.args[..]) {
            (Op::Field(field), _) if *field == self.field => Some(self.whole.clone()),
            (Op::Slice, [outer, first, end]) => {
                let Stretch { from, to } = self.stretch(outer)?;
                // The ends of a slice of a slice hold several copies of those of the first.
                self.allowance.spend(from.size() + to.size())?;
                let place = |index: &Expr| {
                    arith(&add(&from, &arith(&self.expr(index), Max, &int(0))), Min, &to)
                };
                let start = place(first);
                let end = if end.as_int() == Some(i64::MAX) {
                    to.clone()
                } else {
                    arith(&place(end), Max, &start)
                };
                Some(Stretch { from: start, to: end })
            }
            (Op::Without, [outer, index]) => {
                let Stretch { from, to } = self.stretch(outer)?;
                let is_last = Linear::of(&sub(&len(outer), index)).as_constant() == Some(1);
                match index.as_int() {
                    Some(0) => Some(Stretch { from: add(&from, &int(1)), to }),
                    _ => is_last.then(|| Stretch { from, to: sub(&to, &int(1)) }),
                }
            }
            (Op::If, [holds, then, otherwise]) => {
                let (then, otherwise, holds) =
                    (self.stretch(then)?, self.stretch(otherwise)?, self.expr(holds));
                let (from, to) = (
                    choose(&holds, &then.from, &otherwise.from),
                    choose(&holds, &then.to, &otherwise.to),
                );
                Some(Stretch { from, to })
            }
            _ => None,
        }
    }
}
