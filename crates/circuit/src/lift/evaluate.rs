//! Evaluates expressions with the position left open.
//!
//! It evaluates all that the interpreter could in any position that the layout holds, so where it
//! gets through, the rules have no fault in those.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::symbol::{Case, Item, Symbol};
use super::{Lifted, Stop};
use crate::layout::{Field, Layout, Shape, Site, Slot};
use crate::logic::{Bit, Change, Logic, Sum, Values};
use caniwin_core::runtime::numbers::clamped_index;
use caniwin_core::runtime::{Budget, Ticker};
use caniwin_lang::arithmetic::Compare;
use caniwin_lang::{Builtin, Expr, Instance, Op, State, Type, Value};

/// All that goes through the logic recurses.
const DEEPEST: usize = 100;
/// No collection is made longer than this.
pub const MOST_ITEMS: usize = 1 << 14;

pub struct Evaluator<'a> {
    pub logic: Logic,
    pub context: Context,
    pub instance: &'a Instance,
    pub layout: &'a Layout,
    /// A position of the right shape.
    pub sample: &'a State,
    pub turn: u8,
    pub fields: Vec<Symbol>,
    /// Of each slot of each field.
    pub contents: Vec<Vec<Symbol>>,
    pub locals: Vec<Symbol>,
    ticker: Ticker,
    budget: &'a Budget,
}

/// What is known wherever the interpreter would evaluate the present expression.
#[derive(Default)]
pub struct Context {
    /// All of these hold.
    pub path: Vec<Bit>,
    /// Those among them that test one site.
    pub tests: Vec<(Site, Values)>,
    /// The counters whose values a move has been split by.
    pub readings: Change,
    /// Whether the expression is part of a move, which can be split into several.
    pub is_in_move: bool,
    /// How much of the path leads to the present clause. The rest is from inside its expression.
    pub path_to_clause: usize,
    /// How often that move has been split.
    pub splits: usize,
}

