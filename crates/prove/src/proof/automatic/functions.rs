//! Arithmetic and built-in functions, as automata.

use super::symbol::{Int, Symbol, UNBOUNDED};
use super::translator::{Made, Then, Translator};
use crate::proof::Proving;
use caniwin_automata::{Automaton, Bitwise, Built, Classes, Counter, Numeration};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Builtin, Expr, Op, Type};

/// The count and the argument, if `expr` counts binary digits.
fn as_count(expr: &Expr) -> Option<(Counter, &Expr)> {
    match expr.op {
        Op::Call(Builtin::Popcount) => Some((Counter::Ones, &expr.args[0])),
        Op::Call(Builtin::V2) => Some((Counter::TrailingZeros, &expr.args[0])),
        _ => None,
    }
}

/// The number and the base, if `expr` is a number times a square.
fn as_multiple_of_square(expr: &Expr) -> Option<(i64, &Expr)> {
    let (Op::Arith(Arith::Mul), [factor, square]) = (&expr.op, &expr.args[..]) else { return None };
    let (Op::Arith(Arith::Pow), [base, exponent]) = (&square.op, &square.args[..]) else {
        return None;
    };
    Some((factor.as_int().filter(|&it| it > 0 && exponent.as_int() == Some(2))?, base))
}

impl<'a> Translator<'a> {
    /// `first + times * second`, for `expr`.
    pub fn sum(&self, first: &Int, times: i128, second: &Int, expr: &Expr) -> Proving<Int> {
        first.plus(times, second).ok_or_else(|| self.unknown(expr))
    }

    pub fn arithmetic(&mut self, op: Arith, expr: &Expr, then: Then<'_, 'a, Int>) -> Made {
        let (left, right) = (&expr.args[0], &expr.args[1]);
        match (op, left.as_int(), right.as_int()) {
            (Arith::Mod, _, Some(modulus @ 1..=64)) => {
                self.congruent(left, modulus as u32, &mut |it, left| {
                    it.operate(op, [&left, &i128::from(modulus).into()], expr, then)
                })
            }
            (Arith::Pow, Some(2), _)
                if let Some((Counter::TrailingZeros, inner)) = as_count(right) =>
            {
                self.at_least(1, inner, right, &mut |it, inner| {
                    it.result_of(it.logic.lowest_bit(), &[&inner], expr, then)
                })
            }
            _ => self.int(left, &mut |it, left| {
                it.int(right, &mut |it, right| it.operate(op, [&left, &right], expr, then))
            }),
        }
    }

    pub fn operate(
        &mut self,
        op: Arith,
        [a, b]: [&Int; 2],
        expr: &Expr,
        then: Then<'_, 'a, Int>,
    ) -> Made {
        let zero = &Int::from(0);
        let bitwise = |operation| {
            move |it: &mut Self, then: Then<'_, 'a, Int>| {
                for operand in [a, b] {
                    let is_negative = it.compare(operand, Compare::Lt, zero)?;
                    it.rule_out(&is_negative, expr).map_err(|_| it.unknown(expr))?;
                }
                it.result_of(it.logic.bitwise(operation), &[a, b], expr, then)
            }
        };
        let linear = match (op, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => match i64::try_from(a).ok().zip(i64::try_from(b).ok()) {
                Some((a, b)) if let Ok(result) = op.apply(a, b) => i128::from(result).into(),
                _ => return self.never_reached(expr),
            },
            (Arith::Add, ..) => self.sum(a, 1, b, expr)?,
            (Arith::Sub, ..) => self.sum(a, -1, b, expr)?,
            (Arith::Mul, Some(factor), _) => self.sum(zero, factor, b, expr)?,
            (Arith::Mul, _, Some(factor)) => self.sum(zero, factor, a, expr)?,
            (Arith::Shl, _, Some(shift @ 0..=62)) => self.sum(zero, 1 << shift, a, expr)?,
            (Arith::Xor | Arith::Or, Some(0), _) => b.clone(),
            (Arith::Min | Arith::Max, ..) => return self.extreme(op, [a, b], then),
            (Arith::Div | Arith::Mod, _, Some(0)) => return self.never_reached(expr),
            (Arith::Div | Arith::Mod, _, Some(divisor)) => {
                return self.divide(op, a, divisor, expr, then);
            }
            (Arith::Shr, _, Some(shift @ 0..=62)) => {
                return self.divide(Arith::Div, a, 1 << shift, expr, then);
            }
            (Arith::And, ..) => return bitwise(Bitwise::And)(self, then),
            (Arith::Or, ..) => return bitwise(Bitwise::Or)(self, then),
            (Arith::Xor, ..) => return bitwise(Bitwise::Xor)(self, then),
            (_, _, None) if Self::has_few_values(b) => {
                return self
                    .each_value(b, expr, &mut |it, b| it.operate(op, [a, &b.into()], expr, then));
            }
            (_, None, _) => {
                return self
                    .each_value(a, expr, &mut |it, a| it.operate(op, [&a.into(), b], expr, then));
            }
            (_, Some(_), None) => return Err(self.unknown(expr)),
        };
        then(self, linear)
    }

