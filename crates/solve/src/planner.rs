//! The planner: its settings, and the portfolios that it keeps between questions.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Part;
use super::portfolio::{Engine, Portfolio, SumPlans};
use super::translators::Translators;
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Budget, Host, Result, Work};
use caniwin_core::values::Measure;
use caniwin_engines::demand::Circumstances;
use caniwin_engines::oracle::theorem::{Proof, Theorems};
use caniwin_engines::oracle::{Description, Job, Scratch};
use caniwin_lang::Instance;

/// Solves positions within a budget. Later questions reuse the work of earlier ones.
pub struct Planner {
    pub context: Context,
    portfolios: IndexMap<(Arc<Instance>, Measure), Portfolio, foldhash::fast::RandomState>,
    pub(super) translators: Translators,
    sums: Option<Box<SumPlans>>,
    /// Finds remoteness for `explain` and `play`, on an allowance of its own.
    pub(super) adviser: Option<Box<Planner>>,
    /// The name and reason of each engine whose portfolio has been dropped.
    retired: IndexMap<String, String>,
    /// The portfolios that earlier requests have left, and the present one has not used.
    idle: foldhash::HashSet<(Arc<Instance>, Measure)>,
}

impl Default for Planner {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}

/// How long the engines are left to a position before a theorem is looked for.
#[derive(Clone, Copy)]
pub struct Patience {
    /// A box with more positions than this is unlikely to be solved quickly.
    pub large_box: f64,
    /// What the engines may spend on such a position first.
    pub first_try: Work,
}

impl Default for Patience {
    fn default() -> Self {
        Self { large_box: 3e8, first_try: 400 * MILLISECOND }
    }
}

/// What all the work of one planner shares.
pub struct Context {
    pub budget: Budget,
    pub host: Host,
    pub engine: Engine,
    pub patience: Patience,
    pub checkpoint: Option<PathBuf>,
    /// Whether answers are shown as they are found.
    pub streams: bool,
    /// Whether the moves in answers are only printed, so that long lists of them may be abridged.
    pub only_prints_moves: bool,
    /// Whether this job is inside `beyond_tables`, which then need not start again.
    pub is_beyond_tables: bool,
    pub theorems: Theorems,
    /// How many moves have been valued one by one, outside the engines.
    pub(super) moves_valued: u64,
    /// How many portfolios have been made.
    games: usize,
    scratch: Scratch,
}

impl Planner {
    /// A planner that spends no more than `budget`.
    pub fn new(budget: Budget) -> Self {
        Self::spending(budget.in_own_account())
    }

    /// Unlike [`Planner::new`], it shares the account of `budget`.
    pub fn spending(budget: Budget) -> Self {
        let context = Context {
            budget,
            host: Host::default(),
            engine: Engine::Auto,
            patience: Patience::default(),
            scratch: Scratch::default(),
            moves_valued: 0,
            games: 0,
            streams: false,
            only_prints_moves: false,
            checkpoint: None,
            is_beyond_tables: false,
            theorems: Theorems::default(),
        };
        let (portfolios, translators, retired, idle) = Default::default();
        Self { context, portfolios, translators, sums: None, adviser: None, retired, idle }
    }

    /// Spends `budget` from now on. What is solved is kept, even after a time-out or a
    /// cancellation, unless it takes more memory than `budget` allows.
    pub fn set_budget(&mut self, budget: &Budget) {
        if !self.budget().replace_terms(budget) {
            self.forget();
            (self.context.scratch, self.context.theorems) = Default::default();
        }
    }

    /// Restricts the choice of engine.
    pub fn with_engine(mut self, engine: Engine) -> Self {
        self.forget();
        self.context.engine = engine;
        self
    }

    /// It then refuses any game but the one heap game whose values the file keeps.
    pub fn with_checkpoint(mut self, path: PathBuf) -> Self {
        self.forget();
        (self.context.checkpoint, self.context.games) = (Some(path), 0);
        self.context.theorems = Theorems::default();
        self
    }

    /// Saves every value computed so far to the checkpoint, if there is one.
    pub fn save_checkpoint(&mut self) -> Result<()> {
        self.portfolios.values_mut().try_for_each(Portfolio::save)
    }

    /// The budget that this planner spends.
    pub fn budget(&self) -> &Budget {
        &self.context.budget
    }

    /// The engines used so far, each with the reason it was chosen. The wording may change.
    pub fn engines(&self) -> Vec<(String, String)> {
        let mut engines = self.retired.clone();
        let of_sums = self.sums.iter().flat_map(|sums| sums.descriptions());
        let used = self.portfolios.iter().filter(|(game, _)| !self.idle.contains(game));
        let of_games = used.flat_map(|(_, portfolio)| portfolio.descriptions());
        for Description { name, reason } in of_games.chain(of_sums) {
            engines.insert(name, reason);
        }
        engines.into_iter().collect()
    }

