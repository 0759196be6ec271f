//! Values of the rule language that depend on the cells, and what is assumed of the cells so far.

use std::rc::Rc;

use super::condition::{Condition, Cube, Literal, Values};
use caniwin_core::runtime::{Error, numbers};
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_lang::{Type, Value};

/// A value that depends on more undecided cells than this is not worked out case by case.
const MOST_CELLS_IN_CASES: usize = 6;
/// Keeps the totals of weights far from overflowing.
const LARGEST_WEIGHT: i64 = 1 << 24;

pub type Numbers = [i64; Values::BITS as usize];

#[derive(Clone, Debug, PartialEq)]
pub enum Symbol {
    Known(Value),
    /// An integer for each value of one cell.
    OfCell {
        cell: usize,
        numbers: Numbers,
    },
    Truth(Condition),
    Total(Total),
    /// A list, a tuple, or a set's members in rising order.
    Items(Rc<[Guarded]>),
}

/// An item that is there only where `guard` holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Guarded {
    pub guard: Condition,
    pub item: Symbol,
}

/// A constant, plus the weight of each condition that holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Total {
    pub constant: i64,
    pub terms: Vec<(Condition, i64)>,
}

/// Why an evaluation can't go on.
pub enum Stuck {
    /// It must be tried again, once with this literal and once with its negation.
    Split(Literal),
    /// The rules could fail, or are too tangled to ground.
    Unfit,
    /// The budget is spent.
    Stopped(Error),
}

pub type Progress<T> = Result<T, Stuck>;

impl From<Error> for Stuck {
    fn from(error: Error) -> Self {
        if error.is_interruption() { Self::Stopped(error) } else { Self::Unfit }
    }
}

impl Symbol {
    pub fn int(value: i64) -> Self {
        Self::Known(value.into())
    }

    pub fn list(items: impl Iterator<Item = Self>) -> Self {
        Self::Items(items.map(Guarded::always).collect())
    }

    pub fn items(&self) -> Rc<[Guarded]> {
        let always = |value| Guarded::always(Self::Known(value));
        match self {
            Self::Items(items) => items.clone(),
            Self::Known(Value::List(items)) => items.iter().cloned().map(always).collect(),
            Self::Known(set) => set.members().map(Value::Int).map(always).collect(),
            _ => unreachable!("typed as a collection"),
        }
    }

    pub fn condition(&self) -> Condition {
        match self {
            Self::Truth(condition) => condition.clone(),
            Self::Known(value) => Condition::Known(value.int() != 0),
            _ => unreachable!("typed as a condition"),
        }
    }

    /// The cell that an integer depends on, if any, and its value for each of that cell's.
    pub fn by_cell(&self) -> Option<(Option<usize>, Numbers)> {
        match *self {
            Self::Known(Value::Int(number)) => Some((None, [number; _])),
            Self::OfCell { cell, numbers } => Some((Some(cell), numbers)),
            _ => None,
        }
    }

    fn each_literal(&self, visit: &mut impl FnMut(Literal)) {
        match self {
            Self::Known(_) => {}
            &Self::OfCell { cell, .. } => visit(Literal { cell, values: Values::MAX }),
            Self::Truth(condition) => condition.each_literal(visit),
            Self::Total(total) => {
                total.terms.iter().for_each(|(condition, _)| condition.each_literal(visit))
            }
            Self::Items(items) => {
                for Guarded { guard, item } in &**items {
                    guard.each_literal(visit);
                    item.each_literal(visit);
                }
            }
        }
    }
}

impl Guarded {
    pub fn always(item: Symbol) -> Self {
        Self { guard: Condition::TRUE, item }
    }
}

