//! Lists a position's moves.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexSet;

use super::part::bytes_of;
use super::position::MoveMaker;
use super::{Move, Planner, Position};

use caniwin_core::runtime::{Budget, Result};
use caniwin_core::values::Measure;
use caniwin_lang::{Instance, Machine, Narrowing, Origin, State};

pub(crate) type Visit<'a> = dyn FnMut(&mut Planner, Move) -> Result<ControlFlow<()>> + 'a;

impl Planner {
    /// The first `most` legal moves, in written order. There are none once the game is over.
    pub fn legal_moves(&mut self, position: &Position, most: usize) -> Result<Vec<Move>> {
        self.first_moves(position, most, |choice| choice)
    }

    /// [`Planner::legal_moves`], each in the form that `keep` gives it.
    pub(super) fn first_moves(
        &mut self,
        position: &Position,
        most: usize,
        keep: impl Fn(Move) -> Move,
    ) -> Result<Vec<Move>> {
        let mut found = IndexSet::new();
        let (mut lease, mut bytes) = (self.budget().lease(), 0);
        self.each_move(position, &mut |_, choice| {
            let choice = keep(choice);
            bytes += bytes_of(&choice.to);
            lease.cover(bytes, || format!("a list of {} moves", found.len() + 1))?;
            found.insert(choice);
            Ok(if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(found.into_iter().take(most).collect())
    }

    pub(crate) fn each_move(&mut self, position: &Position, visit: &mut Visit) -> Result<()> {
        for part in 0..position.parts.len() {
            if self.each_move_in(position, part, None, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits the moves in one part in written order. `narrowing` is of the written loops.
    pub fn each_move_in(
        &mut self,
        position: &Position,
        part: usize,
        narrowing: Option<Narrowing>,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let own = &position.parts[part];
        if narrowing.is_none()
            && position.ended.is_none()
            && let Some(normal) = self.shorter_loops(own)
        {
            let moves = origins(&normal.instance, &normal.state, None, self.budget())?;
            return self.each_named(position, part, &self.as_written(own, &normal, moves)?, visit);
        }
        let mut machine = Machine::new(&own.instance, self.budget());
        machine.narrowing = narrowing;
        let state = &position.parts[part].state;
        let (maker, mut flow) = (MoveMaker::new(position, part), ControlFlow::Continue(()));
        if position.ended.is_none() && machine.ending(state)?.is_none() {
            machine.moves(state, &mut |played| {
                flow = visit(self, maker.make(played))?;
                Ok(flow)
            })?;
        }
        Ok(flow)
    }

    /// Visits the moves in one part that are left by a `narrowing` from its portfolio, in that one's order.
    pub(super) fn each_narrowed(
        &mut self,
        position: &Position,
        part: usize,
        measure: Measure,
        narrowing: Narrowing,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let own = &position.parts[part];
        let Some(normal) = self.translation(own, measure).filter(|_| position.ended.is_none())
        else {
            return self.each_move_in(position, part, Some(narrowing), visit);
        };
        let (budget, mut flow) = (self.budget().clone(), ControlFlow::Continue(()));
        let mut tracer = normal.tracer(&own.instance, &own.state, &budget);
        each_origin(&normal.instance, &normal.state, Some(narrowing), &budget, |origin| {
            flow = self.each_named(position, part, &[tracer.written(origin)?], visit)?;
            Ok(flow)
        })?;
        Ok(flow)
    }

    /// Visits the moves in one part that `origins` name.
    pub(super) fn each_named(
        &mut self,
        position: &Position,
        part: usize,
        origins: &[Origin],
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let mut machine = Machine::new(&position.parts[part].instance, self.budget());
        let (maker, mut flow) = (MoveMaker::new(position, part), ControlFlow::Continue(()));
        for origin in origins {
            machine.play(&position.parts[part].state, origin, &mut |played| {
                flow = visit(self, maker.make(played))?;
                Ok(flow)
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(flow)
    }
}

fn each_origin(
    instance: &Arc<Instance>,
    state: &State,
    narrowing: Option<Narrowing>,
    budget: &Budget,
    mut visit: impl FnMut(Origin) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut machine = Machine::new(instance, budget);
    machine.narrowing = narrowing;
    match machine.ending(state)? {
        Some(_) => Ok(()),
        None => machine.moves(state, &mut |played| visit(played.origin(&instance.program.moves))),
    }
}

/// The names of the legal moves that `narrowing` leaves.
pub(super) fn origins(
    instance: &Arc<Instance>,
    state: &State,
    narrowing: Option<Narrowing>,
    budget: &Budget,
) -> Result<Vec<Origin>> {
    const BYTES_PER_NAME: u64 = 256;
    let (mut all, mut lease) = (Vec::new(), budget.lease());
    each_origin(instance, state, narrowing, budget, |origin| {
        all.push(origin);
        lease.cover(all.len() as u64 * BYTES_PER_NAME, || {
            format!("a list of {} moves", all.len())
        })?;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(all)
}
