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
        self.0.push(Sought { instance: instance.clone(), measure, proof });
    }

    fn of(&self, instance: &Arc<Instance>, measure: Measure) -> impl Iterator<Item = &Sought> {
        self.0.iter().filter(move |it| it.measure == measure && it.instance == *instance)
    }

    pub fn were_sought(&self, instance: &Arc<Instance>, measure: Measure) -> bool {
        self.of(instance, measure).next().is_some()
    }
}

impl Job {
    pub fn proof(&self) -> Option<Arc<dyn Proof>> {
        self.theorems.of(&self.instance, self.measure).find_map(|sought| sought.proof.clone())
    }
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    Ok(job.proof().map_or(Entry::Declined("none is proved"), |it| Entry::Entered(it.oracle(job))))
}
