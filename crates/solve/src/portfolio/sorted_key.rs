//! Solves rules that ignore the order of a list by search on sorted lists alone.

use std::sync::Arc;

use super::Portfolio;
use crate::Engine;
use caniwin_core::runtime::{ErrorKind, Result, Work};
use caniwin_core::values::{Code, Measure, Measured};
use caniwin_engines::demand::{Circumstances, Demand};
use caniwin_engines::list::{SafeRegion, SortedGame};
use caniwin_engines::oracle::{Description, Entry, Job, Oracle, Turn};
use caniwin_engines::race::Step;
use caniwin_lang::{Extent, State};

/// Search on a longer list only ever ends at once, and then sorting would be all of its cost.
const LONGEST_START: usize = 1 << 12;

struct SortedKey {
    job: Job,
    circumstances: Circumstances,
    game: SortedGame,
    /// Holds every start asked about or announced.
    starts: Vec<Extent>,
    search: Option<Search>,
    has_failed: bool,
}

struct Search {
    region: SafeRegion,
    sorted: Portfolio,
}

pub(super) fn enter(job: &Job, demand: &mut Demand) -> Result<Entry> {
    let sorted = SortedGame::of(&job.instance, &job.budget).map(|game| {
        let (job, circumstances) = (job.clone(), demand.circumstances);
        SortedKey { job, circumstances, game, starts: Vec::new(), search: None, has_failed: false }
    });
    Ok(Entry::of(sorted, "it takes only rules that ignore the order of a list"))
}

impl SortedKey {
    /// Makes the region hold `state`, and says whether it is still free of faults.
    fn widen(&mut self, state: &State) -> bool {
        if self.search.as_ref().is_some_and(|search| self.game.is_inside(state, &search.region)) {
            return true;
        } else if self.game.len_of(state) > LONGEST_START {
            return false;
        }
        self.expect(&Extent::all_of(state));
        let Some(region) = self.game.safe_region(state, &self.starts, &self.job.budget) else {
            return false;
        };
        let sorted = match self.search.take() {
            Some(old) if old.region.instance.ranges == region.instance.ranges => old.sorted,
            _ => {
                let job = Job { instance: Arc::clone(&region.instance), ..self.job.clone() };
                let mut sorted = Portfolio::new(job, Engine::Search, self.circumstances);
                sorted.expect(&self.starts, 1);
                sorted
            }
        };
        self.search = Some(Search { region, sorted });
        true
    }

    fn sorted(&mut self) -> &mut Portfolio {
        &mut self.search.as_mut().expect("it is ready").sorted
    }

    fn solve(&mut self, state: &State) -> Result<Code> {
        let key = self.game.key(state);
        self.sorted().value(&key)
    }

    /// Whether search may fail where the reference would answer, or fail in other words.
    fn can_differ(&self) -> bool {
        let refuses_cycles = matches!(self.job.measure, Measure::Grundy | Measure::Score);
        refuses_cycles || self.game.can_grow()
    }
}

impl Oracle for SortedKey {
    fn description(&self) -> Description {
        let name = self.game.list_name();
        let mut reason = format!("the rules ignore the order of `{name}`, so it is kept sorted");
        if let Some(search) =
            self.search.as_ref().map(|search| search.sorted.description_of_search())
        {
            reason += &format!(" in {}: {}", search.name, search.reason);
        }
        Description::new("list (sorted key)", reason)
    }

    /// It takes all positions or none, since progress is measured on the clock of one search.
    fn covers(&self, _state: &State) -> bool {
        !self.has_failed
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Step<()>> {
        self.has_failed = !self.widen(state);
        // With no allowance, the question is only what is at hand.
        if !self.has_failed && self.can_differ() && allowance > 0 {
            match self.solve(state) {
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::Rules => self.has_failed = true,
                // In another order of moves, a game with no bound on its lists may be short.
                Err(error) if error.kind() == ErrorKind::Memory && self.game.can_grow() => {
                    self.has_failed = true;
                }
                Err(error) => return Err(error),
            }
        }
        if self.has_failed {
            self.search = None;
            return Ok(Step::Declined("the list is too long, or a move might fail"));
        }
        Ok(Step::Done(()))
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        Ok(Step::Done(Measured::new(self.job.measure, self.solve(state)?)))
    }

    fn expect(&mut self, starts: &[Extent]) {
        self.starts.resize(starts.len(), Extent::NOTHING);
        for (start, more) in self.starts.iter_mut().zip(starts) {
            *start = start.join(*more);
        }
    }

    fn is_at_hand(&mut self, state: &State) -> bool {
        let key = self.game.key(state);
        self.sorted().search_knows(&key)
    }

    fn solved_at(&mut self, state: &State) -> Result<u64> {
        let key = self.game.key(state);
        self.sorted().solved_at(&key)
    }
}
