//! Rewrites the moves of a one-number game as cases that are linear in the heap and one loop variable.

use std::collections::BTreeMap;
use std::sync::Arc;

use caniwin_core::runtime::Budget;
use caniwin_core::runtime::work::SECOND;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Clause, Effect, Expr, Instance, Interval, Machine, MoveRule, Op, Value};

/// `n` times the heap, plus `a` times the loop variable, plus `constant`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Form {
    pub n: i128,
    pub a: i128,
    pub constant: i128,
}

impl Form {
    pub const HEAP: Self = Self { n: 1, a: 0, constant: 0 };
    const VARIABLE: Self = Self { n: 0, a: 1, constant: 0 };

    pub fn of(constant: i128) -> Self {
        Self { n: 0, a: 0, constant }
    }

    /// This form, plus `times` the other.
    pub fn plus(self, other: Self, times: i128) -> Self {
        Self {
            n: self.n + times * other.n,
            a: self.a + times * other.a,
            constant: self.constant + times * other.constant,
        }
    }

    pub fn at(self, n: i128, a: i128) -> i128 {
        self.n * n + self.a * a + self.constant
    }

    fn as_constant(self) -> Option<i128> {
        (self.n == 0 && self.a == 0).then_some(self.constant)
    }
}

/// Forms that are all at least zero.
type Guard = Vec<Form>;
/// Alternatives, each with the guard under which it applies.
type Guarded<T> = Vec<(Guard, T)>;

/// Wherever `guard` holds, there is a move that leaves `parts`.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub guard: Guard,
    pub parts: Vec<Form>,
}

/// A form, or half of it rounded down.
#[derive(Clone, Copy)]
struct Term {
    form: Form,
    halved: bool,
}

impl Term {
    fn whole(form: Form) -> Self {
        Self { form, halved: false }
    }

    fn plus(self, other: Self) -> Option<Self> {
        let form = match (self.halved, other.halved) {
            (false, false) => self.form.plus(other.form, 1),
            (true, false) => self.form.plus(other.form, 2),
            (false, true) => other.form.plus(self.form, 2),
            (true, true) => return None,
        };
        Some(Self { form, halved: self.halved || other.halved })
    }

    fn minus(self, other: Self) -> Option<Self> {
        self.plus(Self { form: Form::of(other.halved.into()).plus(other.form, -1), ..other })
    }

    /// A form that is at least zero exactly when this term is at least `other + gap`.
    fn exceeds(self, other: Self, gap: i128) -> Option<Form> {
        Some(self.minus(other)?.minus(Self::whole(Form::of(gap)))?.form)
    }

    fn apply(op: Arith, left: Self, right: Self) -> Option<Guarded<Self>> {
        let constant = |it: Self| it.form.as_constant().filter(|_| !it.halved);
        let scaled = |it: Self, times| (!it.halved).then(|| Form::of(0).plus(it.form, times));
        let term = match (op, constant(left), constant(right)) {
            (Arith::Add, ..) => left.plus(right)?,
            (Arith::Sub, ..) => left.minus(right)?,
            (Arith::Mul, Some(times), _) => Self::whole(scaled(right, times)?),
            (Arith::Mul, _, Some(times)) => Self::whole(scaled(left, times)?),
            (Arith::Div, _, Some(2)) | (Arith::Shr, _, Some(1)) if !left.halved => {
                Self { halved: true, ..left }
            }
            (Arith::Min | Arith::Max, ..) => {
                let (larger, smaller) =
                    if op == Arith::Max { (left, right) } else { (right, left) };
                let (first, second) = (left.exceeds(right, 0)?, right.exceeds(left, 1)?);
                return Some(vec![(vec![first], larger), (vec![second], smaller)]);
            }
            _ => return None,
        };
        // Larger numbers could overflow in the rules, which must then report it.
        let Form { n, a, constant } = term.form;
        let modest = n.abs() <= 4 && a.abs() <= 4 && constant.abs() < 1 << 62;
        modest.then(|| vec![(Vec::new(), term)])
    }
}

