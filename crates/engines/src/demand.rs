//! What has been asked of one game, and what its engines have learnt of it.

use std::cell::OnceCell;
use std::sync::Arc;

use caniwin_core::values::Measure;
use caniwin_ir::Facts;
use caniwin_lang::{Extent, Instance, Interval, State};

/// A position costs search about as much as this many cells cost a sweep.
pub(crate) const CELLS_PER_POSITION: u64 = 32;
/// Search would need more memory for this many starts than a sweep.
pub const MANY_STARTS: u128 = 1 << 16;

/// What lies around a game's questions.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// How many games the planner has taken on, this one included.
    pub games: usize,
    /// Rows are shown as they come, so a table too large to finish is still worth starting.
    pub streams: bool,
}

/// What one engine finds out, that changes which others fit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Lessons {
    pub sweeping: Sweeping,
    /// Search has met a cycle, or without compiled code might meet one.
    pub has_cycle: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sweeping {
    #[default]
    Undecided,
    /// Search found most of the box to be needed.
    Better,
    Unfit,
}

/// The guesses that make compiled search's keys shorter, and have proved wrong.
#[derive(Clone, Copy, Default)]
pub struct Refuted {
    pub narrow_values: bool,
    pub one_invariant: bool,
    pub stays_sorted: bool,
}

pub struct Demand {
    pub circumstances: Circumstances,
    pub lessons: Lessons,
    pub refuted: Refuted,
    /// How many starts have been announced.
    pub asked: u128,
    instance: Arc<Instance>,
    /// Holds every position asked about or announced. It is empty before the first.
    starts: Vec<Extent>,
    latest: Option<State>,
    facts: OnceCell<Arc<Facts>>,
}

impl Demand {
    pub fn new(instance: &Arc<Instance>, circumstances: Circumstances) -> Self {
        let (lessons, refuted, asked, starts, latest, facts) = Default::default();
        Self {
            circumstances,
            lessons,
            refuted,
            asked,
            instance: instance.clone(),
            starts,
            latest,
            facts,
        }
    }

    /// With nothing learnt, and starts that are just wide enough for these and for `state`.
    pub fn with_start(&self, state: &State) -> Self {
        let mut starts = Extent::all_of(state);
        for (own, start) in starts.iter_mut().zip(&self.starts) {
            *own = own.join(*start);
        }
        let fresh = Self::new(&self.instance, self.circumstances);
        Self { starts, latest: Some(state.clone()), ..fresh }
    }

    /// What holds in a box around all that the starts can reach.
    pub fn facts(&self) -> &Arc<Facts> {
        self.facts.get_or_init(|| Arc::new(Facts::new(&self.instance, &self.starts)))
    }

    /// Whether the box is known, and holds `starts`.
    pub fn holds_all(&self, starts: &[Extent]) -> bool {
        let holds = |(field, start): (&Extent, &Extent)| field.covers(*start);
        self.facts.get().is_some_and(|facts| facts.fields.iter().zip(starts).all(holds))
    }

    /// Why an engine that solves more than the positions near the start must decline, if it must.
    pub(crate) fn objection_to_depth(&self, measure: Measure) -> Option<&'static str> {
        if measure.is_breadth_first() && !self.facts().infallible {
            return Some(
                "it could meet faults, or endless play, that remoteness doesn't depend on",
            );
        }
        self.lessons.has_cycle.then_some("play can return to a position")
    }

    /// The position for which engines are being chosen.
    pub(crate) fn latest(&self) -> &State {
        self.latest.as_ref().expect("an engine for a box is only chosen for a start")
    }

    pub fn holds(&self, state: &State) -> bool {
        self.facts.get().is_some_and(|facts| facts.covers(state))
    }

    pub fn ask_for(&mut self, state: &State) {
        if !self.holds(state) {
            self.include(&Extent::all_of(state));
        }
        self.latest = Some(state.clone());
    }

    /// Forgets all starts but the latest, so that a table can begin.
    pub(crate) fn begin_small(&mut self) {
        (self.starts, self.asked) = (Extent::all_of(self.latest()), 1);
        self.circumstances.streams = false;
        self.facts.take();
    }

    /// Grows the starts to hold `more`, by at least half, so that they seldom need to grow again.
    pub fn include(&mut self, more: &[Extent]) {
        self.facts.take();
        if self.starts.is_empty() {
            self.starts = more.to_vec();
        }
        for ((start, more), range) in self.starts.iter_mut().zip(more).zip(&self.instance.ranges) {
            let joined = start.join(*more);
            let is_number = joined.len.high == 0 && joined.items.high > 1;
            let roomy = stretch(start.items, more.items).meet(*range).join(joined.items);
            let items = if is_number { roomy } else { joined.items };
            *start = Extent { items, len: stretch(start.len, more.len), inner: joined.inner };
        }
    }
}

/// Covers both, with a margin on each side where `new` reaches beyond `old`. It passes zero only if they do.
fn stretch(old: Interval, new: Interval) -> Interval {
    let all = old.join(new);
    let margin = if old.is_empty() { 0 } else { (all.count() / 2) as i64 & i64::MAX };
    let low = if all.low < old.low {
        all.low.saturating_sub(margin).max(all.low.min(0))
    } else {
        all.low
    };
    let high = if all.high > old.high { all.high.saturating_add(margin) } else { all.high };
    Interval::new(low, high)
}
