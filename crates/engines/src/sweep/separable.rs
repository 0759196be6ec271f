//! Recognises rules whose moves run along a line, with a score that is a part for where a move
//! starts plus a part for where it ends.

use caniwin_ir::linear::{Constants, Linear};
use caniwin_ir::spell::{add, all, arith, call, int, sub, typed};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::{Builtin, Expr, MoveRule, Op, Type};

/// The moves of one rule. One with no loop has a variable that is always 0.
pub(super) struct LineOfMoves {
    pub slot: usize,
    pub condition: Expr,
    /// Of the variable.
    pub ends: [Expr; 2],
    /// For each field.
    pub targets: Vec<Target>,
    /// Of the position before the move.
    pub score_of_start: Expr,
    /// Of the position after it.
    pub score_of_end: Expr,
    /// Each is linear in the variable. The score is only those two parts where none is negative.
    pub slice_lengths: Vec<Expr>,
}

/// A field after a move is `slope` times the variable, plus `offset`.
pub(super) struct Target {
    pub slope: i64,
    pub offset: Expr,
}

struct Separation<'a> {
    constants: &'a Constants,
    variable: Op,
    /// The fields after the move.
    targets: Vec<Expr>,
}

impl LineOfMoves {
    pub fn of(rule: &MoveRule, fields: usize, constants: &Constants) -> Option<Self> {
        let (slot, ends) = match rule.loops().collect::<Vec<_>>()[..] {
            [] => (usize::MAX, [int(0), int(0)]),
            [(&[slot], Expr { op: Op::Range, args, .. })] => {
                (slot, [args[0].clone(), args[1].clone()])
            }
            _ => return None,
        };
        let (variable, condition) = (Op::Local(slot), all(rule.conditions().cloned()));
        (!rule.has_lets() && !condition.uses(&variable)).then_some(())?;
        let after = |field| {
            rule.value_of(field).cloned().unwrap_or(typed(Op::Field(field), &[], Type::Int))
        };
        let separation =
            Separation { constants, variable, targets: (0..fields).map(after).collect() };
        let targets =
            separation.targets.iter().map(|it| separation.split(it)).collect::<Option<Vec<_>>>()?;
        (slot == usize::MAX || targets.iter().any(|target| target.slope != 0)).then_some(())?;
        let (score_of_start, score_of_end, slice_lengths) = (int(0), int(0), Vec::new());
        let mut line =
            Self { slot, condition, ends, targets, score_of_start, score_of_end, slice_lengths };
        rule.score.iter().try_for_each(|score| line.add_score(score, 1, &separation))?;
        Some(line)
    }

    fn add_score(&mut self, score: &Expr, times: i64, separation: &Separation) -> Option<()> {
        let Linear { constant, terms } = separation.constants.linear(score);
        let scaled = |multiple: i128| i64::try_from(multiple).ok()?.checked_mul(times);
        self.score_of_start = add(&self.score_of_start, &int(scaled(constant)?));
        for (term, multiple) in terms {
            let (multiple, variable) = (scaled(multiple)?, &separation.variable);
            let with =
                |total: &Expr, term: &Expr| add(total, &arith(&int(multiple), Arith::Mul, term));
            if !term.uses(variable) {
                self.score_of_start = with(&self.score_of_start, term);
            } else if let Some(of_end) = separation.of_end(term) {
                self.score_of_end = with(&self.score_of_end, &of_end);
            } else if term.op == *variable {
                // It is a field after the move, less an offset that the start decides.
                let (field, Target { slope, offset }) =
                    self.targets.iter().enumerate().find(|it| it.1.slope.abs() == 1)?;
                let signed = |expr: &Expr| arith(&int(*slope), Arith::Mul, expr);
                self.score_of_end =
                    with(&self.score_of_end, &signed(&typed(Op::Field(field), &[], Type::Int)));
                self.score_of_start = with(&self.score_of_start, &signed(&sub(&int(0), offset)));
            } else {
                self.add_sum_of_slice(term, multiple, separation)?;
            }
        }
        Some(())
    }

    /// The sum of a slice of a fixed list is a difference of running sums, unless its ends cross.
    fn add_sum_of_slice(&mut self, term: &Expr, times: i64, separation: &Separation) -> Option<()> {
        let (Op::Call(Builtin::Sum), [slice]) = (&term.op, &term.args[..]) else { return None };
        let (Op::Slice, [list, from, to]) = (&slice.op, &slice.args[..]) else { return None };
        let length = sub(to, from);
        (list.is_fixed() && from.as_int() != Some(0) && separation.split(&length).is_some())
            .then_some(())?;
        let before =
            |end: &Expr| call(Builtin::Sum, &slice.with_args([list.clone(), int(0), end.clone()]));
        // A slice with no end is never crossed.
        self.slice_lengths.extend((to.as_int() != Some(i64::MAX)).then_some(length));
        self.add_score(&sub(&before(to), &before(from)), times, separation)
    }
}

impl Separation<'_> {
    fn split(&self, expr: &Expr) -> Option<Target> {
        let (slope, rest) = self.constants.linear(expr).split(&self.variable)?;
        Some(Target { slope: slope.try_into().ok()?, offset: rest.spelt() })
    }

    /// `expr` in terms of the position after the move, if that decides it.
    fn of_end(&self, expr: &Expr) -> Option<Expr> {
        let is_fixed = |expr: &Expr| !expr.uses(&self.variable) && !expr.depends_on_state();
        let by_one_field = |(field, target): (usize, &Expr)| {
            let (own, target) = (self.constants.linear(expr), self.constants.linear(target));
            let slope = |sum: &Linear| sum.clone().split(&self.variable).map_or(0, |it| it.0);
            let times = if slope(&target) == 0 { 1 } else { slope(&own) / slope(&target) };
            let (rest, after) =
                (own.plus(&target, -times), typed(Op::Field(field), &[], Type::Int));
            rest.terms
                .iter()
                .all(|(term, _)| is_fixed(term))
                .then(|| rest.plus(&Linear::of(&after), times).spelt())
        };
        let is_number = expr.ty == Type::Int;
        match expr.op {
            _ if is_fixed(expr) => Some(expr.clone()),
            Op::Turn => Some(sub(&int(1), expr)),
            _ if is_number
                && let Some(linear) = self.targets.iter().enumerate().find_map(by_one_field) =>
            {
                Some(linear)
            }
            _ if expr.args.is_empty() => None,
            _ => Some(expr.with_args(
                expr.args.iter().map(|arg| self.of_end(arg)).collect::<Option<Vec<_>>>()?,
            )),
        }
    }
}
