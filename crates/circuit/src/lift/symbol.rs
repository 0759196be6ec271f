//! Values that depend on the position, and the operations on those that are no collection.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Lifted, Stop};
use crate::logic::{Bit, Logic, Sum};
use caniwin_lang::arithmetic::{Arith, Compare, Computed};
use caniwin_lang::{Type, Value};

/// An integer with more values than this is never taken apart into them.
const MOST_CASES: usize = 256;
/// Two that both vary are combined case by case, up to so many pairs.
const MOST_PAIRS: usize = 32;

#[derive(Clone)]
pub enum Symbol {
    Known(Value),
    Truth(Bit),
    /// An integer. Just one of the conditions holds, in any position that comes to where it is used.
    Cases(Rc<[Case]>),
    Sum(Sum),
    /// A list, a tuple, or a set with its possible members rising.
    Items(Rc<[Item]>),
}

#[derive(Clone, Copy)]
pub struct Case {
    pub when: Bit,
    pub value: i64,
}

/// It is left out where it is not `present`.
#[derive(Clone)]
pub struct Item {
    pub present: Bit,
    pub symbol: Symbol,
}

impl Item {
    pub fn sure(symbol: Symbol) -> Self {
        Self { present: Bit::TRUE, symbol }
    }
}

impl Symbol {
    pub fn int(value: i64) -> Self {
        Self::Known(value.into())
    }

    pub fn truth(bit: Bit) -> Self {
        if bit.is_known() { Self::Known((bit == Bit::TRUE).into()) } else { Self::Truth(bit) }
    }

    pub fn of_sum(sum: Sum) -> Self {
        sum.as_constant().map_or(Self::Sum(sum), Self::int)
    }

    /// A list or a tuple.
    pub fn list(items: Vec<Item>) -> Self {
        let known =
            |item: &Item| item.symbol.known().filter(|_| item.present == Bit::TRUE).cloned();
        let values: Option<Value> = items.iter().map(known).collect();
        values.map_or_else(|| Self::Items(items.into()), Self::Known)
    }

    pub fn sure_list(symbols: impl IntoIterator<Item = Self>) -> Self {
        Self::list(symbols.into_iter().map(Item::sure).collect())
    }

    pub fn set(mut members: BTreeMap<i64, Bit>) -> Lifted<Self> {
        members.retain(|_, present| *present != Bit::FALSE);
        let whole = Value::set_of(members.keys().copied())?;
        if members.values().all(|&present| present == Bit::TRUE) {
            return Ok(Self::Known(whole));
        }
        let item = |(member, present)| Item { present, symbol: Self::int(member) };
        Ok(Self::Items(members.into_iter().map(item).collect()))
    }

    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// Whether it is plainly the same condition or the same cases, as in a cell that no move has written.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Truth(own), Self::Truth(other)) => own == other,
            (Self::Cases(own), Self::Cases(other)) => Rc::ptr_eq(own, other),
            _ => false,
        }
    }

    /// Of a condition.
    pub fn bit(&self) -> Bit {
        match self {
            Self::Truth(bit) => *bit,
            Self::Known(value) => Bit::known(value.int() != 0),
            _ => unreachable!("typed as a condition"),
        }
    }

    /// Of a collection or a tuple.
    pub fn items(&self) -> Rc<[Item]> {
        match self {
            Self::Items(items) => items.clone(),
            Self::Known(Value::List(items)) => {
                items.iter().cloned().map(Self::Known).map(Item::sure).collect()
            }
            Self::Known(set) => set.members().map(Self::int).map(Item::sure).collect(),
            _ => unreachable!("typed as a collection"),
        }
    }

    /// The items of a list, which must have one length in all positions.
    pub fn sure_items(&self) -> Lifted<Vec<Self>> {
        let sure = |item: &Item| (item.present == Bit::TRUE).then(|| item.symbol.clone());
        self.items().iter().map(sure).collect::<Option<_>>().ok_or(Stop::LENGTH_VARIES)
    }

    /// Of a set.
    pub fn members(&self) -> BTreeMap<i64, Bit> {
        let member = |item: &Item| Some((item.symbol.known()?.int(), item.present));
        self.items().iter().filter_map(member).collect()
    }

    /// Of an integer that is no sum.
    fn few_cases(&self) -> Option<Rc<[Case]>> {
        match self {
            Self::Known(value) => Some([Case { when: Bit::TRUE, value: value.int() }].into()),
            Self::Cases(cases) => Some(cases.clone()),
            _ => None,
        }
    }
}

