//! Gives positions their normal form, and moves of the normal form their written names.

use std::sync::Arc;

use super::NormalForm;
use super::frame::{End, Variable, Window};
use super::region::{Region, Spelling};
use caniwin_core::runtime::{Budget, Result, Threshold};
use caniwin_core::values::Measure;
use caniwin_lang::{Expr, Instance, Interval, Machine, Op, Origin, Program, State, Value};

/// Each list that is read as a constant is a game of its own, which doesn't pay for a shorter one.
const SHORTEST_BASE: Threshold<usize> = Threshold { tuned: 32, low: 2 };
/// Written loops are gone through as they are up to this many rounds, or unless others are this many times shorter.
const FEW_ROUNDS: Threshold<u128> = Threshold { tuned: 1 << 10, low: 0 };
const LEAST_SAVING: Threshold<u128> = Threshold { tuned: 8, low: 1 };
/// The moves of a normal form are all held at once, to be put in written order.
const MOST_LISTED: u128 = 1 << 20;

/// For the positions of one set of rules.
pub struct Translator {
    written: Region,
    routes: Vec<Route>,
}

/// A position in a normal form.
#[derive(Clone)]
pub struct Translation {
    pub form: Arc<NormalForm>,
    pub instance: Arc<Instance>,
    pub state: State,
    place: Option<Place>,
}

/// Where a written list stands in a longer one.
#[derive(Clone)]
struct Place {
    base: Value,
    offset: usize,
}

struct Route {
    form: Arc<NormalForm>,
    region: Region,
    /// Whether one written game has several normal ones.
    params_vary: bool,
    latest: Option<Game>,
    place: Option<Place>,
}

/// The written game that was last asked about.
struct Game {
    written: Arc<Instance>,
    viewer: Machine,
    normal: Option<Arc<Instance>>,
}

impl Translator {
    pub fn new(program: &Arc<Program>, forms: &[Arc<NormalForm>]) -> Self {
        let route = |form: &Arc<NormalForm>| Route {
            form: form.clone(),
            region: Region::new(Spelling::alone(&form.program)),
            params_vary: form.frame.params.iter().any(|param| !param.view.is_fixed()),
            latest: None,
            place: None,
        };
        Self {
            written: Region::new(Spelling::written(program, forms)),
            routes: forms.iter().map(route).collect(),
        }
    }

    /// Looks again for safe boxes where it had given up.
    pub fn forget_refusals(&mut self) {
        self.written.forget_refusals();
        self.routes.iter_mut().for_each(|route| route.region.forget_refusals());
    }

    /// Leaves every position as it is written.
    pub fn give_up(&mut self) {
        self.routes.clear();
    }

    /// In a form that has all the moves, if listing them there saves most of the written loops' rounds.
    pub fn with_shorter_loops(
        &mut self,
        instance: &Arc<Instance>,
        state: &State,
        budget: &Budget,
    ) -> Option<Translation> {
        let has_new_loops =
            |route: &&mut Route| route.form.has_every_move() && route.form.has_new_loops;
        let mut routes = self.routes.iter_mut().filter(has_new_loops).peekable();
        routes.peek()?;
        let written = self.written.most_moves(instance, state);
        (written > FEW_ROUNDS.under(budget) && self.written.admits(instance, state))
            .then_some(())?;
        routes.find_map(|route| {
            let normal = route.translate(instance, state, budget)?;
            let rounds = route.region.most_moves(&normal.instance, &normal.state);
            (rounds <= MOST_LISTED && rounds <= written / LEAST_SAVING.under(budget))
                .then_some(normal)
        })
    }

    /// In the most rewritten form that holds the position and has values in `measure`.
    pub fn translate(
        &mut self,
        instance: &Arc<Instance>,
        state: &State,
        measure: Measure,
        budget: &Budget,
    ) -> Option<Translation> {
        (!self.routes.is_empty() && self.written.admits(instance, state)).then_some(())?;
        let has_values =
            |route: &&mut Route| measure != Measure::Grundy || !route.form.program.uses_turn;
        self.routes
            .iter_mut()
            .filter(has_values)
            .find_map(|route| route.translate(instance, state, budget))
    }
}

