//! Normal rules that take the same inputs as the written ones, for tables and proofs over many starts.

use std::sync::Arc;

use super::NormalForm;
use super::frame::{Variable, name_of, plain};
use super::region::{Extents, Rules, widest_range};
use crate::algebra::spell::{at_most, int};
use crate::algebra::{Known, Ranges, within_range};
use crate::bounds::{Bounds, Overflows};
use caniwin_lang::{Declaration, Effect, Expr, Extent, Interval, Op, Program, Type};

/// Proofs speak of unbounded integers, but not for rules that overflow on numbers up to this.
const MODEST: Interval = Interval::new(-(1 << 20), 1 << 20);

/// The starts in question.
pub struct Domain {
    /// For each declaration that is given a value or left free.
    pub given: Vec<Option<Extent>>,
    pub reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Just the values that are given.
    Rows,
    /// All that the declarations allow, as unbounded integers.
    Proof,
}

/// Each declaration is in the place of the written one, and each input has its name.
pub struct NormalStarts {
    pub form: Arc<NormalForm>,
    pub program: Arc<Program>,
}

impl NormalStarts {
    /// By the first of the `forms` of `written` that holds all the starts.
    pub fn of(written: &Arc<Program>, forms: &[Arc<NormalForm>], domain: &Domain) -> Option<Self> {
        domain.is_safe(&Rules::written(written, forms)).then_some(())?;
        forms.iter().find_map(|form| {
            let program = match form.keeps_state {
                true => form.program.clone(),
                false => Arc::new(Merger::new(form, written, domain)?.program()?),
            };
            domain.is_safe(&Rules::alone(&program)).then(|| Self { form: form.clone(), program })
        })
    }
}

/// An expression for each of some parameters and fields.
#[derive(Default)]
struct Renaming(Vec<(Op, Expr)>);

impl Renaming {
    fn apply(&self, expr: &Expr) -> Expr {
        expr.replacing(&|part| Some(self.0.iter().find(|name| name.0 == part.op)?.1.clone()))
    }
}

impl Domain {
    fn is_safe(&self, rules: &Rules) -> bool {
        let is_safe = |within, overflows| {
            rules.safe_box(&self.extents(&rules.program, within), overflows).is_some()
        };
        match self.reach {
            Reach::Rows => is_safe(Interval::ALL, Overflows::All),
            Reach::Proof => {
                is_safe(Interval::ALL, Overflows::None) && is_safe(MODEST, Overflows::All)
            }
        }
    }

    /// Of the starts whose free numbers are `within`.
    fn extents(&self, program: &Program, within: Interval) -> Extents {
        let mut starts = Extents { params: Vec::new(), fields: Vec::new() };
        for (declared, given) in program.declarations.iter().zip(&self.given) {
            let mut bounds = Bounds::over(starts.params.clone());
            bounds.known.fields.clone_from(&starts.fields);
            let mut extent = match (given, &declared.start) {
                (Some(given), _) if given.items.count() > 1 => {
                    Extent { items: given.items.meet(within), ..*given }
                }
                (Some(given), _) => *given,
                (None, start) => {
                    start.as_ref().map_or(Extent::ANYTHING, |start| bounds.eval(start))
                }
            };
            extent.items = extent.items.meet(widest_range(declared, &starts.params));
            if declared.is_param { &mut starts.params } else { &mut starts.fields }.push(extent);
        }
        starts
    }
}

/// Joins a form's variables to the written inputs. A field that starts as an input is that input.
struct Merger<'a> {
    form: &'a NormalForm,
    written: &'a Program,
    domain: &'a Domain,
    /// Each written variable that is given no value, with its start over the inputs.
    computed: Renaming,
    /// Of the inputs.
    known: Known,
}

impl<'a> Merger<'a> {
    fn new(form: &'a NormalForm, written: &'a Program, domain: &'a Domain) -> Option<Self> {
        (form.program.uses_turn == written.uses_turn && form.frame.is_numeric()).then_some(())?;
        let ranges = Ranges {
            params: written.params().cloned().collect(),
            fields: written.fields().cloned().collect(),
        };
        let (mut known, mut computed) = (Known::new(ranges), Renaming::default());
        for (declared, given) in written.declarations.iter().zip(&domain.given) {
            let name = name_of(declared);
            match given {
                Some(Extent { items, .. })
                    if declared.ty == Type::Int && domain.reach == Reach::Rows =>
                {
                    known = known.assuming(&[
                        at_most(&int(items.low), &name),
                        at_most(&name, &int(items.high)),
                    ]);
                }
                Some(_) => {}
                None => {
                    // Both rules must refuse just the same inputs.
                    let start = computed.apply(declared.start.as_ref()?);
                    let in_range = computed.apply(&within_range(&start, declared));
                    let is_allowed = in_range.args.is_empty()
                        || start.ty == Type::Int && known.implies(&in_range);
                    (is_allowed && known.is_total(&start)).then_some(())?;
                    computed.0.push((name.op, start));
                }
            }
        }
        Some(Self { form, written, domain, computed, known })
    }

    /// A written expression at the start, over the inputs.
    fn at_start(&self, expr: &Expr) -> Expr {
        self.known.simplified(&self.computed.apply(expr))
    }

    fn is_given(&self, slot: usize) -> bool {
        self.domain.given[slot].is_some()
    }

