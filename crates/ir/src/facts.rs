//! A box that holds every position play can reach, and what each expression can do inside it.

use std::sync::Arc;

use foldhash::HashMap;

use super::bounds::{Bounds, Known, key};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::interval_arithmetic::binary;
use caniwin_lang::{
    Clause, Declaration, Effect, Expr, Extent, Instance, Interval, MOST_ITEMS, MoveRule, Notation,
    Op, State, Type, Who,
};

pub struct Facts {
    pub instance: Arc<Instance>,
    /// Holds the starts, and is closed under moves that don't end the game. The lengths of lists
    /// and of their rows are only assumed, so an engine must check them.
    pub fields: Vec<Extent>,
    /// For each rule and field: the new value minus the old.
    pub changes: Vec<Vec<Interval>>,
    /// No position has more moves.
    pub most_moves: u128,
    /// No expression can fail, so moves may be tried in any order.
    pub infallible: bool,
    /// What one move from the box can leave, the lengths of lists included.
    pub(super) reached: Vec<Extent>,
    record: HashMap<usize, (Extent, bool)>,
}

/// One round of moves from a box.
struct Round {
    reached: Vec<Extent>,
    changes: Vec<Vec<Interval>>,
    most_moves: u128,
    cells_are_safe: bool,
}

impl Facts {
    pub fn new(instance: &Arc<Instance>, starts: &[Extent]) -> Self {
        Self::within(Bounds::new(instance), instance, starts)
    }

