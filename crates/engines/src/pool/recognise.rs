//! Recognises pool games in normal form: take a number from a set, and end the game by reaching a total.

use super::Pile;
use caniwin_core::runtime::numbers;
use caniwin_core::values::Outcome;
use caniwin_ir::linear::Constants;
use caniwin_ir::taking::taking;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Builtin, Clause, Expr, Instance, Op, State, Type, Value, Who};

pub(crate) struct PoolRules {
    set: usize,
    /// The field that counts, and what it gains for each unit taken. Without one, the set is summed.
    counter: Option<(usize, i64)>,
    /// The game ends when the progress plus this is at least 0.
    offset: i64,
    /// Whoever reaches the total loses.
    pub misere: bool,
}

impl PoolRules {
    pub fn recognise(instance: &Instance, constants: &Constants) -> Option<Self> {
        let program = &instance.program;
        let ([rule], false) = (&program.moves[..], program.uses_turn) else { return None };
        let [Clause::For(_, Expr { op: Op::Field(set), .. })] = rule.clauses[..] else {
            return None;
        };
        let taking = taking(rule, set).filter(|taking| !taking.collects)?;
        let counter = match rule.assignments() {
            [_] => None,
            [a, b] => {
                let field = a.field + b.field - set;
                let value = rule.value_of(field).filter(|value| value.ty == Type::Int)?;
                let range = instance.ranges[field];
                match constants.linear(value).over([&Op::Field(field), taking.number])? {
                    ([1, 1], 0) if range.high == i64::MAX => Some((field, 1)),
                    ([1, -1], 0) if range.low == i64::MIN => Some((field, -1)),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let mut rules = Self { set, counter, offset: 0, misere: false };
        let (goal, offset) = program
            .endings
            .iter()
            .enumerate()
            .find_map(|(at, it)| Some((at, rules.goal(&it.condition, constants)?)))?;
        let ending = &program.endings[goal];
        for (at, other) in program.endings.iter().enumerate().filter(|it| it.0 != goal) {
            let tested_later = other.who != Who::Mover && (ending.who == Who::Mover || at > goal);
            if !tested_later || !rules.means_empty(&other.condition, constants) {
                return None;
            }
        }
        (rules.offset, rules.misere) = (offset, program.result_of(ending, 0) == Outcome::Win);
        (ending.result != Outcome::Draw).then_some(rules)
    }

    /// The `offset` for which `condition` says that the total is reached.
    fn goal(&self, condition: &Expr, constants: &Constants) -> Option<i64> {
        let (sum, Compare::Ge) = constants.comparison(condition)? else { return None };
        let [(progress, multiple)] = sum.terms[..] else { return None };
        let counts = match self.counter {
            Some((field, gain)) => progress.op == Op::Field(field) && multiple == gain.into(),
            None => self.is_fold(progress, Builtin::Sum) && multiple == -1,
        };
        i64::try_from(sum.constant).ok().filter(|_| counts)
    }

    fn is_fold(&self, expr: &Expr, fold: Builtin) -> bool {
        expr.op == Op::Call(fold) && expr.args[0].op == Op::Field(self.set)
    }

    /// Whether `condition` can hold only when no number is left.
    fn means_empty(&self, condition: &Expr, constants: &Constants) -> bool {
        if let Some((sum, relation)) = constants.comparison(condition) {
            let [(len, multiple)] = sum.terms[..] else { return false };
            let only_at_zero = relation == Compare::Eq || relation == Compare::Ge && multiple < 0;
            return self.is_fold(len, Builtin::Len) && sum.constant == 0 && only_at_zero;
        }
        match (&condition.op, &condition.args[..]) {
            (Op::And, each) => each.iter().any(|it| self.means_empty(it, constants)),
            (Op::Compare(Compare::Eq), [set, other]) => {
                set.op == Op::Field(self.set) && constants.value(other) == Some(Value::Set(0))
            }
            _ => false,
        }
    }

    /// The region where the rules are a pool game: the set is small, and the counter is far from overflowing.
    pub fn covers(&self, state: &State) -> bool {
        let is_modest =
            |(field, _): (usize, i64)| state.fields[field].int().unsigned_abs() < 1 << 62;
        state.fields[self.set].small_set().is_some() && self.counter.is_none_or(is_modest)
    }

    fn set_in(&self, state: &State) -> u128 {
        state.fields[self.set].small_set().expect("the rules cover this state")
    }

    /// The numbers left, and how much more is needed.
    pub fn pile(&self, state: &State) -> Pile {
        let set = self.set_in(state);
        let sum: i64 = numbers::members(set).map(i64::from).sum();
        let progress = match self.counter {
            Some((field, gain)) => state.fields[field].int() * gain,
            None => -sum,
        };
        let need = progress.saturating_add(self.offset).saturating_neg();
        Pile { free: set, need }
    }

    /// The state after every number left has been taken.
    pub fn exhausted(&self, state: &State, free: u128) -> State {
        let mut last = state.clone();
        last.fields[self.set] = Value::Set(self.set_in(state) ^ free);
        if let Some((field, gain)) = self.counter {
            last.fields[field] = Value::Int(
                state.fields[field].int()
                    + gain * numbers::members(free).map(i64::from).sum::<i64>(),
            );
        }
        last
    }
}
