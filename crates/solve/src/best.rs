//! Finds one best move, or all that win.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::evaluate::Valued;
use super::moves::{Visit, origins};
use super::portfolio::Portfolio;
use super::{Method, Move, Part, Planner, Position};
use caniwin_core::runtime::Result;
use caniwin_core::values::{Code, Measure, Outcome};
use caniwin_engines::oracle::{Goal, Wanted};
use caniwin_lang::{BYTES_PER_MOVE, Origin, State};

/// Which moves one look for a best move tries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Solving the position left some best move's value at hand. Others could cost as much again.
    AtHand,
    /// The same, but only where the search points to, since a range may be too long to go through.
    Hinted,
    Candidates,
    /// A shortcut to the winning move must never lose it.
    Every,
}

impl Planner {
    /// A move of best play, or `None` if the game is over. Winning moves always make progress.
    pub fn best(&mut self, valued: &Valued) -> Result<Option<Move>> {
        self.budget().end_engine_progress();
        let counts_degrees =
            matches!(valued.method.measure(), Measure::Score | Measure::Remoteness);
        if valued.outcome() == Outcome::Loss && !counts_degrees {
            return Ok(self.legal_moves(valued.position, 1)?.pop());
        }
        let needs_progress =
            |planner: &Self| valued.outcome() == Outcome::Win && planner.has_met_cycle(valued);
        if !needs_progress(self) {
            match self.best_by_worth(valued) {
                Err(error)
                    if error.is_cycle()
                        && self.adds_values(valued.method)
                        && !self.has_met_cycle(valued) =>
                {
                    self.note_cycle(&valued.position.parts);
                    return self.best(valued);
                }
                found if !needs_progress(self) => return found,
                found => drop(found?),
            }
        }
        self.win_with_progress(valued)
    }