const MOST_CASES: usize = 200_000;
const MOST_ALTERNATIVES: usize = 64;

/// Both guards, unless one of their forms is a negative constant.
fn both(first: &[Form], second: &[Form]) -> Option<Guard> {
    let forms = || first.iter().chain(second).copied();
    let possible = forms().all(|form| form.as_constant().is_none_or(|it| it >= 0));
    possible.then(|| forms().filter(|form| form.as_constant().is_none()).collect())
}

/// Every combination of an alternative of `left` with one of `right`.
fn combine<A: Clone, B: Clone, C>(
    left: &Guarded<A>,
    right: &Guarded<B>,
    join: impl Fn(A, B) -> Option<Guarded<C>>,
) -> Option<Guarded<C>> {
    let mut all = Vec::new();
    for (first, a) in left {
        for (second, b) in right {
            let Some(guard) = both(first, second) else { continue };
            let joined = join(a.clone(), b.clone())?.into_iter();
            all.extend(joined.filter_map(|(more, it)| Some((both(&guard, &more)?, it))));
        }
    }
    (all.len() <= MOST_ALTERNATIVES).then_some(all)
}

fn always<T>(value: T) -> Guarded<T> {
    vec![(Vec::new(), value)]
}

fn and(left: &Guarded<()>, right: &Guarded<()>) -> Option<Guarded<()>> {
    combine(left, right, |(), ()| Some(always(())))
}

pub(super) struct Reading {
    pub cases: Vec<Case>,
    /// The slots of the loops that are the variable of all their cases, and decide a part of each.
    pub linear_loops: Vec<usize>,
}

/// Every move as a case, with no regard to the field's range. `None` where that can't be done.
pub(super) fn of(instance: &Arc<Instance>, budget: &Budget) -> Option<Reading> {
    let machine = Machine::new(instance, &budget.within(2 * SECOND));
    let (symbols, cases, is_linear) = Default::default();
    let mut reader = Reader { machine, symbols, cases, is_linear, steps: 0 };
    for rule in &instance.program.moves {
        reader.clauses(rule, &rule.clauses, &always(()))?;
    }
    let linear_loops =
        reader.is_linear.into_iter().filter_map(|(slot, is_linear)| is_linear.then_some(slot));
    Some(Reading { cases: reader.cases, linear_loops: linear_loops.collect() })
}

struct Reader {
    /// Holds the locals that have one value.
    machine: Machine,
    /// The locals that vary.
    symbols: Vec<(usize, Guarded<Term>)>,
    cases: Vec<Case>,
    /// For the slot of each loop over a range.
    is_linear: BTreeMap<usize, bool>,
    steps: usize,
}

impl Reader {
    fn constant(&mut self, expr: &Expr) -> Option<Value> {
        let varies = |op: &Op| match op {
            Op::Local(slot) => self.symbols.iter().any(|it| it.0 == *slot),
            op => matches!(op, Op::Field(_)),
        };
        (!expr.mentions(&varies)).then(|| self.machine.constant(expr))?
    }

    fn with_local<T>(
        &mut self,
        slot: usize,
        value: &Expr,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if let Some(value) = self.constant(value) {
            self.machine.bind(slot, value);
            return body(self);
        }
        let terms = self.terms(value)?;
        self.symbols.push((slot, terms));
        let result = body(self);
        self.symbols.pop();
        result
    }

