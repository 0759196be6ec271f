//! The parts that lifted rules fall into, numbered for sums.

use std::sync::Arc;

use indexmap::IndexMap;

use super::MOST_LIFTING;
use crate::oracle::Description;
use crate::race::Step;
use crate::shared::costs::Costs;
use crate::shared::lifting::{step, within};
use crate::sums::by_values::soon_falls_apart;
use crate::sums::{OptionStack, Outlook, PartId, Parts};
use caniwin_circuit::{Circuit, Cutter, Part, Uncuttable};
use caniwin_core::runtime::slices::next_number;
use caniwin_core::runtime::{Budget, Error, ErrorCode, ErrorKind, Result, Threshold, Work};
use caniwin_core::values::partisan::{Pair, Player};
use caniwin_lang::{Instance, State};

pub(super) const REASON: &str = "cells that can't change cut the paths that moves depend on";

/// A smaller position is searched whole sooner than it is cut.
const FEWEST_SITES: Threshold<u32> = Threshold { tuned: 10, low: 0 };
/// A part with no more sites than these has few enough positions for all to be valued.
const MOST_SITES_OF_SMALL: Threshold<u32> = Threshold { tuned: 6, low: 2 };
const WORK_PER_OPTION: Work = 500;

struct NumberedParts {
    cutter: Cutter,
    /// With how many legal moves each player has.
    parts: IndexMap<Part, Pair<u32>, foldhash::fast::RandomState>,
    bytes: u64,
    costs: Costs,
}

/// The parts of positions like `state`, for rules that sums allow. They go on to spend `budget`.
pub fn parts(
    instance: &Arc<Instance>,
    state: &State,
    budget: &Budget,
    allowance: Work,
) -> Result<Step<Box<dyn Parts>>> {
    let lifted =
        within(budget, allowance, MOST_LIFTING, |it| step(Circuit::new(instance, state, it)))?;
    lifted.and_then(|circuit| {
        if let Some(mut parts) = new(&circuit, state, budget)
            && soon_falls_apart(&mut *parts, state, budget)?
        {
            return Ok(Step::Done(parts));
        }
        Ok(Step::Declined("positions stay whole"))
    })
}

/// `None` if the positions are too small or too large to cut.
pub(super) fn new(circuit: &Circuit, state: &State, budget: &Budget) -> Option<Box<dyn Parts>> {
    let cutter = Cutter::new(circuit)?;
    (cutter.whole(state)?.sites() >= FEWEST_SITES.under(budget)).then_some(())?;
    let (parts, costs) = (IndexMap::default(), Costs::new(budget));
    Some(Box::new(NumberedParts { cutter, parts, bytes: 0, costs }))
}

/// Whoever asked goes back to whole positions, so no user reads it.
fn met(_: Uncuttable) -> Error {
    Error::new(ErrorKind::Rules, "the position can't be cut into parts")
        .with_code(ErrorCode::Uncuttable)
}

impl NumberedParts {
    /// Cuts `whole`, and numbers its parts.
    fn cut(&mut self, whole: &Part) -> Result<Vec<PartId>> {
        // What is numbered has been cut already, and is one part.
        let parts = match self.parts.get_index_of(whole) {
            Some(number) => vec![PartId(next_number(number)?)],
            None => {
                let parts = self.cutter.cut(whole).map_err(met)?;
                parts.into_iter().map(|part| self.number(part)).collect::<Result<_>>()?
            }
        };
        let (count, bytes) = (self.parts.len(), self.bytes);
        self.costs.tick_with(WORK_PER_OPTION + self.cutter.take_work(), |lease| {
            lease.cover(bytes, || format!("a game of {count} parts"))
        })?;
        Ok(parts)
    }

    fn number(&mut self, part: Part) -> Result<PartId> {
        if let Some(number) = self.parts.get_index_of(&part) {
            return next_number(number).map(PartId);
        }
        let mut count = |player: Player| {
            let legal = self.cutter.legal_moves(&part, player.turn().into());
            legal.map(|moves| moves.len() as u32).map_err(met)
        };
        let legal = Pair { left: count(Player::Left)?, right: count(Player::Right)? };
        // The entries exist twice while they grow.
        self.bytes += 2 * part.bytes() as u64 + 64;
        next_number(self.parts.insert_full(part, legal).0).map(PartId)
    }

    fn entry(&self, part: PartId) -> (&Part, &Pair<u32>) {
        self.parts.get_index(part.0 as usize).expect("it was numbered")
    }
}

impl Parts for NumberedParts {
    fn description(&self) -> Description {
        Description::new("parts (words)", REASON)
    }

    fn is_impartial(&self) -> bool {
        self.cutter.is_impartial()
    }

    fn covers(&self, state: &State) -> bool {
        self.cutter.holds(state)
    }

    fn split(&mut self, state: &State) -> Result<Option<Vec<PartId>>> {
        self.cutter.whole(state).map(|whole| self.cut(&whole)).transpose()
    }

    fn options(&mut self, part: PartId, player: Player, stack: &mut OptionStack) -> Result<()> {
        let part = self.entry(part).0.clone();
        for option in self.cutter.options(&part, player.turn().into()).map_err(met)? {
            self.cut(&option)?.into_iter().for_each(|left| stack.push_part(left));
            stack.end_option()?;
        }
        Ok(())
    }

    fn outlook(&self, part: PartId) -> Outlook {
        let (part, legal) = self.entry(part);
        Outlook {
            lead: legal.left as i32 - legal.right as i32,
            moves: legal.left + legal.right,
            is_small: part.sites() <= MOST_SITES_OF_SMALL.under(&self.costs.budget),
            ..Outlook::default()
        }
    }

    /// A cycle is reported where positions are whole, in the rules' own words.
    fn fault(&self, _: PartId, _: &str) -> Error {
        met(Uncuttable)
    }
}
