//! Evaluates expressions with the cells left open.
//!
//! It evaluates all that the interpreter could in any position of the current case, so where it
//! meets no fault the rules have none. An operation with no rule here gets plain values, case by
//! case, and the interpreter computes it.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::condition::Condition;
use super::symbol::{Case, Guarded, Progress, Stuck, Symbol, Total, combine_sets};
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_core::runtime::{Budget, Ticker, Work};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Builtin, Expr, Machine, Op, State, Type, Value};

const WORK_PER_OPERATION: Work = 60;
/// No collection that depends on the cells is made longer than this.
const MOST_ITEMS: usize = 1 << 14;

pub struct Evaluator {
    pub case: Case,
    pub fields: Vec<Symbol>,
    /// A position of the right shape, with the player who is to move.
    pub sample: State,
    /// The locals that depend on cells. The machine holds the others.
    locals: Vec<Option<Symbol>>,
    machine: Machine,
    ticker: Ticker,
    budget: Budget,
}

type Visit<'a> = dyn FnMut(&mut Evaluator, Guarded) -> Progress<ControlFlow<()>> + 'a;

impl Evaluator {
    pub fn new(machine: Machine, case: Case, sample: State, budget: &Budget) -> Self {
        let locals = vec![None; machine.instance.program.locals];
        Self {
            case,
            fields: Vec::new(),
            sample,
            locals,
            machine,
            ticker: Ticker::default(),
            budget: budget.clone(),
        }
    }

    pub fn spend(&mut self, operations: usize) -> Progress<()> {
        Ok(self.ticker.tick(operations as Work * WORK_PER_OPERATION, &self.budget)?)
    }

    pub fn bind(&mut self, slots: &[usize], item: Symbol) {
        match (slots, item) {
            (&[slot], Symbol::Known(value)) => {
                self.machine.bind(slot, value);
                self.locals[slot] = None;
            }
            (&[slot], symbol) => self.locals[slot] = Some(symbol),
            (_, tuple) => slots
                .iter()
                .zip(&*tuple.items())
                .for_each(|(&slot, member)| self.bind(&[slot], member.item.clone())),
        }
    }

    fn depends_on_cells(&self, expr: &Expr) -> bool {
        match (&expr.op, &expr.args[..]) {
            (Op::Field(_), _) => true,
            (Op::Local(slot), _) => self.locals[*slot].is_some(),
            (Op::Call(builtin), [Expr { op: Op::Field(_), .. }, others @ ..])
                if builtin.definition().reads_only_shape =>
            {
                others.iter().any(|other| self.depends_on_cells(other))
            }
            (_, args) => args.iter().any(|arg| self.depends_on_cells(arg)),
        }
    }

    pub fn condition(&mut self, expr: &Expr) -> Progress<Condition> {
        Ok(self.symbol(expr)?.condition().under(&self.case.allowed))
    }

    pub fn number(&mut self, expr: &Expr) -> Progress<i64> {
        let symbol = self.symbol(expr)?;
        self.case.number(&symbol)
    }