impl Logic {
    /// Several of the `cases` may have the same value.
    pub fn by_cases(&mut self, cases: impl IntoIterator<Item = Case>) -> Symbol {
        let mut merged = BTreeMap::<i64, Vec<Bit>>::new();
        for Case { when, value } in cases.into_iter().filter(|case| case.when != Bit::FALSE) {
            merged.entry(value).or_default().push(when);
        }
        let case = |(value, whens)| Case { when: self.any(whens), value };
        let cases: Vec<Case> = merged.into_iter().map(case).collect();
        match cases[..] {
            // No position comes here.
            [] => Symbol::int(0),
            [only] => Symbol::int(only.value),
            _ => Symbol::Cases(cases.into()),
        }
    }

    pub fn cases(&mut self, number: &Symbol) -> Lifted<Rc<[Case]>> {
        if let Some(cases) = number.few_cases() {
            return Ok(cases);
        }
        let sum = self.as_sum(number)?;
        let range = self.range(&sum);
        (range.count() <= MOST_CASES as u128).then_some(()).ok_or(Stop::TOO_LARGE)?;
        let case = |value: i64| Case { when: self.zero(sum.offset(-value)), value };
        Ok((range.low..=range.high).map(case).collect())
    }

    /// A condition counts as 1 or 0.
    pub fn as_sum(&mut self, number: &Symbol) -> Lifted<Sum> {
        let sum = match number {
            Symbol::Known(value) => value.int().into(),
            Symbol::Truth(bit) => self.flag(*bit),
            Symbol::Sum(sum) => sum.clone(),
            Symbol::Cases(cases) => {
                let least = self.modest(cases[0].value.into())?;
                let add = |sum: Sum, case: &Case| {
                    sum.plus(case.value.saturating_sub(cases[0].value), &self.flag(case.when))
                };
                cases.iter().fold(least, add)
            }
            Symbol::Items(_) => unreachable!("typed as an integer"),
        };
        self.modest(sum)
    }

    pub fn modest(&self, sum: Sum) -> Lifted<Sum> {
        if self.is_modest(&sum) { Ok(sum) } else { Err(Stop::TOO_LARGE) }
    }

    /// What `function` gives for each pair of values, if those are few.
    fn pairwise(
        &mut self,
        [left, right]: [&Symbol; 2],
        function: impl Fn(i64, i64) -> Computed,
    ) -> Option<Computed<Vec<Case>>> {
        let (left, right) = (left.few_cases()?, right.few_cases()?);
        (left.len().min(right.len()) == 1 || left.len() * right.len() <= MOST_PAIRS)
            .then_some(())?;
        let pairs = left.iter().flat_map(|first| right.iter().map(move |second| (first, second)));
        let case = |(first, second): (&Case, &Case)| {
            let when = self.and(first.when, second.when);
            (when != Bit::FALSE)
                .then(|| Ok(Case { when, value: function(first.value, second.value)? }))
        };
        Some(pairs.filter_map(case).collect())
    }

    pub fn calculate(&mut self, op: Arith, left: &Symbol, right: &Symbol) -> Lifted<Symbol> {
        if let (Symbol::Known(left), Symbol::Known(right)) = (left, right) {
            return Ok(Symbol::int(op.apply(left.int(), right.int())?));
        } else if let Some(cases) = self.pairwise([left, right], |a, b| op.apply(a, b)) {
            return Ok(self.by_cases(cases?));
        }
        let (left, right) = (self.as_sum(left)?, self.as_sum(right)?);
        let sum = self.arith(op, &left, &right).ok_or(Stop::MAY_FAIL)?;
        self.modest(sum).map(Symbol::of_sum)
    }

    pub fn compare(&mut self, op: Compare, left: &Symbol, right: &Symbol) -> Lifted<Bit> {
        if let (Symbol::Known(left), Symbol::Known(right)) = (left, right) {
            return Ok(Bit::known(op.apply(left.int(), right.int())));
        } else if let Some(cases) = self.pairwise([left, right], |a, b| Ok(op.apply(a, b).into())) {
            let (passing, failing): (Vec<Case>, _) =
                cases?.into_iter().partition(|it| it.value == 1);
            // Either list says it, and the shorter is less to test.
            let is_negated = failing.len() < passing.len();
            let cases = if is_negated { failing } else { passing };
            return Ok(self.any(cases.iter().map(|case| case.when)).negated_if(is_negated));
        }
        let excess = self.as_sum(left)?.plus(-1, &self.as_sum(right)?);
        Ok(match op {
            Compare::Eq => self.zero(excess),
            Compare::Ne => !self.zero(excess),
            Compare::Ge => self.natural(excess),
            Compare::Lt => !self.natural(excess),
            Compare::Gt => self.natural(excess.offset(-1)),
            Compare::Le => !self.natural(excess.offset(-1)),
        })
    }