    /// The variable of the form, if any, that takes the place of each declaration.
    fn places(&self) -> Option<Vec<Option<&'a Variable>>> {
        let (frame, declarations) = (&self.form.frame, &self.written.declarations);
        let mut places = vec![None; declarations.len()];
        for variable in frame.params.iter().chain(&frame.fields) {
            let start = self.at_start(&variable.view);
            let is_its_input =
                |&slot: &usize| places[slot].is_none() && start == name_of(&declarations[slot]);
            let own = variable.slot.filter(|&own| !self.is_given(own));
            let slot = (0..declarations.len()).find(is_its_input).or(own)?;
            places[slot] = Some(variable);
        }
        Some(places)
    }

    fn has_every_start(&self) -> bool {
        let frame = &self.form.frame;
        let integers = frame.fields.iter().filter(|field| field.declared.ty == Type::Int);
        let ranges = integers.map(|it| frame.as_written(&within_range(&it.expr(), &it.declared)));
        ranges
            .chain(frame.conditions.iter().cloned())
            .all(|it| self.known.implies(&self.at_start(&it)))
    }

    fn program(&self) -> Option<Program> {
        let (written, places) = (self.written, self.places().filter(|_| self.has_every_start())?);
        let (mut of_form, mut of_written) = (Renaming::default(), Renaming::default());
        let mut declarations: Vec<Declaration> = Vec::new();
        for (slot, (own, place)) in written.declarations.iter().zip(&places).enumerate() {
            let is_param = place.is_none_or(|variable| variable.declared.is_param);
            let index = declarations.iter().filter(|earlier| earlier.is_param == is_param).count();
            let idle = Declaration { start: Some(int(0)), ..plain(&own.name, &Type::Int) };
            let like = if self.is_given(slot) || place.is_some() { own.clone() } else { idle };
            declarations.push(Declaration { is_param, index, ..like });
            let name = name_of(&declarations[slot]);
            of_form.0.extend(place.map(|variable| (variable.expr().op, name.clone())));
            of_written.0.extend(self.is_given(slot).then(|| (name_of(own).op, name)));
        }
        let computed =
            self.computed.0.iter().map(|(name, start)| (name.clone(), of_written.apply(start)));
        of_written.0.extend(computed.collect::<Vec<_>>());

        let mut requirements: Vec<_> =
            written.requirements.iter().map(|(at, it)| (*at, of_written.apply(it))).collect();
        for (slot, (declared, place)) in declarations.iter_mut().zip(&places).enumerate() {
            let own = &written.declarations[slot];
            let (ranged, renaming) = match place {
                Some(variable) if !variable.declared.is_param => (&variable.declared, &of_form),
                None if !self.is_given(slot) => continue,
                _ => (own, &of_written),
            };
            [declared.low, declared.high] =
                [&ranged.low, &ranged.high].map(|end| end.as_ref().map(|it| renaming.apply(it)));
            let start = place
                .filter(|_| !self.is_given(slot))
                .map(|variable| self.at_start(&variable.view));
            declared.start = start.map(|start| of_written.apply(&start));
            let in_range = of_written.apply(&within_range(&name_of(own), own));
            if self.may_leave_range(slot) && in_range != within_range(&name_of(declared), declared)
            {
                requirements.push((slot + 1, in_range));
            }
        }
        let mut program = Program::clone(&self.form.program);
        let at_ends = program
            .endings
            .iter_mut()
            .map(|ending| &mut ending.condition)
            .chain(&mut program.payoff);
        at_ends.for_each(|expr| *expr = of_form.apply(expr));
        for rule in &mut program.moves {
            rule.exprs_mut().for_each(|expr| *expr = of_form.apply(expr));
            if let Effect::Assign(assignments) = &mut rule.effect {
                for assignment in assignments {
                    let Op::Field(field) =
                        of_form.apply(&self.form.frame.fields[assignment.field].expr()).op
                    else {
                        return None;
                    };
                    assignment.field = field;
                }
            }
        }
        let keeps_order =
            self.form.frame.fields.iter().all(|it| of_form.apply(&it.expr()) == it.expr());
        (is_well_founded(&declarations) && (keeps_order || !program.splits())).then_some(())?;
        program.declare(declarations);
        Some(Program { requirements, ..program })
    }

    /// Whether an integer input may be given a value that its written range refuses.
    fn may_leave_range(&self, slot: usize) -> bool {
        let declared = &self.written.declarations[slot];
        let is_inside = |given: &Extent| {
            declared.constant_range().is_some_and(|range| range.covers(given.items))
        };
        let given = self.domain.given[slot].filter(|_| declared.ty == Type::Int);
        given.is_some_and(|given| self.domain.reach == Reach::Proof || !is_inside(&given))
    }
}

/// Whether each declaration uses only earlier ones, and only a field's start uses a field.
fn is_well_founded(declarations: &[Declaration]) -> bool {
    declarations.iter().enumerate().all(|(slot, declared)| {
        let uses_later =
            |expr: &Expr| declarations[slot..].iter().any(|later| expr.uses(&name_of(later).op));
        let fixed = declared.start.iter().filter(|_| declared.is_param);
        let ends = || declared.low.iter().chain(&declared.high);
        !ends().chain(&declared.start).any(uses_later)
            && !ends().chain(fixed).any(Expr::depends_on_state)
    })
}
