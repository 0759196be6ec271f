//! Rules that are a pool game.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Context, Oracle};
use crate::engine::pool::{Pile, PoolEngine, Workspace};
use crate::game::Result;
use crate::rules::{Instance, State};

struct Pool {
    engine: PoolEngine,
    workspace: Arc<Mutex<Workspace>>,
    total: i64,
}

pub(super) fn recognise(instance: &Instance, context: &Context) -> Option<Box<dyn Oracle>> {
    let total = instance
        .params
        .get(1)
        .filter(|_| instance.program.source == include_str!("../../../games/pick.game"))?
        .int();
    let engine = PoolEngine::new(instance.program.misere, &context.budget);
    Some(Box::new(Pool { engine, workspace: context.workspace.clone(), total }))
}

impl Oracle for Pool {
    fn name(&self) -> String {
        self.engine.name().into()
    }

    fn reason(&self) -> String {
        "a move takes a number from a pool and counts it towards a total".into()
    }

    fn value(&mut self, state: &State) -> Result<i64> {
        let mut workspace = self.workspace.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(self.engine.outcome(self.pile(state), &mut workspace)? as i64)
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        self.engine.known(self.pile(state)).is_some()
    }
}

impl Pool {
    fn pile(&self, state: &State) -> Pile {
        Pile { free: state.fields[0].set(), need: self.total.saturating_sub(state.fields[1].int()) }
    }
}
