//! Puts questions to the engines in normal form, and takes their moves back to the written rules.

use std::borrow::Cow;
use std::sync::Arc;

use super::portfolio::Portfolio;
use super::space::Space;
use super::{Engine, Given, Part, Planner};
use caniwin_core::runtime::{ErrorKind, Result};
use caniwin_core::values::Measure;
use caniwin_engines::list::sort_as_written;
use caniwin_ir::normal::{Domain, NormalForm, NormalStarts, Reach, Translation, Values};
use caniwin_lang::{Extent, Interval, Machine, Origin, Program, State};

/// The same starts under normal rules.
pub struct NormalSpace {
    pub space: Space,
    pub form: Arc<NormalForm>,
}

impl Planner {
    /// What has been made of the rules in the present request, in their own words.
    pub fn findings(&self) -> Vec<String> {
        self.translators.findings()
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
        let mut forms = is_alone.then(|| self.translators.forms(&space.program))?;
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
