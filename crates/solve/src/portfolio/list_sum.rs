//! Solves a list as the sum of its items, from a portfolio for the rules of one heap.
//!
//! An item's Grundy value needs every position that it can reach. So once all are found, the list
//! can reach no fault and no cycle. After a cycle, Smith's values give the outcome. After a fault,
//! search says what the rules mean.

use std::ops::ControlFlow;

use super::Portfolio;
use super::loopy_items::LoopyItems;
use crate::Engine;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::{MICROSECOND, MILLISECOND};
use caniwin_core::runtime::{Budget, ErrorKind, Result, Ticker, Work};
use caniwin_core::values::{Code, Measure, Measured, Outcome};
use caniwin_engines::demand::{Circumstances, Demand};
use caniwin_engines::list::{HeapGame, sort_as_written};
use caniwin_engines::oracle::{
    Description, Entry, Goal, Job, Oracle, Turn, Wanted, cover_winning_moves,
};
use caniwin_engines::race::Step;
use caniwin_lang::{Extent, Machine, Narrowing, Origin, State};

const WORK_TO_STUDY_A_LIST: Work = 120 * MICROSECOND;
const WORK_PER_ITEM: Work = 50;
/// Enough to read values that are already known.
const LEAST_ALLOWANCE: Work = MILLISECOND;
/// How much of each end of a long loop is tried first for a winning move.
const LOOP_ENDS: u64 = 32;

struct ListSum {
    job: Job,
    game: HeapGame,
    /// Gives Grundy values in normal play, which in Nim are the sizes of the heaps.
    heaps: Portfolio,
    /// The budget of `heaps`, where search on the list may find an outcome sooner.
    race: Option<Budget>,
    items: Items,
    lease: Lease,
}

/// What has come of valuing items.
enum Items {
    Unvalued,
    /// Those of the latest list.
    Valued(Valued),
    /// In place of the heaps, which have met a cycle.
    Loopy(Box<LoopyItems>),
    Failed,
}

/// A list with the value of each item.
struct Valued {
    state: State,
    values: Vec<Code>,
    xor: Code,
    /// How many values are above 1.
    large: usize,
}

pub(super) fn enter(job: &Job, demand: &mut Demand) -> Result<Entry> {
    if job.instance.program.fields().any(|field| field.ty.is_sequence()) {
        job.budget.spend(WORK_TO_STUDY_A_LIST)?;
    }
    let is_computed = matches!(job.measure, Measure::Outcome | Measure::Grundy);
    let Some(game) = is_computed.then(|| HeapGame::of(&job.instance, &job.budget)).flatten() else {
        return Ok(Entry::Declined(
            "it takes only outcomes and Grundy values, where each move touches one item of a list",
        ));
    };
    let portfolio = |budget: &Budget| {
        let (instance, budget) = (game.instance.clone(), budget.clone());
        let job = Job { instance, measure: Measure::Grundy, budget, ..job.clone() };
        Portfolio::new(job, Engine::Auto, Circumstances { streams: false, ..demand.circumstances })
    };
    let (mut heaps, mut race) = (portfolio(&job.budget), None);
    if job.instance.program.misere && heaps.nim_heap(&State::heap(i64::MAX))?.is_none() {
        return Ok(Entry::Declined("in misère play, only heaps of Nim add"));
    } else if job.measure == Measure::Outcome && heaps.first_family()?.is_none() {
        heaps = portfolio(race.insert(job.budget.within(0)));
    }
    let (job, lease) = (job.clone(), job.budget.lease());
    let sum = ListSum { job, game, heaps, race, items: Items::Unvalued, lease };
    Ok(Entry::Entered(Box::new(sum)))
}

impl ListSum {
    fn is_misere(&self) -> bool {
        self.job.instance.program.misere
    }

    fn allow(&self, allowance: Work) {
        self.race.iter().for_each(|race| race.renew(allowance));
    }

