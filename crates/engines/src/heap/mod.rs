//! The sequence of a heap game, computed until it is proved periodic.

mod block;
mod census;
mod checkpoint;
mod head;
mod kernel;
mod mex;
pub mod oracle;
mod planes;
pub(crate) mod recognise;
pub mod repeat;
mod scan;
mod splitting;
mod subtraction;
mod target;
#[cfg(test)]
mod tests;

use checkpoint::Checkpoint;
use repeat::Repeat;
use splitting::Splitting;
use subtraction::Subtraction;

use crate::heap::recognise::Family;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::work::{MICROSECOND, Work};
use caniwin_core::runtime::{Budget, Error, Result, Stop};

/// Shorter sequences don't pay for starting threads.
const FEWEST_TO_SHARE: u64 = 1 << 13;

/// What a sequence holds for each heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Grundy,
    /// 1 for a win and 0 for a loss. Only for games that never split a heap.
    Wins {
        misere: bool,
    },
}

enum Method {
    Subtraction(Subtraction),
    Splitting(Box<Splitting>),
}

pub(crate) struct Sequence {
    family: Family,
    holds: Holds,
    values: Vec<u16>,
    /// Made when first needed, and dropped when it fails.
    method: Option<Method>,
    repeat: Option<Repeat>,
    /// How many values there were when a period was last looked for.
    searched: usize,
    checkpoint: Option<Checkpoint>,
    lease: Lease,
    budget: Budget,
}

impl Sequence {
    pub fn new(family: &Family, holds: Holds, budget: &Budget) -> Self {
        Self {
            family: family.clone(),
            holds,
            values: Vec::new(),
            method: None,
            repeat: None,
            searched: 0,
            checkpoint: None,
            lease: budget.lease(),
            budget: budget.clone(),
        }
    }

    /// Takes up the values in `checkpoint`, and saves to it from now on.
    pub fn resume(&mut self, mut checkpoint: Checkpoint) -> Result<()> {
        self.values = checkpoint.load(&self.family, self.holds, &mut self.lease)?;
        self.checkpoint = Some(checkpoint);
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        let (family, holds, values) = (&self.family, self.holds, &self.values);
        self.checkpoint.as_mut().map_or(Ok(()), |it| it.save(family, holds, values))
    }

    pub fn values(&self) -> &[u16] {
        &self.values
    }

    /// The period, if one has been proved.
    pub fn repeat(&self) -> Option<Repeat> {
        self.repeat
    }

    /// The value of a heap that has been reached.
    #[inline]
    pub fn value(&self, heap: u64) -> u16 {
        match self.repeat {
            Some(Repeat { preperiod, period }) if heap >= self.values.len() as u64 => {
                self.values[preperiod + ((heap - preperiod as u64) % period as u64) as usize]
            }
            _ => self.values[heap as usize],
        }
    }

    /// Computes until there are `count` values or a period is proved. `goal` is for progress.
    pub fn reach(&mut self, count: u64, goal: Option<u64>) -> Result<(), Stop> {
        self.advance(count.min(FEWEST_TO_SHARE), goal)?;
        match self.repeat.is_none() && (self.values.len() as u64) < count {
            true => self.budget.clone().among_threads(|| self.advance(count, goal)),
            false => Ok(()),
        }
    }

    fn advance(&mut self, count: u64, goal: Option<u64>) -> Result<(), Stop> {
        while self.repeat.is_none() && (self.values.len() as u64) < count {
            let len = self.values.len();
            if len >= self.searched + self.searched / 16 {
                (self.repeat, self.searched) = (self.prove(len), len);
                if self.repeat.is_some() {
                    self.method = None;
                    self.budget.end_engine_progress();
                    break;
                }
            }
            if self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                self.save()?;
            }
            self.budget.report(len as u64, goal, "heaps");
            // Small steps at first, so that a short period is proved soon after it can be.
            self.extend((len / 8).clamp(8, 1 << 16).next_multiple_of(8), count)?;
            self.budget.spend((self.values.len() - len) as Work * self.work_per_heap())?;
        }
        Ok(())
    }

    /// The least period and preperiod, if the first `count` values prove them.
    pub fn prove(&self, count: usize) -> Option<Repeat> {
        let largest = self.family.largest_take();
        let window = match self.family.leaving_two[..] {
            _ if self.family.unequal => return None,
            [] => largest.max(1),
            _ => count - count.checked_sub(largest)? / 2,
        };
        repeat::find(&self.values[..count], window)
    }

    pub fn work_per_heap(&self) -> Work {
        let splitting = if self.family.leaving_two.is_empty() { 0 } else { 2 * MICROSECOND };
        splitting + 5 * (1 + self.family.leaving_one.len() as Work)
    }

    /// Adds up to `step` values.
    fn extend(&mut self, step: usize, count: u64) -> Result<(), Stop> {
        let len = self.values.len();
        if len + step > self.values.capacity() {
            let room = (len + len / 4).min(count.try_into().unwrap_or(usize::MAX)).max(len) + step;
            self.lease.cover(2 * room as u64, || format!("going on from {len} heaps"))?;
            let refused = |_| Error::memory(format!("the system refused memory after {len} heaps"));
            self.values.try_reserve_exact(room - len).map_err(refused)?;
        }
        let mut method = match self.method.take() {
            Some(method) => method,
            None if self.family.leaving_two.is_empty() => {
                Method::Subtraction(Subtraction::new(&self.family, self.holds, &self.values))
            }
            None => Method::Splitting(Box::new(Splitting::new(
                &self.family,
                &mut self.values,
                &self.budget,
            )?)),
        };
        match &mut method {
            Method::Subtraction(method) => method.extend(&mut self.values, step)?,
            Method::Splitting(method) => method.extend(&mut self.values, step)?,
        }
        self.method = Some(method);
        Ok(())
    }
}
