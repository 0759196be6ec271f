//! Assignments to many places at once, which become assignments to whole fields.

use super::calls::call;
use super::scope::{Checker, wrap};
use crate::diagnostic::Checked;
use crate::{Assignment, Builtin, Expr, Mistake, Op, Type};

/// Goes through a collection that stands for an index or a cell.
pub(super) struct PlaceLoop {
    pub slot: usize,
    pub places: Expr,
}

/// The list of `item` in each round of `loops`.
fn each_round(loops: &[PlaceLoop], item: Expr) -> Expr {
    let (ty, span) = (Type::list(item.ty.clone()), item.span);
    let heart = Expr::new(if loops.is_empty() { Op::List } else { Op::Yield }, [item], ty, span);
    loops.iter().rfold(heart, |body, PlaceLoop { slot, places }| {
        let ty = body.ty.clone();
        Expr::new(Op::For(vec![*slot]), [places.clone(), body], ty, span)
    })
}

impl Checker<'_> {
    pub(super) fn any_place_of(&mut self, places: Expr, loops: &mut Vec<PlaceLoop>) -> Expr {
        let (slot, place) = self.fresh_local(places.item_type(), places.span);
        loops.push(PlaceLoop { slot, places });
        place
    }

    /// Joins all the assignments to a field of which one has `loops`.
    pub(super) fn without_loops(
        &mut self,
        assignments: Vec<Assignment>,
        loops: &[Vec<PlaceLoop>],
    ) -> Checked<Vec<Assignment>> {
        if loops.iter().all(Vec::is_empty) {
            return Ok(assignments);
        }
        let mut joined: Vec<Assignment> = Vec::new();
        for assignment in &assignments {
            let all = assignments.iter().zip(loops.iter().map(Vec::as_slice));
            let alike: Vec<_> = all.filter(|(it, _)| it.field == assignment.field).collect();
            if alike.iter().all(|(_, loops)| loops.is_empty()) {
                joined.push(assignment.clone());
            } else if joined.iter().all(|earlier| earlier.field != assignment.field) {
                let value = self.whole_after(&alike)?;
                joined.push(Assignment { cells: Vec::new(), value, ..*assignment });
            }
        }
        Ok(joined)
    }

    /// The value of a field after these assignments to it.
    fn whole_after(&mut self, writes: &[(&Assignment, &[PlaceLoop])]) -> Checked<Expr> {
        const MOST_JOINED: usize = 32;
        let Assignment { field, span, .. } = *writes[0].0;
        if writes.len() > MOST_JOINED {
            return Err(span.error(Mistake::TooManyBesideCollection(MOST_JOINED)));
        }
        let mut whole = self.declared(self.program.field_slots[field], span);
        let (mut bindings, mut earlier) = (Vec::new(), Vec::new());
        for &(Assignment { cells, value, span, .. }, loops) in writes {
            let (builtin, place) = match &cells[..] {
                _ if value.ty != Type::Int => return Err(span.error(Mistake::RowBesideCollection)),
                [index] => (Builtin::WrittenItems, index.clone()),
                cell => (Builtin::WrittenCells, Expr::new(Op::Tuple, cell, Type::pair(), *span)),
            };
            let places = self.share(each_round(loops, place), &mut bindings);
            let taken = match earlier.is_empty() {
                true => Expr::new(Op::List, [], places.ty.clone(), *span),
                false => Expr::new(Op::Concat, earlier.clone(), places.ty.clone(), *span),
            };
            earlier.push(places.clone());
            whole = call(builtin, [whole, places, each_round(loops, value.clone()), taken], *span);
        }
        Ok(wrap(bindings, whole))
    }
}
