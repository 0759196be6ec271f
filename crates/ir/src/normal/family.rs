//! A family of moves as binders, guards and an effect, with no order among the binders.
//!
//! The ends of a range are guards like any other, so a rewrite may replace a variable freely. Loops
//! are made of them again at the end.

use super::frame::Frame;
use crate::algebra::Known;
use crate::algebra::spell::{equal, local, typed};
use crate::linear::Linear;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Assignment, Clause, Effect, Expr, Interval, MoveRule, Op, Type};

#[derive(Clone)]
pub(super) struct Family {
    /// The place of the written statement.
    pub rule: usize,
    /// The value of each of its loop variables, over the binders and the written position.
    pub written_values: Vec<Expr>,
    pub binders: Vec<Binder>,
    /// One that can fail comes after those that keep it from failing.
    pub guards: Vec<Expr>,
    pub effect: Effect,
    pub score: Option<Expr>,
}

#[derive(Clone)]
pub(super) enum Binder {
    /// Any integer that the guards allow.
    Integer(usize),
    Each(Vec<usize>, Expr),
    Let(usize, Expr),
}

/// What a rewrite of moves may rely on.
pub(super) struct Scene<'a> {
    pub frame: &'a Frame,
    /// What holds wherever a move is made.
    pub known: Known,
}

/// `sign * variable + rest`, where the sign is 1 or -1 and the rest is free of the variable.
pub(super) struct UnitSum<'a> {
    pub slot: usize,
    pub sign: i128,
    pub rest: Linear<'a>,
}

impl<'a> UnitSum<'a> {
    pub fn of(sum: &Linear<'a>, slot: usize) -> Option<Self> {
        let (sign, rest) = sum.clone().split(&Op::Local(slot))?;
        (sign.abs() == 1).then_some(Self { slot, sign, rest })
    }

    /// The value of the variable at which the sum is `target`.
    pub fn solution(&self, target: &Expr) -> Expr {
        Linear::of(target).plus(&self.rest, -1).times(self.sign).spelt()
    }
}

impl Binder {
    pub fn slots(&self) -> &[usize] {
        match self {
            Self::Integer(slot) | Self::Let(slot, _) => std::slice::from_ref(slot),
            Self::Each(slots, _) => slots,
        }
    }

    pub fn source(&self) -> Option<&Expr> {
        if let Self::Each(_, source) | Self::Let(_, source) = self { Some(source) } else { None }
    }

    pub fn source_mut(&mut self) -> Option<&mut Expr> {
        if let Self::Each(_, source) | Self::Let(_, source) = self { Some(source) } else { None }
    }

    pub fn add_facts_to(&self, known: &mut Known) {
        match self {
            Self::Each(slots, source) => {
                let ty = if slots.len() == 1 { source.item_type().clone() } else { Type::pair() };
                known.assume_member(&Expr { ty, ..local(slots[0]) }, source);
            }
            Self::Let(slot, value) if value.ty == Type::Int => {
                known.assume(&equal(&local(*slot), value))
            }
            Self::Let(..) | Self::Integer(_) => {}
        }
    }
}

impl Family {
    pub fn of(rule: usize, written: &MoveRule) -> Self {
        let (mut binders, mut guards) = (Vec::new(), Vec::new());
        for clause in written.clauses.iter().cloned() {
            match clause {
                Clause::For(slots, source) => binders.push(Binder::Each(slots, source)),
                Clause::Let(slot, value) => binders.push(Binder::Let(slot, value)),
                Clause::If(condition) => guards.push(condition),
            }
        }
        let variable = |(slots, source): (&[usize], &Expr)| match source.item_type() {
            Type::Tuple(types) if slots.len() > 1 => {
                Vec::from_iter(slots.iter().copied().zip(types.clone()))
            }
            whole => vec![(slots[0], whole.clone())],
        };
        let variables = written.loops().flat_map(variable);
        let written_values = variables.map(|(slot, ty)| Expr { ty, ..local(slot) }).collect();
        let (effect, score) = (written.effect.clone(), written.score.clone());
        Self { rule, written_values, binders, guards, effect, score }
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.clause_exprs().chain(self.effect.exprs()).chain(&self.score)
    }

    pub fn clause_exprs(&self) -> impl Iterator<Item = &Expr> {
        self.binders.iter().filter_map(Binder::source).chain(&self.guards)
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let sources = self.binders.iter_mut().filter_map(Binder::source_mut);
        sources.chain(&mut self.guards).chain(self.effect.exprs_mut()).chain(&mut self.score)
    }

