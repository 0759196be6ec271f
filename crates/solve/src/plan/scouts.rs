//! Other ways of finding an outcome, which get a share of the work while a search goes on for long.
//!
//! Trying moves in written order can lead down an endless line, or far astray, from a position that
//! is won in a few moves. No one order is safe from that, so several take turns, in doubling laps.

use std::sync::Arc;

use super::tactic::Tactic;
use caniwin_core::runtime::work::{MICROSECOND, MILLISECOND};
use caniwin_core::runtime::{Budget, ErrorKind, Result, Stop, Threshold, Work};
use caniwin_core::values::{Code, Measure};
use caniwin_engines::oracle::{Description, unwatched};
#[cfg(feature = "jit")]
use caniwin_engines::packed::compiled::{Hints, Packed, Setback};
use caniwin_engines::search::Reference;
use caniwin_engines::sweep::{Leaps, Swept};
use caniwin_ir::{Facts, SHORTEST_SUSPECT_LINE, without_restated_floors};
use caniwin_lang::{Extent, Instance, Machine, Narrowing, State};

const FIRST_LAP: Threshold<Work> =
    Threshold { tuned: 16_000 * MICROSECOND, low: 300 * MICROSECOND };
/// Less than this is not enough to compile rules and use them.
const LEAST_SHARE: Work = 3 * MILLISECOND;
/// With fewer moves in a position, their order can't mislead much.
pub(super) const FEWEST_MOVES: u128 = 64;
const MOVES_AT_AN_END: u64 = 256;
/// Each scout's times of solving are set apart from the others' by this many bits.
const BITS_OF_A_TIME: u32 = 56;

/// In the order of [`Way::ALL`], which is that in which they look.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// A sweep that takes far less than a step for each cell.
    Sweep,
    /// Compiled search that takes each range of moves from its other end. Only where there is no cycle.
    Reversed,
    /// It finds any win or loss that can be forced.
    BreadthFirst,
    /// It may need far less than retrograde analysis explores.
    DepthFirst,
}

/// How the main search is going.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outlook {
    ShortLines,
    LongLines,
    /// It goes through all that play can reach.
    Exhaustive,
}

impl Outlook {
    pub fn at_depth(depth: usize) -> Self {
        if depth < SHORTEST_SUSPECT_LINE { Self::ShortLines } else { Self::LongLines }
    }
}

struct Scout {
    way: Way,
    /// `Unchosen` until it is made.
    tactic: Tactic,
    /// It has turned out not to fit.
    is_retired: bool,
    budget: Budget,
}

pub(super) struct Scouts {
    machine: Machine,
    /// Empty before the first look.
    scouts: Vec<Scout>,
    facts: Option<Arc<Facts>>,
    lap: Work,
    /// What the main search has done of the present lap.
    worked: Work,
    /// The scout that found the latest answer. It goes first, while its share lasts.
    leader: Option<usize>,
    budget: Budget,
}

impl Scouts {
    pub fn new(instance: &Arc<Instance>, budget: &Budget) -> Self {
        let (scouts, facts, leader) = Default::default();
        Self {
            machine: Machine::new(instance, budget),
            scouts,
            facts,
            lap: FIRST_LAP.under(budget),
            worked: 0,
            leader,
            budget: budget.clone(),
        }
    }

    /// Counts work of the main search on `state`, and looks if that ends a lap. `starts` holds `state`.
    pub fn hear(
        &mut self,
        work: Work,
        outlook: Outlook,
        state: &State,
        starts: &[Extent],
    ) -> Result<Option<Code>> {
        self.worked += work;
        if self.worked < self.lap {
            return Ok(None);
        }
        let lap = std::mem::take(&mut self.worked);
        self.lap = self.lap.saturating_mul(2);
        self.look(lap, outlook, state, starts)
    }

