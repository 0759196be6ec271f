//! What a family's moves leave, and what is known of a legal one.

use super::family::{Binder, Family, Scene, UnitSum};
use super::frame::Frame;
use crate::algebra::spell::{add, all, any, int, item, sub};
use crate::algebra::{Known, within_range};
use crate::linear::Linear;
use caniwin_lang::{Assignment, Effect, Expr, Op, Type};

impl Family {
    /// Each integer that the move leaves, with its field.
    fn results(&self, frame: &Frame) -> Vec<(usize, &Expr)> {
        let results: Vec<_> = match &self.effect {
            Effect::Assign(assignments) => {
                assignments.iter().map(|it| (it.field, &it.value)).collect()
            }
            Effect::Into(parts) if parts.op == Op::List && frame.fields.len() == 1 => {
                parts.args.iter().map(|part| (0, part)).collect()
            }
            Effect::Into(_) => Vec::new(),
        };
        results.into_iter().filter(|(_, value)| value.ty == Type::Int).collect()
    }

    /// That each integer which the move leaves is in its range. A legal move may need more.
    pub fn legality(&self, frame: &Frame) -> Expr {
        let in_range =
            |(field, value): (usize, &Expr)| within_range(value, &frame.fields[field].declared);
        all(self.results(frame).into_iter().map(in_range))
    }

    /// What the move adds to each integer that it writes. Parts count together.
    pub fn changes(&self, frame: &Frame) -> Vec<Expr> {
        let results = self.results(frame);
        if let (Effect::Into(_), false) = (&self.effect, results.is_empty()) {
            let left = results.iter().fold(int(0), |sum, (_, part)| add(&sum, part));
            return vec![sub(&left, &frame.fields[0].expr())];
        }
        let of_integers = self.effect.assignments().iter().filter(|it| it.value.ty == Type::Int);
        of_integers.map(|it| sub(&it.value, &target(it, frame))).collect()
    }

    /// What holds of a move that passes the guards.
    pub fn known(&self, outside: &Known) -> Known {
        let mut known = outside.clone();
        self.binders.iter().for_each(|binder| binder.add_facts_to(&mut known));
        known.assuming(&self.guards)
    }

    pub fn known_if_legal(&self, scene: &Scene) -> Known {
        self.known(&scene.known).assuming([&self.legality(scene.frame)])
    }

    /// A condition on the position under which there is surely a legal move.
    pub fn sure_to_move(&self, frame: &Frame) -> Expr {
        let is_checked = |it: &Assignment| {
            let declared = &frame.fields[it.field].declared;
            let has_range = declared.low.is_some() || declared.high.is_some();
            declared.alphabet.is_none() && (it.value.ty == Type::Int || !has_range)
        };
        let tries: Vec<Expr> = match &self.binders[..] {
            _ if matches!(self.effect, Effect::Into(_)) || self.binders.len() > 2 => Vec::new(),
            [] if self.effect.assignments().iter().all(is_checked) => {
                return all(self.guards.iter().cloned().chain([self.legality(frame)]));
            }
            [Binder::Each(slots, Expr { op: Op::List, args, .. }), ..] if slots.len() == 1 => {
                args.iter().take(8).cloned().collect()
            }
            [Binder::Integer(slot), ..] => {
                let sums = self.guards.iter().filter_map(Linear::of_comparison);
                let ends = sums.filter_map(|(sum, _)| UnitSum::of(&sum, *slot));
                let ends = ends.map(|end| end.solution(&int(0)));
                ends.filter(|end| end.free_locals().is_empty()).take(2).collect()
            }
            _ => Vec::new(),
        };
        let with = |value| {
            self.with_value_of(self.binders[0].slots()[0], value, frame).sure_to_move(frame)
        };
        any(tries.iter().map(with))
    }
}

/// What an assignment overwrites.
pub(super) fn target(assignment: &Assignment, frame: &Frame) -> Expr {
    let field = frame.fields[assignment.field].expr();
    assignment.cells.iter().fold(field, |list, index| item(&list, index))
}
