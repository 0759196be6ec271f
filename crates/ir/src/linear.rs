//! Expressions as sums of multiples, which lets different spellings be compared.

use std::cell::RefCell;
use std::sync::Arc;

use caniwin_core::runtime::Budget;
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Expr, Instance, Machine, Op, Type, Value};

/// Evaluates what is fixed for a whole game.
pub struct Constants {
    machine: RefCell<Machine>,
    knows_parameters: bool,
}

impl Constants {
    pub fn new(instance: &Arc<Instance>, budget: &Budget) -> Self {
        // Play may never reach a costly constant, so analysis gives up on one.
        let machine = Machine::new(instance, &budget.within(300 * MILLISECOND));
        Self { machine: RefCell::new(machine), knows_parameters: true }
    }

    /// For what must hold whatever the parameters are.
    pub fn without_parameters(self) -> Self {
        Self { knows_parameters: false, ..self }
    }

    pub fn value(&self, expr: &Expr) -> Option<Value> {
        let is_known = self.knows_parameters || !expr.mentions(&|op| matches!(op, Op::Param(_)));
        (is_known && expr.is_fixed()).then(|| self.machine.borrow_mut().constant(expr))?
    }

    pub fn int(&self, expr: &Expr) -> Option<i64> {
        self.value(expr).map(|value| value.int())
    }

    pub fn linear<'a>(&self, expr: &'a Expr) -> Linear<'a> {
        Linear::folding(expr, &|expr| self.int(expr))
    }

    /// As [`Linear::of_comparison`].
    pub fn comparison<'a>(&self, condition: &'a Expr) -> Option<(Linear<'a>, Compare)> {
        Linear::comparing(condition, |side| self.linear(side))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Linear<'a> {
    pub constant: i128,
    /// Each distinct expression that is not itself linear, with its non-zero multiple.
    pub terms: Vec<(&'a Expr, i128)>,
}

impl<'a> Linear<'a> {
    /// With no constants but those that are written as numbers.
    pub fn of(expr: &'a Expr) -> Self {
        Self::folding(expr, &Expr::as_int)
    }

    /// A comparison of integers as a sum, and how that relates to zero: `Ge`, `Eq` or `Ne`.
    pub fn of_comparison(condition: &'a Expr) -> Option<(Self, Compare)> {
        Self::comparing(condition, Self::of)
    }

    fn folding(expr: &'a Expr, constant: &dyn Fn(&Expr) -> Option<i64>) -> Self {
        if let Some(constant) = constant(expr) {
            return Self { constant: constant.into(), terms: Vec::new() };
        }
        let atom = || Self { constant: 0, terms: vec![(expr, 1)] };
        let Op::Arith(op @ (Arith::Add | Arith::Sub | Arith::Mul)) = expr.op else { return atom() };
        let [a, b] = [0, 1].map(|index| Self::folding(&expr.args[index], constant));
        let sum = match (op, a.as_constant(), b.as_constant()) {
            (Arith::Add, ..) => a.plus(&b, 1),
            (Arith::Sub, ..) => a.plus(&b, -1),
            (_, Some(times), _) => b.times(times),
            (_, _, Some(times)) => a.times(times),
            _ => return atom(),
        };
        let modest = |value: i128| i64::try_from(value).is_ok();
        let is_modest = modest(sum.constant) && sum.terms.iter().all(|term| modest(term.1));
        if is_modest { sum } else { atom() }
    }

    fn comparing(condition: &'a Expr, read: impl Fn(&'a Expr) -> Self) -> Option<(Self, Compare)> {
        let (op, sides) = match (&condition.op, &condition.args[..]) {
            (Op::Compare(op), sides) => (*op, sides),
            (Op::Not, [Expr { op: Op::Compare(op), args, .. }]) => (op.negated(), &args[..]),
            _ => return None,
        };
        let [a, b] = (sides[0].ty == Type::Int).then(|| [0, 1].map(|index| read(&sides[index])))?;
        let mut sum =
            if matches!(op, Compare::Lt | Compare::Le) { b.plus(&a, -1) } else { a.plus(&b, -1) };
        sum.constant -= i128::from(matches!(op, Compare::Lt | Compare::Gt));
        Some((sum, if matches!(op, Compare::Eq | Compare::Ne) { op } else { Compare::Ge }))
    }

    pub fn times(&self, times: i128) -> Self {
        Self::default().plus(self, times)
    }

    /// The sum without one of its terms.
    pub(crate) fn without(&self, atom: &Expr) -> Self {
        let terms = self.terms.iter().copied().filter(|term| term.0 != atom).collect();
        Self { constant: self.constant, terms }
    }

    /// This sum, plus `times` the other.
    pub fn plus(mut self, other: &Self, times: i128) -> Self {
        self.constant += other.constant * times;
        for &(atom, multiple) in &other.terms {
            match self.terms.iter_mut().find(|term| term.0 == atom) {
                Some(term) => term.1 += multiple * times,
                None => self.terms.push((atom, multiple * times)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self
    }

    pub(crate) fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The multiple of a variable and the rest of the sum, unless the rest also uses the variable.
    pub fn split(mut self, variable: &Op) -> Option<(i128, Self)> {
        let multiple =
            self.terms.iter().find(|term| term.0.op == *variable).map_or(0, |term| term.1);
        self.terms.retain(|term| term.0.op != *variable);
        self.terms.iter().all(|term| !term.0.uses(variable)).then_some((multiple, self))
    }

    /// The multiple of each variable and then the constant, if the sum holds nothing else.
    pub fn over<const N: usize>(mut self, variables: [&Op; N]) -> Option<([i128; N], i128)> {
        let mut multiples = [0; N];
        for (multiple, variable) in multiples.iter_mut().zip(variables) {
            (*multiple, self) = self.split(variable)?;
        }
        Some((multiples, self.as_constant()?))
    }
}