pub type Flow = Lifted<ControlFlow<()>>;
/// It runs in the context where the item is present.
pub type Visit<'v, 'a> = dyn FnMut(&mut Evaluator<'a>, Item) -> Flow + 'v;

impl<'a> Evaluator<'a> {
    pub fn new(
        instance: &'a Instance,
        layout: &'a Layout,
        sample: &'a State,
        budget: &'a Budget,
    ) -> Self {
        let mut logic = Logic::new(layout);
        let contents: Vec<_> =
            layout.fields.iter().map(|it| open(it, layout, &mut logic)).collect();
        let fields = layout.fields.iter().zip(contents.clone()).map(assembled).collect();
        let locals = vec![Symbol::int(0); instance.program.locals];
        let (context, ticker) = Default::default();
        Self {
            logic,
            context,
            instance,
            layout,
            sample,
            turn: 0,
            fields,
            contents,
            locals,
            ticker,
            budget,
        }
    }

    pub fn count_work(&mut self) -> Lifted<()> {
        (self.logic.deepest <= DEEPEST).then_some(()).ok_or(Stop::TOO_LARGE)?;
        Ok(self.ticker.tick(self.logic.take_work(), self.budget)?)
    }

    pub fn bind(&mut self, slots: &[usize], item: Symbol) {
        match slots {
            [only] => self.locals[*only] = item,
            _ => {
                for (&slot, member) in slots.iter().zip(&*item.items()) {
                    self.locals[slot] = member.symbol.clone();
                }
            }
        }
    }

    pub fn condition(&mut self, expr: &Expr) -> Lifted<Bit> {
        let bit = self.symbol(expr)?.bit();
        Ok(self.narrowed_bit(bit))
    }

    pub fn sum(&mut self, expr: &Expr) -> Lifted<Sum> {
        let symbol = self.symbol(expr)?;
        self.logic.as_sum(&symbol)
    }

    pub fn fixed_number(&mut self, expr: &Expr) -> Lifted<i64> {
        let symbol = self.symbol(expr)?;
        self.number(symbol)
    }

    pub fn symbol(&mut self, expr: &Expr) -> Lifted<Symbol> {
        self.count_work()?;
        Ok(match (&expr.op, &expr.args[..]) {
            (Op::Arith(_), _) if let Some(known) = self.known_int(expr) => Symbol::int(known),
            (Op::Compare(op), [left, right])
                if let Some(left) = self.known_int(left)
                    && let Some(right) = self.known_int(right) =>
            {
                Symbol::Known(op.apply(left, right).into())
            }
            (Op::Const(value), _) => Symbol::Known(value.clone()),
            (Op::Param(index), _) => Symbol::Known(self.instance.params[*index].clone()),
            (Op::Turn, _) => Symbol::int(self.turn.into()),
            (Op::Field(field), _) => self.narrowed(self.fields[*field].clone()),
            (Op::Local(slot), _) => self.narrowed(self.locals[*slot].clone()),
            (Op::Let(slot), [value, body]) => {
                self.locals[*slot] = self.symbol(value)?;
                self.symbol(body)?
            }
            (Op::Not, [inner]) => Symbol::truth(!self.condition(inner)?),
            (Op::And | Op::Or, operands) => {
                Symbol::truth(self.connect(operands, expr.op == Op::Or)?)
            }
            (Op::If, [condition, then, otherwise]) => self.branch(condition, then, otherwise)?,
            (Op::Arith(op), [left, right]) => {
                let (left, right) = (self.symbol(left)?, self.symbol(right)?);
                self.logic.calculate(*op, &left, &right)?
            }
            (Op::Compare(op), [left, right]) => {
                let (first, second) = (self.symbol(left)?, self.symbol(right)?);
                Symbol::truth(match left.ty {
                    Type::Int => self.logic.compare(*op, &first, &second)?,
                    _ => {
                        self.logic.equal(&first, &second, &left.ty)?.negated_if(*op == Compare::Ne)
                    }
                })
            }
            (Op::Contains, [item, source]) => {
                let wanted = self.symbol(item)?;
                Symbol::truth(self.contains(source, &wanted)?)
            }
            (Op::Member(index), [tuple]) => {
                let member = self.symbol(tuple)?.items()[*index].symbol.clone();
                self.narrowed(member)
            }
            (Op::Index, [list, index]) => {
                let (list, index) = (self.symbol(list)?, self.symbol(index)?);
                let item = self.item(&list, &index, &expr.ty)?;
                self.narrowed(item)
            }
            (Op::Call(builtin), _) => self.call(*builtin, expr)?,
            (Op::ToSet, [source]) => self.set_of(source)?,
            (Op::Union | Op::Intersection | Op::Difference, [left, right]) => {
                let (left, right) = (self.symbol(left)?, self.symbol(right)?);
                let combine =
                    |logic: &mut Logic, first, second| combined(logic, &expr.op, first, second);
                Symbol::set(self.logic.by_members(&left, &right, combine))?
            }
            _ => Symbol::list(self.list(expr)?),
        })
    }

    /// Most of a move is arithmetic on loop variables, which needs no symbols. `None` for a fault too.
    fn known_int(&self, expr: &Expr) -> Option<i64> {
        match (&expr.op, &expr.args[..]) {
            (Op::Const(value), _) => value.as_int(),
            (Op::Param(index), _) => self.instance.params[*index].as_int(),
            (Op::Local(slot), _) => self.locals[*slot].known()?.as_int(),
            (Op::Arith(op), [left, right]) => {
                op.apply(self.known_int(left)?, self.known_int(right)?).ok()
            }
            (Op::Call(Builtin::Abs), [inner]) => self.known_int(inner)?.checked_abs(),
            _ => None,
        }
    }

    fn list(&mut self, expr: &Expr) -> Lifted<Vec<Item>> {
        let sure = |symbols: Vec<Symbol>| symbols.into_iter().map(Item::sure).collect();
        let items: Vec<Item> = match (&expr.op, &expr.args[..]) {
            (Op::List | Op::Tuple, items) => {
                sure(items.iter().map(|item| self.symbol(item)).collect::<Lifted<_>>()?)
            }
            (Op::Concat, pieces) => {
                pieces.iter().map(|piece| self.collect(piece)).collect::<Lifted<Vec<_>>>()?.concat()
            }
            (Op::Reversed, [list]) => self.collect(list)?.into_iter().rev().collect(),
            (Op::Repeat, [list, times]) => {
                let (items, times) =
                    (self.collect(list)?, clamped_index(self.fixed_number(times)?));
                let len = items.len().saturating_mul(times).min(MOST_ITEMS + 1);
                items.iter().cycle().take(len).cloned().collect()
            }
            (Op::Slice, [list, from, to]) => {
                let items = self.symbol(list)?.sure_items()?;
                let [from, to] =
                    [self.fixed_number(from)?, self.fixed_number(to)?].map(clamped_index);
                sure(items.into_iter().take(to).skip(from).collect())
            }
            (Op::Without, [list, index]) => {
                let (mut items, index) =
                    (self.symbol(list)?.sure_items()?, self.fixed_number(index)?);
                items.remove(place_among(items.len(), index)?);
                sure(items)
            }
            (Op::Unpack, [row]) => {
                let items = self.symbol(row)?.sure_items()?;
                let fits = matches!(&expr.ty, Type::Tuple(types) if types.len() == items.len());
                sure(fits.then_some(items).ok_or(Stop::MAY_FAIL)?)
            }
            _ => self.collect(expr)?,
        };
        self.logic.steps += items.len();
        (items.len() <= MOST_ITEMS).then_some(items).ok_or(Stop::TOO_LARGE)
    }

    /// An `or` if `decisive` is true, and else an `and`.
    fn connect(&mut self, operands: &[Expr], decisive: bool) -> Lifted<Bit> {
        let mut goes_on = Bit::TRUE;
        for operand in operands {
            if goes_on != Bit::FALSE {
                let own = self.assuming(goes_on, |it| it.condition(operand))?;
                goes_on = self.logic.and(goes_on, own.negated_if(decisive));
            }
        }
        Ok(goes_on.negated_if(decisive))
    }

    fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Lifted<Symbol> {
        let condition = self.condition(condition)?;
        if condition.is_known() {
            return self.symbol(if condition == Bit::TRUE { then } else { otherwise });
        }
        let first = self.assuming(condition, |it| it.symbol(then))?;
        let second = self.assuming(!condition, |it| it.symbol(otherwise))?;
        self.logic.select(condition, [&first, &second], &then.ty)
    }

    fn item(&mut self, list: &Symbol, index: &Symbol, ty: &Type) -> Lifted<Symbol> {
        let is_sure = |item: &Item| item.present == Bit::TRUE;
        match (list, index.known().map(Value::int)) {
            (Symbol::Known(list), Some(index)) => {
                return Ok(Symbol::Known(
                    list.items()[place_among(list.items().len(), index)?].clone(),
                ));
            }
            (Symbol::Items(items), Some(index)) if items.iter().all(is_sure) => {
                return Ok(items[place_among(items.len(), index)?].symbol.clone());
            }
            _ => self.split_by_counter(index)?,
        }
        let (mut before, mut options) = (Sum::default(), Vec::new());
        for Item { present, symbol } in list.items().iter().cloned() {
            let is_next =
                self.logic.compare(Compare::Eq, index, &Symbol::of_sum(before.clone()))?;
            let chosen = self.logic.and(present, is_next);
            options.push(Item { present: self.narrowed_bit(chosen), symbol });
            before = before.plus(1, &self.logic.flag(present));
            self.count_work()?;
        }
        for (op, limit) in [(Compare::Lt, Sum::default()), (Compare::Ge, before)] {
            let is_outside = self.logic.compare(op, index, &Symbol::of_sum(limit))?;
            self.rule_out(is_outside)?;
        }
        options.retain(|option| option.present != Bit::FALSE);
        let last = options.pop().ok_or(Stop::MAY_FAIL)?.symbol;
        options
            .iter()
            .try_rfold(last, |rest, it| self.logic.select(it.present, [&it.symbol, &rest], ty))
    }

    fn contains(&mut self, source: &Expr, wanted: &Symbol) -> Lifted<Bit> {
        match (&source.op, &source.args[..], wanted.known()) {
            (Op::Range | Op::Candidates, [low, high, ..], _) => {
                let ends = [self.symbol(low)?, self.symbol(high)?];
                self.is_between(wanted, &ends)
            }
            // A member is looked up in each set by itself, rather than in all that they make.
            (Op::Union | Op::Intersection | Op::Difference, [left, right], _) => {
                let (first, second) = (self.contains(left, wanted)?, self.contains(right, wanted)?);
                Ok(combined(&mut self.logic, &source.op, first, second))
            }
            (_, _, Some(member)) if source.ty == Type::Set => {
                let items = self.symbol(source)?.items();
                let place =
                    items.binary_search_by_key(&member.as_int(), |it| it.symbol.known()?.as_int());
                Ok(place.map_or(Bit::FALSE, |place| self.narrowed_bit(items[place].present)))
            }
            _ => self.exists(source, |it, item| it.logic.equal(wanted, item, source.item_type())),
        }
    }

    fn is_between(&mut self, number: &Symbol, [low, high]: &[Symbol; 2]) -> Lifted<Bit> {
        let above = self.logic.compare(Compare::Ge, number, low)?;
        let below = self.logic.compare(Compare::Le, number, high)?;
        Ok(self.logic.and(above, below))
    }

    /// Where some item passes `test`. Like the interpreter, it stops at one that surely does.
    pub fn exists(
        &mut self,
        source: &Expr,
        test: impl Fn(&mut Self, &Symbol) -> Lifted<Bit>,
    ) -> Lifted<Bit> {
        let mut parts = Vec::new();
        let _ = self.each(source, Bit::TRUE, &mut |it, Item { present, symbol }| {
            let passes = test(it, &symbol)?;
            parts.push(it.logic.and(present, passes));
            Ok(if parts.last() == Some(&Bit::TRUE) { Break(()) } else { Continue(()) })
        })?;
        Ok(self.logic.exists(parts))
    }

    fn set_of(&mut self, source: &Expr) -> Lifted<Symbol> {
        let mut members = BTreeMap::<i64, Bit>::new();
        for Item { present, mut symbol } in self.collect(source)? {
            // A move for each member that it may name has a simpler effect.
            if source.op == Op::List && self.context.is_in_move {
                symbol = Symbol::int(self.number(symbol)?);
            }
            for case in self.logic.cases(&symbol)?.iter() {
                let here = self.logic.and(present, case.when);
                let own = members.entry(case.value).or_insert(Bit::FALSE);
                *own = self.logic.or(*own, here);
            }
        }
        Symbol::set(members)
    }

    pub fn collect(&mut self, source: &Expr) -> Lifted<Vec<Item>> {
        let mut items = Vec::new();
        let _ = self.each(source, Bit::TRUE, &mut |_, item| {
            items.push(item);
            if items.len() > MOST_ITEMS { Err(Stop::TOO_LARGE) } else { Ok(Continue(())) }
        })?;
        Ok(items)
    }

    /// Visits each item that can be there. `guard` is assumed already, and is part of what is `present`.
    fn each(&mut self, source: &Expr, guard: Bit, visit: &mut Visit<'_, 'a>) -> Flow {
        match (&source.op, &source.args[..]) {
            (Op::For(slots), [outer, body]) => self.each(outer, guard, &mut |it, item| {
                it.bind(slots, item.symbol);
                it.each(body, item.present, visit)
            }),
            (Op::Filter, [condition, body]) => {
                let condition = self.condition(condition)?;
                self.provided(guard, condition, |it, guard| it.each(body, guard, visit))
            }
            (Op::Yield, [item]) => {
                let symbol = self.symbol(item)?;
                visit(self, Item { present: guard, symbol })
            }
            (Op::Let(slot), [value, body]) => {
                self.locals[*slot] = self.symbol(value)?;
                self.each(body, guard, visit)
            }
            (Op::Range | Op::Candidates, [low, high, ..]) => {
                let ends = [self.symbol(low)?, self.symbol(high)?];
                let items = self.range(&ends)?;
                self.walk(&items, guard, visit)
            }
            _ => {
                let items = self.symbol(source)?.items();
                self.walk(&items, guard, visit)
            }
        }
    }

    fn range(&mut self, ends: &[Symbol; 2]) -> Lifted<Vec<Item>> {
        let [low, high] = [self.logic.as_sum(&ends[0])?, self.logic.as_sum(&ends[1])?];
        let (low, high) = (self.logic.range(&low).low, self.logic.range(&high).high);
        (high - low < MOST_ITEMS as i64).then_some(()).ok_or(Stop::TOO_LARGE)?;
        let item = |symbol| Ok(Item { present: self.is_between(&symbol, ends)?, symbol });
        (low..=high).map(Symbol::int).map(item).collect()
    }

    fn walk(&mut self, items: &[Item], guard: Bit, visit: &mut Visit<'_, 'a>) -> Flow {
        for Item { present, symbol } in items.iter().cloned() {
            self.count_work()?;
            let own = self.narrowed_bit(present);
            if self
                .provided(guard, own, |it, present| visit(it, Item { present, symbol }))?
                .is_break()
            {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    /// Runs `job` with both conditions, unless they exclude each other.
    fn provided(
        &mut self,
        guard: Bit,
        further: Bit,
        job: impl FnOnce(&mut Self, Bit) -> Flow,
    ) -> Flow {
        match self.logic.and(guard, further) {
            Bit::FALSE => Ok(Continue(())),
            both => self.assuming(further, |it| job(it, both)),
        }
    }
}

/// Whether what an operation makes of two sets has a number, from whether they have.
fn combined(logic: &mut Logic, op: &Op, first: Bit, second: Bit) -> Bit {
    match op {
        Op::Union => logic.or(first, second),
        _ => logic.and(first, second.negated_if(*op == Op::Difference)),
    }
}

pub fn place_among(len: usize, index: i64) -> Lifted<usize> {
    usize::try_from(index).ok().filter(|&place| place < len).ok_or(Stop::MAY_FAIL)
}

/// What each slot of a field holds in the present position.
fn open(field: &Field, layout: &Layout, logic: &mut Logic) -> Vec<Symbol> {
    let content = |slot: &Slot| match *slot {
        Slot::Counter(counter) => Symbol::of_sum(logic.counter(counter)),
        Slot::Site(site) if matches!(field.shape, Shape::Set | Shape::Truth) => {
            Symbol::Truth(logic.holds(site, 0b10))
        }
        Slot::Site(site) => {
            let values = layout.strips[site.strip].values.iter().zip(0u32..);
            let case =
                |(&value, which): (&i64, u32)| Case { when: logic.holds(site, 1 << which), value };
            let cases: Vec<_> = values.map(case).collect();
            logic.by_cases(cases)
        }
    };
    field.slots.iter().map(content).collect()
}

/// A field, from what its slots hold.
fn assembled((field, mut contents): (&Field, Vec<Symbol>)) -> Symbol {
    match &field.shape {
        Shape::Number | Shape::Truth => contents.remove(0),
        Shape::List => Symbol::sure_list(contents),
        Shape::Rows(widths) => {
            let mut rest = contents.into_iter();
            Symbol::sure_list(widths.iter().map(|&it| Symbol::sure_list(rest.by_ref().take(it))))
        }
        Shape::Set => {
            let member = |(has, &number): (&Symbol, &i64)| Item {
                present: has.bit(),
                symbol: Symbol::int(number),
            };
            Symbol::Items(contents.iter().zip(&field.members).map(member).collect())
        }
    }
}
