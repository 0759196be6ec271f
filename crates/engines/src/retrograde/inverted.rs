//! Retrograde analysis along moves that can be undone, so that none has to be stored.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::translations::{self, Axis};
use super::{MOST_POSITIONS, Unsettled, WORK_TO_PASS_ON, reporter};
use crate::oracle::{Description, Watch};
use crate::shared::induction::{BYTES_PER_POSITION, Id, Induction, NEVER};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Work, simd};
use caniwin_core::values::Outcome;
use caniwin_ir::Facts;
use caniwin_lang::{Machine, State, Value};

const WORK_PER_POSITION: Work = 60;

/// For each field, what each move of one player adds to it.
type Amounts = Vec<Vec<i32>>;

pub struct Inverted {
    pub facts: Arc<Facts>,
    grid: Grid,
    solved: Option<Induction>,
    lease: Lease,
    machine: Machine,
    budget: Budget,
}

/// Numbers positions by their turn, and then by their fields with the last fastest.
struct Grid {
    axes: Vec<Axis>,
    /// The positions of one turn.
    cells: u32,
    turns: u32,
}

impl Grid {
    fn id(&self, state: &State) -> Id {
        let fields = self.axes.iter().zip(&state.fields);
        let digit = |id, (axis, value): (&Axis, &Value)| {
            id * axis.range.count() as Id + (value.int() - axis.range.low) as Id
        };
        fields.fold(state.turn.into(), digit)
    }

    fn place(&self, mut id: Id, state: &mut State) {
        for (axis, field) in self.axes.iter().zip(&mut state.fields).rev() {
            let size = axis.range.count() as Id;
            (*field, id) = (Value::Int(axis.range.low + i64::from(id % size)), id / size);
        }
        state.turn = id as u8;
    }

    /// How many of the moves stay in range, and the work of counting them.
    fn count_moves(&self, state: &State, amounts: &Amounts) -> (u32, Work) {
        let moves = amounts[0].len();
        if self.axes.iter().all(|axis| axis.wraps) {
            return (moves as u32, 0);
        }
        let stays = |&choice: &usize| {
            let mut fields = self.axes.iter().zip(&state.fields).zip(amounts);
            fields.all(|((axis, value), amounts)| {
                axis.wraps
                    || axis.range.contains(value.int().saturating_add(amounts[choice].into()))
            })
        };
        ((0..moves).filter(stays).count() as u32, 2 * moves as Work)
    }

    /// Lists the other player's positions from which adding one of `amounts` gives the fields of `id`.
    #[inline(always)]
    fn origins(&self, id: Id, amounts: &Amounts, origins: &mut Vec<Id>) {
        const NONE: Id = 1 << 31;
        origins.clear();
        origins.resize(amounts[0].len(), (id / self.cells + 1) % self.turns * self.cells);
        let mut stride = 1;
        for (axis, amounts) in self.axes.iter().zip(amounts).rev() {
            let size = axis.range.count() as u32;
            let (at, lap) = ((id / stride % size) as i32, if axis.wraps { size as i32 } else { 0 });
            for (origin, &amount) in origins.iter_mut().zip(amounts) {
                let back = at.wrapping_sub(amount);
                let from = if back < 0 { back.wrapping_add(lap) } else { back } as u32;
                *origin =
                    if from < size { origin.wrapping_add(from.wrapping_mul(stride)) } else { NONE };
            }
            stride *= size;
        }
        if self.axes.iter().any(|axis| !axis.wraps) {
            origins.retain(|&origin| origin < NONE);
        }
    }
}

