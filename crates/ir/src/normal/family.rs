//! A family of moves as binders, guards and an effect, with no order among the binders.
//!
//! The ends of a range are guards like any other, so a rewrite may replace a variable freely. Loops
//! are made of them again at the end.

use std::collections::VecDeque;

use super::frame::Frame;
use crate::algebra::spell::{add, all, any, equal, int, item, local, sub, truth};
use crate::algebra::{Known, is_cheap, within_range};
use crate::linear::Linear;
use caniwin_lang::arithmetic::{Arith, Compare};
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
pub(super) struct Slope<'a> {
    pub slot: usize,
    pub sign: i128,
    pub rest: Linear<'a>,
}

impl<'a> Slope<'a> {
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

    pub fn tell(&self, known: &mut Known) {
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

    /// The innermost integer that `sum` can be solved for.
    pub fn solvable<'a>(&self, sum: &Linear<'a>) -> Option<Slope<'a>> {
        self.integers().filter_map(|slot| Slope::of(sum, slot)).find(|slope| {
            // A source must not come to depend on its own variable.
            let place = self.place_of(slope.slot);
            let mut others = slope.rest.terms.iter().flat_map(|term| term.0.free_locals());
            let mut sources = self.binders.iter().filter_map(Binder::source);
            !sources.any(|source| source.uses(&Op::Local(slope.slot)))
                || others.all(|other| self.place_of(other) < place)
        })
    }

    /// Gives a local a value in place of its binder.
    pub fn fixing(&self, slot: usize, value: &Expr, frame: &Frame) -> Self {
        let mut fixed = self.substituting(slot, value, frame);
        fixed.binders.remove(self.place_of(slot));
        fixed
    }

    /// Puts `value` for a local everywhere, and leaves the binders to the caller.
    pub fn substituting(&self, slot: usize, value: &Expr, frame: &Frame) -> Self {
        let (variable, written) = (Op::Local(slot), frame.as_written(value));
        let mut copy = self.replacing(&|part| (part.op == variable).then(|| value.clone()));
        copy.written_values.iter_mut().for_each(|own| *own = own.substituting(&variable, &written));
        copy
    }

    /// Makes a sum a variable of its own, in place of one in it, and gives its slot.
    pub fn naming(&self, slope: &Slope, frame: &Frame) -> (Self, usize) {
        if slope.sign == 1 && slope.rest.as_constant() == Some(0) {
            return (self.clone(), slope.slot);
        }
        let slot = frame.fresh_slot();
        let mut named = self.substituting(slope.slot, &slope.solution(&local(slot)), frame);
        named.binders[self.place_of(slope.slot)] = Binder::Integer(slot);
        (named, slot)
    }

    /// Puts guards on a local ahead of those that it already has.
    pub fn bound(&mut self, slot: usize, guards: impl IntoIterator<Item = Expr>) {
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

    /// Each integer that the move leaves, with its field.
    fn results(&self, frame: &Frame) -> Vec<(usize, &Expr)> {
        let results: Vec<_> = match &self.effect {
            Effect::Assign(assignments) => {
                assignments.iter().map(|it| (it.field, &it.value)).collect()
            }
            Effect::Into(parts) if parts.op == Op::List && frame.fields.len() == 1 => {
                parts.args.iter().map(|part| (0, part)).collect()
            }
            Effect::Into(_) => Vec::new(),
        };
        results.into_iter().filter(|(_, value)| value.ty == Type::Int).collect()
    }

    /// That each integer which the move leaves is in its range. A legal move may need more.
    pub fn legality(&self, frame: &Frame) -> Expr {
        let in_range =
            |(field, value): (usize, &Expr)| within_range(value, &frame.fields[field].declared);
        all(self.results(frame).into_iter().map(in_range))
    }

    /// What the move adds to each integer that it writes. Parts count together.
    pub fn changes(&self, frame: &Frame) -> Vec<Expr> {
        let results = self.results(frame);
        if let (Effect::Into(_), false) = (&self.effect, results.is_empty()) {
            let left = results.iter().fold(int(0), |sum, (_, part)| add(&sum, part));
            return vec![sub(&left, &frame.fields[0].expr())];
        }
        let of_integers = self.effect.assignments().iter().filter(|it| it.value.ty == Type::Int);
        of_integers.map(|it| sub(&it.value, &target(it, frame))).collect()
    }

    /// What holds of a move that passes the guards.
    pub fn known(&self, outside: &Known) -> Known {
        let mut known = outside.clone();
        self.binders.iter().for_each(|binder| binder.tell(&mut known));
        known.assuming(&self.guards)
    }

    pub fn known_if_legal(&self, scene: &Scene) -> Known {
        self.known(&scene.known).assuming([&self.legality(scene.frame)])
    }

    /// A condition on the position under which there is surely a legal move.
    pub fn sure_to_move(&self, frame: &Frame) -> Expr {
        let is_checked = |it: &Assignment| {
            let declared = &frame.fields[it.field].declared;
            let has_range = declared.low.is_some() || declared.high.is_some();
            declared.alphabet.is_none() && (it.value.ty == Type::Int || !has_range)
        };
        let tries: Vec<Expr> = match &self.binders[..] {
            _ if matches!(self.effect, Effect::Into(_)) || self.binders.len() > 2 => Vec::new(),
            [] if self.effect.assignments().iter().all(is_checked) => {
                return all(self.guards.iter().cloned().chain([self.legality(frame)]));
            }
            [Binder::Each(slots, Expr { op: Op::List, args, .. }), ..] if slots.len() == 1 => {
                args.iter().take(8).cloned().collect()
            }
            [Binder::Integer(slot), ..] => {
                let sums = self.guards.iter().filter_map(Linear::of_comparison);
                let ends = sums.filter_map(|(sum, _)| Slope::of(&sum, *slot));
                let ends = ends.map(|end| end.solution(&int(0)));
                ends.filter(|end| end.free_locals().is_empty()).take(2).collect()
            }
            _ => Vec::new(),
        };
        let with =
            |value| self.fixing(self.binders[0].slots()[0], value, frame).sure_to_move(frame);
        any(tries.iter().map(with))
    }

    /// With every expression simplified. `None` if that shows that there is no move.
    pub fn tidied(mut self, scene: &Scene) -> Option<Self> {
        let mut at = 0;
        while let Some(binder) = self.binders.get(at) {
            let simple = binder.source().map(|source| scene.known.simplified(source));
            match (binder, simple) {
                (&Binder::Let(slot, _), Some(value)) if self.is_worth_inlining(slot, &value) => {
                    self = self.fixing(slot, &value, scene.frame);
                    continue;
                }
                (_, Some(simple)) => *self.binders[at].source_mut()? = simple,
                (_, None) => {}
            }
            at += 1;
        }
        let mut pending = VecDeque::from(std::mem::take(&mut self.guards));
        while let Some(guard) = pending.pop_front() {
            let simple = self.known_beside(&guard, scene).simplified(&guard);
            match self.halves(&simple) {
                _ if simple == truth(false) => return None,
                _ if simple == truth(true) => {}
                Some(halves) => halves.into_iter().rev().for_each(|half| pending.push_front(half)),
                None => self.guards.push(simple),
            }
        }
        let known = Some(self.known(&scene.known)).filter(|known| !known.is_impossible())?;
        self.effect
            .exprs_mut()
            .chain(&mut self.score)
            .for_each(|expr| *expr = known.simplified(expr));
        if let Effect::Assign(assignments) = &mut self.effect {
            assignments.sort_by_key(|assignment| assignment.field);
            let changes = |it: &Assignment| it.value != target(it, scene.frame);
            if assignments.iter().any(changes) {
                assignments.retain(changes);
            }
        }
        Some(self)
    }

    fn is_worth_inlining(&self, slot: usize, value: &Expr) -> bool {
        let uses = |expr: &Expr| expr.count_uses(&Op::Local(slot));
        let has_loop =
            |expr: &Expr| uses(expr) > 0 && expr.mentions(&|op| matches!(op, Op::For(_)));
        let is_innermost = self.place_of(slot) + 1 == self.binders.len();
        is_cheap(value)
            || self.exprs().map(uses).sum::<usize>() <= usize::from(is_innermost)
                && !self.exprs().any(has_loop)
    }

    /// What holds wherever `guard` can come to stand: what is known of its own locals.
    fn known_beside(&self, guard: &Expr, scene: &Scene) -> Known {
        let (own, mut known) = (guard.free_locals(), scene.known.clone());
        let binders =
            self.binders.iter().filter(|it| it.slots().iter().any(|slot| own.contains(slot)));
        binders.for_each(|binder| binder.tell(&mut known));
        let is_of_own = |other: &&Expr| other.free_locals().iter().all(|slot| own.contains(slot));
        known.assuming(self.guards.iter().filter(is_of_own))
    }

    /// The guards that one stands for. `x <= min(a, b)` is two.
    fn halves(&self, guard: &Expr) -> Option<Vec<Expr>> {
        if guard.op == Op::And {
            return Some(guard.args.clone());
        }
        let (sum, Compare::Ge) = Linear::of_comparison(guard)? else { return None };
        let is_tightest = |&(atom, multiple): &(&Expr, i128)| {
            atom.op == Op::Arith(if multiple > 0 { Arith::Min } else { Arith::Max })
        };
        let is_bound = self.integers().any(|slot| guard.uses(&Op::Local(slot)));
        let (atom, multiple) = sum.terms.iter().copied().find(is_tightest).filter(|_| is_bound)?;
        let half = |limit| {
            let half = sum.without(atom).plus(&Linear::of(limit), multiple).compared(Compare::Ge);
            Expr { span: guard.span, ..half }
        };
        Some(atom.args.iter().map(half).collect())
    }
}

/// What an assignment overwrites.
pub(super) fn target(assignment: &Assignment, frame: &Frame) -> Expr {
    let field = frame.fields[assignment.field].expr();
    assignment.cells.iter().fold(field, |list, index| item(&list, index))
}