impl Total {
    /// Adds `times` the other where `guard` holds.
    pub fn add(&mut self, other: &Self, times: i64, guard: &Condition) -> Progress<()> {
        let weight = |weight: i64| {
            weight
                .checked_mul(times)
                .filter(|weight| (-LARGEST_WEIGHT..LARGEST_WEIGHT).contains(weight))
        };
        for (condition, own) in [(Condition::TRUE, other.constant)].iter().chain(&other.terms) {
            match (guard.clone().and(condition.clone()), weight(*own).ok_or(Stuck::Unfit)?) {
                (Condition::Known(false), _) | (_, 0) => {}
                (Condition::Known(true), weight) => self.constant += weight,
                term => self.terms.push(term),
            }
        }
        Ok(())
    }

    /// Where it is at least `bound`, if all its weights are of one size.
    fn at_least(&self, bound: i64) -> Option<Condition> {
        let size = self.terms.first().map_or(1, |(_, weight)| weight.abs());
        let (mut missing, mut parts) = (bound - self.constant, Vec::new());
        for (condition, weight) in &self.terms {
            (weight.abs() == size).then_some(())?;
            missing -= weight.min(&0);
            parts.push(if *weight > 0 { condition.clone() } else { condition.negated() });
        }
        Some(Condition::at_least(num_integer::div_ceil(missing, size), parts))
    }
}

/// The values that each cell may still have, in the case being looked at.
pub struct Case {
    pub allowed: Vec<Values>,
    anything: Vec<Values>,
}

impl Case {
    pub fn new(anything: Vec<Values>) -> Self {
        Self { allowed: anything.clone(), anything }
    }

    pub fn cube(&self) -> Cube {
        let narrowed =
            (0..self.allowed.len()).filter(|&cell| self.allowed[cell] != self.anything[cell]);
        narrowed.map(|cell| Literal { cell, values: self.allowed[cell] }).collect()
    }

    fn values(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        numbers::members(self.allowed[cell].into()).map(|index| index as usize)
    }

    fn literal(&self, cell: usize, holds: impl Fn(usize) -> bool) -> Condition {
        let values = self.values(cell).filter(|&index| holds(index)).map(|index| 1 << index).sum();
        Condition::Cell(Literal { cell, values }).under(&self.allowed)
    }

    pub fn decide(&self, condition: &Condition) -> Progress<bool> {
        let mut first = None;
        let condition = condition.under(&self.allowed);
        condition.each_literal(&mut |literal| first = first.or(Some(literal)));
        first.map_or(Ok(condition == Condition::TRUE), |literal| Err(Stuck::Split(literal)))
    }

    /// An integer, or a condition as 1 or 0.
    pub fn number(&self, symbol: &Symbol) -> Progress<i64> {
        match symbol {
            Symbol::Known(value) => Ok(value.int()),
            Symbol::OfCell { cell, numbers } => {
                let first = numbers[self.allowed[*cell].trailing_zeros() as usize];
                self.decide(&self.literal(*cell, |index| numbers[index] == first)).map(|_| first)
            }
            _ => Ok(self.value(symbol, &Type::Int)?.int()),
        }
    }

    /// The one value that it has in this case.
    pub fn value(&self, symbol: &Symbol, ty: &Type) -> Progress<Value> {
        let mut undecided = Vec::new();
        symbol.each_literal(&mut |Literal { cell, values }| {
            let (inside, outside) = (self.allowed[cell] & values, self.allowed[cell] & !values);
            let matters = if values == Values::MAX {
                inside.count_ones() > 1
            } else {
                inside != 0 && outside != 0
            };
            if matters && undecided.len() <= MOST_CELLS_IN_CASES && !undecided.contains(&cell) {
                undecided.push(cell);
            }
        });
        if undecided.len() > MOST_CELLS_IN_CASES {
            return Err(Stuck::Unfit);
        }
        Ok(match symbol {
            Symbol::Known(value) => value.clone(),
            Symbol::OfCell { .. } => self.number(symbol)?.into(),
            Symbol::Truth(condition) => self.decide(condition)?.into(),
            Symbol::Total(Total { constant, terms }) => {
                let weight = |(condition, weight): &(Condition, i64)| {
                    Ok(i64::from(self.decide(condition)?) * weight)
                };
                (constant + terms.iter().map(weight).sum::<Progress<i64>>()?).into()
            }
            Symbol::Items(_) => {
                let item = |(index, item): (usize, &Symbol)| self.value(item, item_type(ty, index));
                let list: Value =
                    self.definite(symbol)?.iter().enumerate().map(item).collect::<Progress<_>>()?;
                if *ty == Type::Set { list.conform(ty).ok_or(Stuck::Unfit)? } else { list }
            }
        })
    }