    /// The engines that have declined a game of the present request, each with its reason.
    pub fn refusals(&self) -> IndexMap<String, String> {
        let used = self.portfolios.iter().filter(|(game, _)| !self.idle.contains(game));
        let refusals = used.flat_map(|(_, portfolio)| portfolio.refusals());
        refusals.map(|Description { name, reason }| (name, reason)).collect()
    }

    /// For the first game of the present request: the clause that alone keeps it from a faster engine.
    pub fn near_miss(&self) -> Option<String> {
        let mut used = self.portfolios.iter().filter(|(game, _)| !self.idle.contains(game));
        used.next()?.1.near_miss()
    }

    /// Makes [`Planner::engines`] list only those that are used from now on.
    pub fn start_engine_list(&mut self) {
        self.retired.clear();
        self.translators.start_request();
        self.idle = self.portfolios.keys().cloned().collect();
        self.sums.iter_mut().for_each(|sums| sums.start_list());
    }

    /// The portfolio that gives one game's values in one measure.
    pub fn portfolio(&mut self, instance: &Arc<Instance>, measure: Measure) -> &mut Portfolio {
        let game = (instance.clone(), measure);
        if !self.idle.is_empty() {
            self.idle.remove(&game);
        }
        self.portfolios.entry(game).or_insert_with(|| {
            self.context.games += 1;
            let Context { budget, checkpoint, scratch, engine, games, streams, .. } = &self.context;
            let job = Job {
                instance: instance.clone(),
                measure,
                budget: budget.clone(),
                checkpoint: checkpoint.clone(),
                scratch: scratch.clone(),
                theorems: self.context.theorems.clone(),
            };
            Portfolio::new(job, *engine, Circumstances { games: *games, streams: *streams })
        })
    }

    /// The portfolios for the sums that no xor decides.
    pub(super) fn sums(&mut self) -> &mut SumPlans {
        let Context { budget, engine, .. } = &self.context;
        self.sums.get_or_insert_with(|| Box::new(SumPlans::new(budget, *engine)))
    }

    /// Whether the game of some part has been in a sum with a cycle.
    pub(super) fn is_beside_cycle(&self, parts: &[Part]) -> bool {
        let games =
            self.sums.as_ref().map(|sums| &sums.loopy.beside_cycles).filter(|it| !it.is_empty());
        games.is_some_and(|games| parts.iter().any(|part| games.contains(&part.instance)))
    }

    /// How many games have solved positions in memory.
    pub fn games(&self) -> usize {
        self.portfolios.len() + self.sums.as_ref().map_or(0, |sums| sums.games())
    }

    /// Drops all solved positions, to free their memory. Theorems stay.
    pub fn forget(&mut self) {
        self.retired = self.engines().into_iter().collect();
        self.portfolios.clear();
        self.idle.clear();
        self.sums = None;
        self.adviser = None;
    }

    /// A planner for one thread of a job that this one shares out.
    pub fn worker(&self) -> Self {
        let mut worker = self.helper(self.budget().for_worker());
        worker.context.theorems = self.context.theorems.clone();
        worker
    }

    /// A planner with these settings and no solved positions or theorems, for a share of this one's budget.
    pub fn helper(&self, budget: Budget) -> Self {
        let mut helper = Self::spending(budget).with_engine(self.context.engine);
        helper.translators = self.translators.for_helper();
        helper.context.host = self.context.host.clone();
        helper.context.patience = self.context.patience;
        helper.context.is_beyond_tables = self.context.is_beyond_tables;
        helper
    }

    /// Runs a job that is given up, with `None`, if it needs more than `most` work or too much memory.
    pub fn attempt<T>(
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

    /// Lets `proof` answer every later question about a game.
    pub fn adopt(&mut self, instance: &Arc<Instance>, measure: Measure, proof: Arc<dyn Proof>) {
        self.portfolios.shift_remove(&(instance.clone(), measure));
        self.retired.clear();
        self.context.theorems.add(instance, measure, Some(proof));
    }

    /// Lists something that has answered and is no portfolio's.
    pub fn credit(&mut self, name: &str, reason: String) {
        self.retired.insert(name.into(), reason);
    }

    /// Whether a proof may answer in place of the engines.
    pub fn may_prove(&self) -> bool {
        self.context.engine == Engine::Auto && self.context.checkpoint.is_none()
    }

    pub fn absorb(&mut self, worker: Self) {
        self.retired.extend(worker.engines());
    }
}
