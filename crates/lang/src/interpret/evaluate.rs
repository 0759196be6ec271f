//! Evaluates expressions.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::running_sums::RunningSums;
use crate::Fault;
use crate::arithmetic::{Compare, Computed};
use crate::diagnostic::{Diagnostic, Span};
use crate::value::set::SetBuilder;
use crate::{
    Builtin, Expr, Interval, MOST_ITEMS, Mistake, Notation, Op, Program, Type, Value, show_bindings,
};
use caniwin_core::runtime::{Budget, Error, Result, Ticker, Work, numbers};

/// One round of a loop, with a typical body.
const WORK_PER_ITEM: Work = 100;
/// Fewer take too little memory to count.
const FEW_ITEMS: u64 = 1 << 12;

pub(super) type Flow = Result<ControlFlow<()>>;

/// What names stand for while expressions are evaluated.
pub(crate) struct Scope<'a> {
    pub program: &'a Program,
    pub params: &'a [Value],
    pub fields: &'a [Value],
    pub turn: u8,
    pub locals: &'a mut [Value],
    /// The loop variables of the move being tried, for messages.
    pub variables: &'a [(std::sync::Arc<str>, usize)],
    pub budget: &'a Budget,
    pub ticker: &'a mut Ticker,
    /// Without them, every sum is added up as it is written.
    pub running_sums: Option<&'a mut RunningSums>,
}