    /// The items that are there in this case.
    pub fn definite(&self, list: &Symbol) -> Progress<Vec<Symbol>> {
        let there =
            |Guarded { guard, item }: &Guarded| Ok(self.decide(guard)?.then(|| item.clone()));
        list.items().iter().filter_map(|guarded| there(guarded).transpose()).collect()
    }

    pub fn total(&self, symbol: &Symbol) -> Progress<Total> {
        let mut total = Total::default();
        let constant = |constant| Total { constant, terms: Vec::new() };
        match symbol {
            Symbol::Total(total) => return Ok(total.clone()),
            Symbol::Truth(condition) => total.add(&constant(1), 1, condition)?,
            Symbol::OfCell { cell, numbers } => {
                let mut distinct: Vec<i64> =
                    self.values(*cell).map(|index| numbers[index]).collect();
                distinct.sort_unstable();
                distinct.dedup();
                for number in distinct {
                    total.add(
                        &constant(number),
                        1,
                        &self.literal(*cell, |index| numbers[index] == number),
                    )?;
                }
            }
            Symbol::Known(_) | Symbol::Items(_) => {
                total.add(&constant(self.number(symbol)?), 1, &Condition::TRUE)?
            }
        }
        Ok(total)
    }

    /// Both integers by the values of one cell, if that is all that they depend on.
    pub fn by_one_cell(first: &Symbol, second: &Symbol) -> Option<(usize, Numbers, Numbers)> {
        let ((cell, first), (other, second)) = (first.by_cell()?, second.by_cell()?);
        (cell.is_none() || other.is_none() || cell == other).then_some((
            cell.or(other)?,
            first,
            second,
        ))
    }

    pub fn arith(&self, op: Arith, left: &Symbol, right: &Symbol) -> Progress<Symbol> {
        if let Some((cell, left, right)) = Self::by_one_cell(left, right) {
            let mut numbers = Numbers::default();
            for index in self.values(cell) {
                numbers[index] = op.apply(left[index], right[index]).or(Err(Stuck::Unfit))?;
            }
            return Ok(Symbol::OfCell { cell, numbers });
        }
        let terms = match (op, left, right) {
            (_, Symbol::Known(_), Symbol::Known(_)) => None,
            (Arith::Add, ..) => Some([(left, 1), (right, 1)]),
            (Arith::Sub, ..) => Some([(left, 1), (right, -1)]),
            (Arith::Mul, Symbol::Known(times), other)
            | (Arith::Mul, other, Symbol::Known(times)) => Some([(other, times.int()), (other, 0)]),
            _ => None,
        };
        let Some(terms) = terms else {
            return op
                .apply(self.number(left)?, self.number(right)?)
                .map(Symbol::int)
                .or(Err(Stuck::Unfit));
        };
        let mut total = Total::default();
        for (symbol, times) in terms {
            total.add(&self.total(symbol)?, times, &Condition::TRUE)?;
        }
        Ok(Symbol::Total(total))
    }

