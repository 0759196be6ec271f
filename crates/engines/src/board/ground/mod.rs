//! Evaluates the loops and conditions of rules ahead of time, into *ground moves*: cells that are
//! tested, and cells that are written.

mod condition;
mod evaluate;
mod layout;
mod symbol;
mod writes;

use std::collections::BTreeSet;
use std::sync::Arc;

use condition::Condition;
pub use condition::{Cube, Literal, Values};
use evaluate::Evaluator;
pub use layout::Layout;
use layout::{Growth, Sets};
use symbol::{Case, Guarded, Progress, Stuck, Symbol};

use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result};
use caniwin_lang::{Clause, Instance, Machine, Origin, State, Value};

/// A move that needs more cases than this writes what it reads, and is better left compiled.
const MOST_CASES: usize = 64;
const MOST_MOVES: usize = 50_000;
const BYTES_PER_MOVE: u64 = 2048;

/// Rules on every position that `layout` holds. They can't fail on any of them.
pub struct Ground {
    pub layout: Layout,
    /// The moves of each player, or of both where they are alike.
    pub turns: Vec<Vec<GroundMove>>,
    _lease: Lease,
}

pub struct GroundMove {
    pub needs: Cube,
    /// Each with one value.
    pub writes: Vec<Literal>,
    pub origin: Origin,
}

impl Ground {
    /// For a layout that holds `start`. `None` if the rules could fail, or are too tangled.
    pub fn new(instance: &Arc<Instance>, start: &State, budget: &Budget) -> Result<Option<Self>> {
        for &sets in Sets::candidates(instance) {
            let mut next = Layout::new(&instance.program, start, sets);
            while let Some(layout) = next.take() {
                let mut grounder = Grounder::new(instance, &layout, start, budget);
                let turns = match grounder.turns() {
                    Ok(turns) => turns,
                    Err(Stuck::Stopped(error)) => return Err(error),
                    Err(Stuck::Unfit | Stuck::Split(_)) => break,
                };
                let Grounder { growths, lease, .. } = grounder;
                if growths.is_empty() {
                    return Ok(Some(Self { layout, turns, _lease: lease }));
                }
                next = layout.grown(growths);
            }
        }
        Ok(None)
    }

    pub fn cubes(&self) -> impl Iterator<Item = &Cube> {
        self.turns.iter().flatten().map(|ground_move| &ground_move.needs)
    }
}

struct Grounder<'a> {
    instance: &'a Instance,
    layout: &'a Layout,
    evaluator: Evaluator,
    /// The fields after a move that writes nothing.
    unchanged: Vec<Symbol>,
    /// The move being made, with the loop variables so far.
    origin: Origin,
    moves: Vec<GroundMove>,
    growths: BTreeSet<Growth>,
    lease: Lease,
}