    fn terms(&mut self, expr: &Expr) -> Option<Guarded<Term>> {
        match (self.constant(expr), &expr.op, &expr.args[..]) {
            (Some(Value::Int(value)), ..) => Some(always(Term::whole(Form::of(value.into())))),
            (_, Op::Field(_), _) => Some(always(Term::whole(Form::HEAP))),
            (_, Op::Local(slot), _) => {
                Some(self.symbols.iter().find(|it| it.0 == *slot)?.1.clone())
            }
            (_, Op::Let(slot), [value, body]) => self.with_local(*slot, value, |it| it.terms(body)),
            (_, Op::Arith(op), [left, right]) => {
                combine(&self.terms(left)?, &self.terms(right)?, |a, b| Term::apply(*op, a, b))
            }
            (_, Op::If, [condition, then, otherwise]) => {
                let mut all = Vec::new();
                for (wanted, branch) in [(true, then), (false, otherwise)] {
                    let (taken, terms) = (self.truth(condition, wanted)?, self.terms(branch)?);
                    all.extend(combine(&taken, &terms, |(), term| Some(always(term)))?);
                }
                Some(all)
            }
            _ => None,
        }
    }

    /// Where `condition` has the `wanted` value.
    fn truth(&mut self, condition: &Expr, wanted: bool) -> Option<Guarded<()>> {
        match (self.constant(condition), &condition.op, &condition.args[..]) {
            (Some(value), ..) => Some(if value == wanted.into() { always(()) } else { Vec::new() }),
            (_, Op::Not, [inner]) => self.truth(inner, !wanted),
            (_, Op::Let(slot), [value, body]) => {
                self.with_local(*slot, value, |it| it.truth(body, wanted))
            }
            (_, Op::And | Op::Or, args) if (condition.op == Op::And) == wanted => {
                args.iter().try_fold(always(()), |all, arg| and(&all, &self.truth(arg, wanted)?))
            }
            (_, Op::And | Op::Or, args) => {
                let each: Option<Vec<_>> = args.iter().map(|it| self.truth(it, wanted)).collect();
                Some(each?.concat())
            }
            (_, Op::Compare(op), [left, right]) => {
                let op = if wanted { *op } else { op.negated() };
                combine(&self.terms(left)?, &self.terms(right)?, |a, b| {
                    let guards = match op {
                        Compare::Eq => vec![vec![a.exceeds(b, 0)?, b.exceeds(a, 0)?]],
                        Compare::Ne => vec![vec![a.exceeds(b, 1)?], vec![b.exceeds(a, 1)?]],
                        Compare::Lt | Compare::Le => {
                            vec![vec![b.exceeds(a, (op == Compare::Lt).into())?]]
                        }
                        Compare::Gt | Compare::Ge => {
                            vec![vec![a.exceeds(b, (op == Compare::Gt).into())?]]
                        }
                    };
                    Some(guards.into_iter().map(|guard| (guard, ())).collect())
                })
            }
            _ => None,
        }
    }

    /// Where `value` is on the inner side of a range's `end`. `tighter` is `Min` for its high end.
    fn within(&mut self, value: Form, end: &Expr, tighter: Arith) -> Option<Guarded<()>> {
        if end.op == Op::Arith(tighter) {
            let first = self.within(value, &end.args[0], tighter)?;
            return and(&first, &self.within(value, &end.args[1], tighter)?);
        }
        combine(&self.terms(end)?, &always(Term::whole(value)), |end, value| {
            let (high, low) = if tighter == Arith::Min { (end, value) } else { (value, end) };
            Some(vec![(vec![high.exceeds(low, 0)?], ())])
        })
    }

    fn in_range(&mut self, value: Form, range: &Expr, so_far: &Guarded<()>) -> Option<Guarded<()>> {
        let above = and(so_far, &self.within(value, &range.args[0], Arith::Max)?)?;
        and(&above, &self.within(value, &range.args[1], Arith::Min)?)
    }

    /// A constant that the end of a range never goes beyond.
    fn outer_limit(&mut self, end: &Expr, tighter: Arith) -> Option<i64> {
        match self.constant(end) {
            Some(value) => Some(value.int()),
            None if end.op != Op::Arith(tighter) => None,
            None => end.args.iter().find_map(|arg| self.outer_limit(arg, tighter)),
        }
    }