    pub fn symbol(&mut self, expr: &Expr) -> Progress<Symbol> {
        self.spend(1)?;
        if !self.depends_on_cells(expr) {
            return Ok(Symbol::Known(self.machine.evaluate(&self.sample, expr)?));
        }
        Ok(match (&expr.op, &expr.args[..]) {
            (Op::Field(field), _) => self.fields[*field].clone(),
            (Op::Local(slot), _) => self.locals[*slot].clone().ok_or(Stuck::Unfit)?,
            (Op::Let(slot), [value, body]) => {
                let value = self.symbol(value)?;
                self.bind(&[*slot], value);
                self.symbol(body)?
            }
            (Op::Not, [inner]) => Symbol::Truth(self.condition(inner)?.negated()),
            (Op::And | Op::Or, operands) => {
                Symbol::Truth(self.connect(operands, expr.op == Op::Or)?)
            }
            (Op::If, [condition, then, otherwise]) => self.choose(condition, then, otherwise)?,
            (Op::Arith(op), [left, right]) => {
                let (left, right) = (self.symbol(left)?, self.symbol(right)?);
                self.case.arith(*op, &left, &right)?
            }
            (Op::Compare(op), [left, right])
                if left.ty == Type::Int || matches!(op, Compare::Eq | Compare::Ne) =>
            {
                let (first, second) = (self.symbol(left)?, self.symbol(right)?);
                Symbol::Truth(match op {
                    _ if left.ty == Type::Int => self.case.compare(*op, &first, &second)?,
                    Compare::Eq => self.case.equal(&first, &second, &left.ty)?,
                    _ => self.case.equal(&first, &second, &left.ty)?.negated(),
                })
            }
            (Op::Contains, [item, source]) => Symbol::Truth(self.contains(item, source)?),
            (Op::List | Op::Tuple, items) => Symbol::list(
                items
                    .iter()
                    .map(|item| self.symbol(item))
                    .collect::<Progress<Vec<_>>>()?
                    .into_iter(),
            ),
            (Op::For(_), _) => Symbol::Items(self.collect(expr)?.into()),
            (Op::Concat, pieces) => Symbol::Items(
                pieces
                    .iter()
                    .map(|piece| self.collect(piece))
                    .collect::<Progress<Vec<_>>>()?
                    .concat()
                    .into(),
            ),
            (Op::Reversed, [list]) => {
                Symbol::Items(self.collect(list)?.into_iter().rev().collect())
            }
            (Op::Member(index), [tuple]) => self.symbol(tuple)?.items()[*index].item.clone(),
            (Op::Index, [list, index]) => {
                let (list, index) = (self.symbol(list)?, self.number(index)?);
                self.item(&list, index)?
            }
            (Op::Slice, [list, from, to]) => {
                let list = self.symbol(list)?;
                let [from, to] = [self.number(from)?, self.number(to)?].map(clamped_index);
                Symbol::list(self.case.definite(&list)?.into_iter().take(to).skip(from))
            }
            (Op::ToSet, [source]) => self.set_of(source)?,
            (Op::Union | Op::Intersection | Op::Difference, [left, right]) => {
                let (left, right) = (self.symbol(left)?, self.symbol(right)?);
                let set = combine_sets(&left, &right, |first, second| match expr.op {
                    Op::Union => first.or(second),
                    Op::Intersection => first.and(second),
                    _ => first.and(second.negated()),
                });
                self.spend(set.len())?;
                Symbol::Items(set)
            }
            (Op::Call(builtin), _) => self.call(*builtin, expr)?,
            _ => self.by_cases(expr)?,
        })
    }

    /// Hands the operation to the interpreter, with its arguments as they are in this case.
    fn by_cases(&mut self, expr: &Expr) -> Progress<Symbol> {
        let mut constants = Vec::new();
        for (place, arg) in expr.args.iter().enumerate() {
            if place == 0
                && matches!((&expr.op, &arg.op), (Op::Call(builtin), Op::Field(_)) if builtin.definition().reads_only_shape)
            {
                constants.push(arg.clone());
                continue;
            }
            let symbol = self.symbol(arg)?;
            constants.push(Expr::new(
                Op::Const(self.case.value(&symbol, &arg.ty)?),
                [],
                arg.ty.clone(),
                arg.span,
            ));
        }
        let op = if expr.op == Op::Candidates { Op::Range } else { expr.op.clone() };
        Ok(Symbol::Known(
            self.machine
                .evaluate(&self.sample, &Expr::new(op, constants, expr.ty.clone(), expr.span))?,
        ))
    }

    /// An `or` if `decisive` is true, and else an `and`.
    fn connect(&mut self, operands: &[Expr], decisive: bool) -> Progress<Condition> {
        let mut parts = Vec::new();
        for operand in operands {
            match self.condition(operand)? {
                Condition::Known(known) if known == decisive => {
                    return Ok(Condition::Known(decisive));
                }
                part => parts.push(part),
            }
        }
        Ok(if decisive { Condition::any(parts) } else { Condition::all(parts) })
    }