impl Inverted {
    /// `None` unless the moves are translations, in a box that fits in memory.
    pub fn new(facts: &Arc<Facts>, budget: &Budget) -> Option<Self> {
        let axes = translations::axes(facts, budget).filter(|axes| !axes.is_empty())?;
        let turns = 1 + u32::from(facts.instance.program.uses_turn);
        let cells = axes.iter().fold(1u128, |cells, axis| cells.saturating_mul(axis.range.count()));
        let most =
            (MOST_POSITIONS - 1).min(budget.free_memory() / BYTES_PER_POSITION) / u64::from(turns);
        (cells <= most.into()).then(|| Self {
            facts: facts.clone(),
            grid: Grid { axes, cells: cells as u32, turns },
            solved: None,
            lease: budget.lease(),
            machine: Machine::new(&facts.instance, budget),
            budget: budget.clone(),
        })
    }

    pub fn description() -> Description {
        Description::new(
            "retrograde (inverted moves)",
            "play can go round, and each move adds the same wherever it is made",
        )
    }

    pub fn is_solved(&self) -> bool {
        self.solved.is_some()
    }

    /// The facts must cover `state`.
    pub fn value(&mut self, state: &State, watch: &mut Watch) -> Result<Outcome, Unsettled> {
        let solved = match self.solved.take() {
            Some(solved) => solved,
            None => self.solve(state.clone(), watch)?,
        };
        let solved = self.solved.insert(solved);
        if self.machine.ending_on_arrival(state)?.is_none() {
            return Ok(solved.outcome(self.grid.id(state)));
        }
        // Play would end on coming here, but it may start here.
        let mut best = None;
        self.machine.moves(state, &mut |played| {
            best = best
                .max(Some(solved.outcome(self.grid.id(&played.successor.parts()[0])).opposite()));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(best.map_or_else(|| self.machine.stuck(state).map(Outcome::from_sign), Ok)?)
    }

    pub fn solved_at(&mut self, state: &State) -> Result<u64> {
        let is_only_a_start =
            self.machine.ending_on_arrival(state)? != self.machine.ending(state)?;
        let solved = self.solved.as_ref().filter(|_| !is_only_a_start);
        Ok(solved.map_or(NEVER, |solved| solved.solved_at(self.grid.id(state))).into())
    }

    /// Of each player.
    fn amounts(&self) -> Result<Vec<Amounts>> {
        let axes = &self.grid.axes;
        let of_player = |turn| {
            let by_move =
                translations::amounts(&self.facts.instance, axes, turn as u8, &self.budget)?;
            let of_field = |field| {
                by_move.iter().skip(field).step_by(axes.len()).map(|&it| it as i32).collect()
            };
            Ok((0..axes.len()).map(of_field).collect())
        };
        (0..self.grid.turns).map(of_player).collect()
    }

    fn solve(&mut self, mut state: State, watch: &mut Watch) -> Result<Induction, Unsettled> {
        let amounts = self.amounts()?;
        let Self { grid, machine, budget, lease, .. } = self;
        let (mut report, len) = (reporter(budget, watch), grid.cells * grid.turns);
        lease
            .cover(u64::from(len) * BYTES_PER_POSITION, || format!("a table of {len} positions"))?;
        let mut induction = Induction::default();
        for id in 0..len {
            grid.place(id, &mut state);
            let (moves, work) = grid.count_moves(&state, &amounts[usize::from(state.turn)]);
            match machine.ending_on_arrival(&state)? {
                Some(outcome) => induction.add_known(outcome),
                None if moves == 0 => {
                    induction.add_known(Outcome::from_sign(machine.stuck(&state)?))
                }
                None => induction.add_open(moves),
            }
            report(WORK_PER_POSITION + work)?;
        }
        let movers = |id: Id| &amounts[((id / grid.cells + 1) % grid.turns) as usize];
        simd::run(
            budget.simd(),
            #[inline(always)]
            |_| {
                let mut parents = Vec::new();
                while let Some(child) = induction.next() {
                    grid.origins(child, movers(child), &mut parents);
                    induction.pass_on(parents.iter().copied());
                    report(WORK_TO_PASS_ON + parents.len() as Work)?;
                }
                Ok(induction)
            },
        )
    }
}
