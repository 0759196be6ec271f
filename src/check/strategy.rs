//! A user's strategy: the move that it names, and whether that keeps every win.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashMap;

use crate::language::{BYTES_PER_MOVE, Choice, MoveRule, Narrowing, Op, Value};
use crate::runtime::memory::Lease;
use crate::runtime::{Budget, Error, Result};
use crate::solve::explain::play_out;
use crate::solve::{Move, Part, Position, Solver};
use crate::values::Outcome;

/// A rule for choosing a move, such as `x = max(pool)`. It sets loop variables or fields.
pub struct Strategy(pub(crate) Choice);

/// The game that a strategy plays against itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfPlay {
    /// Each move, with the position that it leaves, up to a hundred.
    pub line: Vec<(Move, Position)>,
    /// For each of those moves that throws a win away, a move that would have won.
    pub better: Vec<Option<Move>>,
    /// Whether the line goes to the end of the game.
    pub whole_line: bool,
    /// Why the line stops, if the strategy named no legal move.
    pub illegal: Option<String>,
}

/// Where a strategy goes wrong.
pub(super) struct Blunder {
    pub problem: String,
    pub line: Vec<(Move, Position)>,
    pub winning_move: Option<Move>,
}

impl Strategy {
    /// Reads assignments in the scope of the game that `position` belongs to.
    pub fn new(position: &Position, text: &str) -> Result<Self> {
        Choice::read(&only_part(position)?.instance.program, text).map(Self)
    }