    fn extreme(&mut self, op: Arith, [a, b]: [&Int; 2], then: Then<'_, 'a, Int>) -> Made {
        let pick = if op == Arith::Min { i128::min } else { i128::max };
        let first_is_it =
            self.compare(a, if op == Arith::Min { Compare::Le } else { Compare::Ge }, b)?;
        self.either(first_is_it, &mut |it, is_first| {
            let chosen = if is_first { a } else { b }.clone();
            let is_constant = chosen.as_constant().is_some();
            then(
                it,
                if is_constant {
                    chosen
                } else {
                    chosen.within(pick(a.low, b.low), pick(a.high, b.high))
                },
            )
        })
    }

    /// The quotient is a helper variable, or -1 less one.
    fn divide(
        &mut self,
        op: Arith,
        dividend: &Int,
        divisor: i128,
        expr: &Expr,
        then: Then<'_, 'a, Int>,
    ) -> Made {
        let (least, most) = if divisor > 0 { (0, divisor - 1) } else { (divisor + 1, 0) };
        let may_be_negative = if divisor > 0 { dividend.low < 0 } else { dividend.high > 0 };
        let signs = [1, -1].into_iter().filter(|&sign| sign > 0 || may_be_negative);
        let reach = dividend.low.abs().max(dividend.high.abs());
        let reach = if reach < 1 << 64 { reach / divisor.abs() + 1 } else { UNBOUNDED };
        self.union(signs, &mut |it, sign| {
            it.some_natural(|it, natural| {
                let quotient = it.sum(&sign.min(0).into(), sign, &natural, expr)?;
                let remainder = it.sum(dividend, -divisor, &quotient, expr)?;
                let is_exact = it.between(&least.into(), &remainder, &most.into())?;
                let result = match op {
                    Arith::Div => quotient.within(-reach, reach),
                    _ => remainder.within(least, most),
                };
                it.given(is_exact, |it| then(it, result))
            })
        })
    }

    /// Whether `arguments` are in a relation, which may not exist in this numeration.
    fn related(
        &mut self,
        relation: Built<Option<Automaton>>,
        arguments: &[&Int],
        expr: &Expr,
    ) -> Made {
        let relation = relation?.ok_or_else(|| self.unknown(expr))?;
        let forms: Vec<_> = arguments.iter().map(|argument| argument.form.clone()).collect();
        Ok(self.logic.apply(&relation, &forms)?)
    }

    /// The natural number that follows `arguments` in a relation which has exactly one.
    fn result_of(
        &mut self,
        relation: Built<Option<Automaton>>,
        arguments: &[&Int],
        expr: &Expr,
        then: Then<'_, 'a, Int>,
    ) -> Made {
        self.some_natural(|it, result| {
            let is_result = it.related(relation, &[arguments, &[&result]].concat(), expr)?;
            it.given(is_result, |it| then(it, result))
        })
    }

    /// An argument of `call`, which is only translated from `least` up.
    fn at_least(
        &mut self,
        least: i128,
        argument: &Expr,
        call: &Expr,
        then: Then<'_, 'a, Int>,
    ) -> Made {
        self.int(argument, &mut |it, int| {
            let is_less = it.compare(&int, Compare::Lt, &least.into())?;
            it.rule_out(&is_less, call)?;
            then(it, int)
        })
    }

    /// `int`, but where `expr` is a count of digits, only its class.
    pub fn int_up_to(
        &mut self,
        expr: &Expr,
        classes: Option<Classes>,
        then: Then<'_, 'a, Int>,
    ) -> Made {
        let (Some((counter, argument)), Some(classes)) = (as_count(expr), classes) else {
            return self.int(expr, then);
        };
        self.at_least((counter == Counter::TrailingZeros).into(), argument, expr, &mut |it, int| {
            it.union(classes.all(), &mut |it, class| {
                let is_it =
                    it.related(it.logic.count_is(counter, classes, class), &[&int], expr)?;
                it.given(is_it, |it| then(it, i128::from(class).into()))
            })
        })
    }

    /// Some integer that is congruent to `expr`.
    fn congruent(&mut self, expr: &Expr, modulus: u32, then: Then<'_, 'a, Int>) -> Made {
        let Op::Arith(op @ (Arith::Add | Arith::Sub | Arith::Mul)) = expr.op else {
            return self.int_up_to(expr, Some(Classes::Modulo(modulus)), then);
        };
        self.congruent(&expr.args[0], modulus, &mut |it, left| {
            it.congruent(&expr.args[1], modulus, &mut |it, right| {
                it.operate(op, [&left, &right], expr, then)
            })
        })
    }