impl Route {
    fn translate(
        &mut self,
        instance: &Arc<Instance>,
        state: &State,
        budget: &Budget,
    ) -> Option<Translation> {
        let form = &self.form;
        if let Some(window) = form.frame.window {
            let list = &state.fields[window.field];
            let inside =
                self.place.as_ref().and_then(|place| place.locate(list.items(), window.anchor));
            let anew = || {
                (list.items().len() >= SHORTEST_BASE.under(budget))
                    .then(|| Place { base: list.clone(), offset: 0 })
            };
            self.place = Some(inside.or_else(anew)?);
        }
        self.latest.take_if(|game| !Arc::ptr_eq(&game.written, instance));
        let game = self.latest.get_or_insert_with(|| Game {
            written: instance.clone(),
            viewer: form.viewer_of(instance, budget),
            normal: None,
        });
        bind_place(&mut game.viewer, form.frame.window, &self.place);
        let state_there = form.view(&mut game.viewer, state)?;
        if game.normal.is_none() || self.params_vary {
            let normal = form.game(&mut game.viewer, state)?;
            game.normal.take_if(|latest| **latest != normal);
            game.normal.get_or_insert_with(|| Arc::new(normal));
        }
        let normal = game.normal.clone()?;
        let mut fields = state_there.fields.iter().zip(&normal.ranges);
        let is_in_range =
            form.keeps_state || fields.all(|(value, range)| value.find_outside(*range).is_none());
        (is_in_range && self.region.admits(&normal, &state_there)).then(|| Translation {
            form: form.clone(),
            instance: normal,
            state: state_there,
            place: self.place.clone(),
        })
    }
}

impl Place {
    /// Where `items` stand in the same list. Moves lead to places nearby, so those are tried first.
    fn locate(&self, items: &[Value], anchor: Option<End>) -> Option<Self> {
        let base = self.base.items();
        let last = base.len().checked_sub(items.len())?;
        let is_there = |&offset: &usize| offset <= last && base[offset..][..items.len()] == *items;
        let around = |distance: usize| [self.offset + distance, self.offset.wrapping_sub(distance)];
        let offset = match anchor {
            Some(End::Front) => Some(0).filter(is_there),
            Some(End::Back) => Some(last).filter(is_there),
            None => (0..=base.len()).flat_map(around).find(is_there),
        };
        Some(Self { base: self.base.clone(), offset: offset? })
    }
}

fn bind_place(viewer: &mut Machine, window: Option<Window>, place: &Option<Place>) {
    if let Some((window, Place { base, offset })) = window.zip(place.clone()) {
        viewer.bind(window.base_slot, base);
        viewer.bind(window.offset_slot, Value::Int(offset as i64));
    }
}

impl NormalForm {
    fn viewer_of(&self, written: &Instance, budget: &Budget) -> Machine {
        Machine::new(&Arc::new(written.under(self.viewer.clone())), budget)
    }

    /// The position that a written one is here, if it meets the conditions.
    fn view(&self, viewer: &mut Machine, state: &State) -> Option<State> {
        if self.keeps_state {
            return Some(state.clone());
        }
        let mut value = |view: &Expr| match view.op {
            Op::Field(field) => Some(state.fields[field].clone()),
            _ => viewer.evaluate(state, view).ok(),
        };
        self.frame.conditions.iter().all(|it| value(it) == Some(true.into())).then_some(())?;
        let fields =
            self.frame.fields.iter().map(|field| value(&field.view)).collect::<Option<_>>()?;
        let turn =
            self.frame.turn.as_ref().map_or(Some(0), |turn| Some(value(turn)?.int() as u8))?;
        Some(State { fields, turn })
    }

    /// The normal game of a written position.
    fn game(&self, viewer: &mut Machine, state: &State) -> Option<Instance> {
        if self.keeps_state {
            return Some(viewer.instance.under(self.program.clone()));
        }
        let mut value = |expr: &Expr| viewer.evaluate(state, expr).ok();
        let params =
            self.frame.params.iter().map(|param| value(&param.view)).collect::<Option<_>>()?;
        let mut end = |end: &Option<Expr>, open| {
            end.as_ref().map_or(Some(open), |end| Some(value(&self.frame.as_written(end))?.int()))
        };
        let range = |Variable { declared, .. }: &Variable| {
            Some(Interval::new(end(&declared.low, i64::MIN)?, end(&declared.high, i64::MAX)?))
        };
        let ranges = self.frame.fields.iter().map(range).collect::<Option<_>>()?;
        Some(Instance { program: self.program.clone(), params, ranges })
    }
}

/// Names the moves of one position in a normal form as the written rules do.
pub struct Tracer<'a> {
    form: &'a NormalForm,
    viewer: Machine,
    written: &'a State,
}

impl Translation {
    /// `instance` and `state` are what was translated.
    pub fn tracer<'a>(
        &'a self,
        instance: &Instance,
        state: &'a State,
        budget: &Budget,
    ) -> Tracer<'a> {
        let mut viewer = self.form.viewer_of(instance, budget);
        bind_place(&mut viewer, self.form.frame.window, &self.place);
        Tracer { form: &self.form, viewer, written: state }
    }
}

impl Tracer<'_> {
    pub fn written(&mut self, normal: Origin) -> Result<Origin> {
        let (rule, values) =
            (&self.form.program.moves[normal.rule], &self.form.written_values[normal.rule]);
        for ((_, slot), value) in rule.variables.iter().zip(normal.values) {
            self.viewer.bind(*slot, value);
        }
        let values = values.iter().map(|value| self.viewer.evaluate(self.written, value));
        Ok(Origin { rule: rule.statement, values: values.collect::<Result<_>>()? })
    }
}