    /// The move that it names in a game that is not over, or else why that is no legal move.
    pub fn choose(
        &mut self,
        solver: &mut Solver,
        position: &Position,
    ) -> Result<Result<Move, String>> {
        let part = only_part(position)?;
        let (settings, machine) = self.0.with(&part.instance, solver.budget());
        let mut variables = Vec::new();
        for (name, expr) in &settings.variables {
            variables.push((name.clone(), machine.evaluate(&part.state, expr)?));
        }
        let mut after = part.state.fields.clone();
        for assignment in &settings.fields {
            let cell = assignment
                .cell
                .as_ref()
                .map(|cell| machine.evaluate(&part.state, cell))
                .transpose()?;
            let value = machine.evaluate(&part.state, &assignment.value)?;
            match (cell, &mut after[assignment.field]) {
                (Some(cell), Value::List(items)) => match usize::try_from(cell.int())
                    .ok()
                    .filter(|&at| at < items.len())
                {
                    Some(at) => Arc::make_mut(items)[at] = value,
                    None => return Ok(Err(format!("index {cell} is out of range at {position}"))),
                },
                (_, field) => *field = value,
            }
        }

        let is_set = |slot: usize, rule: &MoveRule| {
            rule.variables
                .iter()
                .any(|it| it.1 == slot && variables.iter().any(|set| set.0 == it.0))
        };
        let mut rules = part.instance.program.moves.iter();
        let ranges_are_set = rules.all(|rule| {
            rule.loops().all(|(slots, source)| source.op != Op::Range || is_set(slots[0], rule))
        });
        let chosen = variables.iter().filter_map(|it| it.1.as_int());
        let narrowing = ranges_are_set.then(|| Narrowing::keeping(0, chosen.collect()));
        let mut matching: Vec<Move> = Vec::new();
        let _ = solver.each_move_in(position, 0, narrowing, &mut |_, choice| {
            let has_fields = |it: &Part| {
                settings.fields.iter().all(|set| it.state.fields[set.field] == after[set.field])
            };
            let leaves =
                settings.fields.is_empty() || matches!(&choice.to[..], [only] if has_fields(only));
            if leaves && variables.iter().all(|set| choice.with.contains(set)) {
                // A move that changes nothing else is the one meant.
                if !settings.fields.is_empty() && choice.to[0].state.fields == after {
                    matching = vec![choice];
                    return Ok(ControlFlow::Break(()));
                } else if matching.len() < 2 && matching.iter().all(|other| other.to != choice.to) {
                    matching.push(choice);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if let [first, second] = &matching[..] {
            let cause = format!("at {position}, the strategy could mean {first} or {second}");
            return Err(Error::input(format!("{cause}: set more loop variables, or the fields")));
        }
        let names: Vec<_> = part.instance.program.fields().map(|it| it.name.clone()).collect();
        let fields: indexmap::IndexSet<_> = settings
            .fields
            .iter()
            .map(|it| (names[it.field].clone(), after[it.field].clone()))
            .collect();
        let named = || {
            variables
                .iter()
                .chain(&fields)
                .map(|(name, value)| format!("{name} = {value:#}"))
                .collect::<Vec<_>>()
        };
        Ok(matching
            .pop()
            .ok_or_else(|| format!("{} is not a legal move at {position}", named().join(", "))))
    }

    /// Plays both sides, and marks each move that throws a win away.
    pub fn play_itself(&mut self, solver: &mut Solver, start: &Position) -> Result<SelfPlay> {
        let (mut better, mut illegal) = (Vec::new(), None);
        let (line, ended) = play_out(start, &solver.budget().clone(), |position| {
            if solver.legal_moves(position, 1)?.is_empty() {
                return Ok(None);
            }
            let chosen = self.choose(solver, position)?.map_err(|cause| illegal = Some(cause)).ok();
            let valued = solver.evaluate(position, false)?;
            if let Some(choice) = &chosen {
                let is_mistake =
                    valued.outcome() == Outcome::Win && solver.worth(&valued, choice)? <= 0;
                better.push(if is_mistake { solver.best(&valued)? } else { None });
            }
            Ok(chosen)
        })?;
        better.truncate(line.len());
        Ok(SelfPlay { line, better, whole_line: ended && illegal.is_none(), illegal })
    }
}

fn only_part(position: &Position) -> Result<&Part> {
    match &position.parts[..] {
        [part] => Ok(part),
        _ => Err(Error::input(format!(
            "a strategy speaks of one part, but play has reached the sum {position}"
        ))),
    }
}

/// Plays a strategy against every defence, remembering the positions that it has won from.
pub(super) struct Examiner {
    pub strategy: Strategy,
    /// For each position with the strategy to move, its margin and whether it is done with.
    seen: HashMap<(Position, i128), bool>,
    lease: Lease,
}

/// A position with the strategy to move, its margin so far, its move, and the replies still to try.
struct Turn {
    key: (Position, i128),
    choice: Move,
    replies: Vec<Move>,
    trying: Option<Move>,
}

impl Examiner {
    pub fn new(strategy: Strategy, solver: &Solver) -> Self {
        Self { strategy, seen: HashMap::default(), lease: solver.budget().lease() }
    }

    /// `start` is a win for the player to move.
    pub fn examine(
        &mut self,
        solver: &mut Solver,
        start: Position,
        budget: &Budget,
    ) -> Result<Option<Blunder>> {
        let result = self.follow(solver, start, budget);
        if !matches!(result, Ok(None)) {
            // A line left open would later look like a circle.
            self.seen.clear();
        }
        result
    }

    fn follow(
        &mut self,
        solver: &mut Solver,
        start: Position,
        budget: &Budget,
    ) -> Result<Option<Blunder>> {
        let known = self.seen.keys().next().and_then(|key| key.0.parts.first());
        if known.is_some_and(|part| part.instance != start.parts[0].instance) {
            self.seen = HashMap::default();
            solver.forget();
        }
        let (mut stack, mut next) = (Vec::<Turn>::new(), Some((start, 0)));
        loop {
            if let Some(key) = next.take().filter(|key| self.seen.get(key) != Some(&true)) {
                budget.check()?;
                match self.turn(solver, &key)? {
                    Ok(None) => {}
                    Ok(Some((choice, replies))) => {
                        self.seen.insert(key.clone(), false);
                        let count = self.seen.len() as u64;
                        self.lease.cover(400 * count, || {
                            format!("following the strategy through {count} positions")
                        })?;
                        stack.push(Turn { key, choice, replies, trying: None });
                    }
                    Err(problem) => {
                        let winning_move = solver.best_by_engines(&key.0)?;
                        let moves = stack
                            .iter()
                            .flat_map(|turn| [Some(&turn.choice), turn.trying.as_ref()])
                            .flatten();
                        let mut position = stack.first().map_or(key.0, |turn| turn.key.0.clone());
                        let line = moves.map(|choice| {
                            position = position.after(choice);
                            (choice.clone(), position.clone())
                        });
                        return Ok(Some(Blunder { problem, line: line.collect(), winning_move }));
                    }
                }
            }
            let Some(turn) = stack.last_mut() else { return Ok(None) };
            turn.trying = turn.replies.pop();
            match &turn.trying {
                Some(reply) => {
                    let margin =
                        turn.key.1 + i128::from(turn.choice.score) - i128::from(reply.score);
                    next = Some((turn.key.0.after(&turn.choice).after(reply), margin));
                }
                None => _ = stack.pop().map(|turn| self.seen.insert(turn.key, true)),
            }
        }
    }

    /// The strategy's move and the replies to it, last first. `None` if the game is over. Or what is wrong.
    #[allow(clippy::type_complexity)]
    fn turn(
        &mut self,
        solver: &mut Solver,
        key: &(Position, i128),
    ) -> Result<Result<Option<(Move, Vec<Move>)>, String>> {
        let (position, margin) = key;
        if self.seen.contains_key(key) {
            return Ok(Err(format!(
                "play comes back to {position}, so the strategy never finishes the game"
            )));
        } else if solver.legal_moves(position, 1)?.is_empty() {
            return Ok(Ok(None));
        }
        let choice = match self.strategy.choose(solver, position)? {
            Ok(choice) => choice,
            Err(problem) => return Ok(Err(problem)),
        };
        let valued = solver.evaluate(position, false)?;
        if margin + i128::from(solver.worth(&valued, &choice)?) <= 0 {
            return Ok(Err(format!(
                "at {position} the strategy plays {choice}, which throws the win away"
            )));
        }
        let most = (solver.budget().free_memory() / BYTES_PER_MOVE) as usize;
        let mut replies = solver.legal_moves(&position.after(&choice), most.max(1))?;
        if replies.len() >= most {
            return Err(self
                .lease
                .refusal((replies.len() as u64 * BYTES_PER_MOVE) as f64, "the list of replies"));
        }
        replies.reverse();
        Ok(Ok(Some((choice, replies))))
    }
}
