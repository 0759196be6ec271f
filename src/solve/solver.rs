//! Answers questions about one position.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::oracle::{self, Context, MisereSums, Oracle};
use super::{Method, Move, Part, Position};
use crate::language::{Extent, Instance};
use crate::runtime::{Budget, Error, ErrorKind, Host, Result, Work};
use crate::values::{Measure, Outcome};

/// What a move in a list costs, up to the point where it is printed.
pub(crate) const BYTES_PER_MOVE: u64 = 2048;

/// Which engines a [`Solver`] may use. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that fits the rules.
    #[default]
    Auto,
    /// The general solver, with no engine for a family of games.
    Search,
    /// Plain memoised search on the interpreter.
    Reference,
}

/// What to find besides the outcome.
#[derive(Clone, Copy, Debug, Default)]
pub struct Question {
    pub(crate) all_moves: bool,
    pub(crate) grundy: bool,
}

impl Question {
    /// Asks for every winning move rather than one.
    pub fn all_moves(self, all_moves: bool) -> Self {
        Self { all_moves, ..self }
    }

    /// Asks for the Grundy value.
    pub fn grundy(self, grundy: bool) -> Self {
        Self { grundy, ..self }
    }
}

/// The exact answer for one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The result of best play, for the player to move.
    pub outcome: Outcome,
    /// One or all of the moves that win. Empty if there is none, or the game is already over.
    pub winning_moves: Vec<Move>,
    /// The Grundy value, if it was asked for.
    pub grundy: Option<u64>,
    /// In a scoring game, the total of the player to move minus the opponent's.
    pub score: Option<i64>,
}

/// Solves positions within a budget. Later questions reuse the work of earlier ones.
pub struct Solver {
    pub(crate) context: Context,
    oracles: IndexMap<(Arc<Instance>, Measure), Box<dyn Oracle>, foldhash::fast::RandomState>,
    misere_sums: Option<MisereSums>,
    /// The name and reason of each engine whose oracle has been dropped.
    retired: IndexMap<String, String>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}

/// A position with its value, from which the values of its moves follow.
pub(crate) struct Valued<'a> {
    pub position: &'a Position,
    pub method: Method,
    pub value: i64,
}

impl Valued<'_> {
    pub fn outcome(&self) -> Outcome {
        self.method.measure().outcome(self.value)
    }

    pub fn score(&self) -> Option<i64> {
        (self.method.measure() == Measure::Score).then_some(self.value)
    }
}

impl Solver {
    /// A solver that spends no more than `budget`.
    pub fn new(budget: Budget) -> Self {
        Self::spending(budget.in_own_account())
    }

    fn spending(budget: Budget) -> Self {
        let context = Context {
            budget,
            host: Host::default(),
            engine: Engine::Auto,
            workspace: Arc::default(),
            games: 0,
            streams: false,
            checkpoint: None,
        };
        Self { context, oracles: IndexMap::default(), misere_sums: None, retired: IndexMap::new() }
    }

    /// Spends `budget` from now on. What is solved is kept, even after a time-out or a
    /// cancellation, unless it takes more memory than `budget` allows.
    pub fn set_budget(&mut self, budget: &Budget) {
        if !self.budget().replace_terms(budget) {
            self.forget();
        }
    }

    /// Never runs another program: proofs do without Z3, and a program can't be checked.
    pub fn isolated(mut self) -> Self {
        self.context.host = Host::Isolated;
        self
    }

    /// Restricts the choice of engine.
    pub fn with_engine(mut self, engine: Engine) -> Self {
        self.forget();
        self.context.engine = engine;
        self
    }

    /// Keeps the values of a heap game in a file: read if it exists, and saved at intervals.
    ///
    /// The solver then refuses any other game. Call [`Solver::save_checkpoint`] when work stops.
    pub fn with_checkpoint(mut self, path: impl Into<std::path::PathBuf>) -> Self {
        self.forget();
        (self.context.checkpoint, self.context.games) = (Some(path.into()), 0);
        self
    }

    /// Saves every value computed so far to the checkpoint, if there is one.
    pub fn save_checkpoint(&mut self) -> Result<()> {
        let mut heaps = self.oracles.values_mut().filter_map(|oracle| oracle.as_heap());
        heaps.try_for_each(|heap| heap.sequence.save())
    }