    fn best_by_worth(&mut self, valued: &Valued) -> Result<Option<Move>> {
        if let Some(named) = self.named_by_engine(valued)? {
            return Ok(Some(named));
        }
        for pass in [Pass::Hinted, Pass::AtHand, Pass::Candidates, Pass::Every] {
            let mut found = None;
            let visit = &mut |planner: &mut Self, choice: Move| {
                let worth = match pass {
                    Pass::Hinted | Pass::AtHand => planner.worth_at_hand(valued, &choice)?,
                    Pass::Candidates | Pass::Every => Some(planner.worth(valued, &choice)?),
                };
                if worth == Some(valued.best_worth()) && !planner.circles(valued, &choice)? {
                    found = Some(choice);
                    return Ok(ControlFlow::Break(()));
                }
                Ok(ControlFlow::Continue(()))
            };
            match pass {
                Pass::Hinted => self.each_hinted_move(valued, visit)?,
                Pass::Every => self.each_move(valued.position, visit)?,
                Pass::AtHand | Pass::Candidates => {
                    self.each_candidate(valued, Wanted::One, visit)?
                }
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The first move of best play in written order that is `wanted`, whichever engine runs.
    pub fn first_best(
        &mut self,
        valued: &Valued,
        wanted: impl Fn(&Move) -> bool,
    ) -> Result<Option<Move>> {
        let mut found = None;
        self.each_candidate(valued, Wanted::All, &mut |planner, choice| {
            if wanted(&choice) && planner.worth(valued, &choice)? == valued.best_worth() {
                found = Some(choice);
                return Ok(ControlFlow::Break(()));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(found)
    }

    fn each_hinted_move(&mut self, valued: &Valued, visit: &mut Visit) -> Result<()> {
        let Method::Whole(measure) = valued.method else { return Ok(()) };
        let Some(hint) = self.ask(&valued.position.parts[0], measure, Portfolio::hint) else {
            return Ok(());
        };
        self.each_narrowed(valued.position, 0, measure, hint, visit).map(drop)
    }

    /// The best move, where the engine of the part that has one names it.
    fn named_by_engine(&mut self, valued: &Valued) -> Result<Option<Move>> {
        let Valued { position, method, value } = *valued;
        let target = match method {
            Method::Whole(_) if position.ended.is_none() => Some((0, Goal::AnyLoss)),
            Method::ByParts(_) => self
                .goals(valued)?
                .into_iter()
                .flatten()
                .enumerate()
                .find_map(|(index, (own, goal))| (own ^ value < own).then_some((index, goal))),
            Method::Whole(_) | Method::Jointly { .. } => None,
        };
        let Some((index, goal)) = target else { return Ok(None) };
        let mut found = None;
        let named = self.named_in(
            &position.parts[index],
            method.measure(),
            Wanted::One,
            |portfolio, state| Ok(portfolio.best_move(state, goal)?.map(|origin| vec![origin])),
        )?;
        let _ =
            self.each_named(position, index, &named.unwrap_or_default(), &mut |_, choice| {
                found = Some(choice);
                Ok(ControlFlow::Break(()))
            })?;
        Ok(found)
    }

    pub(super) fn all_winning_moves(&mut self, valued: &Valued) -> Result<Vec<Move>> {
        self.budget().end_engine_progress();
        let mut found = IndexSet::new();
        let (mut lease, mut bytes) = (self.budget().lease(), 0);
        let named = self.all_named_by_engine(valued)?;
        let keep_if_winning = &mut |planner: &mut Self, choice: Move| {
            // To value what each named move leaves would take a pass over a whole list.
            if named.is_some() || planner.worth(valued, &choice)? > 0 {
                let choice = match planner.context.only_prints_moves {
                    true => choice.abridged(valued.position),
                    false => choice,
                };
                lease.cover(bytes, || format!("a list of {} winning moves", found.len()))?;
                bytes += BYTES_PER_MOVE + 2 * super::part::bytes_of(&choice.to);
                found.insert(choice);
            }
            Ok(ControlFlow::Continue(()))
        };
        match &named {
            Some(origins) => {
                self.each_named(valued.position, 0, origins, keep_if_winning).map(drop)?
            }
            None => self.each_candidate(valued, Wanted::All, keep_if_winning)?,
        }
        Ok(found.into_iter().collect())
    }

    /// The winning moves of a position of one part, where its engine names them.
    fn all_named_by_engine(&mut self, valued: &Valued) -> Result<Option<Vec<Origin>>> {
        let Method::Whole(measure @ (Measure::Outcome | Measure::Grundy)) = valued.method else {
            return Ok(None);
        };
        if valued.outcome() != Outcome::Win || valued.position.ended.is_some() {
            return Ok(None);
        }
        self.named_in(&valued.position.parts[0], measure, Wanted::All, |portfolio, state| {
            portfolio.winning_moves(state, Goal::AnyLoss)
        })
    }

    /// The moves that the portfolio of `part` names, in written terms and order.
    fn named_in(
        &mut self,
        part: &Part,
        measure: Measure,
        wanted: Wanted,
        name: impl FnOnce(&mut Portfolio, &State) -> Result<Option<Vec<Origin>>>,
    ) -> Result<Option<Vec<Origin>>> {
        match self.translation(part, measure) {
            None => name(self.portfolio(&part.instance, measure), &part.state),
            Some(normal) if wanted == Wanted::All && !normal.form.has_every_move() => Ok(None),
            Some(normal) => {
                let named = name(self.portfolio(&normal.instance, measure), &normal.state)?;
                named.map(|moves| self.as_written(part, &normal, moves)).transpose()
            }
        }
    }

    /// What `choice` is worth, unless finding that would be a large job of its own.
    fn worth_at_hand(&mut self, valued: &Valued, choice: &Move) -> Result<Option<Code>> {
        let (Method::Whole(measure), None) = (valued.method, choice.ends) else {
            let is_at_hand = self.is_sum_at_hand(valued, choice)?;
            return is_at_hand.then(|| self.worth(valued, choice)).transpose();
        };
        let left = self.in_normal_form(&choice.to, measure, |planner, parts| {
            let (portfolio, state) =
                (planner.portfolio(&parts[0].instance, measure), &parts[0].state);
            portfolio.is_at_hand(state)?.then(|| portfolio.value(state)).transpose()
        })?;
        left.map(|left| self.worth_leaving(left, choice, measure)).transpose()
    }

    fn is_sum_at_hand(&mut self, valued: &Valued, choice: &Move) -> Result<bool> {
        match valued.method {
            _ if self.has_met_cycle(valued) => Ok(true),
            method if self.adds_values(method) => {
                let parts = valued.position.after(choice).parts;
                let nimber = self.nimber_among(&parts)?;
                self.sums().is_partisan_at_hand(&parts, nimber)
            }
            Method::MISERE_SUM => {
                let parts = valued.position.after(choice).parts;
                Ok(self.misere_nim(&parts, valued.method)?.is_some()
                    || self.in_normal_form(&parts, Measure::Grundy, |planner, parts| {
                        planner.sums().is_misere_at_hand(parts)
                    })?)
            }
            _ => Ok(true),
        }
    }

    /// Whether a winning move could be part of going round in a circle.
    fn circles(&mut self, valued: &Valued, choice: &Move) -> Result<bool> {
        let is_plain_win =
            valued.method == Method::Whole(Measure::Outcome) && valued.outcome() == Outcome::Win;
        if !is_plain_win || choice.ends.is_some() {
            return Ok(false);
        }
        let [from, to] = [&valued.position.parts[0], &choice.to[0]]
            .map(|part| self.normal(part, Measure::Outcome));
        // Play never comes back from a normal form to a less rewritten one.
        if from.instance != to.instance {
            return Ok(false);
        }
        let portfolio = self.portfolio(&from.instance, Measure::Outcome);
        let (own, left) = (portfolio.solved_at(&from.state)?, portfolio.solved_at(&to.state)?);
        // With `again` a win leads to a win, which may be itself. Where no cycle can be, all times are 0.
        Ok(own < left || choice.again && own == left && own > 0)
    }

    /// Visits moves among which are the `wanted` best ones.
    fn each_candidate(&mut self, valued: &Valued, wanted: Wanted, visit: &mut Visit) -> Result<()> {
        let Valued { position, method, .. } = *valued;
        if self.has_met_cycle(valued) {
            return self.each_candidate_with_cycles(valued, wanted, visit);
        } else if self.adds_values(method) {
            return self.each_partisan_candidate(valued, wanted, visit);
        }
        let Some(goals) = self.goals(valued)? else {
            return match (method, valued.outcome()) {
                (Method::MISERE_SUM, Outcome::Win) => {
                    self.each_misere_candidate(valued, wanted, visit)
                }
                _ => self.each_move(position, visit),
            };
        };
        for (index, (part, (own, goal))) in position.parts.iter().zip(goals).enumerate() {
            // A part can always move to a smaller value, and only perhaps to a larger one.
            let must_rise = match goal {
                Goal::Grundy(value) => value >= own,
                Goal::AtMostOne => own == 0,
                Goal::AnyLoss => false,
            };
            let measure = method.measure();
            if must_rise && (wanted == Wanted::One || self.is_nim_heap(part, measure)?) {
                continue;
            } else if self
                .each_candidate_in(position, index, measure, (goal, wanted), visit)?
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Such a part has no move to a larger value.
    pub(super) fn is_nim_heap(&mut self, part: &Part, measure: Measure) -> Result<bool> {
        Ok(self.ask(part, measure, Portfolio::nim_heap)?.is_some())
    }

    /// Visits moves in one part among which are the `wanted` ones that reach `goal`.
    pub(super) fn each_candidate_in(
        &mut self,
        position: &Position,
        index: usize,
        measure: Measure,
        (goal, wanted): (Goal, Wanted),
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let (part, budget) = (&position.parts[index], self.budget().clone());
        if wanted == Wanted::One {
            return match self
                .ask(part, measure, |portfolio, state| portfolio.narrowing(state, goal, wanted))?
            {
                Some(narrowing) => self.each_narrowed(position, index, measure, narrowing, visit),
                None => self.each_move_in(position, index, None, visit),
            };
        }
        let name = |portfolio: &mut Portfolio, state: &State| {
            if let Some(named) = portfolio.winning_moves(state, goal)? {
                return Ok(Some(named));
            }
            let Some(narrowing) = portfolio.narrowing(state, goal, wanted)? else {
                return Ok(None);
            };
            origins(portfolio.game(), state, Some(narrowing), &budget).map(Some)
        };
        self.each_named_or_every(position, index, measure, name, visit)
    }

    /// Visits the moves in one part that its portfolio names, or every move if it can't name all that win.
    pub(super) fn each_named_or_every(
        &mut self,
        position: &Position,
        index: usize,
        measure: Measure,
        name: impl FnOnce(&mut Portfolio, &State) -> Result<Option<Vec<Origin>>>,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        match self.named_in(&position.parts[index], measure, Wanted::All, name)? {
            Some(named) => self.each_named(position, index, &named, visit),
            None => self.each_move_in(position, index, None, visit),
        }
    }

    /// In a win, each part's own value and what a move in it must leave, where those are known.
    fn goals(&mut self, valued: &Valued) -> Result<Option<Vec<(i64, Goal)>>> {
        let Valued { position, method, value } = *valued;
        if valued.outcome() != Outcome::Win {
            return Ok(None);
        }
        Ok(match method {
            Method::Whole(_) => Some(vec![(value, Goal::AnyLoss)]),
            Method::ByParts(_) => {
                let mut goals = Vec::with_capacity(position.parts.len());
                for part in &position.parts {
                    let own = self.value_of(std::slice::from_ref(part), method)?;
                    goals.push((own, Goal::Grundy(own ^ value)));
                }
                Some(goals)
            }
            Method::Jointly { .. } => self.misere_nim(&position.parts, method)?.map(|heaps| {
                let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap);
                let large_heaps = heaps.iter().filter(|&&heap| heap > 1).count();
                // While a heap above 1 stays, the goal is that of normal play.
                let goal = |heap: i64| match large_heaps - usize::from(heap > 1) {
                    0 => Goal::AtMostOne,
                    _ => Goal::Grundy(heap ^ xor),
                };
                heaps.iter().map(|&heap| (heap, goal(heap))).collect()
            }),
        })
    }
}