type Step<'s, 'a> = dyn FnMut(&mut Grounder<'a>) -> Progress<()> + 's;

impl<'a> Grounder<'a> {
    fn new(
        instance: &'a Arc<Instance>,
        layout: &'a Layout,
        start: &State,
        budget: &Budget,
    ) -> Self {
        let case = Case::new(layout.anything());
        Self {
            evaluator: Evaluator::new(Machine::new(instance, budget), case, start.clone(), budget),
            unchanged: Vec::new(),
            origin: Origin { rule: 0, values: Vec::new() },
            moves: Vec::new(),
            growths: BTreeSet::new(),
            lease: budget.lease(),
            instance,
            layout,
        }
    }

    fn turns(&mut self) -> Progress<Vec<Vec<GroundMove>>> {
        let program = &*self.instance.program;
        let count = if program.uses_turn || self.layout.alternates() { 2 } else { 1 };
        let mut turns = Vec::new();
        for turn in 0..count {
            self.evaluator.sample.turn = if program.uses_turn { turn } else { 0 };
            self.evaluator.fields = self.layout.view(program, turn);
            self.unchanged = self.layout.view(program, 1 - turn);
            for (index, rule) in program.moves.iter().enumerate() {
                self.origin.rule = index;
                self.clauses(&rule.clauses, turn)?;
            }
            turns.push(std::mem::take(&mut self.moves));
        }
        Ok(turns)
    }

    /// Runs `step` with the cells of `cube` narrowed, unless that leaves one no value.
    fn assuming(&mut self, cube: &[Literal], step: &mut Step<'_, 'a>) -> Progress<()> {
        let allowed = &mut self.evaluator.case.allowed;
        if cube.iter().any(|literal| allowed[literal.cell] & literal.values == 0) {
            return Ok(());
        }
        let before: Vec<Values> = cube.iter().map(|literal| allowed[literal.cell]).collect();
        cube.iter().for_each(|literal| allowed[literal.cell] &= literal.values);
        let result = step(self);
        cube.iter()
            .zip(before)
            .for_each(|(literal, values)| self.evaluator.case.allowed[literal.cell] = values);
        result
    }

    /// Runs `step` in as many cases as it needs. It must record nothing before it asks for a split.
    fn in_cases(&mut self, step: &mut Step<'_, 'a>) -> Progress<()> {
        let (mut waiting, mut count) = (vec![Cube::new()], 0);
        while let Some(cube) = waiting.pop() {
            match self.assuming(&cube, step) {
                Err(Stuck::Split(_)) if count == MOST_CASES => return Err(Stuck::Unfit),
                Err(Stuck::Split(literal)) => {
                    waiting.extend(
                        [literal.negated(), literal].map(|side| [&cube[..], &[side]].concat()),
                    );
                    count += 1;
                }
                other => other?,
            }
        }
        Ok(())
    }

    /// Runs `step` in each way that `condition` can hold.
    fn wherever(&mut self, condition: &Condition, step: &mut Step<'_, 'a>) -> Progress<()> {
        let cubes = condition.under(&self.evaluator.case.allowed).cubes().ok_or(Stuck::Unfit)?;
        self.evaluator.spend(cubes.len().pow(2) / 8)?;
        condition::weakest(cubes).iter().try_for_each(|cube| self.assuming(cube, step))
    }

    fn clauses(&mut self, clauses: &'a [Clause], turn: u8) -> Progress<()> {
        let Some((clause, rest)) = clauses.split_first() else {
            return self.in_cases(&mut |grounder| grounder.make(turn));
        };
        self.in_cases(&mut |grounder| match clause {
            Clause::If(condition) => {
                let condition = grounder.evaluator.condition(condition)?;
                grounder.wherever(&condition, &mut |grounder| grounder.clauses(rest, turn))
            }
            Clause::Let(slot, value) => {
                let value = grounder.evaluator.symbol(value)?;
                grounder.evaluator.bind(&[*slot], value);
                grounder.clauses(rest, turn)
            }
            Clause::For(slots, source) => grounder.evaluator.collect(source)?.iter().try_for_each(
                |Guarded { guard, item }| {
                    grounder.wherever(guard, &mut |grounder| {
                        grounder.in_cases(&mut |grounder| {
                            let value = grounder.evaluator.case.value(item, source.item_type())?;
                            grounder.with_variables(slots, value, &mut |grounder| {
                                grounder.clauses(rest, turn)
                            })
                        })
                    })
                },
            ),
        })
    }

    fn with_variables(
        &mut self,
        slots: &[usize],
        item: Value,
        step: &mut Step<'_, 'a>,
    ) -> Progress<()> {
        let (outer, first_move) = (self.origin.values.len(), self.moves.len());
        self.origin.values.extend_from_slice(if slots.len() > 1 {
            item.items()
        } else {
            std::slice::from_ref(&item)
        });
        self.evaluator.bind(slots, Symbol::Known(item));
        let result = step(self);
        self.origin.values.truncate(outer);
        self.drop_special_cases(first_move);
        result
    }

    /// Drops each move from `first` on that is a special case of another with the same loop variables.
    fn drop_special_cases(&mut self, first: usize) {
        let own = &self.moves[first..];
        if own.len() < 2
            || own.len() > 1024
            || own.iter().any(|other| other.origin != own[0].origin)
        {
            return;
        }
        let mut own = self.moves.split_off(first);
        own.sort_by_key(|ground_move| ground_move.needs.len());
        for next in own {
            let covers = |kept: &GroundMove| {
                kept.writes == next.writes && condition::implies(&next.needs, &kept.needs)
            };
            if !self.moves[first..].iter().any(covers) {
                self.moves.push(next);
            }
        }
    }

    fn make(&mut self, turn: u8) -> Progress<()> {
        let rule = &self.instance.program.moves[self.origin.rule];
        let Some(writes) = self.writes(rule, 1 - turn)? else { return Ok(()) };
        let bytes = (self.moves.len() as u64).next_multiple_of(64) * BYTES_PER_MOVE;
        if self.moves.len() == MOST_MOVES || self.lease.cover(bytes, String::new).is_err() {
            return Err(Stuck::Unfit);
        }
        self.moves.push(GroundMove {
            needs: self.evaluator.case.cube(),
            writes,
            origin: self.origin.clone(),
        });
        Ok(())
    }
}
