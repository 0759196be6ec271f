//! Evaluates an expression for many positions at once, so that each operation is one tight loop.

use std::sync::Arc;

use foldhash::HashMap;

use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Builtin, Expr, Machine, Op, State, Type, Value};

/// A number, or a condition as 1 or 0, for each position.
pub(super) type Column = Vec<i64>;

/// It is for rules that can't fail where play evaluates them. Anywhere else it gives some number.
pub(super) struct Columns {
    pub fields: Vec<Column>,
    pub turn: Column,
    /// The slot of a loop variable, and its values.
    pub variable: Option<(usize, Column)>,
    machine: Machine,
    /// For a parameter, the sum of the items before each place.
    running_sums: HashMap<usize, Vec<i64>>,
}

pub(super) fn combined(
    mut left: Column,
    right: &[i64],
    combine: impl Fn(i64, i64) -> i64,
) -> Column {
    left.iter_mut().zip(right).for_each(|(own, &other)| *own = combine(*own, other));
    left
}

impl Columns {
    pub fn new(machine: Machine) -> Self {
        let (fields, turn, variable, running_sums) = Default::default();
        Self { fields, turn, variable, machine, running_sums }
    }

    pub fn of(&mut self, expr: &Expr) -> Column {
        let count = self.turn.len();
        match (&expr.op, &expr.args[..]) {
            (Op::Const(value), _) => vec![value.int(); count],
            (Op::Param(index), _) => vec![self.machine.instance.params[*index].int(); count],
            (Op::Field(field), _) => self.fields[*field].clone(),
            (Op::Turn, _) => self.turn.clone(),
            (Op::Local(_), _) if let Some((_, values)) = &self.variable => values.clone(),
            (Op::Arith(op), [left, right]) => {
                let (left, right) = (self.of(left), self.of(right));
                match op {
                    Arith::Add => combined(left, &right, i64::wrapping_add),
                    Arith::Sub => combined(left, &right, i64::wrapping_sub),
                    Arith::Mul => combined(left, &right, i64::wrapping_mul),
                    Arith::Min => combined(left, &right, i64::min),
                    Arith::Max => combined(left, &right, i64::max),
                    _ => combined(left, &right, |a, b| op.apply(a, b).unwrap_or(0)),
                }
            }
            (Op::Compare(relation), [left, right]) if left.ty == Type::Int => {
                combined(self.of(left), &self.of(right), |a, b| relation.apply(a, b).into())
            }
            (Op::And, operands) => operands
                .iter()
                .fold(vec![1; count], |all, next| combined(all, &self.of(next), |a, b| a & b)),
            (Op::Call(Builtin::Sum), [Expr { op: Op::Slice, args, .. }])
                if let [Expr { op: Op::Param(index), .. }, from, to] = &args[..] =>
            {
                let (from, to) = (self.of(from), self.of(to));
                let sums = self.running_sums(*index);
                let before = |end: i64| sums[end.clamp(0, sums.len() as i64 - 1) as usize];
                combined(from, &to, |from, to| before(to.max(from)).wrapping_sub(before(from)))
            }
            (Op::Index, [Expr { op: Op::Param(index), ty, .. }, place]) if *ty == Type::ints() => {
                let (places, instance) = (self.of(place), Arc::clone(&self.machine.instance));
                let items = instance.params[*index].items();
                places
                    .into_iter()
                    .map(|place| items.get(place as usize).map_or(0, Value::int))
                    .collect()
            }
            _ => (0..count).map(|row| self.interpreted(expr, row)).collect(),
        }
    }

    fn running_sums(&mut self, param: usize) -> &[i64] {
        self.running_sums.entry(param).or_insert_with(|| {
            let items = self.machine.instance.params[param].items().iter().map(Value::int);
            let add = |sum: &mut i64, item: i64| {
                *sum = sum.wrapping_add(item);
                Some(*sum)
            };
            [0].into_iter().chain(items.scan(0, add)).collect()
        })
    }

    fn interpreted(&mut self, expr: &Expr, row: usize) -> i64 {
        if let Some((slot, values)) = &self.variable {
            self.machine.bind(*slot, values[row].into());
        }
        let fields = self.fields.iter().map(|field| field[row].into()).collect();
        let state = State { fields, turn: self.turn[row] as u8 };
        self.machine.evaluate(&state, expr).map_or(0, |value| value.int())
    }
}
