//! Lists a position's moves.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::part::bytes_of;
use super::position::MoveMaker;
use super::{Move, Planner, Position};

use caniwin_core::runtime::Result;
use caniwin_lang::{Machine, Narrowing, Origin};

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

    pub fn each_move_in(
        &mut self,
        position: &Position,
        part: usize,
        narrowing: Option<Narrowing>,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let mut machine = Machine::new(&position.parts[part].instance, self.budget());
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
