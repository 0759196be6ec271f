//! Sums in which play can return to a position: their values, and moves that make progress.
//!
//! Every game is first taken to have no cycle. An engine that meets one says so, and then this takes over.

use std::ops::ControlFlow;

use super::evaluate::Valued;
use super::moves::Visit;
use super::portfolio::{Reduced, unless_cyclic};
use super::{Method, Move, Part, Planner};
use caniwin_core::runtime::Result;
use caniwin_core::values::partisan::Sides;
use caniwin_core::values::{Code, Measure, Outcome, Smith};
use caniwin_engines::oracle::{Goal, Wanted};

fn is_impartial(part: &Part) -> bool {
    !part.instance.program.uses_turn
}

impl Planner {
    /// Of impartial parts in normal play.
    pub(crate) fn smith_value(&mut self, parts: &[Part]) -> Result<Smith> {
        parts.iter().try_fold(Smith::ZERO, |sum, part| Ok(sum.plus(&self.own_smith_value(part)?)))
    }

    fn own_smith_value(&mut self, part: &Part) -> Result<Smith> {
        if !self.sums().loopy.has_cycle(&part.instance)
            && let Some(nimber) = unless_cyclic(self.nimber_among(std::slice::from_ref(part)))?
        {
            return Ok(Smith::Finite(nimber));
        }
        Ok(self.sums().smith(part)?.smith)
    }

    fn reduced<'a>(&mut self, parts: &'a [Part]) -> Result<Reduced<'a>> {
        let mut reduced = Reduced::default();
        for part in parts {
            match is_impartial(part).then(|| self.own_smith_value(part)).transpose()? {
                Some(Smith::Finite(nimber)) => reduced.nimber ^= nimber,
                Some(Smith::Infinite(_)) | None => reduced.rest.push(part),
            }
        }
        Ok(reduced)
    }

    /// The value of a sum in normal play.
    pub(crate) fn sides(&mut self, parts: &[Part]) -> Result<Sides> {
        if !self.is_beside_cycle(parts) {
            let short = self
                .nimber_among(parts)
                .and_then(|nimber| self.sums().partisan_value(parts, nimber));
            if let Some(form) = unless_cyclic(short)? {
                return Ok(form.into());
            }
        }
        self.note_cycle(parts);
        let reduced = self.reduced(parts)?;
        self.sums().sides(&reduced)
    }

    /// For a sum in normal play, whose parts may be of any kind.
    pub(super) fn outcome_by_values(&mut self, parts: &[Part]) -> Result<Outcome> {
        if !self.is_beside_cycle(parts) {
            let short = self
                .nimber_among(parts)
                .and_then(|nimber| self.sums().partisan_wins(parts, nimber));
            if let Some(wins) = unless_cyclic(short)? {
                return Ok(Outcome::win_if(wins));
            }
        }
        self.note_cycle(parts);
        if parts.iter().all(is_impartial) {
            return Ok(self.smith_value(parts)?.outcome());
        }
        let reduced = self.reduced(parts)?;
        self.sums().outcome_with_cycles(parts, &reduced)
    }

    pub(super) fn note_cycle(&mut self, parts: &[Part]) {
        self.sums().loopy.beside_cycles.extend(parts.iter().map(|part| part.instance.clone()));
    }

    /// Whether a cycle has been met that may matter to a sum.
    pub(super) fn has_met_cycle(&self, valued: &Valued) -> bool {
        matches!(valued.method, Method::Jointly { measure: Measure::Outcome, .. })
            && self.is_beside_cycle(&valued.position.parts)
    }

    fn has_smith_values(&self, valued: &Valued) -> bool {
        self.adds_values(valued.method) && valued.position.parts.iter().all(is_impartial)
    }

    /// Visits moves among which are the `wanted` best ones.
    pub(super) fn each_candidate_with_cycles(
        &mut self,
        valued: &Valued,
        wanted: Wanted,
        visit: &mut Visit,
    ) -> Result<()> {
        let position = valued.position;
        if !self.has_smith_values(valued) || valued.outcome() != Outcome::Win {
            return self.each_move(position, visit);
        }
        let values: Vec<Smith> =
            position.parts.iter().map(|it| self.own_smith_value(it)).collect::<Result<_>>()?;
        for (index, target) in Smith::targets(&values) {
            let (part, own) = (&position.parts[index], &values[index]);
            let flow = if self.sums().loopy.has_cycle(&part.instance) {
                self.each_move_in(position, index, None, &mut |planner, choice| {
                    let wins = planner.smith_value(&choice.to)? == Smith::Finite(target);
                    if wins { visit(planner, choice) } else { Ok(ControlFlow::Continue(())) }
                })?
            } else if own.can_reach(target)
                || wanted == Wanted::All && !self.is_nim_heap(part, Measure::Grundy)?
            {
                let goal = Goal::Grundy(target as Code);
                self.each_candidate_in(position, index, Measure::Grundy, (goal, wanted), visit)?
            } else {
                ControlFlow::Continue(())
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// A winning move that doesn't go round in a circle. One that can't be undone will do, as play has
    /// only so many of those. Of the others, it takes one that is sure to come closer to the end.
    pub(super) fn win_with_progress(&mut self, valued: &Valued) -> Result<Option<Move>> {
        let (mut for_good, mut undoable) = (None, Vec::new());
        let has_smith_values = self.has_smith_values(valued);
        self.each_candidate_with_cycles(valued, Wanted::One, &mut |planner, choice| {
            let part = &valued.position.parts[choice.part];
            let has_cycle = planner.sums().loopy.has_cycle(&part.instance);
            let is_sure_to_win = has_smith_values && has_cycle;
            if !is_sure_to_win && planner.worth(valued, &choice)? <= 0 {
                return Ok(ControlFlow::Continue(()));
            }
            let has_grundy_value =
                planner.adds_values(valued.method) && is_impartial(part) && !has_cycle;
            if has_grundy_value || planner.sums().loopy.is_for_good(part, &choice.to)? {
                for_good = Some(choice);
                return Ok(ControlFlow::Break(()));
            }
            undoable.push(choice);
            Ok(ControlFlow::Continue(()))
        })?;
        if for_good.is_some() || undoable.len() <= 1 {
            return Ok(for_good.or(undoable.pop()));
        } else if !has_smith_values {
            let hurried = self.evaluate_by(valued.position, valued.method.for_remoteness()?)?;
            return self.best(&hurried);
        }
        let mut timed = Vec::new();
        for choice in undoable {
            let before = self.sums().smith(&valued.position.parts[choice.part])?.solved_at;
            let after = choice.to.iter().try_fold(0, |latest, part| {
                self.sums().smith(part).map(|stamped| stamped.solved_at.max(latest))
            })?;
            timed.push((i128::from(after) - i128::from(before), choice));
        }
        Ok(timed.into_iter().min_by_key(|it| it.0).map(|it| it.1))
    }
}