/// What an index points into, for messages.
#[derive(Clone, Copy)]
pub(super) enum Within<'a> {
    Whole(&'a Op),
    /// An item of this.
    Row(&'a Op),
}

impl<'a> Within<'a> {
    fn of(list: &'a Expr) -> Self {
        if list.op == Op::Index { Self::Row(&list.args[0].op) } else { Self::Whole(&list.op) }
    }
}

impl Scope<'_> {
    /// A run-time error, with the place in the rules and the position.
    #[cold]
    pub fn fault(&self, span: Span, mistake: Mistake) -> Error {
        self.located(span.error(mistake))
    }

    #[cold]
    pub fn failed(&self, span: Span, fault: Fault) -> Error {
        self.fault(span, Mistake::Failed(fault)).with_code(fault.code())
    }

    #[cold]
    fn located(&self, diagnostic: Diagnostic) -> Error {
        let program = self.program;
        let known = program.params().zip(self.params).chain(program.fields().zip(self.fields));
        let mut place = show_bindings(known);
        if program.uses_turn {
            place += &format!(", turn = {}", self.turn);
        }
        for (index, (name, slot)) in self.variables.iter().enumerate() {
            place += &format!(
                "{} {name} = {:#}",
                if index == 0 { ", with" } else { "," },
                self.locals[*slot]
            );
        }
        let error = program.render(diagnostic);
        if place.is_empty() { error } else { error.with_note(format_args!("at {place}")) }
    }

    #[inline]
    pub fn checked<T>(&self, expr: &Expr, result: Computed<T>) -> Result<T> {
        result.map_err(|fault| self.failed(expr.span, fault))
    }

    pub fn test(&mut self, expr: &Expr) -> Result<bool> {
        Ok(self.int(expr)? != 0)
    }

    /// An integer, or a boolean as 1 or 0.
    pub fn int(&mut self, expr: &Expr) -> Result<i64> {
        let args = &expr.args[..];
        Ok(match &expr.op {
            Op::Const(value) => value.int(),
            Op::Param(index) => self.params[*index].int(),
            Op::Field(index) => self.fields[*index].int(),
            Op::Local(slot) => self.locals[*slot].int(),
            Op::Turn => self.turn.into(),
            Op::Not => 1 - self.int(&args[0])?,
            Op::Arith(op) => {
                let (left, right) = (self.int(&args[0])?, self.int(&args[1])?);
                self.checked(expr, op.apply(left, right))?
            }
            Op::Call(builtin) => self.call_for_int(*builtin, expr)?,
            Op::Compare(op) if args[0].ty == Type::Int => {
                op.apply(self.int(&args[0])?, self.int(&args[1])?).into()
            }
            Op::Compare(op) => {
                ((self.value(&args[0])? == self.value(&args[1])?) == (*op == Compare::Eq)).into()
            }
            Op::And | Op::Or => {
                let decisive = i64::from(expr.op == Op::Or);
                for arg in args {
                    if self.int(arg)? == decisive {
                        return Ok(decisive);
                    }
                }
                1 - decisive
            }
            Op::Contains => {
                let item = self.value(&args[0])?;
                self.contains(&args[1], &item)?.into()
            }
            _ => self.choose(expr)?.int(),
        })
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        match (&expr.op, &expr.ty) {
            (_, Type::Int) => self.int(expr).map(Value::Int),
            (_, Type::Bool) => self.test(expr).map(Value::Bool),
            (Op::Const(value), _) => Ok(value.clone()),
            (Op::Param(index), _) => Ok(self.params[*index].clone()),
            (Op::Field(index), _) => Ok(self.fields[*index].clone()),
            (Op::Local(slot), _) => Ok(self.locals[*slot].clone()),
            (Op::If | Op::Let(_) | Op::Index | Op::Member(_), _) => self.choose(expr),
            (Op::Call(builtin), _) => self.call(*builtin, expr),
            (_, Type::Set) => self.set(expr),
            _ => self.list(expr).map(|items| Value::List(items.into())),
        }
    }

    /// The operations that can give any type.
    fn choose(&mut self, expr: &Expr) -> Result<Value> {
        let first = self.value(&expr.args[0])?;
        match expr.op {
            Op::If => self.value(&expr.args[2 - first.int() as usize]),
            Op::Let(slot) => {
                self.locals[slot] = first;
                self.value(&expr.args[1])
            }
            Op::Member(index) => Ok(first.items()[index].clone()),
            _ => {
                let within = Within::of(&expr.args[0]);
                let index = self.index(&expr.args[1], first.items().len(), within, expr.span)?;
                Ok(first.items()[index].clone())
            }
        }
    }

    pub(super) fn index(
        &mut self,
        index: &Expr,
        len: usize,
        within: Within,
        span: Span,
    ) -> Result<usize> {
        let index = self.int(index)?;
        let inside = usize::try_from(index).ok().filter(|&index| index < len);
        inside.ok_or_else(|| self.out_of_range(index, len, within, span))
    }

    #[cold]
    fn out_of_range(&self, index: i64, len: usize, within: Within, span: Span) -> Error {
        let plain = Mistake::OutOfRange(index, len);
        let (declared, line, measure) = match within {
            Within::Whole(list) => (self.program.declaration_named_by(list), "row", "height"),
            Within::Row(rows) => (self.program.declaration_named_by(rows), "column", "width"),
        };
        let Some(rows) = declared.filter(|declared| declared.ty == Type::rows()) else {
            return self.fault(span, plain);
        };
        let cause = match rows.notation == Notation::Board {
            true => Mistake::OffTheBoard(line, index, measure, len),
            false => plain,
        };
        let help = format!("test a cell first, with `inside({}, r, c)`", rows.name);
        self.located(span.error(cause).help(help))
    }

    fn set(&mut self, expr: &Expr) -> Result<Value> {
        if expr.op == Op::ToSet {
            let (mut set, mut approved) = (SetBuilder::default(), FEW_ITEMS as usize);
            self.visit_all(&expr.args[0], |scope, item| {
                if set.size() > approved {
                    approved *= 2;
                    scope.afford(approved as u64)?;
                }
                match set.insert(item.int()) {
                    Err(Fault::NegativeMember) => {
                        Err(scope.fault(expr.span, Mistake::NotAMember(item.int())))
                    }
                    inserted => scope.checked(expr, inserted),
                }
            })?;
            return self.checked(expr, set.finish());
        }
        let (left, right) = (self.value(&expr.args[0])?, self.value(&expr.args[1])?);
        if let (Value::LargeSet(set), _) | (_, Value::LargeSet(set)) = (&left, &right) {
            self.afford(set.0.len() as u64)?;
        }
        let combined = match expr.op {
            Op::Union => left.combine_sets(&right, |left, right| left | right),
            Op::Intersection => left.combine_sets(&right, |left, right| left & right),
            _ => left.combine_sets(&right, |left, right| left & !right),
        };
        if matches!(combined, Value::LargeSet(_)) && combined.member_count() > MOST_ITEMS as i64 {
            return Err(self.failed(expr.span, Fault::TooManyItems));
        }
        Ok(combined)
    }

    fn list(&mut self, expr: &Expr) -> Result<Vec<Value>> {
        let args = &expr.args[..];
        Ok(match &expr.op {
            Op::List | Op::Tuple => {
                args.iter().map(|arg| self.value(arg)).collect::<Result<_>>()?
            }
            Op::Concat => {
                let mut items = Vec::new();
                for arg in args {
                    let piece = self.value(arg)?;
                    self.make_room(expr, (items.len() + piece.items().len()) as u128)?;
                    items.extend_from_slice(piece.items());
                }
                items
            }
            Op::Repeat => {
                let (list, times) = (self.value(&args[0])?, self.int(&args[1])?.max(0));
                let len = list.items().len() as u128 * times as u128;
                self.make_room(expr, len)?;
                list.items().iter().cycle().take(len as usize).cloned().collect()
            }
            Op::Slice => {
                let list = self.value(&args[0])?;
                list.items()[self.slice_ends(expr, list.items().len())?].to_vec()
            }
            Op::Without => {
                let mut items = self.value(&args[0])?.items().to_vec();
                items.remove(self.index(
                    &args[1],
                    items.len(),
                    Within::Whole(&expr.op),
                    expr.span,
                )?);
                items
            }
            Op::Unpack => {
                let row = self.value(&args[0])?;
                if !matches!(&expr.ty, Type::Tuple(types) if types.len() == row.items().len()) {
                    return Err(self.fault(expr.span, Mistake::UnfitRow(row)));
                }
                row.items().to_vec()
            }
            Op::Reversed => self.collect(&args[0])?.into_iter().rev().collect(),
            _ => self.collect(expr)?,
        })
    }

    /// The places that `slice` takes from a list of `len` items.
    pub(super) fn slice_ends(&mut self, slice: &Expr, len: usize) -> Result<Range<usize>> {
        let (from, to) = (self.int(&slice.args[1])?, self.int(&slice.args[2])?);
        let clamp = |end: i64| end.clamp(0, len as i64) as usize;
        Ok(clamp(from)..clamp(to.max(from)))
    }

    pub fn make_room(&mut self, expr: &Expr, len: u128) -> Result<()> {
        if len > MOST_ITEMS as u128 {
            return Err(self.failed(expr.span, Fault::TooManyItems));
        }
        if len < FEW_ITEMS.into() { Ok(()) } else { self.afford(len as u64) }
    }

    /// Charges the budget for making or visiting `len` items.
    pub fn afford(&mut self, len: u64) -> Result<()> {
        if len < FEW_ITEMS {
            return self.ticker.tick(10 * len as Work, self.budget);
        }
        self.budget.spend(10 * len as Work)?;
        // The list may be half empty while it grows, and is copied once.
        let bytes = 3 * len * size_of::<Value>() as u64;
        self.budget.lease().cover(bytes, || format!("a list of {len} items"))
    }

    pub fn collect(&mut self, source: &Expr) -> Result<Vec<Value>> {
        if let Some(range) = self.range(source)? {
            self.make_room(source, range.count())?;
            return Ok((range.low..=range.high).map(Value::Int).collect());
        }
        let mut items = Vec::new();
        let (mut weight, mut approved) = (0, 0);
        self.visit_all(source, |scope, item| {
            weight += item.weight();
            items.push(item);
            if weight > approved {
                scope.make_room(source, weight as u128)?;
                approved = MOST_ITEMS.min(weight + 4096);
            }
            Ok(())
        })?;
        Ok(items)
    }

    /// The ends of `source`, if it is a range.
    pub fn range(&mut self, source: &Expr) -> Result<Option<Interval>> {
        match source.op {
            Op::Range => {
                Ok(Some(Interval::new(self.int(&source.args[0])?, self.int(&source.args[1])?)))
            }
            _ => Ok(None),
        }
    }

    pub fn contains(&mut self, source: &Expr, wanted: &Value) -> Result<bool> {
        if let Op::Range | Op::Candidates = source.op {
            let range = Interval::new(self.int(&source.args[0])?, self.int(&source.args[1])?);
            return Ok(range.contains(wanted.int()));
        } else if let Op::Call(Builtin::Subsets | Builtin::Sublists) = source.op {
            let mut whole = self.collect(&source.args[0])?.into_iter();
            let part: Value =
                if wanted.is_set() { wanted.members().collect() } else { wanted.clone() };
            return Ok(part.items().iter().all(|item| whole.any(|it| it == *item)));
        }
        if let Some(vertices) = self.vertex_list(source)? {
            return Ok(vertices.as_slice().binary_search(&wanted.int()).is_ok());
        } else if source.ty == Type::Set && !matches!(source.op, Op::If | Op::Let(_)) {
            return Ok(self.value(source)?.has_member(wanted.int()));
        }
        Ok(self.each(source, &mut |_, item| Ok(stop_if(item == *wanted)))?.is_break())
    }

    fn visit_all(
        &mut self,
        source: &Expr,
        mut visit: impl FnMut(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        self.each(source, &mut |scope, item| visit(scope, item).map(Continue)).map(drop)
    }

    /// Visits a collection's items. Ranges and comprehensions make theirs one at a time.
    pub fn each(&mut self, source: &Expr, visit: &mut dyn FnMut(&mut Self, Value) -> Flow) -> Flow {
        let args = &source.args[..];
        if let Some(range) = self.range(source)? {
            return self.walk((range.low..=range.high).map(Value::Int), visit);
        }
        match &source.op {
            Op::Reversed if let Some(range) = self.range(&args[0])? => {
                self.walk((range.low..=range.high).rev().map(Value::Int), visit)
            }
            Op::Candidates => {
                let range = Interval::new(self.int(&args[0])?, self.int(&args[1])?);
                match self.int(&args[2])? {
                    n @ 1.. if range.count() > 32 => {
                        self.ticker.tick(numbers::factoring_work(n as u64), self.budget)?;
                        let divisors = numbers::divisors(n as u64).into_iter();
                        self.walk(divisors.filter(|&it| range.contains(it)).map(Value::Int), visit)
                    }
                    _ => self.walk((range.low..=range.high).map(Value::Int), visit),
                }
            }
            Op::For(slots) => self.each(&args[0], &mut |scope, item| {
                scope.bind(slots, item);
                scope.each(&args[1], visit)
            }),
            Op::Filter if self.test(&args[0])? => self.each(&args[1], visit),
            Op::Filter => Ok(Continue(())),
            Op::Yield => {
                let item = self.value(&args[0])?;
                visit(self, item)
            }
            Op::Let(slot) => {
                self.locals[*slot] = self.value(&args[0])?;
                self.each(&args[1], visit)
            }
            Op::If if source.ty == Type::Set => {
                let chosen = if self.test(&args[0])? { &args[1] } else { &args[2] };
                self.each(chosen, visit)
            }
            _ if let Some(vertices) = self.vertex_list(source)? => {
                self.walk(vertices.as_slice().iter().copied().map(Value::Int), visit)
            }
            _ => match self.value(source)? {
                Value::List(items) => self.walk(items.iter().cloned(), visit),
                Value::Set(bits) => {
                    self.walk(numbers::members(bits).map(|member| Value::Int(member.into())), visit)
                }
                set => self.walk(set.members().map(Value::Int), visit),
            },
        }
    }

    pub fn walk(
        &mut self,
        items: impl Iterator<Item = Value>,
        visit: &mut dyn FnMut(&mut Self, Value) -> Flow,
    ) -> Flow {
        for item in items {
            self.ticker.tick(WORK_PER_ITEM, self.budget)?;
            if visit(self, item)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    pub fn bind(&mut self, slots: &[usize], item: Value) {
        match slots {
            [only] => self.locals[*only] = item,
            _ => slots
                .iter()
                .zip(item.items())
                .for_each(|(&slot, it)| self.locals[slot] = it.clone()),
        }
    }
}

pub(super) fn stop_if(stop: bool) -> ControlFlow<()> {
    if stop { Break(()) } else { Continue(()) }
}
