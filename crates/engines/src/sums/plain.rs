//! The parts of any rules. A position is one part, unless `into` has split it.

use std::ops::ControlFlow;
use std::sync::Arc;

#[cfg(feature = "jit")]
use super::compiled::{CompiledMoves, Found};
use super::{OptionStack, PartId, Parts};
use crate::oracle::Description;
use crate::shared::costs::Costs;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::slices::SliceSet;
use caniwin_core::runtime::{Budget, Error, Result, Work};
use caniwin_core::values::partisan::Player;
use caniwin_lang::{Instance, Machine, Program, State, Words};

const WORK_PER_PART: Work = 100;
const WORK_PER_WORD: Work = 10;

pub struct PlainParts {
    machine: Machine,
    numbering: Numbering,
    working_copies: Lease,
    #[cfg(feature = "jit")]
    compiled: Option<CompiledMoves>,
}

struct Numbering {
    program: Arc<Program>,
    /// The fields of each part.
    fields: SliceSet<i64>,
    costs: Costs,
}

impl Numbering {
    fn number(&mut self, state: &State) -> Result<PartId> {
        let mut words = Words::new();
        state.fields.iter().for_each(|field| field.encode(&mut words));
        let part = PartId(self.fields.intern(&words)?);
        self.costs.tick_with(WORK_PER_PART + WORK_PER_WORD * words.len() as Work, |lease| {
            lease
                .cover(self.fields.bytes(), || format!("a game of {} positions", self.fields.len()))
        })?;
        Ok(part)
    }

    fn state(&self, part: PartId, player: Player) -> State {
        let turn = if self.program.uses_turn { player.turn() } else { 0 };
        State { turn, ..self.program.decode(self.fields.get(part.0)) }
    }
}

impl PlainParts {
    pub fn new(instance: &Arc<Instance>, budget: &Budget) -> Self {
        let numbering = Numbering {
            program: instance.program.clone(),
            fields: SliceSet::default(),
            costs: Costs::new(budget),
        };
        Self {
            machine: Machine::new(instance, budget),
            numbering,
            working_copies: budget.lease(),
            #[cfg(feature = "jit")]
            compiled: None,
        }
    }

    fn make_room_for(&mut self, state: &State) -> Result<()> {
        let bytes = state.working_bytes();
        self.working_copies.cover(bytes, || "a position of this size".into())
    }

    /// Lets it compile the moves, where this build can.
    pub fn compiling(self) -> Self {
        Self {
            #[cfg(feature = "jit")]
            compiled: Some(CompiledMoves::new(
                &self.machine.instance,
                &self.numbering.costs.budget,
            )),
            ..self
        }
    }
}

impl Parts for PlainParts {
    fn description(&self) -> Description {
        let reason = "each position gets a number, and is one part unless `into` splits it";
        #[cfg(feature = "jit")]
        if self.compiled.as_ref().is_some_and(CompiledMoves::has_code) {
            return Description::new("parts (compiled)", reason);
        }
        Description::new("parts (interpreted)", reason)
    }

    fn is_impartial(&self) -> bool {
        !self.machine.instance.program.uses_turn
    }

    fn split(&mut self, state: &State) -> Result<Option<Vec<PartId>>> {
        self.make_room_for(state)?;
        if self.numbering.fields.len() == 0 {
            caniwin_ir::require_some_end(&self.machine.instance, state)?;
        }
        Ok(Some(vec![self.numbering.number(state)?]))
    }

    fn options(&mut self, part: PartId, player: Player, stack: &mut OptionStack) -> Result<()> {
        let state = self.numbering.state(part, player);
        self.make_room_for(&state)?;
        let (numbering, machine) = (&mut self.numbering, &mut self.machine);
        #[cfg(feature = "jit")]
        if let Some(compiled) = &mut self.compiled {
            let before = stack.len();
            let push = |found| match found {
                Found::Part(state) => numbering.number(&state).map(|part| stack.push_part(part)),
                Found::EndOfOption => stack.end_option(),
            };
            if compiled.options(&state, push)? {
                return Ok(());
            }
            stack.truncate(before);
        }
        machine.moves(&state, &mut |played| {
            for state in played.successor.parts() {
                stack.push_part(numbering.number(state)?);
            }
            stack.end_option().map(ControlFlow::Continue)
        })
    }

    fn fault(&self, part: PartId, problem: &str) -> Error {
        self.machine.fault(&self.numbering.state(part, Player::Left), problem)
    }

    fn runaway(&self, depth: usize, line: [PartId; 3]) -> Option<String> {
        let line = line.map(|part| self.numbering.state(part, Player::Left));
        caniwin_ir::runaway(&self.machine.instance, depth, &line)
    }
}