    /// A copy with `replacement` applied to each expression.
    pub fn replacing(&self, replacement: &impl Fn(&Expr) -> Option<Expr>) -> Self {
        let mut copy = self.clone();
        copy.exprs_mut().for_each(|expr| *expr = expr.replacing(replacement));
        copy
    }

    pub fn assignment_to(&self, field: usize) -> Option<&Assignment> {
        self.effect.assignments().iter().find(|assignment| assignment.field == field)
    }

    pub fn assignments_mut(&mut self) -> &mut Vec<Assignment> {
        let Effect::Assign(assignments) = &mut self.effect else {
            unreachable!("the rules don't split")
        };
        assignments
    }

    /// The slots of the integer binders, the innermost first.
    pub fn integers(&self) -> impl Iterator<Item = usize> {
        let slot =
            |binder: &Binder| if let Binder::Integer(slot) = binder { Some(*slot) } else { None };
        self.binders.iter().rev().filter_map(slot)
    }

    pub fn place_of(&self, slot: usize) -> usize {
        self.binders.iter().position(|binder| binder.slots().contains(&slot)).expect("it is bound")
    }

    /// Whether all the locals of `expr` are bound ahead of the binder at `place`.
    pub fn is_bound_before(&self, expr: &Expr, place: usize) -> bool {
        expr.free_locals().into_iter().all(|slot| self.place_of(slot) < place)
    }

    /// The innermost integer that `sum` can be solved for.
    pub fn solvable<'a>(&self, sum: &Linear<'a>) -> Option<UnitSum<'a>> {
        self.integers().filter_map(|slot| UnitSum::of(sum, slot)).find(|unit| {
            // A source must not come to depend on its own variable.
            let place = self.place_of(unit.slot);
            let mut others = unit.rest.terms.iter().flat_map(|term| term.0.free_locals());
            let mut sources = self.binders.iter().filter_map(Binder::source);
            !sources.any(|source| source.uses(&Op::Local(unit.slot)))
                || others.all(|other| self.place_of(other) < place)
        })
    }

    /// Gives a local a value in place of its binder.
    pub fn with_value_of(&self, slot: usize, value: &Expr, frame: &Frame) -> Self {
        let mut fixed = self.substituting(slot, value, frame);
        fixed.binders.remove(self.place_of(slot));
        fixed
    }

    /// Puts `value` for a local everywhere, and leaves the binders to the caller.
    pub fn substituting(&self, slot: usize, value: &Expr, frame: &Frame) -> Self {
        let (variable, written) = (Op::Local(slot), frame.as_written(value));
        let mut copy = self.replacing(&|part| (part.op == variable).then(|| value.clone()));
        for own in copy.written_values.iter_mut().filter(|own| own.uses(&variable)) {
            // These are never simplified, so copies of copies would pile up.
            let name = frame.fresh_slot();
            let body = own.substituting(&variable, &typed(Op::Local(name), &[], value.ty.clone()));
            *own = typed(Op::Let(name), &[&written, &body], own.ty.clone());
        }
        copy
    }

    /// Makes a sum a variable of its own, in place of one in it, and gives its slot.
    pub fn with_variable_for(&self, unit: &UnitSum, frame: &Frame) -> (Self, usize) {
        if unit.sign == 1 && unit.rest.as_constant() == Some(0) {
            return (self.clone(), unit.slot);
        }
        let slot = frame.fresh_slot();
        let mut named = self.substituting(unit.slot, &unit.solution(&local(slot)), frame);
        named.binders[self.place_of(unit.slot)] = Binder::Integer(slot);
        (named, slot)
    }

    /// Puts guards on a local ahead of those that it already has.
    pub fn add_guards_on(&mut self, slot: usize, guards: impl IntoIterator<Item = Expr>) {
        let first = self.guards.iter().position(|guard| guard.uses(&Op::Local(slot)));
        let at = first.unwrap_or(self.guards.len());
        self.guards.splice(at..at, guards);
    }

    /// What guards that compare an integer with a number leave it.
    pub fn literal_range(&self, slot: usize) -> Interval {
        let side = |guard| match Linear::of_comparison(guard)? {
            (sum, Compare::Ge) => match sum.over([&Op::Local(slot)])? {
                ([1], constant) => Some(Interval::from(i64::try_from(-constant).ok()?)),
                ([-1], constant) => Some(Interval::up_to(constant.try_into().ok()?)),
                _ => None,
            },
            _ => None,
        };
        self.guards.iter().filter_map(side).fold(Interval::ALL, Interval::meet)
    }
}