    /// A function that gives an integer.
    pub fn call(&mut self, function: Builtin, expr: &Expr, then: Then<'_, 'a, Int>) -> Made {
        let Some(argument) = expr.args.first() else { return Err(self.unknown(expr)) };
        let folding = match function {
            Builtin::Sum => Arith::Add,
            Builtin::Xor => Arith::Xor,
            Builtin::Min => Arith::Min,
            Builtin::Max => Arith::Max,
            Builtin::Len => {
                return self.value(argument, &mut |it, list| {
                    then(it, (list.items().len() as i128).into())
                });
            }
            Builtin::Abs => {
                return self.int(argument, &mut |it, int| it.absolute(&int, expr, then));
            }
            Builtin::Isqrt if let Some((radicand, base)) = as_multiple_of_square(argument) => {
                return self.int(base, &mut |it, base| {
                    it.absolute(&base, expr, &mut |it, base| {
                        let relation = it.logic.times_root(radicand.into());
                        it.result_of(relation, &[&base], expr, then)
                    })
                });
            }
            _ if expr.args.len() == 1 && argument.ty == Type::Int && expr.ty == Type::Int => {
                return self.of_small_int(function, expr, then);
            }
            _ => return Err(self.unknown(expr)),
        };
        self.value(argument, &mut |it, list| match list.ints()[..] {
            [] if matches!(folding, Arith::Min | Arith::Max) => it.never_reached(expr),
            [] => then(it, 0.into()),
            [first, ref rest @ ..] => it.fold(folding, first.clone(), rest, expr, then),
        })
    }

    pub fn fold(
        &mut self,
        op: Arith,
        total: Int,
        rest: &[&Int],
        expr: &Expr,
        then: Then<'_, 'a, Int>,
    ) -> Made {
        let Some((next, rest)) = rest.split_first() else { return then(self, total) };
        self.given(self.logic.truth(true), |it| {
            it.operate(op, [&total, next], expr, &mut |it, total| {
                it.fold(op, total, rest, expr, then)
            })
        })
    }

    fn absolute(&mut self, int: &Int, expr: &Expr, then: Then<'_, 'a, Int>) -> Made {
        let negative = self.sum(&0.into(), -1, int, expr)?;
        self.extreme(Arith::Max, [int, &negative], &mut |it, size| {
            then(it, size.within(0, UNBOUNDED))
        })
    }

    /// Any function of one integer that has few values.
    fn of_small_int(&mut self, function: Builtin, expr: &Expr, then: Then<'_, 'a, Int>) -> Made {
        self.int(&expr.args[0], &mut |it, int| {
            it.each_value(&int, expr, &mut |it, value| match function.of_int(value as i64) {
                Ok(result) => then(it, i128::from(result).into()),
                Err(_) => it.never_reached(expr),
            })
        })
    }

    /// A function that gives a condition.
    pub fn test(&mut self, function: Builtin, expr: &Expr) -> Made {
        let (argument, zero) = (&expr.args[0], &Int::from(0));
        let is_weight = |it: &mut Self, int: &Int, numeration| {
            it.related(it.logic.is_weight(numeration), &[int], expr)
        };
        match function {
            Builtin::Any => {
                self.each(argument, &mut |it, item| it.compare(item.ints()[0], Compare::Ne, zero))
            }
            Builtin::All => {
                let fails = self.each(argument, &mut |it, item| {
                    it.compare(item.ints()[0], Compare::Eq, zero)
                })?;
                Ok(self.logic.not(&fails)?)
            }
            Builtin::Distinct => self.value(argument, &mut |it, list| {
                let items = list.items();
                let pairs =
                    (0..items.len()).flat_map(|later| (0..later).map(move |at| [at, later]));
                let repeats =
                    it.union(pairs, &mut |it, [at, later]| it.equal(&items[at], &items[later]))?;
                Ok(it.logic.not(&repeats)?)
            }),
            Builtin::IsPow2 => {
                self.int(argument, &mut |it, int| is_weight(it, &int, Numeration::BINARY))
            }
            Builtin::IsFib => self.int(argument, &mut |it, int| {
                let is_zero = it.compare(&int, Compare::Eq, zero)?;
                let is_weight = is_weight(it, &int, Numeration::ZECKENDORF)?;
                Ok(it.logic.or(&is_zero, &is_weight)?)
            }),
            _ if function.is_test() => {
                self.of_small_int(function, expr, &mut |it, holds| it.truth(holds.low != 0))
            }
            _ => Err(self.unknown(expr)),
        }
    }

    pub fn contains(&mut self, source: &Expr, item: &Symbol) -> Made {
        if let (Op::Call(Builtin::DigitsInBase), [number, base]) = (&source.op, &source.args[..])
            && let Some(base @ 2..=10) = base.as_int()
            && let Some(digit @ 1..=9) = item.ints()[0].as_constant()
        {
            return self.at_least(0, number, source, &mut |it, number| {
                it.related(it.logic.has_digit(base as u8, digit as u8), &[&number], source)
            });
        }
        self.each(source, &mut |it, other| it.equal(item, &other))
    }
}
