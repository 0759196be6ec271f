//! Keeps the normal forms of the rules that a planner has met.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use indexmap::IndexSet;

use caniwin_ir::normal::{self, NormalForm, Translator};
use caniwin_lang::Program;

/// A scan over a family of games meets each set of rules once.
const MOST_RULES_KEPT: usize = 64;

/// Rules are told apart by their address, so whatever is kept under one holds on to them.
type ByRules<T> = HashMap<usize, (Arc<Program>, T)>;

fn entry<'a, T>(
    kept: &'a mut ByRules<T>,
    program: &Arc<Program>,
    make: impl FnOnce() -> T,
) -> &'a mut T {
    let address = Arc::as_ptr(program).addr();
    if kept.len() >= MOST_RULES_KEPT && !kept.contains_key(&address) {
        kept.clear();
    }
    &mut kept.entry(address).or_insert_with(|| (program.clone(), make())).1
}

/// What a planner shares with its helpers.
#[derive(Default)]
struct Shared {
    forms: ByRules<Vec<Arc<NormalForm>>>,
    /// Of the forms that the present request has used.
    findings: IndexSet<String>,
}

#[derive(Default)]
pub(super) struct Translators {
    shared: Arc<Mutex<Shared>>,
    each: ByRules<Translator>,
    /// The form whose findings were noted last.
    noted: Option<Arc<NormalForm>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn forms(shared: &Mutex<Shared>, program: &Arc<Program>) -> Vec<Arc<NormalForm>> {
    entry(&mut lock(shared).forms, program, || normal::forms(program)).clone()
}

impl Translators {
    pub fn for_helper(&self) -> Self {
        Self { shared: self.shared.clone(), ..Self::default() }
    }

    pub fn forms(&self, program: &Arc<Program>) -> Vec<Arc<NormalForm>> {
        forms(&self.shared, program)
    }

    pub fn findings(&self) -> Vec<String> {
        lock(&self.shared).findings.iter().cloned().collect()
    }

    pub fn start_request(&mut self) {
        lock(&self.shared).findings.clear();
        self.each.values_mut().for_each(|(_, translator)| translator.forget_refusals());
        self.noted = None;
    }

    pub fn of(&mut self, program: &Arc<Program>) -> &mut Translator {
        entry(&mut self.each, program, || Translator::new(program, &forms(&self.shared, program)))
    }

    pub fn note(&mut self, form: &Arc<NormalForm>) {
        if !self.noted.as_ref().is_some_and(|noted| Arc::ptr_eq(noted, form)) {
            lock(&self.shared).findings.extend(form.findings.iter().cloned());
            self.noted = Some(form.clone());
        }
    }
}
