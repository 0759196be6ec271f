//! Endings that only say what having no move would say.

use super::draft::{Departure, Draft};
use super::family::{Family, Scene, UnitSum};
use crate::algebra::spell::{any, compare, int, not};
use crate::linear::Linear;
use caniwin_core::values::Outcome;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Ending, Expr, Op, Who};

impl Draft {
    /// The ending, if there is one alone, and it treats the players alike and is no draw.
    fn only_ending(&self) -> Option<&Ending> {
        let [ending] = &self.endings[..] else { return None };
        (matches!(ending.who, Who::Mover | Who::Next) && ending.result != Outcome::Draw)
            .then_some(ending)
    }

    /// Whether no move is left wherever `condition` holds, and none fails there.
    fn has_no_move_where(&self, condition: &Expr) -> bool {
        let there = self.frame.known().assuming([condition]);
        let is_blocked = |family: &Family| {
            let mut known = there.clone();
            family.binders.iter().for_each(|binder| binder.add_facts_to(&mut known));
            let sources_are_total =
                family.binders.iter().filter_map(|it| it.source()).all(|it| there.is_total(it));
            let legality = family.legality(&self.frame);
            sources_are_total
                && known.assuming(family.guards.iter().chain([&legality])).is_impossible()
        };
        self.families.iter().all(is_blocked)
    }
}

/// Whether the player who is to move when it holds has lost, before misère play is applied.
fn is_loss_to_move(ending: &Ending) -> bool {
    (ending.who == Who::Mover) == (ending.result == Outcome::Win)
}

impl Draft {
    /// `mover wins if n == 0` adds nothing where there is no move from 0.
    pub(super) fn drop_idle_ending(&mut self) {
        let is_idle =
            |ending: &Ending| is_loss_to_move(ending) && self.has_no_move_where(&ending.condition);
        if self.only_ending().is_some_and(is_idle) {
            self.endings.clear();
            self.findings
                .push("the ending holds only where no move is left, so it adds nothing".into());
        }
    }
}

/// `mover loses if n == 0` is misère play, where just those positions have no move.
pub(super) fn as_misere(draft: &Draft) -> Option<Draft> {
    let ending = draft.only_ending().filter(|ending| !is_loss_to_move(ending))?;
    let can_move = any(draft.families.iter().map(|family| family.sure_to_move(&draft.frame)));
    let goes_on = not(&ending.condition);
    let is_same = draft.has_no_move_where(&ending.condition)
        && draft.frame.known().assuming([&goes_on]).implies(&can_move);
    is_same.then(|| {
        let mut misere = Draft { endings: Vec::new(), misere: !draft.misere, ..draft.clone() };
        if ending.who == Who::Mover {
            misere.frame.require(&goes_on);
        }
        misere
            .findings
            .push("the ending holds just where no move is left, so it is misère play".into());
        misere
    })
}

/// With `mover wins if n <= 0`, a move below 0 is not needed where one to 0 is always there too.
pub(super) fn without_overshoot(draft: &Draft) -> Option<Draft> {
    let ending = draft.only_ending().filter(|_| draft.frame.is_numeric())?;
    let (sum, Compare::Ge) = Linear::of_comparison(&ending.condition)? else { return None };
    let [(&Expr { op: Op::Field(field), .. }, -1)] = sum.terms[..] else { return None };
    let (floor, goes_on) = (int(sum.constant.try_into().ok()?), not(&ending.condition));
    // The new floor takes the place of the declared one, so it must allow nothing more.
    let (known, declared) = (draft.frame.known(), draft.frame.fields[field].declared.low.as_ref());
    let is_higher = declared.is_none_or(|low| known.implies(&compare(low, Compare::Lt, &floor)));
    let scene = Scene { frame: &draft.frame, known: known.assuming([&goes_on]) };
    let can_stop = |family| can_stop_at(&floor, field, family, &scene);
    (is_higher && draft.families.iter().all(can_stop)).then_some(())?;

    let mut stopped = Draft { departure: Departure::InMoves, ..draft.clone() };
    stopped.frame.require(&goes_on);
    stopped.frame.fields[field].declared.low = Some(floor);
    let name = draft.name(field);
    stopped
        .findings
        .push(format!("a move that takes `{name}` past the end could as well stop at it"));
    Some(stopped)
}

/// Whether, wherever a legal move of `family` takes a field below `floor`, another takes it just there.
fn can_stop_at(floor: &Expr, field: usize, family: &Family, scene: &Scene) -> bool {
    let Some(assignment) = family.assignment_to(field) else { return true };
    let known =
        family.known_if_legal(scene).assuming([&compare(&assignment.value, Compare::Lt, floor)]);
    let is_legal_at_floor = |unit: UnitSum| {
        let exact = family.with_value_of(unit.slot, &unit.solution(floor), scene.frame);
        let legality = exact.legality(scene.frame);
        exact.binders.is_empty()
            && exact.guards.iter().chain([&legality]).all(|it| known.implies(it))
    };
    known.is_impossible()
        || family.solvable(&Linear::of(&assignment.value)).is_some_and(is_legal_at_floor)
}