    /// Of two integers.
    pub fn compare(&self, op: Compare, left: &Symbol, right: &Symbol) -> Progress<Condition> {
        if let Some((cell, left, right)) = Self::by_one_cell(left, right) {
            return Ok(self.literal(cell, |index| op.apply(left[index], right[index])));
        } else if let (&Symbol::OfCell { cell, numbers }, Symbol::OfCell { .. }) = (left, right) {
            let with_value = |index: usize| {
                let rest = self.compare(op, &Symbol::int(numbers[index]), right)?;
                Ok(self.literal(cell, |other| other == index).and(rest))
            };
            return Ok(Condition::any(self.values(cell).map(with_value).collect::<Progress<_>>()?));
        } else if let (Symbol::Total(_), _) | (_, Symbol::Total(_)) = (left, right)
            && let Symbol::Total(difference) = self.arith(Arith::Sub, left, right)?
            && let Some((from_zero, above_zero)) =
                difference.at_least(0).zip(difference.at_least(1))
        {
            return Ok(match op {
                Compare::Ge => from_zero,
                Compare::Gt => above_zero,
                Compare::Lt => from_zero.negated(),
                Compare::Le => above_zero.negated(),
                Compare::Eq => from_zero.and(above_zero.negated()),
                Compare::Ne => from_zero.negated().or(above_zero),
            });
        }
        Ok(Condition::Known(op.apply(self.number(left)?, self.number(right)?)))
    }

    pub fn equal(&self, left: &Symbol, right: &Symbol, ty: &Type) -> Progress<Condition> {
        Ok(match (ty, left, right) {
            (_, Symbol::Known(left), Symbol::Known(right)) => Condition::Known(left == right),
            (Type::Int, ..) => self.compare(Compare::Eq, left, right)?,
            (Type::Bool, ..) => left.condition().iff(right.condition()),
            (Type::Set, ..) => {
                let differences =
                    combine_sets(left, right, |first, second| first.iff(second).negated());
                Condition::all(differences.iter().map(|member| member.guard.negated()).collect())
            }
            _ => {
                let (left, right) = (left.items(), right.items());
                if left.is_empty() || right.is_empty() {
                    return Ok(Condition::all(
                        left.iter().chain(&*right).map(|item| item.guard.negated()).collect(),
                    ));
                }
                let (left, right) =
                    (self.definite(&Symbol::Items(left))?, self.definite(&Symbol::Items(right))?);
                let pairs = left
                    .iter()
                    .zip(&right)
                    .enumerate()
                    .map(|(index, (a, b))| self.equal(a, b, item_type(ty, index)));
                Condition::all(pairs.collect::<Progress<_>>()?)
                    .and(Condition::Known(left.len() == right.len()))
            }
        })
    }
}

/// The member that an item of a set stands for.
pub fn member(guarded: &Guarded) -> i64 {
    match &guarded.item {
        Symbol::Known(member) => member.int(),
        _ => unreachable!("only the guards of a set depend on cells"),
    }
}

/// The set whose guards are those of the two, joined by `join`.
pub fn combine_sets(
    left: &Symbol,
    right: &Symbol,
    join: impl Fn(Condition, Condition) -> Condition,
) -> Rc<[Guarded]> {
    let (left, right) = (left.items(), right.items());
    let (mut left, mut right, mut joined) =
        (left.iter().peekable(), right.iter().peekable(), Vec::new());
    while let Some(next) =
        left.peek().into_iter().chain(right.peek()).map(|guarded| member(guarded)).min()
    {
        let guard =
            |own: Option<&Guarded>| own.map_or(Condition::Known(false), |own| own.guard.clone());
        let is_next = |guarded: &&Guarded| member(guarded) == next;
        match join(guard(left.next_if(is_next)), guard(right.next_if(is_next))) {
            Condition::Known(false) => {}
            guard => joined.push(Guarded { guard, item: Symbol::int(next) }),
        }
    }
    joined.into()
}

fn item_type(ty: &Type, index: usize) -> &Type {
    match ty {
        Type::List(item) => item,
        Type::Tuple(types) => &types[index],
        _ => &Type::Int,
    }
}