    pub fn equal(&mut self, left: &Symbol, right: &Symbol, ty: &Type) -> Lifted<Bit> {
        if let (Symbol::Known(left), Symbol::Known(right)) = (left, right) {
            return Ok(Bit::known(left == right));
        }
        self.count_item()?;
        let mut parts = Vec::new();
        match ty {
            Type::Int => return self.compare(Compare::Eq, left, right),
            Type::Bool => return Ok(self.choose(left.bit(), right.bit(), !right.bit())),
            Type::Set => {
                let differ = |logic: &mut Self, a, b: Bit| logic.choose(a, !b, b);
                parts.extend(self.by_members(left, right, differ).into_values().map(|it| !it));
            }
            _ => {
                let (left, right) = (left.sure_items()?, right.sure_items()?);
                parts.push(Bit::known(left.len() == right.len()));
                for (place, (left, right)) in left.iter().zip(&right).enumerate() {
                    parts.push(self.equal(left, right, type_at(ty, place))?);
                }
            }
        }
        Ok(self.all(parts))
    }

    /// Lists of lists may share their rows, and so hold far more than was ever made.
    fn count_item(&mut self) -> Lifted<()> {
        const MOST_AT_ONCE: usize = 1 << 20;
        self.steps += 1;
        (self.steps <= MOST_AT_ONCE).then_some(()).ok_or(Stop::TOO_LARGE)
    }

    /// Combines two sets, from whether each has a number.
    pub fn by_members(
        &mut self,
        left: &Symbol,
        right: &Symbol,
        combine: impl Fn(&mut Self, Bit, Bit) -> Bit,
    ) -> BTreeMap<i64, Bit> {
        let (left, right) = (left.members(), right.members());
        let mut all = left.clone();
        all.extend(&right);
        self.steps += all.len();
        for (member, present) in &mut all {
            let [first, second] =
                [&left, &right].map(|set| *set.get(member).unwrap_or(&Bit::FALSE));
            *present = combine(self, first, second);
        }
        all
    }

    pub fn select(
        &mut self,
        condition: Bit,
        [then, otherwise]: [&Symbol; 2],
        ty: &Type,
    ) -> Lifted<Symbol> {
        self.count_item()?;
        Ok(match ty {
            Type::Bool => Symbol::truth(self.choose(condition, then.bit(), otherwise.bit())),
            Type::Int => self.select_number(condition, then, otherwise)?,
            Type::Set => Symbol::set(
                self.by_members(then, otherwise, |it, a, b| it.choose(condition, a, b)),
            )?,
            Type::Graph => return Err(Stop::OTHER_OPERATION),
            _ if let (Ok(then), Ok(otherwise)) = (then.sure_items(), otherwise.sure_items())
                && then.len() == otherwise.len() =>
            {
                let pairs = then.iter().zip(&otherwise).enumerate();
                let chosen =
                    pairs.map(|(place, (a, b))| self.select(condition, [a, b], type_at(ty, place)));
                Symbol::sure_list(chosen.collect::<Lifted<Vec<_>>>()?)
            }
            _ => {
                let mut items = Vec::new();
                for (list, when) in [(then, condition), (otherwise, !condition)] {
                    let guarded =
                        |it: &Item| Item { present: self.and(when, it.present), ..it.clone() };
                    items.extend(list.items().iter().map(guarded));
                }
                Symbol::list(items)
            }
        })
    }

    fn select_number(
        &mut self,
        condition: Bit,
        then: &Symbol,
        otherwise: &Symbol,
    ) -> Lifted<Symbol> {
        if let Some((then, otherwise)) = then.few_cases().zip(otherwise.few_cases()) {
            let mut whens = BTreeMap::new();
            for (side, cases) in [then, otherwise].iter().enumerate() {
                for case in cases.iter() {
                    whens.entry(case.value).or_insert([Bit::FALSE; 2])[side] = case.when;
                }
            }
            let case = |(value, [a, b]): (i64, [Bit; 2])| Case {
                when: self.choose(condition, a, b),
                value,
            };
            let cases: Vec<Case> = whens.into_iter().map(case).collect();
            return Ok(self.by_cases(cases));
        }
        let (then, otherwise) = (self.as_sum(then)?, self.as_sum(otherwise)?);
        let difference = self.gated(condition, &then.plus(-1, &otherwise));
        self.modest(otherwise.plus(1, &difference)).map(Symbol::of_sum)
    }
}

/// Of an item of a collection, or a member of a tuple.
pub fn type_at(ty: &Type, place: usize) -> &Type {
    match ty {
        Type::Tuple(types) => &types[place],
        Type::List(item) => item,
        Type::Set => &Type::Int,
        _ => unreachable!("typed as a collection"),
    }
}
