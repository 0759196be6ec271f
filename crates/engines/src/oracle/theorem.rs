//! What has been proved of a game, as an engine. The proofs come from a crate that builds on this one.

use std::sync::Arc;

use super::{Entry, Job, Oracle};
use crate::demand::Demand;
use caniwin_core::runtime::Result;
use caniwin_core::values::Measure;
use caniwin_lang::Instance;

/// Gives the values of one game, in one measure.
pub trait Proof: Send + Sync {
    fn oracle(self: Arc<Self>, job: &Job) -> Box<dyn Oracle>;
}

/// The games for which a proof has been looked for.
#[derive(Clone, Default)]
pub struct Theorems(Vec<Sought>);

#[derive(Clone)]
struct Sought {
    instance: Arc<Instance>,
    measure: Measure,
    proof: Option<Arc<dyn Proof>>,
}

impl Theorems {
    /// With `None` for a search in vain.
    pub fn add(
        &mut self,
        instance: &Arc<Instance>,
        measure: Measure,
        proof: Option<Arc<dyn Proof>>,
    ) {
        self.0.retain(|earlier| !earlier.is_of(instance, measure));
        self.0.push(Sought { instance: instance.clone(), measure, proof });
    }

    pub fn were_sought(&self, instance: &Arc<Instance>, measure: Measure) -> bool {
        self.0.iter().any(|sought| sought.is_of(instance, measure))
    }

    pub fn proof(&self, instance: &Arc<Instance>, measure: Measure) -> Option<Arc<dyn Proof>> {
        self.0.iter().find(|sought| sought.is_of(instance, measure))?.proof.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Sought {
    fn is_of(&self, instance: &Arc<Instance>, measure: Measure) -> bool {
        self.measure == measure && self.instance == *instance
    }
}

impl Job {
    pub fn proof(&self) -> Option<Arc<dyn Proof>> {
        self.theorems.proof(&self.instance, self.measure)
    }
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    Ok(job.proof().map_or(Entry::Declined("none is proved"), |it| Entry::Entered(it.oracle(job))))
}
