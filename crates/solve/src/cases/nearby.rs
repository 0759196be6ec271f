//! Cases that differ from a given one in a single number, or in the length of its lists.

use fastrand::Rng;

use crate::space::{Case, Signs, Space};
use caniwin_lang::{Interval, Structure, Value};

/// One number or character of a case.
#[derive(Clone, Copy)]
pub struct Place {
    /// Among the free inputs.
    pub input: usize,
    /// Among that input's items, row by row.
    item: usize,
}

/// Of a value that is no graph.
fn item_count(value: &Value) -> usize {
    match value {
        Value::List(items) => items.iter().map(item_count).sum(),
        set if set.is_set() => set.member_count() as usize,
        _ => 1,
    }
}

/// `value` with its item at `place` changed. `None` if `change` gives none, or no set holds that.
fn with_item(
    value: &Value,
    mut place: usize,
    change: &mut dyn FnMut(i64) -> Option<i64>,
) -> Option<Value> {
    match value {
        Value::List(items) => {
            let mut index = 0;
            while place >= item_count(&items[index]) {
                place -= item_count(&items[index]);
                index += 1;
            }
            let changed = with_item(&items[index], place, change)?;
            let each =
                |(own, item): (usize, &Value)| if own == index { &changed } else { item }.clone();
            Some(items.iter().enumerate().map(each).collect())
        }
        set if set.is_set() => {
            let mut members: Vec<i64> = set.members().collect();
            members[place] = change(members[place])?;
            Value::set_of(members).ok()
        }
        Value::Bool(truth) => change((*truth).into()).map(|bit| (bit == 1).into()),
        number => change(number.int()).map(Value::Int),
    }
}

impl Space {
    fn value<'a>(&'a self, case: &'a Case, input: usize) -> &'a Value {
        self.values(case).nth(input).expect("it is a free input")
    }

    /// The numbers that random cases give an input, if it is made of numbers.
    pub fn numbers_of(&self, input: usize) -> Option<Interval> {
        let shape = &self.free[input].shape;
        (shape.is_numeric() && shape.structure != Structure::Bool)
            .then(|| shape.window(Signs::Both, 63))
    }

    /// `None` unless that input is a list, a text or the parts of a sum.
    pub fn len_of(&self, case: &Case, input: usize) -> Option<usize> {
        let structure = self.free[input].shape.structure;
        let is_sequence = matches!(structure, Structure::List | Structure::Text | Structure::Parts);
        is_sequence.then(|| self.value(case, input).items().len())
    }

    /// `None` if that input has no item.
    pub fn some_place(&self, case: &Case, input: usize, rng: &mut Rng) -> Option<Place> {
        let has_items = !self.free[input].shape.structure.has_edges();
        let count = if has_items { item_count(self.value(case, input)) } else { 0 };
        (count > 0).then(|| Place { input, item: rng.u32(..count as u32) as usize })
    }

    /// `case` with another item at `place`, if that is one of its cases.
    pub fn changed(
        &self,
        case: &Case,
        place: Place,
        mut change: impl FnMut(i64) -> Option<i64>,
    ) -> Option<Case> {
        let mut changed = case.clone();
        let value = with_item(self.value(case, place.input), place.item, &mut change)?;
        changed[self.free[place.input].slot] = Some(value);
        Some(changed).filter(|changed| self.holds(changed))
    }

    /// `case` with the list at `place` made `len` long, by repeating that item or else the whole list.
    /// Inputs of the same length, and integers equal to it, may have to stay so, and then follow.
    pub fn lengthened(
        &self,
        case: &Case,
        place: Place,
        len: usize,
        how: Lengthening,
    ) -> Option<Case> {
        let old_len = self.len_of(case, place.input).filter(|&old_len| old_len < len)?;
        let old_index = |index: usize| match how.repeats_whole {
            true => index % old_len,
            false => index - index.saturating_sub(place.item).min(len - old_len),
        };
        let after = |(input, value): (usize, &Value)| match value {
            _ if input != place.input && !how.with_others => value.clone(),
            Value::Int(size) if *size == old_len as i64 => Value::Int(len as i64),
            Value::List(items) if self.len_of(case, input) == Some(old_len) => {
                (0..len).map(|index| items[old_index(index)].clone()).collect()
            }
            _ => value.clone(),
        };
        Some(self.case(self.values(case).enumerate().map(after))).filter(|case| self.holds(case))
    }
}

#[derive(Clone, Copy)]
pub struct Lengthening {
    pub repeats_whole: bool,
    pub with_others: bool,
}