    /// The budget that this solver spends.
    pub fn budget(&self) -> &Budget {
        &self.context.budget
    }

    /// The engines used so far, each with the reason it was chosen. The wording may change.
    pub fn engines(&self) -> Vec<(String, String)> {
        let mut engines = self.retired.clone();
        engines.extend(self.oracles.values().map(|oracle| oracle.description()));
        engines.into_iter().collect()
    }

    /// Who wins, and with which moves.
    pub fn solve(&mut self, position: &Position, question: Question) -> Result<Solution> {
        let valued = self.evaluate(position, question.grundy)?;
        let winning_moves = match valued.outcome() {
            Outcome::Win if question.all_moves => self.all_winning_moves(&valued)?,
            Outcome::Win => self.best(&valued)?.into_iter().collect(),
            _ => Vec::new(),
        };
        let grundy = question.grundy.then_some(valued.value as u64);
        Ok(Solution { outcome: valued.outcome(), winning_moves, grundy, score: valued.score() })
    }

    /// A move of best play, or `None` if the game is over. Winning moves always make progress.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        let valued = self.evaluate(position, false)?;
        self.best(&valued)
    }

    pub(crate) fn evaluate<'a>(
        &mut self,
        position: &'a Position,
        grundy: bool,
    ) -> Result<Valued<'a>> {
        let method = position.method(grundy)?;
        let value = match position.ended {
            Some(outcome) => outcome as i64,
            None => self.value_of(&position.parts, method)?,
        };
        Ok(Valued { position, method, value })
    }

    pub(crate) fn value_of(&mut self, parts: &[Part], method: Method) -> Result<i64> {
        if method == Method::MisereSum {
            if let Some(heaps) = self.nim_heaps(parts) {
                // Bouton: misère Nim is normal Nim until no heap is above 1.
                let (xor, small) =
                    (heaps.iter().fold(0, |xor, it| xor ^ it), heaps.iter().all(|&it| it <= 1));
                return Ok(Outcome::win_if((xor == 0) == small) as i64);
            } else if self.context.checkpoint.is_some() {
                return Err(Error::input(oracle::NO_CHECKPOINT));
            }
            let sums = self.misere_sums.get_or_insert_with(|| {
                self.retired.insert(MisereSums::ENGINE.0.into(), MisereSums::ENGINE.1.into());
                MisereSums::new(&self.context.budget)
            });
            return sums.value(parts);
        }
        let mut value = 0;
        for alike in parts.chunk_by(|a, b| a.instance == b.instance) {
            let oracle = self.oracle(&alike[0].instance, method.measure());
            if alike.len() > 2 {
                oracle.expect(
                    &Extent::around(alike.iter().map(|part| &part.state)),
                    alike.len() as u128,
                );
            }
            for part in alike {
                value ^= oracle.value(&part.state)?;
            }
        }
        Ok(value)
    }

    /// The size of each part, if all are heaps of Nim.
    pub(crate) fn nim_heaps(&mut self, parts: &[Part]) -> Option<Vec<i64>> {
        let size = |part: &Part| {
            let heap = self.oracle(&part.instance, Measure::Outcome).as_heap()?;
            heap.is_nim().then(|| part.state.fields[0].int().saturating_sub(heap.rules.base).max(0))
        };
        parts.iter().map(size).collect()
    }

    /// What `choice` is worth to the mover: an outcome's sign, or a final margin.
    pub(crate) fn worth(&mut self, valued: &Valued, choice: &Move) -> Result<i64> {
        if let Some(outcome) = choice.ends {
            return Ok(outcome.opposite() as i64);
        }
        let Valued { position, method, value } = *valued;
        match method {
            Method::Whole(_) => {
                let overflow = || Error::new(ErrorKind::Rules, "the total score overflows 64 bits");
                choice.score.checked_sub(self.value_of(&choice.to, method)?).ok_or_else(overflow)
            }
            Method::Xor => {
                let moved = self.value_of(&position.parts[choice.part..=choice.part], method)?;
                Ok(Outcome::win_if(value ^ moved == self.value_of(&choice.to, method)?) as i64)
            }
            Method::MisereSum => Ok(-self.value_of(&position.after(choice).parts, method)?),
        }
    }

    pub(crate) fn best(&mut self, valued: &Valued) -> Result<Option<Move>> {
        let goal = valued.score().unwrap_or(valued.outcome() as i64);
        let lost = valued.score().is_none() && valued.outcome() == Outcome::Loss;
        // Solving the position left some best move's value at hand. Others could cost as much again.
        for at_hand_only in [true, false] {
            let mut found = None;
            self.each_candidate(valued, true, &mut |solver, choice| {
                let skipped = at_hand_only && !solver.is_at_hand(valued, &choice);
                if lost
                    || !skipped
                        && solver.worth(valued, &choice)? == goal
                        && !solver.circles(valued, &choice)?
                {
                    found = Some(choice);
                    return Ok(ControlFlow::Break(()));
                }
                Ok(ControlFlow::Continue(()))
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn is_at_hand(&mut self, valued: &Valued, choice: &Move) -> bool {
        let Method::Whole(measure) = valued.method else { return true };
        choice.ends.is_some()
            || self.oracle(&choice.to[0].instance, measure).is_at_hand(&choice.to[0].state)
    }

    /// Whether a winning move could be part of going round in a circle.
    fn circles(&mut self, valued: &Valued, choice: &Move) -> Result<bool> {
        if valued.method != Method::Whole(Measure::Outcome) || valued.outcome() != Outcome::Win {
            return Ok(false);
        }
        let from = &valued.position.parts[0];
        let oracle = self.oracle(&from.instance, Measure::Outcome);
        Ok(choice.ends.is_none()
            && oracle.solved_at(&from.state)? < oracle.solved_at(&choice.to[0].state)?)
    }

    fn all_winning_moves(&mut self, valued: &Valued) -> Result<Vec<Move>> {
        let mut found = IndexSet::new();
        let mut lease = self.budget().lease();
        self.each_candidate(valued, false, &mut |solver, choice| {
            if solver.worth(valued, &choice)? > 0 {
                let count = found.len() as u64;
                lease
                    .cover(count * BYTES_PER_MOVE, || format!("a list of {count} winning moves"))?;
                found.insert(choice);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(found.into_iter().collect())
    }

    pub(crate) fn oracle(&mut self, instance: &Arc<Instance>, measure: Measure) -> &mut dyn Oracle {
        let entry = self.oracles.entry((instance.clone(), measure));
        &mut **entry.or_insert_with(|| {
            self.context.games += 1;
            oracle::choose(instance, measure, &self.context)
        })
    }

    /// How many games have solved positions in memory.
    pub(crate) fn games(&self) -> usize {
        self.oracles.len()
    }

    /// Drops all solved positions, to free their memory.
    pub(crate) fn forget(&mut self) {
        self.misere_sums = None;
        for (_, oracle) in self.oracles.drain(..) {
            let (name, reason) = oracle.description();
            self.retired.entry(name).or_insert(reason);
        }
    }

    /// A solver for one thread of a job that this one shares out.
    pub(crate) fn worker(&self) -> Self {
        self.helper(self.budget().for_worker())
    }

    /// A solver with these settings and no solved positions, for a share of this one's budget.
    pub(crate) fn helper(&self, budget: Budget) -> Self {
        let mut helper = Self::spending(budget).with_engine(self.context.engine);
        helper.context.host = self.context.host;
        helper
    }

    /// Runs a job that is given up, with `None`, if it needs more than `most` work or too much memory.
    pub(crate) fn attempt<T>(
        &mut self,
        most: Work,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut helper = self.helper(self.budget().within(most));
        match job(&mut helper) {
            Err(error) if error.is_over_budget() => self.budget().check().map(|()| None),
            result => {
                self.absorb(helper);
                result.map(Some)
            }
        }
    }

    /// Answers every later question about a game from `oracle`.
    pub(crate) fn adopt(
        &mut self,
        instance: &Arc<Instance>,
        measure: Measure,
        oracle: Box<dyn Oracle>,
    ) {
        self.oracles.clear();
        self.retired.clear();
        self.oracles.insert((instance.clone(), measure), oracle);
    }

    pub(crate) fn absorb(&mut self, worker: Self) {
        self.retired.extend(worker.engines());
    }
}