    /// Gives each scout its share beside `lap` of the main search.
    pub fn look(
        &mut self,
        lap: Work,
        outlook: Outlook,
        state: &State,
        starts: &[Extent],
    ) -> Result<Option<Code>> {
        let facts = self.study(state, starts);
        for index in 0..self.scouts.len() {
            let Some(share) = self.scouts[index].way.share(lap, outlook, &facts) else { continue };
            self.scouts[index].budget.renew(share.max(LEAST_SHARE));
            if let Some(value) = self.ask(index, state)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// For when the main search has failed: breadth-first search, if play may never end.
    pub fn last_look(
        &mut self,
        least: Work,
        state: &State,
        starts: &[Extent],
    ) -> Result<Option<Code>> {
        if self.study(state, starts).is_finite() {
            return Ok(None);
        }
        self.scouts[Way::BreadthFirst as usize].budget.renew(least.max(self.lap));
        self.ask(Way::BreadthFirst as usize, state)
    }

    /// The value, if a scout has it or the leader soon finds it.
    #[inline]
    pub fn at_once(&mut self, state: &State) -> Result<Option<Code>> {
        match self.knowing(state).or(self.leader) {
            Some(index) => self.ask(index, state),
            None => Ok(None),
        }
    }

    /// Where to look first for a winning move, if the leader has solved `state` without going through its moves in order.
    pub fn hint(&mut self, state: &State) -> Option<Narrowing> {
        let leader = &mut self.scouts[self.leader?];
        match (&mut leader.tactic, leader.way) {
            (tactic, _) if !tactic.knows(state) => None,
            (Tactic::Leaps(_, leaps), _) => {
                Some(Narrowing::keeping(0, leaps.winning_values(state).ok()?))
            }
            (_, Way::Reversed) => Some(Narrowing::keeping(MOVES_AT_AN_END, Vec::new())),
            _ => None,
        }
    }

    pub fn knows(&self, state: &State) -> bool {
        self.knowing(state).is_some()
    }

    /// Of the scout that found the latest answer.
    pub fn description(&self) -> Option<Description> {
        self.leader
            .map(|index| self.scouts[index].tactic.description(self.scouts[index].way.measure()))
    }

    /// As [`Tactic::solved_at`], with all that one scout knows before all that the next does, and
    /// the `main` search last. Each knows a whole strategy from what it knows, so that keeps the order.
    pub fn solved_at(&mut self, state: &State, main: &mut Tactic) -> Result<u64> {
        let (rank, tactic) = match self.knowing(state) {
            Some(index) => (index, &mut self.scouts[index].tactic),
            None => (Way::ALL.len(), main),
        };
        Ok(((rank as u64) << BITS_OF_A_TIME) + tactic.solved_at(state)?)
    }

    fn knowing(&self, state: &State) -> Option<usize> {
        let is_ready =
            |index: usize| self.scouts[index].way != Way::Sweep || self.leader == Some(index);
        (0..self.scouts.len())
            .find(|&index| is_ready(index) && self.scouts[index].tactic.knows(state))
    }

    fn study(&mut self, state: &State, starts: &[Extent]) -> Arc<Facts> {
        if self.scouts.is_empty() {
            let scout = |way| Scout {
                way,
                tactic: Tactic::Unchosen,
                is_retired: false,
                budget: self.budget.within(0),
            };
            self.scouts = Way::ALL.map(scout).into();
        }
        self.facts.take_if(|facts| !facts.covers(state));
        let of_starts = || {
            let own = Extent::all_of(state);
            let all: Vec<Extent> = own
                .iter()
                .zip(starts.iter().chain(&own))
                .map(|(own, start)| own.join(*start))
                .collect();
            Arc::new(Facts::new(&self.machine.instance, &all))
        };
        self.facts.get_or_insert_with(of_starts).clone()
    }

    fn ask(&mut self, index: usize, state: &State) -> Result<Option<Code>> {
        let scout = &mut self.scouts[index];
        self.leader = None;
        let Some(facts) = self.facts.as_ref().filter(|_| !scout.is_retired) else {
            return Ok(None);
        };
        match scout.value(facts, state, &mut self.machine) {
            Ok(value) => {
                self.leader = value.map(|_| index);
                return Ok(value);
            }
            Err(Stop::Failed(error))
                if matches!(error.kind(), ErrorKind::Time | ErrorKind::Cancelled) => {}
            // The main search decides which faults are reported.
            Err(_) => (scout.tactic, scout.is_retired) = (Tactic::Unchosen, true),
        }
        self.budget.check().map(|()| None)
    }
}

impl Way {
    const ALL: [Self; 4] = [Self::Sweep, Self::Reversed, Self::BreadthFirst, Self::DepthFirst];

    fn measure(self) -> Measure {
        if self == Self::BreadthFirst { Measure::Remoteness } else { Measure::Outcome }
    }

    /// Its work beside `lap` of the main search, unless it has no part to play.
    fn share(self, lap: Work, outlook: Outlook, facts: &Facts) -> Option<Work> {
        let has_many_moves = facts.most_moves >= FEWEST_MOVES;
        let may_reverse = has_many_moves && facts.has_no_cycle();
        match (self, outlook) {
            (Self::Sweep, _) if has_many_moves => Some(lap.saturating_mul(16)),
            (Self::Reversed, Outlook::ShortLines) if may_reverse => Some(lap / 8),
            (Self::Reversed, Outlook::LongLines) if may_reverse => Some(lap / 2),
            (Self::BreadthFirst, Outlook::LongLines)
                if !facts.is_finite() && !facts.is_sure_to_end() =>
            {
                Some(lap)
            }
            (Self::BreadthFirst, Outlook::LongLines) => Some(lap / 8),
            (Self::BreadthFirst, _) => Some(lap / 32),
            (Self::DepthFirst, Outlook::Exhaustive) => Some(lap / 8),
            (Self::Sweep | Self::Reversed | Self::DepthFirst, _) => None,
        }
    }
}

impl Scout {
    /// `None` where its tactic would need other facts.
    fn value(
        &mut self,
        facts: &Arc<Facts>,
        state: &State,
        machine: &mut Machine,
    ) -> Result<Option<Code>, Stop> {
        if self.tactic.needs_choosing_for(state) {
            if !facts.covers(state) {
                return Ok(None);
            }
            self.tactic = self.make(facts, state)?;
        }
        let value = match &mut self.tactic {
            Tactic::Swept(swept) => swept.value(state)?,
            Tactic::Leaps(_, leaps) => leaps.value(state)? as Code,
            #[cfg(feature = "jit")]
            Tactic::Packed(packed) => {
                packed.value(state, machine, &mut unwatched).map_err(|setback| match setback {
                    Setback::Interrupted(error) => Stop::Failed(error),
                    _ => Stop::Unfit,
                })?
            }
            Tactic::Reference(reference) => {
                reference.value(state, &mut unwatched)?.expect("nothing pauses it")
            }
            _ => unreachable!("`make` gives no other"),
        };
        let _ = machine;
        Ok(Some(self.way.measure().outcome(value) as Code))
    }

    fn make(&self, facts: &Arc<Facts>, state: &State) -> Result<Tactic, Stop> {
        let made = match self.way {
            Way::Sweep => light_sweep(facts, &self.budget)?,
            Way::Reversed => reversed(facts, state, &self.budget)?,
            Way::BreadthFirst | Way::DepthFirst => Some(Tactic::Reference(Reference::new(
                &facts.instance,
                self.way.measure(),
                &self.budget,
            ))),
        };
        // An analysis also gives up when its share is spent, which says nothing about the rules.
        self.budget.check()?;
        made.ok_or(Stop::Unfit)
    }
}

fn light_sweep(facts: &Facts, budget: &Budget) -> Result<Option<Tactic>> {
    let facts = Arc::new(without_restated_floors(facts, budget));
    match Leaps::new(&facts, budget) {
        Some(leaps) => Ok(Some(Tactic::Leaps(facts, Box::new(leaps)))),
        None => Ok(Swept::by_rays(&facts, budget)?.map(Tactic::Swept)),
    }
}

#[cfg(feature = "jit")]
fn reversed(facts: &Arc<Facts>, state: &State, budget: &Budget) -> Result<Option<Tactic>> {
    use caniwin_lang::Op;
    let mut loops = facts.instance.program.moves.iter().flat_map(|rule| rule.loops());
    if !loops.any(|(_, source)| source.uses(&Op::Range) && source.ty != caniwin_lang::Type::Set) {
        return Ok(None);
    }
    let hints = Hints::new(Measure::Outcome).reversed();
    Ok(Packed::new(facts.clone(), state, Measure::Outcome, hints, u64::MAX, budget)?
        .map(Tactic::Packed))
}

#[cfg(not(feature = "jit"))]
fn reversed(_: &Arc<Facts>, _: &State, _: &Budget) -> Result<Option<Tactic>> {
    Ok(None)
}
