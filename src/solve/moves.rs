//! Lists a position's moves, or those among which the best must be.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::solver::Valued;
use super::{Method, Move, Position, Solver};

use crate::language::{Machine, Narrowing};
use crate::runtime::Result;
use crate::values::Outcome;

pub(crate) type Visit<'a> = dyn FnMut(&mut Solver, Move) -> Result<ControlFlow<()>> + 'a;

impl Solver {
    /// The first `most` legal moves, in written order. There are none once the game is over.
    pub fn legal_moves(&mut self, position: &Position, most: usize) -> Result<Vec<Move>> {
        let mut found = IndexSet::new();
        self.each_move(position, &mut |_, choice| {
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

    /// Visits moves among which is a best one if `one` is set, or else all that win.
    pub(crate) fn each_candidate(
        &mut self,
        valued: &Valued,
        one: bool,
        visit: &mut Visit,
    ) -> Result<()> {
        let Valued { position, method, value } = *valued;
        let nim = (method == Method::MisereSum).then(|| self.nim_heaps(&position.parts)).flatten();
        if valued.outcome() != Outcome::Win || method == Method::MisereSum && nim.is_none() {
            return self.each_move(position, visit);
        }
        let total = nim.iter().flatten().fold(0, |xor, heap| xor ^ heap);
        let lone_large = nim.as_ref().filter(|it| it.iter().filter(|&&heap| heap > 1).count() <= 1);
        for (index, part) in position.parts.iter().enumerate() {
            let oracle = self.oracle(&part.instance, method.measure());
            // The part's own value, and the values to which a move in it may win.
            let (own, goals) = match (method, &nim) {
                (Method::Xor, _) => oracle.value(&part.state).map(|own| (own, [own ^ value; 2]))?,
                (_, Some(heaps)) if lone_large.is_none() => {
                    (heaps[index], [heaps[index] ^ total; 2])
                }
                (_, Some(heaps)) if total > 1 && heaps[index] <= 1 => continue,
                (_, Some(heaps)) => (heaps[index], [0, 1]),
                _ => (i64::MAX, [0, 1]),
            };
            // A part can always move to a smaller value, and only perhaps to a larger one.
            if goals[0] >= own && (one || oracle.as_heap().is_some_and(|heap| heap.is_nim())) {
                continue;
            }
            let narrowing = oracle.narrowing(&part.state, &goals, !one)?;
            if self.each_move_in(position, index, narrowing, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn each_move_in(
        &mut self,
        position: &Position,
        part: usize,
        narrowing: Option<Narrowing>,
        visit: &mut Visit,
    ) -> Result<ControlFlow<()>> {
        let mut machine = Machine::new(&position.parts[part].instance, self.budget());
        machine.narrowing = narrowing;
        let state = &position.parts[part].state;
        let mut flow = ControlFlow::Continue(());
        if position.ended.is_none() && machine.ending(state)?.is_none() {
            machine.moves(state, &mut |played| {
                flow = visit(self, Move::new(position, part, played))?;
                Ok(flow)
            })?;
        }
        Ok(flow)
    }
}
