//! Normal rules that take the same inputs as the written ones, for tables and proofs over many starts.

use std::sync::Arc;

use super::NormalForm;
use super::domain::{Domain, Reach, Values};
use super::frame::{Variable, name_of, plain};
use super::region::Spelling;
use crate::algebra::spell::{at_most, int};
use crate::algebra::{Allowance, Known, Ranges, within_range};
use caniwin_lang::{Declaration, Effect, Expr, Extent, Op, Program, Type};

/// Each declaration is in the place of the written one, and each input has its name.
pub struct NormalStarts {
    pub form: Arc<NormalForm>,
    pub program: Arc<Program>,
}

impl NormalStarts {
    /// By the first of the `forms` of `written` that holds all the starts.
    pub fn of(written: &Arc<Program>, forms: &[Arc<NormalForm>], domain: &Domain) -> Option<Self> {
        domain.is_safe_in(&Spelling::written(written, forms)).then_some(())?;
        forms.iter().find_map(|form| {
            let program = match form.keeps_state {
                true => form.program.clone(),
                false => Arc::new(Merger::new(form, written, domain)?.program()?),
            };
            domain
                .is_safe_in(&Spelling::alone(&program))
                .then(|| Self { form: form.clone(), program })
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

/// Merges a form's variables with the written inputs. A field that starts as an input is that input.
struct Merger<'a> {
    form: &'a NormalForm,
    written: &'a Program,
    domain: &'a Domain,
    /// Each written variable that is given no value, with its start over the inputs.
    computed: Renaming,
    /// Of the inputs.
    known: Known,
}

/// The merged declarations, as yet with their written ranges, and the ways to their names.
struct Merged<'a> {
    declarations: Vec<Declaration>,
    /// The variable of the form that each is, unless play has no use for it.
    variables: Vec<Option<&'a Variable>>,
    from_form: Renaming,
    /// It holds only at the start.
    from_written: Renaming,
}

impl<'a> Merger<'a> {
    /// `None` unless both rules refuse, or fail on, just the same inputs.
    fn new(form: &'a NormalForm, written: &'a Program, domain: &'a Domain) -> Option<Self> {
        let is_alike = form.program.uses_turn == written.uses_turn && form.frame.is_numeric();
        (is_alike && domain.has_safe_start_values(written)).then_some(())?;
        let ranges = Ranges {
            params: written.params().cloned().collect(),
            fields: written.fields().cloned().collect(),
        };
        let (mut known, mut computed) =
            (Known::new(ranges, Allowance::default()), Renaming::default());
        for (declared, values) in written.declarations.iter().zip(&domain.values) {
            let name = name_of(declared);
            match values {
                Values::Within(Extent { items, .. })
                    if declared.ty == Type::Int && domain.reach == Reach::Rows =>
                {
                    known = known.assuming(&[
                        at_most(&int(items.low), &name),
                        at_most(&name, &int(items.high)),
                    ]);
                }
                Values::Within(_) => {}
                Values::Computed => {
                    let start = computed.apply(declared.start.as_ref()?);
                    known.allowance.spend(start.size())?;
                    let in_range = computed.apply(&within_range(&start, declared));
                    (in_range.args.is_empty() || start.ty == Type::Int && known.implies(&in_range))
                        .then_some(())?;
                    computed.0.push((name.op, start));
                }
            }
        }
        Some(Self { form, written, domain, computed, known }).filter(Self::has_every_start)
    }

    /// A written expression at the start, over the inputs.
    fn at_start(&self, expr: &Expr) -> Expr {
        self.known.simplified(&self.computed.apply(expr))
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
        let merged = self.merged(self.variables()?);
        let slots = 0..merged.declarations.len();
        let declarations: Vec<Declaration> =
            slots.clone().map(|slot| self.declaration(slot, &merged)).collect();
        is_well_founded(&declarations).then_some(())?;
        let of_ranges = slots.filter_map(|slot| {
            Some((slot + 1, self.written_range(slot, &declarations[slot], &merged)?))
        });
        let written =
            self.written.requirements.iter().map(|(at, it)| (*at, merged.from_written.apply(it)));
        let requirements = of_ranges.chain(written).collect();
        let mut program = self.renamed_rules(&merged.from_form)?;
        program.declare(declarations);
        Some(Program { requirements, ..program })
    }

    /// The variable of the form, if any, that takes the place of each declaration.
    fn variables(&self) -> Option<Vec<Option<&'a Variable>>> {
        let (frame, declarations) = (&self.form.frame, &self.written.declarations);
        let mut placed = vec![None; declarations.len()];
        for variable in frame.params.iter().chain(&frame.fields) {
            let start = self.at_start(&variable.view);
            let is_its_input =
                |&slot: &usize| placed[slot].is_none() && start == name_of(&declarations[slot]);
            let own = variable.written.filter(|&own| !self.domain.is_given(own));
            let slot = (0..declarations.len()).find(is_its_input).or(own)?;
            placed[slot] = Some(variable);
        }
        Some(placed)
    }

    fn merged(&self, variables: Vec<Option<&'a Variable>>) -> Merged<'a> {
        let (mut from_form, mut from_written) = (Renaming::default(), Renaming::default());
        let mut declarations: Vec<Declaration> = Vec::new();
        for (slot, (own, variable)) in self.written.declarations.iter().zip(&variables).enumerate()
        {
            let is_param = variable.is_none_or(|variable| variable.declared.is_param);
            let index = declarations.iter().filter(|earlier| earlier.is_param == is_param).count();
            declarations.push(Declaration { is_param, index, ..own.clone() });
            let name = name_of(&declarations[slot]);
            from_form.0.extend(variable.map(|variable| (variable.declared.op(), name.clone())));
            from_written.0.extend(self.domain.is_given(slot).then(|| (own.op(), name)));
        }
        let computed =
            self.computed.0.iter().map(|(name, start)| (name.clone(), from_written.apply(start)));
        from_written.0.extend(computed.collect::<Vec<_>>());
        Merged { declarations, variables, from_form, from_written }
    }

    /// A field has the range of the form, which decides what moves are legal. A parameter has its written one.
    fn declaration(&self, slot: usize, merged: &Merged) -> Declaration {
        let (own, variable) = (&merged.declarations[slot], merged.variables[slot]);
        let (ranged, renaming) = match variable {
            Some(field) if !field.declared.is_param => (&field.declared, &merged.from_form),
            None if !self.domain.is_given(slot) => {
                let unused = Declaration { start: Some(int(0)), ..plain(&own.name, &Type::Int) };
                return Declaration { is_param: true, index: own.index, ..unused };
            }
            _ => (own, &merged.from_written),
        };
        let [low, high] =
            [&ranged.low, &ranged.high].map(|end| end.as_ref().map(|it| renaming.apply(it)));
        let computed = variable.filter(|_| !self.domain.is_given(slot));
        let start = computed.map(|it| merged.from_written.apply(&self.at_start(&it.view)));
        Declaration { low, high, start, ..own.clone() }
    }

    /// That an integer input is in its written range, where that may refuse a value that `declared` allows.
    fn written_range(&self, slot: usize, declared: &Declaration, merged: &Merged) -> Option<Expr> {
        let own = &self.written.declarations[slot];
        (self.domain.is_given(slot) && own.ty == Type::Int).then_some(())?;
        let in_range = merged.from_written.apply(&within_range(&name_of(own), own));
        let is_declared = in_range == within_range(&name_of(declared), declared);
        (!is_declared && !self.domain.is_in_range(self.written, slot)).then_some(in_range)
    }

    fn renamed_rules(&self, renaming: &Renaming) -> Option<Program> {
        let mut program = Program::clone(&self.form.program);
        let endings = program.endings.iter_mut().map(|ending| &mut ending.condition);
        let in_moves = program.moves.iter_mut().flat_map(|rule| rule.exprs_mut());
        in_moves
            .chain(endings)
            .chain(&mut program.payoff)
            .for_each(|expr| *expr = renaming.apply(expr));
        let renumbered =
            |field: usize| match renaming.apply(&self.form.frame.fields[field].expr()).op {
                Op::Field(new) => new,
                _ => unreachable!("a field of the form stays a field"),
            };
        let keeps_order = (0..self.form.frame.fields.len()).all(|field| renumbered(field) == field);
        for rule in &mut program.moves {
            match &mut rule.effect {
                Effect::Assign(all) => {
                    all.iter_mut().for_each(|it| it.field = renumbered(it.field))
                }
                Effect::Into(_) => keeps_order.then_some(())?,
            }
        }
        Some(program)
    }
}

/// Whether each declaration uses only earlier ones, only a field's start uses a field, and none uses `turn`.
fn is_well_founded(declarations: &[Declaration]) -> bool {
    declarations.iter().enumerate().all(|(slot, declared)| {
        let is_unknown =
            |op: &Op| *op == Op::Turn || declarations[slot..].iter().any(|later| later.op() == *op);
        let fixed = declared.start.iter().filter(|_| declared.is_param);
        let ends = || declared.low.iter().chain(&declared.high);
        !ends().chain(&declared.start).any(|expr| expr.mentions(&is_unknown))
            && !ends().chain(fixed).any(Expr::depends_on_state)
    })
}