    fn clauses(&mut self, rule: &MoveRule, clauses: &[Clause], so_far: &Guarded<()>) -> Option<()> {
        self.steps += 1;
        match clauses.split_first() {
            _ if self.steps > 4 * MOST_CASES || self.cases.len() > MOST_CASES => None,
            _ if so_far.is_empty() => Some(()),
            None => self.effect(rule, so_far),
            Some((Clause::If(condition), rest)) => {
                let narrowed = and(so_far, &self.truth(condition, true)?)?;
                self.clauses(rule, rest, &narrowed)
            }
            Some((Clause::Let(slot, value), rest)) => {
                self.with_local(*slot, value, |reader| reader.clauses(rule, rest, so_far))
            }
            Some((Clause::For(slots, source), rest)) => {
                self.walk(rule, slots, source, rest, so_far)
            }
        }
    }

    fn walk(
        &mut self,
        rule: &MoveRule,
        slots: &[usize],
        source: &Expr,
        rest: &[Clause],
        so_far: &Guarded<()>,
    ) -> Option<()> {
        match source.op {
            Op::Concat => {
                source.args.iter().try_for_each(|it| self.walk(rule, slots, it, rest, so_far))
            }
            Op::Range => {
                let before = self.cases.len();
                if !rest.iter().any(|clause| matches!(clause, Clause::For(..))) {
                    let inside = self.in_range(Form::VARIABLE, source, so_far)?;
                    self.symbols.push((slots[0], always(Term::whole(Form::VARIABLE))));
                    let linear = self.clauses(rule, rest, &inside);
                    self.symbols.pop();
                    let has_steps_of_one =
                        |case: &Case| case.parts.iter().all(|part| part.a.abs() <= 1);
                    if linear.is_some() && self.cases[before..].iter().all(has_steps_of_one) {
                        let decides = |case: &Case| case.parts.iter().any(|part| part.a != 0);
                        *self.is_linear.entry(slots[0]).or_insert(true) &=
                            self.cases[before..].iter().all(decides);
                        return linear;
                    }
                }
                self.cases.truncate(before);
                self.is_linear.insert(slots[0], false);
                let low = self.outer_limit(&source.args[0], Arith::Max)?;
                let high = self.outer_limit(&source.args[1], Arith::Min)?;
                (Interval::new(low, high).count() <= MOST_CASES as u128).then_some(())?;
                (low..=high).try_for_each(|value| {
                    self.machine.bind(slots[0], value.into());
                    let inside = self.in_range(Form::of(value.into()), source, so_far)?;
                    self.clauses(rule, rest, &inside)
                })
            }
            _ => {
                let items: Vec<Value> = match self.constant(source)? {
                    set if set.is_set() => set.members().map(Value::Int).collect(),
                    list if list.items().len() <= MOST_CASES => list.items().into(),
                    _ => return None,
                };
                items.iter().try_for_each(|item| {
                    let values =
                        if slots.len() > 1 { item.items() } else { std::slice::from_ref(item) };
                    slots
                        .iter()
                        .zip(values)
                        .for_each(|(&slot, it)| self.machine.bind(slot, it.clone()));
                    self.clauses(rule, rest, so_far)
                })
            }
        }
    }

    fn effect(&mut self, rule: &MoveRule, so_far: &Guarded<()>) -> Option<()> {
        let parts = match &rule.effect {
            Effect::Into(list) if list.op == Op::List => &list.args[..],
            Effect::Into(_) => return None,
            Effect::Assign(_) => std::slice::from_ref(rule.value_of(0)?),
        };
        let mut all: Guarded<Vec<Form>> =
            so_far.iter().map(|it| (it.0.clone(), Vec::new())).collect();
        for part in parts {
            all = combine(&all, &self.terms(part)?, |mut forms, term| {
                forms.push(term.form);
                (!term.halved).then(|| always(forms))
            })?;
        }
        self.cases.extend(all.into_iter().map(|(guard, parts)| Case { guard, parts }));
        Some(())
    }
}