    fn choose(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Progress<Symbol> {
        let condition = self.condition(condition)?;
        match (&condition, &then.ty) {
            (Condition::Known(_), _) => {}
            (_, Type::Bool) => {
                let (then, otherwise) = (self.condition(then)?, self.condition(otherwise)?);
                return Ok(Symbol::Truth(
                    condition.negated().and(otherwise).or(condition.and(then)),
                ));
            }
            (&Condition::Cell(literal), Type::Int) => {
                if let (Ok(then), Ok(otherwise)) = (self.symbol(then), self.symbol(otherwise))
                    && let (Some((first, then)), Some((second, otherwise))) =
                        (then.by_cell(), otherwise.by_cell())
                    && first.into_iter().chain(second).all(|cell| cell == literal.cell)
                {
                    let chosen = |index: usize| {
                        if literal.values >> index & 1 == 1 {
                            then[index]
                        } else {
                            otherwise[index]
                        }
                    };
                    return Ok(Symbol::OfCell {
                        cell: literal.cell,
                        numbers: std::array::from_fn(chosen),
                    });
                }
            }
            _ => {}
        }
        self.symbol(if self.case.decide(&condition)? { then } else { otherwise })
    }

    /// Only the guards up to the item need deciding.
    fn item(&self, list: &Symbol, index: i64) -> Progress<Symbol> {
        let mut left = usize::try_from(index).or(Err(Stuck::Unfit))?;
        if let Symbol::Known(list) = list {
            return list.items().get(left).cloned().map(Symbol::Known).ok_or(Stuck::Unfit);
        }
        for Guarded { guard, item } in &*list.items() {
            if *guard == Condition::TRUE || self.case.decide(guard)? {
                let Some(fewer) = left.checked_sub(1) else { return Ok(item.clone()) };
                left = fewer;
            }
        }
        Err(Stuck::Unfit)
    }

    fn contains(&mut self, item: &Expr, source: &Expr) -> Progress<Condition> {
        let wanted = self.symbol(item)?;
        // A member is looked up in each set by itself, rather than in all of their union.
        if let (Op::Union, Symbol::Known(value)) = (&source.op, &wanted) {
            let item = Expr::new(Op::Const(value.clone()), [], item.ty.clone(), item.span);
            return Ok(self
                .contains(&item, &source.args[0])?
                .or(self.contains(&item, &source.args[1])?));
        } else if let (Type::Set, Symbol::Known(value)) = (&source.ty, &wanted) {
            let members = self.symbol(source)?.items();
            let place = members.binary_search_by_key(&value.int(), super::symbol::member);
            return Ok(place.map_or(Condition::Known(false), |place| members[place].guard.clone()));
        }
        self.exists(source, |evaluator, item_found| {
            evaluator.case.equal(&wanted, item_found, &item.ty)
        })
    }

    /// Where some item passes `test`. Like the interpreter, it stops at one that surely does.
    fn exists(
        &mut self,
        source: &Expr,
        test: impl Fn(&Self, &Symbol) -> Progress<Condition>,
    ) -> Progress<Condition> {
        let mut parts = Vec::new();
        let _ =
            self.each(source, &Condition::TRUE, &mut |evaluator, Guarded { guard, item }| {
                parts.push(guard.and(test(evaluator, &item)?).under(&evaluator.case.allowed));
                Ok(if parts.last() == Some(&Condition::TRUE) { Break(()) } else { Continue(()) })
            })?;
        Ok(Condition::any(parts))
    }

    fn set_of(&mut self, source: &Expr) -> Progress<Symbol> {
        let mut members = BTreeMap::<i64, Condition>::new();
        for Guarded { guard, item } in self.collect(source)? {
            let member = self.case.number(&item)?;
            Value::set_of([member]).map_err(|_| Stuck::Unfit)?;
            let guard = members.remove(&member).into_iter().fold(guard, Condition::or);
            members.insert(member, guard);
        }
        Ok(Symbol::Items(
            members
                .into_iter()
                .map(|(member, guard)| Guarded { guard, item: Symbol::int(member) })
                .collect(),
        ))
    }

    fn call(&mut self, builtin: Builtin, call: &Expr) -> Progress<Symbol> {
        let source = &call.args[0];
        Ok(match builtin {
            Builtin::Any => Symbol::Truth(self.exists(source, |_, item| Ok(item.condition()))?),
            Builtin::All => Symbol::Truth(
                self.exists(source, |_, item| Ok(item.condition().negated()))?.negated(),
            ),
            Builtin::Len => self.add_up(source, |_, _| Ok(Symbol::int(1)))?,
            Builtin::Sum => self.add_up(source, |_, item| Ok(item.clone()))?,
            Builtin::Count => {
                let wanted = self.symbol(&call.args[1])?;
                self.add_up(source, |case, item| {
                    case.equal(item, &wanted, source.item_type()).map(Symbol::Truth)
                })?
            }
            Builtin::Min | Builtin::Max => {
                let mut items = Vec::new();
                for guarded in self.collect(source)? {
                    items.push((self.case.number(&guarded.item)?, guarded));
                }
                items.sort_by_key(
                    |&(number, _)| if builtin == Builtin::Min { number } else { !number },
                );
                self.item(
                    &Symbol::Items(items.into_iter().map(|(_, guarded)| guarded).collect()),
                    0,
                )?
            }
            Builtin::WrittenItems | Builtin::WrittenCells => self.written(builtin, call)?,
            _ => self.by_cases(call)?,
        })
    }

    /// The function itself shows where each value goes, on a whole that numbers its own items.
    fn written(&mut self, builtin: Builtin, call: &Expr) -> Progress<Symbol> {
        let (mut arguments, mut numbered) = (Vec::new(), Vec::new());
        for (place, arg) in call.args.iter().enumerate() {
            let symbol = self.symbol(arg)?;
            arguments.push(match place {
                0 | 2 => self.numbering(&symbol, &arg.ty, &mut numbered)?,
                _ => self.case.value(&symbol, &arg.ty)?,
            });
        }
        fn restored(numbers: &Value, numbered: &[Symbol]) -> Symbol {
            match numbers {
                Value::List(items) => Symbol::list(items.iter().map(|it| restored(it, numbered))),
                number => numbered[number.int() as usize].clone(),
            }
        }
        Ok(restored(&builtin.apply(&arguments).or(Err(Stuck::Unfit))?, &numbered))
    }

    /// `symbol` with each integer replaced by the place that it gets in `numbered`.
    fn numbering(&self, symbol: &Symbol, ty: &Type, numbered: &mut Vec<Symbol>) -> Progress<Value> {
        let Type::List(item_type) = ty else {
            numbered.push(symbol.clone());
            return Ok(Value::Int(numbered.len() as i64 - 1));
        };
        let items = self.case.definite(symbol)?;
        items.iter().map(|item| self.numbering(item, item_type, numbered)).collect()
    }

    fn add_up(
        &mut self,
        source: &Expr,
        term: impl Fn(&Case, &Symbol) -> Progress<Symbol>,
    ) -> Progress<Symbol> {
        let mut total = Total::default();
        for Guarded { guard, item } in self.collect(source)? {
            total.add(&self.case.total(&term(&self.case, &item)?)?, 1, &guard)?;
        }
        Ok(if total.terms.is_empty() { Symbol::int(total.constant) } else { Symbol::Total(total) })
    }

    pub fn collect(&mut self, source: &Expr) -> Progress<Vec<Guarded>> {
        let mut items = Vec::new();
        let _ = self.each(source, &Condition::TRUE, &mut |_, item| {
            items.push(item);
            if items.len() > MOST_ITEMS { Err(Stuck::Unfit) } else { Ok(Continue(())) }
        })?;
        Ok(items)
    }

    /// Visits each item that can be there where `guard` holds.
    fn each(
        &mut self,
        source: &Expr,
        guard: &Condition,
        visit: &mut Visit,
    ) -> Progress<ControlFlow<()>> {
        match (&source.op, &source.args[..]) {
            (Op::For(slots), [outer, body]) => {
                self.each(outer, guard, &mut |evaluator, Guarded { guard, item }| {
                    evaluator.bind(slots, item);
                    evaluator.each(body, &guard, visit)
                })
            }
            (Op::Filter, [condition, body]) => {
                match guard.clone().and(self.condition(condition)?) {
                    Condition::Known(false) => Ok(Continue(())),
                    guard => self.each(body, &guard, visit),
                }
            }
            (Op::Yield, [item]) => {
                let item = self.symbol(item)?;
                visit(self, Guarded { guard: guard.clone(), item })
            }
            (Op::Let(slot), [value, body]) => {
                let value = self.symbol(value)?;
                self.bind(&[*slot], value);
                self.each(body, guard, visit)
            }
            (Op::Range | Op::Candidates, [low, high, ..]) => {
                let (low, high) = (self.number(low)?, self.number(high)?);
                (high.saturating_sub(low) < MOST_ITEMS as i64).then_some(()).ok_or(Stuck::Unfit)?;
                self.walk((low..=high).map(Symbol::int).map(Guarded::always), guard, visit)
            }
            _ => {
                let items = self.symbol(source)?.items();
                self.walk(items.iter().cloned(), guard, visit)
            }
        }
    }

    fn walk(
        &mut self,
        items: impl Iterator<Item = Guarded>,
        guard: &Condition,
        visit: &mut Visit,
    ) -> Progress<ControlFlow<()>> {
        for Guarded { guard: own, item } in items {
            self.spend(1)?;
            let guard = guard.clone().and(own.under(&self.case.allowed));
            if guard != Condition::Known(false) && visit(self, Guarded { guard, item })?.is_break()
            {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }
}