    /// Whether the list is a sum, whose items now have their values.
    fn value_items(&mut self, state: &State) -> Result<bool> {
        if let Items::Loopy(loopy) = &mut self.items {
            // The values are kept, and `value` only adds them up again.
            return loopy.outcome(state.fields[0].items()).map(|_| true);
        }
        let program = &self.job.instance.program;
        let may_be_loopy = !program.misere && program.endings.is_empty();
        match (self.evaluate(state), &self.race) {
            (Err(error), Some(race)) if error.is_cycle() && may_be_loopy => {
                self.heaps.forget_search();
                let loopy = LoopyItems::new(&self.game, race, &self.job.budget);
                self.items = Items::Loopy(Box::new(loopy));
                self.value_items(state)
            }
            (valued, _) => {
                let Some(valued) = valued? else { return Ok(false) };
                self.items = Items::Valued(valued);
                Ok(true)
            }
        }
    }

    /// `None` if the list is no sum, or in misère play if an item is no Nim heap.
    fn evaluate(&mut self, state: &State) -> Result<Option<Valued>> {
        let items = state.fields[0].items();
        if !self.game.covers(items) {
            return Ok(None);
        } else if items.is_empty() {
            // No heap is there to show a fault in the clauses before the loop over indices.
            let mut machine = Machine::new(&self.job.instance, &self.job.budget);
            machine.moves(state, &mut |_| Ok(ControlFlow::Break(())))?;
        }
        let bytes = (2 * items.len() * size_of::<Code>()) as u64 + state.heap_bytes();
        self.lease.cover(bytes, || format!("the values of {} items", items.len()))?;
        let sizes = Extent::of(&state.fields[0]).items;
        if !sizes.is_empty() {
            self.heaps.expect(&[Extent::scalar(sizes)], items.len() as u128);
        }
        let (mut values, mut ticker) = (Vec::with_capacity(items.len()), Ticker::default());
        for item in items {
            ticker.tick(WORK_PER_ITEM, &self.job.budget)?;
            let heap = State::heap(item.int());
            if self.is_misere() && self.heaps.nim_heap(&heap)?.is_none() {
                return Ok(None);
            }
            values.push(self.heaps.value(&heap)?);
        }
        let xor = values.iter().fold(0, |xor, value| xor ^ value);
        let large = values.iter().filter(|&&value| value > 1).count();
        Ok(Some(Valued { state: state.clone(), values, xor, large }))
    }

    fn latest(&self) -> &Valued {
        let Items::Valued(latest) = &self.items else { unreachable!("it is ready") };
        latest
    }

    /// The value that a move must leave in place of an item of value `own`.
    fn target(&self, own: Code, goal: Goal) -> Code {
        let Valued { xor, large, .. } = *self.latest();
        match goal {
            Goal::Grundy(value) => xor ^ own ^ value,
            // Bouton: once no heap is above 1, misère play leaves an odd number of them.
            _ if self.is_misere() && large == usize::from(own > 1) => xor ^ own ^ 1,
            Goal::AnyLoss | Goal::AtMostOne => xor ^ own,
        }
    }