    /// With the parameters that `bounds` has, in place of those of `instance`.
    pub(super) fn within<'a>(
        mut bounds: Bounds<'a>,
        instance: &'a Arc<Instance>,
        starts: &[Extent],
    ) -> Self {
        let types: Vec<&Type> = instance.program.fields().map(|field| &field.ty).collect();
        let mut step = |from: &[Extent]| -> Vec<Extent> {
            let reached = round(instance, &mut bounds, from).reached;
            let grown = |((start, reached), ty): ((&Extent, Extent), &&Type)| match ty {
                Type::List(_) => start.holding(reached),
                _ => Extent::inside(start.items.join(reached.items), ty),
            };
            starts.iter().zip(reached).zip(&types).map(grown).collect()
        };
        let closed =
            |from: &[Extent], to: &[Extent]| from.iter().zip(to).all(|(from, to)| from.covers(*to));

        let mut fields = starts.to_vec();
        for attempt in 0.. {
            let next = step(&fields);
            if closed(&fields, &next) {
                break;
            }
            // An end that keeps moving jumps to its declared limit, by way of zero.
            for (((field, next), range), ty) in
                fields.iter_mut().zip(next).zip(&instance.ranges).zip(&types)
            {
                let Interval { low, high } = next.items;
                let floor = if low >= 0 { range.low.max(0) } else { range.low };
                let low = if attempt > 2 && low < field.items.low { floor } else { low };
                let high = if attempt > 2 && high > field.items.high { range.high } else { high };
                let items = field.items.join(Interval::new(low, high));
                *field = if ty.is_sequence() {
                    Extent { items, ..*field }
                } else {
                    Extent::inside(items, ty)
                };
            }
        }
        for _ in 0..3 {
            let narrower = step(&fields);
            if closed(&narrower, &step(&narrower)) {
                fields = narrower;
            }
        }

        Self::inside(bounds, instance, fields)
    }

    /// For a box that is known to be closed.
    pub(super) fn inside<'a>(
        mut bounds: Bounds<'a>,
        instance: &'a Arc<Instance>,
        fields: Vec<Extent>,
    ) -> Self {
        bounds.recording = true;
        let Round { reached, changes, most_moves, cells_are_safe } =
            round(instance, &mut bounds, &fields);
        let record = bounds.record;
        let mut facts = Self {
            instance: instance.clone(),
            fields,
            changes,
            most_moves,
            infallible: false,
            reached,
            record,
        };
        let program = &instance.program;
        let mut at_ends = program.endings.iter().map(|it| &it.condition).chain(&program.payoff);
        facts.infallible = cells_are_safe
            && program.moves.iter().all(|rule| facts.is_safe_throughout(rule))
            && at_ends.all(|expr| facts.is_safe(expr, false));
        facts
    }

    pub fn extent(&self, expr: &Expr) -> Extent {
        self.record.get(&key(expr)).map_or(Extent::ANYTHING, |&(extent, _)| extent)
    }

    /// The values of an integer, or the integers inside a collection.
    pub fn range(&self, expr: &Expr) -> Interval {
        self.extent(expr).items
    }

    /// Whether the outermost operation of `expr` can fail.
    pub fn can_fail(&self, expr: &Expr) -> bool {
        self.record.get(&key(expr)).is_none_or(|it| it.1)
    }

    /// Whether nothing in `expr` can fail. What is `walked` is not stored, so it may be long.
    pub fn is_safe(&self, expr: &Expr, walked: bool) -> bool {
        let made_here = matches!(expr.op, Op::Range | Op::For(_));
        let lists_vertices = matches!(expr.op, Op::Call(builtin) if builtin.lists_vertices());
        let is_stored = (made_here || lists_vertices) && !walked;
        let too_long = is_stored && self.extent(expr).len.high > MOST_ITEMS as i64;
        let walks = match expr.op {
            Op::Call(builtin) => builtin.is_fold() && expr.args.len() == 1,
            Op::For(_) | Op::Filter => true,
            Op::Reversed => walked && expr.args[0].op == Op::Range,
            _ => false,
        };
        !self.can_fail(expr) && !too_long && expr.args.iter().all(|arg| self.is_safe(arg, walks))
    }

    /// Whether leaving out some of a rule's moves can hide no error.
    pub fn is_safe_rule(&self, rule: &MoveRule) -> bool {
        self.infallible
            || rule.assignments().iter().all(|assignment| assignment.cells.is_empty())
                && self.is_safe_throughout(rule)
    }

    fn is_safe_throughout(&self, rule: &MoveRule) -> bool {
        let walked = |expr: &Expr| rule.loops().any(|(_, source)| std::ptr::eq(source, expr));
        rule.exprs().all(|expr| self.is_safe(expr, walked(expr)))
    }

    /// Whether an ending may hold at some position in the box `fields`.
    pub fn may_end_in(&self, fields: &[Extent]) -> bool {
        let mut bounds = Bounds::new(&self.instance);
        bounds.known = Known::new(fields.to_vec());
        self.instance.program.endings.iter().any(|ending| bounds.may_hold(&ending.condition))
    }

    pub fn covers(&self, state: &State) -> bool {
        self.fields.iter().zip(&state.fields).all(|(field, value)| field.covers(Extent::of(value)))
    }
}

/// The most rounds that the loops of the moves at `state` go through.
pub(super) fn most_moves_at<'a>(
    mut bounds: Bounds<'a>,
    instance: &'a Instance,
    state: &State,
) -> u128 {
    round(instance, &mut bounds, &Extent::all_of(state)).most_moves
}

fn is_board(field: &Declaration) -> bool {
    field.notation == Notation::Board
}

fn round<'a>(instance: &'a Instance, bounds: &mut Bounds<'a>, from: &[Extent]) -> Round {
    let program = &instance.program;
    bounds.known = Known::new(from.to_vec());
    for ending in program.endings.iter().filter(|it| it.who != Who::Mover) {
        bounds.test(&ending.condition, false);
    }
    program.payoff.iter().for_each(|payoff| _ = bounds.eval(payoff));
    let reached = vec![Extent::NOTHING; from.len()];
    let mut round = Round { reached, changes: Vec::new(), most_moves: 0, cells_are_safe: true };
    for rule in &program.moves {
        bounds.scoped(|bounds| round.add(instance, bounds, rule));
    }
    round
}

