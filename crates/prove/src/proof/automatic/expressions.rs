//! Conditions, values and loops, as automata.

use super::symbol::{Int, Symbol};
use super::translator::{Made, Then, Translator};
use crate::proof::Proving;
use caniwin_automata::Classes;
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Expr, Op, Type};

/// A loop over a constant range up to this long is spelt out.
const LONGEST_SPELT_OUT: i128 = 8;

impl<'a> Translator<'a> {
    /// The value of an expression that is the same throughout the setting, unless it fails.
    fn constant(&mut self, expr: &Expr) -> Proving<Option<Symbol>> {
        let varies =
            |op: &Op| matches!(*op, Op::Param(index) if !self.setting.is_fixed_param(index));
        if !expr.is_fixed()
            || expr.mentions(&varies)
            || matches!(expr.op, Op::Range | Op::Candidates)
        {
            return Ok(None);
        }
        let value = self.machine.constant(expr);
        self.logic.budget.check()?;
        Ok(value.as_ref().and_then(Symbol::of))
    }

    pub fn condition(&mut self, expr: &Expr) -> Made {
        if let Some(constant) = self.constant(expr)? {
            return self.truth(constant.ints()[0].low != 0);
        }
        match (&expr.op, &expr.args[..]) {
            (Op::Not, [inner]) => {
                let inner = self.condition(inner)?;
                Ok(self.logic.not(&inner)?)
            }
            (Op::And, args) => self.all_are(true, args),
            (Op::Or, args) => {
                let none = self.all_are(false, args)?;
                Ok(self.logic.not(&none)?)
            }
            (&Op::Compare(relation), [left, right]) if left.ty == Type::Int => {
                self.comparison(left, relation, right)
            }
            (&Op::Compare(relation), [left, right]) if left.ty != Type::Set => {
                let equal = self.value(left, &mut |it, left| {
                    it.value(right, &mut |it, right| it.equal(&left, &right))
                })?;
                Ok(if relation == Compare::Eq { equal } else { self.logic.not(&equal)? })
            }
            (Op::Contains, [item, source]) => {
                self.value(item, &mut |it, item| it.contains(source, &item))
            }
            (&Op::Call(function), _) => self.test(function, expr),
            (Op::Compare(_), _) => Err(self.unknown(expr)),
            _ => self
                .choose(expr, &mut |it, value| it.compare(value.ints()[0], Compare::Ne, &0.into())),
        }
    }

    /// Each of `conditions` is evaluated only where those before it are `wanted`.
    fn all_are(&mut self, wanted: bool, conditions: &[Expr]) -> Made {
        let Some((first, rest)) = conditions.split_first() else { return self.truth(true) };
        let holds = self.condition(first)?;
        let guard = if wanted { holds } else { self.logic.not(&holds)? };
        self.given(guard, |it| it.all_are(wanted, rest))
    }

    fn comparison(&mut self, left: &Expr, relation: Compare, right: &Expr) -> Made {
        // Beside a small number, a count of digits only matters up to the next.
        let classes = |other: &Expr| {
            other.as_int().filter(|it| (0..64).contains(it)).map(|it| Classes::UpTo(it as u32 + 1))
        };
        self.int_up_to(left, classes(right), &mut |it, first| {
            it.int_up_to(right, classes(left), &mut |it, second| {
                it.compare(&first, relation, &second)
            })
        })
    }

    pub fn equal(&mut self, first: &Symbol, second: &Symbol) -> Made {
        if let (Symbol::Int(first), Symbol::Int(second)) = (first, second) {
            return self.compare(first, Compare::Eq, second);
        }
        let mut all = self.logic.truth(first.items().len() == second.items().len());
        for (first, second) in first.items().iter().zip(second.items()) {
            let own = self.equal(first, second)?;
            all = self.logic.and(&all, &own)?;
        }
        Ok(all)
    }

    pub fn int(&mut self, expr: &Expr, then: Then<'_, 'a, Int>) -> Made {
        self.value(expr, &mut |it, value| then(it, value.ints()[0].clone()))
    }

    pub fn value(&mut self, expr: &Expr, then: Then<'_, 'a, Symbol>) -> Made {
        if let Some(constant) = self.constant(expr)? {
            return then(self, constant);
        }
        match expr.op {
            Op::Not | Op::And | Op::Or | Op::Compare(_) | Op::Contains | Op::Call(_)
                if expr.ty == Type::Bool =>
            {
                let holds = self.condition(expr)?;
                self.either(holds, &mut |it, holds| then(it, Symbol::Int(i128::from(holds).into())))
            }
            Op::Arith(op) => self.arithmetic(op, expr, &mut |it, int| then(it, Symbol::Int(int))),
            Op::Call(function) => {
                self.call(function, expr, &mut |it, int| then(it, Symbol::Int(int)))
            }
            Op::List | Op::Tuple => {
                self.values(&expr.args, Vec::new(), &mut |it, items| then(it, Symbol::List(items)))
            }
            Op::Concat => self.values(&expr.args, Vec::new(), &mut |it, lists| {
                then(it, Symbol::List(lists.iter().flat_map(Symbol::items).cloned().collect()))
            }),
            _ => self.choose(expr, then),
        }
    }

