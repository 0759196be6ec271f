//! From where a formula over one heap repeats, as follows from its shape.

use num_integer::gcd;

use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Expr, Interval, Machine, Op, State, Type};

/// The longest period, and the most heaps that are compared one by one.
pub(crate) const LONGEST: i64 = 1 << 23;

/// From `start` on, f(n + period) = f(n) + saltus.
#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    pub start: i64,
    pub period: i64,
    pub saltus: i64,
}

impl Cycle {
    pub const STEADY: Self = Self { start: 0, period: 1, saltus: 0 };

    /// `machine` has the parameters, and room for the formula's locals.
    pub fn of(formula: &Expr, machine: &mut Machine) -> Option<Self> {
        Reader { machine, locals: Vec::new() }.cycle(formula)
    }

    fn stretched(self, times: i64) -> Option<Self> {
        let period = self.period.checked_mul(times).filter(|&period| period <= LONGEST)?;
        Some(Self { period, saltus: self.saltus.checked_mul(times)?, ..self })
    }

    /// The same function, over a start and a period that suit `other` too.
    pub fn aligned_with(self, other: Self) -> Option<Self> {
        let stretched = self.stretched(other.period / gcd(self.period, other.period))?;
        Some(Self { start: self.start.max(other.start), ..stretched })
    }

    /// The cycle of both, if they gain the same over a common period.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let (own, other) = (self.aligned_with(other)?, other.aligned_with(self)?);
        (own.saltus == other.saltus).then_some(own)
    }
}

struct Reader<'a> {
    machine: &'a mut Machine,
    /// The cycle of the local in each slot.
    locals: Vec<(usize, Cycle)>,
}

fn is_heap(expr: &Expr) -> bool {
    matches!(expr.op, Op::Field(_)) && expr.ty == Type::Int
}

impl Reader<'_> {
    fn integer(&mut self, expr: &Expr) -> Option<i64> {
        if expr.is_fixed() { self.machine.constant(expr)?.as_int() } else { None }
    }

    fn cycle(&mut self, expr: &Expr) -> Option<Cycle> {
        if expr.is_fixed() {
            return Some(Cycle::STEADY);
        }
        match (&expr.op, &expr.args[..]) {
            (Op::Field(_), _) => Some(Cycle { saltus: 1, ..Cycle::STEADY }),
            (Op::Local(slot), _) => {
                self.locals.iter().rfind(|(own, _)| own == slot).map(|&(_, cycle)| cycle)
            }
            (Op::Let(slot), [value, body]) => {
                let of_value = self.cycle(value)?;
                self.locals.push((*slot, of_value));
                // The value is evaluated, and may fail, even if the body ignores it.
                self.cycle(body)?.aligned_with(of_value)
            }
            (Op::For(_), _) => None,
            (Op::Arith(op @ (Arith::Add | Arith::Sub)), [left, right]) => {
                let (left, right) = (self.cycle(left)?, self.cycle(right)?);
                let (left, right) = (left.aligned_with(right)?, right.aligned_with(left)?);
                Some(Cycle { saltus: op.apply(left.saltus, right.saltus).ok()?, ..left })
            }
            (Op::Arith(Arith::Mul), [factor, other] | [other, factor]) if factor.is_fixed() => {
                let cycle = self.cycle(other)?;
                Some(Cycle { saltus: cycle.saltus.checked_mul(self.integer(factor)?)?, ..cycle })
            }
            (Op::Arith(op @ (Arith::Div | Arith::Mod)), [left, right])
                if let Some(divisor @ 1..=LONGEST) = self.integer(right) =>
            {
                let cycle = self.cycle(left)?;
                let whole = cycle.stretched(divisor / gcd(divisor, cycle.saltus % divisor))?;
                let saltus = if *op == Arith::Div { whole.saltus / divisor } else { 0 };
                Some(Cycle { saltus, ..whole })
            }
            (Op::Compare(_) | Op::Contains, [heap, fixed] | [fixed, heap])
                if is_heap(heap) && fixed.is_fixed() =>
            {
                self.once_above(fixed)
            }
            (Op::If, [condition, then, otherwise]) => self.choice(condition, then, otherwise),
            // Any function of things that repeat exactly does so too.
            (_, args) => args.iter().try_fold(Cycle::STEADY, |all, arg| {
                self.cycle(arg).filter(|cycle| cycle.saltus == 0)?.aligned_with(all)
            }),
        }
    }

    /// A test of the heap against constants settles once the heap is above them all.
    fn once_above(&mut self, constants: &Expr) -> Option<Cycle> {
        let constants = self.machine.constant(constants)?;
        let is_above = |&heap: &i64| constants.find_outside(Interval::up_to(heap - 1)).is_none();
        let start = (0..=LONGEST.ilog2()).map(|power| 1 << power).find(is_above)?;
        Some(Cycle { start, ..Cycle::STEADY })
    }

    fn choice(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Cycle> {
        let of_condition = self.cycle(condition)?;
        let settles =
            of_condition.period == 1 && !condition.mentions(&|op| matches!(op, Op::Local(_)));
        let of_branches = if settles {
            let holds = self.machine.evaluate(&State::heap(of_condition.start), condition).ok()?;
            self.cycle(if holds == true.into() { then } else { otherwise })?
        } else {
            self.cycle(then)?.shared_with(self.cycle(otherwise)?)?
        };
        of_branches.aligned_with(of_condition)
    }
}
