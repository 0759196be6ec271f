//! Many values of one game at once: runs, counts and sequences.

use super::seat::Seat;
use super::{Answerer, FIRST_LAP, Lead, Portfolio, Role};
use caniwin_core::runtime::work::MICROSECOND;
use caniwin_core::runtime::{Result, Work};
use caniwin_core::values::Code;
use caniwin_engines::oracle::{Run, Survey, Tally, Turn};
use caniwin_engines::sweep::RareLosses;
use caniwin_lang::{Extent, Interval, State, Value};

/// How many values of a run were found, and the error that stopped it short.
pub(crate) struct Found {
    pub count: usize,
    pub result: Result<()>,
}

impl Portfolio {
    /// Says that `count` starts will follow, whose fields lie in `starts`.
    pub fn expect(&mut self, starts: &[Extent], count: u128) {
        self.announced = starts.to_vec();
        let families = self.places[..self.families].iter_mut();
        families.filter_map(|place| place.seat.oracle_mut()).for_each(|it| it.expect(starts));
        let is_in_box = self.searcher().is_some() && self.demand.holds_all(starts);
        if !is_in_box {
            self.demand.asked = self.demand.asked.saturating_add(count);
            self.reopen();
            self.demand.include(starts);
        }
    }

    /// The values at `first` and at the states that follow as one field counts up.
    pub(crate) fn run(&mut self, first: &State, field: usize, values: &mut [Code]) -> Found {
        match self.run_at_once(first, field, values) {
            Ok(true) => return Found { count: values.len(), result: Ok(()) },
            Ok(false) => {}
            Err(error) => return Found { count: 0, result: Err(error) },
        }
        let mut state = first.clone();
        for (offset, value) in values.iter_mut().enumerate() {
            state.fields[field] = Value::Int(first.fields[field].int() + offset as i64);
            match self.value(&state) {
                Ok(found) => *value = found,
                Err(error) => return Found { count: offset, result: Err(error) },
            }
        }
        Found { count: values.len(), result: Ok(()) }
    }

    /// False unless one engine takes both ends, and has a quicker way than one by one.
    fn run_at_once(&mut self, first: &State, field: usize, values: &mut [Code]) -> Result<bool> {
        let mut last = first.clone();
        last.fields[field] = Value::Int(first.fields[field].int() + (values.len() as i64 - 1));
        let lap = if self.rivals.is_standing_in() { 0 } else { FIRST_LAP };
        let covers_both = |seat: &Seat| {
            seat.oracle().is_some_and(|oracle| oracle.covers(first) && oracle.covers(&last))
        };
        let (place, answerer) = match [self.family_for(first, 0)?, self.family_for(&last, lap)?] {
            [Lead::Ready(_) | Lead::Preparing, Lead::Ready(place)] => {
                (place, Answerer::Family(place))
            }
            [Lead::NoFamily, Lead::NoFamily] => match self.searcher() {
                Some(place) if covers_both(&self.places[place].seat) => (place, Answerer::Search),
                _ => return Ok(false),
            },
            _ => return Ok(false),
        };
        self.credit(answerer);
        let lessons = self.demand.lessons;
        let oracle = self.places[place].seat.oracle_mut().expect("it has entered");
        let step = oracle.run(
            Run { first, field, values },
            &mut Turn { demand: &mut self.demand, listener: None },
        );
        Ok(self.settle(place, lessons, step)?.is_some())
    }

    /// An engine that lists the losses among `starts`, if the rules have one.
    pub fn rare_losses(&mut self, starts: &[Extent]) -> Result<Option<RareLosses>> {
        let is_modest = caniwin_ir::is_modest(&self.job.instance.program);
        if Role::Family.is_admitted(&self.job, self.engine, is_modest) {
            RareLosses::find(&self.job.instance, starts, &self.job.budget)
        } else {
            Ok(None)
        }
    }

    /// Whether the game's family is ready for `state` after about so much work, which it keeps.
    pub fn gets_ready(&mut self, state: &State, allowance: Work) -> Result<bool> {
        Ok(matches!(self.family_for(state, allowance)?, Lead::Ready(_)))
    }

    /// The place of a family that counts values without going through the rows.
    fn counter(&mut self) -> Result<Option<usize>> {
        let counts = |seat: &Seat| seat.oracle().is_some_and(|oracle| oracle.counter().is_some());
        Ok(self.first_family()?.filter(|&place| counts(&self.places[place].seat)))
    }

    pub fn can_count(&mut self) -> Result<bool> {
        Ok(self.counter()?.is_some())
    }

    /// Counts as much of a range of the only field as needs no walk through its rows, and gives the rest.
    pub(crate) fn count(&mut self, range: Interval, tally: &mut dyn Tally) -> Result<Interval> {
        let highest = State::heap(range.high);
        let Some(place) = self.counter()? else { return Ok(range) };
        let rows = Work::try_from(range.count()).unwrap_or(Work::MAX);
        let allowance = FIRST_LAP.max(rows.saturating_mul(MICROSECOND));
        if !self.gets_ready(&highest, allowance)? {
            return Ok(range);
        }
        self.credit(Answerer::Family(place));
        let oracle = self.places[place].seat.oracle().expect("it is ready");
        let (mut low, mut covered) = (range.low, range.high);
        while low < covered {
            let middle = (i128::from(low) + i128::from(covered)).div_euclid(2) as i64;
            if oracle.covers(&State::heap(middle)) { covered = middle } else { low = middle + 1 }
        }
        oracle.counter().expect("it counts").count(Interval::new(covered, range.high), tally)?;
        Ok(if covered > range.low {
            Interval::new(range.low, covered - 1)
        } else {
            Interval::EMPTY
        })
    }

    /// For a heap game: up to `heaps` values, and their period if they prove one.
    pub fn survey(&mut self, heaps: u64) -> Result<Option<Survey<'_>>> {
        let Some(place) = self.first_family()? else { return Ok(None) };
        self.credit(Answerer::Family(place));
        Ok(self.places[place].seat.oracle_mut().and_then(|oracle| oracle.survey(heaps)))
    }
}
