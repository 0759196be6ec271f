//! Outcomes of games with cycles: compiled code lists every move that play can reach, and those are
//! followed backwards.

use std::sync::Arc;

use super::table::{KeyTable, OPEN, UNKNOWN, decode, encode};
use crate::oracle::{Description, Watch};
use crate::retrograde::{MOST_POSITIONS, Unsettled, WORK_TO_PASS_ON, reporter};
use crate::shared::compiled::Compiled;
use crate::shared::induction::{BYTES_PER_POSITION, Id, Induction, Links, NEVER};
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_core::values::{Measure, Outcome};
use caniwin_ir::Facts;
use caniwin_jit::{Layout, Order, Rest};
use caniwin_lang::State;

/// Room in a key's last word for the code of its number.
const ID_BITS: u32 = 34;
const FIRST_BATCH: u64 = 256;
const WORK_PER_POSITION: Work = 150;
const WORK_PER_MOVE: Work = 12;

pub struct Explored {
    code: Compiled,
    ids: KeyTable<false>,
    induction: Induction,
    lease: Lease,
    budget: Budget,
}

/// The positions that one start adds, and the moves among them.
struct Region {
    first: Id,
    keys: Vec<u64>,
    /// They count from `first`, as do those of the position whose moves are being listed.
    children: Links,
    listed: Vec<Id>,
    batch: Vec<u64>,
    lease: Lease,
}

impl Explored {
    /// `None` if the rules can't be compiled.
    pub fn new(facts: &Arc<Facts>, budget: &Budget) -> Result<Option<Self>> {
        let compile =
            |layout| Compiled::new(facts, layout, Measure::Outcome, Order::Written, budget);
        let Some(code) = Layout::new(facts, Measure::Outcome, ID_BITS, None).and_then(compile)
        else {
            return Ok(None);
        };
        let ids =
            KeyTable::new(code.layout.format.key_words, code.layout.format.last_bits, budget)?;
        Ok(Some(Self {
            code,
            ids,
            induction: Induction::default(),
            lease: budget.lease(),
            budget: budget.clone(),
        }))
    }

    pub fn description() -> Description {
        Description::new("retrograde (compiled)", "play can go round, within bounds")
    }

    fn id(&self, state: &State) -> Option<Id> {
        let code = self.ids.view().get(&self.code.pack(state)?);
        (code != UNKNOWN).then(|| decode(code) as Id)
    }

    pub fn knows(&self, state: &State) -> bool {
        self.id(state).is_some()
    }

    pub fn solved_at(&self, state: &State) -> u64 {
        self.id(state).map_or(NEVER, |id| self.induction.solved_at(id)).into()
    }

    /// The facts must cover `state`. After a stop, this search is of no more use.
    pub fn value(&mut self, state: &State, watch: &mut Watch) -> Result<Outcome, Unsettled> {
        if let Some(id) = self.id(state) {
            return Ok(self.induction.outcome(id));
        }
        let key = self.code.pack(state).ok_or(Unsettled::Unfit)?;
        let (keys, listed, batch) = Default::default();
        let (first, children) = (self.induction.len() as Id, Links::new());
        let mut region =
            Region { first, keys, children, listed, batch, lease: self.budget.lease() };
        number(&mut self.ids, &mut region.keys, &key)?;
        let budget = self.budget.clone();
        let mut report = reporter(&budget, watch);
        while (self.induction.len() as u64) < self.ids.len {
            self.add_next(&mut region, &mut report)?;
            if self.induction.len().is_multiple_of(1 << 12) {
                budget.report(self.ids.len, None, "positions");
            }
        }
        let count = region.children.len();
        let parents = region.children.try_reversed(count, |moves| report(4 * moves as Work))?;
        while let Some(child) = self.induction.next() {
            self.induction.pass_on(parents.of(child - first).map(|parent| first + parent));
            report(WORK_TO_PASS_ON + parents.of(child - first).len() as Work)?;
        }
        Ok(self.induction.outcome(first))
    }

    /// Lists the moves of the first position that lacks them.
    fn add_next(
        &mut self,
        region: &mut Region,
        report: &mut impl FnMut(Work) -> Result<(), Unsettled>,
    ) -> Result<(), Unsettled> {
        let words = self.code.layout.format.key_words;
        // The best of what is known without looking further.
        let (mut best, mut drawn) = (Outcome::Loss, 0);
        while best != Outcome::Win {
            let limit = FIRST_BATCH.max(3 * drawn);
            region.make_room(limit as usize * words)?;
            let key = &region.keys[region.children.len() * words..][..words];
            let batch = self.code.moves.expand(key, drawn, limit, &mut region.batch)?;
            best = best.max(Outcome::from_sign(batch.best));
            for key in region.batch[..batch.words].chunks_exact(words).filter(|_| batch.best < 1) {
                match number(&mut self.ids, &mut region.keys, key)? {
                    earlier if earlier < region.first => {
                        best = best.max(self.induction.outcome(earlier).opposite())
                    }
                    child => region.listed.push(child - region.first),
                }
            }
            drawn = batch.moves;
            report(WORK_PER_POSITION + WORK_PER_MOVE * drawn)?;
            match batch.rest {
                Rest::More => {}
                Rest::None => break,
                Rest::Fault | Rest::Outgrown | Rest::NoRoom => return Err(Unsettled::Unfit),
            }
        }
        let count = self.induction.len() as u64;
        let bytes = (count * BYTES_PER_POSITION).next_multiple_of(1 << 14);
        self.lease.cover(bytes, || format!("the search, unfinished after {count} positions,"))?;
        let open = u32::try_from(region.listed.len()).map_err(|_| Unsettled::Unfit)?;
        if best == Outcome::Win || open == 0 {
            region.listed.clear();
            self.induction.add_known(best);
        } else {
            self.induction.add_open(open + u32::from(best == Outcome::Draw));
        }
        region.children.push(region.listed.drain(..));
        Ok(())
    }
}

/// The number of a key. A new one gets the next, and joins `keys`.
#[inline]
fn number(ids: &mut KeyTable<false>, keys: &mut Vec<u64>, key: &[u64]) -> Result<Id, Unsettled> {
    let code = ids.view().get(key);
    if code != UNKNOWN {
        return Ok(decode(code) as Id);
    }
    let id = ids.len;
    if id == MOST_POSITIONS || !(ids.set(key, OPEN)? && ids.set(key, encode(id as i64))?) {
        return Err(Unsettled::Unfit);
    }
    keys.extend_from_slice(key);
    Ok(id as Id)
}

impl Region {
    fn make_room(&mut self, batch_words: usize) -> Result<()> {
        // Each vector may be half empty, and the moves are later listed the other way as well.
        let (count, moves) = (self.children.len(), self.children.total() + self.listed.len());
        let words = 2 * (self.keys.len() + moves + count) + 4 * batch_words;
        self.lease.cover((8 * words as u64).next_multiple_of(1 << 14), || {
            format!("the search, unfinished after {count} positions,")
        })?;
        self.batch.resize(self.batch.len().max(batch_words), 0);
        Ok(())
    }
}
