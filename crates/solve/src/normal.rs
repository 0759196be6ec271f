//! Puts questions to the engines in normal form, and takes their moves back to the written rules.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use indexmap::IndexSet;

use super::portfolio::Portfolio;
use super::space::Space;
use super::{Engine, Given, Part, Planner};
use caniwin_core::runtime::{ErrorKind, Result};
use caniwin_core::values::Measure;
use caniwin_engines::list::sort_as_written;
use caniwin_ir::normal::{
    self, Domain, NormalForm, NormalStarts, Reach, Translation, Translator, Values,
};
use caniwin_lang::{Extent, Interval, Machine, Origin, Program, State};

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

    pub fn start_request(&mut self) {
        lock(&self.shared).findings.clear();
        self.each.values_mut().for_each(|(_, translator)| translator.forget_refusals());
        self.noted = None;
    }

    fn of(&mut self, program: &Arc<Program>) -> &mut Translator {
        entry(&mut self.each, program, || Translator::new(program, &forms(&self.shared, program)))
    }

    fn note(&mut self, form: &Arc<NormalForm>) {
        if !self.noted.as_ref().is_some_and(|noted| Arc::ptr_eq(noted, form)) {
            lock(&self.shared).findings.extend(form.findings.iter().cloned());
            self.noted = Some(form.clone());
        }
    }
}

/// The same starts under normal rules.
pub struct NormalSpace {
    pub space: Space,
    pub form: Arc<NormalForm>,
}

impl Planner {
    /// What has been made of the rules in the present request, in their own words.
    pub fn findings(&self) -> Vec<String> {
        lock(&self.translators.shared).findings.iter().cloned().collect()
    }

    fn may_translate(&self, program: &Program) -> bool {
        self.context.engine != Engine::Reference && !program.is_normal
    }

    /// `None` where the engines are to take `part` as it is written.
    pub fn translation(&mut self, part: &Part, measure: Measure) -> Option<Translation> {
        let Part { instance, state } = part;
        self.may_translate(&instance.program).then_some(())?;
        let translator = self.translators.of(&instance.program);
        let translation = translator.translate(instance, state, measure, &self.context.budget)?;
        self.translators.note(&translation.form);
        Some(translation)
    }

    /// A normal form of `part` that has all its moves, in loops far shorter than the written ones.
    pub(super) fn shorter_loops(&mut self, part: &Part) -> Option<Translation> {
        let Part { instance, state } = part;
        self.may_translate(&instance.program).then_some(())?;
        self.translators.of(&instance.program).with_shorter_loops(
            instance,
            state,
            &self.context.budget,
        )
    }

    /// `part` as the engines take it.
    pub fn normal<'a>(&mut self, part: &'a Part, measure: Measure) -> Cow<'a, Part> {
        match self.translation(part, measure) {
            Some(Translation { instance, state, .. }) => Cow::Owned(Part { instance, state }),
            None => Cow::Borrowed(part),
        }
    }

    /// Puts a question to the portfolio that has `part`.
    pub(super) fn ask<T>(
        &mut self,
        part: &Part,
        measure: Measure,
        question: impl FnOnce(&mut Portfolio, &State) -> T,
    ) -> T {
        let normal = self.normal(part, measure);
        question(self.portfolio(&normal.instance, measure), &normal.state)
    }

    /// Runs `job` on `parts` in normal form. What is wrong with the rules is found again in their own terms.
    pub(super) fn in_normal_form<T>(
        &mut self,
        parts: &[Part],
        measure: Measure,
        job: impl Fn(&mut Self, &[Part]) -> Result<T>,
    ) -> Result<T> {
        let mut normal = Cow::Borrowed(parts);
        for (index, part) in parts.iter().enumerate() {
            if let Cow::Owned(translated) = self.normal(part, measure) {
                normal.to_mut()[index] = translated;
            }
        }
        match job(self, &normal) {
            Err(error) if error.kind() == ErrorKind::Rules && matches!(normal, Cow::Owned(_)) => {
                parts.iter().for_each(|part| self.translators.of(&part.instance.program).give_up());
                job(self, parts)
            }
            result => result,
        }
    }

    /// The written names of moves that the portfolio of `part` has named, in written order.
    pub(super) fn as_written(
        &self,
        part: &Part,
        translation: &Translation,
        moves: Vec<Origin>,
    ) -> Result<Vec<Origin>> {
        let Part { instance, state } = part;
        let mut tracer = translation.tracer(instance, state, self.budget());
        let written =
            moves.into_iter().map(|normal| tracer.written(normal)).collect::<Result<_>>()?;
        let mut sorted =
            sort_as_written(written, &mut Machine::new(instance, self.budget()), state)?;
        sorted.dedup();
        Ok(sorted)
    }

    /// The starts of one game under normal rules, if some hold them all.
    pub fn normal_space(&mut self, space: &Space, reach: Reach) -> Option<NormalSpace> {
        let is_alone = space.inputs.parts.len() == 1 && self.may_translate(&space.program);
        let mut forms = is_alone.then(|| forms(&self.translators.shared, &space.program))?;
        // A filter is about the written parameters and fields.
        forms.retain(|form| form.keeps_state || space.inputs.filter.is_none());
        (!forms.is_empty()).then_some(())?;
        let values =
            |(slot, given): (usize, &Given)| match space.free.iter().find(|free| free.slot == slot)
            {
                Some(free) if free.is_integer() && reach == Reach::Rows => {
                    Values::Within(Extent::scalar(free.range))
                }
                Some(_) => Values::Within(Extent::inside(
                    Interval::ALL,
                    &space.program.declarations[slot].ty,
                )),
                None => given
                    .value()
                    .map_or(Values::Computed, |value| Values::Within(Extent::of(value))),
            };
        let domain =
            Domain { values: space.given().iter().enumerate().map(values).collect(), reach };
        let NormalStarts { form, program } = NormalStarts::of(&space.program, &forms, &domain)?;
        self.translators.note(&form);
        let mut space = Space { program: program.clone(), ..space.clone() };
        space.inputs.parts[0].program = program;
        Some(NormalSpace { space, form })
    }
}