impl Round {
    fn add<'a>(&mut self, instance: &'a Instance, bounds: &mut Bounds<'a>, rule: &'a MoveRule) {
        let program = &instance.program;
        let mut count = 1u128;
        for clause in &rule.clauses {
            match clause {
                Clause::If(condition) => bounds.test(condition, true),
                Clause::Let(slot, value) => bounds.bind(*slot, value),
                Clause::For(slots, source) => {
                    count =
                        count.saturating_mul(bounds.enter_loop(slots, source).high.max(0) as u128)
                }
            }
        }
        self.most_moves = self.most_moves.saturating_add(count);

        let mut changes = vec![Interval::point(0); self.reached.len()];
        let mut after = match &rule.effect {
            Effect::Into(parts) => {
                let items = bounds.eval(parts).items;
                changes.fill(Interval::ALL);
                self.cells_are_safe &= !program.fields().any(is_board);
                program.fields().map(|field| Extent::inside(items, &field.ty)).collect()
            }
            Effect::Assign(_) => self.assign(instance, bounds, rule, &mut changes),
        };
        self.changes.push(changes);
        for (field, range) in after.iter_mut().zip(&instance.ranges) {
            field.items = field.items.meet(*range);
        }
        bounds.known = Known::new(after);
        let (of_mover, others): (Vec<_>, Vec<_>) =
            program.endings.iter().partition(|it| it.who == Who::Mover);
        for ending in of_mover.into_iter().chain(others) {
            bounds.test(&ending.condition, false);
        }
        for (reached, field) in self.reached.iter_mut().zip(&bounds.known.fields) {
            *reached = reached.join(*field);
        }
    }

    fn assign<'a>(
        &mut self,
        instance: &Instance,
        bounds: &mut Bounds<'a>,
        rule: &'a MoveRule,
        changes: &mut [Interval],
    ) -> Vec<Extent> {
        let assignments = rule.assignments();
        let variable =
            |field, like: &Expr| Expr::new(Op::Field(field), [], like.ty.clone(), like.span);
        for (index, it) in assignments.iter().enumerate() {
            let Extent { len, inner, .. } = bounds.known.fields[it.field];
            let mut list = variable(it.field, &it.value);
            for (cell, len) in it.cells.iter().zip([len, inner]) {
                bounds.eval(cell);
                self.cells_are_safe &= bounds.is_index(cell, &list, len);
                self.cells_are_safe &=
                    assignments[..index].iter().all(|other| other.field != it.field);
                list = Expr::new(Op::Index, [list, cell.clone()], Type::ints(), cell.span);
            }
            // New rows may make a board ragged.
            self.cells_are_safe &=
                it.value.ty == Type::Int || !is_board(instance.program.field(it.field));
            bounds.eval(&it.value);
        }
        // What follows holds only for legal moves, so it is no fact about the assignments themselves.
        let recording = std::mem::replace(&mut bounds.recording, false);
        for it in assignments.iter().filter(|it| it.value.ty == Type::Int) {
            bounds.constrain(&it.value, instance.ranges[it.field]);
        }
        let mut after = bounds.known.fields.clone();
        for it in assignments {
            let (old, new) = (bounds.known.fields[it.field].items, bounds.eval(&it.value));
            if !it.cells.is_empty() {
                after[it.field] = match it.value.ty.is_sequence() {
                    true => after[it.field].holding_list(new),
                    false => after[it.field].holding(new),
                };
            } else {
                after[it.field] = new;
                let tight = bounds.difference(&it.value, &variable(it.field, &it.value));
                changes[it.field] = binary(Arith::Sub, new.items, old).0.meet(tight);
            }
        }
        bounds.recording = recording;
        rule.score.iter().chain(&rule.again).for_each(|expr| _ = bounds.eval(expr));
        after
    }
}