    /// The moves that leave `target` in place of the item at `index`, among those of `narrowing`.
    fn moves_to(
        &mut self,
        index: usize,
        target: Code,
        narrowing: Option<Narrowing>,
        wanted: Wanted,
    ) -> Result<Vec<Origin>> {
        let heap = self.heap(index);
        let mut machine = Machine::new(&self.game.instance, &self.job.budget);
        machine.narrowing = narrowing;
        let (mut found, mut lease) = (Vec::new(), self.job.budget.lease());
        machine.moves(&heap, &mut |played| {
            let parts = played.successor.parts();
            let mut left = 0;
            for part in parts {
                left ^= self.heaps.value(part)?;
            }
            if left == target {
                found.push(self.game.origin(&played, index));
                cover_winning_moves(&mut lease, found.len())?;
            }
            let is_done = wanted == Wanted::One && !found.is_empty();
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(found)
    }

    fn all_moves_to(&mut self, goal: Goal) -> Result<Vec<Origin>> {
        let (mut found, mut lease) = (Vec::new(), self.job.budget.lease());
        for index in 0..self.latest().values.len() {
            let (heap, own) = (self.heap(index), self.latest().values[index]);
            let target = self.target(own, goal);
            if target == own || target > own && self.heaps.nim_heap(&heap)?.is_some() {
                continue;
            }
            let narrowing = self.heaps.narrowing(&heap, Goal::Grundy(target), Wanted::All)?;
            found.extend(self.moves_to(index, target, narrowing, Wanted::All)?);
            cover_winning_moves(&mut lease, found.len())?;
        }
        Ok(found)
    }

    fn heap(&self, index: usize) -> State {
        State::heap(self.latest().state.fields[0].items()[index].int())
    }
}

impl Oracle for ListSum {
    fn description(&self) -> Description {
        let mut reason =
            "each move touches one item alone, so the list is a sum of heaps".to_owned();
        if let Items::Loopy(_) = self.items {
            reason += "; play can return to a heap, so Smith's values are added";
        } else {
            for heaps in self.heaps.descriptions() {
                reason += &format!("; one heap is solved by {}: {}", heaps.name, heaps.reason);
            }
        }
        Description::new("list (sum of heaps)", reason)
    }

    fn covers(&self, _state: &State) -> bool {
        !matches!(self.items, Items::Failed)
    }

    fn prepare(&mut self, state: &State, allowance: Work) -> Result<Step<()>> {
        if matches!(&self.items, Items::Valued(latest) if latest.state == *state) {
            return Ok(Step::Done(()));
        }
        self.allow(allowance.max(LEAST_ALLOWANCE));
        match self.value_items(state) {
            Ok(true) => return Ok(Step::Done(())),
            Ok(false) => {}
            Err(error) => match (error.kind(), &self.race) {
                (ErrorKind::Time, Some(_)) => {
                    return self.job.budget.check().map(|()| Step::Paused);
                }
                (ErrorKind::Rules, _) | (ErrorKind::Memory, Some(_)) => {}
                _ => return Err(error),
            },
        }
        self.items = Items::Failed;
        self.heaps.forget_search();
        Ok(Step::Declined("an item is no heap, or can reach a fault or a cycle"))
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        if let Items::Loopy(loopy) = &mut self.items {
            return Ok(Step::Done(Measured::Outcome(loopy.outcome(state.fields[0].items())?)));
        }
        let Valued { xor, large, .. } = *self.latest();
        let is_reversed = self.is_misere() && large == 0;
        Ok(Step::Done(match self.job.measure {
            Measure::Grundy => Measured::Grundy(xor),
            _ => Measured::Outcome(Outcome::win_if((xor != 0) != is_reversed)),
        }))
    }

    fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        self.allow(Work::MAX);
        if let Items::Loopy(loopy) = &mut self.items {
            let wins = loopy.wins(&self.game, state.fields[0].items())?;
            return Ok(wins.into_iter().min_by_key(|win| win.progress).map(|win| win.origin));
        }
        // An item can always move to a smaller value.
        let can_fall = |&own: &Code| self.target(own, goal) < own;
        let Some(index) = self.latest().values.iter().position(can_fall) else { return Ok(None) };
        let target = self.target(self.latest().values[index], goal);
        let exact = self.heaps.narrowing(&self.heap(index), Goal::Grundy(target), Wanted::One)?;
        // Where a part may be dropped, the heap engine won't vouch for cutting the loop.
        let hopeful =
            exact.clone().map(|exact| Narrowing { loops: None, ends: LOOP_ENDS, ..exact });
        for narrowing in [hopeful, exact, None] {
            if let Some(origin) = self.moves_to(index, target, narrowing, Wanted::One)?.pop() {
                return Ok(Some(origin));
            }
        }
        Ok(None)
    }

    fn winning_moves(&mut self, state: &State, goal: Goal) -> Result<Option<Vec<Origin>>> {
        self.allow(Work::MAX);
        let found = match &mut self.items {
            Items::Loopy(loopy) => {
                let wins = loopy.wins(&self.game, state.fields[0].items())?;
                wins.into_iter().map(|win| win.origin).collect()
            }
            _ => self.all_moves_to(goal)?,
        };
        let mut machine = Machine::new(&self.job.instance, &self.job.budget);
        sort_as_written(found, &mut machine, state).map(Some)
    }
}
