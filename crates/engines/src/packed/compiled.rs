//! Search over packed keys, with compiled moves.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Halt, PackedSearch};
use crate::oracle::{Description, Watch};
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result};
use caniwin_core::values::Measure;
use caniwin_ir::Facts;
use caniwin_ir::determined::Determined;
use caniwin_ir::linear::Constants;
use caniwin_jit::{Format, Layout, Moves, Order, Rest};
use caniwin_lang::{Extent, Machine, State};

/// The order of moves, and guesses that make keys shorter, each given up when it proves wrong.
#[derive(Clone, Copy)]
pub struct Hints {
    value_bits: u32,
    one_invariant: bool,
    stays_sorted: bool,
    order: Order,
}

impl Hints {
    pub fn new(measure: Measure) -> Self {
        let value_bits = match measure {
            Measure::Outcome => 4,
            Measure::Grundy => 12,
            Measure::Score | Measure::Remoteness => 24,
        };
        Self { value_bits, one_invariant: true, stays_sorted: true, order: Order::Written }
    }

    /// For a search that takes each range of moves from its other end.
    pub fn reversed(self) -> Self {
        Self { order: Order::Reversed, ..self }
    }
}

pub enum Setback {
    Failed(Error),
    /// Its time is up. It has kept what it solved, and can be asked again.
    Interrupted(Error),
    /// Likewise, but by its watch.
    Paused,
    /// So much of the box is needed that a sweep would be quicker.
    Dense,
    /// Play reaches these, which the keys can't hold.
    Outgrown(Vec<Extent>),
    Retry(Hints),
    /// Play can return to a position.
    Cycle,
    Unfit,
}

pub struct Packed {
    pub facts: Arc<Facts>,
    layout: Layout,
    search: Box<dyn PackedSearch>,
    /// The field left out of the keys, and the invariant that all positions share.
    determined: Option<(Determined, i128)>,
    hints: Hints,
    most: u64,
}

impl Packed {
    /// A search that gives up after `most` positions, or `None` if the rules can't be compiled.
    pub fn new(
        facts: Arc<Facts>,
        first: &State,
        measure: Measure,
        hints: Hints,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let find = || Determined::find(&facts.instance, &Constants::new(&facts.instance, budget));
        let determined = hints.one_invariant.then(find).flatten().map(|it| {
            let invariant = it.invariant(first);
            (it, invariant)
        });
        let carried = determined.as_ref().map(|it| it.0.field);
        let Some(layout) = Layout::new(&facts, measure, hints.value_bits, carried) else {
            return Ok(None);
        };
        let Some(moves) = Moves::compile(&facts, &layout, measure, hints.order, budget) else {
            return Ok(None);
        };
        let format =
            Format { list: layout.format.list.filter(|_| hints.stays_sorted), ..layout.format };
        let search = super::search(moves, format, measure, budget)?;
        Ok(Some(Self { facts, layout, search, determined, hints, most }))
    }

    pub fn description(&self) -> Description {
        let bits = 64 * (self.layout.format.key_words - 1) + self.layout.format.last_bits as usize;
        let mut reason = format!("positions pack into keys of {bits} bits");
        let mut fields = self.facts.instance.program.fields();
        if let Some(field) = self.determined.as_ref().and_then(|it| fields.nth(it.0.field)) {
            reason += &format!(", without `{}`, which the other fields determine", field.name);
        }
        if self.hints.order == Order::Reversed {
            reason += ", and the last moves of each range settle the game sooner";
        }
        Description::new("search (compiled)", reason)
    }

    fn shares_invariant(&self, state: &State) -> bool {
        self.determined
            .as_ref()
            .is_none_or(|(determined, shared)| determined.invariant(state) == *shared)
    }

    pub fn knows(&self, state: &State) -> bool {
        self.facts.covers(state)
            && Layout::can_pack(state)
            && self.shares_invariant(state)
            && self.search.knows(&self.layout.pack(state, &self.facts))
    }

    /// The facts must cover `state`. After any other setback than an interruption or a pause, this search is of no more use.
    pub fn value(
        &mut self,
        state: &State,
        machine: &mut Machine,
        watch: &mut Watch,
    ) -> Result<i64, Setback> {
        if !Layout::can_pack(state) {
            return Err(Setback::Unfit);
        } else if !self.shares_invariant(state) {
            return Err(Setback::Retry(Hints { one_invariant: false, ..self.hints }));
        }
        let halt = match self.search.value(&self.layout.pack(state, &self.facts), self.most, watch)
        {
            Ok(value) => return Ok(value),
            Err(halt) => halt,
        };
        Err(match halt {
            Halt::Limit => Setback::Dense,
            Halt::Paused => {
                self.search.abandon();
                Setback::Paused
            }
            Halt::Failed(error) if error.kind() == ErrorKind::Memory && self.most < u64::MAX => {
                Setback::Dense
            }
            Halt::Failed(error) if error.kind() == ErrorKind::Memory => {
                Setback::Failed(self.diagnose(error))
            }
            Halt::Failed(error) => {
                let error = self.diagnose(error);
                self.search.abandon();
                Setback::Interrupted(error)
            }
            Halt::TooWide if self.hints.value_bits < 64 => {
                Setback::Retry(Hints { value_bits: 64, ..self.hints })
            }
            Halt::At(entry, Rest::Fault | Rest::Outgrown) => self
                .replay(&self.layout.unpack(&entry, &self.facts), machine)
                .unwrap_or_else(Setback::Failed),
            Halt::Unsorted => Setback::Retry(Hints { stays_sorted: false, ..self.hints }),
            Halt::Cycle => Setback::Cycle,
            Halt::TooWide | Halt::At(..) => Setback::Unfit,
        })
    }

    /// Adds to a spent budget's error the reason why the game may never end.
    fn diagnose(&self, error: Error) -> Error {
        let reason =
            self.search.line().filter(|_| error.is_over_budget()).and_then(|(depth, line)| {
                let line = line.map(|entry| self.layout.unpack(entry, &self.facts));
                caniwin_ir::runaway(&self.facts.instance, depth, &line)
            });
        reason.into_iter().fold(error, Error::with_note)
    }

    /// Interprets the moves from `state` as far as the first that fails or leaves the facts.
    fn replay(&self, state: &State, machine: &mut Machine) -> Result<Setback> {
        let (mut setback, mut any, mut ahead) = (Setback::Unfit, false, machine.clone());
        machine.moves(state, &mut |played| {
            any = true;
            let parts = played.successor.parts();
            for next in parts.iter().filter(|_| played.ends.is_none()) {
                if ahead.ending(next)?.is_none() && !self.facts.covers(next) {
                    setback = Setback::Outgrown(Extent::all_of(next));
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if !any {
            machine.stuck(state)?;
        }
        Ok(setback)
    }
}
