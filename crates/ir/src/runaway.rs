//! Which field is to blame, where a search has run out of budget on a very long line of play.

use std::sync::Arc;

use super::bounds::{Bounds, Known};
use super::termination::Side;
use super::{Facts, Trend, is_modest};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{
    Builtin, Clause, Declaration, Expr, Extent, Instance, Interval, MoveRule, Op, State, Type,
    Value,
};

/// Shorter lines of play say nothing about whether a game ends.
pub const SHORTEST_SUSPECT_LINE: usize = 256;

pub(super) const ADVICE: &str = "If the game has a limit that these rules leave out, add it; \
    a range makes the moves beyond it illegal, so one that the game doesn't have changes the rules";

/// For a search that ran out of budget `depth` moves deep: a note that names a field with no
/// bound, unless play is sure to end. `line` has the first, middle and last position.
pub fn runaway(instance: &Arc<Instance>, depth: usize, line: &[State; 3]) -> Option<String> {
    if depth < SHORTEST_SUSPECT_LINE || !is_modest(&instance.program) {
        return None;
    }
    let facts = Facts::new(instance, &Extent::around(line.iter()));
    if facts.is_sure_to_end() {
        return None;
    }
    let mut drifts = instance.program.fields().filter_map(|field| Drift::of(&facts, field, line));
    let drift = drifts.find(Drift::is_unchecked)?;
    Some(format!("{}, so play may never end. {ADVICE}", drift.symptom()))
}

#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Number,
    Length,
    Item,
}

/// Something in a field that went one way along the line.
struct Drift<'a> {
    facts: &'a Facts,
    field: &'a Declaration,
    quantity: Quantity,
    side: Side,
    first: i64,
    last: i64,
}

impl<'a> Drift<'a> {
    fn of(facts: &'a Facts, field: &'a Declaration, line: &[State; 3]) -> Option<Self> {
        let values = line.each_ref().map(|state| &state.fields[field.index]);
        let length = |list: &Value| list.items().len() as i64;
        let extreme = |list| {
            let Interval { low, high } = Extent::of(list).items;
            std::cmp::max_by_key(low, high, |end| end.unsigned_abs())
        };
        let (quantity, [first, middle, last]) = match values[0] {
            Value::Int(_) => (Quantity::Number, values.map(Value::int)),
            Value::List(_) if values.map(length).is_sorted_by(|a, b| a < b) => {
                (Quantity::Length, values.map(length))
            }
            Value::List(_) => (Quantity::Item, values.map(extreme)),
            _ => return None,
        };
        let side = match () {
            () if first < middle && middle < last => Side::Upper,
            () if first > middle && middle > last => Side::Lower,
            () => return None,
        };
        Some(Self { facts, field, quantity, side, first, last })
    }

    fn symptom(&self) -> String {
        let Self { first, last, .. } = self;
        let (name, side) = (&self.field.name, self.side.name());
        let course =
            format!("has no {side} bound, and went from {first} to {last} in one line of play");
        match self.quantity {
            Quantity::Number => format!("`{name}` {course}"),
            Quantity::Item => format!("an item of `{name}` {course}"),
            Quantity::Length => format!("the length of `{name}` has no bound, and reached {last}"),
        }
    }

    /// Intervals miss many bounds, so it must also be plain that nothing in the rules could set one.
    fn is_unchecked(&self) -> bool {
        let has_bound =
            self.quantity != Quantity::Length && self.facts.is_bounded(self.field, self.side);
        let mut rules = self.facts.instance.program.moves.iter().zip(&self.facts.changes);
        !has_bound
            && !self.may_meet_an_ending()
            && rules.any(|(rule, changes)| {
                self.may_be_driven_by(rule, changes) && !self.may_stop(rule, changes)
            })
    }

    fn may_be_driven_by(&self, rule: &MoveRule, changes: &[Interval]) -> bool {
        match self.quantity {
            Quantity::Number => !changes[self.field.index].meet(self.side.steps()).is_empty(),
            Quantity::Length | Quantity::Item => writes(rule, self.field.index),
        }
    }

    /// Whether `rule` might cease to be legal as it is played again and again.
    fn may_stop(&self, rule: &MoveRule, changes: &[Interval]) -> bool {
        let program = &self.facts.instance.program;
        let runs_down = |field: &Declaration| {
            let nears = |&side: &Side| side.steps().covers(changes[field.index]);
            field.ty == Type::Int
                && Side::BOTH
                    .into_iter()
                    .filter(nears)
                    .any(|side| self.facts.is_bounded(field, side))
        };
        let is_named_by_let =
            |slot| rule.clauses.iter().any(|it| matches!(it, Clause::Let(own, _) if *own == slot));
        let variables =
            |op: &Op| match *op {
                Op::Field(index)
                    if index == self.field.index && self.quantity == Quantity::Number =>
                {
                    if self.side == Side::Upper { Trend::Rising } else { Trend::Falling }
                }
                Op::Field(index) if writes(rule, index) => Trend::Unknown,
                Op::Local(slot) if is_named_by_let(slot) => Trend::Unknown,
                _ => Trend::Flat,
            };
        let trend = |expr: &Expr| match self.heeds(expr, &|op| variables(op) != Trend::Flat) {
            true => Trend::of(expr, self.facts, &variables),
            false => Trend::Flat,
        };
        let may_run_out = |source: &Expr| {
            let is_of_number = self.quantity == Quantity::Number && source.op == Op::Range;
            is_of_number
                && !(trend(&source.args[0]).reversed().never_falls()
                    && trend(&source.args[1]).never_falls())
        };
        program.fields().any(runs_down)
            || rule.conditions().any(|condition| !trend(condition).never_falls())
            || rule.loops().any(|(_, source)| may_run_out(source))
    }

    /// Whether an ending that depends on the field may hold farther on.
    fn may_meet_an_ending(&self) -> bool {
        let mut beyond = self.facts.fields.clone();
        beyond[self.field.index] = match (self.quantity, self.side) {
            (Quantity::Number, Side::Upper) => Extent::scalar(Interval::from(self.last)),
            (Quantity::Number, Side::Lower) => Extent::scalar(Interval::up_to(self.last)),
            (Quantity::Length | Quantity::Item, _) => Extent::ANYTHING,
        };
        let mut bounds = Bounds::new(&self.facts.instance);
        bounds.known = Known::new(beyond);
        let is_the_field = |op: &Op| *op == Op::Field(self.field.index);
        let mut conditions = self.facts.instance.program.endings.iter().map(|it| &it.condition);
        conditions
            .any(|condition| self.heeds(condition, &is_the_field) && bounds.may_hold(condition))
    }

    /// Whether `expr` depends on how large a `variable` has become. Its remainders only go round.
    fn heeds(&self, expr: &Expr, variable: &impl Fn(&Op) -> bool) -> bool {
        match expr.op {
            Op::Arith(Arith::Mod) => self.heeds(&expr.args[1], variable),
            Op::Call(Builtin::Len) if self.quantity == Quantity::Item => false,
            _ => variable(&expr.op) || expr.args.iter().any(|arg| self.heeds(arg, variable)),
        }
    }
}

fn writes(rule: &MoveRule, field: usize) -> bool {
    // Only `into` has no assignments, and it writes every field.
    rule.assignments().is_empty() || rule.assignments().iter().any(|it| it.field == field)
}