    /// The values of `exprs`, after those that are `found`.
    pub fn values(
        &mut self,
        exprs: &[Expr],
        found: Vec<Symbol>,
        then: Then<'_, 'a, Vec<Symbol>>,
    ) -> Made {
        let Some((first, rest)) = exprs.split_first() else { return then(self, found) };
        self.value(first, &mut |it, value| {
            let found = found.iter().cloned().chain([value]).collect();
            it.given(it.logic.truth(true), |it| it.values(rest, found, then))
        })
    }

    /// The operations that can give any type.
    fn choose(&mut self, expr: &Expr, then: Then<'_, 'a, Symbol>) -> Made {
        let known = match (&expr.op, &expr.args[..]) {
            (&Op::Param(index), _) => self.place.params[index].clone(),
            (&Op::Field(index), _) => Some(self.place.fields[index].clone()),
            (Op::Local(slot), _) => self.locals.get(slot).cloned(),
            (Op::Turn, _) => Some(Symbol::Int(self.place.turn.clone())),
            (Op::If, [condition, yes, no]) => {
                let holds = self.condition(condition)?;
                return self
                    .either(holds, &mut |it, holds| it.value(if holds { yes } else { no }, then));
            }
            (&Op::Let(slot), [value, body]) => {
                return self.bind(slot, value, &mut |it, ()| it.value(body, then));
            }
            (&Op::Member(index), [tuple]) => {
                return self.value(tuple, &mut |it, tuple| then(it, tuple.items()[index].clone()));
            }
            (Op::Index, [list, index]) => {
                return self.value(list, &mut |it, list| {
                    it.each_index(index, list.items().len(), &mut |it, at| {
                        then(it, list.items()[at].clone())
                    })
                });
            }
            _ => None,
        };
        let known = known.ok_or_else(|| self.unknown(expr))?;
        then(self, known)
    }

    pub fn bind(&mut self, slot: usize, value: &Expr, then: Then<'_, 'a, ()>) -> Made {
        self.value(value, &mut |it, value| {
            it.locals.insert(slot, value);
            then(it, ())
        })
    }

    /// For each value of an index into a list of `len`.
    pub fn each_index(&mut self, index: &Expr, len: usize, then: Then<'_, 'a, usize>) -> Made {
        self.int(index, &mut |it, at| {
            let last = len as i128 - 1;
            let is_inside = it.between(&0.into(), &at, &last.into())?;
            it.rule_out(&it.logic.not(&is_inside)?, index)?;
            it.union(at.low.max(0)..=at.high.min(last), &mut |it, value| {
                let is_it = it.compare(&at, Compare::Eq, &value.into())?;
                it.given(is_it, |it| then(it, value as usize))
            })
        })
    }

    /// Where `then` holds for some item of `source`.
    pub fn each(&mut self, source: &Expr, then: Then<'_, 'a, Symbol>) -> Made {
        match (&source.op, &source.args[..]) {
            (Op::Range | Op::Candidates, [low, high, ..]) => self.int(low, &mut |it, low| {
                it.int(high, &mut |it, high| it.each_between(&low, &high, source, then))
            }),
            (Op::For(slots), [inner, body]) => {
                self.each_bound(slots, inner, &mut |it, ()| it.each(body, then))
            }
            (Op::Filter, [condition, body]) => {
                let holds = self.condition(condition)?;
                self.given(holds, |it| it.each(body, then))
            }
            (Op::Yield, [item]) => self.value(item, then),
            (&Op::Let(slot), [value, body]) => {
                self.bind(slot, value, &mut |it, ()| it.each(body, then))
            }
            (Op::Concat, lists) => self.union(lists, &mut |it, list| it.each(list, then)),
            (Op::List, items) => self.union(items, &mut |it, item| it.value(item, then)),
            _ => self.value(source, &mut |it, list| it.union(list.items().to_vec(), then)),
        }
    }

    /// Likewise, with the item in the locals `slots`.
    pub fn each_bound(&mut self, slots: &[usize], source: &Expr, then: Then<'_, 'a, ()>) -> Made {
        self.each(source, &mut |it, item| {
            match slots {
                [slot] => _ = it.locals.insert(*slot, item),
                _ if item.items().len() != slots.len() => return it.never_reached(source),
                _ => it.locals.extend(slots.iter().copied().zip(item.items().iter().cloned())),
            }
            then(it, ())
        })
    }

    fn each_between(
        &mut self,
        low: &Int,
        high: &Int,
        range: &Expr,
        then: Then<'_, 'a, Symbol>,
    ) -> Made {
        if let (Some(low), Some(high)) = (low.as_constant(), high.as_constant())
            && high - low < LONGEST_SPELT_OUT
        {
            return self.union(low..=high, &mut |it, value| then(it, Symbol::Int(value.into())));
        }
        self.some_natural(|it, natural| {
            let item = if low.low >= 0 { natural } else { it.sum(low, 1, &natural, range)? };
            let is_inside = it.between(low, &item, high)?;
            it.looping.push(item.form.clone());
            let made =
                it.given(is_inside, |it| then(it, Symbol::Int(item.within(low.low, high.high))));
            it.looping.pop();
            made
        })
    }
}
